//! What the game may do: anything, unless the pack says less.

use oqf::playthrough::Line;
use oqf::{ObjectiveKind, ParamType};
use rustc_hash::FxHashSet;

use crate::config::Game;
use crate::ir::{self, Slot};

#[derive(Default)]
pub struct Rules<'a> {
    /// The flags that the game sets, if those are not all of them.
    game_flags: Option<FxHashSet<&'a str>>,
    /// Flags that the game cannot be sure to hold at a value of its choice.
    slippery_flags: FxHashSet<&'a str>,
    pub once: Vec<Line>,
    game: Option<&'a Game>,
}

impl<'a> Rules<'a> {
    /// `spoken` are the flags that conversations set, which is the game's doing.
    pub fn new(pack: &ir::Pack<'a>, game: &'a Game, spoken: &[&'a str]) -> Self {
        let once = game
            .once
            .iter()
            .filter_map(|line| Line::parse(line).ok().flatten())
            .collect();
        // A damaged quest may have lost the very reward that sets a flag.
        let declared = game
            .flags
            .as_ref()
            .filter(|_| !pack.quests.iter().any(|quest| quest.source.damaged));
        let game_flags = declared.map(|flags| {
            flags
                .iter()
                .map(String::as_str)
                .chain(spoken.iter().copied())
                .collect()
        });
        let mut slippery_flags = FxHashSet::default();
        for quest in &pack.quests {
            for step in quest.steps.iter().filter(|step| step.repeat) {
                let sets = step
                    .grants
                    .iter()
                    .filter_map(|&reward| quest.rewards[reward as usize].sets.as_ref());
                slippery_flags.extend(sets.map(|(flag, _)| *flag));
            }
        }
        Self {
            game_flags,
            slippery_flags,
            once,
            game: Some(game),
        }
    }

    pub fn game_sets(&self, flag: &str) -> bool {
        self.game_flags
            .as_ref()
            .is_none_or(|flags| flags.contains(flag))
    }

    /// Whether some repeat step writes the flag, and so may do that any number of times.
    pub fn is_rewritten(&self, flag: &str) -> bool {
        self.slippery_flags.contains(flag)
    }

    /// Whether the game can always give the flag any value, and have it stay.
    pub fn game_rules(&self, flag: &str) -> bool {
        self.game_sets(flag) && !self.is_rewritten(flag) && !self.limits_flag(flag)
    }

    pub fn limits_flag(&self, flag: &str) -> bool {
        self.once
            .iter()
            .any(|line| matches!(line, Line::Flag(name, _) if name == flag))
    }

    /// Everything that the game has of a type, if it says.
    pub fn stock(&self, kind: ParamType) -> Option<&'a [String]> {
        let game = self.game?;
        match kind {
            ParamType::Item => game.items.as_deref(),
            ParamType::Actor => game.actors.as_deref(),
            ParamType::Location => game.locations.as_deref(),
            ParamType::Number | ParamType::String => None,
        }
    }

    pub fn declares_var(&self, var: &str) -> bool {
        let vars = self.game.and_then(|game| game.vars.as_ref());
        vars.is_some_and(|vars| vars.iter().any(|declared| declared == var))
    }

    /// The entries of `once` that limit a line.
    fn limits(&self, line: &Line) -> impl Iterator<Item = usize> {
        (0..self.once.len()).filter(move |&entry| covers(&self.once[entry], line))
    }

    /// Uses up what a line takes of the `once` entries, and says whether the game can still do it.
    pub fn spend(&self, spent: &mut [u32], line: &Line) -> bool {
        let limits: Vec<usize> = self.limits(line).collect();
        if limits.is_empty() {
            return true;
        }
        let mut wanted = uses(line);
        for entry in limits {
            // One pick-up brings what the entry says, no more and no less.
            if is_pick_up(line) && uses(&self.once[entry]) != wanted {
                continue;
            }
            let taken = wanted.min(uses(&self.once[entry]) - spent[entry]);
            spent[entry] += taken;
            wanted -= taken;
        }
        wanted == 0
    }

    /// How much more the game can add to an objective's counter, if there is a limit to it.
    pub fn supply(
        &self,
        spent: &[u32],
        quest: &ir::Quest<'_>,
        step: &ir::Step<'_>,
        objective: &ir::Objective<'_>,
    ) -> Option<u64> {
        if self.once.is_empty() || super::triggers::is_echo(objective) {
            return None;
        }
        let topic = match objective.topic {
            Some(topic) => Some(topic.given()?),
            None => None,
        };
        let line = line_of(
            objective.kind,
            [quest.id(), step.id()],
            objective.subject.given()?,
            topic,
            1,
        );
        let left = self
            .limits(&line)
            .map(|entry| u64::from(uses(&self.once[entry]) - spent[entry]));
        left.reduce(|sum, left| sum + left)
    }

    /// Whether `once` may stand in the way of an objective, whatever its parameters are.
    pub fn may_limit(
        &self,
        quest: &ir::Quest<'_>,
        step: &ir::Step<'_>,
        objective: &ir::Objective<'_>,
    ) -> bool {
        self.once.iter().any(|entry| match entry {
            Line::Happen { kind, subject, .. } => {
                *kind == objective.kind
                    && (objective.subject == Slot::Given(subject)
                        || objective.subject.given().is_none())
            }
            Line::Custom {
                quest: of,
                step: id,
            } => objective.kind == ObjectiveKind::Custom && of == quest.id() && id == step.id(),
            _ => false,
        })
    }
}

/// The line that sends exactly what an objective of the step `[quest, step]` waits for.
pub fn line_of(
    kind: ObjectiveKind,
    [quest, step]: [&str; 2],
    subject: &str,
    topic: Option<&str>,
    count: u32,
) -> Line {
    match kind {
        ObjectiveKind::Custom => Line::Custom {
            quest: quest.to_owned(),
            step: step.to_owned(),
        },
        _ => Line::Happen {
            kind,
            subject: subject.to_owned(),
            topic: topic.map(str::to_owned),
            count,
        },
    }
}

fn is_pick_up(line: &Line) -> bool {
    matches!(
        line,
        Line::Happen {
            kind: ObjectiveKind::Collect,
            ..
        }
    )
}

fn uses(line: &Line) -> u32 {
    if let Line::Happen { count, .. } = line {
        *count
    } else {
        1
    }
}

/// An entry covers what an objective in the same words would count.
fn covers(entry: &Line, line: &Line) -> bool {
    match (entry, line) {
        (
            Line::Happen {
                kind,
                subject,
                topic,
                ..
            },
            Line::Happen {
                kind: sent_kind,
                subject: sent,
                topic: sent_topic,
                ..
            },
        ) => {
            kind == sent_kind
                && subject == sent
                && super::triggers::hears(topic.as_deref(), sent_topic.as_deref())
        }
        _ => entry == line,
    }
}

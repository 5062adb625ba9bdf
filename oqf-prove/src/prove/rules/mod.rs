//! What the game may do: anything, unless the pack says less.

mod once;

use oqf::playthrough::Line;
use oqf::{ObjectiveKind, ParamType};
use rustc_hash::FxHashSet;

use crate::config::Game;
use crate::ir;
pub use once::{Once, Spent};

#[derive(Default)]
pub struct Rules<'a> {
    /// The flags that the game sets, if those are not all of them.
    game_flags: Option<FxHashSet<&'a str>>,
    /// Flags that the game cannot be sure to hold at a value of its choice.
    slippery_flags: FxHashSet<&'a str>,
    pub once: Once,
    game: Option<&'a Game>,
}

impl<'a> Rules<'a> {
    /// `spoken` are the flags that conversations set, which is the game's doing.
    pub fn new(pack: &ir::Pack<'a>, game: &'a Game, spoken: &[&'a str]) -> Self {
        let once = Once::new(
            game.once
                .iter()
                .filter_map(|line| Line::parse(line).ok().flatten()),
        );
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
                    .filter_map(|&reward| quest.rewards[reward as usize].sets());
                slippery_flags.extend(sets.map(|(flag, _)| flag));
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
        self.game_sets(flag) && !self.is_rewritten(flag) && !self.once.limits_flag(flag)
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

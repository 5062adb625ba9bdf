//! The inputs that can happen only once in a game, or only so many times.

use std::collections::BTreeMap;

use oqf::ObjectiveKind;
use oqf::playthrough::Line;
use oqf::table::SymbolKind;
use rustc_hash::FxHashMap;

use super::line_of;
use crate::ir;
use crate::prove::triggers::{hears, is_echo};
use crate::prove::world::World;

/// How much is used up of each entry that has been touched.
pub type Spent = BTreeMap<u32, u32>;

#[derive(Default)]
pub struct Once {
    pub lines: Vec<Line>,
    by_name: FxHashMap<String, Vec<u32>>,
}

impl Once {
    pub fn new(entries: impl Iterator<Item = Line>) -> Self {
        let mut once = Self {
            lines: entries.collect(),
            ..Self::default()
        };
        for (entry, line) in (0..).zip(&once.lines) {
            once.by_name
                .entry(name_of(line).to_owned())
                .or_default()
                .push(entry);
        }
        once
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    fn named(&self, name: &str) -> impl Iterator<Item = (u32, &Line)> + use<'_> {
        let entries = self.by_name.get(name).into_iter().flatten();
        entries.map(|&entry| (entry, &self.lines[entry as usize]))
    }

    fn limits<'s>(&'s self, line: &'s Line) -> impl Iterator<Item = (u32, &'s Line)> {
        self.named(name_of(line))
            .filter(move |(_, entry)| covers(entry, line))
    }

    pub fn limits_flag(&self, flag: &str) -> bool {
        self.named(flag)
            .any(|(_, line)| matches!(line, Line::Flag(..)))
    }

    /// The entries that something in a world may take notice of.
    pub fn heard_in(&self, world: &World<'_>) -> Vec<&Line> {
        if self.is_empty() {
            return Vec::new();
        }
        let t = &world.t;
        let hears_any = t.meta.loose_objectives.at(0) > 0;
        let is_heard = |line: &&Line| match line {
            Line::Happen { kind, subject, .. } => {
                hears_any
                    || t.find_symbol(SymbolKind::subject_of(*kind), subject)
                        .is_some()
            }
            Line::Custom { quest, .. } => t.find_quest(quest).is_some(),
            Line::Flag(flag, _) => t.find_symbol(SymbolKind::Flag, flag).is_some(),
            _ => false,
        };
        if hears_any {
            return self.lines.iter().filter(is_heard).collect();
        }
        let symbols = (0..t.symbols.len()).map(|row| t.word(t.symbols.name.at(row)));
        let names = symbols.chain(world.pack.quests.iter().map(ir::Quest::id));
        let mut entries = Vec::new();
        for name in names {
            entries.extend(self.named(name).map(|(entry, _)| entry));
        }
        entries.sort_unstable();
        entries.dedup();
        let named = entries.iter().map(|&entry| &self.lines[entry as usize]);
        named.filter(is_heard).collect()
    }

    /// Uses up what a line takes of the entries, and says whether the game can still do it.
    pub fn spend(&self, spent: &mut Spent, line: &Line) -> bool {
        let (mut wanted, mut is_limited) = (uses(line), false);
        for (entry, limit) in self.limits(line) {
            is_limited = true;
            // One pick-up brings what the entry says, no more and no less.
            if is_pick_up(line) && uses(limit) != wanted {
                continue;
            }
            let taken = wanted.min(left(spent, entry, limit));
            if taken > 0 {
                *spent.entry(entry).or_default() += taken;
            }
            wanted -= taken;
        }
        wanted == 0 || !is_limited
    }

    /// How much more the game can add to an objective's counter, if there is a limit to it.
    pub fn supply(
        &self,
        spent: &Spent,
        quest: &ir::Quest<'_>,
        step: &ir::Step<'_>,
        objective: &ir::Objective<'_>,
    ) -> Option<u64> {
        if self.is_empty() || is_echo(objective) {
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
        let rests = self
            .limits(&line)
            .map(|(entry, limit)| u64::from(left(spent, entry, limit)));
        rests.reduce(|sum, rest| sum + rest)
    }

    /// Whether an entry may stand in the way of an objective, whatever its parameters are.
    pub fn may_limit(
        &self,
        quest: &ir::Quest<'_>,
        step: &ir::Step<'_>,
        objective: &ir::Objective<'_>,
    ) -> bool {
        let is_alike = |entry: &Line| match entry {
            Line::Happen { kind, .. } => *kind == objective.kind,
            Line::Custom { step: id, .. } => {
                objective.kind == ObjectiveKind::Custom && id == step.id()
            }
            _ => false,
        };
        match (objective.kind, objective.subject.given()) {
            (ObjectiveKind::Custom, _) => self.named(quest.id()).any(|(_, it)| is_alike(it)),
            (_, Some(subject)) => self.named(subject).any(|(_, it)| is_alike(it)),
            (_, None) => self.lines.iter().any(is_alike),
        }
    }
}

fn name_of(line: &Line) -> &str {
    match line {
        Line::Happen { subject: name, .. }
        | Line::Custom { quest: name, .. }
        | Line::Flag(name, _) => name,
        _ => "",
    }
}

fn left(spent: &Spent, entry: u32, limit: &Line) -> u32 {
    uses(limit) - spent.get(&entry).unwrap_or(&0)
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
        ) => kind == sent_kind && subject == sent && hears(topic.as_deref(), sent_topic.as_deref()),
        _ => entry == line,
    }
}

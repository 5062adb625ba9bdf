//! The new ids of what the old pack named.

use std::collections::HashMap;

use oqf_build::model::{Pack, Text};

use super::changes::{Action, Change};
use super::parts::Kind;

#[derive(Default)]
pub struct Renames<'a> {
    quests: HashMap<&'a str, &'a str>,
    /// By the quest's new id and the step's old one.
    steps: HashMap<(&'a str, &'a str), &'a str>,
    /// Likewise for outcomes.
    outcomes: HashMap<(&'a str, &'a str), &'a Text>,
}

impl<'a> Renames<'a> {
    pub fn of(changes: &[Change<'a>], new: &'a Pack) -> Self {
        let mut renames = Self::default();
        for quest in new.quests() {
            let endings = || {
                quest
                    .steps
                    .iter()
                    .filter_map(|step| Some((step, &step.outcome.as_ref()?.name)))
            };
            for (step, name) in endings() {
                for former in step
                    .former_outcomes()
                    .filter(|&it| endings().all(|(_, name)| **name != it))
                {
                    renames.outcomes.entry((&quest.id, former)).or_insert(name);
                }
            }
        }
        for change in changes {
            match (&change.action, change.part.kind, &change.within[..]) {
                (&Action::Renamed { from }, Kind::Quest, _) => {
                    renames.quests.insert(from, &change.part.id);
                }
                (&Action::Renamed { from }, Kind::Step, [quest]) => {
                    renames.steps.insert((&quest.id, from), &change.part.id);
                }
                _ => {}
            }
        }
        renames
    }

    pub fn quest(&self, old: &'a str) -> &'a str {
        self.quests.get(old).unwrap_or(&old)
    }

    /// The new name of an outcome, if it has one.
    pub fn outcome(&self, old_quest: &'a str, old: &'a str) -> Option<&'a Text> {
        self.outcomes.get(&(self.quest(old_quest), old)).copied()
    }

    pub fn step(&self, old_quest: &'a str, old: &'a str) -> &'a str {
        self.steps
            .get(&(self.quest(old_quest), old))
            .unwrap_or(&old)
    }
}

//! The new ids of what the old pack named.

use std::collections::HashMap;

use super::changes::{Action, Change};
use super::parts::Kind;

#[derive(Default)]
pub struct Renames<'a> {
    quests: HashMap<&'a str, &'a str>,
    /// By the quest's new id and the step's old one.
    steps: HashMap<(&'a str, &'a str), &'a str>,
}

impl<'a> Renames<'a> {
    pub fn of(changes: &[Change<'a>]) -> Self {
        let mut renames = Self::default();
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

    pub fn step(&self, old_quest: &'a str, old: &'a str) -> &'a str {
        self.steps
            .get(&(self.quest(old_quest), old))
            .unwrap_or(&old)
    }
}

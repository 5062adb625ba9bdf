//! Which quests read which.

use super::world::World;
use crate::ir::{Atom, Variable};

/// For each quest, the quests whose conditions it can decide.
pub struct Readers(Vec<Vec<u32>>);

impl Readers {
    pub fn of(world: &World<'_>) -> Self {
        let mut readers = vec![Vec::new(); world.pack.quests.len()];
        for reader in world.quests() {
            world.quest(reader).each_literal(&mut |literal| {
                world.each_source(literal, false, &mut |source| {
                    let list: &mut Vec<u32> = &mut readers[source as usize];
                    if list.last() != Some(&reader)
                        && !(source == reader
                            && matches!(literal.atom, Atom::Mark(Variable::Step(..), _)))
                    {
                        list.push(reader);
                    }
                });
            });
        }
        Self(readers)
    }

    pub fn of_quest(&self, quest: u32) -> &[u32] {
        &self.0[quest as usize]
    }
}

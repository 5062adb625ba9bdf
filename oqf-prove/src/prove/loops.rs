//! Which quests could move for ever.
//!
//! Within one input, only repeat steps and withdrawable offers can change more than a few times, and
//! each needs a change in what it reads to do so. So an endless input needs a cycle among those.

use rustc_hash::FxHashMap;

use super::world::World;
use crate::cycles;
use crate::ir::{Literal, Variable};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suspicion {
    None,
    /// A cycle among its own steps.
    Within,
    /// A cycle through its offer, or through other quests.
    Across,
}

pub fn suspects(world: &World<'_>) -> Vec<Suspicion> {
    let mut nodes = Vec::new();
    for index in world.quests() {
        let quest = world.quest(index);
        nodes.extend((quest.withdraw && quest.unlock.is_some()).then_some(Variable::Status(index)));
        for (at, step) in quest.steps.iter().enumerate() {
            if step.repeat && step.unlock.is_some() {
                nodes.push(Variable::Step(index, at as u32));
            }
        }
    }
    let numbers: FxHashMap<Variable<'_>, u32> = nodes.iter().copied().zip(0..).collect();
    let mut edges = Vec::new();
    for (to, node) in (0..).zip(&nodes) {
        // Only an `unlock` sends its owner back, or lets it out again.
        let unlock = match *node {
            Variable::Step(quest, step) => {
                edges.extend(world.step(quest, step).start.then_some((to, to)));
                &world.step(quest, step).unlock
            }
            status => &world.quest(status.quest().unwrap_or(0)).unlock,
        };
        let mut add = |literal: &Literal<'_>| {
            for &variable in literal.atom.variables() {
                let sources = match variable {
                    Variable::Count(quest, step) => vec![Variable::Step(quest, step)],
                    Variable::Param(quest, _) => vec![Variable::Status(quest)],
                    Variable::Flag(flag) => {
                        world.writers(flag).iter().map(|writer| writer.by).collect()
                    }
                    other => vec![other],
                };
                edges.extend(
                    sources
                        .iter()
                        .filter_map(|source| Some((*numbers.get(source)?, to))),
                );
            }
        };
        unlock
            .iter()
            .for_each(|unlock| unlock.each_literal(&mut add));
    }
    let mut suspects = vec![Suspicion::None; world.pack.quests.len()];
    for cycle in cycles::find(nodes.len(), edges.iter().copied()) {
        let quest_of = |node: &u32| nodes[*node as usize].quest().unwrap_or(0);
        let is_own_step = |node: &u32| match nodes[*node as usize] {
            Variable::Step(quest, _) => quest == quest_of(&cycle[0]),
            _ => false,
        };
        let suspicion = if cycle.iter().all(is_own_step) {
            Suspicion::Within
        } else {
            Suspicion::Across
        };
        for quest in cycle.iter().map(quest_of) {
            suspects[quest as usize] = suspects[quest as usize].max(suspicion);
        }
    }
    suspects
}

//! Steps whose timing nothing can observe, which the search finishes at once instead of in every order.
//!
//! A *plain* step has an objective of its own and nothing else: it cannot fail, repeat, end the quest
//! or set a flag, and is only ever read as one of the things that an `unlock` needs to be done.
//! Finishing it early loses no play if it unlocks only plain steps, which then wait for their own
//! inputs; or if another plain step is still holding back the very same readers.

use oqf::engine::Engine;
use rustc_hash::FxHashMap;

use super::counters::Counters;
use crate::ir::{Atom, Formula, Literal, Slot, Variable};
use crate::prove::world::{ACTIVE, DONE, World};

enum Rule {
    Always,
    /// While another step of this set of peers is active.
    BesidePeer(usize),
}

pub struct Eager {
    steps: Vec<(u32, Rule)>,
    peers: usize,
}

impl Eager {
    /// Something outside the scene reads the marks in `pinned`.
    pub fn new(world: &World<'_>, counters: &Counters, pinned: &[Variable<'_>]) -> Self {
        let t = &world.t;
        let mut plain: Vec<bool> = (0..t.steps.len())
            .map(|row| is_bare(world, counters, row))
            .collect();
        let mut readers = vec![Vec::new(); plain.len()];
        let mut observe = |variable: Variable<'_>| {
            if let Variable::Step(quest, step) | Variable::Count(quest, step) = variable {
                plain[world.step_row(quest, step) as usize] = false;
            }
        };
        pinned.iter().copied().for_each(&mut observe);
        for index in world.quests() {
            let quest = world.quest(index);
            let mut observed: Vec<_> = quest.unlock.iter().collect();
            for (row, step) in t.quests.steps.range(index).zip(&quest.steps) {
                observed.extend(step.conditions().into_iter().skip(1).flatten());
                for part in step.unlock.iter().flat_map(|unlock| unlock.conjuncts()) {
                    match part {
                        Formula::Literal(Literal {
                            atom: Atom::Mark(Variable::Step(of, read), DONE),
                            ..
                        }) if *of == index => {
                            readers[world.step_row(index, *read) as usize].push(row);
                        }
                        _ => observed.push(part),
                    }
                }
            }
            for formula in observed {
                formula.each_literal(&mut |literal| {
                    literal
                        .atom
                        .variables()
                        .iter()
                        .copied()
                        .for_each(&mut observe)
                });
            }
        }
        let waits_for_ever = |row: &u32| {
            let (quest, step) = world.step_at(*row);
            plain[*row as usize]
                && world
                    .step(quest, step)
                    .unlock
                    .iter()
                    .all(|it| world.formula_is_stable(it, Some(quest)))
        };
        let patient: Vec<bool> = (0..t.steps.len()).map(|row| waits_for_ever(&row)).collect();
        let mut peers = FxHashMap::default();
        let steps = (0..t.steps.len())
            .filter(|&row| plain[row as usize])
            .map(|row| {
                let readers = &readers[row as usize];
                if readers.iter().all(|&reader| patient[reader as usize]) {
                    return (row, Rule::Always);
                }
                let next = peers.len();
                (row, Rule::BesidePeer(*peers.entry(readers).or_insert(next)))
            });
        Self {
            steps: steps.collect(),
            peers: peers.len(),
        }
    }

    /// The row of a step to finish before anything else is tried.
    pub fn next(&self, engine: &Engine) -> Option<u32> {
        let (marks, steps) = (engine.state.marks.as_slice(), self.steps.as_slice());
        let (mut first_active, mut at) = (vec![None; self.peers], 0);
        while at < steps.len() {
            match steps[at] {
                (row, _) if marks[row as usize] != ACTIVE => {}
                (row, Rule::Always) => return Some(row),
                (row, Rule::BesidePeer(peers)) => match first_active[peers] {
                    None => first_active[peers] = Some(row),
                    first => return first,
                },
            }
            at += 1;
        }
        None
    }
}

fn is_bare(world: &World<'_>, counters: &Counters, row: u32) -> bool {
    let (quest, step) = world.step_at(row);
    let (step, quest) = (world.step(quest, step), world.quest(quest));
    let sets_flag = step
        .grants
        .iter()
        .any(|&reward| quest.rewards[reward as usize].sets().is_some());
    step.objective
        .is_some_and(|it| matches!(it.target, Slot::Given(_)))
        && world
            .objective_row(row, false)
            .is_some_and(|objective| counters.is_private(objective))
        && matches!(
            (&step.activate, &step.complete, &step.fail),
            (None, None, None)
        )
        && matches!(
            (&step.fail_objective, step.deadline, step.outcome),
            (None, None, None)
        )
        && !step.repeat
        && !sets_flag
}

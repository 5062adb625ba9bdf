//! Pairs of steps that shut each other out.

use rustc_hash::FxHashMap;

use super::Theory;
use crate::ir::{Atom, Literal, Step, Variable};
use crate::prove::triggers::{is_loose, may_overlap};
use crate::prove::world::*;

/// The steps that must not be done at the moment that this one finishes.
fn must_finish_before(step: &Step<'_>, quest: u32) -> Vec<u32> {
    let not_done = |literal: &Literal<'_>| match literal.atom {
        Atom::Mark(Variable::Step(of, other), mask) if of == quest && mask & DONE == 0 => {
            Some(other)
        }
        _ => None,
    };
    super::brink_condition(step, true).map_or(Vec::new(), |brink| {
        brink.required().filter_map(not_done).collect()
    })
}

/// Whether two steps go live together, and each one's objective is the other's fail objective, so
/// that one is done when the other fails.
pub fn are_twins(world: &World<'_>, index: u32, left: &Step<'_>, right: &Step<'_>) -> bool {
    let quest = world.quest(index);
    let only_races = |step: &Step<'_>| {
        matches!(
            (&step.activate, &step.complete, &step.fail, step.deadline),
            (None, None, None, None)
        ) && !step.repeat
            && !ends_in_failure(quest, step)
    };
    let together = match [left, right].map(|step| step.unlock.as_ref().filter(|_| !step.start)) {
        [None, None] => true,
        [Some(left), Some(right)] => {
            left.is_like(right) && world.formula_is_stable(left, Some(index))
        }
        _ => false,
    };
    let ([Some(wins), Some(loses)], [other_wins, other_loses]) =
        (left.objectives(), right.objectives())
    else {
        return false;
    };
    only_races(left)
        && only_races(right)
        && together
        && (other_wins, other_loses) == (Some(loses), Some(wins))
        && [wins, loses].iter().all(|it| {
            !is_loose(it) && it.target.given().is_some() && it.kind != oqf::ObjectiveKind::Custom
        })
        && !may_overlap(wins, loses, true)
}

impl Theory<'_, '_> {
    pub(super) fn encode_rival_steps(&mut self, index: u32) {
        let (world, steps) = (self.world, &self.world.quest(index).steps);
        let precedes: Vec<Vec<u32>> = steps
            .iter()
            .map(|step| {
                if step.repeat {
                    Vec::new()
                } else {
                    must_finish_before(step, index)
                }
            })
            .collect();
        let mut racers = FxHashMap::<_, Vec<u32>>::default();
        for (at, step) in (0..).zip(steps) {
            let mut exclude = |other: u32, state: u8| {
                let both = [at, other].map(|step| self.is(Variable::Step(index, step), state));
                self.rule_out(&both);
            };
            for &other in precedes[at as usize]
                .iter()
                .filter(|&&other| other < at && precedes[other as usize].contains(&at))
            {
                exclude(other, DONE);
            }
            if let [Some(wins), Some(loses)] = step.objectives() {
                for &other in racers.get(&(loses, wins)).into_iter().flatten() {
                    if are_twins(world, index, step, &steps[other as usize]) {
                        exclude(other, DONE);
                        exclude(other, FAILED);
                    }
                }
                racers.entry((wins, loses)).or_default().push(at);
            }
        }
    }
}

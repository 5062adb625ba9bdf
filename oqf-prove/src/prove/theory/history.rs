//! What the marks of a quest imply about each other, and about what it reads.

use super::Theory;
use crate::ir::{Formula, Variable};
use crate::prove::claim::Claim;
use crate::prove::logic::Lit;
use crate::prove::world::*;

impl<'w> Theory<'_, 'w> {
    pub(super) fn encode_quest(&mut self, index: u32) {
        let (world, quest, status) = (self.world, self.world.quest(index), Variable::Status(index));
        let outcomes = 0..quest.outcomes.len() as u32;
        let reached: Vec<Lit> = outcomes
            .map(|outcome| self.is(Variable::Reached(index, outcome), REACHED))
            .collect();
        if !quest.repeat {
            let closed = self.is(status, CLOSED);
            reached
                .iter()
                .for_each(|&lit| self.cnf.implies(lit, closed));
            self.cnf.clause(&[&reached[..], &[!closed]].concat());
            self.cnf.at_most_one(&reached);
        }
        let unlock_tells = self.encode_final_quest(index);
        if let Some(unlock) = quest.unlock.as_ref().filter(|_| unlock_tells) {
            let (was_met, seen) = (self.was_unlocked(index, unlock), !self.is(status, UNSEEN));
            let implying = if quest.repeat { &reached[..] } else { &[] };
            implying
                .iter()
                .chain([&seen])
                .for_each(|&lit| self.cnf.implies(lit, was_met));
        }
        let mut reads_others = false;
        quest.each_step_literal(&mut |literal| {
            world.each_source(literal, false, &mut |source| {
                reads_others |= source != index
            })
        });
        self.pending.extend(reads_others.then_some((index, true)));
    }

    fn once_met(&mut self, condition: Option<&Formula<'w>>, quest: u32) -> Lit {
        condition.map_or(self.cnf.fixed(true), |condition| {
            self.once(condition, Some(quest))
        })
    }

    pub(super) fn encode_steps(&mut self, index: u32) {
        let (quest, status) = (self.world.quest(index), Variable::Status(index));
        let (waiting, open, closed) = (
            self.is(status, UNSEEN | OFFERED),
            self.is(status, OPEN),
            self.is(status, CLOSED),
        );
        for (at, step) in (0..).zip(&quest.steps) {
            let [locked, _, active, done, failed, skipped] =
                [LOCKED, AVAILABLE, ACTIVE, DONE, FAILED, SKIPPED]
                    .map(|state| self.is(Variable::Step(index, at), state));
            self.cnf.implies(waiting, locked);
            self.cnf.implies(open, !skipped);
            self.cnf.clause(&[!closed, done, failed, skipped]);

            let unlocked = self.once_met(step.unlock.as_ref().filter(|_| !step.start), index);
            self.cnf.clause(&[locked, skipped, unlocked]);
            let activated = self.once_met(step.activate.as_deref(), index);
            self.cnf.implies(active, activated);
            let completed = self.once_met(step.complete.as_deref(), index);
            let finished = self.cnf.all(vec![activated, completed]);
            self.cnf.implies(done, finished);

            let ended = match step.outcome {
                Some(outcome) if !quest.repeat => {
                    self.is(Variable::Reached(index, outcome), REACHED)
                }
                _ => self.cnf.fixed(false),
            };
            if step.outcome.is_some() {
                let fails = ends_in_failure(quest, step);
                self.cnf.implies(done, ended);
                self.cnf.implies(ended, if fails { failed } else { done });
                self.cnf.implies(ended, finished);
            }
            if step.deadline.is_none() || !self.outlook.allows(index, Claim::Fails(at)) {
                let has_rule = step.fail.is_some() || step.fail_objective.is_some();
                let rule_met = if has_rule {
                    self.once_met(step.fail.as_deref(), index)
                } else {
                    self.cnf.fixed(false)
                };
                let by_ending = if ends_in_failure(quest, step) {
                    ended
                } else {
                    self.cnf.fixed(false)
                };
                self.cnf.clause(&[!failed, rule_met, by_ending]);
            }
        }
        self.encode_rival_steps(index);
        self.encode_final_steps(index);
    }

    /// What holds just before a claim comes true.
    pub fn brink_of(&mut self, index: u32, claim: Claim) -> Option<Vec<Lit>> {
        let (quest, status) = (self.world.quest(index), Variable::Status(index));
        let (at, completes) = match claim {
            Claim::Offered | Claim::Opens => {
                let unlock = quest.unlock.as_ref().map(|unlock| self.now(unlock, None));
                return Some(
                    unlock
                        .into_iter()
                        .chain([self.is(status, UNSEEN)])
                        .collect(),
                );
            }
            Claim::Unlocks(step) => (step, false),
            Claim::Completes(step) => (step, true),
            Claim::Reaches(outcome) => (quest.outcomes[outcome as usize].step?, true),
            _ => return None,
        };
        let step = &quest.steps[at as usize];
        let mut lits = vec![
            self.is(status, OPEN),
            self.is(
                Variable::Step(index, at),
                if completes { ACTIVE } else { LOCKED },
            ),
        ];
        lits.extend(
            brink_condition(step, completes).map(|condition| self.now(&condition, Some(index))),
        );
        Some(lits)
    }
}

/// What a step's conditions must say at the moment that it unlocks, or finishes.
pub fn brink_condition<'w>(step: &crate::ir::Step<'w>, completes: bool) -> Option<Formula<'w>> {
    if !completes {
        return step.unlock.clone().filter(|_| !step.start);
    }
    let spared = step
        .fail
        .as_ref()
        .filter(|_| step.fail_objective.is_none())
        .map(|fail| fail.negation());
    Some(Formula::All(
        step.complete
            .as_deref()
            .cloned()
            .into_iter()
            .chain(spared)
            .collect(),
    ))
}

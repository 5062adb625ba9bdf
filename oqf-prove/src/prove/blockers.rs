//! Turning a final state that the theory found into goals for the planner.

use rustc_hash::FxHashSet;

use super::campaign::{Goal, Run};
use super::claim::{Aim, Answer, Claim};
use super::prover::Prover;
use super::theory::Theory;
use super::world::*;
use crate::ir::{Atom, Formula, Literal, Variable};

/// What has to be played for a final state that the theory found to come about.
pub struct Blockers<'b, 'c, 'w> {
    pub prover: &'b Prover<'c, 'w>,
    pub theory: &'b Theory<'b, 'w>,
    pub seen: FxHashSet<u32>,
    pub goals: Vec<Goal<'w>>,
}

impl<'w> Blockers<'_, '_, 'w> {
    pub fn of_quest(&mut self, quest: u32, has_route: bool, assumed: &[Formula<'w>]) {
        let mut pending: Vec<Formula<'w>> = assumed.iter().map(Formula::negation).collect();
        if !has_route {
            self.leave_as_solved(quest, &mut pending);
        }
        while let Some(unmet) = pending.pop() {
            match unmet {
                Formula::Any(parts) | Formula::AtLeast(_, parts) => pending.extend(parts),
                Formula::All(parts) => pending.extend(
                    parts
                        .into_iter()
                        .find(|part| !part.holds(&mut |it| self.may_hold(it))),
                ),
                Formula::Literal(literal) => self.keep_false(&literal, &mut pending),
            }
        }
    }

    fn may_hold(&self, literal: &Literal<'w>) -> bool {
        let world = self.prover.cx.world;
        match (&literal.atom, world.pack_flag(literal)) {
            (Atom::Mark(variable, mask), _) => self
                .theory
                .solved(*variable)
                .is_none_or(|value| value & mask != 0),
            (_, Some(flag)) => {
                let mut written = world
                    .writers(flag)
                    .iter()
                    .filter(|it| self.may_hold(&it.has_written()))
                    .peekable();
                if written.peek().is_none() {
                    holds_at_first(literal)
                } else {
                    written.any(|it| literal.holds_for(&it.value))
                }
            }
            _ => self.prover.outlook.may_be(literal, None),
        }
    }

    fn keep_false(&mut self, literal: &Literal<'w>, pending: &mut Vec<Formula<'w>>) {
        let world = self.prover.cx.world;
        let solved = |variable| {
            Some(mark_literal(
                variable,
                self.theory.solved(variable).filter(|&it| it != AT_FIRST)?,
            ))
        };
        let moved = match literal.atom {
            Atom::Mark(variable, _) => solved(variable),
            _ => (holds_at_first(literal) && !world.is_up_to_game(literal))
                .then(|| literal.negation()),
        };
        self.goals
            .extend(moved.map(|moved| Goal::Holds(Formula::Literal(moved))));
        let mut sources = Vec::new();
        world.each_source(literal, false, &mut |source| sources.push(source));
        if !holds_at_first(literal) {
            sources
                .into_iter()
                .filter(|&source| self.seen.insert(source))
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|it| self.leave_as_solved(it, pending));
        }
    }

    /// Has a quest end up as the solution has it.
    fn leave_as_solved(&mut self, index: u32, pending: &mut Vec<Formula<'w>>) {
        let (cx, quest) = (self.prover.cx, self.prover.cx.world.quest(index));
        let holds = |variable, mask| Goal::Holds(Formula::Literal(mark_literal(variable, mask)));
        match self.theory.solved(Variable::Status(index)) {
            Some(CLOSED) => {
                let mut outcomes =
                    (0..quest.outcomes.len() as u32).map(|it| Variable::Reached(index, it));
                self.goals.extend(
                    outcomes
                        .find(|&it| self.theory.solved(it) == Some(REACHED))
                        .map(|it| holds(it, REACHED)),
                );
            }
            Some(OPEN) => match cx
                .body(index)
                .map(|body| (body, body.local.sheet[Claim::Loses(Aim::End)]))
            {
                Some((body, Answer::Shown(route))) => {
                    self.goals.push(Goal::Take(index, Run::once(body, route)))
                }
                _ => {
                    self.goals.push(holds(Variable::Status(index), OPEN));
                    for (at, step) in (0..).zip(&quest.steps) {
                        let waits_for = [LOCKED, AVAILABLE, ACTIVE].iter().position(|&it| {
                            self.theory.solved(Variable::Step(index, at)) == Some(it)
                        });
                        pending.extend(waits_for.and_then(|cell| step.conditions()[cell].cloned()));
                    }
                }
            },
            _ => pending.extend(quest.unlock.clone()),
        }
    }
}

//! The order of what has happened, which the clauses alone do not know.
//!
//! A quest *commits* when its `unlock` has its last say, and later *ends*. What that `unlock` needed
//! came before, and what it ruled out came after. A solution in which those moments form a circle
//! is no history, so it is ruled out and the solver is asked again.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Theory;
use crate::cycles;
use crate::ir::{Atom, Formula, Literal, Quest, Variable};
use crate::prove::logic::{Cnf, Lit};
use crate::prove::work::Work;
use crate::prove::world::*;
use crate::sort;

/// The statuses in which a quest's `unlock` no longer has a say.
fn committed(quest: &Quest<'_>) -> u8 {
    if quest.withdraw {
        OPEN | CLOSED
    } else {
        OFFERED | OPEN | CLOSED
    }
}

/// One moment comes before another if both literals hold.
struct Precedence {
    first: u32,
    then: u32,
    given: [Lit; 2],
}

#[derive(Default)]
pub(super) struct Order {
    /// By quest: the moment that it commits. It ends at the next one.
    moments: FxHashMap<u32, u32>,
    precedences: Vec<Precedence>,
    /// Without one of these, there can be no circle that the outlook has not seen.
    has_rivals: bool,
    /// By quest and mark: its `unlock` held by way of that mark.
    reasons: Vec<((u32, usize), Lit)>,
}

impl<'w> Theory<'_, 'w> {
    /// Can hold whenever the quest's `unlock` did.
    pub(super) fn was_unlocked(&mut self, quest: u32, unlock: &Formula<'w>) -> Lit {
        Cnf::formula(self, unlock, &mut |theory, literal| {
            theory.reason(quest, literal)
        })
    }

    fn reason(&mut self, quest: u32, literal: &Literal<'w>) -> Lit {
        let (world, held) = (self.world, self.literal(literal, None, true));
        let Atom::Mark(variable @ (Variable::Status(other) | Variable::Reached(other, _)), mask) =
            literal.atom
        else {
            return held;
        };
        if other == quest || world.quest(quest).repeat || world.quest(other).repeat {
            return held;
        }
        let reason = self.cnf.fresh();
        self.cnf.implies(reason, held);
        self.order
            .reasons
            .push(((quest, world.mark(variable)), reason));
        let (own, commits) = (self.moment(quest), self.moment(other));
        // The other's moments, each with the values that the mark has only from then on.
        let stages = match variable {
            Variable::Status(_) => vec![
                (commits, committed(world.quest(other))),
                (commits + 1, CLOSED),
            ],
            _ => vec![(commits + 1, REACHED)],
        };
        for (moment, after) in stages {
            let given = [reason, self.is(variable, after)];
            if mask & !after == 0 {
                self.order.precedences.push(Precedence {
                    first: moment,
                    then: own,
                    given,
                });
            } else if mask & after == 0 {
                self.order.precedences.push(Precedence {
                    first: own,
                    then: moment,
                    given,
                });
                self.order.has_rivals = true;
            }
        }
        reason
    }

    fn moment(&mut self, quest: u32) -> u32 {
        let (next, given) = (
            2 * self.order.moments.len() as u32,
            [self.cnf.fixed(true); 2],
        );
        *self.order.moments.entry(quest).or_insert_with(|| {
            self.order.precedences.push(Precedence {
                first: next,
                then: next + 1,
                given,
            });
            next
        })
    }

    /// Whether the literals can hold in a history that is in order.
    pub(super) fn solve(&mut self, assumptions: &[Lit], work: &mut Work) -> Option<bool> {
        self.probe_long_focus(work);
        while self.cnf.solve(assumptions, work)? {
            if !self.order.has_rivals {
                return Some(true);
            }
            work.spend(self.order.precedences.len() / 4);
            let circles = self.circles();
            if circles.is_empty() {
                return Some(true);
            }
            circles.iter().for_each(|circle| self.rule_out(circle));
        }
        Some(false)
    }

    /// What gives rise to one circle in each tangle of the latest solution.
    fn circles(&self) -> Vec<Vec<Lit>> {
        let holds = |it: &&Precedence| it.given.iter().all(|&lit| self.cnf.value(lit));
        let mut edges: Vec<&Precedence> = self.order.precedences.iter().filter(holds).collect();
        sort::by_key(&mut edges, |it| it.first);
        let tangles = cycles::find(
            2 * self.order.moments.len(),
            edges.iter().map(|it| (it.first, it.then)),
        );
        let circle_in = |tangle: Vec<u32>| {
            let mut came_by: FxHashMap<u32, Option<&Precedence>> =
                tangle.iter().map(|&it| (it, None)).collect();
            let mut queue = VecDeque::from([tangle[0]]);
            while let Some(moment) = queue.pop_front() {
                let from_here = &edges[edges.partition_point(|it| it.first < moment)..];
                for &edge in from_here.iter().take_while(|it| it.first == moment) {
                    if let Some(way @ None) = came_by.get_mut(&edge.then) {
                        *way = Some(edge);
                        queue.push_back(edge.then);
                    }
                }
            }
            let back =
                |edge: &&Precedence| came_by[&edge.first].filter(|_| edge.first != tangle[0]);
            std::iter::successors(came_by[&tangle[0]], back)
                .flat_map(|edge| edge.given)
                .collect()
        };
        tangles.into_iter().map(circle_in).collect()
    }

    /// For each mark in the `unlock` of a quest that the latest solution has offered: whether it
    /// was offered by way of that.
    pub fn reasons(&self) -> impl Iterator<Item = ((u32, usize), bool)> {
        let is_seen = |quest| {
            self.solved(Variable::Status(quest))
                .is_some_and(|it| it != UNSEEN)
        };
        let reasons = self
            .order
            .reasons
            .iter()
            .filter(move |((quest, _), _)| is_seen(*quest));
        reasons.map(|&(place, reason)| (place, self.cnf.value(reason)))
    }
}

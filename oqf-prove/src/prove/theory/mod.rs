//! Clauses that every moment of every play obeys, for a SAT solver.
//!
//! Most marks only move forward, so what they are now tells what once held: a step that is done was
//! unlocked, so whatever its `unlock` needed is done too. Nothing that contradicts that can happen.
//! Quests are encoded only as far as a question reaches.

mod finality;
mod history;
mod order;
mod rivalry;
mod willing;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

pub use finality::Habits;
pub use history::brink_condition;
pub use rivalry::are_twins;
pub use willing::willing;

use super::logic::{Cnf, Lit};
use super::outlook::Outlook;
use super::work::Work;
use super::world::*;
use crate::ir::{Atom, Formula, Literal, Variable};

/// What encoding one quest or step costs.
const ENCODING: usize = 4;

pub struct Theory<'t, 'w> {
    world: &'t World<'w>,
    outlook: &'t Outlook<'t, 'w>,
    cnf: Cnf,
    /// One literal for each value of a mark.
    marks: FxHashMap<Variable<'w>, Vec<Lit>>,
    /// Whether a quest's steps are encoded too.
    encoded: FxHashMap<u32, bool>,
    pending: VecDeque<(u32, bool)>,
    finality: Option<finality::Finality<'t>>,
    order: order::Order,
}

impl AsMut<Cnf> for Theory<'_, '_> {
    fn as_mut(&mut self) -> &mut Cnf {
        &mut self.cnf
    }
}

impl<'t, 'w> Theory<'t, 'w> {
    /// Of any moment. `outlook` is that of a new game.
    pub fn new(world: &'t World<'w>, outlook: &'t Outlook<'t, 'w>) -> Self {
        let (marks, encoded) = Default::default();
        Self {
            world,
            outlook,
            cnf: Cnf::new(),
            marks,
            encoded,
            pending: VecDeque::new(),
            finality: None,
            order: Default::default(),
        }
    }

    /// Holds when the mark is one of `mask`.
    pub fn is(&mut self, variable: Variable<'w>, mask: u8) -> Lit {
        let lits = self.values(variable);
        let (inside, outside): (Vec<_>, Vec<_>) =
            (0..lits.len()).partition(|bit| mask >> bit & 1 == 1);
        let falsity = self.cnf.fixed(false);
        let possible = |bits: Vec<usize>| {
            bits.into_iter()
                .map(|bit| lits[bit])
                .filter(|&lit| lit != falsity)
                .collect::<Vec<_>>()
        };
        let (inside, outside) = (possible(inside), possible(outside));
        match (&inside[..], &outside[..]) {
            (_, []) => !falsity,
            ([], _) => falsity,
            ([only], _) => *only,
            (_, [only]) => !*only,
            _ => {
                let is = self.cnf.any(inside.clone());
                inside.into_iter().for_each(|lit| self.cnf.implies(lit, is));
                is
            }
        }
    }

    fn values(&mut self, variable: Variable<'w>) -> Vec<Lit> {
        if let Some(lits) = self.marks.get(&variable) {
            return lits.clone();
        }
        let possible = self.outlook.mask(variable);
        let lits: Vec<Lit> = if matches!(variable, Variable::Reached(..)) {
            let reached = if possible & REACHED != 0 {
                self.cnf.fresh()
            } else {
                self.cnf.fixed(false)
            };
            vec![!reached, reached]
        } else {
            let bits = 0..variable.marks().unwrap_or(0);
            let lits: Vec<Lit> = bits
                .map(|bit| {
                    if possible >> bit & 1 == 1 {
                        self.cnf.fresh()
                    } else {
                        self.cnf.fixed(false)
                    }
                })
                .collect();
            let falsity = self.cnf.fixed(false);
            self.cnf.exactly_one(
                &lits
                    .iter()
                    .copied()
                    .filter(|&lit| lit != falsity)
                    .collect::<Vec<_>>(),
            );
            lits
        };
        self.marks.insert(variable, lits.clone());
        self.pending.extend(
            variable
                .quest()
                .map(|quest| (quest, matches!(variable, Variable::Step(..)))),
        );
        lits
    }

    /// Can hold whenever the formula does now. `reader` is the quest whose step reads it.
    pub fn now(&mut self, formula: &Formula<'w>, reader: Option<u32>) -> Lit {
        Cnf::formula(self, formula, &mut |theory, literal| {
            theory.literal(literal, reader, false)
        })
    }

    /// Can hold whenever the formula has held at some time; for a step, in this run of its quest.
    fn once(&mut self, formula: &Formula<'w>, reader: Option<u32>) -> Lit {
        Cnf::formula(self, formula, &mut |theory, literal| {
            theory.literal(literal, reader, true)
        })
    }

    fn literal(&mut self, literal: &Literal<'w>, reader: Option<u32>, in_the_past: bool) -> Lit {
        let world = self.world;
        if !self.outlook.may_be(literal, reader) {
            return self.cnf.fixed(false);
        }
        let variable = match literal.atom {
            Atom::Fixed(_) | Atom::Pair(..) => return self.cnf.fixed(true),
            Atom::Mark(variable, mask) => {
                let mask = mask & self.outlook.seen_by(variable, reader);
                return self.is(
                    variable,
                    if in_the_past {
                        world.later(variable, mask, reader)
                    } else {
                        mask
                    },
                );
            }
            Atom::OneOf(variable, _) | Atom::Order(variable, ..) => variable,
        };
        let at_first = holds_at_first(literal);
        // What is true of a number once it has risen, and of it before.
        let (risen, only_at_first) = match variable {
            Variable::Count(quest, step) if !(in_the_past && world.step(quest, step).repeat) => (
                self.is(
                    Variable::Step(quest, step),
                    ACTIVE | DONE | FAILED | SKIPPED,
                ),
                false,
            ),
            Variable::OutcomeRuns(quest, outcome) => (
                self.is(Variable::Reached(quest, outcome), REACHED),
                !holds_within(literal, 1, u64::MAX),
            ),
            Variable::Runs(quest) => (self.has_ended(quest), !holds_within(literal, 1, u64::MAX)),
            Variable::Streak(quest) => (self.has_ended(quest), false),
            Variable::Flag(flag) if world.control(variable) == Control::Pack => {
                return self.pack_flag(flag, literal, in_the_past);
            }
            _ => return self.cnf.fixed(true),
        };
        match (at_first, only_at_first && !in_the_past) {
            (false, _) => risen,
            (true, true) => !risen,
            (true, false) => self.cnf.fixed(true),
        }
    }

    fn has_ended(&mut self, quest: u32) -> Lit {
        let outcomes = 0..self.world.quest(quest).outcomes.len() as u32;
        let reached: Vec<Lit> = outcomes
            .map(|outcome| self.is(Variable::Reached(quest, outcome), REACHED))
            .collect();
        let ended = self.cnf.any(reached.clone());
        reached
            .into_iter()
            .for_each(|lit| self.cnf.implies(lit, ended));
        ended
    }

    /// Such a flag is false until a reward sets it, and then is what one of them set.
    fn pack_flag(&mut self, flag: &str, literal: &Literal<'w>, in_the_past: bool) -> Lit {
        let (world, mut ways, mut unwritten) = (self.world, Vec::new(), Vec::new());
        for writer in world.writers(flag) {
            let written = self.literal(&writer.has_written(), None, false);
            unwritten.push(!written);
            if literal.holds_for(&writer.value) {
                let forgets = matches!(writer.by, Variable::Step(..))
                    && !world.is_stable(&writer.has_written(), None);
                ways.push(if forgets {
                    self.cnf.fixed(true)
                } else {
                    written
                });
            }
        }
        if holds_at_first(literal) {
            ways.push(if in_the_past {
                self.cnf.fixed(true)
            } else {
                self.cnf.all(unwritten)
            });
        }
        self.cnf.any(ways)
    }

    pub fn rule_out(&mut self, lits: &[Lit]) {
        self.cnf
            .clause(&lits.iter().map(|&lit| !lit).collect::<Vec<_>>());
    }

    /// Whether the literals can hold together, if the budget is enough to tell.
    pub fn allows(&mut self, assumptions: &[Lit], work: &mut Work) -> Option<bool> {
        // The nearest quests usually settle a question, so it is put again each time that they have grown.
        let mut next_try = 8.max(4 * self.encoded.len());
        while let Some((quest, with_steps)) = self.pending.pop_front() {
            let was = self.encoded.get(&quest).copied();
            if was.is_none() {
                self.encoded.insert(quest, false);
                self.encode_quest(quest);
                work.spend(ENCODING);
            }
            if with_steps && was != Some(true) {
                self.encoded.insert(quest, true);
                self.encode_steps(quest);
                work.spend(ENCODING * self.world.quest(quest).steps.len());
            }
            if work.is_spent() {
                return None;
            }
            if self.encoded.len() >= next_try {
                next_try *= 4;
                if !self.solve(assumptions, work)? {
                    return Some(false);
                }
            }
        }
        self.solve(assumptions, work)
    }

    /// A mark's value in the latest solution, if the question reached it.
    pub fn solved(&self, variable: Variable<'w>) -> Option<u8> {
        self.marks
            .get(&variable)?
            .iter()
            .position(|&lit| self.cnf.value(lit))
            .map(|bit| 1 << bit)
    }
}

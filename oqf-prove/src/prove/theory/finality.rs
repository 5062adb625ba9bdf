//! Clauses that hold once play has gone as far as it can.
//!
//! A player who is stuck stays stuck whatever follows. So let them play on until nothing that only
//! moves forward can be moved any more. In such a *final* state no quest is on offer, and every step
//! that still waits does so for something that the game cannot bring about. If no final state has
//! the quest open, then no play leaves it stuck.

use rustc_hash::FxHashMap;

use super::{Theory, willing};
use crate::ir::{Atom, Formula, Literal, Variable};
use crate::prove::claim::Claim;
use crate::prove::logic::{Cnf, Lit};
use crate::prove::outlook::Outlook;
use crate::prove::work::{MANY_STEPS, Work};
use crate::prove::world::*;

/// What is already proved of a quest.
#[derive(Clone, Copy, Default)]
pub struct Habits {
    /// No play leaves it open for good.
    pub never_sticks: bool,
    /// In every final state it is closed.
    pub always_closes: bool,
    /// Each run can reach every outcome that the outlook allows, whatever the rest of the pack does.
    pub reruns_freely: bool,
    /// And a run need take no time.
    pub runs_at_once: bool,
}

pub(super) struct Finality<'t> {
    habits: &'t [Habits],
    /// The quest taken to be stuck open. Its steps stand still even if it is a repeat quest.
    focus: Option<u32>,
    /// For a repeat quest: the game can always run it again.
    reruns: FxHashMap<u32, Lit>,
}

impl<'t, 'w> Theory<'t, 'w> {
    /// Of final states; with `focus`, of those in which that quest is stuck open.
    pub fn of_final_states(
        world: &'t World<'w>,
        outlook: &'t Outlook<'t, 'w>,
        habits: &'t [Habits],
        focus: Option<u32>,
    ) -> Self {
        let mut theory = Self {
            finality: Some(Finality {
                habits,
                focus,
                reruns: FxHashMap::default(),
            }),
            ..Self::new(world, outlook)
        };
        if let Some(quest) = focus {
            let open = theory.is(Variable::Status(quest), OPEN);
            theory.cnf.clause(&[open]);
            theory.pending.push_back((quest, true));
        }
        theory
    }

    /// Left to itself, the solver goes over all of a long quest for each step that it finds cannot
    /// stay locked. Asked in order, it finds each at once.
    pub(super) fn probe_long_focus(&mut self, work: &mut Work) {
        const WORK_A_STEP: u64 = 96;
        let Some(Finality {
            focus: Some(focus), ..
        }) = self.finality
        else {
            return;
        };
        let steps = self.world.quest(focus).steps.len() as u32;
        if steps > MANY_STEPS {
            work.within(
                (WORK_A_STEP * u64::from(steps)).min(work.left() / 2),
                |work| {
                    for step in 0..steps {
                        let locked = self.is(Variable::Step(focus, step), LOCKED);
                        self.cnf.probe(locked, work);
                    }
                },
            );
        }
    }

    fn stands_still(&self, quest: u32) -> bool {
        self.finality
            .as_ref()
            .is_some_and(|it| it.focus == Some(quest) || !self.world.quest(quest).repeat)
    }

    /// Can hold whenever the game cannot meet the condition, in a final state.
    fn out_of_reach(&mut self, condition: Option<&Formula<'w>>, reader: Option<u32>) -> Lit {
        let Some(condition) = condition else {
            return self.cnf.fixed(false);
        };
        let reads_time = condition.literals().iter().any(|it| it.reads_time());
        let unmet = willing(self.world, condition, reader).negation();
        Cnf::formula(self, &unmet, &mut |theory, literal| {
            theory.for_good(literal, reader, reads_time)
        })
    }

    /// Can hold whenever the literal does in a final state, or may come and go there.
    fn for_good(&mut self, literal: &Literal<'w>, reader: Option<u32>, reads_time: bool) -> Lit {
        let (world, unknown) = (self.world, self.cnf.fixed(true));
        let rises_past = holds_from(&literal.negation());
        match literal.atom {
            Atom::Fixed(truth) => self.cnf.fixed(truth),
            Atom::Mark(Variable::Step(quest, step), _) if world.step(quest, step).repeat => unknown,
            Atom::Mark(Variable::Step(quest, _) | Variable::Status(quest), _)
                if !self.stands_still(quest) =>
            {
                unknown
            }
            Atom::Mark(..) => self.literal(literal, reader, false),
            Atom::Pair(..) => unknown,
            Atom::OneOf(variable, _) | Atom::Order(variable, ..) => match (variable, rises_past) {
                (Variable::Count(quest, at), Some(least)) if !world.step(quest, at).repeat => {
                    // An active step's counter has been driven to the top, and a done one's to its target.
                    let step = world.step(quest, at);
                    let Some(objective) = &step.objective else {
                        return unknown;
                    };
                    let driven = !world
                        .rules
                        .once
                        .may_limit(world.quest(quest), step, objective);
                    let met = objective
                        .target
                        .given()
                        .is_some_and(|target| u64::from(target) >= least);
                    !self.is(
                        Variable::Step(quest, at),
                        if driven { ACTIVE } else { 0 } | if met { DONE } else { 0 },
                    )
                }
                (
                    Variable::Runs(quest)
                    | Variable::OutcomeRuns(quest, _)
                    | Variable::Streak(quest),
                    Some(_),
                ) if world.quest(quest).repeat => {
                    let rises = match variable {
                        Variable::OutcomeRuns(_, outcome) => {
                            self.outlook.allows(quest, Claim::Reaches(outcome))
                        }
                        Variable::Streak(_) => !reads_time && self.keeps_streak(quest),
                        _ => true,
                    };
                    let now = if matches!(variable, Variable::Streak(_)) {
                        unknown
                    } else {
                        self.literal(literal, reader, false)
                    };
                    let stalls = if rises { !self.reruns(quest) } else { unknown };
                    self.cnf.all(vec![now, stalls])
                }
                (Variable::Runs(quest) | Variable::OutcomeRuns(quest, _), _)
                    if !world.quest(quest).repeat =>
                {
                    let ended = match variable {
                        Variable::OutcomeRuns(_, outcome) => {
                            self.is(Variable::Reached(quest, outcome), REACHED)
                        }
                        _ => self.has_ended(quest),
                    };
                    let cases = [(0, !ended), (1, ended)]
                        .into_iter()
                        .filter(|(runs, _)| literal.holds_for(&(*runs).into()));
                    self.cnf.any(cases.map(|(_, case)| case).collect())
                }
                (Variable::Flag(flag), _) if world.pack_flag(literal).is_some() => {
                    let settles = world.is_stable(&literal.negation(), None)
                        || world.writers(flag).iter().all(|it| {
                            world.is_stable(&it.has_written(), None)
                                && !world.quest(it.quest()).repeat
                        });
                    if settles {
                        self.literal(literal, reader, false)
                    } else {
                        unknown
                    }
                }
                _ => unknown,
            },
        }
    }

    fn keeps_streak(&self, index: u32) -> bool {
        let quest = self.world.quest(index);
        let is_steady = |literal: &&Literal<'_>| {
            matches!(
                literal.atom.variables(),
                [Variable::Reached(..) | Variable::Flag(_) | Variable::Var(_)]
            )
        };
        self.finality
            .as_ref()
            .is_some_and(|it| it.habits[index as usize].runs_at_once)
            && quest
                .unlock
                .iter()
                .all(|unlock| unlock.literals().iter().all(is_steady))
    }

    fn reruns(&mut self, quest: u32) -> Lit {
        self.pending.push_back((quest, false));
        let finality = self
            .finality
            .as_mut()
            .expect("only final states have reruns");
        *finality
            .reruns
            .entry(quest)
            .or_insert_with(|| self.cnf.fresh())
    }

    /// Says whether the quest's `unlock` is worth encoding, which it is not if it is sure to hold.
    pub(super) fn encode_final_quest(&mut self, index: u32) -> bool {
        let Some(finality) = &self.finality else {
            return true;
        };
        let (quest, status, habits) = (
            self.world.quest(index),
            Variable::Status(index),
            finality.habits[index as usize],
        );
        if habits.always_closes {
            let closed = self.is(status, CLOSED);
            self.cnf.clause(&[closed]);
            return false;
        }
        let can_bind = quest.params.iter().all(|param| {
            param.bounds().0 <= param.bounds().1
                && self
                    .world
                    .rules
                    .stock(param.kind)
                    .is_none_or(|stock| !stock.is_empty())
        });
        let unlock = quest
            .unlock
            .as_ref()
            .map(|unlock| without_late_rivals(self.world, index, unlock));
        let unmet = if can_bind {
            self.out_of_reach(unlock.as_ref(), None)
        } else {
            self.cnf.fixed(true)
        };
        if self.stands_still(index) {
            let [unseen, offered, open] = [UNSEEN, OFFERED, OPEN].map(|it| self.is(status, it));
            self.cnf.implies(unseen, unmet);
            self.cnf.clause(&[!offered]);
            if habits.never_sticks || quest.expire.is_some() {
                self.cnf.clause(&[!open]);
            }
        } else if habits.never_sticks && habits.reruns_freely {
            let reruns = self.reruns(index);
            self.cnf.clause(&[unmet, reruns]);
            for outcome in (0..quest.outcomes.len() as u32)
                .filter(|&it| self.outlook.allows(index, Claim::Reaches(it)))
            {
                let reached = self.is(Variable::Reached(index, outcome), REACHED);
                self.cnf.implies(reruns, reached);
            }
        }
        true
    }

    pub(super) fn encode_final_steps(&mut self, index: u32) {
        if !self.stands_still(index) {
            return;
        }
        let (world, quest, reader) = (self.world, self.world.quest(index), Some(index));
        let open = self.is(Variable::Status(index), OPEN);
        for (at, step) in (0..).zip(&quest.steps).filter(|(_, step)| !step.repeat) {
            let [locked, available, active] =
                [LOCKED, AVAILABLE, ACTIVE].map(|it| self.is(Variable::Step(index, at), it));
            let [counts, counts_against] = step
                .objectives()
                .map(|it| it.map(|it| !world.rules.once.may_limit(quest, step, it)));
            let unmet = self.out_of_reach(step.unlock.as_ref().filter(|_| !step.start), reader);
            self.cnf.clause(&[!open, !locked, unmet]);
            let unmet = self.out_of_reach(step.activate.as_deref(), reader);
            self.cnf.implies(available, unmet);
            if counts != Some(false) {
                let unmet = self.out_of_reach(step.complete.as_deref(), reader);
                self.cnf.implies(active, unmet);
            }
            let spared = match counts_against {
                _ if step.deadline.is_some() => self.cnf.fixed(false),
                Some(true) => self.out_of_reach(step.fail.as_deref(), reader),
                None if step.fail.is_some() => self.out_of_reach(step.fail.as_deref(), reader),
                _ => continue,
            };
            [available, active]
                .into_iter()
                .for_each(|live| self.cnf.implies(live, spared));
        }
    }
}

/// An offer that is never withdrawn is made before a rival that needs as much can be accepted. So
/// for a quest that is still unseen, such a rival is not what stands in the way.
fn without_late_rivals<'w>(world: &World<'w>, index: u32, unlock: &Formula<'w>) -> Formula<'w> {
    let quest = world.quest(index);
    let rival_of = |part: &Formula<'w>| match part {
        Formula::Literal(Literal {
            atom: Atom::Mark(variable, mask),
            ..
        }) => {
            let until_accepted = if matches!(variable, Variable::Status(_)) {
                UNSEEN | OFFERED
            } else {
                AT_FIRST
            };
            variable
                .quest()
                .filter(|&rival| rival != index && mask & until_accepted == until_accepted)
        }
        _ => None,
    };
    let (rivals, needs): (Vec<_>, Vec<_>) = unlock
        .conjuncts()
        .into_iter()
        .partition(|part| rival_of(part).is_some());
    let needs_as_much = |rival: u32| {
        let own: Vec<_> = world
            .quest(rival)
            .unlock
            .iter()
            .flat_map(Formula::conjuncts)
            .collect();
        needs
            .iter()
            .all(|need| own.iter().any(|part| part.is_like(need)))
    };
    let applies = !quest.withdraw
        && !quest.repeat
        && quest.params.is_empty()
        && !needs.is_empty()
        && needs.iter().all(|need| world.formula_is_stable(need, None))
        && rivals
            .iter()
            .all(|part| rival_of(part).is_some_and(needs_as_much));
    if applies {
        Formula::All(needs.into_iter().cloned().collect())
    } else {
        unlock.clone()
    }
}

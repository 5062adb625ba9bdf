//! What may still happen, taking each variable on its own.
//!
//! Starting from one state, the values that each mark may take only grow, until no rule adds any.
//! What is left out can never happen. What is in may yet be impossible.

use std::collections::VecDeque;

use oqf::engine::Engine;
use oqf::{ObjectiveKind, Value};

use super::claim::{Aim, Claim, Sheet};
use super::player::Player;
use super::readers::Readers;
use super::triggers;
use super::world::*;
use crate::ir::{Atom, Formula, Literal, Objective, Slot, Step, Variable};

/// Beside the states of a step: it may finish.
const FINISHES: u8 = 1 << 6;
/// Beside a quest's statuses, or an outcome's marks: it may be ended or reached from here on.
const COMES: u8 = 1 << 6;

pub struct Outlook<'o, 'w> {
    world: &'o World<'w>,
    engine: Engine,
    spent: super::rules::Spent,
    marks: Vec<u8>,
    /// For each quest, when it first turned out that it may be offered.
    pub ranks: Vec<u32>,
}

impl<'o, 'w> Outlook<'o, 'w> {
    /// `quests` must hold all that they read. `sheets` say what is known never to happen.
    pub fn new(
        world: &'o World<'w>,
        readers: &Readers,
        from: &Player,
        quests: &[u32],
        sheets: &[Sheet],
    ) -> Self {
        let (engine, spent) = (from.engine.clone(), from.spent.clone());
        let marks = engine.state.marks.clone();
        let mut outlook = Self {
            world,
            engine,
            spent,
            marks,
            ranks: vec![u32::MAX; sheets.len()],
        };
        // Quests outside the set count as queued for ever.
        let mut queued = vec![true; sheets.len()];
        let mut queue: VecDeque<u32> = quests.iter().copied().collect();
        let mut rank = 0;
        while let Some(quest) = queue.pop_front() {
            queued[quest as usize] = false;
            if !outlook.grow(quest, &sheets[quest as usize]) {
                continue;
            }
            if outlook.ranks[quest as usize] == u32::MAX {
                outlook.ranks[quest as usize] = rank;
                rank += 1;
            }
            for &reader in readers.of_quest(quest) {
                if !std::mem::replace(&mut queued[reader as usize], true) {
                    queue.push_back(reader);
                }
            }
        }
        outlook
    }

    /// The values that a mark may have.
    #[inline(always)]
    pub fn mask(&self, variable: Variable<'_>) -> u8 {
        self.marks.as_slice()[self.world.mark(variable)] & !FINISHES
    }

    /// Whether a claim may come true from here on.
    pub fn allows(&self, quest: u32, claim: Claim) -> bool {
        let has = |variable, bit| self.marks[self.world.mark(variable)] & bit != 0;
        match claim {
            Claim::Offered => has(Variable::Status(quest), OFFERED),
            Claim::Opens | Claim::Loses(Aim::End) => has(Variable::Status(quest), OPEN),
            Claim::Unlocks(step) => has(Variable::Step(quest, step), AVAILABLE),
            Claim::Completes(step) => has(Variable::Step(quest, step), FINISHES),
            Claim::Fails(step) => has(Variable::Step(quest, step), FAILED),
            Claim::Reaches(outcome) => has(Variable::Reached(quest, outcome), COMES),
            // A quest that reads no variables may do what the real one cannot.
            Claim::ReachesWithoutVars(_) | Claim::Loses(Aim::Success) | Claim::Loops => true,
        }
    }

    pub fn may_attain(&self, quest: u32, aim: Aim) -> bool {
        let mut outcomes = (0..).zip(&self.world.quest(quest).outcomes);
        outcomes.any(|(index, outcome)| match aim {
            Aim::End => self.allows(quest, Claim::Reaches(index)),
            Aim::Success => {
                !outcome.failed && self.mask(Variable::Reached(quest, index)) & REACHED != 0
            }
        })
    }

    #[inline(always)]
    fn add(&mut self, mark: usize, bits: u8) -> bool {
        let held = &mut self.marks.as_mut_slice()[mark];
        let grew = *held & bits != bits;
        *held |= bits;
        grew
    }

    /// Applies one quest's rules until they add nothing, and says whether they added anything.
    fn grow(&mut self, index: u32, sheet: &Sheet) -> bool {
        let (world, quest) = (self.world, self.world.quest(index));
        let status = world.mark(Variable::Status(index));
        let mut grew = false;
        if self.marks[status] & (UNSEEN | OFFERED) == UNSEEN
            && !sheet.is_never(Claim::Offered)
            && self.may_meet(quest.unlock.as_ref(), None)
        {
            grew |= self.add(status, OFFERED);
        }
        if self.marks[status] & OFFERED != 0 {
            let opens = if sheet.is_never(Claim::Opens) {
                0
            } else {
                OPEN
            };
            grew |= self.add(status, opens | if quest.withdraw { UNSEEN } else { 0 });
        }
        if self.marks[status] & OPEN == 0 {
            return grew;
        }
        let steps = world.t.quests.steps.range(index);
        let mut pending: Vec<u32> = (0..steps.len() as u32).rev().collect();
        let mut queued = vec![true; steps.len()];
        while let Some(step) = pending.pop() {
            queued[step as usize] = false;
            let bits = self.step_may(index, step, sheet);
            if self.add((steps.start + step) as usize, bits) {
                grew = true;
                for row in world.t.steps.dependents.range(steps.start + step) {
                    let dependent = world.t.dependents.step.at(row);
                    if !std::mem::replace(&mut queued[dependent as usize], true) {
                        pending.push(dependent);
                    }
                }
            }
        }
        let ended = self.end(index, sheet);
        if ended && quest.repeat {
            self.grow(index, sheet);
        }
        grew | ended
    }

    fn end(&mut self, index: u32, sheet: &Sheet) -> bool {
        let (world, quest, mut grew) = (self.world, self.world.quest(index), false);
        for (at, outcome) in (0..).zip(&quest.outcomes) {
            if outcome
                .step
                .is_none_or(|step| self.allows(index, Claim::Completes(step)))
                && !sheet.is_never(Claim::Reaches(at))
            {
                grew |= self.add(world.mark(Variable::Reached(index, at)), REACHED | COMES);
            }
        }
        if grew {
            self.add(
                world.mark(Variable::Status(index)),
                COMES | if quest.repeat { UNSEEN } else { CLOSED },
            );
            for row in world.t.quests.steps.range(index) {
                let waits = self.marks[row as usize] & (LOCKED | AVAILABLE | ACTIVE) != 0;
                self.add(
                    row as usize,
                    if quest.repeat {
                        LOCKED
                    } else if waits {
                        SKIPPED
                    } else {
                        0
                    },
                );
            }
        }
        grew
    }

    fn step_may(&self, quest: u32, index: u32, sheet: &Sheet) -> u8 {
        let (step, reader) = (self.world.step(quest, index), Some(quest));
        let mut may = self.marks.as_slice()[self.world.step_row(quest, index) as usize];
        loop {
            let before = may;
            if may & (LOCKED | AVAILABLE) == LOCKED
                && !sheet.is_never(Claim::Unlocks(index))
                && (step.start || self.may_meet(step.unlock.as_ref(), reader))
            {
                may |= AVAILABLE;
            }
            if may & (AVAILABLE | ACTIVE) == AVAILABLE
                && self.may_meet(step.activate.as_deref(), reader)
            {
                may |= ACTIVE;
            }
            if may & (AVAILABLE | ACTIVE) != 0
                && may & FAILED == 0
                && self.may_fail(quest, index)
                && !sheet.is_never(Claim::Fails(index))
            {
                may |= FAILED;
            }
            if may & (ACTIVE | FINISHES) == ACTIVE
                && !sheet.is_never(Claim::Completes(index))
                && self.may_finish(quest, index)
            {
                may |= FINISHES
                    | if ends_in_failure(self.world.quest(quest), step) {
                        FAILED
                    } else {
                        DONE
                    };
            }
            if step.repeat && step.unlock.is_some() && may & (DONE | FAILED) != 0 {
                may |= LOCKED;
            }
            if may == before || !step.repeat {
                return may;
            }
        }
    }

    fn may_fail(&self, quest: u32, index: u32) -> bool {
        let step = self.world.step(quest, index);
        let counted = match &step.fail_objective {
            Some(objective) => self.may_count(quest, index, objective, true),
            None => step.fail.is_some(),
        };
        step.deadline.is_some() || (counted && self.may_meet(step.fail.as_deref(), Some(quest)))
    }

    fn may_finish(&self, quest: u32, index: u32) -> bool {
        let step = self.world.step(quest, index);
        step.objective
            .as_ref()
            .is_none_or(|objective| self.may_count(quest, index, objective, false))
            && !always_fails_first(step)
            && self.may_meet(step.complete.as_deref(), Some(quest))
    }

    fn may_count(&self, quest: u32, index: u32, objective: &Objective<'_>, fails: bool) -> bool {
        let world = self.world;
        if world.rules.once.is_empty() {
            return true;
        }
        let supply = world.rules.once.supply(
            &self.spent,
            world.quest(quest),
            world.step(quest, index),
            objective,
        );
        let row = world.objective_row(world.step_row(quest, index), fails);
        match (supply, objective.target, row) {
            (Some(supply), Slot::Given(target), Some(row)) => {
                u64::from(self.engine.counted(&world.t, row)) + supply >= target.into()
            }
            _ => true,
        }
    }

    #[inline]
    fn may_meet(&self, condition: Option<&Formula<'_>>, reader: Option<u32>) -> bool {
        match condition {
            Some(condition) => self.may_hold(condition, reader),
            None => true,
        }
    }

    /// `reader` is the quest whose step reads the formula.
    pub fn may_hold(&self, formula: &Formula<'_>, reader: Option<u32>) -> bool {
        formula.holds(&mut |literal| self.may_be(literal, reader))
    }

    pub fn may_be(&self, literal: &Literal<'_>, reader: Option<u32>) -> bool {
        let variable = match literal.atom {
            Atom::Fixed(truth) => return truth,
            Atom::Pair(..) => return true,
            Atom::Mark(variable, mask) => return self.seen_by(variable, reader) & mask != 0,
            Atom::OneOf(variable, _) | Atom::Order(variable, ..) => variable,
        };
        let now = self.world.value(&self.engine, variable);
        let count = now.as_number().unwrap_or(0.0) as u64;
        let more = |quest: u32, comes: bool| match (comes, self.world.quest(quest).repeat) {
            (false, _) => 0,
            (true, false) => u64::from(reader != Some(quest)),
            (true, true) => u32::MAX.into(),
        };
        match variable {
            Variable::Count(quest, step) => {
                let (least, most) = self.counts(quest, step, count);
                holds_within(literal, least, most)
            }
            Variable::Runs(quest) => holds_within(
                literal,
                count,
                count + more(quest, self.may_attain(quest, Aim::End)),
            ),
            Variable::OutcomeRuns(quest, outcome) => holds_within(
                literal,
                count,
                count + more(quest, self.allows(quest, Claim::Reaches(outcome))),
            ),
            Variable::Streak(quest) => holds_within(
                literal,
                0,
                count + more(quest, self.may_attain(quest, Aim::End)),
            ),
            Variable::Flag(flag) if self.world.control(variable) == Control::Pack => {
                literal.holds_for(&now)
                    || self
                        .world
                        .writers(flag)
                        .iter()
                        .any(|writer| literal.holds_for(&writer.value) && self.may_write(writer))
            }
            Variable::Param(quest, _) if reader == Some(quest) && !matches!(now, Value::Null) => {
                let quest = self.world.quest(quest);
                quest.repeat || quest.withdraw || literal.holds_for(&now)
            }
            Variable::Time(_) => super::search::may_come(literal, self.engine.state.now.at),
            _ => true,
        }
    }

    /// Steps only run while their quest is open, and before any of them is skipped.
    #[inline]
    pub fn seen_by(&self, variable: Variable<'_>, reader: Option<u32>) -> u8 {
        let own = |quest: u32| matches!(reader, Some(reader) if reader == quest);
        self.mask(variable)
            & match variable {
                Variable::Step(quest, _) if own(quest) => !SKIPPED,
                Variable::Status(quest) if own(quest) => OPEN,
                Variable::Reached(quest, _) if own(quest) && !self.world.quest(quest).repeat => {
                    AT_FIRST
                }
                _ => !0,
            }
    }

    pub fn may_write(&self, writer: &Writer<'_>) -> bool {
        match writer.by {
            Variable::Step(quest, step) => self.allows(quest, Claim::Completes(step)),
            Variable::Reached(quest, outcome) => self.allows(quest, Claim::Reaches(outcome)),
            _ => true,
        }
    }

    /// The least and the most that a counter may be.
    pub fn counts(&self, quest: u32, index: u32, now: u64) -> (u64, u64) {
        let (step, may) = (
            self.world.step(quest, index),
            self.mask(Variable::Step(quest, index)),
        );
        let most = match step.objective {
            Some(objective) if may & ACTIVE != 0 => {
                stops_at(step, &objective).map_or(u64::MAX, u64::from)
            }
            _ => 0,
        };
        (if may & LOCKED != 0 { 0 } else { now }, most.max(now))
    }
}

/// A counter that rises by ones stops at its target, unless a condition keeps its step going.
pub fn stops_at(step: &Step<'_>, objective: &Objective<'_>) -> Option<u32> {
    let by_ones = objective.kind != ObjectiveKind::Collect && step.complete.is_none();
    objective.target.given().filter(|_| by_ones)
}

/// Whether whatever meets the step's objective has met its fail objective, which is checked first.
pub fn always_fails_first(step: &Step<'_>) -> bool {
    match (&step.objective, &step.fail_objective, &step.fail) {
        (Some(objective), Some(fail), None) => {
            let sooner = match (fail.target, objective.target) {
                (Slot::Given(fail), Slot::Given(target)) => fail <= target,
                (fail, target) => fail == target,
            };
            sooner && triggers::includes(fail, objective)
        }
        _ => false,
    }
}

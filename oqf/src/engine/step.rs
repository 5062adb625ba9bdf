//! What happens when a step moves.
//!
//! A move wakes the steps that read it. Waking the step itself is left to the caller: a pass knows
//! when that is not needed.

use core::ops::Range;

use super::listeners::loose_list;
use super::{Engine, LogEntry, Notice};
use crate::table::{Column, Row, Table, traits};
use crate::{QuestStatus, StepState};

/// A step, with its row in hand.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub index: u32,
    pub row: Row<'a>,
    pub traits: u32,
    /// Its next move is the game's doing.
    forced: bool,
}

impl<'a> Step<'a> {
    #[inline(always)]
    pub fn at(t: &Table<'a>, index: u32) -> Self {
        let row = t.steps.row(index);
        Self {
            index,
            row,
            traits: row.at(&t.steps.traits),
            forced: false,
        }
    }

    #[inline(always)]
    pub fn quest(&self, t: &Table<'_>) -> u32 {
        self.row.at(&t.steps.quest)
    }

    /// The first step of its quest.
    #[inline(always)]
    pub fn base(&self, t: &Table<'_>) -> u32 {
        self.index - self.row.at(&t.steps.place)
    }

    #[inline(always)]
    pub fn is(&self, bit: u32) -> bool {
        self.traits & bit != 0
    }

    /// A link that a [`traits::PLAIN`] step lacks.
    #[inline(always)]
    pub fn extra(&self, column: &Column<'_>) -> Option<u32> {
        if self.is(traits::PLAIN) {
            None
        } else {
            self.row.link(column)
        }
    }
}

impl Engine {
    /// Inlined into a pass, which knows both states.
    #[inline(always)]
    pub(super) fn move_step(
        &mut self,
        t: &Table<'_>,
        step: &Step<'_>,
        from: StepState,
        to: StepState,
    ) {
        self.place_step(t, step, from, to);
        self.notices.push(Notice::Step {
            step: step.index,
            from,
            to,
        });
        if let Some(log) = &mut self.log {
            let entry = LogEntry {
                step: step.index,
                from,
                to,
                forced: step.forced,
                at: self.state.now.at,
            };
            log.push(t, step.quest(t), entry);
        }
        if step
            .row
            .has(&t.steps.wakes_on, 1 << from as u32 | 1 << to as u32)
        {
            self.wake_dependents(t, step);
        }
    }

    #[inline(never)]
    pub(super) fn move_rarely(&mut self, t: &Table<'_>, step: u32, to: StepState, forced: bool) {
        let step = &Step {
            forced,
            ..Step::at(t, step)
        };
        self.move_step(t, step, self.state.step(step.index), to);
    }

    /// Sets a step's state with no word to the game or to its own quest.
    #[inline(always)]
    pub(super) fn place_step(
        &mut self,
        t: &Table<'_>,
        step: &Step<'_>,
        from: StepState,
        to: StepState,
    ) {
        self.state.marks.as_mut_slice()[step.index as usize] = 1 << to as u8;
        self.listen(t, step, from, to);
        if !step.is(traits::PLAIN) {
            self.place_extras(t, step.index);
        }
    }

    #[inline(never)]
    fn place_extras(&mut self, t: &Table<'_>, step: u32) {
        self.wake_mark_watchers(t, step);
        if let Some(timer) = t.steps.deadline.link(step) {
            self.state.entered[timer as usize] = self.state.now;
            self.schedule(t, timer);
        }
    }

    /// Lets the step's objectives count, or stops them, as its state says.
    #[inline(always)]
    pub(super) fn listen(
        &mut self,
        t: &Table<'_>,
        step: &Step<'_>,
        from: StepState,
        to: StepState,
    ) {
        let counts = matches!(to, StepState::Active);
        if (counts || matches!(from, StepState::Active))
            && let Some(objective) = step.row.link(&t.steps.objective)
        {
            self.set_listening(t, objective, counts);
        }
        if let Some(counter) = step.extra(&t.steps.fail_counter) {
            let live = matches!(to, StepState::Available | StepState::Active);
            self.set_listening(t, t.fail_counters.objective.at(counter), live);
        }
    }

    #[inline(always)]
    fn set_listening(&mut self, t: &Table<'_>, objective: u32, counts: bool) {
        if counts {
            let list = match t.objectives.row(objective).at(&t.objectives.subject) {
                0 => self.bound_list(t, objective),
                list => list,
            };
            self.listeners.insert(list, objective);
        } else {
            self.listeners.remove(objective);
        }
    }

    /// The list for an objective whose subject is a parameter.
    #[cold]
    fn bound_list(&self, t: &Table<'_>, objective: u32) -> u32 {
        let Some(param) = t.objectives.subject_param.link(objective) else {
            return 0;
        };
        let subject = self.state.value(t, t.param_cell(param));
        loose_list(t, subject.as_str().unwrap_or_default().as_bytes())
    }

    #[inline(always)]
    pub(super) fn finish(&mut self, t: &Table<'_>, step: &Step<'_>, from: StepState) {
        let (outcome, terms) = (step.row.link(&t.steps.outcome), step.extra(&t.steps.terms));
        if outcome.is_some_and(|outcome| t.outcomes.failed.has(outcome, 1)) {
            self.move_rarely(t, step.index, StepState::Failed, step.forced);
        } else {
            self.move_step(t, step, from, StepState::Done);
            if let Some(terms) = terms {
                self.pay(t, step.index, terms);
            }
            let grants = step.row.range(&t.steps.grants);
            if grants.start < grants.end {
                self.grant_each(t, grants, step.index);
            }
        }
        if let Some(terms) = terms {
            self.run_sets(t, step.index, terms);
        }
        if let Some(outcome) = outcome {
            self.end_quest(t, step.quest(t), outcome, Some(step.index));
        }
    }

    #[inline(never)]
    fn grant_each(&mut self, t: &Table<'_>, grants: Range<u32>, step: u32) {
        for grant in grants {
            self.grant(t, t.grants.reward.at(grant), Some(step));
        }
    }

    #[cold]
    pub(super) fn rearm(&mut self, t: &Table<'_>, step: &Step<'_>) {
        self.relock(t, step);
        self.renew_terms(t, step.index);
        for grant in step.row.range(&t.steps.grants) {
            self.state.granted.remove(t.grants.reward.at(grant));
        }
    }

    fn relock(&mut self, t: &Table<'_>, step: &Step<'_>) {
        self.move_rarely(t, step.index, StepState::Locked, step.forced);
        self.clear_counters(t, step.index);
        self.wake_count_readers(t, step.index);
    }

    pub(super) fn clear_counters(&mut self, t: &Table<'_>, step: u32) {
        self.state.counts[step as usize] = 0;
        if let Some(counter) = t.steps.fail_counter.link(step) {
            self.state.fail_counts[counter as usize] = 0;
        }
    }

    pub(super) fn abandon(&mut self, t: &Table<'_>, quest: u32) -> bool {
        if self.state.status(t, quest) != QuestStatus::Open {
            return false;
        }
        for step in t.quests.steps.range(quest) {
            if self.state.step(step) != StepState::Locked {
                self.relock(t, &Step::at(t, step));
            }
        }
        self.set_status(t, quest, QuestStatus::Offered);
        true
    }

    pub(super) fn fail(&mut self, t: &Table<'_>, step: u32) {
        self.move_rarely(t, step, StepState::Failed, false);
        self.wake_step(step);
    }

    /// `Done` finishes the step, with its rewards and its outcome.
    pub(super) fn force(&mut self, t: &Table<'_>, step: u32, to: StepState) -> bool {
        let (from, forced) = (self.state.step(step), true);
        let step = &Step {
            forced,
            ..Step::at(t, step)
        };
        if !self.open.contains(step.quest(t)) || from == to {
            return false;
        }
        match to {
            StepState::Done => self.finish(t, step, from),
            StepState::Locked => self.relock(t, step),
            _ => self.move_rarely(t, step.index, to, forced),
        }
        self.wake_step(step.index);
        true
    }
}

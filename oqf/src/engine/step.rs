//! What happens when a step moves.
//!
//! A move wakes the steps that read it. Waking the step itself, and its quest, is left to the
//! caller: a pass knows when neither is needed.

use super::{Engine, LogEntry, Notice};
use crate::table::{COUNT_READ, Row, Table};
use crate::{QuestStatus, StepState};

/// A step, with what every move needs to know of it.
pub(super) struct Step<'a> {
    pub quest: u32,
    /// The quest's first step.
    pub base: u32,
    pub index: u32,
    pub row: Row<'a>,
}

impl<'a> Step<'a> {
    #[inline]
    pub fn at(t: &Table<'a>, index: u32) -> Self {
        let row = t.steps.row(index);
        let quest = row.at(&t.steps.quest);
        Self {
            quest,
            base: t.quests.steps.start(quest),
            index,
            row,
        }
    }
}

impl Engine {
    pub(super) fn move_step(&mut self, t: &Table<'_>, step: &Step<'_>, to: StepState) {
        let (index, from) = (step.index, self.state.step(step.index));
        self.place_step(t, step, to);
        self.notices.push_back(Notice::Step {
            step: index,
            from,
            to,
        });
        if let Some(log) = &mut self.log {
            let (forced, at) = (core::mem::take(&mut self.forcing), self.state.now.at);
            log.push(
                t,
                step.quest,
                LogEntry {
                    step: index,
                    from,
                    to,
                    forced,
                    at,
                },
            );
        }
        if step
            .row
            .has(&t.steps.wakes_on, 1 << from as u32 | 1 << to as u32)
        {
            self.wake_dependents(t, step.row, step.base);
        }
    }

    /// Sets a step's state with no word to the game or to its own quest.
    #[inline(always)]
    pub(super) fn place_step(&mut self, t: &Table<'_>, step: &Step<'_>, to: StepState) {
        self.listen(t, step.row, self.state.step(step.index), to);
        self.set_mark(t, step.index, 1 << to as u8);
        if let Some(timer) = step.row.link(&t.steps.deadline) {
            self.state.entered[timer as usize] = self.state.now;
            self.schedule(t, timer);
        }
    }

    /// Lets the step's objectives count, or stops them, as its state says.
    #[inline(always)]
    pub(super) fn listen(&mut self, t: &Table<'_>, row: Row<'_>, from: StepState, to: StepState) {
        let counts = matches!(to, StepState::Active);
        if (counts || matches!(from, StepState::Active))
            && let Some(objective) = row.link(&t.steps.objective)
        {
            self.listening.set(objective, counts);
        }
        if let Some(counter) = row.link(&t.steps.fail_counter) {
            let live = matches!(to, StepState::Available | StepState::Active);
            self.listening
                .set(t.fail_counters.objective.at(counter), live);
        }
    }

    /// Finishes a step, and says whether that ended its quest.
    #[inline]
    pub(super) fn finish(&mut self, t: &Table<'_>, step: &Step<'_>) -> bool {
        let outcome = step.row.link(&t.steps.outcome);
        if outcome.is_some_and(|outcome| t.outcomes.failed.has(outcome, 1)) {
            self.move_step(t, step, StepState::Failed);
        } else {
            self.move_step(t, step, StepState::Done);
            for grant in step.row.range(&t.steps.grants) {
                self.grant(t, t.grants.reward.at(grant), Some(step.index));
            }
        }
        if let Some(outcome) = outcome {
            self.end_quest(t, step.quest, outcome, Some(step.index));
        }
        outcome.is_some()
    }

    #[cold]
    pub(super) fn rearm(&mut self, t: &Table<'_>, step: &Step<'_>) {
        self.relock(t, step);
        for grant in step.row.range(&t.steps.grants) {
            self.state.granted.remove(t.grants.reward.at(grant));
        }
    }

    fn relock(&mut self, t: &Table<'_>, step: &Step<'_>) {
        self.move_step(t, step, StepState::Locked);
        self.clear_counters(t, step.index);
        if step.row.has(&t.steps.wakes_on, COUNT_READ) {
            self.wake_dependents(t, step.row, step.base);
        }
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

    pub(super) fn miss_deadline(&mut self, t: &Table<'_>, step: u32) {
        let step = &Step::at(t, step);
        self.move_step(t, step, StepState::Failed);
        self.wake_step(step.quest, step.index);
    }

    /// `Done` finishes the step, with its rewards and its outcome.
    pub(super) fn force(&mut self, t: &Table<'_>, step: u32, to: StepState) -> bool {
        let step = &Step::at(t, step);
        let is_open = self.state.status(t, step.quest) == QuestStatus::Open;
        if !is_open || self.state.step(step.index) == to {
            return false;
        }
        self.forcing = true;
        match to {
            StepState::Done => _ = self.finish(t, step),
            StepState::Locked => self.relock(t, step),
            _ => self.move_step(t, step, to),
        }
        self.forcing = false;
        self.wake_step(step.quest, step.index);
        true
    }
}

//! What happens when a step moves.

use super::{Engine, LogEntry, Notice};
use crate::table::{COUNT_READ, Table, traits};
use crate::{QuestStatus, StepState};

impl Engine {
    pub(super) fn move_step(&mut self, t: &Table<'_>, quest: u32, step: u32, to: StepState) {
        let from = self.state.step(step);
        self.place_step(t, step, to);
        self.notices.push_back(Notice::Step { step, from, to });
        if let Some(log) = &mut self.log {
            let (forced, at) = (core::mem::take(&mut self.forcing), self.state.now.at);
            log.push(
                t,
                quest,
                LogEntry {
                    step,
                    from,
                    to,
                    forced,
                    at,
                },
            );
        }
        if (to as u8) < StepState::Done as u8 || t.steps.traits.has(step, traits::REPEAT) {
            self.wake_step(quest, step);
        }
        if t.steps
            .wakes_on
            .has(step, 1 << from as u32 | 1 << to as u32)
        {
            self.wake_dependents(t, quest, step);
        }
    }

    /// Sets a step's state with no word to the game or to its own quest.
    pub(super) fn place_step(&mut self, t: &Table<'_>, step: u32, to: StepState) {
        self.set_mark(t, step, 1 << to as u8);
        self.listen(t, step, to);
        if let Some(timer) = t.steps.deadline.link(step) {
            self.state.entered[timer as usize] = self.state.now;
            self.schedule(t, timer);
        }
    }

    /// Lets the step's objectives count, or stops them, as its state says.
    #[inline]
    pub(super) fn listen(&mut self, t: &Table<'_>, step: u32, state: StepState) {
        if let Some(objective) = t.steps.objective.link(step) {
            self.listening
                .set(objective, matches!(state, StepState::Active));
        }
        if let Some(counter) = t.steps.fail_counter.link(step) {
            let live = matches!(state, StepState::Available | StepState::Active);
            self.listening
                .set(t.fail_counters.objective.at(counter), live);
        }
    }

    /// Finishes a step, and says whether that ended its quest.
    pub(super) fn finish(&mut self, t: &Table<'_>, quest: u32, step: u32) -> bool {
        let outcome = t.steps.outcome.link(step);
        if outcome.is_some_and(|outcome| t.outcomes.failed.has(outcome, 1)) {
            self.move_step(t, quest, step, StepState::Failed);
        } else {
            self.move_step(t, quest, step, StepState::Done);
            for grant in t.steps.grants.range(step) {
                self.grant(t, t.grants.reward.at(grant), Some(step));
            }
        }
        if let Some(outcome) = outcome {
            self.end_quest(t, quest, outcome, Some(step));
        }
        outcome.is_some()
    }

    pub(super) fn rearm(&mut self, t: &Table<'_>, quest: u32, step: u32) {
        self.relock(t, quest, step);
        for grant in t.steps.grants.range(step) {
            self.state.granted.remove(t.grants.reward.at(grant));
        }
    }

    fn relock(&mut self, t: &Table<'_>, quest: u32, step: u32) {
        self.move_step(t, quest, step, StepState::Locked);
        self.clear_counters(t, step);
        if t.steps.wakes_on.has(step, COUNT_READ) {
            self.wake_dependents(t, quest, step);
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
                self.relock(t, quest, step);
            }
        }
        self.set_status(t, quest, QuestStatus::Offered);
        true
    }

    /// `Done` finishes the step, with its rewards and its outcome.
    pub(super) fn force(&mut self, t: &Table<'_>, step: u32, to: StepState) -> bool {
        let quest = t.steps.quest.at(step);
        if self.state.status(t, quest) != QuestStatus::Open || self.state.step(step) == to {
            return false;
        }
        self.forcing = true;
        match to {
            StepState::Done => _ = self.finish(t, quest, step),
            StepState::Locked => self.relock(t, quest, step),
            _ => self.move_step(t, quest, step, to),
        }
        self.forcing = false;
        true
    }
}

//! Passes over the quests that may move, until none does.

use super::step::Step;
use super::{Engine, NO_QUESTS, Notice, State};
use crate::table::{Table, traits};
use crate::{Error, QuestStatus, StepState};

/// Play only moves forward, except where a step is re-armed or an offer withdrawn. After this many
/// passes that do so, settling starts to look for a state that it has been in before.
const ROUNDS_BEFORE_SUSPICION: u32 = 8;
const MOST_ROUNDS: u32 = 1 << 16;

/// What a visit to a step came to.
enum Visit {
    /// It moved on, or stayed.
    Forward,
    Rearmed,
    EndedQuest,
}

impl Engine {
    #[inline]
    pub fn settle(&mut self, t: &Table<'_>) -> Result<(), Error> {
        if self.is_unsettled() {
            self.settle_pending(t)
        } else {
            Ok(())
        }
    }

    fn settle_pending(&mut self, t: &Table<'_>) -> Result<(), Error> {
        let mut rounds = 0_u32;
        let mut earlier: Option<State> = None;
        while self.is_unsettled() {
            if !self.pass(t) {
                continue;
            }
            rounds += 1;
            if earlier.as_ref() == Some(&self.state) {
                return Err(Error::NeverSettles);
            }
            if rounds == MOST_ROUNDS {
                return Err(Error::SettlesTooSlowly);
            }
            // Brent's method: a loop of any length meets a state kept at a power of two.
            if rounds >= ROUNDS_BEFORE_SUSPICION && rounds.is_power_of_two() {
                earlier = Some(self.state.clone());
            }
        }
        Ok(())
    }

    /// Whether another pass may change something.
    #[inline]
    pub fn is_unsettled(&self) -> bool {
        self.next_pass.end > 0
    }

    /// Makes one pass, and says whether anything in it moved backward.
    #[inline]
    pub fn pass(&mut self, t: &Table<'_>) -> bool {
        let mut regressed = false;
        self.this_pass = core::mem::replace(&mut self.next_pass, NO_QUESTS);
        while let Some(quest) = self
            .pending_quests
            .next(self.this_pass.start, self.this_pass.end)
        {
            self.pending_quests.remove(quest);
            self.this_pass.start = quest + 1;
            regressed |= match self.state.status(t, quest) {
                QuestStatus::Open => self.visit_steps(t, quest),
                QuestStatus::Closed => false,
                status => self.visit_offer(t, quest, status),
            };
        }
        self.this_pass = NO_QUESTS;
        regressed
    }

    #[inline(never)]
    fn visit_offer(&mut self, t: &Table<'_>, quest: u32, status: QuestStatus) -> bool {
        let Some(unlock) = t.quests.unlock.link(quest) else {
            return false;
        };
        let base = t.quests.steps.start(quest);
        if status == QuestStatus::Unseen {
            if !self.state.records[quest as usize].declined && self.awaits(t, unlock, base, true) {
                self.offer(t, quest);
            }
            return false;
        }
        let withdrawn =
            t.quests.traits.has(quest, traits::WITHDRAW) && self.awaits(t, unlock, base, false);
        if withdrawn {
            self.take_back(t, quest);
            self.notices.push_back(Notice::Withdrawn { quest });
        }
        withdrawn
    }

    #[inline]
    fn visit_steps(&mut self, t: &Table<'_>, quest: u32) -> bool {
        let steps = t.quests.row(quest).range(&t.quests.steps);
        let (base, mut from, mut regressed) = (steps.start, steps.start, false);
        while let Some(index) = self.pending_steps.next(from, steps.end) {
            from = index + 1;
            match self.visit_step(t, quest, base, index) {
                Visit::Forward => {}
                Visit::Rearmed => regressed = true,
                Visit::EndedQuest => return regressed,
            }
        }
        if self.pending_steps.next(base, steps.end).is_some() {
            self.wake_quest(quest);
        }
        regressed
    }

    /// Inlined, its reads of the table would be hoisted out of loops that mostly run once.
    #[inline(never)]
    fn visit_step(&mut self, t: &Table<'_>, quest: u32, base: u32, index: u32) -> Visit {
        let row = t.steps.row(index);
        let step = &Step {
            quest,
            base,
            index,
            row,
        };
        let to = self.next_state(t, step);
        // Its count will wake an active step that waits for it, and it has just not failed.
        let stays_awake = match to {
            Some(StepState::Active) => self.has_counted(t, step),
            Some(StepState::Available | StepState::Locked) => true,
            Some(_) => row.has(&t.steps.traits, traits::REPEAT),
            None => false,
        };
        if !stays_awake {
            self.pending_steps.remove(index);
        }
        match to {
            None => {}
            Some(StepState::Done) => {
                let ended = self.finish(t, step);
                return if ended {
                    Visit::EndedQuest
                } else {
                    Visit::Forward
                };
            }
            Some(StepState::Locked) => {
                self.rearm(t, step);
                return Visit::Rearmed;
            }
            Some(state) => self.move_step(t, step, state),
        }
        Visit::Forward
    }

    /// The step's move in this pass. `Done` stands for finishing, whatever its outcome.
    #[inline]
    fn next_state(&mut self, t: &Table<'_>, step: &Step<'_>) -> Option<StepState> {
        let (steps, row, base) = (&t.steps, step.row, step.base);
        let (condition, to) = match self.state.step(step.index) {
            StepState::Locked if row.has(&steps.traits, traits::START) => {
                (None, StepState::Available)
            }
            StepState::Locked => (row.link(&steps.unlock), StepState::Available),
            StepState::Available | StepState::Active if self.fails(t, step) => {
                (None, StepState::Failed)
            }
            StepState::Available => (row.link(&steps.activate), StepState::Active),
            StepState::Active if self.has_counted(t, step) => {
                (row.link(&steps.complete), StepState::Done)
            }
            StepState::Done | StepState::Failed if row.has(&steps.traits, traits::REPEAT) => {
                let relocks = self.awaits(t, row.link(&steps.unlock)?, base, false);
                return relocks.then_some(StepState::Locked);
            }
            _ => return None,
        };
        if self.meets(t, condition, base) {
            Some(to)
        } else {
            None
        }
    }

    #[inline(always)]
    fn has_counted(&self, t: &Table<'_>, step: &Step<'_>) -> bool {
        match step.row.link(&t.steps.objective) {
            Some(objective) => self.state.reaches(
                t,
                objective,
                self.state.counts.as_slice()[step.index as usize],
            ),
            None => true,
        }
    }

    #[inline(always)]
    fn meets(&mut self, t: &Table<'_>, condition: Option<u32>, base: u32) -> bool {
        match condition {
            Some(entry) => self.awaits(t, entry, base, true),
            None => true,
        }
    }

    #[inline(always)]
    fn fails(&mut self, t: &Table<'_>, step: &Step<'_>) -> bool {
        let condition = step.row.link(&t.steps.fail);
        let counted = match step.row.link(&t.steps.fail_counter) {
            Some(counter) => {
                let count = self.state.fail_counts[counter as usize];
                self.state
                    .reaches(t, t.fail_counters.objective.at(counter), count)
            }
            None => condition.is_some(),
        };
        counted && self.meets(t, condition, step.base)
    }
}

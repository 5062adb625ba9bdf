//! Passes over the quests that may move, until none does.

use super::{Engine, Notice, State};
use crate::table::{Table, traits};
use crate::{Error, QuestStatus, StepState};

/// Play only moves forward, except where a step is re-armed or an offer withdrawn. After this many
/// passes that do so, settling starts to look for a state that it has been in before.
const ROUNDS_BEFORE_SUSPICION: u32 = 8;
const MOST_ROUNDS: u32 = 1 << 16;

impl Engine {
    #[inline]
    pub fn settle(&mut self, t: &Table<'_>) -> Result<(), Error> {
        if self.unsettled {
            self.settle_pending(t)
        } else {
            Ok(())
        }
    }

    fn settle_pending(&mut self, t: &Table<'_>) -> Result<(), Error> {
        let mut rounds = 0_u32;
        let mut earlier: Option<State> = None;
        while self.unsettled {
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
    pub fn is_unsettled(&self) -> bool {
        self.unsettled
    }

    /// Makes one pass, and says whether anything in it moved backward.
    pub fn pass(&mut self, t: &Table<'_>) -> bool {
        let (mut from, end, mut regressed) = (0, t.quests.len(), false);
        self.unsettled = false;
        while let Some(quest) = self.pending_quests.next(from, end) {
            self.pending_quests.remove(quest);
            regressed |= match self.state.status(t, quest) {
                QuestStatus::Open => self.visit_steps(t, quest),
                QuestStatus::Closed => false,
                status => self.visit_offer(t, quest, status),
            };
            from = quest + 1;
        }
        regressed
    }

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

    fn visit_steps(&mut self, t: &Table<'_>, quest: u32) -> bool {
        let steps = t.quests.steps.range(quest);
        let (base, mut from, mut regressed) = (steps.start, steps.start, false);
        while let Some(step) = self.pending_steps.next(from, steps.end) {
            self.pending_steps.remove(step);
            from = step + 1;
            match self.next_state(t, step, base) {
                None => {}
                Some(StepState::Done) => {
                    let ended = self.finish(t, quest, step);
                    from = if ended { steps.end } else { from };
                }
                Some(StepState::Locked) => {
                    self.rearm(t, quest, step);
                    regressed = true;
                }
                Some(state) => self.move_step(t, quest, step, state),
            }
        }
        regressed
    }

    /// The step's move in this pass. `Done` stands for finishing, whatever its outcome.
    #[inline]
    fn next_state(&mut self, t: &Table<'_>, step: u32, base: u32) -> Option<StepState> {
        let steps = &t.steps;
        let (moves, to) = match self.state.step(step) {
            StepState::Locked => {
                let starts = steps.traits.has(step, traits::START);
                (
                    starts || self.meets(t, steps.unlock.link(step), base),
                    StepState::Available,
                )
            }
            StepState::Available | StepState::Active if self.fails(t, step, base) => {
                (true, StepState::Failed)
            }
            StepState::Available => (
                self.meets(t, steps.activate.link(step), base),
                StepState::Active,
            ),
            StepState::Active => {
                let counted = match steps.objective.link(step) {
                    Some(row) => self.state.reaches(t, row, self.state.counts[step as usize]),
                    None => true,
                };
                (
                    counted && self.meets(t, steps.complete.link(step), base),
                    StepState::Done,
                )
            }
            StepState::Done | StepState::Failed if steps.traits.has(step, traits::REPEAT) => {
                let unlock = steps.unlock.link(step)?;
                (self.awaits(t, unlock, base, false), StepState::Locked)
            }
            _ => return None,
        };
        if moves { Some(to) } else { None }
    }

    #[inline(always)]
    fn meets(&mut self, t: &Table<'_>, condition: Option<u32>, base: u32) -> bool {
        match condition {
            Some(entry) => self.awaits(t, entry, base, true),
            None => true,
        }
    }

    #[inline]
    fn fails(&mut self, t: &Table<'_>, step: u32, base: u32) -> bool {
        let condition = t.steps.fail.link(step);
        let counted = match t.steps.fail_counter.link(step) {
            Some(counter) => {
                let count = self.state.fail_counts[counter as usize];
                self.state
                    .reaches(t, t.fail_counters.objective.at(counter), count)
            }
            None => condition.is_some(),
        };
        counted && self.meets(t, condition, base)
    }
}

//! Passes over the quests that may move, until none does.

use super::{Engine, Notice, State};
use crate::table::{Table, traits};
use crate::{Error, QuestStatus};

/// Play only moves forward, except where a step is re-armed or an offer withdrawn. After this many
/// passes that do so, settling starts to look for a state that it has been in before.
const ROUNDS_BEFORE_SUSPICION: u32 = 8;
const MOST_ROUNDS: u32 = 1 << 16;

impl Engine {
    #[inline]
    pub fn settle(&mut self, t: &Table<'_>) -> Result<(), Error> {
        if self.is_unsettled() && self.pass_until_regress(t, false) {
            self.settle_warily(t)
        } else {
            Ok(())
        }
    }

    /// Whether another pass may change something.
    #[inline]
    pub fn is_unsettled(&self) -> bool {
        !self.pending.is_empty()
    }

    #[cold]
    fn settle_warily(&mut self, t: &Table<'_>) -> Result<(), Error> {
        let mut earlier: Option<State> = None;
        for rounds in 1..=MOST_ROUNDS {
            if earlier.as_ref() == Some(&self.state) {
                return Err(Error::NeverSettles);
            }
            // Brent's method: a loop of any length meets a state kept at a power of two.
            if rounds >= ROUNDS_BEFORE_SUSPICION && rounds.is_power_of_two() {
                earlier = Some(self.state.clone());
            }
            if !self.pass_until_regress(t, false) {
                return Ok(());
            }
        }
        Err(Error::SettlesTooSlowly)
    }

    /// Makes one pass, and says whether anything in it moved backward.
    pub fn pass(&mut self, t: &Table<'_>) -> bool {
        self.pass_until_regress(t, true)
    }

    /// Makes passes until all has settled, or one has moved something backward. It says which.
    #[inline(never)]
    fn pass_until_regress(&mut self, t: &Table<'_>, only_one: bool) -> bool {
        while self.is_unsettled() {
            self.pending.start_pass();
            let mut regressed = false;
            while let Some(turn) = self.pending.take() {
                regressed |= match turn.offer() {
                    Some(quest) => self.visit_offer(t, quest),
                    None => self.visit_step(t, turn.step()),
                };
            }
            if regressed || only_one {
                return regressed;
            }
        }
        false
    }

    /// Says whether it withdrew one.
    #[inline(never)]
    fn visit_offer(&mut self, t: &Table<'_>, quest: u32) -> bool {
        let row = t.quests.row(quest);
        let Some(unlock) = row.link(&t.quests.unlock) else {
            return false;
        };
        let base = row.range(&t.quests.steps).start;
        match self.state.status(t, quest) {
            QuestStatus::Unseen => {
                if !self.state.records[quest as usize].declined
                    && self.awaits(t, unlock, base, true)
                {
                    self.offer(t, quest);
                }
                false
            }
            QuestStatus::Offered
                if row.has(&t.quests.traits, traits::WITHDRAW)
                    && self.awaits(t, unlock, base, false) =>
            {
                self.take_back(t, quest);
                self.notices.push(Notice::Withdrawn { quest });
                true
            }
            _ => false,
        }
    }
}

//! The terms on which a step counts and finishes: `while`, `takes` and `sets`.

use alloc::vec::Vec;

use super::{Cell, Engine, Holding, State, Step};
use crate::table::Table;

impl State {
    /// Whether the step's objective would count an input now.
    pub fn admits(&self, t: &Table<'_>, step: u32) -> bool {
        t.steps.terms.link(step).is_none_or(|terms| {
            let condition = t.terms.counts_while.link(terms);
            condition.is_none_or(|entry| self.holds(t, entry, 0))
                && self.shortfall(t, terms).is_none()
        })
    }

    /// The first counter that holds less than the unpaid `takes` need, and how much that is.
    fn shortfall(&self, t: &Table<'_>, terms: u32) -> Option<(Holding, i64)> {
        let rewards = t.terms.takes.range(terms).map(|row| t.takes.reward.at(row));
        let unpaid = rewards.filter(|&reward| !self.granted.contains(reward));
        let debts = unpaid.filter_map(|reward| self.movement(t, reward));
        debts.clone().find_map(|(holding, _)| {
            // One list can name a counter twice, if only by way of parameters.
            let same = debts.clone().filter(|(other, _)| *other == holding);
            let needed = same.fold(0_i64, |sum, (_, amount)| sum.saturating_sub(amount));
            (self.holding(t, &holding) < needed).then_some((holding, needed))
        })
    }

    /// What the step has still to hand in: each reward, and how much of its counter is held.
    pub fn unpaid(&self, t: &Table<'_>, step: u32) -> Vec<(u32, i64)> {
        let takes = t
            .steps
            .terms
            .link(step)
            .map_or(0..0, |terms| t.terms.takes.range(terms));
        let rewards = takes.map(|row| t.takes.reward.at(row));
        let unpaid = rewards.filter(|&reward| !self.granted.contains(reward));
        unpaid
            .filter_map(|reward| Some((reward, self.holding(t, &self.movement(t, reward)?.0))))
            .collect()
    }
}

impl Engine {
    /// Whether a step that is otherwise met can finish. If not, it is woken when it may.
    #[cold]
    pub(super) fn meets_terms(&mut self, t: &Table<'_>, step: &Step<'_>, terms: u32) -> bool {
        // A patch can leave a run without a parameter that it pays by. Binding it wakes the step.
        let mut params = t.quests.params.range(step.quest(t));
        if params.any(|param| self.state.cells[t.param_cell(param) as usize] == Cell::NULL) {
            return false;
        }
        let Some((holding, needed)) = self.state.shortfall(t, terms) else {
            return true;
        };
        self.debts.insert((holding.key(), needed, step.index));
        // If it counted this input, it could pay then, and another step has been quicker.
        if let Ok(at) = self
            .contenders
            .binary_search_by_key(&step.index, |&(step, _)| step)
        {
            let count = &mut self.state.counts[step.index as usize];
            if *count > self.contenders[at].1 {
                *count = self.contenders[at].1;
                self.wake_count_readers(t, step.index);
            }
        }
        false
    }

    #[cold]
    pub(super) fn pay(&mut self, t: &Table<'_>, step: u32, terms: u32) {
        for row in t.terms.takes.range(terms) {
            self.grant(t, t.takes.reward.at(row), Some(step));
        }
    }

    #[cold]
    pub(super) fn run_sets(&mut self, t: &Table<'_>, step: u32, terms: u32) {
        if let Some(batch) = t.terms.sets.link(terms)
            && !self.state.granted.contains(t.sets_grant(terms))
        {
            self.state.granted.insert(t.sets_grant(terms));
            self.run_batch(t, batch, Some(step));
        }
    }

    pub(super) fn renew_terms(&mut self, t: &Table<'_>, step: u32) {
        let Some(terms) = t.steps.terms.link(step) else {
            return;
        };
        self.state.granted.remove(t.sets_grant(terms));
        for row in t.terms.takes.range(terms) {
            self.state.granted.remove(t.takes.reward.at(row));
        }
    }
}

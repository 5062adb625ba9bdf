//! What conditions can read, the game can read too.

use super::Runtime;
use crate::{FlagId, OutcomeId, QuestId, QuestStatus, StepId, StepState, Value, VarId};

impl Runtime {
    /// Where a quest stands.
    #[track_caller]
    pub fn status(&self, quest: QuestId) -> QuestStatus {
        self.engine
            .state
            .status(&self.pack.table, self.pack.own_row(quest))
    }

    /// Where a step stands.
    #[track_caller]
    pub fn state(&self, step: StepId) -> StepState {
        self.engine.state.step(self.pack.own_row(step))
    }

    /// What a step's objective has counted.
    #[track_caller]
    pub fn count(&self, step: StepId) -> u32 {
        self.engine.state.counts[self.pack.own_row(step) as usize]
    }

    /// What a step's fail objective has counted.
    #[track_caller]
    pub fn fail_count(&self, step: StepId) -> u32 {
        self.engine
            .state
            .fail_count(&self.pack.table, self.pack.own_row(step))
    }

    /// Whether any run of its quest has reached the outcome.
    #[track_caller]
    pub fn reached(&self, outcome: OutcomeId) -> bool {
        self.engine
            .state
            .reached(&self.pack.table, self.pack.own_row(outcome))
    }

    /// How the quest's latest finished run ended.
    #[track_caller]
    pub fn last_outcome(&self, quest: QuestId) -> Option<OutcomeId> {
        let record = &self.engine.state.records[self.pack.own_row(quest) as usize];
        record
            .last_outcome
            .checked_sub(1)
            .map(|row| self.pack.id(row))
    }

    /// How many runs of the quest have ended.
    #[track_caller]
    pub fn runs(&self, quest: QuestId) -> u32 {
        self.engine.state.records[self.pack.own_row(quest) as usize].runs
    }

    /// For how many days, weeks or months in a row the quest has been finished.
    #[track_caller]
    pub fn streak(&self, quest: QuestId) -> u32 {
        self.engine
            .streak(&self.pack.table, self.pack.own_row(quest))
    }

    /// A flag's value, which is false until it is set.
    #[track_caller]
    pub fn flag(&self, flag: FlagId) -> Value<'_> {
        self.engine
            .state
            .value(&self.pack.table, self.pack.own_row(flag))
    }

    /// A game variable's value, which is null until it is set.
    #[track_caller]
    pub fn var(&self, var: VarId) -> Value<'_> {
        self.engine
            .state
            .value(&self.pack.table, self.pack.own_row(var))
    }
}

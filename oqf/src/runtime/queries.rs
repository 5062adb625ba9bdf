//! What conditions can read, the game can read too.

use super::Runtime;
use crate::engine::State;
use crate::table::{SymbolKind, Table};
use crate::{FlagId, Id, OutcomeId, QuestId, QuestStatus, StepId, StepState, Value, VarId};

impl Runtime {
    /// Gives `None` for what a patch removed.
    #[inline]
    #[track_caller]
    fn read<'a, T>(
        &'a self,
        id: impl Id,
        read: impl FnOnce(&'a State, &'a Table<'a>, u32) -> T,
    ) -> Option<T> {
        Some(read(
            &self.engine.state,
            &self.pack.table,
            self.pack.known_row(id)?,
        ))
    }

    /// Where a quest stands.
    #[track_caller]
    pub fn status(&self, quest: QuestId) -> QuestStatus {
        self.read(quest, State::status)
            .unwrap_or(QuestStatus::Unseen)
    }

    /// Where a step stands.
    #[track_caller]
    pub fn state(&self, step: StepId) -> StepState {
        self.read(step, |state, _, row| state.step(row))
            .unwrap_or(StepState::Locked)
    }

    /// What a step's objective has counted.
    #[track_caller]
    pub fn count(&self, step: StepId) -> u32 {
        self.read(step, |state, _, row| state.counts[row as usize])
            .unwrap_or(0)
    }

    /// What a step's fail objective has counted.
    #[track_caller]
    pub fn fail_count(&self, step: StepId) -> u32 {
        self.read(step, State::fail_count).unwrap_or(0)
    }

    /// Whether any run of its quest has reached the outcome.
    #[track_caller]
    pub fn reached(&self, outcome: OutcomeId) -> bool {
        self.read(outcome, State::reached).unwrap_or(false)
    }

    /// How many runs of its quest have reached the outcome.
    #[track_caller]
    pub fn times_reached(&self, outcome: OutcomeId) -> u32 {
        self.read(outcome, |state, _, row| state.outcome_runs[row as usize])
            .unwrap_or(0)
    }

    /// How the quest's latest finished run ended.
    #[track_caller]
    pub fn last_outcome(&self, quest: QuestId) -> Option<OutcomeId> {
        let link = self.read(quest, |state, _, row| {
            state.records[row as usize].last_outcome
        })?;
        Some(self.pack.id(link.checked_sub(1)?))
    }

    /// How many runs of the quest have ended.
    #[track_caller]
    pub fn runs(&self, quest: QuestId) -> u32 {
        self.read(quest, |state, _, row| state.records[row as usize].runs)
            .unwrap_or(0)
    }

    /// For how many days, weeks or months in a row the quest has been finished.
    #[track_caller]
    pub fn streak(&self, quest: QuestId) -> u32 {
        self.read(quest, |_, t, row| self.engine.streak(t, row))
            .unwrap_or(0)
    }

    /// A flag's value, which is false until it is set.
    #[track_caller]
    pub fn flag(&self, flag: FlagId) -> Value<'_> {
        self.read(flag, State::value)
            .unwrap_or_else(|| self.flag_named(flag.as_str()))
    }

    /// A game variable's value, which is null until it is set.
    #[track_caller]
    pub fn var(&self, var: VarId) -> Value<'_> {
        self.read(var, State::value)
            .unwrap_or_else(|| self.var_named(var.as_str()))
    }

    /// As [`Runtime::flag`], also for a flag that the pack does not mention.
    pub fn flag_named(&self, flag: &str) -> Value<'_> {
        let unmentioned = || self.unmentioned.flags.get(flag).map(Value::borrowed);
        self.cell_named(SymbolKind::Flag, flag)
            .or_else(unmentioned)
            .unwrap_or(Value::Bool(false))
    }

    /// As [`Runtime::var`], also for a variable that the pack does not mention.
    pub fn var_named(&self, var: &str) -> Value<'_> {
        let unmentioned = || self.unmentioned.vars.get(var).map(Value::borrowed);
        let held = || {
            self.engine
                .state
                .unlisted_counters
                .get(var)
                .copied()
                .unwrap_or(0)
        };
        self.cell_named(SymbolKind::Var, var)
            .or_else(|| self.pack.table.is_open_counter(var).then(|| held().into()))
            .or_else(unmentioned)
            .unwrap_or_default()
    }

    fn cell_named(&self, kind: SymbolKind, name: &str) -> Option<Value<'_>> {
        let t = &self.pack.table;
        Some(self.engine.state.value(t, t.find_symbol(kind, name)?))
    }
}

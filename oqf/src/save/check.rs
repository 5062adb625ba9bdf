//! Refuses a save that no play could have written, before any of it is used.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;

use super::document::{
    COUNTER, EventDoc, ExtDoc, QuestDoc, RecordDoc, STATE_VERSION, SpokenDoc, VERSION,
};
use super::{LoadError, Save};
use crate::engine::{FARTHEST, whole};
use crate::{QuestStatus, StepState, Value};

const TWICE: &str = "appears twice";
const BAD_TIME: &str = "has a time out of range";
const BAD_NUMBER: &str = "has a number that is not finite";

/// The first fault whose check did not hold.
fn require<const N: usize>(
    part: impl FnOnce() -> String,
    checks: [(bool, &'static str); N],
) -> Result<(), LoadError> {
    match checks.iter().find(|(holds, _)| !holds) {
        Some(&(_, fault)) => Err(LoadError::Damaged {
            part: part(),
            fault,
        }),
        None => Ok(()),
    }
}

fn in_range(times: &[Option<i64>]) -> bool {
    times
        .iter()
        .flatten()
        .all(|time| (-FARTHEST..=FARTHEST).contains(time))
}

impl Save {
    pub(super) fn check(&self) -> Result<(), LoadError> {
        if self.version > VERSION {
            return Err(LoadError::Newer(self.version));
        }
        let (mut quests, mut records) = (BTreeSet::new(), BTreeSet::new());
        for doc in &self.quests {
            doc.check(quests.insert(&doc.quest))?;
        }
        for record in &self.records {
            record.check(records.insert(&record.quest))?;
        }
        let clock = &self.clock;
        let forward =
            clock.played.is_none_or(|played| played >= 0) && clock.spare_nanos < 1_000_000;
        let mut counters = self
            .vars
            .iter()
            .filter(|(name, _)| name.starts_with(COUNTER));
        let mut values = self.flags.values().chain(self.vars.values());
        require(
            || "it".into(),
            [
                (
                    counters.all(|(_, value)| whole(value).is_ok()),
                    "has a counter that is not a whole number",
                ),
                (in_range(&[clock.now, clock.played]) && forward, BAD_TIME),
                (
                    values.all(Value::is_finite) && self.events.iter().all(EventDoc::is_finite),
                    BAD_NUMBER,
                ),
            ],
        )
    }
}

impl QuestDoc {
    fn check(&self, first: bool) -> Result<(), LoadError> {
        if self.state_version > STATE_VERSION {
            return Err(LoadError::NewerState {
                quest: self.quest.clone(),
                version: self.state_version,
            });
        }
        let closed = self.status == QuestStatus::Closed;
        let fits_status = self.steps.values().all(|step| match step.state {
            StepState::Locked => true,
            StepState::Available | StepState::Active => self.status == QuestStatus::Open,
            _ => self.status == QuestStatus::Open || closed,
        });
        let mut steps = self.steps.values().chain(self.orphans.values());
        let timely = in_range(&[self.started_at, self.started_played, self.outcome_at])
            && steps.all(|step| in_range(&[step.entered_at, step.entered_played]));
        let finite = [&self.params, &self.flags, &self.bound]
            .iter()
            .all(|map| map.values().all(Value::is_finite))
            && self.ext.values().all(|ext| match ext {
                ExtDoc::Scalar(value) => value.is_finite(),
                ExtDoc::Map(map) => map.values().all(Value::is_finite),
            });
        require(
            || format!("quest {}", self.quest),
            [
                (first, TWICE),
                (self.state_version > 0, "has state version 0"),
                (
                    closed || self.outcome.is_none(),
                    "has an outcome, and is not closed",
                ),
                (
                    !closed || self.outcome.is_some(),
                    "is closed, and has no outcome",
                ),
                (
                    fits_status,
                    "has a step in a state that its status rules out",
                ),
                (
                    self.orphaned().all(|(_, state)| state.is_some()),
                    "has a removed step with no state",
                ),
                (timely, BAD_TIME),
                (finite, BAD_NUMBER),
            ],
        )
    }
}

impl RecordDoc {
    fn check(&self, first: bool) -> Result<(), LoadError> {
        require(
            || format!("the record of {}", self.quest),
            [
                (first, TWICE),
                (
                    self.outcomes.values().all(|&count| count <= self.runs),
                    "has more outcomes than runs",
                ),
                (
                    in_range(&[self.last_outcome_at, self.last_outcome_played]),
                    BAD_TIME,
                ),
            ],
        )
    }
}

impl EventDoc {
    fn is_finite(&self) -> bool {
        match self {
            EventDoc::Dialogue {
                what: SpokenDoc::FlagSet { value, .. },
                ..
            } => value.is_finite(),
            EventDoc::Dialogue {
                what: SpokenDoc::Emitted { payload, .. },
                ..
            } => payload.iter().all(|(_, value)| value.is_finite()),
            EventDoc::Reward { amount, .. } if !amount.is_finite() => false,
            EventDoc::Reward { payload, .. } | EventDoc::Emitted { payload, .. } => {
                payload.iter().all(|(_, value)| value.is_finite())
            }
            EventDoc::FlagSet { value, .. } | EventDoc::FlagChanged { value, .. } => {
                value.is_finite()
            }
            _ => true,
        }
    }
}

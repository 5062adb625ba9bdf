//! The runtime for quests compiled by `oqf-build`.

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

extern crate alloc;

mod period;
mod vocabulary;

pub use period::Period;
pub use vocabulary::{ObjectiveKind, ParamType, QuestStatus, RewardKind, StepState};

#[doc(hidden)]
pub use vocabulary::{Comparison, TimeField};

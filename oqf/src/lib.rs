//! The runtime for quests compiled by `oqf-build`.

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

extern crate alloc;

mod calendar;
mod error;
mod event;
mod id;
mod pack;
mod period;
pub mod playthrough;
mod runtime;
mod value;
mod vocabulary;

pub use calendar::{Calendar, Weekday};
pub use error::{Error, PackError};
pub use event::Event;
pub use id::{
    ActorId, EventId, FlagId, GlobalId, Id, ItemId, LocationId, ObjectId, OutcomeId, QuestId,
    RewardId, StepId, TagId, TopicId, VarId,
};
pub use pack::Pack;
pub use period::Period;
pub use runtime::Runtime;
pub use value::Value;
pub use vocabulary::{ObjectiveKind, ParamType, QuestStatus, RewardKind, StepState};

// For the compiler and its generated code, which are released in step with this crate.
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod table;
#[doc(hidden)]
pub use id::Raw;
#[doc(hidden)]
pub use vocabulary::{Comparison, TimeField};

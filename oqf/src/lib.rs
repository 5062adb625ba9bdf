//! The runtime for quests compiled by `oqf-build`.
//!
//! The build gives a game a [`Pack`] and a constant for every id, through [`include_compiled!`].
//! The game makes a [`Runtime`] of the pack, tells it what the player does, and acts on its events:
//!
//! ```
//! use oqf::{Error, Event, ItemId, Runtime};
//!
//! fn picked_up(quests: &mut Runtime, item: ItemId, coins: &mut f64) -> Result<(), Error> {
//!     quests.collect(item, 1)?;
//!     while let Some(event) = quests.next_event() {
//!         match event {
//!             Event::Reward { reference: "coins", amount, .. } => *coins += amount,
//!             Event::Outcome { outcome, .. } => println!("{}", quests.title(outcome)),
//!             _ => {}
//!         }
//!     }
//!     Ok(())
//! }
//! ```
//!
//! | To | See |
//! |---|---|
//! | Start quests | [`Runtime::accept`], [`Runtime::offer`], [`Runtime::bind`] |
//! | Report play | [`Runtime::kill`], [`Runtime::collect`], [`Runtime::set_vars`]; with strings, [`ByName`] |
//! | Supply time | [`Runtime::tick`], [`Runtime::next_due`], [`Calendar`] |
//! | Draw a journal | [`Runtime::open_quests`], [`Runtime::live_steps`], [`Runtime::title`], [`Runtime::progress`], [`Pack::step`] |
//! | Read the world | [`Runtime::counter`], [`Runtime::offers_from`], [`Runtime::hand_ins`] |
//! | Save and load | [`Runtime::save`], [`Runtime::load`] |
//! | Reload quests while the game runs | [`Runtime::swap`] |
//! | Test a game | [`playthrough`], [`Pack::assert_can_send`] |
//!
//! The crate is `no_std` with `alloc`, and no feature is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `serde` | `Serialize` and `Deserialize` for [`Save`] |
//! | `jiff` | `Calendar::zoned`, for time zones with daylight saving |
//! | `dialogue` | `Runtime::start_conversation`, and the rest of the conversation player |
//! | `translations` | `Translator`, for string tables |

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

extern crate alloc;

mod awaited;
mod calendar;
mod data;
mod dialogue;
mod error;
mod event;
mod id;
mod include;
mod pack;
mod period;
pub mod playthrough;
mod runtime;
mod text;
#[cfg(feature = "translations")]
mod translator;
mod value;
mod vocabulary;
mod wire;
mod zone;

pub use awaited::Awaited;
pub use calendar::{Calendar, Weekday};
pub use data::Data;
pub use dialogue::DialogueEvent;
#[cfg(feature = "dialogue")]
pub use dialogue::{Choice, ConversationInfo, Speech};
pub use error::{Error, PackError};
pub use event::Event;
pub use id::{
    ActorId, ConversationId, CounterId, EventId, FlagId, GlobalId, Id, ItemId, LocaleId,
    LocationId, NodeId, ObjectId, OutcomeId, QuestId, RewardId, StepId, TagId, TopicId, VarId,
};
pub use pack::{
    CounterInfo, DialogueBinding, Ids, Labelled, Objective, OutcomeInfo, Pack, ParamInfo,
    QuestInfo, RewardInfo, Slot, StepInfo,
};
pub use period::Period;
pub use runtime::{ByName, Due, HandIn, Move, Progress, Runtime, SwapError, Titled};
pub use save::{Change, LoadError, Save};
pub use text::Text;
#[cfg(feature = "translations")]
pub use translator::Translator;
pub use value::Value;
pub use vocabulary::{ObjectiveKind, ParamType, QuestStatus, RewardKind, StepState};
pub use wire::Wire;

// For the compiler and its generated code, which are released in step with this crate.
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod save;
#[doc(hidden)]
pub mod table;
// Older compilers refuse `use $crate as …` in a macro.
#[doc(hidden)]
pub use crate as __oqf;
#[doc(hidden)]
pub use id::Raw;
#[doc(hidden)]
pub use text::placeholders;
#[doc(hidden)]
pub use vocabulary::{Comparison, TimeField};

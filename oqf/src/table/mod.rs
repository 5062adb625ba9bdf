//! The compiled form of a pack: little-endian bytes that are read in place.
//!
//! A table is a list of sections, each of fixed-size rows that refer to each other by number. Every
//! column is as wide as its largest value needs, so a feature that a pack does not use costs it no
//! bytes, and a read is still one load. The price is that row numbers shift with every edit: they
//! never leave the process.

mod column;
mod layout;
mod lookup;
mod schema;
mod test;
mod verify;

pub(crate) use column::unlink;
pub use column::{Column, Row, link};
pub(crate) use layout::checksum;
pub use schema::*;
pub use test::{Test, op, side};

/// The bits of a quest's, step's or choice's `traits`.
pub mod traits {
    pub const REPEAT: u32 = 1;
    pub const START: u32 = 2;
    pub const OPTIONAL: u32 = 4;
    pub const WITHDRAW: u32 = 8;
    /// A condition compares the step's counter with another variable, so every count matters.
    pub const EVERY_COUNT: u32 = 16;
    pub const ONCE: u32 = 32;
    pub const SHOW_DISABLED: u32 = 64;
    /// The step cannot unlock until some step of its quest has left `locked`.
    pub const FOLLOWS: u32 = 128;
    /// The step has no condition but `unlock`, no fail objective, deadline or terms, and nothing
    /// watches it. Most are such, and the engine then skips those columns.
    pub const PLAIN: u32 = 8;
    /// A condition reads the quest's runs or streak, or those of one of its outcomes.
    pub const TALLIED: u32 = 16;
    pub const HIDDEN: u32 = 256;
}

/// The bits of `counters.game`.
pub mod supplied {
    pub const ADDS: u32 = 1;
    pub const TAKES: u32 = 2;
}

/// The values of `changes.op`.
pub mod change {
    pub const FLAG: u32 = 0;
    pub const ADD: u32 = 1;
    pub const SUBTRACT: u32 = 2;
    pub const SET: u32 = 3;
}

/// The inputs that no objective counts, numbered on from those that one does.
pub mod verb {
    pub const FLAG: u32 = crate::ObjectiveKind::ALL.len() as u32;
    pub const VAR: u32 = FLAG + 1;
}

/// The bits of `meta.uses`.
pub mod uses {
    pub const CALENDAR: u32 = 1;
    pub const PLAY_CLOCK: u32 = 2;
    pub const TIME_FIELDS: u32 = 4;
}

/// In `steps.wakes_on`, beside the bits of the six states.
pub const COUNT_READ: u32 = 1 << 6;

/// The provider of the step bindings that name one of the pack's own conversations.
pub const PROVIDER: &str = "oqf";

/// The name of the outcome that a quest reaches when it expires.
pub const EXPIRED: &str = "expired";

/// Flags and variables come first, so that a symbol's row is also its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SymbolKind {
    Flag,
    Var,
    Actor,
    Item,
    Location,
    Object,
    Event,
    /// A `conversation` or `conversation#exit` that a `talk` objective names.
    Topic,
    /// The kind of a `custom` objective.
    Custom,
    Tag,
}

impl SymbolKind {
    pub const COUNT: usize = SymbolKind::Tag as usize + 1;

    /// What an objective of this kind is about.
    pub fn subject_of(kind: crate::ObjectiveKind) -> Self {
        use crate::ObjectiveKind::*;
        match kind {
            Kill | Talk => Self::Actor,
            Collect => Self::Item,
            Reach => Self::Location,
            Interact => Self::Object,
            Event => Self::Event,
            Custom => Self::Custom,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimerRole {
    Expire,
    Cooldown,
    Lapse,
    Deadline,
}

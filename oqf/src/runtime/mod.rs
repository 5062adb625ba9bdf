//! One game's quests in play.

mod by_name;
mod counters;
mod events;
mod inputs;
mod journal;
mod queries;
mod swap;
mod timers;
mod unmentioned;

pub use by_name::ByName;
pub use counters::HandIn;
pub use journal::{Move, Progress, Titled};
pub use swap::SwapError;
pub use timers::Due;
pub(crate) use unmentioned::Unmentioned;

use alloc::collections::VecDeque;

use crate::engine::Engine;
use crate::save::{DialogueDoc, Parked};
use crate::table::uses;
use crate::{Calendar, Event, Pack};

/// The state of every quest in one game.
///
/// The game pushes inputs, time included, and drains [`Runtime::events`]. The runtime reads no clock
/// and does no I/O.
///
/// An input that returns an [`Error`](crate::Error) has met a fault in the game's code, such as a
/// clock that it never set, or a pack that never settles. Nothing that a player does is an error.
///
/// An id of another pack makes an input return [`Error::ForeignId`](crate::Error::ForeignId). In a
/// query it panics, as an index out of bounds does; [`Pack::owns`] tells beforehand.
#[derive(Clone, Debug)]
pub struct Runtime {
    pub(crate) pack: &'static Pack,
    pub(crate) engine: Engine,
    pub(crate) unmentioned: Unmentioned,
    pub(crate) parked: Parked,
    pub(crate) dialogue: DialogueDoc,
    /// Unread events from a loaded save or up to a conversation's last. They come before the engine's.
    pub(crate) carried: VecDeque<Event>,
    /// How many of the engine's notices the game has read.
    pub(crate) read: usize,
    /// Play time short of a whole millisecond, carried to the next tick.
    pub(crate) spare_nanos: u32,
}

impl Runtime {
    /// A new game, on the default calendar.
    pub fn new(pack: &'static Pack) -> Self {
        Self::with_calendar(pack, Calendar::default())
    }

    /// A new game whose days, weeks and months follow `calendar`.
    pub fn with_calendar(pack: &'static Pack, calendar: Calendar) -> Self {
        let mut engine = Engine::new(&pack.table);
        engine.calendar = calendar;
        engine.unset_clocks = uses::CALENDAR | uses::PLAY_CLOCK;
        engine.serve_a_game(&pack.table);
        Self {
            pack,
            engine,
            unmentioned: Unmentioned::default(),
            parked: Parked::default(),
            dialogue: DialogueDoc::default(),
            carried: VecDeque::new(),
            read: 0,
            spare_nanos: 0,
        }
    }

    /// For `oqf play`, which holds each line against the promises in the table.
    #[doc(hidden)]
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The pack that it plays.
    pub fn pack(&self) -> &'static Pack {
        self.pack
    }
}

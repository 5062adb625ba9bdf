//! One game's quests in play.

mod by_name;
mod inputs;
mod journal;
mod queries;
mod swap;
mod timers;
mod unmentioned;

pub use by_name::ByName;
pub use journal::{Move, Progress, Titled};
pub use swap::SwapError;
pub use timers::Due;
pub(crate) use unmentioned::Unmentioned;

use alloc::collections::VecDeque;

use crate::engine::{Engine, Notice};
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
            spare_nanos: 0,
        }
    }

    /// The pack that it plays.
    pub fn pack(&self) -> &'static Pack {
        self.pack
    }

    /// Takes the oldest event that the game has not read.
    #[inline]
    pub fn next_event(&mut self) -> Option<Event> {
        if !self.has_events() {
            return None;
        }
        // Nearly every event is a step's move, which is built right where the game reads it.
        match self.engine.notices.front() {
            Some(&Notice::Step { step, from, to }) if self.carried.is_empty() => {
                self.engine.notices.pop_front();
                Some(Event::of_step(self.pack, step, from, to))
            }
            _ => self.next_rare_event(),
        }
    }

    #[inline(never)]
    fn next_rare_event(&mut self) -> Option<Event> {
        if !self.carried.is_empty() {
            return self.carried.pop_front();
        }
        Some(Event::of(self.pack, self.engine.notices.pop_front()?))
    }

    /// Whether any event is unread. It needs no `&mut`, which an ECS would take for a change.
    #[inline]
    pub fn has_events(&self) -> bool {
        !(self.carried.is_empty() && self.engine.notices.is_empty())
    }

    /// The unread events, oldest first, without taking them.
    pub fn unread_events(&self) -> impl Iterator<Item = Event> {
        let fresh = self.engine.notices.iter();
        self.carried
            .iter()
            .cloned()
            .chain(fresh.map(|&notice| Event::of(self.pack, notice)))
    }

    /// Takes the unread events, oldest first. Those that a loop does not reach stay unread. To use
    /// the runtime inside the loop, loop on [`Runtime::next_event`].
    #[inline]
    pub fn events(&mut self) -> impl Iterator<Item = Event> {
        core::iter::from_fn(|| self.next_event())
    }
}

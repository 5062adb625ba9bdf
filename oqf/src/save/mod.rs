//! Play, keyed by string ids, so that it outlives the table.
//!
//! ```text
//! (table, engine) → capture → Save → check → restore → (another table, engine)
//! ```
//!
//! Loading a file, swapping a table in and `oqf diff` all take this one path. Only the step from a
//! [`Save`] to bytes needs serde.

mod capture;
mod change;
mod check;
mod dialogue;
mod document;
#[cfg(feature = "serde")]
mod encoding;
mod error;
mod events;
mod names;
mod parked;
mod restore;
mod run;
mod vars;
#[cfg(feature = "serde")]
mod whole;

use alloc::vec::Vec;

pub use change::Change;
#[cfg(feature = "dialogue")]
pub(crate) use document::OnceDoc;
pub use document::Save;
pub(crate) use document::{DialogueDoc, PlaceDoc};
pub use error::LoadError;
pub(crate) use names::{Among, Names};
pub(crate) use parked::Parked;

use crate::engine::Engine;
use crate::runtime::Unmentioned;
use crate::table::Table;
use crate::{Pack, Runtime};

/// The same game on another table, as if it had been saved and loaded with no time between. Its
/// unread notices are left behind; those of the new engine come from settling.
pub fn carry(old: &Table<'_>, engine: &Engine, new: &Table<'_>) -> (Engine, Vec<Change>) {
    let save = Save::capture(old, engine, &Parked::default(), &Unmentioned::default());
    let names = Names::of(new);
    let mut restored = save.restore(&names, engine.vacant(new));
    restored.engine.undated.clear();
    (restored.engine, restored.changes)
}

impl Engine {
    /// A new game on `t`, with this one's calendar and clocks.
    fn vacant(&self, t: &Table<'_>) -> Engine {
        let mut engine = Engine::new(t);
        engine.calendar = self.calendar.clone();
        engine.state.now = self.state.now;
        engine.unset_clocks = self.unset_clocks;
        if self.log.is_some() {
            engine.serve_a_game(t);
        }
        engine
    }
}

impl Runtime {
    /// Everything that play depends on, unread events included. The calendar is a setting, and is
    /// not saved.
    pub fn save(&self) -> Save {
        let mut save = Save::capture(
            &self.pack.table,
            &self.engine,
            &self.parked,
            &self.unmentioned,
        );
        save.clock.spare_nanos = self.spare_nanos;
        save.dialogue = self.dialogue.clone();
        save.events = self
            .unread_events()
            .map(|event| events::capture(self.pack, &event))
            .collect();
        save
    }

    /// Replaces this game with a saved one, and lists what a patch has changed since.
    ///
    /// The clocks go back to where the save has them, until the game next sets them. After an
    /// error, the runtime is as it was.
    pub fn load(&mut self, save: &Save) -> Result<Vec<Change>, LoadError> {
        save.check()?;
        Ok(self.take_up(save, self.pack))
    }

    pub(crate) fn take_up(&mut self, save: &Save, pack: &'static Pack) -> Vec<Change> {
        let names = Names::of(&pack.table);
        let mut restored = save.restore(&names, self.engine.vacant(&pack.table));
        let mut dialogue = save.dialogue.clone();
        if let Some(at) = dialogue.at.take_if(|at| at.rows(&pack.table).is_none()) {
            restored.changes.push(Change::ConversationLeft {
                conversation: at.conversation,
                node: at.node,
            });
        }
        let events = save.events.iter();
        *self = Runtime {
            pack,
            engine: restored.engine,
            unmentioned: restored.unmentioned,
            parked: restored.parked,
            dialogue,
            read: 0,
            carried: events
                .map(|event| events::restore(pack, &names, event))
                .collect(),
            spare_nanos: save.clock.spare_nanos,
        };
        restored.changes
    }
}

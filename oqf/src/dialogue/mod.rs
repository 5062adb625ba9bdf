//! Conversations in play.
//!
//! Their state is kept by string id, in the very shape that a save has. So loading and swapping
//! have next to nothing to do, and a game built without the player passes that state on whole.

mod event;
#[cfg(feature = "dialogue")]
mod once;
#[cfg(feature = "dialogue")]
mod player;
#[cfg(feature = "dialogue")]
mod view;

pub use event::DialogueEvent;
#[cfg(feature = "dialogue")]
pub use view::{Choice, ConversationInfo, Speech};

use crate::save::PlaceDoc;
use crate::table::Table;

impl PlaceDoc {
    /// The rows of the conversation and of the node, if the table has them.
    pub(crate) fn rows(&self, t: &Table<'_>) -> Option<(u32, u32)> {
        let conversation = t.find_conversation(&self.conversation)?;
        Some((conversation, t.find_node(conversation, &self.node)?))
    }
}

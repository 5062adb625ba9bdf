//! What quest files mean, whatever their spelling, with the place of every part.
//!
//! Spans take no part in equality, so two spellings of one document are equal.

mod condition;
mod path;
mod quest;
mod span;
mod value;

pub use condition::{Condition, Expr};
pub use path::{Path, PathError};
pub use quest::*;
pub use span::{FileId, Span, Spanned, Text};
pub use value::{Ext, ExtValue, Map, Scalar};

/// Every document of a pack, in pack order.
#[derive(Debug, Default)]
pub struct Pack {
    pub documents: Vec<Document>,
}

impl Pack {
    /// Every quest in pack order, repeated ids included.
    pub fn quests(&self) -> impl Iterator<Item = &Quest> {
        self.documents.iter().flat_map(|document| &document.quests)
    }
}

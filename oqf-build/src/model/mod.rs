//! What quest files mean, whatever their spelling, with the place of every part.
//!
//! Spans take no part in equality, so two spellings of one document are equal.

mod condition;
mod dialogue;
mod path;
mod quest;
mod span;
mod value;

pub use condition::{Condition, Expr};
pub use dialogue::*;
pub use path::{Path, PathError};
pub use quest::*;
pub use span::{FileId, Span, Spanned, Text};
pub use value::{Ext, ExtValue, Map, Scalar};

/// Every document of a pack, in pack order.
#[derive(Debug, Default)]
pub struct Pack {
    pub documents: Vec<Document>,
    pub dialogues: Vec<Dialogue>,
    /// The source locale first.
    pub locales: Vec<Locale>,
}

/// The string tables of one locale.
#[derive(Debug)]
pub struct Locale {
    pub name: String,
    /// Each key with its text, sorted by key.
    pub phrases: Vec<(String, String)>,
}

impl Pack {
    /// Every quest in pack order, repeated ids included.
    pub fn quests(&self) -> impl Iterator<Item = &Quest> {
        self.documents.iter().flat_map(|document| &document.quests)
    }

    /// Every conversation in pack order, repeated ids included.
    pub fn conversations(&self) -> impl Iterator<Item = &Conversation> {
        self.dialogues.iter().flat_map(|file| &file.conversations)
    }
}

//! What quest files mean, whatever their spelling, with the place of every part.
//!
//! Spans take no part in equality, so two spellings of one document are equal.

mod condition;
mod dialogue;
mod graph;
mod homes;
mod list;
mod path;
mod quest;
mod span;
mod value;
mod world;

pub use condition::{Condition, Expr};
pub use dialogue::*;
pub use graph::{Graph, Target};
pub use homes::{Homes, OwnName, split_topic};
pub use list::List;
pub use path::{Path, PathError};
pub use quest::*;
pub use span::{FileId, Span, Spanned, Text};
pub use value::{Ext, ExtValue, Map, Scalar};
pub use world::*;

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
    pub phrases: Vec<(Text, String)>,
}

impl Pack {
    /// The words of a text in the pack's first locale, if it is a key of that; else the text.
    pub fn words<'a>(&'a self, text: &'a str) -> &'a str {
        let words = text.strip_prefix('@').and_then(|key| {
            let phrases = &self.locales.first()?.phrases;
            let at = phrases.binary_search_by_key(&key, |(key, _)| key).ok()?;
            Some(phrases[at].1.as_str())
        });
        words.unwrap_or(text)
    }

    /// The flags that the pack itself sets.
    pub fn flags_set(&self) -> impl Iterator<Item = &str> {
        self.flag_setters().map(|flag| flag.as_str())
    }

    /// Each place where the pack sets a flag.
    pub fn flag_setters(&self) -> impl Iterator<Item = &Text> {
        let rewards = self.quests().flat_map(|quest| &quest.rewards);
        let flags = rewards.filter(|reward| reward.kind == oqf::RewardKind::Flag);
        let effects = self.conversations().flat_map(Conversation::effects);
        let spoken = effects
            .flat_map(|effects| &effects.set)
            .map(|set| &set.flag);
        flags.map(|reward| &reward.reference).chain(spoken)
    }

    /// Each place where a condition reads a flag.
    pub fn flags_read(&self) -> Vec<(&str, Span)> {
        let mut flags = Vec::new();
        for condition in self.conditions() {
            condition.walk(&mut |node| {
                if let Expr::Var(path) = &node.value {
                    flags.extend(path.strip_prefix("flag.").map(|name| (name, node.span)));
                }
            });
        }
        flags
    }

    /// Every condition, wherever it stands.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let spoken = self.conversations().flat_map(Conversation::conditions);
        self.quests().flat_map(Quest::conditions).chain(spoken)
    }

    /// The flags that conversations set.
    pub fn spoken_flags(&self) -> impl Iterator<Item = &str> {
        let effects = self.conversations().flat_map(Conversation::effects);
        effects
            .flat_map(|effects| &effects.set)
            .map(|set| set.flag.as_str())
    }

    /// Every record of the world, in pack order.
    pub fn world(&self) -> impl Iterator<Item = &WorldRecord> {
        self.documents.iter().flat_map(|document| &document.world)
    }

    /// The `flag` records, which hold the former ids of flags.
    pub fn flags(&self) -> impl Iterator<Item = &Flag> {
        self.world().map(|WorldRecord::Flag(flag)| flag)
    }

    /// Every quest in pack order, repeated ids included.
    pub fn quests(&self) -> impl Iterator<Item = &Quest> {
        self.documents.iter().flat_map(|document| &document.quests)
    }

    /// Every conversation in pack order, repeated ids included.
    pub fn conversations(&self) -> impl Iterator<Item = &Conversation> {
        self.dialogues.iter().flat_map(|file| &file.conversations)
    }
}

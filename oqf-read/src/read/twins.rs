//! Files with equal models, such as `x.oqf` beside `x.json`, count once.

use std::collections::{HashMap, HashSet};
use std::fmt::Debug;

use crate::model::{Dialogue, Document, Ext, ExtValue, Map};

/// A document that can have a twin.
pub trait Twin: Clone + Debug + PartialEq {
    /// An id that twins share, and other documents seldom do.
    fn first_id(&self) -> &str;

    /// Puts every map in key order and all shorthand in longhand, since neither makes a difference
    /// between twins.
    fn normalise(&mut self);
}

/// The documents kept so far, by their first id.
#[derive(Default)]
pub struct Twins(HashMap<String, Kin>);

struct Kin {
    first: usize,
    /// The printed form of each, made only once the first has a rival that differs from it.
    prints: HashSet<String>,
}

impl Twins {
    /// Adds `document` to `kept`, unless its twin is there.
    pub fn push<T: Twin>(&mut self, kept: &mut Vec<T>, document: T) {
        if let Some(kin) = self.0.get_mut(document.first_id()) {
            if kept[kin.first] == document {
                return;
            }
            if kin.prints.is_empty() {
                kin.prints.insert(print(&kept[kin.first]));
            }
            if !kin.prints.insert(print(&document)) {
                return;
            }
        } else {
            let (first, prints) = (kept.len(), HashSet::new());
            self.0
                .insert(document.first_id().to_owned(), Kin { first, prints });
        }
        kept.push(document);
    }
}

fn print(document: &impl Twin) -> String {
    let mut sorted = document.clone();
    sorted.normalise();
    format!("{sorted:?}")
}

fn sort_map(map: &mut Map) {
    map.sort_by(|a, b| a.0.cmp(&b.0));
}

pub fn sort_ext(ext: &mut Ext) {
    ext.0.sort_by(|a, b| a.0.value.cmp(&b.0.value));
    for (_, value) in &mut ext.0 {
        if let ExtValue::Map(map) = value {
            sort_map(map);
        }
    }
}

impl Twin for Document {
    fn first_id(&self) -> &str {
        self.quests.first().map_or("", |quest| &quest.id)
    }

    fn normalise(&mut self) {
        for quest in &mut self.quests {
            // What is too long to spell out has no twin in another spelling.
            let _ = quest.spell_out();
            quest.for_each_ext(sort_ext);
            for reward in &mut quest.rewards {
                sort_map(&mut reward.payload);
            }
        }
    }
}

impl Twin for Dialogue {
    fn first_id(&self) -> &str {
        self.conversations.first().map_or("", |first| &first.id)
    }

    fn normalise(&mut self) {
        for conversation in &mut self.conversations {
            conversation
                .conditions_mut()
                .for_each(|condition| _ = condition.spell_out());
            conversation.for_each_ext(sort_ext);
            for node in &mut conversation.nodes {
                let of_choices = node.choices.iter_mut().map(|choice| &mut choice.effects);
                let effects = of_choices.chain([&mut node.effects]);
                for emit in effects.flat_map(|effects| &mut effects.emit) {
                    sort_map(&mut emit.payload);
                }
            }
        }
    }
}

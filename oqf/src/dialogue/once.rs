//! Which `once` choices are spent.
//!
//! A choice has no id, and a patch can move it. So a node that has a spent choice records the text
//! and target of all its `once` choices, and those are paired with the ones that it has now.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use crate::save::{DialogueDoc, OnceDoc};
use crate::table::{Table, traits};

/// A choice's text and target.
type Marks<'a> = (&'a str, Option<&'a str>);

/// The ways to recognise a choice, surest first. Each keeps the marks that it goes by. A text key
/// may have been numbered by position, so it says less than a target does.
const LIKENESSES: [for<'a> fn(Marks<'a>) -> Option<Marks<'a>>; 4] = [
    |marks| Some(marks),
    |(text, _)| (!text.starts_with('@')).then_some((text, None)),
    |(_, target)| Some(("", target)),
    |(text, _)| Some((text, None)),
];

impl DialogueDoc {
    /// The rows of the node's spent choices.
    pub(super) fn spent(&self, t: &Table<'_>, node: u32) -> BTreeSet<u32> {
        let (conversation, name) = names(t, node);
        let mut spent = BTreeSet::new();
        let Some(record) = self.once.get(conversation).and_then(|it| it.get(name)) else {
            return spent;
        };
        let mut past: Vec<_> = record.iter().collect();
        let mut present: Vec<_> = once_choices(t, node).collect();
        for likeness in LIKENESSES {
            let mut groups: BTreeMap<_, (Vec<_>, Vec<_>)> = BTreeMap::new();
            for old in past.drain(..) {
                let key = likeness((&old.text, old.next.as_deref()));
                groups.entry(key).or_default().0.push(old);
            }
            for row in present.drain(..) {
                let key = likeness(marks(t, row));
                groups.entry(key).or_default().1.push(row);
            }
            for (key, (old, rows)) in groups {
                // Where a group grew or shrank, order does not say which is which.
                if key.is_some() && old.len() == rows.len() {
                    let pairs = old.iter().zip(rows).filter(|(old, _)| old.spent);
                    spent.extend(pairs.map(|(_, row)| row));
                } else {
                    past.extend(old);
                    present.extend(rows);
                }
            }
        }
        // Of choices that cannot be told apart, as many stay spent as were.
        let mut owed = BTreeMap::new();
        for old in past.iter().filter(|old| old.spent) {
            *owed.entry((&*old.text, old.next.as_deref())).or_insert(0) += 1;
        }
        for row in present {
            if let Some(count @ 1..) = owed.get_mut(&marks(t, row)) {
                *count -= 1;
                spent.insert(row);
            }
        }
        spent
    }

    pub(super) fn spend(&mut self, t: &Table<'_>, node: u32, choice: u32) {
        let spent = self.spent(t, node);
        let record = once_choices(t, node).map(|row| {
            let (text, next) = marks(t, row);
            OnceDoc {
                text: text.into(),
                next: next.map(Into::into),
                spent: row == choice || spent.contains(&row),
            }
        });
        let (conversation, name) = names(t, node);
        let nodes = self.once.entry(conversation.into()).or_default();
        nodes.insert(name.into(), record.collect());
    }
}

/// The ids of a node's conversation and of the node.
pub(super) fn names<'t>(t: &Table<'t>, node: u32) -> (&'t str, &'t str) {
    let conversation = t.conversations.name.at(t.nodes.conversation.at(node));
    (t.word(conversation), t.word(t.nodes.name.at(node)))
}

fn once_choices(t: &Table<'_>, node: u32) -> impl Iterator<Item = u32> {
    let rows = t.nodes.choices.range(node);
    rows.filter(|&row| t.choices.traits.has(row, traits::ONCE))
}

fn marks<'t>(t: &Table<'t>, choice: u32) -> Marks<'t> {
    let target = t.choices.next.link(choice).map(|node| names(t, node).1);
    (t.text(t.choices.text.at(choice)), target)
}

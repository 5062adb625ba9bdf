//! What objectives count, and its names on the wire.

use crate::ObjectiveKind;
use crate::table::{SymbolKind, Table};

/// A name, and its row if the pack has it. Only objectives with a parameter look at the bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Name<'a> {
    pub row: Option<u32>,
    pub bytes: &'a [u8],
}

impl<'a> Name<'a> {
    pub fn find(t: &Table<'_>, kind: SymbolKind, name: &'a str) -> Self {
        Self {
            row: t.find_symbol(kind, name),
            bytes: name.as_bytes(),
        }
    }

    /// A `conversation` or `conversation#exit`, under the closest topic that the pack has.
    pub fn topic(t: &Table<'_>, topic: &'a str) -> Self {
        let conversation = || t.find_symbol(SymbolKind::Topic, topic.split_once('#')?.0);
        let row = t
            .find_symbol(SymbolKind::Topic, topic)
            .or_else(conversation);
        Self {
            row,
            bytes: topic.as_bytes(),
        }
    }
}

/// Something that objectives can count. For `custom`, the subject's row is the step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Happening<'a> {
    pub kind: ObjectiveKind,
    pub subject: Name<'a>,
    pub topic: Name<'a>,
    pub amount: u32,
}

impl<'a> Happening<'a> {
    #[inline]
    pub fn new(kind: ObjectiveKind, subject: Name<'a>) -> Self {
        Self {
            kind,
            subject,
            topic: Name::default(),
            amount: 1,
        }
    }

    pub fn named(
        t: &Table<'_>,
        kind: ObjectiveKind,
        subject: &'a str,
        topic: Option<&'a str>,
        amount: u32,
    ) -> Self {
        Self {
            kind,
            subject: Name::find(t, SymbolKind::subject_of(kind), subject),
            topic: topic.map(|topic| Name::topic(t, topic)).unwrap_or_default(),
            amount,
        }
    }

    /// The symbol that it is about, if the pack has that.
    pub fn symbol(&self) -> Option<u32> {
        self.subject
            .row
            .filter(|_| self.kind != ObjectiveKind::Custom)
    }

    pub fn custom(step: u32) -> Self {
        Self::new(
            ObjectiveKind::Custom,
            Name {
                row: Some(step),
                bytes: &[],
            },
        )
    }
}

/// The name under which `event` objectives count a happening of this kind.
pub fn wire_name(kind: ObjectiveKind) -> Option<&'static str> {
    match kind {
        ObjectiveKind::Kill => Some("actor.killed"),
        ObjectiveKind::Collect => Some("item.collected"),
        ObjectiveKind::Reach => Some("location.entered"),
        ObjectiveKind::Talk => Some(DIALOGUE_ENDED),
        ObjectiveKind::Interact => Some("object.interacted"),
        ObjectiveKind::Event | ObjectiveKind::Custom => None,
    }
}

/// The wire name of setting a flag.
pub const FLAG_SET: &str = "flag.set";
/// The wire names of what every conversation sends by itself.
pub const DIALOGUE_EVENTS: [&str; 3] = [DIALOGUE_STARTED, DIALOGUE_CHOICE, DIALOGUE_ENDED];
pub const DIALOGUE_STARTED: &str = "dialogue.started";
pub const DIALOGUE_CHOICE: &str = "dialogue.choice";
pub const DIALOGUE_ENDED: &str = "dialogue.ended";

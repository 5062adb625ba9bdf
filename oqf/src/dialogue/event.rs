//! What conversations tell the game.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::engine::{DIALOGUE_CHOICE, DIALOGUE_ENDED, DIALOGUE_STARTED, FLAG_SET};
use crate::{ActorId, ConversationId, Data, EventId, FlagId, NodeId, Value};

/// Something that happened in a conversation. The quests have already been told.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants explain their fields")]
pub enum DialogueEvent {
    /// It began.
    Started { actor: Option<ActorId> },
    /// A node or a choice set a flag.
    FlagSet { flag: FlagId, value: Value<'static> },
    /// A node or a choice sent an event.
    Emitted { event: EventId, payload: Data },
    /// The player took the choice with this index.
    Chose { node: NodeId, choice: usize },
    /// It ended, and `at` was its last node.
    Ended { actor: Option<ActorId>, at: NodeId },
}

impl DialogueEvent {
    /// The name and payload of its wire form.
    pub(crate) fn wire(&self, conversation: ConversationId) -> (String, Vec<(&str, Value<'_>)>) {
        let about = |actor: &Option<ActorId>| {
            let actor = actor.map_or("", ActorId::as_str);
            Vec::from([
                ("actor", actor.into()),
                ("node", conversation.as_str().into()),
            ])
        };
        let (name, payload) = match self {
            Self::Started { actor } => (DIALOGUE_STARTED, about(actor)),
            Self::FlagSet { flag, value } => {
                let fields = [("flag", flag.as_str().into()), ("value", value.borrowed())];
                (FLAG_SET, fields.into())
            }
            Self::Emitted { event, payload } => (event.as_str(), payload.iter().collect()),
            Self::Chose { node, choice } => {
                let index = Value::Number(*choice as f64);
                let fields = [("node", node.as_str().into()), ("choice", index)];
                (DIALOGUE_CHOICE, fields.into())
            }
            Self::Ended { actor, at } => {
                let mut fields = about(actor);
                fields.push(("at", at.as_str().into()));
                (DIALOGUE_ENDED, fields)
            }
        };
        (name.to_string(), payload)
    }
}

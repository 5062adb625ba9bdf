//! Conversations' unread events, into a save and out of it.

use alloc::string::String;

use super::document::SpokenDoc;
use super::events::pairs;
use super::{Among, Names};
use crate::{Data, DialogueEvent, Event, GlobalId, Pack};

pub(super) fn capture(what: &DialogueEvent) -> SpokenDoc {
    match what {
        DialogueEvent::Started { actor } => SpokenDoc::Started {
            actor: actor.map(|id| id.as_str().into()),
        },
        DialogueEvent::FlagSet { flag, value } => SpokenDoc::FlagSet {
            flag: flag.as_str().into(),
            value: value.clone(),
        },
        DialogueEvent::Emitted { event, payload } => SpokenDoc::Emitted {
            event: event.as_str().into(),
            payload: pairs(payload),
        },
        DialogueEvent::Chose { node, choice } => SpokenDoc::Chose {
            node: node.as_str().into(),
            choice: *choice as u32,
        },
        DialogueEvent::Ended { actor, at } => SpokenDoc::Ended {
            actor: actor.map(|id| id.as_str().into()),
            at: at.as_str().into(),
        },
    }
}

pub(super) fn restore(
    pack: &Pack,
    names: &Names<'_>,
    conversation: &str,
    doc: &SpokenDoc,
) -> Event {
    let row = pack.table.find_conversation(conversation);
    let node_id = |name: &str| {
        let node = row.and_then(|row| pack.table.find_node(row, name));
        pack.id_or_removed(node, name)
    };
    let actor_id = |name: &Option<String>| name.as_ref().map(|name| global(pack, name));
    let what = match doc {
        SpokenDoc::Started { actor } => DialogueEvent::Started {
            actor: actor_id(actor),
        },
        SpokenDoc::FlagSet { flag, value } => DialogueEvent::FlagSet {
            flag: pack.id_or_removed(names.find(Among::Flags, flag), flag),
            value: value.clone(),
        },
        SpokenDoc::Emitted { event, payload } => DialogueEvent::Emitted {
            event: global(pack, event),
            payload: Data::carried(payload.clone()),
        },
        SpokenDoc::Chose { node, choice } => DialogueEvent::Chose {
            node: node_id(node),
            choice: *choice as usize,
        },
        SpokenDoc::Ended { actor, at } => DialogueEvent::Ended {
            actor: actor_id(actor),
            at: node_id(at),
        },
    };
    let conversation = pack.id_or_removed(row, conversation);
    Event::Dialogue { conversation, what }
}

fn global<I: GlobalId>(pack: &Pack, name: &str) -> I {
    pack.id_or_removed(I::find(&pack.table, name), name)
}

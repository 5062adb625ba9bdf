//! Dialogue documents in JSON. A bad value costs only itself.

use super::{Field, Node};
use crate::finding::Finding;
use crate::model::{self, Choice, Conversation, Dialogue, Effects, Emit, SetFlag};
use crate::nearest::one_of;
use crate::parse_error::{Parsed, error};
use crate::wording::quote;

pub fn read(root: Node, findings: &mut Vec<Finding>) -> Dialogue {
    let keys = ["oqd", "speakers", "conversations", "$schema"];
    let Some([oqd, speakers, conversations, schema]) = root.fields(keys, findings) else {
        return Dialogue::default();
    };
    oqd.required(findings, Node::format_version);
    schema.optional(findings, Node::string);
    let speakers = speakers.list(findings, Node::entry);
    let in_doubt = !findings.is_empty();
    let mut dialogue = Dialogue {
        speakers,
        conversations: conversations.present(findings).list(findings, conversation),
    };
    if in_doubt {
        dialogue.mark_damaged();
    }
    dialogue
}

fn conversation(object: Node, findings: &mut Vec<Finding>) -> Option<Conversation> {
    let before = findings.len();
    let keys = ["id", "actor", "title", "start", "nodes", "ext"];
    let [id, actor, title, start, nodes, ext] = object.fields(keys, findings)?;
    let id = id.required(findings, Node::id);
    Some(Conversation {
        actor: actor.optional(findings, Node::id),
        title: title.optional(findings, Node::text),
        start: start.required(findings, Node::id).unwrap_or_default(),
        nodes: nodes.present(findings).list(findings, node),
        ext: ext.optional(findings, Node::ext).unwrap_or_default(),
        damaged: findings.len() > before,
        id: id?,
    })
}

fn node(object: Node, findings: &mut Vec<Finding>) -> Option<model::Node> {
    #[rustfmt::skip]
    let keys = ["id", "speaker", "text", "next", "choices", "set", "emit", "lore", "ext"];
    let [id, speaker, text, next, choices, set, emit, lore, ext] = object.fields(keys, findings)?;
    let id = id.required(findings, Node::id);
    Some(model::Node {
        speaker: speaker.optional(findings, Node::id),
        text: text.required(findings, Node::text).unwrap_or_default(),
        next: next.optional(findings, Node::id),
        choices: choices.list(findings, choice),
        effects: effects(set, emit, findings),
        lore: lore.mark(findings),
        ext: ext.optional(findings, Node::ext).unwrap_or_default(),
        id: id?,
    })
}

fn choice(object: Node, findings: &mut Vec<Finding>) -> Option<Choice> {
    #[rustfmt::skip]
    let keys = ["text", "next", "condition", "show", "set", "emit", "once", "ext"];
    let [text, next, condition, show, set, emit, once, ext] = object.fields(keys, findings)?;
    Some(Choice {
        text: text.required(findings, Node::text).unwrap_or_default(),
        next: next.optional(findings, Node::id),
        condition: condition.optional(findings, Node::condition),
        show_disabled: show.optional(findings, shows_disabled) == Some(true),
        effects: effects(set, emit, findings),
        once: once.mark(findings),
        ext: ext.optional(findings, Node::ext).unwrap_or_default(),
    })
}

fn shows_disabled(value: Node) -> Parsed<bool> {
    match &*value.string()? {
        "hidden" => Ok(false),
        "disabled" => Ok(true),
        word => Err(error(
            value.span(),
            format!("{} is not a way to show a closed choice", quote(word)),
            one_of(word, ["hidden", "disabled"]),
        )),
    }
}

fn effects(set: Field, emit: Field, findings: &mut Vec<Finding>) -> Effects {
    Effects {
        set: set.list(findings, |object, findings| {
            let [flag, value] = object.fields(["flag", "value"], findings)?;
            Some(SetFlag {
                value: value.optional(findings, Node::scalar),
                flag: flag.required(findings, Node::id)?,
            })
        }),
        emit: emit.list(findings, |object, findings| {
            let [event, payload] = object.fields(["event", "payload"], findings)?;
            Some(Emit {
                payload: payload.optional(findings, Node::map).unwrap_or_default(),
                event: event.required(findings, Node::id)?,
            })
        }),
    }
}

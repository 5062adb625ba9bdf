//! The Ink tags that carry what only the dialogue model has.

use oqf_build::model::{Choice, Node};

use crate::story::flow::Flow;
use crate::story::notation::{read_ext, read_speakers, read_tag_value, text};

fn parts(tag: &str) -> (&str, String) {
    let (name, value) = tag.split_once(':').unwrap_or((tag, ""));
    (name.trim(), read_tag_value(value))
}

/// Applies a tag that stands above a knot's first line, if it is about the conversation.
pub fn of_conversation(flow: &mut Flow, tag: &str) -> bool {
    let conversation = &mut flow.conversations[flow.conversation].0;
    match parts(tag) {
        ("conversation", id) if !id.is_empty() => conversation.id = text(id),
        ("actor", id) if !id.is_empty() => conversation.actor = Some(text(id)),
        ("title", title) => conversation.title = Some(text(title)),
        ("ext", spelt) => return read_ext(&spelt, &mut conversation.ext).is_some(),
        _ => return false,
    }
    true
}

pub fn of_document(flow: &mut Flow, tag: &str) -> bool {
    let (name, speakers) = parts(tag);
    let is_known = name == "oqf_speakers";
    if is_known {
        flow.speakers.extend(read_speakers(&speakers));
    }
    is_known
}

pub fn of_node(node: &mut Node, tag: &str) -> bool {
    match parts(tag) {
        ("node", id) if !id.is_empty() => node.id = text(id),
        ("speaker", id) if !id.is_empty() => node.speaker = Some(text(id)),
        ("lore", value) if value.is_empty() => node.lore = true,
        ("ext", spelt) => return read_ext(&spelt, &mut node.ext).is_some(),
        _ => return false,
    }
    true
}

pub fn of_choice(choice: &mut Choice, tag: &str) -> bool {
    match parts(tag) {
        ("disabled", value) if value.is_empty() => choice.show_disabled = true,
        ("ext", spelt) => return read_ext(&spelt, &mut choice.ext).is_some(),
        _ => return false,
    }
    true
}

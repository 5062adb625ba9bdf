//! Writes dialogue as Yarn Spinner: a Yarn node for each node.

use std::collections::{HashMap, HashSet};

use oqf_build::model::{Choice, Conversation, Dialogue, Effects, Node, Text};

use crate::story::export::{Identifiers, Syntax, escape_marks, verified};
use crate::story::notation::{write_ext, write_map, write_speakers, write_tag_value};
use crate::write::Spelt;
use crate::write::cell::protect;

const SYNTAX: Syntax = Syntax {
    sigil: "$",
    string: |text| format!("\"{}\"", protect(text, "\"")),
};

pub fn write(document: &Dialogue) -> Spelt<String> {
    verified(document, script, super::read)
}

fn script(document: &Dialogue) -> String {
    let mut lines = Vec::new();
    // Inside the first node: Yarn Spinner for Rust rejects a comment at the top of a file.
    let speakers = Some(write_speakers(&document.speakers)).filter(|list| !list.is_empty());
    let mut speakers = speakers.map(|list| format!("// oqf-speakers: {list}"));
    let mut identifiers = Identifiers::default();
    for conversation in &document.conversations {
        let title = |node: &Node| {
            let whole = format!("{}_{}", conversation.id.value, node.id.value);
            identifiers.fresh(&whole, &HashSet::new())
        };
        let titles: Vec<_> = conversation.nodes.iter().map(title).collect();
        let ids = conversation.nodes.iter().map(|node| node.id.as_str());
        let by_id: HashMap<_, _> = ids.zip(&titles).collect();
        let jump = |next: &Option<Text>| match next.as_ref().and_then(|id| by_id.get(id.as_str())) {
            Some(title) => format!("<<jump {title}>>"),
            None => "<<stop>>".to_owned(),
        };
        for (node, title) in conversation.nodes.iter().zip(&titles) {
            lines.push(format!("title: {title}"));
            lines.extend(headers(conversation, node));
            lines.push("---".to_owned());
            lines.extend(speakers.take());
            lines.extend(effects(&node.effects));
            lines.extend((!node.text.is_empty()).then(|| spoken(node)));
            for choice in &node.choices {
                lines.push(option(choice));
                let body = effects(&choice.effects).chain([jump(&choice.next)]);
                lines.extend(body.map(|line| format!("    {line}")));
            }
            lines.extend(node.choices.is_empty().then(|| jump(&node.next)));
            lines.push("===\n".to_owned());
        }
    }
    lines.join("\n")
}

fn headers(conversation: &Conversation, node: &Node) -> impl Iterator<Item = String> {
    let is_start = node.id == conversation.start;
    let of_start = |value: Option<String>| value.filter(|_| is_start);
    let owned = |text: &Option<Text>| text.as_ref().map(|text| text.value.clone());
    let tags = [("oqf_start", is_start), ("lore", node.lore)];
    let tags: Vec<_> = tags.iter().filter(|tag| tag.1).map(|tag| tag.0).collect();
    let headers = [
        ("tags", (!tags.is_empty()).then(|| tags.join(" "))),
        ("oqf_conversation", Some(conversation.id.value.clone())),
        ("oqf_actor", of_start(owned(&conversation.actor))),
        ("oqf_title", of_start(owned(&conversation.title))),
        (
            "oqf_conversation_ext",
            of_start(write_ext(&conversation.ext)),
        ),
        ("oqf_node", Some(node.id.value.clone())),
        // An empty one says that what stands before a colon is no speaker.
        (
            "oqf_speaker",
            owned(&node.speaker).or(node.text.contains(':').then(String::new)),
        ),
        ("oqf_ext", write_ext(&node.ext)),
    ];
    let present = headers
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)));
    present.map(|(name, value)| {
        format!("{name}: {}", write_tag_value(&value))
            .trim_end()
            .to_owned()
    })
}

fn words(text: &str) -> String {
    escape_marks(text, "{}[]#", &["//", "<<", "->", "=>"])
}

fn spoken(node: &Node) -> String {
    match &node.speaker {
        Some(speaker) => format!("{}: {}", words(speaker), words(&node.text)),
        None => words(&node.text),
    }
}

fn option(choice: &Choice) -> String {
    let guard = choice.condition.as_ref().map(|test| SYNTAX.condition(test));
    let mut parts = vec!["->".to_owned(), words(&choice.text)];
    parts.extend(match (choice.once, guard) {
        (true, Some(guard)) => Some(format!("<<once if {guard}>>")),
        (true, None) => Some("<<once>>".to_owned()),
        (false, guard) => guard.map(|guard| format!("<<if {guard}>>")),
    });
    parts.extend(choice.show_disabled.then(|| "#oqf_disabled".to_owned()));
    // A tag, since Yarn would evaluate the braces of a map inside a command.
    let ext = write_ext(&choice.ext).map(|ext| write_tag_value(&ext).replace(' ', "%20"));
    parts.extend(ext.map(|ext| format!("#oqf_ext:{ext}")));
    parts.join(" ")
}

fn effects(Effects { set, emit }: &Effects) -> impl Iterator<Item = String> {
    let sets = set.iter().map(|set| SYNTAX.set(set));
    let sets = sets.map(|(name, value)| format!("<<set {name} to {value}>>"));
    sets.chain(emit.iter().map(|emit| {
        let [event, payload] =
            [&emit.event.value, &write_map(&emit.payload)].map(|text| (SYNTAX.string)(text));
        format!("<<oqf_emit {event} {payload}>>")
    }))
}

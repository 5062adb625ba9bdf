//! Writes dialogue as Ink: a knot for each conversation and a stitch for each node.

use std::collections::{BTreeMap, HashMap, HashSet};

use oqf_build::model::{Choice, Conversation, Dialogue, Effects, Expr, Node, Text};

use crate::story::export::{Identifiers, Syntax, escape_marks, verified};
use crate::story::notation::{
    read_identifier, word, write_ext, write_identifier, write_map, write_speakers, write_tag_value,
};
use crate::write::Spelt;

const MARKS: &[&str] = &["//", "/*", "->", "<>", "<-"];
const SYNTAX: Syntax = Syntax {
    sigil: "",
    string: |text| format!("\"{}\"", escape_marks(text, "\"{}#|", MARKS)),
};
const STATEMENTS: [&str; 6] = ["VAR", "CONST", "LIST", "INCLUDE", "EXTERNAL", "TODO"];
const RESERVED: &str = "END DONE true false not return else temp function oqf_emit oqf_event \
                        oqf_payload CHOICE_COUNT TURNS TURNS_SINCE RANDOM SEED_RANDOM READ_COUNT \
                        MIN MAX POW FLOOR CEILING INT FLOAT";

pub fn write(document: &Dialogue) -> Spelt<String> {
    verified(document, script, |script| super::read(script, "", false))
}

fn script(document: &Dialogue) -> String {
    let mut lines = Vec::new();
    if !document.speakers.is_empty() {
        lines.push(tag("oqf_speakers", &write_speakers(&document.speakers)));
    }
    let variables = variables(document);
    lines.extend(
        variables
            .iter()
            .map(|(name, first)| format!("VAR {name} = {first}")),
    );
    lines.push("EXTERNAL oqf_emit(oqf_event, oqf_payload)".to_owned());

    let keywords = RESERVED
        .split_whitespace()
        .chain(STATEMENTS)
        .map(String::from);
    let mut reserved: HashSet<_> = keywords.chain(variables.into_keys()).collect();
    let mut knots = Identifiers::default();
    let names = document
        .conversations
        .iter()
        .map(|one| knots.fresh(&one.id, &reserved));
    let names: Vec<_> = names.collect();
    reserved.extend(knots.taken);
    for (conversation, name) in document.conversations.iter().zip(&names) {
        knot(&mut lines, conversation, name, &reserved);
    }
    lines.push("\n=== function oqf_emit(oqf_event, oqf_payload) ===\n~ return\n".to_owned());
    lines.join("\n")
}

/// Ink wants each variable declared, with a first value.
fn variables(document: &Dialogue) -> BTreeMap<String, &'static str> {
    let mut paths = Vec::new();
    for node in document.conversations.iter().flat_map(|one| &one.nodes) {
        let sets = node.all_effects().flat_map(|effects| &effects.set);
        paths.extend(sets.map(|set| format!("flag.{}", set.flag.value)));
        for condition in node.choices.iter().flat_map(|choice| &choice.condition) {
            condition.walk(&mut |part| {
                if let Expr::Var(path) = &part.value {
                    paths.push(path.clone());
                }
            });
        }
    }
    let first = |path: &str| match path.split('.').next() {
        Some("count" | "time" | "runs" | "streak") => "0",
        Some("step") => "\"locked\"",
        Some("quest") => "\"unseen\"",
        _ => "false",
    };
    paths
        .iter()
        .map(|path| (write_identifier(path), first(path)))
        .collect()
}

fn tag(name: &str, value: &str) -> String {
    format!("# {name}: {}", write_tag_value(value))
}

fn words(text: &str) -> String {
    let opens_statement =
        text.starts_with(['*', '+', '-', '=', '~', '(']) || STATEMENTS.contains(&word(text).0);
    let guard = if opens_statement { "\\" } else { "" };
    format!("{guard}{}", escape_marks(text, "{}[]#|", MARKS))
}

fn knot(
    lines: &mut Vec<String>,
    conversation: &Conversation,
    name: &str,
    reserved: &HashSet<String>,
) {
    let mut identifiers = Identifiers::default();
    let names = conversation
        .nodes
        .iter()
        .map(|node| identifiers.fresh(&node.id, reserved));
    let names: Vec<_> = names.collect();
    let ids = conversation.nodes.iter().map(|node| node.id.as_str());
    let stitches: HashMap<_, _> = ids.zip(&names).collect();
    let divert = |next: Option<&Text>| {
        let stitch = next.and_then(|next| stitches.get(next.as_str()));
        format!("-> {}", stitch.map_or("END", |stitch| stitch.as_str()))
    };

    lines.push(format!("\n=== {name} ==="));
    if read_identifier(name) != conversation.id.value {
        lines.push(tag("conversation", &conversation.id));
    }
    lines.extend(conversation.actor.iter().map(|actor| tag("actor", actor)));
    lines.extend(conversation.title.iter().map(|title| tag("title", title)));
    lines.extend(write_ext(&conversation.ext).map(|ext| tag("ext", &ext)));
    lines.push(divert(Some(&conversation.start)));
    for (node, name) in conversation.nodes.iter().zip(&names) {
        lines.push(format!("\n= {name}"));
        lines.extend(effects(&node.effects));
        lines.push(line(node, name));
        for choice in &node.choices {
            lines.push(offer(choice));
            let body = effects(&choice.effects).chain([divert(choice.next.as_ref())]);
            lines.extend(body.map(|line| format!("    {line}")));
        }
        if node.choices.is_empty() {
            lines.push(divert(node.next.as_ref()));
        }
    }
}

fn effects(Effects { set, emit }: &Effects) -> impl Iterator<Item = String> {
    let sets = set.iter().map(|set| SYNTAX.set(set));
    let sets = sets.map(|(name, value)| format!("~ {name} = {value}"));
    sets.chain(emit.iter().map(|emit| {
        let [event, payload] =
            [&emit.event.value, &write_map(&emit.payload)].map(|text| (SYNTAX.string)(text));
        format!("~ oqf_emit({event}, {payload})")
    }))
}

fn line(node: &Node, stitch: &str) -> String {
    let mut parts = vec![words(&node.text)];
    // Without text, it is the tag that makes a node of the stitch.
    if node.text.is_empty() || read_identifier(stitch) != node.id.value {
        parts.push(tag("node", &node.id));
    }
    parts.extend(node.speaker.iter().map(|speaker| tag("speaker", speaker)));
    parts.extend(node.lore.then(|| "# lore".to_owned()));
    parts.extend(write_ext(&node.ext).map(|ext| tag("ext", &ext)));
    parts.join(" ").trim_start().to_owned()
}

fn offer(choice: &Choice) -> String {
    let mut parts = vec![words(&choice.text)];
    parts.extend(choice.show_disabled.then(|| "# disabled".to_owned()));
    parts.extend(write_ext(&choice.ext).map(|ext| tag("ext", &ext)));
    let guard = choice.condition.as_ref().map(|test| SYNTAX.condition(test));
    let guard = guard.map_or(String::new(), |guard| format!("{{{guard}}} "));
    let bullet = if choice.once { '*' } else { '+' };
    // Ink takes a choice with nothing in its brackets for a fallback.
    format!("{bullet} {guard}[{:1}]", parts.join(" "))
}

//! Reads Yarn Spinner: cuts a script into nodes, and reads their headers.

mod body;
mod line;
mod nesting;
mod write;

use std::collections::HashMap;

use oqf_build::model::Conversation;
pub use write::write;

use super::flow::Flow;
use super::link::{Dialect, link};
use super::notation::{read_ext, read_identifier, read_speakers, read_tag_value, text};
use super::{Fatal, Imported};

const DIALECT: Dialect = Dialect {
    jump: "jump",
    crossing: "cross-node-jump",
    crossing_help: "give both nodes the same `oqf_conversation`",
    declaration: "declare",
    tidy: str::to_owned,
};

/// A line of the script, and its number.
type Line<'a> = (usize, &'a str);

/// One Yarn node.
#[derive(Default)]
struct Passage<'a> {
    /// Line, name and value. A tag `name=value` or `name` is here as the header `#name`.
    headers: Vec<(usize, String, &'a str)>,
    /// The line of the `---`.
    line: usize,
    body: Vec<Line<'a>>,
}

impl<'a> Passage<'a> {
    fn add_header(&mut self, line: usize, name: &str, value: &'a str) {
        // A title or an actor may hold `//`; what Yarn itself reads may not.
        let bare = value.split("//").next().unwrap_or(value).trim();
        match name {
            "tags" => self.headers.extend(bare.split_whitespace().map(|tag| {
                let (name, value) = tag.split_once('=').unwrap_or((tag, ""));
                (line, format!("#{}", name.trim_start_matches('#')), value)
            })),
            "title" => self.headers.push((line, name.to_owned(), bare)),
            _ => self.headers.push((line, name.to_owned(), value.trim())),
        }
    }

    fn header(&self, names: &[&str]) -> Option<&'a str> {
        let named = |name: &str| self.headers.iter().find(|header| header.1 == name);
        names.iter().find_map(|name| Some(named(name)?.2))
    }
}

pub fn read(source: &str) -> Result<Imported, Fatal> {
    let mut flow = Flow::new();
    flow.effects_follow_lines = true;
    let passages = passages(source, &mut flow)?;
    let names = line::Names::new(&flow.speakers);
    let mut conversations = HashMap::new();
    let mut unnamed = None;
    for passage in &passages {
        let title = passage.header(&["title"]).filter(|title| !title.is_empty());
        let title = title.ok_or(Fatal::new(passage.line, "this node has no `title:`"))?;
        let id = match passage.header(&["oqf_conversation", "#oqf_conversation"]) {
            Some(id) => read_tag_value(id),
            None => unnamed.get_or_insert(read_identifier(title)).clone(),
        };
        flow.end_block();
        flow.warnings.line = passage.line;
        flow.conversation = *conversations.entry(id.clone()).or_insert_with(|| {
            flow.begin_conversation(Conversation {
                id: text(&id),
                ..Conversation::default()
            });
            flow.conversation
        });
        let whole = read_identifier(title);
        let own = whole
            .strip_prefix(&format!("{id}_"))
            .filter(|own| !own.is_empty());
        if !flow.label(title.to_owned(), own.unwrap_or(&whole).to_owned()) {
            let message = format!("there are two nodes called `{title}`");
            return Err(Fatal::new(passage.line, message));
        }
        for (line, name, value) in &passage.headers {
            flow.warnings.line = *line;
            apply_header(&mut flow, name, &read_tag_value(value));
        }
        let speaker = passage
            .header(&["oqf_speaker", "#speaker"])
            .map(read_tag_value);
        flow.pending.speaker = speaker.as_deref().filter(|id| !id.is_empty()).map(text);
        body::read(&mut flow, &passage.body, &names, speaker.as_deref())?;
    }
    Ok(link(flow, &DIALECT))
}

fn apply_header(flow: &mut Flow, name: &str, value: &str) {
    let conversation = &mut flow.conversations[flow.conversation].0;
    match name {
        "title" | "oqf_conversation" | "#oqf_conversation" | "oqf_speaker" | "#speaker" => {}
        "oqf_node" => flow.pending.id = text(value),
        "oqf_actor" => conversation.actor = Some(text(value)),
        "oqf_title" => conversation.title = Some(text(value)),
        "oqf_conversation_ext" if read_ext(value, &mut conversation.ext).is_some() => {}
        "oqf_ext" if read_ext(value, &mut flow.pending.ext).is_some() => {}
        "#oqf_start" => flow.start_here(),
        "#lore" => flow.pending.lore = true,
        _ => match name.strip_prefix('#') {
            Some(tag) => flow.warnings.dropped("tag", tag),
            None => flow.warnings.dropped("header", name),
        },
    }
}

fn passages<'a>(source: &'a str, flow: &mut Flow) -> Result<Vec<Passage<'a>>, Fatal> {
    let mut passages = Vec::new();
    let mut passage = Passage::default();
    for (number, raw) in (1..).zip(source.lines()) {
        flow.warnings.line = number;
        let line = raw.trim();
        if let Some(comment) = line.strip_prefix("//") {
            let speakers = comment.trim().strip_prefix("oqf-speakers:");
            flow.speakers
                .extend(speakers.into_iter().flat_map(read_speakers));
            passage
                .body
                .extend((passage.line > 0).then_some((number, raw)));
        } else if line.starts_with("===") {
            if passage.line == 0 {
                return Err(Fatal::new(
                    number,
                    "this node has no `---` after its headers",
                ));
            }
            passages.push(std::mem::take(&mut passage));
        } else if passage.line > 0 {
            if line.starts_with("---") {
                let message = "the node before this one does not end with `===`";
                return Err(Fatal::new(number, message));
            }
            passage.body.push((number, raw));
        } else if line.starts_with("---") {
            passage.line = number;
        } else if let Some((name, value)) = line.split_once(':').filter(|_| !line.starts_with('#'))
        {
            passage.add_header(number, name.trim(), value);
        } else if !line.is_empty() {
            flow.warnings.dropped("stray-content", line);
        }
    }
    match passage.headers.first() {
        _ if passage.line > 0 => Err(Fatal::new(
            passage.line,
            "this node does not end with `===`",
        )),
        Some(header) => Err(Fatal::new(
            header.0,
            "this node has no `---` after its headers",
        )),
        None => Ok(passages),
    }
}

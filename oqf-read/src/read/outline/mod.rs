//! The outline spelling, whose grammar is in docs/outline.md.

mod cells;
mod cursor;
mod effects;
mod goal;
mod habits;
mod head;
mod lex;
mod mistakes;
mod names;
mod phrases;
pub mod plain;
#[cfg(test)]
mod tests;
mod values;
mod world;

use std::collections::HashSet;

use self::cells::Cells;
use self::cursor::Cursor;
use self::lex::{Kind, Lexer};
pub use self::names::Record;
use crate::finding::Finding;
use crate::model::{Document, Effect, Entry, FileId, Quest, Span, Take, Text};
use crate::parse_error::{Parsed, error, is_flooded};
use crate::read::is_past_limits;

/// Reads an outline. `stem` names its quest if it has no `quest` line.
pub fn read(text: &str, file: FileId, stem: &str, findings: &mut Vec<Finding>) -> Document {
    read_at(text, file, None, stem, findings)
}

/// Reads records that the extension data at `origin` holds.
pub fn read_carried(text: &str, origin: Span, findings: &mut Vec<Finding>) -> Document {
    read_at(text, origin.file, Some(origin), "", findings)
}

/// Reads the value of a `takes` cell, which extension data holds.
pub fn carried_takes(text: &Text) -> Parsed<Vec<Take>> {
    carried_value(text, "takes", |cursor| cursor.takes())
}

/// Likewise for `sets`.
pub fn carried_sets(text: &Text) -> Parsed<Vec<Effect>> {
    carried_value(text, "sets", |cursor| cursor.effects())
}

fn carried_value<T>(text: &Text, cell: &str, read: fn(&mut Cursor) -> Parsed<T>) -> Parsed<T> {
    let (mut lexer, mut tokens) = (Lexer::new(text), Vec::new());
    let help = mistakes::example(cell);
    if !lexer.record(&mut tokens) || lexer.record(&mut Vec::new()) {
        return Err(error(
            text.span,
            format!("expected the value of `{cell}`, on one line"),
            help,
        ));
    }
    let mut cursor = Cursor {
        text,
        file: text.span.file,
        origin: Some(text.span),
        tokens: &tokens,
        at: 0,
    };
    let value = read(&mut cursor).and_then(|value| match cursor.peek().kind {
        Kind::End => Ok(value),
        _ => Err(cursor.expected("a comma").into()),
    });
    value.map_err(|mut fault| {
        fault.help.get_or_insert(help);
        fault
    })
}

fn read_at(
    text: &str,
    file: FileId,
    origin: Option<Span>,
    stem: &str,
    findings: &mut Vec<Finding>,
) -> Document {
    let mut reader = Reader {
        document: Document::default(),
        stem,
        headless: None,
    };
    let (mut lexer, mut tokens) = (Lexer::new(text), Vec::new());
    let mut is_empty = true;
    while lexer.record(&mut tokens) && !is_flooded(findings) {
        is_empty = false;
        let cursor = Cursor {
            text,
            file,
            origin,
            tokens: &tokens,
            at: 0,
        };
        let uncommented = habits::without_slashed_comments(&cursor, findings);
        let cursor = match &uncommented {
            Some(tokens) if tokens.len() == 1 => continue,
            Some(tokens) => Cursor { tokens, ..cursor },
            None => cursor,
        };
        reader.record(Cells { cursor, findings });
        let quests = &reader.document.quests;
        if is_past_limits(quests, quests.last()) {
            break;
        }
    }
    if is_empty {
        let start = origin.unwrap_or(Span::new(file, 0, 0));
        let help = "write a step, such as `greet  start step  outcome: done`, or delete the file";
        findings.push(Finding::parse_error(start, "this file holds no quest").help(help));
    }
    declare_what_is_named(&mut reader.document);
    reader.document
}

/// The offset of each comment's `#`.
pub fn comment_starts(text: &str) -> Vec<usize> {
    let (mut lexer, mut tokens) = (Lexer::new(text), Vec::new());
    while lexer.record(&mut tokens) {}
    lexer.comments
}

#[derive(Default)]
struct Reader<'a> {
    document: Document,
    stem: &'a str,
    /// The first record of a quest that has no `quest` line.
    headless: Option<Span>,
}

impl Reader<'_> {
    fn record(&mut self, mut cells: Cells) {
        let faults = cells.findings.len();
        let first = cells.cursor.span(cells.cursor.peek());
        let (record, id) = cells.cursor.head();
        if record == Record::Quest {
            self.refuse_headless(first, cells.findings);
        }
        let (lists, world) = (&mut self.document.dictionaries, &mut self.document.world);
        match (record, id) {
            (Record::Quest, Ok(id)) => self.document.quests.push(cells.quest(id)),
            (Record::Step, Ok(id)) => self.quest(first).steps.push(cells.step(id)),
            (Record::Reward, Ok(id)) => self.quest(first).rewards.push(cells.reward(id)),
            (Record::Param, Ok(id)) => self.quest(first).params.push(cells.param(id)),
            (Record::Actor, Ok(id)) => lists.actors.push(cells.entry(record, id)),
            (Record::Location, Ok(id)) => lists.locations.push(cells.entry(record, id)),
            (Record::Item, Ok(id)) => lists.items.push(cells.entry(record, id)),
            (Record::Tag, Ok(id)) => lists.tags.push(cells.entry(record, id)),
            (
                Record::Flag | Record::Counter | Record::Game | Record::Never | Record::Possible,
                Ok(word),
            ) => world.extend(cells.world_record(record, word)),
            (Record::Outline, Ok(version)) if version.value == "1" => {
                cells.entry(record, version);
            }
            (Record::Outline, Ok(version)) => {
                let message = format!("this is an outline of version {}", version.value);
                let help = "this release reads version 1; a newer one may read this file";
                cells
                    .findings
                    .push(Finding::parse_error(version.span, message).help(help));
            }
            (_, Err(mut finding)) => {
                finding.help.get_or_insert_with(|| {
                    "a line in the first column opens with a step's id, or with `quest ID` or the \
                     like"
                        .into()
                });
                cells.findings.push(*finding);
                if record == Record::Quest {
                    let guess = cells.cursor.tokens[1];
                    let id = Text::new(cells.cursor.words(guess), cells.cursor.span(guess));
                    self.document.quests.push(new_quest(id));
                }
            }
        }
        if cells.findings.len() > faults {
            match record {
                Record::Tag | Record::Outline => {}
                _ if record.takes_ext() => self.quest(first).damaged = true,
                _ => self.document.lost_world = true,
            }
        }
    }

    /// The latest quest, which is the file's own if there has been no `quest` line.
    fn quest(&mut self, record: Span) -> &mut Quest {
        let quests = &mut self.document.quests;
        if quests.is_empty() {
            self.headless = Some(record);
            let span = Span {
                end: record.start,
                ..record
            };
            quests.push(new_quest(Text::new(self.stem.replace('-', "_"), span)));
        }
        let last = quests.len() - 1;
        &mut quests[last]
    }

    fn refuse_headless(&mut self, header: Span, findings: &mut Vec<Finding>) {
        let Some(record) = self.headless.take() else {
            return;
        };
        if !std::mem::replace(&mut self.document.quests[0].damaged, true) {
            findings.push(
                Finding::parse_error(record, "this belongs to no quest")
                    .label(header, "the file's first quest starts here")
                    .help("move it below a `quest` line, or put one above it"),
            );
        }
    }
}

fn new_quest(id: Text) -> Quest {
    Quest {
        title: id.clone(),
        id,
        version: 1,
        ..Quest::default()
    }
}

fn declare_what_is_named(document: &mut Document) {
    let (mut actors, mut locations, mut tags) = (Vec::new(), Vec::new(), Vec::new());
    for quest in &document.quests {
        tags.extend(&quest.tags);
        for step in &quest.steps {
            actors.extend(&step.actors);
            locations.extend(step.location.as_deref());
        }
    }
    let lists = &mut document.dictionaries;
    declare(&mut lists.actors, &actors);
    declare(&mut lists.locations, &locations);
    declare(&mut lists.tags, &tags);
}

fn declare(entries: &mut Vec<Entry>, named: &[&Text]) {
    let mut known: HashSet<&str> = entries.iter().map(|entry| entry.id.as_str()).collect();
    let new = named.iter().filter(|id| known.insert(id.as_str()));
    let new: Vec<_> = new.map(|&id| id.clone()).collect();
    entries.extend(new.into_iter().map(|id| Entry::new(id, None)));
}

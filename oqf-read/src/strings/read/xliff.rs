//! XLIFF 1.2. Only the `source` and `target` directly inside a `trans-unit` count.

use std::fmt::Display;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Entry, Source, Table, fault};
use crate::model::{Span, Text};
use crate::parse_error::Parsed;

#[derive(Default)]
struct Walk {
    table: Table,
    /// The start tags that are not closed yet.
    open: Vec<Span>,
    /// The unit being read, and how many tags are open around it.
    unit: Option<(Entry, usize)>,
    /// The source or target being read.
    text: Option<Text>,
}

pub(super) fn read(source: Source) -> Parsed<Table> {
    let mut reader = Reader::from_str(source.text);
    let mut walk = Walk::default();
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event();
        let span = source.span(start..reader.buffer_position() as usize);
        match event.map_err(malformed(span))? {
            Event::Start(tag) => walk.start(&tag, span)?,
            Event::Empty(tag) => {
                walk.start(&tag, span)?;
                walk.end(tag.local_name().as_ref(), span);
            }
            Event::End(tag) => walk.end(tag.local_name().as_ref(), span),
            Event::Text(text) => walk.push(&text.xml10_content()),
            Event::CData(text) => walk.push(&text.xml10_content()),
            Event::GeneralRef(_) => {
                let reference = &source.text[start..span.end as usize];
                walk.push(&unescape(reference).map_err(malformed(span))?);
            }
            Event::Eof => break,
            _ => {}
        }
    }
    match walk.open.pop() {
        Some(tag) => Err(fault(tag, "this tag is never closed")),
        None if walk.table.end == 0 => {
            let message = "an XLIFF file has a `<body>` inside `<xliff>` and `<file>`";
            Err(fault(source.span(0..0), message))
        }
        None => Ok(walk.table),
    }
}

impl Walk {
    fn start(&mut self, tag: &BytesStart, span: Span) -> Parsed<()> {
        let depth = self.open.len();
        self.open.push(span);
        match (tag.local_name().as_ref(), &mut self.unit) {
            ("xliff", None) => {
                let version = attribute(tag, "version", span)?;
                if let Some(version) = version.filter(|version| !version.starts_with("1.")) {
                    let message = format!("this is XLIFF {version}; save it as XLIFF 1.2");
                    return Err(fault(span, message));
                }
            }
            ("trans-unit", None) => {
                let id = attribute(tag, "id", span)?;
                let id = id.ok_or_else(|| fault(span, "this unit has no `id`"))?;
                let entry = Entry {
                    key: Text::new(id, span),
                    untranslated: true,
                    ..Entry::default()
                };
                self.unit = Some((entry, depth));
            }
            (name @ ("source" | "target"), Some((entry, around))) if depth == *around + 1 => {
                if name == "target" {
                    let state = attribute(tag, "state", span)?;
                    entry.needs_review = state.is_some_and(|state| state.starts_with("needs-"));
                    entry.review_mark = span;
                }
                self.text = Some(Text::new("", span));
            }
            _ => {}
        }
        Ok(())
    }

    fn push(&mut self, piece: &str) {
        if let Some(text) = &mut self.text {
            text.value.push_str(piece);
        }
    }

    fn end(&mut self, name: &str, span: Span) {
        self.open.pop();
        let depth = self.open.len();
        match &mut self.unit {
            None if name == "body" => self.table.end = span.start as usize,
            Some((_, around)) if depth == *around => {
                let entry = self.unit.take().map(|(entry, _)| entry);
                let with_source = entry.filter(|entry| entry.source.is_some());
                self.table.entries.extend(with_source);
            }
            Some((entry, around)) if depth == *around + 1 => {
                let Some(mut text) = self.text.take() else {
                    return;
                };
                text.span.end = span.end;
                if name == "target" {
                    entry.untranslated = text.is_empty();
                    entry.target = Some(text);
                } else {
                    entry.source = Some(text);
                }
            }
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart, name: &str, span: Span) -> Parsed<Option<String>> {
    let Some(found) = tag.try_get_attribute(name).map_err(malformed(span))? else {
        return Ok(None);
    };
    let value = found.normalized_value(XmlVersion::Explicit1_0);
    Ok(Some(value.map_err(malformed(span))?.into_owned()))
}

fn malformed<E: Display>(span: Span) -> impl Fn(E) -> Box<crate::finding::Finding> {
    move |error| fault(span, format!("this is not well-formed XML: {error}"))
}

//! XLIFF 1.2. Only the `source` and `target` directly inside a `trans-unit` count.

use std::fmt::Display;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::inline::{Code, Content};
use super::{Entry, Source, Table, fault};
use crate::model::{Span, Text};
use crate::parse_error::Parsed;

#[derive(Default)]
struct Walk {
    table: Table,
    /// The start tags that are not closed yet.
    open: Vec<Open>,
    unit: Option<Unit>,
    /// The source or target being read.
    content: Option<Content>,
    /// The inline code being read, and how many tags are open around it.
    code: Option<(Code, usize)>,
}

struct Open {
    tag: Span,
    /// By its own `xml:space`, or an enclosing tag's.
    keeps_spaces: bool,
}

#[derive(Default)]
struct Unit {
    entry: Entry,
    /// How many tags are open around it.
    depth: usize,
    source: Option<Content>,
    target: Option<Content>,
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
                walk.end(tag.local_name().as_ref(), span)?;
            }
            Event::End(tag) => walk.end(tag.local_name().as_ref(), span)?,
            Event::Text(text) => walk.push(&text.xml10_content(), true),
            Event::CData(text) => walk.push(&text.xml10_content(), false),
            Event::GeneralRef(_) => {
                let reference = &source.text[start..span.end as usize];
                walk.push(&unescape(reference).map_err(malformed(span))?, false);
            }
            Event::Eof => break,
            _ => {}
        }
    }
    match walk.open.pop() {
        Some(open) => Err(fault(open.tag, "this tag is never closed")),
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
        let keeps_spaces = match attribute(tag, "xml:space", span)? {
            Some(own) => own == "preserve",
            None => self.keeps_spaces(),
        };
        self.open.push(Open {
            tag: span,
            keeps_spaces,
        });
        match (tag.local_name().as_ref(), &mut self.unit) {
            ("xliff", None) => {
                let version = attribute(tag, "version", span)?;
                if let Some(version) = version.filter(|version| !version.starts_with("1.")) {
                    let message = format!("this is XLIFF {version}; save it as XLIFF 1.2");
                    return Err(fault(span, message));
                }
            }
            ("trans-unit", None) => {
                let entry = Entry {
                    key: Text::new(key_of(tag, span)?, span),
                    ..Entry::default()
                };
                self.unit = Some(Unit {
                    entry,
                    depth,
                    ..Unit::default()
                });
            }
            (name @ ("source" | "target"), Some(unit)) if depth == unit.depth + 1 => {
                if name == "target" {
                    let state = attribute(tag, "state", span)?.unwrap_or_default();
                    let entry = &mut unit.entry;
                    // Tools fill a new target with a copy of the source.
                    entry.untranslated = state == "new" || state == "needs-translation";
                    entry.needs_review = state.starts_with("needs-") && !entry.untranslated;
                    entry.review_mark = span;
                }
                self.content = Some(Content::new(span));
            }
            (name @ ("bpt" | "ept" | "it" | "ph" | "x" | "bx" | "ex"), _)
                if self.content.is_some() && self.code.is_none() =>
            {
                let is_break = attribute(tag, "ctype", span)?.is_some_and(|kind| kind == "lb");
                let equivalent = attribute(tag, "equiv-text", span)?;
                let code = Code {
                    markup: Text::new("", span),
                    stands_for: equivalent.or(is_break.then(|| "\n".to_owned())),
                    is_formatting: name != "ph",
                };
                self.code = Some((code, depth));
            }
            _ => {}
        }
        Ok(())
    }

    fn keeps_spaces(&self) -> bool {
        self.open.last().is_some_and(|open| open.keeps_spaces)
    }

    /// `is_bare`: it was written as it is, and neither as a reference nor as CDATA.
    fn push(&mut self, piece: &str, is_bare: bool) {
        let may_be_layout = is_bare && !self.keeps_spaces();
        match (&mut self.code, &mut self.content) {
            (Some((code, _)), _) => code.markup.value.push_str(piece),
            (None, Some(content)) => content.push_words(piece, may_be_layout),
            (None, None) => {}
        }
    }

    fn end(&mut self, name: &str, span: Span) -> Parsed<()> {
        self.open.pop();
        let depth = self.open.len();
        if let Some((mut code, _)) = self.code.take_if(|(_, around)| *around == depth)
            && let Some(content) = &mut self.content
        {
            code.markup.span.end = span.end;
            content.push_code(code);
        } else if let Some(unit) = self.unit.take_if(|unit| unit.depth == depth) {
            self.table.entries.extend(unit.finish()?);
        } else if let Some(unit) = &mut self.unit {
            if let Some(mut content) = self.content.take_if(|_| depth == unit.depth + 1) {
                content.span.end = span.end;
                match name {
                    "target" => unit.target = Some(content),
                    _ => unit.source = Some(content),
                }
            }
        } else if name == "body" {
            self.table.end = span.start as usize;
        }
        Ok(())
    }
}

impl Unit {
    fn finish(self) -> Parsed<Option<Entry>> {
        let (mut entry, Some(source)) = (self.entry, self.source) else {
            return Ok(None);
        };
        let original = source.original();
        entry.source = Some(source.text(&original)?.0);
        if let Some(target) = self.target {
            let (text, codes) = target.text(&original)?;
            (entry.target, entry.codes) = (Some(text), codes);
        }
        entry.untranslated |= entry.target.as_ref().is_none_or(|text| text.is_empty());
        Ok(Some(entry))
    }
}

/// Tools that number the units move the key to `resname`. Others put a caption there, and leave the
/// key, with its dots, as the `id`.
fn key_of(tag: &BytesStart, span: Span) -> Parsed<String> {
    let is_dotted = |name: &str| name.starts_with(char::is_alphabetic) && name.contains('.');
    let name = attribute(tag, "resname", span)?.filter(|name| !name.is_empty());
    match (attribute(tag, "id", span)?, name) {
        (Some(id), Some(name)) if is_dotted(&id) && (!name.contains('.') || name.contains(' ')) => {
            Ok(id)
        }
        (_, Some(key)) | (Some(key), None) => Ok(key),
        (None, None) => Err(fault(span, "this unit has no `id`")),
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

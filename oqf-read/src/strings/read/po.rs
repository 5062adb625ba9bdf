//! gettext catalogues without plural forms.
//!
//! Read here because merging must edit a translator's file in place, and the PO libraries give
//! no places and forget some kinds of comment.

use super::{Entry, Source, Table, fault};
use crate::model::{Span, Text};
use crate::parse_error::Parsed;

const KEYWORDS: [&str; 3] = ["msgctxt", "msgid", "msgstr"];
const ID: usize = 1;
const TRANSLATION: usize = 2;

/// An entry, as far as it has been read.
#[derive(Default)]
struct Draft {
    /// By position in [`KEYWORDS`].
    fields: [Option<Text>; 3],
    latest: Option<usize>,
    fuzzy: bool,
    /// The end of the entry's flags, else the start of its first keyword.
    mark: Option<Span>,
}

pub(super) fn read(source: Source) -> Parsed<Table> {
    let mut entries = Vec::new();
    let mut draft = Draft::default();
    let mut next = 0;
    for whole in source.text.split_inclusive(['\n', '\r']) {
        let line = whole.trim();
        let start = next + whole.len() - whole.trim_start().len();
        next += whole.len();
        if line.is_empty() {
            continue;
        }
        let end = start + line.len();
        let span = source.span(start..end);
        if !line.starts_with('"') && draft.latest == Some(TRANSLATION) {
            entries.extend(std::mem::take(&mut draft).finish()?);
        }
        if let Some(flags) = line.strip_prefix("#,") {
            draft.fuzzy |= flags.split(',').any(|flag| flag.trim() == "fuzzy");
            draft.mark = Some(source.span(end..end));
        } else if line.starts_with("#~") && draft.latest.is_none() {
            // The flags above an obsolete entry are its own.
            draft = Draft::default();
        } else if !line.starts_with('#') {
            let (keyword, string) = line.split_at(line.find('"').unwrap_or(line.len()));
            let string_span = source.span(end - string.len()..end);
            draft.mark.get_or_insert(source.span(start..start));
            let field = draft.field(keyword.trim_end(), span, string_span)?;
            unquote(string, &mut field.value).map_err(|message| fault(span, message))?;
            field.span.end = span.end;
        }
    }
    entries.extend(draft.finish()?);
    Ok(Table {
        entries,
        end: source.text.len(),
        ..Table::default()
    })
}

impl Draft {
    /// The field that a line opens or, with no keyword, continues.
    fn field(&mut self, keyword: &str, line: Span, string: Span) -> Parsed<&mut Text> {
        let opened = KEYWORDS.iter().position(|known| *known == keyword);
        let index = match (opened, self.latest) {
            (None, Some(latest)) if keyword.is_empty() => latest,
            (None, _) if keyword.starts_with("msgid_plural") || keyword.starts_with("msgstr[") => {
                return Err(fault(line, "plural forms have no place in a string table"));
            }
            (None, _) => {
                let message = "expected `msgctxt`, `msgid` or `msgstr` before a string in \
                               straight double quotes";
                return Err(fault(line, message));
            }
            (Some(first @ 0..=ID), None) => first,
            (Some(index), Some(latest)) if index == latest + 1 => index,
            (Some(_), latest) => {
                let due = KEYWORDS[latest.map_or(ID, |latest| latest + 1)];
                return Err(fault(line, format!("expected `{due}` before this line")));
            }
        };
        self.latest = Some(index);
        Ok(self.fields[index].get_or_insert(Text::new("", string)))
    }

    fn finish(self) -> Parsed<Option<Entry>> {
        let (key, source, target) = match self.fields {
            [Some(key), Some(id), Some(target)] => (key, Some(id), target),
            [None, Some(id), Some(target)] if !id.is_empty() => (id, None, target),
            // The header, or nothing but comments.
            [None, _, Some(_)] | [None, None, None] => return Ok(None),
            [_, Some(last), None] | [Some(last), None, _] => {
                return Err(fault(last.span, "this entry ends before its `msgstr`"));
            }
        };
        Ok(Some(Entry {
            key,
            source,
            untranslated: self.fuzzy || target.is_empty(),
            target: Some(target),
            needs_review: self.fuzzy,
            review_mark: self.mark.unwrap_or_default(),
            codes: Vec::new(),
        }))
    }
}

/// Appends what a quoted string holds.
fn unquote(string: &str, value: &mut String) -> Result<(), String> {
    let mut chars = string.chars().skip(1);
    while let Some(char) = chars.next() {
        value.push(match char {
            '"' if chars.next().is_none() => return Ok(()),
            '"' => return Err("the string ends before its line; write a quote as `\\\"`".into()),
            '\\' => match chars.next() {
                Some('n') => '\n',
                Some('r') => '\r',
                Some('t') => '\t',
                Some('a') => '\x07',
                Some('b') => '\x08',
                Some('v') => '\x0b',
                Some('f') => '\x0c',
                Some(itself @ ('"' | '\\')) => itself,
                _ => return Err("unknown escape; write a backslash as `\\\\`".into()),
            },
            plain => plain,
        });
    }
    Err("expected a string that opens and closes with `\"`".into())
}

//! Reads string tables. Entries keep their places, for findings and for edits in place.

mod columns;
mod csv;
pub mod formula;
mod inline;
mod json;
mod po;
mod xliff;

use std::collections::HashMap;
use std::ops::Range;

pub use columns::Columns;
pub(super) use inline::foreign_code;

use crate::files::TableFormat;
use crate::finding::Finding;
use crate::model::{FileId, Span, Text};
use crate::parse_error::{Parsed, error};

/// One key of a table. The span of each text covers its whole spelling, quotes included.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub key: Text,
    /// What was translated, in the formats that keep it beside the translation.
    pub source: Option<Text>,
    pub target: Option<Text>,
    /// The target does not count: it is empty in a format with sources, fuzzy, or marked as new.
    pub untranslated: bool,
    /// The target is marked for a translator to look at again.
    pub needs_review: bool,
    /// Where that mark is, or would go.
    pub review_mark: Span,
    /// The inline codes of XLIFF that were taken to be part of the target.
    pub codes: Vec<Text>,
}

impl Entry {
    pub fn translation(&self) -> Option<&Text> {
        self.target.as_ref().filter(|_| !self.untranslated)
    }

    /// The text that the key stands for.
    pub fn value(&self) -> &Text {
        let text = self.translation().or(self.source.as_ref());
        text.unwrap_or(&self.key)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    /// In file order, repeated keys included.
    pub entries: Vec<Entry>,
    /// The offset at which a new last entry would go.
    pub end: usize,
    /// How a CSV file is laid out.
    pub columns: Columns,
}

impl Table {
    /// `locale` is the one in the file's name. It picks the column of a sheet that has several.
    pub fn read(
        format: TableFormat,
        locale: Option<&str>,
        file: FileId,
        text: &str,
    ) -> Parsed<Self> {
        let source = Source { file, text };
        // Decoding took one off. The libraries would skip another, and give places without it.
        if text.starts_with('\u{feff}') {
            return Err(error(
                source.span(0..0),
                "the file has two byte-order marks",
                "save it as UTF-8 again",
            ));
        }
        let (table, shape) = match format {
            TableFormat::Json => (
                json::read(source),
                r#"a table is one object: `{"KEY": "TEXT"}`"#,
            ),
            TableFormat::Csv => (
                csv::read(source, locale),
                r#"a row is `KEY,TEXT`; a text with `,` or `"` goes in quotes, with each `"` doubled"#,
            ),
            TableFormat::Po => (
                po::read(source),
                r#"an entry is `msgctxt "KEY"`, `msgid "TEXT"` and `msgstr "TRANSLATION"`, a line each"#,
            ),
            TableFormat::Xliff => (
                xliff::read(source),
                r#"export XLIFF 1.2, with a `<trans-unit id="KEY">` for each text"#,
            ),
        };
        table.map_err(|mut finding| {
            finding.help.get_or_insert_with(|| shape.to_owned());
            finding
        })
    }

    /// The last entry of each key.
    pub fn by_key(&self) -> HashMap<&str, &Entry> {
        let keyed = self.entries.iter().map(|entry| (entry.key.as_str(), entry));
        keyed.collect()
    }
}

#[derive(Clone, Copy)]
struct Source<'a> {
    file: FileId,
    text: &'a str,
}

impl Source<'_> {
    fn span(self, range: Range<usize>) -> Span {
        Span::new(self.file, range.start, range.end)
    }
}

/// [`Table::read`] gives it the help of its format.
fn fault(span: Span, message: impl Into<String>) -> Box<Finding> {
    Box::new(Finding::parse_error(span, message))
}

//! Lines of TAB-separated cells, as compact quests and compact dialogue both have them.

use super::Cell;
use crate::finding::Finding;
use crate::model::{Condition, Entry, FileId, Span, Text};
use crate::parse_error::{Parsed, error};
use crate::read::infix;
use crate::wording::quote;

/// A cursor over the lines that are neither blank nor comments.
#[derive(Clone)]
pub struct Records<'a> {
    text: &'a str,
    file: FileId,
    at: usize,
    /// The current line's cells, the record's letter first, without the empty ones at its end.
    pub cells: Vec<Cell<'a>>,
    /// The current line holds a quote or a CR, apart from its line end.
    pub(super) is_odd: bool,
    /// The header has empty cells after it, as when a spreadsheet saved the file.
    pub(super) is_padded: bool,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, file: FileId) -> Self {
        Self {
            text,
            file,
            at: 0,
            cells: Vec::new(),
            is_odd: false,
            is_padded: false,
        }
    }

    /// Moves to the next record, if there is one.
    pub fn advance(&mut self) -> bool {
        while self.at < self.text.len() {
            self.split_line();
            while matches!(self.cells.last(), Some(cell) if cell.raw.is_empty()) {
                self.cells.pop();
            }
            let blank = self.cells.iter().all(|cell| cell.is_blank());
            if !blank && (!self.cells[0].raw.starts_with('#') || self.hides_a_line()) {
                return true;
            }
        }
        self.cells.clear();
        false
    }

    /// Whether the current line, a comment, runs on over a lone CR.
    fn hides_a_line(&self) -> bool {
        self.is_odd && self.cells.iter().any(|cell| cell.raw.contains('\r'))
    }

    fn split_line(&mut self) {
        let bytes = self.text.as_bytes();
        let (mut at, length) = (self.at, bytes.len());
        let (mut start, mut escaped) = (at, false);
        self.cells.clear();
        self.is_odd = false;
        while at < length {
            match bytes[at] {
                b'\n' => break,
                b'\\' => escaped = true,
                b'"' => self.is_odd = true,
                b'\r' => self.is_odd |= at + 1 < length && bytes[at + 1] != b'\n',
                b'\t' => {
                    self.push(start, at, escaped);
                    (start, escaped) = (at + 1, false);
                }
                _ => {}
            }
            at += 1;
        }
        self.at = at + 1;
        while at > start && bytes[at - 1] == b'\r' {
            at -= 1;
        }
        self.push(start, at, escaped);
    }

    fn push(&mut self, start: usize, end: usize, escaped: bool) {
        let raw = if start == end {
            ""
        } else {
            &self.text[start..end]
        };
        let span = Span::new(self.file, start, end);
        self.cells.push(Cell { raw, span, escaped });
    }

    /// The whole record.
    pub fn span(&self) -> Span {
        match &self.cells[..] {
            [first, .., last] => first.span.to(last.span),
            [only] => only.span,
            [] => Span::new(self.file, 0, 0),
        }
    }

    /// The cell in `column`, unless it is empty or missing. The record's letter is column 0.
    pub fn get(&self, column: usize) -> Option<Cell<'a>> {
        match self.cells.get(column) {
            Some(cell) if cell.span.start < cell.span.end => Some(*cell),
            _ => None,
        }
    }

    pub fn text(&self, column: usize) -> Option<Text> {
        Some(self.get(column)?.text())
    }

    /// The cell in `column`, which holds `what`, such as "a step's title".
    pub fn required(&self, column: usize, what: &str) -> Parsed<Cell<'a>> {
        if let Some(cell) = self.get(column) {
            return Ok(cell);
        }
        let help = format!("it goes after TAB number {column}; an empty cell still needs its TAB");
        let mut finding = error(self.span(), format!("{what} is missing"), help);
        finding.labels[0].text = match self.cells.len() - 1 {
            last if last < column => {
                format!("the last cell of this line is after TAB number {last}")
            }
            _ => format!("TAB number {column} of this line has nothing after it"),
        };
        Err(finding)
    }

    /// The condition in `column`, if there is one.
    pub fn condition(&self, column: usize) -> Parsed<Option<Condition>> {
        match self.get(column) {
            Some(cell) if !cell.is_blank() => infix::condition(&cell.value(), cell.span).map(Some),
            _ => Ok(None),
        }
    }

    /// Which of the `known` letters the cell in `column` holds.
    pub fn flags<const N: usize>(&self, column: usize, known: [char; N]) -> Parsed<[bool; N]> {
        let mut flags = [false; N];
        let Some(cell) = self.get(column) else {
            return Ok(flags);
        };
        for letter in cell.raw.trim().chars() {
            let Some(position) = known.iter().position(|&flag| flag == letter) else {
                let message = format!("`{letter}` in {} is not a flag", quote(cell.raw));
                let known = String::from_iter(known);
                let help = format!("this cell takes letters from `{known}`; is a TAB missing?");
                return Err(error(cell.span, message, help));
            };
            flags[position] = true;
        }
        Ok(flags)
    }

    /// The entries of a dictionary line, each `id` or `id|Name`.
    pub fn entries(&self) -> Parsed<Vec<Entry>> {
        let entry = |cell: &Cell| {
            let (id, name) = cell.split('|');
            if id.is_empty() {
                let help = "write `id` or `id|Name` in each cell, with no empty cell between";
                return Err(error(cell.span, "a dictionary entry has no id", help));
            }
            let name = name.map(|name| name.value);
            Ok(Entry::new(id, name))
        };
        self.cells[1..].iter().map(entry).collect()
    }

    /// The error for a record whose letter is not among `known`, such as "A, C or N".
    pub fn unknown(&self, known: &str) -> Box<Finding> {
        let first = self.cells[0];
        let (message, help) = match first.raw.as_bytes() {
            [b'A'..=b'Z', b' ', ..] => (
                "the cells of this line are separated by spaces, not TABs".to_owned(),
                "an editor may have turned TABs into spaces: restore them".to_owned(),
            ),
            [b'A'..=b'Z', separator @ (b',' | b';'), ..] => (
                format!(
                    "the cells of this line are separated by `{}`, not TABs",
                    *separator as char
                ),
                "export the sheet as tab-separated text".to_owned(),
            ),
            [b'O', b'Q', b'F' | b'D', b'1'] => (
                "the file has a second header".to_owned(),
                "indices belong to their file, so keep joined files apart".to_owned(),
            ),
            [] | [b' ', ..] => (
                "this line is indented".to_owned(),
                "a record starts with its letter, and a comment with `#`".to_owned(),
            ),
            _ => (
                format!("{} is not a record type", quote(first.raw)),
                format!("a line starts with {known} and a TAB, or with `#` for a comment"),
            ),
        };
        error(first.span, message, help)
    }

    /// Moves past the header, which must be `magic`. After an error, the cursor is back at the
    /// start of the file.
    pub fn header(&mut self, magic: &str) -> Parsed<()> {
        self.advance();
        let span = self.span();
        let line = self.text[span.start as usize..span.end as usize].trim_end();
        if line == magic {
            self.is_padded = self.text[span.end as usize..].starts_with('\t');
            return Ok(());
        }
        self.at = 0;
        if line.contains('\r') {
            let help = "save the file with LF or CRLF line ends";
            return Err(error(span, "the lines of this file end in a lone CR", help));
        }
        let help = match line.strip_prefix(magic) {
            Some(rest) if rest.starts_with([',', ';']) => {
                "export the sheet as tab-separated text, not as CSV".to_owned()
            }
            _ if line.starts_with(&format!("\"{magic}\"")) => super::UNQUOTE.to_owned(),
            _ => format!(
                "a compact file opens with `{magic}` on a line of its own; only `#` comments may \
                 come before it"
            ),
        };
        let message = format!("expected the header `{magic}`, found {}", quote(line));
        Err(error(span, message, help))
    }
}

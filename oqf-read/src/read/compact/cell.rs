//! One cell of a compact line.

use std::borrow::Cow;

use crate::model::{Span, Text};
use crate::parse_error::{Parsed, error};
use crate::wording::quote;

/// One cell, with its escapes still in it.
#[derive(Clone, Copy, Debug)]
pub struct Cell<'a> {
    pub raw: &'a str,
    pub span: Span,
    pub(super) escaped: bool,
}

impl<'a> Cell<'a> {
    pub fn is_blank(&self) -> bool {
        self.raw.trim_ascii_start().is_empty()
    }

    /// The cell with `\\`, `\t`, `\n` and `\r` undone.
    pub fn value(&self) -> Cow<'a, str> {
        if !self.escaped {
            return Cow::Borrowed(self.raw);
        }
        Cow::Owned(super::values::unescape(self.raw, |letter| match letter {
            '\\' => Some('\\'),
            't' => Some('\t'),
            'n' => Some('\n'),
            'r' => Some('\r'),
            _ => None,
        }))
    }

    pub fn text(&self) -> Text {
        Text {
            value: self.value().into_owned(),
            span: self.span,
        }
    }

    /// What comes before and after the first `separator`.
    pub fn split(&self, separator: char) -> (Text, Option<Text>) {
        let Some(at) = self.raw.find(separator) else {
            return (self.text(), None);
        };
        let after = self.part(at + separator.len_utf8(), self.raw.len());
        (self.part(0, at).text(), Some(after.text()))
    }

    pub fn part(&self, start: usize, end: usize) -> Cell<'a> {
        Cell {
            raw: &self.raw[start..end],
            span: self.span.part(self.raw, start, end),
            escaped: self.escaped,
        }
    }

    /// The member of `list` that this cell gives the index of. `what` names the list, such as
    /// "the `A` line".
    pub fn index<'l, T>(&self, list: &'l [T], what: &str) -> Parsed<&'l T> {
        let Ok(index) = self.raw.trim_ascii().parse::<usize>() else {
            let help = if self.raw.contains('"') {
                "remove the quotes that a spreadsheet added".to_owned()
            } else {
                format!("give a position in {what}, counted from 0")
            };
            let message = format!("{} is not an index", quote(self.raw));
            return Err(error(self.span, message, help));
        };
        list.get(index).ok_or_else(|| {
            let help = match list.len() {
                0 => format!("add an entry to {what}, above this line"),
                length => format!("indices count from 0, so the last is {}", length - 1),
            };
            let message = format!("index {index} is past the end of {what}");
            error(self.span, message, help)
        })
    }

    /// The ids of the members of `list` at this cell's comma-separated indices.
    pub fn indices<T>(&self, list: &[T], what: &str, id: fn(&T) -> &Text) -> Parsed<Vec<Text>> {
        let mut ids = Vec::with_capacity(1);
        let mut start = 0;
        for digits in self.raw.split(',') {
            let part = self.part(start, start + digits.len());
            ids.push(Text::new(id(part.index(list, what)?).as_str(), part.span));
            start += digits.len() + 1;
        }
        Ok(ids)
    }
}

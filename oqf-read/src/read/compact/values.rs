//! Scalars, maps and extension data inside cells: the second layer of escapes.
//!
//! The functions take text whose cell escapes are already undone. `specials` are the letters that
//! a backslash protects, besides itself.

use std::collections::{HashMap, HashSet};

use super::Records;
use crate::model::{Ext, ExtValue, Map, Scalar, Span, Text};
use crate::parse_error::{Parsed, error};
use crate::read::{json, words};
use crate::wording::quote;

/// The specials of payloads and `X` values.
pub const SPECIALS: &str = ";=";

/// Undoes each backslash pair that `meaning` knows; any other pair stays as it is.
pub(super) fn unescape(text: &str, meaning: impl Fn(char) -> Option<char>) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        plain.push_str(before);
        let meant = after.chars().next().and_then(&meaning);
        plain.push(meant.unwrap_or('\\'));
        rest = &after[usize::from(meant.is_some())..];
    }
    plain + rest
}

/// The text without its protecting backslashes.
pub fn plain(text: &str, specials: &str) -> String {
    unescape(text, |letter| {
        (letter == '\\' || specials.contains(letter)).then_some(letter)
    })
}

/// The parts between unprotected `separator`s, still protected.
pub fn split(text: &str, separator: u8) -> Vec<&str> {
    let bytes = text.as_bytes();
    let mut parts = Vec::new();
    let (mut start, mut at) = (0, 0);
    while at < bytes.len() {
        if bytes[at] == b'\\' {
            at += 1;
        } else if bytes[at] == separator {
            parts.push(&text[start..at]);
            start = at + 1;
        }
        at += 1;
    }
    parts.push(&text[start..]);
    parts
}

/// `true`, `false` and finite JSON numbers take those types; all else is a string.
pub fn scalar(text: &str, specials: &str) -> Scalar {
    match (text, json::number(text)) {
        ("true", _) => Scalar::Bool(true),
        ("false", _) => Scalar::Bool(false),
        (_, Some(number)) => Scalar::Number(number),
        _ => Scalar::Text(plain(text, specials)),
    }
}

/// `key=value` items between `separator`s.
pub fn map(text: &str, separator: u8, specials: &str, span: Span) -> Parsed<Map> {
    let mut map = Map::new();
    let mut keys = HashSet::new();
    for item in split(text, separator) {
        let (key, value) = match split(item, b'=')[..] {
            [key, value] if !key.is_empty() => (plain(key, specials), value),
            _ => {
                let separator = separator as char;
                let help = format!(
                    "write `key=value{separator}key=value`, \
                     with `\\\\` before a `{separator}` or `=` that is part of the text"
                );
                let message = format!("{} is not one `key=value` pair", quote(item));
                return Err(error(span, message, help));
            }
        };
        if !keys.insert(key.clone()) {
            return Err(json::repeated_key(&key, span));
        }
        map.push((key, scalar(value, specials)));
    }
    Ok(map)
}

impl Records<'_> {
    /// The key and value of an `X` record. Push it on its owner, and call [`keep_last`] once
    /// the owner is complete.
    pub fn ext(&self) -> Parsed<(Text, ExtValue)> {
        let namespace = self.required(1, "an extension's namespace")?;
        let name = self.required(2, "an extension's key")?;
        let key = format!("x-{}.{}", namespace.raw, name.raw);
        let span = namespace.span.to(name.span);
        words::ext_key(&key, span)?;
        if namespace.raw.contains('.') {
            let help = "give the namespace and the key in a cell each";
            return Err(error(namespace.span, "a namespace cannot hold `.`", help));
        }
        self.refuse_surplus(4)?;
        let text = self.text(3).unwrap_or_default();
        let value = match split(&text, b'=').len() {
            1 => ExtValue::Scalar(scalar(&text, SPECIALS)),
            _ => ExtValue::Map(map(&text, b';', SPECIALS, text.span)?),
        };
        Ok((Text::new(key, span), value))
    }

    /// An `X` record has no extension data of its own in which to keep further cells.
    fn refuse_surplus(&self, columns: usize) -> Parsed<()> {
        match self
            .cells
            .iter()
            .skip(columns)
            .find(|cell| !cell.is_blank())
        {
            Some(cell) => Err(error(
                cell.span,
                "an `X` line ends after its value",
                "write a TAB inside the value as `\\t`",
            )),
            None => Ok(()),
        }
    }

    /// A new owner's extension data: the cells past its known `columns`, its letter included.
    pub fn extra(&self, columns: usize) -> Ext {
        if self.cells.len() <= columns {
            return Ext(Vec::new());
        }
        let cells: Vec<_> = self.cells[columns..]
            .iter()
            .map(|cell| cell.value())
            .collect();
        let key = Text::new(Ext::EXTRA, self.cells[columns].span.to(self.span()));
        Ext(vec![(
            key,
            ExtValue::Scalar(Scalar::Text(cells.join("\t"))),
        )])
    }
}

/// Of `X` lines with one key, the last gives the value.
pub fn keep_last(ext: &mut Ext) {
    if ext.0.len() < 2 {
        return;
    }
    let mut positions = HashMap::new();
    for entry in std::mem::take(&mut ext.0) {
        let position = *positions
            .entry(entry.0.value.clone())
            .or_insert(ext.0.len());
        match ext.0.get_mut(position) {
            Some(earlier) => *earlier = entry,
            None => ext.0.push(entry),
        }
    }
}

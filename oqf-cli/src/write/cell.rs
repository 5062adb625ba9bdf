//! What compact quest and dialogue files share: cells, their escapes, maps and dictionaries.

use std::collections::{HashMap, HashSet};

use oqf_build::model::{Entry, Ext, ExtValue, Map, Scalar, Span, Text};
use oqf_build::read::compact::values::{self, SPECIALS};

use super::lines::Lines;
use super::{Spelt, Unspellable};

/// One line: the cells escaped and joined, without the empty ones at its end.
pub fn record(cells: &[&str]) -> String {
    let mut line = String::new();
    for cell in cells {
        for c in cell.chars() {
            match c {
                '\\' => line.push_str("\\\\"),
                '\t' => line.push_str("\\t"),
                '\n' => line.push_str("\\n"),
                '\r' => line.push_str("\\r"),
                _ => line.push(c),
            }
        }
        line.push('\t');
    }
    line.truncate(line.trim_end_matches('\t').len());
    line
}

/// A cell that must not be empty, since an empty cell reads as an absent one.
pub fn filled<'a>(text: &'a Text, what: &str) -> Spelt<&'a str> {
    match text.as_str() {
        "" => Err(Unspellable::new(text.span, format!("an empty {what}"))),
        text => Ok(text),
    }
}

/// A cell that is empty exactly when its value is absent.
pub fn optional<'a>(text: Option<&'a Text>, what: &str) -> Spelt<&'a str> {
    text.map_or(Ok(""), |text| filled(text, what))
}

/// Puts a backslash before backslashes and each of `specials`. In a cell, this is a second layer of
/// escapes, beneath the cell's own.
pub fn protect(text: &str, specials: &str) -> String {
    let mut escaped = String::new();
    for char in text.chars() {
        if char == '\\' || specials.contains(char) {
            escaped.push('\\');
        }
        escaped.push(char);
    }
    escaped
}

pub fn scalar(value: &Scalar, specials: &str, span: Span) -> Spelt<String> {
    match value {
        Scalar::Bool(value) => Ok(value.to_string()),
        Scalar::Number(number) => Ok(super::number(*number)),
        Scalar::Text(text) if !matches!(values::scalar(text, ""), Scalar::Text(_)) => {
            Err(Unspellable::new(
                span,
                format!("the string {text:?}, which would lose its quotes and so its type,"),
            ))
        }
        Scalar::Text(text) => Ok(protect(text, specials)),
    }
}

/// `key=value`, with `separator` between them.
pub fn pairs(map: &Map, separator: char, specials: &str, span: Span) -> Spelt<String> {
    let mut out = String::new();
    for (key, value) in map {
        if key.is_empty() {
            return Err(Unspellable::new(span, "an empty key"));
        }
        if !out.is_empty() {
            out.push(separator);
        }
        out.push_str(&protect(key, specials));
        out.push('=');
        out.push_str(&scalar(value, specials, span)?);
    }
    Ok(out)
}

/// `id`, or `id|name`.
pub fn named(id: &Text, name: Option<&str>) -> Spelt<String> {
    if filled(id, "id")?.contains('|') {
        let what = format!("the `|` in the id {:?}", id.value);
        return Err(Unspellable::new(id.span, what));
    }
    match name {
        None => Ok(id.value.clone()),
        Some("") => Err(Unspellable::new(id.span, "an empty name or title")),
        Some(name) => Ok(format!("{}|{name}", id.value)),
    }
}

pub fn entry(entry: &Entry) -> Spelt<String> {
    named(&entry.id, entry.name.as_deref())
}

/// A dictionary's line, if it has entries.
pub fn dictionary(lines: &mut Lines, letter: &str, entries: &[Entry]) -> Spelt<()> {
    let cells = entries.iter().map(entry).collect::<Spelt<Vec<_>>>()?;
    if !cells.is_empty() {
        let cells = std::iter::once(letter).chain(cells.iter().map(String::as_str));
        lines.push(&record(&cells.collect::<Vec<_>>()), Span::default());
        entries.iter().for_each(|entry| lines.tie(entry.id.span));
    }
    Ok(())
}

/// A record that can own extension data, then its `X` lines. `cells` holds every known column.
pub fn owner(lines: &mut Lines, cells: &[&str], anchor: Span, ext: &Ext) -> Spelt<()> {
    let mut cells = cells.to_vec();
    let mut entries = Vec::new();
    for (key, value) in &ext.0 {
        match value {
            // Empty cells at a line's end are padding, so a value that ends in one gets an `X` line.
            ExtValue::Scalar(Scalar::Text(extra))
                if key.value == Ext::EXTRA
                    && !extra.ends_with('\t')
                    && !extra.trim().is_empty() =>
            {
                cells.extend(extra.split('\t'));
            }
            _ => {
                let name = key.strip_prefix("x-").and_then(|rest| rest.split_once('.'));
                let malformed = || Unspellable::new(key.span, format!("the key {:?}", key.value));
                entries.push((name.ok_or_else(malformed)?, key.span, value));
            }
        }
    }
    lines.push(&record(&cells), anchor);
    entries.sort_by_key(|&(name, ..)| name);
    for ((namespace, key), span, value) in entries {
        let value = match value {
            ExtValue::Scalar(value) => scalar(value, SPECIALS, span)?,
            ExtValue::Map(map) if map.is_empty() => {
                return Err(Unspellable::new(span, "an empty map"));
            }
            ExtValue::Map(map) => pairs(map, ';', SPECIALS, span)?,
        };
        lines.push(&record(&["X", namespace, key, &value]), span);
    }
    Ok(())
}

/// The entries in order of first use, with undeclared ones added, and then the unused.
pub fn by_first_use(declared: &[Entry], used: &[&Text]) -> Vec<Entry> {
    let first: HashMap<&str, &Entry> = (declared.iter().rev())
        .map(|entry| (entry.id.as_str(), entry))
        .collect();
    let mut seen = HashSet::new();
    (used.iter().copied())
        .chain(declared.iter().map(|entry| &entry.id))
        .filter(|id| seen.insert(id.as_str()))
        .map(|id| match first.get(id.as_str()) {
            Some(&entry) => entry.clone(),
            None => Entry::new(id.clone(), None),
        })
        .collect()
}

/// Refuses a dictionary that gives one id two names, since [`by_first_use`] keeps only the first.
pub fn one_name_each(declared: &[Entry]) -> Spelt<()> {
    let mut names = HashMap::new();
    for entry in declared {
        let first = *names.entry(entry.id.as_str()).or_insert(&entry.name);
        if entry.name.is_some() && *first != entry.name {
            let what = format!("a second, different entry for {:?}", entry.id.value);
            return Err(Unspellable::new(entry.id.span, what));
        }
    }
    Ok(())
}

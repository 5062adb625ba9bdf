//! How Ink and Yarn scripts spell what only the dialogue model has: paths, payloads and ext data.

use oqf_build::model::{Emit, Entry, Ext, ExtValue, Map, Scalar, Span, Text};
use oqf_build::read::words::ext_key;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::write::cell::protect;
use crate::write::number;

const IDENTIFIER_CODES: [(&str, char); 4] = [("__", '.'), ("_h_", '-'), ("_s_", '#'), ("_e_", '_')];

/// What ends a tag, or means something inside one, in either language.
const TAG_SYNTAX: &AsciiSet = &CONTROLS
    .add(b'%')
    .add(b'#')
    .add(b'$')
    .add(b'/')
    .add(b'\\')
    .add(b'|')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b']')
    .add(b'{')
    .add(b'}');

/// A text of the model. What is imported is written out at once, so it needs no place.
pub fn text(value: impl Into<String>) -> Text {
    Text::new(value, Span::default())
}

pub fn is_word(char: char) -> bool {
    char.is_alphanumeric() || char == '_'
}

/// Splits off the identifier at the start of a text.
pub fn word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(|c| !is_word(c)).unwrap_or(text.len()));
    (word, rest.trim_start())
}

/// Splits off the identifiers, joined by dots, at the start of a text.
pub fn dotted(text: &str) -> (&str, &str) {
    let end = text.find(|c| !is_word(c) && c != '.').unwrap_or(text.len());
    (&text[..end], text[end..].trim_start())
}

pub fn read_identifier(mut rest: &str) -> String {
    let mut id = String::new();
    while let Some(first) = rest.chars().next() {
        let code = IDENTIFIER_CODES.iter().find(|(c, _)| rest.starts_with(c));
        id.push(code.map_or(first, |code| code.1));
        rest = &rest[code.map_or(first.len_utf8(), |code| code.0.len())..];
    }
    id
}

pub fn write_identifier(id: &str) -> String {
    let spell = |codes: &[(&str, char)]| -> String {
        let coded = |char| codes.iter().find(|code| code.1 == char);
        let spelt = |char| coded(char).map_or(String::from(char), |code| code.0.to_owned());
        id.chars().map(spelt).collect()
    };
    let plain = spell(&IDENTIFIER_CODES[..3]);
    if read_identifier(&plain) == id {
        plain
    } else {
        spell(&IDENTIFIER_CODES)
    }
}

pub fn read_tag_value(value: &str) -> String {
    let decoded = percent_decode_str(value.trim()).decode_utf8();
    decoded.map_or(value.trim().to_owned(), String::from)
}

pub fn write_tag_value(value: &str) -> String {
    let spelt = |char: char| match char.is_alphanumeric() {
        true => char.to_string(),
        false => utf8_percent_encode(char.encode_utf8(&mut [0; 4]), TAG_SYNTAX).to_string(),
    };
    value.chars().map(spelt).collect()
}

pub fn unescape(text: &str) -> String {
    let mut chars = text.chars();
    let next = || match chars.next()? {
        '\\' => chars.next().or(Some('\\')),
        plain => Some(plain),
    };
    std::iter::from_fn(next).collect()
}

/// Where `mark` first stands with no backslash before it.
pub fn find_unescaped(text: &str, mark: &str) -> Option<usize> {
    let mut chars = text.char_indices();
    while let Some((at, char)) = chars.next() {
        if char == '\\' {
            chars.next();
        } else if text[at..].starts_with(mark) {
            return Some(at);
        }
    }
    None
}

pub fn split_unescaped<'a>(text: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    find_unescaped(text, mark).map(|at| (&text[..at], &text[at + mark.len()..]))
}

/// Splits off the quoted string at the start of a text.
pub fn quoted(text: &str) -> Option<(String, &str)> {
    let (inside, rest) = split_unescaped(text.trim_start().strip_prefix('"')?, "\"")?;
    Some((unescape(inside), rest.trim_start()))
}

fn items<'a>(text: &'a str, separator: &'a str) -> impl Iterator<Item = &'a str> {
    let mut rest = Some(text);
    let next = move || {
        let split = split_unescaped(rest?, separator);
        let item = split.map(|split| split.0).or(rest);
        rest = split.map(|split| split.1);
        item
    };
    std::iter::from_fn(next).filter(|item| !item.trim().is_empty())
}

/// A backslash anywhere makes it a string, so `\5` is the string "5".
fn read_scalar(spelt: &str) -> Scalar {
    let string = || Scalar::Text(unescape(spelt));
    match serde_json::from_str(spelt) {
        Ok(serde_json::Value::Bool(value)) => Scalar::Bool(value),
        Ok(serde_json::Value::Number(_)) => spelt.parse().map_or_else(|_| string(), Scalar::Number),
        _ => string(),
    }
}

fn write_scalar(scalar: &Scalar) -> String {
    match scalar {
        Scalar::Bool(value) => value.to_string(),
        Scalar::Number(value) => number(*value),
        Scalar::Text(text) => match read_scalar(text) {
            Scalar::Text(_) => protect(text, ";,={}"),
            _ => format!("\\{text}"),
        },
    }
}

/// `k=v,k=v`.
fn read_map(spelt: &str) -> Option<Map> {
    let mut map = Map::new();
    let mut keys = std::collections::HashSet::new();
    for item in items(spelt, ",") {
        let (key, value) = split_unescaped(item, "=")?;
        let key = unescape(key.trim());
        keys.insert(key.clone()).then_some(())?;
        map.push((key, read_scalar(value)));
    }
    Some(map)
}

pub fn emit(event: String, payload: &str) -> Option<Emit> {
    let payload = read_map(payload).filter(|_| !event.is_empty())?;
    let event = text(event);
    Some(Emit { event, payload })
}

pub fn write_map(map: &Map) -> String {
    let item = |(key, value): &(String, Scalar)| {
        format!("{}={}", protect(key, ";,={}"), write_scalar(value))
    };
    map.iter().map(item).collect::<Vec<_>>().join(",")
}

/// Adds `key=v;key={k=v,k=v}` to `ext`, unless it is malformed.
pub fn read_ext(spelt: &str, ext: &mut Ext) -> Option<()> {
    let mut read = Vec::new();
    for item in items(spelt, ";") {
        let (key, value) = split_unescaped(item, "=")?;
        let value = match value.strip_prefix('{') {
            Some(map) => ExtValue::Map(read_map(map.strip_suffix('}')?)?),
            None => ExtValue::Scalar(read_scalar(value)),
        };
        ext_key(key.trim(), Span::default()).ok()?;
        read.push((text(key.trim()), value));
    }
    for (key, value) in read {
        ext.0.retain(|(earlier, _)| *earlier != key);
        ext.0.push((key, value));
    }
    Some(())
}

pub fn write_ext(ext: &Ext) -> Option<String> {
    let item = |(key, value): &(Text, ExtValue)| match value {
        ExtValue::Scalar(scalar) => format!("{}={}", key.value, write_scalar(scalar)),
        ExtValue::Map(map) => format!("{}={{{}}}", key.value, write_map(map)),
    };
    let items: Vec<_> = ext.0.iter().map(item).collect();
    (!items.is_empty()).then(|| items.join(";"))
}

/// `id|Name, id`.
pub fn read_speakers(spelt: &str) -> impl Iterator<Item = Entry> {
    items(spelt, ",").map(|item| {
        let split = split_unescaped(item, "|");
        Entry {
            id: text(unescape(split.map_or(item, |split| split.0).trim())),
            name: split.map(|split| unescape(split.1.trim())),
            ..Entry::default()
        }
    })
}

pub fn write_speakers(speakers: &[Entry]) -> String {
    let item = |speaker: &Entry| match (protect(&speaker.id, ",|"), &speaker.name) {
        (id, Some(name)) => format!("{id}|{}", protect(name, ",|")),
        (id, None) => id,
    };
    speakers.iter().map(item).collect::<Vec<_>>().join(", ")
}

//! One line of Yarn: its speaker, its words, and the commands and tags after them.

use std::collections::HashMap;

use oqf_build::model::Entry;

use crate::story::Warnings;
use crate::story::notation::{is_word, split_unescaped};

#[derive(Default)]
pub struct Parts<'a> {
    pub words: String,
    /// Where the first colon with no backslash stands in the words.
    pub colon: Option<usize>,
    pub commands: Vec<&'a str>,
    pub tags: Vec<&'a str>,
}

pub fn read<'a>(mut rest: &'a str, warnings: &mut Warnings) -> Parts<'a> {
    let mut parts = Parts::default();
    while let Some(char) = rest.chars().next() {
        let after = &rest[char.len_utf8()..];
        let enclosed = |close| split_unescaped(after, close).unwrap_or((after, ""));
        rest = match char {
            '\\' => {
                let mut chars = after.chars();
                parts.words.push(chars.next().unwrap_or('\\'));
                chars.as_str()
            }
            '/' if after.starts_with('/') => break,
            '<' if after.starts_with('<') => {
                let (command, rest) = enclosed(">>");
                parts.commands.push(command[1..].trim());
                rest
            }
            '#' => {
                let end = after.find([' ', '\t', '#', '<']).unwrap_or(after.len());
                parts.tags.push(&after[..end]);
                &after[end..]
            }
            '{' => {
                let (inside, rest) = enclosed("}");
                warnings.dropped("interpolation", &format!("{{{inside}}}"));
                rest
            }
            '[' => {
                let (inside, rest) = enclosed("]");
                warnings.dropped("markup", &format!("[{inside}]"));
                rest
            }
            _ => {
                if char == ':' {
                    parts.colon.get_or_insert(parts.words.trim_start().len());
                }
                parts.words.push(char);
                after
            }
        };
    }
    parts.words = parts.words.trim().to_owned();
    parts
}

/// The ids of the declared speakers, by id and by name.
pub struct Names(HashMap<String, String>);

impl Names {
    pub fn new(speakers: &[Entry]) -> Self {
        let by_name = (speakers.iter()).filter_map(|entry| Some((entry.name.clone()?, entry)));
        let by_id = speakers.iter().map(|entry| (entry.id.value.clone(), entry));
        let ids = by_name
            .chain(by_id)
            .map(|(name, entry)| (name, entry.id.value.clone()));
        Self(ids.collect())
    }

    /// The line's speaker and text. `fixed` is the speaker that its node names for every line.
    pub fn split<'a>(
        &'a self,
        parts: &'a Parts,
        fixed: Option<&'a str>,
    ) -> (Option<&'a str>, &'a str) {
        let named = parts.colon.and_then(|at| {
            let (name, rest) = (parts.words[..at].trim(), &parts.words[at + 1..]);
            let declared = self.0.get(name).map(String::as_str);
            let is_name = fixed == Some(name) || looks_like_name(name, rest);
            Some((declared.or(is_name.then_some(name))?, rest.trim_start()))
        });
        match named.filter(|(speaker, _)| fixed.is_none_or(|fixed| fixed == *speaker)) {
            Some((speaker, rest)) => (Some(speaker), rest),
            None => (fixed, &parts.words),
        }
    }
}

/// One word, or up to three capitalised ones, then words that are not the rest of a time or address.
fn looks_like_name(name: &str, rest: &str) -> bool {
    let words: Vec<_> = name.split_whitespace().collect();
    let is_plain = name
        .chars()
        .all(|char| is_word(char) || " .'-".contains(char));
    let is_capitalised = words
        .iter()
        .all(|word| !word.starts_with(char::is_lowercase));
    name.starts_with(char::is_alphabetic)
        && is_plain
        && (words.len() == 1 || words.len() <= 3 && is_capitalised)
        && rest.starts_with(|char: char| !char.is_ascii_digit() && char != '/')
}

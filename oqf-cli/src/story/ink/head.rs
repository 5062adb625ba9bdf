//! What opens a line of the weave: a gather's dashes, or a choice's bullets, label and guards.

use super::content;
use crate::story::notation::word;

pub struct Head<'a> {
    pub depth: usize,
    pub once: bool,
    pub label: Option<&'a str>,
    pub guards: Vec<String>,
    pub rest: &'a str,
}

impl<'a> Head<'a> {
    /// `None` unless the line is a choice, which may stand behind a gather.
    pub fn of(line: &'a str) -> Option<Self> {
        let line = match dashes(line) {
            (0, _) => line,
            (_, rest) => bracketed_name(rest).map_or(rest, |split| split.1),
        };
        let bullet = line.chars().next().filter(|first| "*+".contains(*first))?;
        // The other kind of bullet is text.
        let rest = line.trim_start_matches([bullet, ' ', '\t']);
        let labelled = bracketed_name(rest);
        let (guards, after) = content::guards(labelled.map_or(rest, |split| split.1));
        Some(Self {
            depth: line[..line.len() - rest.len()].matches(bullet).count(),
            once: bullet == '*',
            label: labelled.map(|split| split.0),
            guards,
            rest: after,
        })
    }

    /// Whether the choice goes on in the next line.
    pub fn is_open(&self) -> bool {
        self.rest.is_empty() && (self.label.is_some() || !self.guards.is_empty())
    }
}

/// Counts and splits off a gather's dashes.
pub fn dashes(mut line: &str) -> (usize, &str) {
    let mut depth = 0;
    while line.starts_with('-') && !line.starts_with("->") {
        (line, depth) = (line[1..].trim_start(), depth + 1);
    }
    (depth, line)
}

/// Splits off `(name)`.
pub fn bracketed_name(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = word(text.strip_prefix('(')?.trim_start());
    Some((name, rest.strip_prefix(')')?.trim_start())).filter(|_| !name.is_empty())
}

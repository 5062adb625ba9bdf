//! Findings as text: the rich form for people, and the one-line form for tools.

mod lines;
mod order;
mod rich;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fmt::Write;

use crate::code::{Code, Level};
use crate::files::{Extension, Sources};
use crate::finding::Finding;
use crate::model::{FileId, Span};
use lines::Lines;
pub use lines::Position;
pub use order::sort;

/// Renders the findings of one pack.
pub struct Reporter<'a> {
    sources: &'a Sources,
    lines: Vec<OnceCell<Lines<'a>>>,
}

/// A finding as the one-line, JSON and annotation forms give it.
pub struct Flat<'a> {
    pub file: &'a str,
    /// A parse error's ends with its line or JSON path.
    pub message: String,
    pub path: Option<String>,
    /// Where its words start and end.
    pub range: Option<(Position, Position)>,
}

impl<'a> Reporter<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        let lines = sources.files.iter().map(|_| OnceCell::new()).collect();
        Self { sources, lines }
    }

    fn lines(&self, file: FileId) -> &Lines<'a> {
        self.lines[file as usize].get_or_init(|| Lines::new(&self.sources[file].text))
    }

    /// Where `span` starts.
    pub fn position(&self, span: Span) -> Position {
        self.lines(span.file).position(span.start as usize)
    }

    pub fn flat(&self, finding: &Finding) -> Flat<'a> {
        let (mut message, mut path) = (finding.message.clone(), finding.path.clone());
        let mut place = finding.place();
        // Tools expect a quest under the first file that declares it.
        if let (Code::DuplicateQuestId, [again, first]) = (finding.code, &finding.labels[..])
            && again.span.file != first.span.file
        {
            let (name, line) = (
                &self.sources[again.span.file].name,
                self.position(again.span).line,
            );
            message = format!("{message} here, and declared again in {name} on line {line}");
            place = Some(first.span);
        }
        let source = self
            .sources
            .files
            .get(place.unwrap_or_default().file as usize);
        let range = place.map(|span| {
            let end = self.lines(span.file).position(span.end as usize);
            (self.position(span), end)
        });
        if let (Code::ParseError, Some(source), Some((start, _))) = (finding.code, source, range) {
            let Position { line, column } = start;
            let _ = match (&path, Extension::of(&source.path)) {
                _ if source.text.is_empty() => Ok(()),
                (Some(path), _) => write!(message, " at {path}"),
                (None, Some(Extension::Json)) => {
                    write!(message, " on line {line}, column {column}")
                }
                (None, _) => {
                    path = Some(format!("line {line}"));
                    write!(message, " on line {line}")
                }
            };
        }
        Flat {
            file: source.map_or("", |source| &source.name),
            message,
            path,
            range,
        }
    }

    /// `file: level code: message (location)`, with no line break.
    pub fn one_line(&self, finding: &Finding) -> String {
        let flat = self.flat(finding);
        let (level, code) = (finding.level.as_str(), finding.code.as_str());
        let mut line = format!("{}: {level} {code}: {}", flat.file, flat.message);
        let _ = match (&finding.quest, &finding.step, flat.path) {
            (Some(quest), Some(step), _) => write!(line, " (quest {}, step {})", **quest, **step),
            (Some(quest), None, _) => write!(line, " (quest {})", **quest),
            (None, _, Some(path)) => write!(line, " ({path})"),
            (None, _, None) => Ok(()),
        };
        printable(&line).into_owned()
    }
}

/// `E errors, W warnings`, always plural, since tools parse it.
pub fn summary(findings: &[Finding]) -> String {
    let is_error = |finding: &&Finding| finding.level == Level::Error;
    let errors = findings.iter().filter(is_error).count();
    format!("{errors} errors, {} warnings", findings.len() - errors)
}

/// Whether a terminal or a line-based tool would act on `letter` instead of showing it.
pub fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` on one line, with each control character written as its escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for letter in text.chars() {
        if is_unprintable(letter) {
            safe.extend(letter.escape_default());
        } else {
            safe.push(letter);
        }
    }
    Cow::Owned(safe)
}

//! The words of an XLIFF `source` or `target`, without the layout and markup that tools add.

use crate::finding::Finding;
use crate::model::{Span, Text};
use crate::parse_error::{Parsed, error};
use crate::wording::quote;

const BLANKS: [char; 3] = [' ', '\t', '\n'];

pub(super) struct Content {
    pub span: Span,
    pieces: Vec<Piece>,
}

enum Piece {
    Exact(String),
    /// Its line breaks may be an XML formatter's.
    Loose(String),
    Code(Code),
}

/// An inline element that hides something from the translator.
pub(super) struct Code {
    /// What it holds: a part of our text, or the tool's own notation.
    pub markup: Text,
    /// Its `equiv-text`.
    pub stands_for: Option<String>,
    /// It is not a placeholder, so the words are whole without it.
    pub is_formatting: bool,
}

impl Content {
    pub fn new(span: Span) -> Self {
        let pieces = Vec::new();
        Self { span, pieces }
    }

    pub fn push_words(&mut self, words: &str, may_be_layout: bool) {
        self.pieces.push(match may_be_layout {
            true => Piece::Loose(words.to_owned()),
            false => Piece::Exact(words.to_owned()),
        });
    }

    pub fn push_code(&mut self, code: Code) {
        self.pieces.push(Piece::Code(code));
    }

    /// Of a source: all that it may have been made from.
    pub fn original(&self) -> String {
        let pieces = self.pieces.iter().map(|piece| match piece {
            Piece::Exact(words) | Piece::Loose(words) => words.as_str(),
            Piece::Code(code) if code.may_be_ours() => code.markup.as_str(),
            Piece::Code(_) => "",
        });
        pieces.collect()
    }

    /// The words, and the codes that are kept in them.
    pub fn text(&self, original: &str) -> Parsed<(Text, Vec<Text>)> {
        let is_indented = self.is_indented();
        let (mut line, mut kept) = (Line::default(), Vec::new());
        for piece in &self.pieces {
            match piece {
                Piece::Loose(words) if is_indented => line.push_wrapped(words),
                Piece::Exact(words) | Piece::Loose(words) => line.push(words),
                Piece::Code(code) if code.may_be_ours() && original.contains(&*code.markup) => {
                    line.push(&code.markup);
                    kept.push(code.markup.clone());
                }
                Piece::Code(code) => line.push(code.substitute()?),
            }
        }
        Ok((Text::new(line.words, self.span), kept))
    }

    /// A formatter breaks a line next to the tags, or indents after it. Any other is the author's.
    fn is_indented(&self) -> bool {
        fn loose(piece: Option<&Piece>) -> &str {
            match piece {
                Some(Piece::Loose(words)) => words,
                _ => "",
            }
        }
        let indents = |words: &str| words.contains("\n ") || words.contains("\n\t");
        loose(self.pieces.first()).starts_with('\n') && loose(self.pieces.last()).ends_with('\n')
            || self.pieces.iter().any(|piece| indents(loose(Some(piece))))
    }
}

impl Code {
    fn may_be_ours(&self) -> bool {
        // Some tools put `{}` in formatting that holds nothing, and number their placeholders.
        let markup = self.markup.trim();
        let is_blank = markup.is_empty() || self.is_formatting && markup == "{}";
        let is_another = |words: &String| words.starts_with('{') && !words.contains(markup);
        !is_blank && !self.is_namespaced() && !self.stands_for.as_ref().is_some_and(is_another)
    }

    /// Such as `<tool:tag …>`.
    fn is_namespaced(&self) -> bool {
        let tag = self.markup.trim_start().strip_prefix('<').unwrap_or("");
        let name = tag.split([' ', '=', '>']).next().unwrap_or("");
        name.contains(':')
    }

    /// What takes the place of a code that holds no part of the source.
    fn substitute(&self) -> Parsed<&str> {
        match &self.stands_for {
            Some(words) => Ok(words),
            None if self.markup.trim().is_empty() => Ok(&self.markup),
            None if self.is_formatting && !self.is_namespaced() => Ok(""),
            None => Err(foreign_code(&self.markup)),
        }
    }
}

pub(in crate::strings) fn foreign_code(markup: &Text) -> Box<Finding> {
    let message = format!(
        "the inline code {} is no part of the source text",
        quote(markup)
    );
    let help =
        "export the translation without the tool's own tags, or give the code an `equiv-text`";
    error(markup.span, message, help)
}

/// Words in which a formatter's line break is one space, or nothing at either end.
#[derive(Default)]
struct Line {
    words: String,
    is_wrapped: bool,
}

impl Line {
    fn push(&mut self, words: &str) {
        if words.is_empty() {
            return;
        }
        let is_apart =
            self.words.is_empty() || self.words.ends_with(BLANKS) || words.starts_with(BLANKS);
        if std::mem::take(&mut self.is_wrapped) && !is_apart {
            self.words.push(' ');
        }
        self.words.push_str(words);
    }

    fn push_wrapped(&mut self, mut words: &str) {
        while let Some((before, after)) = words.split_once('\n') {
            self.push(before.trim_end_matches(BLANKS));
            self.is_wrapped = true;
            words = after.trim_start_matches(BLANKS);
        }
        self.push(words);
    }
}

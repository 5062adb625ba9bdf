//! A place among one record's tokens.

use super::lex::{Kind, Token};
use crate::finding::Finding;
use crate::model::{FileId, Span};
use crate::wording::quote;

pub struct Cursor<'a> {
    pub text: &'a str,
    pub file: FileId,
    /// The one place of all the words, if the text is not the file's own.
    pub origin: Option<Span>,
    /// Ends with a [`Kind::End`], which the cursor never passes.
    pub tokens: &'a [Token],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn peek(&self) -> Token {
        self.tokens[self.at]
    }

    /// The token after the next.
    pub fn peek_second(&self) -> Token {
        self.tokens[(self.at + 1).min(self.tokens.len() - 1)]
    }

    pub fn previous(&self) -> Token {
        self.tokens[self.at.saturating_sub(1)]
    }

    pub fn take(&mut self) -> Token {
        let token = self.tokens[self.at];
        if !matches!(token.kind, Kind::End) {
            self.at += 1;
        }
        token
    }

    pub fn take_sign(&mut self, sign: u8) -> bool {
        let found = matches!(self.peek().kind, Kind::Sign(next) if next == sign);
        self.at += usize::from(found);
        found
    }

    /// Takes `word` if it comes next on this line.
    pub fn take_word(&mut self, word: &str) -> bool {
        let next = self.peek();
        let found = !next.opens_line && self.words(next) == word;
        self.at += usize::from(found);
        found
    }

    /// Passes what is left of a cell that could not be read.
    pub fn skip_cell(&mut self) {
        while !matches!(self.peek().kind, Kind::Name | Kind::End) {
            self.at += 1;
        }
    }

    pub fn skip_line(&mut self) {
        while !self.peek().opens_line {
            self.at += 1;
        }
    }

    pub fn words(&self, token: Token) -> &'a str {
        &self.text[token.start..token.end]
    }

    pub fn span(&self, token: Token) -> Span {
        self.range(token.start, token.end)
    }

    pub fn range(&self, start: usize, end: usize) -> Span {
        self.origin.unwrap_or(Span::new(self.file, start, end))
    }

    /// The error for a next token that is not `what`.
    pub fn expected(&self, what: &str) -> Finding {
        let (next, previous) = (self.peek(), self.previous());
        if next.kind == Kind::Unclosed {
            let sign = &self.words(next)[..1];
            return Finding::parse_error(self.span(next), format!("this `{sign}` is never closed"))
                .help(
                    "close it on this line; a long text can be cut into quoted pieces, one a line",
                );
        }
        if next.opens_line || next.kind == Kind::Name {
            let message = format!("expected {what} after {}", quote(self.words(previous)));
            return Finding::parse_error(self.span(previous), message);
        }
        let message = format!("expected {what}, found {}", quote(self.words(next)));
        Finding::parse_error(self.span(next), message)
    }
}

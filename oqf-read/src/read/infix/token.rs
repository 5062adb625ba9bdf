//! The words and signs of infix text.

use oqf::Comparison;

use super::advice;
use crate::model::Span;
use crate::parse_error::{Parsed, error};

#[derive(Clone, Copy, Debug)]
pub enum Token {
    /// A path, an id or `$name`.
    Word,
    Number,
    Text,
    Bool(bool),
    And,
    Or,
    Not,
    Compare(Comparison),
    Open,
    Close,
    OpenList,
    CloseList,
    Comma,
    End,
}

/// A cursor that stands on one token.
#[derive(Clone)]
pub struct Tokens<'a> {
    pub text: &'a str,
    whole: Span,
    pub token: Token,
    pub start: usize,
    pub end: usize,
    /// How many parentheses and `not`s are open, and the most that have been.
    pub depth: usize,
    pub deepest: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, whole: Span) -> Parsed<Self> {
        let mut tokens = Self {
            text,
            whole,
            token: Token::End,
            start: 0,
            end: 0,
            depth: 0,
            deepest: 0,
        };
        tokens.advance()?;
        Ok(tokens)
    }

    pub fn word(&self) -> &'a str {
        &self.text[self.start..self.end]
    }

    pub fn span(&self) -> Span {
        self.whole.part(self.text, self.start, self.end)
    }

    pub fn advance(&mut self) -> Parsed<()> {
        let bytes = self.text.as_bytes();
        let start = self.skip_space();
        if start == bytes.len() {
            self.token = Token::End;
            return Ok(());
        }
        self.end = start + 1;
        let second = if self.end < bytes.len() {
            bytes[self.end]
        } else {
            0
        };
        self.token = match (bytes[start], second) {
            (b'A'..=b'Z' | b'a'..=b'z' | b'_', _) | (b'$', b'A'..=b'Z' | b'a'..=b'z' | b'_') => {
                self.take_word();
                keyword(bytes, start, self.end)
            }
            (b'0'..=b'9', _) | (b'+' | b'-', b'0'..=b'9') => {
                self.take_word();
                Token::Number
            }
            (b'"', _) => self.take_string()?,
            (b'=', b'=') => self.take_pair(Comparison::Equal),
            (b'!', b'=') => self.take_pair(Comparison::NotEqual),
            (b'<', b'=') => self.take_pair(Comparison::AtMost),
            (b'>', b'=') => self.take_pair(Comparison::AtLeast),
            (b'<', _) => Token::Compare(Comparison::Less),
            (b'>', _) => Token::Compare(Comparison::Greater),
            (b'(', _) => Token::Open,
            (b')', _) => Token::Close,
            (b'[', _) => Token::OpenList,
            (b']', _) => Token::CloseList,
            (b',', _) => Token::Comma,
            _ => {
                let letter = self.text[start..].chars().next().unwrap_or_default();
                self.end = start + letter.len_utf8();
                return Err(advice::stray_letter(letter, self.span()));
            }
        };
        Ok(())
    }

    /// Moves to the next run of anything but white space, as a `custom` objective's words are.
    pub fn advance_over_anything(&mut self) {
        let start = self.skip_space();
        let rest = &self.text[start..];
        self.end += rest.find([' ', '\t', '\n', '\r']).unwrap_or(rest.len());
        self.token = match keyword(self.text.as_bytes(), start, self.end) {
            _ if rest.is_empty() => Token::End,
            Token::And => Token::And,
            _ => Token::Word,
        };
    }

    fn skip_space(&mut self) -> usize {
        let bytes = self.text.as_bytes();
        let mut at = self.end;
        while at < bytes.len() && matches!(bytes[at], b' ' | b'\t' | b'\n' | b'\r') {
            at += 1;
        }
        (self.start, self.end) = (at, at);
        at
    }

    fn take_word(&mut self) {
        let bytes = self.text.as_bytes();
        let (mut at, length) = (self.end, bytes.len());
        while at < length {
            match bytes[at] {
                b'a'..=b'z' | b'0'..=b':' | b'_' | b'.' | b'A'..=b'Z' | b'#' | b'-' => at += 1,
                _ => break,
            }
        }
        self.end = at;
    }

    fn take_pair(&mut self, comparison: Comparison) -> Token {
        self.end += 1;
        Token::Compare(comparison)
    }

    fn take_string(&mut self) -> Parsed<Token> {
        let bytes = self.text.as_bytes();
        while self.end < bytes.len() {
            self.end += 1;
            match bytes[self.end - 1] {
                b'"' => return Ok(Token::Text),
                b'\\' if matches!(bytes.get(self.end), Some(b'"' | b'\\')) => self.end += 1,
                b'\\' => {
                    let span = self.whole.part(self.text, self.end - 1, self.end);
                    let help = "a string has two escapes: `\\\"` and `\\\\`";
                    return Err(error(span, "this backslash escapes nothing", help));
                }
                _ => {}
            }
        }
        let help = "end it with a straight `\"`";
        Err(error(self.span(), "this string is never closed", help))
    }
}

fn keyword(bytes: &[u8], start: usize, end: usize) -> Token {
    if end - start > 5 {
        return Token::Word;
    }
    match &bytes[start..end] {
        [b'a' | b'A', b'n' | b'N', b'd' | b'D'] => Token::And,
        [b'o' | b'O', b'r' | b'R'] => Token::Or,
        [b'n' | b'N', b'o' | b'O', b't' | b'T'] => Token::Not,
        [b'i' | b'I', b'n' | b'N'] => Token::Compare(Comparison::In),
        word @ [b't' | b'T', ..] if word.eq_ignore_ascii_case(b"true") => Token::Bool(true),
        word @ [b'f' | b'F', ..] if word.eq_ignore_ascii_case(b"false") => Token::Bool(false),
        _ => Token::Word,
    }
}

//! Cuts an outline into records, and records into tokens.

use super::names;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// A cell's name, with its colon.
    Name,
    /// `"…"`
    Quoted,
    /// `` `…` ``
    Verbatim,
    /// From an opening quote or backtick to the end of its line.
    Unclosed,
    /// One of `, = { } ( ) [ ]`.
    Sign(u8),
    /// Stands after a record's last token.
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
    pub opens_line: bool,
}

pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    line_start: usize,
    /// Where each comment passed so far starts.
    pub comments: Vec<usize>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            line_start: 0,
            comments: Vec::new(),
        }
    }

    /// Fills `tokens` with the next record and an [`Kind::End`]. False if there is none left.
    pub fn record(&mut self, tokens: &mut Vec<Token>) -> bool {
        tokens.clear();
        let bytes = self.text.as_bytes();
        let (mut at, mut last_end) = (self.at, usize::MAX);
        let mut opens_line = true;
        while at < bytes.len() {
            match bytes[at] {
                b' ' | b'\t' => at += 1,
                b'\n' | b'\r' => {
                    at += 1;
                    self.line_start = at;
                    opens_line = true;
                }
                b'#' if at != last_end => {
                    self.comments.push(at);
                    while at < bytes.len() && !matches!(bytes[at], b'\n' | b'\r') {
                        at += 1;
                    }
                }
                _ if at == self.line_start && last_end != usize::MAX => break,
                _ => {
                    let (kind, end) = self.token(at);
                    tokens.push(Token {
                        kind,
                        start: at,
                        end,
                        opens_line,
                    });
                    (at, last_end, opens_line) = (end, end, false);
                }
            }
        }
        self.at = at;
        tokens.push(Token {
            kind: Kind::End,
            start: last_end,
            end: last_end,
            opens_line: true,
        });
        last_end != usize::MAX
    }

    fn token(&self, start: usize) -> (Kind, usize) {
        let bytes = self.text.as_bytes();
        match bytes[start] {
            b'"' => return quoted(bytes, start, Kind::Quoted),
            b'`' => return quoted(bytes, start, Kind::Verbatim),
            sign @ (b',' | b'=' | b'{' | b'}' | b'(' | b')' | b'[' | b']') => {
                return (Kind::Sign(sign), start + 1);
            }
            _ => {}
        }
        let (mut end, mut colon) = (start, 0);
        while end < bytes.len() {
            match bytes[end] {
                b' ' | b'\t' | b'\n' | b'\r' | b'"' | b'`' => break,
                b',' | b'=' | b'{' | b'}' | b'(' | b')' | b'[' | b']' => break,
                b':' if colon == 0 => colon = end,
                _ => {}
            }
            end += 1;
        }
        if colon > start && colon + 1 < end && names::is_reserved_cell(&self.text[start..colon]) {
            (Kind::Name, colon + 1)
        } else if bytes[end - 1] == b':' && end - start > 1 {
            (Kind::Name, end)
        } else {
            (Kind::Word, end)
        }
    }
}

fn quoted(bytes: &[u8], start: usize, kind: Kind) -> (Kind, usize) {
    let quote = bytes[start];
    let (mut at, mut escaped) = (start + 1, false);
    while at < bytes.len() && !matches!(bytes[at], b'\n' | b'\r') {
        if bytes[at] == quote && !escaped {
            return (kind, at + 1);
        }
        escaped = !escaped && bytes[at] == b'\\';
        at += 1;
    }
    (Kind::Unclosed, at)
}

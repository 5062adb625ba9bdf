//! The grammar of JSON.

use super::tree::{Token, Tree};
use crate::finding::Finding;
use crate::limits;
use crate::model::{FileId, Span};
use crate::parse_error::{Parsed, error};
use crate::wording::quote;

impl<'a> Tree<'a> {
    /// After a syntax error, the tree holds all that came before it.
    pub fn parse(text: &'a str, file: FileId) -> (Self, Parsed<()>) {
        let tokens = Vec::new();
        let mut scanner = Scanner {
            tree: Tree { text, file, tokens },
            bytes: text.as_bytes(),
            at: 0,
            open: Vec::new(),
        };
        let verdict = scanner.document();
        while !scanner.open.is_empty() {
            scanner.close();
        }
        (scanner.tree, verdict)
    }
}

struct Scanner<'a> {
    tree: Tree<'a>,
    bytes: &'a [u8],
    at: usize,
    /// The tokens of the lists and objects that have not been closed.
    open: Vec<u32>,
}

impl Scanner<'_> {
    fn document(&mut self) -> Parsed<()> {
        loop {
            let mut is_first = self.value()?;
            loop {
                let next = self.peek();
                let Some(&container) = self.open.last() else {
                    if self.at == self.bytes.len() {
                        return Ok(());
                    }
                    return Err(self.expected("the end of the file"));
                };
                let is_object =
                    self.bytes[self.tree.tokens[container as usize].start as usize] == b'{';
                if next == if is_object { b'}' } else { b']' } {
                    self.at += 1;
                    self.close();
                    is_first = false;
                    continue;
                }
                if !is_first {
                    if next != b',' {
                        return Err(self.expected(if is_object {
                            "`,` or `}`"
                        } else {
                            "`,` or `]`"
                        }));
                    }
                    self.at += 1;
                }
                if is_object {
                    self.key()?;
                }
                break;
            }
        }
    }

    /// The next byte that is not white space, or 0 at the end.
    fn peek(&mut self) -> u8 {
        let (bytes, mut at) = (self.bytes, self.at);
        let length = bytes.len();
        while at < length {
            match bytes[at] {
                b' ' | b'\n' | b'\r' | b'\t' => at += 1,
                byte => {
                    self.at = at;
                    return byte;
                }
            }
        }
        self.at = at;
        0
    }

    fn key(&mut self) -> Parsed<()> {
        if self.peek() != b'"' {
            return Err(self.expected("a key in double quotes"));
        }
        self.value()?;
        if self.peek() != b':' {
            return Err(self.expected("`:`"));
        }
        self.at += 1;
        Ok(())
    }

    /// Takes a scalar or an opening bracket, and says whether it was the latter.
    fn value(&mut self) -> Parsed<bool> {
        let first = self.peek();
        let start = self.at;
        let index = self.tree.tokens.len();
        if index == limits::JSON_VALUES {
            // Reading even this much would take more memory than the limit is there to save.
            (self.tree.tokens, self.open) = (Vec::new(), Vec::new());
            let message = format!("the file holds more than the limit of {index} JSON values");
            return Err(error(self.here(), message, "split it into several files"));
        }
        let opens = matches!(first, b'{' | b'[');
        if opens {
            self.open.push(index as u32);
            self.at += 1;
        } else if first == b'"' {
            self.string()?;
        } else {
            self.word()?;
        }
        self.tree.tokens.push(Token {
            start: start as u32,
            end: self.at as u32,
            after: index as u32 + 1,
        });
        Ok(opens)
    }

    fn close(&mut self) {
        let after = self.tree.tokens.len() as u32;
        if let Some(index) = self.open.pop() {
            let token = &mut self.tree.tokens[index as usize];
            (token.end, token.after) = (self.at as u32, after);
        }
    }

    fn string(&mut self) -> Parsed<()> {
        let (bytes, mut at) = (self.bytes, self.at + 1);
        let length = bytes.len();
        while at < length {
            at += match bytes[at] {
                b'"' => {
                    self.at = at + 1;
                    return Ok(());
                }
                b'\\' => match &bytes[at + 1..] {
                    [b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
                    [b'u', a, b, c, d, ..]
                        if [a, b, c, d].map(u8::is_ascii_hexdigit) == [true; 4] =>
                    {
                        6
                    }
                    _ => {
                        self.at = at;
                        let help = "write a backslash as `\\\\`";
                        return Err(error(self.here(), "invalid JSON: unknown escape", help));
                    }
                },
                0..0x20 => break,
                _ => 1,
            };
        }
        let help = "end it with `\"`; inside it, write a line break as `\\n` and a TAB as `\\t`";
        Err(error(
            self.here(),
            "invalid JSON: this string is never closed",
            help,
        ))
    }

    fn word(&mut self) -> Parsed<()> {
        let rest = &self.tree.text[self.at..];
        let mut length = 0;
        while let Some(b'a'..=b'z' | b'0'..=b'9' | b'E' | b'+' | b'-' | b'.') =
            rest.as_bytes().get(length)
        {
            length += 1;
        }
        let word = &rest[..length];
        if !is_number(word.as_bytes()) && !matches!(word, "true" | "false" | "null") {
            return Err(self.expected("a value"));
        }
        self.at += length;
        Ok(())
    }

    fn letter(&self) -> Option<char> {
        self.tree.text[self.at..].chars().next()
    }

    fn here(&self) -> Span {
        let length = self.letter().map_or(0, char::len_utf8);
        Span::new(self.tree.file, self.at, self.at + length)
    }

    fn expected(&self, wanted: &str) -> Box<Finding> {
        let after_comma = self.tree.text[..self.at].trim_end().ends_with(',');
        let help = match self.letter() {
            None => "the file is empty or cut short: close every `{` and `[`",
            Some('}' | ']') if after_comma => "remove the comma after the last item",
            Some('/' | '#') => "JSON has no comments",
            Some('\'' | '“' | '”') => "JSON strings take straight double quotes",
            Some(letter) if letter.is_whitespace() => "this is not an ordinary space: retype it",
            Some(letter) if letter.is_alphabetic() => {
                "keys and strings go in double quotes; the only bare words are `true` and `false`"
            }
            _ => "look for a missing comma, quote or bracket just before this",
        };
        let rest = &self.tree.text[self.at..];
        let letters = rest
            .chars()
            .take(100)
            .take_while(|letter| letter.is_alphanumeric());
        let word: usize = letters.map(char::len_utf8).sum();
        let mut span = self.here();
        span.end = span.end.max((self.at + word) as u32);
        let found = match &self.tree.text[self.at..span.end as usize] {
            "" => "the end of the file".to_owned(),
            words => quote(words),
        };
        error(
            span,
            format!("invalid JSON: expected {wanted}, found {found}"),
            help,
        )
    }
}

/// Whether `text` has the syntax of a JSON number.
pub(super) fn is_number(text: &[u8]) -> bool {
    fn digits(mut text: &[u8]) -> Option<&[u8]> {
        let length = text.len();
        while let [b'0'..=b'9', rest @ ..] = text {
            text = rest;
        }
        (text.len() < length).then_some(text)
    }
    let whole = match text {
        [b'-', b'0', rest @ ..] | [b'0', rest @ ..] => Some(rest),
        [b'-', rest @ ..] | rest => digits(rest),
    };
    let fraction = match whole {
        Some([b'.', rest @ ..]) => digits(rest),
        other => other,
    };
    let exponent = match fraction {
        Some([b'e' | b'E', b'+' | b'-', rest @ ..] | [b'e' | b'E', rest @ ..]) => digits(rest),
        other => other,
    };
    matches!(exponent, Some([]))
}

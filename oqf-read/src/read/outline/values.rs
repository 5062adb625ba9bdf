//! Ids, texts, numbers, lists and maps.

use std::collections::HashSet;

use super::cursor::Cursor;
use super::lex::{Kind, Token};
use crate::finding::Finding;
use crate::model::{ExtValue, Map, Scalar, Text};
use crate::parse_error::Parsed;

/// The first character that an unquoted id cannot hold. `also` adds to those that it can.
pub fn stray(word: &str, also: &str) -> Option<(usize, char)> {
    let fits = |c: char| c.is_alphanumeric() || "_.-/+$@".contains(c);
    (word.char_indices()).find(|&(at, c)| !(fits(c) || (at > 0 && also.contains(c))))
}

impl Cursor<'_> {
    /// An id on this line.
    pub fn id(&mut self, what: &str) -> Parsed<Text> {
        if self.peek().opens_line {
            return Err(self.expected(what).into());
        }
        self.id_with(what, ":")
    }

    pub fn id_with(&mut self, what: &str, also: &str) -> Parsed<Text> {
        let token = self.peek();
        let id = match token.kind {
            Kind::Quoted => self.unquote(token)?,
            Kind::Word => match stray(self.words(token), also) {
                None => self.words(token).to_owned(),
                Some(stray) => return Err(self.stray_character(token, stray).into()),
            },
            _ => return Err(self.expected(what).into()),
        };
        if id.is_empty() {
            return Err(Finding::parse_error(
                self.span(token),
                format!("expected {what}, found nothing"),
            )
            .into());
        }
        self.at += 1;
        Ok(Text::new(id, self.span(token)))
    }

    pub fn ids(&mut self, what: &str) -> Parsed<Vec<Text>> {
        let mut ids = vec![self.id(what)?];
        while self.take_sign(b',') {
            if self.peek().kind == Kind::Word && self.starts_mark() {
                let help = "remove the comma, or put the id in quotes";
                let message = "a mark follows this comma, where the list should go on";
                return Err(Finding::parse_error(self.span(self.previous()), message)
                    .help(help)
                    .into());
            }
            ids.push(self.id_with(what, ":")?);
        }
        if self.has_surplus_word() {
            let help = "put commas between the items of a list";
            return Err(self.expected("a comma").help(help).into());
        }
        Ok(ids)
    }

    /// Whether the line goes on with a word that was hardly meant as a cell or mark.
    pub fn has_surplus_word(&self) -> bool {
        let next = self.peek();
        !next.opens_line && next.kind == Kind::Word && !self.resembles_name(next)
    }

    pub fn text(&mut self) -> Parsed<Text> {
        let first = self.peek();
        if first.kind != Kind::Quoted {
            return Err(self.unquoted_text().into());
        }
        self.at += 1;
        let mut text = self.unquote(first)?;
        while self.peek().opens_line && self.peek().kind == Kind::Quoted {
            let piece = self.take();
            text.push(' ');
            text.push_str(&self.unquote(piece)?);
        }
        let (last, next) = (self.previous(), self.peek());
        if next.start == last.end && matches!(next.kind, Kind::Word | Kind::Quoted) {
            let quote = self.range(last.end - 1, last.end);
            let finding =
                Finding::parse_error(quote, "this quote ends the text, but more follows it");
            let help = "write a quote inside a text as `\\\"`, and leave a space after a text";
            return Err(finding.help(help).into());
        }
        Ok(Text::new(text, self.range(first.start, last.end)))
    }

    /// What stands between a token's quotes or backticks.
    pub fn unquote(&self, token: Token) -> Parsed<String> {
        let end = token.end - 1;
        let mut rest = &self.text[token.start + 1..end];
        let mut text = String::new();
        while let Some((plain, escape)) = rest.split_once('\\') {
            let Some((c, length)) = unescape(escape) else {
                let start = end - escape.len() - 1;
                let stop = start + 1 + escape.chars().next().map_or(0, char::len_utf8);
                let message = format!("unknown escape `{}`", &self.text[start..stop]);
                let help = r#"write a backslash as `\\`; the others are \" \n \t \r and \u{…}"#;
                return Err(Finding::parse_error(self.range(start, stop), message)
                    .help(help)
                    .into());
            };
            text.push_str(plain);
            text.push(c);
            rest = &escape[length..];
        }
        text.push_str(rest);
        Ok(text)
    }

    /// Takes the next word if it is a number on this line.
    pub fn number(&mut self) -> Option<f64> {
        let token = self.peek();
        let word = self.words(token);
        let number: f64 = word.parse().ok().filter(|_| !token.opens_line)?;
        // `1.` and `.5` are more likely slips than numbers.
        let has_digits = |part: &str| part.bytes().any(|byte| byte.is_ascii_digit());
        (number.is_finite() && word.split('.').all(has_digits)).then(|| {
            self.at += 1;
            number
        })
    }

    pub fn scalar(&mut self) -> Parsed<Scalar> {
        if let Some(number) = self.number() {
            Ok(Scalar::Number(number))
        } else if self.take_word("true") {
            Ok(Scalar::Bool(true))
        } else if self.take_word("false") {
            Ok(Scalar::Bool(false))
        } else {
            Ok(Scalar::Text(self.text()?.value))
        }
    }

    pub fn map(&mut self) -> Parsed<Map> {
        let example = "a map looks like `{tower = \"north\", times = 2}`";
        let expected = |cursor: &Self, what| Err(cursor.expected(what).help(example).into());
        if !self.take_sign(b'{') {
            return expected(self, "`{`");
        }
        let (mut map, mut keys) = (Map::new(), HashSet::new());
        while !self.take_sign(b'}') {
            if matches!(self.peek().kind, Kind::Name | Kind::End) {
                let finding = self.expected("`KEY = VALUE` or `}`").help(example);
                self.skip_map();
                return Err(finding.into());
            }
            let key = match self.words(self.peek()) {
                "\"\"" => Text::new("", self.span(self.peek())),
                _ => self.id_with("a key", ":")?,
            };
            self.at += usize::from(key.is_empty());
            if !keys.insert(key.value.clone()) {
                let message = format!("the key `{}` appears twice", key.value);
                return Err(Finding::parse_error(key.span, message).into());
            }
            if !self.take_sign(b'=') {
                return expected(self, "`=`");
            }
            map.push((key.value, self.scalar()?));
            if !self.take_sign(b',') && self.peek().kind != Kind::Sign(b'}') {
                return expected(self, "`,` or `}`");
            }
        }
        Ok(map)
    }

    /// Passes keys written with colons, which would each be taken for a cell.
    fn skip_map(&mut self) {
        while !self.peek().opens_line && !self.take_sign(b'}') {
            self.at += 1;
        }
    }

    pub fn ext_value(&mut self) -> Parsed<ExtValue> {
        match self.peek().kind {
            Kind::Sign(b'{') => self.map().map(ExtValue::Map),
            _ => self.scalar().map(ExtValue::Scalar),
        }
    }
}

/// The character that the text after a backslash stands for, and how many bytes spell it.
fn unescape(escape: &str) -> Option<(char, usize)> {
    let simple = match escape.as_bytes().first()? {
        b'n' => '\n',
        b't' => '\t',
        b'r' => '\r',
        byte @ (b'"' | b'`' | b'\\') => char::from(*byte),
        _ => {
            let (digits, _) = escape.strip_prefix("u{")?.split_once('}')?;
            let c = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
            return Some((c, digits.len() + "u{}".len()));
        }
    };
    Some((simple, 1))
}

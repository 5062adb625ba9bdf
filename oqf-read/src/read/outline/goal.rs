//! Finds where a condition or goal ends, and hands it to the infix parser.

use std::borrow::Cow;

use oqf::ObjectiveKind;

use super::cursor::Cursor;
use super::lex::{Kind, Token};
use super::names::{self, Record};
use crate::finding::Finding;
use crate::model::{Condition, Span};
use crate::parse_error::Parsed;
use crate::read::infix;

impl<'a> Cursor<'a> {
    pub fn condition(&mut self) -> Parsed<Condition> {
        let (text, span) = self.infix_text("a condition")?;
        infix::condition(&text, span)
    }

    pub fn goal(&mut self) -> Parsed<infix::Rule> {
        let (text, span) = self.infix_text("an objective or a condition")?;
        infix::rule(&text, span)
    }

    pub fn infix_text(&mut self, what: &str) -> Parsed<(Cow<'a, str>, Span)> {
        let (first, from) = (self.peek(), self.at);
        match first.kind {
            Kind::Verbatim => {
                self.at += 1;
                let span = self.range(first.start + 1, first.end - 1);
                return Ok((self.unquote(first)?.into(), span));
            }
            Kind::Name | Kind::End | Kind::Unclosed => return Err(self.expected(what).into()),
            _ => {}
        }
        let kind = ObjectiveKind::from_word(&self.words(first).to_ascii_lowercase());
        if let Some(kind) = kind {
            self.pass_objective(kind)?;
        }
        self.pass_condition(kind.is_some());
        let tokens = &self.tokens[from..self.at];
        Ok((
            self.on_one_line(tokens),
            self.range(first.start, self.previous().end),
        ))
    }

    fn pass_objective(&mut self, kind: ObjectiveKind) -> Parsed<()> {
        let open_ended = matches!(kind, ObjectiveKind::Talk | ObjectiveKind::Custom);
        self.at += 1;
        let subject = self.at;
        loop {
            let next = self.peek();
            if next.opens_line || self.words(next).eq_ignore_ascii_case("and") {
                return Ok(());
            }
            let is_name = matches!(next.kind, Kind::Name);
            if self.at > subject && open_ended && self.is_ambiguous(next) {
                return Err(self.ambiguous(self.tokens[subject - 1], next).into());
            }
            let is_full = match kind {
                ObjectiveKind::Custom => false,
                ObjectiveKind::Talk => self.at > subject + 1,
                _ => self.at > subject,
            };
            if is_name || (is_full && self.resembles_name(next)) {
                return Ok(());
            }
            self.at += 1;
        }
    }

    /// Whether the next token could be an objective's word, or else a cell or mark gone wrong.
    fn is_ambiguous(&self, token: Token) -> bool {
        if token.kind == Kind::Name {
            let value = self.peek_second();
            return value.start == token.end && value.kind == Kind::Word;
        }
        let word = self.words(token);
        let word = word.split_once(':').map_or(word, |(name, _)| name);
        let set_apart = token.start - self.previous().end > 1;
        let is_slip = |name: &str| {
            // One slip leaves an end of the word alone, which spares most words the slow test.
            let (a, b) = (name.as_bytes(), word.as_bytes());
            a.len().abs_diff(b.len()) <= 1
                && (name.eq_ignore_ascii_case(word)
                    || (a.len() > 5
                        && (a[0] == b[0] || a[a.len() - 1] == b[b.len() - 1])
                        && strsim::osa_distance(name, word) <= 1))
        };
        token.kind == Kind::Word
            && (self.words(self.peek_second()) == "step" && self.resembles_reserved(token)
                || names::reserved_in(Record::Step).any(is_slip)
                || set_apart && word != "start" && self.resembles_reserved(token))
    }

    fn ambiguous(&self, first: Token, token: Token) -> Finding {
        let word = self.words(token);
        let message = format!("`{word}` could be a word of this objective, or a cell or mark");
        let objective = &self.text[first.start..token.end];
        let mut finding = Finding::parse_error(self.span(token), message);
        if let Some(name) = self.nearest_name(token, Record::Step.names()) {
            let spelling = Record::Step.spelling(name);
            finding = finding.note(format!(
                "if you meant `{spelling}`, put it on a line of its own"
            ));
        }
        finding.help(format!(
            "if it belongs to the objective, put the whole value in backticks: `{objective}…`"
        ))
    }

    fn pass_condition(&mut self, mut is_whole: bool) {
        let mut depth = 0_usize;
        loop {
            let next = self.peek();
            let word = self.words(next);
            let is = |keyword| word.len() <= 3 && word.eq_ignore_ascii_case(keyword);
            let joins = is("and") || is("or");
            let is_operator =
                joins || is("not") || is("in") || is("of") || matches!(word, "<" | ">" | "!");
            let is_over = match next.kind {
                Kind::Name | Kind::End => true,
                _ if !is_whole || joins || depth > 0 => false,
                _ => next.opens_line || (!is_operator && self.resembles_name(next)),
            };
            if is_over {
                return;
            }
            is_whole = match next.kind {
                Kind::Sign(b'(' | b'[') => {
                    depth += 1;
                    false
                }
                Kind::Sign(b')' | b']') => {
                    depth = depth.saturating_sub(1);
                    true
                }
                Kind::Sign(_) => false,
                _ => !is_operator,
            };
            self.at += 1;
        }
    }

    /// The tokens' text, with spaces for line breaks and comments, so that offsets still hold.
    fn on_one_line(&self, tokens: &[Token]) -> Cow<'a, str> {
        let (start, end) = (tokens[0].start, tokens[tokens.len() - 1].end);
        if !tokens[1..].iter().any(|token| token.opens_line) {
            return self.text[start..end].into();
        }
        let mut text = String::new();
        for &token in tokens {
            text.extend(std::iter::repeat_n(' ', token.start - start - text.len()));
            text.push_str(self.words(token));
        }
        text.into()
    }
}

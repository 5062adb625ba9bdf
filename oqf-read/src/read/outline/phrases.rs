//! The names of cells, and the values that take more than one plain word.

use oqf::table::PROVIDER;

use super::cursor::Cursor;
use super::lex::Kind;
use super::mistakes::among;
use super::names::{self, Record};
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{DialogueRef, ExtValue, Outcome, Scalar, Span, Text};
use crate::parse_error::Parsed;
use crate::read::words;

impl<'a> Cursor<'a> {
    /// Takes the name of a cell or mark that `record` has.
    pub fn name(&mut self, record: Record) -> Parsed<(&'a str, Span)> {
        let token = self.take();
        let word = self.words(token);
        if matches!(token.kind, Kind::Name) {
            let name = &word[..word.len() - 1];
            let span = self.range(token.start, token.end - 1);
            if record.cells().contains(&name) {
                return Ok((name, span));
            }
            if record.takes_ext() && name.starts_with("x-") {
                words::ext_key(name, span)?;
                return Ok((name, span));
            }
        } else if word == "start" && record == Record::Step && self.take_word("step") {
            return Ok((names::START, self.range(token.start, self.previous().end)));
        } else if record.marks().contains(&word) {
            return Ok((word, self.span(token)));
        }
        Err(self.not_a_cell(token, record).into())
    }

    pub fn ext_cell(&mut self, name: &str) -> Parsed<ExtValue> {
        let words = match name {
            "clock" => {
                let clock = self.id("a clock")?;
                among("clock", &clock, names::CLOCKS.into_iter())?;
                clock.value
            }
            "was" | "outcome-was" | "allow" => {
                let words = self.ids(if name == "allow" { "a code" } else { "an id" })?;
                let codes = Code::ALL.iter().map(|code| code.as_str());
                for word in &words {
                    if name == "allow" {
                        among("finding code", word, codes.clone())?;
                    }
                    if word.contains([' ', ',']) {
                        let message = "a former id cannot hold a space or a comma";
                        return Err(Finding::parse_error(word.span, message).into());
                    }
                }
                let words: Vec<_> = words.iter().map(|word| word.as_str()).collect();
                words.join(" ")
            }
            _ if names::is_mark(name) => return Ok(ExtValue::Scalar(Scalar::Bool(true))),
            _ => return self.ext_value(),
        };
        Ok(ExtValue::Scalar(Scalar::Text(words)))
    }

    pub fn duration(&mut self) -> Parsed<Text> {
        let duration = self.id("a duration")?;
        if !self.has_surplus_word() {
            return Ok(duration);
        }
        let words = duration.span.to(self.span(self.peek()));
        let spoken = format!("{} {}", *duration, self.words(self.peek()));
        let help = match words::spoken_duration(&spoken) {
            Some(span) => format!("write `{span}`"),
            None => "write `day`, `week`, `month`, or a span such as `PT10M` or `P2D`".to_owned(),
        };
        Err(Finding::parse_error(words, "a duration is one word")
            .help(help)
            .into())
    }

    pub fn version(&mut self) -> Parsed<i64> {
        let word = self.id("a whole number")?;
        words::version(&word, word.span)
    }

    /// The name is kept even if the title is broken, so that references to it still resolve.
    pub fn outcome(&mut self, outcome: &mut Option<Box<Outcome>>) -> Parsed<()> {
        let outcome = outcome.insert(Box::new(Outcome {
            name: self.id("an outcome's name")?,
            failed: self.take_word("failed"),
            title: None,
        }));
        let next = self.peek();
        if !next.opens_line && matches!(next.kind, Kind::Quoted | Kind::Unclosed) {
            outcome.title = Some(self.text()?);
        }
        Ok(())
    }

    pub fn dialogue(&mut self) -> Parsed<DialogueRef> {
        if self.peek().opens_line {
            return Err(self.expected("a conversation").into());
        }
        let whole = self.id_with("a conversation", ":#")?;
        let (provider, reference) = whole.split_once(':').unwrap_or((PROVIDER, &whole));
        if provider.is_empty() || reference.is_empty() {
            return Err(Finding::parse_error(whole.span, "expected `PROVIDER:REF`").into());
        }
        Ok(DialogueRef {
            provider: provider.to_owned(),
            reference: Text::new(reference, whole.span),
        })
    }
}

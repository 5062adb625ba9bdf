//! The cells and marks of each kind of record.

use std::collections::HashMap;

use oqf::{ParamType, RewardKind};

use super::cursor::{Cursor, error};
use super::lex::Kind;
use super::mistakes::{among, example};
use super::names::{self, Record};
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{
    DialogueRef, Entry, Ext, ExtValue, Map, Outcome, Param, Quest, Reward, Scalar, Span, Step, Text,
};
use crate::read::{Parsed, is_flooded, words};

/// Reads the body of one record.
pub struct Cells<'a, 'b> {
    pub cursor: Cursor<'a>,
    pub findings: &'b mut Vec<Finding>,
}

impl Cells<'_, '_> {
    pub fn quest(&mut self, id: Text) -> Quest {
        let mut quest = super::new_quest(id);
        quest.ext = self.each(Record::Quest, |cursor, name| {
            match name {
                "title" => quest.title = cursor.text()?,
                "version" => quest.version = cursor.version()?,
                "summary" => quest.summary = Some(cursor.text()?),
                "tags" => quest.tags = cursor.ids("a tag")?,
                "unlock" => quest.unlock = Some(cursor.condition()?),
                "cooldown" => quest.cooldown = Some(cursor.duration()?),
                "expire" => quest.expire = Some(cursor.duration()?),
                _ => quest.repeat = true,
            }
            Ok(())
        });
        quest
    }

    pub fn step(&mut self, id: Text) -> Step {
        let mut step = Step {
            title: id.clone(),
            id,
            ..Step::default()
        };
        step.ext = self.each(Record::Step, |cursor, name| {
            match name {
                "title" => step.title = cursor.text()?,
                "unlock" => step.unlock = Some(cursor.condition()?),
                "complete" => {
                    let (objective, condition) = cursor.goal()?;
                    (step.objective, step.complete) = (objective, condition.map(Box::new));
                }
                "outcome" => cursor.outcome(&mut step.outcome)?,
                "rewards" => step.rewards = cursor.ids("a reward's id")?,
                "journal" => step.journal = Some(cursor.text()?),
                "location" => step.location = Some(Box::new(cursor.id("a location")?)),
                "actors" => step.actors = cursor.ids("an actor")?,
                "dialogue" => step.dialogue = Some(Box::new(cursor.dialogue()?)),
                "activate" => step.activate = Some(Box::new(cursor.condition()?)),
                "fail" => {
                    let (objective, condition) = cursor.goal()?;
                    (step.fail_objective, step.fail) =
                        (objective.map(Box::new), condition.map(Box::new));
                }
                "deadline" => step.deadline = Some(Box::new(cursor.duration()?)),
                "optional" => step.optional = true,
                "repeat" => step.repeat = true,
                _ => step.start = true,
            }
            Ok(())
        });
        step
    }

    pub fn reward(&mut self, id: Text) -> Reward {
        let mut reward = Reward {
            kind: RewardKind::Custom,
            reference: Text::default(),
            amount: None,
            outcome: None,
            payload: Map::new(),
            ext: Ext::default(),
            id,
        };
        let faults = self.findings.len();
        reward.ext = self.each(Record::Reward, |cursor, name| {
            match name {
                "gives" => {
                    let kind = cursor.id("a kind of reward")?;
                    reward.kind = words::reward_kind(&kind, kind.span)?;
                    reward.reference = cursor.reward_ref()?;
                    reward.amount = cursor.number();
                }
                "outcome" => reward.outcome = Some(cursor.id("an outcome's name")?),
                _ => reward.payload = cursor.map()?,
            }
            Ok(())
        });
        if reward.reference.is_empty() && self.findings.len() == faults {
            let finding = error("this reward does not say what it gives", reward.id.span);
            let help = "add a cell such as `gives: currency coins 10`";
            self.findings.push(finding.help(help));
        }
        reward
    }

    pub fn param(&mut self, name: Text) -> Param {
        let (mut kind, mut constraint) = (None, None);
        let faults = self.findings.len();
        let ext = self.each(Record::Param, |cursor, name| {
            if name == "type" {
                let word = cursor.id("a type")?;
                kind = Some(words::param_type(&word, word.span)?);
            } else {
                constraint = Some(cursor.id("a tag or a range")?);
            }
            Ok(())
        });
        if kind.is_none() && self.findings.len() == faults {
            let finding = error("this parameter has no type", name.span);
            let help = "add `type:` with item, actor, location, number or string";
            self.findings.push(finding.help(help));
        }
        Param {
            name,
            kind: kind.unwrap_or(ParamType::String),
            constraint,
            ext,
        }
    }

    pub fn entry(&mut self, record: Record, id: Text) -> Entry {
        let mut name = None;
        self.each(record, |cursor, _| {
            name = Some(cursor.text()?.value);
            Ok(())
        });
        Entry { id, name }
    }

    /// Calls `read` with the name of each cell and mark, save those that are extension data.
    fn each(
        &mut self,
        record: Record,
        mut read: impl FnMut(&mut Cursor, &str) -> Parsed<()>,
    ) -> Ext {
        let mut ext = Ext::default();
        let mut seen = Seen::default();
        while !matches!(self.cursor.peek().kind, Kind::End) && !is_flooded(self.findings) {
            let cursor = &mut self.cursor;
            let first = cursor.peek();
            let result = cursor.name(record).and_then(|(name, span)| {
                let Some(key) = ext_key(name) else {
                    seen.note(name, span)?;
                    return read(cursor, name);
                };
                seen.note_ext(key, name, span)?;
                ext.0.push((Text::new(key, span), cursor.ext_cell(name)?));
                Ok(())
            });
            if let Err(mut finding) = result {
                let name = self.cursor.words(first).trim_end_matches(':');
                finding.help.get_or_insert_with(|| example(name));
                self.findings.push(*finding);
                // An unknown first word is likely a step indented by mistake, with cells of its own.
                if first.opens_line
                    && first.kind == Kind::Word
                    && !self.cursor.resembles_name(first)
                {
                    self.cursor.skip_line();
                }
                self.cursor.skip_cell();
            }
        }
        ext
    }
}

/// The cells and marks that stand for extension data, with their keys.
pub const PLAIN_EXT: [(&str, &str); 6] = [
    ("clock", Ext::CLOCK),
    ("was", Ext::WAS),
    ("allow", Ext::ALLOW),
    ("essential", Ext::ESSENTIAL),
    ("withdraw", Ext::WITHDRAW),
    ("shared", Ext::SHARED),
];

fn ext_key(name: &str) -> Option<&str> {
    if matches!(name.as_bytes(), [b'x', b'-', ..]) {
        return Some(name);
    }
    let mut at = 0;
    while at < PLAIN_EXT.len() && PLAIN_EXT[at].0 != name {
        at += 1;
    }
    PLAIN_EXT.get(at).map(|&(_, key)| key)
}

/// The names that a record has used. Only extension keys can be many.
#[derive(Default)]
struct Seen<'a> {
    names: Vec<&'a str>,
    spans: Vec<Span>,
    ext: Option<HashMap<&'a str, Span>>,
}

impl<'a> Seen<'a> {
    fn note(&mut self, name: &'a str, span: Span) -> Parsed<()> {
        if let Some(first) = names::position(&self.names, name) {
            return Err(twice(name, self.spans[first], span).into());
        }
        self.names.push(name);
        self.spans.push(span);
        Ok(())
    }

    fn note_ext(&mut self, key: &'a str, name: &str, span: Span) -> Parsed<()> {
        match self.ext.get_or_insert_default().insert(key, span) {
            Some(first) => Err(twice(name, first, span).into()),
            None => Ok(()),
        }
    }
}

fn twice(name: &str, first: Span, second: Span) -> Finding {
    error(format!("`{name}` appears twice in one record"), second)
        .label(first, "first given here")
        .help("keep one; a new step starts in the first column, and conditions join with `and`")
}

impl<'a> Cursor<'a> {
    /// Takes the name of a cell or mark that `record` has.
    fn name(&mut self, record: Record) -> Parsed<(&'a str, Span)> {
        let token = self.take();
        let word = self.words(token);
        if matches!(token.kind, Kind::Name) {
            let name = &word[..word.len() - 1];
            let span = self.range(token.start, token.end - 1);
            if names::position(record.cells(), name).is_some() {
                return Ok((name, span));
            }
            if record.takes_ext() && name.starts_with("x-") {
                words::ext_key(name, span)?;
                return Ok((name, span));
            }
        } else if word == "start" && record == Record::Step && self.take_word("step") {
            return Ok((names::START, self.range(token.start, self.previous().end)));
        } else if names::position(record.marks(), word).is_some() {
            return Ok((word, self.span(token)));
        }
        Err(self.not_a_cell(token, record).into())
    }

    fn ext_cell(&mut self, name: &str) -> Parsed<ExtValue> {
        let words = match name {
            "clock" => {
                let clock = self.id("a clock")?;
                among("clock", &clock, names::CLOCKS.into_iter())?;
                clock.value
            }
            "was" | "allow" => {
                let words = self.ids(if name == "was" { "an id" } else { "a code" })?;
                let codes = Code::ALL.iter().map(|code| code.as_str());
                for word in &words {
                    if name == "allow" {
                        among("finding code", word, codes.clone())?;
                    }
                    if word.contains([' ', ',']) {
                        let message = "a former id cannot hold a space or a comma";
                        return Err(error(message, word.span).into());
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

    fn duration(&mut self) -> Parsed<Text> {
        let duration = self.id("a duration")?;
        if !self.has_surplus_word() {
            return Ok(duration);
        }
        let words = duration.span.to(self.span(self.peek()));
        let help = "write `day`, `week`, `month`, or a span such as `PT10M` or `P2D`";
        Err(error("a duration is one word", words).help(help).into())
    }

    fn version(&mut self) -> Parsed<i64> {
        let word = self.id("a whole number")?;
        words::version(&word, word.span)
    }

    /// A number here is an amount whose ref was left out, as in `gives: xp 50`.
    fn reward_ref(&mut self) -> Parsed<Text> {
        let kind = self.words(self.previous());
        if self.number().is_none() {
            return self.id("the name of what is given");
        }
        let number = self.words(self.previous());
        let message = format!("expected the name of what is given, found the number {number}");
        let help = format!("write `gives: {kind} NAME {number}`; a name of digits goes in quotes");
        Err(error(message, self.span(self.previous())).help(help).into())
    }

    /// The name is kept even if the title is broken, so that references to it still resolve.
    fn outcome(&mut self, outcome: &mut Option<Box<Outcome>>) -> Parsed<()> {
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

    fn dialogue(&mut self) -> Parsed<DialogueRef> {
        if self.peek().opens_line {
            return Err(self.expected("a conversation").into());
        }
        let whole = self.id_with("a conversation", ":#")?;
        let (provider, reference) = whole.split_once(':').unwrap_or(("oqf", &whole));
        if provider.is_empty() || reference.is_empty() {
            return Err(error("expected `PROVIDER:REF`", whole.span).into());
        }
        Ok(DialogueRef {
            provider: provider.to_owned(),
            reference: Text::new(reference, whole.span),
        })
    }
}

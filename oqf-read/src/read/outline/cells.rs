//! The cells and marks of each kind of record.

use std::collections::HashMap;

use oqf::{ParamType, RewardKind};

use super::cursor::Cursor;
use super::lex::Kind;
use super::mistakes::example;
use super::names::Record;
use crate::finding::Finding;
use crate::model::{Entry, Ext, Param, Quest, Reward, Span, Step, Text};
use crate::parse_error::{Parsed, error, is_flooded};
use crate::read::words;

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
                "giver" => quest.giver = Some(cursor.id("an actor")?),
                "hidden" => quest.hidden = true,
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
                "while" => step.counts_while = Some(Box::new(cursor.condition()?)),
                "takes" => step.takes = cursor.takes()?,
                "gives" => step.gives = cursor.gives()?,
                "sets" => step.sets = cursor.effects()?,
                "hidden" => step.hidden = true,
                "optional" => step.optional = true,
                "repeat" => step.repeat = true,
                _ => step.start = true,
            }
            Ok(())
        });
        step.name_own_rewards();
        step
    }

    pub fn reward(&mut self, id: Text) -> Reward {
        let mut reward = Reward {
            id,
            ..Reward::new(RewardKind::Custom, Text::default())
        };
        let faults = self.findings.len();
        reward.ext = self.each(Record::Reward, |cursor, name| {
            match name {
                "gives" => {
                    let goods = cursor.goods(name)?;
                    (reward.kind, reward.reference) = (goods.kind, goods.reference);
                    (reward.amount, reward.amount_param) = (goods.amount, goods.amount_param);
                    let after = cursor.words(cursor.peek_second());
                    let is_in_number = after.starts_with(|it: char| it.is_ascii_digit());
                    if cursor.peek().kind == Kind::Sign(b',') && !is_in_number {
                        let help = "give each its own record, or list them in a step's `gives`";
                        return Err(error(
                            cursor.span(cursor.peek()),
                            "a reward record gives one thing",
                            help,
                        ));
                    }
                }
                "outcome" => reward.outcome = Some(cursor.id("an outcome's name")?),
                _ => reward.payload = cursor.map()?,
            }
            Ok(())
        });
        if reward.reference.is_empty() && self.findings.len() == faults {
            let finding =
                Finding::parse_error(reward.id.span, "this reward does not say what it gives");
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
            let finding = Finding::parse_error(name.span, "this parameter has no type");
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
        let mut entry = Entry::new(id, None);
        self.each(record, |cursor, name| {
            match name {
                "name" => entry.name = Some(cursor.text()?.value),
                "is" => entry.kinds = cursor.ids("a kind")?,
                _ => {
                    entry.mortal = Some(Text::new(
                        format!("{}.dead", *entry.id),
                        cursor.span(cursor.previous()),
                    ))
                }
            }
            Ok(())
        });
        entry
    }

    /// Calls `read` with the name of each cell and mark, save those that are extension data.
    pub fn each(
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
pub const PLAIN_EXT: [(&str, &str); 7] = [
    ("clock", Ext::CLOCK),
    ("was", Ext::WAS),
    ("outcome-was", Ext::OUTCOME_WAS),
    ("allow", Ext::ALLOW),
    ("essential", Ext::ESSENTIAL),
    ("withdraw", Ext::WITHDRAW),
    ("shared", Ext::SHARED),
];

fn ext_key(name: &str) -> Option<&str> {
    if name.starts_with("x-") {
        return Some(name);
    }
    let plain = PLAIN_EXT.iter().find(|(cell, _)| *cell == name);
    plain.map(|&(_, key)| key)
}

/// The names that a record has used. Only extension keys can be many.
#[derive(Default)]
struct Seen<'a> {
    names: Vec<(&'a str, Span)>,
    ext: Option<HashMap<&'a str, Span>>,
}

impl<'a> Seen<'a> {
    fn note(&mut self, name: &'a str, span: Span) -> Parsed<()> {
        if let Some(&(_, first)) = self.names.iter().find(|(seen, _)| *seen == name) {
            return Err(twice(name, first, span).into());
        }
        self.names.push((name, span));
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
    Finding::parse_error(second, format!("`{name}` appears twice in one record"))
        .label(first, "first given here")
        .help("keep one; a new step starts in the first column, and conditions join with `and`")
}

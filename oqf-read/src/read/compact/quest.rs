//! The `Q`, `P`, `R` and `S` records. What is beside a bad cell is still read.

use oqf::{ParamType, RewardKind};

use super::{Cell, Owner, Reader, Records, values};
use crate::finding::Finding;
use crate::model::{DialogueRef, Entry, Outcome, Param, Quest, Reward, Step, Text};
use crate::parse_error::{OrReport, Parsed, error};
use crate::read::{infix, words};
use crate::wording::quote;

impl Reader<'_> {
    pub(super) fn open_quest(&mut self) {
        let tags = self.look_up(4, "the `T` line", |reader| {
            &reader.document.dictionaries.tags
        });
        let (line, findings) = (&self.records, &mut *self.findings);
        let id = required_text(line, 1, "a quest's id", findings);
        let version = line.required(2, "a quest's version");
        let version = version.and_then(|cell| words::version(cell.raw, cell.span));
        self.owner = Owner::Quest;
        self.quest = Some(Quest {
            version: version.or_report(findings).unwrap_or(1),
            repeat: line.flags(3, ['r']).or_report(findings) == Some([true]),
            tags,
            unlock: line.condition(5).or_report(findings).flatten(),
            title: line.text(6).unwrap_or_else(|| Text::new("", id.span)),
            summary: line.text(7),
            cooldown: line.text(8),
            expire: line.text(9),
            ext: line.extra(10),
            id,
            ..Quest::default()
        });
    }

    pub(super) fn param(&mut self) -> Parsed<()> {
        let line = &self.records;
        let name = line.required(1, "a parameter's name")?.text();
        let kind = line.required(2, "a parameter's type");
        let kind = kind.and_then(|cell| words::param_type(cell.raw, cell.span));
        let letter = line.cells[0].span;
        let param = Param {
            name,
            kind: kind.or_report(self.findings).unwrap_or(ParamType::String),
            constraint: line.text(3),
            ext: line.extra(4),
        };
        self.owner = Owner::Param;
        let quest = self.current_quest()?;
        quest.params.push(param);
        if quest.steps.is_empty() && quest.rewards.is_empty() {
            return Ok(());
        }
        let message = "this `P` line comes after a reward or a step";
        Err(error(letter, message, "move it up, under its `Q` line"))
    }

    pub(super) fn reward(&mut self) -> Parsed<()> {
        let (line, findings) = (&self.records, &mut *self.findings);
        let id = required_text(line, 1, "a reward's id", findings);
        let kind = line.required(2, "a reward's kind");
        let kind = kind.and_then(|cell| words::reward_kind(cell.raw, cell.span));
        let payload = |cell: Cell| values::map(&cell.value(), b';', values::SPECIALS, cell.span);
        let reward = Reward {
            id,
            kind: kind.or_report(findings).unwrap_or(RewardKind::Item),
            reference: required_text(line, 3, "a reward's ref", findings),
            amount: optional(line, 4, findings, |cell| words::number(cell.raw, cell.span)),
            amount_param: None,
            outcome: line.text(5),
            payload: optional(line, 6, findings, payload).unwrap_or_default(),
            ext: line.extra(7),
        };
        self.owner = Owner::Reward;
        self.current_quest()?.rewards.push(reward);
        Ok(())
    }

    pub(super) fn step(&mut self) -> Parsed<()> {
        let quest = self.current_quest()?;
        let was_damaged = quest.damaged;
        let rewards = match (self.records.get(8), &self.quest) {
            (Some(cell), Some(quest)) => {
                match cell.indices(&quest.rewards, "the quest's `R` lines", |reward| &reward.id) {
                    // The line that was lost may have been a reward.
                    Err(_) if was_damaged => None,
                    rewards => rewards.or_report(self.findings),
                }
            }
            _ => None,
        };
        let mut locations = self.look_up(10, "the `L` line", |reader| {
            &reader.document.dictionaries.locations
        });
        let actors = self.look_up(11, "the `A` line", |reader| {
            &reader.document.dictionaries.actors
        });
        let (line, findings) = (&self.records, &mut *self.findings);
        if let [_, second, ..] = &locations[..] {
            let help = "keep one index";
            findings.push(*error(second.span, "a step has one location", help));
        }
        let id = required_text(line, 1, "a step's id", findings);
        let flags = line.flags(2, ['s', 'o', 'r']).or_report(findings);
        let [start, optional_step, repeat] = flags.unwrap_or([false; 3]);
        let (objective, complete) = optional(line, 5, findings, rule).unwrap_or((None, None));
        let (fail_objective, fail) = optional(line, 6, findings, rule).unwrap_or((None, None));
        let step = Step {
            id,
            start,
            optional: optional_step,
            repeat,
            unlock: line.condition(3).or_report(findings).flatten(),
            activate: line
                .condition(4)
                .or_report(findings)
                .flatten()
                .map(Box::new),
            objective,
            complete: complete.map(Box::new),
            fail_objective: fail_objective.map(Box::new),
            fail: fail.map(Box::new),
            outcome: optional(line, 7, findings, outcome),
            rewards: rewards.unwrap_or_default(),
            dialogue: optional(line, 9, findings, dialogue),
            location: locations.pop().map(Box::new),
            actors,
            title: required_text(line, 12, "a step's title", findings),
            journal: line.text(13),
            deadline: line.text(14).map(Box::new),
            ext: line.extra(15),
            // The format has no place for these: see `carried`.
            counts_while: None,
            hidden: false,
            takes: Vec::new(),
            gives: Vec::new(),
            sets: Vec::new(),
        };
        self.owner = Owner::Step;
        if !step.id.is_empty() {
            self.current_quest()?.steps.push(step);
        }
        Ok(())
    }

    /// The ids that the cell in `column` picks from a dictionary.
    fn look_up(&mut self, column: usize, what: &str, list: fn(&Self) -> &Vec<Entry>) -> Vec<Text> {
        let Some(cell) = self.records.get(column) else {
            return Vec::new();
        };
        match cell.indices(list(self), what, |entry| &entry.id) {
            Err(_) if self.lost_dictionary || cell.is_blank() => Vec::new(),
            ids => ids.or_report(self.findings).unwrap_or_default(),
        }
    }
}

pub(super) fn required_text(
    line: &Records,
    column: usize,
    what: &str,
    findings: &mut Vec<Finding>,
) -> Text {
    match line.required(column, what).or_report(findings) {
        Some(cell) => cell.text(),
        None => Text::new("", line.span()),
    }
}

pub(super) fn optional<T>(
    line: &Records,
    column: usize,
    findings: &mut Vec<Finding>,
    read: fn(Cell) -> Parsed<T>,
) -> Option<T> {
    match line.get(column) {
        Some(cell) if !cell.is_blank() => read(cell).or_report(findings),
        _ => None,
    }
}

fn rule(cell: Cell) -> Parsed<infix::Rule> {
    infix::rule(&cell.value(), cell.span)
}

fn outcome(cell: Cell) -> Parsed<Box<Outcome>> {
    let failed = cell.raw.starts_with('!');
    let (name, title) = cell.part(usize::from(failed), cell.raw.len()).split('|');
    if name.is_empty() {
        let help = "write `name`, with `!` before it if it is a failure, and `|Title` after it";
        return Err(error(cell.span, "this outcome has no name", help));
    }
    Ok(Box::new(Outcome {
        name,
        failed,
        title,
    }))
}

fn dialogue(cell: Cell) -> Parsed<Box<DialogueRef>> {
    match cell.split(':') {
        (provider, Some(reference)) if !provider.is_empty() && !reference.is_empty() => {
            Ok(Box::new(DialogueRef {
                provider: provider.value,
                reference,
            }))
        }
        _ => Err(error(
            cell.span,
            format!("{} is not a dialogue binding", quote(cell.raw)),
            "write `provider:ref`, such as `oqf:greeting`",
        )),
    }
}

//! Paths that name nothing, whether a quest or a conversation reads them.

use oqf::TimeField;
use oqf::table::EXPIRED;

use super::index::Declared;
use super::{Checker, the_quest};
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{Path, PathError, Span};
use crate::nearest::one_of;
use crate::read::infix;
use crate::wording::{named, quote};

impl<'a> Checker<'a, '_> {
    /// The fault of a path that means the same wherever it is read.
    pub(super) fn shared_path(
        &mut self,
        path: Path<'a>,
        text: &'a str,
        span: Span,
    ) -> Option<Finding> {
        let at = |name| name_in(text, span, name);
        Some(match path {
            Path::Step { quest: None, .. } | Path::Count(_) | Path::Param(_) => return None,
            Path::Step {
                quest: Some(quest),
                step,
            } => self.within(at(quest), |checker, target| match target.steps.find(step) {
                Some(_) => None,
                None => Some(checker.unknown_step(target, at(step))),
            })?,
            Path::Outcome {
                quest: name,
                name: None,
            } if self.index.quest(name).is_none() => {
                let finding = self.within(at(name), |_, _| None)?;
                finding.note("an outcome is read as `outcome.QUEST.NAME`")
            }
            Path::Outcome { quest, name: None } => self.within(at(quest), |_, target| {
                let example = target.outcome_names().next().unwrap_or("NAME");
                let finding = Finding::new(
                    Code::UnknownOutcomeRef,
                    format!("{} names no outcome", quote(text)),
                )
                .label(span, "the outcome's name is missing")
                .help(format!("write {}", quote(&format!("{text}.{example}"))));
                Some(finding)
            })?,
            Path::Quest(quest)
            | Path::Runs {
                quest,
                outcome: None | Some(EXPIRED),
            } => self.within(at(quest), |_, _| None)?,
            Path::Outcome {
                quest,
                name: Some(name),
            }
            | Path::Runs {
                quest,
                outcome: Some(name),
            } => self.within(at(quest), |checker, target| {
                (!target.has_outcome(name)).then(|| checker.unknown_outcome(target, at(name)))
            })?,
            Path::Streak(quest) => self.within(at(quest), |_, target| {
                super::time::no_streak(target.quest, span)
            })?,
            Path::Time(name) if TimeField::from_word(name).is_none() => {
                let all = TimeField::ALL.iter().map(|field| field.as_str());
                Finding::new(
                    Code::UnknownTimeVariable,
                    format!("{} is not a time variable", quote(text)),
                )
                .label(at(name).1, "")
                .note("the game's own variables are read as `var.NAME`")
                .help(one_of(name, all))
            }
            Path::Time(_) => return None,
            Path::Flag(name) => self.unknown_flag(at(name))?,
            Path::Var(name) => self.unknown_var(at(name))?,
        })
    }

    /// Looks a quest up and runs `check` on it. A damaged quest is given the benefit of the doubt.
    fn within(
        &mut self,
        (id, span): (&str, Span),
        check: impl FnOnce(&mut Self, &Declared<'a>) -> Option<Finding>,
    ) -> Option<Finding> {
        let index = self.index;
        match index.quest(id) {
            Some(target) if target.quest.damaged => None,
            Some(target) => check(self, target),
            None if index.may_be_lost(id) => None,
            None => {
                let ids = index.quests.iter().map(|other| other.quest.id.as_str());
                Some(self.unknown(
                    Code::UnknownQuestRef,
                    (id, span),
                    ("the pack", "quest"),
                    ids,
                ))
            }
        }
    }

    pub(super) fn unknown_step(&mut self, target: &Declared, name: (&str, Span)) -> Finding {
        let ids = target.quest.steps.iter().map(|step| step.id.as_str());
        self.unknown(
            Code::UnknownStepRef,
            name,
            (&the_quest(target), "step"),
            ids,
        )
    }

    pub(super) fn unknown_outcome(&mut self, target: &Declared, name: (&str, Span)) -> Finding {
        let holder = (&*the_quest(target), "outcome");
        let finding = self.unknown(
            Code::UnknownOutcomeRef,
            name,
            holder,
            target.outcome_names(),
        );
        if name.0 == EXPIRED {
            return finding.help("only a quest with `expire` has the outcome `expired`");
        }
        finding
    }

    fn unknown_flag(&mut self, (name, span): (&str, Span)) -> Option<Finding> {
        let index = self.index;
        if self.config.game.flags.is_some() {
            return self.unlisted_flag((name, span));
        }
        if !self.config.reports(Code::UnknownFlag) || index.flags.has(name) {
            return None;
        }
        let otherwise = "if the game sets it, list it under `flags` in `oqf.toml`";
        let message = format!("nothing in the pack sets the flag {}", named(name));
        let help = self.speller.help(name, index.flags.names(), otherwise);
        Some(
            Finding::new(Code::UnknownFlag, message)
                .label(span, "")
                .help(help),
        )
    }
}

/// A name and its place. It is a slice of the path `text`, so that follows from its address.
pub(super) fn name_in<'n>(text: &str, span: Span, name: &'n str) -> (&'n str, Span) {
    let start = name.as_ptr() as usize - text.as_ptr() as usize;
    (name, span.part(text, start, start + name.len()))
}

pub(super) fn bad_path(text: &str, span: Span, fault: PathError) -> Finding {
    let namespace = text.split('.').next().unwrap_or(text);
    let (code, message, help) = match fault {
        PathError::UnknownNamespace => (
            Code::UnknownVariableNamespace,
            format!("{} is not a namespace", quote(namespace)),
            infix::namespace_help(text),
        ),
        PathError::NoName => (
            Code::ConditionInvalid,
            format!("{} is a namespace with no name after it", quote(text)),
            format!("write `{namespace}.NAME`"),
        ),
        PathError::Malformed => (
            Code::ConditionInvalid,
            format!("{} is not a path", quote(text)),
            "a path takes ASCII letters, digits, `_`, `.`, `#` and `-`, as in `flag.met`"
                .to_owned(),
        ),
    };
    Finding::new(code, message).label(span, "").help(help)
}

//! The conditions of choices, which have no quest of their own.

use rustc_hash::FxHashSet;

use crate::check::index::Declared;
use crate::check::paths::{bad_path, name_in};
use crate::check::reads::too_few_operands;
use crate::check::{Checker, time};
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{Condition, Conversation, Expr, OwnName, Path, Span};
use crate::wording::{named, quote};

impl<'a, 'c> Checker<'a, 'c> {
    pub(super) fn choice_condition(
        &mut self,
        conversation: &'a Conversation,
        condition: &'a Condition,
    ) -> Vec<Finding> {
        let (mut faults, mut reported) = (Vec::new(), FxHashSet::default());
        let mut add = |path: &'a str, fault: Option<Finding>| {
            faults.extend(fault.filter(|it| path.is_empty() || reported.insert((it.code, path))));
        };
        condition.walk(&mut |node| match &node.value {
            Expr::Var(path) => add(path, self.choice_path(conversation, path, node.span)),
            Expr::And(operands) | Expr::Or(operands) => add("", too_few_operands(node, operands)),
            Expr::Compare(_, sides) => {
                for (side, other) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
                    if let Expr::Var(path) = &side.value
                        && path.starts_with("time.")
                    {
                        let is_number = |name| {
                            let home = self.home(conversation, OwnName::Param(name));
                            home.is_none_or(|home| home.has_number_param(name))
                        };
                        add(path, time::not_number(path, side.span, other, is_number));
                    }
                }
            }
            _ => {}
        });
        faults
    }

    fn home(&self, conversation: &'a Conversation, name: OwnName<'a>) -> Option<&'c Declared<'a>> {
        let homes = &self.index.homes;
        let &quest = homes.meant(&conversation.id, name).first()?;
        self.index.quest(&homes.quests[quest as usize].id)
    }

    fn choice_path(
        &mut self,
        conversation: &'a Conversation,
        text: &'a str,
        span: Span,
    ) -> Option<Finding> {
        let path = match Path::parse(text) {
            Ok(path) => path,
            Err(fault) => {
                let mut finding = bad_path(text, span, fault);
                finding.code = Code::ConditionInvalid;
                return Some(finding);
            }
        };
        // Dialogue that is checked without any quests has no ids to be wrong about.
        let names_a_quest = !matches!(path, Path::Flag(_) | Path::Var(_) | Path::Time(_));
        if names_a_quest && self.index.quests.is_empty() {
            return None;
        }
        match OwnName::of(path) {
            Some(name) => self.homeless(conversation, name, (text, span)),
            None => self.shared_path(path, text, span),
        }
    }

    /// The finding for a step or parameter that is not of exactly one quest.
    fn homeless(
        &mut self,
        conversation: &'a Conversation,
        own: OwnName<'a>,
        (text, span): (&str, Span),
    ) -> Option<Finding> {
        let (index, homes) = (self.index, &self.index.homes);
        let quest = |number: &u32| homes.quests[*number as usize];
        let (code, what, name) = match own {
            OwnName::Step(name) => (Code::UnknownStepRef, "step", name),
            OwnName::Param(name) => (Code::UnknownParamRef, "parameter", name),
        };
        match homes.meant(&conversation.id, own) {
            [_] => None,
            [first, second, ..] => {
                let [first, second] = [first, second].map(|number| &quest(number).id);
                let help = match text.starts_with("step.") {
                    true => format!("write {}", quote(&format!("step.{}#{name}", **first))),
                    false => format!("rename one {what}, or give each quest its own conversation"),
                };
                let message = format!(
                    "{} could mean the {what} of {} or that of {}",
                    quote(text),
                    named(first),
                    named(second)
                );
                let declares = format!("this quest has a {what} {}", named(name));
                let finding = Finding::new(Code::AmbiguousDialogueRef, message)
                    .label(span, "of which quest?")
                    .label(first.span, declares)
                    .label(second.span, "and so has this one");
                Some(finding.help(help))
            }
            [] if index.may_be_lost(name) => None,
            [] => {
                let users = homes.users(&conversation.id);
                let holder = match users {
                    [] => "the pack".to_owned(),
                    [only] => format!("quest {}", named(&quest(only).id)),
                    _ => format!("each quest of conversation {}", named(&conversation.id)),
                };
                let all = if users.is_empty() {
                    &homes.quests[..]
                } else {
                    &[]
                };
                let known = users
                    .iter()
                    .map(quest)
                    .chain(all.iter().copied())
                    .flat_map(|quest| {
                        let steps = quest.steps.iter().map(|step| step.id.as_str());
                        steps.chain(quest.params.iter().map(|param| param.name.as_str()))
                    });
                let finding = self.unknown(code, name_in(text, span, name), (&holder, what), known);
                Some(finding.note(
                    "a choice reads the quests that bind or `talk` to its conversation; \
                     a step of any other is `step.QUEST#STEP`",
                ))
            }
        }
    }
}

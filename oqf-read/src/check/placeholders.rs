//! `{name}` in a text, where nothing fills it.

use super::{Checker, Owner};
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{Expr, Pack, Quest, Scalar, Step, Text};
use crate::wording::quote;

impl<'a> Checker<'a, '_> {
    pub(super) fn placeholders(&mut self, pack: &'a Pack) {
        for quest in pack.quests() {
            let mut check =
                |step: Option<&'a Step>, text: Option<&Text>, of_step: Option<&Step>| {
                    for finding in text
                        .map(|text| self.unfilled(pack, text, Some(quest), of_step))
                        .into_iter()
                        .flatten()
                    {
                        self.report(Owner { quest, step }, finding);
                    }
                };
            check(None, Some(&quest.title), None);
            check(None, quest.summary.as_ref(), None);
            for step in &quest.steps {
                check(Some(step), Some(&step.title), Some(step));
                check(Some(step), step.journal.as_ref(), Some(step));
                check(
                    Some(step),
                    step.outcome.as_ref().and_then(|it| it.title.as_ref()),
                    None,
                );
            }
        }
        let homes = &self.index.homes;
        for conversation in pack.conversations().filter(|it| !it.damaged) {
            let quest = match *homes.users(&conversation.id) {
                [only] => Some(homes.quests[only as usize]),
                _ => None,
            };
            for text in conversation.texts() {
                let findings = self.unfilled(pack, text, quest, None);
                self.findings.extend(findings);
            }
        }
    }

    /// `quest` gives its parameters, and `step` its count and target.
    fn unfilled(
        &mut self,
        pack: &Pack,
        text: &Text,
        quest: Option<&Quest>,
        step: Option<&Step>,
    ) -> Vec<Finding> {
        let words = pack.words(text);
        if !words.contains('{') {
            return Vec::new();
        }
        let mut names = Vec::from_iter(braced(words));
        names.sort_unstable();
        names.dedup();
        let params = quest
            .into_iter()
            .flat_map(|quest| &quest.params)
            .map(|param| param.name.as_str());
        let unfilled = |name: &str| {
            if let Some(var) = name.strip_prefix("var.").filter(|var| !var.is_empty()) {
                return self.unknown_var((var, text.span));
            }
            let of_step = [
                step.map(|_| "count"),
                step.filter(|it| has_target(it)).map(|_| "target"),
            ];
            let filled = params.clone().chain(of_step.into_iter().flatten());
            if filled.clone().any(|known| known == name) {
                return None;
            }
            let bare = name.trim_start_matches('$').trim_start_matches("param.");
            let help = if filled.clone().any(|known| known == bare) {
                format!("write `{{{bare}}}`")
            } else if self.index.counters.has(name) {
                format!("write `{{var.{name}}}`")
            } else {
                let otherwise = "a text shows its quest's parameters, `{var.NAME}`, and on a step with progress `{count}` and `{target}`";
                self.speller.help(name, filled, otherwise)
            };
            let message = format!("nothing fills {}", quote(&format!("{{{name}}}")));
            let finding = Finding::new(Code::UnknownPlaceholder, message);
            Some(
                finding
                    .label(text.span, "players would see the braces")
                    .help(help),
            )
        };
        names.into_iter().filter_map(unfilled).collect()
    }
}

/// What was meant as a placeholder, whether or not the runtime takes it for one.
fn braced(text: &str) -> impl Iterator<Item = &str> {
    let inside = text
        .split('{')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0));
    inside.filter(|name| {
        name.starts_with(|first: char| first.is_alphabetic() || "_$".contains(first))
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "_.-$".contains(c))
    })
}

/// Whether the journal may have progress to show for it.
fn has_target(step: &Step) -> bool {
    let mut measures = step.objective.is_some() || !step.takes.is_empty();
    if let Some(complete) = &step.complete {
        complete.walk(&mut |node| {
            measures |= match &node.value {
                Expr::AtLeast(..) => true,
                Expr::Compare(_, sides) => {
                    let is_var =
                        |side: &Expr| matches!(side, Expr::Var(path) if path.starts_with("var."));
                    let is_bound = |side: &Expr| {
                        matches!(side, Expr::Var(_) | Expr::Literal(Scalar::Number(_)))
                    };
                    sides.iter().any(|side| is_var(side)) && sides.iter().all(|side| is_bound(side))
                }
                _ => false,
            };
        });
    }
    measures
}

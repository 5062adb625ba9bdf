//! Names with a space at one end. Nobody can see it, and it makes them other names.

use super::{Checker, Owner};
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{Effects, Entry, Map, Pack, Quest, Scalar, Span, Text};
use crate::read::compact::values;
use crate::wording::{named, quote};

impl<'a> Checker<'a, '_> {
    pub(super) fn stray_spaces(&mut self, pack: &'a Pack) {
        for document in &pack.documents {
            let lists = &document.dictionaries;
            for entries in [&lists.actors, &lists.locations, &lists.items, &lists.tags] {
                self.entries(entries);
            }
            document
                .quests
                .iter()
                .for_each(|quest| self.spaces_in_quest(quest));
        }
        self.findings
            .extend(pack.world().filter_map(|record| in_name(record.name())));
        for dialogue in &pack.dialogues {
            self.entries(&dialogue.speakers);
            for conversation in dialogue.conversations.iter().filter(|it| !it.damaged) {
                self.findings.extend(in_name(&conversation.id));
                for node in &conversation.nodes {
                    self.findings.extend(in_name(&node.id));
                    self.effects(&node.effects);
                    node.choices
                        .iter()
                        .for_each(|choice| self.effects(&choice.effects));
                }
            }
        }
    }

    fn entries(&mut self, entries: &[Entry]) {
        let names = entries
            .iter()
            .flat_map(|entry| entry.kinds.iter().chain([&entry.id]));
        self.findings.extend(names.filter_map(in_name));
    }

    fn spaces_in_quest(&mut self, quest: &'a Quest) {
        let whole = Owner::from(quest);
        self.name(whole, &quest.id);
        if let Some(giver) = &quest.giver {
            self.name(whole, giver);
        }
        for param in &quest.params {
            self.name(whole, &param.name);
        }
        for reward in &quest.rewards {
            self.name(whole, &reward.id);
            self.name(whole, &reward.reference);
            if let Some(finding) = in_map(&reward.payload, reward.id.span) {
                self.report(whole, finding);
            }
        }
        for step in &quest.steps {
            let owner = Owner {
                quest,
                step: Some(step),
            };
            self.name(owner, &step.id);
            for reward in step.own_rewards() {
                self.name(owner, &reward.reference);
            }
            if let Some(outcome) = &step.outcome {
                self.name(owner, &outcome.name);
            }
            if let Some(objective) = &step.objective {
                self.name(owner, &objective.subject);
            }
            if let Some(objective) = &step.fail_objective {
                self.name(owner, &objective.subject);
            }
            if let Some(dialogue) = &step.dialogue {
                self.name(owner, &dialogue.reference);
            }
        }
    }

    fn name(&mut self, owner: Owner<'a>, name: &Text) {
        if let Some(finding) = in_name(name) {
            self.report(owner, finding);
        }
    }

    fn effects(&mut self, effects: &Effects) {
        for set in &effects.set {
            let value = || in_value(set.value.as_ref()?, set.flag.span);
            self.findings.extend(in_name(&set.flag).or_else(value));
        }
        for emit in &effects.emit {
            let payload = || in_map(&emit.payload, emit.event.span);
            self.findings.extend(in_name(&emit.event).or_else(payload));
        }
    }
}

/// `text` without the spaces at its ends, if it has any.
fn trimmed(text: &str) -> Option<&str> {
    let is_space = |letter: char| {
        letter.is_whitespace() && !letter.is_control() || matches!(letter, '\u{200b}' | '\u{feff}')
    };
    Some(text.trim_matches(is_space)).filter(|bare| bare.len() < text.len())
}

fn stray(what: &str, text: &str, span: Span, effect: String) -> Finding {
    let message = format!("the {what} {} begins or ends with a space", named(text));
    Finding::new(Code::StraySpace, message)
        .label(span, effect)
        .help("delete the space")
}

fn in_name(name: &Text) -> Option<Finding> {
    let effect = format!("this is not the same name as {}", quote(trimmed(name)?));
    Some(stray("name", name, name.span, effect))
}

fn in_value(value: &Scalar, span: Span) -> Option<Finding> {
    let Scalar::Text(text) = value else {
        return None;
    };
    let bare = trimmed(text).filter(|bare| !matches!(values::scalar(bare, ""), Scalar::Text(_)))?;
    Some(stray(
        "value",
        text,
        span,
        format!("this gives a string, not {}", quote(bare)),
    ))
}

/// A map keeps no places, so `owner` is that of what it belongs to.
fn in_map(map: &Map, owner: Span) -> Option<Finding> {
    map.iter().find_map(|(key, value)| match trimmed(key) {
        Some(bare) => Some(stray(
            "key",
            key,
            owner,
            format!("this payload has no {}", quote(bare)),
        )),
        None => in_value(value, owner),
    })
}

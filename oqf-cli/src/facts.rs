//! What a quest and its parts say, cell by cell, in words for people.
//!
//! Markdown prints these and `diff` compares them. Defaults are left out, so that spelling one out
//! is no change.

use oqf_build::model::{
    Choice, Conversation, Detail, Effects, Ext, ExtValue, Map, Node, Objective, Param, Quest,
    Reward, Scalar, Step, Text,
};

use crate::write::{self, infix};

/// A cell's name and value. A mark's value is `true`.
#[derive(Debug, Default, PartialEq)]
pub struct Facts(pub Vec<(String, String)>);

impl Facts {
    pub fn get(&self, name: &str) -> Option<&str> {
        let fact = self.0.iter().find(|(known, _)| known == name);
        fact.map(|(_, value)| value.as_str())
    }

    fn with(mut self, name: &str, value: Option<impl Into<String>>) -> Self {
        self.0.extend(value.map(|v| (name.to_owned(), v.into())));
        self
    }

    fn text(self, name: &str, text: Option<&Text>) -> Self {
        self.with(name, text.map(|text| text.as_str()))
    }

    fn mark(self, name: &str, is_set: bool) -> Self {
        self.with(name, is_set.then_some("true"))
    }

    pub fn list(self, name: &str, items: impl Iterator<Item: Into<String>>) -> Self {
        let items: Vec<String> = items.map(Into::into).collect();
        self.with(name, (!items.is_empty()).then(|| items.join(", ")))
    }

    fn ids(self, name: &str, ids: &[Text]) -> Self {
        self.list(name, ids.iter().map(|id| id.as_str()))
    }

    fn duration(self, name: &str, text: Option<&Text>) -> Self {
        self.with(name, text.map(|text| write::duration(text)))
    }

    fn effects(self, effects: &Effects) -> Self {
        let flags = effects.set.iter().map(|set| {
            let value = set.value.as_ref().unwrap_or(&Scalar::Bool(true));
            format!("{} = {}", *set.flag, write::outline::scalar(value))
        });
        let events = effects
            .emit
            .iter()
            .map(|emit| match emit.payload.is_empty() {
                true => emit.event.to_string(),
                false => format!("{} {}", *emit.event, map(&emit.payload)),
            });
        self.list("set", flags).list("emit", events)
    }

    fn ext(mut self, ext: &Ext) -> Self {
        self.0.extend(ext.0.iter().map(|(key, value)| {
            let value = match value {
                ExtValue::Scalar(value) => write::outline::scalar(value),
                ExtValue::Map(entries) => map(entries),
            };
            (key.to_string(), value)
        }));
        self
    }
}

pub fn quest(quest: &Quest) -> Facts {
    Facts::default()
        .text("title", Some(&quest.title))
        .text("summary", quest.summary.as_ref())
        .with("version", Some(quest.version.to_string()))
        .ids("tags", &quest.tags)
        .mark("repeat", quest.repeat)
        .with("unlock", quest.unlock.as_ref().map(infix::show))
        .duration("cooldown", quest.cooldown.as_ref())
        .duration("expire", quest.expire.as_ref())
        .ext(&quest.ext)
}

pub fn step(step: &Step) -> Facts {
    let goal = |objective: Option<&Objective>, rest| {
        infix::show_goal(objective.map(without_count_of_one).as_ref(), rest)
    };
    let outcome = step.outcome.as_deref();
    let ending = outcome.map(|o| format!("{}{}", *o.name, if o.failed { " failed" } else { "" }));
    let dialogue = step.dialogue.as_ref();
    let dialogue = dialogue.map(|d| format!("{}:{}", d.provider, *d.reference));
    let complete = goal(step.objective.as_ref(), step.complete.as_deref());
    let fail = goal(step.fail_objective.as_deref(), step.fail.as_deref());
    Facts::default()
        .text("title", Some(&step.title))
        .text("journal", step.journal.as_ref())
        .mark("start", step.start)
        .mark("optional", step.optional)
        .mark("repeat", step.repeat)
        .with("unlock", step.unlock.as_ref().map(infix::show))
        .with("activate", step.activate.as_deref().map(infix::show))
        .with("complete", complete)
        .with("fail", fail)
        .duration("deadline", step.deadline.as_deref())
        .with("outcome", ending)
        .text("outcome title", outcome.and_then(|o| o.title.as_ref()))
        .ids("rewards", &step.rewards)
        .with("dialogue", dialogue)
        .text("location", step.location.as_deref())
        .ids("actors", &step.actors)
        .ext(&step.ext)
}

fn without_count_of_one(objective: &Objective) -> Objective {
    let mut objective = objective.clone();
    if matches!(&objective.detail, Detail::Count(count) if count.value == 1) {
        objective.detail = Detail::None;
    }
    objective
}

pub fn reward(reward: &Reward) -> Facts {
    let mut gives = format!("{} {}", reward.kind, *reward.reference);
    let amount = reward.amount.filter(|&amount| amount != 1.0);
    gives.extend(amount.map(|amount| format!(" {}", write::number(amount))));
    let payload = (!reward.payload.is_empty()).then(|| map(&reward.payload));
    Facts::default()
        .with("gives", Some(gives))
        .text("outcome", reward.outcome.as_ref())
        .with("payload", payload)
        .ext(&reward.ext)
}

pub fn param(param: &Param) -> Facts {
    Facts::default()
        .with("type", Some(param.kind.as_str()))
        .text("constraint", param.constraint.as_ref())
        .ext(&param.ext)
}

pub fn conversation(conversation: &Conversation) -> Facts {
    Facts::default()
        .text("title", conversation.title.as_ref())
        .text("actor", conversation.actor.as_ref())
        .text("start", Some(&conversation.start))
        .ext(&conversation.ext)
}

pub fn node(node: &Node) -> Facts {
    Facts::default()
        .text("text", Some(&node.text))
        .text("speaker", node.speaker.as_ref())
        .text("next", node.next.as_ref())
        .mark("lore", node.lore)
        .effects(&node.effects)
        .ext(&node.ext)
}

pub fn choice(choice: &Choice) -> Facts {
    Facts::default()
        .text("text", Some(&choice.text))
        .text("next", choice.next.as_ref())
        .with("condition", choice.condition.as_ref().map(infix::show))
        .with("show", choice.show_disabled.then_some("disabled"))
        .mark("once", choice.once)
        .effects(&choice.effects)
        .ext(&choice.ext)
}

/// Sorted, since the order of keys means nothing.
fn map(map: &Map) -> String {
    let mut sorted: Vec<(String, Scalar)> = map.clone();
    sorted.sort_by(|a, b| a.0.cmp(&b.0));
    write::outline::map(&sorted)
}

//! What a quest and its parts say, cell by cell, in words for people.
//!
//! Markdown prints these and `diff` compares them. Defaults are left out, so that spelling one out
//! is no change.

use oqf_build::model::{
    Choice, Conversation, Detail, Effects, Ext, ExtValue, Map, Node, Objective, Param, Quest,
    Reward, Scalar, Step, Text,
};

use crate::write::{self, infix, world};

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

    pub fn ext(mut self, ext: &Ext) -> Self {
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
    let Quest {
        version,
        title,
        summary,
        tags,
        repeat,
        hidden,
        giver,
        unlock,
        cooldown,
        expire,
        ext,
        // What names it, and the parts that have facts of their own.
        id: _,
        params: _,
        steps: _,
        rewards: _,
        damaged: _,
    } = quest;
    Facts::default()
        .text("title", Some(title))
        .text("summary", summary.as_ref())
        .with("version", Some(version.to_string()))
        .ids("tags", tags)
        .mark("repeat", *repeat)
        .mark("hidden", *hidden)
        .text("giver", giver.as_ref())
        .with("unlock", unlock.as_ref().map(infix::show))
        .duration("cooldown", cooldown.as_ref())
        .duration("expire", expire.as_ref())
        .ext(ext)
}

pub fn step(step: &Step) -> Facts {
    let Step {
        title,
        journal,
        start,
        unlock,
        activate,
        objective,
        complete,
        fail_objective,
        fail,
        deadline,
        optional,
        repeat,
        outcome,
        rewards,
        dialogue,
        location,
        actors,
        ext,
        counts_while,
        hidden,
        takes,
        gives,
        sets,
        id: _,
    } = step;
    let goal = |objective: Option<&Objective>, rest| {
        infix::show_goal(objective.map(without_count_of_one).as_ref(), rest)
    };
    let outcome = outcome.as_deref();
    let ending = outcome.map(|o| format!("{}{}", *o.name, if o.failed { " failed" } else { "" }));
    let dialogue = dialogue.as_ref();
    let dialogue = dialogue.map(|d| format!("{}:{}", d.provider, *d.reference));
    let complete = goal(objective.as_ref(), complete.as_deref());
    let fail = goal(fail_objective.as_deref(), fail.as_deref());
    Facts::default()
        .text("title", Some(title))
        .text("journal", journal.as_ref())
        .mark("start", *start)
        .mark("optional", *optional)
        .mark("repeat", *repeat)
        .mark("hidden", *hidden)
        .with("unlock", unlock.as_ref().map(infix::show))
        .with("activate", activate.as_deref().map(infix::show))
        .with("complete", complete)
        .with("while", counts_while.as_deref().map(infix::show))
        .with("fail", fail)
        .duration("deadline", deadline.as_deref())
        .with("outcome", ending)
        .text("outcome title", outcome.and_then(|o| o.title.as_ref()))
        .list("takes", takes.iter().map(|take| goods(&take.reward)))
        .ids("rewards", rewards)
        .list("gives", gives.iter().map(goods))
        .with("sets", world::sets_cell(sets).map(|(sets, _)| sets))
        .with("dialogue", dialogue)
        .text("location", location.as_deref())
        .ids("actors", actors)
        .ext(ext)
}

fn without_count_of_one(objective: &Objective) -> Objective {
    let mut objective = objective.clone();
    if matches!(&objective.detail, Detail::Count(count) if count.value == 1) {
        objective.detail = Detail::None;
    }
    objective
}

fn goods(reward: &Reward) -> String {
    let mut gives = format!("{} {}", reward.kind, *reward.reference);
    let amount = reward.amount.filter(|&amount| amount != 1.0);
    gives.extend(amount.map(|amount| format!(" {}", write::number(amount))));
    gives.extend(
        reward
            .amount_param
            .as_ref()
            .map(|name| format!(" {}", name.as_str())),
    );
    gives
}

pub fn reward(reward: &Reward) -> Facts {
    let payload = (!reward.payload.is_empty()).then(|| map(&reward.payload));
    Facts::default()
        .with("gives", Some(goods(reward)))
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

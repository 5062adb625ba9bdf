//! A pack as a tree of named parts, which no spelling or file layout shows in.

use std::collections::{BTreeMap, BTreeSet};

use oqf_build::model::{Conversation, Entry, Ext, Node, Pack, Quest, Text};

use crate::facts::{self, Facts};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Quest,
    Param,
    Reward,
    Step,
    Actor,
    Location,
    Item,
    Tag,
    Speaker,
    Flag,
    Counter,
    /// The `game` records of one line.
    Game,
    Claim,
    Conversation,
    Node,
    Choice,
    /// A key of the string tables.
    Key,
}

impl Kind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Quest => "quest",
            Self::Param => "param",
            Self::Reward => "reward",
            Self::Step => "step",
            Self::Actor => "actor",
            Self::Location => "location",
            Self::Item => "item",
            Self::Tag => "tag",
            Self::Flag => "flag",
            Self::Counter => "counter",
            Self::Game => "game",
            Self::Claim => "claim",
            Self::Speaker => "speaker",
            Self::Conversation => "conversation",
            Self::Node => "node",
            Self::Choice => "choice",
            Self::Key => "key",
        }
    }
}

pub struct Part {
    pub kind: Kind,
    pub id: Text,
    /// Its former ids.
    pub was: Vec<String>,
    pub facts: Facts,
    pub children: Vec<Part>,
    /// A parse error cost it something, so it cannot be compared.
    pub damaged: bool,
}

impl Part {
    pub fn new(kind: Kind, id: &Text, facts: Facts) -> Self {
        Self {
            kind,
            id: id.clone(),
            was: Vec::new(),
            facts,
            children: Vec::new(),
            damaged: false,
        }
    }

    /// What best tells it from its siblings: its id, or a choice's text.
    pub fn key(&self) -> &str {
        match self.kind {
            Kind::Choice => self.facts.get("text").unwrap_or(""),
            _ => &self.id,
        }
    }

    pub fn formerly(mut self, ext: &Ext) -> Self {
        self.was = ext.words(Ext::WAS).map(str::to_owned).collect();
        self
    }
}

pub fn of(pack: &Pack) -> Vec<Part> {
    let mut parts: Vec<_> = pack.quests().map(quest).collect();
    let lists = || pack.documents.iter().map(|d| &d.dictionaries);
    parts.extend(names(Kind::Actor, lists().flat_map(|l| &l.actors)));
    parts.extend(names(Kind::Location, lists().flat_map(|l| &l.locations)));
    parts.extend(names(Kind::Item, lists().flat_map(|l| &l.items)));
    parts.extend(names(Kind::Tag, lists().flat_map(|l| &l.tags)));
    parts.extend(super::world::parts(pack));
    parts.extend(pack.conversations().map(conversation));
    parts.extend(names(
        Kind::Speaker,
        pack.dialogues.iter().flat_map(|d| &d.speakers),
    ));
    parts.extend(keys(pack));
    parts
}

/// Each key, with its text in each locale.
fn keys(pack: &Pack) -> impl Iterator<Item = Part> {
    let mut keys: BTreeMap<&str, Part> = BTreeMap::new();
    for locale in &pack.locales {
        for (key, text) in &locale.phrases {
            let part = keys.entry(key);
            let part = part.or_insert_with(|| Part::new(Kind::Key, key, Facts::default()));
            part.facts.0.push((locale.name.clone(), text.clone()));
        }
    }
    keys.into_values()
}

fn quest(quest: &Quest) -> Part {
    let mut part = Part::new(Kind::Quest, &quest.id, facts::quest(quest)).formerly(&quest.ext);
    part.damaged = quest.damaged;
    let params = (quest.params.iter()).map(|p| Part::new(Kind::Param, &p.name, facts::param(p)));
    let rewards = (quest.rewards.iter())
        .map(|r| Part::new(Kind::Reward, &r.id, facts::reward(r)).formerly(&r.ext));
    let steps =
        (quest.steps.iter()).map(|s| Part::new(Kind::Step, &s.id, facts::step(s)).formerly(&s.ext));
    part.children = params.chain(rewards).chain(steps).collect();
    part
}

fn conversation(conversation: &Conversation) -> Part {
    Part {
        children: conversation.nodes.iter().map(node).collect(),
        damaged: conversation.damaged,
        ..Part::new(
            Kind::Conversation,
            &conversation.id,
            facts::conversation(conversation),
        )
    }
}

/// A choice has no id, so its position stands for one.
fn node(node: &Node) -> Part {
    let choices = node.choices.iter().enumerate().map(|(position, choice)| {
        let id = Text::new(position.to_string(), choice.text.span);
        Part {
            was: vec![position.to_string()],
            ..Part::new(Kind::Choice, &id, facts::choice(choice))
        }
    });
    Part {
        children: choices.collect(),
        ..Part::new(Kind::Node, &node.id, facts::node(node))
    }
}

/// Dictionaries belong to files, so they are merged. An entry that only has an id says nothing.
fn names<'a>(kind: Kind, entries: impl Iterator<Item = &'a Entry>) -> impl Iterator<Item = Part> {
    let mut merged: BTreeMap<&str, Vec<&Entry>> = BTreeMap::new();
    entries.for_each(|it| merged.entry(&it.id).or_default().push(it));
    merged.into_values().filter_map(move |entries| {
        let cell = |of: fn(&'a Entry) -> Vec<&'a str>| {
            BTreeSet::from_iter(entries.iter().flat_map(|it| of(it))).into_iter()
        };
        let facts = Facts::default()
            .list("name", cell(|it| it.name.as_deref().into_iter().collect()))
            .list(
                "mortal",
                cell(|it| it.mortal.iter().map(|_| "true").collect()),
            )
            .list(
                "is",
                cell(|it| it.kinds.iter().map(|it| it.as_str()).collect()),
            );
        let first = entries
            .iter()
            .find(|it| it.name.is_some())
            .unwrap_or(&entries[0]);
        (!facts.0.is_empty()).then(|| Part::new(kind, &first.id, facts))
    })
}

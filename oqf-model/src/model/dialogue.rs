//! Dialogue documents.

use super::{Condition, Entry, Ext, Map, Scalar, Text};

/// One dialogue file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dialogue {
    pub speakers: Vec<Entry>,
    pub conversations: Vec<Conversation>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conversation {
    pub id: Text,
    pub actor: Option<Text>,
    pub title: Option<Text>,
    pub start: Text,
    pub nodes: Vec<Node>,
    pub ext: Ext,
    /// A parse error cost it something. What could be read is kept, so that its ids still exist.
    pub damaged: bool,
}

/// One line of a conversation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub id: Text,
    pub speaker: Option<Text>,
    pub text: Text,
    /// Ignored when there are choices. With neither, the conversation ends here.
    pub next: Option<Text>,
    pub choices: Vec<Choice>,
    pub effects: Effects,
    pub lore: bool,
    pub ext: Ext,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choice {
    pub text: Text,
    pub next: Option<Text>,
    pub condition: Option<Condition>,
    /// A false condition greys the choice out instead of hiding it.
    pub show_disabled: bool,
    pub effects: Effects,
    pub once: bool,
    pub ext: Ext,
}

/// What entering a node, or taking a choice, tells the quests: flags first, then events.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effects {
    pub set: Vec<SetFlag>,
    pub emit: Vec<Emit>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SetFlag {
    /// Without `flag.`.
    pub flag: Text,
    /// `None` acts as `true`, but is written differently.
    pub value: Option<Scalar>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Emit {
    pub event: Text,
    pub payload: Map,
}

impl Dialogue {
    /// For an error that puts the whole file in doubt.
    pub fn mark_damaged(&mut self) {
        for conversation in &mut self.conversations {
            conversation.damaged = true;
        }
    }
}

impl Conversation {
    /// The actor, then each node's own speaker.
    pub fn speakers(&self) -> impl Iterator<Item = &Text> {
        let of_nodes = self.nodes.iter().flat_map(|node| &node.speaker);
        self.actor.iter().chain(of_nodes)
    }

    /// What players read: its title, and each line and choice.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        let lines = self.nodes.iter().flat_map(|node| {
            std::iter::once(&node.text).chain(node.choices.iter().map(|choice| &choice.text))
        });
        self.title.iter().chain(lines)
    }

    /// The condition of every choice that has one.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let choices = self.nodes.iter().flat_map(|node| &node.choices);
        choices.filter_map(|choice| choice.condition.as_ref())
    }

    pub fn conditions_mut(&mut self) -> impl Iterator<Item = &mut Condition> {
        let choices = self.nodes.iter_mut().flat_map(|node| &mut node.choices);
        choices.filter_map(|choice| choice.condition.as_mut())
    }

    /// The effects of every node and choice, in reading order.
    pub fn effects(&self) -> impl Iterator<Item = &Effects> {
        self.nodes.iter().flat_map(Node::all_effects)
    }

    /// Calls `change` on the extension data of the conversation and of each of its parts.
    pub fn for_each_ext(&mut self, change: fn(&mut Ext)) {
        change(&mut self.ext);
        for node in &mut self.nodes {
            change(&mut node.ext);
            for choice in &mut node.choices {
                change(&mut choice.ext);
            }
        }
    }
}

impl Node {
    /// The node's own effects, then those of its choices.
    pub fn all_effects(&self) -> impl Iterator<Item = &Effects> {
        let of_choices = self.choices.iter().map(|choice| &choice.effects);
        std::iter::once(&self.effects).chain(of_choices)
    }
}

//! What a dialogue box shows.

use alloc::vec::Vec;

use crate::table::{PROVIDER, traits};
use crate::{
    ActorId, ConversationId, Data, Ids, NodeId, Pack, Runtime, Slot, StepId, Text, Titled,
};

/// A conversation as it was written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConversationInfo {
    /// Who it is with.
    pub actor: Option<ActorId>,
    /// Its stored title.
    pub title: Option<&'static str>,
    /// Its nodes, in order.
    pub nodes: Ids<NodeId>,
    /// Its extension data.
    pub ext: Data,
}

/// The line that a conversation stands at.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Speech {
    /// The conversation.
    pub conversation: ConversationId,
    /// The line's node.
    pub node: NodeId,
    /// The node's speaker, or else the conversation's actor.
    pub speaker: Option<ActorId>,
    /// What is said.
    pub text: Text,
    /// The choices to show, in order. Hidden and spent ones are left out.
    pub choices: Vec<Choice>,
    /// Whether the node is marked as lore.
    pub lore: bool,
    /// The node's extension data.
    pub ext: Data,
}

/// Something that the player can say.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// Its position among all of the node's choices, which [`Runtime::choose`] takes.
    pub index: usize,
    /// Its words.
    pub text: Text,
    /// False if it is shown greyed out.
    pub enabled: bool,
    /// Its extension data.
    pub ext: Data,
}

impl Speech {
    /// Whether the way on is [`Runtime::choose`]. Otherwise it is [`Runtime::advance`].
    pub fn awaits_choice(&self) -> bool {
        self.choices.iter().any(|choice| choice.enabled)
    }
}

impl Pack {
    /// What the pack says of a conversation, unless a patch removed it.
    #[track_caller]
    pub fn conversation(&'static self, id: ConversationId) -> Option<ConversationInfo> {
        let (row, t) = (self.known_row(id)?, &self.table);
        let rows = &t.conversations;
        Some(ConversationInfo {
            actor: self.actor_of(row),
            title: rows.title.link(row).map(|text| t.text(text)),
            nodes: Ids::new(self, rows.nodes.range(row)),
            ext: Data::stored(self, rows.ext.link(row)),
        })
    }

    /// The conversation's node with this name.
    pub fn find_node(&self, conversation: ConversationId, name: &str) -> Option<NodeId> {
        let row = self.table.find_node(self.row(conversation).ok()?, name)?;
        Some(self.id(row))
    }

    pub(crate) fn actor_of(&self, conversation: u32) -> Option<ActorId> {
        Some(self.id(self.table.conversations.actor.link(conversation)?))
    }
}

impl Titled for ConversationId {
    fn title(self, runtime: &Runtime) -> Text {
        let (row, t) = (runtime.pack.known_row(self), &runtime.pack.table);
        let title = row.and_then(|row| t.conversations.title.link(row));
        let quest = row.and_then(|row| t.conversations.quest.link(row));
        let stored = title.map_or(self.as_str(), |text| t.text(text));
        runtime.text(stored, runtime.arguments(quest))
    }
}

impl Runtime {
    /// The line to show, with its choices as they stand now. `None` outside a conversation.
    pub fn speech(&self) -> Option<Speech> {
        let (pack, t) = (self.pack, &self.pack.table);
        let (conversation, node) = self.dialogue.at.as_ref()?.rows(t)?;
        let arguments = self.arguments(t.conversations.quest.link(conversation));
        let text = |row| self.text(t.text(row), arguments.clone());
        let first = t.nodes.choices.start(node);
        let choices = self.shown_choices(node).map(|(row, enabled)| Choice {
            index: (row - first) as usize,
            text: text(t.choices.text.at(row)),
            enabled,
            ext: Data::stored(pack, t.choices.ext.link(row)),
        });
        let speaker = t.nodes.speaker.link(node).map(|row| pack.id(row));
        Some(Speech {
            conversation: pack.id(conversation),
            node: pack.id(node),
            speaker: speaker.or(pack.actor_of(conversation)),
            text: text(t.nodes.text.at(node)),
            choices: choices.collect(),
            lore: t.nodes.lore.has(node, 1),
            ext: Data::stored(pack, t.nodes.ext.link(node)),
        })
    }

    /// The conversation that belongs to a step: the one that it binds as `oqf:CONVERSATION`, or
    /// without a binding, the one that its `talk` objective waits for.
    #[track_caller]
    pub fn conversation_for(&self, step: StepId) -> Option<ConversationId> {
        let info = self.pack.step(step);
        let topic = match info.dialogue {
            Some(binding) => (binding.provider == PROVIDER)
                .then_some(binding.reference)?
                .into(),
            None => match info.objective?.topic? {
                Slot::Given(topic) => topic.into(),
                Slot::Param(name) => self.param(info.quest?, name),
            },
        };
        self.pack.find(topic.as_str()?.split('#').next()?)
    }

    /// What an actor has to talk about: the conversations with them that belong to live steps, in
    /// the order of those steps and once each.
    pub fn conversations_with(&self, actor: ActorId) -> Vec<ConversationId> {
        let mut seen = alloc::collections::BTreeSet::new();
        let steps = self
            .rows_in(&self.engine.open)
            .flat_map(|quest| self.live_rows(quest));
        let wanted = steps.filter_map(|step| self.conversation_for(self.pack.id(step)));
        let is_theirs = |id| self.pack.conversation(id).and_then(|it| it.actor) == Some(actor);
        wanted
            .filter(|&id| is_theirs(id) && seen.insert(id))
            .collect()
    }

    /// The row of each choice that the node shows, and whether it can be taken.
    pub(super) fn shown_choices(&self, node: u32) -> impl Iterator<Item = (u32, bool)> {
        let (t, state) = (&self.pack.table, &self.engine.state);
        let spent = self.dialogue.spent(t, node);
        t.nodes.choices.range(node).filter_map(move |row| {
            let condition = t.choices.condition.link(row);
            let enabled = condition.is_none_or(|entry| state.holds(t, entry, 0));
            let shown = enabled || t.choices.traits.has(row, traits::SHOW_DISABLED);
            (shown && !spent.contains(&row)).then_some((row, enabled))
        })
    }
}

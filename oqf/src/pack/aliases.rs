//! How a swapped-in pack answers to the ids of those before it.

use alloc::collections::BTreeMap;
use core::ops::Range;

use crate::id::Raw;
use crate::save::{Among, Names};
use crate::table::Table;
use crate::{
    ActorId, ConversationId, CounterId, EventId, FlagId, GlobalId, Id, ItemId, LocaleId,
    LocationId, NodeId, ObjectId, OutcomeId, Pack, QuestId, RewardId, StepId, TagId, TopicId,
    VarId,
};

/// Keyed by the name of the id's type.
#[derive(Default)]
pub(crate) struct Aliases {
    /// The row of each earlier id, if it still has one.
    pub rows: BTreeMap<(&'static str, Raw), Option<u32>>,
    /// The id that each row goes by, so that events still match the game's constants.
    pub ids: BTreeMap<(&'static str, u32), Raw>,
}

impl Aliases {
    /// Every id that `old` answers to, matched with the rows of `new` as a save would be.
    pub fn between(old: &Pack, new: &Table<'_>) -> Self {
        let mut aliases = Self::default();
        let earlier = old
            .aliases
            .into_iter()
            .flat_map(|earlier| earlier.rows.keys());
        aliases.rows.extend(earlier.map(|&key| (key, None)));
        let names = Names::of(new);
        aliases.inherit_quests(old, &names);
        aliases.inherit_by::<FlagId>(old, |name| names.find(Among::Flags, name));
        let counter = |name: &str| names.find(Among::Counters, name);
        aliases.inherit_by::<VarId>(old, |name| VarId::find(new, name).or_else(|| counter(name)));
        aliases.inherit_by::<CounterId>(old, |name| new.symbols.counter.link(counter(name)?));
        aliases.inherit_names::<ActorId>(old, new);
        aliases.inherit_names::<ItemId>(old, new);
        aliases.inherit_names::<LocationId>(old, new);
        aliases.inherit_names::<ObjectId>(old, new);
        aliases.inherit_names::<EventId>(old, new);
        aliases.inherit_names::<TopicId>(old, new);
        aliases.inherit_names::<TagId>(old, new);
        aliases.inherit_names::<LocaleId>(old, new);
        aliases.inherit_names::<ConversationId>(old, new);
        aliases.inherit_nodes(old, new);
        aliases
    }

    pub fn row<I: Id>(&self, id: I) -> Option<u32> {
        *self.rows.get(&(I::KIND, *id.raw()))?
    }

    fn inherit<I: Id>(&mut self, id: I, row: Option<u32>) {
        self.rows.insert((I::KIND, *id.raw()), row);
        if let Some(row) = row {
            self.ids.entry((I::KIND, row)).or_insert(*id.raw());
        }
    }

    fn inherit_names<I: GlobalId>(&mut self, old: &Pack, new: &Table<'_>) {
        self.inherit_by::<I>(old, |name| I::find(new, name));
    }

    /// A name that left the pack and comes back is the same name.
    fn inherit_by<I: GlobalId>(&mut self, old: &Pack, find: impl Fn(&str) -> Option<u32>) {
        let earlier = old
            .aliases
            .into_iter()
            .flat_map(|earlier| earlier.rows.keys());
        let earlier = earlier
            .filter(|(kind, _)| *kind == I::KIND)
            .map(|&(_, raw)| I::from_raw(raw));
        for id in old.all::<I>().chain(earlier) {
            self.inherit(id, find(id.as_str()));
        }
    }

    fn inherit_quests(&mut self, old: &Pack, names: &Names<'_>) {
        let quests = &old.table.quests;
        self.inherit_rows::<QuestId>(old, 0..quests.len(), names, Some(Among::Quests));
        for quest in 0..quests.len() {
            let row = self.row(old.id::<QuestId>(quest));
            self.inherit_rows::<StepId>(
                old,
                quests.steps.range(quest),
                names,
                row.map(Among::Steps),
            );
            self.inherit_rows::<OutcomeId>(
                old,
                quests.outcomes.range(quest),
                names,
                row.map(Among::Outcomes),
            );
            self.inherit_rows::<RewardId>(
                old,
                quests.rewards.range(quest),
                names,
                row.map(Among::Rewards),
            );
        }
    }

    fn inherit_nodes(&mut self, old: &Pack, new: &Table<'_>) {
        for row in 0..old.table.nodes.len() {
            let (owner, node) = (old.table.nodes.conversation.at(row), old.id::<NodeId>(row));
            let owner = self.row(old.id::<ConversationId>(owner));
            self.inherit(node, owner.and_then(|it| new.find_node(it, node.as_str())));
        }
    }

    fn inherit_rows<I: Id>(
        &mut self,
        old: &Pack,
        rows: Range<u32>,
        names: &Names<'_>,
        among: Option<Among>,
    ) {
        let name = |row| old.table.word(I::names(&old.table).at(row));
        let found = among
            .map(|among| names.claim(among, rows.clone().map(name)))
            .unwrap_or_default();
        for row in rows {
            self.inherit(old.id::<I>(row), found.get(name(row)).copied());
        }
    }
}

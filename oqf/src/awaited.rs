//! What a pack counts on its game to do.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::fmt;

use crate::engine::Bits;
use crate::table::{SymbolKind, change};
use crate::{
    ActorId, EventId, FlagId, ItemId, LocationId, ObjectId, ObjectiveKind, Pack, QuestId, StepId,
    TopicId, VarId,
};

/// An input that some quest waits for. It prints as the start of its playthrough line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Awaited {
    /// [`Runtime::kill`](crate::Runtime::kill)
    Kill(ActorId),
    /// [`Runtime::collect`](crate::Runtime::collect)
    Collect(ItemId),
    /// [`Runtime::reach`](crate::Runtime::reach)
    Reach(LocationId),
    /// [`Runtime::talk`](crate::Runtime::talk), or with a topic
    /// [`Runtime::talk_about`](crate::Runtime::talk_about)
    Talk(ActorId, Option<TopicId>),
    /// [`Runtime::interact`](crate::Runtime::interact)
    Interact(ObjectId),
    /// [`Runtime::send`](crate::Runtime::send)
    Event(EventId),
    /// [`Runtime::custom`](crate::Runtime::custom)
    Custom(QuestId, StepId),
    /// [`Runtime::set_flag`](crate::Runtime::set_flag), for a flag that the pack never sets itself
    Flag(FlagId),
    /// [`Runtime::set_var`](crate::Runtime::set_var), for any but a counter that only the pack moves
    Var(VarId),
    /// [`Runtime::bind`](crate::Runtime::bind), for a quest with parameters
    Bind(QuestId),
}

impl Pack {
    /// Every input that the pack waits for, once each. An objective whose subject is a parameter
    /// shows as its quest's [`Awaited::Bind`], and one that names a kind as each of its members.
    /// With the `dialogue` feature, what the pack's own
    /// conversations supply is left out.
    pub fn awaited(&self) -> Vec<Awaited> {
        let t = &self.table;
        let mut members: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
        for symbol in 0..t.symbols.len() {
            t.kinds_of(symbol)
                .for_each(|kind| members.entry(kind).or_default().push(symbol));
        }
        let mut awaited = BTreeSet::new();
        for row in 0..t.objectives.len() {
            let Some(subject) = t.objectives.subject.link(row) else {
                continue;
            };
            let subjects = members
                .get(&subject)
                .map_or(core::slice::from_ref(&subject), Vec::as_slice);
            awaited.extend(
                subjects
                    .iter()
                    .map(|&subject| self.awaited_by(row, subject)),
            );
        }
        for symbol in 0..t.symbols.len() {
            let verbs = t
                .symbols
                .reactions
                .range(symbol)
                .map(|row| t.reactions.verb.at(row));
            let kinds = verbs.filter_map(|verb| ObjectiveKind::ALL.get(verb as usize));
            awaited.extend(kinds.filter_map(|&kind| self.happening(kind, symbol)));
        }
        let mut own = Bits::new(t.symbols.len());
        for symbol in (0..t.rewards.len()).filter_map(|row| t.rewards.symbol.link(row)) {
            own.insert(symbol);
        }
        for row in (0..t.changes.len()).filter(|&row| t.changes.op.at(row) == change::FLAG) {
            own.insert(t.changes.target.at(row));
        }
        let flags = t
            .symbols_of(SymbolKind::Flag)
            .filter(|&flag| !own.contains(flag));
        awaited.extend(flags.map(|flag| Awaited::Flag(self.id(flag))));
        let vars = t
            .symbols_of(SymbolKind::Var)
            .filter(|&var| !t.is_own_counter(var));
        awaited.extend(vars.map(|var| Awaited::Var(self.id(var))));
        let templates = (0..t.quests.len()).filter(|&row| !t.quests.params.range(row).is_empty());
        awaited.extend(templates.map(|quest| Awaited::Bind(self.id(quest))));
        #[cfg(feature = "dialogue")]
        self.remove_spoken(&mut awaited);
        awaited.into_iter().collect()
    }

    /// Leaves out what playing the pack's own conversations supplies.
    #[cfg(feature = "dialogue")]
    fn remove_spoken(&self, awaited: &mut BTreeSet<Awaited>) {
        let t = &self.table;
        for row in 0..t.effects.len() {
            let symbol = t.effects.symbol.at(row);
            awaited.remove(&match t.effects.value.link(row) {
                Some(_) => Awaited::Flag(self.id(symbol)),
                None => Awaited::Event(self.id(symbol)),
            });
        }
        let actors = (0..t.conversations.len()).filter_map(|row| self.actor_of(row));
        let actors: BTreeSet<_> = actors.collect();
        awaited.retain(|input| match *input {
            Awaited::Talk(actor, None) => !actors.contains(&actor),
            Awaited::Talk(actor, Some(topic)) => {
                let id = topic.as_str().split('#').next();
                let conversation = id.and_then(|id| t.find_conversation(id));
                conversation.and_then(|row| self.actor_of(row)) != Some(actor)
            }
            Awaited::Event(event) if t.conversations.len() > 0 => {
                !crate::engine::DIALOGUE_EVENTS.contains(&event.as_str())
            }
            _ => true,
        });
    }

    /// For a game's tests: checks that the game can send everything that the pack waits for.
    ///
    /// # Panics
    ///
    /// If `can_send` refuses anything. The message lists all that it refused.
    #[track_caller]
    pub fn assert_can_send(&self, mut can_send: impl FnMut(Awaited) -> bool) {
        let refused = self.awaited().into_iter().filter(|&input| !can_send(input));
        let lines = refused.map(|input| alloc::format!("\n    {input}"));
        let lines: alloc::string::String = lines.collect();
        assert!(
            lines.is_empty(),
            "quests wait for what the game cannot send:{lines}"
        );
    }

    fn awaited_by(&self, objective: u32, subject: u32) -> Awaited {
        let (t, objectives) = (&self.table, &self.table.objectives);
        let step = objectives.step.at(objective);
        match self.happening(t.objective_kind(objective), subject) {
            Some(Awaited::Talk(actor, _)) => Awaited::Talk(
                actor,
                objectives.topic.link(objective).map(|row| self.id(row)),
            ),
            Some(input) => input,
            None => Awaited::Custom(self.id(t.steps.quest.at(step)), self.id(step)),
        }
    }

    /// `None` for `custom`, which goes by its step.
    fn happening(&self, kind: ObjectiveKind, subject: u32) -> Option<Awaited> {
        Some(match kind {
            ObjectiveKind::Kill => Awaited::Kill(self.id(subject)),
            ObjectiveKind::Collect => Awaited::Collect(self.id(subject)),
            ObjectiveKind::Reach => Awaited::Reach(self.id(subject)),
            ObjectiveKind::Talk => Awaited::Talk(self.id(subject), None),
            ObjectiveKind::Interact => Awaited::Interact(self.id(subject)),
            ObjectiveKind::Event => Awaited::Event(self.id(subject)),
            ObjectiveKind::Custom => return None,
        })
    }
}

impl fmt::Display for Awaited {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Kill(actor) => write!(f, "kill {actor}"),
            Self::Collect(item) => write!(f, "collect {item}"),
            Self::Reach(location) => write!(f, "reach {location}"),
            Self::Talk(actor, None) => write!(f, "talk {actor}"),
            Self::Talk(actor, Some(topic)) => write!(f, "talk {actor} {topic}"),
            Self::Interact(object) => write!(f, "interact {object}"),
            Self::Event(event) => write!(f, "event {event}"),
            Self::Custom(quest, step) => write!(f, "custom {quest}#{step}"),
            Self::Flag(flag) => write!(f, "flag {flag}"),
            Self::Var(var) => write!(f, "var {var}"),
            Self::Bind(quest) => write!(f, "bind {quest}"),
        }
    }
}

//! Typed ids.

use core::fmt;

use crate::table::{Column, SymbolKind, Table};

/// What every kind of id holds. The fields are public so that generated constants are plain
/// literals, which compile fastest.
#[doc(hidden)]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Raw(
    /// The row.
    pub u32,
    /// Which pack it is a row of.
    pub u32,
    /// The name.
    pub &'static [u8],
);

impl core::hash::Hash for Raw {
    fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
        (self.0, self.1).hash(state);
    }
}

/// Any kind of typed id.
pub trait Id: Copy + Sealed {
    /// The id as quest files spell it.
    fn as_str(self) -> &'static str {
        str::from_utf8(self.raw().2).unwrap_or_default()
    }
}

#[doc(hidden)]
pub trait Sealed {
    const KIND: &'static str;
    fn from_raw(raw: Raw) -> Self;
    fn raw(&self) -> &Raw;
    fn names<'t, 'a>(table: &'t Table<'a>) -> &'t Column<'a>;
}

/// An id that its name alone picks out in a pack. Steps, outcomes and rewards also need their quest.
pub trait GlobalId: Id {
    #[doc(hidden)]
    fn find(table: &Table<'_>, name: &str) -> Option<u32>;
    #[doc(hidden)]
    fn rows(table: &Table<'_>) -> core::ops::Range<u32>;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident in $section:ident $(as $kind:ident)?;)*) => {$(
        $(#[$doc])*
        ///
        /// It prints as its string id, which is what belongs in files.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(#[doc(hidden)] pub Raw);

        impl $name {
            /// The id as quest files spell it.
            pub fn as_str(self) -> &'static str {
                Id::as_str(self)
            }
        }

        impl Id for $name {}

        impl Sealed for $name {
            const KIND: &'static str = stringify!($name);

            #[inline(always)]
            fn from_raw(raw: Raw) -> Self {
                Self(raw)
            }

            #[inline(always)]
            fn raw(&self) -> &Raw {
                &self.0
            }

            #[inline(always)]
            fn names<'t, 'a>(table: &'t Table<'a>) -> &'t Column<'a> {
                &table.$section.name
            }
        }

        $(impl GlobalId for $name {
            fn find(table: &Table<'_>, name: &str) -> Option<u32> {
                table.find_symbol(SymbolKind::$kind, name)
            }

            fn rows(table: &Table<'_>) -> core::ops::Range<u32> {
                table.symbols_of(SymbolKind::$kind)
            }
        })?

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.as_str()).finish()
            }
        }
    )*};
}

ids! {
    /// A quest: `quest::NIGHT_EEL`.
    QuestId in quests;
    /// A step of a quest: `step::night_eel::DIG_BAIT`.
    StepId in steps;
    /// An ending of a quest: `outcome::night_eel::LANDED`.
    OutcomeId in outcomes;
    /// A reward of a quest: `reward::night_eel::COINS`.
    RewardId in rewards;
    /// A conversation: `conversation::EEL_TALE`.
    ConversationId in conversations;
    /// One line of a conversation: `node::eel_tale::GREET`.
    NodeId in nodes;
    /// A flag: `flag::MET_SMITH`.
    FlagId in symbols as Flag;
    /// A game variable: `var::TIME_IS_NIGHT`.
    VarId in symbols as Var;
    /// A whole number that the runtime keeps: `counter::CURRENCY_GOLD`.
    CounterId in counters;
    /// Someone to kill or talk to: `actor::SMITH`.
    ActorId in symbols as Actor;
    /// Something to collect: `item::BAIT`.
    ItemId in symbols as Item;
    /// Somewhere to reach: `location::PIER`.
    LocationId in symbols as Location;
    /// Something to interact with: `object::CHEST`.
    ObjectId in symbols as Object;
    /// An event that objectives count or rewards send: `event::GUARD_CAUGHT`.
    EventId in symbols as Event;
    /// A conversation, or one exit of it, that a `talk` objective waits for: `topic::DEAL_ACCEPT`.
    TopicId in symbols as Topic;
    /// A quest's tag: `tag::MAIN`.
    TagId in symbols as Tag;
    /// A language that the pack has string tables for: `locale::FR`.
    LocaleId in locales;
}

impl GlobalId for QuestId {
    fn find(table: &Table<'_>, name: &str) -> Option<u32> {
        table.find_quest(name)
    }

    fn rows(table: &Table<'_>) -> core::ops::Range<u32> {
        0..table.quests.len()
    }
}

impl GlobalId for CounterId {
    fn find(table: &Table<'_>, name: &str) -> Option<u32> {
        table.find_counter(name)
    }

    fn rows(table: &Table<'_>) -> core::ops::Range<u32> {
        0..table.counters.len()
    }
}

impl GlobalId for LocaleId {
    fn find(table: &Table<'_>, name: &str) -> Option<u32> {
        table.find_locale(name)
    }

    fn rows(table: &Table<'_>) -> core::ops::Range<u32> {
        0..table.locales.len()
    }
}

impl GlobalId for ConversationId {
    fn find(table: &Table<'_>, name: &str) -> Option<u32> {
        table.find_conversation(name)
    }

    fn rows(table: &Table<'_>) -> core::ops::Range<u32> {
        0..table.conversations.len()
    }
}

//! A compiled pack, and its ids.

mod aliases;
mod counter;
mod ids;
mod quest;
mod step;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

pub(crate) use aliases::Aliases;
pub use counter::CounterInfo;
pub use ids::Ids;
pub use quest::{OutcomeInfo, ParamInfo, QuestInfo, RewardInfo};
pub use step::{DialogueBinding, Labelled, Objective, Slot, StepInfo};

use crate::engine::Name;
use crate::id::Raw;
use crate::table::Table;
use crate::{Error, GlobalId, Id, OutcomeId, PackError, QuestId, RewardId, StepId};

/// A game's quests, compiled. The build generates one as `PACK`.
pub struct Pack {
    pub(crate) table: Table<'static>,
    /// What its ids carry, to tell them from those of other packs.
    tag: u32,
    pub(crate) aliases: Option<&'static Aliases>,
    origin: Origin,
}

enum Origin {
    Compiled,
    /// From bytes, perhaps in place of a pack that the game has constants for.
    Loaded(Option<&'static Pack>),
}

/// The row of an id that names something which a patch removed.
const REMOVED: u32 = u32::MAX;

impl Pack {
    /// For generated code, whose table the compiler has just written.
    #[doc(hidden)]
    pub const fn compiled(bytes: &'static [u8]) -> Self {
        match Table::read(bytes) {
            Some(table) => Self::of(table),
            None => panic!("`oqf` and the quest compiler must come from the same release"),
        }
    }

    const fn of(table: Table<'static>) -> Self {
        Self {
            tag: table.checksum as u32,
            table,
            aliases: None,
            origin: Origin::Compiled,
        }
    }

    /// Checks a table that `oqf build` wrote, and makes a pack of it.
    ///
    /// Ids are `Copy` and know their names, so the pack stays in memory for the rest of the
    /// process, as a compiled-in one does.
    pub fn load(bytes: Vec<u8>) -> Result<&'static Self, PackError> {
        Table::checked(&bytes)?;
        Ok(Self::leak(bytes, None, None))
    }

    /// A pack of checked bytes, which answers to earlier ids.
    pub(crate) fn successor(
        bytes: Vec<u8>,
        compiled: Option<&'static Self>,
        aliases: Aliases,
    ) -> &'static Self {
        Self::leak(bytes, compiled, Some(Box::leak(Box::new(aliases))))
    }

    fn leak(
        bytes: Vec<u8>,
        compiled: Option<&'static Self>,
        aliases: Option<&'static Aliases>,
    ) -> &'static Self {
        let origin = Origin::Loaded(compiled);
        Box::leak(Box::new(Self {
            aliases,
            origin,
            ..Self::compiled(bytes.leak())
        }))
    }

    /// The pack that the game's constants came from.
    pub(crate) fn compiled_in(&'static self) -> Option<&'static Self> {
        match self.origin {
            Origin::Compiled => Some(self),
            Origin::Loaded(compiled) => compiled,
        }
    }

    #[doc(hidden)]
    pub fn table(&self) -> &Table<'static> {
        &self.table
    }

    /// Whether the id names something in this pack.
    pub fn owns(&self, id: impl Id) -> bool {
        self.row(id).is_ok()
    }

    /// The quest, flag, item or other id with this name.
    pub fn find<I: GlobalId>(&self, name: &str) -> Option<I> {
        I::find(&self.table, name).map(|row| self.id(row))
    }

    /// Every id of one kind: quests in pack order, the others by name.
    pub fn all<I: GlobalId>(&self) -> impl Iterator<Item = I> {
        I::rows(&self.table).map(|row| self.id(row))
    }

    /// The quest's step with this name.
    pub fn find_step(&self, quest: QuestId, name: &str) -> Option<StepId> {
        self.table
            .find_step(self.row(quest).ok()?, name)
            .map(|row| self.id(row))
    }

    /// The quest's outcome with this name.
    pub fn find_outcome(&self, quest: QuestId, name: &str) -> Option<OutcomeId> {
        self.table
            .find_outcome(self.row(quest).ok()?, name)
            .map(|row| self.id(row))
    }

    /// The quest's reward with this name.
    pub fn find_reward(&self, quest: QuestId, name: &str) -> Option<RewardId> {
        self.table
            .find_reward(self.row(quest).ok()?, name)
            .map(|row| self.id(row))
    }

    #[inline(always)]
    pub(crate) fn id<I: Id>(&self, row: u32) -> I {
        if self.aliases.is_some()
            && let Some(raw) = self.inherited_id(I::KIND, row)
        {
            return I::from_raw(raw);
        }
        self.own_id(row, I::names(&self.table).at(row))
    }

    /// The id that a row has unless it inherits one.
    #[inline(always)]
    pub(crate) fn own_id<I: Id>(&self, row: u32, word: u32) -> I {
        I::from_raw(Raw(row, self.tag, self.table.word_as_bytes(word)))
    }

    #[cold]
    fn inherited_id(&self, kind: &'static str, row: u32) -> Option<Raw> {
        self.aliases?.ids.get(&(kind, row)).copied()
    }

    /// The id of a row or, for an unread event about something that a patch removed, of its name.
    pub(crate) fn id_or_removed<I: Id>(&self, row: Option<u32>, name: &str) -> I {
        row.map_or_else(
            || self.unlisted_id(String::from(name).leak()),
            |row| self.id(row),
        )
    }

    /// An id that knows only its name.
    pub(crate) fn unlisted_id<I: Id>(&self, name: &'static str) -> I {
        I::from_raw(Raw(REMOVED, !self.tag, name.as_bytes()))
    }

    /// The row of an id, or `None` if a patch removed what it names.
    #[inline(always)]
    pub(crate) fn place<I: Id>(&self, id: I) -> Result<Option<u32>, Error> {
        let &raw = id.raw();
        if raw.1 == self.tag {
            Ok(Some(raw.0))
        } else {
            self.inherited_row(I::KIND, (raw.0, raw.1), raw.2)
        }
    }

    /// Takes the id in pieces, which stay in registers on the usual path.
    #[cold]
    fn inherited_row(
        &self,
        kind: &'static str,
        (row, tag): (u32, u32),
        name: &'static [u8],
    ) -> Result<Option<u32>, Error> {
        let raw = Raw(row, tag, name);
        let inherited = self
            .aliases
            .and_then(|aliases| aliases.rows.get(&(kind, raw)));
        let removed = (raw.0 == REMOVED).then_some(None);
        inherited.copied().or(removed).ok_or(Error::ForeignId)
    }

    #[inline(always)]
    pub(crate) fn row(&self, id: impl Id) -> Result<u32, Error> {
        self.place(id)?.ok_or(Error::ForeignId)
    }

    #[inline(always)]
    pub(crate) fn name(&self, id: impl Id) -> Result<Name<'static>, Error> {
        Ok(Name {
            row: self.place(id)?,
            bytes: id.raw().2,
        })
    }

    /// [`Pack::place`] for a query, which has no way to return an error.
    #[inline]
    #[track_caller]
    pub(crate) fn known_row(&self, id: impl Id) -> Option<u32> {
        match self.place(id) {
            Ok(row) => row,
            Err(_) => panic!("`{}` is an id of another pack", id.raw().2.escape_ascii()),
        }
    }
}

impl fmt::Debug for Pack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pack")
            .field("quests", &self.table.quests.len())
            .finish_non_exhaustive()
    }
}

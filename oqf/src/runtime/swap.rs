//! Hot reload: another table under a running game.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use super::Runtime;
use crate::pack::Aliases;
use crate::table::{SymbolKind, Table};
use crate::{
    Change, ConversationId, CounterId, Id, OutcomeId, Pack, PackError, QuestId, RewardId,
    RewardKind, StepId,
};

/// Why a table was not swapped in. The old one plays on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SwapError {
    /// The bytes are not a table that this release can play.
    Table(PackError),
    /// The game has a constant for this quest, step, outcome, reward, counter or conversation,
    /// and the table has lost it.
    Removed(String),
    /// The table has this variable, `custom` objective, or `custom` or `event` reward, and the
    /// game was compiled with no code for it.
    NeedsCode(String),
    /// The table uses a clock that the game has not been supplying.
    NeedsClock,
}

impl fmt::Display for SwapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SwapError::Table(error) => error.fmt(f),
            SwapError::Removed(what) => write!(
                f,
                "{what} is compiled into the game and gone from the quests; rebuild the game"
            ),
            SwapError::NeedsCode(what) => {
                write!(
                    f,
                    "{what} is new, and needs code in the game; rebuild the game"
                )
            }
            SwapError::NeedsClock => f.write_str(
                "the quests now use a clock that the game does not supply; call `tick` as play \
                 goes on",
            ),
        }
    }
}

impl core::error::Error for SwapError {}

impl Runtime {
    /// Goes on with a table that `oqf build` wrote, as if the game had been saved and loaded.
    ///
    /// Compiled-in ids keep their meaning, as inputs and in events, also through a rename with
    /// `was`. From here on, read texts from [`Runtime::pack`]. Every table that is swapped in
    /// stays in memory, so this is for development and for the odd patch, not for every frame.
    pub fn swap(&mut self, table: Vec<u8>) -> Result<Vec<Change>, SwapError> {
        let new = Table::checked(&table).map_err(SwapError::Table)?;
        if new.checksum == self.pack.table.checksum {
            return Ok(Vec::new());
        }
        let aliases = Aliases::between(self.pack, &new);
        let compiled = self.pack.compiled_in();
        if let Some(compiled) = compiled {
            keeps_constants(compiled, &aliases).map_err(SwapError::Removed)?;
            if let Some(what) = needs_code(&new)
                .difference(&needs_code(&compiled.table))
                .next()
            {
                return Err(SwapError::NeedsCode(format!("{} `{}`", what.0, what.1)));
            }
        }
        if self.engine.indexed && new.meta.uses.has(0, self.engine.unset_clocks) {
            return Err(SwapError::NeedsClock);
        }
        Ok(self.take_up(&self.save(), Pack::successor(table, compiled, aliases)))
    }
}

fn keeps_constants(compiled: &Pack, aliases: &Aliases) -> Result<(), String> {
    fn lost<I: Id + ToString>(pack: &Pack, aliases: &Aliases, rows: Range<u32>) -> Option<String> {
        let mut ids = rows.map(|row| pack.id::<I>(row));
        ids.find(|&id| aliases.row(id).is_none())
            .map(|id| id.to_string())
    }
    let conversations = 0..compiled.table.conversations.len();
    if let Some(id) = lost::<ConversationId>(compiled, aliases, conversations) {
        return Err(format!("conversation `{id}`"));
    }
    if let Some(id) = lost::<CounterId>(compiled, aliases, 0..compiled.table.counters.len()) {
        return Err(format!("counter `{id}`"));
    }
    let quests = &compiled.table.quests;
    for (row, quest) in (0..).zip(compiled.all::<QuestId>()) {
        if aliases.row(quest).is_none() {
            return Err(format!("quest `{quest}`"));
        }
        let parts = [
            (
                "step",
                lost::<StepId>(compiled, aliases, quests.steps.range(row)),
            ),
            (
                "outcome",
                lost::<OutcomeId>(compiled, aliases, quests.outcomes.range(row)),
            ),
            (
                "reward",
                lost::<RewardId>(compiled, aliases, quests.rewards.range(row)),
            ),
        ];
        if let Some((kind, Some(id))) = parts.into_iter().find(|(_, id)| id.is_some()) {
            return Err(format!("{kind} `{id}` of `{quest}`"));
        }
    }
    Ok(())
}

/// The names that generated code makes the game supply or match.
fn needs_code<'t>(t: &Table<'t>) -> BTreeSet<(&'static str, &'t str)> {
    let rewards = (0..t.rewards.len()).filter_map(|row| {
        let what = match t.reward_kind(row) {
            RewardKind::Custom => "the custom reward",
            RewardKind::Event => "the event reward",
            _ => return None,
        };
        let is_given = t.rewards.reference_param.link(row).is_none();
        is_given.then(|| (what, t.word(t.rewards.reference.at(row))))
    });
    let objectives = t
        .symbols_of(SymbolKind::Custom)
        .map(|row| ("the custom objective", t.word(t.symbols.name.at(row))));
    let vars = t
        .symbols_of(SymbolKind::Var)
        .filter(|&var| !t.is_own_counter(var));
    let vars = vars.map(|row| ("the variable", t.word(t.symbols.name.at(row))));
    vars.chain(objectives).chain(rewards).collect()
}

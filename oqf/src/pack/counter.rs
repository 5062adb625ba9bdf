//! What the pack says of a counter.

use crate::engine::MOST;
use crate::table::supplied;
use crate::{CounterId, Pack, VarId};

/// A counter as it was declared. [`Runtime::counter`](crate::Runtime::counter) gives its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CounterInfo {
    /// The variable that conditions read it as, and that the game supplies it through.
    pub var: VarId,
    /// Its value in a new game.
    pub start: i64,
    /// Its floor.
    pub min: i64,
    /// Its ceiling.
    pub max: Option<i64>,
    /// Whether the game may raise it.
    pub game_adds: bool,
    /// Whether the game may lower it.
    pub game_takes: bool,
    /// The most that the game ever adds, in all.
    pub supply: Option<i64>,
}

impl Pack {
    /// Describes a counter, unless a patch removed it.
    #[track_caller]
    pub fn counter(&self, counter: CounterId) -> Option<CounterInfo> {
        let (t, row) = (&self.table, self.known_row(counter)?);
        let rows = &t.counters;
        Some(CounterInfo {
            var: self.id(rows.var.at(row)),
            start: t.whole(rows.start.at(row)),
            min: t.whole(rows.min.at(row)),
            max: Some(t.whole(rows.max.at(row))).filter(|&max| max < MOST),
            game_adds: rows.game.has(row, supplied::ADDS),
            game_takes: rows.game.has(row, supplied::TAKES),
            supply: rows.supply.link(row).map(|supply| t.whole(supply)),
        })
    }
}

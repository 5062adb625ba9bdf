//! Which quests and steps have to be looked at again.
//!
//! Within a quest, the table lists the steps that read each step. For everything else, a condition
//! that leaves its owner waiting watches just the tests that stood in its way, until one of them
//! changes. So a flag that every quest reads wakes only those that it holds up.

use alloc::borrow::ToOwned;
use core::ops::Range;

use super::{Bits, Cell, Engine, Step, Turn};
use crate::Value;
use crate::table::{Table, op};

impl Engine {
    /// Whether the condition comes out as `wanted`. If not, its owner is woken when that may change.
    #[inline]
    pub(super) fn awaits(&mut self, t: &Table<'_>, entry: u32, base: u32, wanted: bool) -> bool {
        let watching = &mut self.watching;
        let holds = self.state.evaluate(
            t,
            entry,
            base,
            #[inline(always)]
            |test, passed| {
                if (test.watcher != 0 || test.op == op::COMPARE)
                    && (passed != test.negated) != wanted
                {
                    watch(
                        watching,
                        test.watcher,
                        if test.op == op::COMPARE {
                            test.operand
                        } else {
                            0
                        },
                    );
                }
            },
        );
        holds == wanted
    }

    #[inline(always)]
    pub(super) fn wake_step(&mut self, step: u32) {
        self.pending.wake(Turn::of_step(step));
    }

    /// Only an `unlock` makes or withdraws an offer by itself.
    #[inline]
    pub(super) fn wake_offer(&mut self, t: &Table<'_>, quest: u32) {
        let row = t.quests.row(quest);
        if row.link(&t.quests.unlock).is_some() {
            self.pending
                .wake(Turn::of_offer(quest, row.range(&t.quests.steps).start));
        }
    }

    /// Wakes the steps of its own quest that read a step.
    #[inline(always)]
    pub(super) fn wake_dependents(&mut self, t: &Table<'_>, step: &Step<'_>) {
        let (rows, base) = (step.row.range(&t.steps.dependents), step.base(t));
        if rows.start + 1 == rows.end {
            self.wake_step(base + t.dependents.step.at(rows.start));
        } else {
            self.wake_each_dependent(t, rows, base);
        }
    }

    #[inline(never)]
    fn wake_each_dependent(&mut self, t: &Table<'_>, rows: Range<u32>, base: u32) {
        for row in rows {
            self.wake_step(base + t.dependents.step.at(row));
        }
    }

    fn wake_watchers(&mut self, t: &Table<'_>, mut watchers: Range<u32>) {
        while let Some(watcher) = self.watching.next(watchers.start, watchers.end) {
            self.watching.remove(watcher);
            watchers.start = watcher + 1;
            let owner = match watcher.checked_sub(t.watchers.len()) {
                Some(row) => t.cell_watchers.owner.at(row),
                None => t.watchers.owner.at(watcher),
            };
            match owner.checked_sub(t.steps.len()) {
                Some(quest) => self.wake_offer(t, quest),
                None => self.wake_step(owner),
            }
        }
    }

    #[inline(always)]
    pub(super) fn set_mark(&mut self, t: &Table<'_>, mark: u32, bit: u8) {
        self.state.marks.as_mut_slice()[mark as usize] = bit;
        self.wake_mark_watchers(t, mark);
    }

    #[inline]
    pub(super) fn wake_mark_watchers(&mut self, t: &Table<'_>, mark: u32) {
        let watchers = t.marks.row(mark).range(&t.marks.watchers);
        if watchers.start < watchers.end {
            self.wake_watchers(t, watchers);
        }
    }

    pub fn set_value(&mut self, t: &Table<'_>, cell: u32, value: &Value<'_>) {
        if let Value::Text(text) = value
            && self.state.value(t, cell).as_str() == Some(text)
        {
            return;
        }
        let held = Cell::of(value, |text| t.find_literal(text));
        if let (Cell::UNLISTED, Value::Text(text)) = (held, value) {
            (**text).clone_into(self.state.unlisted.entry(cell).or_default());
            // Two unlisted strings have the same bits, so go by way of another value.
            self.set_cell(t, cell, Cell::NULL);
        }
        self.set_cell(t, cell, held);
    }

    pub(super) fn set_cell(&mut self, t: &Table<'_>, cell: u32, new: Cell) {
        let old = core::mem::replace(&mut self.state.cells[cell as usize], new);
        if old == new {
            return;
        }
        let (unbounded, mut bounded) = cell_watchers(t, cell);
        let Some(first) = self.watching.next(unbounded.start, bounded.end) else {
            return;
        };
        if first < unbounded.end {
            self.wake_watchers(t, first..unbounded.end);
        }
        bounded.start = bounded.start.max(first);
        if bounded.start < bounded.end {
            self.wake_bounded(t, bounded, old, new);
        }
    }

    /// Wakes the tests against one number or string that a change may have turned.
    fn wake_bounded(&mut self, t: &Table<'_>, rows: Range<u32>, old: Cell, new: Cell) {
        let mut wake = |least: Cell, most: Cell| {
            let start = first_bound(t, rows.clone(), least.rank());
            let end = first_bound(t, start..rows.end, most.rank() + 1);
            self.wake_watchers(t, start..end);
        };
        match (old.tag(), new.tag()) {
            (None, None) if old.number() < new.number() => wake(old, new),
            (None, None) => wake(new, old),
            _ => {
                for cell in [old, new] {
                    match cell.tag() {
                        Some(_) => wake(cell, cell),
                        None => wake(
                            Cell::of_number(f64::NEG_INFINITY),
                            Cell::of_number(f64::INFINITY),
                        ),
                    }
                }
            }
        }
    }
}

#[inline(never)]
fn watch(watching: &mut Bits, watcher: u32, second: u32) {
    for link in [watcher, second] {
        if link != 0 {
            watching.insert(link - 1);
        }
    }
}

/// The watchers of a cell that care about every change, and those that care about one bound.
#[inline]
pub(super) fn cell_watchers(t: &Table<'_>, cell: u32) -> (Range<u32>, Range<u32>) {
    let (row, first) = (t.cells.row(cell), t.watchers.len());
    let rows = row.range(&t.cells.watchers);
    let middle = first + rows.start + row.at(&t.cells.unbounded);
    (first + rows.start..middle, middle..first + rows.end)
}

pub(super) fn bound(t: &Table<'_>, watcher: u32) -> Cell {
    t.constant(t.cell_watchers.bound.at(watcher - t.watchers.len()) - 1)
}

/// The first of the watchers whose bound has at least this rank.
pub(super) fn first_bound(t: &Table<'_>, mut rows: Range<u32>, rank: i64) -> u32 {
    while rows.start < rows.end {
        let middle = rows.start + (rows.end - rows.start) / 2;
        if bound(t, middle).rank() >= rank {
            rows.end = middle;
        } else {
            rows.start = middle + 1;
        }
    }
    rows.start
}

//! Which quests and steps have to be looked at again.
//!
//! Within a quest, the table lists the steps that read each step. For everything else, a condition
//! that leaves its owner waiting watches just the tests that stood in its way, until one of them
//! changes. So a flag that every quest reads wakes only those that it holds up.

use alloc::borrow::ToOwned;
use core::ops::Range;

use super::{Cell, Engine};
use crate::Value;
use crate::table::{Row, Table, Test, op};

impl Engine {
    /// Whether the condition comes out as `wanted`. If not, its owner is woken when that may change.
    #[inline]
    pub(super) fn awaits(&mut self, t: &Table<'_>, entry: u32, base: u32, wanted: bool) -> bool {
        let watching = &mut self.watching;
        let watch = |test: &Test, passed: bool| {
            if (passed != test.negated) != wanted {
                if test.watcher != 0 {
                    watching.insert(test.watcher - 1);
                }
                if test.op == op::COMPARE && test.operand != 0 {
                    watching.insert(test.operand - 1);
                }
            }
        };
        self.state.evaluate(t, entry, base, watch) == wanted
    }

    #[inline(always)]
    pub(super) fn wake_quest(&mut self, quest: u32) {
        self.pending_quests.insert(quest);
        let is_ahead = quest >= self.this_pass.start;
        let pass = if is_ahead {
            &mut self.this_pass
        } else {
            &mut self.next_pass
        };
        if quest < pass.start {
            pass.start = quest;
        }
        if quest >= pass.end {
            pass.end = quest + 1;
        }
    }

    #[inline(always)]
    pub(super) fn wake_step(&mut self, quest: u32, step: u32) {
        self.pending_steps.insert(step);
        self.wake_quest(quest);
    }

    /// Wakes the steps that read a step of the quest whose first is `base`, but not that quest.
    #[inline(always)]
    pub(super) fn wake_dependents(&mut self, t: &Table<'_>, row: Row<'_>, base: u32) {
        let mut rows = row.range(&t.steps.dependents);
        while rows.start < rows.end {
            self.pending_steps
                .insert(base + t.dependents.step.at(rows.start));
            rows.start += 1;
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
                Some(quest) => self.wake_quest(quest),
                None => self.wake_step(t.steps.quest.at(owner), owner),
            }
        }
    }

    #[inline(always)]
    pub(super) fn set_mark(&mut self, t: &Table<'_>, mark: u32, bit: u8) {
        self.state.marks.as_mut_slice()[mark as usize] = bit;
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
        self.wake_watchers(t, unbounded);
        let (old, new) = (old.number(), new.number());
        if self.watching.next(bounded.start, bounded.end).is_some()
            && !old.is_nan()
            && !new.is_nan()
        {
            // Only a test against a bound from the old number to the new can have changed.
            bounded.start = first_bound(t, bounded.clone(), |bound| bound >= old.min(new));
            bounded.end = first_bound(t, bounded.clone(), |bound| bound > old.max(new));
        }
        self.wake_watchers(t, bounded);
    }
}

/// The watchers of a cell that care about every change, and those that care about one bound.
pub(super) fn cell_watchers(t: &Table<'_>, cell: u32) -> (Range<u32>, Range<u32>) {
    let (rows, first) = (t.cells.watchers.range(cell), t.watchers.len());
    let middle = first + rows.start + t.cells.unbounded.at(cell);
    (first + rows.start..middle, middle..first + rows.end)
}

pub(super) fn bound(t: &Table<'_>, watcher: u32) -> f64 {
    t.constant(t.cell_watchers.bound.at(watcher - t.watchers.len()) - 1)
        .number()
}

pub(super) fn first_bound(
    t: &Table<'_>,
    mut rows: Range<u32>,
    is_past: impl Fn(f64) -> bool,
) -> u32 {
    while rows.start < rows.end {
        let middle = rows.start + (rows.end - rows.start) / 2;
        if is_past(bound(t, middle)) {
            rows.end = middle;
        } else {
            rows.start = middle + 1;
        }
    }
    rows.start
}

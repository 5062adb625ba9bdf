//! The evaluator of conditions.

use super::{Cell, State};
use crate::Value;
use crate::table::{Table, Test, op, side};
use crate::vocabulary::Comparison;

impl State {
    /// Whether the condition that starts at record `entry` holds, for a quest whose first step is
    /// `base`.
    #[inline(always)]
    pub fn holds(&self, t: &Table<'_>, entry: u32, base: u32) -> bool {
        self.evaluate(t, entry, base, |_, _| {})
    }

    /// As [`State::holds`], and tells `seen` of each test made and whether it passed.
    #[inline(always)]
    pub(super) fn evaluate(
        &self,
        t: &Table<'_>,
        entry: u32,
        base: u32,
        mut seen: impl FnMut(&Test, bool),
    ) -> bool {
        // Most conditions end at their first test, which is outside the loop to be spared its set-up.
        let mut at = entry as usize;
        let mut jump = self.run_test(t, at, base, &mut seen);
        while jump < Test::FALSE {
            at += jump as usize;
            jump = self.run_test(t, at, base, &mut seen);
        }
        jump == Test::TRUE
    }

    /// Makes one record's test, and gives its jump.
    #[inline(always)]
    fn run_test(
        &self,
        t: &Table<'_>,
        at: usize,
        base: u32,
        seen: &mut impl FnMut(&Test, bool),
    ) -> u16 {
        let test = Test::decode(&t.tests[at]);
        let (slot, operand) = (test.slot as usize, test.operand);
        // The commonest first. A jump table would cost as much as the test itself.
        let passed = if test.op == op::OWN_STEP {
            let (marks, step) = (self.marks.as_slice(), base as usize + slot);
            let mark = if step < marks.len() { marks[step] } else { 0 };
            mark as u32 & operand != 0
        } else if test.op == op::IS {
            self.cells.as_slice()[slot].0 == Cell::tagged(operand).0
        } else if test.op == op::MARK {
            self.marks.as_slice()[slot] as u32 & operand != 0
        } else if test.op <= op::AT_MOST {
            // With both signs flipped, "at most" is "at least".
            let sign = ((test.op - op::AT_LEAST) as u64) << 63;
            let (cell, bound) = (self.cells.as_slice()[slot], t.constant(operand));
            Cell(cell.0 ^ sign).number() >= Cell(bound.0 ^ sign).number()
        } else if test.op == op::COUNTED {
            let (counts, step) = (self.counts.as_slice(), base as usize + slot);
            let count = if step < counts.len() { counts[step] } else { 0 };
            count >= operand
        } else if test.op == op::EQUALS {
            self.cells.as_slice()[slot].0 == t.constant(operand).0
        } else {
            self.compare(t, test.slot)
        };
        seen(&test, passed);
        if passed { test.yes } else { test.no }
    }

    #[cold]
    fn compare(&self, t: &Table<'_>, row: u32) -> bool {
        let rows = &t.comparisons;
        let left = self.side(t, rows.left_side.at(row), rows.left.at(row));
        let right = self.side(t, rows.right_side.at(row), rows.right.at(row));
        Comparison::ALL[rows.op.at(row) as usize].holds(&left, &right)
    }

    fn side<'a>(&'a self, t: &Table<'a>, side: u32, row: u32) -> Value<'a> {
        match side {
            side::CONSTANT => t.constant_value(row),
            side::CELL => self.value(t, row),
            side::STEP => self.step(row).as_str().into(),
            side::STATUS => self.status(t, row).as_str().into(),
            side::REACHED => self.reached(t, row).into(),
            _ => self.counts[row as usize].into(),
        }
    }
}

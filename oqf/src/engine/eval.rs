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
        let mut at = entry as usize;
        loop {
            let test = Test::decode(&t.tests[at]);
            // Most tests read a step, and a jump table would cost them as much as the test itself.
            let passed = if test.op <= op::MARK {
                let marks = self.marks.as_slice();
                let mark = test.slot as usize
                    + if test.op == op::MARK {
                        0
                    } else {
                        base as usize
                    };
                mark < marks.len() && marks[mark] as u32 & test.operand != 0
            } else if test.op <= op::EQUALS {
                let cell = self.cells.as_slice()[test.slot as usize];
                cell.passes(t, test.op, test.operand)
            } else if test.op == op::COUNTED {
                self.has_counted(base as usize + test.slot as usize, test.operand)
            } else {
                self.compare(t, test.slot)
            };
            seen(&test, passed);
            let jump = if passed { test.yes } else { test.no };
            if jump >= Test::FALSE {
                return jump == Test::TRUE;
            }
            at += jump as usize;
        }
    }

    #[inline(never)]
    fn has_counted(&self, step: usize, least: u32) -> bool {
        self.counts.get(step).is_some_and(|&count| count >= least)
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

impl Cell {
    #[inline(always)]
    fn passes(self, t: &Table<'_>, op: u8, operand: u32) -> bool {
        if op == op::IS {
            return self.0 == Cell::tagged(operand).0;
        }
        let constant = t.constant(operand);
        match op {
            op::AT_LEAST => self.number() >= constant.number(),
            op::AT_MOST => self.number() <= constant.number(),
            _ => self.0 == constant.0,
        }
    }
}

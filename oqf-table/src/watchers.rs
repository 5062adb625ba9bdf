//! The indexes that say whom a change can affect.

use std::iter::Peekable;
use std::vec::IntoIter;

use oqf::StepState;
use oqf::engine::Cell;
use oqf::table::{
    COUNT_READ, CellWatcherRow, DependentRow, MarkRow, MilestoneRow, WatcherRow, link, traits,
};
use oqf_model::ir::{self, Atom, Variable};

use crate::Writer;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    Mark(u32),
    Cell(u32),
}

pub(crate) struct Watcher {
    pub source: Source,
    /// The constant that is the one number or string that the test compares with.
    pub bound: Option<u32>,
    pub owner: u32,
    pub test: usize,
    /// Watches the right side of a comparison of two variables.
    pub second: bool,
}

impl<'a> Writer<'_, 'a> {
    pub(crate) fn write_watchers(&mut self) {
        let mut watchers = std::mem::take(&mut self.watchers);
        let constants = &self.rows.constants;
        let rank = |row: u32| Cell(u64::from_le_bytes(constants[row as usize])).rank();
        watchers.sort_by_key(|it| (it.source, it.bound.map(rank)));
        let totals = self.totals();
        let marks = totals.step as usize + self.pack.quests.len() + totals.outcome as usize;
        self.rows.marks.resize(marks, MarkRow::default());
        for (index, watcher) in watchers.into_iter().enumerate() {
            let test = &mut self.tests.records[watcher.test];
            *(if watcher.second {
                &mut test.operand
            } else {
                &mut test.watcher
            }) = index as u32 + 1;
            match watcher.source {
                Source::Mark(mark) => {
                    self.rows.watchers.push(WatcherRow {
                        owner: watcher.owner,
                    });
                    self.rows.marks[mark as usize].watchers += 1;
                }
                Source::Cell(cell) => {
                    let bound = link(watcher.bound);
                    self.rows.cell_watchers.push(CellWatcherRow {
                        owner: watcher.owner,
                        bound,
                    });
                    let cell = &mut self.rows.cells[cell as usize];
                    cell.watchers += 1;
                    cell.unbounded += u32::from(bound == 0);
                }
            }
        }
        self.mark_plain_rows();
        accumulate(self.rows.marks.iter_mut().map(|row| &mut row.watchers));
        accumulate(self.rows.cells.iter_mut().map(|row| &mut row.watchers));
    }

    /// Lists, for each step of a quest just written, the steps of that quest that read it.
    pub(crate) fn write_dependents(&mut self, index: u32, quest: &ir::Quest<'a>) {
        let rows = &mut self.rows.steps[self.bases[index as usize].step as usize..];
        let (mut edges, mut milestones) = (Vec::new(), Vec::new());
        for (reader, step) in quest.steps.iter().enumerate() {
            step.each_literal(&mut |literal| {
                for variable in literal.atom.variables() {
                    let (read, wakes_on) = match (*variable, &literal.atom) {
                        (Variable::Step(quest, read), atom) if quest == index => {
                            (read, telling_states(atom))
                        }
                        (Variable::Count(_, read), Atom::Pair(..)) => {
                            rows[read as usize].traits |= traits::EVERY_COUNT;
                            (read, COUNT_READ)
                        }
                        (Variable::Count(_, read), atom) => {
                            milestones
                                .extend(ir::count_milestones(atom).map(|count| (read, count)));
                            (read, COUNT_READ)
                        }
                        _ => continue,
                    };
                    rows[read as usize].wakes_on |= wakes_on;
                    edges.push((read, reader as u32));
                }
            });
        }
        let (mut edges, mut milestones) = (sorted(edges), sorted(milestones));
        for (at, row) in (0..).zip(rows) {
            while let Some((_, step)) = edges.next_if(|&(read, _)| read == at) {
                self.rows.dependents.push(DependentRow { step });
            }
            while let Some((_, count)) = milestones.next_if(|&(read, _)| read == at) {
                self.rows.milestones.push(MilestoneRow { count });
            }
            row.dependents = self.rows.dependents.len() as u32;
            row.milestones = self.rows.milestones.len() as u32;
        }
    }
}

/// States of which a step must enter or leave one for the comparison to change its value.
fn telling_states(atom: &Atom<'_>) -> u32 {
    let every = (1 << StepState::ALL.len()) - 1;
    match *atom {
        Atom::Mark(_, mask) if mask.count_ones() <= 3 => mask.into(),
        Atom::Mark(_, mask) => every ^ u32::from(mask),
        _ => every,
    }
}

fn sorted(mut pairs: Vec<(u32, u32)>) -> Peekable<IntoIter<(u32, u32)>> {
    pairs.sort_unstable();
    pairs.dedup();
    pairs.into_iter().peekable()
}

fn accumulate<'r>(counts: impl Iterator<Item = &'r mut u32>) {
    let mut total = 0;
    for count in counts {
        total += *count;
        *count = total;
    }
}

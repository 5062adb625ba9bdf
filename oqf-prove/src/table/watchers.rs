//! The indexes that say whom a change can affect.

use oqf::StepState;
use oqf::engine::Cell;
use oqf::table::{
    COUNT_READ, CellWatcherRow, DependentRow, MarkRow, MilestoneRow, WatcherRow, link, traits,
};

use super::Writer;
use crate::ir::{self, Atom, Variable};
use crate::sort;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Mark(u32),
    Cell(u32),
}

pub(super) struct Watcher {
    pub source: Source,
    /// The constant that is the one number or string that the test compares with.
    pub bound: Option<u32>,
    pub owner: u32,
    pub test: usize,
    /// Watches the right side of a comparison of two variables.
    pub second: bool,
}

impl<'a> Writer<'_, 'a> {
    pub(super) fn write_watchers(&mut self) {
        let mut watchers = std::mem::take(&mut self.watchers);
        let constants = &self.rows.constants;
        let rank = |row: u32| Cell(u64::from_le_bytes(constants[row as usize])).rank();
        sort::by_key(&mut watchers, |it| (it.source, it.bound.map(rank)));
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
    pub(super) fn write_dependents(&mut self, index: u32, quest: &ir::Quest<'a>) {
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
                                .extend(ir::count_milestones(atom).map(|count| pair(read, count)));
                            (read, COUNT_READ)
                        }
                        _ => continue,
                    };
                    rows[read as usize].wakes_on |= wakes_on;
                    edges.push(pair(read, reader as u32));
                }
            });
        }
        let (edges, milestones) = (sorted(edges), sorted(milestones));
        let (mut edge, mut milestone) = (0, 0);
        for (step, row) in rows.iter_mut().enumerate() {
            while edge < edges.len() && (edges[edge] >> 32) as usize == step {
                self.rows.dependents.push(DependentRow {
                    step: edges[edge] as u32,
                });
                edge += 1;
            }
            while milestone < milestones.len() && (milestones[milestone] >> 32) as usize == step {
                self.rows.milestones.push(MilestoneRow {
                    count: milestones[milestone] as u32,
                });
                milestone += 1;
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

fn pair(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn sorted(mut pairs: Vec<u64>) -> Vec<u64> {
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

fn accumulate<'r>(counts: impl Iterator<Item = &'r mut u32>) {
    let mut total = 0;
    for count in counts {
        total += *count;
        *count = total;
    }
}

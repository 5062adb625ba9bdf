//! Everything that play depends on, laid out by the table's rows.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::{Bits, Cell, Paged};
use crate::table::{SymbolKind, Table};
use crate::{QuestStatus, StepState, Value};

/// An outcome's mark once some run has reached it.
pub const REACHED: u8 = 2;

/// A moment on both clocks, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    /// Since the epoch.
    pub at: i64,
    /// Of play.
    pub played: i64,
}

/// What a quest remembers besides its status.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Record {
    /// When this instance was accepted.
    pub started: Stamp,
    /// When the last outcome was reached.
    pub ended: Stamp,
    pub runs: u32,
    pub streak: u32,
    /// Links the last outcome's row.
    pub last_outcome: u32,
    pub declined: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// One bit set in each: that of the step's state, the quest's status, or [`REACHED`].
    pub marks: Vec<u8>,
    pub counts: Vec<u32>,
    pub fail_counts: Vec<u32>,
    pub cells: Vec<Cell>,
    /// The strings of the cells that hold [`Cell::UNLISTED`].
    pub unlisted: BTreeMap<u32, String>,
    /// The counters that only a parameter names, unless they hold 0. The others are cells.
    pub unlisted_counters: BTreeMap<String, i64>,
    pub records: Paged<Record>,
    pub outcome_runs: Vec<u32>,
    /// The rewards granted in each quest's current instance, and then [`Table::sets_grant`].
    pub granted: Bits,
    /// By timer: when a step with a deadline last moved.
    pub entered: Paged<Stamp>,
    pub now: Stamp,
}

impl State {
    pub fn new(t: &Table<'_>) -> Self {
        let mut cells = vec![Cell::NULL; t.cells.len() as usize];
        cells[..t.symbols_of(SymbolKind::Flag).end as usize].fill(Cell::FALSE);
        for counter in 0..t.counters.len() {
            cells[t.counters.var.at(counter) as usize] = t.constant(t.counters.start.at(counter));
        }
        Self {
            marks: vec![1; t.marks.len() as usize],
            counts: vec![0; t.steps.len() as usize],
            fail_counts: vec![0; t.fail_counters.len() as usize],
            cells,
            unlisted: BTreeMap::new(),
            unlisted_counters: BTreeMap::new(),
            records: Paged::new(t.quests.len()),
            outcome_runs: vec![0; t.outcomes.len() as usize],
            granted: Bits::new(t.rewards.len() + t.terms.len()),
            entered: Paged::new(t.timers.len()),
            now: Stamp::default(),
        }
    }

    #[inline(always)]
    pub fn step(&self, step: u32) -> StepState {
        match self.marks.as_slice()[step as usize].trailing_zeros() {
            0 => StepState::Locked,
            1 => StepState::Available,
            2 => StepState::Active,
            3 => StepState::Done,
            4 => StepState::Failed,
            _ => StepState::Skipped,
        }
    }

    #[inline(always)]
    pub fn status(&self, t: &Table<'_>, quest: u32) -> QuestStatus {
        match self.marks.as_slice()[t.status_mark(quest) as usize] {
            1 => QuestStatus::Unseen,
            2 => QuestStatus::Offered,
            4 => QuestStatus::Open,
            _ => QuestStatus::Closed,
        }
    }

    pub fn reached(&self, t: &Table<'_>, outcome: u32) -> bool {
        self.marks[t.outcome_mark(outcome) as usize] == REACHED
    }

    pub fn fail_count(&self, t: &Table<'_>, step: u32) -> u32 {
        t.steps
            .fail_counter
            .link(step)
            .map_or(0, |counter| self.fail_counts[counter as usize])
    }

    /// Which run of the quest this is, from 1.
    pub fn instance(&self, t: &Table<'_>, quest: u32) -> u32 {
        let runs = self.records[quest as usize].runs;
        runs.saturating_add(u32::from(self.status(t, quest) != QuestStatus::Closed))
    }

    pub fn value<'a>(&'a self, t: &Table<'a>, cell: u32) -> Value<'a> {
        let held = self.cells[cell as usize];
        let unlisted = (held == Cell::UNLISTED)
            .then(|| self.unlisted.get(&cell))
            .flatten();
        held.value(t, unlisted.map_or("", String::as_str))
    }

    /// Whether a count meets an objective. None does while a patch has left it without its parameter.
    #[inline(always)]
    pub(super) fn reaches(&self, t: &Table<'_>, objective: u32, count: u32) -> bool {
        let (rows, row) = (&t.objectives, t.objectives.row(objective));
        match row.link(&rows.detail_param) {
            Some(param) => self.reaches_param(t, objective, param, count),
            None => count >= row.at(&rows.target),
        }
    }

    #[cold]
    fn reaches_param(&self, t: &Table<'_>, objective: u32, param: u32, count: u32) -> bool {
        self.cells[t.param_cell(param) as usize] != Cell::NULL && count >= self.target(t, objective)
    }

    /// The count that meets an objective, with parameters applied.
    #[inline(always)]
    pub fn target(&self, t: &Table<'_>, objective: u32) -> u32 {
        let row = t.objectives.row(objective);
        let written = row.at(&t.objectives.target);
        match row.link(&t.objectives.detail_param) {
            Some(param) => self.count_in(t, param).unwrap_or(written),
            None => written,
        }
    }

    #[cold]
    fn count_in(&self, t: &Table<'_>, param: u32) -> Option<u32> {
        let wanted = self.cells[t.param_cell(param) as usize].number();
        let whole = wanted as u32;
        (!wanted.is_nan()).then(|| whole.saturating_add(u32::from(f64::from(whole) < wanted)))
    }
}

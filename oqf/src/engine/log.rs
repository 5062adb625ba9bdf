//! The route that each quest took.

use alloc::collections::VecDeque;
use alloc::vec;
use alloc::vec::Vec;

use crate::StepState;
use crate::table::Table;

/// A step that does not repeat moves three times. A quest's log has room for that, and this more.
const SPARE_MOVES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LogEntry {
    pub step: u32,
    pub from: StepState,
    pub to: StepState,
    pub forced: bool,
    pub at: i64,
}

/// For each quest, the first move of its current run and the latest ones.
#[derive(Clone, Debug)]
pub struct Log(pub Vec<VecDeque<LogEntry>>);

impl Log {
    pub fn new(quests: u32) -> Self {
        Self(vec![VecDeque::new(); quests as usize])
    }

    #[inline]
    pub fn push(&mut self, t: &Table<'_>, quest: u32, entry: LogEntry) {
        let moves = &mut self.0[quest as usize];
        if moves.len() == moves.capacity() || moves.len() >= SPARE_MOVES {
            let usual = 3 * t.quests.steps.range(quest).len();
            moves.reserve_exact(usual.saturating_sub(moves.len()));
            if moves.len() >= usual + SPARE_MOVES {
                moves.remove(1);
            }
        }
        moves.push_back(entry);
    }
}

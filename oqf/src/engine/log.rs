//! The route that each quest took.

use alloc::collections::VecDeque;
use alloc::vec;
use alloc::vec::Vec;

use crate::StepState;

/// How many of the latest moves, over all quests, are kept.
pub const LOG_LENGTH: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LogEntry {
    pub step: u32,
    pub instance: u32,
    pub from: StepState,
    pub to: StepState,
    pub forced: bool,
    pub at: i64,
}

/// The first move of each quest's current instance, and the latest of all the other moves.
#[derive(Clone, Debug)]
pub struct Log {
    pub first: Vec<Option<LogEntry>>,
    pub latest: VecDeque<LogEntry>,
}

impl Log {
    pub fn new(quests: u32) -> Self {
        Self {
            first: vec![None; quests as usize],
            latest: VecDeque::with_capacity(LOG_LENGTH),
        }
    }

    #[inline]
    pub fn push(&mut self, quest: u32, entry: LogEntry) {
        let first = &mut self.first[quest as usize];
        if first.is_none_or(|first| first.instance != entry.instance) {
            *first = Some(entry);
            return;
        }
        if self.latest.len() == LOG_LENGTH {
            self.latest.pop_front();
        }
        self.latest.push_back(entry);
    }
}

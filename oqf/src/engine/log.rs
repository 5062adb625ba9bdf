//! The route that each quest took.

use alloc::vec::Vec;

use super::paged::{Paged, make_room};
use crate::StepState;
use crate::table::Table;

/// How often a step that does not repeat can move.
const USUAL_MOVES: u32 = 3;
/// How many more a quest's log has room for.
const SPARE_MOVES: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LogEntry {
    pub step: u32,
    pub from: StepState,
    pub to: StepState,
    pub forced: bool,
    pub at: i64,
}

const BLANK: LogEntry = LogEntry {
    step: 0,
    from: StepState::Locked,
    to: StepState::Locked,
    forced: false,
    at: 0,
};

/// For each quest, the first move of its current run and the latest ones.
///
/// The quests share one buffer, so that opening a quest does not allocate.
#[derive(Clone, Debug)]
pub struct Log {
    entries: Vec<LogEntry>,
    stretches: Paged<Stretch>,
}

/// One quest's part of the buffer. Once that is full, all but its first entry form a ring.
#[derive(Clone, Copy, Debug, Default)]
struct Stretch {
    start: u32,
    room: u32,
    len: u32,
    /// How many entries of the ring stand before its oldest.
    turn: u32,
}

impl Log {
    pub fn new(quests: u32) -> Self {
        Self {
            entries: Vec::new(),
            stretches: Paged::new(quests),
        }
    }

    /// Oldest first.
    pub fn moves(&self, quest: u32) -> impl DoubleEndedIterator<Item = &LogEntry> {
        let Stretch {
            start, len, turn, ..
        } = self.stretches[quest as usize];
        let entries = &self.entries[start as usize..][..len as usize];
        let (first, ring) = entries.split_at(entries.len().min(1));
        let (later, earlier) = ring.split_at(turn as usize);
        first.iter().chain(earlier).chain(later)
    }

    pub fn clear(&mut self, quest: u32) {
        let stretch = &mut self.stretches[quest as usize];
        (stretch.len, stretch.turn) = (0, 0);
    }

    #[inline(always)]
    pub fn push(&mut self, t: &Table<'_>, quest: u32, entry: LogEntry) {
        let stretch = &mut self.stretches[quest as usize];
        let mut at = stretch.start + stretch.len;
        if stretch.len < stretch.room {
            stretch.len += 1;
        } else {
            at = self.place_beyond(t, quest);
        }
        self.entries.as_mut_slice()[at as usize] = entry;
    }

    /// Where the next entry goes, for a quest whose stretch is full.
    #[cold]
    fn place_beyond(&mut self, t: &Table<'_>, quest: u32) -> u32 {
        let usual = USUAL_MOVES * t.quests.steps.range(quest).len() as u32;
        let stretch = &mut self.stretches[quest as usize];
        if stretch.room == usual + SPARE_MOVES {
            let oldest = stretch.start + 1 + stretch.turn;
            stretch.turn = (stretch.turn + 1) % (stretch.room - 1);
            return oldest;
        }
        let (kept, start) = (stretch.start as usize, self.entries.len());
        stretch.room = if stretch.room == 0 {
            usual
        } else {
            usual + SPARE_MOVES
        };
        stretch.start = start as u32;
        let whole = USUAL_MOVES as usize * t.steps.len() as usize;
        make_room(&mut self.entries, stretch.room as usize, whole + whole / 8);
        self.entries
            .extend_from_within(kept..kept + stretch.len as usize);
        self.entries.resize(start + stretch.room as usize, BLANK);
        stretch.len += 1;
        stretch.start + stretch.len - 1
    }
}

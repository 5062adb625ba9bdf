//! The route that each quest took.

use alloc::vec;
use alloc::vec::Vec;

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

/// For each quest, the first move of its current run and the latest ones.
///
/// The quests share one buffer, so that opening a quest does not allocate.
#[derive(Clone, Debug)]
pub struct Log {
    entries: Vec<LogEntry>,
    stretches: Vec<Stretch>,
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
            stretches: vec![Stretch::default(); quests as usize],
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

    #[inline]
    pub fn push(&mut self, t: &Table<'_>, quest: u32, entry: LogEntry) {
        let stretch = &mut self.stretches[quest as usize];
        if stretch.len == stretch.room {
            return self.push_beyond(t, quest, entry);
        }
        self.entries[(stretch.start + stretch.len) as usize] = entry;
        stretch.len += 1;
    }

    #[cold]
    fn push_beyond(&mut self, t: &Table<'_>, quest: u32, entry: LogEntry) {
        let usual = USUAL_MOVES * t.quests.steps.range(quest).len() as u32;
        let stretch = &mut self.stretches[quest as usize];
        if stretch.room == usual + SPARE_MOVES {
            self.entries[(stretch.start + 1 + stretch.turn) as usize] = entry;
            stretch.turn = (stretch.turn + 1) % (stretch.room - 1);
            return;
        }
        let (kept, start) = (stretch.start as usize, self.entries.len());
        stretch.room = if stretch.room == 0 {
            usual
        } else {
            usual + SPARE_MOVES
        };
        stretch.start = start as u32;
        let end = start + stretch.room as usize;
        if end > self.entries.capacity() {
            self.entries.reserve_exact(capacity(t, end) - start);
        }
        self.entries
            .extend_from_within(kept..kept + stretch.len as usize);
        self.entries.resize(end, entry);
        stretch.len += 1;
    }
}

/// The buffer grows three times on the way to holding a play of the whole pack.
fn capacity(t: &Table<'_>, needed: usize) -> usize {
    let usual = USUAL_MOVES as usize * t.steps.len() as usize;
    let whole = usual + usual / 8;
    let mut sizes = [whole / 256, whole / 16, whole].into_iter();
    sizes.find(|&size| size >= needed).unwrap_or(2 * needed)
}

//! The steps and offers that have to be looked at again, in the order of the passes.

use alloc::collections::BinaryHeap;
use core::cmp::Reverse;

/// A step or a quest's offer, as a number that sorts in the order of a pass: the step's row, or
/// that of the quest's first, and below it the quest's row or all ones.
#[derive(Clone, Copy)]
pub struct Turn(u64);

impl Turn {
    #[inline(always)]
    pub fn of_step(step: u32) -> Self {
        Self((step as u64) << 32 | u32::MAX as u64)
    }

    pub fn of_offer(quest: u32, first_step: u32) -> Self {
        Self((first_step as u64) << 32 | quest as u64)
    }

    #[inline(always)]
    pub fn step(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// The quest, if the turn is an offer's.
    #[inline(always)]
    pub fn offer(self) -> Option<u32> {
        match self.0 as u32 {
            u32::MAX => None,
            quest => Some(quest),
        }
    }
}

/// Marks a turn that the pass under way has gone by.
const NEXT_PASS: u64 = 1 << 63;
const NONE: u64 = u64::MAX;

/// A queue of turns. It mostly holds just one, which never reaches the heap.
#[derive(Clone, Debug)]
pub struct Pending {
    first: u64,
    rest: BinaryHeap<Reverse<u64>>,
    /// The turn under way. Between passes it lies beyond every turn.
    now: u64,
}

impl Pending {
    pub fn new() -> Self {
        Self {
            first: NONE,
            rest: BinaryHeap::new(),
            now: NONE,
        }
    }

    pub fn reserve(&mut self, turns: usize) {
        self.rest.reserve(turns);
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.first == NONE
    }

    #[inline(always)]
    pub fn wake(&mut self, turn: Turn) {
        let key = turn.0 | ((turn.0 <= self.now) as u64 * NEXT_PASS);
        if self.first == NONE {
            self.first = key;
        } else {
            self.add(key);
        }
    }

    #[inline(never)]
    fn add(&mut self, key: u64) {
        if key < self.first {
            self.rest.push(Reverse(self.first));
            self.first = key;
        } else if key > self.first {
            self.rest.push(Reverse(key));
        }
    }

    /// For a queue that is not empty, between passes.
    #[inline(always)]
    pub fn start_pass(&mut self) {
        self.first &= !NEXT_PASS;
        if !self.rest.is_empty() {
            self.bring_forward();
        }
    }

    #[inline(never)]
    fn bring_forward(&mut self) {
        let mut keys = core::mem::take(&mut self.rest).into_vec();
        for key in &mut keys {
            key.0 &= !NEXT_PASS;
        }
        self.rest = keys.into();
    }

    /// The next turn of the pass under way.
    #[inline(always)]
    pub fn take(&mut self) -> Option<Turn> {
        if self.first >= NEXT_PASS {
            self.now = NONE;
            return None;
        }
        (self.now, self.first) = (self.first, NONE);
        if !self.rest.is_empty() {
            self.refill();
        }
        Some(Turn(self.now))
    }

    #[inline(never)]
    fn refill(&mut self) {
        while let Some(Reverse(key)) = self.rest.pop() {
            if key != self.now {
                self.first = key;
                return;
            }
        }
    }
}

//! When each running timer is due.

use alloc::vec::Vec;

use super::Stamp;
use super::paged::{Paged, make_room};

pub const NEVER: i64 = i64::MAX;

/// After the heaps of the two clocks: the timers that are due, keyed by row to keep pack order.
const DUE: usize = 2;

/// Binary heaps of keys and timers. Unlike the standard one, these can give up any timer.
#[derive(Clone, Debug)]
pub struct Agenda {
    heaps: [Vec<(i64, u32)>; 3],
    /// By timer: one more than its position, times four, plus its heap.
    places: Paged<u32>,
    timers: usize,
}

impl Agenda {
    pub fn new(timers: u32) -> Self {
        Self {
            heaps: Default::default(),
            places: Paged::new(timers),
            timers: timers as usize,
        }
    }

    #[inline]
    pub fn earliest(&self, on_play_clock: bool) -> i64 {
        match self.heaps[on_play_clock as usize].first() {
            Some(&(due, _)) => due,
            None => NEVER,
        }
    }

    pub fn set(&mut self, timer: u32, on_play_clock: bool, due: i64) {
        let heap = on_play_clock as usize;
        match self.place(timer) {
            Some((held_by, at)) if held_by == heap && due != NEVER => {
                if self.heaps[heap][at].0 != due {
                    self.sift(heap, at, (due, timer));
                }
            }
            _ => {
                self.remove(timer);
                if due != NEVER {
                    self.push(heap, (due, timer));
                }
            }
        }
    }

    #[inline]
    pub fn has_due(&self, now: Stamp) -> bool {
        self.earliest(false) <= now.at || self.earliest(true) <= now.played
    }

    /// The timers that will be due by then.
    pub fn due_by(&self, then: Stamp) -> Vec<u32> {
        let (mut due, mut places) = (Vec::new(), Vec::new());
        for (heap, then) in self.heaps.iter().zip([then.at, then.played]) {
            places.push(0);
            while let Some(at) = places.pop() {
                if let Some(&(_, timer)) = heap.get(at).filter(|entry| entry.0 <= then) {
                    due.push(timer);
                    places.extend([2 * at + 1, 2 * at + 2]);
                }
            }
        }
        due
    }

    /// Stops the first timer, in pack order, that is due.
    pub fn take_due(&mut self, now: Stamp) -> Option<u32> {
        for (heap, now) in [(0, now.at), (1, now.played)] {
            while let Some(&(due, timer)) = self.heaps[heap].first()
                && due <= now
            {
                self.remove(timer);
                self.push(DUE, (timer.into(), timer));
            }
        }
        let &(_, timer) = self.heaps[DUE].first()?;
        self.remove(timer);
        Some(timer)
    }

    fn push(&mut self, heap: usize, entry: (i64, u32)) {
        make_room(&mut self.heaps[heap], 1, self.timers);
        self.heaps[heap].push(entry);
        self.sift(heap, self.heaps[heap].len() - 1, entry);
    }

    /// The timer's heap, and its position there.
    #[inline]
    fn place(&self, timer: u32) -> Option<(usize, usize)> {
        let place = (self.places[timer as usize] as usize).checked_sub(4)?;
        Some((place % 4, place / 4))
    }

    fn remove(&mut self, timer: u32) {
        let Some((heap, at)) = self.place(timer) else {
            return;
        };
        self.places[timer as usize] = 0;
        if let Some(last) = self.heaps[heap].pop()
            && last.1 != timer
        {
            self.sift(heap, at, last);
        }
    }

    /// Moves the gap at `at` to where the entry belongs, and fills it.
    fn sift(&mut self, heap: usize, mut at: usize, entry: (i64, u32)) {
        let entries = self.heaps[heap].as_mut_slice();
        loop {
            let mut child = 2 * at + 1;
            if child + 1 < entries.len() && entries[child + 1].0 < entries[child].0 {
                child += 1;
            }
            let next = if at > 0 && entry.0 < entries[(at - 1) / 2].0 {
                (at - 1) / 2
            } else if child < entries.len() && entries[child].0 < entry.0 {
                child
            } else {
                at
            };
            entries[at] = if next == at { entry } else { entries[next] };
            self.places[entries[at].1 as usize] = (4 * (at + 1) + heap) as u32;
            if next == at {
                return;
            }
            at = next;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_plain_list() {
        let (mut agenda, mut plain, mut seed) = (Agenda::new(200), [NEVER; 200], 1_u32);
        let mut below = |limit: u32| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (seed >> 8) % limit
        };
        let mut taken = 0;
        for now in 0..500 {
            for _ in 0..8 {
                let timer = below(200);
                let due = [now + i64::from(below(60)), NEVER][below(5) as usize / 4];
                agenda.set(timer, timer % 2 == 1, due);
                plain[timer as usize] = due;
            }
            let clocks = [now, now - 20];
            let (at, played) = (clocks[0], clocks[1]);
            while let Some(timer) = (0..200).find(|&timer| plain[timer] <= clocks[timer % 2]) {
                assert_eq!(agenda.take_due(Stamp { at, played }), Some(timer as u32));
                plain[timer] = NEVER;
                taken += 1;
            }
            assert_eq!(agenda.take_due(Stamp { at, played }), None);
            let earliest = plain.iter().step_by(2).min();
            assert_eq!(Some(&agenda.earliest(false)), earliest);
        }
        assert!(taken > 500, "{taken}");
    }
}

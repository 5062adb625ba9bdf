//! A set of row numbers.

use alloc::vec;
use alloc::vec::Vec;

/// A bit for each row, and a bit for each word of those, so that finding the next member does not
/// cost a visit to every empty word.
#[derive(Clone, Debug, PartialEq)]
pub struct Bits {
    /// The rows' words, then the summary's.
    words: Vec<u64>,
    summary: usize,
}

impl Bits {
    pub fn new(rows: u32) -> Self {
        let summary = rows as usize / 64 + 1;
        Self {
            words: vec![0; summary + summary / 64 + 1],
            summary,
        }
    }

    #[inline(always)]
    pub fn contains(&self, row: u32) -> bool {
        self.words[row as usize / 64] & 1 << (row % 64) != 0
    }

    #[inline(always)]
    pub fn insert(&mut self, row: u32) {
        let (words, word) = (self.words.as_mut_slice(), row as usize / 64);
        words[word] |= 1 << (row % 64);
        words[self.summary + word / 64] |= 1 << (word % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, row: u32) {
        let (words, word) = (self.words.as_mut_slice(), row as usize / 64);
        words[word] &= !(1 << (row % 64));
        words[self.summary + word / 64] &= !(((words[word] == 0) as u64) << (word % 64));
    }

    #[inline(always)]
    pub fn set(&mut self, row: u32, member: bool) {
        if member {
            self.insert(row)
        } else {
            self.remove(row)
        }
    }

    /// The first member from `from` up to, but not including, `end`.
    #[inline(always)]
    pub fn next(&self, from: u32, end: u32) -> Option<u32> {
        if from >= end {
            return None;
        }
        let rest = self.words.as_slice()[from as usize / 64] >> (from % 64);
        let found = if rest != 0 {
            from + rest.trailing_zeros()
        } else if from | 63 >= end - 1 {
            return None;
        } else {
            self.first_from_word(from as usize / 64 + 1, end)
        };
        if found < end { Some(found) } else { None }
    }

    #[inline(never)]
    fn first_from_word(&self, mut word: usize, end: u32) -> u32 {
        let words = self.words.as_slice();
        while word * 64 < end as usize {
            let rest = words[self.summary + word / 64] >> (word % 64);
            if rest != 0 {
                word += rest.trailing_zeros() as usize;
                return word as u32 * 64 + words[word].trailing_zeros();
            }
            word = (word | 63) + 1;
        }
        end
    }
}

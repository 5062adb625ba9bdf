//! The objectives that count now, by what they wait for.

use alloc::vec;
use alloc::vec::Vec;

use super::paged::Paged;
use crate::table::{Table, checksum, unlink};

/// In `before`, marks the first of a list, with the list's number below it.
const FIRST: u32 = 1 << 31;

/// Links to an objective's neighbours. One that is in no list has nothing before it.
#[derive(Clone, Copy, Debug, Default)]
struct Links {
    before: u32,
    after: u32,
}

/// A linked list for each subject, in no order that matters. A list goes by the link to its symbol.
/// After those come the lists of objectives whose subject is a parameter, by a hash of its value.
#[derive(Clone, Debug)]
pub struct Listeners {
    firsts: Vec<u32>,
    links: Paged<Links>,
}

impl Listeners {
    pub fn new(t: &Table<'_>) -> Self {
        Self {
            firsts: vec![0; (t.symbols.len() + 1 + loose_lists(t)) as usize],
            links: Paged::new(t.objectives.len()),
        }
    }

    #[inline(always)]
    pub fn first(&self, list: u32) -> Option<u32> {
        unlink(self.firsts.as_slice()[list as usize])
    }

    #[inline(always)]
    pub fn after(&self, objective: u32) -> Option<u32> {
        unlink(self.links[objective as usize].after)
    }

    pub fn contains(&self, objective: u32) -> bool {
        self.links[objective as usize].before != 0
    }

    #[inline(always)]
    pub fn insert(&mut self, list: u32, objective: u32) {
        let own = &mut self.links[objective as usize];
        if own.before != 0 {
            return;
        }
        let first = &mut self.firsts.as_mut_slice()[list as usize];
        let after = *first;
        (own.before, own.after, *first) = (FIRST | list, after, objective + 1);
        if after != 0 {
            self.links[after as usize - 1].before = objective + 1;
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, objective: u32) {
        let own = &mut self.links[objective as usize];
        let Links { before, after } = *own;
        own.before = 0;
        match before {
            FIRST.. => self.firsts.as_mut_slice()[(before - FIRST) as usize] = after,
            0 => return,
            _ => self.links[before as usize - 1].after = after,
        }
        if after != 0 {
            self.links[after as usize - 1].before = before;
        }
    }
}

fn loose_lists(t: &Table<'_>) -> u32 {
    t.meta.loose_objectives.at(0).min(t.objectives.len()) + 1
}

/// The list of the objectives that a parameter may have bound to this subject.
pub fn loose_list(t: &Table<'_>, subject: &[u8]) -> u32 {
    t.symbols.len() + 1 + (checksum(subject) % u64::from(loose_lists(t))) as u32
}

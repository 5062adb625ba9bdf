//! When each timer is due.

use alloc::vec;
use alloc::vec::Vec;

pub const NEVER: i64 = i64::MAX;

/// A binary tree over the timers in which each node holds the least time below it. The earliest is
/// at the root, and those that are due come out in pack order.
#[derive(Clone, Debug)]
pub struct Agenda {
    nodes: Vec<i64>,
}

impl Agenda {
    pub fn new(timers: u32) -> Self {
        let leaves = if timers == 0 {
            0
        } else {
            timers.next_power_of_two()
        };
        Self {
            nodes: vec![NEVER; 2 * leaves as usize],
        }
    }

    #[inline]
    pub fn earliest(&self) -> i64 {
        self.nodes.get(1).copied().unwrap_or(NEVER)
    }

    pub fn set(&mut self, timer: u32, due: i64) {
        let mut node = self.nodes.len() / 2 + timer as usize;
        self.nodes[node] = due;
        while node > 1 {
            node /= 2;
            self.nodes[node] = self.nodes[2 * node].min(self.nodes[2 * node + 1]);
        }
    }

    pub fn first_due(&self, now: i64) -> Option<u32> {
        if self.earliest() > now {
            return None;
        }
        let (mut node, leaves) = (1, self.nodes.len() / 2);
        while node < leaves {
            node = 2 * node + usize::from(self.nodes[2 * node] > now);
        }
        Some((node - leaves) as u32)
    }
}

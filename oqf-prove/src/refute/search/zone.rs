//! Zones: what is known of the ages of the running timers, as a difference-bound matrix.
//!
//! Time is whole milliseconds, so every bound can be a closed one.

use crate::semantics::Var;

/// A running timer, which is due when its age reaches its span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Clock {
    pub var: Var,
    pub span: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Zone {
    /// In order. Row and column 0 of `bounds` are a clock that stays at zero, and these follow.
    pub clocks: Vec<Clock>,
    /// The most that the row's age can exceed the column's. Each is as tight as the others allow.
    pub bounds: Vec<i64>,
}

impl Default for Zone {
    fn default() -> Self {
        Self {
            clocks: Vec::new(),
            bounds: vec![0],
        }
    }
}

impl Zone {
    fn size(&self) -> usize {
        self.clocks.len() + 1
    }

    /// Keeps the clocks that `keep` says, and adds those `started`, at age zero.
    pub fn with(&self, keep: impl Fn(Var) -> bool, started: &[Clock]) -> Zone {
        let is_kept =
            |clock: &Clock| keep(clock.var) && !started.iter().any(|it| it.var == clock.var);
        let kept = self
            .clocks
            .iter()
            .copied()
            .zip(1..)
            .filter(|it| is_kept(&it.0));
        let mut rows = Vec::from_iter(kept.chain(started.iter().map(|&clock| (clock, 0))));
        rows.sort_unstable();
        rows.dedup();
        let old = || [0].into_iter().chain(rows.iter().map(|it| it.1));
        Zone {
            bounds: old()
                .flat_map(|row| old().map(move |it| self.bounds[row * self.size() + it]))
                .collect(),
            clocks: rows.iter().map(|it| it.0).collect(),
        }
    }

    /// Requires that the row's age exceeds the column's by at most this, and says whether it can.
    fn constrain(&mut self, row: usize, column: usize, most: i64) -> bool {
        let size = self.size();
        if self.bounds[column * size + row].saturating_add(most) < 0 {
            return false;
        }
        if most < self.bounds[row * size + column] {
            for from in 0..size {
                for to in 0..size {
                    let through = self.bounds[from * size + row]
                        .saturating_add(most)
                        .saturating_add(self.bounds[column * size + to]);
                    self.bounds[from * size + to] = self.bounds[from * size + to].min(through);
                }
            }
        }
        true
    }

    /// Lets time pass for as long as every clock stays `short` of its span.
    pub fn delay(&mut self, short: i64) {
        let size = self.size();
        for row in 1..size {
            let limits = (1..size).map(|it| {
                self.bounds[row * size + it].saturating_add(self.clocks[it - 1].span - short)
            });
            self.bounds[row * size] = limits.min().unwrap_or(0);
        }
    }

    /// Each set of clocks that can be the next to fall due, with the zone at that instant.
    pub fn next_due(&self) -> Vec<(Vec<Var>, Zone)> {
        let mut zone = self.clone();
        zone.delay(0);
        let mut cases = vec![(Vec::new(), zone)];
        for (row, clock) in (1..).zip(&self.clocks) {
            for (due, zone) in std::mem::take(&mut cases) {
                let (mut reached, mut short) = (zone.clone(), zone);
                if reached.constrain(0, row, -clock.span) {
                    cases.push(([&due[..], &[clock.var]].concat(), reached));
                }
                if short.constrain(row, 0, clock.span - 1) {
                    cases.push((due, short));
                }
            }
            if cases.len() > MOST_CASES {
                return Vec::new();
            }
        }
        cases.retain(|case| !case.0.is_empty());
        cases
    }
}

/// With more cases than this, [`Zone::next_due`] gives none, and the search gives up.
const MOST_CASES: usize = 256;

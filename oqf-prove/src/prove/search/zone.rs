//! How long the running timers may have run, as bounds on the differences between them.
//!
//! This is the difference-bound matrix of timed automata. Clock 0 is always zero, clock 1 is the
//! time since the calendar's stretch began, and each further clock is the age of the timers that
//! started together.

use super::timeline::ENDLESS;
use crate::sort;

/// Twice the number, plus one if the bound includes it, so that tighter bounds are smaller.
type Bound = i64;
const UNBOUNDED: Bound = i64::MAX / 4;
const POSITION: usize = 1;
/// How many different sets of timers a wait may choose to run out.
const MOST_CHOICES: usize = 128;

fn at_most(number: i64) -> Bound {
    2 * number + 1
}

fn below(number: i64) -> Bound {
    2 * number
}

fn sum(left: Bound, right: Bound) -> Bound {
    if left == UNBOUNDED || right == UNBOUNDED {
        UNBOUNDED
    } else {
        left + right - ((left | right) & 1)
    }
}

/// A timer with a fixed span.
#[derive(Clone, Copy, PartialEq)]
pub struct Running {
    pub timer: u32,
    pub span: i64,
}

#[derive(Clone)]
pub struct Zone {
    /// The timers on each clock from 2 on, shortest first.
    clocks: Vec<Vec<Running>>,
    /// Row `a`, column `b` bounds clock `a` less clock `b`.
    bounds: Vec<Bound>,
}

impl Zone {
    /// Exactly this far into the stretch, with timers of exactly these ages.
    pub fn point(position: i64, mut timers: Vec<(i64, Running)>) -> Self {
        sort::by_key(&mut timers, |(age, running)| (-age, running.span));
        let groups = || timers.chunk_by(|left, right| left.0 == right.0);
        let values: Vec<i64> = [0, position]
            .into_iter()
            .chain(groups().map(|group| group[0].0))
            .collect();
        Self {
            clocks: groups()
                .map(|group| group.iter().map(|(_, running)| *running).collect())
                .collect(),
            bounds: values
                .iter()
                .flat_map(|a| values.iter().map(move |b| at_most(a - b)))
                .collect(),
        }
    }

    pub fn size(&self) -> usize {
        self.clocks.len() + 2
    }

    pub fn timers(&self) -> impl Iterator<Item = Running> {
        self.clocks.iter().flatten().copied()
    }

    /// Adds `a - b ≤ bound`, and says whether anything is left of the zone.
    fn constrain(&mut self, a: usize, b: usize, bound: Bound) -> bool {
        let (size, bounds) = (self.size(), self.bounds.as_mut_slice());
        if sum(bounds[b * size + a], bound) < at_most(0) {
            return false;
        }
        if bound < bounds[a * size + b] {
            for from in 0..size {
                let to_b = sum(bounds[from * size + a], bound);
                for to in 0..size {
                    bounds[from * size + to] =
                        bounds[from * size + to].min(sum(to_b, bounds[b * size + to]));
                }
            }
        }
        true
    }

    fn let_time_pass(&mut self) {
        let size = self.size();
        (1..size).for_each(|clock| self.bounds[clock * size] = UNBOUNDED);
    }

    /// The zone just after an input, and for as long after as nothing falls due. `kept` tells the
    /// timers that still run from their old start; `started` start now.
    pub fn after_input(
        &self,
        kept: impl Fn(u32) -> bool,
        mut started: Vec<Running>,
        stretch: (i64, i64),
    ) -> Self {
        let (mut sources, mut clocks) = (vec![0, POSITION], Vec::new());
        for (clock, timers) in self.clocks.iter().enumerate() {
            let timers: Vec<Running> = timers
                .iter()
                .copied()
                .filter(|running| kept(running.timer))
                .collect();
            if !timers.is_empty() {
                sources.push(clock + 2);
                clocks.push(timers);
            }
        }
        if !started.is_empty() {
            sort::by_key(&mut started, |running| running.span);
            sources.push(0);
            clocks.push(started);
        }
        let bounds = sources.iter().flat_map(|a| {
            sources
                .iter()
                .map(move |b| self.bounds[a * self.size() + b])
        });
        let mut zone = Self {
            bounds: bounds.collect(),
            clocks,
        };
        zone.let_time_pass();
        for clock in 0..zone.clocks.len() {
            zone.constrain(clock + 2, 0, below(zone.clocks[clock][0].span));
        }
        if stretch.1 == ENDLESS {
            zone.forget_position();
        } else {
            zone.constrain(POSITION, 0, below(stretch.1 - stretch.0));
        }
        zone
    }

    fn forget_position(&mut self) {
        let size = self.size();
        for other in (0..size).filter(|&other| other != POSITION) {
            self.bounds[POSITION * size + other] = UNBOUNDED;
            self.bounds[other * size + POSITION] = self.bounds[other * size];
        }
    }

    /// Each set of timers that may have run out by the end of a wait from the stretch that begins at
    /// `start` into `stretch`, with the zone at that moment; and whether those are all.
    pub fn waits(&self, start: i64, stretch: (i64, i64)) -> (Vec<(Vec<u32>, Zone)>, bool) {
        let (mut zone, size, shift) = (self.clone(), self.size(), 2 * (stretch.0 - start));
        zone.let_time_pass();
        for other in (0..size).filter(|&other| other != POSITION) {
            for (at, change) in [
                (POSITION * size + other, -shift),
                (other * size + POSITION, shift),
            ] {
                zone.bounds[at] += if zone.bounds[at] == UNBOUNDED {
                    0
                } else {
                    change
                };
            }
        }
        let lands = zone.constrain(0, POSITION, at_most(0))
            && (stretch.1 == ENDLESS || zone.constrain(POSITION, 0, below(stretch.1 - stretch.0)));
        let mut choices = if lands {
            vec![(Vec::new(), zone)]
        } else {
            Vec::new()
        };
        let mut whole = true;
        for (clock, timers) in self.clocks.iter().enumerate() {
            let mut next = Vec::new();
            for (fired, zone) in choices {
                for count in (0..=timers.len())
                    .filter(|&n| n == 0 || n == timers.len() || timers[n - 1].span < timers[n].span)
                {
                    let mut zone = zone.clone();
                    if (count == 0
                        || zone.constrain(0, clock + 2, at_most(-timers[count - 1].span)))
                        && timers
                            .get(count)
                            .is_none_or(|held| zone.constrain(clock + 2, 0, below(held.span)))
                    {
                        next.push((
                            fired
                                .iter()
                                .copied()
                                .chain(timers[..count].iter().map(|it| it.timer))
                                .collect(),
                            zone,
                        ));
                    }
                }
            }
            if next.len() > MOST_CHOICES {
                // The last is the longest wait, which is the likeliest to matter.
                next.drain(MOST_CHOICES - 1..next.len() - 1);
                whole = false;
            }
            choices = next;
        }
        (choices, whole)
    }

    pub fn write_key(&self, key: &mut Vec<u8>) {
        for timers in &self.clocks {
            key.extend(
                timers
                    .iter()
                    .flat_map(|running| running.timer.to_le_bytes()),
            );
            key.extend(u32::MAX.to_le_bytes());
        }
        key.extend(self.bounds.iter().flat_map(|bound| bound.to_le_bytes()));
    }
}

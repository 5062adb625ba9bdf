//! The calendar, cut into stretches within which no condition and no timer can tell the time.

use oqf::{Calendar, Period, TimeField, Value, engine::FARTHEST};

use crate::ir::{Atom, Literal, Variable};
use crate::prove::world::is_absolute;
use crate::sort;

const MINUTE: i64 = 60_000;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
const WEEK: i64 = 7 * DAY;
pub const ENDLESS: i64 = i64::MAX;
/// How many stretches a wait may choose among.
const MOST_STRETCHES: usize = 1024;

pub struct Timeline {
    /// How often the pattern of `cuts` repeats, if there is one.
    cycle: Option<i64>,
    cuts: Vec<i64>,
    /// Where `time.now`, `time.day` and `time.week` pass a constant.
    edges: Vec<i64>,
    months: bool,
    /// Whether the stretches before the last edge are few enough to tell apart.
    counts_early_cycles: bool,
    pub exact: bool,
}

pub fn holds_at(literal: &Literal<'_>, instant: i64) -> bool {
    let fields = Calendar::default().fields(instant);
    literal.holds(|variable| match variable {
        Variable::Time(field) => fields[field as usize].into(),
        _ => Value::Null,
    })
}

/// The instants at which a comparison of an ever-rising field with constants changes its value.
fn edges(literal: &Literal<'_>) -> Vec<i64> {
    let (field, constants) = match &literal.atom {
        Atom::OneOf(Variable::Time(field), values) => (*field, values.as_slice()),
        Atom::Order(Variable::Time(field), _, value) => (*field, std::slice::from_ref(value)),
        _ => return Vec::new(),
    };
    let start_of = |number: f64| match field {
        TimeField::Day => (number as i64).saturating_mul(DAY),
        // Week 0 began on the Monday before the epoch.
        TimeField::Week => (number as i64).saturating_mul(WEEK).saturating_sub(3 * DAY),
        _ => number as i64,
    };
    let near = constants
        .iter()
        .filter_map(Value::as_number)
        .flat_map(|it| [it.floor(), it.floor() + 1.0]);
    let changes = |at: &i64| {
        (1..=FARTHEST).contains(at) && holds_at(literal, at - 1) != holds_at(literal, *at)
    };
    near.map(start_of).filter(changes).collect()
}

/// Whether a comparison of a time field with constants holds at `now` or at some later time.
pub fn may_come(literal: &Literal<'_>, now: i64) -> bool {
    let variable = literal.atom.variables()[0];
    let most = match variable {
        Variable::Time(TimeField::Weekday) => 6,
        Variable::Time(TimeField::Hour) => 23,
        _ => 59,
    };
    if is_absolute(variable) {
        edges(literal)
            .into_iter()
            .filter(|&edge| edge > now)
            .chain([now])
            .any(|at| holds_at(literal, at))
    } else {
        (0..=most).any(|value| literal.holds_for(&value.into()))
    }
}

impl Timeline {
    /// `literals` are those that read the time, and `periods` those of the calendar's timers.
    pub fn new(literals: &[&Literal<'_>], periods: &[Period]) -> Self {
        let reads = |field| {
            literals
                .iter()
                .any(|it| it.atom.variables().contains(&Variable::Time(field)))
        };
        let (plain, paired): (Vec<&Literal<'_>>, Vec<_>) = literals
            .iter()
            .partition(|it| it.atom.variables().len() == 1);
        let (absolute, periodic): (Vec<&Literal<'_>>, Vec<_>) = plain
            .iter()
            .partition(|it| is_absolute(it.atom.variables()[0]));
        let (days, weeks) = (
            periods.contains(&Period::Day),
            periods.contains(&Period::Week),
        );
        let cycle = if weeks || reads(TimeField::Weekday) {
            Some(WEEK)
        } else if days
            || reads(TimeField::Hour)
            || paired
                .iter()
                .any(|it| it.atom.variables().iter().any(|&it| is_absolute(it)))
        {
            Some(DAY)
        } else {
            reads(TimeField::Minute).then_some(HOUR)
        };
        let grain = if reads(TimeField::Minute) {
            MINUTE
        } else {
            HOUR
        };
        let is_cut = |at: i64| {
            at == 0
                || !paired.is_empty()
                || (days && at % DAY == 0)
                || (weeks && at % WEEK == 4 * DAY)
                || periodic
                    .iter()
                    .any(|it| holds_at(it, at - 1) != holds_at(it, at))
        };
        let cuts: Vec<i64> = (0..cycle.unwrap_or(0) / grain)
            .map(|nth| nth * grain)
            .filter(|&at| is_cut(at))
            .collect();
        let mut edges: Vec<i64> = absolute.into_iter().flat_map(edges).collect();
        sort::by(&mut edges, i64::cmp);
        edges.dedup();
        let early_cycles = cycle
            .zip(edges.last())
            .map_or(0, |(cycle, last)| last / cycle + 1);
        let counts_early_cycles =
            early_cycles.saturating_mul(cuts.len() as i64) <= MOST_STRETCHES as i64 / 4;
        let months = periods.contains(&Period::Month);
        // Months differ in length, which only another measure of time can tell.
        let months_alone =
            literals.is_empty() && periods.iter().all(|&period| period == Period::Month);
        let exact = paired.is_empty() && counts_early_cycles && (!months || months_alone);
        Self {
            cycle,
            cuts,
            edges,
            months,
            counts_early_cycles,
            exact,
        }
    }

    pub fn is_blank(&self) -> bool {
        self.cycle.is_none() && self.edges.is_empty() && !self.months
    }

    pub fn origin(&self) -> Origin {
        match self.cycle {
            _ if !self.edges.is_empty() => Origin::Epoch,
            _ if self.months => Origin::NewYear,
            cycle => Origin::Every(cycle.unwrap_or(1)),
        }
    }

    /// The stretch that holds an instant.
    pub fn stretch(&self, now: i64) -> (i64, i64) {
        let around = |cuts: &[i64], at: i64| {
            let next = cuts.partition_point(|&cut| cut <= at);
            (
                next.checked_sub(1).map_or(0, |last| cuts[last]),
                cuts.get(next).copied(),
            )
        };
        let (mut start, end) = around(&self.edges, now);
        let mut end = end.unwrap_or(ENDLESS);
        if let Some(cycle) = self.cycle {
            let (from, to) = around(&self.cuts, now % cycle);
            let base = now - now % cycle;
            (start, end) = (start.max(base + from), end.min(base + to.unwrap_or(cycle)));
        }
        if self.months {
            let next_month = |at| Calendar::default().end(Period::Month, at);
            let ending = next_month(now);
            let mut beginning = next_month(now - 32 * DAY);
            while next_month(beginning) < ending {
                beginning = next_month(beginning);
            }
            (start, end) = (start.max(beginning), end.min(ending));
        }
        (start, end)
    }

    /// The same for two instants from which the calendar looks the same.
    pub fn key(&self, now: i64) -> [i64; 2] {
        let (start, era) = (
            self.stretch(now).0,
            self.edges.partition_point(|&edge| edge <= now),
        );
        match self.cycle {
            Some(_) if era < self.edges.len() && self.counts_early_cycles => [-1, start],
            Some(cycle) => [era as i64, start % cycle],
            None => [era as i64, 0],
        }
    }

    /// The stretches that a wait from `now` may end in, and whether those stand for all. Every timer
    /// has passed within `span`, and up to `turns` whole cycles can be told from more.
    pub fn stretches_from(&self, now: i64, span: i64, turns: i64) -> (Vec<(i64, i64)>, bool) {
        let cycle = self
            .cycle
            .unwrap_or(0)
            .max(if self.months { 31 * DAY } else { 0 });
        let first = self.stretch(now);
        let mut stretches = vec![first];
        let mut extend = |from: i64, until: i64| {
            let mut at = from.max(stretches[stretches.len() - 1].1);
            for _ in 0..MOST_STRETCHES {
                if at > until.min(FARTHEST) {
                    return true;
                }
                stretches.push(self.stretch(at));
                at = stretches[stretches.len() - 1].1;
            }
            false
        };
        let all_passed = first.1.saturating_add(span);
        let last_edge = self.edges.last().copied().unwrap_or(0);
        let horizon = if self.counts_early_cycles {
            all_passed.max(last_edge)
        } else {
            all_passed
        };
        let whole = extend(0, horizon.saturating_add(turns * cycle));
        if !whole || !self.counts_early_cycles {
            let mut landmarks = self.edges.clone();
            landmarks.push(all_passed.min(FARTHEST));
            sort::by(&mut landmarks, i64::cmp);
            landmarks
                .into_iter()
                .for_each(|at| _ = extend(at - cycle - 1, at + cycle));
        }
        (stretches, whole)
    }

    /// The first instant from `now` on at which all its literals hold.
    pub fn first_instant(literals: &[&Literal<'_>], now: i64) -> Option<i64> {
        let (stretches, _) = Self::new(literals, &[]).stretches_from(now, 0, 1);
        let mut starts = stretches.into_iter().map(|(start, _)| start.max(now));
        starts.find(|&at| literals.iter().all(|literal| holds_at(literal, at)))
    }
}

/// When a route that was found from the epoch can start instead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Every(i64),
    NewYear,
    Epoch,
}

impl Origin {
    pub fn next(self, now: i64) -> i64 {
        match self {
            Origin::Every(cycle) => (now + cycle - 1) / cycle * cycle,
            Origin::Epoch => 0,
            Origin::NewYear => {
                let calendar = Calendar::default();
                let months = std::iter::successors(Some(now - 1), |&at| {
                    Some(calendar.end(Period::Month, at))
                });
                months
                    .skip(1)
                    .find(|&at| calendar.index(Period::Month, at) % 12 == 0)
                    .unwrap_or(now)
            }
        }
    }
}

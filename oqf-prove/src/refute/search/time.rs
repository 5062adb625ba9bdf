//! Time in a search: a timed automaton.
//!
//! Fixed spans are clocks in a [`Zone`]. The calendar is cut into *phases*, within which no test of it
//! changes and no day, week or month that a timer counts in ends. One more clock runs through each
//! phase. Once every date that a test names has passed, the phases repeat by the day or the week.
//!
//! The play clock has a zone of its own. It really runs only while the calendar does, and forgetting
//! that only adds behaviour.

use oqf::{Period, TimeField};

use super::zone::{Clock, Zone};
use crate::semantics::calendar::{self, DAY};
use crate::semantics::*;
use crate::slice::Query;

/// The clock of the present phase.
pub const PHASE: Var = Var::MAX;

/// Where the clocks stand when a search starts.
#[derive(Clone, Debug, Default)]
pub struct Moment {
    pub now: i64,
    /// For each running timer with a fixed span, how long it has left.
    pub left: Vec<(Var, i64)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Clocks {
    /// The calendar's zone, and the play clock's.
    pub zones: [Zone; 2],
    /// When the phase began, or an instant that the calendar cannot tell from that.
    pub phase: i64,
}

pub struct Timeline<'t> {
    system: &'t Indexed,
    tests: Vec<(Test, TimeField)>,
    fields: Vec<(Var, TimeField)>,
    /// The timers that count in days, weeks or months.
    calendar_timers: Vec<(Var, Period)>,
    /// From when, and after how long, the phases repeat.
    cycle: Option<(i64, i64)>,
}

impl<'t> Timeline<'t> {
    /// `None` if nothing in the system depends on time.
    pub fn of(system: &'t Indexed, query: &Query) -> Option<Self> {
        let (mut fields, mut calendar_timers, mut has_timers) = (Vec::new(), Vec::new(), false);
        for var in system.vars() {
            match system.variable(var).kind {
                Kind::Clock(field) => fields.push((var, field)),
                Kind::Timer(timer) if matches!(timer.period, Period::Fixed(_)) => has_timers = true,
                Kind::Timer(timer) => calendar_timers.push((var, timer.period)),
                _ => {}
            }
        }
        if !has_timers && fields.is_empty() && calendar_timers.is_empty() {
            return None;
        }
        let guards = [
            &system.nodes[..],
            &query.scope,
            query.holds.as_deref().unwrap_or_default(),
        ];
        let with_field = |test: Test| Some((test, fields.iter().find(|it| it.0 == test.var)?.1));
        let tests = Vec::from_iter(
            guards
                .into_iter()
                .flat_map(guard::tests)
                .filter_map(with_field),
        );
        let dated = tests.iter().filter(|it| calendar::cycle(it.1).is_none());
        let turns = |&(test, field): &(Test, _)| {
            std::iter::successors(Some(0), move |&at| calendar::next_turn(test, field, at))
        };
        let last_date = dated.flat_map(turns).max().unwrap_or(0);
        let lengths = calendar_timers.iter().map(|it| match it.1 {
            Period::Month => None,
            period => Some(if period == Period::Week { 7 * DAY } else { DAY }),
        });
        let lengths = lengths.chain(tests.iter().map(|it| calendar::cycle(it.1).or(Some(DAY))));
        let length = lengths
            .collect::<Option<Vec<_>>>()
            .map(|all| all.into_iter().max().unwrap_or(DAY));
        Some(Self {
            system,
            tests,
            fields,
            calendar_timers,
            cycle: length.map(|it| (last_date, it)),
        })
    }

    /// Enters the phase that begins at `now`, and gives its clock unless it lasts for ever.
    fn enter(&self, clocks: &mut Clocks, values: &mut [i64], now: i64) -> Option<Clock> {
        let now = match self.cycle {
            Some((from, length)) if now >= from => from + (now - from) % length,
            _ => now,
        };
        clocks.phase = now;
        for &(var, field) in &self.fields {
            values[var as usize] = calendar::field_at(field, now);
        }
        let turns = self
            .tests
            .iter()
            .filter_map(|&(test, field)| calendar::next_turn(test, field, now));
        let end = turns
            .chain(
                self.calendar_timers
                    .iter()
                    .map(|it| calendar::period_end(it.1, now)),
            )
            .min()?;
        Some(Clock {
            var: PHASE,
            span: end - now,
        })
    }

    fn fixed(&self, var: Var) -> Option<(usize, i64)> {
        match self.system.variable(var).kind {
            Kind::Timer(crate::ir::Timer {
                period: Period::Fixed(span),
                on_play_clock,
            }) => Some((on_play_clock.into(), span)),
            _ => None,
        }
    }

    pub fn start(&self, moment: &Moment, values: &mut [i64]) -> Clocks {
        let mut clocks = Clocks::default();
        let mut started = [
            Vec::from_iter(self.enter(&mut clocks, values, moment.now)),
            Vec::new(),
        ];
        for &(var, span) in &moment.left {
            if let Some((zone, _)) = self.fixed(var) {
                started[zone].push(Clock { var, span });
            }
        }
        self.restart(&clocks, values, started)
    }

    /// The clocks after timers were `started`, and others stopped as `values` show.
    pub fn after(
        &self,
        clocks: &Clocks,
        values: &[i64],
        started: &[Var],
        phase: Option<Clock>,
    ) -> Clocks {
        let mut fresh = [Vec::from_iter(phase), Vec::new()];
        for &var in started
            .iter()
            .filter(|&&var| values[var as usize] == RUNNING)
        {
            if let Some((zone, span)) = self.fixed(var) {
                fresh[zone].push(Clock { var, span });
            }
        }
        self.restart(clocks, values, fresh)
    }

    fn restart(&self, clocks: &Clocks, values: &[i64], started: [Vec<Clock>; 2]) -> Clocks {
        let runs = |var: Var| var == PHASE || values[var as usize] == RUNNING;
        let zones = [0, 1].map(|at| {
            let mut zone = clocks.zones[at].with(runs, &started[at]);
            zone.delay(1);
            zone
        });
        Clocks {
            zones,
            phase: clocks.phase,
        }
    }

    /// Each set of clocks that can fall due next, with the clocks at that instant. `None` if there are too many.
    pub fn next_due(
        &self,
        clocks: &Clocks,
        while_playing: bool,
    ) -> Option<Vec<(Vec<Var>, Clocks)>> {
        let cases = |at: usize| {
            let zone = &clocks.zones[at];
            let is_running = !zone.clocks.is_empty() && (at == 0 || while_playing);
            let mut cases = if is_running {
                Some(zone.next_due()).filter(|it| !it.is_empty())?
            } else {
                Vec::new()
            };
            cases.push((Vec::new(), zone.clone()));
            Some(cases)
        };
        let (mut all, by_play) = (Vec::new(), cases(1)?);
        for (due, zone) in cases(0)? {
            for (also_due, other) in by_play
                .iter()
                .filter(|it| !due.is_empty() || !it.0.is_empty())
            {
                all.push((
                    [&due[..], also_due].concat(),
                    Clocks {
                        zones: [zone.clone(), other.clone()],
                        ..*clocks
                    },
                ));
            }
        }
        Some(all)
    }

    /// Goes on to the next phase. Gives its clock, and the timers whose period has ended.
    pub fn turn(&self, clocks: &mut Clocks, values: &mut [i64]) -> (Option<Clock>, Vec<Var>) {
        let span = clocks.zones[0].clocks.last().map_or(0, |it| it.span);
        let (began, now) = (clocks.phase, clocks.phase + span);
        let has_ended = |it: &&(Var, Period)| {
            values[it.0 as usize] == RUNNING && calendar::period_end(it.1, began) == now
        };
        let due = self
            .calendar_timers
            .iter()
            .filter(has_ended)
            .map(|it| it.0)
            .collect();
        clocks.zones[0] = clocks.zones[0].with(|var| var != PHASE, &[]);
        (self.enter(clocks, values, now), due)
    }
}

/// One move of a path, as one zone sees it.
pub struct Beat<'b> {
    /// The clocks that ran before the move.
    pub running: &'b [Clock],
    pub due: &'b [Var],
    pub started: &'b [Var],
}

/// The earliest times at which the moves of a path can be made, by Bellman and Ford's relaxation.
pub fn schedule(beats: &[Beat<'_>]) -> Vec<i64> {
    // Each says that a later place is at least so much after another. Place 0 is the start.
    let (mut limits, mut anchors) = (Vec::new(), rustc_hash::FxHashMap::<Var, usize>::default());
    for (place, beat) in (1..).zip(beats) {
        limits.push((place, place - 1, 0));
        for clock in beat.running {
            let (anchor, is_due) = (
                anchors.get(&clock.var).copied().unwrap_or(0),
                beat.due.contains(&clock.var),
            );
            limits.push((anchor, place, i64::from(!is_due) - clock.span));
            limits.extend(is_due.then_some((place, anchor, clock.span)));
        }
        let phase = beat.due.iter().filter(|&&var| var == PHASE);
        anchors.extend(beat.started.iter().chain(phase).map(|&var| (var, place)));
    }
    let mut times = vec![0_i64; beats.len() + 1];
    for _ in 0..=beats.len() {
        let before = times.clone();
        for &(later, earlier, gap) in &limits {
            times[later] = times[later].max(times[earlier] + gap);
        }
        if times == before {
            break;
        }
    }
    times.split_off(1)
}

//! Time in a search.
//!
//! A position's engine stands at the start of its stretch of the calendar, and two zones hold how
//! old its fixed timers may really be. A wait picks a later stretch and the timers that run out by
//! then, backdates those, and hands the engine an ordinary time input.

use oqf::Period;
use oqf::engine::{Engine, Input, Stamp};
use oqf::table::{Table, TimerRole};

use super::timeline::{ENDLESS, Timeline};
use super::zone::{Running, Zone};

use crate::prove::world::World;

pub struct Clocks {
    pub timeline: Timeline,
    /// The timers with fixed spans: on the calendar, and on the play clock.
    fixed: [Vec<Running>; 2],
    /// How many whole cycles of the calendar differ from more of them.
    turns: i64,
}

#[derive(Clone)]
pub struct Zones([Zone; 2]);

#[derive(Clone)]
pub struct Wait {
    stretch: (i64, i64),
    fired: Vec<u32>,
    zones: Zones,
    /// Whether some real wait does this. The zones do not know that play takes calendar time.
    pub certain: bool,
}

/// What a move asks of the time at which it is made.
#[derive(Clone, Default)]
pub struct Timing {
    pub stretch: (i64, i64),
    /// Each timer that was running, whether it is on the play clock, and whether it has run out.
    pub timers: Vec<(Running, bool, bool)>,
    pub started: Vec<u32>,
}

impl Clocks {
    pub fn new(world: &World<'_>) -> Option<Self> {
        let t = &world.t;
        if t.meta.uses.at(0) == 0 {
            return None;
        }
        let mut literals = Vec::new();
        for quest in &world.pack.quests {
            quest.each_literal(&mut |literal| {
                if literal.reads_time() {
                    literals.push(literal);
                }
            });
        }
        let (mut fixed, mut periods, mut turns) = ([Vec::new(), Vec::new()], Vec::new(), 1);
        for timer in 0..t.timers.len() {
            let clock = t.timers.on_play_clock.at(timer) as usize;
            if let Period::Fixed(span) = t.period(timer) {
                fixed[clock].push(Running { timer, span });
            }
            periods.extend((clock == 0).then(|| t.period(timer)));
            turns = turns.max(match (t.timer_role(timer), t.period(timer)) {
                (TimerRole::Lapse, _) => 3,
                (_, Period::Fixed(_)) => 1,
                _ => 2,
            });
        }
        Some(Self {
            timeline: Timeline::new(&literals, &periods),
            fixed,
            turns,
        })
    }

    pub fn has_play_clock(&self) -> bool {
        !self.fixed[1].is_empty()
    }

    /// How long a timer has run, if it has not run out.
    fn age(t: &Table<'_>, engine: &Engine, running: Running) -> Option<i64> {
        let age = engine.state.now.on(t, running.timer)
            - engine.anchor(t, running.timer)?.on(t, running.timer);
        (age < running.span).then_some(age)
    }

    fn backdate(t: &Table<'_>, engine: &mut Engine, timer: u32, now: Stamp, age: i64) {
        engine.set_anchor(
            t,
            timer,
            Stamp {
                at: now.at - age,
                played: now.played - age,
            },
        );
    }

    /// The zones of an engine whose times are real.
    pub fn start(&self, t: &Table<'_>, engine: &mut Engine) -> Zones {
        let now = engine.state.now;
        let position = now.at - self.timeline.stretch(now.at).0;
        let zones = Zones([0, 1].map(|clock| {
            let ages = self.fixed[clock]
                .iter()
                .filter_map(|&it| Some((Self::age(t, engine, it)?, it)));
            Zone::point(if clock == 0 { position } else { 0 }, ages.collect())
        }));
        for running in zones.0.iter().flat_map(Zone::timers) {
            Self::backdate(t, engine, running.timer, now, 1);
        }
        // In a new game no time can pass unnoticed, since the first input evaluates the pack.
        if engine.indexed {
            self.after_input(t, engine, &zones, &mut Timing::default())
        } else {
            zones
        }
    }

    /// The stretches that a wait may end in, and whether those stand for all.
    pub fn stretches(&self, now: i64, zones: &Zones) -> (Vec<(i64, i64)>, bool) {
        self.timeline
            .stretches_from(now, zones.longest(), self.turns)
    }

    /// The waits into these stretches, of which the first is the present one, and whether those are all.
    pub fn waits(&self, stretches: &[(i64, i64)], zones: &Zones) -> (Vec<Wait>, bool) {
        let ([calendar, play], span, mut whole) = (&zones.0, zones.longest(), true);
        let here = stretches[0];
        let (play_choices, all_of_play) = play.waits(0, (0, ENDLESS));
        let calendar_is_idle = self.timeline.is_blank() && calendar.timers().next().is_none();
        let mut waits = Vec::new();
        for &stretch in stretches {
            let (choices, all) = calendar.waits(here.0, stretch);
            whole &= all && all_of_play;
            for (fired, calendar_then) in choices {
                let is_long = fired.len() == calendar.timers().count()
                    && (stretch.1 == ENDLESS || stretch.0 >= here.1.saturating_add(span));
                for (played_out, play_then) in &play_choices {
                    let fired = [&fired[..], played_out].concat();
                    if stretch != here || !fired.is_empty() {
                        let takes_no_play = played_out.is_empty() && self.fixed[1].len() <= 1;
                        let certain = !self.has_play_clock()
                            || (calendar_is_idle && self.fixed[0].is_empty())
                            || takes_no_play
                            || (is_long && played_out.len() == play.timers().count());
                        waits.push(Wait {
                            stretch,
                            fired,
                            zones: Zones([calendar_then.clone(), play_then.clone()]),
                            certain,
                        });
                    }
                }
            }
        }
        (waits, whole)
    }

    /// Readies the engine for a wait, and gives the input that makes it.
    pub fn prepare(
        &self,
        t: &Table<'_>,
        engine: &mut Engine,
        wait: &Wait,
    ) -> (Input<'static>, Zones) {
        let now = Stamp {
            at: engine.state.now.at.max(wait.stretch.0),
            ..engine.state.now
        };
        for running in wait.zones.0.iter().flat_map(Zone::timers) {
            let age = if wait.fired.contains(&running.timer) {
                running.span
            } else {
                1
            };
            Self::backdate(t, engine, running.timer, now, age);
        }
        (
            Input::Time {
                at: Some(now.at),
                played: Some(0),
            },
            wait.zones.clone(),
        )
    }

    pub fn timing(&self, now: i64, zones: &Zones, wait: Option<&Wait>) -> Timing {
        let fired = |timer| wait.is_some_and(|wait| wait.fired.contains(&timer));
        let on = |clock: usize| {
            zones.0[clock]
                .timers()
                .map(move |it| (it, clock == 1, fired(it.timer)))
        };
        let stretch = wait.map_or_else(|| self.timeline.stretch(now), |wait| wait.stretch);
        Timing {
            stretch,
            timers: on(0).chain(on(1)).collect(),
            started: Vec::new(),
        }
    }

    /// Timers that the input started have no age; all others were backdated to have one.
    pub fn after_input(
        &self,
        t: &Table<'_>,
        engine: &mut Engine,
        zones: &Zones,
        timing: &mut Timing,
    ) -> Zones {
        let now = engine.state.now;
        let stretches = [self.timeline.stretch(now.at), (0, ENDLESS)];
        Zones([0, 1].map(|clock| {
            let ages: Vec<_> = self.fixed[clock]
                .iter()
                .filter_map(|&it| Some((it, Self::age(t, engine, it)?)))
                .collect();
            let started: Vec<Running> = ages
                .iter()
                .filter(|(_, age)| *age == 0)
                .map(|(it, _)| *it)
                .collect();
            for running in &started {
                timing.started.push(running.timer);
                Self::backdate(t, engine, running.timer, now, 1);
            }
            let kept = |timer| {
                ages.binary_search_by_key(&timer, |(it, _)| it.timer)
                    .is_ok_and(|at| ages[at].1 > 0)
            };
            zones.0[clock].after_input(kept, started, stretches[clock])
        }))
    }

    pub fn write_key(&self, t: &Table<'_>, engine: &Engine, zones: &Zones, key: &mut Vec<u8>) {
        let now = engine.state.now.at;
        key.extend(
            self.timeline
                .key(now)
                .iter()
                .flat_map(|part| part.to_le_bytes()),
        );
        zones.0.iter().for_each(|zone| zone.write_key(key));
        for timer in (0..t.timers.len()).filter(|&timer| t.timer_role(timer) == TimerRole::Cooldown)
        {
            let unit = t.period(timer);
            let gap = |anchor: Stamp| {
                engine.calendar.index(unit, now) - engine.calendar.index(unit, anchor.at)
            };
            let told_apart = if t.quests.lapse.link(t.timers.quest.at(timer)).is_some() {
                2
            } else {
                1
            };
            if !matches!(unit, Period::Fixed(_)) {
                key.push(
                    engine
                        .anchor(t, timer)
                        .map_or(told_apart, gap)
                        .min(told_apart) as u8,
                );
            }
        }
    }
}

impl Zones {
    fn longest(&self) -> i64 {
        let spans = self
            .0
            .iter()
            .flat_map(Zone::timers)
            .map(|running| running.span);
        spans.max().unwrap_or(0)
    }

    pub fn weight(&self) -> usize {
        self.0.iter().map(|zone| zone.size() * zone.size()).sum()
    }
}

/// The earliest readings of the calendar and the play clock at which the moves can be made.
pub fn schedule(timings: &[&Timing]) -> Option<Vec<[i64; 2]>> {
    // Whole seconds read better, where they are enough.
    [1000, 1].into_iter().find_map(|grain| {
        let played = earliest(timings, true, grain, &vec![0; timings.len()])?;
        let at = earliest(timings, false, grain, &played)?;
        Some(at.into_iter().zip(played).map(Into::into).collect())
    })
}

/// `pace` is a clock that this one must keep up with.
fn earliest(
    timings: &[&Timing],
    on_play_clock: bool,
    grain: i64,
    pace: &[i64],
) -> Option<Vec<i64>> {
    let mut starts = rustc_hash::FxHashMap::default();
    // Each says: the second move comes at least this long after the first.
    let mut gaps = Vec::new();
    for (at, timing) in timings.iter().enumerate() {
        gaps.extend((at > 0).then(|| (at - 1, at, pace[at] - pace[at - 1])));
        for &(running, _, fired) in timing
            .timers
            .iter()
            .filter(|(_, clock, _)| *clock == on_play_clock)
        {
            let start = *starts.get(&running.timer)?;
            gaps.push(if fired {
                (start, at, running.span)
            } else {
                (at, start, grain - running.span)
            });
        }
        starts.extend(timing.started.iter().map(|&timer| (timer, at)));
    }
    let stretch = |timing: &&Timing| {
        if on_play_clock {
            (0, ENDLESS)
        } else {
            timing.stretch
        }
    };
    let mut times: Vec<i64> = timings.iter().map(|timing| stretch(timing).0).collect();
    for _ in 0..=timings.len() {
        let mut moved = false;
        for &(first, second, gap) in &gaps {
            moved |= times[second] < times[first] + gap;
            times[second] = times[second].max(times[first] + gap);
        }
        if !moved {
            return times
                .iter()
                .zip(timings)
                .all(|(time, timing)| *time < stretch(timing).1)
                .then_some(times);
        }
    }
    None
}

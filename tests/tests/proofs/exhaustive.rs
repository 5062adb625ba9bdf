//! The definition of every verdict: try each input in each state, on the real engine.
//!
//! It shares nothing with the prover, and merges only states that differ in how far a number is
//! past all that a sample compares it with.

mod defects;
mod farms;
mod promises;

use std::collections::{HashMap, HashSet};

use oqf::engine::{Cell, Engine, Notice};
use oqf::playthrough::Line;
use oqf::table::Table;
use oqf::{Error, Period, QuestStatus, StepState};

use crate::arbitrary::Sample;
pub use defects::{Defect, Turn};
use farms::FreeMove;
pub use promises::{Referee, Spent, holds, inputs_of};

const HOUR: i64 = 3_600_000;
const DAY: i64 = 24 * HOUR;
/// Every span and time of day in a sample is a multiple of this.
const TICK: i64 = 6 * HOUR;
/// Past every number in a sample.
const MANY: u32 = 4;

#[derive(Clone)]
pub struct Game {
    pub engine: Engine,
    pub spent: Spent,
}

/// Something that an input brought about. The numbers are table rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sight {
    Offered(u32),
    Unlocked(u32),
    Done(u32),
    Reached(u32),
    /// The condition of a claim holds.
    Claimed(u32),
    Defect(Defect),
}

pub struct Oracle<'o> {
    pub t: Table<'o>,
    sample: &'o Sample,
    pub inputs: Vec<Line>,
    pub referee: Referee<'o>,
}

/// All that follows from one game.
#[derive(Default)]
pub struct Survey {
    pub sights: HashSet<Sight>,
    pub loops: bool,
    /// No state was left out for want of room.
    pub complete: bool,
    /// The marks of each state.
    states: Vec<Vec<u8>>,
    /// By state: those that lead to it.
    sources: Vec<Vec<usize>>,
    /// Each state from which one input ends a quest, and that quest.
    ends: HashSet<(usize, u32)>,
    free_moves: Vec<FreeMove>,
}

fn lines<'l>(texts: impl IntoIterator<Item = &'l String>) -> Vec<Line> {
    texts
        .into_iter()
        .map(|text| Line::parse(text).unwrap().unwrap())
        .collect()
}

impl<'o> Oracle<'o> {
    pub fn new(sample: &'o Sample, table: &'o [u8]) -> Self {
        let mut inputs = lines(&sample.inputs);
        let longest = if sample.weekly {
            8 * DAY
        } else if sample.timed {
            3 * DAY
        } else {
            0
        };
        inputs.extend((0..=longest / TICK).map(|ticks| Line::Wait(ticks * TICK)));
        let t = Table::read(table).unwrap();
        Self {
            referee: Referee::new(t.clone(), sample.listed_flags.clone(), sample.abandons),
            t,
            sample,
            inputs,
        }
    }

    pub fn new_game(&self) -> Game {
        Game {
            engine: Engine::at_epoch(&self.t),
            spent: self.referee.nothing_spent(),
        }
    }

    /// Gives `None` if the game may not send that.
    pub fn play(&self, game: &mut Game, line: &Line) -> Option<Result<bool, Error>> {
        self.referee.play(&mut game.engine, &mut game.spent, line)
    }

    /// Each line that is tried in a game.
    pub fn lines(&self, game: &Game) -> Vec<Line> {
        let now = game.engine.state.now.at;
        let idle = (1..=3 * DAY / TICK).map(|ticks| Line::Clock(now + ticks * TICK));
        let idle = idle.filter(|_| self.sample.on_play_clock);
        self.inputs.iter().cloned().chain(idle).collect()
    }

    pub fn survey(&self, from: Game, most_states: usize) -> Survey {
        let mut survey = Survey {
            complete: true,
            ..Survey::default()
        };
        let mut known = HashMap::from([(self.key(&from), 0)]);
        survey.add(&self.t, &from);
        let mut queue = std::collections::VecDeque::from([(0, from)]);
        while let Some((state, game)) = queue.pop_front() {
            let now = game.engine.state.now.at;
            let idle = (1..=3 * DAY / TICK).map(|ticks| Line::Clock(now + ticks * TICK));
            let idle: Vec<Line> = idle.filter(|_| self.sample.on_play_clock).collect();
            for line in self.inputs.iter().chain(&idle) {
                let mut next = game.clone();
                next.engine.notices.clear();
                match self.play(&mut next, line) {
                    None => continue,
                    Some(Err(_)) => {
                        survey.loops = true;
                        continue;
                    }
                    Some(Ok(_)) => survey.watch(&self.t, state, &next),
                }
                let turn = Turn {
                    t: &self.t,
                    before: &game.engine,
                    line,
                    after: &next.engine,
                };
                survey
                    .sights
                    .extend(turn.defects(self.sample).into_iter().map(Sight::Defect));
                let key = self.key(&next);
                let to = if let Some(&to) = known.get(&key) {
                    survey.sources[to].extend((to != state).then_some(state));
                    to
                } else if known.len() < most_states && self.is_followed(&next) {
                    known.insert(key, survey.states.len());
                    queue.push_back((survey.states.len(), next.clone()));
                    survey.add(&self.t, &next).push(state);
                    survey.states.len() - 1
                } else {
                    survey.complete = false;
                    continue;
                };
                survey
                    .free_moves
                    .extend(turn.free_move(self.sample, state, to));
            }
        }
        survey
    }

    /// A counter that can come down again from any height is followed only so far.
    fn is_followed(&self, game: &Game) -> bool {
        self.sample.counters.iter().all(|it| {
            let row = self.t.find_counter(it.name);
            it.levels_off
                || row.is_none_or(|row| game.engine.state.counter(&self.t, row) <= it.ceiling() + 2)
        })
    }

    pub fn key(&self, game: &Game) -> Vec<u8> {
        let (t, engine, state) = (&self.t, &game.engine, &game.engine.state);
        let mut key = state.marks.clone();
        let records = (0..t.quests.len()).map(|quest| &state.records[quest as usize]);
        let records = records.flat_map(|it| [&it.runs, &it.streak]);
        let numbers = state
            .counts
            .iter()
            .chain(&state.fail_counts)
            .chain(&state.outcome_runs);
        key.extend(numbers.chain(records).map(|&it| it.min(MANY) as u8));
        let grants = 0..t.rewards.len() + t.terms.len();
        key.extend(grants.map(|it| u8::from(state.granted.contains(it))));
        key.extend(
            game.spent
                .times
                .iter()
                .chain(&game.spent.supply)
                .map(|&it| it as u8),
        );
        key.push(u8::from(engine.indexed));
        let mut cells = state.cells.clone();
        for counter in self.sample.counters.iter().filter(|it| it.levels_off) {
            if let Some(row) = t.find_counter(counter.name) {
                let level = state.counter(t, row).min(counter.ceiling());
                cells[t.counters.var.at(row) as usize] = Cell::of_number(level as f64);
            }
        }
        let params = (0..t.params.len()).flat_map(|it| [t.param_cell(it), t.binding_cell(it)]);
        for cell in (0..t.meta.time_cells.at(0)).chain(params) {
            key.extend(cells[cell as usize].0.to_le_bytes());
            if cells[cell as usize] == Cell::UNLISTED {
                key.extend(state.unlisted[&cell].bytes().chain([0]));
            }
        }
        let (now, cycle) = (state.now, if self.sample.weekly { 7 * DAY } else { DAY });
        key.push((now.at.min(2 * DAY + (now.at - 2 * DAY).rem_euclid(cycle)) / TICK) as u8);
        for timer in 0..t.timers.len() {
            key.push(
                engine
                    .anchor(t, timer)
                    .map_or(u8::MAX, |anchor| match t.period(timer) {
                        Period::Fixed(span) => {
                            ((now.on(t, timer) - anchor.on(t, timer)).min(span) / TICK) as u8
                        }
                        // The epoch fell on a Thursday.
                        Period::Week => {
                            ((now.at / DAY + 3) / 7 - (anchor.at / DAY + 3) / 7).min(2) as u8
                        }
                        _ => (now.at / DAY - anchor.at / DAY).min(2) as u8,
                    }),
            );
        }
        key
    }
}

impl Survey {
    fn add(&mut self, t: &Table<'_>, game: &Game) -> &mut Vec<usize> {
        let claimed =
            (0..t.claims.len()).filter(|&it| holds(t, &game.engine, t.claims.when.at(it)));
        self.sights.extend(claimed.map(Sight::Claimed));
        self.states.push(game.engine.state.marks.clone());
        self.sources.push(Vec::new());
        self.sources.last_mut().unwrap()
    }

    fn watch(&mut self, t: &Table<'_>, from: usize, game: &Game) {
        for notice in &game.engine.notices {
            self.sights.insert(match *notice {
                Notice::Offered { quest } => Sight::Offered(quest),
                Notice::Step {
                    step,
                    to: StepState::Available,
                    ..
                } => Sight::Unlocked(step),
                Notice::Step {
                    step,
                    to: StepState::Done,
                    ..
                } => Sight::Done(step),
                Notice::Outcome { outcome } => {
                    self.ends.insert((from, t.outcomes.quest.at(outcome)));
                    Sight::Reached(outcome)
                }
                _ => continue,
            });
        }
    }

    /// Whether the states seen hold a reward farm, as far as they can tell.
    pub fn has_farm(&self) -> Option<bool> {
        farms::has_farm(self.states.len(), &self.free_moves)
    }

    pub fn ends(&self, quest: u32) -> bool {
        self.ends.iter().any(|&(_, ended)| ended == quest)
    }

    /// Whether some state has the quest open, and no play from there ends it.
    pub fn sticks(&self, t: &Table<'_>, quest: u32) -> bool {
        let leads = self.leading_to(|state| self.ends.contains(&(state, quest)));
        let is_open =
            |marks: &[u8]| marks[t.status_mark(quest) as usize] == 1 << QuestStatus::Open as u8;
        self.states
            .iter()
            .zip(leads)
            .any(|(marks, leads)| is_open(marks) && !leads)
    }

    /// For each state, whether some play from it has one of these outcomes reached.
    pub fn can_have(&self, t: &Table<'_>, outcomes: &[u32]) -> Vec<bool> {
        let is_reached = |state: usize, outcome| {
            self.states[state][t.outcome_mark(outcome) as usize] == oqf::engine::REACHED
        };
        self.leading_to(|state| outcomes.iter().any(|&it| is_reached(state, it)))
    }

    fn leading_to(&self, is_goal: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut leads: Vec<bool> = (0..self.states.len()).map(is_goal).collect();
        let mut pending: Vec<usize> = (0..leads.len()).filter(|&it| leads[it]).collect();
        while let Some(state) = pending.pop() {
            let sources = self.sources[state].iter();
            pending.extend(sources.filter(|&&it| !std::mem::replace(&mut leads[it], true)));
        }
        leads
    }
}

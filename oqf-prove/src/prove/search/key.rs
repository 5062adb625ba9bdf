//! What tells one position from another: the state, less whatever nothing can read any more.

use oqf::engine::{Cell, Engine};
use oqf::table::traits;
use oqf::{QuestStatus, Value};

use crate::ir::{Atom, Literal, Variable, count_ranges};
use crate::prove::world::*;

const ALWAYS: u8 = u8::MAX;
/// How far the search follows a number that is compared with another variable.
pub const MOST_FOLLOWED: u32 = 24;

/// `read` can still be read for as long as the mark `owner` is one of `states`.
struct Read {
    owner: u32,
    states: u8,
    read: u32,
}

pub struct Keys {
    reads: Vec<Read>,
    /// Marks, then counters, then cells.
    live: Vec<bool>,
    pinned: Vec<bool>,
    counters: usize,
    cells: usize,
    /// Each `runs` or `streak` that is read, and the number from which on it always reads the same.
    tallies: Vec<(Variable<'static>, u32)>,
    flag_rewards: Vec<u32>,
}

impl Keys {
    /// The marks in `pinned` are told apart although the scene may not read them. With `keep_all`,
    /// everything is.
    pub fn new(world: &World<'_>, pinned: &[Variable<'_>], keep_all: bool) -> Self {
        let t = &world.t;
        let (counters, cells) = (
            t.marks.len() as usize,
            (t.marks.len() + t.steps.len()) as usize,
        );
        let live = vec![keep_all; cells + t.cells.len() as usize];
        let flag_rewards = (0..t.rewards.len())
            .filter(|&reward| t.rewards.value.link(reward).is_some())
            .collect();
        let mut keys = Self {
            reads: Vec::new(),
            pinned: live.clone(),
            live,
            counters,
            cells,
            tallies: Vec::new(),
            flag_rewards,
        };
        pinned
            .iter()
            .for_each(|&variable| keys.pinned[world.mark(variable)] = true);
        for index in world.quests() {
            let quest = world.quest(index);
            let offers = if quest.repeat {
                ALWAYS
            } else if quest.withdraw {
                UNSEEN | OFFERED
            } else {
                UNSEEN
            };
            for literal in quest.unlock.iter().flat_map(|unlock| unlock.literals()) {
                keys.add(world, literal, t.status_mark(index), |_| offers);
            }
            for (row, step) in t.quests.steps.range(index).zip(&quest.steps) {
                let waiting = [
                    LOCKED,
                    LOCKED | AVAILABLE,
                    LOCKED | AVAILABLE | ACTIVE,
                    LOCKED | AVAILABLE | ACTIVE,
                ];
                for (condition, states) in step.conditions().into_iter().zip(waiting) {
                    let states = |variable: Variable<'_>| match variable {
                        _ if step.repeat && !quest.repeat => !SKIPPED,
                        Variable::Step(of, _) | Variable::Count(of, _)
                            if of == index && !step.repeat =>
                        {
                            states
                        }
                        _ if quest.repeat => ALWAYS,
                        _ => states,
                    };
                    condition.inspect(|it| {
                        it.each_literal(&mut |literal| keys.add(world, literal, row, states))
                    });
                }
            }
        }
        keys
    }

    fn add(
        &mut self,
        world: &World<'_>,
        literal: &Literal<'_>,
        owner: u32,
        states: impl Fn(Variable<'_>) -> u8,
    ) {
        for &variable in literal.atom.variables() {
            let read = match variable {
                Variable::Step(..) | Variable::Status(_) | Variable::Reached(..) => {
                    world.mark(variable)
                }
                Variable::Count(quest, step) => {
                    self.counters + world.step_row(quest, step) as usize
                }
                Variable::Flag(_) | Variable::Var(_) => {
                    self.cells + world.cell(variable).unwrap_or(0) as usize
                }
                Variable::Param(..) | Variable::Time(_) => continue,
                Variable::Runs(quest) => {
                    self.add_tally(Variable::Runs(quest), literal);
                    continue;
                }
                Variable::Streak(quest) => {
                    self.add_tally(Variable::Streak(quest), literal);
                    continue;
                }
                Variable::OutcomeRuns(quest, outcome) => {
                    self.add_tally(Variable::OutcomeRuns(quest, outcome), literal);
                    continue;
                }
            };
            self.reads.push(Read {
                owner,
                states: states(variable),
                read: read as u32,
            });
        }
    }

    fn add_tally(&mut self, tally: Variable<'static>, literal: &Literal<'_>) {
        let edges = count_ranges(&literal.atom)
            .into_iter()
            .flat_map(|range| [range.start, range.end]);
        let top = match literal.atom {
            Atom::Pair(..) => MOST_FOLLOWED,
            _ => edges
                .filter_map(|edge| u32::try_from(edge).ok())
                .max()
                .unwrap_or(0),
        };
        self.tallies.push((tally, top));
    }

    /// Works out what can still be read in this state.
    pub fn refresh(&mut self, engine: &Engine) {
        self.live.copy_from_slice(&self.pinned);
        let (marks, reads, live) = (
            engine.state.marks.as_slice(),
            self.reads.as_slice(),
            self.live.as_mut_slice(),
        );
        let mut at = 0;
        while at < reads.len() {
            live[reads[at].read as usize] |=
                marks[reads[at].owner as usize] & reads[at].states != 0;
            at += 1;
        }
    }

    pub fn cell_is_live(&self, cell: u32) -> bool {
        self.live[self.cells + cell as usize]
    }

    /// Needs [`Keys::refresh`] first.
    pub fn write(&self, world: &World<'_>, engine: &Engine, key: &mut Vec<u8>) {
        let (t, state, live) = (&world.t, &engine.state, self.live.as_slice());
        let (steps, outcomes) = (t.steps.len() as usize, t.outcome_mark(0) as usize);
        key.extend_from_slice(&state.marks);
        let (marks, counts, mut row) = (state.marks.as_slice(), state.counts.as_slice(), 0);
        while row < steps {
            if marks[row] >= DONE && !live[row] {
                key[row] =
                    if marks[row] == SKIPPED || !t.steps.traits.has(row as u32, traits::REPEAT) {
                        SKIPPED
                    } else {
                        DONE
                    };
            }
            if marks[row] & (AVAILABLE | ACTIVE) != 0
                || (counts[row] > 0 && live[self.counters + row])
            {
                self.write_counters(world, engine, row as u32, key);
            }
            row += 1;
        }
        (outcomes..marks.len())
            .filter(|&mark| !live[mark])
            .for_each(|mark| key[mark] = 0);
        key.push(engine.indexed.into());
        let write_cell = |cell: u32, key: &mut Vec<u8>| {
            key.extend_from_slice(&state.cells[cell as usize].0.to_le_bytes());
            if let (Cell::UNLISTED, Value::Text(text)) =
                (state.cells[cell as usize], state.value(t, cell))
            {
                key.extend_from_slice(text.as_bytes());
                key.push(u8::MAX);
            }
        };
        (0..t.meta.time_cells.at(0))
            .filter(|&cell| self.cell_is_live(cell))
            .for_each(|cell| write_cell(cell, key));
        for quest in world
            .quests()
            .filter(|&quest| state.status(t, quest) != QuestStatus::Closed)
        {
            let rebinds = world.quest(quest).repeat || world.quest(quest).withdraw;
            for param in t.quests.params.range(quest) {
                write_cell(t.param_cell(param), key);
                if rebinds || state.status(t, quest) == QuestStatus::Unseen {
                    write_cell(t.binding_cell(param), key);
                }
            }
        }
        for &reward in &self.flag_rewards {
            let is_open = state.status(t, t.rewards.quest.at(reward)) == QuestStatus::Open;
            key.push(
                (is_open
                    && self.cell_is_live(t.rewards.symbol.at(reward) - 1)
                    && state.granted.contains(reward))
                .into(),
            );
        }
        for &(tally, top) in &self.tallies {
            let count = world.value(engine, tally).as_number().unwrap_or(0.0) as u32;
            key.extend_from_slice(&count.min(top).to_le_bytes());
        }
    }

    /// A counter that can still rise is told by its value, up to its last milestone; one that
    /// cannot, by the milestone ahead of it.
    fn write_counters(&self, world: &World<'_>, engine: &Engine, step: u32, key: &mut Vec<u8>) {
        let (t, mark) = (&world.t, engine.state.marks[step as usize]);
        for fails in [false, true] {
            let Some(objective) = world.objective_row(step, fails) else {
                continue;
            };
            let count = engine.counted(t, objective);
            let part = match engine.milestone_after(t, objective, count) {
                _ if fails && mark >= DONE => continue,
                Some(_) if !fails && t.steps.traits.has(step, traits::EVERY_COUNT) => count.min(
                    engine
                        .state
                        .target(t, objective)
                        .saturating_add(MOST_FOLLOWED),
                ),
                Some(_) if mark < DONE => count,
                milestone => milestone.unwrap_or(u32::MAX),
            };
            key.extend_from_slice(&step.to_le_bytes());
            key.extend_from_slice(&part.to_le_bytes());
        }
    }
}

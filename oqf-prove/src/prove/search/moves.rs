//! What can be done in a position.

use std::rc::Rc;

use oqf::playthrough::Line;
use oqf::{QuestStatus, Value};
use rustc_hash::FxHashSet;

use super::Position;
use super::aims::{self, Aim};
use super::counters::Counters;
use super::eager::Eager;
use super::haste::Haste;
use super::key::Keys;
use super::time::{Clocks, Wait};
use super::values::{Values, combinations};
use crate::ir::Variable;
use crate::prove::player::{Act, NUDGE};
use crate::prove::scene::Scene;
use crate::prove::work::Work;
use crate::prove::world::*;
use crate::sort;

/// Past this many settings or stretches, those that meet a condition are tried well before the rest.
const FEW_MOVES: usize = 12;
/// Likewise, how many objectives are tried first.
const MOST_COUNTS: usize = 12;

#[derive(Clone)]
pub enum Move<'w> {
    Act(Act),
    /// Inputs that together meet one condition. The search can find them one by one too, but slowly.
    Several(Rc<[Line]>),
    /// Likewise, the inputs of many steps in a row.
    Stride(Rc<[Act]>),
    Wait(Box<Wait>),
    /// Quests outside the scene set a cell: that of a stand-in, or a flag.
    Outside(u32, Value<'w>),
    /// In the middle of an input: one more pass, or all the rest.
    Pass,
    Settle,
}

/// A position's moves are listed a few at a time, since most searches end before they need them all.
#[derive(Clone, Copy, PartialEq)]
pub enum Round {
    Objectives,
    /// Flags, variables, time and other quests; where those give many choices, only the likely ones.
    Surroundings {
        all_counted: bool,
    },
    Rest,
}

/// What the search works out about a scene before it starts.
pub struct Stage<'s, 'w> {
    pub scene: &'s Scene<'w>,
    pub world: &'s World<'s>,
    pub keys: Keys,
    pub clocks: Option<Clocks>,
    /// Whether the moves so far offered stand for all that the game can do.
    pub exact: bool,
    pub haste: Option<Haste<'s>>,
    counters: Counters,
    eager: Eager,
    values: Values<'s>,
    status_is_read: Vec<bool>,
    aims: Vec<Aim<'s>>,
    /// The game may use these up while nothing listens.
    once: Vec<&'s Line>,
}

impl<'s, 'w> Stage<'s, 'w> {
    /// Something outside the scene reads the marks in `pinned`. With `keep_all`, states are told
    /// apart even by what nothing can read any more.
    pub fn new(
        scene: &'s Scene<'w>,
        world: &'s World<'s>,
        mut pinned: Vec<Variable<'s>>,
        keep_all: bool,
    ) -> Self {
        let outcomes = (0..world.quest(scene.focus).outcomes.len() as u32)
            .map(|it| Variable::Reached(scene.focus, it));
        pinned.extend(outcomes);
        let counters = Counters::new(world);
        let (values, clocks) = (Values::new(world, &counters), Clocks::new(world));
        let mut status_is_read = vec![false; world.pack.quests.len()];

        for index in world.quests() {
            world.quest(index).each_literal(&mut |literal| {
                for variable in literal.atom.variables() {
                    if let Variable::Status(quest) = variable {
                        status_is_read[*quest as usize] = true;
                    }
                }
            });
        }
        Self {
            scene,
            world,
            keys: Keys::new(world, &pinned, keep_all),
            exact: !scene.leaky
                && values.exact
                && clocks.as_ref().is_none_or(|clocks| clocks.timeline.exact),
            clocks,
            haste: None,
            eager: Eager::new(world, &counters, &pinned),
            counters,
            values,
            status_is_read,
            aims: aims::of_world(world),
            once: world.rules.once.heard_in(world),
        }
    }

    /// The moves of one round, the likeliest to make progress first, and the round after it.
    pub fn moves(
        &mut self,
        position: &mut Position,
        round: Round,
        is_novel: bool,
        work: &mut Work,
    ) -> (Vec<Move<'s>>, Option<Round>) {
        let mut moves = Vec::new();
        if round == Round::Objectives && !position.midway {
            if let (Some(haste), true) = (&mut self.haste, is_novel) {
                haste.add_strides(self.world, &position.player, work, &mut moves);
            }
            if let Some(row) = self.eager.next(&position.player.engine) {
                let (quest, step) = self.world.step_at(row);
                moves.push(Move::Act(Act::Count {
                    quest,
                    step,
                    fails: false,
                    amount: None,
                }));
                return (moves, None);
            }
            self.add_quests(position, &mut moves);
            let all_counted = self.add_counts(position, MOST_COUNTS, &mut moves);
            let is_bare = self.values.choices == 0
                && self.clocks.is_none()
                && self.once.is_empty()
                && self.scene.is_closed();
            return (
                moves,
                (!(all_counted && is_bare)).then_some(Round::Surroundings { all_counted }),
            );
        }
        self.keys.refresh(&position.player.engine);
        if position.midway {
            moves.extend([Move::Settle, Move::Pass]);
            self.add_outside(position, &mut moves);
            return (moves, None);
        }
        let stretches = self.stretches(position, work);
        let Round::Surroundings { all_counted } = round else {
            self.add_counts(position, usize::MAX, &mut moves);
            self.add_settings(position, &mut moves);
            self.add_waits(position, &stretches, work, &mut moves);
            return (moves, None);
        };
        let is_wide = !all_counted || stretches.len().max(self.values.choices) > FEW_MOVES;
        if is_wide {
            self.add_aimed(position, stretches, work, &mut moves);
        } else {
            self.add_settings(position, &mut moves);
            self.add_waits(position, &stretches, work, &mut moves);
        }
        moves.extend(
            self.once
                .iter()
                .map(|&line| Move::Act(Act::line(line.clone()))),
        );
        self.add_outside(position, &mut moves);
        (moves, is_wide.then_some(Round::Rest))
    }

    /// Those that a wait may end in, starting with the present one.
    fn stretches(&mut self, position: &Position, work: &mut Work) -> Vec<(i64, i64)> {
        let (Some(clocks), Some(zones)) = (&self.clocks, &position.zones) else {
            return Vec::new();
        };
        let (stretches, all) = clocks.stretches(position.player.engine.state.now.at, zones);
        self.exact &= all;
        work.spend(stretches.len() / 4);
        stretches
    }

    fn add_waits(
        &mut self,
        position: &Position,
        stretches: &[(i64, i64)],
        work: &mut Work,
        moves: &mut Vec<Move<'s>>,
    ) {
        if let (Some(clocks), Some(zones)) = (&self.clocks, &position.zones) {
            let (waits, all) = clocks.waits(stretches, zones);
            self.exact &= all;
            work.spend(waits.len() * zones.weight() / 4);
            moves.extend(waits.into_iter().map(|wait| Move::Wait(Box::new(wait))));
        }
    }

    fn add_aimed(
        &mut self,
        position: &Position,
        stretches: Vec<(i64, i64)>,
        work: &mut Work,
        moves: &mut Vec<Move<'s>>,
    ) {
        let (world, engine) = (self.world, &position.player.engine);
        let mut chosen = vec![0];
        for aim in self
            .aims
            .iter_mut()
            .filter(|aim| aim.is_ripe(world, engine))
        {
            moves.extend(
                Some(aim.lines(world, work))
                    .filter(|lines| !lines.is_empty())
                    .map(Move::Several),
            );
            chosen.extend(
                stretches
                    .iter()
                    .position(|stretch| aim.suits(world, engine, stretch.0)),
            );
        }
        for timer in 0..world.t.timers.len() {
            let due = engine
                .calendar
                .end(world.t.period(timer), engine.state.now.at);
            chosen.push(stretches.partition_point(|stretch| stretch.1 <= due));
        }
        sort::by(&mut chosen, Ord::cmp);
        chosen.dedup();
        let chosen: Vec<_> = chosen
            .into_iter()
            .filter_map(|at| stretches.get(at).copied())
            .collect();
        self.add_waits(position, &chosen, work, moves);
    }

    fn add_quests(&self, position: &Position, moves: &mut Vec<Move<'s>>) {
        let (world, engine) = (self.world, &position.player.engine);
        if !engine.indexed {
            moves.push(Move::Act(Act::line(NUDGE)));
        }
        for index in world.quests() {
            let (quest, status) = (world.quest(index), engine.state.status(&world.t, index));
            let unseen = status == QuestStatus::Unseen;
            if status == QuestStatus::Offered
                || (unseen && (quest.unlock.is_none() || !engine.indexed))
            {
                moves.push(Move::Act(Act::Accept(index)));
            }
            if unseen
                && quest.unlock.is_none()
                && (self.status_is_read[index as usize] || quest.cooldown.is_some())
            {
                moves.push(Move::Act(Act::Offer(index)));
            }
            // What a quest is bound to only matters when it is offered, which for some is at once.
            let offered_unasked = quest.unlock.is_some() && (quest.repeat || quest.withdraw);
            if !quest.params.is_empty()
                && (unseen || (offered_unasked && status != QuestStatus::Closed))
            {
                let bindings = self.values.bindings[index as usize].iter();
                moves.extend(bindings.map(|binding| Move::Act(Act::Bind(index, binding.clone()))));
            }
        }
    }

    /// Adds the moves of the first `most` objectives and fail objectives, and says whether those were all.
    fn add_counts(
        &mut self,
        position: &mut Position,
        most: usize,
        moves: &mut Vec<Move<'s>>,
    ) -> bool {
        let (world, mut sent, mut acts, mut all) =
            (self.world, FxHashSet::default(), Vec::new(), true);
        for (fails, states) in [(false, ACTIVE), (true, AVAILABLE | ACTIVE)] {
            let (mut step, steps, before) = (0, world.t.steps.len(), acts.len());
            while step < steps && acts.len() - before < most {
                if position.player.engine.state.marks.as_slice()[step as usize] & states != 0
                    && let Some(row) = world.objective_row(step, fails)
                {
                    self.exact &=
                        self.counters
                            .moves(world, &mut position.player, row, &mut sent, &mut acts);
                }
                step += 1;
            }
            all &= step == steps;
        }
        moves.extend(acts.into_iter().map(Move::Act));
        all
    }

    fn add_settings(&mut self, position: &Position, moves: &mut Vec<Move<'s>>) {
        let (t, state) = (&self.world.t, &position.player.engine.state);
        let mut add = |line| moves.push(Move::Act(Act::line(line)));
        for flag in self
            .values
            .flags
            .iter()
            .filter(|flag| self.keys.cell_is_live(flag.cell))
        {
            let others = flag
                .values
                .iter()
                .filter(|&value| *value != state.value(t, flag.cell));
            others.for_each(|value| {
                add(Line::Flag(flag.name.to_owned(), value.clone().into_owned()))
            });
        }
        let live = self
            .values
            .vars
            .iter()
            .filter(|var| self.keys.cell_is_live(var.cell));
        let changes: Vec<Vec<_>> = live
            .map(|var| {
                let others = var
                    .values
                    .iter()
                    .filter(|&value| *value != state.value(t, var.cell));
                let changes =
                    others.map(|value| Some((var.name.to_owned(), value.clone().into_owned())));
                [None].into_iter().chain(changes).collect()
            })
            .collect();
        changes
            .iter()
            .flatten()
            .flatten()
            .for_each(|change| add(Line::Vars(vec![change.clone()])));
        if changes.len() > 1 {
            let (together, all) = combinations(&changes);
            self.exact &= all;
            if all {
                let together = together
                    .into_iter()
                    .map(|it| it.into_iter().flatten().collect::<Vec<_>>());
                together
                    .filter(|changes| changes.len() > 1)
                    .for_each(|changes| add(Line::Vars(changes)));
            }
        }
    }

    fn add_outside(&self, position: &Position, moves: &mut Vec<Move<'s>>) {
        let (world, state) = (self.world, &position.player.engine.state);
        let live = |variable| {
            world
                .cell(variable)
                .filter(|&cell| self.keys.cell_is_live(cell))
        };
        for stand_in in &self.scene.stand_ins {
            if let Some(cell) = live(Variable::Var(stand_in.name)) {
                let holds = state.value(&world.t, cell) == true.into();
                moves.extend(
                    (if holds {
                        stand_in.falls
                    } else {
                        stand_in.rises
                    })
                    .then(|| Move::Outside(cell, (!holds).into())),
                );
            }
        }
        for (flag, value) in &self.scene.disturbances {
            let changed =
                live(Variable::Flag(flag)).filter(|&cell| state.value(&world.t, cell) != *value);
            moves.extend(changed.map(|cell| Move::Outside(cell, value.clone())));
        }
    }
}

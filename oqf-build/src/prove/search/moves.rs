//! What can be done in a position.

use std::rc::Rc;

use oqf::playthrough::Line;
use oqf::{QuestStatus, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Position;
use super::counters::Counters;
use super::eager::Eager;
use super::key::Keys;
use super::time::{Clocks, Wait};
use super::values::{Values, combinations};
use crate::ir::Variable;
use crate::prove::logic::{Satisfied, satisfy};
use crate::prove::player::{Act, NUDGE, setting_lines};
use crate::prove::scene::Scene;
use crate::prove::work::Work;
use crate::prove::world::*;

#[derive(Clone)]
pub enum Move<'w> {
    Act(Act),
    /// Inputs that together meet one condition. The search can find them one by one too, but slowly.
    Several(Rc<[Line]>),
    Wait(Box<Wait>),
    /// Quests outside the scene set a cell: that of a stand-in, or a flag.
    Outside(u32, Value<'w>),
    /// In the middle of an input: one more pass, or all the rest.
    Pass,
    Settle,
}

/// What the search works out about a scene before it starts.
pub struct Stage<'s, 'w> {
    pub scene: &'s Scene<'w>,
    pub world: &'s World<'s>,
    pub keys: Keys,
    pub clocks: Option<Clocks>,
    /// Whether the moves so far offered stand for all that the game can do.
    pub exact: bool,
    counters: Counters,
    eager: Eager,
    values: Values<'s>,
    status_is_read: Vec<bool>,
    /// By step, for those whose conditions read several of the game's variables.
    shortcuts: FxHashMap<(u32, usize), Option<Rc<[Line]>>>,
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
        let mut shortcut_cells = FxHashMap::default();
        for index in world.quests() {
            world.quest(index).each_literal(&mut |literal| {
                for variable in literal.atom.variables() {
                    if let Variable::Status(quest) = variable {
                        status_is_read[*quest as usize] = true;
                    }
                }
            });
            for (row, step) in world
                .t
                .quests
                .steps
                .range(index)
                .zip(&world.quest(index).steps)
            {
                for (cell, condition) in step.conditions().into_iter().enumerate() {
                    let mut count = 0;
                    condition.inspect(|it| {
                        it.each_literal(&mut |literal| {
                            count += usize::from(world.is_up_to_game(literal))
                        })
                    });
                    if count > 2 {
                        shortcut_cells.insert((row, cell), None);
                    }
                }
            }
        }
        Self {
            scene,
            world,
            keys: Keys::new(world, &pinned, keep_all),
            exact: !scene.leaky
                && values.exact
                && clocks.as_ref().is_none_or(|clocks| clocks.timeline.exact),
            clocks,
            eager: Eager::new(world, &counters, &pinned),
            counters,
            values,
            status_is_read,
            shortcuts: shortcut_cells,
        }
    }

    /// The likeliest to make progress come first.
    pub fn moves(&mut self, position: &mut Position, work: &mut Work) -> Vec<Move<'s>> {
        let mut moves = Vec::new();
        if position.midway {
            self.keys.refresh(&position.player.engine);
            moves.extend([Move::Settle, Move::Pass]);
            self.add_outside(position, &mut moves);
            return moves;
        }
        if let Some(row) = self.eager.next(&position.player.engine) {
            let (quest, step) = self.world.step_at(row);
            return vec![Move::Act(Act::Count {
                quest,
                step,
                fails: false,
                amount: None,
            })];
        }
        self.keys.refresh(&position.player.engine);
        self.add_quests(position, &mut moves);
        self.add_counts(position, &mut moves);
        self.add_shortcuts(position, work, &mut moves);
        self.add_settings(position, &mut moves);
        if let (Some(clocks), Some(zones)) = (&self.clocks, &position.zones) {
            let (waits, all) = clocks.waits(position.player.engine.state.now.at, zones);
            self.exact &= all;
            work.spend(waits.len() * zones.weight() / 4);
            moves.extend(waits.into_iter().map(|wait| Move::Wait(Box::new(wait))));
        }
        moves.extend(
            self.relevant_once()
                .map(|line| Move::Act(Act::Line(line.clone()))),
        );
        self.add_outside(position, &mut moves);
        moves
    }

    /// The game may use these up while nothing listens.
    fn relevant_once(&self) -> impl Iterator<Item = &'s Line> {
        let t = &self.world.t;
        self.world.rules.once.iter().filter(|line| match line {
            Line::Happen { kind, subject, .. } => {
                t.meta.loose_objectives.at(0) < t.objectives.len()
                    || t.find_symbol(oqf::table::SymbolKind::subject_of(*kind), subject)
                        .is_some()
            }
            Line::Custom { quest, .. } => t.find_quest(quest).is_some(),
            Line::Flag(flag, _) => self.world.cell(Variable::Flag(flag)).is_some(),
            _ => false,
        })
    }

    fn add_quests(&self, position: &Position, moves: &mut Vec<Move<'s>>) {
        let (world, engine) = (self.world, &position.player.engine);
        if !engine.indexed {
            moves.push(Move::Act(Act::Line(NUDGE)));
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

    fn add_counts(&mut self, position: &mut Position, moves: &mut Vec<Move<'s>>) {
        let (world, mut sent, mut acts) = (self.world, FxHashSet::default(), Vec::new());
        for (fails, states) in [(false, ACTIVE), (true, AVAILABLE | ACTIVE)] {
            let mut step = 0;
            while step < world.t.steps.len() {
                if position.player.engine.state.marks.as_slice()[step as usize] & states != 0
                    && let Some(row) = world.objective_row(step, fails)
                {
                    self.exact &=
                        self.counters
                            .moves(world, &mut position.player, row, &mut sent, &mut acts);
                }
                step += 1;
            }
        }
        moves.extend(acts.into_iter().map(Move::Act));
    }

    fn add_shortcuts(&mut self, position: &Position, work: &mut Work, moves: &mut Vec<Move<'s>>) {
        let (world, marks) = (self.world, &position.player.engine.state.marks);
        let mut waiting: Vec<_> = self.shortcuts.iter_mut().collect();
        waiting.retain(|((row, cell), _)| {
            let is_open = marks[world.t.status_mark(world.t.steps.quest.at(*row)) as usize] == OPEN;
            is_open
                && marks[*row as usize] & [LOCKED, AVAILABLE, ACTIVE, AVAILABLE | ACTIVE][*cell]
                    != 0
        });
        waiting.sort_by_key(|(place, _)| **place);
        for (&(row, cell), lines) in waiting {
            let lines = lines.get_or_insert_with(|| {
                let (quest, step) = world.step_at(row);
                let condition =
                    world.step(quest, step).conditions()[cell].expect("it reads variables");
                let up_to_game =
                    condition.with_fixed(&mut |it| (!world.is_up_to_game(it)).then_some(true));
                match work.within(work.left() / 4, |work| {
                    satisfy(world.pack, &up_to_game, work)
                }) {
                    Satisfied::By(valuation) => setting_lines(&valuation).into(),
                    _ => Rc::default(),
                }
            });
            moves.extend((!lines.is_empty()).then(|| Move::Several(lines.clone())));
        }
    }

    fn add_settings(&mut self, position: &Position, moves: &mut Vec<Move<'s>>) {
        let (t, state) = (&self.world.t, &position.player.engine.state);
        let mut add = |line| moves.push(Move::Act(Act::Line(line)));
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

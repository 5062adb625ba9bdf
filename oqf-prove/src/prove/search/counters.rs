//! The inputs that advance objectives, and which amounts of them are worth telling apart.

use oqf::ObjectiveKind;
use oqf::engine::{Engine, Input};
use oqf::playthrough::Line;
use oqf::table::{COUNT_READ, traits};
use rustc_hash::{FxHashMap, FxHashSet};

use super::key::MOST_FOLLOWED;
use crate::ir::{Atom, Literal, Objective, Slot, Variable};
use crate::prove::player::{Act, Player};
use crate::prove::triggers::{is_echo, is_loose, may_overlap};
use crate::prove::world::*;
use crate::sort;

/// How many different amounts of one item the search tries.
const MOST_AMOUNTS: u32 = 48;

pub struct Counters {
    /// By objective: the group of those that one input may advance with it.
    group: Vec<u32>,
    groups: Vec<Vec<u32>>,
    /// By objective: no other input or objective has to do with it.
    private: Vec<bool>,
    /// By objective: `once` may limit it.
    limited: Vec<bool>,
}

fn objective<'w>(world: &World<'w>, row: u32) -> &'w Objective<'w> {
    let (quest, step) = world.step_at(world.t.objectives.step.at(row));
    world.step(quest, step).objectives()[world.t.objectives.fails.at(row) as usize]
        .expect("the row's own objective")
}

fn overlap(world: &World<'_>, left: u32, right: u32) -> bool {
    let step = &world.t.objectives.step;
    may_overlap(
        objective(world, left),
        objective(world, right),
        step.at(left) == step.at(right),
    )
}

/// By objective: whether some input may count for it and for another.
fn shared_objectives(world: &World<'_>) -> Vec<bool> {
    let rows = world.t.objectives.len();
    let place = |row: usize| {
        let it = objective(world, row as u32);
        let (step, subject) = match it.kind {
            ObjectiveKind::Custom => (world.t.objectives.step.at(row as u32), None),
            _ => (0, it.subject.given()),
        };
        let topic = it.topic.and_then(Slot::given);
        let topic = topic.map(|topic| topic.split_once('#').unwrap_or((topic, "")));
        (is_loose(it), it.kind as u8, step, subject, topic)
    };
    // In this order, each objective is followed by those that are like it or narrower.
    let order = sort::order(rows as usize, &|left, right| place(left).cmp(&place(right)));
    let (mut shared, mut widest) = (vec![false; order.len()], None);
    for row in order {
        let mut share = |other: u32| {
            let overlaps = other != row && overlap(world, row, other);
            shared[row as usize] |= overlaps;
            shared[other as usize] |= overlaps;
            overlaps
        };
        if !is_loose(objective(world, row)) {
            widest = widest.filter(|&it| share(it)).or(Some(row));
        } else if widest.is_none_or(|it| place(it as usize) != place(row as usize)) {
            (0..rows).for_each(|other| _ = share(other));
            widest = Some(row);
        }
    }
    shared
}

impl Counters {
    pub fn new(world: &World<'_>) -> Self {
        let rows = 0..world.t.objectives.len();
        let any_loose = rows.clone().any(|row| is_loose(objective(world, row)));
        let (mut index, mut groups, mut group) =
            (FxHashMap::default(), Vec::<Vec<u32>>::new(), Vec::new());
        for row in rows.clone() {
            let it = objective(world, row);
            let step = (it.kind == ObjectiveKind::Custom).then(|| world.t.objectives.step.at(row));
            let subject = it.subject.given().filter(|_| step.is_none());
            let key = (!any_loose).then_some((it.kind, subject, step));
            let at = *index.entry(key).or_insert(groups.len());
            groups.resize(groups.len().max(at + 1), Vec::new());
            groups[at].push(row);
            group.push(at as u32);
        }
        let limited: Vec<bool> = rows
            .clone()
            .map(|row| {
                let (quest, step) = world.step_at(world.t.objectives.step.at(row));
                world.rules.once.may_limit(
                    world.quest(quest),
                    world.step(quest, step),
                    objective(world, row),
                )
            })
            .collect();
        let shared = shared_objectives(world);
        let private = rows
            .map(|row| {
                !limited[row as usize] && !is_echo(objective(world, row)) && !shared[row as usize]
            })
            .collect();
        Self {
            group,
            groups,
            private,
            limited,
        }
    }

    pub fn is_private(&self, objective: u32) -> bool {
        self.private[objective as usize]
    }

    /// Adds the moves of one live objective, and says whether they stand for all its inputs.
    pub fn moves(
        &self,
        world: &World<'_>,
        player: &mut Player,
        row: u32,
        sent: &mut FxHashSet<Vec<u32>>,
        moves: &mut Vec<Act>,
    ) -> bool {
        let t = &world.t;
        let step_row = t.objectives.step.at(row);
        let ((quest, step), fails) = (world.step_at(step_row), t.objectives.fails.has(row, 1));
        let act = |amount| Act::Count {
            quest,
            step,
            fails,
            amount,
        };
        if self.is_private(row) && (fails || !t.steps.wakes_on.has(step_row, COUNT_READ)) {
            moves.extend(
                (player.engine.counted(t, row) < player.engine.state.target(t, row))
                    .then(|| act(None)),
            );
            return true;
        }
        let Some(line) = player.line_for(world, row, 1) else {
            return true;
        };
        let listeners = listeners(world, &mut player.engine, &line);
        let is_pick_up = t.objective_kind(row) == ObjectiveKind::Collect;
        let limited = self.limited[row as usize];
        if !limited && !sent.insert([&listeners[..], &[is_pick_up.into()]].concat()) {
            return true;
        }
        let engine = &player.engine;
        let mut gaps: Vec<u32> = listeners
            .iter()
            .flat_map(|&it| gaps(world, engine, it))
            .collect();
        gaps.sort_unstable();
        gaps.dedup();
        let (Some(&least), Some(&most)) = (gaps.first(), gaps.last()) else {
            return true;
        };
        let skips_nothing = (if is_pick_up { most } else { least }) == 1;
        let can_skip = skips_nothing
            || (!limited
                && self.only_milestones_matter(world, engine, row, &listeners, is_pick_up));
        let mut amounts = if is_pick_up { gaps } else { vec![least] };
        if !can_skip {
            amounts.extend(
                (1..=if is_pick_up {
                    most.min(MOST_AMOUNTS)
                } else {
                    1
                })
                    .filter(|it| !amounts.contains(it))
                    .collect::<Vec<_>>(),
            );
        }
        moves.extend(amounts.into_iter().map(|amount| act(Some(amount))));
        !is_pick_up || can_skip || most <= MOST_AMOUNTS
    }

    /// Whether it makes no difference where between two milestones these counters stand: no other
    /// objective can start to count the same inputs before one of them is passed.
    fn only_milestones_matter(
        &self,
        world: &World<'_>,
        engine: &Engine,
        row: u32,
        listeners: &[u32],
        is_pick_up: bool,
    ) -> bool {
        let t = &world.t;
        let alike = |other: u32| {
            let (own, other) = (objective(world, row), objective(world, other));
            (own.kind, own.subject, own.topic) == (other.kind, other.subject, other.topic)
        };
        if listeners.iter().any(|&it| {
            t.steps
                .traits
                .has(t.objectives.step.at(it), traits::EVERY_COUNT)
        }) {
            return false;
        }
        let others = self.groups[self.group[row as usize] as usize]
            .iter()
            .filter(|&&it| it != row && overlap(world, row, it));
        let mut held_back = None;
        others.clone().all(|&other| {
            let step_row = t.objectives.step.at(other);
            let (quest, step) = world.step_at(step_row);
            let restarts = |row: u32| {
                let (quest, step) = world.step_at(t.objectives.step.at(row));
                world.quest(quest).repeat || world.step(quest, step).repeat
            };
            match engine.state.marks[step_row as usize] {
                _ if restarts(other) => false,
                DONE | FAILED | SKIPPED => true,
                LOCKED if !is_pick_up || listeners.len() == 1 => held_back
                    .get_or_insert_with(|| held_back_by(world, engine, listeners))
                    .contains(&(quest, step)),
                _ => listeners.contains(&other) && alike(other) && !restarts(row),
            }
        })
    }
}

/// The steps that stay locked until one of these objectives has met its target.
fn held_back_by(world: &World<'_>, engine: &Engine, listeners: &[u32]) -> FxHashSet<(u32, u32)> {
    let t = &world.t;
    let unmet = listeners.iter().filter(|&&it| {
        !t.objectives.fails.has(it, 1) && engine.counted(t, it) < engine.state.target(t, it)
    });
    let mut pending: Vec<(u32, u32)> = unmet
        .map(|&it| world.step_at(t.objectives.step.at(it)))
        .collect();
    let mut held = FxHashSet::default();
    while let Some((quest, step)) = pending.pop() {
        for row in t.steps.dependents.range(world.step_row(quest, step)) {
            let dependent = t.dependents.step.at(row);
            let source = world.step(quest, dependent);
            let waits = |literal: &Literal<'_>| {
                literal.atom == Atom::Mark(Variable::Step(quest, step), DONE)
            };
            if !source.start
                && engine.state.marks[world.step_row(quest, dependent) as usize] == LOCKED
                && source
                    .unlock
                    .as_ref()
                    .is_some_and(|unlock| unlock.required().any(waits))
                && held.insert((quest, dependent))
            {
                pending.push((quest, dependent));
            }
        }
    }
    held
}

fn listeners(world: &World<'_>, engine: &mut Engine, line: &Line) -> Vec<u32> {
    let mut listeners = Vec::new();
    line.resolve(&world.t, 0, |input, _| {
        if let Input::Happen(happening) = input {
            engine.each_listener(&world.t, &happening, |_, objective, _| {
                listeners.push(objective)
            });
        }
    });
    listeners.sort_unstable();
    listeners
}

/// How far a counter is from each of the milestones ahead of it.
fn gaps(world: &World<'_>, engine: &Engine, objective: u32) -> impl Iterator<Item = u32> {
    let (t, count) = (&world.t, engine.counted(&world.t, objective));
    let followed_to = match t
        .steps
        .traits
        .has(t.objectives.step.at(objective), traits::EVERY_COUNT)
    {
        true => engine
            .state
            .target(t, objective)
            .saturating_add(MOST_FOLLOWED)
            .min(count.saturating_add(MOST_AMOUNTS)),
        false => u32::MAX,
    };
    let milestones = std::iter::successors(Some(count), move |&last| {
        engine.milestone_after(t, objective, last)
    });
    milestones
        .skip(1)
        .take_while(move |&milestone| milestone <= followed_to)
        .map(move |milestone| milestone - count)
}

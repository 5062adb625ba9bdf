//! Saves that are part of the way through a count, which a search of the old quest passes over.

use oqf::playthrough::Line;
use rustc_hash::FxHashMap;

use super::changes::Changes;
use super::renamed::name_of;
use crate::ir::{Objective, Quest, Step, Variable};
use crate::prove::player::{Player, replay};
use crate::prove::world::*;

/// More of them at once are too many to try in every combination.
const MOST_AT_ONCE: usize = 8;

pub fn objectives<'q, 'w>(quest: &'q Quest<'w>) -> impl Iterator<Item = &'q Objective<'w>> {
    quest.steps.iter().flat_map(Step::objectives).flatten()
}

/// Tells whether one of the quest's objectives has its inputs to itself.
pub fn privacy<'w>(quest: &Quest<'w>) -> impl Fn(&Objective<'w>) -> bool + use<'w> {
    let mut uses = FxHashMap::<_, u32>::default();
    objectives(quest).for_each(|it| *uses.entry(name_of(it)).or_default() += 1);
    move |objective| uses[&name_of(objective)] == 1
}

/// An old step, whether the counter is the one that fails it, and that counter's new target.
pub type Counter = (u32, bool, u32);

pub fn is_counting(
    world: &World<'_>,
    save: &Player,
    quest: u32,
    &(step, fails, _): &Counter,
) -> bool {
    save.mark(world, Variable::Step(quest, step)) & (ACTIVE | if fails { AVAILABLE } else { 0 })
        != 0
}

/// The counters of a new quest whose targets are lower than they were.
pub fn lowered(changes: &Changes<'_, '_>, index: u32, former: u32) -> Vec<Counter> {
    let mut counters = Vec::new();
    for &(step, was) in changes.steps(index) {
        let Some(was) = was else { continue };
        let (old, new) = (changes.old.step(former, was), changes.new.step(index, step));
        for side in 0..2 {
            let target = |step: &Step<'_>| step.objectives()[side]?.target.given();
            if let Some((old, new)) = target(old).zip(target(new))
                && new < old
            {
                counters.push((was, side == 1, new));
            }
        }
    }
    counters
}

/// A play of the old pack, and then each that goes on from it just far enough to meet a new target.
pub fn with_targets_met(
    world: &World<'_>,
    quest: u32,
    counters: &[Counter],
    lines: Vec<Line>,
) -> Vec<Vec<Line>> {
    let mut plays = vec![lines];
    if counters.is_empty() {
        return plays;
    }
    let save = Player {
        lines: Some(plays[0].clone()),
        ..replay(world, &plays[0])
    };
    for &(step, fails, target) in counters
        .iter()
        .filter(|it| is_counting(world, &save, quest, it))
    {
        let row = world.objective_row(world.step_row(quest, step), fails);
        let counted = row.map_or(target, |row| save.engine.counted(&world.t, row));
        let mut save = save.clone();
        if counted < target
            && save
                .count(world, quest, step, fails, Some(target - counted))
                .is_ok()
        {
            plays.extend(save.lines);
        }
    }
    plays
}

/// The old counters that may have met their new targets.
pub struct Overtaken(Vec<Counter>);

impl Overtaken {
    /// Gives nothing if more than that could matter, since a count may race with another.
    pub fn of(changes: &Changes<'_, '_>, index: u32) -> Option<Self> {
        let quest = changes.versions(index)?;
        let (is_private, mut counters) = (privacy(quest.new), Vec::new());
        for (at, step) in (0..).zip(&quest.new.steps) {
            let Some(was) = changes.former_step(index, at) else {
                continue;
            };
            let former = &quest.old.steps[was as usize];
            for side in 0..2 {
                let Some((old, new)) = former.objectives()[side].zip(step.objectives()[side])
                else {
                    continue;
                };
                // A condition keeps a step going past its target.
                let most = match former.conditions()[2 + side] {
                    Some(_) => u32::MAX,
                    None => old.target.given()?.saturating_sub(1),
                };
                if most > 0 && !is_private(new) {
                    return None;
                }
                let target = new.target.given()?;
                counters.extend((most >= target).then_some((was, side == 1, target)));
            }
        }
        Some(Self(counters))
    }

    /// Whether the save passes a test with any of them met. `world` has just the old quest.
    pub fn all_pass(
        &self,
        world: &World<'_>,
        save: &Player,
        mut passes: impl FnMut(&Player) -> bool,
    ) -> bool {
        let counting: Vec<_> = self
            .0
            .iter()
            .filter(|it| is_counting(world, save, 0, it))
            .collect();
        counting.len() <= MOST_AT_ONCE
            && (0..1u32 << counting.len()).all(|chosen| {
                let mut save = save.clone();
                let state = &mut save.engine.state;
                for (_, &&(step, fails, target)) in
                    (0..).zip(&counting).filter(|(at, _)| chosen >> at & 1 == 1)
                {
                    match world.t.steps.fail_counter.link(step).filter(|_| fails) {
                        Some(counter) => state.fail_counts[counter as usize] = target,
                        None => state.counts[step as usize] = target,
                    }
                }
                passes(&save)
            })
    }
}

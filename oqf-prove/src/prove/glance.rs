//! What the steps of most quests show at a glance, with no table and no search.

use super::logic::repeats_a_variable;
use super::scene::truth_without_vars;
use super::world::*;
use crate::ir::{Atom, Formula, Literal, Step, Variable};

/// Steps mostly come after those that they read. Where they do not, the dearer methods take over.
const PASSES: usize = 3;

/// The steps that `joins` takes in, each given those that it has taken so far.
fn gather(steps: usize, joins: impl Fn(usize, &[bool]) -> bool) -> Vec<bool> {
    let mut members = vec![false; steps];
    for _ in 0..PASSES {
        let mut grew = false;
        for at in 0..steps {
            if !members[at] && joins(at, &members) {
                (members[at], grew) = (true, true);
            }
        }
        if !grew {
            break;
        }
    }
    members
}

/// What must hold, each in its turn, for a step to finish.
fn needs<'s, 'w>(step: &'s Step<'w>) -> impl Iterator<Item = &'s Formula<'w>> {
    let [unlock, activate, complete, _, _] = step.conditions();
    [unlock.filter(|_| !step.start), activate, complete]
        .into_iter()
        .flatten()
}

/// Whether the game can finish some ending from any position: nothing on the way to it can lock
/// again, run out, or fail without unlocking another ending or a way round, and it waits only for
/// such steps and for what the game can set.
pub fn always_ends(world: &World<'_>, index: u32) -> bool {
    let quest = world.quest(index);
    let can_be_set = |literal: &Literal<'_>| {
        literal.plainly_varies()
            && match literal.atom.variables()[0] {
                Variable::Flag(flag) => world.rules.game_rules(flag),
                variable => world.control(variable) == Control::Game,
            }
    };
    let goes_forward = |step: &Step<'_>| {
        !step.repeat
            && step
                .objective
                .is_none_or(|it| !world.rules.once.may_limit(quest, step, &it))
    };
    // The `unlock` of a step that needs nothing else and cannot go wrong.
    let only_waits_for = |step: u32| {
        let step = world.step(index, step);
        match step.conditions() {
            [unlock, None, None, _, _] if !step.can_fail() && goes_forward(step) => unlock,
            _ => None,
        }
    };
    let endings = || quest.outcomes.iter().filter_map(|outcome| outcome.step);
    let mut is_caught = vec![false; quest.steps.len()];
    endings()
        .filter_map(only_waits_for)
        .for_each(|unlock| mark_failures_that_meet(unlock, index, &mut is_caught));
    let is_sure = |step: u32, settles: &[bool]| {
        settles[step as usize] && (is_caught[step as usize] || !world.step(index, step).can_fail())
    };
    // One of the parts is a step, and another is the way round that its failure unlocks.
    let has_detour = |parts: &[Formula<'_>], settles: &[bool]| {
        let done = || {
            parts
                .iter()
                .filter_map(|part| own_step_in(part, index, DONE))
        };
        let mut replaced =
            done().filter_map(|step| own_step_in(only_waits_for(step)?, index, FAILED));
        replaced.any(|step| settles[step as usize] && done().any(|it| it == step))
    };
    let settles = gather(quest.steps.len(), |at, settles| {
        let can_meet = |formula: &Formula<'_>| {
            let mut settings = Vec::new();
            let holds = formula.conjuncts().into_iter().all(|part| {
                matches!(part, Formula::Any(parts) if has_detour(parts, settles))
                    || part.holds(&mut |literal| match literal.atom {
                        Atom::Mark(Variable::Step(of, read), mask) => {
                            of == index && mask & DONE != 0 && is_sure(read, settles)
                        }
                        _ => {
                            settings.push(literal);
                            can_be_set(literal)
                        }
                    })
            });
            holds && !repeats_a_variable(&settings)
        };
        goes_forward(&quest.steps[at]) && needs(&quest.steps[at]).all(can_meet)
    });
    endings().any(|step| is_sure(step, &settles))
}

/// The quest's own step that a formula reads, if that step being in `state` is enough to meet it.
fn own_step_in(formula: &Formula<'_>, quest: u32, state: u8) -> Option<u32> {
    match *formula {
        Formula::Literal(Literal {
            atom: Atom::Mark(Variable::Step(of, step), mask),
            ..
        }) if of == quest && mask & state != 0 => Some(step),
        _ => None,
    }
}

fn mark_failures_that_meet(formula: &Formula<'_>, quest: u32, marked: &mut [bool]) {
    if let Formula::Any(parts) = formula {
        parts
            .iter()
            .for_each(|part| mark_failures_that_meet(part, quest, marked));
    } else if let Some(step) = own_step_in(formula, quest, FAILED) {
        marked[step as usize] = true;
    }
}

/// Whether each ending lies behind a condition that is false while all game variables are null.
pub fn every_ending_needs_a_var(world: &World<'_>, index: u32) -> bool {
    let quest = world.quest(index);
    let blocked = gather(quest.steps.len(), |at, blocked| {
        let may_be = &mut |literal: &Literal<'_>| match literal.atom {
            Atom::Mark(Variable::Step(of, read), DONE) if of == index => !blocked[read as usize],
            _ => truth_without_vars(literal).unwrap_or(true),
        };
        needs(&quest.steps[at]).any(|formula| !formula.holds(&mut |literal| may_be(literal)))
    });
    let mut endings = quest.outcomes.iter().filter_map(|outcome| outcome.step);
    endings.all(|step| blocked[step as usize])
}

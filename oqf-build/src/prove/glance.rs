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
    let [unlock, activate, complete, _] = step.conditions();
    [unlock.filter(|_| !step.start), activate, complete]
        .into_iter()
        .flatten()
}

/// Whether the game can finish some ending from any position: nothing on the way to it can lock
/// again, run out, or fail without unlocking another ending, and it waits only for such steps and
/// for what the game can set.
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
    let mut is_caught = vec![false; quest.steps.len()];
    for ending in quest
        .steps
        .iter()
        .filter(|it| it.outcome.is_some() && !it.can_fail() && goes_forward(it))
    {
        if let [Some(unlock), None, None, _] = ending.conditions() {
            mark_failures_that_meet(unlock, index, &mut is_caught);
        }
    }
    let sure = gather(quest.steps.len(), |at, sure| {
        let can_meet = |formula: &Formula<'_>| {
            let mut settings = Vec::new();
            let holds = formula.holds(&mut |literal| match literal.atom {
                Atom::Mark(Variable::Step(of, read), mask) => {
                    of == index && mask & DONE != 0 && sure[read as usize]
                }
                _ => {
                    settings.push(literal);
                    can_be_set(literal)
                }
            });
            holds && !repeats_a_variable(&settings)
        };
        let step = &quest.steps[at];
        (!step.can_fail() || is_caught[at]) && goes_forward(step) && needs(step).all(can_meet)
    });
    let mut endings = quest.outcomes.iter().filter_map(|outcome| outcome.step);
    endings.any(|step| sure[step as usize])
}

fn mark_failures_that_meet(formula: &Formula<'_>, quest: u32, marked: &mut [bool]) {
    match formula {
        Formula::Any(parts) => parts
            .iter()
            .for_each(|part| mark_failures_that_meet(part, quest, marked)),
        Formula::Literal(Literal {
            atom: Atom::Mark(Variable::Step(of, step), mask),
            ..
        }) if *of == quest => marked[*step as usize] |= mask & FAILED != 0,
        _ => {}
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

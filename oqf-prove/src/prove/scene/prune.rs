//! Leaving out of a scene's quests what its question does not depend on.

use oqf::{Comparison, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Atom, Formula, Literal, Pack, Quest, Variable};
use crate::prove::world::World;

/// Drops what decides when the quest is offered, and returns its `unlock`.
pub fn keep_only_body<'w>(
    world: &World<'w>,
    index: u32,
    quest: &mut Quest<'w>,
) -> Option<Formula<'w>> {
    let (mut remembers, mut reads_streak) = (false, false);
    quest.each_step_literal(&mut |literal| {
        for &variable in literal.atom.variables() {
            reads_streak |= variable == Variable::Streak(index);
            remembers |= match variable {
                Variable::Flag(flag) => {
                    !world.rules.game_sets(flag) || world.rules.once.limits_flag(flag)
                }
                Variable::Reached(of, _)
                | Variable::Runs(of)
                | Variable::OutcomeRuns(of, _)
                | Variable::Streak(of) => of == index,
                _ => false,
            };
        }
    });
    // Later runs are like the first, unless something is carried over.
    quest.repeat &= remembers;
    quest.cooldown = quest.cooldown.filter(|_| reads_streak);
    quest.withdraw = false;
    quest.unlock.take()
}

/// The truth of a literal that reads game variables, when those are null.
pub fn truth_without_vars(literal: &Literal<'_>) -> Option<bool> {
    let vars = literal
        .atom
        .variables()
        .iter()
        .filter(|it| matches!(it, Variable::Var(_)));
    // Null is in no order with anything, and a step sees no parameter or flag that is null.
    let holds = match (&literal.atom, vars.count()) {
        (_, 0) => return None,
        (Atom::Pair(Comparison::Equal, _), 2) => true,
        (Atom::OneOf(_, values), _) => values.contains(&Value::Null),
        _ => false,
    };
    Some(holds != literal.negated)
}

pub fn read_vars_as_null(formula: &mut Formula<'_>) {
    *formula = formula.with_fixed(&mut truth_without_vars);
}

/// Locks for good the steps of other quests that lead to nothing that the scene reads.
pub fn silence_bystanders(pack: &mut Pack<'_>, focus: u32) {
    let mut read_flags = FxHashSet::default();
    let mut reads = FxHashMap::<_, Vec<(u32, u32)>>::default();
    let mut pending = Vec::new();
    for (index, quest) in (0..).zip(&pack.quests) {
        let mut note = |reader: Option<u32>, literal: &Literal<'_>| {
            for variable in literal.atom.variables() {
                match (*variable, reader) {
                    (Variable::Flag(flag), _) => _ = read_flags.insert(flag.to_owned()),
                    (Variable::Step(quest, step) | Variable::Count(quest, step), Some(reader)) => {
                        reads
                            .entry((index, reader))
                            .or_default()
                            .push((quest, step));
                    }
                    (Variable::Step(quest, step), None) => pending.push((quest, step)),
                    _ => {}
                }
            }
        };
        quest
            .unlock
            .iter()
            .for_each(|unlock| unlock.each_literal(&mut |literal| note(None, literal)));
        (0..)
            .zip(&quest.steps)
            .for_each(|(at, step)| step.each_literal(&mut |literal| note(Some(at), literal)));
    }
    for (index, quest) in (0..).zip(&pack.quests) {
        let writes = |reward: &u32| {
            quest.rewards[*reward as usize]
                .sets()
                .as_ref()
                .is_some_and(|(flag, _)| read_flags.contains(*flag))
        };
        let matters = |step: &crate::ir::Step<'_>| {
            index == focus || step.outcome.is_some() || step.grants.iter().any(writes)
        };
        pending.extend(
            (0..)
                .zip(&quest.steps)
                .filter(|(_, step)| matters(step))
                .map(|(at, _)| (index, at)),
        );
    }
    let mut kept = FxHashSet::default();
    while let Some(step) = pending.pop() {
        if kept.insert(step) {
            pending.extend(reads.remove(&step).unwrap_or_default());
        }
    }
    for (index, quest) in (0..).zip(&mut pack.quests) {
        (0..)
            .zip(&mut quest.steps)
            .filter(|(at, _)| !kept.contains(&(index, *at)))
            .for_each(|(_, step)| step.silence());
    }
}

//! Conditions, as they read to a game that helps.

use oqf::engine::FARTHEST;
use rustc_hash::FxHashMap;

use crate::ir::{Formula, Literal, Variable};
use crate::prove::logic::{Satisfied, satisfy};
use crate::prove::search::holds_at;
use crate::prove::work::Work;
use crate::prove::world::*;

/// What looking for values that meet one condition may cost.
const VALUATION_BUDGET: u64 = 20_000;

/// The formula as it reads while the game does what it can to meet it.
pub fn willing<'w>(world: &World<'w>, formula: &Formula<'w>, reader: Option<u32>) -> Formula<'w> {
    let at_will = |literal: &Literal<'w>| {
        let variables = literal.atom.variables();
        world.is_up_to_game(literal)
            && variables.iter().all(|&variable| match variable {
                Variable::Flag(flag) => world.rules.game_rules(flag),
                Variable::Time(_) => variables.len() == 1 && !is_absolute(variable),
                _ => true,
            })
    };
    let in_the_end = |literal: &Literal<'w>| match literal.atom.variables() {
        [variable] if is_absolute(*variable) => Some(holds_at(literal, FARTHEST)),
        _ => None,
    };
    let formula = formula.with_fixed(&mut |literal| {
        in_the_end(literal).or(is_matched_at_will(world, formula, literal, reader).then_some(true))
    });
    let wanted: Vec<_> = formula
        .literals()
        .into_iter()
        .filter(|it| at_will(it))
        .cloned()
        .map(Formula::Literal)
        .collect();
    if wanted.is_empty() {
        return formula;
    }
    let attempts = [
        Formula::All(wanted),
        formula.with_fixed(&mut |it| (!at_will(it)).then_some(true)),
    ];
    let valuation = attempts.iter().find_map(|it| {
        match satisfy(world.pack, it, &mut Work::new(VALUATION_BUDGET)) {
            Satisfied::By(valuation) => Some(valuation.into_iter().collect::<FxHashMap<_, _>>()),
            _ => None,
        }
    });
    let valuation = valuation.unwrap_or_default();
    formula.with_fixed(&mut |literal| {
        let is_set = literal
            .atom
            .variables()
            .iter()
            .all(|variable| valuation.contains_key(variable));
        at_will(literal).then(|| is_set && literal.holds(|variable| valuation[&variable].clone()))
    })
}

/// A game variable that a formula reads only once can be put on either side of any of the pack's numbers.
fn is_matched_at_will(
    world: &World<'_>,
    formula: &Formula<'_>,
    literal: &Literal<'_>,
    reader: Option<u32>,
) -> bool {
    let is_number = |variable| match variable {
        Variable::Count(..)
        | Variable::Runs(_)
        | Variable::OutcomeRuns(..)
        | Variable::Streak(_) => true,
        Variable::Param(quest, param) => {
            reader == Some(quest)
                && world.quest(quest).params[param as usize].kind == oqf::ParamType::Number
        }
        _ => false,
    };
    let is_free = |variable| {
        let reads = formula
            .literals()
            .into_iter()
            .flat_map(|it| it.atom.variables());
        matches!(variable, Variable::Var(_))
            && world.control(variable) == Control::Game
            && reads.filter(|&&it| it == variable).count() == 1
    };
    let [left, right] = *literal.atom.variables() else {
        return false;
    };
    (is_number(right) && is_free(left)) || (is_number(left) && is_free(right))
}

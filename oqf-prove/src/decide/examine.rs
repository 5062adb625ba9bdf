//! What one slice says about whether play can lose a goal.

use super::{Facts, Obstacle};
use crate::refute::exclusions::killers;
use crate::refute::invariants::{self, Rest};
use crate::refute::search::{self, Losses, Stop};
use crate::semantics::*;
use crate::settings::Method;
use crate::slice::{Gap, Slice};

/// A script pursues at most this many of the things that a hint blames.
const MOST_HARMS: usize = 24;

/// In the slice's own terms.
#[derive(Clone, Debug)]
pub enum Examined {
    /// No play loses it, given that these variables outside are ensured.
    Never(Method, Vec<Var>),
    Suspected {
        /// From the search: a play that may lose it, and whether it surely does if it can be played.
        script: Option<(Script, bool)>,
        /// From the invariants: what may have happened in a state that has lost it.
        harms: Option<Vec<Test>>,
        obstacle: Option<Obstacle>,
    },
}

/// Takes the slice's system. Unless `is_thorough`, the search is a short one.
pub fn examine(facts: &Facts<'_>, slice: &mut Slice<'_>, is_thorough: bool) -> Examined {
    let allowance = if is_thorough {
        u64::MAX
    } else {
        facts.tuning.quick_search
    };
    facts
        .examined
        .get(facts.tuning, slice, allowance, |system, slice| {
            afresh(facts, system, slice, allowance)
        })
}

fn afresh(facts: &Facts<'_>, system: &Indexed, slice: &Slice<'_>, allowance: u64) -> Examined {
    // The invariants take the model's amounts to be all that there are.
    let has_amounts = !matches!(slice.gap, Some(Gap::Amounts(_)));
    let rest = (has_amounts && facts.tuning.uses(Method::Invariants))
        .then(|| invariants::can_rest(system, &slice.query, &mut facts.work(system)));
    let harms = match rest {
        Some(Rest::Never { assumed }) => return Examined::Never(Method::Invariants, assumed),
        Some(Rest::Maybe { harms }) => Some(harms),
        Some(Rest::OutOfBudget) | None => None,
    };
    // A short search of a large slice would not get far.
    let allowance = if allowance < 2 * system.transitions.len() as u64 {
        0
    } else {
        allowance
    };
    let search = || match allowance {
        0 => Losses::Stopped(Stop::Budget),
        _ => search::losses(
            &facts.search(system, slice, None),
            &mut facts.work(system).share(allowance),
        ),
    };
    let (script, obstacle) = match (facts.tuning.uses(Method::Search).then(search), slice.gap) {
        (Some(Losses::Never(assumed)), None) => return Examined::Never(Method::Search, assumed),
        (Some(Losses::Never(_)), gap) => (None, gap.map(Obstacle::Gap)),
        (Some(Losses::Suspected { script, is_sure }), gap) => {
            (Some((script, is_sure)), gap.map(Obstacle::Gap))
        }
        (Some(Losses::Stopped(stop)), _) if allowance == u64::MAX => {
            (None, Some(Obstacle::of_stop(stop, slice)))
        }
        (Some(Losses::Stopped(stop)), _) => (None, Some(Obstacle::Stopped(stop))),
        (None, _) => (None, Some(Obstacle::Off(Method::Search))),
    };
    Examined::Suspected {
        script,
        harms,
        obstacle,
    }
}

/// Whether a thorough search may get further than a short one did.
pub fn was_cut_short(obstacle: Option<Obstacle>) -> bool {
    obstacle == Some(Obstacle::Stopped(Stop::Budget))
}

/// Scripts that bring the harms about, in the relaxation's order: once the scope holds, and before it does.
pub fn scripts(facts: &Facts<'_>, harms: impl Iterator<Item = Test>, scope: &Guard) -> Vec<Script> {
    let (system, relaxation) = (&facts.model.system, &facts.relaxation);
    let for_good = |harm: Test| {
        if !harm.passes(system.variable(harm.var).initial) {
            return Some(harm);
        }
        // That something never comes about is settled by whatever rules it out.
        let killer = relaxation.first(killers(system, harm.negated()))?;
        let effect = system
            .effects(killer)
            .iter()
            .find(|it| it.var == harm.var)?;
        Some(Test::within(harm.var, effect.op.results()))
    };
    let is_param = |test: &Test| {
        matches!(
            facts.model.meaning(test.var),
            Meaning::Path(crate::ir::Variable::Param(..))
        )
    };
    let (params, mut harms): (Vec<_>, Vec<_>) = harms.filter_map(for_good).partition(is_param);
    // Parameters are fixed by the offer, so they are bound first.
    let binding = |test: Test| {
        system
            .writers
            .of(test.var)
            .iter()
            .find_map(|&write| match system.op(write) {
                Op::Copy(var) => Some(Node::Test(Test { var, ..test })),
                _ => None,
            })
    };
    let bind = Vec::from_iter(
        (!params.is_empty()).then(|| Act::Pursue(params.into_iter().filter_map(binding).collect())),
    );
    harms.sort_by_cached_key(|&harm| relaxation.test_rank(system, harm));
    let harms = Vec::from_iter(
        harms
            .into_iter()
            .take(MOST_HARMS)
            .map(|it| Act::Pursue(vec![Node::Test(it)])),
    );
    let enter = [Act::Pursue(scope.to_vec())];
    let mut orders = vec![[&bind[..], &enter, &harms].concat()];
    orders.extend(
        (!scope.is_empty() && !harms.is_empty()).then(|| [&bind[..], &harms, &enter].concat()),
    );
    orders
        .into_iter()
        .map(|acts| Script {
            acts,
            is_opening: false,
        })
        .collect()
}

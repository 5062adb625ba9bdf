//! Showing, with no search, that a loaded game can do again whatever its save could have done.
//!
//! Take any play of the old version from a save to a goal. The loaded game *replays* it: it goes through
//! the rules and inputs that fired, in order, and makes the counterpart of each useful one fire, unless
//! that has fired already. It sends nothing else of that play, and lets no time pass. A count or a game
//! variable that a guard lacks is got on the spot, by sending as much as it takes.
//!
//! What is sent is heard by other quests too, so the loaded game may run ahead of the old play. Two
//! things make the replay succeed all the same, by induction on the old play:
//!
//! 1. Each guard follows from its old one ([`plan`]). A test in it is *carried*: the old test implies it
//!    at loading, and whatever made the old test pass later has a counterpart that is replayed, and makes
//!    this one pass. Or else it can be got on the spot.
//! 2. Nothing that the replay sets off takes away a test that is still needed ([`threats`]).
//!
//! This is the causal-link argument of partial-order planning. It takes time in proportion to the pack,
//! but covers only rules that fire once, and need no waiting. A goal that it does not clear is searched.

mod plan;
mod threats;

use rustc_hash::FxHashSet;

use super::link::Link;
use crate::semantics::*;
use plan::Plans;
pub use plan::setter;
use threats::Threats;

/// Goals that fail together are tried one by one, until this many times all the plans have been checked.
const RETRIES: usize = 4;

/// For each goal, as the tests of which one is to pass in the old version and in the new: whether every
/// save that can meet the former can meet the latter once loaded.
pub fn clears(link: &Link<'_>, goals: &[[&[Test]; 2]]) -> Vec<bool> {
    let mut plans = Plans::new(link);
    let roots = Vec::from_iter(
        goals
            .iter()
            .map(|&[before, after]| plans.for_goal(before, after)),
    );
    let users = Lists::new(plans.all.len(), |add| {
        (0..)
            .zip(&plans.all)
            .for_each(|(user, plan)| plan.uses.iter().for_each(|&it| add(it, user)));
    });
    let spread = |mut pending: Vec<u32>| {
        let mut failed = vec![false; plans.all.len()];
        while let Some(plan) = pending.pop() {
            if !std::mem::replace(&mut failed[plan as usize], true) {
                pending.extend(users.of(plan));
            }
        }
        failed
    };
    let holds = |roots: &Option<Vec<u32>>, failed: &[bool]| {
        roots
            .as_ref()
            .is_some_and(|it| it.iter().all(|&it| !failed[it as usize]))
    };
    let unsound = spread(
        (0..)
            .zip(&plans.all)
            .filter(|it| !it.1.is_sound)
            .map(|it| it.0)
            .collect(),
    );
    let cone = |mut pending: Vec<u32>| {
        let (mut cone, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(plan) = pending.pop() {
            if seen.insert(plan) {
                cone.push(plan);
                pending.extend(&plans.all[plan as usize].uses);
            }
        }
        cone
    };
    // With all goals taken together, more is sent than any one of them needs, which only adds threats.
    let all = cone(
        roots
            .iter()
            .filter(|it| holds(it, &unsound))
            .flatten()
            .flatten()
            .copied()
            .collect(),
    );
    let threats = Threats::new(&plans, &all);
    let threatened = Vec::from_iter(all.iter().copied().filter(|&it| !threats.spare(it)));
    let (failed, mut left) = (spread(threatened.clone()), RETRIES * plans.all.len());
    let threatened = FxHashSet::from_iter(threatened);
    let mut is_clear = |roots: &Option<Vec<u32>>| {
        if !holds(roots, &unsound) || holds(roots, &failed) || left == 0 {
            return holds(roots, &unsound) && holds(roots, &failed);
        }
        let own = cone(roots.iter().flatten().copied().collect());
        left = left.saturating_sub(own.len());
        let threats = Threats::new(&plans, &own);
        own.iter()
            .all(|plan| !threatened.contains(plan) || threats.spare(*plan))
    };
    roots.iter().map(&mut is_clear).collect()
}

/// Calls `visit` with a transition and each reaction that is sure to follow it.
fn with_sure_reactions(system: &Indexed, id: Id, visit: &mut impl FnMut(Id)) {
    visit(id);
    for &child in system
        .children
        .of(id)
        .iter()
        .filter(|&&it| system.guard(it).is_empty())
    {
        with_sure_reactions(system, child, visit);
    }
}

/// Whether `is_so` of each value that a variable can have after a transition and its reactions.
fn leaves(system: &Indexed, id: Id, var: Var, is_so: impl Fn(i64) -> bool) -> bool {
    let (values, mut ops, mut sure) = (system.variable(var).values, Vec::new(), Vec::new());
    with_sure_reactions(system, id, &mut |id| {
        sure.push(id);
        ops.extend(
            system
                .effects(id)
                .iter()
                .filter(|it| it.var == var)
                .map(|it| it.op),
        );
    });
    let may_follow = |writer: Id| {
        let mut ancestors = vec![writer];
        while let Some(at) = ancestors.pop() {
            if at == id {
                return true;
            }
            ancestors.extend(system.parents.of(at));
        }
        false
    };
    if ops.is_empty()
        || system
            .writers
            .of(var)
            .iter()
            .any(|it| !sure.contains(&it.by) && may_follow(it.by))
    {
        return false;
    }
    let apply = |value: i64, op: &Op| match *op {
        Op::Move(from, to) => Some(if from.contains(value) { to } else { value }),
        _ => None,
    };
    let is_possible = |&value: &i64| {
        guard::required(system.guard(id)).all(|it| it.var != var || it.passes(value))
    };
    let is_few = values.lo.abs_diff(values.hi) < u64::from(u16::MAX);
    is_few
        && (values.lo..=values.hi)
            .filter(is_possible)
            .all(|value| ops.iter().try_fold(value, apply).is_some_and(&is_so))
}

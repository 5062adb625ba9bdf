//! Giving each variable of a slice only the values that the slice can tell apart.
//!
//! - Values of a scalar that lie between the same edges of tests become one value.
//! - A number that only rises, or is reset, stops at the highest edge: all above it are alike.
//! - A counter that the pack lowers stops that much higher: from there, it never comes below an edge. If the
//!   pack can lower it without end, that is exact only where the game can put it back at will.
//! - A count is *private* if the inputs that raise it are unlimited and do nothing else. Then nothing can
//!   tell how many of them it took, so the count goes from edge to edge, one input at a time.

use super::{Gap, Origin, Slice};
use crate::semantics::*;

#[derive(Clone, Default)]
struct Usage {
    edges: Vec<i64>,
    is_copied: bool,
    is_paired: bool,
    falls: bool,
    /// All that the pack can take from it, if each transition fires once.
    drop: i64,
    drops_for_ever: bool,
    rises_for_ever: bool,
    is_refilled: bool,
    is_shared: bool,
    takes_amounts: bool,
}

pub(super) fn compress<'a>(model: &Model<'a>, slice: &mut Slice<'a>, has_several_quests: bool) {
    let usages = usages(model, slice);
    for (var, mut usage) in (0..).zip(usages) {
        let (Origin::Var { var: source, cuts }, variable) = (
            &mut slice.origins[var as usize],
            &mut slice.system.variables[var as usize],
        ) else {
            continue;
        };
        usage
            .edges
            .retain(|&edge| variable.values.lo < edge && edge <= variable.values.hi);
        usage.edges.push(variable.values.lo);
        usage.edges.sort_unstable();
        usage.edges.dedup();
        let is_rising = variable.kind == Kind::Whole && !usage.falls && !usage.is_paired;
        let is_ample =
            variable.kind == Kind::Counter && (!usage.drops_for_ever || usage.is_refilled);
        let is_private = is_rising && !usage.is_shared && !usage.is_copied;
        let is_short = match variable.kind {
            Kind::Scalar => has_several_quests && model.narrow_params.binary_search(source).is_ok(),
            _ => !is_private && model.coarse_counts.binary_search(source).is_ok(),
        };
        if is_short {
            let owner = model.system.variable(*source).owner;
            slice.gap = Some(if owner == WORLD {
                Gap::Amounts(*source)
            } else {
                Gap::Parameter(owner)
            });
        }
        if variable.kind == Kind::Counter
            && !is_ample
            && usage.rises_for_ever
            && variable.values.hi == oqf::engine::MOST
        {
            slice.unbounded = Some(*source);
            slice.gap = slice
                .gap
                .or(usage.takes_amounts.then_some(Gap::Unbounded(*source)));
        }
        if usage.is_paired {
            slice.scalars.0.extend(
                model
                    .scalars
                    .0
                    .get(source)
                    .map(|values| (var, values.clone())),
            );
            if !matches!(variable.kind, Kind::Whole | Kind::Counter)
                || usage.takes_amounts && variable.values.hi >= u32::MAX.into()
            {
                slice.gap = slice.gap.or(Some(Gap::Pair([*source; 2])));
            }
        } else if is_private || variable.kind == Kind::Scalar && !usage.is_copied {
            variable.initial = class(&usage.edges, variable.initial);
            variable.values = Range::new(0, usage.edges.len() as i64 - 1);
            usage
                .edges
                .extend(model.system.variable(*source).values.hi.checked_add(1));
            *cuts = Some(usage.edges);
        } else if is_rising || is_ample {
            variable.values.hi = usage.edges[usage.edges.len() - 1]
                .saturating_add(usage.drop)
                .min(variable.values.hi);
            variable.initial = variable.initial.min(variable.values.hi);
        }
    }
    renumber(slice);
}

pub(super) fn class(cuts: &[i64], value: i64) -> i64 {
    cuts.partition_point(|&cut| cut <= value) as i64 - 1
}

fn usages(model: &Model<'_>, slice: &Slice<'_>) -> Vec<Usage> {
    let (system, query) = (&slice.system, &slice.query);
    let mut usages = vec![Usage::default(); system.variables.len()];
    for node in system
        .nodes
        .iter()
        .chain(&query.scope)
        .chain(query.holds.iter().flatten())
    {
        match node {
            Node::Test(test)
                if matches!(
                    system.variable(test.var).kind,
                    Kind::Whole | Kind::Counter | Kind::Scalar
                ) =>
            {
                usages[test.var as usize].edges.extend(test.edges());
            }
            Node::Pair(pair) => pair
                .sides
                .iter()
                .for_each(|&var| usages[var as usize].is_paired = true),
            _ => {}
        }
    }
    let mut children = vec![0; system.transitions.len()];
    system
        .links
        .iter()
        .for_each(|link| children[link.0 as usize] += 1);
    let mut is_private: Vec<bool> = system
        .transitions
        .iter()
        .map(|it| it.trigger == Trigger::Reaction)
        .collect();
    for &(parent, child) in &system.links {
        is_private[child as usize] &= system.transition(parent).trigger == Trigger::Input
            && children[parent as usize] == 1
            && children[child as usize] == 0
            && system.guard(parent).is_empty()
            && system.effects(parent).is_empty();
    }
    for id in system.ids() {
        for &Effect { var, op } in system.effects(id) {
            let usage = &mut usages[var as usize];
            let is_limited = || {
                model
                    .system
                    .most_firings(slice.sources[id as usize])
                    .is_some()
                    || system
                        .effects(id)
                        .iter()
                        .any(|it| it.op == Op::AddAmount && it.var != var)
            };
            usage.rises_for_ever |=
                system.variable(var).kind == Kind::Counter && op.raises() && !is_limited();
            match op {
                Op::Add(1) | Op::AddAmount => {
                    usage.is_shared |= !is_private[id as usize]
                        || system
                            .effects(id)
                            .iter()
                            .filter(|it| it.op.raises())
                            .count()
                            > 1;
                    usage.takes_amounts |= op == Op::AddAmount;
                    usage.is_refilled |=
                        system.transition(id).role == Role::Supplies && system.guard(id).is_empty();
                }
                Op::Add(amount @ ..=0) => {
                    let times = model.system.most_firings(slice.sources[id as usize]);
                    usage.drop = usage
                        .drop
                        .saturating_sub(amount.saturating_mul(times.unwrap_or(1)));
                    (usage.falls, usage.drops_for_ever) =
                        (true, usage.drops_for_ever || amount < 0 && times.is_none());
                }
                Op::Add(_) => usage.is_shared = true,
                Op::TakeAmount => usage.takes_amounts = true,
                Op::Move(_, to) => usage
                    .edges
                    .extend((system.variable(var).kind == Kind::Whole).then_some(to)),
                Op::Copy(source) => {
                    usage.is_copied = true;
                    usages[source as usize].is_copied = true;
                }
                Op::Choose(_) => usage.falls = true,
            }
        }
    }
    usages
}

fn renumber(slice: &mut Slice<'_>) {
    let Slice {
        system,
        query,
        origins,
        ..
    } = slice;
    let cuts = |var: Var| match &origins[var as usize] {
        Origin::Var { cuts, .. } => cuts.as_deref(),
        Origin::Outside(_) => None,
    };
    let classes = |cuts, range: Range| Range::new(class(cuts, range.lo), class(cuts, range.hi));
    for node in system
        .nodes
        .iter_mut()
        .chain(&mut query.scope)
        .chain(query.holds.iter_mut().flatten())
    {
        if let Node::Test(test) = node
            && let Some(cuts) = cuts(test.var)
        {
            test.range = classes(cuts, test.range);
        }
    }
    for Effect { var, op } in &mut system.effects {
        let top = system.variables[*var as usize].values.hi;
        *op = match (*op, cuts(*var)) {
            (Op::Move(from, to), Some(cuts)) => Op::Move(from, class(cuts, to)),
            (Op::Move(from, to), None) => Op::Move(from, to.min(top)),
            (Op::Choose(values), Some(cuts)) => Op::Choose(classes(cuts, values)),
            (Op::AddAmount, Some(_)) if top <= 1 => Op::Add(1),
            (op, _) => op,
        };
    }
}

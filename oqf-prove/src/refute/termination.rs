//! Which transitions can change anything only finitely often.
//!
//! Start with those that may fire, and strike one out if, given that those struck out before it have
//! stopped for good:
//!
//! - it uses up a test of its guard, which nothing left can make pass again; or
//! - it can only fire again after one of some others, and uses up for good what each of those needs; or
//! - it is a reaction, and no parent of its is left; or
//! - it only raises numbers that stop at a ceiling, and that nothing left lowers; or
//! - it loses a race for a counter that nothing left lowers but the game; or
//! - it undoes a move when a condition stops holding, and nothing left changes that condition.
//!
//! Each then stops for good too. The order of striking out is a lexicographic ranking function.

use crate::semantics::*;

/// Why a transition stops.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    /// It was not among those that may fire, or what sets it off stops.
    Idle,
    /// It fires finitely often.
    Finite,
    /// It may go on firing, but changes nothing once its numbers are at their ceilings.
    Saturates,
    Endless,
}

/// The fate of each transition, in a play in which only those that `may_fire` do. With
/// `is_one_input`, nothing changes but by these transitions: no time passes.
pub fn fates(system: &Indexed, may_fire: impl Fn(Id) -> bool, is_one_input: bool) -> Vec<Fate> {
    let start = |id| {
        if may_fire(id) {
            Fate::Endless
        } else {
            Fate::Idle
        }
    };
    let mut fates: Vec<Fate> = system.ids().map(start).collect();
    let mut left: Vec<Id> = system.ids().filter(|&id| may_fire(id)).collect();
    loop {
        let before = left.len();
        left.retain(|&id| {
            fates[id as usize] = fate(system, &fates, id, is_one_input);
            fates[id as usize] == Fate::Endless
        });
        if left.len() == before {
            return fates;
        }
    }
}

fn fate(system: &Indexed, fates: &[Fate], id: Id, is_one_input: bool) -> Fate {
    let goes_on = |id: Id| fates[id as usize] == Fate::Endless;
    let (transition, guard, effects) =
        (system.transition(id), system.guard(id), system.effects(id));
    if transition.trigger == Trigger::Reaction
        && !system.parents.of(id).iter().any(|&it| goes_on(it))
    {
        return Fate::Idle;
    }
    let uses_up = |test: Test| {
        let values = system.variable(test.var).values;
        let leaves = |effect: &Effect| match effect.op {
            _ if effect.var != test.var => false,
            Op::Move(from, to) => {
                let passing = test.narrow(values).unwrap_or(from);
                !test.passes(to) && from.hull(passing) == from
            }
            Op::Add(1..) | Op::AddAmount => system.variable(test.var).kind == Kind::Allowance,
            _ => false,
        };
        effects.iter().any(leaves) && !system.achievers(test).any(goes_on)
    };
    let is_used_up = |test: Test| {
        let resets = |it: &Effect| {
            it.var == test.var && matches!(it.op, Op::Move(Range::ALL, to) if !test.passes(to))
        };
        effects.iter().any(resets) && !system.achievers(test).any(goes_on)
    };
    let starves = |test: Test| {
        let leaves = effects.iter().any(|it| {
            it.var == test.var
                && matches!(it.op, Op::Move(from, to) if from == test.range && !test.passes(to))
        });
        leaves
            && system
                .achievers(test)
                .filter(|&it| goes_on(it))
                .all(|it| guard::required(system.guard(it)).any(is_used_up))
    };
    if guard::required(guard).any(uses_up)
        || effects.len() > 1 && guard::required(guard).any(starves)
    {
        return Fate::Finite;
    }
    if transition.role == Role::LosesRace {
        let lowers = |write: &Write| {
            goes_on(write.by) && matches!(system.op(*write), Op::Add(..0) | Op::Move(..))
        };
        let mut counters =
            guard::tests(guard).filter(|test| system.variable(test.var).kind == Kind::Counter);
        // Within one input, it takes its own count below what it needs.
        if is_one_input || !counters.any(|test| system.writers.of(test.var).iter().any(lowers)) {
            return Fate::Idle;
        }
    }
    if is_one_input && transition.role == Role::Undoes {
        let is_own = |var| transition.trigger == Trigger::Rule { unit: var };
        let is_fixed = |node: &Node| match *node {
            Node::Test(test) => {
                !is_own(test.var)
                    && ![test, test.negated()]
                        .into_iter()
                        .any(|it| system.achievers(it).any(goes_on))
            }
            Node::Pair(pair) => pair
                .sides
                .iter()
                .all(|&var| !system.writers.of(var).iter().any(|write| goes_on(write.by))),
            Node::AtLeast { .. } => true,
        };
        if guard[1..].iter().all(is_fixed) {
            return Fate::Finite;
        }
    }
    let saturates = |effect: &Effect| {
        let lowers = |write: &Write| goes_on(write.by) && !system.op(*write).raises();
        matches!(effect.op, Op::Add(1..) | Op::AddAmount)
            && system.variable(effect.var).values.hi < i64::MAX
            && !system.writers.of(effect.var).iter().any(lowers)
    };
    let mut lasting = effects
        .iter()
        .filter(|it| system.variable(it.var).kind != Kind::Transient)
        .peekable();
    match lasting.peek().is_some() && system.children.of(id).is_empty() && lasting.all(saturates) {
        true => Fate::Saturates,
        false => Fate::Endless,
    }
}

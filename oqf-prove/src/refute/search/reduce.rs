//! Two ways to visit fewer states, and still answer the same.
//!
//! **Dead variables.** A transition is *retired* once a test that it requires can never pass again. A
//! variable that only retired transitions read is dead. Two states that differ only in dead variables
//! fire the same transitions for ever after, so they are one state to the search.
//!
//! **Partial-order reduction.** An input is *eager* if all that it does is finish a
//! [patient](Kind::Step) step, and all that reads that step is the `unlock` of other patient steps,
//! whose inputs are private too. Sending it early changes nothing that anything else can see: those
//! steps only begin to wait sooner, for inputs that did nothing until then. And a play that has put it
//! off can always catch up, since a patient step cannot fail. So where an eager input can be sent, the
//! search tries nothing else.

use crate::semantics::*;
use crate::slice::Query;

pub struct Reductions {
    /// By transition: required tests, each as its variable and a mask of the values at which it is dead.
    retirements: Lists<(Var, u64)>,
    /// By transition: what it reads.
    reads: Lists<Var>,
    always_live: Vec<bool>,
    /// Each eager input, and the state of its step.
    eager: Vec<(Id, Var)>,
}

impl Reductions {
    pub fn of(system: &Indexed, query: &Query, is_on: bool) -> Self {
        let mut always_live = vec![!is_on; system.variables.len()];
        for guard in [&query.scope, query.holds.as_deref().unwrap_or_default()] {
            guard::each_var(guard, |var| always_live[var as usize] = true);
        }
        let mut retirements = Vec::new();
        for id in system.ids() {
            for test in guard::required(system.guard(id)) {
                let values = system.variable(test.var).values;
                let few = (0..=values.hi.min(63)).filter(|_| values.lo == 0 && values.hi < 64);
                let mask = few
                    .filter(|&it| system.is_dead(test, it))
                    .fold(0, |mask, it| mask | 1 << it);
                retirements.extend((mask != 0).then_some((id, (test.var, mask))));
            }
        }
        let count = system.transitions.len();
        Self {
            retirements: Lists::new(count, |add| {
                retirements.iter().for_each(|it| add(it.0, it.1))
            }),
            reads: Lists::new(count, |add| {
                for id in system.ids() {
                    guard::each_var(system.guard(id), |var| add(id, var));
                    for effect in system.effects(id) {
                        if let Op::Copy(source) = effect.op {
                            add(id, source);
                        }
                    }
                }
            }),
            eager: system
                .vars()
                .filter_map(|var| Some((eager_input(system, &always_live, var)?, var)))
                .collect(),
            always_live,
        }
    }

    /// By variable: whether it can still make a difference.
    pub fn live(&self, system: &System, values: &[i64]) -> Vec<bool> {
        let mut live = self.always_live.clone();
        for id in system.ids() {
            if !self
                .retirements
                .of(id)
                .iter()
                .any(|&(var, mask)| mask >> values[var as usize] & 1 == 1)
            {
                self.reads
                    .of(id)
                    .iter()
                    .for_each(|&var| live[var as usize] = true);
            }
        }
        live
    }

    pub fn eager(&self, values: &[i64]) -> Option<Id> {
        self.eager
            .iter()
            .find(|it| values[it.1 as usize] == ACTIVE)
            .map(|it| it.0)
    }
}

fn unit(system: &Indexed, id: Id) -> Option<Var> {
    match system.transition(id).trigger {
        Trigger::Rule { unit } => Some(unit),
        _ => None,
    }
}

/// For a patient step that others read only for being done, and whose count is private: its listener.
fn quiet_listener(system: &Indexed, watched: &[bool], step: Var) -> Option<Id> {
    if system.variable(step).kind != (Kind::Step { is_patient: true }) || watched[step as usize] {
        return None;
    }
    let others = || {
        system
            .readers
            .of(step)
            .iter()
            .copied()
            .filter(|&it| unit(system, it) != Some(step))
    };
    let listener = others().find(|&it| system.guard(it) == [Node::Test(Test::is(step, ACTIVE))])?;
    let &[
        Effect {
            var: count,
            op: Op::Add(1),
        },
    ] = system.effects(listener)
    else {
        return None;
    };
    let is_private = |&input: &Id| {
        system.transition(input).trigger == Trigger::Input
            && system.guard(input).is_empty()
            && system.effects(input).is_empty()
            && system.children.of(input).len() == 1
    };
    let reads_done = |id: Id| {
        let is_other = |node: &Node| matches!(node, Node::Test(it) if it.var == step && it.range != Range::only(DONE));
        id == listener || !system.guard(id).iter().any(is_other)
    };
    let is_quiet = others().all(reads_done)
        && system.parents.of(listener).iter().all(is_private)
        && !watched[count as usize]
        && system
            .readers
            .of(count)
            .iter()
            .all(|&it| unit(system, it) == Some(step));
    is_quiet.then_some(listener)
}

fn eager_input(system: &Indexed, watched: &[bool], step: Var) -> Option<Id> {
    let listener = quiet_listener(system, watched, step)?;
    let is_unseen = |&id: &Id| match unit(system, id) {
        Some(unit) if unit == step => {
            system.effects(id).len() == 1 && system.children.of(id).is_empty()
        }
        Some(unit) => quiet_listener(system, watched, unit).is_some(),
        None => id == listener,
    };
    let finishes = system.achievers(Test::is(step, DONE)).next().is_some();
    let is_eager = finishes && system.readers.of(step).iter().all(is_unseen);
    system
        .parents
        .of(listener)
        .first()
        .copied()
        .filter(|_| is_eager)
}

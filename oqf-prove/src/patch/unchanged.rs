//! The variables that no change can affect.
//!
//! A variable is *changed* if loading alters it, or if what writes it differs: in its guard, in what it
//! writes, or in what sets it off. It is *affected* if it is changed, or something that writes it reads
//! an affected variable. The rest form the same closed system in both versions, so whatever play does to
//! them in one, the same play does in the other.

use super::goals::Goal;
use super::link::{Link, Source};
use crate::semantics::*;
use crate::slice;

struct Comparer<'c> {
    link: &'c Link<'c>,
    /// By new transition: the old one that it was found to fire with.
    twins: Vec<Option<Id>>,
}

/// By variable of the new model.
pub fn affected(link: &Link<'_>) -> Vec<bool> {
    let (system, have_moved) = (&link.new.system, !link.names.quests.keeps_order());
    let mut comparer = Comparer {
        link,
        twins: vec![None; system.transitions.len()],
    };
    let mut vars = Vec::from_iter(system.vars().filter(|&var| !comparer.is_same_var(var)));
    let mut ids = Vec::from_iter(
        link.new
            .quests()
            .filter(|&it| is_reordered(link, it, have_moved))
            .flat_map(|it| link.new.transitions_of(it)),
    );
    let copies = |id| {
        system.effects(id).iter().filter_map(|it| {
            if let Op::Copy(from) = it.op {
                Some((from, it.var))
            } else {
                None
            }
        })
    };
    let copies = Lists::new(system.variables.len(), |add| {
        system.ids().flat_map(copies).for_each(|it| add(it.0, it.1))
    });
    let (mut affected, mut reached) = (
        vec![false; system.variables.len()],
        vec![false; system.transitions.len()],
    );
    loop {
        if let Some(var) = vars.pop() {
            if !std::mem::replace(&mut affected[var as usize], true) {
                ids.extend(system.readers.of(var));
                vars.extend(copies.of(var));
            }
        } else if let Some(id) = ids.pop() {
            if !std::mem::replace(&mut reached[id as usize], true) {
                vars.extend(system.effects(id).iter().map(|it| it.var));
                ids.extend(system.children.of(id));
            }
        } else {
            return affected;
        }
    }
}

/// Whether a goal asks the same of both versions, and only of what is unaffected.
pub fn is_unaffected(link: &Link<'_>, affected: &[bool], goal: &Goal) -> bool {
    let Some(before) = goal.before.as_ref().filter(|_| !goal.is_gain()) else {
        return false;
    };
    let is_kept = |was: &Test| {
        goal.after
            .tests
            .iter()
            .any(|&it| !affected[it.var as usize] && link.implies(*was, it))
    };
    let same_cause = |&was: &u32| {
        let causes = goal.after.events.iter().flat_map(|&it| link.new.causes(it));
        let (old, new) = (&link.old.system, &link.new.system);
        // Each thing that the old cause writes, one of the new causes writes in the same way.
        causes.into_iter().any(|&is| {
            old.effects(was).len() == new.effects(is).len()
                && old
                    .effects(was)
                    .iter()
                    .zip(new.effects(is))
                    .all(|(was, is)| {
                        !affected[is.var as usize]
                            && link.origin(is.var) == Some(was.var)
                            && was.op == is.op
                    })
        })
    };
    before.tests.iter().all(is_kept)
        && before
            .events
            .iter()
            .flat_map(|&it| link.old.causes(it))
            .all(same_cause)
}

/// Whether a pass takes a quest's rules in another order, among themselves or with those that it reads.
fn is_reordered(link: &Link<'_>, quest: u32, have_moved: bool) -> bool {
    let Link {
        old, new, names, ..
    } = *link;
    let (Some(former), parts) = (names.quests.before(quest), names.parts(quest)) else {
        return false;
    };
    let keeps_grants = |(at, step): (u32, &crate::ir::Step<'_>)| {
        let was = parts
            .steps
            .before(at)
            .map_or(&[][..], |it| &old.step(former, it).grants);
        let places = step.grants.iter().filter_map(|&it| {
            was.iter()
                .position(|&was| parts.rewards.after(was) == Some(it))
        });
        places.is_sorted()
    };
    let mut keeps_order = parts.steps.keeps_order()
        && parts.rewards.keeps_order()
        && (0..).zip(&new.quest(quest).steps).all(keeps_grants);
    if have_moved {
        for id in new.transitions_of(quest) {
            guard::each_var(new.system.guard(id), |var| {
                let is_kept = |other| {
                    names
                        .quests
                        .before(other)
                        .is_none_or(|was| was.cmp(&former) == other.cmp(&quest))
                };
                keeps_order &= slice::owners(&new.system, var).all(is_kept);
            });
        }
    }
    !keeps_order
}

impl Comparer<'_> {
    fn is_twin(&self, old: Var, new: Var) -> bool {
        *self.link.source(new) == Source::Same(old)
    }

    fn is_same_var(&mut self, var: Var) -> bool {
        let (old, new) = (&self.link.old.system, &self.link.new.system);
        let Some(former) = self.link.origin(var).filter(|&it| self.is_twin(it, var)) else {
            return false;
        };
        let (was, is) = (old.variable(former), new.variable(var));
        let (before, after) = (old.writers.of(former), new.writers.of(var));
        let is_input = |id| new.transition(id).trigger == Trigger::Input;
        let mut is_same = |was: Write, is: Write| {
            let writes_alike = match (old.op(was), new.op(is)) {
                (Op::Copy(was), Op::Copy(is)) => self.is_twin(was, is),
                (was, is) => was == is,
            };
            writes_alike && self.fire_together(was.by, is.by)
        };
        // Only inputs have no order among themselves.
        (was.initial, was.values) == (is.initial, is.values)
            && before.len() == after.len()
            && before.iter().zip(after).all(|(&was, &is)| {
                is_same(was, is) || is_input(is.by) && before.iter().any(|&it| is_same(it, is))
            })
    }

    /// Whether two transitions fire at the same moments, as long as what they read is the same.
    fn fire_together(&mut self, was: Id, is: Id) -> bool {
        if self.twins[is as usize] == Some(was) {
            return true;
        }
        let (old, new) = (&self.link.old.system, &self.link.new.system);
        let has_same_trigger = match (old.transition(was).trigger, new.transition(is).trigger) {
            (Trigger::Rule { unit: before }, Trigger::Rule { unit: after }) => {
                self.is_twin(before, after)
            }
            (Trigger::Input, Trigger::Input) => self.link.input_after(was) == Some(is),
            (before, after) => before == after,
        };
        let is_same_node = |pair: (&Node, &Node)| match pair {
            (&Node::Test(was), &Node::Test(is)) => {
                self.is_twin(was.var, is.var) && Test { var: is.var, ..was } == is
            }
            (&Node::Pair(was), &Node::Pair(is)) => {
                (0..2).all(|at| self.is_twin(was.sides[at], is.sides[at]))
                    && Pair {
                        sides: is.sides,
                        ..was
                    } == is
            }
            (was, is) => was == is,
        };
        let (before, after) = (old.parents.of(was), new.parents.of(is));
        let is_same = has_same_trigger
            && old.guard(was).len() == new.guard(is).len()
            && old.guard(was).iter().zip(new.guard(is)).all(is_same_node)
            && before.len() == after.len()
            && before
                .iter()
                .zip(after)
                .all(|(&was, &is)| match self.link.input_after(was) {
                    Some(input) => after.contains(&input) && self.fire_together(was, input),
                    None => self.fire_together(was, is),
                });
        if is_same {
            self.twins[is as usize] = Some(was);
        }
        is_same
    }
}

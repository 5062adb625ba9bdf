//! Added content that a loaded game is no worse placed to get than the same play in the new version.
//!
//! Suppose that all which can affect the content is either new or [unaffected](super::unchanged). Then
//! the two games differ only in what the new rules did during that play. The loaded game can make up for
//! that, if each such rule waits only for what is still so at the save, or what the game can set again.

use rustc_hash::FxHashSet;

use super::goals::Goal;
use super::link::{Link, Source};
use super::replay::setter;
use crate::ir::Variable as Path;
use crate::semantics::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// The two games are the same once the loaded one has settled.
    Same,
    /// They are if the new version can replay its own play.
    IfReplayed,
    Unknown,
}

pub fn standing(link: &Link<'_>, affected: &[bool], goal: &Goal) -> Standing {
    let (model, system) = (link.new, &link.new.system);
    // Only these start from nothing in both games. A new tally of an old rule has missed its firings.
    let is_new = |var: Var| {
        let owner = system.variable(var).owner;
        let step = match model.meaning(var) {
            Meaning::Path(Path::Step(_, at) | Path::Count(_, at))
            | Meaning::FailCount(_, at)
            | Meaning::Heard(_, at) => Some(at),
            _ => None,
        };
        let is_added = |quest| {
            link.names.quests.before(quest).is_none()
                || step.is_some_and(|it| link.names.parts(quest).steps.before(it).is_none())
        };
        owner != WORLD && *link.source(var) == Source::Fresh && is_added(owner)
    };
    let in_scope = |test: Test| goal.while_open && test == Test::is(model.status(goal.quest), OPEN);
    // The old play cannot accept an added quest, so only its offer moves.
    let is_idle = |var: Var| {
        link.names
            .quests
            .before(system.variable(var).owner)
            .is_none()
    };
    let mut pending = Vec::from_iter(goal.after.tests.iter().map(|it| it.var));
    let (mut seen, mut standing) = (FxHashSet::default(), Standing::Same);
    while let Some(var) = pending.pop() {
        if !seen.insert(var) || !affected[var as usize] {
            continue;
        }
        if !is_new(var) {
            return Standing::Unknown;
        }
        let mut ids = Vec::from_iter(system.writers.of(var).iter().map(|it| it.by));
        while let Some(id) = ids.pop() {
            let (transition, guard) = (system.transition(id), system.guard(id));
            // What a new step has counted of an input that the game limits may never come again.
            if transition.trigger == Trigger::Input
                && transition.owner == WORLD
                && !guard.is_empty()
                && !is_idle(var)
            {
                return Standing::Unknown;
            }
            ids.extend(system.parents.of(id));
            guard::each_var(guard, |var| pending.push(var));
            pending.extend(system.effects(id).iter().filter_map(|it| {
                if let Op::Copy(from) = it.op {
                    Some(from)
                } else {
                    None
                }
            }));
            let Trigger::Rule { unit } = transition.trigger else {
                continue;
            };
            if !is_new(unit) || is_idle(unit) && unit != model.status(transition.owner) {
                continue;
            }
            // An offer that is withdrawn has no memory.
            let is_undone = system
                .writers
                .of(unit)
                .iter()
                .any(|it| system.transition(it.by).role == Role::Undoes)
                && is_idle(unit);
            for node in guard.iter().filter(|_| !is_undone) {
                match *node {
                    Node::Test(test)
                        if is_new(test.var)
                            && (test.var == unit || !is_idle(unit) || system.is_stable(test)) => {}
                    Node::Test(test)
                        if !is_new(test.var) && (system.is_stable(test) || in_scope(test)) => {}
                    Node::Test(test) if setter(system, test.var).is_some() => {
                        standing = Standing::IfReplayed
                    }
                    Node::AtLeast { .. } => {}
                    _ => return Standing::Unknown,
                }
            }
            // A step of an open quest has also counted inputs, which only a replay makes up for.
            standing = if is_idle(unit) {
                standing
            } else {
                Standing::IfReplayed
            };
        }
    }
    if goal.after.events.is_empty() {
        standing
    } else {
        Standing::Unknown
    }
}

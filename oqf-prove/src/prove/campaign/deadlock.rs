//! Tasks of a plan that would each have to come before the other.

use rustc_hash::FxHashSet;

use super::Campaign;
use super::plan::{Hold, Plan};
use crate::ir::{Atom, Variable};

/// For each task, those whose offers wait for it.
#[derive(Default)]
pub struct Waiters(Vec<Vec<usize>>);

impl Waiters {
    /// Takes in the tasks that are new since the last call, unless that makes a deadlock.
    pub fn admit(&mut self, campaign: &Campaign<'_, '_>, plan: &Plan<'_>) -> bool {
        let new = self.0.len()..plan.tasks.len();
        let sources = |task: usize| {
            plan.tasks[task]
                .offer
                .after
                .iter()
                .filter_map(|&it| plan.task(it))
        };
        self.0.resize(new.end, Vec::new());
        new.clone()
            .for_each(|task| sources(task).for_each(|source| self.0[source].push(task)));
        if !new
            .clone()
            .any(|task| self.waits_for_itself(campaign, plan, task))
        {
            return true;
        }
        new.clone()
            .rev()
            .flat_map(sources)
            .for_each(|source| _ = self.0[source].pop());
        self.0.truncate(new.start);
        false
    }

    /// Whether the task's offer has to come before a route that it waits for, however remotely.
    fn waits_for_itself(&self, campaign: &Campaign<'_, '_>, plan: &Plan<'_>, task: usize) -> bool {
        let held_by = |task: usize| {
            plan.tasks[task]
                .offer
                .before
                .iter()
                .filter_map(|it| spoiler(campaign, plan, it))
        };
        let (mut routes, mut seen): (Vec<usize>, _) =
            (held_by(task).collect(), FxHashSet::default());
        while let Some(route) = routes.pop() {
            if !seen.insert(route) {
                continue;
            }
            for &waiter in &self.0[route] {
                if waiter == task {
                    return true;
                }
                routes.extend(held_by(waiter).chain([waiter]));
            }
        }
        false
    }
}

/// The task that is held back, if its route would indeed spoil the literal.
fn spoiler(campaign: &Campaign<'_, '_>, plan: &Plan<'_>, hold: &Hold<'_>) -> Option<usize> {
    let task = plan.task(hold.quest)?;
    let run = plan.tasks[task].runs.last()?;
    let stop = run
        .body
        .local
        .stops
        .iter()
        .find(|stop| stop.route == run.route)?;
    let spoils = match hold.literal.atom {
        Atom::Mark(Variable::Reached(_, outcome), _) => stop.reached.contains(&outcome),
        Atom::Mark(Variable::Status(_), mask) => {
            !campaign.world.quest(hold.quest).repeat && mask & stop.status == 0
        }
        _ => false,
    };
    spoils.then_some(task)
}

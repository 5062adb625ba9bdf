//! Which of a quest's routes to take, for what other quests ask of it.

use super::Campaign;
use super::plan::{Run, Task};
use crate::ir::{Atom, Literal, Variable};
use crate::prove::claim::{Answer, Claim};
use crate::prove::local::Stop;
use crate::prove::world::*;

impl<'w> Campaign<'_, 'w> {
    /// The runs that meet a quest's demands so far, and one more.
    pub(super) fn runs_for(
        &self,
        quest: u32,
        task: Option<&Task<'w>>,
        demand: &Literal<'w>,
    ) -> Option<Vec<Run<'w>>> {
        let (so_far, demands) = task.map_or((&[][..], &[][..]), |task| (&task.runs, &task.demands));
        let is_known = demands
            .iter()
            .any(|it| it.atom == demand.atom && it.negated == demand.negated);
        if is_known
            || task.is_some_and(|task| task.is_fixed)
            || matches!(demand.atom, Atom::Mark(Variable::Status(_), mask) if mask & OFFERED != 0)
        {
            return Some(so_far.to_vec());
        }
        let body = self.bodies[quest as usize].as_ref()?;
        let run = |route, until| Run {
            body: body.clone(),
            route,
            until,
        };
        let (stops, repeats) = (&body.local.stops, self.world.quest(quest).repeat);
        let meets = |stop: &Stop, demand: &Literal<'w>| self.stop_meets(quest, stop, demand);
        if repeats
            && !matches!(
                demand.atom,
                Atom::Mark(Variable::Step(..) | Variable::Status(_), _)
            )
        {
            let stop = stops.iter().find(|stop| meets(stop, demand))?;
            return Some([&[run(stop.route, Some(demand.clone()))], so_far].concat());
        }
        let lasting = so_far.iter().filter(|run| run.until.is_some()).cloned();
        let passing: Vec<_> = demands
            .iter()
            .filter(|it| {
                !repeats
                    || matches!(
                        it.atom,
                        Atom::Mark(Variable::Step(..) | Variable::Status(_), _)
                    )
            })
            .collect();
        let mut fitting = stops.iter().filter(|stop| {
            (!repeats || stop.status == OPEN)
                && meets(stop, demand)
                && passing.iter().all(|it| meets(stop, it))
        });
        let route = fitting.next().map(|stop| stop.route).or_else(|| {
            // A state that the step only passes through still lets a waiting quest be offered.
            let Atom::Mark(Variable::Step(_, step), mask) = demand.atom else {
                return None;
            };
            let alone = !stops.iter().any(|stop| meets(stop, demand))
                && passing.is_empty()
                && mask & (AVAILABLE | ACTIVE | DONE) != 0;
            let claim = if mask & (AVAILABLE | ACTIVE) != 0 {
                Claim::Unlocks(step)
            } else {
                Claim::Completes(step)
            };
            if let (Answer::Shown(route), true) = (body.local.sheet[claim], alone) {
                Some(route)
            } else {
                None
            }
        });
        let mut runs: Vec<_> = lasting.chain([run(route?, None)]).collect();
        runs.shrink_to_fit();
        Some(runs)
    }

    fn stop_meets(&self, quest: u32, stop: &Stop, demand: &Literal<'w>) -> bool {
        let outcomes = &self.world.quest(quest).outcomes;
        match (demand.atom.variables()[0], &demand.atom) {
            (Variable::Status(_), Atom::Mark(_, mask)) => mask & (stop.status | OFFERED) != 0,
            (Variable::Step(_, step), Atom::Mark(_, mask)) => self.watched[quest as usize]
                .binary_search(&step)
                .is_ok_and(|at| stop.watched[at] & mask != 0),
            (Variable::Reached(_, outcome) | Variable::OutcomeRuns(_, outcome), _) => {
                stop.reached.contains(&outcome)
            }
            _ => stop
                .reached
                .iter()
                .any(|&outcome| outcomes[outcome as usize].step.is_some()),
        }
    }
}

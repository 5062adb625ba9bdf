//! The order in which a plan's tasks get their turn.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::plan::{Plan, Task, Way};
use super::sweep::Sweep;
use crate::prove::player::{Act, Halt};

/// How far a task has got.
#[derive(Default)]
pub(super) struct Progress {
    /// How many of the quests that it is waiting for are known to be played.
    passed: usize,
    pub begun: bool,
    finished: bool,
    pub run: usize,
    pub repeats: u32,
    /// The current run's remaining acts, last first, and when it began.
    pub acts: Option<(Vec<Act>, i64)>,
    /// How many tasks hold back its acceptance, and the rest of its route.
    pub held: [u32; 2],
    holding: bool,
    /// How many of the tasks that hold it back are themselves ready and held back.
    ready_holders: u32,
    /// An open quest counts other quests' inputs, so one that is held back stays on offer while it can.
    pub may_accept: bool,
    was_held: bool,
    waiters: Vec<usize>,
    holders: Vec<usize>,
    /// A quest that had to be accepted early is held back until this is done.
    is_urgent: bool,
}

pub(super) enum Pause {
    Until(usize),
    Held,
    Stopped,
}

impl From<Halt> for Pause {
    fn from(_: Halt) -> Self {
        Pause::Stopped
    }
}

impl<'w> Sweep<'_, 'w> {
    /// Plays each task once all that it needs has been, and each held-back one as late as it can.
    pub fn play(&mut self, plan: &Plan<'w>) {
        let mut progress: Vec<Progress> = plan
            .tasks
            .iter()
            .map(|_| Progress {
                holding: true,
                ..Default::default()
            })
            .collect();
        for (at, task) in plan.tasks.iter().enumerate() {
            for (held, stage) in holds(plan, task) {
                progress[held].held[stage] += 1;
                progress[held].holders.push(at);
            }
        }
        let ranks = &self.campaign.ranks;
        let ranked = |task: usize| (ranks[plan.tasks[task].quest as usize], task);
        let turn = |task: usize, all: &[Progress]| (all[task].is_urgent, Reverse(ranked(task)));
        let mut queue: BinaryHeap<_> = (0..plan.tasks.len())
            .map(|task| turn(task, &progress))
            .collect();
        let (mut parked, mut is_hurried) = (BTreeSet::new(), false);
        while !self.is_broken() {
            let waiting = parked.iter().map(|&(_, task): &(u32, usize)| task);
            let mut accepted = None;
            if is_hurried && !queue.peek().is_some_and(|&(is_urgent, _)| is_urgent) {
                accepted = to_accept(
                    waiting.clone().filter(|&it| progress[it].is_urgent),
                    &progress,
                );
            }
            if accepted.is_none() && queue.is_empty() {
                accepted = to_accept(waiting, &progress);
            }
            let task = if let Some(task) = accepted {
                progress[task].may_accept = true;
                is_hurried |= hurry_holders(plan, task, &mut progress);
                task
            } else if let Some((_, Reverse((_, task)))) = queue.pop() {
                task
            } else if let Some(&(_, task)) = parked.first() {
                // It goes ahead whatever it spoils.
                progress[task].held = [0; 2];
                task
            } else {
                return;
            };
            parked.remove(&ranked(task));
            let mut released = false;
            match self.advance(plan, task, &mut progress, &mut released) {
                Err(Pause::Until(source)) => progress[source].waiters.push(task),
                Err(Pause::Held) => {
                    parked.insert(ranked(task));
                    if progress[task].holding
                        && !released
                        && !std::mem::replace(&mut progress[task].was_held, true)
                    {
                        holds(plan, &plan.tasks[task])
                            .for_each(|(held, _)| progress[held].ready_holders += 1);
                    }
                }
                Ok(()) | Err(Pause::Stopped) => {
                    (progress[task].finished, released) = (true, true);
                    queue.extend(
                        std::mem::take(&mut progress[task].waiters)
                            .into_iter()
                            .map(|it| turn(it, &progress)),
                    );
                }
            }
            if released && std::mem::take(&mut progress[task].holding) {
                for (held, stage) in holds(plan, &plan.tasks[task]) {
                    progress[held].ready_holders -= u32::from(progress[task].was_held);
                    progress[held].held[stage] = progress[held].held[stage].saturating_sub(1);
                    if progress[held].held[stage] == 0 && parked.remove(&ranked(held)) {
                        queue.push(turn(held, &progress));
                    }
                }
            }
        }
    }
}

/// Rivals that are all held back let each other go by being accepted, best when all of them are ready.
fn to_accept(parked: impl Iterator<Item = usize>, all: &[Progress]) -> Option<usize> {
    let unaccepted = parked.filter(|&it| !all[it].may_accept && all[it].held[0] == 0);
    unaccepted.min_by_key(|&it| (!all[it].holding, all[it].held[1] > all[it].ready_holders))
}

/// Marks all that must be played before an accepted task can go on, and says whether that is anything.
fn hurry_holders(plan: &Plan<'_>, task: usize, all: &mut [Progress]) -> bool {
    let (mut pending, mut any) = (all[task].holders.clone(), false);
    while let Some(task) = pending.pop() {
        if all[task].finished || std::mem::replace(&mut all[task].is_urgent, true) {
            continue;
        }
        any = true;
        pending.extend(
            plan.tasks[task]
                .offer
                .after
                .iter()
                .filter_map(|&it| plan.task(it)),
        );
        pending.extend(&all[task].holders);
    }
    any
}

/// The tasks that one holds back, each with the stage that it is held at.
fn holds<'p>(plan: &'p Plan<'_>, task: &'p Task<'_>) -> impl Iterator<Item = (usize, usize)> {
    let awaited = task
        .awaits
        .iter()
        .filter(|_| task.awaits_in_turn)
        .flat_map(|(_, way)| &way.after);
    let later = task
        .offer
        .before
        .iter()
        .map(|hold| (hold.quest, hold.even_accepting))
        .chain(awaited.map(|&quest| (quest, false)));
    later.filter_map(|(quest, even_accepting)| {
        Some((plan.task(quest)?, usize::from(!even_accepting)))
    })
}

pub(super) fn wait_for(
    plan: &Plan<'_>,
    way: &Way<'_>,
    task: usize,
    all: &mut [Progress],
) -> Result<(), Pause> {
    while let Some(&quest) = way.after.get(all[task].passed) {
        if let Some(source) = plan.task(quest).filter(|&source| !all[source].finished) {
            return Err(Pause::Until(source));
        }
        all[task].passed += 1;
    }
    all[task].passed = 0;
    Ok(())
}

//! Many goals on one long play.
//!
//! A sweep walks the pack in the relaxation's order. At each visit to a quest, it tries the goals that
//! fall there and takes those moves back. Then it plays, and keeps, the *waypoints*: what later goals need
//! of this visit. So a campaign is played about twice, not once for each goal. Goals whose needs clash are
//! left to another sweep, and in the end each gets a play of its own.

use rustc_hash::FxHashSet;

use super::{Aim, Planner, Stage};
use crate::refute::relaxation::{NEVER, Relaxation};
use crate::semantics::*;
use crate::settings::Method;

/// Sweeps go on until two in a row meet less than one goal in so many.
const WORTHWHILE: usize = 4;
/// A script is judged after this many of its pursuits, and then at its end.
const EARLY_CHECKS: usize = 3;
/// One with more acts than this is judged only at its end.
const LONG_SCRIPT: usize = 30;

#[derive(Clone, Debug)]
pub enum Task {
    Event(Event),
    /// An ending, with these game variables null for as long as its quest has been open.
    Blind(Event, Vec<Var>),
    Script(Script),
}

/// A task, and how it went.
#[derive(Clone, Debug)]
pub struct Trial {
    pub task: Task,
    pub is_met: bool,
    /// It is only tried on the first sweep.
    pub is_rider: bool,
    /// A test that a script pursued in vain.
    pub failed: Vec<Test>,
}

/// Says whether the play so far meets a trial. It is given the trial's place, and the depth at which
/// the trial's own moves begin. It may play on, and take its moves back.
pub type Judge<'j, 's> = &'j mut dyn FnMut(&mut Planner<'_, 's>, usize, usize) -> bool;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Trial(u32),
    Waypoint(Test),
}

#[derive(Clone, Copy, PartialEq)]
enum Waypoints {
    Early,
    Late,
    None,
}

/// Items sort by visit, with the trials first, and then by rank.
type Entry = (u32, bool, u32, Item);

impl From<Task> for Trial {
    fn from(task: Task) -> Self {
        Self {
            task,
            is_met: false,
            is_rider: false,
            failed: Vec::new(),
        }
    }
}

/// Tries each trial, from the play that the planner's stage is at.
pub fn sweep<'s>(planner: &mut Planner<'_, 's>, trials: &mut [Trial], judge: Judge<'_, 's>) {
    let (base, depth) = (planner.stage.keep(), planner.stage.depth());
    let is_opening =
        |trial: &Trial| matches!(&trial.task, Task::Script(script) if script.is_opening);
    let (alone, mut pending): (Vec<usize>, Vec<usize>) =
        (0..trials.len()).partition(|&at| is_opening(&trials[at]));
    let mut sweeper = Sweeper {
        planner,
        trials,
        judge,
        planned: Vec::new(),
        pass: 0,
    };
    sweeper.planner.floor = depth;
    let (mut orders, mut misses) = ([Waypoints::Early, Waypoints::Late].into_iter().cycle(), 0);
    while pending.len() > 1 && misses < 2 && sweeper.planner.tuning.uses(Method::Sweeps) {
        let before = pending.len();
        sweeper.run(
            &pending,
            sweeper.planner.tuning.backjump,
            orders.next().unwrap_or(Waypoints::Early),
        );
        sweeper.planner.stage.go_to(base);
        pending.retain(|&at| !sweeper.is_met(at) && !sweeper.trials[at].is_rider);
        misses = if (before - pending.len()) * WORTHWHILE < before {
            misses + 1
        } else {
            0
        };
    }
    for at in pending.into_iter().chain(alone) {
        let orders: &[_] = match &sweeper.trials[at] {
            Trial { is_rider: true, .. } => &[],
            Trial {
                task: Task::Script(script),
                ..
            } if script.is_opening => &[Waypoints::None],
            Trial {
                task: Task::Script(_),
                ..
            } => &[Waypoints::Early, Waypoints::None],
            _ => &[Waypoints::Early, Waypoints::Late],
        };
        for &order in orders {
            if !sweeper.is_met(at) {
                sweeper.run(&[at], usize::MAX, order);

                sweeper.planner.stage.go_to(base);
            }
        }
    }
    (0..sweeper.trials.len()).for_each(|at| _ = sweeper.is_met(at));
}

struct Sweeper<'w, 'p, 's> {
    planner: &'w mut Planner<'p, 's>,
    trials: &'w mut [Trial],
    judge: Judge<'w, 's>,
    /// By transition: the latest pass that planned for it.
    planned: Vec<u32>,
    pass: u32,
}

impl Sweeper<'_, '_, '_> {
    fn is_met(&mut self, at: usize) -> bool {
        let trial = &mut self.trials[at];
        trial.is_met |=
            matches!(trial.task, Task::Event(event) if self.planner.stage.seen(event).is_some());
        trial.is_met
    }

    fn run(&mut self, pending: &[usize], backjump: usize, waypoints: Waypoints) {
        let schedule = self.schedule(pending, waypoints);
        self.planner.abandoned = FxHashSet::default();
        let system = &self.planner.stage.model.system;
        let mut visits = schedule
            .chunk_by(|left, right| (left.0, left.1) == (right.0, right.1))
            .peekable();
        while let Some(visit) = visits.next() {
            if self.planner.cancel.is_cancelled() {
                break;
            }
            let start = self.planner.stage.depth();
            self.planner.stage.lowest = start;
            for &(.., item) in visit {
                let least = start.saturating_sub(backjump);
                match item {
                    Item::Trial(at) => {
                        self.trials[at as usize].is_met = self.is_met(at as usize)
                            || self.attempt(at as usize, least, pending.len() == 1)
                    }
                    Item::Waypoint(test) => {
                        if !self.planner.pursue(Aim::Holds(&[Node::Test(test)]), least) {
                            self.planner.abandoned.extend(system.achievers(test));
                        }
                    }
                }
            }
            // The last trial may have ended the quest just as later goals need it.
            let is_as_needed = |next: &&[Entry]| {
                let is_ending = |test: Test| {
                    test.inside
                        && test.range.lo >= CLOSED
                        && system.variable(test.var).kind == Kind::State
                };
                next[0].0 == visit[0].0 && next.iter().all(|it| matches!(it.3, Item::Waypoint(test) if is_ending(test) && self.planner.stage.passes(test)))
            };
            if let (.., Item::Trial(first)) = visit[0]
                && !(matches!(self.trials[first as usize].task, Task::Event(_))
                    && visits.peek().is_some_and(is_as_needed))
            {
                self.planner.stage.back_to(self.planner.stage.lowest);
            }
        }
        self.planner.abandoned.clear();
    }

    fn attempt(&mut self, at: usize, least: usize, is_alone: bool) -> bool {
        let (planner, Trial { task, failed, .. }) = (&mut *self.planner, &mut self.trials[at]);
        let script = match task {
            Task::Event(event) => return planner.pursue(Aim::Event(*event), least),
            Task::Blind(event, vars) => {
                let nulls = Vec::from_iter(vars.iter().map(|&var| Node::Test(Test::is(var, 0))));
                let accepted = planner.stage.first_accepted(event.quest());
                if !is_blind(planner.stage, event.quest(), vars)
                    && accepted > least.max(planner.floor)
                {
                    planner.stage.back_to(accepted - 1);
                }
                return planner.pursue(Aim::Holds(&nulls), least)
                    && planner.pursue(Aim::Blind(*event, vars), least)
                    && is_blind(planner.stage, event.quest(), vars);
            }
            Task::Script(script) => script,
        };
        planner.stage.back_to(if script.is_opening {
            0
        } else {
            planner.stage.lowest
        });
        failed.clear();
        let (mut checks, mut is_judged) = (0, false);
        for (nth, act) in script.acts.iter().enumerate() {
            let is_done = planner.act(act, if nth == 0 { least } else { usize::MAX });
            if let (Act::Pursue(guard), false, true) = (act, is_done, is_alone && failed.is_empty())
            {
                *failed = first_failing(planner, guard);
            }
            is_judged = planner.stage.circles
                || is_done
                    && matches!(act, Act::Pursue(_))
                    && checks < EARLY_CHECKS
                    && script.acts.len() <= LONG_SCRIPT;
            checks += usize::from(is_judged);
            if is_judged && (self.judge)(planner, at, planner.stage.lowest) {
                return true;
            }
            if planner.stage.circles {
                planner.stage.back_to(planner.stage.lowest);
                return false;
            }
        }
        !is_judged && (self.judge)(planner, at, planner.stage.lowest)
    }

    /// The trials, and the waypoints of the relaxed plan that leads to them.
    fn schedule(&mut self, pending: &[usize], waypoints: Waypoints) -> Vec<Entry> {
        let (with_waypoints, is_late) =
            (waypoints != Waypoints::None, waypoints == Waypoints::Late);
        let (stage, relaxation) = (&*self.planner.stage, self.planner.relaxation);
        let (system, mut schedule) = (&stage.model.system, Vec::new());
        let (mut transitions, mut needs) = (Vec::new(), Vec::new());
        let entry = |id: Id, item| {
            (
                relaxation.visits[id as usize],
                matches!(item, Item::Waypoint(_)),
                relaxation.rank(id),
                item,
            )
        };
        for &at in pending {
            let first = transitions.len();
            match &self.trials[at].task {
                Task::Event(event) | Task::Blind(event, _) => {
                    transitions
                        .extend(relaxation.first(stage.model.causes(*event).iter().copied()));
                }
                Task::Script(script) => {
                    for act in &script.acts {
                        match act {
                            Act::Pursue(guard) => {
                                _ = supports(stage, relaxation, guard, &mut needs)
                            }
                            Act::Send { input, .. } => {
                                transitions.extend(relaxation.first([*input]))
                            }
                            Act::Wait { .. } => {}
                        }
                    }
                    transitions.extend(needs.drain(..).map(|it| it.1));
                }
            }
            let last = transitions[first..]
                .iter()
                .copied()
                .max_by_key(|&id| relaxation.rank(id));
            schedule.push(entry(
                last.unwrap_or(stage.model.time),
                Item::Trial(at as u32),
            ));
        }
        self.planned.resize(system.transitions.len(), 0);
        self.pass += 1;
        let mut left_open = Vec::new();
        while let Some(id) = transitions.pop().filter(|_| with_waypoints) {
            if std::mem::replace(&mut self.planned[id as usize], self.pass) == self.pass {
                continue;
            }
            supports(stage, relaxation, system.guard(id), &mut needs);
            let latest = needs
                .iter()
                .map(|it| relaxation.visits[it.1 as usize])
                .max()
                .unwrap_or(0);
            for (test, support) in needs.drain(..) {
                let (owner, visits) = (system.transition(support).owner, &relaxation.visits);
                // What comes and goes is left until it is needed, unless it is the quest's own progress.
                if visits[support as usize] != visits[id as usize]
                    && owner != WORLD
                    && (system.is_stable(test)
                        || matches!(
                            system.variable(test.var).kind,
                            Kind::State | Kind::Step { .. } | Kind::Counter
                        ))
                {
                    // Steps that wait for the player are, every other time, brought there as late as can be.
                    let is_late = is_late
                        && matches!(system.variable(test.var).kind, Kind::Step { .. })
                        && !system.is_stable(test);
                    let (visit, phase, rank, item) = entry(support, Item::Waypoint(test));
                    schedule.push(if is_late && latest > visit {
                        (latest - 1, phase, NEVER, item)
                    } else {
                        (visit, phase, rank, item)
                    });
                    left_open.extend(
                        (owner == system.transition(id).owner)
                            .then_some((owner, visits[id as usize])),
                    );
                }
                transitions.push(support);
            }
            transitions.extend(relaxation.first(system.parents.of(id).iter().copied()));
        }
        // A quest that is left open finishes the steps that would fail meanwhile, unless a goal needs them to.
        left_open.sort_unstable_by_key(|&(quest, visit)| (quest, std::cmp::Reverse(visit)));
        left_open.dedup_by_key(|it| it.0);
        for (quest, until) in left_open {
            for (at, _) in (0..)
                .zip(&stage.model.quest(quest).steps)
                .filter(|it| it.1.outcome.is_none())
            {
                let [done, failed] =
                    [DONE, FAILED].map(|state| Test::is(stage.model.step_state(quest, at), state));
                let mut failures = system.achievers(failed).peekable();
                if failures.peek().is_some()
                    && failures.all(|id| self.planned[id as usize] != self.pass)
                    && let Some(finish) = relaxation
                        .first(system.achievers(done))
                        .filter(|&it| relaxation.visits[it as usize] < until)
                {
                    schedule.push(entry(finish, Item::Waypoint(done)));
                }
            }
        }
        schedule.sort_unstable();
        schedule.dedup();
        schedule
    }
}

/// Adds the tests that the earliest way to meet a guard needs, each with the first transition that makes it pass.
fn supports(
    stage: &Stage<'_>,
    relaxation: &Relaxation,
    guard: &Guard,
    needs: &mut Vec<(Test, Id)>,
) -> u32 {
    let (system, mut last) = (&stage.model.system, 0);
    for part in guard::parts(guard) {
        match part[0] {
            Node::Test(test)
                if test.passes(system.variable(test.var).initial)
                    || stage.depth() > 1 && stage.passes(test) => {}
            Node::Test(test) => match relaxation.support(system, test) {
                Some(support) => {
                    needs.push((test, support));
                    last = last.max(relaxation.rank(support));
                }
                None if relaxation.is_possible(system, test) => {}
                None => last = NEVER,
            },
            Node::Pair(_) => {}
            Node::AtLeast { need, .. } => {
                let option = |part| {
                    let mut needs = Vec::new();
                    (supports(stage, relaxation, part, &mut needs), needs)
                };
                let mut options = Vec::from_iter(guard::parts(&part[1..]).map(option));
                options.sort_by_key(|option| option.0);
                last = last.max(options.get(need as usize - 1).map_or(NEVER, |it| it.0));
                needs.extend(
                    options
                        .into_iter()
                        .take(need as usize)
                        .flat_map(|option| option.1),
                );
            }
        }
    }
    last
}

/// The tests of the first part of a guard that cannot be met along with those before it.
fn first_failing(planner: &mut Planner<'_, '_>, guard: &Guard) -> Vec<Test> {
    let (depth, mut end) = (planner.stage.depth(), 0);
    let is_only = guard::parts(guard).nth(1).is_none();
    let failing = guard::parts(guard).find(|part| {
        end += part.len();
        is_only || !planner.pursue(Aim::Holds(&guard[..end]), usize::MAX)
    });
    planner.stage.back_to(depth);
    guard::tests(failing.unwrap_or_default()).collect()
}

/// Whether the variables have been null ever since the quest was first accepted.
fn is_blind(stage: &Stage<'_>, quest: u32, vars: &[Var]) -> bool {
    let accepted = Some(stage.first_accepted(quest))
        .filter(|&it| it > 0)
        .unwrap_or(usize::MAX);
    vars.iter()
        .all(|&var| stage.value(var) == 0 && stage.changed(var) < accepted)
}

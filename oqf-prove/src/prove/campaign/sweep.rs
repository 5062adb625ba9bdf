//! Playing a plan on the real engine.

use oqf::playthrough::Line;
use oqf::{QuestStatus, Value};

use super::Campaign;
use super::plan::{Plan, Run, Task, Way};
use super::schedule::{Pause, Progress, wait_for};
use crate::ir::{Formula, Variable};
use crate::prove::claim::{Answer, Claim, sightings};
use crate::prove::player::{Act, Halt, Player, moves_for_ever, setting_lines};
use crate::prove::search::Timeline;
use crate::prove::world::{Control, World, at_first};

/// How often a repeat quest is run for one count.
const MOST_RUNS: u32 = 20_000;

pub trait Observer<'w> {
    fn saw(&mut self, quest: u32, claim: Claim);

    /// All that a task needs has been played, and the task itself has not begun.
    fn ready(&mut self, _player: &Player, _task: &Task<'w>) {}

    /// A route's acts, which may be shorter than those that were found.
    fn acts(&mut self, run: &Run<'w>) -> Option<Vec<Act>> {
        run.body.acts(run.route)
    }
}

pub struct Sweep<'s, 'w> {
    world: &'s World<'w>,
    pub(super) campaign: &'s Campaign<'s, 'w>,
    observer: &'s mut dyn Observer<'w>,
    pub player: Player,
    /// Whether the game variables that the latest route reads were null all through it.
    pub without_vars: bool,
    /// A loop leaves the engine unusable.
    broken: bool,
}

impl<'s, 'w> Sweep<'s, 'w> {
    pub fn new(
        campaign: &'s Campaign<'s, 'w>,
        player: Player,
        observer: &'s mut dyn Observer<'w>,
    ) -> Self {
        Self {
            world: campaign.world,
            campaign,
            observer,
            player,
            without_vars: true,
            broken: false,
        }
    }

    /// Plays one run from here, with nothing else to wait for.
    pub fn play_alone(&mut self, task: &Task<'w>, run: Run<'w>) {
        let mut task = task.clone();
        (task.runs, task.offer.after, task.offer.before) = (vec![run], Vec::new(), Vec::new());
        let mut plan = Plan::default();
        plan.tasks.push(task);
        let _ = self.advance(&plan, 0, &mut [Progress::default()], &mut false);
    }

    /// `released` is set once the quests that it holds back can no longer spoil it.
    pub(super) fn advance(
        &mut self,
        plan: &Plan<'w>,
        at: usize,
        all: &mut [Progress],
        released: &mut bool,
    ) -> Result<(), Pause> {
        let (task, quest) = (&plan.tasks[at], self.world.quest(plan.tasks[at].quest));
        if !all[at].begun {
            wait_for(plan, &task.offer, at, all)?;
            all[at].begun = true;
            self.observer.ready(&self.player, task);
            if task.runs.is_empty() {
                return Ok(self.get_offer(task, self.any_binding(task.quest).as_ref())?);
            }
        }
        while let Some(run) = task.runs.get(all[at].run) {
            if all[at].acts.is_none() {
                let is_met = run.until.as_ref().map_or(all[at].repeats > 0, |until| {
                    self.world.holds(&self.player.engine, until)
                });
                if is_met || all[at].repeats == MOST_RUNS {
                    (all[at].run, all[at].repeats) = (all[at].run + 1, 0);
                    continue;
                }
                all[at].repeats += 1;
                all[at].acts = Some(self.prepare(task, run)?);
                *released |= !quest.withdraw && !task.awaits_in_turn;
            }
            while let Some((act, origin)) = all[at]
                .acts
                .as_mut()
                .and_then(|(acts, origin)| Some((acts.pop()?, *origin)))
            {
                let is_open =
                    self.player.engine.state.status(&self.world.t, task.quest) == QuestStatus::Open;
                let is_held = all[at].held[0] > 0
                    || (all[at].held[1] > 0 && (is_open || !all[at].may_accept));
                let result = match &act {
                    _ if is_held => Err(Pause::Held),
                    Act::Await(cue) => {
                        let formula = run.body.awaited(self.world, cue);
                        let way = task
                            .awaits
                            .iter()
                            .find(|(known, _)| known.is_like(&formula))
                            .map(|(_, way)| way);
                        *released = true;
                        way.map_or(Ok(()), |way| {
                            wait_for(plan, way, at, all).and_then(|()| Ok(self.arrange(way)?))
                        })
                    }
                    Act::Offer(_) => Ok(self.get_offer(task, None)?),
                    act => Ok(self.take(task, run, act, origin, released)?),
                };
                if let (Err(Pause::Until(_) | Pause::Held), Some((acts, _))) =
                    (&result, &mut all[at].acts)
                {
                    acts.push(act);
                }
                result?;
            }
            all[at].acts = None;
        }
        Ok(())
    }

    fn take(
        &mut self,
        task: &Task<'w>,
        run: &Run<'w>,
        act: &Act,
        origin: i64,
        released: &mut bool,
    ) -> Result<(), Halt> {
        let world = self.world;
        if matches!(act, Act::Accept(_)) {
            if world.quest(task.quest).unlock.is_some()
                || world.quest(task.quest).cooldown.is_some()
            {
                self.get_offer(task, None)?;
            }
            *released |= !task.awaits_in_turn;
            self.without_vars = true;
        }
        for name in run.body.names.iter().filter(|&&name| {
            matches!(name, Variable::Var(_)) && world.control(name) == Control::Game
        }) {
            self.without_vars &= world.value(&self.player.engine, *name) == Value::Null;
        }
        self.input(|player| player.act(world, &run.body.members, origin, act))
    }

    /// Gets the quest offered, and puts the game as it was where the route was found.
    fn prepare(&mut self, task: &Task<'w>, run: &Run<'w>) -> Result<(Vec<Act>, i64), Halt> {
        let world = self.world;
        let mut acts = self.observer.acts(run).ok_or(Halt::Refused)?;
        if world.quest(task.quest).unlock.is_some() {
            self.get_offer(task, acts.iter().find(|act| matches!(act, Act::Bind(..))))?;
        }
        if !run.body.names.is_empty() {
            let changed = run.body.names.iter().filter(|&&name| {
                world.control(name) == Control::Game
                    && world.value(&self.player.engine, name) != at_first(name)
            });
            let resets: Vec<_> = changed.map(|&name| (name, at_first(name))).collect();
            setting_lines(&resets)
                .iter()
                .try_for_each(|line| self.line(line))?;
        }
        let origin = run.body.local.origin.next(self.player.engine.state.now.at);
        self.input(|player| player.pass_time(world, origin, None))?;
        acts.reverse();
        Ok((acts, origin))
    }

    fn any_binding(&self, quest: u32) -> Option<Act> {
        let body = self.campaign.bodies[quest as usize]
            .as_ref()
            .filter(|_| !self.world.quest(quest).params.is_empty())?;
        let Answer::Shown(route) = body.local.sheet[Claim::Opens] else {
            return None;
        };
        body.acts(route)?
            .into_iter()
            .find(|act| matches!(act, Act::Bind(..)))
    }

    fn get_offer(&mut self, task: &Task<'w>, bind: Option<&Act>) -> Result<(), Halt> {
        let (world, t, quest) = (self.world, &self.world.t, task.quest);
        let status = |sweep: &Self| sweep.player.engine.state.status(t, quest);
        if status(self) != QuestStatus::Unseen {
            return if status(self) == QuestStatus::Offered {
                Ok(())
            } else {
                Err(Halt::Refused)
            };
        }
        if let Some(bind) = bind {
            self.input(|player| player.act(world, &[quest], 0, bind))?;
        }
        if let Some(timer) = t.quests.cooldown.link(quest) {
            let now = self.player.engine.state.now;
            let left = self
                .player
                .engine
                .due(t, timer)
                .map_or(0, |due| due - now.on(t, timer))
                .max(0);
            self.input(|player| player.pass_time(world, now.at + left, Some(left)))?;
        }
        if status(self) == QuestStatus::Unseen {
            self.arrange(&task.offer)?;
        }
        if world.quest(quest).unlock.is_none() {
            self.line(&Line::Offer(world.quest(quest).id().to_owned()))?;
        }
        if status(self) == QuestStatus::Offered {
            Ok(())
        } else {
            Err(Halt::Refused)
        }
    }

    /// Does the game's part in meeting a condition.
    fn arrange(&mut self, way: &Way<'w>) -> Result<(), Halt> {
        let world = self.world;
        if !way.times.is_empty() {
            let times: Vec<_> = way.times.iter().collect();
            let at = Timeline::first_instant(&times, self.player.engine.state.now.at)
                .ok_or(Halt::Refused)?;
            self.input(|player| player.pass_time(world, at, None))?;
        }
        let changes = way
            .values
            .iter()
            .filter(|(variable, value)| world.value(&self.player.engine, *variable) != *value);
        setting_lines(changes)
            .iter()
            .try_for_each(|line| self.line(line))
    }

    /// Plays a route that is a whole story in itself, such as that of several quests together.
    pub fn play_script(
        &mut self,
        run: &Run<'w>,
        ways: &[(Formula<'w>, Way<'w>)],
    ) -> Result<(), Halt> {
        let world = self.world;
        let origin = run.body.local.origin.next(self.player.engine.state.now.at);
        self.input(|player| player.pass_time(world, origin, None))?;
        for act in run.body.acts(run.route).ok_or(Halt::Refused)? {
            if let Act::Await(cue) = &act {
                let formula = run.body.awaited(world, cue);
                ways.iter()
                    .filter(|(known, _)| known.is_like(&formula))
                    .try_for_each(|(_, way)| self.arrange(way))?;
            }
            self.input(|player| player.act(world, &run.body.members, origin, &act))?;
        }
        Ok(())
    }

    pub fn line(&mut self, line: &Line) -> Result<(), Halt> {
        let world = self.world;
        self.input(|player| player.line(world, line))
    }

    fn input(&mut self, give: impl FnOnce(&mut Player) -> Result<(), Halt>) -> Result<(), Halt> {
        let result = give(&mut self.player);
        match result {
            Ok(()) | Err(Halt::Refused) => {
                sightings(self.world, self.player.notices(), &mut |quest, claim| {
                    self.observer.saw(quest, claim)
                })
            }
            Err(Halt::Loops) => moves_for_ever(self.world, &self.player)
                .into_iter()
                .for_each(|quest| self.observer.saw(quest, Claim::Loops)),
            Err(Halt::TooSlow) => {}
        }
        self.broken |= matches!(result, Err(Halt::Loops | Halt::TooSlow));
        self.player.engine.notices.clear();
        result
    }

    pub fn is_broken(&self) -> bool {
        self.broken
    }
}

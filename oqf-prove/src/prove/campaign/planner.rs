//! Working back from a goal to the quests that it needs, and the route that each must take.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Campaign;
use super::deadlock::Waiters;
use super::plan::{Hold, Plan, Run, Task, Way};
use crate::ir::{Atom, Formula, Literal, Variable};
use crate::prove::claim::Claim;
use crate::prove::logic::{Satisfied, satisfy};
use crate::prove::outlook::Outlook;
use crate::prove::player::Cue;
use crate::prove::work::Work;
use crate::prove::world::*;

/// What looking for values that meet one condition may cost.
const VALUATION_BUDGET: u64 = 100_000;

pub enum Goal<'w> {
    /// The quest is on offer, and these hold.
    Ready(u32, Vec<Formula<'w>>),
    /// The quest takes this route, and each thing that it awaits happens in its turn.
    Take(u32, Run<'w>),
    Holds(Formula<'w>),
}

/// Where a condition's way is written down.
#[derive(Clone, Copy)]
enum Site {
    Offer(usize),
    Await(usize, usize),
    Loose(usize),
}

/// By quest and mark: whether to meet the quest's `unlock` by way of that mark.
pub type Advice = FxHashMap<(u32, usize), bool>;

pub struct Planner<'p, 'w> {
    campaign: &'p Campaign<'p, 'w>,
    outlook: &'p Outlook<'p, 'w>,
    /// By quest: no plan is known to get it offered.
    hopeless: &'p [bool],
    /// The quests whose offers did not fit this plan.
    misfits: FxHashSet<u32>,
    /// Kept if goals that make a deadlock are turned down.
    waiters: Option<Waiters>,
    /// The quests that were turned down for that.
    pub deadlocked: Vec<u32>,
    pub plan: Plan<'w>,
    /// Tasks as they were before the current goal changed them.
    undo: Vec<(usize, Task<'w>)>,
    kept: usize,
    pending: Vec<(Site, Formula<'w>)>,
    /// Choices wait until all that is needed anyway is known, so that they can use it.
    choices: Vec<(Site, Vec<Formula<'w>>)>,
    /// The work thrown away on goals that did not fit.
    pub wasted: usize,
}

impl<'p, 'w> Planner<'p, 'w> {
    pub fn new(
        campaign: &'p Campaign<'p, 'w>,
        outlook: &'p Outlook<'p, 'w>,
        hopeless: &'p [bool],
    ) -> Self {
        let (plan, undo, pending, choices) = Default::default();
        Self {
            campaign,
            outlook,
            hopeless,
            misfits: FxHashSet::default(),
            waiters: None,
            deadlocked: Vec::new(),
            plan,
            undo,
            kept: 0,
            pending,
            choices,
            wasted: 0,
        }
    }

    /// For a plan of many goals, in which one that cannot be played must not spoil the others.
    pub fn wary(self) -> Self {
        Self {
            waiters: Some(Waiters::default()),
            ..self
        }
    }

    /// Adds a goal with all that it needs or, if that does not fit the plan, nothing.
    pub fn add(&mut self, goal: Goal<'w>) -> bool {
        self.kept = self.plan.tasks.len();
        let offer = match &goal {
            Goal::Ready(quest, also) if also.is_empty() => Some(*quest),
            _ => None,
        };
        let mut fits = self.start(goal).and_then(|()| self.finish()).is_some();
        if let (true, Some(waiters)) = (fits, &mut self.waiters) {
            fits = waiters.admit(self.campaign, &self.plan);
            self.deadlocked.extend(offer.filter(|_| !fits));
        }
        if !fits {
            self.misfits.extend(offer);
            self.wasted += self.plan.tasks.len() - self.kept;
            self.plan
                .tasks
                .drain(self.kept..)
                .for_each(|task| _ = self.plan.index.remove(&task.quest));
            self.undo
                .drain(..)
                .rev()
                .for_each(|(at, task)| self.plan.tasks[at] = task);
            self.pending.clear();
            self.choices.clear();
        }
        self.undo.clear();
        fits
    }

    fn start(&mut self, goal: Goal<'w>) -> Option<()> {
        match goal {
            Goal::Ready(quest, also) => {
                let task = self.task(quest)?;
                self.pending
                    .extend(also.into_iter().map(|formula| (Site::Offer(task), formula)));
            }
            Goal::Take(quest, run) => {
                let task = self.task(quest)?;
                let changed = self.edit(task);
                (changed.is_fixed, changed.awaits_in_turn) = (true, true);
                self.set_runs(task, vec![run]);
            }
            Goal::Holds(formula) => {
                self.plan.loose.push((formula.clone(), Way::default()));
                self.pending
                    .push((Site::Loose(self.plan.loose.len() - 1), formula));
            }
        }
        Some(())
    }

    fn finish(&mut self) -> Option<()> {
        loop {
            if let Some((site, formula)) = self.pending.pop() {
                let formula = self.settle_game_part(site, formula)?;
                self.require(site, formula)?;
            } else if let Some((site, mut parts)) = self.choices.pop() {
                let costs = parts
                    .iter()
                    .enumerate()
                    .filter_map(|(at, part)| Some((self.cost(site, part)?, at)));
                let (_, best) = costs.min()?;
                self.require(site, parts.swap_remove(best))?;
            } else {
                return Some(());
            }
        }
    }

    fn is_hopeless(&self, quest: u32) -> bool {
        self.hopeless.get(quest as usize) == Some(&true)
            || (self.misfits.contains(&quest) && self.plan.task(quest).is_none())
    }

    fn task(&mut self, quest: u32) -> Option<usize> {
        if let Some(task) = self.plan.task(quest) {
            return Some(task);
        }
        if self.is_hopeless(quest) || !self.outlook.allows(quest, Claim::Opens) {
            return None;
        }
        let task = self.plan.tasks.len();
        self.plan.tasks.push(Task::new(quest));
        self.plan.index.insert(quest, task);
        self.pending.extend(
            self.campaign
                .world
                .quest(quest)
                .unlock
                .clone()
                .map(|unlock| (Site::Offer(task), unlock)),
        );
        Some(task)
    }

    fn edit(&mut self, task: usize) -> &mut Task<'w> {
        if task < self.kept && self.undo.last().is_none_or(|(last, _)| *last != task) {
            self.undo.push((task, self.plan.tasks[task].clone()));
        }
        &mut self.plan.tasks[task]
    }

    fn way(&mut self, site: Site) -> &mut Way<'w> {
        match site {
            Site::Offer(task) => &mut self.edit(task).offer,
            Site::Await(task, nth) => &mut self.edit(task).awaits[nth].1,
            Site::Loose(nth) => &mut self.plan.loose[nth].1,
        }
    }

    fn owner(&self, site: Site) -> Option<u32> {
        match site {
            Site::Offer(task) | Site::Await(task, _) => Some(self.plan.tasks[task].quest),
            Site::Loose(_) => None,
        }
    }

    /// Picks values for the game's own variables, and returns what is left for the pack to do.
    fn settle_game_part(&mut self, site: Site, formula: Formula<'w>) -> Option<Formula<'w>> {
        let world = self.campaign.world;
        let mut has_game_part = false;
        formula.each_literal(&mut |literal| has_game_part |= world.is_up_to_game(literal));
        if !has_game_part {
            return Some(formula);
        }
        let game_part = formula.with_fixed(&mut |it| match world.is_up_to_game(it) {
            true => (!self.outlook.may_be(it, None)).then_some(false),
            false => Some(self.literal_cost(site, it).is_some()),
        });
        let Satisfied::By(values) =
            satisfy(world.pack, &game_part, &mut Work::new(VALUATION_BUDGET))
        else {
            return None;
        };
        let value = |variable| {
            values
                .iter()
                .find(|(it, _)| *it == variable)
                .map(|(_, value)| value.clone())
        };
        let mut times = Vec::new();
        let rest = formula.with_fixed(&mut |literal| {
            let variables = literal.atom.variables();
            let is_set = world
                .is_up_to_game(literal)
                .then(|| variables.iter().all(|&it| value(it).is_some()))?;
            let holds = is_set && literal.holds(|it| value(it).unwrap_or_default());
            times.extend(
                (holds && matches!(variables, [Variable::Time(_)])).then(|| literal.clone()),
            );
            Some(holds)
        });
        let way = self.way(site);
        way.values.extend(values);
        way.times.extend(times);
        Some(rest)
    }

    fn require(&mut self, site: Site, formula: Formula<'w>) -> Option<()> {
        match formula {
            Formula::All(parts) => parts
                .into_iter()
                .try_for_each(|part| self.require(site, part)),
            Formula::Any(parts) | Formula::AtLeast(_, parts) => {
                self.choices.push((site, parts));
                Some(())
            }
            Formula::Literal(literal) => self.need(site, literal),
        }
    }

    /// What to ask of which quest to make a literal hold.
    fn demand_for(&self, site: Site, literal: &Literal<'w>) -> Option<(u32, Literal<'w>)> {
        let world = self.campaign.world;
        let variable = *literal
            .atom
            .variables()
            .first()
            .filter(|_| !matches!(literal.atom, Atom::Pair(..)))?;
        let demand = match variable {
            Variable::Flag(flag) => {
                let writers = world
                    .writers(flag)
                    .iter()
                    .filter(|it| literal.holds_for(&it.value))
                    .map(Writer::has_written);
                writers
                    .filter_map(|it| Some((self.literal_cost(site, &it)?, it)))
                    .min_by_key(|(cost, _)| *cost)?
                    .1
            }
            Variable::Runs(quest) if !world.quest(quest).repeat => {
                mark_literal(Variable::Status(quest), CLOSED)
            }
            Variable::OutcomeRuns(quest, outcome) if !world.quest(quest).repeat => {
                mark_literal(Variable::Reached(quest, outcome), REACHED)
            }
            _ => literal.clone(),
        };
        Some((demand.atom.variables()[0].quest()?, demand))
    }

    /// Lower is better: what the plan already brings about costs nothing.
    fn cost(&self, site: Site, formula: &Formula<'w>) -> Option<u64> {
        match formula {
            Formula::Literal(literal) => self.literal_cost(site, literal),
            Formula::All(parts) => parts.iter().map(|part| self.cost(site, part)).sum(),
            Formula::Any(parts) | Formula::AtLeast(_, parts) => {
                parts.iter().filter_map(|part| self.cost(site, part)).min()
            }
        }
    }

    fn literal_cost(&self, site: Site, literal: &Literal<'w>) -> Option<u64> {
        const AGAINST: u64 = 1 << 40;
        let place = match literal.atom {
            Atom::Mark(variable, _) => self
                .owner(site)
                .map(|it| (it, self.campaign.world.mark(variable))),
            _ => None,
        };
        let against_advice =
            place.is_some_and(|it| self.campaign.advice.borrow().get(&it) == Some(&false));
        let penalty = if against_advice { AGAINST << 4 } else { 0 };
        if holds_at_first(literal) {
            let quest = literal
                .atom
                .variables()
                .first()
                .and_then(|variable| variable.quest());
            return Some(
                penalty
                    + if quest.is_some_and(|quest| self.plan.task(quest).is_some()) {
                        AGAINST
                    } else {
                        0
                    },
            );
        }
        let (quest, demand) = self
            .demand_for(site, literal)
            .filter(|_| self.outlook.may_be(literal, None))?;
        let Campaign { ranks, circles, .. } = self.campaign;
        // In a circle, only what can be offered sooner is a way in.
        let is_circular = matches!(site, Site::Offer(_))
            && self.owner(site).is_some_and(|owner| {
                let (owner, quest) = (owner as usize, quest as usize);
                circles[owner].is_some()
                    && circles[owner] == circles[quest]
                    && ranks[quest] >= ranks[owner]
            });
        if is_circular || self.owner(site) == Some(quest) || self.is_hopeless(quest) {
            return None;
        }
        let task = self.plan.task(quest).map(|task| &self.plan.tasks[task]);
        self.campaign.runs_for(quest, task, &demand)?;
        Some(
            penalty
                + task.map_or(2 + u64::from(ranks[quest as usize]), |task| {
                    u64::from(task.runs.is_empty())
                }),
        )
    }

    fn need(&mut self, site: Site, literal: Literal<'w>) -> Option<()> {
        if holds_at_first(&literal) {
            let survives_accepting = match literal.atom {
                Atom::Mark(Variable::Status(_), mask) => mask & OPEN != 0,
                Atom::Mark(Variable::Step(..), mask) => mask & AVAILABLE != 0 && mask & ACTIVE != 0,
                _ => true,
            };
            let (world, owner) = (self.campaign.world, self.owner(site));
            let way = self.way(site);
            world.each_source(&literal, false, &mut |quest| {
                way.before.extend((Some(quest) != owner).then(|| Hold {
                    quest,
                    literal: literal.clone(),
                    even_accepting: !survives_accepting,
                }))
            });
            return Some(());
        }
        self.literal_cost(site, &literal)?;
        let (quest, demand) = self.demand_for(site, &literal)?;
        let task = self.task(quest)?;
        if !self.plan.tasks[task]
            .demands
            .iter()
            .any(|it| it.atom == demand.atom && it.negated == demand.negated)
        {
            let runs = self
                .campaign
                .runs_for(quest, Some(&self.plan.tasks[task]), &demand)?;
            self.edit(task).demands.push(demand);
            self.set_runs(task, runs);
        }
        self.way(site).after.push(quest);
        Some(())
    }

    fn set_runs(&mut self, task: usize, runs: Vec<Run<'w>>) {
        for run in &runs {
            let cues: Vec<&Cue> = run.body.local.routes.awaits(run.route).collect();
            for formula in cues
                .into_iter()
                .map(|cue| run.body.awaited(self.campaign.world, cue))
            {
                let awaits = &mut self.edit(task).awaits;
                if !awaits.iter().any(|(known, _)| known.is_like(&formula)) {
                    awaits.push((formula.clone(), Way::default()));
                    let site = Site::Await(task, awaits.len() - 1);
                    self.pending.push((site, formula));
                }
            }
        }
        self.edit(task).runs = runs;
    }
}

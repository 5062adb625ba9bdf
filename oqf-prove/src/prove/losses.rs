//! Whether the rest of the pack can leave a quest stuck, or lock an essential one out.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::blockers::Blockers;
use super::bodies::{self, Request};
use super::body::Body;
use super::campaign::{Goal, Planner, Run};
use super::claim::{Aim, Answer, Claim};
use super::ledger::{PLAIN, PORTED, Witness};
use super::logic::Lit;
use super::prover::Prover;
use super::search::Origin;
use super::theory::{Habits, Theory, willing};
use super::world::*;
use crate::ir::{Atom, Formula, Literal, Variable};
use crate::sort;

/// How many of the theory's final states are played for, before it is taken to be too coarse.
const MOST_CHASES: usize = 3;

impl<'w> Prover<'_, 'w> {
    /// `habits` are worked out when first needed, and kept up to date from then on.
    pub fn weigh_losses(&mut self, quest: u32, habits: &mut Option<Vec<Habits>>) {
        let is_pending = |prover: &Self, aim| prover.pending(quest).contains(&Claim::Loses(aim));
        if is_pending(self, Aim::End) && self.ledger.sheet(quest)[Claim::Opens] != Answer::Open {
            self.weigh_doubts(quest, Aim::End, self.cx.body(quest), habits);
        }
        self.update_habits(quest, habits);
        if is_pending(self, Aim::Success) && !self.misses_plainly(quest) {
            self.weigh_doubts(quest, Aim::Success, None, habits);
        }
    }

    /// Makes the search that the quest's body put off.
    pub fn weigh_body_in_full(&mut self, quest: u32, habits: &mut Option<Vec<Habits>>) {
        let (cx, claim) = (self.cx, Claim::Loses(Aim::End));
        if !cx.body(quest).is_some_and(|body| body.local.is_unweighed)
            || !self.pending(quest).contains(&claim)
        {
            return;
        }
        let request = Request {
            quest,
            watched: &[],
            may_loop: false,
            without_vars: false,
            may_defer: false,
            budget: self.works[quest as usize].left() / 2,
        };
        let Some(Some((body, cost))) = bodies::search(cx.world, &[request], &mut |_| {}).pop()
        else {
            return;
        };
        self.works[quest as usize].spend(cost as usize);
        match body.local.sheet[claim] {
            Answer::Never => self.ledger.decide(quest, claim, Answer::Never),
            Answer::Shown(route) => {
                self.chase(quest, claim, Some(Run::once(&body, route)), Vec::new())
            }
            Answer::Open => self.weigh_doubts(quest, Aim::End, Some(&body), habits),
        }
    }

    pub fn update_habits(&self, quest: u32, habits: &mut Option<Vec<Habits>>) {
        if let Some(habits) = habits {
            habits[quest as usize] = self.habits_of(quest, habits);
        }
    }

    /// An essential quest is missed if it cannot succeed at all, or if it can fail or stick for good.
    fn misses_plainly(&mut self, quest: u32) -> bool {
        let (source, sheet) = (self.cx.world.quest(quest), self.ledger.sheet(quest));
        let failures = (0..)
            .zip(&source.outcomes)
            .filter(|(_, it)| it.failed && !source.repeat)
            .map(|(at, _)| Claim::Reaches(at));
        let first_run_sticks = !source.repeat || sheet[Claim::Loses(Aim::End)] == PORTED;
        let mut dooms = failures.chain(first_run_sticks.then_some(Claim::Loses(Aim::End)));
        let answer = match dooms.find(|&claim| sheet[claim].is_shown()) {
            _ if !self.outlook.may_attain(quest, Aim::Success) => PLAIN,
            Some(claim) => self.ledger.enter(Witness::Like(claim)),
            None => return false,
        };
        self.ledger
            .decide(quest, Claim::Loses(Aim::Success), answer);
        true
    }

    fn all_habits(&self) -> Vec<Habits> {
        let (mut order, mut habits) = (
            self.cx.quests.clone(),
            vec![Habits::default(); self.cx.quests.len()],
        );
        sort::by_key(&mut order, |&quest| self.cx.campaign.ranks[quest as usize]);
        order
            .into_iter()
            .for_each(|quest| habits[quest as usize] = self.habits_of(quest, &habits));
        habits
    }

    fn habits_of(&self, index: u32, known: &[Habits]) -> Habits {
        let (world, sheet) = (self.cx.world, self.ledger.sheet(index));
        let (quest, body) = (world.quest(index), self.cx.body(index));
        let never_sticks = sheet.is_never(Claim::Loses(Aim::End));
        let is_sure = &mut |literal: &Literal<'w>| match literal.atom {
            Atom::Fixed(truth) => truth,
            Atom::Mark(variable, mask) => variable.quest().is_some_and(|source| {
                let mut outcomes = 0..world.quest(source).outcomes.len() as u32;
                known[source as usize].always_closes
                    && match variable {
                        Variable::Status(_) => mask & CLOSED != 0,
                        Variable::Reached(_, only) => {
                            mask == REACHED
                                && outcomes.all(|it| {
                                    it == only || !self.outlook.allows(source, Claim::Reaches(it))
                                })
                        }
                        _ => false,
                    }
            }),
            _ => false,
        };
        let outcomes_are_known = (0..quest.outcomes.len() as u32).all(|it| {
            let claim = Claim::Reaches(it);
            !self.outlook.allows(index, claim)
                || body.is_some_and(|body| body.local.sheet[claim].is_shown())
        });
        let reruns_freely =
            !quest.withdraw && outcomes_are_known && body.is_some_and(|body| body.portable);
        let is_untimed =
            quest.expire.is_none() && quest.steps.iter().all(|step| step.deadline.is_none());
        Habits {
            never_sticks,
            always_closes: never_sticks
                && !quest.repeat
                && sheet[Claim::Opens].is_shown()
                && quest
                    .unlock
                    .as_ref()
                    .is_none_or(|unlock| willing(world, unlock, None).holds(is_sure)),
            reruns_freely,
            runs_at_once: reruns_freely
                && is_untimed
                && body.is_some_and(|body| body.local.origin == Origin::Every(1)),
        }
    }

    /// Holds each doubt of a body against the theory of final states, and plays for those it allows.
    pub fn weigh_doubts(
        &mut self,
        quest: u32,
        aim: Aim,
        body: Option<&Rc<Body<'w>>>,
        habits: &mut Option<Vec<Habits>>,
    ) {
        let (world, outlook, claim) = (self.cx.world, self.outlook.clone(), Claim::Loses(aim));
        let habits = habits.get_or_insert_with(|| self.all_habits());
        let mut theory =
            Theory::of_final_states(world, &outlook, habits, (aim == Aim::End).then_some(quest));
        let successes = (0..)
            .zip(&world.quest(quest).outcomes)
            .filter(|(_, outcome)| aim == Aim::Success && !outcome.failed);
        let missed: Vec<Lit> = successes
            .map(|(at, _)| !theory.is(Variable::Reached(quest, at), REACHED))
            .collect();
        let doubts: Vec<(Option<Run<'w>>, Vec<Formula<'w>>)> =
            match body.and_then(|body| Some((body, body.local.doubts[aim as usize].as_ref()?))) {
                Some((body, doubts)) => {
                    let run = |route| Run::once(body, route);
                    doubts
                        .iter()
                        .map(|doubt| (doubt.route.map(run), body.assumed(&doubt.stand_ins)))
                        .collect()
                }
                None => vec![(None, Vec::new())],
            };
        let (mut refuted, mut chases) = (true, 0);
        for (run, assumed) in doubts {
            let assumptions: Vec<Lit> = assumed
                .iter()
                .map(|formula| theory.now(formula, None))
                .chain(missed.iter().copied())
                .collect();
            let work = &mut self.works[quest as usize];
            let allowed = work.within(work.left() / 2, |work| theory.allows(&assumptions, work));
            refuted &= allowed == Some(false);
            if allowed == Some(true) && chases < MOST_CHASES {
                chases += 1;
                let mut blockers = Blockers {
                    prover: self,
                    theory: &theory,
                    seen: FxHashSet::from_iter([quest]),
                    goals: Vec::new(),
                };
                blockers.of_quest(quest, run.is_some(), &assumed);
                let goals = blockers.goals;
                self.chase(quest, claim, run, goals);
            }
            if self.ledger.sheet(quest)[claim].is_shown() {
                return;
            }
        }
        if refuted {
            self.ledger.decide(quest, claim, Answer::Never);
        }
    }

    fn chase(&mut self, quest: u32, claim: Claim, run: Option<Run<'w>>, mut goals: Vec<Goal<'w>>) {
        match run {
            Some(run) if run.body.is_whole_story() => {
                return self.attempt_script_after(quest, claim, run, goals);
            }
            run => goals.splice(0..0, run.map(|run| Goal::Take(quest, run))),
        };
        let mut planner = Planner::new(&self.cx.campaign, &self.outlook, &[]);
        goals.into_iter().for_each(|goal| _ = planner.add(goal));
        let plan = planner.plan;
        if let Some(new_game) = self.new_game() {
            self.attempt_plan(plan, new_game, quest, claim);
        }
    }
}

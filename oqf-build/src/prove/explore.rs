//! Showing claims by play: many goals in each sweep of the campaign, then the stubborn ones alone.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::campaign::{Goal, Observer, Plan, Planner, Run, Sweep, Task};
use super::claim::{Aim, Answer, Claim};
use super::ledger::{Ledger, Recorder, Witness};
use super::player::{NUDGE, Player};
use super::prover::{Context, Prover, budget_of};
use super::refute::refute_by_types;
use super::stuck::Judge;
use super::theory::Theory;
use super::world::holds_at_first;
use crate::ir::{Atom, Formula, Literal};
use crate::sort;

/// In how many sweeps a quest that could be offered may miss out before it gets a plan of its own.
const MOST_MISSES: u8 = 3;
/// The work that it takes the theory to look at a few hundred quests around one.
const QUICK_LOOK: u64 = 6000;

/// A route of a quest's body that should show a claim, and has not yet been seen to.
#[derive(Clone)]
struct Lead<'w> {
    claim: Claim,
    run: Run<'w>,
}

fn leads<'w>(cx: &Context<'_, 'w>, ledger: &Ledger<'w>, quest: u32) -> Vec<Lead<'w>> {
    if cx.body(quest).is_none_or(|body| body.portable) {
        return Vec::new();
    }
    let leads = ledger.sheet(quest).open().into_iter().filter_map(|claim| {
        let (body, local) = cx
            .body_for(quest, claim)
            .filter(|(body, _)| !body.portable)?;
        let Answer::Shown(route) = body.local.sheet[local] else {
            return None;
        };
        Some(Lead {
            claim,
            run: Run {
                body: body.clone(),
                route,
                until: None,
            },
        })
    });
    // Later steps first, since the way to them passes many of the others.
    leads.rev().collect()
}

/// Enters what a sweep shows, and tries each quest's leads on a copy of the game when its turn comes.
struct Brancher<'b, 'w> {
    cx: &'b Context<'b, 'w>,
    main: Recorder<'b, 'w>,
    plan: &'b Rc<Plan<'w>>,
    /// The only quest to try, if not all.
    only: Option<u32>,
}

impl<'w> Observer<'w> for Brancher<'_, 'w> {
    fn saw(&mut self, quest: u32, claim: Claim) {
        self.main.saw(quest, claim);
    }

    fn ready(&mut self, player: &Player, task: &Task<'w>) {
        let (cx, quest) = (self.cx, task.quest);
        if self.only.is_some_and(|only| only != quest) {
            return;
        }
        for Lead { claim, run } in leads(cx, self.main.ledger, quest) {
            let is_met = |cue| {
                run.body
                    .awaited(cx.world, cue)
                    .holds(&mut |literal| cx.world.holds(&player.engine, literal))
            };
            if self.main.ledger.sheet(quest)[claim] == Answer::Open
                && run.body.local.routes.awaits(run.route).all(is_met)
            {
                let witness = Witness::Planned(self.plan.clone(), Some((quest, run.clone())));
                attempt(
                    cx,
                    self.main.ledger,
                    witness,
                    player.clone(),
                    quest,
                    claim,
                    |sweep| sweep.play_alone(task, run),
                );
            }
        }
    }
}

/// Passes on what it is told, and notes whether an outcome came.
struct Attempt<'a, 'w> {
    recorder: Recorder<'a, 'w>,
    awaited: (u32, Claim),
    came: bool,
}

impl<'w> Observer<'w> for Attempt<'_, 'w> {
    fn saw(&mut self, quest: u32, claim: Claim) {
        self.came |= (quest, claim) == self.awaited;
        self.recorder.saw(quest, claim);
    }
}

/// Plays for one claim, and enters all that the play shows.
pub fn attempt<'w>(
    cx: &Context<'_, 'w>,
    ledger: &mut Ledger<'w>,
    witness: Witness<'w>,
    player: Player,
    quest: u32,
    claim: Claim,
    play: impl FnOnce(&mut Sweep<'_, 'w>),
) {
    let awaited = (
        quest,
        if let Claim::ReachesWithoutVars(outcome) = claim {
            Claim::Reaches(outcome)
        } else {
            claim
        },
    );
    let mut observer = Attempt {
        recorder: ledger.recorder(witness),
        awaited,
        came: false,
    };
    let mut sweep = Sweep::new(&cx.campaign, player, &mut observer);
    play(&mut sweep);
    let (is_broken, without_vars, player) = (sweep.is_broken(), sweep.without_vars, sweep.player);
    let (answer, came) = (observer.recorder.answer, observer.came);
    let shown = match claim {
        Claim::ReachesWithoutVars(_) => came && without_vars,
        Claim::Loses(aim) if !is_broken => {
            let work = &mut budget_of(cx.world.quest(quest), cx.budget / 4);
            Judge::new(cx.world, &cx.readers, &ledger.sheets, quest).is_lost(&player, aim, work)
        }
        _ => false,
    };
    if shown {
        ledger.decide(quest, claim, answer);
    }
}

/// How the campaign is going.
struct Tries {
    new_game: Player,
    misses: Vec<u8>,
    hopeless: Vec<bool>,
    /// The leads that have had plans of their own.
    followed: FxHashSet<(u32, Claim)>,
}

impl<'w> Prover<'_, 'w> {
    /// A new game after its first input, unless that never settles.
    pub fn new_game(&mut self) -> Option<Player> {
        let mut recorder = self.ledger.recorder(Witness::Planned(Rc::default(), None));
        let mut sweep = Sweep::new(&self.cx.campaign, Player::new(self.cx.world), &mut recorder);
        sweep.line(&NUDGE).ok().map(|()| sweep.player)
    }

    pub fn play_campaign(&mut self) {
        let Some(new_game) = self.new_game() else {
            return;
        };
        let (cx, count) = (self.cx, self.cx.quests.len());
        let mut tries = Tries {
            new_game,
            misses: vec![0; count],
            hopeless: vec![false; count],
            followed: FxHashSet::default(),
        };
        let mut waiting = cx.quests.clone();
        sort::by_key(&mut waiting, |&quest| cx.campaign.ranks[quest as usize]);
        loop {
            self.port_bodies();
            waiting.retain(|&quest| {
                self.is_unopened(quest, &tries) || self.next_lead(quest, &tries).is_some()
            });
            let due: Vec<u32> = waiting
                .iter()
                .copied()
                .filter(|&quest| self.could_be_offered(quest))
                .collect();
            if due.is_empty() || self.ledger.has_loops {
                return;
            }
            let deadlocked = self.sweep(&waiting, &mut tries);
            self.port_bodies();
            let mut refuted = false;
            for quest in deadlocked {
                if self.is_unopened(quest, &tries) {
                    refuted |= self.consult_theory(quest, QUICK_LOOK) == Some(false);
                }
            }
            for quest in due {
                if self.is_unopened(quest, &tries) {
                    tries.misses[quest as usize] += 1;
                    if tries.misses[quest as usize] >= MOST_MISSES {
                        refuted |= self.offer_alone(quest, &mut tries);
                    }
                } else {
                    self.follow_leads_alone(quest, &mut tries);
                }
            }
            if refuted {
                self.update_outlook();
            }
        }
    }

    fn is_unopened(&self, quest: u32, tries: &Tries) -> bool {
        matches!(self.ledger.sheet(quest)[Claim::Opens], Answer::Open)
            && !tries.hopeless[quest as usize]
    }

    fn next_lead(&self, quest: u32, tries: &Tries) -> Option<Lead<'w>> {
        let is_new = |lead: &Lead<'w>| !tries.followed.contains(&(quest, lead.claim));
        let opens = self.ledger.sheet(quest)[Claim::Opens].is_shown();
        if opens {
            leads(self.cx, &self.ledger, quest).into_iter().find(is_new)
        } else {
            None
        }
    }

    /// Whether it has been offered, or all that it waits for has been played in one game or another.
    fn could_be_offered(&self, quest: u32) -> bool {
        let (world, opens) = (self.cx.world, |quest| {
            self.ledger.sheet(quest)[Claim::Opens].is_shown()
        });
        let is_at_hand = &mut |literal: &Literal<'w>| {
            let (mut any, mut some_open) = (false, false);
            world.each_source(literal, false, &mut |source| {
                (any, some_open) = (true, some_open || opens(source))
            });
            !any || some_open || holds_at_first(literal)
        };
        opens(quest)
            || world
                .quest(quest)
                .unlock
                .as_ref()
                .is_none_or(|unlock| unlock.holds(is_at_hand))
    }

    fn goal_for(&self, quest: u32, lead: &Lead<'w>) -> Goal<'w> {
        let Run { body, route, .. } = &lead.run;
        Goal::Ready(
            quest,
            body.local
                .routes
                .awaits(*route)
                .map(|cue| body.awaited(self.cx.world, cue))
                .collect(),
        )
    }

    /// Gives the quests that were left out because they made a deadlock.
    fn sweep(&mut self, waiting: &[u32], tries: &mut Tries) -> Vec<u32> {
        let cx = self.cx;
        let mut planner = Planner::new(&cx.campaign, &self.outlook, &tries.hopeless).wary();
        for &quest in waiting {
            if planner.wasted > 4 * cx.quests.len() {
                break;
            }
            let goal = self
                .next_lead(quest, tries)
                .map_or(Goal::Ready(quest, Vec::new()), |lead| {
                    self.goal_for(quest, &lead)
                });
            // What a route awaits can only come first if it does not itself wait for the quest.
            let comes_first = |formula: &Formula<'w>| {
                let mut sooner = true;
                let ranks = &cx.campaign.ranks;
                formula.each_literal(&mut |it| {
                    cx.world.each_source(it, false, &mut |source| {
                        sooner &= ranks[source as usize] < ranks[quest as usize]
                    })
                });
                sooner
            };
            if matches!(&goal, Goal::Ready(_, awaited) if awaited.iter().all(comes_first)) {
                planner.add(goal);
            }
        }
        let (plan, deadlocked) = (planner.plan, planner.deadlocked);
        self.play(plan, &tries.new_game, None);
        deadlocked
    }

    fn play(&mut self, plan: Plan<'w>, new_game: &Player, only: Option<u32>) {
        let plan = Rc::new(plan);
        let main = self.ledger.recorder(Witness::Planned(plan.clone(), None));
        let mut brancher = Brancher {
            cx: self.cx,
            main,
            plan: &plan,
            only,
        };
        Sweep::new(&self.cx.campaign, new_game.clone(), &mut brancher).play(&plan);
    }

    /// Plans for one goal, if the quest's budget allows.
    fn plan_alone(&mut self, quest: u32, goal: Goal<'w>, tries: &Tries) -> Option<Plan<'w>> {
        let mut planner = Planner::new(&self.cx.campaign, &self.outlook, &tries.hopeless);
        let work = &mut self.works[quest as usize];
        let fits = !work.is_spent() && planner.add(goal);
        work.spend(8 * (planner.plan.tasks.len() + planner.wasted));
        fits.then_some(planner.plan)
    }

    /// Gets a quest offered, proves that it never is, or gives up on it. Says whether it proved that.
    fn offer_alone(&mut self, quest: u32, tries: &mut Tries) -> bool {
        let play = |prover: &mut Self| {
            if let Some(plan) = prover.plan_alone(quest, Goal::Ready(quest, Vec::new()), tries) {
                prover.play(plan, &tries.new_game, Some(quest));
            }
            !prover.is_unopened(quest, tries)
        };
        if play(self) {
            return false;
        }
        let possible = self.consult_theory(quest, u64::MAX);
        tries.hopeless[quest as usize] = !(possible == Some(true) && play(self));
        possible == Some(false)
    }

    /// Whether the theory lets a quest be offered. If so, plans go by its solution from now on.
    fn consult_theory(&mut self, quest: u32, allowance: u64) -> Option<bool> {
        let (cx, outlook) = (self.cx, self.outlook.clone());
        let (sheet, work) = (
            &mut self.ledger.sheets[quest as usize],
            &mut self.works[quest as usize],
        );
        let mut theory = Theory::new(cx.world, &outlook);
        let brink = theory.brink_of(quest, Claim::Offered)?;
        refute_by_types(cx.world, quest, sheet, work);
        let possible = !sheet.is_never(Claim::Offered)
            && work.within(allowance, |work| theory.allows(&brink, work))?;
        if !possible {
            sheet.decide(Claim::Offered, Answer::Never);
            sheet.decide(Claim::Opens, Answer::Never);
            return Some(false);
        }
        let mut advice = cx.campaign.advice.borrow_mut();
        advice.extend(theory.reasons());
        for literal in cx
            .world
            .quest(quest)
            .unlock
            .iter()
            .flat_map(Formula::literals)
        {
            if let Atom::Mark(variable, mask) = literal.atom {
                advice.extend(
                    theory
                        .solved(variable)
                        .map(|it| ((quest, cx.world.mark(variable)), it & mask != 0)),
                );
            }
        }
        Some(true)
    }

    /// First with all that a route awaits played beforehand, then with each in its turn.
    fn follow_leads_alone(&mut self, quest: u32, tries: &mut Tries) {
        // A quest that has just opened gets one more sweep first.
        if std::mem::replace(&mut tries.misses[quest as usize], u8::MAX) != u8::MAX {
            return;
        }
        while let Some(lead) = self.next_lead(quest, tries) {
            tries.followed.insert((quest, lead.claim));
            if let Some(plan) = self.plan_alone(quest, self.goal_for(quest, &lead), tries) {
                self.play(plan, &tries.new_game, Some(quest));
            }
            let is_open = self.ledger.sheet(quest)[lead.claim] == Answer::Open;
            if let Some(plan) = is_open
                .then(|| self.plan_alone(quest, Goal::Take(quest, lead.run), tries))
                .flatten()
            {
                self.attempt_plan(plan, tries.new_game.clone(), quest, lead.claim);
            }
        }
    }

    pub fn attempt_plan(&mut self, plan: Plan<'w>, new_game: Player, quest: u32, claim: Claim) {
        let plan = Rc::new(plan);
        attempt(
            self.cx,
            &mut self.ledger,
            Witness::Planned(plan.clone(), None),
            new_game,
            quest,
            claim,
            |sweep| sweep.play(&plan),
        );
    }

    /// Rules out what contradicts the theory of all play.
    pub fn refute_by_theory(&mut self, quest: u32) {
        let pending = self.pending(quest);
        if pending
            .iter()
            .all(|claim| matches!(claim, Claim::Loses(Aim::End | Aim::Success) | Claim::Loops))
            || self.awaits_only_its_offer(quest)
        {
            return;
        }
        let (world, outlook) = (self.cx.world, self.outlook.clone());
        let (sheet, work) = (
            &mut self.ledger.sheets[quest as usize],
            &mut self.works[quest as usize],
        );
        let mut refuted = refute_by_types(world, quest, sheet, work);
        let mut theory = Theory::new(world, &outlook);
        for claim in pending {
            let brink = theory
                .brink_of(quest, claim)
                .filter(|_| sheet[claim] == Answer::Open);
            if brink
                .and_then(|brink| work.within(work.left() / 2, |work| theory.allows(&brink, work)))
                == Some(false)
            {
                refuted |= sheet.decide(claim, Answer::Never);
            }
        }
        if refuted {
            self.after_refuting(quest);
        }
    }

    pub fn awaits_only_its_offer(&self, quest: u32) -> bool {
        self.ledger.sheet(quest)[Claim::Opens] == Answer::Open
            && self.cx.body(quest).is_some_and(|body| body.portable)
    }

    /// A new outlook costs as much as the pack, so it is made only for news that others can use.
    pub fn after_refuting(&mut self, quest: u32) {
        let sheet = self.ledger.sheet(quest);
        let is_news = |claim: Claim| sheet.is_never(claim) && self.outlook.allows(quest, claim);
        let outcomes = (0..self.cx.world.quest(quest).outcomes.len() as u32).map(Claim::Reaches);
        let watched = self.cx.campaign.watched[quest as usize]
            .iter()
            .flat_map(|&it| [Claim::Unlocks(it), Claim::Completes(it), Claim::Fails(it)]);
        if outcomes
            .chain(watched)
            .chain([Claim::Offered, Claim::Opens])
            .any(is_news)
        {
            self.update_outlook();
        }
    }
}

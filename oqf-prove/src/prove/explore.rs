//! Showing claims by play: many goals in each sweep of the campaign, then the stubborn ones alone.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::campaign::{Goal, Plan, Planner, Run, Sweep};
use super::claim::{Answer, Claim};
use super::leads::{Brancher, Lead, attempt, leads};
use super::ledger::Witness;
use super::player::{NUDGE, Player};
use super::prover::Prover;
use super::refute::refute_by_types;
use super::theory::Theory;
use super::world::holds_at_first;
use crate::ir::{Atom, Formula, Literal};
use crate::sort;

/// In how many sweeps a quest that could be offered may miss out before it gets a plan of its own.
const MOST_MISSES: u8 = 3;
/// The work that it takes the theory to look at a few hundred quests around one.
const QUICK_LOOK: u64 = 6000;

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
        if self.first_game.is_none() {
            let mut recorder = self.ledger.recorder(Witness::Planned(Rc::default(), None));
            let mut sweep =
                Sweep::new(&self.cx.campaign, Player::new(self.cx.world), &mut recorder);
            self.first_game = sweep.line(&NUDGE).ok().map(|()| sweep.player);
        }
        self.first_game.clone()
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
}

//! What is found out about each quest on its own, before the pack is played as a whole.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bodies::{self, Request};
use super::body::Body;
use super::campaign::Campaign;
use super::claim::{Aim, Answer, Claim, Sheet};
use super::glance::every_ending_needs_a_var;
use super::ledger::{Ledger, PLAIN};
use super::loops::{Suspicion, suspects};
use super::outlook::Outlook;
use super::player::Player;
use super::readers::Readers;
use super::stuck::blank_sheets;
use super::work::{Work, budget_of};
use super::world::{World, is_essential};
use crate::cycles;
use crate::ir::{Quest, Variable};

/// What stays as it is once each quest's body has been searched.
pub struct Context<'c, 'w> {
    pub world: &'c World<'w>,
    pub campaign: Campaign<'c, 'w>,
    pub readers: Readers,
    pub suspects: Vec<Suspicion>,
    /// For each quest that reads game variables: its body with those read as null, if that was searched.
    pub bare_bodies: FxHashMap<u32, Option<Rc<Body<'w>>>>,
    pub quests: Vec<u32>,
    pub budget: u64,
}

impl<'c, 'w> Context<'c, 'w> {
    pub fn outlook(&self, sheets: &[Sheet]) -> Outlook<'c, 'w> {
        Outlook::new(
            self.world,
            &self.readers,
            &Player::new(self.world),
            &self.quests,
            sheets,
        )
    }

    pub fn body(&self, quest: u32) -> Option<&Rc<Body<'w>>> {
        self.campaign.bodies[quest as usize].as_ref()
    }

    /// The body and the claim about it that stand for a claim about the quest.
    pub fn body_for(&self, quest: u32, claim: Claim) -> Option<(&Rc<Body<'w>>, Claim)> {
        match claim {
            Claim::ReachesWithoutVars(outcome) => Some((
                self.bare_bodies.get(&quest)?.as_ref()?,
                Claim::Reaches(outcome),
            )),
            Claim::Offered | Claim::Opens | Claim::Loses(Aim::Success) => None,
            _ => Some((self.body(quest)?, claim)),
        }
    }
}

/// Searches each quest's body. `progress` is told how many are done.
pub fn prepare<'c, 'w>(
    world: &'c World<'w>,
    budget: u64,
    progress: &mut dyn FnMut(usize),
) -> (Context<'c, 'w>, Ledger<'w>, Vec<Work>) {
    let (watched, suspects) = (watched_steps(world), suspects(world));
    let (mut sheets, mut works) = (blank_sheets(world), Vec::new());
    let request = |quest: u32, without_vars: bool| Request {
        quest,
        watched: if without_vars {
            &[]
        } else {
            &watched[quest as usize]
        },
        may_loop: suspects[quest as usize] != Suspicion::None,
        without_vars,
        may_defer: true,
        budget: budget_of(world.quest(quest), budget / 2).left(),
    };
    let (gated, readers_of_vars): (Vec<u32>, Vec<u32>) = world
        .quests()
        .filter(|&it| reads_vars(world.quest(it)))
        .partition(|&it| every_ending_needs_a_var(world, it));
    let bare = readers_of_vars.iter().map(|&quest| request(quest, true));
    let requests: Vec<_> = bare
        .chain(world.quests().map(|quest| request(quest, false)))
        .collect();
    let mut found = bodies::search(world, &requests, progress).into_iter();
    let bare = readers_of_vars.into_iter().zip(found.by_ref());
    let mut bare_bodies: FxHashMap<_, _> = bare
        .map(|(quest, it)| (quest, it.map(|(body, _)| body)))
        .collect();
    for quest in gated {
        bare_bodies.insert(quest, None);
        for (at, outcome) in (0..).zip(&world.quest(quest).outcomes) {
            // With no other way to end, it expires.
            let answer = if outcome.step.is_some() {
                Answer::Never
            } else {
                PLAIN
            };
            sheets[quest as usize][Claim::ReachesWithoutVars(at)] = answer;
        }
    }
    let mut bodies = Vec::with_capacity(sheets.len());
    for ((index, sheet), found) in world.quests().zip(&mut sheets).zip(found) {
        let (quest, (body, cost)) = (world.quest(index), found.unzip());
        let bare = bare_bodies.get(&index).map(|it| it.as_deref());
        enter_impossible(
            quest,
            sheet,
            body.as_deref(),
            bare,
            suspects[index as usize],
        );
        let mut work = budget_of(quest, budget);
        work.spend(cost.unwrap_or(0) as usize);
        bodies.push(body);
        works.push(work);
    }
    let (readers, quests) = (Readers::of(world), world.quests().collect::<Vec<_>>());
    let edges = quests.iter().flat_map(|&quest| {
        readers
            .of_quest(quest)
            .iter()
            .map(move |&reader| (quest, reader))
    });
    let mut circles = vec![None; quests.len()];
    for (circle, members) in (0..).zip(cycles::find(quests.len(), edges)) {
        members
            .into_iter()
            .for_each(|quest| circles[quest as usize] = Some(circle));
    }
    let campaign = Campaign {
        world,
        bodies,
        watched,
        ranks: Vec::new(),
        circles,
        advice: Default::default(),
    };
    (
        Context {
            world,
            campaign,
            readers,
            suspects,
            bare_bodies,
            quests,
            budget,
        },
        Ledger::new(sheets),
        works,
    )
}

fn reads_vars(quest: &Quest<'_>) -> bool {
    let mut reads = false;
    quest.each_step_literal(&mut |literal| {
        for variable in literal.atom.variables() {
            reads |= matches!(variable, Variable::Var(_));
        }
    });
    reads
}

/// A body can do all that its quest can, so what it cannot do is ruled out. So is what nobody asks.
fn enter_impossible(
    quest: &Quest<'_>,
    sheet: &mut Sheet,
    body: Option<&Body<'_>>,
    bare: Option<Option<&Body<'_>>>,
    suspicion: Suspicion,
) {
    if let Some(body) = body {
        sheet.adopt(&body.local.sheet, |answer| {
            if matches!(answer, Answer::Never) {
                answer
            } else {
                Answer::Open
            }
        });
    }
    match suspicion {
        Suspicion::None => sheet[Claim::Loops] = Answer::Never,
        Suspicion::Within => {}
        Suspicion::Across => sheet[Claim::Loops] = Answer::Open,
    }
    if quest.expire.is_some() {
        sheet[Claim::Loses(Aim::End)] = Answer::Never;
    }
    if !is_essential(quest) {
        sheet[Claim::Loses(Aim::Success)] = Answer::Never;
    }
    for outcome in 0..quest.outcomes.len() as u32 {
        if bare.is_none_or(|bare| {
            bare.is_some_and(|bare| bare.local.sheet.is_never(Claim::Reaches(outcome)))
        }) {
            sheet[Claim::ReachesWithoutVars(outcome)] = Answer::Never;
        }
    }
}

fn watched_steps(world: &World<'_>) -> Vec<Vec<u32>> {
    let mut watched = vec![Vec::new(); world.pack.quests.len()];
    for reader in world.quests() {
        let mut watch = |variable: Variable<'_>| match variable {
            Variable::Step(quest, step) if quest != reader => watched[quest as usize].push(step),
            _ => {}
        };
        world.quest(reader).each_literal(&mut |literal| {
            for &variable in literal.atom.variables() {
                match variable {
                    Variable::Flag(flag) if !world.rules.game_sets(flag) => {
                        world.writers(flag).iter().for_each(|it| watch(it.by))
                    }
                    _ => watch(variable),
                }
            }
        });
    }
    for steps in watched.iter_mut().filter(|steps| steps.len() > 1) {
        steps.sort_unstable();
        steps.dedup();
    }
    watched
}

//! The order in which the methods are tried, from the cheapest to the dearest.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bodies::{self, Request};
use super::body::Body;
use super::campaign::Campaign;
use super::claim::{Aim, Answer, Claim, Sheet};
use super::glance::every_ending_needs_a_var;
use super::ledger::{Ledger, PLAIN, PORTED};
use super::loops::{Suspicion, suspects};
use super::outlook::{Outlook, Readers};
use super::player::Player;
use super::refute::refute_by_outlook;
use super::stuck::{Judge, blank_sheets};
use super::work::Work;
use super::world::World;
use crate::cycles;
use crate::ir::{Quest, Variable};
use crate::model::Ext;
use crate::sort;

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

pub struct Prover<'c, 'w> {
    pub cx: &'c Context<'c, 'w>,
    pub ledger: Ledger<'w>,
    /// What each quest has left of its budget.
    pub works: Vec<Work>,
    /// Of a new game, given all that is known never to happen.
    pub outlook: Rc<Outlook<'c, 'w>>,
}

pub fn is_essential(quest: &Quest<'_>) -> bool {
    quest.source.ext.is_true(Ext::ESSENTIAL)
}

/// A long quest takes more and dearer moves just to be played once.
pub fn budget_of(quest: &Quest<'_>, budget: u64) -> Work {
    Work::new(budget.saturating_mul((1 + quest.steps.len() as u64 / 1000).pow(2)))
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

impl<'c, 'w> Prover<'c, 'w> {
    /// Answers all that it can. It stops early if it finds a quest that never settles.
    pub fn run(&mut self) {
        self.refute_what_the_outlook_leaves_out();
        self.play_campaign();
        if self.ledger.has_loops {
            return;
        }
        let mut in_order = self.cx.quests.clone();
        sort::by_key(&mut in_order, |&quest| {
            self.cx.campaign.ranks[quest as usize]
        });
        let unsettled: Vec<bool> = in_order
            .iter()
            .map(|&quest| !self.pending(quest).is_empty())
            .collect();
        for (&quest, _) in in_order.iter().zip(&unsettled).filter(|(_, is)| **is) {
            self.refute_by_theory(quest);
        }
        let mut habits = None;
        for (quest, is_unsettled) in in_order.into_iter().zip(unsettled) {
            if !is_unsettled {
                self.update_habits(quest, &mut habits);
                continue;
            }
            self.weigh_losses(quest, &mut habits);
            self.search_wider(quest);
            self.weigh_losses(quest, &mut habits);
            if self.ledger.has_loops {
                return;
            }
        }
    }

    pub fn judge(&self, quest: u32) -> Judge<'_, 'w> {
        Judge::new(self.cx.world, &self.cx.readers, &self.ledger.sheets, quest)
    }

    /// The open claims that a verdict depends on.
    pub fn pending(&self, quest: u32) -> Vec<Claim> {
        let sheet = self.ledger.sheet(quest);
        let mut open = sheet.open();
        open.retain(|claim| match *claim {
            Claim::ReachesWithoutVars(outcome) => !sheet.is_never(Claim::Reaches(outcome)),
            // A quest that cannot end at all has no softlock.
            Claim::Loses(Aim::End) => self.outlook.may_attain(quest, Aim::End),
            _ => true,
        });
        open
    }

    /// Takes in what has been ruled out since the outlook was made, and all that follows from it.
    pub fn update_outlook(&mut self) {
        self.outlook = Rc::new(self.cx.outlook(&self.ledger.sheets));
        self.refute_what_the_outlook_leaves_out();
    }

    fn refute_what_the_outlook_leaves_out(&mut self) {
        for (quest, sheet) in (0..).zip(&mut self.ledger.sheets) {
            // A portable body was searched with all that the outlook knows, but for the offer.
            let is_exact = self.cx.body(quest).is_some_and(|body| body.portable)
                && self.outlook.allows(quest, Claim::Opens);
            if !is_exact {
                refute_by_outlook(&self.outlook, quest, sheet);
            }
            if sheet.is_never(Claim::Offered)
                && self.cx.suspects[quest as usize] != Suspicion::Across
            {
                sheet.decide(Claim::Loops, Answer::Never);
            }
        }
    }

    /// Carries over what their bodies show to the quests that have just been shown to open.
    pub fn port_bodies(&mut self) {
        while let Some(quest) = self.ledger.opened.pop() {
            let port = |answer: Answer| {
                if answer.is_shown() {
                    PORTED
                } else {
                    Answer::Open
                }
            };
            let sheet = &mut self.ledger.sheets[quest as usize];
            if let Some(body) = self.cx.body(quest).filter(|body| body.portable) {
                sheet.adopt(&body.local.sheet, port);
                self.ledger.has_loops |= sheet[Claim::Loops].is_shown();
            }
            if let Some(bare) = self
                .cx
                .bare_bodies
                .get(&quest)
                .and_then(Option::as_ref)
                .filter(|bare| bare.portable)
            {
                for outcome in 0..self.cx.world.quest(quest).outcomes.len() as u32 {
                    sheet.decide(
                        Claim::ReachesWithoutVars(outcome),
                        port(bare.local.sheet[Claim::Reaches(outcome)]),
                    );
                }
            }
        }
    }
}

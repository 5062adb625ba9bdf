//! Spelling in a pack of just the quests that can affect one.
//!
//! A new game costs as much as its pack is large, however few lines are then played in it.

use std::rc::Rc;

use super::Speller;
use crate::prove::body::Body;
use crate::prove::campaign::Campaign;
use crate::prove::claim::{Aim, Answer, Claim};
use crate::prove::context::Context;
use crate::prove::ledger::{Ledger, PLAIN, PORTED, Witness};
use crate::prove::prover::Prover;
use crate::prove::readers::Readers;
use crate::prove::scene::{self, Extent, Scene};
use crate::prove::work::budget_of;

/// Making a pack of one quest costs about as much as this many do in a few new games.
const QUESTS_A_MEMBER: usize = 128;

impl<'w> Speller<'_, '_, 'w> {
    /// Asks of the quest in that smaller pack if that pays, and in the whole one if it gets no answer.
    pub fn narrowly<R>(
        &self,
        quest: u32,
        claim: Claim,
        ask: &dyn Fn(&Speller<'_, '_, '_>, u32) -> Option<R>,
    ) -> Option<R> {
        let mut answer = None;
        self.in_cone(quest, claim, &mut |speller, focus| {
            answer = ask(speller, focus)
        });
        answer.or_else(|| ask(self, quest))
    }

    fn in_cone(
        &self,
        quest: u32,
        wanted: Claim,
        ask: &mut dyn FnMut(&Speller<'_, '_, '_>, u32),
    ) -> Option<()> {
        let Prover { cx, ledger, .. } = self.prover;
        // The rest of the pack could spoil a play only by never settling.
        let most = self
            .all_settle
            .then_some(cx.quests.len() / QUESTS_A_MEMBER)?;
        let members = scene::members(cx.world, quest, Extent::Cone, most)?;
        let scene = Scene::of_members(cx.world, quest, members, Extent::Cone, false)?;
        let world = scene.world(cx.world);
        let mut campaign = Campaign::bare(&world);
        let mut sheets = Vec::new();
        for &member in &scene.members {
            let body = cx
                .body(member)
                .and_then(|it| renumbered(it, &scene.members));
            campaign.bodies.push(body.map(Rc::new));
            campaign
                .watched
                .push(cx.campaign.watched[member as usize].clone());
            campaign.ranks.push(cx.campaign.ranks[member as usize]);
            campaign.circles.push(cx.campaign.circles[member as usize]);
            sheets.push(ledger.sheet(member).clone());
        }
        let mut own_ledger = Ledger::new(sheets);
        // The plans that were played are of the whole pack. The body's routes may do as well.
        for (claim, _) in ledger.sheet(quest).entries() {
            own_ledger.sheets[scene.focus as usize][claim] = match ledger.witness(quest, claim) {
                None => continue,
                // Only a plan shows these.
                Some(_) if matches!(claim, Claim::Offered | Claim::Opens) => Answer::Open,
                Some(Witness::Plain) => PLAIN,
                Some(&Witness::Like(other)) => own_ledger.enter(Witness::Like(other)),
                Some(_) => PORTED,
            };
        }
        let own_cx = Context {
            world: &world,
            campaign,
            readers: Readers::of(&world),
            suspects: Vec::new(),
            bare_bodies: Default::default(),
            quests: world.quests().collect(),
            budget: cx.budget,
        };
        let mut prover = Prover {
            cx: &own_cx,
            outlook: Rc::new(own_cx.outlook(&own_ledger.sheets)),
            ledger: own_ledger,
            works: world
                .pack
                .quests
                .iter()
                .map(|it| budget_of(it, cx.budget))
                .collect(),
            first_game: None,
        };
        // A loss that other quests cause takes a plan, which is soon made again.
        if let (Claim::Loses(aim), Some(Witness::Planned(..))) =
            (wanted, ledger.witness(quest, wanted))
        {
            prover.plan_loss_again(scene.focus, aim);
        }
        let speller = Speller {
            prover: &prover,
            short_routes: self.short_routes.clone(),
            all_settle: true,
        };
        ask(&speller, scene.focus);
        Some(())
    }
}

impl Prover<'_, '_> {
    fn plan_loss_again(&mut self, quest: u32, aim: Aim) {
        let claim = Claim::Loses(aim);
        self.ledger.sheets[quest as usize][claim] = Answer::Open;
        let body = self.cx.body(quest).filter(|_| aim == Aim::End);
        self.weigh_doubts(quest, aim, body, &mut None);
        if !self.ledger.sheet(quest)[claim].is_shown() {
            self.ledger.sheets[quest as usize][claim] = PORTED;
        }
    }
}

/// The body, with its quests numbered as among `members`.
fn renumbered<'w>(body: &Body<'w>, members: &[u32]) -> Option<Body<'w>> {
    let mut body = body.clone();
    let mut fits = true;
    let mut renumber = |quest: &mut u32| match members.binary_search(quest) {
        Ok(at) => *quest = at as u32,
        Err(_) => fits = false,
    };
    body.members.iter_mut().for_each(&mut renumber);
    for formula in &mut body.stand_ins {
        formula.each_literal_mut(&mut |literal| {
            for variable in literal.atom.variables_mut() {
                variable.quest_mut().map(&mut renumber);
            }
        });
    }
    fits.then_some(body)
}

//! The order in which the methods are tried, from the cheapest to the dearest.

use std::rc::Rc;

use super::claim::{Aim, Answer, Claim};
use super::context::Context;
use super::ledger::{Ledger, PORTED};
use super::loops::Suspicion;
use super::outlook::Outlook;
use super::player::Player;
use super::refute::refute_by_outlook;
use super::stuck::Judge;
use super::work::Work;
use crate::sort;

pub struct Prover<'c, 'w> {
    pub cx: &'c Context<'c, 'w>,
    pub ledger: Ledger<'w>,
    /// What each quest has left of its budget.
    pub works: Vec<Work>,
    /// Of a new game, given all that is known never to happen.
    pub outlook: Rc<Outlook<'c, 'w>>,
    /// What [`Prover::new_game`] copies, once it has been played.
    pub first_game: Option<Player>,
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
            self.weigh_body_in_full(quest, &mut habits);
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

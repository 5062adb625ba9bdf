//! Ruling claims out without a search.

use super::claim::Aim;
use super::claim::{Answer, Claim, Sheet};
use super::logic::{Satisfied, satisfy};
use super::outlook::Outlook;
use super::prover::Prover;
use super::theory::Theory;
use super::theory::brink_condition;
use super::work::Work;
use super::world::World;

/// Rules out what the outlook leaves out, and says whether that was anything.
pub fn refute_by_outlook(outlook: &Outlook<'_, '_>, quest: u32, sheet: &mut Sheet) -> bool {
    let mut refuted = false;
    for claim in sheet.open() {
        refuted |= !outlook.allows(quest, claim) && sheet.decide(claim, Answer::Never);
    }
    refuted
}

/// Rules out what needs a condition that no values meet, and says whether that was anything.
pub fn refute_by_types(world: &World<'_>, quest: u32, sheet: &mut Sheet, work: &mut Work) -> bool {
    let mut refuted = false;
    for claim in sheet.open() {
        let conditions = match claim {
            Claim::Offered => vec![world.quest(quest).unlock.clone()],
            Claim::Unlocks(step) => vec![brink_condition(world.step(quest, step), false)],
            Claim::Completes(step) => {
                let step = world.step(quest, step);
                vec![
                    step.activate.as_deref().cloned(),
                    brink_condition(step, true),
                ]
            }
            _ => continue,
        };
        let mut is_false =
            |condition| matches!(satisfy(world.pack, condition, work), Satisfied::Never);
        refuted |=
            conditions.iter().flatten().any(&mut is_false) && sheet.decide(claim, Answer::Never);
    }
    refuted
}

impl Prover<'_, '_> {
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

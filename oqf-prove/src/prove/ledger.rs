//! The answers so far for the whole pack, and the plays that bear them out.

use std::rc::Rc;

use super::campaign::{Observer, Plan, Run};
use super::claim::{Answer, Claim, Sheet};

/// How to play again what showed a claim.
#[derive(Clone)]
pub enum Witness<'w> {
    /// Get the quest offered, and take its body's route.
    Ported,
    /// It holds in a new game, or in a pack that differs from the real one.
    Plain,
    /// As for this other claim about the same quest.
    Like(Claim),
    /// Play a plan, in which one quest may take another route.
    Planned(Rc<Plan<'w>>, Option<(u32, Run<'w>)>),
    /// Play a plan, if there is one, and then a route of several quests.
    Scripted(Option<Rc<Plan<'w>>>, Run<'w>),
}

pub const PORTED: Answer = Answer::Shown(0);
pub const PLAIN: Answer = Answer::Shown(1);

pub struct Ledger<'w> {
    pub sheets: Vec<Sheet>,
    witnesses: Vec<Witness<'w>>,
    /// The quests that have just been shown to open.
    pub opened: Vec<u32>,
    pub has_loops: bool,
}

impl<'w> Ledger<'w> {
    pub fn new(sheets: Vec<Sheet>) -> Self {
        Self {
            sheets,
            witnesses: vec![Witness::Ported, Witness::Plain],
            opened: Vec::new(),
            has_loops: false,
        }
    }

    #[inline(always)]
    pub fn sheet(&self, quest: u32) -> &Sheet {
        &self.sheets.as_slice()[quest as usize]
    }

    pub fn witness(&self, quest: u32, claim: Claim) -> Option<&Witness<'w>> {
        if let Answer::Shown(witness) = self.sheet(quest)[claim] {
            self.witnesses.get(witness as usize)
        } else {
            None
        }
    }

    pub fn enter(&mut self, witness: Witness<'w>) -> Answer {
        self.witnesses.push(witness);
        Answer::Shown(self.witnesses.len() as u32 - 1)
    }

    #[inline]
    pub fn decide(&mut self, quest: u32, claim: Claim, answer: Answer) {
        let sheet = &mut self.sheets.as_mut_slice()[quest as usize];
        // A quest that cannot loop by itself still moves with a loop that it reads, and is not to blame.
        if matches!(claim, Claim::Loops) && sheet.is_never(claim) {
            return;
        }
        assert!(
            !(answer.is_shown() && sheet.is_never(claim)),
            "the prover both showed and ruled out {claim:?}; please report this pack"
        );
        if sheet.decide(claim, answer) && answer.is_shown() {
            self.opened
                .extend(matches!(claim, Claim::Opens).then_some(quest));
            self.has_loops |= matches!(claim, Claim::Loops);
        }
    }

    /// Enters what a play bears out, under one witness.
    pub fn recorder(&mut self, witness: Witness<'w>) -> Recorder<'_, 'w> {
        Recorder {
            answer: self.enter(witness),
            ledger: self,
        }
    }
}

pub struct Recorder<'r, 'w> {
    pub ledger: &'r mut Ledger<'w>,
    pub answer: Answer,
}

impl<'w> Observer<'w> for Recorder<'_, 'w> {
    fn saw(&mut self, quest: u32, claim: Claim) {
        self.ledger.decide(quest, claim, self.answer);
    }
}

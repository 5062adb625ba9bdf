//! The questions asked of each quest, and their answers so far.

use std::ops::{Index, IndexMut};

use oqf::StepState;
use oqf::engine::Notice;

use super::world::World;
use crate::ir::Quest;

/// Something that some play may do to a quest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Claim {
    Offered,
    /// Leaves it on offer at the end of an input, so that it can be accepted.
    Opens,
    /// Leaves it unable to reach its aim.
    Loses(Aim),
    /// Makes it move for ever, as part of a cycle.
    Loops,
    Unlocks(u32),
    Completes(u32),
    /// Fails the step by its fail rule or deadline.
    Fails(u32),
    Reaches(u32),
    /// Would reach the outcome if the quest's steps read every game variable as null.
    ReachesWithoutVars(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aim {
    /// Any end to an open quest.
    End,
    /// An outcome that is not failed.
    Success,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Open,
    Never,
    /// By this route, or this witness.
    Shown(u32),
}

impl Answer {
    pub fn is_shown(self) -> bool {
        matches!(self, Answer::Shown(_))
    }

    pub fn verdict(self) -> Option<bool> {
        (self != Answer::Open).then_some(self.is_shown())
    }
}

const OF_QUEST: usize = 5;

/// An answer to each claim about one quest.
#[derive(Clone, Debug)]
pub struct Sheet {
    answers: Vec<Answer>,
    steps: u32,
}

impl Sheet {
    pub fn filled(quest: &Quest<'_>, answer: Answer) -> Self {
        let size = OF_QUEST + 3 * quest.steps.len() + 2 * quest.outcomes.len();
        Self {
            answers: vec![answer; size],
            steps: quest.steps.len() as u32,
        }
    }

    #[inline(always)]
    fn slot(&self, claim: Claim) -> usize {
        let outcomes = OF_QUEST + 3 * self.steps as usize;
        match claim {
            Claim::Offered => 0,
            Claim::Opens => 1,
            Claim::Loses(Aim::End) => 2,
            Claim::Loses(Aim::Success) => 3,
            Claim::Loops => 4,
            Claim::Unlocks(step) => OF_QUEST + 3 * step as usize,
            Claim::Completes(step) => OF_QUEST + 3 * step as usize + 1,
            Claim::Fails(step) => OF_QUEST + 3 * step as usize + 2,
            Claim::Reaches(outcome) => outcomes + 2 * outcome as usize,
            Claim::ReachesWithoutVars(outcome) => outcomes + 2 * outcome as usize + 1,
        }
    }

    fn claim(&self, slot: usize) -> Claim {
        use Claim::*;
        let outcomes = OF_QUEST + 3 * self.steps as usize;
        if slot < OF_QUEST {
            [Offered, Opens, Loses(Aim::End), Loses(Aim::Success), Loops][slot]
        } else if slot < outcomes {
            [Unlocks, Completes, Fails][(slot - OF_QUEST) % 3]((slot - OF_QUEST) as u32 / 3)
        } else {
            [Reaches, ReachesWithoutVars][(slot - outcomes) % 2]((slot - outcomes) as u32 / 2)
        }
    }

    /// The claims that are still open and that a verdict rests on. Nothing rests on `Fails`.
    pub fn open(&self) -> Vec<Claim> {
        let (answers, mut open, mut slot) = (self.answers.as_slice(), Vec::new(), 0);
        while slot < answers.len() {
            if matches!(answers[slot], Answer::Open) && !matches!(self.claim(slot), Claim::Fails(_))
            {
                open.push(self.claim(slot));
            }
            slot += 1;
        }
        open
    }

    pub fn entries(&self) -> impl Iterator<Item = (Claim, Answer)> {
        self.answers
            .iter()
            .enumerate()
            .map(|(slot, &answer)| (self.claim(slot), answer))
    }

    /// Answers a claim unless it has an answer, and says whether it did.
    #[inline]
    pub fn decide(&mut self, claim: Claim, answer: Answer) -> bool {
        let held = &mut self[claim];
        let open = matches!(held, Answer::Open);
        if open {
            *held = answer;
        }
        open
    }

    #[inline(always)]
    pub fn is_never(&self, claim: Claim) -> bool {
        matches!(self[claim], Answer::Never)
    }

    /// Fills open claims from another sheet of the same quest, by way of `convert`.
    pub fn adopt(&mut self, other: &Sheet, convert: impl Fn(Answer) -> Answer) {
        let (own, other, mut slot) = (self.answers.as_mut_slice(), other.answers.as_slice(), 0);
        while slot < own.len() {
            if matches!(own[slot], Answer::Open) {
                own[slot] = convert(other[slot]);
            }
            slot += 1;
        }
    }
}

impl Index<Claim> for Sheet {
    type Output = Answer;

    #[inline(always)]
    fn index(&self, claim: Claim) -> &Answer {
        &self.answers.as_slice()[self.slot(claim)]
    }
}

impl IndexMut<Claim> for Sheet {
    #[inline(always)]
    fn index_mut(&mut self, claim: Claim) -> &mut Answer {
        let slot = self.slot(claim);
        &mut self.answers.as_mut_slice()[slot]
    }
}

/// Calls `seen` with each claim that the events of one settled input bear out.
pub fn sightings(world: &World<'_>, notices: &[Notice], seen: &mut impl FnMut(u32, Claim)) {
    let t = &world.t;
    let mut withdrawals = None;
    for (at, notice) in notices.iter().enumerate() {
        match *notice {
            Notice::Offered { quest } => {
                seen(quest, Claim::Offered);
                let stands = !world.quest(quest).withdraw || {
                    let last = withdrawals.get_or_insert_with(|| last_withdrawals(notices));
                    last.get(&quest).is_none_or(|&withdrawn| withdrawn < at)
                };
                if stands {
                    seen(quest, Claim::Opens);
                }
            }
            Notice::Step {
                step,
                to: to @ (StepState::Available | StepState::Done),
                ..
            } => {
                let (quest, step) = world.step_at(step);
                let done = matches!(to, StepState::Done);
                seen(
                    quest,
                    if done {
                        Claim::Completes(step)
                    } else {
                        Claim::Unlocks(step)
                    },
                );
            }
            Notice::Outcome { outcome } => {
                let quest = t.outcomes.quest.at(outcome);
                let outcome = outcome - t.quests.outcomes.start(quest);
                seen(quest, Claim::Reaches(outcome));
                if let Some(step) = world.quest(quest).outcomes[outcome as usize].step {
                    seen(quest, Claim::Completes(step));
                }
            }
            // A failed ending that finishes looks the same, so it counts as able to fail.
            Notice::Step {
                step,
                to: StepState::Failed,
                ..
            } => {
                let (quest, step) = world.step_at(step);
                seen(quest, Claim::Fails(step));
            }
            _ => {}
        }
    }
}

fn last_withdrawals(notices: &[Notice]) -> rustc_hash::FxHashMap<u32, usize> {
    let withdrawals = notices
        .iter()
        .enumerate()
        .filter_map(|(at, notice)| match notice {
            Notice::Withdrawn { quest } => Some((*quest, at)),
            _ => None,
        });
    withdrawals.collect()
}

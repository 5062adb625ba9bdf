//! What is proved of a quest, for people and tools.

use oqf::playthrough::Line;

use super::claim::{Aim, Answer, Claim};
use super::prover::Prover;
use super::report;
use super::spell::Speller;
use super::world::is_essential;

/// True, false, or unknown within the budget.
pub type Verdict = Option<bool>;

#[derive(Clone, Debug)]
pub struct QuestProof {
    pub id: String,
    pub offered: Verdict,
    pub steps: Vec<StepProof>,
    /// Those declared, and then `expired` if the quest can expire.
    pub outcomes: Vec<OutcomeProof>,
    pub softlock: Loss,
    /// For an essential quest.
    pub missable: Option<Loss>,
    /// Whether some input makes its steps move for ever.
    pub never_settles: Verdict,
}

#[derive(Clone, Debug)]
pub struct StepProof {
    pub id: String,
    pub unlocks: Verdict,
    pub completes: Verdict,
}

#[derive(Clone, Debug)]
pub struct OutcomeProof {
    pub name: String,
    pub failed: bool,
    pub reachable: Verdict,
    pub needs_var: Verdict,
    pub playthrough: Option<Vec<Line>>,
}

#[derive(Clone, Debug)]
pub struct Loss {
    pub verdict: Verdict,
    pub playthrough: Option<Vec<Line>>,
    /// Why no play goes on from there.
    pub reason: Option<String>,
}

fn both(left: Verdict, right: Verdict) -> Verdict {
    if left == Some(false) || right == Some(false) {
        Some(false)
    } else {
        left.and(right)
    }
}

impl Prover<'_, '_> {
    pub fn verdict(&self, quest: u32, claim: Claim) -> Verdict {
        self.ledger.sheet(quest)[claim].verdict()
    }

    /// Whether some play ends it in one of the ways that `counts`.
    pub fn can_end(&self, quest: u32, counts: impl Fn(&crate::ir::Outcome<'_>) -> bool) -> Verdict {
        let outcomes = (0..)
            .zip(&self.cx.world.quest(quest).outcomes)
            .filter(|(_, outcome)| counts(outcome));
        let missed = outcomes.map(|(at, _)| self.verdict(quest, Claim::Reaches(at)).map(|it| !it));
        let none = missed.reduce(both).unwrap_or(Some(true));
        none.map(|none| !none)
    }

    pub fn softlock(&self, quest: u32) -> Verdict {
        both(
            self.verdict(quest, Claim::Loses(Aim::End)),
            self.can_end(quest, |_| true),
        )
    }

    pub fn needs_var(&self, quest: u32, outcome: u32) -> Verdict {
        let without = self.ledger.sheet(quest)[Claim::ReachesWithoutVars(outcome)];
        if without == Answer::Never && !self.cx.bare_bodies.contains_key(&quest) {
            return Some(false);
        }
        both(
            self.verdict(quest, Claim::Reaches(outcome)),
            without.verdict().map(|it| !it),
        )
    }

    /// With a speller, each claim comes with its playthrough, and one that cannot be replayed is unknown.
    pub fn proof(&self, index: u32, speller: Option<&Speller<'_, '_, '_>>) -> QuestProof {
        let quest = self.cx.world.quest(index);
        let shown = |claim, verdict: Verdict| {
            let Some(speller) = speller.filter(|_| verdict == Some(true)) else {
                return (verdict, None, None);
            };
            let told = speller.narrowly(index, claim, &|speller, quest| match claim {
                Claim::Loses(aim) => {
                    report::lost_play(speller, quest, aim).map(|(wait, lines)| (Some(wait), lines))
                }
                _ => Some((None, speller.playthrough(quest, claim)?)),
            });
            told.map_or((None, None, None), |(wait, lines)| {
                (verdict, Some(lines), wait.map(|it| it.text))
            })
        };
        let loss = |aim, verdict| {
            let (verdict, playthrough, reason) = shown(Claim::Loses(aim), verdict);
            Loss {
                verdict,
                playthrough,
                reason,
            }
        };
        let steps = (0..).zip(&quest.steps).map(|(at, step)| StepProof {
            id: step.id().to_owned(),
            unlocks: self.verdict(index, Claim::Unlocks(at)),
            completes: self.verdict(index, Claim::Completes(at)),
        });
        let outcomes = (0..).zip(&quest.outcomes).map(|(at, outcome)| {
            let (reachable, playthrough, _) =
                shown(Claim::Reaches(at), self.verdict(index, Claim::Reaches(at)));
            OutcomeProof {
                name: outcome.name.to_owned(),
                failed: outcome.failed,
                reachable,
                needs_var: self.needs_var(index, at),
                playthrough,
            }
        });
        QuestProof {
            id: quest.id().to_owned(),
            offered: self.verdict(index, Claim::Offered),
            steps: steps.collect(),
            outcomes: outcomes.collect(),
            softlock: loss(Aim::End, self.softlock(index)),
            missable: is_essential(quest).then(|| {
                loss(
                    Aim::Success,
                    self.verdict(index, Claim::Loses(Aim::Success)),
                )
            }),
            never_settles: self.verdict(index, Claim::Loops),
        }
    }
}

impl QuestProof {
    pub(super) fn forget(&mut self, never_settles: bool) {
        (self.offered, self.never_settles) = (None, never_settles.then_some(true));
        self.steps
            .iter_mut()
            .for_each(|step| (step.unlocks, step.completes) = (None, None));
        self.outcomes
            .iter_mut()
            .for_each(|outcome| (outcome.reachable, outcome.needs_var) = (None, None));
        self.missable
            .iter_mut()
            .chain([&mut self.softlock])
            .for_each(|loss| loss.verdict = None);
    }
}

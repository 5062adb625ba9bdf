//! What is proved of a quest, for people and tools.

use oqf::playthrough::Line;

use super::{loss, plays, unknown};
use crate::decide::{Answer, Prover, Stake};
use crate::ir;
use crate::model::Ext;
use crate::semantics::Event;

/// True, false, or unknown.
pub type Verdict = Option<bool>;

#[derive(Clone, Debug, Default)]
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
    /// For each verdict that is false, the method that showed it, and for each that is unknown, what
    /// is in the way. The keys are paths such as `steps.dig.unlocks`.
    pub reasons: Vec<(String, String)>,
}

#[derive(Clone, Debug, Default)]
pub struct StepProof {
    pub id: String,
    pub unlocks: Verdict,
    pub completes: Verdict,
}

#[derive(Clone, Debug, Default)]
pub struct OutcomeProof {
    pub name: String,
    pub failed: bool,
    pub reachable: Verdict,
    pub needs_var: Verdict,
    pub playthrough: Option<Vec<Line>>,
}

#[derive(Clone, Debug, Default)]
pub struct Loss {
    pub verdict: Verdict,
    pub playthrough: Option<Vec<Line>>,
    /// Why no play goes on from there.
    pub reason: Option<String>,
}

pub fn is_essential(quest: &ir::Quest<'_>) -> bool {
    quest.source.ext.is_true(Ext::ESSENTIAL)
}

/// A quest with every verdict unknown.
pub fn unproved(quest: &ir::Quest<'_>) -> QuestProof {
    let step = |step: &ir::Step<'_>| StepProof {
        id: step.id().to_owned(),
        ..StepProof::default()
    };
    let outcome = |it: &ir::Outcome<'_>| OutcomeProof {
        name: it.name.to_owned(),
        failed: it.failed,
        ..OutcomeProof::default()
    };
    QuestProof {
        id: quest.id().to_owned(),
        steps: quest.steps.iter().map(step).collect(),
        outcomes: quest.outcomes.iter().map(outcome).collect(),
        missable: is_essential(quest).then(Loss::default),
        ..QuestProof::default()
    }
}

fn both(left: Verdict, right: Verdict) -> Verdict {
    if left == Some(false) || right == Some(false) {
        Some(false)
    } else {
        left.and(right)
    }
}

pub fn needs_var(prover: &Prover<'_>, ending: Event) -> Verdict {
    let without = prover
        .blind
        .get(&ending)
        .map_or(Some(true), Answer::verdict);
    both(prover.answer(ending).verdict(), without.map(|it| !it))
}

/// A quest that nothing ends is not stuck, by the definition of a softlock.
pub fn softlock(prover: &Prover<'_>, quest: u32) -> Verdict {
    let loss = prover.losses.get(Stake::End(quest));
    both(
        loss.map_or(Some(false), |it| it.answer.verdict()),
        prover.can_end(quest, |_| true),
    )
}

pub fn quest_proof(prover: &mut Prover<'_>, index: u32, with_plays: bool) -> QuestProof {
    let model = prover.facts.model;
    let (mut proof, mut reasons) = (unproved(model.quest(index)), Vec::new());
    let mut verdict = |prover: &Prover<'_>, answer: Answer, key: &dyn Fn() -> String| {
        match answer {
            Answer::Never(method) => reasons.push((key(), method.as_str().to_owned())),
            Answer::Unknown(obstacle) => reasons.push((key(), unknown::describe(prover, obstacle))),
            Answer::Shown(_) | Answer::Open => {}
        }
        answer.verdict()
    };
    proof.offered = verdict(prover, prover.answer(Event::Offered(index)), &|| {
        "offered".to_owned()
    });
    for (at, step) in (0..).zip(&mut proof.steps) {
        step.unlocks = verdict(prover, prover.answer(Event::Unlocks(index, at)), &|| {
            format!("steps.{}.unlocks", step.id)
        });
        step.completes = verdict(prover, prover.answer(Event::Finishes(index, at)), &|| {
            format!("steps.{}.completes", step.id)
        });
    }
    for (at, outcome) in (0..).zip(&mut proof.outcomes) {
        let ending = model.ending(index, at);
        outcome.reachable = verdict(prover, prover.answer(ending), &|| {
            format!("outcomes.{}.reachable", outcome.name)
        });
        outcome.needs_var = needs_var(prover, ending);
        if let Some(&without) = prover.blind.get(&ending) {
            verdict(prover, without, &|| {
                format!("outcomes.{}.needs_var", outcome.name)
            });
        }
        if let (Answer::Shown(play), true) = (prover.answer(ending), with_plays) {
            outcome.playthrough = Some(plays::to_event(prover, ending, play));
        }
    }
    let circles = prover
        .circles
        .get(&index)
        .copied()
        .unwrap_or(Answer::Never(crate::Method::Termination));
    proof.never_settles = verdict(prover, circles, &|| "never_settles".to_owned());
    let is_never_offered = proof.offered == Some(false);
    let stakes = [
        (Stake::End(index), "softlock", Some(&mut proof.softlock)),
        (Stake::Success(index), "missable", proof.missable.as_mut()),
    ];
    for (stake, key, loss) in stakes {
        let (Some(loss), answer) = (loss, prover.losses.get(stake).map(|it| it.answer)) else {
            continue;
        };
        let own = answer.map(|answer| verdict(prover, answer, &|| key.to_owned()));
        loss.verdict = if stake == Stake::End(index) {
            softlock(prover, index)
        } else {
            if is_never_offered {
                Some(true)
            } else {
                own.flatten()
            }
        };
        match answer.filter(|_| with_plays && loss.verdict == Some(true)) {
            Some(Answer::Shown(play)) => {
                loss.playthrough = Some(plays::to_loss(prover, stake, play));
                loss.reason = Some(loss::why_lost(prover, stake, index).text);
            }
            _ if with_plays && loss.verdict == Some(true) => {
                (loss.playthrough, loss.reason) =
                    (Some(Vec::new()), Some("it is never offered".to_owned()))
            }
            _ => {}
        }
    }
    QuestProof { reasons, ..proof }
}

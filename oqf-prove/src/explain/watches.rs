//! Findings about what was watched for: claims, overdrafts, ties, remembered objectives and farms.

use oqf::playthrough::Line;

use super::{Verdict, plays, unknown};
use crate::code::Code;
use crate::decide::{Answer, Prover};
use crate::finding::Finding;
use crate::model::ClaimKind;
use crate::semantics::*;
use crate::settings::Wanted;
use crate::{find, ir};

#[derive(Clone, Debug, Default)]
pub struct ClaimProof {
    pub id: String,
    pub is_broken: Verdict,
    /// A play after which its condition holds.
    pub playthrough: Option<Vec<Line>>,
}

pub fn claims(prover: &mut Prover<'_>, wanted: Wanted) -> Vec<ClaimProof> {
    let model = prover.facts.model;
    let proof = |(at, claim): (u32, &ir::Claim<'_>)| {
        let mut proof = ClaimProof {
            id: claim.id().to_owned(),
            ..ClaimProof::default()
        };
        if let Some(event) = prover.stage.watched(Watch::Claim(at)) {
            proof.is_broken = prover
                .answer(event)
                .verdict()
                .map(|holds| holds == (claim.kind == ClaimKind::Never));
            if let (Answer::Shown(play), Wanted::Playthroughs) = (prover.answer(event), wanted) {
                proof.playthrough = Some(plays::to_event(prover, event, play));
            }
        }
        proof
    };
    (0..)
        .zip(&model.pack.claims)
        .filter(|_| wanted != Wanted::Findings)
        .map(proof)
        .collect()
}

pub fn findings(prover: &mut Prover<'_>, proved: &[bool]) -> Vec<Finding> {
    let (model, mut findings, mut ties) = (prover.facts.model, Vec::new(), Vec::new());
    for (event, &watch) in (0..).map(Event::Watched).zip(&model.watches) {
        let owner = model.system.transition(model.causes(event)[0]).owner;
        if proved.get(owner as usize) == Some(&false) {
            continue;
        }
        let (question, finding) = describe(model, watch);
        let is_possible = matches!(watch, Watch::Claim(at) if model.pack.claims[at as usize].kind == ClaimKind::Possible);
        findings.push(match prover.answer(event) {
            Answer::Shown(play) if !is_possible => {
                if let Watch::Tie(quest, [first, second]) = watch {
                    // Two endings that can each come first are one finding.
                    if ties.contains(&(quest, [second, first])) {
                        continue;
                    }
                    ties.push((quest, [first, second]));
                }
                let lines = plays::to_event(prover, event, play);
                let quest = model.pack.quests.get(owner as usize).map(ir::Quest::id);
                finding.note(if lines.is_empty() {
                    "that is so from the start of a game".to_owned()
                } else {
                    plays::note("this play gets there:", quest, &lines)
                })
            }
            Answer::Never(_) if is_possible => finding,
            Answer::Unknown(obstacle) => {
                let place = finding.place().unwrap_or_default();
                let unknown = Finding::new(
                    Code::ProofIncomplete,
                    format!("it is unknown whether {question}"),
                );
                let unknown = unknown
                    .label(place, unknown::describe(prover, obstacle))
                    .help(unknown::help(prover, obstacle));
                Finding {
                    quest: finding.quest,
                    subjects: finding.subjects,
                    ..unknown
                }
            }
            _ => continue,
        });
    }
    findings.extend((0..prover.farms.len()).filter_map(|at| farm(prover, at, proved)));
    findings
}

/// What is asked, and the finding if it turns out badly.
fn describe(model: &Model<'_>, watch: Watch) -> (String, Finding) {
    let at_step = |finding: Finding, quest, step| {
        finding.step(model.quest(quest).source, model.step(quest, step).source)
    };
    match watch {
        Watch::Claim(at) => {
            let claim = &model.pack.claims[at as usize];
            let (fault, label, help) = match claim.kind {
                ClaimKind::Never => (
                    "some play makes it hold",
                    "this can hold",
                    "make the quests rule it out, or drop the claim",
                ),
                ClaimKind::Possible => (
                    "no play makes it hold",
                    "this never holds",
                    "give the quests a way to it, or drop the claim",
                ),
            };
            let finding = Finding::new(
                Code::ClaimBroken,
                format!("claim \"{}\" is broken: {fault}", claim.id()),
            );
            (
                format!("claim \"{}\" is kept", claim.id()),
                finding
                    .label(claim.source.when.span, label)
                    .about(&claim.source.id)
                    .help(help),
            )
        }
        Watch::Overdraw(site, var) => {
            let name = model.name(var);
            let counter = model
                .pack
                .counter(name)
                .map(|it| &model.pack.counters[it as usize]);
            let mut finding =
                Finding::new(Code::Overdraw, format!("play can take `{name}` below 0"));
            let lowers = |it: &&ir::Effect<'_>| matches!(it, ir::Effect::Add { counter: ir::CounterRef::Listed(at), .. } if model.pack.counter(name) == Some(*at));
            let effect = match site {
                Site::Reward(quest, at) => {
                    let (source, reward) =
                        (model.quest(quest), &model.quest(quest).rewards[at as usize]);
                    finding = finding.quest(source.source).about(&reward.source.id);
                    if let Some(step) = source.steps.iter().position(|it| it.grants.contains(&at)) {
                        finding = at_step(finding, quest, step as u32);
                    }
                    reward.effect.as_ref()
                }
                Site::Step(quest, step) => {
                    finding = at_step(finding, quest, step);
                    model.step(quest, step).sets.iter().find(lowers)
                }
                Site::Game => model.pack.game.iter().flat_map(|it| &it.sets).find(lowers),
            };
            finding = finding.label(
                effect.map(ir::Effect::span).unwrap_or_default(),
                "this can take more than there is",
            );
            finding
                .subjects
                .extend(counter.and_then(|it| it.source).map(|it| it.name.clone()));
            let help = "use `takes:`, which waits until there is enough; or, if stopping at 0 is meant, give the counter `min: 0`";
            (
                format!("play can take `{name}` below 0"),
                finding.help(help),
            )
        }
        Watch::Remembered(quest, at) => {
            let step = model.step(quest, at);
            let question = format!(
                "step \"{}\" can finish on a later input than its objective",
                step.id()
            );
            let mut finding = at_step(
                Finding::new(Code::RememberedObjective, question.clone()),
                quest,
                at,
            );
            if let (Some(objective), Some(condition)) =
                (&step.source.objective, &step.source.complete)
            {
                finding = finding
                    .label(
                        objective.kind.span.to(objective.subject.span),
                        "this is remembered",
                    )
                    .label(condition.span, "until this holds");
            }
            (question, finding.help("move the condition to `while:`, so that the objective counts only while it holds; for a hand-in, use `takes:`"))
        }
        Watch::Tie(quest, steps) => {
            let [first, second] = steps.map(|it| model.step(quest, it));
            let question = format!(
                "endings \"{}\" and \"{}\" can be met at once",
                first.id(),
                second.id()
            );
            let finding = Finding::new(
                Code::EndingTie,
                format!("{question}, and only their order decides"),
            );
            let finding = at_step(finding, quest, steps[0])
                .label(first.source.id.span, "this one wins")
                .label(second.source.id.span, "though this is met too");
            (
                question,
                finding.help(
                    "make them exclude each other; if a failure is meant to win, write it first",
                ),
            )
        }
    }
}

fn farm(prover: &mut Prover<'_>, at: usize, proved: &[bool]) -> Option<Finding> {
    let (model, farm, stage) = (prover.facts.model, &prover.farms[at], &mut prover.stage);
    let (name, amount) = &farm.gain;
    let mut finding = Finding::new(
        Code::RewardFarm,
        format!("play can gain {amount} of `{name}` again and again, at no cost"),
    );
    finding.subjects.extend(
        model
            .pack
            .counter(name)
            .and_then(|it| model.pack.counters[it as usize].source)
            .map(|it| it.name.clone()),
    );
    let quest = match farm.source {
        Ok((quest, step)) => {
            let (source, step) = (model.quest(quest), model.step(quest, step));
            let paid = (0..).zip(&source.rewards).filter(|(at, it)| {
                step.grants.contains(at) || it.outcome.is_some() && it.outcome == step.outcome
            });
            finding
                .subjects
                .extend(paid.map(|it| it.1.source.id.clone()));
            finding = finding
                .step(source.source, step.source)
                .label(step.source.id.span, "this pays each time round");
            Some(source.id()).filter(|_| proved[quest as usize])?.into()
        }
        Err(input) => {
            let is_own = |it: &&ir::GameRecord<'_>| matches!((it.input, model.sendings[&input]), (ir::GameInput::Happen(kind, subject), Sending::Happen(same, name, _)) if (kind, subject) == (same, name));
            finding = finding.label(
                model
                    .pack
                    .game
                    .iter()
                    .filter(is_own)
                    .find(|it| !it.sets.is_empty())?
                    .span,
                "this pays each time",
            );
            None
        }
    };
    stage.go_to(farm.play);
    let round = stage.lines_since(stage.depth() - farm.round);
    // The way into the loop is cut down to what one round needs.
    let moves = stage.moves_since(stage.depth() - farm.round);
    stage.back_to(stage.depth() - farm.round);
    let goes_round = &mut |stage: &mut find::Stage<'_>| {
        let depth = stage.depth();
        let pays = |stage: &find::Stage<'_>| {
            farm.source.map_or(true, |(quest, step)| {
                stage.events.contains(&Event::Finishes(quest, step))
            })
        };
        let goes_round = (0..2).all(|_| moves.iter().all(|next| stage.play(next)) && pays(stage));
        stage.back_to(depth);
        goes_round
    };
    let is_small = model.pack.quests.len() <= prover.facts.tuning.small_pack;
    let lead_in = if is_small {
        plays::trimmed(stage, prover.facts.tuning.longest_trimmed, goes_round)
    } else {
        Vec::new()
    };
    if !lead_in.is_empty() {
        finding = finding.note(plays::note("after this play:", quest, &lead_in));
    }
    let help = "give the quest a `cooldown`, or have each round take something or need more than talking and walking";
    Some(
        finding
            .note(plays::note(
                if is_small {
                    "this can be repeated without end:"
                } else {
                    "once play has got that far, this can be repeated without end:"
                },
                quest,
                &round,
            ))
            .help(help),
    )
}

//! Plays that end badly: stuck, locked out, or never settling.

use oqf::engine::Notice;
use oqf::playthrough::Line;

use super::blame::impossible;
use super::play_note;
use super::reasons::no_longer_holds;
use crate::code::Code;
use crate::finding::Finding;
use crate::ir::{Atom, Variable};
use crate::model::Span;
use crate::prove::claim::{Aim, Claim, Sheet};
use crate::prove::outlook::Outlook;
use crate::prove::player::{Player, loop_notices, replay};
use crate::prove::prover::Prover;
use crate::prove::spell::Speller;
use crate::prove::stuck::Judge;
use crate::prove::world::*;

const USED_UP: &str = "this happens only once, and has already happened";

/// What is left waiting in a lost game, and why.
pub struct Wait {
    pub text: String,
    pub labels: Vec<(Span, String)>,
}

/// `sheet` is what is known of the judge's quest.
pub fn why_lost(sheet: &Sheet, judge: &Judge<'_, '_>, game: &Player) -> Wait {
    let (world, index) = (judge.world, judge.quest);
    let (quest, outlook) = (world.quest(index), judge.outlook(game));
    let mark = |variable| game.mark(world, variable);
    let id = quest.source.id.span;
    match mark(Variable::Status(index)) {
        OPEN => {}
        UNSEEN if !outlook.allows(index, Claim::Offered) => {
            let dead = quest
                .unlock
                .iter()
                .flat_map(|unlock| impossible(&outlook, unlock, None))
                .next();
            let (span, why) = dead.map_or((id, "its `unlock` cannot hold".to_owned()), |it| {
                (it.span, no_longer_holds(world, &game.engine, it))
            });
            return Wait {
                text: format!("nothing will offer it, since {why}"),
                labels: vec![(span, why)],
            };
        }
        CLOSED => {
            let ending = (0..)
                .zip(&quest.outcomes)
                .find(|(at, _)| mark(Variable::Reached(index, *at)) == REACHED)
                .map(|(_, it)| it);
            let step = ending.and_then(|it| quest.steps[it.step? as usize].source.outcome.as_ref());
            let text = format!(
                "it has ended in `{}`, which is a failure",
                ending.map_or("", |it| it.name)
            );
            return Wait {
                labels: vec![(
                    step.map_or(id, |it| it.name.span),
                    "this ends it for good".to_owned(),
                )],
                text,
            };
        }
        _ => {
            let text = match quest.outcomes.iter().all(|it| it.failed) {
                true => "it has no ending that is a success",
                false => "some play leaves no way to succeed in it",
            };
            return Wait {
                text: text.to_owned(),
                labels: vec![(id, String::new())],
            };
        }
    }
    let reachable = (0..)
        .zip(&quest.outcomes)
        .filter(|(at, _)| !sheet.is_never(Claim::Reaches(*at)));
    let endings = reachable.filter_map(|(_, outcome)| Some((outcome.failed, outcome.step?)));
    match endings.min() {
        Some((_, ending)) => left_waiting(world, &outlook, game, index, ending),
        None => Wait {
            text: "none of its endings can be reached".to_owned(),
            labels: vec![(id, String::new())],
        },
    }
}

/// Follows what an ending waits for, back to the first step that waits for something gone for good.
pub fn left_waiting(
    world: &World<'_>,
    outlook: &Outlook<'_, '_>,
    game: &Player,
    quest: u32,
    mut at: u32,
) -> Wait {
    let state = |step| game.mark(world, Variable::Step(quest, step));
    for _ in 0..world.quest(quest).steps.len() {
        let step = world.step(quest, at);
        let cells = step
            .conditions()
            .into_iter()
            .take(3)
            .skip(state(at).trailing_zeros() as usize)
            .flatten();
        let Some(dead) = cells
            .into_iter()
            .find_map(|cell| impossible(outlook, cell, Some(quest)).first().copied())
        else {
            break;
        };
        match dead.atom {
            Atom::Mark(Variable::Step(of, source), mask)
                if of == quest && state(source) <= ACTIVE && mask > state(source) =>
            {
                at = source
            }
            _ => {
                let why = no_longer_holds(world, &game.engine, dead);
                let labels = vec![
                    (dead.span, why.clone()),
                    (step.source.id.span, "left waiting".to_owned()),
                ];
                return Wait {
                    text: format!("`{}` is left waiting, since {why}", step.id()),
                    labels,
                };
            }
        }
    }
    // Only a patch leaves an open quest without one of its parameters.
    let is_unbound = |(param, _): &(u32, _)| {
        world.value(&game.engine, Variable::Param(quest, *param)) == oqf::Value::Null
    };
    let unbound = (0..).zip(&world.quest(quest).params).find(is_unbound);
    let (quest, step) = (world.quest(quest), world.step(quest, at));
    let used_up = step.objective.as_ref().is_some_and(|it| {
        world
            .rules
            .once
            .supply(&game.spent, quest, step, it)
            .is_some()
    });
    let waits_for = step
        .source
        .conditions()
        .into_iter()
        .take(3)
        .skip(state(at).trailing_zeros() as usize)
        .find_map(|(_, cell)| cell);
    let (span, why) = match (state(at), &step.source.objective) {
        (FAILED, ..) => {
            return Wait {
                text: format!("`{}` has failed", step.id()),
                labels: vec![(step.source.id.span, "has failed".to_owned())],
            };
        }
        (_, Some(objective)) if used_up => {
            (objective.kind.span.to(objective.subject.span), USED_UP)
        }
        _ => match (unbound, waits_for) {
            (Some((_, param)), _) => (
                param.name.span,
                "a new parameter has no value, unless the game calls `bind` on the open quest",
            ),
            (_, Some(condition)) => (condition.span, "no further play makes this hold in time"),
            _ => (step.source.id.span, "no further play finishes it"),
        },
    };
    Wait {
        text: format!("`{}` is left waiting: {why}", step.id()),
        labels: vec![(span, why.to_owned())],
    }
}

/// The play from a new game that leads to a loss, and what is left waiting then.
pub fn lost_play(speller: &Speller<'_, '_, '_>, quest: u32, aim: Aim) -> Option<(Wait, Vec<Line>)> {
    let (prover, lines) = (
        speller.prover,
        speller.playthrough(quest, Claim::Loses(aim))?,
    );
    Some(with_reason(
        prover.ledger.sheet(quest),
        &prover.judge(quest),
        lines,
    ))
}

fn with_reason(sheet: &Sheet, judge: &Judge<'_, '_>, lines: Vec<Line>) -> (Wait, Vec<Line>) {
    (why_lost(sheet, judge, &replay(judge.world, &lines)), lines)
}

/// A finding with the play that leads to the loss, unless that play cannot be replayed.
pub fn finding(
    prover: &Prover<'_, '_>,
    speller: &Speller<'_, '_, '_>,
    index: u32,
    aim: Aim,
) -> Option<Finding> {
    let (id, sheet) = (
        prover.cx.world.quest(index).id(),
        prover.ledger.sheet(index),
    );
    let own_play = speller.own_loss(index, aim, |judge, lines| with_reason(sheet, judge, lines));
    let heading = if own_play.is_some() {
        "once it is on offer, this play gets there:"
    } else {
        "this play gets there:"
    };
    let (wait, lines) = own_play.or_else(|| {
        speller.narrowly(index, Claim::Loses(aim), &|speller, quest| {
            lost_play(speller, quest, aim)
        })
    })?;
    let (code, message, help) = match aim {
        Aim::End => (
            Code::Softlock,
            format!("quest \"{id}\" can get stuck: {}", wait.text),
            "give the quest an ending for that case, or let the step be tried again",
        ),
        Aim::Success => (
            Code::MissableQuest,
            format!("essential quest \"{id}\" can be missed: {}", wait.text),
            "give the quest another way in or out, or do not mark it essential",
        ),
    };
    let help = match wait.labels.iter().any(|(_, why)| why == USED_UP) {
        true => {
            "have the game remember it in a flag or variable and complete on that, or keep it from \
             happening before the step is active"
        }
        false => help,
    };
    let finding = wait
        .labels
        .into_iter()
        .fold(Finding::new(code, message), |finding, (span, text)| {
            finding.label(span, text)
        });
    let note = if lines.is_empty() {
        "that is so from the start of a game".to_owned()
    } else {
        play_note(heading, id, &lines)
    };
    Some(finding.note(note).help(help))
}

pub fn never_settles(
    prover: &Prover<'_, '_>,
    speller: &Speller<'_, '_, '_>,
    index: u32,
) -> Finding {
    let (world, quest) = (prover.cx.world, prover.cx.world.quest(index));
    let lines = speller.playthrough(index, Claim::Loops).unwrap_or_default();
    let steps = loop_notices(world, &replay(world, &lines)).filter_map(|notice| match notice {
        Notice::Step { step, .. } => Some(world.step_at(step))
            .filter(|(of, _)| *of == index)
            .map(|(_, step)| step),
        _ => None,
    });
    let mut steps: Vec<u32> = steps.collect();
    steps.sort_unstable();
    steps.dedup();
    let unlocks = steps
        .iter()
        .filter_map(|&step| quest.steps[step as usize].source.unlock.as_ref());
    let names = steps
        .iter()
        .take(4)
        .map(|&step| format!("`{}`", quest.steps[step as usize].id()));
    let moving = if steps.is_empty() {
        "its offer".to_owned()
    } else {
        names.collect::<Vec<_>>().join(", ")
    };
    let mut finding = Finding::new(
        Code::NeverSettles,
        format!(
            "quest \"{}\" never settles: one input makes {moving} move for ever",
            quest.id()
        ),
    )
    .quest(quest.source);
    for unlock in unlocks
        .chain(quest.source.unlock.iter().filter(|_| steps.is_empty()))
        .take(4)
    {
        finding = finding.label(unlock.span, "turns true and false again within one input");
    }
    if finding.labels.is_empty() {
        finding = finding.label(quest.source.id.span, "");
    }
    let help = if steps.is_empty() {
        "an offer that can be withdrawn must not depend on offers that depend on it"
    } else {
        "give one of these steps an objective, so that each round needs an input"
    };
    finding
        .note(play_note("this play sets it off:", quest.id(), &lines))
        .help(help)
}

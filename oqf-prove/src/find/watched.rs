//! Telling from the engine's notices what a move did that findings watch for.

use oqf::StepState;
use oqf::engine::Notice;

use super::{Move, Stage};
use crate::ir::Variable as Path;
use crate::semantics::*;

/// What the stage's latest move, which is `made`, is seen to have done.
pub(super) fn in_move(stage: &Stage<'_>, made: &Move) -> Vec<Watch> {
    let (model, t, notices) = (stage.model, &stage.t, &stage.engine().notices);
    let input = if let Move::Send { input, .. } = *made {
        Some(input)
    } else {
        None
    };
    let is_heard = |quest, step| {
        let listeners = model.system.writers.of(model.count(quest, step)).iter();
        listeners
            .flat_map(|it| model.system.parents.of(it.by))
            .any(|&parent| Some(parent) == input)
    };
    let mut watched = Vec::new();
    if let Some(look) = input.filter(|it| model.sendings[it] == Sending::Look) {
        watched.extend(
            stage
                .watches
                .iter()
                .filter(|it| model.causes(*it.1) == [look])
                .map(|it| *it.0),
        );
    }
    let (mut site, mut finished, mut since) = (Site::Game, None, 0);
    for (nth, notice) in notices.iter().enumerate() {
        match *notice {
            Notice::Step { step, from, to } => {
                let (quest, at) = (t.steps.quest.at(step), t.steps.place.at(step));
                if from == StepState::Active && matches!(to, StepState::Done | StepState::Failed) {
                    (finished, since) = (Some((quest, at)), nth);
                } else if let (StepState::Active, StepState::Skipped, Some((_, first))) =
                    (from, to, finished)
                    && stage.watches.contains_key(&Watch::Tie(quest, [first, at]))
                    && was_met(
                        stage,
                        quest,
                        [first, at],
                        is_heard(quest, at),
                        &notices[since..],
                    )
                {
                    watched.push(Watch::Tie(quest, [first, at]));
                }
            }
            Notice::Granted { reward, .. } => {
                let quest = t.rewards.quest.at(reward);
                site = Site::Reward(quest, reward - t.quests.rewards.start(quest));
            }
            Notice::CounterChanged { .. } => {
                site = finished.map_or(Site::Game, |(quest, step)| Site::Step(quest, step))
            }
            Notice::Stopped { counter, lost: ..0 } => {
                let name = model.pack.counters[counter as usize].name;
                watched.extend(
                    model
                        .find(Meaning::Path(Path::Var(name)))
                        .map(|var| Watch::Overdraw(site, var)),
                );
            }
            _ => {}
        }
    }
    for &event in &stage.events {
        if let Event::Finishes(quest, step) = event
            && stage.watches.contains_key(&Watch::Remembered(quest, step))
            && !is_heard(quest, step)
        {
            watched.push(Watch::Remembered(quest, step));
        }
    }
    watched
}

/// Whether an ending that has just been skipped had all that it needed, before the `later` notices.
fn was_met(
    stage: &Stage<'_>,
    quest: u32,
    [winner, step]: [u32; 2],
    is_heard: bool,
    later: &[Notice],
) -> bool {
    let model = stage.model;
    let finish = model
        .system
        .guard(model.causes(Event::Finishes(quest, step))[0]);
    // The state that a step of this quest has left since.
    let former_state = |var: Var| {
        later.iter().find_map(|notice| match *notice {
            Notice::Step { step, from, .. }
                if stage.t.steps.quest.at(step) == quest
                    && model.step_state(quest, stage.t.steps.place.at(step)) == var =>
            {
                Some(from as i64)
            }
            _ => None,
        })
    };
    // A repeat quest has counted the run that the winner ended.
    let runs_before = |var: Var| match model.meanings[var as usize] {
        Meaning::Path(Path::Runs(_)) => Some(stage.value(var) - 1),
        Meaning::Path(Path::OutcomeRuns(_, outcome)) => {
            let is_ended = model.quest(quest).steps[winner as usize].outcome == Some(outcome);
            Some(stage.value(var) - i64::from(is_ended))
        }
        _ => None,
    };
    let own_before = |var| former_state(var).or_else(|| runs_before(var));
    guard::holds(finish, &mut |node| match *node {
        Node::Test(test) if model.system.variable(test.var).owner != quest => {
            value_before(stage, test.var, later).is_some_and(|it| test.passes(it))
        }
        Node::Test(test) if test.var == model.status(quest) => test.passes(OPEN),
        Node::Test(test) if own_before(test.var).is_some() => {
            own_before(test.var).is_some_and(|it| test.passes(it))
        }
        // A repeat quest has been reset, and only the input tells what its count was.
        Node::Test(test) if model.quest(quest).repeat && test.var == model.count(quest, step) => {
            is_heard
        }
        Node::Test(test) => model.quest(quest).repeat || stage.passes(test),
        Node::Pair(pair) => {
            let sides = pair.sides.map(|var| value_before(stage, var, later));
            sides.iter().all(Option::is_some)
                && model.scalars.compare(&pair, |var| {
                    sides[usize::from(var != pair.sides[0])].unwrap_or(0)
                })
        }
        Node::AtLeast { .. } => unreachable!("not a leaf"),
    })
}

/// What a variable held before the move's `later` notices, if they tell.
fn value_before(stage: &Stage<'_>, var: Var, later: &[Notice]) -> Option<i64> {
    let (model, t) = (stage.model, &stage.t);
    let (cell, owner, mut value) = (
        model.cell(t, var),
        model.system.variable(var).owner,
        stage.value(var),
    );
    let is_own = |counter: u32| Some(t.counters.var.at(counter)) == cell;
    let mut is_granted = false;
    for notice in later {
        match *notice {
            Notice::Granted { reward, amount, .. } => {
                is_granted = t.rewards.counter.link(reward).is_some_and(is_own);
                value -= if is_granted {
                    oqf::engine::floor(amount)
                } else {
                    0
                };
            }
            Notice::CounterChanged { counter, by, .. } => {
                (value, is_granted) = (value - if is_own(counter) { by } else { 0 }, false)
            }
            Notice::Stopped { lost, .. } if is_granted => value += lost,
            Notice::FlagSet { reward } if t.rewards.symbol.link(reward) == cell => return None,
            Notice::FlagChanged { change, .. } if Some(t.changes.target.at(change)) == cell => {
                return None;
            }
            Notice::Step { step, .. }
                if t.steps.quest.at(step) == owner
                    && model.system.variable(var).kind != Kind::NumberParam =>
            {
                return None;
            }
            Notice::Offered { quest } | Notice::Withdrawn { quest } if quest == owner => {
                return None;
            }
            _ => {}
        }
    }
    Some(value)
}

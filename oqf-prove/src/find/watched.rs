//! Telling from the engine's notices what a move did that findings watch for.

use oqf::StepState;
use oqf::engine::Notice;

use super::{Move, Stage};
use crate::ir::Variable as Path;
use crate::semantics::*;

/// What the stage's latest move, which is `made`, is seen to have done.
pub(super) fn in_move(stage: &Stage<'_>, made: &Move) -> Vec<Watch> {
    let (model, t, notices) = (stage.model, &stage.t, &stage.engine().notices);
    let input = if let Move::Send { input, .. } = *made { Some(input) } else { None };
    let is_heard = |quest, step| {
        let listeners = model.system.writers.of(model.count(quest, step)).iter();
        listeners.flat_map(|it| model.system.parents.of(it.by)).any(|&parent| Some(parent) == input)
    };
    let mut watched = Vec::new();
    if let Some(look) = input.filter(|it| model.sendings[it] == Sending::Look) {
        watched.extend(stage.watches.iter().filter(|it| model.causes(*it.1) == [look]).map(|it| *it.0));
    }
    let (mut site, mut finished) = (Site::Game, None);
    for notice in notices {
        match *notice {
            Notice::Step { step, from, to } => {
                let (quest, at) = (t.steps.quest.at(step), t.steps.place.at(step));
                if from == StepState::Active && matches!(to, StepState::Done | StepState::Failed) {
                    finished = Some((quest, at));
                } else if let (StepState::Active, StepState::Skipped, Some((_, first))) = (from, to, finished)
                    && stage.watches.contains_key(&Watch::Tie(quest, [first, at]))
                    && was_met(stage, quest, at, is_heard(quest, at))
                {
                    watched.push(Watch::Tie(quest, [first, at]));
                }
            }
            Notice::Granted { reward, .. } => {
                let quest = t.rewards.quest.at(reward);
                site = Site::Reward(quest, reward - t.quests.rewards.start(quest));
            }
            Notice::CounterChanged { .. } => site = finished.map_or(Site::Game, |(quest, step)| Site::Step(quest, step)),
            Notice::Stopped { counter, lost: ..0 } => {
                let name = model.pack.counters[counter as usize].name;
                watched.extend(model.find(Meaning::Path(Path::Var(name))).map(|var| Watch::Overdraw(site, var)));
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

/// Whether an ending that has just been skipped had all that it needed.
fn was_met(stage: &Stage<'_>, quest: u32, step: u32, is_heard: bool) -> bool {
    let model = stage.model;
    let finish = model.system.guard(model.causes(Event::Finishes(quest, step))[0]);
    guard::holds(finish, &mut |node| match *node {
        Node::Test(test) if model.system.variable(test.var).owner != quest => stage.passes(test),
        Node::Test(test) if test.var == model.step_state(quest, step) || test.var == model.status(quest) => true,
        // A repeat quest has been reset, and only the input tells what its count was.
        Node::Test(test) if model.quest(quest).repeat && test.var == model.count(quest, step) => is_heard,
        Node::Test(test) => model.quest(quest).repeat || stage.passes(test) || stage.value(test.var) == SKIPPED,
        _ => stage.holds(std::slice::from_ref(node)),
    })
}

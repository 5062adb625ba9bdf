//! A harm, in a designer's words. Nothing here decides one.

use oqf::playthrough::Line;
use oqf::save::Change;

use super::goals::{Goal, Prize, Want};
use super::trail::why;
use super::witness::{Court, Loaded};
use super::{Harm, Stranding};
use crate::ir::Variable as Path;
use crate::semantics::*;
use crate::work::Work;

pub fn describe<'c>(
    court: &Court<'c>,
    goal: &Goal,
    loaded: &mut Loaded<'c>,
    playthrough: Vec<Line>,
) -> Stranding {
    let (model, quest) = (court.link.new, court.link.new.quest(goal.quest));
    let (id, status) = (quest.id(), loaded.stage.value(model.status(goal.quest)));
    let mut stranding = Stranding {
        harm: if goal.is_added && goal.before.is_none() {
            Harm::Missed
        } else {
            Harm::Stranded
        },
        quest: id.to_owned(),
        step: None,
        message: String::new(),
        span: quest.source.id.span,
        playthrough,
        unless_game_sets: Vec::new(),
        also: Vec::new(),
    };
    let what = match goal.prize {
        Prize::Pay(at) => {
            let reward = quest.rewards[at as usize].source;
            let message = format!(
                "some saves can be paid again by reward `{}` of quest \"{id}\": they had it under another id",
                *reward.id
            );
            return Stranding {
                harm: Harm::Repaid,
                message,
                span: reward.id.span,
                ..stranding
            };
        }
        Prize::Offer => format!("can be offered quest \"{id}\""),
        Prize::Success if goal.is_added => format!("can never succeed in the new quest \"{id}\""),
        Prize::Success => {
            let any_end = Want::ending(model, goal.quest, 0..quest.outcomes.len() as u32, true);
            let work = &mut Work::new(court.facts[1].tuning.quick_search);
            match status == OPEN && court.can_get(loaded, &any_end, goal.quest, work) == Some(false)
            {
                true => format!("can no longer end quest \"{id}\""),
                false => format!("can no longer succeed in quest \"{id}\""),
            }
        }
        Prize::Ending(at) if goal.is_added => format!(
            "can never reach the new ending `{}` of quest \"{id}\"",
            quest.outcomes[at as usize].name
        ),
        Prize::Ending(_) => {
            let waiter = goal
                .waiters
                .first()
                .map(|&it| format!("\"{}\"", model.quest(it).id()));
            format!(
                "can no longer reach {}",
                awaited(model, goal, waiter.as_deref().unwrap_or("a conversation"))
            )
        }
        Prize::Step(at) => {
            let step = model.step(goal.quest, at).id();
            stranding.step = Some(step.to_owned());
            format!(
                "can {} finish step `{step}` of quest \"{id}\"",
                if goal.before.is_some() {
                    "no longer"
                } else {
                    "never"
                }
            )
        }
    };
    let missing = loaded.changes.iter().find_map(|change| match change {
        Change::ParamMissing { quest, param } if quest == id && status == OPEN => Some(param),
        _ => None,
    });
    let ended = usize::try_from(status - CLOSED)
        .ok()
        .and_then(|at| quest.outcomes.get(at));
    let why = match (missing, ended) {
        (Some(param), _) => format!("it has no `${param}` until the game calls `bind`"),
        (_, Some(ending)) if goal.prize == Prize::Success && ending.failed => {
            format!("it has ended in `{}`, which is a failure", ending.name)
        }
        (_, Some(ending)) => format!("it has ended in `{}`", ending.name),
        _ => {
            let (text, span) = why(&loaded.stage, loaded.outlook(), goal);
            stranding.span = span;
            text
        }
    };
    let mut flags = Vec::new();
    quest.each_literal(&mut |literal| match *literal.atom.variables() {
        [Path::Flag(flag)] if !model.pack.game_flags.contains(flag) => flags.push(flag.to_owned()),
        _ => {}
    });
    flags.sort_unstable();
    flags.dedup();
    Stranding {
        message: format!("some saves {what}: {why}"),
        unless_game_sets: flags,
        ..stranding
    }
}

/// Such as ``ending `good` of quest "b", which "c" waits for``.
pub fn awaited(model: &Model<'_>, goal: &Goal, waiter: &str) -> String {
    let quest = model.quest(goal.quest);
    let name = if let Prize::Ending(at) = goal.prize {
        quest.outcomes[at as usize].name
    } else {
        ""
    };
    format!(
        "ending `{name}` of quest \"{}\", which {waiter} waits for",
        quest.id()
    )
}

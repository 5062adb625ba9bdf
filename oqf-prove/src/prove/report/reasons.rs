//! Why one comparison cannot hold, in an author's words.

use oqf::{ParamType, TimeField};

use super::blame::Place;
use crate::ir::{Atom, Literal, Variable};
use crate::prove::claim::Claim;
use crate::prove::outlook::Outlook;
use crate::prove::world::*;

pub struct Reason {
    pub text: String,
    pub help: Option<&'static str>,
    /// Where the deeper cause lies.
    pub follows: Option<Place>,
}

fn reason(text: String, help: &'static str) -> Reason {
    Reason {
        text,
        help: Some(help),
        follows: None,
    }
}

fn consequence(text: String, cause: Place) -> Reason {
    Reason {
        text,
        help: None,
        follows: Some(cause),
    }
}

/// The values that a variable's type allows, if it is short of all.
pub fn range_of(world: &World<'_>, variable: Variable<'_>) -> Option<String> {
    Some(match variable {
        Variable::Step(..) => {
            "a step is \"locked\", \"available\", \"active\", \"done\", \"failed\" or \"skipped\""
                .to_owned()
        }
        Variable::Status(_) => {
            "a quest is \"unseen\", \"offered\", \"open\" or \"closed\"".to_owned()
        }
        Variable::Reached(..) => "an outcome is true or false".to_owned(),
        Variable::Time(TimeField::Hour) => "hours are whole numbers from 0 to 23".to_owned(),
        Variable::Time(TimeField::Minute) => "minutes are whole numbers from 0 to 59".to_owned(),
        Variable::Time(TimeField::Weekday) => "weekdays are whole numbers from 0 to 6".to_owned(),
        Variable::Time(_) => "times are whole numbers".to_owned(),
        Variable::Param(quest, param) => match world.quest(quest).params[param as usize] {
            param if param.kind != ParamType::Number => format!("`${}` holds strings", *param.name),
            param => format!(
                "`${}` holds numbers{}",
                *param.name,
                param
                    .constraint
                    .as_ref()
                    .map_or(String::new(), |it| format!(" in {}", **it))
            ),
        },
        Variable::Flag(_) | Variable::Var(_) => return None,
        _ => "counts are whole numbers from 0".to_owned(),
    })
}

/// Why the outlook of a new game leaves a literal out. `reader` is the quest whose step reads it.
pub fn never_holds(
    world: &World<'_>,
    outlook: &Outlook<'_, '_>,
    literal: &Literal<'_>,
    reader: Option<u32>,
) -> Reason {
    let Some(&variable) = literal.atom.variables().first() else {
        return reason(
            "this is never true".to_owned(),
            "compare a variable, not two fixed values",
        );
    };
    if let Some(quest) = variable
        .quest()
        .filter(|&quest| Some(quest) != reader && !outlook.allows(quest, Claim::Offered))
    {
        return consequence(
            format!("`{}` is never offered", world.quest(quest).id()),
            Place::quest(quest),
        );
    }
    let out_of_range = || {
        reason(
            range_of(world, variable).unwrap_or_else(|| "no value meets this".to_owned()),
            "compare it with a value that it can have",
        )
    };
    match (variable, &literal.atom) {
        (_, Atom::Mark(_, 0)) => out_of_range(),
        (Variable::Step(quest, step), Atom::Mark(_, mask)) => {
            of_step(world, outlook, quest, step, *mask, reader)
        }
        (Variable::Reached(quest, outcome) | Variable::OutcomeRuns(quest, outcome), _)
            if !outlook.allows(quest, Claim::Reaches(outcome)) =>
        {
            let (source, ending) = (
                world.quest(quest),
                world.quest(quest).outcomes[outcome as usize],
            );
            consequence(
                format!("`{}` never ends in `{}`", source.id(), ending.name),
                Place {
                    quest,
                    step: ending.step,
                },
            )
        }
        (Variable::Status(quest), Atom::Mark(_, CLOSED))
            if world.quest(quest).repeat && reader != Some(quest) =>
        {
            reason(
                format!(
                    "`{}` repeats, so it starts afresh instead of closing",
                    world.quest(quest).id()
                ),
                "test one of its outcomes, or its `runs`",
            )
        }
        (
            Variable::Status(quest)
            | Variable::Reached(quest, _)
            | Variable::Runs(quest)
            | Variable::OutcomeRuns(quest, _),
            _,
        ) if reader == Some(quest) => reason(
            "a quest's steps only run while it is open".to_owned(),
            "test one of the quest's steps instead",
        ),
        (Variable::Status(quest) | Variable::Runs(quest) | Variable::Streak(quest), _)
            if !outlook.may_attain(quest, crate::prove::claim::Aim::End) =>
        {
            consequence(
                format!("`{}` never ends", world.quest(quest).id()),
                Place::quest(quest),
            )
        }
        (Variable::Runs(quest) | Variable::OutcomeRuns(quest, _), _)
            if !world.quest(quest).repeat =>
        {
            reason(
                format!(
                    "`{}` does not repeat, so it runs at most once",
                    world.quest(quest).id()
                ),
                "mark that quest `repeat`, or ask for fewer runs",
            )
        }
        (Variable::Count(quest, step), _) => {
            match (world.step(quest, step), outlook.counts(quest, step, 0).1) {
                (_, u64::MAX) => out_of_range(),
                (source, _) if source.objective.is_none() => reason(
                    format!("`{}` has no objective, so it counts nothing", source.id()),
                    "give that step an objective",
                ),
                (source, 0) => consequence(
                    format!("`{}` is never active, so it counts nothing", source.id()),
                    Place::step(quest, step),
                ),
                (source, most) => reason(
                    format!(
                        "`{}` counts one at a time, and stops at {most}",
                        source.id()
                    ),
                    "raise that step's count, or ask for less",
                ),
            }
        }
        (Variable::Flag(flag), _) => match world
            .writers(flag)
            .iter()
            .find(|it| literal.holds_for(&it.value))
        {
            Some(writer) => {
                let step = match writer.by {
                    Variable::Step(_, step) => Some(step),
                    Variable::Reached(quest, outcome) => {
                        world.quest(quest).outcomes[outcome as usize].step
                    }
                    _ => None,
                };
                let text = format!(
                    "only a reward of `{}` sets `{flag}`, and that is never granted",
                    world.quest(writer.quest()).id()
                );
                let offered = outlook.allows(writer.quest(), Claim::Offered);
                consequence(
                    text,
                    Place {
                        quest: writer.quest(),
                        step: step.filter(|_| offered),
                    },
                )
            }
            None => reason(
                format!("nothing sets `{flag}` to such a value"),
                "set it with a reward, or list it under `flags` in oqf.toml if the game does",
            ),
        },
        _ => out_of_range(),
    }
}

fn of_step(
    world: &World<'_>,
    outlook: &Outlook<'_, '_>,
    quest: u32,
    at: u32,
    mask: u8,
    reader: Option<u32>,
) -> Reason {
    let (step, id) = (world.step(quest, at), world.step(quest, at).id());

    if mask == SKIPPED && reader == Some(quest) {
        reason(
            "steps are only skipped when their quest is over".to_owned(),
            "test for \"failed\", or move this step to a later quest",
        )
    } else if mask & !SKIPPED == FAILED && !step.can_fail() {
        reason(
            format!("`{id}` has no fail rule"),
            "give that step a `fail` rule or a deadline, or test for another state",
        )
    } else if !outlook.allows(quest, Claim::Unlocks(at)) {
        consequence(format!("`{id}` never unlocks"), Place::step(quest, at))
    } else if mask & DONE != 0 && !outlook.allows(quest, Claim::Completes(at)) {
        consequence(format!("`{id}` is never finished"), Place::step(quest, at))
    } else if mask & FAILED != 0 {
        reason(
            format!("`{id}` never fails: nothing meets its fail rule while it is live"),
            "check that step's `fail` rule, or test for another state",
        )
    } else {
        reason(
            format!("`{id}` is never in that state"),
            "test for another state",
        )
    }
}

/// Why a literal can no longer hold in a game that has got this far.
pub fn no_longer_holds(
    world: &World<'_>,
    engine: &oqf::engine::Engine,
    literal: &Literal<'_>,
) -> String {
    let Some(&variable) = literal.atom.variables().first() else {
        return "this is never true".to_owned();
    };
    let value = world.value(engine, variable);
    let state = value.as_str().unwrap_or_default();
    let ending = |quest: u32| {
        engine.state.records[quest as usize]
            .last_outcome
            .checked_sub(1)
            .map(|row| world.t.word(world.t.outcomes.name.at(row)))
    };
    match variable {
        Variable::Step(quest, step) if state == "failed" => {
            format!("`{}` has failed", world.step(quest, step).id())
        }
        Variable::Step(quest, step) => {
            format!("`{}` is {state} for good", world.step(quest, step).id())
        }
        Variable::Count(quest, step) => format!(
            "`{}` has stopped counting at {value}",
            world.step(quest, step).id()
        ),
        Variable::Flag(flag) => {
            format!("`{flag}` is {value}, and nothing is left that can change it")
        }
        Variable::Time(_) => "that time has passed".to_owned(),
        _ => match variable.quest().map(|quest| {
            (
                world.quest(quest).id(),
                ending(quest),
                engine.state.status(&world.t, quest),
            )
        }) {
            Some((quest, Some(ending), _)) => format!("`{quest}` has ended in `{ending}`"),
            Some((quest, None, status)) => {
                format!("`{quest}` is {status}, and no play leads from there to what is asked")
            }
            None => "this can no longer hold".to_owned(),
        },
    }
}

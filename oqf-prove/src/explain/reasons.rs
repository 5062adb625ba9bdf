//! Why one comparison cannot hold, in an author's words.

use oqf::{ParamType, TimeField};

use super::blame::Place;
use crate::decide::Prover;
use crate::ir::{Atom, Formula, Literal, Pack, Variable};
use crate::model::Span;
use crate::semantics::*;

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
pub fn range_of(pack: &Pack<'_>, variable: Variable<'_>) -> Option<String> {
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
        Variable::Param(quest, param) => match pack.quests[quest as usize].params[param as usize] {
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
        Variable::Var(name) => {
            let counter = &pack.counters[pack.counter(name)? as usize];
            format!(
                "`{name}` holds whole numbers from {}{}",
                counter.min,
                counter
                    .max
                    .map_or(String::new(), |max| format!(" to {max}"))
            )
        }
        Variable::Flag(_) => return None,
        _ => "counts are whole numbers from 0".to_owned(),
    })
}

/// Why no play makes a literal hold. `reader` is the quest whose step reads it.
pub fn never_holds<'a>(prover: &Prover<'a>, literal: &Literal<'a>, reader: Option<u32>) -> Reason {
    let (model, allows) = (prover.facts.model, |event| !prover.answer(event).is_never());
    let Some(&variable) = literal.atom.variables().first() else {
        return reason(
            "this is never true".to_owned(),
            "compare a variable, not two fixed values",
        );
    };
    if let (Variable::Param(..), None) = (variable, reader) {
        return reason(
            "a parameter has no value until its quest is offered".to_owned(),
            "give the parameter a `constraint`, or test it in a step",
        );
    }
    if let Some(quest) = variable
        .quest()
        .filter(|&quest| Some(quest) != reader && !allows(Event::Offered(quest)))
    {
        return consequence(
            format!("`{}` is never offered", model.quest(quest).id()),
            Place::quest(quest),
        );
    }
    let out_of_range = || {
        reason(
            range_of(model.pack, variable).unwrap_or_else(|| "no value meets this".to_owned()),
            "compare it with a value that it can have",
        )
    };
    match (variable, &literal.atom) {
        (_, Atom::Mark(_, 0)) => out_of_range(),
        (Variable::Step(quest, step), Atom::Mark(_, mask)) => {
            of_step(prover, quest, step, *mask, reader)
        }
        (Variable::Reached(quest, outcome) | Variable::OutcomeRuns(quest, outcome), _)
            if !allows(model.ending(quest, outcome)) =>
        {
            let (source, ending) = (
                model.quest(quest),
                model.quest(quest).outcomes[outcome as usize],
            );
            consequence(
                format!("`{}` never ends in `{}`", source.id(), ending.name),
                Place {
                    quest,
                    step: ending.step,
                },
            )
        }
        (Variable::Status(quest), &Atom::Mark(_, mask))
            if mask == 1 << CLOSED && model.quest(quest).repeat && reader != Some(quest) =>
        {
            reason(
                format!(
                    "`{}` repeats, so it starts afresh instead of closing",
                    model.quest(quest).id()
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
            if prover.can_end(quest, |_| true) == Some(false) =>
        {
            consequence(
                format!("`{}` never ends", model.quest(quest).id()),
                Place::quest(quest),
            )
        }
        (Variable::Runs(quest) | Variable::OutcomeRuns(quest, _), _)
            if !model.quest(quest).repeat =>
        {
            reason(
                format!(
                    "`{}` does not repeat, so it runs at most once",
                    model.quest(quest).id()
                ),
                "mark that quest `repeat`, or ask for fewer runs",
            )
        }
        (Variable::Count(quest, step), _) => {
            let source = model.step(quest, step);
            match source.objective.map(|it| it.target.given()) {
                None => reason(
                    format!("`{}` has no objective, so it counts nothing", source.id()),
                    "give that step an objective",
                ),
                Some(_) if !allows(Event::Unlocks(quest, step)) => consequence(
                    format!("`{}` is never active, so it counts nothing", source.id()),
                    Place::step(quest, step),
                ),
                Some(Some(most)) if literal.holds_for(&u32::MAX.into()) => reason(
                    format!(
                        "`{}` counts one at a time, and stops at {most}",
                        source.id()
                    ),
                    "raise that step's count, or ask for less",
                ),
                Some(_) => out_of_range(),
            }
        }
        (Variable::Var(name), _) if model.pack.counter(name).is_some() => {
            let guard = model.guard_of(&Formula::Literal(literal.clone()));
            let need = guard::tests(&guard).find(|test| {
                test.inside && test.range.lo > model.system.variable(test.var).initial
            });
            let text = need.map(|test| {
                format!(
                    "`{name}` reaches at most {} before this, and {} is needed",
                    prover.most(test, reader),
                    test.range.lo
                )
            });
            reason(
                text.unwrap_or_else(|| format!("no play gives `{name}` such a value")),
                "ask for less, or give more before this",
            )
        }
        (Variable::Flag(flag), _) => {
            let guard = model.guard_of(&Formula::Literal(literal.clone()));
            let mut writers = guard::tests(&guard).flat_map(|test| model.system.achievers(test));
            match writers.find(|&id| model.system.transition(id).owner != WORLD) {
                Some(writer) => {
                    let quest = model.system.transition(writer).owner;
                    let step = model
                        .system
                        .parents
                        .of(writer)
                        .first()
                        .and_then(|&it| model.step_of(it));
                    let text = format!(
                        "only a reward of `{}` sets `{flag}`, and that is never granted",
                        model.quest(quest).id()
                    );
                    consequence(
                        text,
                        Place {
                            quest,
                            step: step.filter(|_| allows(Event::Offered(quest))),
                        },
                    )
                }
                None => reason(
                    format!("nothing sets `{flag}` to such a value"),
                    "set it with a reward, or list it under `flags` in oqf.toml if the game does",
                ),
            }
        }
        _ => out_of_range(),
    }
}

fn of_step(prover: &Prover<'_>, quest: u32, at: u32, mask: u8, reader: Option<u32>) -> Reason {
    let (model, allows) = (prover.facts.model, |event| !prover.answer(event).is_never());
    let (step, id) = (model.step(quest, at), model.step(quest, at).id());

    if mask == 1 << SKIPPED && reader == Some(quest) {
        reason(
            "steps are only skipped when their quest is over".to_owned(),
            "test for \"failed\", or move this step to a later quest",
        )
    } else if mask & !(1 << SKIPPED) == 1 << FAILED && !step.can_fail() {
        reason(
            format!("`{id}` has no fail rule"),
            "give that step a `fail` rule or a deadline, or test for another state",
        )
    } else if !allows(Event::Unlocks(quest, at)) {
        consequence(format!("`{id}` never unlocks"), Place::step(quest, at))
    } else if mask & 1 << DONE != 0 && !allows(Event::Finishes(quest, at)) {
        consequence(format!("`{id}` is never finished"), Place::step(quest, at))
    } else if mask & 1 << FAILED != 0 {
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

/// Why a test can never pass again in the stage's play, as the quest `reader` would be told.
pub fn no_longer_passes(prover: &Prover<'_>, test: Test, reader: u32) -> String {
    let (model, stage) = (prover.facts.model, &prover.stage);
    let (value, owner) = (stage.value(test.var), model.system.variable(test.var).owner);
    let step = |quest: u32, step| match model.step(quest, step).id() {
        id if quest == reader => format!("`{id}`"),
        id => format!("`{id}` of `{}`", model.quest(quest).id()),
    };
    match model.meaning(test.var) {
        Meaning::Path(Variable::Step(quest, at)) if value == FAILED => {
            format!("{} has failed", step(quest, at))
        }
        Meaning::Path(path @ Variable::Step(quest, at))
            if stage.value(model.status(quest)) < CLOSED =>
        {
            format!(
                "{} is {} for good",
                step(quest, at),
                path.mark_value(value as usize).as_str().unwrap_or_default()
            )
        }
        Meaning::Path(Variable::Count(quest, at)) => {
            format!("{} has counted to {value}", step(quest, at))
        }
        Meaning::Path(Variable::Flag(flag)) => {
            if let Some(actor) = flag.strip_suffix(".dead") {
                return format!("`{actor}` is dead");
            }
            let shown = model.scalars.value(test.var, value);
            let writers = model
                .system
                .achievers(Test::is(test.var, value))
                .map(|id| model.system.transition(id).owner);
            let is_under_way = |&quest: &u32| {
                quest != WORLD
                    && (1..=stage.changed(test.var)).contains(&stage.first_accepted(quest))
            };
            match writers.filter(is_under_way).min_by_key(|&it| {
                stage
                    .changed(model.status(it))
                    .abs_diff(stage.changed(test.var))
            }) {
                Some(quest) => format!(
                    "`{}` has set `{flag}` to {shown}, and nothing can change that",
                    model.quest(quest).id()
                ),
                None => format!("`{flag}` is {shown}, and nothing is left that can change it"),
            }
        }
        Meaning::Path(Variable::Time(_)) => "that time has passed".to_owned(),
        _ if owner == WORLD => "the game cannot send that again".to_owned(),
        _ => {
            let (quest, engine) = (model.quest(owner), stage.engine());
            match engine.state.records[owner as usize]
                .last_outcome
                .checked_sub(1)
            {
                Some(row) => format!(
                    "`{}` has ended in `{}`",
                    quest.id(),
                    stage.t.word(stage.t.outcomes.name.at(row))
                ),
                None => format!(
                    "`{}` is {} now",
                    quest.id(),
                    engine.state.status(&stage.t, owner)
                ),
            }
        }
    }
}

/// The words that a test in a transition's guard comes from.
pub fn span_of(model: &Model<'_>, id: Id, test: Test) -> Option<Span> {
    let quest = model
        .pack
        .quests
        .get(model.system.transition(id).owner as usize)?;
    let conditions = match model.step_of(id) {
        Some(step) => quest.steps[step as usize].conditions().to_vec(),
        None => vec![quest.unlock.as_ref()],
    };
    let is_source = |literal: &&Literal<'_>| {
        let guard = model.guard_of(&Formula::Literal((*literal).clone()));
        guard::tests(&guard).any(|it| it.var == test.var && it.range.overlaps(test.range))
    };
    conditions
        .into_iter()
        .flatten()
        .flat_map(Formula::literals)
        .find(is_source)
        .map(|it| it.span)
}

//! Why a loaded game cannot get something: the way back from it to what stands in the way.

use rustc_hash::FxHashSet;

use super::goals::Goal;
use crate::find::Stage;
use crate::ir::Variable as Path;
use crate::model::Span;
use crate::refute::relaxation::Relaxation;
use crate::semantics::*;

/// The reason, and the step or quest that is left waiting.
pub fn why(
    stage: &Stage<'_>,
    (system, relaxation): &(Indexed, Relaxation),
    goal: &Goal,
) -> (String, Span) {
    let (model, quest) = (stage.model, stage.model.quest(goal.quest));
    let is_dead = |test: Test| system.is_dead(test, stage.value(test.var));
    // Of several ways, the one that lacks the least tells the most.
    let nearest = |ids: &mut dyn Iterator<Item = Id>| {
        ids.min_by_key(|&id| {
            let lacking =
                Vec::from_iter(guard::required(system.guard(id)).filter(|&it| !stage.passes(it)));
            (
                lacking.iter().filter(|&&it| is_dead(it)).count(),
                lacking.len(),
            )
        })
    };
    let by_tests = goal.after.tests.iter().flat_map(|&it| system.achievers(it));
    let mut next = nearest(
        &mut goal
            .after
            .events
            .iter()
            .flat_map(|&it| model.causes(it))
            .copied()
            .chain(by_tests),
    );
    let (mut hops, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some(id) = next.filter(|&it| seen.insert(it)) {
        let failing = guard::parts(system.guard(id)).filter(|part| !stage.holds(part));
        let parents = system.parents.of(id);
        let is_never_sent =
            !parents.is_empty() && !parents.iter().any(|&it| relaxation.can_fire(it));
        let part = failing.min_by_key(|part| relaxation.may_hold(system, part));
        let Some(part) = part.filter(|_| !is_never_sent) else {
            next = nearest(&mut system.parents.of(id).iter().copied());
            continue;
        };
        let is_status = |test: &Test| test.var == model.status(goal.quest);
        let tests = guard::tests(part).filter(|&it| !stage.passes(it));
        let Some(test) = tests.min_by_key(|it| {
            (
                is_status(it),
                relaxation.is_possible(system, *it),
                !is_dead(*it),
            )
        }) else {
            break;
        };
        hops.push((id, test));
        let is_progress = !matches!(
            system.variable(test.var).kind,
            Kind::Scalar | Kind::Counter | Kind::Timer(_)
        );
        next = nearest(&mut system.achievers(test)).filter(|_| is_progress && !is_dead(test));
    }
    let own = hops
        .iter()
        .take_while(|it| [goal.quest, WORLD].contains(&system.transition(it.0).owner));
    let (Some(&(waiter, _)), Some(&(_, last))) = (
        own.filter(|it| system.transition(it.0).owner == goal.quest)
            .last(),
        hops.last(),
    ) else {
        return ("nothing leads there".to_owned(), quest.source.id.span);
    };
    let cause = cause(
        stage,
        last,
        goal.quest,
        !relaxation.is_possible(system, last),
    );
    let Some(at) = model.step_of(waiter) else {
        let span = quest
            .source
            .unlock
            .as_ref()
            .map_or(quest.source.id.span, |it| it.span);
        return (format!("nothing will offer it{cause}"), span);
    };
    let step = model.step(goal.quest, at);
    match stage.value(model.step_state(goal.quest, at)) {
        FAILED => (format!("`{}` has failed", step.id()), step.source.id.span),
        _ => (
            format!("`{}` is left waiting{cause}", step.id()),
            step.source.id.span,
        ),
    }
}

/// Such as ", since `key` has failed". Empty if only the order or the timing of things is in the way.
fn cause(stage: &Stage<'_>, test: Test, reader: u32, is_impossible: bool) -> String {
    let (model, value) = (stage.model, stage.value(test.var));
    let step = |quest: u32, step| match model.step(quest, step).id() {
        id if quest == reader => format!("`{id}`"),
        id => format!("`{id}` of `{}`", model.quest(quest).id()),
    };
    let ended = |quest: u32| {
        let (source, status) = (model.quest(quest), stage.value(model.status(quest)));
        let ending = source
            .outcomes
            .get(usize::try_from(status - CLOSED).ok()?)?;
        Some(format!("`{}` has ended in `{}`", source.id(), ending.name))
    };
    let cause = match model.meaning(test.var) {
        _ if !is_impossible => None,
        Meaning::Path(Path::Step(quest, at)) if value == FAILED => {
            Some(format!("{} has failed", step(quest, at)))
        }
        Meaning::Path(Path::Step(quest, at)) if value == SKIPPED => {
            Some(format!("{} was skipped", step(quest, at)))
        }
        Meaning::Path(Path::Step(quest, at)) if value == DONE => {
            Some(format!("{} is done already", step(quest, at)))
        }
        Meaning::Path(Path::Count(quest, at)) | Meaning::FailCount(quest, at) => {
            Some(format!("{} has counted to {value}", step(quest, at)))
        }
        Meaning::Path(Path::Flag(name) | Path::Var(name)) => Some(format!(
            "`{name}` is {}, and nothing is left to put that right",
            model.scalars.value(test.var, value)
        )),
        Meaning::Path(Path::Time(_)) => Some("that time has passed".to_owned()),
        Meaning::Path(path) => path.quest().and_then(ended),
        Meaning::Spent => {
            Some("what it waits for has happened already, and cannot again".to_owned())
        }
        _ => None,
    };
    cause.map_or(String::new(), |it| format!(", since {it}"))
}

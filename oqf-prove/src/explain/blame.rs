//! Finding the words that keep a quest from being offered, or a step from unlocking or finishing.

use super::reasons::{never_holds, span_of};
use crate::decide::{Answer, Prover};
use crate::finding::Finding;
use crate::ir::{Atom, Formula, Literal, Step, Variable};
use crate::logic::{Satisfied, satisfy};
use crate::model::Span;
use crate::semantics::{Event, Model, Node, OPEN, Test};
use crate::work::Work;

/// How many places one finding points at.
const MOST_LABELS: usize = 4;

/// A quest, or one of its steps.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub quest: u32,
    pub step: Option<u32>,
}

impl Place {
    pub fn quest(quest: u32) -> Self {
        Self { quest, step: None }
    }

    pub fn step(quest: u32, step: u32) -> Self {
        Self {
            quest,
            step: Some(step),
        }
    }
}

#[derive(Default)]
pub struct Blame {
    pub labels: Vec<(Span, String)>,
    pub help: Option<&'static str>,
    pub follows: Option<Place>,
}

impl Blame {
    fn at(span: Span, text: impl Into<String>, help: &'static str) -> Self {
        Self {
            labels: vec![(span, text.into())],
            help: Some(help),
            follows: None,
        }
    }

    pub fn add_to(self, finding: Finding) -> Finding {
        let finding = self
            .labels
            .into_iter()
            .take(MOST_LABELS)
            .fold(finding, |it, (span, text)| it.label(span, text));
        Finding {
            help: self.help.map(str::to_owned).or(finding.help.clone()),
            ..finding
        }
    }
}

/// The literals that each cannot hold, and together keep the formula from holding.
fn impossible<'f, 'p>(
    formula: &'f Formula<'p>,
    may_hold: &mut impl FnMut(&'f Literal<'p>) -> bool,
) -> Vec<&'f Literal<'p>> {
    match formula {
        _ if formula.holds(may_hold) => Vec::new(),
        Formula::Literal(literal) => vec![literal],
        Formula::Any(parts) | Formula::AtLeast(_, parts) => parts
            .iter()
            .flat_map(|part| impossible(part, may_hold))
            .collect(),
        Formula::All(parts) => parts
            .iter()
            .map(|part| impossible(part, may_hold))
            .find(|it| !it.is_empty())
            .unwrap_or_default(),
    }
}

/// Blames a test that the way to an event rules out.
fn excluded(prover: &Prover<'_>, ids: impl Fn(u32) -> bool) -> Option<Blame> {
    let model = prover.facts.model;
    let &(id, test) = prover
        .facts
        .relaxation
        .excluded
        .iter()
        .find(|it| ids(it.0))?;
    let (owner, span) = (
        crate::slice::owners(&model.system, test.var).next(),
        span_of(model, id, test)?,
    );
    let other = owner.map_or("the game".to_owned(), |quest| {
        format!("`{}`", model.quest(quest).id())
    });
    let step = model
        .step_of(id)
        .map(|at| model.step(model.system.transition(id).owner, at));
    let fail = step
        .and_then(|it| it.source.fail.as_ref())
        .filter(|it| it.span.start <= span.start && span.end <= it.span.end);
    Some(match fail {
        Some(_) => Blame::at(
            span,
            format!(
                "{other} has always got this far by the time the step unlocks, so it fails at once"
            ),
            "fail on something that comes later, or let the step come sooner",
        ),
        None => Blame::at(
            span,
            format!("the way here always takes {other} past this, for good"),
            "check the order in which these can come about",
        ),
    })
}

pub fn of_offer(prover: &Prover<'_>, quest: u32) -> Blame {
    let source = prover.facts.model.quest(quest);
    match &source.unlock {
        Some(unlock) => of_condition(prover, unlock, quest, None)
            .or_else(|| {
                excluded(prover, |id| {
                    prover
                        .facts
                        .model
                        .causes(Event::Offered(quest))
                        .contains(&id)
                })
            })
            .unwrap_or_else(|| {
                Blame::at(
                    unlock.span(),
                    "no play makes this hold",
                    "check the order in which these can come about",
                )
            }),
        None => Blame::at(
            source.source.id.span,
            "no value fits one of its parameters",
            "widen that parameter's range",
        ),
    }
}

pub fn of_unlock(prover: &Prover<'_>, quest: u32, at: u32) -> Blame {
    let step = prover.facts.model.step(quest, at);
    let Some(unlock) = step.unlock.as_ref().filter(|_| !step.start) else {
        return ends_first(prover, quest, at);
    };
    of_condition(prover, unlock, quest, Some(quest))
        .or_else(|| {
            excluded(prover, |id| {
                prover
                    .facts
                    .model
                    .causes(Event::Unlocks(quest, at))
                    .contains(&id)
            })
        })
        .unwrap_or_else(|| {
            let text = "in no play does this hold while the quest is still open";
            Blame::at(
                unlock.span(),
                text,
                "check whether an ending or a fail rule always comes first",
            )
        })
}

pub fn of_finish(prover: &Prover<'_>, quest: u32, at: u32) -> Blame {
    let (model, step) = (prover.facts.model, prover.facts.model.step(quest, at));
    if let (true, Some(objective), Some(fail)) = (
        always_fails_first(step),
        &step.source.objective,
        &step.source.fail_objective,
    ) {
        let mut blame = Blame::at(
            objective.kind.span.to(objective.subject.span),
            "this is never met before the step fails",
            "make the step fail on something else, or on a higher count",
        );
        blame.labels.push((
            fail.kind.span.to(fail.subject.span),
            "the same input counts here, and failing is checked first".to_owned(),
        ));
        return blame;
    }
    let is_own = |id| model.system.transition(id).owner == quest && model.step_of(id) == Some(at);
    if let Some(blame) = runs_short(model, quest, at).or_else(|| excluded(prover, is_own)) {
        return blame;
    }
    let mut conditions = [step.activate.as_deref(), step.complete.as_deref()]
        .into_iter()
        .flatten();
    let blame =
        conditions.find_map(|condition| of_condition(prover, condition, quest, Some(quest)));
    blame.unwrap_or_else(|| {
        let failed = Test::is(model.step_state(quest, at), crate::semantics::FAILED);
        match step
            .source
            .fail
            .as_ref()
            .filter(|_| prover.facts.relaxation.is_possible(&model.system, failed))
        {
            Some(fail) => Blame::at(
                fail.span,
                "the step fails, or the quest ends, before it can be finished",
                "check whether this already holds when the step unlocks",
            ),
            None => {
                let blame = ends_first(prover, quest, at);
                let names_an_ending = blame.labels.len() > 1;
                match step
                    .source
                    .complete
                    .as_ref()
                    .or(step.source.activate.as_ref())
                {
                    Some(condition) if !names_an_ending => Blame::at(
                        condition.span,
                        "in no play does this hold at a time when the step could finish",
                        "check it against the step's objective, and whether an ending or a \
                         deadline always comes first",
                    ),
                    _ => blame,
                }
            }
        }
    })
}

/// Whether one input counts toward failing at least as fast as toward finishing.
fn always_fails_first(step: &Step<'_>) -> bool {
    let (Some(own), Some(fail), None) =
        (step.objective, step.fail_objective.as_deref(), &step.fail)
    else {
        return false;
    };
    (own.kind, own.subject) == (fail.kind, fail.subject)
        && fail.topic.is_none_or(|topic| own.topic == Some(topic))
        && fail
            .target
            .given()
            .zip(own.target.given())
            .is_some_and(|(fail, own)| fail <= own)
}

/// Whether each step fails on what finishes the other.
fn are_twins(left: &Step<'_>, right: &Step<'_>) -> bool {
    let fails_on = |one: &Step<'_>, other: &Step<'_>| {
        other.objective.is_some() && one.fail_objective.as_deref() == other.objective.as_ref()
    };
    fails_on(left, right) && fails_on(right, left)
}

/// Blames an objective that asks for more than the game ever sends.
fn runs_short(model: &Model<'_>, quest: u32, at: u32) -> Option<Blame> {
    let (step, system) = (model.step(quest, at), &model.system);
    let (target, source) = (
        step.objective?.target.given()?,
        step.source.objective.as_ref()?,
    );
    let count = crate::semantics::guard::required(
        system.guard(model.causes(Event::Finishes(quest, at))[0]),
    )
    .filter(|test| *test == Test::within(test.var, crate::semantics::Range::from(target.into())))
    .find(|test| {
        model.meaning(test.var) == crate::semantics::Meaning::Path(Variable::Count(quest, at))
    })?;
    let inputs = system
        .achievers(count)
        .flat_map(|listener| system.parents.of(listener));
    let limit = |&input: &u32| {
        system
            .effects(input)
            .first()
            .map(|spent| system.variable(spent.var).values.hi)
    };
    let most: i64 = inputs.map(limit).sum::<Option<i64>>()?;
    (most < target.into()).then(|| {
        let text = format!("this needs {target}, and the game's `once` lines allow {most}");
        Blame::at(
            source.kind.span.to(source.subject.span),
            text,
            "ask for less, or raise the count in `once`",
        )
    })
}

fn ends_first(prover: &Prover<'_>, quest: u32, at: u32) -> Blame {
    let (model, help) = (
        prover.facts.model,
        "make the other ending wait for something, or give this step an earlier place",
    );
    let mut blame = Blame::at(
        model.step(quest, at).source.id.span,
        "the quest ends, or the step fails, before it gets that far",
        help,
    );
    let endings = (0..)
        .zip(&model.quest(quest).steps)
        .filter(|(other, step)| {
            *other != at
                && step.outcome.is_some()
                && step.objective.is_none()
                && matches!(
                    prover.answer(Event::Finishes(quest, *other)),
                    Answer::Shown(_)
                )
        });
    let own = &model.step(quest, at).source.objective;
    let rival = model.quest(quest).steps[..at as usize]
        .iter()
        .find(|step| own.is_some() && step.outcome.is_some() && step.source.objective == *own);
    blame.labels.extend(rival.map(|step| {
        let text = "this ending waits for the same input, and is checked first";
        (step.source.id.span, text.to_owned())
    }));
    blame.labels.extend(endings.map(|(_, step)| {
        (
            step.source.id.span,
            "this ending needs no further input".to_owned(),
        )
    }));
    blame
}

/// Blames comparisons that cannot hold or, failing that, parts that cannot hold together.
fn of_condition<'w>(
    prover: &Prover<'w>,
    condition: &Formula<'w>,
    quest: u32,
    reader: Option<u32>,
) -> Option<Blame> {
    let model = prover.facts.model;
    let work = &mut Work::new(prover.facts.budget / 4);
    let mut parts = condition.conjuncts();
    let contradicts = |parts: &[&Formula<'w>], work: &mut Work| {
        matches!(
            satisfy(
                model.pack,
                &Formula::All(parts.iter().copied().cloned().collect()),
                work
            ),
            Satisfied::Never
        )
    };
    let relaxation = &prover.facts.relaxation;
    let dead = impossible(condition, &mut |it| {
        relaxation.may_hold(
            &model.system,
            &model.guard_of(&Formula::Literal(it.clone())),
        )
    });
    // Two parts that contradict each other are the nearer cause, even if one is impossible anyway.
    if parts.len() > 1
        && !parts.iter().any(|part| contradicts(&[part], work))
        && contradicts(&parts, work)
    {
        shrink(&mut parts, |parts| contradicts(parts, work));
        return Some(conflict(model, &parts, quest));
    }
    let of_literals = |dead: &[&Literal<'w>]| {
        let reasons = Vec::from_iter(
            dead.iter()
                .take(MOST_LABELS)
                .map(|it| (it.span, never_holds(prover, it, reader))),
        );
        Blame {
            follows: reasons.iter().find_map(|(_, it)| it.follows),
            help: reasons.iter().find_map(|(_, it)| it.help),
            labels: reasons
                .into_iter()
                .map(|(span, it)| (span, it.text))
                .collect(),
        }
    };
    if !dead.is_empty() {
        return Some(of_literals(&dead));
    }
    let mut is_impossible = |parts: &[&Formula<'w>]| {
        let mut guard =
            Vec::from_iter(reader.map(|quest| Node::Test(Test::is(model.status(quest), OPEN))));
        guard.extend(parts.iter().flat_map(|part| model.guard_of(part)));
        contradicts(parts, work) || prover.never_holds(quest, guard)
    };
    if !is_impossible(&parts) {
        return None;
    }
    shrink(&mut parts, is_impossible);
    Some(match parts[..] {
        [Formula::Literal(only)] => of_literals(&[only]),
        _ => conflict(model, &parts, quest),
    })
}

/// Drops each part that the rest are impossible without.
fn shrink<T: Copy>(parts: &mut Vec<T>, mut is_impossible: impl FnMut(&[T]) -> bool) {
    /// Past this many, parts are dropped by the half, and what is left is shown as it is.
    const FEW: usize = 16;
    while parts.len() > FEW {
        let (front, back) = parts.split_at(parts.len() / 2);
        let Some(half) = [front, back].into_iter().find(|half| is_impossible(half)) else {
            return;
        };
        *parts = half.to_vec();
    }
    for at in (0..parts.len()).rev() {
        let dropped = parts.remove(at);
        if parts.is_empty() || !is_impossible(parts) {
            parts.insert(at, dropped);
        }
    }
}

fn conflict(model: &Model<'_>, parts: &[&Formula<'_>], quest: u32) -> Blame {
    let read = |part: &Formula<'_>| match part {
        Formula::Literal(Literal {
            atom: Atom::Mark(variable @ (Variable::Step(..) | Variable::Reached(..)), _),
            ..
        }) => Some(match *variable {
            Variable::Step(quest, step) => (true, quest, step),
            Variable::Reached(quest, outcome) => (false, quest, outcome),
            _ => return None,
        }),
        _ => None,
    };
    let help = "join them with `or`, or drop one";
    let text = match parts {
        [only] => {
            return Blame::at(
                only.span(),
                "what this needs can never be so at one time",
                "check what the quests and steps that it names need in turn",
            );
        }
        [left, right] => match (read(left), read(right)) {
            (Some(left @ (true, of, step)), Some(right)) if left == right => {
                format!("`{}` is in one state at a time", model.step(of, step).id())
            }
            (Some((true, of, left)), Some((true, other, right)))
                if of == other && are_twins(model.step(of, left), model.step(of, right)) =>
            {
                format!(
                    "`{}` and `{}` fail each other",
                    model.step(of, left).id(),
                    model.step(of, right).id()
                )
            }
            (Some((false, of, left)), Some((false, other, right)))
                if of == other && left != right && of != quest =>
            {
                format!("`{}` ends only once", model.quest(of).id())
            }
            (Some(_), Some(_)) => "the way to this rules out the other part".to_owned(),
            _ => "this contradicts the other part".to_owned(),
        },
        _ => {
            return Blame::at(
                parts[0].span().to(parts[parts.len() - 1].span()),
                "no values meet all of these at once",
                help,
            );
        }
    };
    let mut blame = Blame::at(parts[1].span(), text, help);
    blame.labels.push((
        parts[0].span(),
        "this can only hold without the other part".to_owned(),
    ));
    blame
}

//! Finding the words that keep a quest from being offered, or a step from unlocking or finishing.

use super::reasons::never_holds;
use crate::finding::Finding;
use crate::ir::{Atom, Formula, Literal, Variable};
use crate::model::Span;
use crate::prove::claim::Claim;
use crate::prove::logic::{Satisfied, satisfy};
use crate::prove::outlook::{Outlook, always_fails_first};
use crate::prove::prover::Prover;
use crate::prove::rules::Spent;
use crate::prove::theory::{Theory, are_twins};
use crate::prove::work::Work;
use crate::prove::world::*;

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
pub fn impossible<'f, 'w>(
    outlook: &Outlook<'_, '_>,
    formula: &'f Formula<'w>,
    reader: Option<u32>,
) -> Vec<&'f Literal<'w>> {
    match formula {
        _ if outlook.may_hold(formula, reader) => Vec::new(),
        Formula::Literal(literal) => vec![literal],
        Formula::Any(parts) | Formula::AtLeast(_, parts) => parts
            .iter()
            .flat_map(|part| impossible(outlook, part, reader))
            .collect(),
        Formula::All(parts) => parts
            .iter()
            .map(|part| impossible(outlook, part, reader))
            .find(|it| !it.is_empty())
            .unwrap_or_default(),
    }
}

pub fn of_offer(prover: &Prover<'_, '_>, quest: u32) -> Blame {
    let source = prover.cx.world.quest(quest);
    match &source.unlock {
        Some(unlock) => of_condition(prover, unlock, quest, None).unwrap_or_else(|| {
            let is_param = |it: &Variable<'_>| matches!(it, Variable::Param(..));
            let mut literals = unlock.literals().into_iter();
            match literals.find(|it| it.atom.variables().iter().any(is_param)) {
                Some(literal) => Blame::at(
                    literal.span,
                    "a parameter has no value until its quest is offered",
                    "give the parameter a `constraint`, or test it in a step",
                ),
                None => Blame::at(
                    unlock.span(),
                    "no play makes this hold",
                    "check the order in which these can come about",
                ),
            }
        }),
        None => Blame::at(
            source.source.id.span,
            "no value fits one of its parameters",
            "widen that parameter's range",
        ),
    }
}

pub fn of_unlock(prover: &Prover<'_, '_>, quest: u32, at: u32) -> Blame {
    let step = prover.cx.world.step(quest, at);
    let Some(unlock) = step.unlock.as_ref().filter(|_| !step.start) else {
        return ends_first(prover, quest, at);
    };
    of_condition(prover, unlock, quest, Some(quest)).unwrap_or_else(|| {
        let text = "in no play does this hold while the quest is still open";
        Blame::at(
            unlock.span(),
            text,
            "check whether an ending or a fail rule always comes first",
        )
    })
}

pub fn of_finish(prover: &Prover<'_, '_>, quest: u32, at: u32) -> Blame {
    let step = prover.cx.world.step(quest, at);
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
    if let Some(blame) = runs_short(prover.cx.world, quest, at) {
        return blame;
    }
    let mut conditions = [step.activate.as_deref(), step.complete.as_deref()]
        .into_iter()
        .flatten();
    let blame =
        conditions.find_map(|condition| of_condition(prover, condition, quest, Some(quest)));
    blame.unwrap_or_else(|| {
        match step
            .source
            .fail
            .as_ref()
            .filter(|_| prover.outlook.allows(quest, Claim::Fails(at)))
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

/// Blames an objective that asks for more than the `once` lines allow.
fn runs_short(world: &World<'_>, quest: u32, at: u32) -> Option<Blame> {
    let (step, once) = (world.step(quest, at), &world.rules.once);
    let (objective, source) = (step.objective.as_ref()?, step.source.objective.as_ref()?);
    let most = once.supply(&Spent::new(), world.quest(quest), step, objective)?;
    let target = objective.target.given()?;
    (most < target.into()).then(|| {
        Blame::at(
            source.kind.span.to(source.subject.span),
            format!("this needs {target}, and the game's `once` lines allow {most}"),
            "ask for less, or raise the count in `once`",
        )
    })
}

fn ends_first(prover: &Prover<'_, '_>, quest: u32, at: u32) -> Blame {
    let (world, help) = (
        prover.cx.world,
        "make the other ending wait for something, or give this step an earlier place",
    );
    let mut blame = Blame::at(
        world.step(quest, at).source.id.span,
        "the quest ends, or the step fails, before it gets that far",
        help,
    );
    let endings = (0..)
        .zip(&world.quest(quest).steps)
        .filter(|(other, step)| {
            *other != at
                && step.outcome.is_some()
                && step.objective.is_none()
                && prover.verdict(quest, Claim::Completes(*other)) == Some(true)
        });
    let own = &world.step(quest, at).source.objective;
    let rival = world.quest(quest).steps[..at as usize]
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
    prover: &Prover<'_, 'w>,
    condition: &Formula<'w>,
    quest: u32,
    reader: Option<u32>,
) -> Option<Blame> {
    let (world, outlook) = (prover.cx.world, &*prover.outlook);
    let work = &mut Work::new(prover.cx.budget / 4);
    let mut parts = condition.conjuncts();
    let contradicts = |parts: &[&Formula<'w>], work: &mut Work| {
        matches!(
            satisfy(
                world.pack,
                &Formula::All(parts.iter().copied().cloned().collect()),
                work
            ),
            Satisfied::Never
        )
    };
    let dead = impossible(outlook, condition, reader);
    // Two parts that contradict each other are the nearer cause, even if one is impossible anyway.
    if parts.len() > 1
        && !parts.iter().any(|part| contradicts(&[part], work))
        && contradicts(&parts, work)
    {
        shrink(&mut parts, |parts| contradicts(parts, work));
        return Some(conflict(world, &parts, quest));
    }
    if !dead.is_empty() {
        let reasons: Vec<_> = dead
            .iter()
            .take(MOST_LABELS)
            .map(|it| (it.span, never_holds(world, outlook, it, reader)))
            .collect();
        let (follows, help) = (
            reasons.iter().find_map(|(_, it)| it.follows),
            reasons.iter().find_map(|(_, it)| it.help),
        );
        return Some(Blame {
            labels: reasons
                .into_iter()
                .map(|(span, it)| (span, it.text))
                .collect(),
            help,
            follows,
        });
    }
    let mut theory = Theory::new(world, outlook);
    let status = theory.is(
        Variable::Status(quest),
        if reader.is_some() { OPEN } else { UNSEEN },
    );
    let mut is_impossible = |parts: &[&Formula<'w>]| {
        let assumptions: Vec<_> = parts
            .iter()
            .map(|part| theory.now(part, reader))
            .chain([status])
            .collect();
        contradicts(parts, work) || theory.allows(&assumptions, work) == Some(false)
    };
    is_impossible(&parts).then(|| {
        shrink(&mut parts, is_impossible);
        conflict(world, &parts, quest)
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

fn conflict(world: &World<'_>, parts: &[&Formula<'_>], quest: u32) -> Blame {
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
                format!("`{}` is in one state at a time", world.step(of, step).id())
            }
            (Some((true, of, left)), Some((true, other, right)))
                if of == other
                    && are_twins(world, of, world.step(of, left), world.step(of, right)) =>
            {
                format!(
                    "`{}` and `{}` fail each other",
                    world.step(of, left).id(),
                    world.step(of, right).id()
                )
            }
            (Some((false, of, left)), Some((false, other, right)))
                if of == other && left != right && of != quest =>
            {
                format!("`{}` ends only once", world.quest(of).id())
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

//! Plays that end badly: stuck, locked out, or never settling.

use rustc_hash::FxHashSet;

use super::plays;
use super::reasons::{no_longer_passes, span_of};
use crate::code::Code;
use crate::decide::{Answer, Outlook, Prover, Stake};
use crate::find::{self, Move, Play};
use crate::finding::Finding;
use crate::model::Span;
use crate::semantics::*;

const USED_UP: &str = "this happens only once, and has already happened";

/// What is left waiting in a lost game, and why.
pub struct Wait {
    pub text: String,
    pub labels: Vec<(Span, String)>,
}

/// The way back from a goal to what stands in its way: each transition, with a test that it lacks.
struct Trail {
    hops: Vec<(Id, Test)>,
    /// The last test can never pass again.
    is_dead: bool,
}

impl Trail {
    /// Follows what cannot happen any more or, where nothing is plainly impossible, what has not yet.
    fn of(prover: &Prover<'_>, stake: Stake) -> Self {
        let (facts, stage, losses) = (&prover.facts, &prover.stage, &prover.losses);
        let (system, loss) = (
            &facts.model.system,
            losses.get(stake).expect("it was asked"),
        );
        let lemma = |at: usize| losses.all[at].stake.test();
        let lost = FxHashSet::from_iter(loss.follows.and_then(lemma));
        let outlook = Outlook::new(facts, stage, &loss.quests, &loss.query, &lost);
        let first_of = |ids: &mut dyn Iterator<Item = Id>| {
            let lacks = |id: Id| {
                guard::required(system.guard(id))
                    .filter(|&it| system.variable(it.var).kind == Kind::Scalar && !stage.passes(it))
                    .count()
            };
            ids.filter(|&id| facts.relaxation.can_fire(id))
                .min_by_key(|&id| {
                    (
                        lacks(id),
                        is_failure(facts.model, id),
                        facts.relaxation.rank(id),
                    )
                })
        };
        let held = loss
            .query
            .holds
            .iter()
            .flat_map(|it| guard::tests(it))
            .flat_map(|it| system.achievers(it));
        if let Stake::Gate(test, gate) = stake {
            return Self {
                hops: vec![(gate, test)],
                is_dead: true,
            };
        }
        let mut next = first_of(&mut loss.query.fires.iter().copied().chain(held));
        let (mut hops, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(id) = next.filter(|&id| seen.insert(id)) {
            let failing = guard::parts(system.guard(id)).filter(|part| !stage.holds(part));
            let is_possible = |part: &Guard| {
                guard::holds(
                    part,
                    &mut |node| !matches!(node, Node::Test(it) if !outlook.may_pass(*it)),
                )
            };
            let is_cut_off = system
                .parents
                .of(id)
                .iter()
                .all(|&it| !is_possible(system.guard(it)))
                && !system.parents.of(id).is_empty();
            let Some(part) = failing
                .min_by_key(|part| is_possible(part))
                .filter(|part| !is_cut_off || !is_possible(part))
            else {
                next = first_of(&mut system.parents.of(id).iter().copied());
                continue;
            };
            let is_own = |test: &Test| {
                system.variable(test.var).owner == system.transition(id).owner
                    && system.variable(test.var).kind == Kind::State
            };
            let tests = guard::tests(part).filter(|&test| !stage.passes(test));
            let Some(test) = tests.min_by_key(|it| {
                (
                    is_own(it),
                    outlook.may_pass(*it),
                    !system.is_dead(*it, stage.value(it.var)),
                    -stage.value(it.var),
                )
            }) else {
                break;
            };
            hops.push((id, test));
            let is_short = system.variable(test.var).kind == Kind::Counter && test.inside;
            if is_short || system.is_dead(test, stage.value(test.var)) {
                return Self {
                    hops,
                    is_dead: true,
                };
            }
            let is_inside =
                crate::slice::owners(system, test.var).all(|it| loss.quests.contains(&it));
            next = first_of(&mut system.achievers(test)).filter(|_| is_inside);
        }
        Self {
            hops,
            is_dead: false,
        }
    }
}

fn is_failure(model: &Model<'_>, id: Id) -> bool {
    let quest = model.system.transition(id).owner;
    let outcomes = || {
        (0..)
            .zip(&model.quest(quest).outcomes)
            .filter(|it| it.1.failed)
    };
    quest != WORLD && outcomes().any(|(at, _)| model.causes(model.ending(quest, at)).contains(&id))
}

/// Why a stake of a quest is lost in the stage's play.
pub fn why_lost(prover: &Prover<'_>, stake: Stake, index: u32) -> Wait {
    let (model, stage, losses) = (prover.facts.model, &prover.stage, &prover.losses);
    let (quest, status) = (model.quest(index), stage.value(model.status(index)));
    let plain = |text: &str| Wait {
        text: text.to_owned(),
        labels: vec![(quest.source.id.span, String::new())],
    };
    if let Some(ending) = usize::try_from(status - CLOSED)
        .ok()
        .and_then(|at| quest.outcomes.get(at))
    {
        let written = ending
            .step
            .and_then(|step| model.step(index, step).source.outcome.as_ref());
        return Wait {
            text: format!("it has ended in `{}`, which is a failure", ending.name),
            labels: vec![(
                written.map_or(quest.source.id.span, |it| it.name.span),
                "this ends it for good".to_owned(),
            )],
        };
    }
    if stake == Stake::Success(index) && quest.outcomes.iter().all(|it| it.failed) {
        return plain("it has no ending that is a success");
    }
    let trail = Trail::of(prover, stake);
    let own = trail
        .hops
        .iter()
        .take_while(|it| [index, WORLD].contains(&model.system.transition(it.0).owner));
    let own = own.filter(|it| model.system.transition(it.0).owner == index);
    // Where nothing is plainly impossible, a step that waits for a limited input is the likeliest to be left waiting.
    let is_limited = |hop: &&(Id, Test)| {
        model
            .step_of(hop.0)
            .is_some_and(|step| waits_for_limited(prover, model.count(index, step)))
    };
    let limited = own.clone().find(is_limited).filter(|_| !trail.is_dead);
    let Some(&(waiter, awaited)) = limited.or(own.last()) else {
        return plain("none of its endings can be reached");
    };
    // The cause is at the end of this trail, or of the first lemma's that was lost.
    let root = losses
        .get(stake)
        .and_then(|loss| Some(losses.causes(loss.follows?).last().unwrap_or(loss.follows?)));
    let root = root.map(|at| Trail::of(prover, losses.all[at].stake));
    let deepest = root.as_ref().unwrap_or(&trail);
    let last = deepest.hops.last().map_or(awaited, |it| it.1);
    let is_used_up = model.system.variable(last.var).kind == Kind::Allowance;
    let cause = match deepest.is_dead && !is_used_up {
        true if model.system.variable(last.var).kind == Kind::Counter => {
            shortfall(prover, stake, last).or_else(|| latest_turn(prover, index))
        }
        true => Some(no_longer_passes(prover, last, index)),
        false => latest_turn(prover, index),
    };
    let step = model.step_of(waiter).map(|at| (at, model.step(index, at)));
    let place = span_of(model, waiter, awaited)
        .unwrap_or(step.map_or(quest.source.id.span, |it| it.1.source.id.span));
    let Some((at, step)) = step else {
        let cause = cause.unwrap_or_else(|| "its `unlock` can no longer hold".to_owned());
        return Wait {
            text: format!("nothing will offer it, since {cause}"),
            labels: vec![(place, cause)],
        };
    };
    let (id, name) = (step.id(), step.source.id.span);
    if stage.value(model.step_state(index, at)) == FAILED {
        return Wait {
            text: format!("`{id}` has failed"),
            labels: vec![(name, "has failed".to_owned())],
        };
    }
    let objective = step
        .source
        .objective
        .as_ref()
        .map(|it| it.kind.span.to(it.subject.span));
    let (span, why) = match (objective, cause) {
        (Some(span), _) if is_used_up && root.is_none() => (span, USED_UP.to_owned()),
        (Some(span), _) if limited.is_some() && root.is_none() => {
            (span, "the game cannot send this often enough".to_owned())
        }
        (_, Some(cause)) => {
            let labels = vec![(place, cause.clone()), (name, "left waiting".to_owned())];
            return Wait {
                text: format!("`{id}` is left waiting, since {cause}"),
                labels,
            };
        }
        _ if place == name => (name, "no further play finishes it".to_owned()),
        _ => (place, "no further play makes this hold in time".to_owned()),
    };
    Wait {
        text: format!("`{id}` is left waiting: {why}"),
        labels: vec![(span, why)],
    }
}

/// Whether all that a count can hear, with its quest's parameters as they are, is limited.
fn waits_for_limited(prover: &Prover<'_>, count: Var) -> bool {
    let system = &prover.facts.model.system;
    let is_bound = |id: Id| {
        guard::required(system.guard(id))
            .all(|it| system.variable(it.var).kind != Kind::Scalar || prover.stage.passes(it))
    };
    let listeners = system
        .writers
        .of(count)
        .iter()
        .filter(|it| system.op(**it).raises() && is_bound(it.by));
    let mut inputs = listeners.flat_map(|it| system.parents.of(it.by)).peekable();
    inputs.peek().is_some()
        && inputs.all(|&it| {
            system
                .effects(it)
                .iter()
                .any(|it| system.variable(it.var).kind == Kind::Allowance)
        })
}

/// How far a counter can still get, where that is short of a test.
fn shortfall(prover: &Prover<'_>, stake: Stake, test: Test) -> Option<String> {
    let (facts, stage, losses) = (&prover.facts, &prover.stage, &prover.losses);
    let loss = losses.get(stake)?;
    let root = loss.follows.map_or(loss, |first| {
        &losses.all[losses.causes(first).last().unwrap_or(first)]
    });
    let (needed, none) = (test.range.lo, FxHashSet::default());
    let query = |least| crate::slice::Query {
        holds: Some(vec![Node::Test(Test::within(test.var, Range::from(least)))]),
        ..Default::default()
    };
    let ceiling =
        Outlook::new(facts, stage, &root.quests, &query(needed), &none).ceiling(test.var)?;
    let (mut least, mut most) = (stage.value(test.var), ceiling.min(needed));
    while least < most && root.quests.len() <= facts.tuning.small_pack {
        let middle = least + (most - least + 1) / 2;
        if Outlook::new(facts, stage, &root.quests, &query(middle), &none)
            .rules_out(u64::MAX)
            .is_some()
        {
            most = middle - 1
        } else {
            least = middle
        }
    }
    (most < needed).then(|| {
        format!(
            "`{}` reaches at most {most} on this route, and {needed} is needed",
            facts.model.full_name(test.var)
        )
    })
}

/// What another quest did in the play's last move, which is the one that lost it.
fn latest_turn(prover: &Prover<'_>, index: u32) -> Option<String> {
    let (model, stage) = (prover.facts.model, &prover.stage);
    let sources = prover
        .facts
        .sources(index)
        .into_iter()
        .map(|quest| model.status(quest));
    let status = sources
        .filter(|&it| stage.value(it) >= CLOSED)
        .max_by_key(|&it| stage.changed(it))?;
    (stage.changed(status) == stage.depth())
        .then(|| no_longer_passes(prover, Test::is(status, OPEN), index))
}

/// A finding with the play that leads to a loss.
pub fn finding(prover: &mut Prover<'_>, stake: Stake, index: u32, play: Play) -> Finding {
    let (model, lead_in) = (
        prover.facts.model,
        prover.losses.get(stake).map_or(0, |it| it.lead_in),
    );
    let id = model.quest(index).id();
    prover.stage.go_to(play);
    let wait = why_lost(prover, stake, index);
    let (heading, lines) = excerpt(prover, index, lead_in);
    let (code, message, help) = match stake {
        Stake::Success(_) => (
            Code::MissableQuest,
            format!("essential quest \"{id}\" can be missed: {}", wait.text),
            "give the quest another way in or out, or do not mark it essential",
        ),
        _ => (
            Code::Softlock,
            format!("quest \"{id}\" can get stuck: {}", wait.text),
            "give the quest an ending for that case, or let the step be tried again",
        ),
    };
    let help = match wait.labels.iter().any(|(_, why)| why == USED_UP) {
        true => {
            "have the game remember it in a flag or variable and complete on that, or keep it from happening before the step is active"
        }
        false => help,
    };
    let note = match lines.is_empty() && lead_in <= 1 {
        true => "that is so from the start of a game".to_owned(),
        false => plays::note(heading, Some(id), &lines),
    };
    let finding = Finding::new(code, message).note(note).help(help);
    wait.labels
        .into_iter()
        .fold(finding, |it, (span, text)| it.label(span, text))
}

/// The stage's play, less what only leads up to the quest.
fn excerpt(
    prover: &Prover<'_>,
    index: u32,
    lead_in: usize,
) -> (&'static str, Vec<oqf::playthrough::Line>) {
    let (model, stage) = (prover.facts.model, &prover.stage);
    let accepted = stage.first_accepted(index);
    let is_own = |next: &Move| !matches!(next, Move::Send { input, .. } if ![index, WORLD].contains(&model.system.transition(*input).owner));
    let reads_others = || {
        prover.facts.sources(index).iter().any(|&it| {
            model
                .quest(index)
                .steps
                .iter()
                .any(|step| reads(model, step, it))
        })
    };
    // Nothing before the offer matters to a quest that gets stuck all by itself.
    let is_alone = accepted > lead_in.max(1)
        && !reads_others()
        && !stage.moves_since(lead_in)[..accepted - 1 - lead_in]
            .iter()
            .all(is_own)
        && !stage.has_spent_before(accepted)
        && model.pack.counters.is_empty();
    let (heading, from) = match lead_in {
        _ if is_alone => ("once it is on offer, this play gets there:", accepted - 1),
        0 => ("this play gets there:", 0),
        1 => ("this play gets there:", 1),
        _ if accepted == lead_in + 1 => ("once it is on offer, this play gets there:", lead_in),
        _ => (
            "after the quests that lead up to it, this play gets there:",
            lead_in,
        ),
    };
    (heading, stage.lines_since(from))
}

/// Whether a step reads something that a quest writes.
fn reads(model: &Model<'_>, step: &crate::ir::Step<'_>, quest: u32) -> bool {
    let mut reads = false;
    step.each_literal(&mut |literal| {
        reads |= literal
            .atom
            .variables()
            .iter()
            .any(|&path| match path.quest() {
                Some(owner) => owner == quest,
                None => model.find(Meaning::Path(path)).is_some_and(|var| {
                    crate::slice::owners(&model.system, var).any(|it| it == quest)
                }),
            });
    });
    reads
}

pub fn never_settles(prover: &mut Prover<'_>, index: u32) -> Option<Finding> {
    let Answer::Shown(play) = *prover.circles.get(&index)? else {
        return None;
    };
    let quest = prover.facts.model.quest(index);
    prover.stage.go_to(play);
    let mut steps = prover.circling().remove(&index).unwrap_or_default();
    steps.sort_unstable();
    if prover.stage.depth() <= prover.facts.tuning.longest_trimmed {
        find::trim(&mut prover.stage, 0, &mut |stage| stage.circles);
    }
    let steps = || {
        steps
            .iter()
            .take(4)
            .map(|&step| &quest.steps[step as usize])
    };
    let (moving, help) = match Vec::from_iter(steps().map(|step| format!("`{}`", step.id()))) {
        names if names.is_empty() => (
            "its offer".to_owned(),
            "an offer that can be withdrawn must not depend on offers that depend on it",
        ),
        names => (
            names.join(", "),
            "give one of these steps an objective, so that each round needs an input",
        ),
    };
    let message = format!(
        "quest \"{}\" never settles: one input makes {moving} move for ever",
        quest.id()
    );
    let unlocks = steps().filter_map(|step| step.source.unlock.as_ref());
    let unlocks = unlocks.chain(
        quest
            .source
            .unlock
            .iter()
            .filter(|_| steps().next().is_none()),
    );
    let finding = Finding::new(Code::NeverSettles, message).quest(quest.source);
    let finding = unlocks.fold(finding, |it, unlock| {
        it.label(unlock.span, "turns true and false again within one input")
    });
    Some(
        finding
            .note(plays::note(
                "this play sets it off:",
                Some(quest.id()),
                &prover.stage.lines_since(0),
            ))
            .help(help),
    )
}

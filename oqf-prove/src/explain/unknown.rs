//! Findings about the prover itself: what it could not decide, and where it disagrees with itself.

use crate::code::Code;
use crate::decide::{Answer, Obstacle, Prover, Stake};
use crate::finding::Finding;
use crate::ir::Atom;
use crate::refute::search::Stop;
use crate::semantics::{Event, Meaning};
use crate::slice::Gap;

/// How many questions a message names.
const SHOWN: usize = 3;

/// The questions about a quest that have no answer, in words, each with what is in the way.
pub fn questions(prover: &Prover<'_>, index: u32) -> Vec<(String, Obstacle)> {
    let (model, mut unknown) = (prover.facts.model, Vec::new());
    let mut ask = |answer: Option<Answer>, words: &dyn Fn() -> String| {
        if let Some(Answer::Unknown(obstacle)) = answer {
            unknown.push((words(), obstacle));
        }
    };
    for event in model.events(index) {
        ask(Some(prover.answer(event)), &|| match event {
            Event::Offered(_) => "whether it is ever offered".to_owned(),
            Event::Unlocks(_, at) => format!("whether \"{}\" unlocks", model.step(index, at).id()),
            Event::Finishes(_, at) => {
                format!("whether \"{}\" can be finished", model.step(index, at).id())
            }
            Event::Expires(_) | Event::Watched(_) => "whether it can expire".to_owned(),
        });
    }
    for (at, outcome) in (0..).zip(&model.quest(index).outcomes) {
        let answer = prover.blind.get(&model.ending(index, at)).copied();
        ask(answer, &|| {
            format!("whether \"{}\" needs a game variable", outcome.name)
        });
    }
    let loss = |stake| prover.losses.get(stake).map(|loss| loss.answer);
    ask(loss(Stake::End(index)), &|| {
        "whether it can get stuck".to_owned()
    });
    ask(loss(Stake::Success(index)), &|| {
        "whether it can be missed".to_owned()
    });
    ask(prover.circles.get(&index).copied(), &|| {
        "whether its steps always settle".to_owned()
    });
    unknown
}

/// What is in the way, in words.
pub fn describe(prover: &Prover<'_>, obstacle: Obstacle) -> String {
    let (model, tuning) = (prover.facts.model, prover.facts.tuning);
    match obstacle {
        Obstacle::Stopped(Stop::Budget) => "the search ran out of budget".to_owned(),
        Obstacle::Stopped(Stop::Memory) => format!(
            "the search has more states than fit in {} MB",
            tuning.memory >> 20
        ),
        Obstacle::Gap(Gap::Pair(_)) => {
            "two variables are compared with each other, and no few values stand for all of theirs"
                .to_owned()
        }
        Obstacle::Gap(Gap::Parameter(quest)) => {
            format!(
                "a parameter of `{}` has more values that matter than proofs try",
                model.quest(quest).id()
            )
        }
        Obstacle::Gap(Gap::Amounts(counter)) => format!(
            "a parameter moves `{}` by more amounts than proofs try",
            model.full_name(counter)
        ),
        Obstacle::Gap(Gap::Unbounded(counter)) => format!(
            "`{}` goes up and down without bound",
            model.full_name(counter)
        ),
        Obstacle::Sum(counter) => format!(
            "what is sure to be added to `{}` falls short, and no play was found that ends short",
            model.full_name(counter)
        ),
        Obstacle::TooWide => format!(
            "it depends on more than {} quests at once",
            tuning.widest_slice
        ),
        Obstacle::Awaits(quest) => format!(
            "it depends on `{}`, of which something is unknown too",
            model.quest(quest).id()
        ),
        Obstacle::Unconfirmed => "it depends on the exact timing of several clocks".to_owned(),
        Obstacle::Off(method) => format!("the method `{}` is switched off", method.as_str()),
    }
}

pub fn incomplete(
    prover: &Prover<'_>,
    index: u32,
    unknown: &[(String, Obstacle)],
) -> Option<Finding> {
    let (model, obstacle) = (prover.facts.model, unknown.first()?.1);
    let quest = model.quest(index);
    let mut list = Vec::from_iter(unknown.iter().take(SHOWN).map(|it| it.0.as_str())).join(", ");
    if unknown.len() > SHOWN {
        list += &format!(", and {} more", unknown.len() - SHOWN);
    }
    let message = format!(
        "quest \"{}\" is not fully proved: it is unknown {list}",
        quest.id()
    );
    let mut finding = Finding::new(Code::ProofIncomplete, message)
        .label(quest.source.id.span, describe(prover, obstacle));
    if let Obstacle::Gap(Gap::Pair([side, _])) = obstacle {
        let reads_side = |it: &&crate::ir::Literal<'_>| matches!(&it.atom, Atom::Pair(_, sides) if sides.iter().any(|&it| model.meaning(side) == Meaning::Path(it)));
        let owners = model
            .system
            .readers
            .of(side)
            .iter()
            .map(|&id| model.system.transition(id).owner);
        let mut pairs = Vec::new();
        owners
            .filter_map(|it| model.pack.quests.get(it as usize))
            .take(SHOWN)
            .for_each(|it| it.each_literal(&mut |it| pairs.push(it)));
        finding = pairs
            .into_iter()
            .filter(reads_side)
            .take(1)
            .fold(finding, |it, pair| it.label(pair.span, "compared here"));
    }
    Some(finding.help(help(prover, obstacle)))
}

pub fn help(prover: &Prover<'_>, obstacle: Obstacle) -> String {
    let (model, budget) = (prover.facts.model, prover.facts.budget);
    match obstacle {
        Obstacle::Stopped(Stop::Budget) => format!(
            "simplify the quest, or raise `budget` in oqf.toml from {budget}, say to {}",
            budget.saturating_mul(10)
        ),
        Obstacle::Stopped(Stop::Memory) => {
            "have fewer steps, counts and variables in play at once".to_owned()
        }
        Obstacle::Gap(Gap::Pair(_)) => {
            "compare with a fixed value, or let the game work it out and read one variable"
                .to_owned()
        }
        Obstacle::Gap(Gap::Unbounded(_)) => "give the counter a `max:`".to_owned(),
        Obstacle::Sum(_) => {
            "have quests that cannot be missed give enough, or let the player earn it again"
                .to_owned()
        }
        Obstacle::Gap(Gap::Parameter(_) | Gap::Amounts(_)) => {
            "give the parameter a narrower `constraint`".to_owned()
        }
        Obstacle::TooWide => "have it wait for one flag or outcome in place of many".to_owned(),
        Obstacle::Awaits(quest) => format!("see to `{}` first", model.quest(quest).id()),
        Obstacle::Unconfirmed => "put the timers that race each other on one clock".to_owned(),
        Obstacle::Off(_) => "switch it on".to_owned(),
    }
}

/// The prover has gone wrong.
pub fn contradiction(what: &str) -> Finding {
    Finding::new(
        Code::ProverFault,
        format!("the prover has gone wrong: {what}"),
    )
    .note("this is a fault in oqf and not in the pack; the verdicts concerned are left unknown")
    .help("please report it as a bug, with the pack and the version of oqf")
}

//! The proof findings, which follow from the verdicts.

mod blame;
mod causes;
mod constant;
mod loss;
mod reasons;

use oqf::playthrough::Line;

#[cfg(feature = "diff")]
pub use loss::{left_waiting, why_lost};
pub use loss::{lost_play, never_settles};

use super::claim::{Aim, Claim};
use super::prover::Prover;
use super::spell::Speller;
use super::world::*;
use crate::code::Code;
use crate::finding::Finding;
use crate::ir::Variable;
use blame::{Blame, Place};
use constant::Constants;

/// A finding, and the place whose own finding explains it, if there is one.
struct Report {
    finding: Finding,
    place: Place,
    follows: Option<Place>,
}

pub fn findings(
    prover: &Prover<'_, '_>,
    speller: &Speller<'_, '_, '_>,
    proved: &[bool],
    strict: bool,
) -> Vec<Finding> {
    let mut reporter = Reporter {
        prover,
        speller,
        reports: Vec::new(),
    };
    for quest in prover
        .cx
        .world
        .quests()
        .filter(|&quest| proved[quest as usize])
    {
        if prover.verdict(quest, Claim::Offered) == Some(false) {
            reporter.never_offered(quest);
            continue;
        }
        let constants = Constants::of(prover.cx.world, quest, prover.cx.budget);
        reporter.steps(quest, &constants);
        reporter.endings(quest);
        reporter.losses(quest);
        if strict {
            reporter.lasting_offer(quest);
        }
        reporter.unknowns(quest, constants.unknown);
    }
    let mut findings = causes::link(prover.cx.world, reporter.reports);
    findings.extend(constant::of_choices(prover.cx.world, prover.cx.budget));
    findings
}

struct Reporter<'r, 's, 'c, 'w> {
    prover: &'r Prover<'c, 'w>,
    speller: &'r Speller<'s, 'c, 'w>,
    reports: Vec<Report>,
}

impl Reporter<'_, '_, '_, '_> {
    fn push(&mut self, place: Place, finding: Finding) {
        self.push_blamed(place, finding, Blame::default());
    }

    fn push_blamed(&mut self, place: Place, finding: Finding, blame: Blame) {
        let world = self.prover.cx.world;
        let source = world.quest(place.quest).source;
        let finding = match place.step {
            Some(step) => finding.step(source, world.step(place.quest, step).source),
            None => finding.quest(source),
        };
        self.reports.push(Report {
            follows: blame.follows,
            finding: blame.add_to(finding),
            place,
        });
    }

    fn never_offered(&mut self, index: u32) {
        let quest = self.prover.cx.world.quest(index);
        let finding = Finding::new(
            Code::QuestNeverOffered,
            format!("quest \"{}\" is never offered", quest.id()),
        );
        self.push_blamed(
            Place::quest(index),
            finding,
            blame::of_offer(self.prover, index),
        );
        if is_essential(quest) {
            let message = format!("essential quest \"{}\" is missed in every play", quest.id());
            let finding = Finding::new(Code::MissableQuest, message)
                .label(quest.source.id.span, "it is never offered");
            let blame = Blame {
                follows: Some(Place::quest(index)),
                ..Blame::default()
            };
            self.push_blamed(Place::quest(index), finding, blame);
        }
    }

    fn steps(&mut self, index: u32, constants: &Constants) {
        let (prover, sheet) = (self.prover, self.prover.ledger.sheet(index));
        for constant in constants.of_step(None) {
            self.push(Place::quest(index), constant.finding.clone());
        }
        for (at, step) in (0..).zip(&prover.cx.world.quest(index).steps) {
            let (place, unreachable) = (Place::step(index, at), sheet.is_never(Claim::Unlocks(at)));
            if unreachable {
                let finding = Finding::new(
                    Code::UnreachableStep,
                    format!("no path from a start step reaches \"{}\"", step.id()),
                );
                self.push_blamed(place, finding, blame::of_unlock(prover, index, at));
            }
            let mut explained = false;
            for constant in constants
                .of_step(Some(at))
                .iter()
                .filter(|it| !(unreachable && it.cell == constant::UNLOCK))
            {
                explained |= constant.stops(step);
                self.push(place, constant.finding.clone());
            }
            if sheet.is_never(Claim::Completes(at))
                && sheet[Claim::Unlocks(at)].is_shown()
                && !explained
            {
                let finding = Finding::new(
                    Code::StepNeverCompletes,
                    format!("step \"{}\" unlocks but can never be finished", step.id()),
                );
                self.push_blamed(place, finding, blame::of_finish(prover, index, at));
            }
        }
    }

    fn endings(&mut self, index: u32) {
        let (prover, quest) = (self.prover, self.prover.cx.world.quest(index));
        let declared = || {
            (0..)
                .zip(&quest.outcomes)
                .filter(|(_, outcome)| outcome.step.is_some())
        };
        let ending = |step: Option<u32>| {
            step.and_then(|step| quest.steps[step as usize].source.outcome.as_ref())
                .map(|it| it.name.span)
        };
        match prover.can_end(index, |outcome| outcome.step.is_some()) {
            Some(false) if declared().next().is_none() => {
                let finding = Finding::new(
                    Code::NoEndingReachable,
                    format!("quest \"{}\" has no ending", quest.id()),
                )
                .label(quest.source.id.span, "none of its steps has an outcome")
                .help("give the step that ends it an outcome");
                self.push(Place::quest(index), finding);
            }
            Some(false) => {
                let mut finding = Finding::new(
                    Code::NoEndingReachable,
                    format!("no ending of quest \"{}\" can be reached", quest.id()),
                )
                .label(
                    quest.source.id.span,
                    "once accepted, it can never be finished",
                );
                for span in declared()
                    .filter_map(|(_, outcome)| ending(outcome.step))
                    .take(3)
                {
                    finding = finding.label(span, "its step is never finished");
                }
                finding.level = crate::code::Level::Error;
                let first = declared()
                    .find_map(|(_, outcome)| outcome.step)
                    .map(|step| Place::step(index, step));
                let finding =
                    finding.help("mend what keeps one of these steps from being finished");
                self.push_blamed(
                    Place::quest(index),
                    finding,
                    Blame {
                        follows: first,
                        ..Blame::default()
                    },
                );
            }
            Some(true) => {
                let mut possible = declared()
                    .filter(|(at, _)| prover.verdict(index, Claim::Reaches(*at)) != Some(false));
                if prover.cx.bare_bodies.contains_key(&index)
                    && possible.all(|(at, _)| prover.needs_var(index, at) == Some(true))
                {
                    self.needs_var(index);
                }
            }
            None => {}
        }
    }

    fn needs_var(&mut self, index: u32) {
        let (world, mut reads) = (self.prover.cx.world, Vec::new());
        let quest = world.quest(index);
        quest.each_step_literal(&mut |literal| {
            let unpromised = |it: &Variable<'_>| match it {
                Variable::Var(var) => !world.rules.declares_var(var),
                _ => false,
            };
            reads.extend(
                literal
                    .atom
                    .variables()
                    .iter()
                    .any(unpromised)
                    .then_some(literal.span),
            );
        });
        if reads.is_empty() {
            return;
        }
        let message = format!(
            "every path to an outcome of \"{}\" passes through a var.* read, so completability \
             cannot be proven",
            quest.id()
        );
        let finding = reads
            .iter()
            .take(3)
            .fold(Finding::new(Code::EndingNeedsVar, message), |it, &span| {
                it.label(span, "only the game can make this hold")
            });
        self.push(
            Place::quest(index),
            finding.help(
                "if the game supplies the variable, list it under `vars` in the `[game]` table of \
                 oqf.toml",
            ),
        );
    }

    fn losses(&mut self, index: u32) {
        let (prover, quest) = (self.prover, self.prover.cx.world.quest(index));
        let missable =
            is_essential(quest) && prover.verdict(index, Claim::Loses(Aim::Success)) == Some(true);
        for (aim, _) in [
            (Aim::End, prover.softlock(index) == Some(true)),
            (Aim::Success, missable),
        ]
        .into_iter()
        .filter(|(_, lost)| *lost)
        {
            let unknown = || {
                incomplete(
                    quest.source,
                    &["whether it can get stuck".to_owned()],
                    prover.cx.budget,
                )
            };
            let finding = loss::finding(prover, self.speller, index, aim).unwrap_or_else(unknown);
            self.push(Place::quest(index), finding);
        }
    }

    fn lasting_offer(&mut self, index: u32) {
        let (world, quest) = (self.prover.cx.world, self.prover.cx.world.quest(index));
        let literals = quest.unlock.iter().flat_map(|unlock| unlock.literals());
        let rules_out = literals
            .filter(|it| !quest.withdraw && holds_at_first(it) && !world.is_stable(it, None))
            .find_map(|literal| {
                let is_other = |other: &u32| *other != index;
                let &[variable] = literal.atom.variables() else {
                    return None;
                };
                let other = match variable {
                    Variable::Flag(flag) => {
                        let writers = world.writers(flag).iter();
                        let spoilers = writers.filter(|it| !literal.holds_for(&it.value));
                        spoilers.map(|it| it.quest()).find(is_other)
                    }
                    // Counters and streaks come and go, and mark no choice between quests.
                    Variable::Count(..) | Variable::Streak(_) => None,
                    variable => variable.quest().filter(is_other),
                };
                Some((literal.span, other?))
            });
        if let Some((span, other)) = rules_out {
            let (own, other) = (quest.id(), world.quest(other).id());
            let finding = Finding::new(
                Code::OfferOutlivesUnlock,
                format!("quest \"{own}\" stays on offer after \"{other}\" has moved on"),
            )
            .label(span, "this can stop holding after the offer is made")
            .note("an offer stands for good, so the player can still finish both quests")
            .help("mark the quest `withdraw` (ext `x-oqf.withdraw`) to take the offer back");
            self.push(Place::quest(index), finding);
        }
    }

    fn unknowns(&mut self, index: u32, constant_unknown: bool) {
        let (prover, quest) = (self.prover, self.prover.cx.world.quest(index));
        let step = |at: u32| quest.steps[at as usize].id();
        let describe = |claim| match claim {
            Claim::Offered => Some("whether it is ever offered".to_owned()),
            Claim::Unlocks(at) => Some(format!("whether \"{}\" unlocks", step(at))),
            Claim::Completes(at) => Some(format!("whether \"{}\" can be finished", step(at))),
            Claim::Reaches(at) if quest.outcomes[at as usize].step.is_none() => {
                Some("whether it can expire".to_owned())
            }
            Claim::ReachesWithoutVars(at) => Some(format!(
                "whether \"{}\" needs a game variable",
                quest.outcomes[at as usize].name
            )),
            Claim::Loses(Aim::End) if prover.softlock(index).is_none() => {
                Some("whether it can get stuck".to_owned())
            }
            Claim::Loses(Aim::Success) => Some("whether it can be missed".to_owned()),
            Claim::Loops => Some("whether its steps always settle".to_owned()),
            _ => None,
        };
        let mut unknown: Vec<String> = prover
            .pending(index)
            .into_iter()
            .filter_map(describe)
            .collect();
        unknown.extend(
            constant_unknown.then(|| "whether each of its conditions can change".to_owned()),
        );
        if !unknown.is_empty() {
            self.push(
                Place::quest(index),
                incomplete(quest.source, &unknown, prover.cx.budget),
            );
        }
    }
}

fn incomplete(quest: &crate::model::Quest, unknown: &[String], budget: u64) -> Finding {
    const SHOWN: usize = 3;
    let mut list = unknown[..unknown.len().min(SHOWN)].join(", ");
    if unknown.len() > SHOWN {
        list += &format!(", and {} more", unknown.len() - SHOWN);
    }
    Finding::new(
        Code::ProofIncomplete,
        format!(
            "quest \"{}\" is not fully proved: it is unknown {list}",
            *quest.id
        ),
    )
    .label(quest.id.span, "")
    .help(format!(
        "simplify the quest, or raise `budget` in oqf.toml from {budget}, say to {}",
        budget.saturating_mul(10)
    ))
}

/// A playthrough as a note: all of a short one, and the end of a long one.
fn play_note(heading: &str, quest: &str, lines: &[Line]) -> String {
    const SHOWN: usize = 16;
    let skipped = lines.len().saturating_sub(SHOWN);
    let mut note = heading.to_owned();
    if skipped > 0 {
        note +=
            &format!("\n    # {skipped} earlier lines; `oqf prove --quest {quest}` shows them all");
    }
    lines[skipped..]
        .iter()
        .fold(note, |note, line| format!("{note}\n    {line}"))
}

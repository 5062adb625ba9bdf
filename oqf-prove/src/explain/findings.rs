//! The proof findings, which follow from the verdicts.

use super::blame::{self, Blame, Place};
use super::constant::{self, Constants};
use super::verdicts::{is_essential, needs_var, softlock};
use super::{causes, loss, unknown};
use crate::code::Code;
use crate::decide::{Answer, Obstacle, Prover, Stake};
use crate::finding::Finding;
use crate::ir::{Formula, Variable};
use crate::refute::search::Stop;
use crate::semantics::{Event, guard};

/// A finding, and the place whose own finding explains it, if there is one.
pub(super) struct Report {
    pub finding: Finding,
    pub place: Place,
    pub follows: Option<Place>,
}

pub fn findings(prover: &mut Prover<'_>, proved: &[bool], strict: bool) -> Vec<Finding> {
    let (model, budget) = (prover.facts.model, prover.facts.budget);
    let mut reporter = Reporter {
        prover,
        reports: Vec::new(),
    };
    let mut losses = Vec::new();
    for quest in model.quests().filter(|&quest| proved[quest as usize]) {
        if reporter.prover.answer(Event::Offered(quest)).is_never() {
            reporter.never_offered(quest);
            continue;
        }
        let constants = Constants::of(model.pack, quest, budget);
        reporter.steps(quest, &constants);
        reporter.endings(quest);
        let stakes = [Stake::End(quest), Stake::Success(quest)]
            .into_iter()
            .skip(usize::from(softlock(reporter.prover, quest) != Some(true)));
        for stake in stakes {
            if let Some(Answer::Shown(play)) = reporter.prover.losses.get(stake).map(|it| it.answer)
            {
                losses.push((play, losses.len(), stake, quest));
            }
        }
        if strict {
            reporter.lasting_offer(quest);
        }
        let mut unknown = unknown::questions(reporter.prover, quest);
        let constant = || {
            (
                "whether each of its conditions can change".to_owned(),
                Obstacle::Stopped(Stop::Budget),
            )
        };
        unknown.extend(constants.unknown.then(constant));
        if let Some(finding) = unknown::incomplete(reporter.prover, quest, &unknown) {
            reporter.push(Place::quest(quest), finding);
        }
    }
    // In the order that they were found, each play begins much as the one before.
    losses.sort_unstable_by_key(|it| (it.0, it.1));
    for (play, _, stake, quest) in losses {
        let finding = loss::finding(reporter.prover, stake, quest, play);
        reporter.push(Place::quest(quest), finding);
    }
    let mut findings = causes::link(model, reporter.reports);
    findings.extend(super::watches::findings(prover, proved));
    findings.extend(constant::of_choices(model.pack, budget));
    findings
}

struct Reporter<'r, 'p> {
    prover: &'r mut Prover<'p>,
    reports: Vec<Report>,
}

impl Reporter<'_, '_> {
    fn push(&mut self, place: Place, finding: Finding) {
        self.push_blamed(place, finding, Blame::default());
    }

    fn push_blamed(&mut self, place: Place, finding: Finding, blame: Blame) {
        let model = self.prover.facts.model;
        let source = model.quest(place.quest).source;
        let finding = match place.step {
            Some(step) => finding.step(source, model.step(place.quest, step).source),
            None => finding.quest(source),
        };
        self.reports.push(Report {
            follows: blame.follows,
            finding: blame.add_to(finding),
            place,
        });
    }

    fn never_offered(&mut self, index: u32) {
        let quest = self.prover.facts.model.quest(index);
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
        let model = self.prover.facts.model;
        for constant in constants.of_step(None) {
            self.push(Place::quest(index), constant.finding.clone());
        }
        for (at, step) in (0..).zip(&model.quest(index).steps) {
            let (place, unreachable) = (
                Place::step(index, at),
                self.prover.answer(Event::Unlocks(index, at)).is_never(),
            );
            if unreachable {
                let finding = Finding::new(
                    Code::UnreachableStep,
                    format!("no path from a start step reaches \"{}\"", step.id()),
                );
                self.push_blamed(place, finding, blame::of_unlock(self.prover, index, at));
            }
            let mut explained = constant::is_timer(step);
            for constant in constants
                .of_step(Some(at))
                .iter()
                .filter(|it| !(unreachable && it.cell == constant::UNLOCK))
            {
                explained |= constant.stops(step);
                self.push(place, constant.finding.clone());
            }
            if self.prover.answer(Event::Finishes(index, at)).is_never()
                && self.prover.answer(Event::Unlocks(index, at)).is_shown()
                && !explained
            {
                let finding = Finding::new(
                    Code::StepNeverCompletes,
                    format!("step \"{}\" unlocks but can never be finished", step.id()),
                );
                self.push_blamed(place, finding, blame::of_finish(self.prover, index, at));
            }
        }
    }

    fn endings(&mut self, index: u32) {
        let (model, quest) = (
            self.prover.facts.model,
            self.prover.facts.model.quest(index),
        );
        let declared = || {
            (0..)
                .zip(&quest.outcomes)
                .filter(|(_, outcome)| outcome.step.is_some())
        };
        let ending = |step: Option<u32>| {
            step.and_then(|step| quest.steps[step as usize].source.outcome.as_ref())
                .map(|it| it.name.span)
        };
        match self.prover.can_end(index, |outcome| outcome.step.is_some()) {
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
                let endings = declared().map(|(at, _)| model.ending(index, at));
                let mut possible = endings.filter(|&ending| !self.prover.answer(ending).is_never());
                if possible.all(|ending| needs_var(self.prover, ending) == Some(true)) {
                    self.needs_var(index);
                }
            }
            None => {}
        }
    }

    fn needs_var(&mut self, index: u32) {
        let (model, mut reads) = (self.prover.facts.model, Vec::new());
        let quest = model.quest(index);
        quest.each_step_literal(&mut |literal| {
            let unpromised = |it: &Variable<'_>| match it {
                Variable::Var(var) => !model.declares_var(var),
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

    fn lasting_offer(&mut self, index: u32) {
        let (model, quest) = (
            self.prover.facts.model,
            self.prover.facts.model.quest(index),
        );
        let (system, literals) = (
            &model.system,
            quest.unlock.iter().flat_map(|unlock| unlock.literals()),
        );
        let rules_out = literals.filter(|_| !quest.withdraw).find_map(|literal| {
            // Counts and streaks come and go, and mark no choice between quests.
            if literal
                .atom
                .variables()
                .iter()
                .any(|it| matches!(it, Variable::Count(..) | Variable::Streak(_)))
            {
                return None;
            }
            let guard = model.guard_of(&Formula::Literal(literal.clone()));
            let at_first =
                guard::tests(&guard).filter(|test| test.passes(system.variable(test.var).initial));
            let spoilers = at_first.flat_map(|test| system.achievers(test.negated()));
            let mut owners = spoilers.map(|id| system.transition(id).owner);
            Some((
                literal.span,
                owners.find(|&it| it != index && it != crate::semantics::WORLD)?,
            ))
        });
        if let Some((span, other)) = rules_out {
            let (own, other) = (quest.id(), model.quest(other).id());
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
}

//! Whether each quest is offered, and each step unlocks and finishes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::inquiry::{Goal, Inquiry, inquire};
use super::{Answer, Facts, Losses, Obstacle, Prover, blind, planner};
use crate::find::{self, Play, Stage, Task, Trial};
use crate::parallel;
use crate::semantics::*;
use crate::settings::Method;
use crate::slice::Surroundings;

impl Prover<'_> {
    /// With `asks_all`, the work on the other questions is begun alongside.
    pub(super) fn decide_events(&mut self, asks_all: bool) {
        let model = self.facts.model;
        let mut open = Vec::from_iter(model.quests().flat_map(|quest| model.events(quest)));
        self.rule_out(&mut open);
        self.stage.reset();
        let (facts, stage) = (&self.facts, &mut self.stage);
        let is_large = model.pack.quests.len() > facts.tuning.small_pack;
        let examine = || {
            if asks_all {
                Losses::examine_all(facts)
            } else {
                Default::default()
            }
        };
        let (riders, losses) = parallel::join(
            is_large,
            || plan(stage, facts, &open, blind::trials(facts, asks_all)),
            examine,
        );
        self.losses = losses;
        for rider in riders.into_iter().filter(|it| it.is_met) {
            self.note_blind(&rider);
        }
        // What the planner missed is searched for, causes first, since one answer often settles all that follow.
        while self.rule_out(&mut open) && !self.facts.cancel.is_cancelled() {
            let mut inquiries = self.frontier(&open);
            inquire(&self.facts, &mut self.stage, &mut inquiries);
            let (mut banned, mut found) = (Vec::new(), Vec::new());
            for Inquiry { quests, goals } in inquiries {
                for (goal, answer) in goals {
                    let Goal::Event(event) = goal else { continue };
                    self.events[model.number(event)] = answer;
                    match answer {
                        Answer::Never(_) => banned.extend(model.causes(event)),
                        Answer::Shown(play) => found.push((event.quest(), play)),
                        _ => {}
                    }
                    if quests.len() > 1 {
                        self.slices
                            .entry(event.quest())
                            .or_insert_with(|| quests.clone());
                    }
                }
            }
            self.facts.ban(banned);
            self.rule_out(&mut open);
            self.play_on(found, &open);
        }
    }

    /// Keeps the events that are still open, and says whether there are any.
    pub(super) fn rule_out(&mut self, open: &mut Vec<Event>) -> bool {
        let model = self.facts.model;
        let excluded = FxHashSet::from_iter(self.facts.relaxation.excluded.iter().map(|it| it.0));
        open.retain(|&event| {
            let causes = model.causes(event);
            if self.answer(event) == Answer::Open
                && !causes.iter().any(|&id| self.facts.can_fire(id))
            {
                let is_excluded = causes.iter().any(|id| excluded.contains(id));
                self.events[model.number(event)] = Answer::Never(if is_excluded {
                    Method::Exclusions
                } else {
                    Method::Relaxation
                });
            }
            self.answer(event) == Answer::Open
        });
        !open.is_empty()
    }

    /// By quest with open events: the other such quests that it waits for.
    fn waits(&self, open: &[Event]) -> FxHashMap<u32, Vec<u32>> {
        let rank = |event: &Event| {
            self.facts
                .model
                .causes(*event)
                .iter()
                .map(|&id| self.facts.relaxation.rank(id))
                .min()
        };
        let quests = open.chunk_by(|left, right| left.quest() == right.quest());
        let first = FxHashMap::from_iter(
            quests.map(|own| (own[0].quest(), own.iter().filter_map(rank).min())),
        );
        let waits = |(&quest, own): (&u32, _)| {
            let mut sources = self.facts.sources(quest);
            sources.retain(|source| {
                first
                    .get(source)
                    .is_some_and(|other| (other, source) < (own, &quest))
            });
            (quest, sources)
        };
        first.iter().map(waits).collect()
    }

    /// The open events of the quests that wait for no other. One that waits for an unknown offer is unknown too.
    fn frontier(&mut self, open: &[Event]) -> Vec<Inquiry> {
        let (waits, mut inquiries) = (self.waits(open), Vec::new());
        for own in open.chunk_by(|left, right| left.quest() == right.quest()) {
            let quest = own[0].quest();
            if !waits[&quest].is_empty() {
                continue;
            }
            let is_hopeless = |&source: &u32| {
                matches!(
                    self.answer(Event::Offered(source)),
                    Answer::Unknown(Obstacle::Stopped(_) | Obstacle::TooWide | Obstacle::Awaits(_))
                )
            };
            let awaited = self.facts.sources(quest).into_iter().find(is_hopeless);
            let answer = awaited.map_or(Answer::Open, |source| {
                Answer::Unknown(Obstacle::Awaits(source))
            });
            inquiries.push(Inquiry {
                quests: vec![quest],
                goals: own.iter().map(|&it| (Goal::Event(it), answer)).collect(),
            });
        }
        inquiries
    }

    /// Goes on from plays that the planner could not find, toward the events that were waiting for them.
    fn play_on(&mut self, mut found: Vec<(u32, Play)>, open: &[Event]) {
        let (mut readers, mut events) =
            (FxHashMap::<u32, Vec<u32>>::default(), FxHashMap::default());
        for own in open.chunk_by(|left, right| left.quest() == right.quest()) {
            events.insert(own[0].quest(), own);
            self.facts
                .sources(own[0].quest())
                .into_iter()
                .for_each(|it| readers.entry(it).or_default().push(own[0].quest()));
        }
        found.sort_unstable();
        found.dedup();
        for (quest, play) in found {
            let (mut pending, mut seen, mut waiting) =
                (vec![quest], FxHashSet::default(), Vec::new());
            while let Some(quest) = pending.pop() {
                for &reader in readers
                    .get(&quest)
                    .into_iter()
                    .flatten()
                    .filter(|&&it| seen.insert(it))
                {
                    let before = waiting.len();
                    waiting.extend(
                        events[&reader]
                            .iter()
                            .filter(|&&it| self.stage.seen(it).is_none()),
                    );
                    pending.extend((waiting.len() > before).then_some(reader));
                }
            }
            if !waiting.is_empty() {
                self.stage.go_to(play);
                plan(&mut self.stage, &self.facts, &waiting, Vec::new());
            }
        }
    }
}

/// Has the planner try for events. The `riders` come along on its first sweep, and are given back.
pub(super) fn plan<'p>(
    stage: &mut Stage<'p>,
    facts: &Facts<'p>,
    events: &[Event],
    mut riders: Vec<Trial>,
) -> Vec<Trial> {
    if !facts.tuning.uses(Method::Planner) {
        return riders;
    }
    // Whatever finishes a step has unlocked it.
    let is_implied = |at: usize| matches!(events[at], Event::Unlocks(quest, step) if events.get(at + 1) == Some(&Event::Finishes(quest, step)));
    for implied in [false, true] {
        let open = (0..events.len())
            .filter(|&at| is_implied(at) == implied && stage.seen(events[at]).is_none());
        let mut trials = Vec::from_iter(open.map(|at| Trial::from(Task::Event(events[at]))));
        let own = trials.len();
        trials.extend(
            riders
                .drain(..if implied { 0 } else { riders.len() })
                .map(|it| Trial {
                    is_rider: true,
                    ..it
                }),
        );
        find::sweep(&mut planner(stage, facts), &mut trials, &mut |_, _, _| {
            false
        });
        riders.extend(trials.drain(own..));
    }
    riders
}

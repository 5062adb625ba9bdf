//! Whether one input can make a quest move for ever.

use oqf::StepState;
use oqf::engine::Notice;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inquiry::{Goal, Inquiry, inquire};
use super::{Answer, Prover};
use crate::refute::termination::{self, Fate};
use crate::semantics::*;
use crate::settings::Method;
use crate::slice::Surroundings;

impl Prover<'_> {
    pub(super) fn decide_circles(&mut self) {
        if self.stage.circles {
            let play = self.stage.keep();
            return self.circles.extend(
                self.instigators()
                    .into_iter()
                    .map(|quest| (quest, Answer::Shown(play))),
            );
        }
        let (facts, system) = (&self.facts, &self.facts.model.system);
        let is_rule = |id| matches!(system.transition(id).trigger, Trigger::Rule { .. });
        let may_fire = |id| {
            facts.can_fire(id)
                && (is_rule(id) || system.transition(id).trigger == Trigger::Reaction)
        };
        let fates = facts
            .tuning
            .uses(Method::Termination)
            .then(|| termination::fates(system, may_fire, true));
        let is_suspect = |&id: &Id| {
            is_rule(id)
                && fates
                    .as_ref()
                    .is_none_or(|it| it[id as usize] == Fate::Endless)
        };
        // Only a rule that goes back can keep play from settling.
        let goes_back = |&id: &Id| {
            system
                .effects(id)
                .iter()
                .any(|it| matches!(it.op, Op::Move(from, 0) if from.lo > 0 && !from.contains(OPEN)))
        };
        let suspects = Vec::from_iter(system.ids().filter(is_suspect).filter(goes_back));
        let owner = |id: &Id| system.transition(*id).owner;
        let inquiry = |rules: &[Id]| Inquiry {
            quests: vec![owner(&rules[0])],
            goals: vec![(Goal::Circle(rules.to_vec()), Answer::Open)],
        };
        let by_quest = || suspects.chunk_by(|left, right| owner(left) == owner(right));
        let mut inquiries = Vec::from_iter(by_quest().map(inquiry));
        inquire(facts, &mut self.stage, &mut inquiries);
        for (rules, inquiry) in by_quest().zip(inquiries) {
            match inquiry.goals[0].1 {
                Answer::Shown(play) => {
                    self.stage.go_to(play);
                    self.circles.extend(
                        self.instigators()
                            .into_iter()
                            .map(|quest| (quest, Answer::Shown(play))),
                    );
                }
                answer => _ = self.circles.entry(owner(&rules[0])).or_insert(answer),
            }
        }
    }

    /// The quests that the latest move left going round, each with the steps that do.
    pub fn circling(&self) -> FxHashMap<u32, Vec<u32>> {
        let (t, mut seen, mut circling) = (
            &self.stage.t,
            FxHashSet::default(),
            FxHashMap::<_, Vec<_>>::default(),
        );
        let notices = &self.stage.engine().notices;
        // The engine gives up only after several rounds, so what is in the circle goes back more than once.
        for notice in &notices[notices.len() / 3..] {
            let (quest, step) = match *notice {
                Notice::Withdrawn { quest } => (quest, None),
                Notice::Step {
                    step,
                    to: StepState::Locked,
                    ..
                } => (t.steps.quest.at(step), Some(t.steps.place.at(step))),
                _ => continue,
            };
            if seen.insert((quest, step)) {
                circling.entry(quest).or_default().extend(step);
            }
        }
        circling
    }

    /// Of the quests that go round, those that do not just follow another.
    fn instigators(&self) -> Vec<u32> {
        let circling = self.circling();
        let upstream = |quest: u32| {
            let (mut pending, mut seen) = (vec![quest], FxHashSet::default());
            while let Some(quest) = pending.pop() {
                pending.extend(
                    self.facts
                        .sources(quest)
                        .into_iter()
                        .filter(|it| circling.contains_key(it) && seen.insert(*it)),
                );
            }
            seen
        };
        let upstream = FxHashMap::from_iter(circling.keys().map(|&quest| (quest, upstream(quest))));
        circling
            .keys()
            .copied()
            .filter(|quest| {
                upstream[quest]
                    .iter()
                    .all(|it| upstream[it].contains(quest))
            })
            .collect()
    }
}

//! A quest, with its parts numbered.

use oqf::Period;
use oqf::table::EXPIRED;

use super::effect::Scope;
use super::names::distinct;
use crate::ir::{self, Slot};
use crate::model::{self, Detail, Ext, List, Spanned, Text};

/// Its conditions need every quest's names first. `pack` has the counters.
pub(super) fn without_conditions<'a>(
    source: &'a model::Quest,
    pack: &ir::Pack<'a>,
) -> ir::Quest<'a> {
    let model::Quest {
        repeat,
        giver,
        cooldown,
        expire,
        params,
        steps,
        ext,
        // Lowered with the conditions, or by way of `all_rewards`.
        unlock: _,
        rewards: _,
        damaged: _,
        // No part of play.
        id: _,
        version: _,
        title: _,
        summary: _,
        tags: _,
        hidden: _,
    } = source;
    let params = distinct(params.iter().collect(), |param| &param.name);
    let rewards = distinct(source.all_rewards().collect(), |reward| &reward.id);
    let on_play_clock = on_play_clock(ext, false);
    let mut parts = Parts {
        scope: Scope {
            pack,
            params: &params,
        },
        rewards: List::new(rewards.iter().map(|reward| reward.id.as_str()).collect()),
        outcomes: Vec::new(),
        on_play_clock,
    };
    let steps = distinct(steps.iter().collect(), |step| &step.id);
    let steps = Vec::from_iter(
        (0..)
            .zip(steps)
            .map(|(index, step)| parts.step(index, step)),
    );
    let Parts {
        scope,
        mut outcomes,
        ..
    } = parts;
    let expire = timer(expire.as_ref(), on_play_clock);
    if expire.is_some() {
        outcomes.push(ir::Outcome {
            name: EXPIRED,
            failed: true,
            step: None,
        });
    }

    let outcome_names = List::new(outcomes.iter().map(|outcome| outcome.name).collect());
    let mut is_taken = vec![false; rewards.len()];
    for &reward in steps.iter().flat_map(|step| &step.takes) {
        is_taken[reward as usize] = true;
    }
    let rewards = rewards.into_iter().zip(is_taken);
    let rewards = rewards.map(|(reward, is_taken)| scope.reward(reward, is_taken, &outcome_names));
    ir::Quest {
        source,
        sound: true,
        repeat: *repeat,
        withdraw: ext.is_true(Ext::WITHDRAW),
        giver: giver
            .as_ref()
            .map(|giver| Spanned::new(giver.as_str(), giver.span)),
        unlock: None,
        cooldown: timer(cooldown.as_ref(), on_play_clock),
        expire,
        rewards: rewards.collect(),
        params,
        steps,
        outcomes,
    }
}

/// What a quest's steps are lowered against, and the outcomes that they have declared so far.
struct Parts<'p, 'a> {
    scope: Scope<'p, 'a>,
    rewards: List<'a>,
    outcomes: Vec<ir::Outcome<'a>>,
    on_play_clock: bool,
}

impl<'a> Parts<'_, 'a> {
    fn step(&mut self, index: u32, source: &'a model::Step) -> ir::Step<'a> {
        let model::Step {
            start,
            repeat,
            objective,
            fail_objective,
            deadline,
            outcome,
            takes,
            rewards,
            gives,
            sets,
            ext,
            // Lowered with the conditions.
            unlock: _,
            activate: _,
            complete: _,
            fail: _,
            counts_while: _,
            // No part of play.
            id: _,
            title: _,
            journal: _,
            optional: _,
            hidden: _,
            dialogue: _,
            location: _,
            actors: _,
        } = source;
        let outcome = outcome.as_ref().filter(|outcome| *outcome.name != EXPIRED);
        let outcome = outcome.map(|outcome| {
            self.outcomes.push(ir::Outcome {
                name: &outcome.name,
                failed: outcome.failed,
                step: Some(index),
            });
            self.outcomes.len() as u32 - 1
        });
        let find = |id: &Text| self.rewards.find(id);
        let grants = rewards.iter().chain(gives.iter().map(|reward| &reward.id));
        ir::Step {
            source,
            start: *start,
            repeat: *repeat,
            unlock: None,
            activate: None,
            complete: None,
            fail: None,
            counts_while: None,
            objective: objective.as_ref().map(|it| self.objective(it)),
            fail_objective: fail_objective
                .as_ref()
                .map(|it| Box::new(self.objective(it))),
            deadline: timer(deadline.as_deref(), on_play_clock(ext, self.on_play_clock)),
            outcome,
            takes: takes
                .iter()
                .filter_map(|take| find(&take.reward.id))
                .collect(),
            grants: grants.filter_map(find).collect(),
            sets: self.scope.effects(sets),
        }
    }

    fn objective(&self, source: &'a model::Objective) -> ir::Objective<'a> {
        let scope = self.scope;
        let (topic, target) = match &source.detail {
            Detail::None | Detail::Args(_) => (None, Slot::Given(1)),
            Detail::Count(count) => (None, Slot::Given(count.value)),
            Detail::CountParam(name) => (None, scope.slot(name, 1)),
            Detail::Dialogue(topic) => (Some(scope.slot(topic, topic.as_str())), Slot::Given(1)),
        };
        let subject = match (&source.detail, source.subject.as_str()) {
            // The game tells a custom objective by its step, so its kind is only ever a name.
            (Detail::Args(_), kind) => Slot::Given(kind),
            (_, subject) => scope.slot(subject, subject),
        };
        ir::Objective {
            kind: source.kind.value,
            subject,
            topic,
            target,
        }
    }
}

/// A step follows its quest's clock unless it names its own.
fn on_play_clock(ext: &Ext, inherited: bool) -> bool {
    ext.words(Ext::CLOCK)
        .next()
        .map_or(inherited, |clock| clock == "play")
}

fn timer(duration: Option<&Text>, on_play_clock: bool) -> Option<ir::Timer> {
    let period = Period::parse(duration?)?;
    Some(ir::Timer {
        period,
        on_play_clock: on_play_clock && matches!(period, Period::Fixed(_)),
    })
}

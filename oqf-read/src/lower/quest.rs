//! A quest, with its parts numbered.

use oqf::table::EXPIRED;
use oqf::{Period, RewardKind, Value};

use super::names::distinct;
use crate::ir::{self, Slot};
use crate::model::{self, Detail, Ext, Text};

/// Its conditions need every quest's names first.
pub(super) fn without_conditions(source: &model::Quest) -> ir::Quest<'_> {
    let params = distinct(source.params.iter().collect(), |param| &param.name);
    let rewards = distinct(source.rewards.iter().collect(), |reward| &reward.id);
    let reward_ids = model::List::new(rewards.iter().map(|reward| reward.id.as_str()).collect());
    let on_play_clock = on_play_clock(&source.ext, false);
    let expire = timer(source.expire.as_ref(), on_play_clock);

    let steps = distinct(source.steps.iter().collect(), |step| &step.id);
    let mut outcomes = Vec::new();
    let mut lowered = Vec::with_capacity(steps.len());
    for (index, source) in steps.into_iter().enumerate() {
        let outcome = source
            .outcome
            .as_ref()
            .filter(|outcome| *outcome.name != EXPIRED)
            .map(|outcome| {
                let step = Some(index as u32);
                outcomes.push(ir::Outcome {
                    name: &outcome.name,
                    failed: outcome.failed,
                    step,
                });
                outcomes.len() as u32 - 1
            });
        let mut grants = Vec::new();
        for id in &source.rewards {
            grants.extend(reward_ids.find(id));
        }
        lowered.push(ir::Step {
            source,
            start: source.start,
            repeat: source.repeat,
            unlock: None,
            activate: None,
            complete: None,
            fail: None,
            objective: source.objective.as_ref().map(|it| objective(it, &params)),
            fail_objective: source
                .fail_objective
                .as_ref()
                .map(|it| Box::new(objective(it, &params))),
            deadline: timer(
                source.deadline.as_deref(),
                self::on_play_clock(&source.ext, on_play_clock),
            ),
            outcome,
            grants,
        });
    }
    if expire.is_some() {
        outcomes.push(ir::Outcome {
            name: EXPIRED,
            failed: true,
            step: None,
        });
    }

    let outcome_names = model::List::new(outcomes.iter().map(|outcome| outcome.name).collect());
    ir::Quest {
        source,
        sound: true,
        repeat: source.repeat,
        withdraw: source.ext.is_true(Ext::WITHDRAW),
        unlock: None,
        cooldown: timer(source.cooldown.as_ref(), on_play_clock),
        expire,
        params,
        steps: lowered,
        outcomes,
        rewards: rewards
            .into_iter()
            .map(|it| reward(it, &outcome_names))
            .collect(),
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

fn objective<'a>(source: &'a model::Objective, params: &[&model::Param]) -> ir::Objective<'a> {
    let slot = |text: &'a str| {
        let name = text.strip_prefix('$');
        let param = name.and_then(|name| params.iter().position(|param| *param.name == name));
        param.map_or(Slot::Given(text), |param| Slot::Param(param as u32))
    };
    let (topic, target) = match &source.detail {
        Detail::None | Detail::Args(_) => (None, Slot::Given(1)),
        Detail::Count(count) => (None, Slot::Given(count.value)),
        Detail::CountParam(name) => (None, slot(name).param().map_or(Slot::Given(1), Slot::Param)),
        Detail::Dialogue(topic) => (Some(slot(topic)), Slot::Given(1)),
    };
    // The game tells a custom objective by its step, so its kind is only ever a name.
    let is_custom = matches!(source.detail, Detail::Args(_));
    let subject = if is_custom {
        Slot::Given(source.subject.as_str())
    } else {
        slot(&source.subject)
    };
    ir::Objective {
        kind: source.kind.value,
        subject,
        topic,
        target,
    }
}

fn reward<'a>(source: &'a model::Reward, outcomes: &model::List<'_>) -> ir::Reward<'a> {
    let sets = (source.kind == RewardKind::Flag).then(|| {
        let given = source.payload.iter().find(|(key, _)| key == "value");
        let value = given.map_or(Value::Bool(source.amount != Some(0.0)), |(_, value)| {
            value.to_value()
        });
        (source.reference.as_str(), value)
    });
    ir::Reward {
        source,
        outcome: source.outcome.as_ref().and_then(|name| outcomes.find(name)),
        sets,
    }
}

//! Rewards and `sets`, with their counters and parameters looked up.

use oqf::{RewardKind, Value};

use crate::ir::{self, CounterRef, Effect, Slot};
use crate::model::{self, Amount, Change, List, Operator, Scalar};

#[derive(Clone, Copy)]
pub(super) struct Scope<'p, 'a> {
    /// Its counters are complete.
    pub pack: &'p ir::Pack<'a>,
    pub params: &'p [&'a model::Param],
}

impl<'a> Scope<'_, 'a> {
    /// The parameter that `text` names as `$name`, or else the value given.
    pub fn slot<T>(self, text: &str, otherwise: T) -> Slot<T> {
        let name = text.strip_prefix('$');
        let param = name.and_then(|name| self.params.iter().position(|param| *param.name == name));
        param.map_or(Slot::Given(otherwise), |param| Slot::Param(param as u32))
    }

    pub fn effects(self, effects: &'a [model::Effect]) -> Vec<Effect<'a>> {
        effects
            .iter()
            .filter_map(|effect| self.effect(effect))
            .collect()
    }

    fn effect(self, model::Effect { target, change }: &'a model::Effect) -> Option<Effect<'a>> {
        let span = target.span;
        let (operator, amount) = match change {
            Change::Flag(value) => {
                let value = value.as_ref().map_or(Value::Bool(true), Scalar::to_value);
                return Some(Effect::SetFlag {
                    flag: target,
                    value,
                    span,
                });
            }
            Change::Counter(operator, Amount::Given(amount)) => (operator, Slot::Given(*amount)),
            Change::Counter(operator, Amount::Param(name)) => (operator, self.slot(name, 0)),
        };
        let counter = self.pack.counter(target)?;
        Some(match operator {
            Operator::Set => Effect::Set {
                counter,
                amount,
                span,
            },
            Operator::Add | Operator::Subtract => Effect::Add {
                counter: CounterRef::Listed(counter),
                amount,
                subtracts: *operator == Operator::Subtract,
                span,
            },
        })
    }

    pub fn reward(
        self,
        source: &'a model::Reward,
        is_taken: bool,
        outcomes: &List<'_>,
    ) -> ir::Reward<'a> {
        let model::Reward {
            kind,
            reference,
            amount,
            amount_param,
            outcome,
            payload,
            id: _,
            ext: _,
        } = source;
        let (span, written) = (reference.span, amount.unwrap_or(1.0));
        let mut reward = ir::Reward {
            source,
            outcome: outcome.as_ref().and_then(|name| outcomes.find(name)),
            kind: *kind,
            reference: Slot::Given(reference),
            amount: Slot::Given(written),
            is_taken,
            effect: None,
        };
        if *kind == RewardKind::Flag {
            let given = payload.iter().find(|(key, _)| key == "value");
            let value = given.map_or(Value::Bool(written != 0.0), |(_, value)| value.to_value());
            reward.effect = Some(Effect::SetFlag {
                flag: reference,
                value,
                span,
            });
            return reward;
        }
        reward.reference = self.slot(reference, reference.as_str());
        if let Some(name) = amount_param {
            reward.amount = self.slot(name, written);
        }
        reward.effect = self.counter_of(&reward).map(|counter| Effect::Add {
            counter,
            amount: reward
                .amount
                .param()
                .map_or(Slot::Given(written.floor() as i64), Slot::Param),
            subtracts: is_taken,
            span,
        });
        reward
    }

    fn counter_of(self, reward: &ir::Reward<'a>) -> Option<CounterRef<'a>> {
        let (pack, kind) = (self.pack, reward.kind);
        let named = CounterRef::Named(kind, reward.reference);
        if !pack.counters.is_empty() {
            let Some(name) = reward.source.counter_name() else {
                let prefix = format!("{kind}.");
                let first = pack
                    .counters
                    .partition_point(|counter| *counter.name < *prefix);
                let has_one = pack
                    .counters
                    .get(first)
                    .is_some_and(|it| it.name.starts_with(&prefix));
                return (has_one || pack.open_kinds.contains(&kind)).then_some(named);
            };
            if let Some(counter) = pack.counter(&name) {
                return Some(CounterRef::Listed(counter));
            }
        }
        pack.open_kinds.contains(&kind).then_some(named)
    }
}

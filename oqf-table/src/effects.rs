//! Rewards, `sets`, and the terms on which a step counts and finishes.

use oqf::table::{
    BatchRow, ChangeRow, PartRow, RewardRow, SymbolKind, TakeRow, TermsRow, change, link,
};
use oqf_model::ir::{self, CounterRef, Effect, Formula, Slot};

use crate::{Bases, Writer, symbols};

impl<'a> Writer<'_, 'a> {
    pub(crate) fn reward(&mut self, quest: u32, reward: &ir::Reward<'a>) {
        let &ir::Reward {
            source,
            outcome,
            kind,
            reference,
            amount,
            is_taken,
            ref effect,
        } = reward;
        let bases = self.bases[quest as usize];
        let param = |param: Option<u32>| link(param.map(|param| bases.param + param));
        let symbol = symbols::named_by(kind).zip(reference.given());
        let mut row = RewardRow {
            quest,
            name: self.word(&source.id),
            kind: kind as u32,
            reference: self.word(&source.reference),
            symbol: link(symbol.map(|(kind, name)| self.symbols.row(kind, name))),
            amount: self.constant(&amount.given().unwrap_or(0.0).into()),
            reference_param: param(reference.param()),
            amount_param: param(amount.param()),
            is_taken: is_taken.into(),
            outcome: link(outcome.map(|outcome| bases.outcome + outcome)),
            payload: self.payload_link(&source.payload),
            ext: self.ext_link(&source.ext),
            ..Default::default()
        };
        match effect {
            Some(Effect::SetFlag { value, .. }) => row.value = link(Some(self.constant(value))),
            Some(Effect::Add {
                counter: CounterRef::Listed(counter),
                ..
            }) => row.counter = counter + 1,
            Some(Effect::Add {
                counter: CounterRef::Named(..),
                ..
            }) => row.finds_counter = 1,
            Some(Effect::Set { .. }) | None => {}
        }
        self.rows.rewards.push(row);
    }

    /// Links the step's terms. Where its quest `pays_by_param`, it may have to wait for one.
    pub(crate) fn terms(&mut self, step: &ir::Step<'a>, bases: Bases, pays_by_param: bool) -> u32 {
        let share = step
            .complete
            .as_deref()
            .filter(|_| self.full)
            .and_then(share);
        let holds_back = step.counts_while.is_some() || !step.takes.is_empty();
        let pays = step.outcome.is_some() || !step.grants.is_empty();
        if !(holds_back || share.is_some() || !step.sets.is_empty() || pays && pays_by_param) {
            return 0;
        }
        self.meta.hears_world |= u32::from(holds_back);
        let takes = step.takes.iter().map(|reward| bases.reward + reward);
        self.rows
            .takes
            .extend(takes.map(|reward| TakeRow { reward }));
        let (needed, parts) = share.unwrap_or_default();
        for part in parts {
            let condition = self.condition(Some(part), None) - 1;
            self.rows.parts.push(PartRow { condition });
        }
        let row = TermsRow {
            counts_while: self.condition(step.counts_while.as_deref(), None),
            takes: self.rows.takes.len() as u32,
            sets: link(self.batch(&step.sets, bases.param)),
            needed,
            parts: self.rows.parts.len() as u32,
        };
        self.rows.terms.push(row);
        self.rows.terms.len() as u32
    }

    pub(crate) fn batch(&mut self, effects: &[Effect<'a>], first_param: u32) -> Option<u32> {
        effects.first()?;
        for effect in effects {
            let (op, target, value) = match *effect {
                Effect::SetFlag {
                    flag, ref value, ..
                } => {
                    let flag = self.symbols.row(SymbolKind::Flag, flag);
                    (change::FLAG, flag, Slot::Given(value.clone()))
                }
                Effect::Add {
                    counter: CounterRef::Listed(counter),
                    amount,
                    subtracts,
                    ..
                } => (
                    if subtracts {
                        change::SUBTRACT
                    } else {
                        change::ADD
                    },
                    counter,
                    amount.map(Into::into),
                ),
                Effect::Set {
                    counter, amount, ..
                } => (change::SET, counter, amount.map(Into::into)),
                Effect::Add {
                    counter: CounterRef::Named(..),
                    ..
                } => unreachable!("only a reward finds its counter by name"),
            };
            let (value, param) = match value {
                Slot::Given(value) => (self.constant(&value), 0),
                Slot::Param(param) => (self.constant(&0.into()), link(Some(first_param + param))),
            };
            self.rows.changes.push(ChangeRow {
                op,
                target,
                value,
                param,
            });
        }
        self.rows.batches.push(BatchRow {
            changes: self.rows.changes.len() as u32,
        });
        Some(self.rows.batches.len() as u32 - 1)
    }
}

/// The first `N of` that must hold for the condition to.
fn share<'f, 'a>(complete: &'f Formula<'a>) -> Option<(u32, &'f [Formula<'a>])> {
    match complete {
        Formula::AtLeast(needed, parts) => Some((*needed, parts)),
        Formula::All(parts) => parts.iter().find_map(share),
        Formula::Literal(_) | Formula::Any(_) => None,
    }
}

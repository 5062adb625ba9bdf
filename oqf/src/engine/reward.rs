//! Granting rewards, and running `sets`.

use alloc::borrow::Cow;
use alloc::string::String;

use super::{Engine, Holding, Notice, State, floor};
use crate::table::{Table, change};
use crate::{RewardKind, Value};

impl State {
    /// A reward's ref in this run. `None` while a patch has left the run without the parameter.
    pub fn reward_ref<'a>(&'a self, t: &Table<'a>, reward: u32) -> Option<Cow<'a, str>> {
        match t.rewards.reference_param.link(reward) {
            None => Some(t.word(t.rewards.reference.at(reward)).into()),
            Some(param) => match self.value(t, t.param_cell(param)) {
                Value::Text(text) => Some(text),
                _ => None,
            },
        }
    }

    /// What the game is told that a reward amounts to, in this run.
    pub fn reward_amount(&self, t: &Table<'_>, reward: u32) -> Option<f64> {
        let (rows, row) = (&t.rewards, t.rewards.row(reward));
        let amount = self.number(t, row.at(&rows.amount), row.link(&rows.amount_param))?;
        // Subtracting from zero gives no -0.
        Some(if row.has(&rows.is_taken, 1) {
            0.0 - amount.max(0.0)
        } else {
            amount
        })
    }

    /// The counter that a reward moves in this run, and by how much.
    pub fn movement(&self, t: &Table<'_>, reward: u32) -> Option<(Holding, i64)> {
        let holding = Holding::of(t, reward, &self.reward_ref(t, reward)?)?;
        Some((holding, floor(self.reward_amount(t, reward)?)))
    }

    fn number(&self, t: &Table<'_>, constant: u32, param: Option<u32>) -> Option<f64> {
        let cell = param.map_or(t.constant(constant), |param| {
            self.cells[t.param_cell(param) as usize]
        });
        Some(cell.number()).filter(|number| !number.is_nan())
    }
}

impl Engine {
    pub(super) fn grant(&mut self, t: &Table<'_>, reward: u32, step: Option<u32>) {
        if self.state.granted.contains(reward) {
            return;
        }
        let (rows, row) = (&t.rewards, t.rewards.row(reward));
        let reference = if row.link(&rows.reference_param).is_some() {
            self.keep_ref(t, reward)
        } else {
            Some(0)
        };
        let Some((reference, amount)) = reference.zip(self.state.reward_amount(t, reward)) else {
            return;
        };
        self.state.granted.insert(reward);
        self.notices.push(Notice::Granted {
            reward,
            step,
            amount,
            reference,
        });
        match (
            t.reward_kind(reward),
            row.link(&rows.symbol),
            row.link(&rows.value),
        ) {
            (RewardKind::Flag, Some(flag), Some(value)) => {
                self.set_cell(t, flag, t.constant(value));
                self.notices.push(Notice::FlagSet { reward });
            }
            (RewardKind::Event, ..) => self.notices.push(Notice::Emitted { reward, reference }),
            _ => {}
        }
        if row.at(&rows.counter) | row.at(&rows.finds_counter) != 0
            && let Some((holding, amount)) = self.state.movement(t, reward)
        {
            self.add_to(t, &holding, amount);
        }
    }

    /// Links a ref that a parameter gives, for an event that may be read after the run is over.
    #[cold]
    fn keep_ref(&mut self, t: &Table<'_>, reward: u32) -> Option<u32> {
        let reference = self.state.reward_ref(t, reward)?;
        // Only a game reads events, and their strings last for good.
        if self.log.is_none() {
            return Some(0);
        }
        let known = self.references.iter().position(|&known| known == reference);
        let at = known.unwrap_or_else(|| {
            self.references.push(String::from(reference).leak());
            self.references.len() - 1
        });
        Some(at as u32 + 1)
    }

    /// Runs one `sets` cell. A `game` record's has no step.
    pub(super) fn run_batch(&mut self, t: &Table<'_>, batch: u32, step: Option<u32>) {
        let rows = &t.changes;
        for row in t.batches.changes.range(batch) {
            let (op, target, value) = (rows.op.at(row), rows.target.at(row), rows.value.at(row));
            if op == change::FLAG {
                // An input can come any number of times, and only the first is news.
                if step.is_some() || self.state.cells[target as usize] != t.constant(value) {
                    self.set_cell(t, target, t.constant(value));
                    self.notices.push(Notice::FlagChanged { change: row, step });
                }
            } else if let Some(amount) = self.state.number(t, value, rows.param.link(row)) {
                let before = self.state.counter(t, target);
                let wanted = match op {
                    change::ADD => before.saturating_add(floor(amount)),
                    change::SUBTRACT => before.saturating_add(floor(-amount)),
                    _ => floor(amount),
                };
                let value = self.hold(t, &Holding::Listed(target), wanted);
                let by = value.saturating_sub(before);
                self.notices.push(Notice::CounterChanged {
                    counter: target,
                    by,
                    value,
                });
                self.note_loss(target, wanted, value);
            }
        }
    }
}

//! Counters: whole numbers that stay within their bounds.

use alloc::format;
use alloc::string::String;

use super::{Cell, Engine, Notice, State};
use crate::table::Table;
use crate::{Error, Value};

/// No counter goes further from zero, so that each is exact in a condition and in JSON.
pub const MOST: i64 = (1 << f64::MANTISSA_DIGITS) - 1;

/// Where a counter is kept.
#[derive(Clone, Debug, PartialEq)]
pub enum Holding {
    Listed(u32),
    /// One that only a parameter names. It has no bounds but 0 and [`MOST`].
    Unlisted(String),
}

impl Holding {
    /// The counter that a reward of this row moves, when its ref is `reference`.
    pub(super) fn of(t: &Table<'_>, reward: u32, reference: &str) -> Option<Self> {
        if !t.rewards.finds_counter.has(reward, 1) {
            return t.rewards.counter.link(reward).map(Self::Listed);
        }
        let name = format!("{}.{reference}", t.reward_kind(reward));
        let listed = t.find_counter(&name).map(Self::Listed);
        listed.or_else(|| t.is_open_counter(&name).then_some(Self::Unlisted(name)))
    }

    /// What the steps that wait for it are kept under. The unlisted ones share a key.
    pub(super) fn key(&self) -> u32 {
        match self {
            Self::Listed(counter) => *counter,
            Self::Unlisted(_) => u32::MAX,
        }
    }
}

/// The greatest whole number that is no more than `number`.
pub fn floor(number: f64) -> i64 {
    let whole = number as i64;
    whole.saturating_sub(i64::from(whole as f64 > number))
}

/// What the game supplies for a counter must be a whole number.
pub fn whole(value: &Value<'_>) -> Result<i64, Error> {
    let number = value.as_number().filter(|number| number % 1.0 == 0.0);
    number.map(|number| number as i64).ok_or(Error::NotWhole)
}

impl State {
    pub fn counter(&self, t: &Table<'_>, counter: u32) -> i64 {
        self.cells[t.counters.var.at(counter) as usize].number() as i64
    }

    pub(super) fn holding(&self, t: &Table<'_>, holding: &Holding) -> i64 {
        match holding {
            Holding::Listed(counter) => self.counter(t, *counter),
            Holding::Unlisted(name) => self.unlisted_counters.get(name).copied().unwrap_or(0),
        }
    }
}

impl Engine {
    /// Gives a counter the nearest value that its bounds allow, and says which that is.
    pub fn hold(&mut self, t: &Table<'_>, holding: &Holding, wanted: i64) -> i64 {
        let held = match *holding {
            Holding::Listed(counter) => {
                let (rows, row) = (&t.counters, t.counters.row(counter));
                let held = wanted
                    .max(t.whole(row.at(&rows.min)))
                    .min(t.whole(row.at(&rows.max)));
                self.set_cell(t, row.at(&rows.var), Cell::of_number(held as f64));
                held
            }
            Holding::Unlisted(ref name) => {
                let (all, held) = (&mut self.state.unlisted_counters, wanted.clamp(0, MOST));
                match held {
                    0 => all.remove(name),
                    _ => all.insert(name.clone(), held),
                };
                held
            }
        };
        self.wake_debtors(holding.key(), held);
        held
    }

    /// Moves a counter for a reward.
    pub(super) fn add_to(&mut self, t: &Table<'_>, holding: &Holding, amount: i64) {
        let wanted = self.state.holding(t, holding).saturating_add(amount);
        let held = self.hold(t, holding, wanted);
        if let Holding::Listed(counter) = *holding {
            self.note_loss(counter, wanted, held);
        }
    }

    pub(super) fn note_loss(&mut self, counter: u32, wanted: i64, held: i64) {
        if wanted != held {
            let lost = wanted.saturating_sub(held);
            self.notices.push(Notice::Stopped { counter, lost });
        }
    }

    /// Wakes the steps that have waited to hand in no more than this.
    fn wake_debtors(&mut self, key: u32, held: i64) {
        while let Some(&debt) = self
            .debts
            .range((key, i64::MIN, 0)..=(key, held, u32::MAX))
            .next()
        {
            self.debts.remove(&debt);
            self.wake_step(debt.2);
        }
    }
}

/// Refuses what the game may not do to a variable.
pub(super) fn check_supply(t: &Table<'_>, var: u32, value: &Value<'_>) -> Result<(), Error> {
    match t.symbols.counter.link(var) {
        Some(_) if t.is_own_counter(var) => Err(Error::PackCounter),
        Some(_) => whole(value).map(drop),
        None => Ok(()),
    }
}

//! Counters, as the game reads and supplies them.

use alloc::vec::Vec;

use super::Runtime;
use crate::engine::{Holding, Input, floor, whole};
use crate::{CounterId, Error, Event, Progress, RewardId, StepId, Value};

/// Something that a step waits to be handed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HandIn {
    /// What it is. [`Pack::reward`](crate::Pack::reward) has its kind and ref.
    pub reward: RewardId,
    /// How many the player holds, and how many the step takes.
    pub progress: Progress,
}

/// A variable's row if the pack reads it, its name, and its value.
pub(super) type Supplied<'a> = (Option<u32>, &'a str, Value<'a>);

impl Runtime {
    /// A counter's value. One that a patch removed gives 0.
    #[track_caller]
    pub fn counter(&self, counter: CounterId) -> i64 {
        let row = self.pack.known_row(counter);
        row.map_or(0, |row| self.engine.state.counter(&self.pack.table, row))
    }

    /// What the step `takes`, unless that has been paid in this run.
    #[track_caller]
    pub fn hand_ins(&self, step: StepId) -> impl Iterator<Item = HandIn> {
        let (t, state) = (&self.pack.table, &self.engine.state);
        let unpaid = self.pack.known_row(step).map(|row| state.unpaid(t, row));
        let count = |number: i64| number.clamp(0, u32::MAX.into()) as u32;
        unpaid.into_iter().flatten().map(move |(reward, held)| {
            let amount = state.reward_amount(t, reward).map_or(0, floor);
            let progress = Progress {
                count: count(held),
                target: count(amount.saturating_neg()),
            };
            HandIn {
                reward: self.pack.id(reward),
                progress,
            }
        })
    }

    /// Sets variables together. Unless the game `has_read` its events, it may not know of every
    /// change that the pack has made to a counter, so those are added.
    pub(crate) fn supply<'a>(
        &mut self,
        vars: impl Iterator<Item = Result<Supplied<'a>, Error>>,
        has_read: bool,
    ) -> Result<(), Error> {
        let t = &self.pack.table;
        let (mut read, mut unlisted, mut unmentioned) = (Vec::new(), Vec::new(), Vec::new());
        for var in vars {
            let (row, name, mut value) = var?;
            let counter = match row {
                Some(row) => t
                    .symbols
                    .counter
                    .link(row)
                    .map(|counter| t.word(t.counters.name.at(counter))),
                None => t.is_open_counter(name).then_some(name),
            };
            if let Some(name) = counter.filter(|_| !has_read && self.has_events()) {
                value = whole(&value)?
                    .saturating_add(self.unread_movement(name))
                    .into();
            }
            match row {
                Some(row) => read.push((row, value)),
                None if counter.is_some() => unlisted.push((name, whole(&value)?)),
                None if value.is_finite() => unmentioned.push((name, value)),
                None => return Err(Error::NotFinite),
            }
        }
        self.engine.apply(t, Input::Vars(&read))?;
        for (name, held) in unlisted {
            self.engine.hold(t, &Holding::Unlisted(name.into()), held);
        }
        for (name, value) in unmentioned {
            self.unmentioned.set_var(name, value);
        }
        self.engine.settle(t)
    }

    fn unread_movement(&self, name: &str) -> i64 {
        let (t, goods) = (&self.pack.table, name.split_once('.'));
        let movement = |event| match event {
            Event::Reward {
                kind,
                reference,
                amount,
                ..
            } if goods == Some((kind.as_str(), reference)) => floor(amount),
            Event::CounterChanged { counter, by, .. }
                if self
                    .pack
                    .known_row(counter)
                    .is_some_and(|row| t.word(t.counters.name.at(row)) == name) =>
            {
                by
            }
            _ => 0,
        };
        self.unread_events()
            .map(movement)
            .fold(0, i64::saturating_add)
    }
}

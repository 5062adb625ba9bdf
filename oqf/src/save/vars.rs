//! Restores the game's variables and the counters. A patch can make one of the other.

use alloc::vec;

use super::document::COUNTER;
use super::restore::Restored;
use super::{Among, Change, Save};
use crate::Value;
use crate::engine::{Holding, floor};
use crate::table::SymbolKind;

impl Restored<'_> {
    /// Comes after the quests, whose grants a new counter starts from.
    pub(super) fn vars(&mut self, save: &Save) {
        let t = self.names.table;
        let mut saved = vec![None; t.counters.len() as usize];
        for (key, value) in &save.vars {
            let (name, was_counter) = key
                .strip_prefix(COUNTER)
                .map_or((&**key, false), |name| (name, true));
            let (var, number) = (self.var_of(name, was_counter), value.as_number().map(floor));
            match (var, var.and_then(|var| t.symbols.counter.link(var))) {
                (Some(var), Some(counter)) => {
                    let present = t.word(t.counters.name.at(counter));
                    if present != name {
                        self.changes.push(Change::CounterRenamed {
                            from: name.into(),
                            to: present.into(),
                        });
                    }
                    // What the game once supplied says nothing of a counter that is the pack's alone.
                    let slot = &mut saved[counter as usize];
                    if was_counter && present == name
                        || slot.is_none() && (was_counter || !t.is_own_counter(var))
                    {
                        *slot = number;
                    }
                }
                (Some(var), None) => self.engine.set_value(t, var, value),
                (None, _) => self.unread_var(key, name, value),
            }
        }
        self.counters(&saved);
    }

    fn var_of(&self, name: &str, was_counter: bool) -> Option<u32> {
        let renamed = || {
            self.names
                .find(Among::Counters, name)
                .filter(|_| was_counter)
        };
        self.names
            .table
            .find_symbol(SymbolKind::Var, name)
            .or_else(renamed)
    }

    fn unread_var(&mut self, key: &str, name: &str, value: &Value<'_>) {
        let t = self.names.table;
        match value.as_number().filter(|_| t.is_open_counter(name)) {
            Some(number) => {
                _ = self
                    .engine
                    .hold(t, &Holding::Unlisted(name.into()), floor(number))
            }
            None => self.unmentioned.set_var(key, value.borrowed()),
        }
    }

    fn counters(&mut self, saved: &[Option<i64>]) {
        let t = self.names.table;
        let mut granted = vec![0_i64; saved.len()];
        if saved.contains(&None) {
            let state = &self.engine.state;
            for reward in (0..t.rewards.len()).filter(|&reward| state.granted.contains(reward)) {
                if let Some((Holding::Listed(counter), amount)) = state.movement(t, reward) {
                    granted[counter as usize] = granted[counter as usize].saturating_add(amount);
                }
            }
        }
        for ((counter, saved), granted) in (0..).zip(saved).zip(granted) {
            let start = t.whole(t.counters.start.at(counter));
            let value = self.engine.hold(
                t,
                &Holding::Listed(counter),
                saved.unwrap_or(start.saturating_add(granted)),
            );
            if *saved != Some(value) {
                let counter = t.word(t.counters.name.at(counter)).into();
                self.changes.push(match saved {
                    Some(_) => Change::CounterClamped { counter, value },
                    None => Change::CounterAdded { counter, value },
                });
            }
        }
    }
}

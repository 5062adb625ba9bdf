//! Counters, hand-ins, `sets`, kinds and what `game` records set.

use std::collections::BTreeMap;

use oqf::ParamType;
use oqf_build::model::{Amount, Change, Counter, Effect, InputKind, Operator, Reward, Step};
use serde_json::{Value, json};

use super::{Plain, scalar};

impl Plain<'_> {
    fn record(&self, name: &str) -> Option<&Counter> {
        self.pack.counters().find(|counter| *counter.name == name)
    }

    /// The least and the most that a variable can hold, if it is a counter.
    pub(super) fn bounds(&self, name: &str) -> Option<(i64, i64)> {
        let mut takes = self.pack.steps().flat_map(|step| &step.takes);
        let is_taken = takes.any(|take| {
            let Reward {
                kind, reference, ..
            } = &take.reward;
            name.split_once('.').is_some_and(|own| {
                own.0 == kind.as_str() && (own.1 == **reference || reference.starts_with('$'))
            })
        });
        match self.record(name) {
            Some(Counter { min, max, .. }) => Some((
                min.as_deref().map_or(0, |&it| it),
                max.as_deref().map_or(i64::MAX, |&it| it),
            )),
            None => is_taken.then_some((0, i64::MAX)),
        }
    }

    pub fn counter(&self, name: &str) -> Option<i64> {
        let (min, max) = self.bounds(name)?;
        let start = self
            .record(name)
            .and_then(|record| record.start.as_deref().copied());
        Some(
            self.vars
                .get(name)
                .map_or(start.unwrap_or(0).clamp(min, max), |value| {
                    value.as_i64().unwrap()
                }),
        )
    }

    /// Says what it holds now.
    fn put(&mut self, name: &str, wanted: i64) -> i64 {
        let (min, max) = self.bounds(name).unwrap();
        self.vars.insert(name.into(), json!(wanted.clamp(min, max)));
        wanted.clamp(min, max)
    }

    fn tell_loss(&mut self, name: &str, lost: i64) {
        // The runtime has no id to send for a counter that the pack never spells out.
        if lost != 0 && self.listed.iter().any(|listed| listed == name) {
            self.send("counter.stopped", json!({ "counter": name, "lost": lost }));
        }
    }

    pub(super) fn move_counter(&mut self, name: &str, amount: f64) {
        if let Some(before) = self.counter(name) {
            let wanted = before + amount.floor() as i64;
            let lost = wanted - self.put(name, wanted);
            self.tell_loss(name, lost);
        }
    }

    pub(super) fn supply(&mut self, values: &[(String, Value)]) {
        let mut changed = Vec::new();
        for (name, value) in values {
            let before = self.read(0, &format!("var.{name}"));
            match self.bounds(name) {
                Some(_) => _ = self.put(name, value.as_i64().unwrap()),
                None => _ = self.vars.insert(name.clone(), value.clone()),
            }
            if self.read(0, &format!("var.{name}")) != before {
                changed.push(name);
            }
        }
        changed
            .into_iter()
            .for_each(|name| self.react(InputKind::Var, name));
    }

    /// A reward's ref and amount in this run.
    pub(super) fn goods(&self, q: usize, reward: &Reward) -> (String, f64) {
        let amount = reward
            .amount_param
            .as_ref()
            .map(|name| self.filled(q, name).as_f64().unwrap());
        (
            self.filled(q, &reward.reference).as_str().unwrap().into(),
            amount.or(reward.amount).unwrap_or(1.0),
        )
    }

    pub(super) fn can_pay(&self, q: usize, step: &Step) -> bool {
        let mut owed: BTreeMap<String, f64> = BTreeMap::new();
        for reward in step.takes.iter().map(|take| &take.reward) {
            if !self.runs[q].granted.contains(&*reward.id) {
                let (reference, amount) = self.goods(q, reward);
                *owed
                    .entry(format!("{}.{reference}", reward.kind))
                    .or_default() += amount.ceil();
            }
        }
        owed.iter()
            .all(|(name, &amount)| self.counter(name).unwrap() as f64 >= amount)
    }

    pub(super) fn run_sets(&mut self, quest: Option<usize>, effects: &[Effect]) {
        for Effect { target, change } in effects {
            let (operator, amount) = match change {
                Change::Flag(value) => {
                    let value = value.as_ref().map_or(json!(true), scalar);
                    let old = self.flags.insert(target.to_string(), value.clone());
                    if quest.is_none() && old.unwrap_or(json!(false)) == value {
                        continue;
                    }
                    let mut payload = json!({ "flag": **target, "value": value });
                    if let Some(q) = quest {
                        payload["quest"] = json!(*self.quests[q].id);
                    }
                    self.send("flag.set", payload);
                    continue;
                }
                Change::Counter(operator, Amount::Given(amount)) => (operator, *amount as f64),
                Change::Counter(operator, Amount::Param(name)) => (
                    operator,
                    self.filled(quest.unwrap(), name).as_f64().unwrap(),
                ),
            };
            let before = self.counter(target).unwrap();
            let wanted = match operator {
                Operator::Add => before as f64 + amount,
                Operator::Subtract => before as f64 - amount,
                Operator::Set => amount,
            };
            let value = self.put(target, wanted.floor() as i64);
            self.send(
                "counter.changed",
                json!({ "counter": **target, "by": value - before, "value": value }),
            );
            self.tell_loss(target, wanted.floor() as i64 - value);
        }
    }

    pub(super) fn react(&mut self, input: InputKind, subject: &str) {
        let pack = self.pack;
        for record in pack
            .game_records()
            .filter(|it| it.input == input && *it.subject == subject)
        {
            self.run_sets(None, &record.sets);
        }
        if input.as_str() == "kill"
            && pack
                .actors()
                .any(|it| *it.id == subject && it.mortal.is_some())
            && self.flags.insert(format!("{subject}.dead"), json!(true)) != Some(json!(true))
        {
            self.send(
                "flag.set",
                json!({ "flag": format!("{subject}.dead"), "value": true }),
            );
        }
    }

    /// `sort` is `actor`, `item` or `location`.
    pub(super) fn members(&self, sort: &str, kind: &str) -> Vec<&str> {
        let things = self
            .pack
            .things()
            .filter(|(of, _)| Some(*of) == ParamType::from_word(sort));
        let members = things.filter(|(_, entry)| entry.kinds.iter().any(|own| **own == kind));
        members.map(|(_, entry)| entry.id.as_str()).collect()
    }
}

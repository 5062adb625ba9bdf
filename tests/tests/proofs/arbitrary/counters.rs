//! Random counters, and the cells and conditions that use them.

use super::Dice;

/// No condition compares a counter with a number this high.
const PAST_THRESHOLDS: i64 = 4;
/// Of these, a reward can move those with a dot.
const NAMES: [&str; 5] = ["item.i0", "currency.gold", "reputation.r", "mood", "item.i1"];

#[derive(Clone, Debug, Default)]
pub struct Counter {
    pub name: &'static str,
    start: i64,
    pub min: Option<i64>,
    pub max: Option<i64>,
    adds: bool,
    takes: bool,
    supply: Option<i64>,
    /// It has no record, if some `takes` makes that unnecessary.
    is_implied: bool,
    is_handed_in: bool,
    /// All that the pack's cells take from it, each counted once.
    drops: i64,
    /// Some cell gives it a fixed value.
    pub is_reset: bool,
    /// All its values from the ceiling up play alike.
    pub levels_off: bool,
}

impl Counter {
    /// One that the game leaves alone, and that the oracle follows exactly as far as it goes.
    pub(super) fn of_the_pack(name: &'static str, start: i64, min: Option<i64>, max: Option<i64>) -> Self {
        Self { name, start, min, max, drops: 30, ..Self::default() }
    }

    /// The most that the oracle follows it to.
    pub fn ceiling(&self) -> i64 {
        let enough = PAST_THRESHOLDS + self.drops + self.supply.unwrap_or(0);
        self.max.unwrap_or(enough)
    }

    pub(super) fn is_supplied(&self) -> bool {
        self.adds || self.takes
    }

    pub(super) fn record(&self) -> String {
        let game = match (self.adds, self.takes) {
            (true, true) => "  game: adds, takes",
            (true, false) => "  game: adds",
            (false, true) => "  game: takes",
            (false, false) => "",
        };
        let start = Some(self.start).filter(|&it| it != 0);
        let cells = [("start", start), ("min", self.min), ("max", self.max), ("supply", self.supply)];
        let cells = cells.map(|(cell, value)| value.map_or(String::new(), |it| format!("  {cell}: {it}")));
        format!("counter {}{}{game}\n", self.name, cells.concat())
    }
}

impl Dice {
    pub(super) fn choose_counters(&mut self) {
        let names = match self.outlines[0].params && self.rng.bool() {
            true => vec!["item.i0", "item.i1"],
            false => {
                let count = self.pick(&[0, 1, 1, 1, 1, 2, 2]);
                self.rng.choose_multiple(NAMES[..4].iter().copied(), count)
            }
        };
        for name in names {
            let counter = self.counter(name);
            self.sample.counters.push(counter);
        }
    }

    fn counter(&mut self, name: &'static str) -> Counter {
        let is_second_supplied = self.sample.counters.iter().any(Counter::is_supplied);
        if !is_second_supplied && name.contains('.') && self.one_in(8) {
            return Counter { name, adds: true, takes: true, is_implied: true, ..Counter::default() };
        }
        let (adds, takes) = match self.rng.u8(..if is_second_supplied { 24 } else { 8 }) {
            0 => (true, true),
            1 => (true, false),
            2 => (false, true),
            _ => (false, false),
        };
        let max = self.rng.bool().then(|| self.rng.i64(1..=4));
        Counter {
            name,
            start: self.pick(&[0, 0, 0, 1, 2, 3]).min(max.unwrap_or(3)),
            min: self.pick(&[None, None, None, None, Some(0), Some(-2)]),
            max,
            adds,
            takes,
            supply: (adds && self.rng.bool()).then(|| self.rng.i64(1..=3)),
            ..Counter::default()
        }
    }

    fn some_counter(&mut self) -> Option<usize> {
        self.rng.choice(0..self.sample.counters.len())
    }

    pub(super) fn counter_test(&mut self) -> Option<String> {
        let at = self.some_counter()?;
        let op = self.pick(&[">=", ">=", ">=", ">", "==", "!=", "<", "<="]);
        let has_pair = matches!(&self.sample.counters[..], [a, b] if a.max.and(b.max).is_some());
        let other = match has_pair && self.one_in(4) {
            true => format!("var.{}", self.sample.counters[1 - at].name),
            false => {
                let least = self.sample.counters[at].min.unwrap_or(0);
                self.rng.i64(least + i64::from(op != "==")..PAST_THRESHOLDS).to_string()
            }
        };
        Some(format!("var.{} {op} {other}", self.sample.counters[at].name))
    }

    /// An amount as it is written, and the most that it can be.
    fn amount(&mut self, has_params: bool) -> (&'static str, i64) {
        match has_params && self.rng.bool() {
            true => ("$n", 2),
            false => self.pick(&[("1", 1), ("1", 1), ("2", 2)]),
        }
    }

    /// One entry of `gives` or `takes`.
    pub(super) fn goods(&mut self, has_params: bool, are_taken: bool) -> Option<String> {
        let at = self.some_counter()?;
        let (kind, reference) = self.sample.counters[at].name.split_once('.')?;
        let (amount, most) = self.amount(has_params);
        let is_fine = !are_taken && amount != "$n" && self.one_in(5);
        let has_ores = self.sample.counters.iter().any(|it| it.name == "item.i1");
        let is_open = has_params && has_ores && self.rng.bool();
        for (index, counter) in self.sample.counters.iter_mut().enumerate() {
            counter.drops += most * i64::from((are_taken || is_fine) && (is_open || index == at));
        }
        self.sample.counters[at].is_handed_in |= are_taken && !is_open;
        let (reference, sign) = (if is_open { "$what" } else { reference }, if is_fine { "-" } else { "" });
        Some(format!("{kind} {reference} {sign}{amount}"))
    }

    /// One entry of `sets`.
    pub(super) fn counter_effect(&mut self, has_params: bool) -> Option<String> {
        let (at, (amount, most)) = (self.some_counter()?, self.amount(has_params));
        let (op, is_zero) = (self.pick(&["+=", "+=", "+=", "-=", "-=", "="]), self.rng.bool());
        let counter = &mut self.sample.counters[at];
        counter.drops += most * i64::from(op == "-=");
        counter.is_reset |= op == "=";
        let amount = if op == "=" && is_zero { "0" } else { amount };
        Some(format!("var.{} {op} {amount}", counter.name))
    }

    /// Writes the records, once all that uses the counters is known.
    pub(super) fn declare_counters(&mut self) {
        let sample = &mut self.sample;
        let recurs = sample.source().contains("repeat") || sample.world.contains("-=");
        for counter in &mut sample.counters {
            let is_unlimited = counter.adds && counter.supply.is_none();
            // Either it never comes back down to a threshold, or the game can put it anywhere.
            let is_alike = counter.drops == 0 || !recurs || (is_unlimited && counter.takes);
            counter.levels_off = counter.max.is_none() && is_alike;
            sample.partial |= counter.max.is_none() && is_unlimited && !is_alike;
            if !(counter.is_implied && counter.is_handed_in) {
                sample.world += &counter.record();
            }
        }
    }

    /// For each counter that the game supplies: the parts of a `var` line that change it or leave it.
    pub(super) fn supplies(&self) -> Vec<Vec<String>> {
        let parts = |counter: &Counter| {
            let wasted = counter.max.and(counter.supply).unwrap_or(0);
            let values = counter.min.unwrap_or(0)..=counter.ceiling() + wasted;
            let parts = values.map(|value| format!(" {} {value}", counter.name));
            parts.chain([String::new()]).collect()
        };
        self.sample.counters.iter().filter(|it| it.is_supplied()).map(parts).collect()
    }
}

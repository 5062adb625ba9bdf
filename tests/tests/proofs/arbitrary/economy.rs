//! Random packs of short quests that earn and spend, where only the sums and the order are hard.

use fastrand::Rng;

use super::{Counter, Sample};

const GOODS: [&str; 2] = ["currency gold", "reputation r"];

pub fn roll(rng: &mut Rng) -> Sample {
    let mut sample = Sample::default();
    let has_shops = rng.u8(..3) == 0;
    for name in ["currency.gold", "reputation.r"] {
        // A shop can raise a counter for ever, which only a `max` keeps finite.
        let max = (rng.u8(..6) < if has_shops { 5 } else { 1 }).then(|| rng.i64(4..=9));
        let min = [None, None, Some(0), Some(-20)][rng.usize(..4)];
        let counter = Counter::of_the_pack(name, rng.i64(0..=3), min, max);
        sample.world += &counter.record();
        sample.counters.push(counter);
    }
    let is_mortal = rng.bool();
    if is_mortal {
        sample.world += "actor n  mortal\n";
        sample.inputs.insert("kill n".to_owned());
    }
    sample.abandons = rng.u8(..8) == 0;
    sample.settings = format!("[game]\nabandon = {}\n", sample.abandons);
    for own in 0..rng.usize(2..=4) {
        let repeats = has_shops && rng.bool();
        quest(rng, &mut sample, own, repeats, is_mortal);
    }
    if rng.bool() {
        let kind = ["never", "possible"][rng.usize(..2)];
        sample.world += &format!("{kind} c0  when: {} and {}\n", threshold(rng), threshold(rng));
    }
    sample
}

fn threshold(rng: &mut Rng) -> String {
    let op = [">=", ">=", ">=", ">=", "<", "=="][rng.usize(..6)];
    format!("var.{} {op} {}", GOODS[rng.usize(..2)].replace(' ', "."), rng.u8(1..=7))
}

fn trade(rng: &mut Rng) -> String {
    let (price, pay) = (GOODS[rng.usize(..3) / 2], GOODS[rng.usize(..2)]);
    let (price, amount) = (format!("takes: {price} {}", rng.u8(1..=4)), rng.u8(1..=4));
    match rng.u8(..12) {
        0..=4 => format!("gives: {pay} {amount}"),
        5 | 6 => format!("{price}  gives: {pay} {amount}"),
        7 => price,
        8 => format!("gives: currency gold {amount}, reputation r -{}", rng.u8(1..=2)),
        9 => "gives: xp main 5".to_owned(),
        _ => String::new(),
    }
}

fn quest(rng: &mut Rng, sample: &mut Sample, own: usize, repeats: bool, is_mortal: bool) {
    let mut text = format!("quest q{own}");
    let has_giver = is_mortal && rng.bool();
    for (cell, is_set) in [
        ("  repeat", repeats),
        ("  essential", rng.u8(..3) == 0),
        ("  withdraw", rng.u8(..5) == 0),
        ("  giver: n", has_giver),
    ] {
        text += if is_set { cell } else { "" };
    }
    let sequel = (own > 0 && rng.bool()).then(|| match (rng.usize(..own), rng.bool()) {
        (quest, true) => format!("outcome.q{quest}.end0"),
        (quest, false) => format!("runs.q{quest} >= 1"),
    });
    let needs = Vec::from_iter(sequel.into_iter().chain((own > 0 && rng.bool()).then(|| threshold(rng))));
    if needs.is_empty() {
        sample.inputs.insert(format!("offer q{own}"));
    } else {
        text += &format!("  unlock: {}", needs.join(" and "));
    }
    sample.inputs.insert(format!("accept q{own}"));
    sample.inputs.extend(sample.abandons.then(|| format!("abandon q{own}")));
    let (errands, endings) = (rng.usize(..=1), rng.usize(1..=2));
    for step in 0..errands + endings {
        let objective = match rng.u8(..8) {
            0 | 1 => "talk n".to_owned(),
            2 => format!("kill k{own}_{step}"),
            _ => format!("interact o{own}_{step}"),
        };
        let gate = match rng.u8(..12) {
            0 => format!(" and {}", threshold(rng)),
            1 => format!("  while: {}", threshold(rng)),
            _ => String::new(),
        };
        text += &format!("\ns{step}  complete: {objective}{gate}  {}", trade(rng));
        sample.inputs.insert(objective);
        if let Some(ending) = step.checked_sub(errands) {
            text += if errands > 0 { "  unlock: step.s0" } else { "" };
            text += &format!("  outcome: end{ending}");
        }
    }
    if has_giver && rng.bool() {
        text += "\nmourn  complete: flag.n.dead  outcome: too_late failed";
    }
    sample.quests.push(text + "\n");
}

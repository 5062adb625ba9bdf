//! Random packs of one-step quests that need and shut out each other, where only the order is hard.

use fastrand::Rng;

use super::Sample;

pub fn roll(rng: &mut Rng) -> Sample {
    let (count, mut sample) = (rng.usize(4..=7), Sample::default());
    let names = if rng.bool() { 3 } else { 1000 };
    for own in 0..count {
        let mut parts: Vec<_> = (0..rng.usize(..=own.min(2)))
            .map(|_| need(rng, own))
            .collect();
        parts.extend((0..rng.usize(..=2)).map(|_| rival(rng, count)));
        let mut text = format!("quest q{own}");
        for (mark, odds) in [("  withdraw", 2), ("  essential", 5)] {
            text += if rng.u8(..odds) == 0 { mark } else { "" };
        }
        if parts.is_empty() {
            sample.inputs.insert(format!("offer q{own}"));
        } else {
            text += &format!("  unlock: {}", parts.join(" and "));
        }
        let objective = format!("kill k{}", rng.u32(..names));
        sample.quests.push(format!(
            "{text}\ns0  complete: {objective}  outcome: end0\n"
        ));
        sample.inputs.extend([objective, format!("accept q{own}")]);
    }
    sample
}

fn need(rng: &mut Rng, before: usize) -> String {
    let quest = rng.usize(..before);
    match rng.u8(..8) {
        0 => format!("quest.q{quest} in [\"open\", \"closed\"]"),
        1 => format!("quest.q{quest} != \"unseen\""),
        2 => format!("(outcome.q{quest}.end0 or {})", need(rng, before)),
        _ => format!("outcome.q{quest}.end0"),
    }
}

fn rival(rng: &mut Rng, count: usize) -> String {
    let quest = rng.usize(..count);
    match rng.u8(..8) {
        0 => format!("quest.q{quest} in [\"unseen\", \"offered\"]"),
        1 => format!("quest.q{quest} == \"unseen\""),
        2 => format!("quest.q{quest} != \"open\""),
        _ => format!("not outcome.q{quest}.end0"),
    }
}

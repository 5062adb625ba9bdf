//! Small random campaigns of the usual shape: rows of steps that share their objectives.

use fastrand::Rng;

use crate::arbitrary::Sample;

pub fn roll(rng: &mut Rng) -> Sample {
    let (mut sample, quests) = (Sample::default(), rng.usize(2..=3));
    let (mut lengths, mut names) = (Vec::new(), 0);
    for own in 0..quests {
        let mut objective = |rng: &mut Rng, sample: &mut Sample, is_shared: bool| {
            names += 1;
            let (line, count) = match is_shared {
                true => (
                    format!("kill k{}", rng.u8(..2)),
                    format!(" {}", rng.u8(1..=2)),
                ),
                false => (format!("reach p{names}"), String::new()),
            };
            if !is_shared && rng.u8(..12) == 0 {
                sample.once.push(line.clone());
            }
            sample.inputs.insert(line.clone());
            line + &count
        };
        let test = |rng: &mut Rng, lengths: &[usize]| {
            let other = rng.usize(..lengths.len());
            match rng.u8(..5) {
                0 => format!("quest.q{other} == \"closed\""),
                1 => format!("step.q{other}#s{}", rng.usize(..lengths[other])),
                2 => "flag.f".to_owned(),
                _ => format!("outcome.q{other}.end{}", rng.u8(..2)),
            }
        };
        let mut text = format!("quest q{own}");
        match rng.u8(..6) {
            _ if own == 0 => {}
            0 => {}
            1 => {
                text += &format!(
                    "  withdraw  unlock: quest.q{} != \"closed\"",
                    rng.usize(..own)
                )
            }
            _ => text += &format!("  unlock: {}", test(rng, &lengths)),
        }
        text += &format!(
            "\nreward r0  gives: flag f{}\n",
            ["", "  outcome: end0"][usize::from(own == 0 && rng.bool())]
        );
        let (steps, mut after, mut risks) = (rng.usize(1..=5 - quests), None::<String>, Vec::new());
        for step in 0..steps + 2 {
            let is_ending = step >= steps;
            let mut cells = vec![format!("s{step}")];
            let is_aside = !is_ending && rng.u8(..4) == 0;
            let gate =
                (own > 0 && (is_aside || step > steps) && rng.bool()).then(|| test(rng, &lengths));
            let unlock = Vec::from_iter(after.iter().cloned().chain(gate)).join(" and ");
            cells.extend((!unlock.is_empty()).then(|| format!("unlock: {unlock}")));
            let is_shared = rng.u8(..8) < if is_ending { 1 } else { 6 };
            cells.push(format!(
                "complete: {}",
                objective(rng, &mut sample, is_shared)
            ));
            if !is_ending && rng.u8(..4) == 0 {
                risks.push(format!("step.s{step} == \"failed\""));
                let is_shared = rng.u8(..3) == 0;
                cells.push(match rng.u8(..5) {
                    0 | 1 if own > 0 => format!("fail: quest.q{} == \"closed\"", rng.usize(..own)),
                    2 => {
                        sample.timed = true;
                        "deadline: P1D".to_owned()
                    }
                    _ => format!("fail: {}", objective(rng, &mut sample, is_shared)),
                });
            }
            cells.extend((rng.u8(..6) == 0).then(|| "rewards: r0".to_owned()));
            match (is_ending, is_aside) {
                (true, _) => cells.push(format!("outcome: end{}", step - steps)),
                (_, true) => cells.push("optional".to_owned()),
                _ => after = Some(format!("step.s{step}")),
            }
            text += &(cells.join("\n    ") + "\n");
        }
        if !risks.is_empty() {
            text += &format!(
                "s9\n    unlock: {}\n    outcome: end2 failed\n",
                risks.join(" or ")
            );
        }
        sample.inputs.insert(format!("accept q{own}"));
        sample.quests.push(text);
        lengths.push(steps);
    }
    sample
}

//! The prover against exhaustive search, on seeded random packs.
//!
//! For a long run: `OQF_SEEDS=1000000..1100000 OQF_STATES=20000 cargo test --release`.

use std::collections::BTreeMap;
use std::env;

use oqf_build::Code;
use oqf_build::pipeline::Compilation;
use oqf_build::prove::{Method, Proofs, Request, Tuning, Wanted};

use crate::arbitrary::{Dice, Sample};
use crate::audit::Audit;
use crate::seeds::{Context, compiled, seeds};
use crate::unproved;

/// So small that most searches stop short, and the other methods have to answer.
const SMALL_BUDGETS: [u64; 2] = [1500, 12_000];

#[derive(Debug, Default)]
struct Tally {
    packs: usize,
    /// Those that the oracle covered to the last state.
    covered: usize,
    /// These three are of the default settings.
    verdicts: usize,
    unknown: usize,
    findings: BTreeMap<&'static str, usize>,
    /// The packs with a wrong answer, under any settings.
    wrong: usize,
}

/// Each method off in turn, and then thresholds so low that a small pack takes the paths of a large one.
fn tunings() -> impl Iterator<Item = (String, Tuning)> {
    let without = |method: Method| (format!("no {}", method.as_str()), Tuning { off: vec![method], ..Tuning::default() });
    let as_if_large = Tuning { quick_search: 40, horizon: 1, backjump: 1, longest_trimmed: 2, small_pack: 0, ..Tuning::default() };
    let cramped = Tuning { memory: 6000, widest_slice: 2, ..as_if_large.clone() };
    let low = [("as if large".to_owned(), as_if_large), ("cramped".to_owned(), cramped)];
    Method::ALL.map(without).into_iter().chain(low)
}

/// Proves the pack, and labels the faults that the audit finds in that.
fn check(audit: &mut Audit<'_>, compilation: &Compilation, label: &str, tuning: Tuning) -> Proofs {
    let (before, mut quests) = (audit.faults.len(), Vec::new());
    let request = Request { wanted: Wanted::Playthroughs, tuning, ..Request::default() };
    let proofs = compilation.prove(&request, &mut |proof| quests.push(proof)).unwrap();
    match proofs.findings.iter().find(|it| it.code == Code::ProverFault) {
        Some(fault) => audit.faults.push(fault.message.clone()),
        None => audit.pack(&quests, &proofs),
    }
    audit.faults[before..].iter_mut().for_each(|it| *it += &format!(" ({label})"));
    proofs
}

fn audit(seed: u64, sample: &Sample, most_states: usize, tally: &mut Tally) {
    let context = Context::of(seed, sample);
    let Some(compilation) = compiled(sample) else {
        return;
    };
    let mut audit = Audit::new(sample, &compilation.table, most_states);
    for finding in check(&mut audit, &compilation, "default", Tuning::default()).findings {
        *tally.findings.entry(finding.code.as_str()).or_default() += 1;
    }
    tally.packs += 1;
    tally.covered += usize::from(audit.covers(&audit.survey));
    tally.verdicts += audit.verdicts;
    tally.unknown += audit.unknown.len();
    if !audit.unknown.is_empty() {
        println!("UNKNOWN {:?} in {}", audit.unknown, context.0);
    }
    for budget in SMALL_BUDGETS {
        let label = format!("budget = {budget}");
        let poor = unproved(&sample.source(), &format!("{label}\n{}", sample.settings));
        check(&mut audit, &poor, &label, Tuning::default());
    }
    for (label, tuning) in tunings() {
        check(&mut audit, &compilation, &label, tuning);
    }
    if !audit.faults.is_empty() {
        tally.wrong += 1;
        println!("WRONG {:#?} in {}", audit.faults, context.0);
    }
}

/// `expected` are findings that the packs must give rise to, or else the run has shown little.
fn hold_to_the_oracle(roll: fn(u64) -> Sample, packs: u64, expected: &[Code]) {
    let most_states = env::var("OQF_STATES").map_or(400, |it| it.parse().unwrap());
    let mut tally = Tally::default();
    seeds(packs).for_each(|seed| audit(seed, &roll(seed), most_states, &mut tally));
    println!("{tally:?}");
    assert_eq!(tally.wrong, 0);
    assert!(tally.unknown * 100 < tally.verdicts, "{tally:?}");
    assert!(tally.covered * 3 > tally.packs, "{tally:?}");
    for code in expected {
        assert!(tally.findings.contains_key(code.as_str()), "no {code:?} in {tally:?}");
    }
}

#[test]
fn no_verdict_about_quests_differs_from_exhaustive_search() {
    use Code::*;
    hold_to_the_oracle(Dice::roll, 200, &[Softlock, MissableQuest, UnreachableStep]);
}

#[test]
fn no_verdict_about_a_world_differs_from_exhaustive_search() {
    use Code::*;
    let expected = [Softlock, MissableQuest, ClaimBroken, Overdraw, EndingTie, RememberedObjective, RewardFarm];
    hold_to_the_oracle(Dice::roll_world, 200, &expected);
}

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
use crate::shrink::shrink;
use crate::unproved;

/// So small that most searches stop short, and the other methods have to answer.
const SMALL_BUDGETS: [u64; 2] = [1500, 12_000];
/// With a method off, a search may have no end, and the default budget would take seconds to stop it.
const AMPLE_BUDGET: u64 = 100_000;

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

/// One way to run the prover.
#[derive(Debug, Default)]
struct Setup {
    name: String,
    budget: Option<u64>,
    tuning: Tuning,
}

/// The default, then small budgets, each method off, and thresholds so low that a small pack takes
/// the paths of a large one.
fn setups() -> Vec<Setup> {
    let tuned = |name: &str, tuning| Setup { name: name.to_owned(), budget: Some(AMPLE_BUDGET), tuning };
    let poor = |budget| Setup { name: format!("budget {budget}"), budget: Some(budget), ..Setup::default() };
    let without = |method: Method| tuned(&format!("no {}", method.as_str()), Tuning { off: vec![method], ..Tuning::default() });
    let as_if_large = Tuning { quick_search: 40, horizon: 1, backjump: 1, longest_trimmed: 2, small_pack: 0, ..Tuning::default() };
    let cramped = Tuning { memory: 6000, widest_slice: 2, ..as_if_large.clone() };
    let mut setups = vec![Setup { name: "default".to_owned(), ..Setup::default() }];
    setups.extend(SMALL_BUDGETS.map(poor).into_iter().chain(Method::ALL.map(without)));
    setups.extend([tuned("as if large", as_if_large), tuned("cramped", cramped)]);
    setups
}

/// Proves the pack, and leaves in the audit what that finds.
fn check(audit: &mut Audit<'_>, compilation: &Compilation, setup: &Setup) -> Proofs {
    let sample = audit.sample;
    let poor = setup.budget.map(|it| unproved(&sample.source(), &format!("budget = {it}\n{}", sample.settings)));
    let request = Request { wanted: Wanted::Playthroughs, tuning: setup.tuning.clone(), ..Request::default() };
    let mut quests = Vec::new();
    let proofs = poor.as_ref().unwrap_or(compilation).prove(&request, &mut |proof| quests.push(proof)).unwrap();
    match proofs.findings.iter().find(|it| it.code == Code::ProverFault) {
        Some(fault) => audit.faults.push(fault.message.clone()),
        None => audit.pack(&quests, &proofs, setup.tuning.small_pack > 0),
    }
    proofs
}

/// Prints as small a part of the pack as still gets a wrong answer.
fn report(seed: u64, sample: &Sample, setup: &Setup, most_states: usize) {
    let faults = |sample: &Sample| {
        let compilation = compiled(sample)?;
        let mut audit = Audit::new(sample, &compilation.table, most_states);
        check(&mut audit, &compilation, setup);
        Some(audit.faults).filter(|it| !it.is_empty())
    };
    let small = shrink(sample.clone(), |it| faults(it).is_some());
    let (faults, pack) = (faults(&small).unwrap_or_default(), Context::of(seed, &small));
    println!("WRONG ({}) {faults:?} in {}", setup.name, pack.0);
}

fn audit(seed: u64, sample: &Sample, most_states: usize, tally: &mut Tally) {
    let context = Context::of(seed, sample);
    let Some(compilation) = compiled(sample) else {
        return;
    };
    let t0 = std::time::Instant::now(); let v = env::var("V").is_ok(); if v { eprintln!("{}", context.0); } // SCRATCH
    let mut audit = Audit::new(sample, &compilation.table, most_states);
    if v || t0.elapsed().as_secs() > 0 { eprintln!("SLOW {seed} oracle {:?}", t0.elapsed()); } // SCRATCH
    tally.packs += 1;
    tally.covered += usize::from(audit.covers(&audit.survey));
    let mut is_hard = false;
    for (nth, setup) in setups().iter().enumerate() {
        // A pack that uses up every budget takes its turn at a quarter of the setups.
        if is_hard && nth as u64 % 4 != seed % 4 {
            continue;
        }
        let t0 = std::time::Instant::now(); // SCRATCH
        let proofs = check(&mut audit, &compilation, setup);
        if v || t0.elapsed().as_millis() > 300 { eprintln!("SLOW {seed} {} {:?}", setup.name, t0.elapsed()); } // SCRATCH
        if nth == 0 {
            tally.verdicts += audit.verdicts;
            tally.unknown += audit.unknown.len();
            for finding in proofs.findings {
                *tally.findings.entry(finding.code.as_str()).or_default() += 1;
            }
            is_hard = !audit.unknown.is_empty();
            if is_hard {
                println!("UNKNOWN {:?} in {}", audit.unknown, context.0);
            }
        }
        if !audit.faults.is_empty() {
            tally.wrong += 1;
            return report(seed, sample, setup, most_states);
        }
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

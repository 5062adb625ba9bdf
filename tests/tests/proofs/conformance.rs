//! The conformance data's verdicts and proof findings.

use std::fs;

use oqf::Pack;
use oqf::table::{SymbolKind, Table};
use oqf_build::pipeline::{self, Compilation, Options};
use oqf_build::prove::QuestProof;
use oqf_tests::conformance::{cases, path};
use serde_json::{Value, json};

use crate::{check_endings, compile, proof_findings, proofs, unproved};

/// The reference lets the game set every flag, also those that the pack sets.
fn compile_as_the_reference(source: &str) -> Compilation {
    let table = unproved(source, "").table;
    let t = Table::read(&table).unwrap();
    let flags = t.symbols_of(SymbolKind::Flag).map(|it| t.word(t.symbols.name.at(it)));
    compile(source, &format!("[game]\nflags = {:?}", Vec::from_iter(flags)))
}

fn verdicts(proof: &QuestProof) -> (String, Value) {
    let steps = proof.steps.iter().map(|it| {
        (
            it.id.clone(),
            json!({"unlocks": it.unlocks, "completes": it.completes}),
        )
    });
    let outcomes = proof.outcomes.iter().map(|it| {
        (
            it.name.clone(),
            json!({"reachable": it.reachable, "needs_var": it.needs_var}),
        )
    });
    let (steps, outcomes): (Value, Value) = (steps.collect(), outcomes.collect());
    (
        proof.id.clone(),
        json!({"offered": proof.offered, "steps": steps, "outcomes": outcomes, "softlock": proof.softlock.verdict}),
    )
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn every_verdict_is_right_and_every_playthrough_does_what_it_claims() {
    let mut faults = Vec::new();
    for case in cases("proofs.jsonl") {
        let compilation = compile_as_the_reference(case["source"].as_str().unwrap());
        let pack = Pack::load(compilation.table.clone()).unwrap();
        for proof in proofs(&compilation, true) {
            let (id, found) = verdicts(&proof);
            if found != case["quests"][&id] {
                faults.push(format!(
                    "{} {id}:\n  found {found}\n  right {}",
                    case["name"], case["quests"][&id]
                ));
            }
            faults.extend(
                check_endings(pack, &proof)
                    .err()
                    .map(|fault| format!("{}: {fault}", case["name"])),
            );
        }
    }
    assert!(
        faults.is_empty(),
        "{} faults\n{}",
        faults.len(),
        faults.join("\n")
    );
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn each_case_has_exactly_its_findings() {
    let mut faults = Vec::new();
    let files: Vec<_> = fs::read_dir(path("conformance/cases"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(!files.is_empty());
    for file in files {
        let source = fs::read_to_string(&file).unwrap();
        let expectation = source
            .lines()
            .find_map(|line| line.strip_prefix("# expect: "))
            .unwrap();
        let mut expected: Vec<&str> = expectation
            .split(", ")
            .filter(|&it| it != "clean")
            .collect();
        expected.sort_unstable();
        let found = proof_findings(&compile_as_the_reference(&source));
        if found != expected {
            faults.push(format!(
                "{}: found {found:?}, not {expected:?}",
                file.display()
            ));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn the_examples_and_the_real_campaign_are_clean() {
    for pack in [
        "examples/templates",
        "examples/harbormasters-ledger.oqf",
        "examples/minimal.oqf",
        "conformance/real-campaign",
    ] {
        let compilation = pipeline::compile(&[path(pack)], &Options::default()).unwrap();
        // The chest can be opened by day, and the step then finishes at nightfall.
        let remembered = pack.contains("ledger").then_some("remembered-objective harbormasters_ledger#steal");
        assert_eq!(proof_findings(&compilation), remembered.as_slice(), "{pack}");
        assert_eq!(compilation.findings.len(), remembered.iter().len(), "{pack}");
        assert!(
            proofs(&compilation, false)
                .iter()
                .all(|proof| proof.outcomes.iter().all(|it| it.reachable == Some(true))),
            "{pack}"
        );
    }
}

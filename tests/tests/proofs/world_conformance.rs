//! The conformance data about the world, real games and known faults. Conversations are left out.

use std::fs;
use std::path::{Path, PathBuf};

use oqf::table::Table;
use oqf_build::Code;
use oqf_build::pipeline::{self, Compilation, Options};
use oqf_build::prove::{QuestProof, Request, Wanted};
use oqf_tests::conformance::{cases, path};
use serde_json::{Value, json};

use crate::exhaustive::holds;
use crate::{proof_findings, proofs, replay};

fn is_conversation(file: &str) -> bool {
    file.ends_with(".yarn") || file.ends_with(".oqd")
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries = Vec::from_iter(fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()));
    entries.sort();
    entries
}

fn validate(folder: PathBuf) -> Compilation {
    pipeline::compile(&[folder], &Options::default()).unwrap()
}

fn unsettled(compilation: &Compilation) -> Vec<&str> {
    let findings = compilation.findings.iter();
    let unsettled = findings.filter(|it| matches!(it.code, Code::ProofIncomplete | Code::ProverFault));
    unsettled.map(|it| &*it.message).collect()
}

#[track_caller]
fn assert_none(faults: &[String], checked: usize, at_least: usize) {
    assert!(faults.is_empty(), "{} faults\n{}", faults.len(), faults.join("\n"));
    assert!(checked >= at_least, "only {checked} cases");
}

fn verdicts(proof: &QuestProof) -> Value {
    let steps = proof.steps.iter().map(|it| (&it.id, json!({"unlocks": it.unlocks, "completes": it.completes})));
    let outcomes = proof.outcomes.iter().map(|it| (&it.name, json!({"reachable": it.reachable})));
    let (steps, outcomes): (Value, Value) = (steps.collect(), outcomes.collect());
    let mut all = json!({"offered": proof.offered, "steps": steps, "outcomes": outcomes, "softlock": proof.softlock.verdict});
    if let Some(missable) = &proof.missable {
        all["missable"] = json!(missable.verdict);
    }
    all
}

fn faults_in(case: &Value, compilation: &Compilation) -> Vec<String> {
    let (mut faults, t) = (Vec::new(), Table::read(&compilation.table).unwrap());
    let request = Request { wanted: Wanted::Playthroughs, ..Request::default() };
    let mut quests = serde_json::Map::new();
    let each = &mut |proof: QuestProof| {
        faults.extend(replay::check(compilation, &proof).err());
        quests.insert(proof.id.clone(), verdicts(&proof));
    };
    let claims = compilation.prove(&request, each).unwrap().claims;
    for (id, right) in case["quests"].as_object().unwrap() {
        let found = quests.get(id).unwrap_or(&Value::Null);
        faults.extend((found != right).then(|| format!("{id}:\n  found {found}\n  right {right}")));
    }
    let broken = Value::from_iter(claims.iter().map(|it| (&it.id, it.is_broken)));
    if broken != case["claims"] {
        faults.push(format!("the claims are {broken}, not {}", case["claims"]));
    }
    for (row, claim) in (0..).zip(&claims).filter(|it| it.1.playthrough.is_some()) {
        let held = replay::play(compilation, claim.playthrough.as_ref()).map(|game| holds(&t, &game, t.claims.when.at(row)));
        faults.extend((held != Ok(true)).then(|| format!("the play of {}: {held:?}", claim.id)));
    }
    faults.extend(unsettled(compilation).into_iter().map(str::to_owned));
    faults
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn every_verdict_about_a_world_is_right() {
    let (mut faults, mut checked) = (Vec::new(), 0);
    for case in cases("world.jsonl") {
        let files = case["files"].as_object().unwrap().iter();
        let files = Vec::from_iter(files.map(|(name, text)| (&**name, text.as_str().unwrap())));
        if !files.iter().any(|it| is_conversation(it.0)) {
            let found = faults_in(&case, &pipeline::compile_files(&files, &Options::default()));
            faults.extend(found.iter().map(|fault| format!("{} {fault}", case["name"])));
            checked += 1;
        }
    }
    assert_none(&faults, checked, 100);
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn each_reported_bug_is_found_and_its_fix_is_clean() {
    let (mut faults, mut checked) = (Vec::new(), 0);
    for folder in entries(&path("conformance/bugs")) {
        let sides = ["fixed", "broken"].map(|side| folder.join(side));
        let mut files = sides.iter().filter(|it| it.exists()).flat_map(|it| entries(it));
        if files.any(|it| is_conversation(&it.to_string_lossy())) {
            continue;
        }
        checked += 1;
        let case: Value = serde_json::from_str(&fs::read_to_string(folder.join("case.json")).unwrap()).unwrap();
        let (codes, [fixed, broken]) = (case["any_of"].as_array().unwrap(), sides);
        let mut fault = |what: &str| faults.push(format!("{}: {what}", folder.display()));
        validate(fixed).findings.iter().for_each(|it| fault(&format!("the fix has {}", it.message)));
        // With no code, only a comparison of versions can find it.
        if !codes.is_empty() {
            let broken = validate(broken);
            unsettled(&broken).into_iter().for_each(&mut fault);
            if !broken.findings.iter().any(|it| codes.contains(&it.code.as_str().into())) {
                fault(&format!("none of {codes:?} is in {:?}", proof_findings(&broken)));
            }
        }
    }
    assert_none(&faults, checked, 30);
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn nothing_is_unknown_in_a_real_story_campaign() {
    let compilation = validate(path("conformance/story-campaign"));
    assert_eq!(unsettled(&compilation), [""; 0]);
    assert_eq!(compilation.unproved, 0);
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn the_packs_that_were_once_too_hard_are_settled() {
    let (mut faults, folders) = (Vec::new(), entries(&path("faults/unknown")));
    for folder in &folders {
        let compilation = validate(folder.clone());
        let replays = proofs(&compilation, true).into_iter().filter_map(|it| replay::check(&compilation, &it).err());
        let found = replays.chain(unsettled(&compilation).into_iter().map(str::to_owned));
        faults.extend(found.map(|fault| format!("{}: {fault}", folder.display())));
    }
    assert_none(&faults, folders.len(), 5);
    let rivals = validate(path("faults/unknown/needs-two-rivals"));
    assert!(rivals.findings.iter().any(|it| it.code == Code::QuestNeverOffered));
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn the_known_faults_of_proofs_are_mended() {
    crate::blame::assert_proving_fails(&validate(path("faults/packs/prove-exits-0")), "peace");
    crate::blame::assert_softlock_blames(&validate(path("faults/packs/bounty-blames-wrong-step")), "hunt", "claim");
}

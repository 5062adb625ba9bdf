//! The prover, through the one compiler.

mod arbitrary;
mod audit;
mod blame;
mod campaigns;
mod conformance;
mod exhaustive;
mod genres;
mod patches;
mod properties;
mod replay;
mod reports;
mod rewind;
mod seeds;
mod semantics;
mod shapes;
mod shrink;
mod stranded;
mod world_conformance;

use oqf::{Pack, Runtime, playthrough::Line};

use oqf_build::pipeline::{Compilation, Options, compile_files};
use oqf_build::prove::{QuestProof, Request, Tuning, Wanted};

/// Compiles one file, with the text of an `oqf.toml` if that is not empty.
fn compile(source: &str, settings: &str) -> Compilation {
    let files = [("pack.oqf", source), ("oqf.toml", settings)];
    compile_files(
        &files[..if settings.is_empty() { 1 } else { 2 }],
        &Options::default(),
    )
}

/// Likewise, with no proofs.
fn unproved(source: &str, settings: &str) -> Compilation {
    let options = Options {
        skip_proofs: true,
        ..Options::default()
    };
    compile_files(&[("pack.oqf", source), ("oqf.toml", settings)], &options)
}

fn proofs(compilation: &Compilation, playthroughs: bool) -> Vec<QuestProof> {
    tuned_proofs(compilation, playthroughs, Tuning::default())
}

fn tuned_proofs(compilation: &Compilation, playthroughs: bool, tuning: Tuning) -> Vec<QuestProof> {
    let wanted = if playthroughs {
        Wanted::Playthroughs
    } else {
        Wanted::Verdicts
    };
    let (request, mut proofs) = (
        Request {
            wanted,
            tuning,
            ..Request::default()
        },
        Vec::new(),
    );
    let findings = compilation
        .prove(&request, &mut |proof| proofs.push(proof))
        .unwrap()
        .findings;
    let fault = findings
        .iter()
        .find(|it| it.code == oqf_build::Code::ProverFault);
    assert_eq!(fault, None);
    proofs
}

/// Each proof finding as its code, and `quest` or `quest#step`, sorted.
fn proof_findings(compilation: &Compilation) -> Vec<String> {
    let findings = compilation.findings.iter().filter(|it| it.code.is_proof());
    let mut findings: Vec<String> = findings
        .map(|it| {
            let step = it
                .step
                .as_ref()
                .map_or(String::new(), |step| format!("#{}", step.value));
            format!(
                "{} {}{step}",
                it.code.as_str(),
                it.quest.as_ref().map_or("", |quest| quest)
            )
        })
        .collect();
    findings.sort();
    findings
}

/// Plays lines as `oqf play` does, from their text.
fn play<'l>(pack: &'static Pack, lines: impl IntoIterator<Item = &'l Line>) -> Runtime {
    let mut game = Runtime::at_epoch(pack);
    for line in lines {
        let read = Line::parse(&line.to_string())
            .expect("a line reads back")
            .expect("it is not blank");
        game.play(&read).expect("the line plays");
    }
    game
}

/// Each ending's playthrough reaches it, and does not without any one of its lines.
fn check_endings(pack: &'static Pack, proof: &QuestProof) -> Result<(), String> {
    let quest = pack.find(&proof.id).expect("the quest is in the table");
    for outcome in proof
        .outcomes
        .iter()
        .filter(|outcome| outcome.reachable == Some(true))
    {
        let id = pack
            .find_outcome(quest, &outcome.name)
            .expect("the outcome is in the table");
        let lines = outcome
            .playthrough
            .as_ref()
            .ok_or("an ending has no playthrough")?;
        let shown = || {
            format!(
                "{}.{}: {:?}",
                proof.id,
                outcome.name,
                lines.iter().map(Line::to_string).collect::<Vec<_>>()
            )
        };
        if !play(pack, lines).reached(id) {
            return Err(format!("does not reach {}", shown()));
        }
        let is_needless =
            |&nth: &usize| play(pack, lines[..nth].iter().chain(&lines[nth + 1..])).reached(id);
        if let Some(nth) = (0..lines.len()).find(is_needless) {
            return Err(format!("line {nth} is needless in {}", shown()));
        }
    }
    Ok(())
}

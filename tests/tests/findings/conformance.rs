//! Agreement with the reference validator.

use oqf_build::code::Code;
use oqf_build::finding::Finding;
use oqf_build::pipeline::{self, Options};
use oqf_tests::conformance;

/// The reference has no proofs, and knows nothing of the world or of `status-as-boolean`.
fn is_structural(finding: &&Finding) -> bool {
    !finding.code.is_proof()
        && !(Code::StatusAsBoolean..=Code::UnknownPlaceholder).contains(&finding.code)
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn structural_findings_agree() {
    let mut wrong = Vec::new();
    for case in conformance::cases("findings.jsonl") {
        let files = case["files"].as_object().unwrap().iter();
        let files: Vec<_> = files
            .map(|(name, text)| (name.as_str(), text.as_str().unwrap()))
            .collect();
        let options = Options {
            strict: case["strict"] == true,
            skip_proofs: true,
            ..Options::default()
        };
        let findings = pipeline::compile_files(&files, &options).findings;
        let ours = findings.iter().filter(is_structural).map(|finding| {
            let [quest, step] =
                [&finding.quest, &finding.step].map(|id| id.as_ref().map_or("", |id| id));
            [finding.level.as_str(), finding.code.as_str(), quest, step].join(" ")
        });
        let theirs = case["findings"].as_array().unwrap().iter().map(|finding| {
            ["level", "code", "quest", "step"]
                .map(|key| finding[key].as_str().unwrap_or(""))
                .join(" ")
        });
        let (mut ours, mut theirs): (Vec<_>, Vec<_>) = (ours.collect(), theirs.collect());
        ours.sort();
        theirs.sort();
        if ours != theirs {
            wrong.push(format!(
                "{}:\n  ours   {ours:?}\n  theirs {theirs:?}",
                case["name"]
            ));
        }
        assert!(
            findings
                .iter()
                .all(|finding| finding.help.is_some() && finding.place().is_some())
        );
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn broken_examples_give_their_findings() {
    let table =
        std::fs::read_to_string(conformance::path("conformance/broken-examples.tsv")).unwrap();
    let rows: Vec<_> = table
        .lines()
        .skip(1)
        .filter_map(|row| row.split_once('\t'))
        .collect();
    assert!(!rows.is_empty());
    let ours = rows.iter().map(|&(file, _)| {
        let path = conformance::path("examples/broken").join(file);
        let findings = pipeline::compile(&[path], &Options::default())
            .unwrap()
            .findings;
        let names = findings
            .iter()
            .map(|it| format!("{} {}", it.level.as_str(), it.code.as_str()));
        (file, names.collect::<Vec<_>>().join(", "))
    });
    let wrong: Vec<_> = ours
        .zip(&rows)
        .filter(|(ours, theirs)| ours.1 != theirs.1)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn the_other_examples_are_clean() {
    let packs = [
        "examples/templates",
        "examples/minimal.oqf",
        "examples/minimal.json",
        "conformance/real-campaign",
    ];
    let ledger = ["oqf", "json", "oqd", "dialogue.json"]
        .map(|end| format!("examples/harbormasters-ledger.{end}"));
    let packs = packs
        .map(|path| vec![path.to_owned()])
        .into_iter()
        .chain([ledger.to_vec()]);
    for pack in packs {
        let paths: Vec<_> = pack.iter().map(|path| conformance::path(path)).collect();
        let findings = pipeline::compile(&paths, &Options::default())
            .unwrap()
            .findings;
        let codes = Vec::from_iter(findings.iter().map(|it| it.code.as_str()));
        // The ledger's chest can be opened by day, and counts once night falls.
        let expected = Vec::from_iter((pack == ledger).then_some("remembered-objective"));
        assert_eq!(codes, expected, "{pack:?}");
    }
}

mod arbitrary;
mod world;

use std::path::Path;

use oqf_build::model::Document;
use oqf_build::read::{self, Content, Spelling};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::Spelt;
use Spelling::{Compact, Json, Outline};

fn read(text: &str) -> (Document, Spelling) {
    let name = if text.starts_with('{') {
        "t.json"
    } else {
        "t.oqf"
    };
    match read::file(Path::new(name), text, 0) {
        (Content::Quests(document, spelling), findings) if findings.is_empty() => {
            (document, spelling)
        }
        (_, findings) => panic!("{findings:?} in\n{text}"),
    }
}

fn try_convert(text: &str, target: Spelling) -> Spelt<String> {
    let (document, source) = read(text);
    super::quests(&document, target, text, source)
}

#[track_caller]
fn convert(text: &str, target: Spelling) -> String {
    try_convert(text, target).unwrap()
}

#[test]
fn awkward_documents_survive_every_spelling() {
    let config = Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    };
    let compact_ones = std::cell::Cell::new(0);
    let result = TestRunner::new(config).run(&arbitrary::document(), |document| {
        let json = super::quest_json::document(&document);
        prop_assert_eq!(&read(&json).0, &document);
        let outline = convert(&json, Outline);
        prop_assert_eq!(&convert(&outline, Json), &json);
        prop_assert_eq!(&convert(&outline, Outline), &outline);
        match try_convert(&json, Compact) {
            Ok(compact) => {
                compact_ones.set(compact_ones.get() + usize::from(!document.quests.is_empty()));
                prop_assert_eq!(&convert(&convert(&compact, Json), Compact), &compact);
                prop_assert_eq!(&convert(&convert(&compact, Outline), Compact), &compact);
            }
            // The writer itself must know what it cannot spell, without the proofreader.
            Err(refusal) => prop_assert!(!refusal.what.contains("not read back"), "{refusal:?}"),
        }
        Ok(())
    });
    result.unwrap();
    assert!(compact_ones.get() > 50, "{}", compact_ones.get());
}

#[test]
fn conditions_take_their_canonical_spelling() {
    for (written, canonical) in [
        ("step.a==\"done\" AND (flag.b == true)", "step.a and flag.b"),
        (
            "(flag.a and flag.b) or (not (var.n > +2.50))",
            "flag.a and flag.b or not var.n > 2.5",
        ),
        (
            "(flag.a and flag.b) and (flag.c or flag.d)",
            "(flag.a and flag.b) and (flag.c or flag.d)",
        ),
        ("param.n in [1,\"a\\\\\"]", "$n in [1, \"a\\\\\"]"),
        ("step.a == true", "step.a == true"),
        ("var.n < 0.0000001", "var.n < 0.0000001"),
    ] {
        let outline = convert(&format!("s  unlock: {written}"), Outline);
        assert!(
            outline.ends_with(&format!("unlock: {canonical}\n")),
            "{outline}"
        );
    }
}

#[test]
fn durations_lose_their_zeros() {
    for (written, canonical) in [
        ("P0W01DT0H", "P1D"),
        ("P0DT090M0S", "PT90M"),
        ("P0D", "P0D"),
        ("day", "day"),
    ] {
        assert_eq!(super::duration(written), canonical);
    }
}

#[test]
fn compact_refuses_what_it_would_change() {
    for (outline, at) in [
        ("reward r  gives: event e  payload: {n = \"5\"}", "r  gives"),
        ("s  x-a.b: \"true\"", "x-a.b"),
        ("s  x-a.b: {}", "x-a.b"),
        ("s  actors: \"a|b\"", "\"a|b\""),
        ("s  outcome: \"!won\"", "\"!won\""),
        ("s  journal: \"\"", "\"\""),
        ("s  rewards: missing", "missing"),
        (
            "actor a  name: \"A\"\nactor a  name: \"B\"",
            "a  name: \"B\"",
        ),
    ] {
        let refusal = try_convert(outline, Compact).unwrap_err();
        assert!(
            outline[refusal.span.start as usize..].starts_with(at),
            "{outline}"
        );
    }
}

#[test]
fn a_bare_var_has_only_a_json_spelling() {
    let json = r#"{"oqf": 1, "quests": [{"id": "q", "version": 1, "title": "Q", "steps": [],
        "unlock": {"var": "flag.a"}}]}"#;
    for target in [Compact, Outline] {
        assert!(
            try_convert(json, target)
                .unwrap_err()
                .what
                .contains("bare `var`")
        );
    }
}

#[test]
fn comments_stay_with_what_they_describe() {
    let untidy = "\
# The whole file.

# About a.
a start step outcome: won # beside a
 # Why this title.
 title: \"A\" # beside the title
 # Last in a.
# About the reward.
reward r gives: xp xp
b unlock: step.a # first half
  or flag.x # second half
# The end.
";
    let tidy = "\
# The whole file.

quest t
    version: 1

# About the reward.
reward r  gives: xp xp

# About a.
a  start step  # beside a
    # Why this title.
    title: \"A\"  # beside the title
    outcome: won
    # Last in a.

b  # first half
    unlock: step.a or flag.x  # second half

# The end.
";
    assert_eq!(convert(untidy, Outline), tidy);
    assert_eq!(convert(tidy, Outline), tidy);
    assert_eq!(convert(&untidy.replace('\n', "\r\n"), Outline), tidy);
    assert_eq!(convert(tidy, Compact).matches("# ").count(), 10);
}

#[test]
fn comments_of_a_compact_file_come_back_through_an_outline() {
    let compact = "# Banner\nOQF1\n# Cast\nA\tbob\n# Quest\nQ\tq\t1\t\t\t\tQ\n# Ext\nX\ta\tb\t1\n\
                   # Step\nS\ts\t\t\t\t\t\t\t\t\t\t0\tS\n# End\n";
    assert_eq!(convert(compact, Compact), compact);
    assert_eq!(convert(&convert(compact, Outline), Compact), compact);
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn conformance_forms() {
    for case in oqf_tests::conformance::cases("forms.jsonl") {
        let [name, compact, json, untidy] =
            ["name", "compact", "json", "untidy_json"].map(|key| case[key].as_str().unwrap());
        assert_eq!(convert(compact, Json), json, "{name}");
        assert_eq!(convert(json, Compact), compact, "{name}");
        assert_eq!(convert(untidy, Compact), compact, "{name}");
        assert_eq!(
            convert(&convert(compact, Outline), Compact),
            compact,
            "{name}"
        );
        assert_eq!(convert(&convert(json, Outline), Json), json, "{name}");
    }
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn conformance_examples() {
    let folders = [
        "examples",
        "examples/templates",
        "conformance/cases",
        "conformance/real-campaign",
    ];
    let files = folders
        .iter()
        .flat_map(|folder| oqf_tests::conformance::path(folder).read_dir().unwrap());
    let files = files.map(|entry| entry.unwrap().path());
    let mut count = 0;
    for path in files.filter(|path| path.extension().is_some_and(|e| e == "oqf")) {
        let text = std::fs::read_to_string(&path).unwrap();
        let compact = convert(&text, Compact);
        if path.components().any(|part| part.as_os_str() == "examples") {
            assert_eq!(compact, text, "{path:?}");
            assert_eq!(convert(&convert(&text, Json), Compact), text, "{path:?}");
        }
        assert_eq!(
            convert(&convert(&text, Outline), Compact),
            compact,
            "{path:?}"
        );
        if let Ok(json) = std::fs::read_to_string(path.with_extension("json")) {
            assert_eq!(convert(&text, Json), json, "{path:?}");
            assert_eq!(convert(&json, Compact), text, "{path:?}");
        }
        count += 1;
    }
    assert!(count > 50);
}

#[test]
fn former_ids_of_flags_and_outcomes_survive_every_spelling() {
    let outline = convert(
        "flag met  was: seen, \"a=b\"\ns  outcome: won  outcome-was: done",
        Outline,
    );
    assert!(
        outline.starts_with("flag met  was: seen, \"a=b\"\n"),
        "{outline}"
    );
    for target in [Compact, Json] {
        assert_eq!(convert(&convert(&outline, target), Outline), outline);
        let refusal = try_convert("flag met  was: seen", target).unwrap_err();
        assert!(
            refusal.what.contains("`flag met  was: seen`"),
            "{refusal:?}"
        );
    }
}

#[test]
fn json_keeps_the_name_of_its_schema() {
    let tidy = convert(
        r#"{"oqf": 1, "quests": [], "$schema": "../oqf.json"}"#,
        Json,
    );
    assert!(
        tidy.starts_with("{\n  \"$schema\": \"../oqf.json\",\n  \"oqf\": 1,"),
        "{tidy}"
    );
    assert_eq!(convert(&tidy, Json), tidy);
}

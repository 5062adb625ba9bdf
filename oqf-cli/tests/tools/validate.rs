//! What scripts that call `oqf validate` rely on.

use serde_json::Value;

use crate::{Folder, LAMP, assert_has};

#[test]
fn exit_codes_tell_a_bad_pack_from_a_bad_call() {
    let folder = Folder::with(&[
        ("good/lamp.oqf", LAMP),
        (
            "warned.oqf",
            "idle  complete: kill rat\nend  complete: kill cat  outcome: won",
        ),
        ("broken.oqf", "a  unlock: step.b  outcome: won"),
        ("empty/notes.txt", ""),
    ]);
    assert_eq!(folder.oqf("validate good", 0).out, "0 errors, 0 warnings\n");
    assert_has(
        &folder.oqf("validate --strict warned.oqf", 0).out,
        "0 errors, 1 warnings",
    );
    assert_eq!(
        folder.oqf("validate good broken.oqf", 1).err,
        "oqf: note: 1 quest was not proved, because of the errors above\n"
    );
    assert_has(&folder.oqf("validate empty", 1).err, "oqf: no quest");
    for call in [
        "validate",
        "validate gone",
        "validate empty/notes.txt",
        "validate good --nope",
        "nope",
    ] {
        let run = folder.oqf(call, 2);
        assert!(
            run.out.is_empty() && run.err.starts_with("oqf: "),
            "{run:?}"
        );
        assert_has(&run.err, "\n\nUsage: ");
    }
}

#[test]
fn json_keys_come_in_the_references_order() {
    let folder = Folder::with(&[
        ("a.oqf", "OQF1\nQ\tq\tone"),
        ("b.oqf", "a  unlock: step.b  outcome: won"),
    ]);
    let report: Value = serde_json::from_str(&folder.oqf("validate . --json", 1).out).unwrap();
    let keys = |value: &Value| Vec::from_iter(value.as_object().unwrap().keys().cloned()).join(" ");
    assert_eq!(keys(&report), "findings ok");
    assert_eq!(
        keys(&report["findings"][0]),
        "file level code message path line column"
    );
    assert_eq!(
        keys(&report["findings"][1]),
        "level code message quest step file line column"
    );
}

#[test]
fn no_report_holds_a_control_character_of_an_authors() {
    let id = r"\u{1b}[2J\u{9b}2J\u{202e}";
    let quest = format!(
        "quest \"q{id}\"\n\"a{id}\"  complete: kill rat\nend  complete: kill cat  outcome: \"o{id}\""
    );
    let folder = Folder::with(&[("new/q.oqf", &quest), ("old/q.oqf", "end  outcome: won")]);
    let formats = ["rich", "short", "json", "github"];
    let calls = formats.iter().flat_map(|format| {
        ["validate new", "diff old new"].map(|call| format!("{call} --format {format}"))
    });
    for call in calls.chain(["prove new".to_owned(), "prove new --json".to_owned()]) {
        let printed = String::from_utf8(folder.command(&call).output().unwrap().stdout).unwrap();
        assert_has(&printed, "[2J");
        assert!(
            !printed.contains(['\u{1b}', '\u{9b}', '\u{202e}']),
            "{call}: {printed:?}"
        );
    }
}

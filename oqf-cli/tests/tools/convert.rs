use std::process::Stdio;

use crate::{Folder, LAMP, assert_has};

#[test]
fn an_outline_goes_round_the_spellings() {
    let folder = Folder::with(&[("lamp.oqf", LAMP)]);
    folder.oqf("convert lamp.oqf --to oqf --out compact.oqf", 0);
    let run = folder.oqf("convert compact.oqf --to json --out lamp.json", 0);
    assert_has(&run.err, "comments");
    folder.oqf("convert lamp.json --to outline --out back.oqf", 0);
    assert_eq!(
        folder.oqf("convert back.oqf --to json", 0).out,
        folder.read("lamp.json")
    );
    assert_has(
        &folder.read("compact.oqf"),
        "# she only tells it once\nS\task_maren",
    );
}

#[test]
fn a_value_with_no_spelling_writes_nothing() {
    let folder = Folder::with(&[("a.oqf", "s\n  x-a.b: \"5\""), ("out.oqf", "kept")]);
    let run = folder.oqf("convert a.oqf --to oqf --out out.oqf", 1);
    assert_has(&run.err, "oqf: a.oqf:2:3: the string \"5\"");
    assert_eq!(folder.read("out.oqf"), "kept");
}

#[test]
fn the_source_is_not_overwritten_with_what_would_not_read() {
    let folder = Folder::with(&[("lamp.oqf", LAMP)]);
    folder.oqf("convert lamp.oqf --to md --out ./lamp.oqf", 2);
    folder.oqf("convert lamp.oqf --to json --out lamp.oqf", 2);
    assert_eq!(folder.read("lamp.oqf"), LAMP);
    folder.oqf("convert lamp.oqf --to oqf --out lamp.oqf", 0);
    assert!(folder.read("lamp.oqf").starts_with("OQF1\n"));
}

#[test]
fn failures_have_the_exit_codes_that_scripts_expect() {
    let folder = Folder::with(&[
        ("a.oqf", "s  titel: \"A\""),
        ("d.oqd", "OQD1\n"),
        ("a.txt", ""),
    ]);
    assert_has(&folder.oqf("convert a.oqf --to json", 1).err, "a.oqf:1:4");
    assert_has(&folder.oqf("convert gone.oqf --to json", 1).err, "gone.oqf");
    for words in [
        "a.txt --to json",
        "d.oqd --to outline",
        "a.oqf --to yaml",
        "a.oqf",
    ] {
        assert_has(
            &folder.oqf(&format!("convert {words}"), 2).err,
            "\n\nUsage:",
        );
    }
}

#[test]
fn markdown_keeps_text_as_text() {
    let outline = "s  title: \"<b>*A*\"  journal: \"1. one\\n# two\"  unlock: var.x == \"`\"";
    let out = Folder::with(&[("a.oqf", outline)])
        .oqf("convert a.oqf --to md", 0)
        .out;
    assert_has(&out, "## 1. \\<b\\>\\*A\\*\n\n1\\. one<br>\\# two\n");
    assert_has(&out, "- unlock: `` var.x == \"`\" ``\n");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let steps: String = (0..3000).map(|n| format!("s{n}\n")).collect();
    let folder = Folder::with(&[("a.oqf", &steps)]);
    let mut command = folder.command("convert a.oqf --to json");
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[test]
fn the_last_target_counts_and_a_wrong_one_is_told_the_right_ones() {
    let folder = Folder::with(&[("q.oqf", "a\n")]);
    let run = folder.oqf("convert q.oqf --to json --to ink", 2);
    assert_has(&run.err, "oqf: quests convert to oqf, json, outline or md");
}

use oqf_build::pipeline::Compilation;
use oqf_build::report::Reporter;

use crate::check;

fn rich(compilation: &Compilation) -> String {
    Reporter::new(&compilation.sources).rich(&compilation.findings[0], false)
}

fn short(compilation: &Compilation) -> Vec<String> {
    let reporter = Reporter::new(&compilation.sources);
    compilation
        .findings
        .iter()
        .map(|finding| reporter.one_line(finding))
        .collect()
}

#[test]
fn the_rich_form_shows_both_places() {
    let files = [
        ("a.oqf", "quest tea\nend  outcome: won"),
        ("b/é.oqf", "\r\nquest tea\r\nstop  outcome: won\r\n"),
    ];
    let expected = "\
error[duplicate-quest-id]: the quest id \"tea\" is already taken
 --> b/é.oqf:2:7
  |
2 | quest tea
  |       ^^^ declared again here
  |
 ::: a.oqf:1:7
  |
1 | quest tea
  |       --- first declared here
  |
  = help: rename one of them, or remove the copy";
    assert_eq!(rich(&check(&files)), expected);
}

#[test]
fn a_long_line_is_cut_and_keeps_its_column() {
    let title = "é".repeat(50_000);
    let text = rich(&check(&[(
        "q.oqf",
        &format!("a  title: \"{title}\"  unlock: step.b  outcome: won"),
    )]));
    assert!(
        text.contains("q.oqf:1:50028\n") && text.contains("step.b") && text.len() < 1000,
        "{text}"
    );
}

#[test]
fn a_second_place_may_lie_far_along_an_earlier_line() {
    let title = "long ".repeat(200);
    let quest = format!("a  title: \"{title}\"  outcome: won\nb  outcome: won");
    let text = rich(&check(&[("q.oqf", &quest)]));
    assert!(text.contains("q.oqf:2:13\n"), "{text}");
}

#[test]
fn the_one_line_form_gives_each_kind_of_location() {
    let compilation = check(&[
        ("a.oqf", "OQF1\n\nZ"),
        ("b.json", r#"{"oqf": 1, "quests": [3]}"#),
        ("c.json", "{\n \"oqf\" 1"),
        ("d.oqf", "param n  type: number\nidle"),
    ]);
    assert_eq!(
        short(&compilation),
        [
            "a.oqf: error parse-error: `Z` is not a record type on line 3 (line 3)",
            "b.json: error parse-error: expected an object, found a number at quests[0] (quests[0])",
            "c.json: error parse-error: invalid JSON: expected `:`, found `1` on line 2, column 8",
            "d.oqf: warning unused-param: parameter \"n\" is never used (quest d)",
            "d.oqf: warning dead-end: step \"idle\" has no outcome, no rewards and nothing depends on it (quest d, step idle)",
        ]
    );
}

#[test]
fn control_characters_never_reach_the_reader() {
    let compilation = check(&[(
        "\x1b[2J.oqf",
        "OQF1\nQ¦q¦1\nS¦a\\ncargo::error=\x1b[31m\u{9b}\u{202e}¦¦¦¦¦¦¦¦¦¦¦A",
    )]);
    let is_unsafe = |letter: char| letter.is_control() || letter == '\u{202e}';
    assert!(!short(&compilation)[0].contains(is_unsafe));
    assert!(
        rich(&compilation)
            .lines()
            .all(|line| !line.contains(is_unsafe) && !line.starts_with("cargo"))
    );
}

#[test]
fn a_quest_in_two_files_is_listed_under_the_first() {
    let files = [
        ("a.oqf", "quest q\na  outcome: won"),
        ("b.oqf", "\nquest q\nb  outcome: won"),
    ];
    assert_eq!(
        short(&check(&files)),
        [
            "a.oqf: error duplicate-quest-id: the quest id \"q\" is already taken here, and declared again in b.oqf on line 2 (quest q)"
        ]
    );
}

//! What people and their programs really do to files. Each slip gets one finding, which names it.

use crate::reading::{COMPACT, JSON};
use crate::{assert_says, check, found};

const TALK: &str = "OQD1\nC¦inn¦¦hi\nN¦hi¦¦¦¦met;mood=2¦wave:far=true¦Hello, you.\n";

#[test]
fn a_fault_of_the_whole_file_is_one_error() {
    let conflict = "<<<<<<< HEAD\na  outcome: won\n=======\nb  outcome: won\n>>>>>>> other\n";
    for (name, text, says) in [
        ("q.oqf", conflict, "merge conflict"),
        ("q.json", &format!("{{\n{conflict}}}"), "merge conflict"),
        ("q.json", &format!("```json\n{JSON}```"), "code fence"),
        ("q.oqf", &format!("{{\\rtf1\\ansi {COMPACT}"), "rich text"),
        (
            "q.oqd",
            "version https://git-lfs.github.com/spec/v1\nsize 9\n",
            "LFS",
        ),
        (
            "q.oqf",
            &format!("\u{feff}\u{feff}{COMPACT}"),
            "second byte-order mark",
        ),
        ("q.oqf", JSON, "`.json`"),
        ("q.json", COMPACT, "`.oqf`"),
        ("q.oqf", TALK, "`.oqd`"),
        (
            "q.oqf",
            &format!("Act one\n\n{COMPACT}"),
            "only `#` comments",
        ),
        ("q.oqf", &COMPACT.replace("OQF1", "\"OQF1\""), "quoting"),
    ] {
        assert_says(&check(&[(name, text)]), says);
    }
}

#[test]
fn json_whose_key_is_in_capitals_is_not_passed_over() {
    let compilation = check(&[("q.json", &JSON.replacen("oqf", "OQF", 1))]);
    assert!(found(&compilation).contains(&"error parse-error \"OQF\"".to_owned()));
}

#[test]
fn a_missing_or_surplus_tab_is_one_error_that_names_the_column() {
    for (from, to, label) in [
        (
            "step.grind¦¦¦¦!sold",
            "step.grind¦¦¦!sold",
            "after TAB number 11",
        ),
        (
            "¦¦collect wheat $n and var.wind > 2",
            "¦collect wheat¦",
            "in the `activate` cell",
        ),
        ("¦0¦flag.met¦Flour", "¦0¦Flour", "in the `unlock` cell"),
    ] {
        let findings = check(&[("q.oqf", &COMPACT.replace(from, to))]).findings;
        assert_eq!(findings.len(), 1, "{findings:?}");
        assert!(findings[0].labels[0].text.contains(label), "{findings:?}");
    }
}

#[test]
fn a_lone_cr_hides_no_line() {
    for text in [
        COMPACT.replace("newer\n", "newer\r"),
        COMPACT.replace("S¦sell", "# note\rS¦sell"),
    ] {
        assert_says(&check(&[("q.oqf", &text)]), "lone CR");
    }
}

#[test]
fn a_spreadsheets_quotes_do_not_reach_the_player() {
    let speech = TALK.replace("Hello, you.", "\"Hello, you.\"");
    assert_eq!(check(&[("q.oqd", &speech)]).findings, []);
    let padded = speech.replace("OQD1", "OQD1¦¦¦");
    assert_says(&check(&[("q.oqd", &padded)]), "spreadsheet");
    let doubled = COMPACT.replace("Slowly", r#""Say ""when""""#);
    assert_says(&check(&[("q.oqf", &doubled)]), "spreadsheet");
}

#[test]
fn a_space_that_would_change_a_name_or_a_type_is_an_error() {
    for (name, text, from, to) in [
        ("q.oqf", COMPACT, "L¦mill", "L¦mill "),
        ("q.oqf", COMPACT, "¦coins¦", "¦coins\u{a0}¦"),
        ("q.oqf", COMPACT, "!sold|", "!sold |"),
        ("q.oqf", COMPACT, ";big", "; big"),
        ("q.oqf", COMPACT, "big=false", "big=false "),
        ("q.oqf", COMPACT, "oqf:hello", "oqf: hello"),
        ("q.json", JSON, "\"wheat\"", "\" wheat\""),
        ("q.oqd", TALK, "met;", "met; "),
        ("q.oqd", TALK, "mood=2", "mood= 2"),
        ("q.oqd", TALK, "wave:", "wave: "),
    ] {
        assert_says(
            &check(&[(name, &text.replace(from, to))]),
            "ends with a space",
        );
    }
    assert_eq!(
        check(&[("q.oqf", &COMPACT.replace("Sell", " Sell "))]).findings,
        []
    );
}

#[test]
fn a_constraint_that_does_not_limit_as_it_reads_is_reported() {
    let with = |constraint| check(&[("q.oqf", &COMPACT.replace("1..5", constraint))]);
    for constraint in ["1-5", "1...5", "1..five", "1,5..2", "5..1"] {
        assert_eq!(
            found(&with(constraint)),
            [format!("warning constraint-invalid {constraint}")]
        );
    }
    for constraint in ["..5", "-1.5..", "2..2"] {
        assert_eq!(with(constraint).findings, []);
    }
}

#[test]
fn a_goal_in_plain_english_is_told_its_spelling() {
    for (goal, says) in [
        ("talk to ines", "write `talk ines`"),
        ("collect bait or collect eel", "a step for each"),
        ("collect rare fish", "no spaces"),
        ("step.b == failed", "write `\"failed\"`"),
        ("player.gold > 5", "`var.player.gold`"),
        ("flag.n ≥ 3", "`>=`"),
        ("flag.n <> 3", "`!=`"),
    ] {
        let text = format!("a  complete: {goal}  outcome: won");
        assert_says(&check(&[("q.oqf", &text)]), says);
    }
}

#[test]
fn a_step_of_another_quest_is_told_its_path() {
    for path in ["step.dig", "step.first.dig"] {
        let text =
            format!("quest first\ndig  outcome: won\nquest next  unlock: {path}\ngo  outcome: won");
        let compilation = check(&[("q.oqf", &text)]);
        assert_says(&compilation, "one that is there: `go`");
        assert!(compilation.findings[0].notes[0].contains("`step.first#dig`"));
    }
}

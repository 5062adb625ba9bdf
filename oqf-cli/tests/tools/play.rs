use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::{Folder, assert_has};

const PACK: &str = r#"quest lamp  title: "Lamp Duty"
reward wages  gives: currency coins 30  outcome: safe
fill  start step  title: "Fill the lamp"  complete: collect oil 2  deadline: PT10M
watch  unlock: step.fill  complete: event ship.passed  outcome: safe
"#;

fn with_script(script: &str) -> Folder {
    Folder::with(&[("quests/lamp.oqf", PACK), ("a.play", script)])
}

fn events(out: &str) -> Vec<Value> {
    Vec::from_iter(out.lines().map(|line| serde_json::from_str(line).unwrap()))
}

#[test]
fn a_script_tells_its_events_and_ends_with_the_journal() {
    let folder = with_script("# a start\naccept lamp\n\ncollect oil  # one can\nwait PT1M\n");
    let run = folder.oqf("play quests --script a.play", 0);
    let expected = "\
> accept lamp
  lamp is offered
  lamp#fill is available
  lamp#fill is active
> collect oil
> wait PT1M

Lamp Duty (lamp)
  - Fill the lamp (fill), PT9M left  [collect oil] 1/2
";
    assert_eq!((&*run.out, &*run.err), (expected, ""));
}

#[test]
fn a_save_goes_on_where_play_ended() {
    let (first, second) = (
        "accept lamp\ncollect oil\n",
        "collect oil\nevent ship.passed\n",
    );
    let folder = with_script(&format!("{first}reload\n{second}"));
    let whole = folder.oqf("play quests --script a.play --json", 0).out;
    let outcome =
        json!({"name": "quest.lamp.outcome", "payload": {"name": "safe", "failed": false}});
    assert_eq!(events(&whole).last(), Some(&outcome));

    fs::write(folder.path("a.play"), first).unwrap();
    let before = folder.oqf("play quests --script a.play --json --save s.json", 0);
    fs::write(folder.path("a.play"), second).unwrap();
    let after = folder.oqf(
        "play quests --script a.play --json --load s.json --save s.json",
        0,
    );
    assert_eq!(before.out + &after.out, whole);
    assert_has(&folder.read("s.json"), "\"status\": \"closed\"");
}

#[test]
fn a_load_says_what_a_patch_changed() {
    let folder = with_script("accept lamp\n");
    folder.oqf("play quests --script a.play --save s.json", 0);
    let patch = PACK.replace("watch  unlock", "guard  was: watch  unlock");
    fs::write(folder.path("quests/lamp.oqf"), patch).unwrap();
    let run = folder.oqf("play quests --load s.json", 0);
    assert_has(&run.err, "step lamp#watch is now guard");
}

#[test]
fn a_bad_script_or_save_plays_nothing_and_loses_nothing() {
    let folder = with_script("accept lamp\r\ncollect oil two\r\nwait\r\n");
    fs::write(folder.path("s.json"), "{\"version\": 9}").unwrap();
    let run = folder.oqf("play quests --script a.play --save s.json", 1);
    assert_has(
        &run.err,
        "a.play:2:13: found `two`; expected a whole number",
    );
    assert_has(&run.err, "a.play:3:5: the line ends early");
    assert_eq!(run.out, "");
    let run = folder.oqf("play quests --load s.json --save s.json", 1);
    assert_has(&run.err, "cannot load s.json: the save has format 9");
    assert_eq!(folder.read("s.json"), "{\"version\": 9}");
    folder.oqf("play quests --save quests/lamp.oqf", 2);
    assert_eq!(folder.read("quests/lamp.oqf"), PACK);
}

#[test]
fn a_line_that_comes_to_nothing_says_why() {
    let folder = with_script("accept lmap\ndecline lamp\ncollect oli\ncollect oli\n");
    let run = folder.oqf("play quests --script a.play --json", 0);
    assert_has(
        &run.err,
        "a.play:1: the pack names no quest `lmap`; did you mean `lamp`?",
    );
    assert_has(&run.err, "a.play:2: lamp is unseen");
    assert_eq!((&*run.out, run.err.matches("`oli`").count()), ("", 1));
}

#[test]
fn only_errors_of_structure_stop_play() {
    let folder = with_script("accept lamp\n");
    fs::write(folder.path("quests/oqf.toml"), "[game]\nitems = []").unwrap();
    folder.oqf("validate quests", 1);
    folder.oqf("play quests --script a.play", 0);
    fs::write(
        folder.path("quests/lamp.oqf"),
        PACK.replace("step.fill", "step.fil"),
    )
    .unwrap();
    let run = folder.oqf("play quests --script a.play", 1);
    assert_has(&run.err, "quests/lamp.oqf:4:");
}

#[test]
fn the_prompt_answers_each_line_and_outlives_a_slip() {
    let folder = with_script("");
    let mut command = folder.command("play quests --save s.json");
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let mut keyboard = child.stdin.take().unwrap();
    let mut screen = BufReader::new(child.stdout.take().unwrap()).lines();
    for (line, answer) in [
        ("", "Can be accepted: lamp"),
        ("accept lamp", "0/2"),
        ("colect oil\ncollect oil", "1/2"),
        ("help", "force QUEST#STEP"),
    ] {
        writeln!(keyboard, "{line}").unwrap();
        assert!(screen.any(|line| line.unwrap().contains(answer)));
    }
    writeln!(keyboard, "quit").unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_has(&folder.read("s.json"), "\"count\": 1");
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn the_reference_traces_play_alike() {
    for case in oqf_tests::conformance::cases("traces.jsonl") {
        let play = case["play"].as_array().unwrap();
        let script = Vec::from_iter(play.iter().map(|entry| entry["line"].as_str().unwrap()));
        let source = case["source"].as_str().unwrap();
        let folder = Folder::with(&[("a.oqf", source), ("a.play", &script.join("\n"))]);
        let run = folder.oqf("play a.oqf --script a.play --json", 0);
        let expected = play
            .iter()
            .flat_map(|entry| entry["events"].as_array().unwrap());
        assert_eq!(
            events(&run.out),
            Vec::from_iter(expected.cloned()),
            "{}",
            case["name"]
        );
    }
}

/// util-linux's `script` gives the command a terminal.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs util-linux's script"]
fn at_a_terminal_an_empty_line_advances_and_a_number_chooses() {
    let talk = "OQD1\nC\tinn\t\thi\nN\thi\t\t\task\t\t\tHello.\nN\task\t\t\t\t\t\tAle?\n\
        O\t\t\t\t\t\tNo.\nO\tale\t\t\t\t\tYes.\nN\tale\t\t\t\t\t\tCheers.\n";
    let keys = "converse inn\n\n7\n1\n\nquit\n";
    let folder = Folder::with(&[("inn.oqd", talk), ("keys", keys)]);
    let output = std::process::Command::new("script")
        .args(["-qec", "\"$OQF\" play inn.oqd", "/dev/null"])
        .env("OQF", env!("CARGO_BIN_EXE_oqf"))
        .current_dir(folder.path(""))
        .stdin(std::fs::File::open(folder.path("keys")).unwrap())
        .output()
        .unwrap();
    let screen = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{screen}");
    assert_has(&screen, "oqf: that choice cannot be taken now");
    assert_has(&screen, "Cheers.");
    assert_has(&screen, "inn ends at ale");
}

#[cfg(unix)]
#[test]
fn a_script_can_be_a_pipe() {
    let folder = with_script("");
    let mut command = folder.command("play quests --json --script /dev/stdin");
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    writeln!(child.stdin.take().unwrap(), "offer lamp").unwrap();
    let out = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(events(&out)[0]["name"], "quest.lamp.offered");
}

#[test]
fn json_events_hold_nothing_that_a_terminal_obeys() {
    let pack = "quest q\nreward r  gives: event e  payload: {note = \"a\u{202e}b\"}  outcome: won\n\
                s  start step  complete: kill rat  outcome: won\n";
    let folder = Folder::with(&[("q.oqf", pack), ("a.play", "accept q\nkill rat\n")]);
    let out = folder.oqf("play q.oqf --script a.play --json", 0).out;
    assert!(!out.contains('\u{202e}'), "{out}");
    let emitted = json!({"name": "e", "payload": {"note": "a\u{202e}b"}});
    assert!(events(&out).contains(&emitted), "{out}");
}

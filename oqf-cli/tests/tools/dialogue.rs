//! Conversations, through the command.

use std::fs;

use oqf_tests::conformance;

use crate::{Folder, assert_has};

const QUEST: &str =
    "quest toll\npay  start step  complete: talk troll bridge#paid  outcome: crossed\n";
const BRIDGE: &str = "OQD1\nA\ttroll|@troll\nC\tbridge\t0\thalt\nN\thalt\t\t\t\t\t\tToll.\n\
    O\tpaid\tvar.coins >= 1\td\ttipped\t\tHere.\nO\t\t\t\t\t\tNo.\nN\tpaid\t\t\t\t\t\tPass.\n";

fn with_script(script: &str) -> Folder {
    Folder::with(&[
        ("quests/toll.oqf", QUEST),
        ("quests/bridge.oqd", BRIDGE),
        ("quests/strings.en.json", r#"{"troll": "Grub"}"#),
        ("a.play", script),
    ])
}

#[test]
fn play_shows_each_line_and_the_ways_on() {
    let folder = with_script("accept toll\n");
    let run = folder.oqf("play quests --script a.play --save s.json", 0);
    assert_has(&run.out, "[converse bridge]");
    let script = "converse bridge\nvar coins 1\nchoose 0\nreload\nadvance\n";
    fs::write(folder.path("a.play"), script).unwrap();
    let run = folder.oqf("play quests --script a.play --load s.json", 0);
    let expected = "\
> converse bridge
  bridge begins
Grub: Toll.
  [disabled] Here.
  [choose 1] No.
> var coins 1
Grub: Toll.
  [choose 0] Here.
  [choose 1] No.
> choose 0
  flag tipped is true
  bridge#halt: choice 0 is taken
Grub: Pass.
  [advance]
> reload
Grub: Pass.
  [advance]
> advance
  bridge ends at paid
  toll#pay is done
  toll ends: crossed

Ended: toll (crossed)
";
    assert_eq!((&*run.out, &*run.err), (expected, ""));
}

#[test]
fn play_says_why_a_move_came_to_nothing() {
    let folder = with_script("leave\nconverse brige\nconverse bridge\nadvance\nchoose 0\n");
    let run = folder.oqf("play quests --script a.play", 1);
    for remark in [
        "a.play:1: no conversation is under way",
        "a.play:2: the pack names no conversation `brige`; did you mean `bridge`?",
        "a.play:4: bridge waits for a choice",
        "a.play:5: that choice cannot be taken now",
    ] {
        assert_has(&run.err, remark);
    }
}

#[test]
fn a_value_that_compact_dialogue_would_change_is_refused() {
    for (speakers, node) in [
        (r#""a""#, r#", "set": [{"flag": "f", "value": "5"}]"#),
        (
            r#""a""#,
            r#", "emit": [{"event": "e", "payload": {"k": "true"}}]"#,
        ),
        (r#""a""#, r#", "ext": {"x-a.b": {}}"#),
        (r#""a|b""#, ""),
    ] {
        let json = format!(
            r#"{{"oqd": 1, "speakers": [{speakers}], "conversations":
                [{{"id": "c", "start": "n", "nodes": [{{"id": "n", "text": ""{node}}}]}}]}}"#
        );
        let folder = Folder::with(&[("d.json", &json)]);
        folder.oqf("convert d.json --to json", 0);
        let run = folder.oqf("convert d.json --to oqd", 1);
        assert_has(&run.err, "has no compact spelling");
    }
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn the_examples_dialogue_round_trips_and_is_clean() {
    let folders = ["examples", "examples/templates"].map(conformance::path);
    let entries = folders.iter().flat_map(|it| fs::read_dir(it).unwrap());
    let paths = entries.map(|entry| entry.unwrap().path());
    let paths = Vec::from_iter(paths.filter(|path| path.extension() == Some("oqd".as_ref())));
    assert!(!paths.is_empty());
    for path in paths {
        let read = |extension| fs::read_to_string(path.with_extension(extension));
        let compact = read("oqd").unwrap();
        let folder = Folder::with(&[("d.oqd", &compact), ("q.oqf", &read("oqf").unwrap())]);
        let expected = if path.ends_with("harbormasters-ledger.oqd") {
            "./q.oqf: warning remembered-objective: step \"steal\" can finish on a later input than \
             its objective (quest harbormasters_ledger, step steal)\n0 errors, 1 warnings\n"
        } else {
            "0 errors, 0 warnings\n"
        };
        assert_eq!(folder.oqf("validate .", 0).out, expected);
        folder.oqf("fmt d.oqd --check", 0);
        folder.oqf("convert d.oqd --to json --out d.json", 0);
        assert_eq!(folder.oqf("convert d.json --to oqd", 0).out, compact);
        if let Ok(json) = read("dialogue.json") {
            assert_eq!(folder.read("d.json"), json);
        }
    }
}

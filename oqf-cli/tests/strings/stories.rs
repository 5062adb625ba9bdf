//! Importing and writing Ink and Yarn.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::Folder;

/// The first conversation's nodes, and each warning as `LINE construct`.
fn import(name: &str, script: &str) -> (Value, String) {
    let run = Folder::with(&[(name, script)]).ok(&format!("import {name} --to json --lossy"));
    let warnings = run.stderr.lines().map(|line| {
        let parts: Vec<_> = line.strip_prefix(name).unwrap().split(':').collect();
        format!("{}{}", parts[1], parts[2])
    });
    let document: Value = serde_json::from_str(&run.stdout).unwrap();
    (
        document["conversations"][0]["nodes"].clone(),
        warnings.collect::<Vec<_>>().join(", "),
    )
}

pub const STORIES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/stories");

pub fn story(name: &str) -> String {
    fs::read_to_string(Path::new(STORIES).join(name)).unwrap()
}

fn yarn(body: &str) -> String {
    format!("title: t\n---\n{body}\n===\n")
}

#[test]
fn ink_reports_what_it_cannot_keep() {
    let script = "INCLUDE other.ink\nLIST moods = calm, sour\nEXTERNAL roll()\nVAR lit = true\nTODO: finish {\n-> hall\n\
        == hall ==\nYou have {gold} coins, {a|b}. # mood\n~ gold = gold + 1\n~ temp t = 1\n~ roll()\n<- chatter\n-> aside ->\n\
        {lit:\n  Bright.\n- else:\n  Dark.\n}\n* (ask) {roll() > 3} [Ask] -> cellar\n* {ask > 1} [Again] -> nowhere\n* -> END\n\
        == cellar ==\nDamp.\n->->\n== empty ==\n== function twice(x) ==\n~ return x * 2\n";
    let (nodes, warnings) = import("s.ink", script);
    assert_eq!(
        warnings,
        "1 include, 2 list, 3 external, 4 variable, 5 todo, 6 cross-knot-divert, 8 inline-logic, 8 sequence, 8 tag, \
         9 logic, 10 temp, 11 function, 12 thread, 13 tunnel, 14 conditional-block, \
         19 cross-knot-divert, 19 function, 20 condition, 20 divert, 21 fallback-choice, 24 tunnel, 25 empty-knot, 26 function"
    );
    let set = json!([{"flag": "seen.s.hall.ask"}]);
    let choices =
        json!([{"text": "Ask", "set": set, "once": true}, {"text": "Again", "once": true}]);
    assert_eq!(
        nodes,
        json!([{"id": "start", "text": "You have coins, .", "choices": choices}])
    );
}

#[test]
fn yarn_reports_what_it_cannot_keep() {
    let script = "position: 1,2\ntitle: t\ntags: draft\n---\n[b]Hi[/b]{$name} #line:a1\n<<wait 2>>\n<<set $n to $n + 1>>\n\
        <<if $a>>\n<<if $b>>\nOne\n<<endif>>\n<<else>>\n<<set $c to true>>\n<<endif>>\n=> Bark\nMaybe <<if $a>>\n\
        -> Go <<if visited(\"t\")>>\n    <<jump other>>\n-> Stay\n    <<jump lost>>\n\n    Later\n===\nstray\n\
        title: other\noqf_conversation: o\n---\nBye\n===\n";
    let (nodes, warnings) = import("s.yarn", script);
    assert_eq!(
        warnings,
        "1 header, 3 tag, 5 interpolation, 5 line-tag, 5 markup, 5 markup, 6 command, 7 command, 8 if-block, \
         15 line-group, 16 condition, 17 function, 18 cross-node-jump, 20 jump, 22 indentation, 24 stray-content"
    );
    assert_eq!(nodes[0], json!({"id": "t", "text": "Hi", "next": "t__1"}));
}

#[test]
fn a_variable_or_speaker_with_no_name_stays_out_of_the_dialogue() {
    for (name, script) in [
        ("s.ink", "# oqf_speakers: |Ann\n~ = 5\nHi".to_owned()),
        (
            "s.yarn",
            format!("// oqf-speakers: |Ann\n{}", yarn("<<set $ to 5>>\nHi")),
        ),
    ] {
        let run = Folder::with(&[(name, &script)]).ok(&format!("import {name} --to oqd --lossy"));
        assert!(run.stdout.ends_with("\t\t\t\t\t\tHi\n"), "{}", run.stdout);
        assert!(run.stderr.contains("5"), "{}", run.stderr);
    }
}

#[test]
fn a_broken_script_is_an_error_with_its_line() {
    for (name, script, message) in [
        ("s.ink", "A\n/* open", "s.ink:2: this `/*`"),
        ("s.ink", "A\n{x:\nB", "s.ink:2: this `{`"),
        (
            "s.ink",
            "== a\nA\n== a\nB",
            "s.ink:3: `a` is declared twice",
        ),
        (
            "s.ink",
            "* (a) A\n* (a) B",
            "s.ink:2: `a` is declared twice",
        ),
        ("s.ink", "// nothing", "has no line of dialogue"),
        (
            "s.yarn",
            "title: t\nHi\n===",
            "s.yarn:3: this node has no `---`",
        ),
        (
            "s.yarn",
            "title: t\n---\nHi",
            "s.yarn:2: this node does not end",
        ),
        (
            "s.yarn",
            &yarn("<<once>>\n-> A"),
            "s.yarn:3: this `<<once>>`",
        ),
        ("s.yarn", &yarn("<<if $a>>\nA"), "s.yarn:3: this `<<if>>`"),
    ] {
        Folder::with(&[(name, script)]).fails(&format!("import {name} --to oqd"), message);
    }
}

#[test]
fn a_plain_variable_is_one_flag_where_it_is_set_and_where_it_is_read() {
    let (nodes, warnings) = import(
        "s.ink",
        "Hi\n+ {not met} {[1, 2] ? count__a_h_b} [Meet]\n~ met = true\n",
    );
    let guard = json!({"and": [{"!": [{"==": [{"var": "flag.met"}, true]}]}, {"in": [{"var": "count.a-b"}, [1, 2]]}]});
    assert_eq!(
        nodes[0]["choices"],
        json!([{"text": "Meet", "condition": guard, "set": [{"flag": "met"}]}])
    );
    assert_eq!(warnings, "3 variable");
}

#[test]
fn what_ink_would_convert_or_choose_by_itself_is_reported() {
    let script = "VAR n = 1\nHi\n+ {n == true} [A]\n+ {not n == 1} [B]\n+ [C]\n~ n = \"x\"\n+ []\n";
    let warnings = "3 condition, 4 condition, 6 variable, 6 variable, 7 fallback-choice";
    assert_eq!(import("s.ink", script).1, warnings);
}

#[test]
fn slips_that_ink_reads_in_its_own_way_are_reported() {
    for (script, warnings) in [
        ("A\\\n* [X]", "1 line-continuation"),
        ("* [X] A \\\nB", "1 line-continuation"),
        ("A\\\\\nB", ""),
        ("== k\n-- A\n* [X]\n- B", "2 nested-gather"),
        ("* [X]\n--- A\n*** [Y]\n-- B", "2 nested-gather"),
        ("* [X]\n-- A\n** [Y]\n-- B\n- C", ""),
    ] {
        assert_eq!(import("s.ink", script).1, warnings, "{script}");
    }
}

#[test]
fn only_a_name_before_a_colon_is_a_speaker() {
    let lines = "// oqf-speakers: tam|the old ferryman\nOld Tam: a\nthe old ferryman: b\nListen to me: c\nRoom 12:30\nNote\\: d\nCargo:";
    let (nodes, _) = import("s.yarn", &yarn(lines));
    let said = |node: &Value| {
        format!(
            "{}/{}",
            node["speaker"].as_str().unwrap_or(""),
            node["text"].as_str().unwrap()
        )
    };
    let said: Vec<_> = nodes.as_array().unwrap().iter().map(said).collect();
    assert_eq!(
        said,
        [
            "Old Tam/a",
            "tam/b",
            "/Listen to me: c",
            "/Room 12:30",
            "/Note: d",
            "/Cargo:"
        ]
    );
}

#[test]
fn yarn_has_three_ways_to_say_once() {
    let body = "-> A <<once>>\n-> B\n    <<once>>\n    <<oqf_ext \"x-a.b={c=1}\">>\n    <<endonce>>\n-> C\nThen\n<<once>>\n-> D\n<<endonce>>";
    let (nodes, warnings) = import("s.yarn", &yarn(body));
    let choices = nodes
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|node| node["choices"].as_array().unwrap());
    let once: Vec<_> = choices.map(|choice| choice["once"] == true).collect();
    assert_eq!(
        (once, warnings.as_str()),
        (vec![true, true, false, true], "")
    );
    assert_eq!(nodes[0]["choices"][1]["ext"], json!({"x-a.b": {"c": 1}}));
}

#[test]
fn deep_and_circular_scripts_end() {
    let guard = format!(
        "Hi\n+ {{{}a{}}} [Deep]\n",
        "(".repeat(50_000),
        ")".repeat(50_000)
    );
    assert_eq!(import("s.ink", &guard).1, "2 condition");
    assert_eq!(import("s.ink", "Hi\n- (a)\n-> a").1, "3 divert");
    assert_eq!(import("s.ink", "- (a) La -> a").1, "1 glue");
    let nested: String = (1..=300)
        .map(|depth| format!("{} [Down]\n", "+".repeat(depth)))
        .collect();
    assert_eq!(import("s.ink", &nested).0.as_array().unwrap().len(), 300);
}

/// The scripts are among the stories that the real runtimes play.
#[test]
fn dialogue_comes_back_from_both_languages() {
    let folder = Folder::with(&[("d.json", &story("awkward.json"))]);
    let original = folder.ok("convert d.json --to json").stdout;
    for language in ["ink", "yarn"] {
        let name = format!("awkward.{language}");
        folder.ok(&format!("convert d.json --to {language} --out {name}"));
        assert_eq!(folder.read(&name), story(&name));
        let run = folder.ok(&format!("import {name} --to json"));
        assert_eq!((&run.stdout, run.stderr.as_str()), (&original, ""));
    }
}

#[test]
fn a_text_that_a_language_would_change_is_refused() {
    let folder = Folder::with(&[
        ("d.oqd", "OQD1\nC\tc\t\tn\nN\tn\t\t\t\t\t\tOne\\nTwo\n"),
        ("q.oqf", "a\n"),
    ]);
    folder.fails("convert d.oqd --to ink", "d.oqd:3:3: node `c#n`");
    folder.fails("convert d.oqd --to yarn", "has no Yarn spelling");
    assert_eq!(folder.run("convert q.oqf --to ink").code, 2);
}

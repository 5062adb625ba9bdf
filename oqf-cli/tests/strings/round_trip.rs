//! Extract, extract again, inject.

use std::process::Command;

use crate::Folder;

const FORMATS: [&str; 4] = ["json", "csv", "po", "xliff"];

const OUTLINE: &str = r#"# Not laid out by the formatter.
quest lamp  title: "Say \"when\", <now> & 'then'"   # a trailing comment
	summary: "A summary on one line that is a good deal longer than the formatter would ever let one of its lines be."
light start step  journal: "=SUM(A1)\tand\r\na line \\ break"
    # inside
    outcome: lit "'=already behind an apostrophe"
untitled  start step  title: ""  outcome: dark
"#;

const COMPACT: &str = "# top\nOQF1\nQ\tbare\t1\n\n# above\nS\tone\ts\t\t\t\t\twon|\t\t\t\t\t  Été; 日本語 \t-1 {count}\\n\n\
    Q\tgap\t1\t\t\t\t\tOnly a summary\nS\ttwo\ts\t\t\t\t\t!lost|A | B\t\t\t\t\t+Two\n";

const JSON: &str = r#"{"oqf":1, "quests":[{"id":"j","version":1,"title":"One\nline",
 "steps":[{"id":"s","title":"","start":true,"outcome":{"name":"done","title":"\"Done\""}}]}]}"#;

const DIALOGUE: &str = "OQD1\n# talk\nC\tchat\t\thello\tA chat\nN\thello\t\t\t\t\t\tHello, there\n\
    O\tquiet\t\t\t\t\tYes\n# the other\nO\nN\tquiet\n";

const DIALOGUE_JSON: &str = r#"{"oqd": 1, "conversations": [{"id": "c", "start": "n",
  "nodes": [{"id": "n", "text": "Hm", "choices": [{"text": "Go"}]}]}]}
"#;

const FILES: [(&str, &str); 5] = [
    ("pack/a.oqd", DIALOGUE),
    ("pack/b.json", DIALOGUE_JSON),
    ("pack/compact.oqf", COMPACT),
    ("pack/json.json", JSON),
    ("pack/outline.oqf", OUTLINE),
];

fn round_trip(files: &[(&str, &str)], format: &str) -> Folder {
    let folder = Folder::with(files);
    let table = format!("table.{format}");
    let extract = format!("extract pack --out {table} --write");
    let run = folder.ok(&extract);
    assert_eq!(run.stdout + &run.stderr, "");
    let first = folder.read(&table);
    for (name, text) in files {
        assert_ne!(folder.read(name), *text, "{name} has no keys");
    }
    folder.ok(&extract);
    assert_eq!(folder.read(&table), first);
    folder.ok(&format!("inject pack --table {table} --missing throw"));
    for (name, text) in files {
        assert_eq!(folder.read(name), *text, "{name} through {format}");
    }
    folder
}

#[test]
fn every_spelling_comes_back_through_every_format() {
    for format in FORMATS {
        round_trip(&FILES, format);
    }
}

#[test]
fn windows_files_come_back() {
    let texts = FILES.map(|(_, text)| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let files: Vec<_> = FILES
        .iter()
        .zip(&texts)
        .map(|(file, text)| (file.0, text.as_str()))
        .collect();
    round_trip(&files, "csv");
}

#[test]
fn a_formatted_outline_comes_back_with_its_cuts() {
    let folder = Folder::with(&[("lamp.oqf", OUTLINE)]);
    folder.ok("fmt lamp.oqf");
    let formatted = folder.read("lamp.oqf");
    assert!(formatted.contains("\"\n        \""), "{formatted}");
    round_trip(&[("pack/lamp.oqf", &formatted)], "po");
}

#[test]
fn a_comment_between_the_pieces_of_a_text_survives() {
    let folder = Folder::with(&[(
        "q.oqf",
        "a  start step\n  journal: \"One\"  # check\n   \"two\"\n",
    )]);
    folder.ok("extract q.oqf --out t.json --write");
    folder.ok("inject q.oqf --table t.json");
    assert_eq!(
        folder.read("q.oqf"),
        "a  start step\n    # check\n  journal: \"One two\"\n"
    );
}

#[test]
fn keys_come_in_order_with_quests_before_dialogue() {
    let table = round_trip(&FILES, "json").read("table.json");
    let table: serde_json::Map<_, _> = serde_json::from_str(&table).unwrap();
    let keys: Vec<_> = table.keys().map(String::as_str).collect();
    assert_eq!(
        keys.join(" "),
        "bare.title bare.one.title bare.one.journal bare.one.outcome.title \
         gap.title gap.summary gap.two.title gap.two.outcome.title \
         j.title j.s.title j.s.outcome.title \
         lamp.title lamp.summary lamp.light.journal lamp.light.outcome.title lamp.untitled.title \
         chat.title chat.hello.text chat.hello.0.text chat.hello.1.text chat.quiet.text c.n.text c.n.0.text"
    );
}

#[test]
fn no_csv_cell_is_a_formula() {
    let table = round_trip(&FILES, "csv").read("table.csv");
    for cell in [",\"'=SUM(A1)", ",''=already", ",\"'-1 {count}", ",'+Two"] {
        assert!(table.contains(cell), "{cell} is not in {table}");
    }
}

#[test]
#[ignore = "needs gettext's msgfmt"]
fn gettext_accepts_the_catalogue() {
    let folder = round_trip(&FILES, "po");
    folder.edit("table.po", "\"Go\"\nmsgstr \"\"", "\"Go\"\nmsgstr \"Va\"");
    folder.edit("pack/b.json", "Go", "Leave");
    folder.ok("extract pack --out table.po");
    let mut msgfmt = Command::new("msgfmt");
    let output = msgfmt
        .args(["--check", "--statistics", "table.po"])
        .env("LC_ALL", "C");
    let output = output.current_dir(&folder.0).output().unwrap();
    let report = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && report.contains("1 fuzzy translation, 22 untranslated"),
        "{report}"
    );
}

#[test]
fn missing_keys_are_kept_refused_or_emptied() {
    let keyed = "a  start step  title: \"@known\"  journal: \"@unknown\"\n";
    let folder = Folder::with(&[("q.oqf", keyed), ("t.json", r#"{"known": "A"}"#)]);
    folder.fails(
        "inject q.oqf --table t.json --missing throw",
        "q.oqf:1:42: t.json has no text for `unknown`",
    );
    assert_eq!(folder.read("q.oqf"), keyed);
    folder.ok("inject q.oqf --table t.json");
    assert_eq!(folder.read("q.oqf"), keyed.replace("@known", "A"));
    folder.ok("inject q.oqf --table t.json --missing empty");
    assert_eq!(
        folder.read("q.oqf"),
        "a  start step  title: \"A\"  journal: \"\"\n"
    );
}

#[test]
fn nothing_is_written_if_anything_fails() {
    let folder = Folder::with(&[("pack/a.oqf", OUTLINE), ("pack/b.oqf", "OQF1\nZ\n")]);
    folder.fails("extract pack --out t.json --write", "pack/b.oqf:2:");
    folder.write("pack/b.oqf", "OQF1\nQ\tb\t1\t\t\t\tBell \x07\n");
    folder.fails(
        "extract pack --out t.xliff --write",
        "cannot hold the character",
    );
    assert_eq!(folder.read("pack/a.oqf"), OUTLINE);
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 1);

    let keyed = "OQF1\nQ\tb\t1\nS\ts\ts\t\t\t\t\t\t\t\t\t\t@gone\n";
    let folder = Folder::with(&[("b.oqf", keyed), ("t.json", "{}")]);
    folder.fails(
        "inject b.oqf --table t.json --missing empty",
        "title is missing",
    );
    assert_eq!(folder.read("b.oqf"), keyed);
    assert_eq!(folder.run("inject b.oqf --table t.txt").code, 2);
}

use oqf_build::model::Pack;
use oqf_build::pipeline;

use crate::{assert_says, check, found, unproved};

pub const COMPACT: &str = r#"OQF1
A¦miller|Mill Owner Zoë
L¦mill
T¦side
Q¦flour¦2¦r¦0¦flag.met¦Flour¦Line one\nline two¦day¦PT2H
X¦editor¦pos¦x=1;y=a\\;b
P¦n¦number¦1..5
R¦pay¦currency¦coins¦2.5¦¦note=thanks;big=false
S¦grind¦so¦¦¦collect wheat $n and var.wind > 2¦event mill.burnt¦¦0¦oqf:hello¦0¦0¦Grind¦Slowly¦PT1H¦newer
S¦sell¦¦step.grind¦¦¦¦!sold|Sold¦¦¦¦¦Sell
"#;

pub const JSON: &str = r#"{"oqf": 1,
"dictionaries": {"actors": [{"id": "miller", "name": "Mill Owner Zo\u00eb"}], "locations": ["mill"], "tags": ["side"]},
"quests": [{"id": "flour", "version": 2, "title": "Flour", "summary": "Line one\nline two",
  "tags": ["side"], "repeat": true, "unlock": {"==": [{"var": "flag.met"}, true]},
  "cooldown": "day", "expire": "PT2H", "ext": {"x-editor.pos": {"x": 1, "y": "a;b"}},
  "params": [{"name": "n", "type": "number", "constraint": "1..5"}],
  "rewards": [{"id": "pay", "kind": "currency", "ref": "coins", "amount": 25e-1, "payload": {"note": "thanks", "big": false}}],
  "steps": [
    {"id": "grind", "title": "Grind", "journal": "Slowly", "start": true, "optional": true,
     "objective": {"kind": "collect", "item": "wheat", "count": "$n"}, "complete": {">": [{"var": "var.wind"}, 2]},
     "failObjective": {"kind": "event", "event": "mill.burnt"}, "deadline": "PT1H", "rewards": ["pay"],
     "dialogue": {"provider": "oqf", "ref": "hello"}, "location": "mill", "actors": ["miller"], "ext": {"x-oqf.extra": "newer"}},
    {"id": "sell", "title": "Sell", "unlock": {"==": [{"var": "step.grind"}, "done"]},
     "outcome": {"name": "sold", "failed": true, "title": "Sold"}}]}]}
"#;

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Pack {
    let compilation = pipeline::compile_files(&[(name, bytes)], &unproved());
    assert_eq!(compilation.findings, []);
    compilation.pack
}

fn compact() -> String {
    COMPACT.replace('¦', "\t")
}

#[test]
fn compact_and_json_give_one_model() {
    assert_eq!(
        read("a.oqf", compact()).documents,
        read("a.JSON", JSON).documents
    );
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    for (name, text) in [("a.oqf", compact()), ("a.json", JSON.to_owned())] {
        let marked = format!("\u{feff}{text}");
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
        for saved in [
            marked.clone().into_bytes(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\t\t\t\r\n \t\n").into_bytes(),
            text.replace("OQF1", "\n# note\nOQF1  ").trim_end().into(),
        ] {
            assert_eq!(read(name, saved).documents, read(name, &text).documents);
        }
    }
}

#[test]
fn ambiguous_files_get_an_error_that_names_the_cause() {
    let text = compact();
    for (saved, says) in [
        (
            text.chars().map(|letter| letter as u8).collect(),
            "legacy encoding",
        ),
        (
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "no byte-order mark",
        ),
        (text.replace('\t', "    ").into_bytes(), "spaces, not TABs"),
        (text.replace('\t', ";").into_bytes(), "`;`, not TABs"),
        (text.replace('\n', "\r").into_bytes(), "lone CR"),
        (text.replace("OQF1", "OQF2").into_bytes(), "header"),
        (text.replace("OQF1\n", "").into_bytes(), "header"),
    ] {
        let compilation = pipeline::compile_files(&[("a.oqf", saved)], &unproved());
        assert!(!compilation.findings.is_empty());
        for finding in compilation.findings {
            assert!(finding.message.contains(says), "{}", finding.message);
        }
    }
}

#[test]
fn a_bad_cell_costs_only_itself() {
    let broken = COMPACT
        .replace("var.wind > 2", "var.wind >")
        .replace("¦2.5¦", "¦2,5¦");
    let sequel = "quest b  unlock: outcome.flour.gone\nend  outcome: won\nidle";
    let compilation = check(&[("a.oqf", &broken), ("b.oqf", sequel)]);
    assert_eq!(
        found(&compilation),
        [
            "error parse-error 2,5",
            "error parse-error ",
            "warning dead-end idle"
        ]
    );
    let quest = compilation.pack.quests().next().unwrap();
    assert!(quest.damaged);
    assert_eq!(
        (&**quest.steps[0].title, &**quest.rewards[0].id),
        ("Grind", "pay")
    );
}

#[test]
fn references_into_a_lost_file_are_not_reported() {
    let sequel =
        "quest b  unlock: outcome.flour.sold or quest.nowhere == \"open\"\nend  outcome: won";
    let compilation = check(&[
        ("a.json", &JSON.replace("\"oqf\": 1,", "\"oqf\": 1")),
        ("b.oqf", sequel),
    ]);
    assert_eq!(
        found(&compilation),
        ["error parse-error \"", "error unknown-quest-ref nowhere"]
    );
}

#[test]
fn json_errors_have_a_place_and_a_path() {
    for (from, to, words, path) in [
        (
            r#""journal""#,
            r#""jurnal""#,
            r#""jurnal""#,
            Some("quests[0].steps[0].jurnal"),
        ),
        (
            r#""title": "Sold""#,
            r#""title": null"#,
            "null",
            Some("quests[0].steps[1].outcome.title"),
        ),
        (
            r#""version": 2"#,
            r#""version": 2.5"#,
            "2.5",
            Some("quests[0].version"),
        ),
        (r#""title": "Sell", "#, "", "{", Some("quests[0].steps[1]")),
        (
            r#""start": true"#,
            r#""start": true, "start": false"#,
            r#""start""#,
            Some("quests[0].steps[0].start"),
        ),
        (
            r#"{">": ["#,
            r#"{"+": ["#,
            r#""+""#,
            Some("quests[0].steps[0].complete.+"),
        ),
        ("x-editor.pos", "pos", r#""pos""#, Some("quests[0].ext.pos")),
        (
            "Slowly",
            r"\ud800",
            r#""\ud800""#,
            Some("quests[0].steps[0].journal"),
        ),
        (r#""oqf": 1"#, r#""oqf": 2"#, "2", Some("oqf")),
        (r#"["pay"]"#, r#"["pay",]"#, "]", None),
    ] {
        let compilation = check(&[("a.json", &JSON.replacen(from, to, 1))]);
        assert_eq!(found(&compilation), [format!("error parse-error {words}")]);
        assert_eq!(compilation.findings[0].path.as_deref(), path);
    }
}

#[test]
fn misplaced_compact_records_are_errors() {
    for (lines, says) in [
        ("S¦a¦¦¦¦¦¦won¦¦¦¦¦A\nS¦b¦¦¦¦¦¦¦¦¦¦¦B", "before any quest"),
        ("Q¦q¦1\nA¦x", "after a quest"),
        ("A¦x\nA¦y", "second `A`"),
        ("Q¦q¦1\nR¦r¦xp¦xp\nP¦n¦number", "after a reward"),
        ("Q¦q¦1\nS¦a¦¦¦¦¦¦¦0¦¦¦¦A", "past the end"),
        ("Q¦q¦1\nS¦a¦x¦¦¦¦¦¦¦¦¦¦A", "not a flag"),
        ("Q¦q¦1\nS¦a", "title is missing"),
        ("Q¦q¦1\nR¦r¦xp¦xp¦¦¦a=1;a=2", "given twice"),
    ] {
        assert_says(&check(&[("q.oqf", &format!("OQF1\n{lines}"))]), says);
    }
}

#[test]
fn twins_count_once_whatever_the_order_of_their_maps() {
    let reordered = JSON.replace(r#""x": 1, "y": "a;b""#, r#""y": "a;b", "x": 1"#);
    let twins = check(&[("a.json", &reordered), ("a.oqf", COMPACT), ("b.json", JSON)]);
    assert_eq!((twins.pack.documents.len(), twins.findings.len()), (1, 0));
    let rivals = check(&[
        ("a.json", &JSON.replace("Slowly", "Fast")),
        ("a.oqf", COMPACT),
    ]);
    assert_eq!(found(&rivals), ["error duplicate-quest-id flour"]);
}

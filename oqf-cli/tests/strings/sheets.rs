//! CSV tables with columns of their own, and the guard against formulas.

use oqf_build::files::TableFormat::Csv;
use oqf_build::strings::read::formula::guard;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::Folder;
use crate::reading::{assert_refused, read};

#[test]
fn the_header_says_which_columns_count() {
    for text in [
        "text,key\nOui,a",
        "key,en,fr\na,Yes,Oui",
        "FR;notes;Key;de\nOui;short, please;a;Ja",
        "keys,fr_FR,en\na,Oui,Yes",
        "key,fr-CA,fr\na,Ouais,Oui",
        "Key,Id,Shared Comments,English(en),French(fr)\na,17,,Yes,Oui",
        "key,text,Français\na,Yes,Oui",
        "key,text,Reviewer\na,Oui,Anne",
        "ID,Source,Target,Max length\na,Yes,Oui,9",
        "key,source,Québécois,comment\na,Yes,Oui,",
        ",key,text,\n0,a,Oui,ask Anne",
        "key,text,notes\na,Oui",
        "Our game, in French;;\n;;\nkey;en;fr\na;Yes;Oui",
    ] {
        assert_eq!(read(Csv, text), "a=Oui", "{text:?}");
    }
    assert_eq!(read(Csv, "menu.key,Key\na,Oui"), "menu.key=Key|a=Oui");
    assert_eq!(read(Csv, "a,\nid,Nom"), "a=|id=Nom");
}

#[test]
fn a_sheet_that_could_be_read_two_ways_is_refused() {
    for (text, error) in [
        (
            "key,en,de\na,Yes,Ja",
            "1: the texts could be in the column `en` or `de`",
        ),
        ("key,fr,fr\na,Oui,Si", "1: the texts could be"),
        (
            "key,en,fr\na,Yes, sir,",
            "2: the header has 3 fields, but this row has 4",
        ),
        (
            "key,en,fr\na,Yes",
            "2: the header has 3 fields, but this row has 2",
        ),
        (
            "key,text,notes\na,Oui, chef",
            "2: this field starts with a space",
        ),
        ("a,Yes,Oui", "1: a row has two fields"),
    ] {
        assert_refused(Csv, text, error);
    }
}

#[test]
fn new_rows_fit_the_sheet_and_await_their_translation() {
    let quest = "a  start step  title: \"Yes\"  journal: \"More\"  outcome: won\n";
    for header in ["fr,notes,key,en", "target,notes,key,source"] {
        let sheet = format!("{header}\nOui,short,q.a.title,Yes\n");
        let folder = Folder::with(&[("q.oqf", quest), ("strings.fr.csv", &sheet)]);
        folder.ok("extract . --out strings.en.json --write");
        folder.ok("extract . --out strings.fr.csv");
        assert_eq!(
            folder.read("strings.fr.csv"),
            sheet + ",,q.a.journal,More\n"
        );
        let report = folder.ok("validate .").stdout;
        assert!(report.contains("translation for `q.a.journal`"), "{report}");
        folder.ok("inject . --table strings.fr.csv --missing throw");
        assert_eq!(folder.read("q.oqf"), quest.replace("Yes", "Oui"));
    }
}

#[test]
fn an_empty_translation_is_not_injected() {
    let keyed = "a  start step  title: \"@t\"\n";
    let folder = Folder::with(&[("q.oqf", keyed), ("strings.fr.json", r#"{"t": ""}"#)]);
    let inject = "inject q.oqf --table strings.fr.json --missing throw";
    folder.fails(inject, "has no text for `t`");
}

#[test]
fn only_a_new_sheet_gets_a_byte_order_mark() {
    let folder = Folder::with(&[
        ("q.oqf", "a  title: \"Sum;=1\"\n"),
        ("old.csv", "key,text\n"),
    ]);
    for (name, mark) in [("new.csv", "\u{feff}"), ("old.csv", "")] {
        folder.ok(&format!("extract q.oqf --out {name}"));
        assert_eq!(
            folder.read(name),
            format!("{mark}key,text\nq.a.title,Sum;'=1\n")
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), cases: 5000, failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_delimiter_uncovers_a_formula(text in r#"[,;\t\n"' =+@a-]{0,8}"#) {
        let guarded = guard(&text);
        for (index, cell) in guarded.split([',', ';', '\t', '\n']).enumerate() {
            let cell = if index == 0 { cell } else { cell.trim_start_matches('"') };
            prop_assert!(!cell.starts_with(['+', '-', '@']) && !cell.trim_start().starts_with('='));
        }
        let row = format!("k,\"{}\"", guarded.replace('"', "\"\""));
        prop_assert_eq!(read(Csv, &row), format!("k={text}"));
    }
}

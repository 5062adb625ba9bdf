//! Tables beside the quests: their findings, and looking them up.

use oqf::{LocaleId, Pack, Runtime, Translator};
use oqf_build::pipeline::{Compilation, Options, compile_files};

use crate::Folder;

const QUEST: &str = "quest q  title: \"@title\"\n\
    a  start step  title: \"Plain {target}\"  journal: \"@fish\"  complete: collect eel 3  outcome: won\n";
const ENGLISH: &str = r#"{"title": "Eels", "fish": "{count} of {target}", "menu": "Quit"}"#;

fn compile(tables: &[(&str, &str)]) -> Compilation {
    let files = [&[("q.oqf", QUEST)], tables].concat();
    compile_files(&files, &Options::default())
}

fn findings(tables: &[(&str, &str)]) -> Vec<String> {
    let found = compile(tables).findings.into_iter();
    found
        .map(|one| format!("{}: {}", one.code.as_str(), one.message))
        .collect()
}

fn with_french(name: &str, table: &str) -> Vec<String> {
    findings(&[("strings.en.json", ENGLISH), (name, table)])
}

#[test]
fn a_game_picks_a_locale_and_a_fallback() {
    let compiled = compile(&[
        (
            "strings.de.csv",
            "title,Aale\nfish,\"{target}, davon {count}\"\n",
        ),
        (
            "strings.de-AT.po",
            "msgctxt \"title\"\nmsgid \"Eels\"\nmsgstr \"\"\n",
        ),
        ("menus/strings.de.json", r#"{"menu": ""}"#),
        ("strings.en.json", ENGLISH),
    ]);
    assert!(!compiled.has_errors());
    let pack = Pack::load(compiled.table).unwrap();
    let names: Vec<_> = pack.all().map(LocaleId::as_str).collect();
    assert_eq!(names, ["en", "de", "de-AT"]);

    let (mut game, quest) = (Runtime::new(pack), pack.find("q").unwrap());
    game.accept(quest).unwrap();
    game.collect(pack.find("eel").unwrap(), 2).unwrap();
    let step = pack.find_step(quest, "a").unwrap();
    let mut words = Translator::new(pack);
    let journal = |words: &Translator| words.translate(game.journal(step).unwrap()).to_string();
    assert_eq!(journal(&words), "2 of 3");
    words.set_locale(pack.find("de").unwrap()).unwrap();
    assert_eq!(journal(&words), "3, davon 2");
    assert_eq!(words.translate(game.title(step)).to_string(), "Plain 3");
    assert_eq!(words.lookup("@menu"), "Quit");

    words.set_locale(pack.find("de-AT").unwrap()).unwrap();
    assert_eq!(words.lookup("@title"), "Eels");
    words.set_fallback(pack.find("de")).unwrap();
    assert_eq!(words.lookup("@title"), "Aale");
    words.set_fallback(None).unwrap();
    assert_eq!(words.lookup("@title"), "@title");

    let other = Pack::load(compile(&[("strings.en.json", ENGLISH)]).table).unwrap();
    assert!(words.set_locale(other.find("en").unwrap()).is_err());
}

#[test]
fn complete_tables_and_no_tables_are_clean() {
    assert_eq!(findings(&[]), [""; 0]);
    assert_eq!(
        with_french(
            "strings.fr.csv",
            "title,A\nfish,{target} {count} {count} { x}"
        ),
        [""; 0]
    );
}

#[test]
fn missing_keys_are_found() {
    assert_eq!(
        findings(&[("strings.en.csv", "title,Eels")]),
        ["missing-text: the source locale, `en`, has no text for `fish`"]
    );
    assert_eq!(
        findings(&[("strings.fr.json", ENGLISH)]),
        ["missing-text: there is no table for the source locale, `en`"]
    );
    assert_eq!(
        with_french("strings.fr.csv", "title,\nfish,{count}/{target}"),
        ["missing-translation: `fr` has an empty translation for `title`"]
    );
    let mut found = with_french(
        "strings.fr.po",
        "#, fuzzy\nmsgctxt \"title\"\nmsgid \"Eels\"\nmsgstr \"A\"",
    );
    found.sort();
    assert_eq!(
        found,
        [
            "missing-translation: `fr` has no translation for `fish`",
            "missing-translation: `fr` has only a fuzzy translation for `title`",
        ]
    );
}

#[test]
fn placeholders_must_match() {
    assert_eq!(
        with_french("strings.fr.csv", "title,A\nfish,{count} sur {quantité}"),
        [
            "placeholder-invented: the `fr` translation of `fish` invents `{quantité}`",
            "placeholder-dropped: the `fr` translation of `fish` drops `{target}`",
        ]
    );
}

#[test]
fn a_variable_is_a_placeholder_like_any_other() {
    let files = [
        (
            "q.oqf",
            "counter debt.inn  start: 4\nquest q  title: \"@title\"\na  outcome: won",
        ),
        ("strings.en.json", r#"{"title": "Pay {var.debt.inn}"}"#),
    ];
    let with = |table| {
        compile_files(
            &[&files[..], &[("strings.fr.csv", table)]].concat(),
            &Options::default(),
        )
    };
    let codes = with("title,Payez {var.dette}")
        .findings
        .into_iter()
        .map(|it| it.code.as_str());
    assert_eq!(
        Vec::from_iter(codes),
        ["placeholder-invented", "placeholder-dropped"]
    );

    let pack = Pack::load(with("title,Payez {var.debt.inn}").table).unwrap();
    let mut words = Translator::new(pack);
    words.set_locale(pack.find("fr").unwrap()).unwrap();
    let title = Runtime::new(pack).title(pack.find::<oqf::QuestId>("q").unwrap());
    assert_eq!(words.translate(title).to_string(), "Payez 4");
}

#[test]
fn translations_that_would_mislead_or_never_show_are_found() {
    let fish = "msgid \"fish\"\nmsgstr \"{count}/{target}\"\n";
    assert_eq!(
        with_french(
            "strings.fr.po",
            &format!("{fish}msgctxt \"title\"\nmsgid \"Cod\"\nmsgstr \"Morue\"")
        ),
        ["stale-translation: the `fr` translation of `title` may be out of date"]
    );
    assert_eq!(
        with_french(
            "strings.fr.csv",
            "title,A\nfish,{count}/{target}\nq.a.title,Simple"
        ),
        ["untranslatable-literal: `fr` translates `q.a.title`, but the pack does not use that key"]
    );
    assert_eq!(
        with_french("strings.en.csv", "title,Cod\nmenu,Quit"),
        ["conflicting-text: two tables of one locale disagree about `title`"]
    );
}

#[test]
fn a_broken_table_is_one_error() {
    let found = findings(&[("strings.en.csv", "title,\"Eels")]);
    assert!(
        matches!(&found[..], [one] if one.starts_with("parse-error")),
        "{found:?}"
    );
}

#[test]
fn a_long_list_of_missing_keys_is_counted() {
    let steps: String = (0..30)
        .map(|n| format!("s{n}  start step  title: \"T\"  outcome: o{n}\n"))
        .collect();
    let folder = Folder::with(&[("q.oqf", &steps), ("strings.fr.json", "{}")]);
    folder.ok("extract . --out strings.en.json --write");
    let report = folder.ok("validate .").stdout;
    assert_eq!(
        report.matches("missing-translation").count(),
        20,
        "{report}"
    );
    assert!(report.contains("and `fr` has 10 more like it"), "{report}");
}

#[test]
fn a_table_with_no_locale_in_its_name_is_pointed_out() {
    let folder = Folder::with(&[
        ("q.oqf", QUEST),
        ("locales/fr.po", ""),
        ("strings.json", ENGLISH),
        ("map.json", "{}"),
    ]);
    let report = folder.ok("validate .").stdout;
    assert_eq!(report.matches("table-not-compiled").count(), 2, "{report}");
    let report = folder.ok("validate . --format rich").stdout;
    assert_eq!(report.matches("--> ./q.oqf:").count(), 2, "{report}");
}

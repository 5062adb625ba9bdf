//! Extracting into a table that exists.

use crate::Folder;

const QUEST: &str = "a  start step  title: \"Old\"  journal: \"Same\"\n";

/// The table after its first text has changed and a third has been added.
fn merged(name: &str, table: &str) -> String {
    let quest = QUEST.replace("Old", "New") + "b  title: \"More; words\"\n";
    let folder = Folder::with(&[("q.oqf", &quest), (name, table)]);
    folder.ok(&format!("extract q.oqf --out {name}"));
    let once = folder.read(name);
    folder.ok(&format!("extract q.oqf --out {name}"));
    assert_eq!(folder.read(name), once);
    once
}

#[test]
fn new_tables_are_laid_out_as_the_format_says() {
    let folder = Folder::with(&[("q.oqf", "a  title: \"A\\t<b>\"\n")]);
    let written = |name: &str| {
        folder.ok(&format!("extract q.oqf --out {name}"));
        folder.read(name)
    };
    assert_eq!(written("t.json"), "{\n  \"q.a.title\": \"A\\t<b>\"\n}\n");
    assert_eq!(written("t.csv"), "\u{feff}key,text\nq.a.title,A\t<b>\n");
    let entry = "8bit\\n\"\n\nmsgctxt \"q.a.title\"\nmsgid \"A\\t<b>\"\nmsgstr \"\"\n";
    assert!(written("t.po").ends_with(entry));
    assert!(written("strings.fr.po").contains("1.0\\n\"\n\"Language: fr\\n\"\n"));
    let unit = "\"en\">\n    <body>\n      <trans-unit id=\"q.a.title\" xml:space=\"preserve\">\n        \
        <source>A&#9;&lt;b&gt;</source>\n      </trans-unit>\n    </body>\n";
    assert!(written("t.xliff").contains(unit));
}

#[test]
fn a_catalogue_keeps_its_comments_and_translations() {
    let table = "# by Anne\n#, no-wrap\n#| msgid \"Older\"\nmsgctxt \"q.a.title\"\nmsgid \"\"\n\"Old\"\nmsgstr \"Vieux\"\n\n\
        msgctxt \"q.a.journal\"\nmsgid \"Same\"\nmsgstr \"Pareil\"\n\n#~ msgid \"gone\"\n#~ msgstr \"parti\"";
    let expected = table
        .replace("no-wrap", "no-wrap, fuzzy")
        .replace("\"\"\n\"Old\"", "\"New\"")
        + "\n\nmsgctxt \"q.b.title\"\nmsgid \"More; words\"\nmsgstr \"\"\n";
    assert_eq!(merged("t.po", table), expected);
}

#[test]
fn xliff_keeps_its_notes_and_targets() {
    let table = "<xliff version=\"1.2\"><file><body><!-- by Anne -->\
        <trans-unit id=\"q.a.title\"><source>Old</source><target xml:lang=\"fr\" state=\"final\">Vieux</target>\
        <note>short</note></trans-unit></body></file></xliff>";
    let kept = table
        .replace("Old", "New")
        .replace("final", "needs-review-translation");
    let merged = merged("t.xliff", table);
    assert!(
        merged.starts_with(kept.trim_end_matches("</body></file></xliff>")),
        "{merged}"
    );
    assert_eq!(merged.matches("<source>").count(), 3);
}

#[test]
fn a_spreadsheet_keeps_its_dialect_and_its_translations() {
    let table = "\u{feff}Key;Français\r\nq.a.title;Vieux\r\nmenu.quit;Quitter\r\n";
    let added = "q.a.journal;Same\r\nq.b.title;\"More; words\"\r\n";
    assert_eq!(merged("strings.fr.csv", table), table.to_owned() + added);
}

#[test]
fn a_sheet_with_a_space_after_each_comma_keeps_them() {
    let table = "key, text\nq.a.title, New\nq.a.journal, Same\nq.b.title, More; words\n";
    assert_eq!(
        merged("strings.en.csv", "key, text\nq.a.title, Old\n"),
        table
    );
}

#[test]
fn a_differing_text_is_replaced_only_where_it_cannot_be_a_translation() {
    let table = r#"{"q.a.title": "Old"}"#;
    assert!(merged("strings.en.json", table).starts_with(r#"{"q.a.title": "New","#));
    let folder = Folder::with(&[("q.oqf", QUEST), ("t.json", r#"{"q.a.title": "Vieux"}"#)]);
    folder.fails(
        "extract q.oqf --out t.json",
        "t.json:1:15: the table has \"Vieux\"",
    );
    folder.ok("extract q.oqf --out t.json --replace");
    assert!(
        folder
            .read("t.json")
            .starts_with(table.trim_end_matches('}'))
    );
    assert_eq!(
        folder
            .run("extract q.oqf --out strings.fr.json --write")
            .code,
        2
    );
}

#[test]
fn an_inserted_choice_does_not_take_its_neighbours_key() {
    let talk = "OQD1\nC\tc\t\tn\nN\tn\t\t\t\t\t\tWell?\nO\t\t\t\t\t\tYes\n";
    let folder = Folder::with(&[("c.oqd", talk)]);
    folder.ok("extract c.oqd --out t.po --write");
    folder.edit("c.oqd", "O\t", "O\t\t\t\t\t\tNo\nO\t");
    let run = folder.ok("extract c.oqd --out t.po --write");
    assert!(run.stderr.contains("`c.n.0.text.2`"), "{}", run.stderr);
    folder.ok("inject c.oqd --table t.po");
    assert_eq!(
        folder.read("c.oqd"),
        talk.replace("O\t", "O\t\t\t\t\t\tNo\nO\t")
    );
}

#[test]
fn one_key_for_two_texts_is_an_error() {
    let talk = "OQD1\nC\tq\t\tn\tTalk\nN\tn\n";
    let folder = Folder::with(&[("c.oqd", talk), ("q.oqf", "quest q  title: \"Quest\"\n")]);
    folder.fails(
        "extract . --out t.csv",
        "the key `q.title` is also that of another text",
    );
}

#[test]
fn a_translators_table_gets_the_keys_that_are_in_use() {
    let folder = Folder::with(&[("q.oqf", QUEST), ("oqf.toml", "locale = \"de\"\n")]);
    folder.ok("extract . --out strings.de.csv --write");
    folder.ok("extract . --out strings.en.xliff");
    let table = folder.read("strings.en.xliff");
    assert!(
        table.contains("source-language=\"de\" target-language=\"en\""),
        "{table}"
    );
    assert!(
        table.contains("<source>Same</source>\n        <target></target>"),
        "{table}"
    );
}

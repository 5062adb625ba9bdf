//! Tables as other programs save them.

use oqf_build::files::TableFormat::{self, Csv, Json, Po, Xliff};
use oqf_build::strings::read::Table;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// `key=value|…`, or the line and message of the error.
pub fn read(format: TableFormat, text: &str) -> String {
    match Table::read(format, Some("fr"), 0, text) {
        Ok(table) => {
            let pairs = table
                .entries
                .iter()
                .map(|one| format!("{}={}", one.key.value, one.value().value));
            pairs.collect::<Vec<_>>().join("|")
        }
        Err(finding) => {
            let before = &text[..finding.labels[0].span.start as usize];
            format!("{}: {}", before.split('\n').count(), finding.message)
        }
    }
}

#[track_caller]
pub fn assert_refused(format: TableFormat, text: &str, start: &str) {
    let result = read(format, text);
    assert!(result.starts_with(start), "{text:?} gave {result}");
}

#[test]
fn csv_dialects_read_alike() {
    for text in [
        "key,text\na,\"x, \"\"y\"\"; z\"\nb,\"'=1\n2\"\n",
        "a,\"x, \"\"y\"\"; z\"\nb,\"=1\n2\"",
        "Key;Text\r\na;\"x, \"\"y\"\"; z\"\r\n;\r\n\r\nb;\"'=1\r\n2\"\r\n",
        "sep=;\r\n\"key\";\"text\";\r\n\"a\";\"x, \"\"y\"\"; z\";\r\n\"b\";\"'=1\n2\";\r\n",
        "key, text\na, \"x, \"\"y\"\"; z\"\nb,\"'=1\n2\"\n",
        "key\ttext\r a \tx, \"y\"; z\rb\t\"'=1\n2\"\r",
    ] {
        assert_eq!(read(Csv, text), "a=x, \"y\"; z|b==1\n2", "{text:?}");
    }
    assert_eq!(read(Csv, "a,'Tis\nb,"), "a='Tis|b=");
}

#[test]
fn broken_csv_names_its_row() {
    assert_refused(Csv, "key,text\na,one, two\n", "2: a row has two fields");
    assert_refused(Csv, "key,text\n\na\n", "3: a row has two fields");
    assert_refused(
        Csv,
        "a,\"open\nb,\"x\"\nc,y\n",
        "1: this quote is not closed",
    );
    assert_refused(Csv, "a,x\nb,\"é", "2: this quote is not closed");
    assert_refused(Csv, "key, words\na, x\n", "1: a space follows");
    assert_refused(Csv, "a,x\n,y\n", "2: this text has no key");
}

#[test]
fn po_entries_need_no_blank_line_and_fuzzy_ones_do_not_count() {
    let text = "msgid \"\"\nmsgstr \"Language: fr\\n\"\nmsgctxt \"a\"\nmsgid \"A\"\nmsgstr \"\"\n \"x\\n\"\r\n\"y\"\n\
        #, c-format, fuzzy\nmsgctxt \"b\"\nmsgid \"B\"\nmsgstr \"guess\"\n\
        #, fuzzy\n#~ msgid \"old\"\nmsgid \"c\"\nmsgstr \"C\"\nmsgctxt \"d\"\nmsgid \"D\"\nmsgstr \"\"";
    assert_eq!(read(Po, text), "a=x\ny|b=B|c=C|d=D");
}

#[test]
fn broken_po_names_its_line() {
    assert_refused(Po, "msgid \"a\"\nmsgid_plural \"as\"\n", "2: plural forms");
    assert_refused(
        Po,
        "msgid \"a\"\nmsgid \"b\"\nmsgstr \"\"",
        "2: expected `msgstr`",
    );
    assert_refused(
        Po,
        "msgctxt \"a\"\nmsgid \"b\"\n",
        "2: this entry ends before",
    );
    assert_refused(
        Po,
        "msgid \"a\"\nmsgstr \"say \"hi\"\"",
        "2: the string ends before",
    );
    assert_refused(Po, "msgid \"a\"\nmsgstr \"open", "2: expected a string");
    assert_refused(Po, "msgid \"a\"\nmsgstr “b”", "2: expected `msgctxt`");
}

pub fn xliff(units: &str) -> String {
    format!("<xliff version='1.2'><file><body>\n{units}</body></file></xliff>")
}

#[test]
fn xliff_keeps_cdata_and_passes_over_suggestions() {
    let text = xliff(
        "<group><trans-unit id='a&amp;'><source>A</source><target> <![CDATA[<b>]]><g id='1'>&#233;</g>&#x21;<x/></target>\
         <alt-trans><source>Z</source><target>wrong</target></alt-trans></trans-unit></group>\
         <trans-unit id='b'><source>B</source><target/><alt-trans><target>wrong</target></alt-trans></trans-unit>\
         <trans-unit id='c'><target>no source</target></trans-unit>",
    );
    assert_eq!(read(Xliff, &text), "a&= <b>é!|b=B");
}

#[test]
fn broken_xliff_and_json_name_their_place() {
    assert_refused(
        Xliff,
        &xliff("<trans-unit><source/></trans-unit>"),
        "2: this unit has no `id`",
    );
    assert_refused(
        Xliff,
        &xliff("<trans-unit id='a'><source>&nbsp;"),
        "2: this is not well-formed",
    );
    assert_refused(Xliff, "<xliff>\n<file>", "2: this tag is never closed");
    assert_refused(Xliff, "<xliff version='2.0'/>", "1: this is XLIFF 2.0");
    assert_refused(Xliff, "<html/>", "1: an XLIFF file has");
    assert_refused(Json, "{\n\"a\": {\"b\": \"c\"}}", "2: expected a string");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), cases: 2000, failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_place_lies_on_a_character(
        text in r#"([,;"\\\r\n<>/&é'=\u{feff}]|msgid |msgstr |msgctxt |#,|<trans-unit id='a'>|<source>|</source>|sep=|key, text\n| |key|text|<ph>|</ph>){0,14}"#,
    ) {
        for format in [Csv, Json, Po, Xliff] {
            let spans = match Table::read(format, None, 0, &text) {
                Ok(table) => table.entries.iter().flat_map(|one| [one.key.span, one.value().span]).collect(),
                Err(finding) => vec![finding.labels[0].span],
            };
            for span in spans {
                prop_assert!(text.get(span.start as usize..span.end as usize).is_some());
            }
        }
    }
}

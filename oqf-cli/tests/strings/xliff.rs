//! XLIFF as translation tools hand it back.

use oqf_build::files::TableFormat::Xliff;

use crate::Folder;
use crate::reading::{assert_refused, read, xliff};

fn unit(source: &str, target: &str) -> String {
    xliff(&format!(
        "<trans-unit id='a'><source>{source}</source><target>{target}</target></trans-unit>"
    ))
}

#[test]
fn a_formatters_line_breaks_are_not_the_translators() {
    for (target, words) in [
        ("\n    Un\n    deux\n  ", "Un deux"),
        ("\r\n\tUn \r\n\t<g id='1'>deux</g>\r\n\t", "Un deux"),
        ("\nUn\n", "Un"),
        ("\n  Un&#10;\n  deux\n", "Un\ndeux"),
        ("\n  <![CDATA[Un\n  deux]]>\n", "Un\n  deux"),
        (" Un  deux ", " Un  deux "),
        ("Un\ndeux\n", "Un\ndeux\n"),
        ("\n   ", "One"),
    ] {
        assert_eq!(read(Xliff, &unit("One", target)), format!("a={words}"));
    }
    for tag in ["<file", "<trans-unit", "<target"] {
        let kept = unit("One", "Un\n  deux").replace(tag, &format!("{tag} xml:space='preserve'"));
        assert_eq!(read(Xliff, &kept), "a=Un\n  deux");
    }
}

#[test]
fn an_inline_code_gives_our_text_and_never_the_tools() {
    let bold = "<bpt id='1'>&lt;b></bpt>x<ept id='1'>&lt;/b></ept>";
    let numbered = "<ph id='1' equiv-text='{n}'>{1}</ph>";
    for (source, target, words) in [
        ("{n} x", "<ph id='1'>{n}</ph> y", "{n} y"),
        ("<ph id='1'>{}</ph>", "<ph id='1'>{}</ph> y", "{} y"),
        (numbered, numbered, "{n}"),
        ("&lt;b>x&lt;/b>", bold, "<b>x</b>"),
        (bold, bold, "<b>x</b>"),
        ("x", bold, "x"),
        ("{} x", "<bpt id='1'>{}</bpt>y<ept id='1'>{}</ept>", "y"),
        ("x", "y<x id='1' equiv-text='&#10;'/>z", "y\nz"),
        ("x", "y<x id='1' ctype='lb'/>z", "y\nz"),
        ("x", "<mrk mtype='seg'>y</mrk>", "y"),
    ] {
        assert_eq!(read(Xliff, &unit(source, target)), format!("a={words}"));
    }
    let foreign = "<ph id='1'>&lt;cat:tag v='{n}'/></ph>";
    for text in [unit("{n}", foreign), unit(foreign, foreign)] {
        assert_refused(Xliff, &text, "2: the inline code `<cat:tag");
    }
}

fn report(table: &str) -> String {
    let folder = Folder::with(&[
        ("q.oqf", "s  start step  title: \"@a\"  outcome: won\n"),
        ("strings.en.json", r#"{"a": "x"}"#),
        ("strings.fr.xliff", table),
    ]);
    folder.run("validate .").stdout
}

#[test]
fn markup_that_a_tool_added_to_the_source_too_is_found() {
    let styled = "<bpt id='1'>&lt;cf size=9></bpt>x<ept id='1'>&lt;/cf></ept>";
    let report = report(&unit(styled, styled));
    assert!(report.contains("the inline code `<cf size=9>`"), "{report}");
}

#[test]
fn a_target_that_is_marked_as_new_is_no_translation() {
    let with = |state| unit("x", "y").replace("<target", &format!("<target state='{state}'"));
    for state in ["new", "needs-translation"] {
        assert_eq!(read(Xliff, &with(state)), "a=x");
        assert!(report(&with(state)).contains("`fr` has no translation for `a`"));
    }
    assert_eq!(read(Xliff, &with("needs-review-translation")), "a=y");
}

#[test]
fn the_key_may_be_in_resname() {
    for names in [
        "id='7' resname='q.title'",
        "id='xK.3' resname='q.title'",
        "id='q.title' resname='Title'",
        "id='q.title' resname=''",
    ] {
        assert_eq!(
            read(Xliff, &unit("x", "y").replace("id='a'", names)),
            "q.title=y"
        );
    }
}

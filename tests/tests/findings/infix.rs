use oqf_build::model::{Detail, Span};
use oqf_build::read::infix;

use crate::{assert_says, check, found};

fn rule(text: &str) -> infix::Rule {
    infix::rule(text, Span::new(0, 0, text.len())).unwrap()
}

#[test]
fn spellings_of_one_tree_agree() {
    for (short, long) in [
        ("step.a", r#"step.a == "done""#),
        (
            "flag.a or flag.b and not flag.c",
            "flag.a == true OR (flag.b And (NOT flag.c == TRUE))",
        ),
        ("not var.n > 3", "not (var.n > +3.0)"),
        ("$n in [1,2]", "param.n  in  [ 1 , 2 ]"),
        (
            "KILL rat 2 and flag.a or flag.b",
            "kill rat 2 and (flag.a or flag.b)",
        ),
    ] {
        assert_eq!(rule(short), rule(long));
    }
    assert_ne!(
        rule("flag.a and flag.b and flag.c"),
        rule("flag.a and (flag.b and flag.c)")
    );
}

#[test]
fn custom_words_run_up_to_and() {
    let (objective, condition) = rule("custom chant 3 x=é android and flag.a");
    let Detail::Args(args) = objective.unwrap().detail else {
        panic!()
    };
    assert_eq!(format!("{args:?}"), r#"["3", "x=é", "android"]"#);
    assert_eq!(condition, rule("flag.a").1);
}

#[test]
fn mistakes_are_named_and_underlined() {
    for (cell, words, says) in [
        (
            "gather fish.rare 5",
            "gather",
            "not an objective kind; did you mean `collect`?",
        ),
        ("colect fish", "colect", "`collect`"),
        ("kill rat 0", "0", "whole number from 1"),
        ("kill rat 2.5", "2.5", "whole number from 1"),
        ("reach pier 2", "2", "`reach LOCATION`"),
        ("kill rat or flag.a", "or", "a step for each"),
        ("flag.a and kill rat", "kill", "cannot stand in a condition"),
        ("flags.a", "flags", "did you mean `flag`?"),
        ("step.a == done", "done", "write `\"done\"`"),
        ("step.a == “done”", "“", "curly quote"),
        ("flag.a\u{a0}and flag.b", "\u{a0}", "U+00A0"),
        ("flag.a && flag.b", "&", "write `and`"),
        ("var.a = 1", "=", "`==`"),
        ("var.a + 1 > 2", "+", "no arithmetic"),
        ("var.a > 1e3", "1e3", "no exponent"),
        ("1 < var.a < 3", "<", "do not chain"),
        ("(flag.a", "(", "never closed"),
        ("var.a == \"x", "\"x", "never closed"),
        (
            r#""step.a == ""done""""#,
            r#""step.a == ""done""""#,
            "spreadsheet",
        ),
        (
            r#""var.a in [1, 2]""#,
            r#""var.a in [1, 2]""#,
            "spreadsheet",
        ),
    ] {
        let compilation = check(&[("q.oqf", &format!("OQF1\nQ¦q¦1\nS¦a¦¦¦¦{cell}¦¦won¦¦¦¦¦A\n"))]);
        assert_eq!(found(&compilation), [format!("error parse-error {words}")]);
        assert_says(&compilation, says);
    }
}

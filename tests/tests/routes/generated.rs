//! Generated code compiles cleanly whatever the ids and texts, and they stay data.

use oqf_tests::consumer::{Consumer, ROUTES, Route, assert_lacks, assert_shows};

const AWKWARD: &str = r#"
quest self
    title: "```rust\npanic!(\"a doctest\");\n```\n\n    panic!()"
reward type  gives: custom self  outcome: crate
reward fn  gives: event "3 \"cheers\""  outcome: crate
2nd  start step
    title: "*/ \"); compile_error!(\"code\"); // [link] <b> http://example.org \u{202e} \r\t"
    complete: collect fish.rare and var.type == "x" and var.self and var.match > 2
StepId  unlock: step.2nd  complete: collect fish_rare  outcome: crate

quest type
    title: "\ncargo::rustc-cfg=injected\ncargo:rustc-cfg=injected\n\u{1b}[2J"
"épée"  start step  complete: custom Self  outcome: "?"

quest night-watch
a  start step  complete: talk u8 deal#yes  outcome: Raw

quest night_watch
a  start step  complete: reach super  outcome: raw
"#;

const USES: &str = r#"
assert_eq!(step::self_::_2ND.as_str(), "2nd");
assert_eq!(step::self_::STEP_ID.as_str(), "StepId");
assert_eq!(step::r#type::EPEE.to_string(), "épée");
assert_eq!(outcome::r#type::_U3F___.as_str(), "?");
assert_eq!(PACK.find("fish.rare"), Some(item::FISH_DOT_RARE__));
assert_eq!(PACK.find("fish_rare"), Some(item::FISH__RARE__));
assert_eq!(PACK.find_step(quest::NIGHT_DASH_WATCH__, "a"), Some(step::night_dash_watch__::A));
assert_eq!(topic::DEAL_YES.as_str(), "deal#yes");
assert_eq!(EventReward::_3Cheers.as_str(), "3 \"cheers\"");
assert_eq!(CustomReward::from_ref("self"), Some(CustomReward::Self_));
let vars = Vars { r#type: "x", self_: true, r#match: 3.0 };
oqf::Runtime::new(&PACK).set_vars(vars).unwrap();
assert!(PACK.quest(quest::SELF).title.starts_with("```rust\npanic!"));
assert_eq!(endings().map(|ending| ending.play()).count(), 4);
"#;

const LINTED_LIBRARY: &str = "//! A game.
#![no_std]
#![forbid(missing_docs, unsafe_code, non_ascii_idents)]
#![deny(warnings, unused, rust_2018_idioms, unreachable_pub, unused_qualifications, unused_results)]
#![deny(missing_debug_implementations, missing_copy_implementations, single_use_lifetimes)]
#![deny(clippy::all, clippy::pedantic, clippy::nursery, rustdoc::all)]
/// Exported.
#[path = \"quests.rs\"]
pub mod exported;
#[allow(clippy::duplicate_mod)]
mod quests;
";

#[test]
fn awkward_ids_get_names_and_texts_stay_texts() {
    for route in ROUTES {
        let game = Consumer::new("awkward", route);
        game.with_playthroughs(route);
        game.write("quests/a.oqf", AWKWARD).main(USES).run();

        game.remove("src/main.rs")
            .write("src/lib.rs", LINTED_LIBRARY);
        game.cargo("clippy").passed();
        game.cargo("doc --no-deps").passed();
        assert_shows(
            &game.cargo("test --doc").passed().stdout,
            &["running 0 tests"],
        );
    }
}

#[test]
fn a_warning_that_quotes_a_directive_is_only_text() {
    let game = Consumer::new("directive", Route::Script);
    let idle = "\"x\\ncargo::rustc-cfg=injected\\u{1b}[2J\"  start step  # \u{1b}[2J\n";
    game.write("quests/a.oqf", crate::errand("a") + idle);
    let run = game
        .main("print!(\"{}\", cfg!(injected));")
        .cargo("run")
        .passed();
    assert_eq!(run.stdout, "false");
    assert_shows(&run.stderr, &["warning[dead-end]"]);
    assert_lacks(&run.stderr, &["\u{1b}"]);
}

#[test]
fn a_name_that_becomes_contested_stops_compiling_and_gives_the_choices() {
    let game = Consumer::new("contested", Route::Script);
    game.write(
        "quests/a.oqf",
        "a  start step  complete: collect fish.rare  outcome: done",
    );
    game.main("print!(\"{}\", item::FISH_RARE);");
    assert_eq!(game.run(), "fish.rare");
    game.write(
        "quests/b.oqf",
        "a  start step  complete: collect fish_rare  outcome: done",
    );
    assert_shows(
        &game.refusal(),
        &["`FISH_DOT_RARE__` for \"fish.rare\"", "`FISH__RARE__`"],
    );
}

//! A broken quest fails the build at its own place, and nothing else fails with it.

use oqf_tests::consumer::{Consumer, ROUTES, Route, assert_lacks, assert_shows};

const QUEST: &str = "\
light  start step  complete: collect oil 2
watch  unlock: step.light  complete: kill wrecker  outcome: safe
";

fn game(name: &str, route: Route) -> Consumer {
    let game = Consumer::new(name, route);
    game.main(
        "let mut game = oqf::Runtime::new(&PACK);
        game.accept(quest::LAMP).unwrap();
        game.collect(item::OIL, 2).unwrap();
        game.kill(actor::WRECKER).unwrap();
        println!(\"{} {}\", game.state(step::lamp::WATCH), game.reached(outcome::lamp::SAFE));",
    );
    game
}

#[test]
fn an_error_has_its_place_its_source_and_help_and_stands_alone() {
    for route in ROUTES {
        let game = game("broken", route);
        for (right, wrong, code, place, marks) in [
            (
                "step.light",
                "step.lihgt",
                "[unknown-step-ref]",
                ":2:",
                "^^^^^",
            ),
            ("collect", "gather", "[parse-error]", ":1:30", "^^^^^^"),
            ("outcome:", "outcom:", "[parse-error]", ":2:52", "^^^^^^"),
        ] {
            let report = game
                .write("quests/lamp.oqf", QUEST.replace(right, wrong))
                .refusal();
            let place = format!("quests/lamp.oqf{place}");
            assert_shows(&report, &[code, &place, wrong, marks, "help:"]);
            assert_lacks(&report, &["error[E"]);
        }
        assert_eq!(game.write("quests/lamp.oqf", QUEST).run(), "done true\n");
    }
}

#[test]
fn a_file_that_is_lost_whole_is_still_one_error() {
    let game = game("lost", Route::Macro);
    let report = game.write("quests/lamp.oqf", "OQF9\n").refusal();
    assert_shows(&report, &["quests/lamp.oqf:1:1", "due to 1 previous error"]);
}

#[test]
fn hostile_files_each_get_their_error() {
    let nested = |open: &str, core: &str, close: &str| {
        [&open.repeat(100_000), core, &close.repeat(100_000)].concat()
    };
    let json = |condition: &str| {
        format!(
            r#"{{"oqf": 1, "quests": [{{"id": "j", "version": 1, "title": "", "steps": [], "unlock": {condition}}}]}}"#
        )
    };
    for route in ROUTES {
        let game = Consumer::new("hostile", route);
        game.write(
            "quests/a.oqf",
            format!("a  unlock: {}", nested("(", "flag.a", ")")),
        )
        .write(
            "quests/b.oqf",
            format!("b  unlock: {}", nested("not ", "flag.a", "")),
        )
        .write("quests/c.json", json(&nested(r#"{"!":["#, "true", "]}")))
        .write("quests/d.oqf", b"\xff\x00\x9b\xfe")
        .write("quests/folder.oqf/fine.oqf", crate::errand("fine"));
        let huge = std::fs::File::create(game.root.join("quests/e.oqf")).unwrap();
        huge.set_len(200_000_000).unwrap();
        let report = game.refusal();
        game.remove("quests/e.oqf");
        assert_eq!(
            report.matches("nests deeper than the limit").count(),
            3,
            "{report}"
        );
        assert_shows(&report, &["it is binary", "larger than the limit"]);
        assert_lacks(&report, &["folder.oqf", "panicked", "overflow"]);
    }
}

#[test]
fn a_missing_folder_is_named() {
    for route in ROUTES {
        let game = game("missing", route);
        assert_shows(
            &game.refusal(),
            &["no such file or folder: \"quests\"", "Cargo.toml"],
        );
        assert_eq!(game.write("quests/lamp.oqf", QUEST).run(), "done true\n");
    }
}

#[test]
fn a_removed_step_takes_its_constant_away() {
    for route in ROUTES {
        let game = game("removed", route);
        game.write("quests/lamp.oqf", QUEST.replace("watch", "match"));
        assert_shows(&game.refusal(), &["cannot find value `WATCH`", "`MATCH`"]);
    }
}

#[test]
fn the_games_own_lints_neither_hide_a_warning_nor_deny_it() {
    for route in ROUTES {
        let game = Consumer::new("lints", route);
        let main = "#![deny(warnings)]\n#![allow(deprecated)]\nmod quests;\nfn main() {}";
        game.write("src/main.rs", main);
        game.write("quests/lamp.oqf", format!("{QUEST}idle  start step\n"));
        assert_shows(&game.cargo("build").passed().stderr, &["warning[dead-end]"]);
    }
}

#[test]
fn string_tables_are_never_ignored_for_want_of_a_feature() {
    let game = game("untranslated", Route::Script);
    game.write("quests/lamp.oqf", QUEST)
        .write("quests/strings.en.json", "{}");
    assert_shows(&game.refusal(), &["error[translations-off]", "features = "]);
}

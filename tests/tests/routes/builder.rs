//! The options of the build script and of the macro.

use oqf_tests::consumer::{Consumer, Route, assert_lacks, assert_shows};

use crate::errand;

#[test]
fn a_crate_can_have_several_packs_of_several_paths() {
    let game = Consumer::new("packs", Route::Script);
    for id in ["a", "b", "c"] {
        game.write(&format!("{id}/{id}.oqf"), errand(id));
    }
    game.script(
        "oqf_build::Builder::new().path(\"b\").path(\"a/a.oqf\").compile();
        oqf_build::Builder::new().path(\"c\").name(\"extra-1\").compile();",
    );
    let modules =
        "oqf::include_compiled!(); pub mod extra { oqf::include_compiled!(\"extra-1\"); }";
    game.write("src/quests.rs", modules).main(
        "let mut game = oqf::Runtime::new(&PACK);
        assert_eq!(Vec::from_iter(PACK.all::<oqf::QuestId>()), [quest::B, quest::A]);
        assert_eq!(game.accept(extra::quest::C), Err(oqf::Error::ForeignId));
        assert_eq!(oqf::Runtime::new(&extra::PACK).accept(extra::quest::C), Ok(true));",
    );
    game.run();

    // What the earlier script left in OUT_DIR is not included.
    game.script("oqf_build::compile(\"a\");");
    assert_shows(&game.refusal(), &["no pack with `.name(\"extra-1\")`"]);

    game.script("oqf_build::compile(\"a\"); oqf_build::compile(\"b\");");
    assert_shows(&game.refusal(), &["would replace", "Builder::name"]);
}

#[test]
fn a_result_can_be_inspected_but_a_broken_pack_cannot_be_included() {
    let game = Consumer::new("result", Route::Script);
    game.write("quests/a.oqf", "\na  unlock: step.nope  outcome: done").script(
        "let error = oqf_build::Builder::new().path(\"quests\").try_compile().unwrap_err();
        let first = &error.diagnostics()[0];
        assert_eq!((first.code, first.level), (oqf_build::Code::UnknownStepRef, oqf_build::Level::Error));
        println!(\"cargo::warning=saw {} at line {}\", first.file, first.line);",
    );
    let report = game.main("let _ = step::a::A;").refusal();
    assert_shows(
        &report,
        &["saw quests/a.oqf at line 2", "[unknown-step-ref]"],
    );
    assert_lacks(&report, &["error[E"]);
}

#[test]
fn the_builder_sets_strict_mode_and_levels() {
    let game = Consumer::new("levels", Route::Script);
    game.write(
        "quests/a.oqf",
        "a  start step  complete: flag.x  outcome: done\nb  start step",
    );
    let build = |options| {
        let script =
            format!("use oqf_build::*; Builder::new().path(\"quests\"){options}.compile();");
        game.script(&script).cargo("build")
    };
    let log = build(".strict(true).allow(Code::DeadEnd)").passed().stderr;
    assert_shows(&log, &["warning[unknown-flag]"]);
    assert_lacks(&log, &["dead-end"]);
    let log = build(".deny(Code::DeadEnd)").failed().stderr;
    assert_shows(&log, &["error[dead-end]"]);
    assert_lacks(&log, &["unknown-flag"]);
}

#[test]
fn the_macro_sets_strict_mode() {
    let game = Consumer::new("strict", Route::Macro);
    game.write(
        "quests/a.oqf",
        "a  start step  complete: flag.x  outcome: done",
    );
    assert_lacks(&game.cargo("build").passed().stderr, &["unknown-flag"]);
    game.write(
        "src/quests.rs",
        "oqf_macros::include_quests!(\"quests\", strict);",
    );
    assert_shows(
        &game.cargo("build").passed().stderr,
        &["warning[unknown-flag]"],
    );
}

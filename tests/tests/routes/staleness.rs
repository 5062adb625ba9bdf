//! Every change to the files shows in the next build, and no change costs nothing.

use oqf_tests::consumer::{Consumer, ROUTES, Route, assert_lacks, assert_shows};

use crate::{PRINT_TITLES, errand};

fn game(name: &str, route: Route) -> Consumer {
    let game = Consumer::new(name, route);
    game.main(PRINT_TITLES).write("quests/m.oqf", errand("m"));
    game
}

fn assert_follows_the_folder(game: &Consumer) {
    game.write("quests/side/notes.txt", "");
    // Older than the build, as a file that is moved in or unpacked is.
    game.write("drafts/b.oqf", errand("b"));
    assert_eq!(game.run(), "m;");
    assert_eq!(game.write("quests/m.oqf", errand("n")).run(), "n;");
    assert_eq!(
        game.rename("drafts/b.oqf", "quests/side/b.oqf").run(),
        "n;b;"
    );
    assert_eq!(
        game.rename("quests/side/b.oqf", "quests/b.oqf").run(),
        "b;n;"
    );
    assert_eq!(
        game.write("quests/new/deep/c.oqf", errand("c")).run(),
        "b;n;c;"
    );
    assert_eq!(game.remove("quests/new/deep/c.oqf").run(), "b;n;");
}

#[test]
fn a_build_script_follows_the_folder_and_is_otherwise_fresh() {
    let game = game("follow", Route::Script);
    assert_follows_the_folder(&game);
    assert!(game.is_fresh());
}

#[test]
fn the_macro_follows_the_folder_and_its_warning_ends_the_cost() {
    let game = game("follow", Route::Macro);
    assert_follows_the_folder(&game);
    assert!(!game.is_fresh());

    let warning = game.cargo("build").passed().stderr;
    let line = warning.lines().find(|line| line.contains("fn main()"));
    game.write("build.rs", line.expect("a warning with the line"));
    assert_lacks(&game.cargo("build").passed().stderr, &["warning"]);
    assert!(game.is_fresh());
    assert_eq!(game.write("quests/side/d.oqf", errand("d")).run(), "b;n;d;");
}

#[test]
fn a_build_script_that_watches_something_else_does_not_vouch_for_the_macro() {
    let game = game("unrelated", Route::Macro);
    game.script("println!(\"cargo::rerun-if-changed=build.rs\");");
    assert_eq!(game.run(), "m;");
    assert_eq!(game.write("quests/z.oqf", errand("z")).run(), "m;z;");
}

#[test]
fn the_macro_on_files_is_fresh_and_follows_them() {
    let game = game("files", Route::Macro);
    let include = "oqf_macros::include_quests!(\"quests/m.oqf\", r\"quests/a.oqf\",);";
    game.write("src/quests.rs", include)
        .write("quests/a.oqf", errand("a"));
    assert_lacks(&game.cargo("build").passed().stderr, &["warning"]);
    assert!(game.is_fresh());
    assert_eq!(game.write("quests/a.oqf", errand("b")).run(), "m;b;");
    assert_shows(
        &game.remove("quests/a.oqf").refusal(),
        &["no such file", "quests/a.oqf"],
    );
}

#[test]
fn creating_editing_and_deleting_the_settings_shows() {
    for route in ROUTES {
        let game = game("settings", route);
        game.write("quests/m.oqf", errand("m") + "idle  start step\n");
        let log = || game.cargo("build").passed().stderr;
        assert_shows(&log(), &["warning[dead-end]", "quests/m.oqf:3:1"]);
        game.write("quests/oqf.toml", "[levels]\ndead-end = \"deny\"\n");
        assert_shows(&game.refusal(), &["[dead-end]"]);
        game.write("quests/oqf.toml", "[levels]\ndead-end = \"allow\"\n");
        assert_lacks(&log(), &["dead-end"]);
        game.remove("quests/oqf.toml");
        assert_shows(&log(), &["warning[dead-end]"]);
        assert_eq!(game.is_fresh(), route == Route::Script);
    }
}

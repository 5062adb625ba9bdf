//! Nothing depends on where a crate is, or on what it calls the runtime.

use std::fs;
use std::process::Command;

use oqf_tests::consumer::{Consumer, ROUTES, Route, Run, assert_shows, dependency};

use crate::{PRINT_TITLES, errand};

#[test]
fn paths_are_relative_to_the_manifest_of_a_workspace_member() {
    for route in ROUTES {
        let game = Consumer::new("member", route);
        game.main(PRINT_TITLES)
            .write("quests/a.oqf", errand("inner"));
        let manifest = fs::read_to_string(game.root.join("Cargo.toml")).unwrap();
        game.write("games/one/Cargo.toml", manifest.replace("[workspace]", ""));
        for entry in ["src", "quests", "build.rs"] {
            if game.root.join(entry).exists() {
                game.rename(entry, &format!("games/one/{entry}"));
            }
        }
        game.write(
            "Cargo.toml",
            "[workspace]\nresolver = \"3\"\nmembers = [\"games/one\"]",
        );
        assert_eq!(game.write("quests/a.oqf", errand("outer")).run(), "inner;");
    }
}

#[test]
fn the_runtime_can_be_renamed_or_re_exported() {
    let game = Consumer::new("renamed", Route::Script);
    let renamed = dependency("oqf", ", package = \"oqf\"").replacen("oqf", "story", 1);
    let (by_macro, by_script) = (dependency("oqf-macros", ""), dependency("oqf-build", ""));
    game.manifest(&format!(
        "{renamed}{by_macro}[build-dependencies]\n{by_script}"
    ));
    game.write("quests/a.oqf", errand("a")).write(
        "src/quests.rs",
        "pub mod engine { pub use story as quests; }
        pub mod renamed { story::include_compiled!(); }
        pub mod exported { crate::engine::quests::include_compiled!(); }
        macro_rules! forward {
            ($path:expr, $runtime:path) => { oqf_macros::include_quests!($path, crate = $runtime); };
        }
        pub mod forwarded { forward!(\"quests/a.oqf\", crate::engine::quests); }",
    );
    game.main("print!(\"{}{}{}\", renamed::quest::A, exported::quest::A, forwarded::quest::A);");
    assert_eq!(game.run(), "aaa");
}

#[test]
fn the_table_is_the_same_from_any_folder_order_route_and_line_ending() {
    let table = |route, names: [&str; 3], line_end| {
        let game = Consumer::new("same", route);
        for name in names {
            let text = errand(name).replace('\n', line_end);
            game.write(&format!("quests/{name}.oqf"), text);
        }
        game.main("print!(\"{:?}\", quests::table());");
        let include = fs::read_to_string(game.root.join("src/quests.rs")).unwrap();
        let accessor = "pub fn table() -> &'static [u8] { __OQF_TABLE }";
        game.write("src/quests.rs", include + accessor).run()
    };
    let first = table(Route::Script, ["a", "b", "c"], "\n");
    assert!(first.starts_with("[79, 81, 70, 84,"), "{first}");
    assert_eq!(first, table(Route::Macro, ["c", "a", "b"], "\r\n"));
}

#[test]
fn a_binary_holds_no_source_path_and_runs_without_the_folder() {
    for route in ROUTES {
        let game = Consumer::new("shipped", route);
        game.main(PRINT_TITLES)
            .write("quests/secret-draft.oqf", errand("a"));
        game.cargo("build").passed();
        fs::remove_dir_all(game.root.join("quests")).unwrap();
        assert_eq!(
            Run::of(&mut Command::new(game.binary())).passed().stdout,
            "a;"
        );
        let binary = fs::read(game.binary()).unwrap();
        let binary = String::from_utf8_lossy(&binary);
        for path in ["secret-draft", "consumers/", "oqf___."] {
            assert!(
                !binary.contains(path),
                "{path} is in the binary of {route:?}"
            );
        }
    }
}

#[test]
fn a_pack_can_be_the_whole_of_a_library_that_the_games_edits_leave_alone() {
    let library = Consumer::new("library", Route::Script);
    let manifest = fs::read_to_string(library.root.join("Cargo.toml")).unwrap();
    library
        .write("Cargo.toml", manifest.replace("2024", "2018"))
        .write("quests/a.oqf", errand("inner"))
        .rename("src/quests.rs", "src/lib.rs")
        .remove("src/main.rs");

    let game = Consumer::empty("library-user");
    let pack = "pack = { path = \"../library-script\", package = \"library-script\" }";
    game.manifest(&(dependency("oqf", "") + pack))
        .write("src/quests.rs", "pub use pack::*;")
        .write("quests/a.oqf", errand("outer"));
    assert_eq!(game.main(PRINT_TITLES).run(), "inner;");
    let log = game.main("").cargo("build --verbose").passed().stderr;
    assert_shows(&log, &["Fresh library-script"]);
}

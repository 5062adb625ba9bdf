//! The crates work away from this checkout: from their archives, and from git.

use std::path::Path;
use std::process::Command;

use oqf_tests::consumer::{Consumer, Run, assert_shows, checkout, scratch};

use crate::errand;

const CRATES: [&str; 8] = [
    "oqf",
    "oqf-model",
    "oqf-read",
    "oqf-table",
    "oqf-prove",
    "oqf-build",
    "oqf-macros",
    "oqf-cli",
];
const VERSION: &str = env!("CARGO_PKG_VERSION");

fn run(folder: &Path, program: impl AsRef<Path>, arguments: &[&str]) -> String {
    let mut command = Command::new(program.as_ref());
    Run::of(command.args(arguments).current_dir(folder))
        .passed()
        .stdout
}

/// A game that takes both routes, and finds our crates at `source`.
fn game(name: &str, source: &str, more: &str) -> Consumer {
    let game = Consumer::empty(name);
    let normal = format!("oqf = {source}\noqf-macros = {source}");
    game.manifest(&format!(
        "{normal}\n[build-dependencies]\noqf-build = {source}\n{more}"
    ))
    .script("oqf_build::compile(\"quests\");")
    .write("quests/a.oqf", errand("a"))
    .write(
        "src/quests.rs",
        "oqf::include_compiled!();
            pub mod by_macro { oqf_macros::include_quests!(\"quests/a.oqf\"); }",
    )
    .main("print!(\"{:?}\", oqf::Runtime::new(&PACK).accept(by_macro::quest::A));");
    game
}

#[test]
#[ignore = "builds every crate again"]
fn a_game_and_the_command_build_from_the_archives() {
    let patches = CRATES.map(|name| format!("{name} = {{ path = \"{name}-{VERSION}\" }}\n"));
    let more = format!(
        "[patch.crates-io]\n{}",
        patches[..CRATES.len() - 1].concat()
    );
    let game = game("archives", &format!("{VERSION:?}"), &more);

    let mut package = vec!["package", "--no-verify", "--allow-dirty", "--target-dir"];
    package.push(game.root.to_str().unwrap());
    package.extend(CRATES.iter().flat_map(|name| ["-p", name]));
    run(checkout(), env!("CARGO"), &package);
    for name in CRATES {
        let archive = format!("package/{name}-{VERSION}.crate");
        let files = run(&game.root, "tar", &["-xvzf", &archive]);
        assert_shows(&files, &["LICENSE-MIT", "LICENSE-APACHE", "README.md"]);
    }
    assert_eq!(game.run(), "Ok(true)");

    // As a member of the game's workspace, the command gets the same patches.
    game.manifest(&format!(
        "oqf-cli = {{ path = \"oqf-cli-{VERSION}\" }}\n{more}"
    ));
    game.cargo(&format!(
        "install --debug --root . --path oqf-cli-{VERSION}"
    ))
    .passed();
    let report = run(
        &game.root,
        game.root.join("bin/oqf"),
        &["validate", "quests"],
    );
    assert_eq!(report, "0 errors, 0 warnings\n");
}

#[test]
#[ignore = "builds every crate again"]
fn a_game_builds_from_a_git_url() {
    let repository = Consumer::empty("repository").root;
    let tree = format!("--work-tree={}", checkout().display());
    let author = ["-c", "user.name=test", "-c", "user.email=test@example.org"];
    run(&repository, "git", &["init"]);
    run(&repository, "git", &[&tree, "add", "--all"]);
    run(
        &repository,
        "git",
        &[&author[..], &["commit", "--no-gpg-sign", "-m", "All"]].concat(),
    );

    let source = format!(
        "{{ git = \"file://{}\" }}",
        scratch().join("repository").display()
    );
    let game = game("from-git", &source, "");
    run(&game.root, env!("CARGO"), &["fetch"]);
    assert_eq!(game.run(), "Ok(true)");
}

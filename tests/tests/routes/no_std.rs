//! The runtime needs neither the standard library nor, without features, any other crate.

use std::fs;

use oqf_tests::consumer::{Consumer, Route, assert_shows, checkout, dependency};

/// A second panic handler is an error, so this compiles only if nothing brings in that of `std`.
const BARE: &str = "#![no_std]
pub mod quests;
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
";

#[test]
fn a_game_with_every_feature_does_not_link_std() {
    let manifest = fs::read_to_string(checkout().join("oqf/Cargo.toml")).unwrap();
    let features = manifest.split("[features]").nth(1).unwrap().lines();
    let features = features.take_while(|line| !line.starts_with('['));
    let features = Vec::from_iter(features.filter_map(|line| Some(line.split_once(" = [")?.0)));
    assert!(features.contains(&"serde"));

    let game = Consumer::new("bare", Route::Script);
    let runtime = dependency("oqf", &format!(", features = {features:?}"));
    let compiler = dependency("oqf-build", "");
    game.manifest(&format!("{runtime}[build-dependencies]\n{compiler}"));
    game.remove("src/main.rs")
        .write("quests/a.oqf", crate::errand("a"));
    game.write("src/lib.rs", BARE).cargo("check").passed();

    game.write("src/lib.rs", format!("{BARE}extern crate std;"));
    assert_shows(
        &game.cargo("check").failed().stderr,
        &["duplicate lang item"],
    );
}

#[test]
fn without_features_the_runtime_has_no_dependency() {
    let game = Consumer::new("alone", Route::Script);
    let tree = game
        .cargo("tree --edges normal --prefix none")
        .passed()
        .stdout;
    let crates = tree.lines().filter_map(|line| line.split(' ').next());
    assert_eq!(Vec::from_iter(crates), ["alone-script", "oqf"]);
}

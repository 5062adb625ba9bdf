//! Follows each page of the manual as its reader would, in a crate of its own.
//!
//! A code block whose paragraph ends with a path in backticks and a colon is written to that file.
//! In a `console` block each `$ cargo` line is run, and must print the lines below it. It must fail
//! if the first of them is an error, and pass otherwise.

use std::fs;
use std::path::Path;

use oqf_tests::consumer::{Consumer, Route, assert_shows, checkout};

/// How many commands it ran.
fn follow(page: &Path) -> usize {
    let text = fs::read_to_string(page).unwrap().replace("\r\n", "\n");
    if !text.contains("```console\n$ cargo") {
        return 0;
    }
    let name = page.file_stem().unwrap().to_string_lossy();
    let game = Consumer::new(&format!("docs-{name}"), Route::Script);
    if text.contains("`Cargo.toml`:\n") {
        // The page starts from nothing but `cargo new`.
        game.remove("build.rs").write("src/main.rs", "fn main() {}");
    }
    let mut commands = 0;
    for pair in Vec::from_iter(text.split("\n```")).chunks_exact(2) {
        let (language, body) = pair[1].split_once('\n').unwrap();
        let path = pair[0].trim_end().strip_suffix("`:");
        match path.and_then(|prose| prose.rsplit('`').next()) {
            _ if language == "console" => commands += run(&game, body),
            Some("Cargo.toml") => {
                let ours = checkout().to_string_lossy().replace('\\', "/");
                let manifest = body.replace("\"../oqf/", &format!("\"{ours}/"));
                game.write("Cargo.toml", manifest + "\n[workspace]\n");
            }
            Some(path) if path.contains('.') => _ = game.write(path, format!("{body}\n")),
            _ => {}
        }
    }
    commands
}

fn run(game: &Consumer, session: &str) -> usize {
    let commands = Vec::from_iter(session.split("$ cargo ").skip(1));
    for command in &commands {
        let mut lines = command.lines().map(str::trim);
        let run = game.cargo(lines.next().unwrap());
        let expected = Vec::from_iter(lines);
        let fails = expected
            .first()
            .is_some_and(|line| line.starts_with("error"));
        let run = if fails { run.failed() } else { run.passed() };
        assert_shows(&(run.stdout + &run.stderr), &expected);
    }
    commands.len()
}

#[test]
fn the_readme_works() {
    assert!(follow(&checkout().join("README.md")) > 0);
}

#[test]
fn the_manual_works() {
    let pages = fs::read_dir(checkout().join("docs")).unwrap();
    let pages = pages.map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension() == Some("md".as_ref()));
    assert!(pages.map(|page| follow(&page)).sum::<usize>() > 0);
}

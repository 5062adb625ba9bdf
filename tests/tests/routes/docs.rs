//! Follows each page of the manual as its reader would, in a crate of its own.

use std::path::Path;

use oqf_tests::consumer::{Consumer, Route, assert_shows, checkout};
use oqf_tests::manual::{self, Action};

/// Each `cargo` command must print the lines shown, and fail just if the first is an error.
/// Gives how many ran.
fn follow(page: &Path) -> usize {
    let actions = manual::actions(page, "cargo");
    let name = format!("docs-{}", page.file_stem().unwrap().to_string_lossy());
    let (mut game, mut commands) = (Consumer::new(&name, Route::Script), 0);
    for action in actions {
        match action {
            // From here the reader has nothing but what `cargo new` makes.
            Action::Write { path, text } if path == "Cargo.toml" => {
                let ours = checkout().to_string_lossy().replace('\\', "/");
                let manifest = text.replace("\"../oqf/", &format!("\"{ours}/"));
                game = Consumer::empty(&name);
                game.write("Cargo.toml", manifest + "[workspace]\n")
                    .write("src/main.rs", "fn main() {}");
            }
            Action::Write { path, text } => _ = game.write(&path, text),
            Action::Run { command, output } => {
                let run = game.cargo(&command);
                let fails = output.starts_with("error");
                let run = if fails { run.failed() } else { run.passed() };
                let lines = Vec::from_iter(output.lines().map(str::trim));
                assert_shows(&(run.stdout + &run.stderr), &lines);
                commands += 1;
            }
        }
    }
    commands
}

#[test]
fn the_manual_works() {
    let commands = manual::pages().into_iter().map(|page| follow(&page));
    assert!(commands.sum::<usize>() > 0);
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = match file {
        "" => page.to_owned(),
        file => page.with_file_name(file),
    };
    let is_anchor = |heading: &str| {
        let words = heading
            .trim_start_matches(['#', ' '])
            .to_lowercase()
            .replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "") == anchor
    };
    let has_anchor = |text: String| text.lines().any(|it| it.starts_with('#') && is_anchor(it));
    target.exists() && (anchor.is_empty() || has_anchor(manual::read(&target)))
}

#[test]
fn the_readme_lists_every_page_and_every_link_leads_somewhere() {
    let pages = manual::pages();
    let readme = manual::read(&pages[0]);
    for page in &pages[1..] {
        let name = page.file_name().unwrap().to_string_lossy();
        assert_shows(&readme, &[&format!("](docs/{name})")]);
    }
    for page in &pages {
        let text = manual::read(page);
        let prose = String::from_iter(text.split("```").step_by(2));
        let prose = String::from_iter(prose.split('`').step_by(2));
        for rest in prose.split("](").skip(1) {
            let link = rest.split(')').next().unwrap();
            assert!(
                link.contains("://") || leads_somewhere(page, link),
                "{page:?} links {link}"
            );
        }
    }
}

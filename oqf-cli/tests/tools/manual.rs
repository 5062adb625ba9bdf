//! Every `oqf` command in the manual prints what the manual shows.

use oqf_tests::consumer::checkout;
use oqf_tests::manual::{self, Action};

use crate::{Folder, assert_has};

#[test]
fn the_commands_print_what_is_shown() {
    let mut commands = 0;
    for page in manual::pages() {
        let folder = Folder::with(&[]);
        for action in manual::actions(&page, "oqf") {
            match action {
                Action::Write { path, text } => folder.write(&path, &text),
                Action::Run { command, output } => {
                    let run = folder.command(&command).output().unwrap();
                    let printed = String::from_utf8([run.stderr, run.stdout].concat()).unwrap();
                    assert!(
                        printed.trim_end() == output.trim_end(),
                        "in {page:?}, `oqf {command}` prints:\n{printed}"
                    );
                    commands += 1;
                }
            }
        }
    }
    assert!(commands > 0);
}

#[test]
fn the_readme_draws_the_example_game() {
    let words = "graph examples/cinder-pass/quests --quest broken_bridge";
    let run = Folder::with(&[])
        .command(words)
        .current_dir(checkout())
        .output();
    let chart = String::from_utf8(run.unwrap().stdout).unwrap();
    let readme = manual::read(&checkout().join("README.md"));
    assert_has(&readme, &format!("`oqf {words}`"));
    assert_has(&readme, &format!("```mermaid\n{chart}```"));
}

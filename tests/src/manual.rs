//! The examples in the manual, as things to do.
//!
//! A code block whose paragraph ends with a path in backticks and a colon is a file to write. In a
//! `console` block, each `$` line is a command, and the lines below it are what it prints.

use std::fs;
use std::path::{Path, PathBuf};

use crate::consumer::checkout;

pub enum Action {
    Write { path: String, text: String },
    Run { command: String, output: String },
}

/// The README and every page under docs/.
pub fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(checkout().join("docs")).unwrap();
    let mut pages = Vec::from_iter(docs.map(|entry| entry.unwrap().path()));
    pages.retain(|path| path.extension() == Some("md".as_ref()));
    pages.sort();
    pages.insert(0, checkout().join("README.md"));
    pages
}

pub fn read(page: &Path) -> String {
    fs::read_to_string(page).unwrap().replace("\r\n", "\n")
}

/// The page's files and its commands that start with `program`, or nothing if it has no such command.
/// A command is given without the program's name.
pub fn actions(page: &Path, program: &str) -> Vec<Action> {
    let (text, mut actions) = (read(page), Vec::new());
    for pair in Vec::from_iter(text.split("\n```")).chunks_exact(2) {
        let (language, body) = pair[1].split_once('\n').unwrap();
        let path = pair[0].trim_end().strip_suffix("`:");
        match path.and_then(|prose| prose.rsplit('`').next()) {
            _ if language == "console" => actions.extend(commands(body, program)),
            Some(path) if path.contains('.') && !path.contains(' ') => {
                let (path, text) = (path.to_owned(), format!("{body}\n"));
                actions.push(Action::Write { path, text });
            }
            _ => {}
        }
    }
    if !actions.iter().any(|it| matches!(it, Action::Run { .. })) {
        actions.clear();
    }
    actions
}

fn commands(session: &str, program: &str) -> Vec<Action> {
    let session = format!("\n{session}");
    let commands = session.split("\n$ ").filter_map(|entry| {
        let entry = entry.strip_prefix(program)?.strip_prefix(' ')?;
        let (command, output) = entry.split_once('\n').unwrap_or((entry, ""));
        let (command, output) = (command.to_owned(), output.to_owned());
        Some(Action::Run { command, output })
    });
    commands.collect()
}

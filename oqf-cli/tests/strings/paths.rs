//! Writes down every path through a story, whoever plays it. `tests/runtimes` uses this file too.

use std::fmt::Write;

/// Stories loop, so a path stops after this many choices.
pub const MAX_CHOICES: usize = 10;

/// What follows one choice: the lines, and then the choices that can be made.
#[derive(Default)]
pub struct Turn {
    pub lines: Vec<String>,
    pub choices: Vec<String>,
}

/// `play` starts afresh, makes the given choices, and returns what follows the last.
pub fn all_paths(play: &dyn Fn(&[usize]) -> Turn) -> String {
    let mut tree = String::new();
    follow(play, &mut Vec::new(), &mut tree);
    tree
}

fn follow(play: &dyn Fn(&[usize]) -> Turn, path: &mut Vec<usize>, tree: &mut String) {
    let indent = " ".repeat(path.len());
    let turn = play(path);
    for line in &turn.lines {
        writeln!(tree, "{indent}{line}").unwrap();
    }
    for (index, choice) in turn.choices.iter().enumerate() {
        writeln!(tree, "{indent}> {choice}").unwrap();
        if path.len() < MAX_CHOICES {
            path.push(index);
            follow(play, path, tree);
            path.pop();
        }
    }
}

//! Dialogue from and to Ink and Yarn Spinner.
//!
//! Both importers feed one [`flow::Flow`], which [`link`] turns into nodes. The scripts are read
//! here because the crates that compile these languages keep their syntax trees private, and their
//! bytecode no longer says which construct a script used.

mod export;
mod expression;
mod flow;
mod glue;
pub mod ink;
mod link;
mod notation;
mod variables;
pub mod yarn;

use oqf_build::model::Dialogue;

pub struct Imported {
    pub document: Dialogue,
    /// In line order.
    pub warnings: Vec<Warning>,
}

/// Something in a script that has no place in the model.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Warning {
    pub line: usize,
    pub construct: &'static str,
    pub message: String,
    /// Some player would meet other lines, choices or effects than in the script's own runtime.
    pub changes_play: bool,
}

/// What no runtime shows or acts on. A use of one of these declarations is reported by itself.
const HARMLESS: [&str; 10] = [
    "const",
    "empty-knot",
    "external",
    "header",
    "indentation",
    "line-tag",
    "list",
    "shadow",
    "tag",
    "todo",
];

/// A fault that leaves the rest of a script's meaning unknown.
pub struct Fatal {
    pub line: usize,
    pub message: String,
}

impl Fatal {
    fn new(line: usize, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { line, message }
    }
}

#[derive(Default)]
struct Warnings {
    /// The line being read, which new warnings are about.
    line: usize,
    found: Vec<Warning>,
}

impl Warnings {
    fn add(&mut self, construct: &'static str, message: impl Into<String>) {
        self.push(construct, message.into(), !HARMLESS.contains(&construct));
    }

    /// Reports a harmless case of a construct that can also be a loss.
    fn note(&mut self, construct: &'static str, message: String) {
        self.push(construct, message, false);
    }

    fn push(&mut self, construct: &'static str, message: String, changes_play: bool) {
        self.found.push(Warning {
            line: self.line,
            construct,
            message,
            changes_play,
        });
    }

    fn dropped(&mut self, construct: &'static str, what: &str) {
        // This header decides whether a Yarn node plays.
        let changes_play =
            !HARMLESS.contains(&construct) || (construct, what) == ("header", "when");
        self.push(construct, format!("`{what}` is dropped"), changes_play);
    }

    fn sorted(mut self) -> Vec<Warning> {
        self.found.sort();
        self.found.dedup();
        self.found
    }
}

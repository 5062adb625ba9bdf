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
}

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
        self.found.push(Warning {
            line: self.line,
            construct,
            message: message.into(),
        });
    }

    fn dropped(&mut self, construct: &'static str, what: &str) {
        self.add(construct, format!("`{what}` is dropped"));
    }

    fn sorted(mut self) -> Vec<Warning> {
        self.found.sort();
        self.found.dedup();
        self.found
    }
}

//! Why a command stops, and the exit code that says so.

use std::io::Write;
use std::process::ExitCode;

use oqf_build::files::PackError;
use oqf_build::nearest::nearest;
use oqf_build::report::printable;

use crate::args;

/// A command's exit code, or the reason that it has none.
pub type Exit = Result<ExitCode, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The command could not do its work. Exits with 1.
    Failed(String),
    /// The command was called wrongly. Exits with 2, after the usage.
    Usage(String),
}

impl Failure {
    /// For a `--quest` that is none of `ids`.
    pub fn no_quest<'a>(id: &str, ids: impl Iterator<Item = &'a str>) -> Self {
        let hint = nearest(id, ids).map_or(String::new(), |it| format!("; did you mean {it:?}?"));
        Self::Failed(format!("the pack has no quest {id:?}{hint}"))
    }

    pub fn exit(self) -> ExitCode {
        let (message, usage, code) = match self {
            Self::Failed(message) => (message, String::new(), 1),
            Self::Usage(message) => (message, format!("\n{}", args::usage()), 2),
        };
        let lines: Vec<_> = message.lines().map(printable).collect();
        // With stderr gone, the exit code is all that is left to say it.
        let _ = write!(std::io::stderr(), "oqf: {}\n{usage}", lines.join("\n"));
        ExitCode::from(code)
    }
}

impl From<PackError> for Failure {
    fn from(error: PackError) -> Self {
        match error {
            PackError::Empty(_) => Self::Failed(error.to_string()),
            _ => Self::Usage(error.to_string()),
        }
    }
}

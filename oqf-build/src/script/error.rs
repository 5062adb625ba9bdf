//! Why a pack did not compile.

use std::fmt;

use crate::code::{Code, Level};
use crate::emit;
use crate::pipeline::Compilation;
use crate::report::{self, Flat, Reporter};

/// A pack has errors, or its files cannot be found or written.
///
/// It prints as the whole report, through `Debug` too, so that `main` can return it.
#[derive(Clone)]
pub struct Error {
    report: String,
    diagnostics: Vec<Diagnostic>,
}

/// One finding about a pack.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What kind of fault it is.
    pub code: Code,
    /// Whether it fails the build.
    pub level: Level,
    /// What is wrong, in one line.
    pub message: String,
    /// The file, relative to the crate's manifest.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The column, from 1.
    pub column: usize,
}

impl Error {
    /// The pack's errors, then its warnings. Empty if the fault is not in the pack's files.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub(crate) fn plain(message: impl fmt::Display) -> Self {
        Self {
            report: format!("error: {message}"),
            diagnostics: Vec::new(),
        }
    }

    pub(crate) fn check(compilation: &Compilation) -> Result<(), Self> {
        if !compilation.has_errors() {
            return Ok(());
        }
        let messages = emit::messages(compilation).into_iter();
        let mut report = String::from_iter(messages.map(|message| message.text + "\n\n"));
        report += &report::summary(&compilation.findings);
        let reporter = Reporter::new(&compilation.sources);
        let diagnostics = compilation.findings.iter().map(|finding| {
            let Flat { file, range, .. } = reporter.flat(finding);
            let (line, column) = range.map_or((1, 1), |(start, _)| (start.line, start.column));
            Diagnostic {
                code: finding.code,
                level: finding.level,
                message: finding.message.clone(),
                file: file.to_owned(),
                line,
                column,
            }
        });
        Err(Self {
            report,
            diagnostics: diagnostics.collect(),
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.report)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

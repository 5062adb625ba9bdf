//! What a build shows of a pack's findings.

use crate::code::Level;
use crate::pipeline::Compilation;
use crate::report::{self, Reporter};

/// Nobody reads more, and rendering them all could take a build minutes.
const LIMIT: usize = 1000;

pub struct Message {
    pub level: Level,
    /// The finding's code.
    pub name: &'static str,
    /// The rich form, which starts with `level[code]: `.
    pub text: String,
}

/// The findings in report order, so errors come first.
pub fn messages(compilation: &Compilation) -> Vec<Message> {
    let reporter = Reporter::new(&compilation.sources);
    let findings = &compilation.findings;
    let (shown, rest) = findings.split_at(LIMIT.min(findings.len()));
    let mut messages = Vec::from_iter(shown.iter().map(|finding| Message {
        level: finding.level,
        name: finding.code.as_str(),
        text: reporter.rich(finding, false),
    }));
    if let Some(next) = rest.first() {
        let (level, more) = (next.level.as_str(), report::summary(rest));
        messages.push(Message {
            level: next.level,
            name: "more",
            text: format!("{level}[more]: {more} are not shown; `oqf validate` lists them all"),
        });
    }
    messages
}

//! Parse errors, and going on after one.

use crate::code::Code;
use crate::finding::Finding;
use crate::limits;
use crate::model::Span;

pub type Parsed<T> = Result<T, Box<Finding>>;

/// A `parse-error` at `span`. Reports add its line number or JSON path to the message.
pub fn error(span: Span, message: impl Into<String>, help: impl Into<String>) -> Box<Finding> {
    let finding = Finding::new(Code::ParseError, message);
    Box::new(finding.label(span, "").help(help))
}

/// An author's words as a message quotes them: in backticks, and cut short if long.
pub fn quote(words: &str) -> String {
    match words.char_indices().nth(60) {
        Some((cut, _)) => format!("`{}…`", &words[..cut]),
        None => format!("`{words}`"),
    }
}

pub trait OrReport<T> {
    /// The value, or else `None` with the error added to the file's `findings`.
    fn or_report(self, findings: &mut Vec<Finding>) -> Option<T>;
}

impl<T> OrReport<T> for Parsed<T> {
    fn or_report(self, findings: &mut Vec<Finding>) -> Option<T> {
        match self {
            Ok(value) => Some(value),
            Err(finding) => {
                if !is_flooded(findings) {
                    findings.push(*finding);
                }
                None
            }
        }
    }
}

/// Whether a file has so many errors that its reader should stop.
pub fn is_flooded(findings: &[Finding]) -> bool {
    findings.len() >= limits::PARSE_ERRORS
}

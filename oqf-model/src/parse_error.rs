//! Parse errors, and going on after one.

use crate::code::Code;
use crate::finding::Finding;
use crate::limits;
use crate::model::Span;

pub type Parsed<T> = Result<T, Box<Finding>>;

impl Finding {
    /// Reports add its line number or JSON path to the message. Its reader still owes it a help line.
    pub fn parse_error(span: Span, message: impl Into<String>) -> Self {
        Finding::new(Code::ParseError, message).label(span, "")
    }
}

/// A parse error with its help, ready to return.
pub fn error(span: Span, message: impl Into<String>, help: impl Into<String>) -> Box<Finding> {
    Box::new(Finding::parse_error(span, message).help(help))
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

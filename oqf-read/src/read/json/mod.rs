//! The JSON spelling, and the spanned JSON layer beneath it.

pub mod dialogue;
mod field;
mod node;
mod quest;
mod scan;
mod tree;
mod values;

pub use field::Field;
pub use node::Node;
pub use quest::read;
pub use tree::Tree;

use crate::finding::Finding;
use crate::model::Span;
use crate::parse_error::error;
use crate::wording::quote;

/// The value of `text`, if that is a finite number in JSON's syntax.
pub fn number(text: &str) -> Option<f64> {
    if !scan::is_number(text.as_bytes()) {
        return None;
    }
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn repeated_key(key: &str, span: Span) -> Box<Finding> {
    let message = format!("the key {} is given twice", quote(key));
    error(span, message, "keep the one that you mean")
}

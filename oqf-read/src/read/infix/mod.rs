//! Infix text: conditions, and the `complete` and `fail` cells that may open with an objective.
//!
//! Each function takes the text and the span that it was read from.

mod advice;
mod condition;
mod objective;
mod token;

use crate::model::{Condition, Objective, Span};
use crate::parse_error::Parsed;
pub(crate) use advice::namespace_help;
pub(super) use advice::{too_deep, unknown_kind};
use token::Tokens;

/// What a `complete` or `fail` cell holds: at least one of the two.
pub type Rule = (Option<Objective>, Option<Condition>);

/// Reads a condition.
pub fn condition(text: &str, span: Span) -> Parsed<Condition> {
    advice::refuse_quoted(text, span)?;
    Tokens::new(text, span)?.whole_condition()
}

/// Reads `<objective>`, `<objective> and <condition>` or `<condition>`.
pub fn rule(text: &str, span: Span) -> Parsed<Rule> {
    advice::refuse_quoted(text, span)?;
    Tokens::new(text, span)?.rule()
}

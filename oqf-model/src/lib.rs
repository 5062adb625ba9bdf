//! What the stages of oqf's compiler share: a pack as written and as resolved, its settings, and findings.
//!
//! This is an internal part of `oqf-build`, with no stable API.

// `oqf-build` shows these to games.
#[warn(missing_docs)]
pub mod code;
pub mod config;
pub mod cycles;
pub mod finding;
pub mod ir;
pub mod limits;
pub mod model;
pub mod nearest;
pub mod parallel;
pub mod parse_error;
pub mod wording;

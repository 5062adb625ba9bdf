//! Compiles a game's quests from its build script.
//!
//! ```no_run
//! // In the `main` of build.rs:
//! oqf_build::compile("quests");
//! ```
//!
//! That checks every quest under `quests/`, fails the build on an error, and leaves typed ids and a
//! table for `oqf::include_compiled!()` to include. [`Builder`] has the options.

#![warn(missing_docs)]

mod check;
mod cycles;
mod exits;
mod fit;
mod ir;
mod lower;
mod parallel;
mod parse_error;
mod script;
mod sort;
mod table;

pub use code::{Code, Level};
pub use script::{Builder, Diagnostic, Error, compile};

// These are public for `oqf-cli` and `oqf-macros`, which are released in step with this crate.
// They are no part of the supported API. docs/architecture.md has the map.
#[doc(hidden)]
pub mod code;
#[doc(hidden)]
pub mod config;
#[doc(hidden)]
pub mod emit;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod finding;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod nearest;
#[doc(hidden)]
pub mod pipeline;
#[doc(hidden)]
pub mod prove;
#[doc(hidden)]
pub mod read;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod strings;
#[doc(hidden)]
pub mod vars;
#[doc(hidden)]
pub mod wording;

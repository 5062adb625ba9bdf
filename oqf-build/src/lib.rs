//! Compiles a game's quests from its build script.
//!
//! ```no_run
//! // In the `main` of build.rs:
//! oqf_build::compile("quests");
//! ```
//!
//! That checks every quest under `quests/`, fails the build on an error, and leaves typed ids and a
//! table for `oqf::include_compiled!()` to include. [`Builder`] has the options.

mod script;

pub use code::{Code, Level};
pub use script::{Builder, Diagnostic, Error, compile};

// The stages are public for `oqf-cli` and `oqf-macros`, which are released in step with this
// crate. They are no part of the supported API.
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod code;
#[doc(hidden)]
pub mod config;
mod cycles;
#[doc(hidden)]
pub mod emit;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod finding;
#[doc(hidden)]
pub mod ir;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod lower;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod nearest;
mod parallel;
#[doc(hidden)]
pub mod pipeline;
#[doc(hidden)]
pub mod prove;
#[doc(hidden)]
pub mod read;
#[doc(hidden)]
pub mod report;
mod sort;
#[doc(hidden)]
pub mod strings;
#[doc(hidden)]
pub mod table;
#[doc(hidden)]
pub mod vars;

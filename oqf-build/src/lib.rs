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

mod script;

#[doc(hidden)]
pub use oqf_model::parallel;
use oqf_model::{ir, parse_error};
use oqf_read::{check, exits, lower};
use oqf_table as table;

pub use code::{Code, Level};
pub use script::{Builder, Diagnostic, Error, compile};

// These are public for `oqf-cli` and `oqf-macros`, which are released in step with this crate.
// They are no part of the supported API. docs/architecture.md has the map.
#[doc(hidden)]
pub mod emit;
#[doc(hidden)]
pub mod pipeline;
#[doc(hidden)]
pub use oqf_model::{code, config, finding, limits, model, nearest, wording};
#[doc(hidden)]
pub use oqf_prove as prove;
#[doc(hidden)]
pub use oqf_read::{files, read, report, strings, vars};

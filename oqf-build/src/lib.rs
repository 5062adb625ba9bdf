//! Compiles a game's quests from its build script.

// The stages are public for `oqf-cli` and `oqf-macros`, which are released in step with this
// crate. They are no part of the supported API.
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod code;
#[doc(hidden)]
pub mod config;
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
#[doc(hidden)]
pub mod pipeline;
#[doc(hidden)]
pub mod read;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod strings;
#[doc(hidden)]
pub mod table;
#[doc(hidden)]
pub mod vars;

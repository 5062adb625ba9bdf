//! The stages of oqf's compiler that read a pack's files, check them and report on them.
//!
//! This is an internal part of `oqf-build`, with no stable API.

pub mod check;
pub mod exits;
pub mod files;
pub mod lower;
pub mod read;
pub mod report;
pub mod strings;
pub mod vars;

use oqf_model::*;

//! The stages of oqf's compiler that write a pack's table, and play it to prove things of it.
//!
//! This is an internal part of `oqf-build`, with no stable API.

pub mod prove;
pub mod table;

use oqf_model::*;

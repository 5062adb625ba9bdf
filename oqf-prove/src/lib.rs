//! The stage of oqf's compiler that plays a pack to prove things of it.
//!
//! This is an internal part of `oqf-build`, with no stable API.

pub mod prove;

use oqf_model::*;
use oqf_table as table;

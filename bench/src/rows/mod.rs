//! One module for each group of targets.

pub mod builds;
pub mod calls;
pub mod commands;
pub mod conditions;
pub mod inputs;
pub mod proofs;
pub mod size;
pub mod start;
mod typed;
pub mod validate;

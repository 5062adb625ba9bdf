//! Moves texts between a pack's files and string tables, changing nothing else in either.

pub mod keys;
pub mod pack;
pub mod rewrite;
mod spell;
mod splice;
pub mod table;

//! The runtime, on packs that the real compiler built.

mod arbitrary;
mod conformance;
mod plain;
mod properties;
mod support;

//! The runtime, on packs that the real compiler built.

mod arbitrary;
mod conformance;
mod crowds;
mod dialogue;
mod extremes;
mod format;
mod journal;
mod patches;
mod patterns;
mod plain;
mod properties;
mod support;
mod swap;
mod world;
mod world_saves;
mod worlds;
mod wrapped;

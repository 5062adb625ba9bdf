//! Quests and campaigns as Mermaid flowcharts.

pub mod campaign;
mod changes;
pub mod mermaid;
pub mod quest;

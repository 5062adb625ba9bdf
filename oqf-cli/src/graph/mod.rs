//! Quests and campaigns as Mermaid flowcharts.

pub mod campaign;
pub mod mermaid;
pub mod quest;

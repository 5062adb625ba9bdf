//! What the workspace's integration tests share.

pub mod conformance;
pub mod consumer;
pub mod manual;

//! What the workspace's integration tests share.

pub mod campaigns;
pub mod conformance;
pub mod consumer;
pub mod manual;

//! What the fuzz targets share.

pub mod corpus;
pub mod game;
pub mod report;

// The command has no library, so the parts of it that read and write text are compiled in here.
#[path = "../../oqf-cli/src/facts.rs"]
pub mod facts;
#[path = "../../oqf-cli/src/story/mod.rs"]
pub mod story;
#[path = "../../oqf-cli/src/write/mod.rs"]
pub mod write;

//! Why a save does not load.

use alloc::string::String;
use core::fmt;

use super::document::VERSION;

/// Why a save was refused. The runtime is as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// A later release wrote it, in this format version.
    Newer(u32),
    /// A later release wrote one quest's state.
    NewerState {
        /// The quest.
        quest: String,
        /// Its `stateVersion`.
        version: u32,
    },
    /// It holds something that no play can lead to.
    Damaged {
        /// The quest or other part at fault.
        part: String,
        /// What is wrong with it.
        fault: &'static str,
    },
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LoadError::Newer(version) => write!(
                f,
                "the save has format {version}, and this game reads up to {VERSION}; update \
                 the game"
            ),
            LoadError::NewerState { quest, version } => {
                write!(
                    f,
                    "quest {quest} was saved in the newer state format {version}; update the game"
                )
            }
            LoadError::Damaged { part, fault } => write!(f, "the save is damaged: {part} {fault}"),
        }
    }
}

impl core::error::Error for LoadError {}

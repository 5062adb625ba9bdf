//! How a swapped-in pack answers to the ids of those before it.

use alloc::collections::BTreeMap;

use crate::id::Raw;

/// Keyed by the name of the id's type.
#[derive(Default)]
pub(crate) struct Aliases {
    /// The row of each earlier id, if it still has one.
    pub rows: BTreeMap<(&'static str, Raw), Option<u32>>,
    /// The id that each row goes by, so that events still match the game's constants.
    pub ids: BTreeMap<(&'static str, u32), Raw>,
}

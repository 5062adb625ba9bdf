//! Records that speak of the whole pack, whichever file they stand in.

use super::{Ext, Text};

#[derive(Clone, Debug, PartialEq)]
pub enum WorldRecord {
    Flag(Flag),
}

/// A flag needs a record only to have former ids.
#[derive(Clone, Debug, PartialEq)]
pub struct Flag {
    pub name: Text,
    pub ext: Ext,
}

impl Flag {
    pub fn former_ids(&self) -> impl Iterator<Item = &str> {
        self.ext.words(Ext::WAS)
    }
}

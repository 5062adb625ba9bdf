//! The records of the world.

use super::cells::Cells;
use super::names::Record;
use crate::model::{Flag, Text};

impl Cells<'_, '_> {
    pub fn flag(&mut self, name: Text) -> Flag {
        let ext = self.each(Record::Flag, |_, _| Ok(()));
        Flag { name, ext }
    }
}

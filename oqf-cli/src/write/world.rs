//! The records of the world, each as one line of an outline.

use oqf_build::model::{Flag, Span, WorldRecord};
use oqf_build::read::outline::Record;

use super::Spelt;
use super::outline::{ext_cells, id};

/// The line, and the place of the record's name.
pub fn line(record: &WorldRecord) -> Spelt<(String, Span)> {
    let WorldRecord::Flag(Flag { name, ext }) = record;
    let mut cells = vec![format!("flag {}", id(name)?)];
    cells.extend(ext_cells(Record::Flag, ext).map(|(cell, _)| cell));
    Ok((cells.join("  "), name.span))
}

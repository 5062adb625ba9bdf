//! One field of every row of a section.

use core::ops::Range;

/// A field of up to four bytes, read with one unaligned load and a mask.
///
/// A section opens with a row of zeros, so the range of row 0 needs no special case, and the table
/// ends with padding, so the load never runs off its end.
#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) stride: u32,
    pub(super) mask: u32,
    /// Where the field is in a [`Row`]'s window: that of the row before, and the row's own.
    pub(super) before: u8,
    pub(super) offset: u8,
}

/// One row and the one before it, for reading several columns with one check of bounds.
///
/// The window is so long that no offset of one byte can lead outside it.
#[derive(Clone, Copy)]
pub struct Row<'a>(&'a [u8; WINDOW]);

pub(super) const WINDOW: usize = u8::MAX as usize + 4;

#[inline(always)]
fn load(bytes: &[u8], at: usize) -> u32 {
    let high = bytes[at + 3] as u32;
    bytes[at] as u32 | (bytes[at + 1] as u32) << 8 | (bytes[at + 2] as u32) << 16 | high << 24
}

#[inline(always)]
pub(super) fn window(bytes: &[u8], at: usize) -> Option<&[u8; WINDOW]> {
    if at + WINDOW > bytes.len() {
        return None;
    }
    bytes.split_at(at + WINDOW).0.last_chunk()
}

#[inline(always)]
pub(crate) fn unlink(stored: u32) -> Option<u32> {
    match stored {
        0 => None,
        stored => Some(stored - 1),
    }
}

/// The methods of [`Column`], for columns of the row's own section.
impl Row<'_> {
    #[inline(always)]
    pub fn at(self, column: &Column<'_>) -> u32 {
        load(self.0, column.offset as usize) & column.mask
    }

    #[inline(always)]
    pub fn link(self, column: &Column<'_>) -> Option<u32> {
        unlink(self.at(column))
    }

    #[inline(always)]
    pub fn range(self, column: &Column<'_>) -> Range<u32> {
        load(self.0, column.before as usize) & column.mask..self.at(column)
    }

    #[inline(always)]
    pub fn has(self, column: &Column<'_>, bit: u32) -> bool {
        self.at(column) & bit != 0
    }
}

// Always inlined, and free of library calls: build scripts run this unoptimised.
impl<'a> Column<'a> {
    #[inline(always)]
    fn read(&self, slot: usize) -> u32 {
        load(self.bytes, slot * self.stride as usize) & self.mask
    }

    /// For the first column of a section.
    #[inline(always)]
    pub(super) fn row(&self, row: u32) -> Row<'a> {
        match window(self.bytes, row as usize * self.stride as usize) {
            Some(window) => Row(window),
            None => panic!("the section has no such row"),
        }
    }

    #[inline(always)]
    pub fn at(&self, row: u32) -> u32 {
        self.read(row as usize + 1)
    }

    /// An optional row number, stored as one more than itself.
    #[inline(always)]
    pub fn link(&self, row: u32) -> Option<u32> {
        unlink(self.at(row))
    }

    /// For a column of running totals: the rows of another section that belong to `row`.
    #[inline(always)]
    pub fn range(&self, row: u32) -> Range<u32> {
        self.read(row as usize)..self.at(row)
    }

    #[inline(always)]
    pub fn start(&self, row: u32) -> u32 {
        self.read(row as usize)
    }

    #[inline(always)]
    pub fn has(&self, row: u32, bit: u32) -> bool {
        self.at(row) & bit != 0
    }
}

/// How an optional row number is stored.
pub fn link(row: Option<u32>) -> u32 {
    match row {
        Some(row) => row + 1,
        None => 0,
    }
}

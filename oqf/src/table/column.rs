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
}

// Always inlined, and free of library calls: build scripts run this unoptimised.
impl Column<'_> {
    #[inline(always)]
    fn read(&self, slot: usize) -> u32 {
        let (bytes, at) = (self.bytes, slot * self.stride as usize);
        let high = bytes[at + 3] as u32;
        let low = bytes[at] as u32 | (bytes[at + 1] as u32) << 8 | (bytes[at + 2] as u32) << 16;
        (low | high << 24) & self.mask
    }

    #[inline(always)]
    pub fn at(&self, row: u32) -> u32 {
        self.read(row as usize + 1)
    }

    /// An optional row number, stored as one more than itself.
    #[inline(always)]
    pub fn link(&self, row: u32) -> Option<u32> {
        match self.at(row) {
            0 => None,
            stored => Some(stored - 1),
        }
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

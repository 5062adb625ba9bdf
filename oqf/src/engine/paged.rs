//! Rows that take no memory until play touches them.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

const PAGE: usize = 16;
/// Up to this many rows are simply kept in order. The prover copies many such small games.
const FEW: usize = 4 * PAGE;

/// A value for each row, which is the default until it is written.
#[derive(Clone, Debug)]
pub struct Paged<T> {
    /// Where each page starts in `values`. Those never written share the first, which stays blank.
    pages: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy + Default> Paged<T> {
    pub fn new(rows: u32) -> Self {
        let (pages, values) = match rows as usize {
            rows @ ..=FEW => (0, rows),
            rows => (rows.div_ceil(PAGE), PAGE),
        };
        Self {
            pages: vec![0; pages],
            values: vec![T::default(); values],
        }
    }

    /// Every row that has been written, among others.
    pub(super) fn written(&mut self) -> &mut [T] {
        let blank = if self.pages.is_empty() { 0 } else { PAGE };
        &mut self.values[blank..]
    }

    #[cold]
    fn add_page(&mut self, page: usize) -> usize {
        let start = self.values.len();
        make_room(&mut self.values, PAGE, (self.pages.len() + 1) * PAGE);
        self.values.resize(start + PAGE, T::default());
        self.pages[page] = start as u32;
        start
    }
}

impl<T> Index<usize> for Paged<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, row: usize) -> &T {
        let (pages, values) = (self.pages.as_slice(), self.values.as_slice());
        if row / PAGE >= pages.len() {
            return &values[row];
        }
        &values[pages[row / PAGE] as usize + row % PAGE]
    }
}

impl<T: Copy + Default> IndexMut<usize> for Paged<T> {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut T {
        let pages = self.pages.as_slice();
        let at = if row / PAGE >= pages.len() {
            row
        } else if pages[row / PAGE] == 0 {
            self.add_page(row / PAGE) + row % PAGE
        } else {
            pages[row / PAGE] as usize + row % PAGE
        };
        &mut self.values.as_mut_slice()[at]
    }
}

impl<T: PartialEq> PartialEq for Paged<T> {
    fn eq(&self, other: &Self) -> bool {
        let rows = |it: &Self| match it.pages.len() {
            0 => it.values.len(),
            pages => pages * PAGE,
        };
        rows(self) == rows(other) && (0..rows(self)).all(|row| self[row] == other[row])
    }
}

/// Grows a buffer at most three times on its way to `whole`, and so only early in a game.
#[inline]
pub(super) fn make_room<T>(buffer: &mut Vec<T>, more: usize, whole: usize) {
    if buffer.len() + more > buffer.capacity() {
        buffer.reserve_exact(next_size(buffer.len() + more, whole) - buffer.len());
    }
}

fn next_size(needed: usize, whole: usize) -> usize {
    let mut sizes = [whole / 256, whole / 16, whole].into_iter();
    sizes.find(|&size| size >= needed).unwrap_or(2 * needed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_as_a_plain_list_whatever_the_order_of_writes() {
        for rows in [1, 64, 65, 1000] {
            let (mut paged, mut plain) = (Paged::<u32>::new(rows), vec![0; rows as usize]);
            let writes = Vec::from_iter((1..40).map(|nth| (nth * 677 % rows) as usize));
            for &row in &writes {
                paged[row] += 1;
                plain[row] += 1;
            }
            assert!((0..plain.len()).all(|row| paged[row] == plain[row]));
            assert_eq!(paged.written().iter().sum::<u32>(), 39);

            let mut backward = Paged::<u32>::new(rows);
            for &row in writes.iter().rev() {
                assert_ne!(backward, paged);
                backward[row] += 1;
            }
            assert_eq!(backward, paged);
        }
    }
}

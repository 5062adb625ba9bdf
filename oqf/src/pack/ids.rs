//! Lists of ids, read from the table as they are asked for.

use core::fmt;
use core::marker::PhantomData;
use core::ops::Range;

use crate::table::Column;
use crate::{Id, Pack};

/// An iterator over some of a pack's ids.
#[derive(Clone)]
pub struct Ids<I> {
    pack: &'static Pack,
    rows: Range<u32>,
    /// Where the rows are a list's, the column that holds its members.
    members: Option<&'static Column<'static>>,
    kind: PhantomData<I>,
}

impl<I: Id> Ids<I> {
    pub(crate) fn new(pack: &'static Pack, rows: Range<u32>) -> Self {
        Self {
            pack,
            rows,
            members: None,
            kind: PhantomData,
        }
    }

    pub(crate) fn through(self, members: &'static Column<'static>) -> Self {
        Self {
            members: Some(members),
            ..self
        }
    }
}

impl<I: Id> Iterator for Ids<I> {
    type Item = I;

    fn next(&mut self) -> Option<I> {
        let row = self.rows.next()?;
        Some(
            self.pack
                .id(self.members.map_or(row, |members| members.at(row))),
        )
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rows.size_hint()
    }
}

impl<I: Id> ExactSizeIterator for Ids<I> {}

impl<I: Id + fmt::Debug> fmt::Debug for Ids<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

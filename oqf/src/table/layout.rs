//! The byte layout, and the macro that derives a reader, a writer and a checker from the schema.
//!
//! ```text
//! "OQFT"  version:u32  checksum:u64
//! four blobs, each  length:u32  bytes      tests, constants, word bytes, text bytes
//! each section      rows:u32  width:u8 for each column  a row of zeros  the rows
//! padding, of the length of a row's window
//! ```

use alloc::vec::Vec;

use super::Column;
use super::column::WINDOW;

pub(super) const MAGIC: [u8; 4] = *b"OQFT";
pub(super) const VERSION: u32 = 3;
pub(super) const HEADER: usize = 16;
const PADDING: usize = WINDOW;
/// Two rows must fit in a window.
const MOST_COLUMNS: usize = WINDOW / 8 - 1;

macro_rules! some {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return None,
        }
    };
}
pub(super) use some;

/// The bytes not yet read.
pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub const fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        let (taken, rest) = some!(self.0.split_at_checked(length));
        self.0 = rest;
        Some(taken)
    }

    pub const fn number(&mut self) -> Option<u32> {
        let b = some!(self.take(4));
        Some(u32::from_le_bytes([b[0], b[1], b[2], b[3]]))
    }

    pub const fn blob(&mut self) -> Option<&'a [u8]> {
        let length = some!(self.number());
        self.take(length as usize)
    }

    /// A blob with all that follows it, so that a window can start anywhere within it.
    pub const fn open_blob(&mut self) -> Option<&'a [u8]> {
        let rest = some!(self.0.split_at_checked(4)).1;
        some!(self.blob());
        Some(rest)
    }

    pub const fn section<const N: usize>(&mut self) -> Option<(u32, [Column<'a>; N])> {
        let rows = some!(self.number());
        let widths = some!(self.take(N));
        let mut columns = [Column {
            bytes: &[],
            stride: 0,
            mask: 0,
            before: 0,
            offset: 0,
        }; N];
        const { assert!(N <= MOST_COLUMNS) };
        let (mut stride, mut at) = (0, 0);
        while at < N {
            if widths[at] > 4 {
                return None;
            }
            columns[at].bytes = some!(self.0.split_at_checked(stride)).1;
            columns[at].mask = ((1_u64 << (8 * widths[at])) - 1) as u32;
            columns[at].before = stride as u8;
            stride += widths[at] as usize;
            at += 1;
        }
        while at > 0 {
            at -= 1;
            columns[at].stride = stride as u32;
            columns[at].offset = columns[at].before + stride as u8;
        }
        // Rows of no bytes would let a tiny table claim billions of them.
        if stride == 0 || rows == u32::MAX {
            return None;
        }
        some!(self.take(some!(stride.checked_mul(rows as usize + 1))));
        if self.0.len() < PADDING {
            None
        } else {
            Some((rows, columns))
        }
    }
}

pub(super) fn write_blob(out: &mut Vec<u8>, blob: &[u8]) {
    out.extend_from_slice(&(blob.len() as u32).to_le_bytes());
    out.extend_from_slice(blob);
}

/// Fills in the columns of one row.
type Fields<'a> = &'a dyn Fn(usize, &mut [u32]);

/// Writes each column in as few bytes as its largest value needs.
pub(super) fn write_section(out: &mut Vec<u8>, rows: usize, columns: usize, fields: Fields<'_>) {
    let (mut values, mut used) = ([0; MOST_COLUMNS], [0; MOST_COLUMNS]);
    let values = &mut values[..columns];
    used[0] = 1;
    for row in 0..rows {
        fields(row, values);
        for (used, value) in used.iter_mut().zip(&*values) {
            *used |= value;
        }
    }
    out.extend_from_slice(&(rows as u32).to_le_bytes());
    // For each column that takes any bytes: which it is, and where it starts.
    let (mut places, mut filled, mut stride) = ([(0, 0); MOST_COLUMNS], 0, 0);
    for (column, bits) in used[..columns].iter().enumerate() {
        let width = (32 - bits.leading_zeros()).div_ceil(8) as usize;
        out.push(width as u8);
        places[filled] = (column, stride);
        filled += usize::from(width > 0);
        stride += width;
    }
    let mut bytes = [0; 4 * MOST_COLUMNS];
    out.reserve(stride * (rows + 1));
    out.extend_from_slice(&bytes[..stride]);
    for row in 0..rows {
        fields(row, values);
        for &(column, start) in &places[..filled] {
            // The next column overwrites the zeros beyond this one's width.
            bytes[start..start + 4].copy_from_slice(&values[column].to_le_bytes());
        }
        out.extend_from_slice(&bytes[..stride]);
    }
}

pub(super) fn seal(mut out: Vec<u8>) -> Vec<u8> {
    out.extend_from_slice(&[0; PADDING]);
    out[..4].copy_from_slice(&MAGIC);
    out[4..8].copy_from_slice(&VERSION.to_le_bytes());
    let sum = checksum(&out[HEADER..]);
    out[8..HEADER].copy_from_slice(&sum.to_le_bytes());
    out
}

/// Tells packs apart, and a damaged table from a whole one. It is no defence against forgery.
pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    let mix = |sum: u64, word: u64| {
        (sum ^ word)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15)
            .rotate_left(29)
    };
    let (words, rest) = bytes.as_chunks();
    let mut sum = bytes.len() as u64;
    for word in words {
        sum = mix(sum, u64::from_le_bytes(*word));
    }
    rest.iter().fold(sum, |sum, &byte| mix(sum, byte.into()))
}

pub(super) enum Rule {
    Any,
    /// Less than this.
    Below(u32),
    /// A row of a section of this length.
    Row(u32),
    /// Optionally, a row of a section of this length.
    Link(u32),
    /// Running totals up to this length.
    End(u32),
}

impl Rule {
    pub fn allows(&self, column: &Column<'_>, rows: u32) -> bool {
        match *self {
            Rule::Any => true,
            Rule::Below(limit) | Rule::Row(limit) => (0..rows).all(|row| column.at(row) < limit),
            Rule::Link(limit) => (0..rows).all(|row| column.at(row) <= limit),
            Rule::End(limit) => {
                column.start(0) == 0
                    && column.start(rows) <= limit
                    && (0..rows).all(|row| column.start(row) <= column.at(row))
            }
        }
    }
}

macro_rules! first {
    ($first:expr $(, $rest:expr)*) => {
        $first
    };
}
pub(super) use first;

macro_rules! rule {
    ($table:ident, Any) => {
        super::layout::Rule::Any
    };
    ($table:ident, Below $limit:literal) => {
        super::layout::Rule::Below($limit)
    };
    ($table:ident, $rule:ident $section:ident) => {
        super::layout::Rule::$rule($table.$section.len() as u32)
    };
}
pub(super) use rule;

macro_rules! schema {
    ($($(#[$doc:meta])* $section:ident: $Section:ident, $Row:ident {
        $($(#[$column_doc:meta])* $column:ident: $rule:ident $(($target:tt))?,)*
    })*) => {
        use alloc::vec::Vec;
        use super::layout::{self, some};
        use super::{Column, Row, Test};

        $(
            $(#[$doc])*
            #[derive(Clone)]
            pub struct $Section<'a> {
                rows: u32,
                $($(#[$column_doc])* pub $column: Column<'a>,)*
            }

            #[allow(clippy::len_without_is_empty)]
            impl<'a> $Section<'a> {
                #[inline(always)]
                pub fn len(&self) -> u32 {
                    self.rows
                }

                #[inline(always)]
                pub fn row(&self, row: u32) -> Row<'a> {
                    layout::first!($(self.$column),*).row(row)
                }
            }

            #[derive(Clone, Copy, Default)]
            pub struct $Row {
                $(pub $column: u32,)*
            }
        )*

        /// A table, read in place.
        #[derive(Clone)]
        pub struct Table<'a> {
            pub checksum: u64,
            pub tests: &'a [[u8; Test::SIZE]],
            /// Each is a [`crate::engine::Cell`].
            pub constants: &'a [[u8; 8]],
            pub word_bytes: &'a [u8],
            pub text_bytes: &'a [u8],
            $(pub $section: $Section<'a>,)*
        }

        /// A table under construction.
        #[derive(Default)]
        pub struct Rows {
            pub tests: Vec<[u8; Test::SIZE]>,
            pub constants: Vec<[u8; 8]>,
            pub word_bytes: Vec<u8>,
            pub text_bytes: Vec<u8>,
            $(pub $section: Vec<$Row>,)*
        }

        impl<'a> Table<'a> {
            /// Finds the sections, and trusts what they hold. [`Table::checked`] does not.
            pub const fn read(bytes: &'a [u8]) -> Option<Self> {
                let mut reader = layout::Reader(bytes);
                if some!(reader.number()) != u32::from_le_bytes(layout::MAGIC)
                    || some!(reader.number()) != layout::VERSION
                {
                    return None;
                }
                Some(Self {
                    checksum: some!(reader.number()) as u64 | (some!(reader.number()) as u64) << 32,
                    tests: some!(reader.blob()).as_chunks().0,
                    constants: some!(reader.blob()).as_chunks().0,
                    word_bytes: some!(reader.open_blob()),
                    text_bytes: some!(reader.blob()),
                    $($section: {
                        let (rows, [$($column),*]) = some!(reader.section());
                        $Section { rows, $($column),* }
                    },)*
                })
            }

            /// The first column that breaks its rule.
            pub(super) fn broken_column(&self) -> Option<&'static str> {
                let table = self;
                let columns = [$($((
                    concat!(stringify!($section), ".", stringify!($column)),
                    layout::rule!(table, $rule $($target)?),
                    &table.$section.$column,
                    table.$section.rows,
                ),)*)*];
                let broken = columns
                    .iter()
                    .find(|(_, rule, column, rows)| !rule.allows(column, *rows));
                broken.map(|(name, ..)| *name)
            }
        }

        impl Rows {
            pub fn to_bytes(&self) -> Vec<u8> {
                let mut out = Vec::with_capacity(2048);
                out.extend_from_slice(&[0; layout::HEADER]);
                layout::write_blob(&mut out, self.tests.as_flattened());
                layout::write_blob(&mut out, self.constants.as_flattened());
                layout::write_blob(&mut out, &self.word_bytes);
                layout::write_blob(&mut out, &self.text_bytes);
                $(
                    let rows = self.$section.as_slice();
                    let columns = size_of::<$Row>() / size_of::<u32>();
                    layout::write_section(&mut out, rows.len(), columns, &|row, values| {
                        if let [$($column),*] = values {
                            $(*$column = rows[row].$column;)*
                        }
                    });
                )*
                layout::seal(out)
            }
        }
    };
}
pub(super) use schema;

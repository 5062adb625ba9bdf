//! A value in eight bytes.

use crate::Value;
use crate::table::Table;

/// A finite number, or a tag inside a NaN. Equality is one comparison of bits, and an ordering
/// against anything but a number is false with no check of the type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell(pub u64);

const NAN: u64 = 0x7FF8 << 48;
const FIRST_WORD: u32 = 4;

impl Cell {
    pub const NULL: Cell = Cell::tagged(0);
    pub const FALSE: Cell = Cell::tagged(1);
    pub const TRUE: Cell = Cell::tagged(2);
    /// A string that the pack does not hold. The state keeps it beside the cell.
    pub const UNLISTED: Cell = Cell::tagged(3);

    #[inline(always)]
    pub const fn tagged(tag: u32) -> Self {
        Cell(NAN | tag as u64)
    }

    pub const fn of_word(word: u32) -> Self {
        Cell::tagged(FIRST_WORD + word)
    }

    #[inline]
    pub fn of_number(number: f64) -> Self {
        // Adding zero turns -0 into 0.
        Cell((number + 0.0).to_bits())
    }

    /// `word` finds a string among the table's words.
    #[inline]
    pub fn of(value: &Value<'_>, word: impl FnOnce(&str) -> Option<u32>) -> Self {
        match value {
            Value::Null => Cell::NULL,
            Value::Bool(false) => Cell::FALSE,
            Value::Bool(true) => Cell::TRUE,
            Value::Number(number) => Cell::of_number(*number),
            Value::Text(text) => word(text).map_or(Cell::UNLISTED, Cell::of_word),
        }
    }

    /// NaN for anything but a number.
    #[inline(always)]
    pub fn number(self) -> f64 {
        f64::from_bits(self.0)
    }

    /// Sorts the numbers in their order, and then the rest.
    #[inline]
    pub fn rank(self) -> i64 {
        let bits = self.0 as i64;
        if bits < 0 { bits ^ i64::MAX } else { bits }
    }

    /// What tells one non-number from another.
    pub fn tag(self) -> Option<u32> {
        self.number().is_nan().then_some(self.0 as u32)
    }

    pub fn value<'a>(self, table: &Table<'a>, unlisted: &'a str) -> Value<'a> {
        match (self, self.tag()) {
            (_, None) => Value::Number(self.number()),
            (Cell::NULL, _) => Value::Null,
            (Cell::FALSE, _) => Value::Bool(false),
            (Cell::TRUE, _) => Value::Bool(true),
            (Cell::UNLISTED, _) => unlisted.into(),
            (_, Some(tag)) => table.word(tag - FIRST_WORD).into(),
        }
    }

    /// Whether a table may hold this as a constant.
    pub fn fits(self, table: &Table<'_>) -> bool {
        match self.tag() {
            None => true,
            Some(tag) => {
                self == Cell::tagged(tag)
                    && self != Cell::UNLISTED
                    && u64::from(tag) < u64::from(FIRST_WORD) + table.word_bytes.len() as u64
            }
        }
    }
}

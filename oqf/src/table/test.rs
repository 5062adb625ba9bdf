//! Conditions as test-and-branch records.
//!
//! A condition is a run of records. Each tests one piece of state and jumps forward to another
//! record or to a verdict, so evaluation needs no stack and always ends.

/// What a record tests. Steps of the condition's own quest are counted from its first step, which
/// lets quests of one shape share their records.
pub mod op {
    /// Own step `slot` is in one of the states in `operand`.
    pub const OWN_STEP: u8 = 0;
    /// Mark `slot` is one of those in `operand`.
    pub const MARK: u8 = 1;
    /// Cell `slot` holds the non-number `operand`.
    pub const IS: u8 = 2;
    /// Cell `slot` holds a number of at least constant `operand`.
    pub const AT_LEAST: u8 = 3;
    /// Cell `slot` holds a number of at most constant `operand`.
    pub const AT_MOST: u8 = 4;
    /// Cell `slot` holds constant `operand`.
    pub const EQUALS: u8 = 5;
    /// Own step `slot` has counted at least `operand`.
    pub const COUNTED: u8 = 6;
    /// Row `slot` of `comparisons` holds. `operand` links a second watcher.
    pub const COMPARE: u8 = 7;
}

/// What one side of a row of `comparisons` reads.
pub mod side {
    pub const CONSTANT: u32 = 0;
    pub const CELL: u32 = 1;
    pub const STEP: u32 = 2;
    pub const STATUS: u32 = 3;
    pub const REACHED: u32 = 4;
    pub const COUNT: u32 = 5;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    pub op: u8,
    /// Whether the condition wants this test to come out false.
    pub negated: bool,
    pub slot: u32,
    pub operand: u32,
    /// How far to jump when the test passes: a distance, [`Test::TRUE`] or [`Test::FALSE`].
    pub yes: u16,
    pub no: u16,
    /// Links the row of `watchers` that wakes the condition's owner when the tested state changes.
    pub watcher: u32,
}

impl Test {
    pub const SIZE: usize = 16;
    pub const FALSE: u16 = u16::MAX - 1;
    pub const TRUE: u16 = u16::MAX;
    const NEGATED: u8 = 0x80;

    #[inline(always)]
    pub fn decode(record: &[u8; Self::SIZE]) -> Self {
        let words = record.as_chunks().0;
        let (head, jumps) = (u32::from_le_bytes(words[0]), u32::from_le_bytes(words[2]));
        Self {
            op: head as u8 & 7,
            negated: head as u8 & Self::NEGATED != 0,
            slot: head >> 8,
            operand: u32::from_le_bytes(words[1]),
            yes: jumps as u16,
            no: (jumps >> 16) as u16,
            watcher: u32::from_le_bytes(words[3]),
        }
    }

    pub fn encode(&self) -> [u8; Self::SIZE] {
        let head = self.op | if self.negated { Self::NEGATED } else { 0 };
        let record = u128::from(head)
            | u128::from(self.slot) << 8
            | u128::from(self.operand) << 32
            | u128::from(self.yes) << 64
            | u128::from(self.no) << 80
            | u128::from(self.watcher) << 96;
        record.to_le_bytes()
    }
}

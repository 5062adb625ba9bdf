//! From byte offsets to lines and columns, in time that does not grow with a line's length.

use std::ops::Range;

/// Counted from 1; columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

const BLOCK: usize = 1024;

pub struct Lines<'a> {
    text: &'a str,
    /// For each block of bytes: the position of its start.
    blocks: Vec<Position>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut position = Position { line: 1, column: 1 };
        let mut blocks = vec![position];
        for block in text.as_bytes().chunks_exact(BLOCK) {
            position = advance(position, block);
            blocks.push(position);
        }
        Self { text, blocks }
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = offset.min(self.text.len());
        let block = offset / BLOCK;
        let rest = &self.text.as_bytes()[block * BLOCK..offset];
        advance(self.blocks[block], rest)
    }

    /// The line around `offset`, without its line end, and cut off `reach` bytes to each side.
    pub fn around(&self, offset: usize, reach: usize) -> Range<usize> {
        let bytes = self.text.as_bytes();
        let (mut start, mut end) = (offset, offset);
        let goes_on = |at: usize| at.abs_diff(offset) < reach || !self.text.is_char_boundary(at);
        while start > 0 && bytes[start - 1] != b'\n' && goes_on(start) {
            start -= 1;
        }
        while !matches!(bytes[end..], [] | [b'\n', ..] | [b'\r', b'\n', ..]) && goes_on(end) {
            end += 1;
        }
        start..end
    }
}

fn advance(mut position: Position, bytes: &[u8]) -> Position {
    for byte in bytes {
        match byte {
            b'\n' => (position.line, position.column) = (position.line + 1, 1),
            0x80..0xc0 => {}
            _ => position.column += 1,
        }
    }
    position
}

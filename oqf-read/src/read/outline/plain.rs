//! What a writer may leave without quotes or backticks. The reader's own rules decide.

pub use super::cells::PLAIN_EXT;
use super::cursor::Cursor;
use super::lex::{Kind, Lexer};
pub use super::names::CLOCKS;
use super::names::{self, Record};
use super::values::stray;

/// Whether `id` reads as itself in a cell. `also` is the punctuation which that cell adds.
pub fn is_id(id: &str, also: &str) -> bool {
    stray(id, also).is_none()
        && !names::is_mark(id)
        && with_tokens(id, |cursor| {
            cursor.take().kind == Kind::Word && cursor.peek().kind == Kind::End
        })
}

/// Whether a step needs `step` before its id.
pub fn is_keyword(id: &str) -> bool {
    Record::from_word(id).is_some()
}

/// Whether a condition or goal reads as itself without backticks.
pub fn is_infix(text: &str) -> bool {
    !text.contains(char::is_control)
        && with_tokens(text, |cursor| {
            cursor.infix_text("").is_ok_and(|(read, _)| read == text)
        })
}

fn with_tokens(text: &str, test: impl FnOnce(&mut Cursor) -> bool) -> bool {
    let mut tokens = Vec::new();
    Lexer::new(text).record(&mut tokens)
        && test(&mut Cursor {
            text,
            file: 0,
            origin: None,
            tokens: &tokens,
            at: 0,
        })
}

//! An author's words, as messages give them.

/// An author's words as a message quotes them: in backticks, and cut short if long.
pub fn quote(words: &str) -> String {
    match words.char_indices().nth(60) {
        Some((cut, _)) => format!("`{}…`", &words[..cut]),
        None => format!("`{words}`"),
    }
}

/// An id as messages give it: in double quotes, and cut short if absurdly long.
pub fn named(id: &str) -> String {
    match id.char_indices().nth(200) {
        Some((cut, _)) => format!("\"{}…\"", &id[..cut]),
        None => format!("\"{id}\""),
    }
}

//! Finds words that a missing or extra TAB has moved out of their cell.
//!
//! The format lets an event have any name and a line have surplus cells, so this goes by how the
//! cells read.

use crate::parse_error::{Parsed, error};
use crate::read::compact::{Cell, Records};
use crate::wording::quote;

/// How usual it is for a kind of line to have no text.
#[derive(Clone, Copy, PartialEq)]
pub enum Blank {
    Usual,
    Unusual,
}

/// Checks the `text` cell in `column`, which follows `set` and `emit`.
pub fn text(line: &Records, column: usize, blank: Blank) -> Parsed<()> {
    match line.get(column) {
        Some(text) if line.cells.len() > column + 1 && is_effect(text.raw) => {
            pushed_out(line, column, "text", is_sentence)
        }
        Some(_) => Ok(()),
        None => {
            pushed_out(line, column, "text", is_phrase)?;
            fallen_short(line, column, blank)
        }
    }
}

pub fn title(line: &Records, column: usize) -> Parsed<()> {
    match line.get(column) {
        Some(_) => Ok(()),
        None => pushed_out(line, column, "title", is_phrase),
    }
}

fn pushed_out(line: &Records, column: usize, what: &str, is_text: fn(&str) -> bool) -> Parsed<()> {
    let mut surplus = line.cells.iter().enumerate().skip(column + 1);
    let first = surplus.find(|(_, cell)| !cell.is_blank());
    let Some((at, cell)) = first.filter(|(_, cell)| is_text(cell.raw.trim())) else {
        return Ok(());
    };
    let cause = match at - column {
        1 => "a TAB too many".to_owned(),
        count => format!("{count} TABs too many"),
    };
    misplaced(cell, column, what, &format!("has {cause} before it"))
}

fn fallen_short(line: &Records, column: usize, blank: Blank) -> Parsed<()> {
    let last = line.cells.len() - 1;
    let cause = match column.saturating_sub(last) {
        1 => "would be sent as an event: a TAB is missing before it",
        2 => "would be set as a flag: 2 TABs are missing before it",
        _ => return Ok(()),
    };
    let is_text = match blank {
        Blank::Usual => is_sentence,
        Blank::Unusual => is_phrase,
    };
    let cell = &line.cells[last];
    // Values are free text, so an item that has one is judged by its name.
    let mut names = cell.raw.split(';').map(|item| match item.contains('=') {
        true => item.split([':', '=']).next().unwrap_or(item),
        false => item,
    });
    match names.any(|name| is_text(name.trim())) {
        true => misplaced(cell, column, "text", cause),
        false => Ok(()),
    }
}

fn misplaced(cell: &Cell, column: usize, what: &str, cause: &str) -> Parsed<()> {
    let message = format!(
        "{} reads as this line's {what}, but {cause}",
        quote(cell.raw)
    );
    let help = format!("the {what} goes after TAB number {column}");
    Err(error(cell.span, message, help))
}

/// A text's key, or words that nobody would choose as a name.
fn is_sentence(text: &str) -> bool {
    let words: Vec<_> = text.split_whitespace().collect();
    let is_sentence_case = matches!(words[..], [first, second]
        if first.starts_with(char::is_uppercase) && second.starts_with(char::is_lowercase));
    text.starts_with(['@', '"', '“', '«', '„', '「', '(', '¿', '¡'])
        || text.ends_with(['.', '!', '?', '…', '—', '。', '！', '？', '؟', '।'])
        || text.contains(", ")
        || words.len() > 2
        || is_sentence_case
}

/// Also what could be a name, but is more often a short answer: `Yes`, `go on`, `はい`.
fn is_phrase(text: &str) -> bool {
    let mut letters = text.chars();
    let is_capitalised = letters.next().is_some_and(char::is_uppercase)
        && letters.all(|letter| letter.is_lowercase() || matches!(letter, '\'' | '’'));
    let has_no_case = |letter: char| !letter.is_lowercase() && !letter.is_uppercase();
    is_sentence(text)
        || is_capitalised
        || text.contains(' ')
        || text.starts_with(|first: char| first.is_alphabetic() && has_no_case(first))
}

/// Such as `bell.rung` or `paid:coins=2`.
fn is_effect(text: &str) -> bool {
    let is_mark = |char: char| "._:=,;".contains(char);
    text.starts_with(|first: char| first.is_ascii_lowercase())
        && text.trim_end_matches(is_mark).contains(is_mark)
        && (text.chars()).all(|char| char.is_ascii_alphanumeric() || is_mark(char))
}

//! The `set` and `emit` cells of compact dialogue.

use super::Cell;
use super::values::{SPECIALS, map, plain, scalar, split};
use crate::finding::Finding;
use crate::model::{Emit, SetFlag, Span, Text};
use crate::parse_error::{Parsed, error};
use crate::read::json;
use crate::wording::quote;

/// The letters that a backslash protects in an `emit` cell.
pub const EMIT_SPECIALS: &str = ";=:,";

/// `a;b=2`
pub fn set(cell: Cell) -> Parsed<Vec<SetFlag>> {
    items(cell, |item, span| {
        let parts = split(item, b'=');
        refuse_code(item, &parts, span)?;
        let (name, value) = match parts[..] {
            [name] if !name.is_empty() => (name, None),
            [name, value] if !name.is_empty() => (name, Some(scalar(value, SPECIALS))),
            _ => return Err(malformed(item, span, "`flag` or `flag=value`", SPECIALS)),
        };
        let flag = Text::new(plain(name, SPECIALS), span.part(item, 0, name.len()));
        Ok(SetFlag { flag, value })
    })
}

/// Refuses what was meant as code, and would set a flag that no condition can name, or store a sum
/// as text. `parts` are those between the item's `=`s.
fn refuse_code(item: &str, parts: &[&str], span: Span) -> Parsed<()> {
    let (name, value) = (parts[0].trim(), parts.get(1).map(|value| value.trim()));
    let (message, help) = if is_arithmetic(name, value) {
        (
            "is arithmetic, but `set` only gives a flag a fixed value",
            "write the value itself, as in `trust=2`, or `emit` an event for a step or the game to \
             count",
        )
    } else if name.starts_with('!') {
        (
            "would set a flag whose name starts with `!`",
            "to clear a flag, write `flag=false`",
        )
    } else {
        return Ok(());
    };
    Err(error(span, format!("{} {message}", quote(item)), help))
}

/// `n+=1`, `n++`, `--n`, `n+1`, `n=+1` and `n=n+1`, with any operator.
fn is_arithmetic(name: &str, value: Option<&str>) -> bool {
    const OPERATORS: [char; 5] = ['+', '-', '*', '/', '%'];
    let is_number = |text: &str| json::number(text.trim()).is_some();
    let Some(value) = value else {
        let is_step = |step| name.starts_with(step) || name.ends_with(step);
        let is_sum = name.split_once('+').is_some_and(|sum| is_number(sum.1));
        return is_step("++") || is_step("--") || is_sum;
    };
    let is_itself = |operand: &str| operand.trim().trim_start_matches("flag.") == name;
    let reads_itself = value.match_indices(OPERATORS).any(|(at, operator)| {
        let (left, right) = (&value[..at], &value[at + 1..]);
        // `mood=mood-dark` and `icon=icon/sun` are words.
        let is_in_word = matches!(operator, "-" | "/") && right.starts_with(char::is_alphabetic);
        is_itself(left) && !is_in_word || is_number(left) && is_itself(right)
    });
    name.ends_with(OPERATORS) || value.strip_prefix('+').is_some_and(is_number) || reads_itself
}

/// `ev;ev2:k=v,k=v`
pub fn emit(cell: Cell) -> Parsed<Vec<Emit>> {
    items(cell, |item, span| {
        let parts = split(item, b':');
        let name = parts[0];
        if name.is_empty() || parts.len() > 2 || split(name, b'=').len() > 1 {
            let shape = "`event` or `event:key=value,key=value`";
            return Err(malformed(item, span, shape, EMIT_SPECIALS));
        }
        let payload = parts
            .get(1)
            .map(|text| map(text, b',', EMIT_SPECIALS, span));
        Ok(Emit {
            event: Text::new(plain(name, EMIT_SPECIALS), span.part(item, 0, name.len())),
            payload: payload.transpose()?.unwrap_or_default(),
        })
    })
}

fn items<T>(cell: Cell, read: fn(&str, Span) -> Parsed<T>) -> Parsed<Vec<T>> {
    let text = cell.value();
    let (mut all, mut start) = (Vec::new(), 0);
    for item in split(&text, b';') {
        if item.is_empty() {
            let help = "remove the `;` that has nothing on one side";
            return Err(error(cell.span, "this list has an empty item", help));
        }
        all.push(read(
            item,
            cell.span.part(&text, start, start + item.len()),
        )?);
        start += item.len() + 1;
    }
    Ok(all)
}

fn malformed(item: &str, span: Span, shape: &str, specials: &str) -> Box<Finding> {
    let help = format!(
        "put `;` between items, and `\\\\` before any of `{specials}` that is part of the text"
    );
    error(span, format!("{} is not {shape}", quote(item)), help)
}

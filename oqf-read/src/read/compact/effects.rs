//! The `set` and `emit` cells of compact dialogue.

use super::Cell;
use super::values::{SPECIALS, map, plain, scalar, split};
use crate::finding::Finding;
use crate::model::{Emit, SetFlag, Span, Text};
use crate::parse_error::{Parsed, error};
use crate::wording::quote;

/// The letters that a backslash protects in an `emit` cell.
pub const EMIT_SPECIALS: &str = ";=:,";

/// `a;b=2`
pub fn set(cell: Cell) -> Parsed<Vec<SetFlag>> {
    items(cell, |item, span| {
        let (name, value) = match split(item, b'=')[..] {
            [name] if !name.is_empty() => (name, None),
            [name, value] if !name.is_empty() => (name, Some(scalar(value, SPECIALS))),
            _ => return Err(malformed(item, span, "`flag` or `flag=value`", SPECIALS)),
        };
        let flag = Text::new(plain(name, SPECIALS), span.part(item, 0, name.len()));
        Ok(SetFlag { flag, value })
    })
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

//! Rows of `key,text`, as we write them and as spreadsheets save them.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::{Entry, Source, Table, fault};
use crate::model::Text;
use crate::parse_error::{Parsed, error};

/// Whether a cell is written behind an apostrophe, so that no spreadsheet runs it.
///
/// Apostrophes that are already there are looked past, so taking one off always restores the cell.
pub fn looks_like_formula(cell: &str) -> bool {
    let bare = cell.trim_start_matches('\'');
    bare.starts_with(['=', '+', '-', '@', '\t', '\r'])
}

pub(super) fn read(source: Source) -> Parsed<Table> {
    let (start, delimiter) = dialect(source.text);
    let mut entries = Vec::new();
    let mut is_first = true;
    for mut row in rows(source, start, delimiter)? {
        let filled = row.iter().rposition(|cell| !cell.trim().is_empty());
        let Some(last_filled) = filled else { continue };
        let whole = row[0].span.to(row[last_filled].span);
        if last_filled > 1 || row.len() < 2 {
            let message = format!(
                "a row has two fields, a key and a text, but this one has {}",
                last_filled + 1
            );
            let help = format!(
                "remove other columns and titles; a text that holds {:?} goes in double quotes",
                char::from(delimiter),
            );
            return Err(error(whole, message, help));
        }
        let text = row.swap_remove(1);
        let mut key = row.swap_remove(0);
        key.value = key.trim().to_owned();
        if std::mem::take(&mut is_first) {
            match [&key, &text]
                .map(|cell| cell.eq_ignore_ascii_case("key") || cell.eq_ignore_ascii_case("id"))
            {
                [true, _] if text.starts_with(' ') => {
                    let message =
                        "a space follows the delimiter, and would become part of every text";
                    return Err(fault(whole, message));
                }
                [true, _] => continue,
                [false, true] if key.eq_ignore_ascii_case("text") => {
                    return Err(fault(whole, "the column of keys must come first"));
                }
                [false, _] => {}
            }
        }
        if key.is_empty() {
            return Err(fault(text.span, "this text has no key"));
        }
        entries.push(Entry {
            key,
            target: Some(text),
            ..Entry::default()
        });
    }
    Ok(Table {
        entries,
        end: source.text.len(),
        delimiter,
    })
}

/// Where the rows start, and their delimiter: Excel's `sep=` line names it, or it ends the first key.
fn dialect(text: &str) -> (usize, u8) {
    if let [
        b's',
        b'e',
        b'p',
        b'=',
        named @ (b',' | b';' | b'\t' | b'|'),
        b'\r' | b'\n',
        ..,
    ] = text.as_bytes()
    {
        return (5, *named);
    }
    let first = text.bytes().find(|byte| b",;\t".contains(byte));
    (0, first.unwrap_or(b','))
}

fn rows(source: Source, mut at: usize, delimiter: u8) -> Parsed<Vec<Vec<Text>>> {
    let input = source.text.as_bytes();
    let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
    let mut output = vec![0; input.len() + 1];
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    let (mut start, mut written) = (at, 0);
    loop {
        let (result, read, wrote) = reader.read_field(&input[at..], &mut output[written..]);
        at += read;
        written += wrote;
        let record_end = match result {
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::End => return Ok(rows),
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => continue,
        };
        // What was consumed may begin with blank lines, and ends with a separator unless at the end.
        let end = at - read.min(1);
        let raw = source.text[start..end].trim_start_matches(['\r', '\n']);
        let span = source.span(end - raw.len()..end);
        let mut value = String::from_utf8_lossy(&output[..written]).into_owned();
        // The library never refuses: after a stray quote it would swallow the rows that follow.
        if raw.starts_with('"') && raw != quoted(&value) {
            let quote = source.span(span.start as usize..span.start as usize + 1);
            let message = "this quote is not closed at the end of its field; a quote inside a \
                           quoted field is doubled";
            return Err(fault(quote, message));
        }
        if input[end..].starts_with(b"\r\n") {
            value = value.replace("\r\n", "\n");
        }
        if value.starts_with('\'') && looks_like_formula(&value) {
            value.remove(0);
        }
        row.push(Text::new(value, span));
        if record_end {
            rows.push(std::mem::take(&mut row));
        }
        (start, written) = (at, 0);
    }
}

fn quoted(value: &str) -> String {
    format!("\"{}\"", value.replace('"', "\"\""))
}

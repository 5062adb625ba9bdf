//! Rows of keys and texts, as we write them and as spreadsheets save them.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::columns::{Columns, Separator, is_header, is_plain_header};
use super::{Entry, Source, Table, fault, formula};
use crate::model::{Span, Text};
use crate::parse_error::{Parsed, error};

const DELIMITERS: [u8; 3] = *b",;\t";

/// How far down a header is looked for, below titles and notes.
const MAX_TITLE_ROWS: usize = 10;

/// Its cells, of which at least one is filled.
type Row = Vec<Text>;

pub(super) fn read(source: Source, locale: Option<&str>) -> Parsed<Table> {
    let (start, separator) = dialect(source.text, locale);
    let mut rows = rows(source, start, separator)?;
    let columns = match header_of(&rows, locale) {
        Some(at) => {
            let header = rows.drain(..=at).next_back().unwrap_or_default();
            Columns::under(&header, separator, locale)?
        }
        None => Columns::unnamed(separator),
    };
    let entries = rows.into_iter().map(|row| entry(source, row, &columns));
    Ok(Table {
        entries: entries.collect::<Parsed<_>>()?,
        end: source.text.len(),
        columns,
    })
}

/// Only rows with one filled cell can be titles. Below them, a header must be beyond doubt.
fn header_of(rows: &[Row], locale: Option<&str>) -> Option<usize> {
    let is_title = |row: &Row| row.iter().filter(|cell| is_filled(cell)).count() == 1;
    let titles = rows.iter().take_while(|row| is_title(row)).count();
    match (rows.first()?, rows.get(titles)) {
        (first, _) if titles == 0 && is_header(first, locale) => Some(0),
        (_, Some(row)) if is_plain_header(row, locale) => Some(titles),
        (first, _) => (first.len() > 1 && is_header(first, locale)).then_some(0),
    }
}

fn is_filled(cell: &str) -> bool {
    !cell.trim().is_empty()
}

fn entry(source: Source, mut row: Row, columns: &Columns) -> Parsed<Entry> {
    check_width(source, &row, columns)?;
    let mut take = |column: usize| row.get_mut(column).map(std::mem::take);
    let [mut key, text] = [columns.key, columns.text].map(|at| take(at).unwrap_or_default());
    key.value = key.trim().to_owned();
    if key.is_empty() {
        return Err(fault(text.span, "this text has no key"));
    }
    // As in PO, the source stands in for a translation that is not there yet.
    let source = columns.source.filter(|_| text.is_empty()).and_then(take);
    Ok(Entry {
        key,
        untranslated: source.is_some(),
        source,
        target: Some(text),
        ..Entry::default()
    })
}

/// A delimiter in a text that lacks its quotes would cut the text short, or shift the columns.
fn check_width(source: Source, row: &Row, columns: &Columns) -> Parsed<()> {
    let width = columns.width();
    let filled = row.iter().rposition(|cell| is_filled(cell)).unwrap_or(0) + 1;
    let whole = row[0].span.to(row[filled - 1].span);
    let quoting = format!(
        "a text that holds {:?} goes in double quotes",
        char::from(columns.separator.delimiter)
    );
    let is_short = row.len() <= columns.key.max(columns.text);
    if width == 2 && (is_short || filled > width) {
        let message = format!("a row has two fields, a key and a text, but this one has {filled}");
        let help = format!("{quoting}; further columns need a header, such as `key,text,notes`");
        return Err(error(whole, message, help));
    }
    if width > 2 && (is_short || row.len() > width) {
        let count = row.len();
        let message = format!("the header has {width} fields, but this row has {count}");
        return Err(error(whole, message, quoting));
    }
    let is_bare = |span: Span| !source.text[span.start as usize..].starts_with('"');
    if let [text, next, ..] = &row[columns.text..]
        && columns.text + 1 != columns.key
        && (is_bare(text.span) && is_bare(next.span))
        && (next.starts_with(' ') && is_filled(next))
    {
        let message = "this field starts with a space, and looks like the rest of the text";
        return Err(error(next.span, message, quoting));
    }
    Ok(())
}

/// Where the rows start, and their delimiter: Excel's `sep=` line names it, or the header shows it,
/// or it ends the first key.
fn dialect(text: &str, locale: Option<&str>) -> (usize, Separator) {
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
        return (5, Separator::bare(*named));
    }
    let of_header = |line: &str| {
        DELIMITERS.into_iter().find_map(|delimiter| {
            let cells = line.split(char::from(delimiter));
            let has_space = cells.clone().skip(1).all(|cell| cell.starts_with(' '));
            let cells = cells.map(|cell| Text::new(cell.trim_matches(['"', ' ']), Span::default()));
            is_plain_header(&Vec::from_iter(cells), locale).then_some(Separator {
                delimiter,
                has_space,
            })
        })
    };
    let lines = text.split(['\r', '\n']).filter(|line| !line.is_empty());
    let shown = lines.take(MAX_TITLE_ROWS).find_map(of_header);
    let first = || text.bytes().find(|byte| DELIMITERS.contains(byte));
    (
        0,
        shown.unwrap_or_else(|| Separator::bare(first().unwrap_or(b','))),
    )
}

fn rows(source: Source, mut at: usize, separator: Separator) -> Parsed<Vec<Row>> {
    let input = source.text.as_bytes();
    let mut reader = ReaderBuilder::new().delimiter(separator.delimiter).build();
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
        row.push(Text::new(formula::unguard(value), span));
        if record_end {
            let row: Row = std::mem::take(&mut row);
            if row.iter().any(|cell| is_filled(cell)) {
                rows.push(row);
            }
        } else if separator.has_space && input.get(at) == Some(&b' ') {
            at += 1;
        }
        (start, written) = (at, 0);
    }
}

fn quoted(value: &str) -> String {
    format!("\"{}\"", value.replace('"', "\"\""))
}

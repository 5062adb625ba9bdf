//! One error for each bad line, which says what its cell is for. TABs cannot be seen, and a missing
//! one puts every later cell in the wrong column.

use super::{Cell, Records};
use crate::finding::Finding;
use crate::parse_error::error;
use crate::wording::quote;

/// Each record's letter, then the names of its cells.
pub type Columns = &'static [&'static [&'static str]];

#[rustfmt::skip]
pub const OF_QUESTS: Columns = &[
    &["Q", "id", "version", "flags", "tags", "unlock", "title", "summary", "cooldown", "expire"],
    &["P", "name", "type", "constraint"],
    &["R", "id", "kind", "ref", "amount", "outcome", "payload"],
    &["S", "id", "flags", "unlock", "activate", "complete", "fail", "outcome", "rewards",
      "dialogue", "location", "actors", "title", "journal", "deadline"],
];

#[rustfmt::skip]
pub const OF_DIALOGUE: Columns = &[
    &["C", "id", "actor", "start", "title"],
    &["N", "id", "speaker", "flags", "next", "set", "emit", "text"],
    &["O", "next", "condition", "flags", "set", "emit", "text"],
];

impl Records<'_> {
    /// Leaves the current line with at most one error, where `findings[before..]` are those that
    /// reading it gave. Says whether it has one.
    pub fn settle(&self, columns: Columns, findings: &mut Vec<Finding>, before: usize) -> bool {
        let mangled = if self.is_odd { self.mangled() } else { None };
        if findings.len() == before && mangled.is_none() {
            return false;
        }
        let leftmost = findings
            .drain(before..)
            .min_by_key(|finding| finding.labels[0].span.start);
        if let Some(mut finding) = mangled.map(|finding| *finding).or(leftmost) {
            let label = &mut finding.labels[0];
            let holds = |cell: &Cell| {
                cell.span.start <= label.span.start && label.span.end <= cell.span.end
            };
            let names = columns.iter().find(|names| names[0] == self.cells[0].raw);
            if let Some(column @ 1..) = self.cells.iter().position(holds)
                && let Some(name) = names.and_then(|names| names.get(column))
            {
                label.text = format!("in the `{name}` cell, after TAB number {column}");
            }
            findings.push(finding);
        }
        true
    }

    /// What another program did to the line, which would otherwise pass for the author's text.
    fn mangled(&self) -> Option<Box<Finding>> {
        self.cells.iter().find_map(|cell| {
            if let Some(at) = cell.raw.find('\r') {
                let help = "save the file with LF or CRLF line ends; inside a cell, write `\\r`";
                return Some(error(
                    cell.part(at, at + 1).span,
                    "a line ends here in a lone CR",
                    help,
                ));
            }
            is_sheet_quoted(cell.raw, self.is_padded).then(|| {
                let message = format!(
                    "{} is wrapped in quotes, as a spreadsheet saves a cell",
                    quote(cell.raw)
                );
                error(cell.span, message, UNQUOTE)
            })
        })
    }
}

pub const UNQUOTE: &str =
    "remove the outer quotes and undouble the inner ones, or export with quoting turned off";

/// A spreadsheet quotes a cell that holds a quote, and some quote one that holds a comma. A line of
/// speech looks just like the latter, so that counts only in a file whose rows a spreadsheet padded.
fn is_sheet_quoted(cell: &str, is_padded: bool) -> bool {
    let Some(inner) = cell
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
    else {
        return false;
    };
    let plain = inner.replace("\"\"", "");
    let has_doubled = plain.len() < inner.len();
    !plain.is_empty() && !plain.contains('"') && (has_doubled || is_padded && plain.contains(','))
}

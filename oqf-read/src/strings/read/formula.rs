//! The apostrophes that keep a spreadsheet from running a text.
//!
//! A sheet that is opened with another delimiter ignores our quotes, and starts a cell after each
//! of its own delimiters and each line break. So every such place is guarded, not only the start.

const BREAKS: [char; 5] = [',', ';', '\t', '\r', '\n'];

pub fn guard(text: &str) -> String {
    let mut guarded = String::with_capacity(text.len());
    for (index, piece) in text.split_inclusive(BREAKS).enumerate() {
        if looks_like_formula(piece, index == 0) {
            guarded.push('\'');
        }
        guarded.push_str(piece);
    }
    guarded
}

pub(super) fn unguard(cell: String) -> String {
    if !cell.contains('\'') {
        return cell;
    }
    let pieces = cell.split_inclusive(BREAKS).enumerate();
    let bare = pieces.map(|(index, piece)| match piece.strip_prefix('\'') {
        Some(rest) if looks_like_formula(rest, index == 0) => rest,
        _ => piece,
    });
    bare.collect()
}

/// Apostrophes that are already there are looked past, so taking one off always restores the piece.
fn looks_like_formula(piece: &str, is_first: bool) -> bool {
    // Further on, a doubled quote would open and close an empty string.
    let bare = piece.trim_start_matches(|char| char == '\'' || char == '"' && !is_first);
    bare.starts_with(['=', '+', '-', '@'])
        || is_first && bare.starts_with(['\t', '\r'])
        // Some sheets trim spaces. Signs after one are left alone, since prose is full of them.
        || bare.trim_start_matches(' ').starts_with('=')
}

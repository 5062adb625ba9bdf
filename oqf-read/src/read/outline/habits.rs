//! Comments as other languages write them.

use super::Reader;
use super::cells::Cells;
use super::cursor::Cursor;
use super::lex::{Kind, Token};
use crate::finding::Finding;
use crate::parse_error::error;

/// The record's tokens without each `// comment`, which is reported. `None` if it has none, or
/// reads as it stands: `//` can also start an id.
pub fn without_slashed_comments(
    cursor: &Cursor,
    findings: &mut Vec<Finding>,
) -> Option<Vec<Token>> {
    let opens_comment = |token: Token| {
        matches!(token.kind, Kind::Word | Kind::Name) && cursor.words(token).starts_with("//")
    };
    if !cursor.tokens.iter().any(|&token| opens_comment(token)) {
        return None;
    }
    let mut faults = Vec::new();
    Reader::default().record(Cells {
        cursor: Cursor { ..*cursor },
        findings: &mut faults,
    });
    faults.first()?;
    let (mut kept, mut in_comment) = (Vec::new(), false);
    for &token in cursor.tokens {
        in_comment &= !token.opens_line;
        if !in_comment && opens_comment(token) {
            in_comment = true;
            let slashes = cursor.range(token.start, token.start + 2);
            findings.push(*error(
                slashes,
                "`//` does not start a comment",
                "write `#` instead",
            ));
        }
        kept.extend((!in_comment).then_some(token));
    }
    Some(kept)
}

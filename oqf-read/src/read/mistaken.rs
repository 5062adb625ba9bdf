//! Faults of a whole file, each of which would otherwise show as an error on many of its lines.

use crate::files::Extension;
use crate::finding::Finding;
use crate::model::{FileId, Span};
use crate::parse_error::error;

/// How a file opens, what that shows, and the fix.
const OPENINGS: [[&str; 3]; 4] = [
    [
        "```",
        "the file is wrapped in a Markdown code fence",
        "remove this line, and the one like it at the end",
    ],
    [
        "{\\rtf",
        "the file was saved as rich text",
        "save it as plain text",
    ],
    [
        "version https://git-lfs",
        "the file is a Git LFS pointer, whose content has not been fetched",
        "run `git lfs pull`",
    ],
    [
        "\u{feff}",
        "the file has a second byte-order mark",
        "remove the invisible character at its start",
    ],
];

/// The one cause of a file's parse errors, if it is among the usual ones.
pub fn cause(extension: Option<Extension>, text: &str, file: FileId) -> Option<Box<Finding>> {
    let line_at = |start: usize| {
        let line = text[start..].lines().next().unwrap_or_default();
        Span::new(file, start, start + line.trim_end().len())
    };
    let line_with = |opening: &str| match text.starts_with(opening) {
        true => Some(0),
        false => text.find(&format!("\n{opening}")).map(|at| at + 1),
    };
    if let Some(start) = line_with("<<<<<<< ") {
        let help =
            "keep the lines that you want, and remove the `<<<<<<<`, `=======` and `>>>>>>>` lines";
        return Some(error(
            line_at(start),
            "the file has an unresolved merge conflict",
            help,
        ));
    }
    let body = text.trim_start();
    let first = line_at(text.len() - body.len());
    if let Some([_, message, help]) = OPENINGS.iter().find(|it| body.starts_with(it[0])) {
        return Some(error(first, *message, *help));
    }
    let (holds, fits) = match body.as_bytes() {
        [b'{', ..] if body[1..].trim_start().starts_with('"') => ("JSON", Extension::Json),
        [b'O', b'Q', b'F', b'1', ..] => ("compact quests", Extension::Oqf),
        [b'O', b'Q', b'D', b'1', ..] => ("compact dialogue", Extension::Oqd),
        _ => return None,
    };
    (extension != Some(fits)).then(|| {
        let message = format!("the file holds {holds}, which its extension does not say");
        error(
            first,
            message,
            format!("rename it to end in `.{}`", fits.as_str()),
        )
    })
}

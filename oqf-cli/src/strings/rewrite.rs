//! Changes the texts of a quest or dialogue file where they stand.

use std::path::PathBuf;

use oqf_build::model::Text;
use oqf_build::read::{self, Spelling};

use super::keys::fields_of;
use super::splice::{self, Edit};
use crate::failure::Failure;
use crate::source::SourceFile;
use crate::write::{INDENT, cell, outline};

/// The file's path and new bytes. `texts` has one for each of its fields; `None` leaves it be.
pub fn rewrite(file: &SourceFile, texts: &[Option<String>]) -> Result<(PathBuf, Vec<u8>), Failure> {
    let source = file.source();
    let fields = fields_of(&file.content);
    let changes = fields.iter().zip(texts);
    let changes = changes.filter_map(|(field, new)| Some((field.text, new.as_deref()?)));
    let edits = match file.spelling() {
        Spelling::Json => {
            let edit = |(old, new): (&Text, &str)| {
                (
                    splice::range(old.span),
                    serde_json::Value::from(new).to_string(),
                )
            };
            changes.map(edit).collect()
        }
        Spelling::Compact => compact_edits(&source.text, changes),
        Spelling::Outline => outline_edits(file, changes),
    };
    let edited = splice::apply(&source.text, edits);

    // An empty cell is an absent one, so empty texts are left out of the comparison.
    let (content, findings) = read::file(&source.path, &edited, 0);
    let wanted = fields.iter().zip(texts);
    let wanted = wanted.map(|(field, new)| new.as_deref().unwrap_or(field.text));
    let read_back = fields_of(&content);
    let read_back = read_back.iter().map(|field| field.text.as_str());
    let filled = |text: &&str| !text.is_empty();
    let reason = match findings.first() {
        Some(finding) => &finding.message,
        None if wanted.filter(filled).ne(read_back.filter(filled)) => "a text would change",
        None => {
            return Ok((
                source.path.clone(),
                splice::encode_like(&source.path, &edited, false),
            ));
        }
    };
    let message = format!(
        "{}: the new texts do not fit this file: {reason}\nno file was changed",
        source.name
    );
    Err(Failure::Failed(message))
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..]
        .find(['\r', '\n'])
        .map_or(text.len(), |end| at + end)
}

fn compact_edits<'a>(text: &str, changes: impl Iterator<Item = (&'a Text, &'a str)>) -> Vec<Edit> {
    let mut edits: Vec<Edit> = Vec::new();
    for (old, new) in changes {
        let (mut range, mut spelt) = (splice::range(old.span), cell::record(&[new]));
        let (start, end) = (line_start(text, range.start), line_end(text, range.start));
        // An empty cell has no place of its own, and at the end of a line it is not even there.
        let column = match text.as_bytes()[start] {
            b'Q' | b'O' => Some(6),
            b'N' => Some(7),
            _ => None,
        };
        if let Some(column) = column.filter(|_| old.is_empty()) {
            let tabs: Vec<_> = text[start..end].match_indices('\t').collect();
            let at = tabs.get(column - 1).map_or(end, |(tab, _)| start + tab + 1);
            range = at..at;
            spelt.insert_str(0, &"\t".repeat(column.saturating_sub(tabs.len())));
        } else if new.is_empty() && range.end == end {
            let taken = edits.last().map_or(0, |(earlier, _)| earlier.end);
            let bare = text[..range.start].trim_end_matches('\t').len();
            range.start = bare.max(taken.min(range.start));
        }
        edits.push((range, spelt));
    }
    edits
}

fn outline_edits<'a>(
    file: &SourceFile,
    changes: impl Iterator<Item = (&'a Text, &'a str)>,
) -> Vec<Edit> {
    let text = &file.source().text;
    let eol = splice::line_ending(text);
    let comments = read::outline::comment_starts(text);
    // Long texts are cut as `oqf fmt` cuts them, in a file that it has laid out.
    let is_formatted = file
        .respell()
        .is_ok_and(|formatted| formatted.lines().eq(text.lines()));
    let mut edits = Vec::new();
    for (old, new) in changes {
        let range = splice::range(old.span);
        // A comment between the pieces of a text moves above it.
        let later = &comments[comments.partition_point(|at| *at < range.start)..];
        for &at in later.iter().take_while(|at| **at < range.end) {
            let above = line_start(text, range.start);
            edits.push((
                above..above,
                format!("{INDENT}{}{eol}", &text[at..line_end(text, at)]),
            ));
        }
        let is_cut = is_formatted && !new.starts_with('@');
        let pieces = if is_cut {
            outline::pieces(new)
        } else {
            vec![new]
        };
        let pieces: Vec<_> = pieces.into_iter().map(outline::quoted).collect();
        edits.push((range, pieces.join(&format!("{eol}{INDENT}{INDENT}"))));
    }
    edits
}

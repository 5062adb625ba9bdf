//! From a file's text to its model, whatever its spelling.

mod carried;
pub mod compact;
pub mod infix;
pub mod json;
mod mistaken;
pub mod outline;
mod size;
pub mod twins;
pub mod words;

use std::path::Path;

use crate::files::Extension;
use crate::finding::Finding;
use crate::model::{Dialogue, Document, FileId, Span};
use crate::parse_error::{OrReport, error};

pub use size::{is_past_limits, too_many_quests};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Compact,
    Json,
    Outline,
}

/// What a file turned out to hold.
#[derive(Debug)]
pub enum Content {
    Quests(Document, Spelling),
    Dialogue(Dialogue, Spelling),
    /// Well-formed JSON that is not ours.
    Unrelated,
    /// Nothing could be read, and the findings say why.
    Lost,
}

/// Reads one file, whose `path` gives its kind and an outline's default id. The findings are its
/// parse errors; the content is all that could be read in spite of them.
pub fn file(path: &Path, text: &str, file: FileId) -> (Content, Vec<Finding>) {
    let mut findings = Vec::new();
    let mut content = match Extension::of(path) {
        Some(Extension::Json) => read_json(text, file, &mut findings),
        _ if size::check_lines(text, file)
            .or_report(&mut findings)
            .is_none() =>
        {
            Content::Lost
        }
        Some(Extension::Oqd) => {
            let dialogue = compact::dialogue::read(text, file, &mut findings);
            Content::Dialogue(dialogue, Spelling::Compact)
        }
        Some(Extension::Oqf) if !compact::is_compact(text) => {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let document = outline::read(text, file, &stem, &mut findings);
            Content::Quests(document, Spelling::Outline)
        }
        _ => Content::Quests(compact::read(text, file, &mut findings), Spelling::Compact),
    };
    if let Content::Quests(document, Spelling::Compact | Spelling::Json) = &mut content {
        carried::unpack(document, &mut findings);
    }
    size::check_content(&mut content, &mut findings);
    if !findings.is_empty()
        && let Some(cause) = mistaken::cause(Extension::of(path), text, file)
    {
        findings = vec![*cause];
        content.mark_damaged();
    }
    if let Content::Quests(document, _) = &mut content {
        document.quests.shrink_to_fit();
        for quest in &mut document.quests {
            quest.steps.shrink_to_fit();
            quest.rewards.shrink_to_fit();
        }
    }
    (content, findings)
}

/// The error for [`Content::Unrelated`] in a file that the user named.
pub fn unrelated(file: FileId) -> Box<Finding> {
    error(
        Span::new(file, 0, 0),
        "this JSON has no top-level `oqf` or `oqd` key",
        "a quest file is an object with `\"oqf\": 1`, and a dialogue file one with `\"oqd\": 1`",
    )
}

fn read_json(text: &str, file: FileId, findings: &mut Vec<Finding>) -> Content {
    let (tree, syntax) = json::Tree::parse(text, file);
    let mut content = match tree.root() {
        Some(root) if root.has_key_in_any_case("oqf") => {
            Content::Quests(json::read(root, findings), Spelling::Json)
        }
        Some(root) if root.has_key_in_any_case("oqd") => {
            Content::Dialogue(json::dialogue::read(root, findings), Spelling::Json)
        }
        _ if syntax.is_ok() => Content::Unrelated,
        _ => Content::Lost,
    };
    match syntax {
        Ok(()) => tree.locate(findings),
        Err(finding) => {
            *findings = vec![*finding];
            content.mark_damaged();
        }
    }
    content
}

impl Content {
    /// For an error that puts the whole file in doubt.
    pub fn mark_damaged(&mut self) {
        match self {
            Content::Quests(document, _) => document.mark_damaged(),
            Content::Dialogue(dialogue, _) => dialogue.mark_damaged(),
            Content::Unrelated | Content::Lost => {}
        }
    }
}

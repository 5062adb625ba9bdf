//! The last guard before a file is replaced: what was written must read back as what was meant.

use std::path::Path;

use oqf_build::finding::Finding;
use oqf_build::model::{Dialogue, Document, Quest, Span};
use oqf_build::read::twins::Twin;
use oqf_build::read::{self, Content, Spelling};

use super::{Spelt, Unspellable, compact};

pub fn quests(document: &Document, text: &str, spelling: Spelling) -> Spelt<()> {
    let name = match spelling {
        Spelling::Json => "written.json",
        Spelling::Compact | Spelling::Outline => "written.oqf",
    };
    let (content, findings) = read::file(Path::new(name), text, 0);
    let read = match content {
        Content::Quests(read, _) => read,
        _ => Document::default(),
    };
    let refuse = |span, what| refuse(span, what, &findings);
    let file_start = document
        .quests
        .first()
        .map_or(Span::default(), |quest| quest.id.span);
    if read.quests.len() != document.quests.len()
        || read.world != document.world
        || compact::dictionaries(&read) != compact::dictionaries(document)
    {
        return refuse(file_start, "something in this file");
    }
    for (meant, read) in document.quests.iter().zip(read.quests) {
        let (meant, read) = (tidy(meant.clone()), tidy(read));
        if let Some((step, _)) = meant.steps.iter().zip(&read.steps).find(|(a, b)| a != b) {
            return refuse(step.id.span, "a value of this step");
        }
        if meant != read {
            return refuse(meant.id.span, "a value of this quest");
        }
    }
    match findings.is_empty() {
        true => Ok(()),
        false => refuse(file_start, "something in this file"),
    }
}

pub fn dialogue(dialogue: &Dialogue, compact_text: &str) -> Spelt<()> {
    let mut findings = Vec::new();
    let mut read = read::compact::dialogue::read(compact_text, 0, &mut findings);
    let mut meant = dialogue.clone();
    meant.speakers = super::dialogue_compact::speakers(dialogue);
    meant.sort_maps();
    read.sort_maps();
    for (meant, read) in meant.conversations.iter().zip(&read.conversations) {
        if let Some((node, _)) = meant.nodes.iter().zip(&read.nodes).find(|(a, b)| a != b) {
            return refuse(node.id.span, "a value of this node", &findings);
        }
        if meant != read {
            return refuse(meant.id.span, "a value of this conversation", &findings);
        }
    }
    match meant == read && findings.is_empty() {
        true => Ok(()),
        false => refuse(Span::default(), "something in this file", &findings),
    }
}

fn refuse(span: Span, what: &str, findings: &[Finding]) -> Spelt<()> {
    let why = (findings.first()).map_or("as something else", |finding| &finding.message);
    let what = format!("{what}, which would not read back ({why}),");
    Err(Unspellable::new(span, what))
}

/// Without the differences that writers are meant to make.
fn tidy(mut quest: Quest) -> Quest {
    quest.for_each_ext(|ext| ext.0.sort_by(|a, b| a.0.value.cmp(&b.0.value)));
    let deadlines = quest
        .steps
        .iter_mut()
        .map(|step| step.deadline.as_deref_mut());
    for duration in deadlines
        .chain([quest.cooldown.as_mut(), quest.expire.as_mut()])
        .flatten()
    {
        duration.value = super::duration(&duration.value);
    }
    quest
}

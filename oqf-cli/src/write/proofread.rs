//! The last guard before a file is replaced: what was written must read back as what was meant.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use oqf_build::finding::Finding;
use oqf_build::model::{Dialogue, Document, Entry, Quest, Span, Text};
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
        || dictionaries(&read) != dictionaries(document)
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
    meant.normalise();
    read.normalise();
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

/// Its id, its name, whether it is mortal, and its kinds.
type WholeEntry<'a> = (Text, Option<String>, bool, BTreeSet<&'a str>);

/// In one order, and with all that is said of an id in its one entry.
fn dictionaries(document: &Document) -> [Vec<WholeEntry<'_>>; 4] {
    let (sorted, all) = (compact::dictionaries(document), &document.dictionaries);
    let lists = [
        (sorted.actors, &all.actors),
        (sorted.locations, &all.locations),
        (sorted.items, &all.items),
        (sorted.tags, &all.tags),
    ];
    lists.map(|(sorted, all)| {
        let mut facts: HashMap<&str, (bool, BTreeSet<&str>)> = HashMap::new();
        for entry in all {
            let (mortal, kinds) = facts.entry(&entry.id).or_default();
            *mortal |= entry.mortal.is_some();
            kinds.extend(entry.kinds.iter().map(|kind| kind.as_str()));
        }
        let whole = |entry: Entry| {
            let (mortal, kinds) = facts.remove(entry.id.as_str()).unwrap_or_default();
            (entry.id, entry.name, mortal, kinds)
        };
        sorted.into_iter().map(whole).collect()
    })
}

/// Without the differences that writers are meant to make.
fn tidy(mut quest: Quest) -> Quest {
    // An outline keeps what is too long to spell out, on both sides.
    let _ = quest.spell_out();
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

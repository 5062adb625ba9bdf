//! Two versions of a pack, compared by meaning.

mod changes;
mod endings;
mod findings;
mod ids;
pub mod json;
mod parts;
mod renames;
mod stranded;
pub mod text;

use oqf_build::finding::Finding;
use oqf_build::model::Span;
use oqf_build::pipeline::Compilation;

use self::changes::{Action, Change};
use self::endings::Ending;
use self::parts::{Kind, Part};
use self::renames::Renames;

/// One of the two packs.
pub struct Version {
    compilation: Compilation,
    parts: Vec<Part>,
}

impl From<Compilation> for Version {
    fn from(compilation: Compilation) -> Self {
        let parts = parts::of(&compilation.pack);
        Self { compilation, parts }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Old,
    New,
}

struct GainedAndLost<T> {
    gained: Vec<T>,
    lost: Vec<T>,
}

/// Something that happens to a save of the old pack when the new one loads it.
struct SaveEffect {
    kind: &'static str,
    is_worse: bool,
    message: String,
    help: Option<String>,
    /// What it concerns, outermost first.
    ids: Vec<(Kind, String)>,
    place: (Side, Span),
    /// The play of the old pack that makes such a save.
    playthrough: Vec<String>,
}

pub struct Diff<'a> {
    old: &'a Compilation,
    new: &'a Compilation,
    changes: Vec<Change<'a>>,
    findings: GainedAndLost<&'a Finding>,
    endings: GainedAndLost<Ending<'a>>,
    saves: Vec<SaveEffect>,
    /// The quests whose saves were not all searched.
    unsearched: Vec<String>,
}

impl<'a> Diff<'a> {
    pub fn between(old: &'a Version, new: &'a Version) -> Self {
        let mut changes = changes::between(&old.parts, &new.parts);
        let (old, new) = (&old.compilation, &new.compilation);
        // What a pack seems to lack may be in a file that could not be read.
        changes.retain(|change| match change.action {
            Action::Added => !(old.incomplete && change.within.is_empty()),
            Action::Removed { .. } => !(new.incomplete && change.within.is_empty()),
            _ => true,
        });
        let renames = Renames::of(&changes);
        let strandings = new.stranded_saves(old);
        let mut saves = Vec::from_iter(strandings.found.into_iter().map(stranded::effect));
        saves.extend(changes.iter().filter_map(ids::effect));
        let endings = endings::between(old, new, &renames);
        saves.extend(endings::replaced(&endings, &renames));
        Self {
            findings: findings::between(&old.findings, new, &renames),
            endings,
            saves,
            unsearched: strandings.unsearched,
            changes,
            old,
            new,
        }
    }

    /// The ways in which the new pack is worse, each with its count. Empty if it is not.
    pub fn harms(&self) -> Vec<String> {
        let counted = [
            (self.findings.gained.len(), "finding", "gained"),
            (self.endings.lost.len(), "ending", "lost"),
            (
                self.saves.iter().filter(|e| e.is_worse).count(),
                "risk",
                "to saves",
            ),
        ];
        let harms = counted.into_iter().filter(|&(count, ..)| count > 0);
        let mut harms: Vec<_> = harms
            .map(|(n, noun, rest)| format!("{} {rest}", count(n, noun)))
            .collect();
        harms.extend(
            self.new
                .incomplete
                .then(|| "it has parse errors".to_owned()),
        );
        harms
    }

    fn side(&self, side: Side) -> &'a Compilation {
        match side {
            Side::Old => self.old,
            Side::New => self.new,
        }
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

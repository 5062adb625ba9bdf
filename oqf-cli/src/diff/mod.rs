//! Two versions of a pack, compared by meaning.

mod changes;
mod endings;
mod findings;
mod ids;
pub mod json;
mod once;
mod parts;
mod renames;
mod stranded;
pub mod text;
mod world;

use oqf_build::code::Code;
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
    /// The quests and conversations whose saves were not all covered.
    unsearched: Vec<String>,
    /// Whether that counts as worse.
    is_strict: bool,
}

impl<'a> Diff<'a> {
    pub fn between(old: &'a Version, new: &'a Version, is_strict: bool) -> Self {
        let mut changes = changes::between(&old.parts, &new.parts);
        let (old, new) = (&old.compilation, &new.compilation);
        // What a pack seems to lack may be in a file that could not be read.
        changes.retain(|change| match change.action {
            Action::Added => !(old.incomplete && change.within.is_empty()),
            Action::Removed { .. } => !(new.incomplete && change.within.is_empty()),
            _ => true,
        });
        let renames = Renames::of(&changes, &new.pack);
        let strandings = new.stranded_saves(old);
        let mut saves = Vec::from_iter(strandings.found.into_iter().map(stranded::effect));
        let (revived, unjudged) = once::revived(old, new);
        saves.extend(revived);
        let mut findings = findings::between(&old.findings, new, &renames);
        for rescue in strandings.rescues {
            let is_about_it =
                |it: &Finding| it.quest.as_ref().is_some_and(|id| **id == rescue.quest);
            findings
                .gained
                .retain(|it| it.code != Code::QuestNeverOffered || !is_about_it(it));
            saves.push(stranded::rescue(rescue));
        }
        saves.extend(endings::renamed(old, &renames));
        saves.extend(changes.iter().filter_map(ids::effect));
        let endings = endings::between(old, new, &renames);
        saves.extend(endings::replaced(&endings, &renames));
        Self {
            findings,
            is_strict,
            endings,
            saves,
            unsearched: [strandings.unsearched, unjudged].concat(),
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
        harms.extend(self.gaps().filter(|_| self.is_strict));
        harms
    }

    /// What was not covered, in a few words.
    fn gaps(&self) -> Option<String> {
        let left = self.unsearched.len();
        (left > 0).then(|| format!("{left} unsearched"))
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

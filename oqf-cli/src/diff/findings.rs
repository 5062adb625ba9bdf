//! The findings that only one of two packs has.

use std::collections::{HashMap, HashSet};

use oqf_build::code::Code;
use oqf_build::finding::Finding;
use oqf_build::pipeline::Compilation;

use super::GainedAndLost;
use super::renames::Renames;

/// A finding's code, quest and step, and perhaps its message. Never its place, which any edit moves.
type Key<'a> = (Code, Option<&'a str>, Option<&'a str>, Option<&'a str>);

pub fn between<'a>(
    old: &'a [Finding],
    new: &'a Compilation,
    renames: &Renames<'a>,
) -> GainedAndLost<&'a Finding> {
    let mut gained: Vec<_> = new.findings.iter().collect();
    let mut lost: Vec<_> = old.iter().map(Some).collect();
    // Equal words first. Then reworded ones, as when a step that a message mentions is renamed.
    for exact in [true, false] {
        let mut unmatched: HashMap<Key, Vec<usize>> = HashMap::new();
        for (at, finding) in lost.iter().enumerate().rev() {
            if let Some(finding) = finding {
                unmatched
                    .entry(key(finding, renames, exact))
                    .or_default()
                    .push(at);
            }
        }
        gained.retain(|finding| {
            let matches = unmatched.get_mut(&key(finding, &Renames::default(), exact));
            // One that has turned from a warning into an error is gained.
            let no_graver = |&mut at: &mut usize| old[at].level <= finding.level;
            let found = matches.and_then(|matches| matches.pop_if(no_graver));
            found.map(|at| lost[at] = None).is_none()
        });
    }
    // An error that stops a quest's proofs has hidden their findings, not mended them.
    let proofs = new.proofs.iter().flatten();
    let unproved = proofs.filter(|proof| proof.offered.is_none());
    let unproved: HashSet<_> = unproved.map(|proof| proof.id.as_str()).collect();
    let is_hidden = |finding: &&'a Finding| {
        let quest = finding.quest.as_ref().map(|id| renames.quest(id));
        finding.code.is_proof() && quest.is_some_and(|id| unproved.contains(id))
    };
    let lost = lost
        .into_iter()
        .flatten()
        .filter(|f| !is_hidden(f))
        .collect();
    GainedAndLost { gained, lost }
}

fn key<'a>(finding: &'a Finding, renames: &Renames<'a>, exact: bool) -> Key<'a> {
    let quest = finding.quest.as_ref().map(|quest| quest.as_str());
    let step = (quest.zip(finding.step.as_ref())).map(|(quest, step)| renames.step(quest, step));
    let message = (exact || quest.is_none()).then_some(finding.message.as_str());
    (
        finding.code,
        quest.map(|id| renames.quest(id)),
        step,
        message,
    )
}

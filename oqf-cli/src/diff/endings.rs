//! The endings that play can reach in only one of two packs.

use std::collections::HashMap;

use oqf_build::model::{Quest, Text};
use oqf_build::pipeline::Compilation;
use oqf_build::prove::Verdict;

use super::parts::Kind;
use super::renames::Renames;
use super::{GainedAndLost, SaveEffect, Side};

pub struct Ending<'a> {
    pub quest: &'a Quest,
    pub name: &'a Text,
    /// Where the other pack declares it although no play reaches it.
    pub unreachable_at: Option<&'a Text>,
}

struct Declared<'a> {
    quest: &'a Quest,
    name: &'a Text,
    /// The quest's new id, and the name.
    key: (&'a str, &'a str),
    reachable: Verdict,
}

pub fn between<'a>(
    old: &'a Compilation,
    new: &'a Compilation,
    renames: &Renames<'a>,
) -> GainedAndLost<Ending<'a>> {
    let (before, after) = (declared(old, renames), declared(new, &Renames::default()));
    GainedAndLost {
        gained: only_in(&after, &before, old),
        lost: only_in(&before, &after, new),
    }
}

/// The endings of the old pack that the new one lists under `outcome-was`.
pub fn renamed<'a>(old: &'a Compilation, renames: &Renames<'a>) -> Vec<SaveEffect> {
    let effect = |ending: Declared<'a>| {
        let (new, quest) = (
            renames.outcome(&ending.quest.id, ending.name)?,
            ending.key.0,
        );
        Some(SaveEffect {
            kind: "renamed",
            is_worse: false,
            message: format!(
                "quest {quest}, ending {} was {}; old saves load through its `outcome-was`",
                **new, **ending.name
            ),
            help: None,
            ids: vec![(Kind::Quest, quest.to_owned())],
            place: (Side::New, new.span),
            playthrough: Vec::new(),
        })
    };
    declared(old, renames)
        .into_iter()
        .filter_map(effect)
        .collect()
}

/// Saves hold an ending by its name.
pub fn replaced(endings: &GainedAndLost<Ending>, renames: &Renames) -> Vec<SaveEffect> {
    let is_in_one_pack = |ending: &&Ending| ending.unreachable_at.is_none();
    let added = endings.gained.iter().filter(is_in_one_pack).rev();
    let added: HashMap<_, _> = added.map(|it| (it.quest.id.as_str(), it.name)).collect();
    let effect = |lost: &Ending| {
        let quest = renames.quest(&lost.quest.id);
        let (old, new) = (lost.name.as_str(), added.get(quest)?);
        Some(SaveEffect {
            kind: "removed",
            is_worse: true,
            message: format!(
                "quest {quest}, ending {old} is gone; saves that reached it have reached none of \
                 the new ones"
            ),
            help: Some(format!(
                "if it is now {}, give that step `outcome-was: {old}`",
                ***new
            )),
            ids: vec![(Kind::Quest, quest.to_owned())],
            place: (Side::New, new.span),
            playthrough: Vec::new(),
        })
    };
    let removed = endings.lost.iter().filter(is_in_one_pack);
    removed.filter_map(effect).collect()
}

fn declared<'a>(compilation: &'a Compilation, renames: &Renames<'a>) -> Vec<Declared<'a>> {
    let mut verdicts = HashMap::new();
    for proof in compilation.proofs.iter().flatten() {
        for outcome in &proof.outcomes {
            verdicts.insert((&*proof.id, &*outcome.name), outcome.reachable);
        }
    }
    let mut all = Vec::new();
    for quest in compilation.pack.quests() {
        for outcome in quest
            .steps
            .iter()
            .filter_map(|step| step.outcome.as_deref())
        {
            all.push(Declared {
                quest,
                name: &outcome.name,
                key: (
                    renames.quest(&quest.id),
                    renames
                        .outcome(&quest.id, &outcome.name)
                        .unwrap_or(&outcome.name),
                ),
                reachable: verdicts.get(&(&quest.id, &outcome.name)).copied().flatten(),
            });
        }
    }
    all
}

fn only_in<'a>(
    these: &[Declared<'a>],
    others: &[Declared<'a>],
    other: &Compilation,
) -> Vec<Ending<'a>> {
    let others: HashMap<_, _> = others
        .iter()
        .rev()
        .map(|ending| (ending.key, ending))
        .collect();
    let only_here = |here: &Declared<'a>| {
        let unreachable_at = match (here.reachable, others.get(&here.key)) {
            (Some(true), Some(there)) if there.reachable == Some(false) => Some(there.name),
            // Otherwise a parse error may have cost it.
            (Some(true) | None, None) if !other.incomplete => None,
            _ => return None,
        };
        Some(Ending {
            quest: here.quest,
            name: here.name,
            unreachable_at,
        })
    };
    these.iter().filter_map(only_here).collect()
}

//! The endings that play can reach in only one of two packs.

use std::collections::HashMap;

use oqf_build::model::{Quest, Text};
use oqf_build::pipeline::Compilation;

use super::GainedAndLost;
use super::renames::Renames;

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
    /// False only if that is proved.
    may_be_reached: bool,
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

fn declared<'a>(compilation: &'a Compilation, renames: &Renames<'a>) -> Vec<Declared<'a>> {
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
                key: (renames.quest(&quest.id), &outcome.name),
                may_be_reached: true,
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
    let reachable = these.iter().filter(|ending| ending.may_be_reached);
    reachable
        .filter_map(
            |&Declared {
                 quest, name, key, ..
             }| {
                let unreachable_at = match others.get(&key) {
                    Some(there) if there.may_be_reached => return None,
                    // A parse error may have cost it.
                    None if other.incomplete => return None,
                    there => there.map(|there| there.name),
                };
                Some(Ending {
                    quest,
                    name,
                    unreachable_at,
                })
            },
        )
        .collect()
}

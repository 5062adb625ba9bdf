//! Changes that only give other names to what objectives wait for.
//!
//! If the names are swapped one for one, every play of the old quests is a play of the new ones
//! with those names swapped in it. A save holds counts and not names, so it loses nothing.

use oqf::ObjectiveKind;
use rustc_hash::FxHashMap;

use super::changes::Changes;
use super::sameness::Versions;
use crate::ir::{Objective, Slot, Step};
use crate::prove::triggers::{is_echo, is_loose};

type Name<'w> = (ObjectiveKind, Slot<&'w str>);

/// Leaves out the quests that only such changes can affect.
pub fn clear(changes: &Changes<'_, '_>, quests: &mut Vec<u32>) {
    if quests.is_empty() || changes.old.rules.once.lines != changes.new.rules.once.lines {
        return;
    }
    let alike = |quest| {
        changes
            .versions(quest)
            .filter(Versions::differ_only_in_objectives)
    };
    let alike: Vec<_> = changes.new.quests().map(alike).collect();
    let mut swaps = Swaps::default();
    for (old, new) in alike.iter().flatten().flat_map(Versions::steps) {
        for pair in objectives(old, new) {
            if let (Some(old), Some(new)) = pair {
                swaps.note(old, new);
            }
        }
    }
    let is_clear = changes.pass_with_sources(quests, |quest| {
        alike[quest as usize].is_some_and(|it| swaps.account_for(&it))
    });
    quests.retain(|&quest| !is_clear[quest as usize]);
}

fn objectives<'w>(
    old: &'w Step<'w>,
    new: &'w Step<'w>,
) -> impl Iterator<Item = (Option<&'w Objective<'w>>, Option<&'w Objective<'w>>)> {
    old.objectives().into_iter().zip(new.objectives())
}

pub fn name_of<'w>(objective: &Objective<'w>) -> Name<'w> {
    (objective.kind, objective.subject)
}

#[derive(Default)]
struct Swaps<'w> {
    /// What each old name became, and what each new name was, unless that is more than one.
    partners: [FxHashMap<Name<'w>, Option<Name<'w>>>; 2],
    /// Those in which some name changed.
    kinds: Vec<ObjectiveKind>,
}

impl<'w> Swaps<'w> {
    fn note(&mut self, old: &Objective<'w>, new: &Objective<'w>) {
        let (old, new) = (name_of(old), name_of(new));
        for (partners, (name, partner)) in self.partners.iter_mut().zip([(old, new), (new, old)]) {
            let known = partners.entry(name).or_insert(Some(partner));
            known.take_if(|known| *known != partner);
        }
        if old != new && !self.kinds.contains(&old.0) {
            self.kinds.push(old.0);
        }
    }

    fn account_for(&self, quest: &Versions<'_, 'w>) -> bool {
        let once = &quest.after.rules.once;
        quest.steps().all(|(was, step)| {
            objectives(was, step).all(|pair| match pair {
                (None, None) => true,
                // One that hears any name may be bound to an old one.
                (Some(old), Some(new)) if is_loose(old) || is_loose(new) => {
                    old == new && !is_echo(old) && !self.kinds.contains(&old.kind)
                }
                (Some(old), Some(new)) if old == new => true,
                (Some(old), Some(new)) => {
                    (old.kind, old.topic, old.target) == (new.kind, new.topic, new.target)
                        && self.partners[0][&name_of(old)].is_some()
                        && self.partners[1][&name_of(new)].is_some()
                        && !once.may_limit(quest.old, was, old)
                        && !once.may_limit(quest.new, step, new)
                }
                _ => false,
            })
        })
    }
}

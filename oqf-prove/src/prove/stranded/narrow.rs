//! Both packs, cut down to the quests that can affect a few.
//!
//! Proving a pack, and playing and loading each save of it, cost as much as it is large.

use rustc_hash::FxHashSet;

use super::changes::{Changes, each_source, ids_of};
use crate::ir::{Literal, Pack};
use crate::prove::Subject;
use crate::prove::world::World;

/// A batch may take in this many quests more than twice what its first one needs.
const SLACK: usize = 16;

/// Is given the old pack, the new one, and the new quests to try in them.
type Try<'t> = &'t mut dyn FnMut(Subject<'_>, Subject<'_>, &[u32]);

/// Hands over `quests` in their order. Neighbours share a pair of packs while that stays small.
pub fn in_batches(
    old: Subject<'_>,
    new: Subject<'_>,
    changes: &Changes<'_, '_>,
    mut quests: &[u32],
    try_them: Try<'_>,
) {
    // A damaged quest anywhere changes what is assumed of flags.
    let is_damaged = |it: Subject<'_>| it.pack.quests.iter().any(|quest| quest.source.damaged);
    if !quests.is_empty() && (is_damaged(old) || is_damaged(new)) {
        return try_them(old, new, quests);
    }
    while let Some(&first) = quests.first() {
        let mut cones = Cones::default();
        cones.add(changes, first);
        let (most, mut taken) = (2 * cones.new.len() + SLACK, 1);
        while taken < quests.len() && cones.new.len() < most {
            cones.add(changes, quests[taken]);
            taken += 1;
        }
        let (old_pack, _) = part_of(changes.old, cones.old);
        let (new_pack, members) = part_of(changes.new, cones.new);
        let batch = quests.split_off(..taken).unwrap_or_default();
        let batch: Vec<u32> = batch.iter().map(|&it| place(&members, it)).collect();
        let [old, new] = [(old, &old_pack), (new, &new_pack)].map(|(whole, pack)| Subject {
            pack,
            table: None,
            ..whole
        });
        try_them(old, new, &batch);
    }
}

#[derive(Default)]
struct Cones {
    old: FxHashSet<u32>,
    new: FxHashSet<u32>,
}

impl Cones {
    /// Takes in a new quest, all that can affect it, and all that saves of those come from.
    fn add(&mut self, changes: &Changes<'_, '_>, quest: u32) {
        let (old, new) = (changes.old, changes.new);
        let (mut pending, mut formers) = (vec![quest], Vec::new());
        while let Some(quest) = pending.pop() {
            if !self.new.insert(quest) {
                continue;
            }
            each_source(new, quest, |it| pending.push(it));
            for id in ids_of(new.quest(quest)) {
                formers.extend(old.t.find_quest(id));
                // A quest that still has the id keeps its saves.
                pending.extend(new.t.find_quest(id));
            }
        }
        while let Some(quest) = formers.pop() {
            if self.old.insert(quest) {
                each_source(old, quest, |it| formers.push(it));
            }
        }
    }
}

fn place(members: &[u32], quest: u32) -> u32 {
    members.partition_point(|&it| it < quest) as u32
}

/// Quests that read no others as a pack of their own, and their numbers in the whole.
fn part_of<'w>(whole: &World<'w>, members: FxHashSet<u32>) -> (Pack<'w>, Vec<u32>) {
    let mut members = Vec::from_iter(members);
    members.sort_unstable();
    let mut renumber = |literal: &mut Literal<'_>| {
        for variable in literal.atom.variables_mut() {
            if let Some(quest) = variable.quest_mut() {
                *quest = place(&members, *quest);
            }
        }
    };
    let mut pack = Pack::default();
    for &member in &members {
        let mut quest = whole.quest(member).clone();
        let cells = quest.steps.iter_mut().flat_map(|it| it.conditions_mut());
        for condition in cells.flatten().chain(&mut quest.unlock) {
            condition.each_literal_mut(&mut renumber);
        }
        pack.quests.push(quest);
    }
    (pack, members)
}

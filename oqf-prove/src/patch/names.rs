//! Which quest, step, outcome, reward and flag of the old pack each one of the new pack continues.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{self, Variable as Path};

/// The places of the same things in two lists.
#[derive(Clone, Debug, Default)]
pub struct Pairs {
    /// By old place.
    after: Vec<Option<u32>>,
    /// By new place.
    before: Vec<Option<u32>>,
    /// The new places that more than one old id leads to.
    pub merged: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Parts {
    pub steps: Pairs,
    pub outcomes: Pairs,
    pub rewards: Pairs,
    pub params: Pairs,
}

#[derive(Clone)]
pub struct Names<'a> {
    pub quests: Pairs,
    /// By new quest.
    parts: Vec<Parts>,
    /// Each renamed flag, by its old name.
    flags_after: FxHashMap<&'a str, &'a str>,
    flags_before: FxHashMap<&'a str, &'a str>,
    /// The new flags that more than one old flag leads to.
    pub merged_flags: FxHashSet<&'a str>,
}

impl Pairs {
    /// `new` gives each id with its former ones. An id in use wins over a former one.
    fn of<'n>(
        old: impl Iterator<Item = &'n str>,
        new: impl Iterator<Item = (&'n str, Vec<&'n str>)>,
    ) -> Self {
        let (old, new) = (Vec::from_iter(old), Vec::from_iter(new));
        if old.iter().eq(new.iter().map(|it| &it.0)) {
            let same = Vec::from_iter((0..old.len() as u32).map(Some));
            return Self { after: same.clone(), before: same, merged: Vec::new() };
        }
        let mut places = FxHashMap::default();
        let present = (0..).zip(&new).map(|(at, it)| (it.0, at));
        let former = (0..).zip(&new).flat_map(|(at, it)| it.1.iter().map(move |&id| (id, at)));
        for (id, at) in present.chain(former) {
            places.entry(id).or_insert(at);
        }
        let mut pairs = Self { after: vec![None; old.len()], before: vec![None; new.len()], merged: Vec::new() };
        for is_present in [true, false] {
            for (from, id) in (0..).zip(&old) {
                let Some(&to): Option<&u32> = places.get(id) else { continue };
                match pairs.before[to as usize] {
                    _ if (new[to as usize].0 == *id) != is_present => {}
                    Some(_) => pairs.merged.push(to),
                    None => (pairs.after[from as usize], pairs.before[to as usize]) = (Some(to), Some(from)),
                }
            }
        }
        pairs
    }

    pub fn after(&self, old: u32) -> Option<u32> {
        *self.after.get(old as usize)?
    }

    pub fn before(&self, new: u32) -> Option<u32> {
        *self.before.get(new as usize)?
    }

    /// Whether what both lists have is in the same order in each.
    pub fn keeps_order(&self) -> bool {
        self.before.iter().flatten().is_sorted()
    }
}

impl Parts {
    fn of<'n>(old: &ir::Quest<'n>, new: &ir::Quest<'n>) -> Self {
        let outcome = |it: &ir::Outcome<'n>| {
            let step = it.step.map(|step| new.steps[step as usize].source);
            (it.name, Vec::from_iter(step.into_iter().flat_map(|it| it.former_outcomes())))
        };
        let reward = |it: &ir::Reward<'n>| (it.source.id.as_str(), it.source.former_ids().collect());
        Self {
            steps: Pairs::of(
                old.steps.iter().map(ir::Step::id),
                new.steps.iter().map(|it| (it.id(), it.source.former_ids().collect())),
            ),
            outcomes: Pairs::of(old.outcomes.iter().map(|it| it.name), new.outcomes.iter().map(outcome)),
            rewards: Pairs::of(old.rewards.iter().map(|it| it.source.id.as_str()), new.rewards.iter().map(reward)),
            params: Pairs::of(
                old.params.iter().map(|it| it.name.as_str()),
                new.params.iter().map(|it| (it.name.as_str(), Vec::new())),
            ),
        }
    }
}

impl<'a> Names<'a> {
    pub fn of(old: &ir::Pack<'a>, new: &ir::Pack<'a>) -> Self {
        let mut names = Self {
            quests: Pairs::default(),
            parts: Vec::new(),
            flags_after: FxHashMap::default(),
            flags_before: FxHashMap::default(),
            merged_flags: FxHashSet::default(),
        };
        names.pair_quests(old, new);
        if !new.former_flags.is_empty() {
            let (known, in_use) = (flags(old), flags(new));
            for &(former, present) in &new.former_flags {
                if !known.contains(former) || in_use.contains(former) || names.flags_after.contains_key(former) {
                    continue;
                }
                if known.contains(present) || names.flags_before.contains_key(present) {
                    names.merged_flags.insert(present);
                } else {
                    names.flags_after.insert(former, present);
                    names.flags_before.insert(present, former);
                }
            }
        }
        names
    }

    /// Pairs the quests and their parts again, after some were added to either pack.
    pub fn pair_quests(&mut self, old: &ir::Pack<'a>, new: &ir::Pack<'a>) {
        self.quests = Pairs::of(
            old.quests.iter().map(ir::Quest::id),
            new.quests.iter().map(|it| (it.id(), it.source.former_ids().collect())),
        );
        let parts = |(at, quest)| {
            let former = self.quests.before(at);
            former.map_or_else(Parts::default, |it| Parts::of(&old.quests[it as usize], quest))
        };
        self.parts = (0..).zip(&new.quests).map(parts).collect();
    }

    pub fn parts(&self, new_quest: u32) -> &Parts {
        &self.parts[new_quest as usize]
    }

    /// The old pack's name for what the new pack reads under this one.
    pub fn before(&self, path: Path<'a>) -> Option<Path<'a>> {
        let quest = |new| Some((self.quests.before(new)?, self.parts(new)));
        translate(path, quest, Pairs::before, &self.flags_before)
    }

    pub fn after(&self, path: Path<'a>) -> Option<Path<'a>> {
        let quest = |old| self.quests.after(old).map(|new| (new, self.parts(new)));
        translate(path, quest, Pairs::after, &self.flags_after)
    }
}

fn translate<'a, 'p>(
    mut path: Path<'a>,
    quest: impl Fn(u32) -> Option<(u32, &'p Parts)>,
    part: fn(&Pairs, u32) -> Option<u32>,
    flags: &FxHashMap<&'a str, &'a str>,
) -> Option<Path<'a>> {
    let Some(own) = path.quest_mut() else {
        return Some(match path {
            Path::Flag(flag) => Path::Flag(flags.get(flag).unwrap_or(&flag)),
            _ => path,
        });
    };
    let parts;
    (*own, parts) = quest(*own)?;
    match &mut path {
        Path::Step(_, at) | Path::Count(_, at) => *at = part(&parts.steps, *at)?,
        Path::Reached(_, at) | Path::OutcomeRuns(_, at) => *at = part(&parts.outcomes, *at)?,
        Path::Param(_, at) => *at = part(&parts.params, *at)?,
        _ => {}
    }
    Some(path)
}

pub fn flags_read<'a>(quest: &ir::Quest<'a>) -> Vec<&'a str> {
    let mut flags = Vec::new();
    quest.each_literal(&mut |literal| {
        for path in literal.atom.variables() {
            if let Path::Flag(flag) = path {
                flags.push(*flag);
            }
        }
    });
    flags
}

pub fn flags_set<'a>(pack: &ir::Pack<'a>) -> FxHashSet<&'a str> {
    let rewards = pack.quests.iter().flat_map(|quest| &quest.rewards);
    rewards.filter_map(|it| Some(it.sets.as_ref()?.0)).collect()
}

/// Every flag that a pack reads or sets.
fn flags<'a>(pack: &ir::Pack<'a>) -> FxHashSet<&'a str> {
    let mut flags = flags_set(pack);
    flags.extend(pack.quests.iter().flat_map(flags_read));
    flags
}

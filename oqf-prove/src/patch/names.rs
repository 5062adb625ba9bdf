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
    /// Each renamed flag and counter, by its old name and by its new one.
    renamed: [FxHashMap<Path<'a>, Path<'a>>; 2],
    /// The new flags and counters that more than one old one leads to.
    pub merged: FxHashSet<Path<'a>>,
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
            return Self {
                after: same.clone(),
                before: same,
                merged: Vec::new(),
            };
        }
        let mut places = FxHashMap::default();
        let present = (0..).zip(&new).map(|(at, it)| (it.0, at));
        let former = (0..)
            .zip(&new)
            .flat_map(|(at, it)| it.1.iter().map(move |&id| (id, at)));
        for (id, at) in present.chain(former) {
            places.entry(id).or_insert(at);
        }
        let mut pairs = Self {
            after: vec![None; old.len()],
            before: vec![None; new.len()],
            merged: Vec::new(),
        };
        for is_present in [true, false] {
            for (from, id) in (0..).zip(&old) {
                let Some(&to): Option<&u32> = places.get(id) else {
                    continue;
                };
                match pairs.before[to as usize] {
                    _ if (new[to as usize].0 == *id) != is_present => {}
                    Some(_) => pairs.merged.push(to),
                    None => {
                        (pairs.after[from as usize], pairs.before[to as usize]) =
                            (Some(to), Some(from))
                    }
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
            (
                it.name,
                Vec::from_iter(step.into_iter().flat_map(|it| it.former_outcomes())),
            )
        };
        let reward =
            |it: &ir::Reward<'n>| (it.source.id.as_str(), it.source.former_ids().collect());
        Self {
            steps: Pairs::of(
                old.steps.iter().map(ir::Step::id),
                new.steps
                    .iter()
                    .map(|it| (it.id(), it.source.former_ids().collect())),
            ),
            outcomes: Pairs::of(
                old.outcomes.iter().map(|it| it.name),
                new.outcomes.iter().map(outcome),
            ),
            rewards: Pairs::of(
                old.rewards.iter().map(|it| it.source.id.as_str()),
                new.rewards.iter().map(reward),
            ),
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
            renamed: Default::default(),
            merged: FxHashSet::default(),
        };
        names.pair_quests(old, new);
        let flags = new
            .former_flags
            .iter()
            .map(|&(former, present)| (Path::Flag(former), Path::Flag(present)));
        let formers = |it: &ir::Counter<'a>| {
            Vec::from_iter(
                it.source
                    .into_iter()
                    .flat_map(|it| it.former_ids())
                    .filter(|&it| old.counter(it).is_some()),
            )
        };
        let counters = new.counters.iter().flat_map(|it| {
            formers(it)
                .into_iter()
                .map(|former| (Path::Var(former), Path::Var(it.name)))
        });
        let renames = Vec::from_iter(flags.chain(counters));
        let [known, in_use] = [old, new].map(|it| {
            if renames.is_empty() {
                FxHashSet::default()
            } else {
                mentioned(it)
            }
        });
        for (former, present) in renames {
            let [after, before] = &mut names.renamed;
            if !known.contains(&former) || in_use.contains(&former) || after.contains_key(&former) {
                continue;
            }
            if known.contains(&present) || before.contains_key(&present) {
                names.merged.insert(present);
            } else {
                after.insert(former, present);
                before.insert(present, former);
            }
        }
        names
    }

    /// Pairs the quests and their parts again, after some were added to either pack.
    pub fn pair_quests(&mut self, old: &ir::Pack<'a>, new: &ir::Pack<'a>) {
        self.quests = Pairs::of(
            old.quests.iter().map(ir::Quest::id),
            new.quests
                .iter()
                .map(|it| (it.id(), it.source.former_ids().collect())),
        );
        let parts = |(at, quest)| {
            let former = self.quests.before(at);
            former.map_or_else(Parts::default, |it| {
                Parts::of(&old.quests[it as usize], quest)
            })
        };
        self.parts = (0..).zip(&new.quests).map(parts).collect();
    }

    pub fn parts(&self, new_quest: u32) -> &Parts {
        &self.parts[new_quest as usize]
    }

    /// The old pack's name for what the new pack reads under this one.
    pub fn before(&self, path: Path<'a>) -> Option<Path<'a>> {
        let quest = |new| Some((self.quests.before(new)?, self.parts(new)));
        translate(path, quest, Pairs::before, &self.renamed[1])
    }

    pub fn after(&self, path: Path<'a>) -> Option<Path<'a>> {
        let quest = |old| self.quests.after(old).map(|new| (new, self.parts(new)));
        translate(path, quest, Pairs::after, &self.renamed[0])
    }
}

fn translate<'a, 'p>(
    mut path: Path<'a>,
    quest: impl Fn(u32) -> Option<(u32, &'p Parts)>,
    part: fn(&Pairs, u32) -> Option<u32>,
    renamed: &FxHashMap<Path<'a>, Path<'a>>,
) -> Option<Path<'a>> {
    let Some(own) = path.quest_mut() else {
        return Some(renamed.get(&path).copied().unwrap_or(path));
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

/// Calls `visit` on every literal that play depends on.
pub fn each_literal<'p, 'a>(pack: &'p ir::Pack<'a>, mut visit: impl FnMut(&'p ir::Literal<'a>)) {
    pack.quests
        .iter()
        .for_each(|it| it.each_literal(&mut visit));
    pack.world_conditions()
        .for_each(|it| it.each_literal(&mut visit));
}

/// Each flag that the pack sets, with the value.
pub fn flags_set<'p, 'a>(
    pack: &'p ir::Pack<'a>,
) -> impl Iterator<Item = (&'a str, &'p oqf::Value<'a>)> {
    let of_quest = |quest: &'p ir::Quest<'a>| {
        quest
            .rewards
            .iter()
            .filter_map(|it| it.effect.as_ref())
            .chain(quest.steps.iter().flat_map(|it| &it.sets))
    };
    let effects = pack
        .quests
        .iter()
        .flat_map(of_quest)
        .chain(pack.game.iter().flat_map(|it| &it.sets));
    effects.filter_map(|effect| match effect {
        ir::Effect::SetFlag { flag, value, .. } => Some((*flag, value)),
        _ => None,
    })
}

/// Every flag, game variable and counter that a pack reads or writes.
fn mentioned<'a>(pack: &ir::Pack<'a>) -> FxHashSet<Path<'a>> {
    let mut paths = FxHashSet::from_iter(flags_set(pack).map(|it| Path::Flag(it.0)));
    paths.extend(pack.counters.iter().map(|it| Path::Var(it.name)));
    each_literal(pack, |it| {
        paths.extend(it.atom.variables().iter().filter(|it| it.quest().is_none()))
    });
    paths
}

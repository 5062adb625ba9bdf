//! Which quests play differently in a new version of a pack, and which old ones bear on that.

use rustc_hash::FxHashSet;

use super::sameness::Versions;
use crate::ir::{Literal, Quest, Variable};
use crate::model::Ext;
use crate::prove::readers::Readers;
use crate::prove::world::World;

/// How many old quests have their states searched together.
const MOST_MEMBERS: usize = 6;

pub struct Changes<'c, 'w> {
    pub old: &'c World<'w>,
    pub new: &'c World<'w>,
    /// By new quest: the old one that it was.
    pub former: Vec<Option<u32>>,
    /// By new quest.
    pub changed: Vec<bool>,
    /// By new quest.
    steps: Vec<Vec<(u32, Option<u32>)>>,
}

impl<'c, 'w> Changes<'c, 'w> {
    pub fn between(old: &'c World<'w>, new: &'c World<'w>) -> Self {
        let former_of = |quest| ids_of(quest).find_map(|id| old.t.find_quest(id));
        let former: Vec<_> = new.pack.quests.iter().map(former_of).collect();
        let mut changes = Self {
            old,
            new,
            former,
            changed: Vec::new(),
            steps: Vec::new(),
        };
        for quest in new.quests() {
            let changed = changes.versions(quest).is_none_or(|it| !it.are_same());
            let steps = changed.then(|| changes.changed_steps(quest));
            changes.changed.push(changed);
            changes.steps.push(steps.unwrap_or_default());
        }
        changes
    }

    /// The new quest with the id of an old one.
    pub fn heir(&self, former: u32) -> Option<u32> {
        self.new.t.find_quest(self.old.quest(former).id())
    }

    pub fn versions(&self, quest: u32) -> Option<Versions<'c, 'w>> {
        Some(Versions {
            before: self.old,
            after: self.new,
            old: self.old.quest(self.former[quest as usize]?),
            new: self.new.quest(quest),
        })
    }

    /// The new quests that changed or that read one that did, if they have saves.
    pub fn affected(&self) -> Vec<u32> {
        let (mut affected, readers) = (self.changed.clone(), Readers::of(self.new));
        for quest in self.new.quests().filter(|&it| self.changed[it as usize]) {
            readers
                .of_quest(quest)
                .iter()
                .for_each(|&it| affected[it as usize] = true);
        }
        self.new
            .quests()
            .filter(|&it| affected[it as usize] && self.former[it as usize].is_some())
            .collect()
    }

    /// By new quest: whether it passes a test, with all that can affect it in either version.
    /// Only the quests that can affect one of `wanted` are tested.
    pub fn pass_with_sources(
        &self,
        wanted: &[u32],
        mut passes: impl FnMut(u32) -> bool,
    ) -> Vec<bool> {
        let mut readers = vec![Vec::new(); self.former.len()];
        let (mut passed, mut failed) = (vec![false; readers.len()], Vec::new());
        let mut pending = wanted.to_vec();
        while let Some(quest) = pending.pop() {
            if std::mem::replace(&mut passed[quest as usize], true) {
                continue;
            }
            let former = self.former[quest as usize].filter(|&it| self.heir(it) == Some(quest));
            let mut sources = Vec::new();
            if let Some(former) = former
                && self.is_in_same_game(quest, former)
                && passes(quest)
            {
                each_source(self.new, quest, |it| sources.push(Some(it)));
                each_source(self.old, former, |it| sources.push(self.heir(it)));
            } else {
                sources.push(None);
            }
            for source in sources {
                match source {
                    Some(source) => {
                        readers[source as usize].push(quest);
                        pending.push(source);
                    }
                    None => failed.push(quest),
                }
            }
        }
        while let Some(quest) = failed.pop() {
            if std::mem::take(&mut passed[quest as usize]) {
                failed.append(&mut readers[quest as usize]);
            }
        }
        passed
    }

    /// Whether both versions are sound, and the game has the same say in the flags that they read.
    fn is_in_same_game(&self, quest: u32, former: u32) -> bool {
        let (old, new) = (self.old.rules, self.new.rules);
        let quest = self.new.quest(quest);
        quest.sound
            && self.old.quest(former).sound
            && super::flags_read_by(quest)
                .iter()
                .all(|it| old.game_sets(it) == new.game_sets(it))
    }

    pub fn keeps_its_unlock(&self, quest: u32) -> bool {
        self.versions(quest).is_some_and(|it| it.have_same_unlock())
    }

    /// The steps of a new quest that are not as they were, each with the old step that it was.
    pub fn steps(&self, quest: u32) -> &[(u32, Option<u32>)] {
        &self.steps[quest as usize]
    }

    fn changed_steps(&self, quest: u32) -> Vec<(u32, Option<u32>)> {
        let (steps, versions) = (
            self.new.quest(quest).steps.len() as u32,
            self.versions(quest),
        );
        let steps = (0..steps).map(|at| (at, self.former_step(quest, at)));
        steps
            .filter(|&(at, was)| {
                versions.zip(was).is_none_or(|(it, was)| {
                    !it.is_same_step(&it.old.steps[was as usize], &it.new.steps[at as usize])
                })
            })
            .collect()
    }

    pub fn former_step(&self, quest: u32, step: u32) -> Option<u32> {
        let (former, step) = (self.former[quest as usize]?, self.new.step(quest, step));
        let mut ids = std::iter::once(step.id()).chain(step.source.ext.words(Ext::WAS));
        Some(
            self.old
                .step_at(ids.find_map(|id| self.old.t.find_step(former, id))?)
                .1,
        )
    }

    /// The old quests whose states bear on how a new one fares, in pack order, and the old steps
    /// among them that the change has to do with. No other quest among `bystanders` is listed.
    pub fn around(&self, quest: u32, bystanders: &[String]) -> (Vec<u32>, Vec<Variable<'w>>) {
        let (mut quests, mut seen, mut next) = (vec![quest], FxHashSet::from_iter([quest]), 0);
        let mut steps = Vec::new();
        while next < quests.len() && quests.len() < 4 * MOST_MEMBERS {
            let (index, source) = (quests[next], self.new.quest(quests[next]));
            next += 1;
            if index != quest && !self.changed[index as usize] {
                continue;
            }
            let new_unlock = !self.keeps_its_unlock(index);
            let mut read = |literal: &Literal<'_>, always: bool| {
                self.new.each_source(literal, false, &mut |source| {
                    let matters = always || self.changed[source as usize];
                    quests.extend((matters && seen.insert(source)).then_some(source));
                });
            };
            source.each_step_literal(&mut |literal| read(literal, true));
            source
                .unlock
                .iter()
                .for_each(|it| it.each_literal(&mut |literal| read(literal, new_unlock)));
            let mut pin = |literal: &Literal<'_>| {
                for variable in literal.atom.variables() {
                    if let Variable::Step(of, step) | Variable::Count(of, step) = *variable {
                        steps.push((of, step));
                    }
                }
            };
            let changed = self.steps(index);
            source
                .unlock
                .iter()
                .for_each(|unlock| unlock.each_literal(&mut pin));
            changed
                .iter()
                .for_each(|&(at, _)| self.new.step(index, at).each_literal(&mut pin));
            steps.extend(changed.iter().map(|&(at, _)| (index, at)));
        }
        let mut members: Vec<u32> = quests
            .iter()
            .filter_map(|&it| self.former[it as usize])
            .take(MOST_MEMBERS)
            .filter(|&it| {
                Some(it) == self.former[quest as usize]
                    || !bystanders.iter().any(|id| id == self.old.quest(it).id())
            })
            .collect();
        members.sort_unstable();
        members.dedup();
        let pinned = steps.into_iter().filter_map(|(of, step)| {
            let member = members.binary_search(&self.former[of as usize]?).ok()?;
            Some(Variable::Step(member as u32, self.former_step(of, step)?))
        });
        let pinned = pinned.collect();
        (members, pinned)
    }
}

/// Calls `visit` with each quest that can decide one of this one's conditions.
pub fn each_source(world: &World<'_>, quest: u32, mut visit: impl FnMut(u32)) {
    let mut others = |source| {
        if source != quest {
            visit(source)
        }
    };
    let source = world.quest(quest);
    source.each_literal(&mut |literal| world.each_source(literal, true, &mut others));
}

/// A quest's id, then those that it had.
pub fn ids_of<'q>(quest: &'q Quest<'_>) -> impl Iterator<Item = &'q str> {
    std::iter::once(quest.id()).chain(quest.source.ext.words(Ext::WAS))
}

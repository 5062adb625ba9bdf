//! Which quests play differently in a new version of a pack, and which old ones bear on that.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use crate::ir::{Formula, Literal, Quest, Step, Variable};
use crate::model::Ext;
use crate::prove::readers::Readers;
use crate::prove::world::World;

/// How many old quests have their states searched together.
const MOST_MEMBERS: usize = 6;

pub struct Changes<'c, 'w> {
    old: &'c World<'w>,
    new: &'c World<'w>,
    /// By new quest: the old one that it was.
    pub former: Vec<Option<u32>>,
    /// By new quest.
    changed: Vec<bool>,
}

impl<'c, 'w> Changes<'c, 'w> {
    pub fn between(old: &'c World<'w>, new: &'c World<'w>) -> Self {
        let former_of = |quest: &Quest<'_>| {
            let mut ids = std::iter::once(quest.id()).chain(quest.source.ext.words(Ext::WAS));
            ids.find_map(|id| old.t.find_quest(id))
        };
        let former: Vec<_> = new.pack.quests.iter().map(former_of).collect();
        let differs = |(quest, former): (&Quest<'_>, &Option<u32>)| {
            former
                .is_none_or(|former| quest_rules(old, old.quest(former)) != quest_rules(new, quest))
        };
        let changed = new.pack.quests.iter().zip(&former).map(differs).collect();
        Self {
            old,
            new,
            former,
            changed,
        }
    }

    /// The new quests that changed or that read one that did, each with the old one that it was.
    pub fn affected(&self) -> Vec<(u32, u32)> {
        let (mut affected, readers) = (self.changed.clone(), Readers::of(self.new));
        for quest in self.new.quests().filter(|&it| self.changed[it as usize]) {
            readers
                .of_quest(quest)
                .iter()
                .for_each(|&it| affected[it as usize] = true);
        }
        self.new
            .quests()
            .filter(|&it| affected[it as usize])
            .filter_map(|it| Some((it, self.former[it as usize]?)))
            .collect()
    }

    pub fn keeps_its_unlock(&self, quest: u32, former: u32) -> bool {
        let (old, new) = (self.old.quest(former), self.new.quest(quest));
        wording(self.old, old.unlock.as_ref()) == wording(self.new, new.unlock.as_ref())
    }

    /// The steps of a new quest that are not as they were, each with the old step that it was.
    pub fn steps(&self, quest: u32) -> Vec<(u32, Option<u32>)> {
        let (source, former) = (self.new.quest(quest), self.former[quest as usize]);
        let steps = (0..source.steps.len() as u32).map(|at| (at, self.former_step(quest, at)));
        steps
            .filter(|&(at, was)| {
                former.zip(was).is_none_or(|(former, was)| {
                    step_rules(self.old, self.old.quest(former), self.old.step(former, was))
                        != step_rules(self.new, source, self.new.step(quest, at))
                })
            })
            .collect()
    }

    fn former_step(&self, quest: u32, step: u32) -> Option<u32> {
        let (former, step) = (self.former[quest as usize]?, self.new.step(quest, step));
        let mut ids = std::iter::once(step.id()).chain(step.source.ext.words(Ext::WAS));
        Some(
            self.old
                .step_at(ids.find_map(|id| self.old.t.find_step(former, id))?)
                .1,
        )
    }

    /// The old quests whose states bear on how a new one fares, in pack order, and the old steps
    /// among them that the change has to do with.
    pub fn around(&self, quest: u32) -> (Vec<u32>, Vec<Variable<'w>>) {
        let (mut quests, mut seen, mut next) = (vec![quest], FxHashSet::from_iter([quest]), 0);
        let mut steps = Vec::new();
        while next < quests.len() && quests.len() < 4 * MOST_MEMBERS {
            let (index, source) = (quests[next], self.new.quest(quests[next]));
            next += 1;
            if index != quest && !self.changed[index as usize] {
                continue;
            }
            let new_unlock =
                self.former[index as usize].is_none_or(|it| !self.keeps_its_unlock(index, it));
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

/// All of a quest that play depends on, in words that do not depend on its place in the pack.
fn quest_rules(world: &World<'_>, quest: &Quest<'_>) -> String {
    let flags = quest.rewards.iter().filter_map(|reward| {
        Some((
            quest.outcomes[reward.outcome? as usize].name,
            reward.sets.as_ref()?,
        ))
    });
    let params = quest
        .params
        .iter()
        .map(|it| (&*it.name, it.kind, it.bounds()));
    let head = format!(
        "{:?} {} {:?} {:?}",
        (quest.repeat, quest.withdraw, quest.cooldown, quest.expire),
        wording(world, quest.unlock.as_ref()),
        flags.collect::<Vec<_>>(),
        params.collect::<Vec<_>>(),
    );
    quest
        .steps
        .iter()
        .fold(head, |rules, step| rules + &step_rules(world, quest, step))
}

fn step_rules(world: &World<'_>, quest: &Quest<'_>, step: &Step<'_>) -> String {
    let flags = step
        .grants
        .iter()
        .filter_map(|&it| quest.rewards[it as usize].sets.as_ref());
    let ending = step
        .outcome
        .map(|it| quest.outcomes[it as usize])
        .map(|it| (it.name, it.failed));
    format!(
        "{:?}",
        (
            (step.id(), step.start, step.repeat, step.deadline, ending),
            step.conditions().map(|it| wording(world, it)),
            step.objectives(),
            flags.collect::<Vec<_>>(),
        )
    )
}

fn wording(world: &World<'_>, formula: Option<&Formula<'_>>) -> String {
    let join = |word: &str, parts: &[Formula<'_>]| {
        let parts: Vec<_> = parts
            .iter()
            .map(|part| wording(world, Some(part)))
            .collect();
        format!("{word}({})", parts.join(","))
    };
    match formula {
        None => String::new(),
        Some(Formula::All(parts)) => join("all", parts),
        Some(Formula::Any(parts)) => join("any", parts),
        Some(Formula::Literal(literal)) => {
            let (mut atom, mut words) = (literal.atom.clone(), String::new());
            for variable in atom.variables_mut() {
                let quest = variable
                    .quest_mut()
                    .map(|it| world.quest(std::mem::take(it)));
                let part = match (variable, quest) {
                    (Variable::Step(_, it) | Variable::Count(_, it), Some(quest)) => {
                        quest.steps[std::mem::take(it) as usize].id()
                    }
                    (Variable::Reached(_, it) | Variable::OutcomeRuns(_, it), Some(quest)) => {
                        quest.outcomes[std::mem::take(it) as usize].name
                    }
                    _ => "",
                };
                let _ = write!(words, "{:?}", (quest.map(Quest::id), part));
            }
            format!("{words}{atom:?}{}", literal.negated)
        }
    }
}

//! Whether the rules of a quest are as they were, wherever it now is in the pack.

use crate::ir::{Atom, Formula, Quest, Reward, Step, Variable};
use crate::prove::world::World;

/// One quest, in both packs.
#[derive(Clone, Copy)]
pub struct Versions<'c, 'w> {
    pub before: &'c World<'w>,
    pub after: &'c World<'w>,
    pub old: &'w Quest<'w>,
    pub new: &'w Quest<'w>,
}

impl<'w> Versions<'_, 'w> {
    /// In all that play depends on.
    pub fn are_same(&self) -> bool {
        self.differ_only_in_objectives()
            && self
                .steps()
                .all(|(old, new)| old.objectives() == new.objectives())
    }

    pub fn differ_only_in_objectives(&self) -> bool {
        self.differ_only_in_steps()
            && self.old.steps.len() == self.new.steps.len()
            && self
                .steps()
                .all(|(old, new)| self.is_same_but_for_objectives(old, new))
    }

    pub fn differ_only_in_steps(&self) -> bool {
        let habits = |it: &Quest<'_>| (it.repeat, it.withdraw, it.cooldown, it.expire);
        let flags = |quest: &'w Quest<'w>| {
            let flag =
                |it: &'w Reward<'w>| Some((quest.outcomes[it.outcome? as usize].name, it.sets()?));
            quest.rewards.iter().filter_map(flag)
        };
        let params = |quest: &'w Quest<'w>| {
            quest
                .params
                .iter()
                .map(|it| (&*it.name, it.kind, it.bounds()))
        };
        habits(self.old) == habits(self.new)
            && self.have_same_unlock()
            && flags(self.old).eq(flags(self.new))
            && params(self.old).eq(params(self.new))
    }

    pub fn have_same_unlock(&self) -> bool {
        self.is_same_condition(self.old.unlock.as_ref(), self.new.unlock.as_ref())
    }

    /// Paired by their places.
    pub fn steps(&self) -> impl Iterator<Item = (&'w Step<'w>, &'w Step<'w>)> + use<'w> {
        self.old.steps.iter().zip(&self.new.steps)
    }

    pub fn is_same_step(&self, old: &'w Step<'w>, new: &'w Step<'w>) -> bool {
        old.objectives() == new.objectives() && self.is_same_but_for_objectives(old, new)
    }

    fn is_same_but_for_objectives(&self, old: &'w Step<'w>, new: &'w Step<'w>) -> bool {
        let habits = |quest: &'w Quest<'w>, step: &Step<'w>| {
            let ending = step.outcome.map(|it| quest.outcomes[it as usize]);
            let ending = ending.map(|it| (it.name, it.failed));
            (step.id(), step.start, step.repeat, step.deadline, ending)
        };
        let flags = |quest: &'w Quest<'w>, step: &'w Step<'w>| {
            step.grants
                .iter()
                .filter_map(|&it| quest.rewards[it as usize].sets())
        };
        let mut conditions = old.conditions().into_iter().zip(new.conditions());
        habits(self.old, old) == habits(self.new, new)
            && flags(self.old, old).eq(flags(self.new, new))
            && conditions.all(|(old, new)| self.is_same_condition(old, new))
    }

    fn is_same_condition(&self, old: Option<&Formula<'w>>, new: Option<&Formula<'w>>) -> bool {
        match (old, new) {
            (None, None) => true,
            (Some(Formula::All(old)), Some(Formula::All(new)))
            | (Some(Formula::Any(old)), Some(Formula::Any(new))) => {
                let mut parts = old.iter().zip(new);
                old.len() == new.len()
                    && parts.all(|(old, new)| self.is_same_condition(Some(old), Some(new)))
            }
            (Some(Formula::Literal(old)), Some(Formula::Literal(new))) => {
                old.negated == new.negated
                    && named(self.before, &old.atom) == named(self.after, &new.atom)
            }
            _ => false,
        }
    }
}

/// An atom with its numbers taken out, and the ids that they stood for.
fn named<'w>(world: &World<'w>, atom: &Atom<'w>) -> (Atom<'w>, [[&'w str; 2]; 2]) {
    let (mut atom, mut ids) = (atom.clone(), [[""; 2]; 2]);
    for (variable, ids) in atom.variables_mut().iter_mut().zip(&mut ids) {
        let Some(quest) = variable
            .quest_mut()
            .map(|it| world.quest(std::mem::take(it)))
        else {
            continue;
        };
        let part = match variable {
            Variable::Step(_, it) | Variable::Count(_, it) => {
                quest.steps[std::mem::take(it) as usize].id()
            }
            Variable::Reached(_, it) | Variable::OutcomeRuns(_, it) => {
                quest.outcomes[std::mem::take(it) as usize].name
            }
            _ => "",
        };
        *ids = [quest.id(), part];
    }
    (atom, ids)
}

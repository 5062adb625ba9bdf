//! A few quests as a pack of their own, small enough to search.
//!
//! What they read of other quests is replaced by stand-in variables, which the search may change
//! whenever the real thing might. So a scene can do all that the real quests can, and perhaps more.

mod game;
mod prune;

use std::cell::OnceCell;

use oqf::Value;
use rustc_hash::FxHashSet;

use super::outlook::Outlook;
use super::world::World;
use crate::ir::{Atom, Formula, Literal, Pack, Variable};
use crate::table;
pub use prune::truth_without_vars;
use prune::{keep_only_body, read_vars_as_null, silence_bystanders};

/// Stand-ins are named by runs of spaces, which no real variable's name can be.
const BLANKS: &str = match str::from_utf8(&[b' '; 1024]) {
    Ok(blanks) => blanks,
    Err(_) => unreachable!(),
};

pub fn is_stand_in(name: &str) -> bool {
    name.starts_with(' ')
}

/// How much of the pack a scene takes in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// The quest's steps alone, as if it could be accepted at any time.
    Body,
    /// It, and the quests that its steps read, and so on.
    Circle,
    /// Everything that can affect it.
    Cone,
}

/// A larger scene is never searched to its end.
const MOST_MEMBERS: usize = 48;

#[derive(Clone)]
pub struct StandIn<'w> {
    pub name: &'w str,
    /// What it stands for, in the whole pack's terms.
    pub formula: Formula<'w>,
    member: u32,
    pub rises: bool,
    pub falls: bool,
}

pub struct Scene<'w> {
    pub pack: Pack<'w>,
    table: OnceCell<Vec<u8>>,
    /// Its quests' numbers in the whole pack, in pack order.
    pub members: Vec<u32>,
    pub focus: u32,
    pub stand_ins: Vec<StandIn<'w>>,
    /// Flags that quests outside write, with what they write.
    pub disturbances: Vec<(&'w str, Value<'w>)>,
    /// The outside may keep changing in answer to the scene's own inputs.
    pub restless: bool,
    /// Some comparison with the outside is not covered by its stand-in.
    pub leaky: bool,
}

impl<'w> Scene<'w> {
    /// With `without_vars`, the quest's steps read every game variable as null.
    pub fn new(world: &World<'w>, quest: u32, extent: Extent, without_vars: bool) -> Option<Self> {
        let members = if extent == Extent::Body {
            vec![quest]
        } else {
            members(world, quest, extent, MOST_MEMBERS)?
        };
        Some(Self::of_members(world, quest, members, extent, without_vars)?.without_bystanders())
    }

    pub fn of_members(
        world: &World<'w>,
        quest: u32,
        members: Vec<u32>,
        extent: Extent,
        without_vars: bool,
    ) -> Option<Self> {
        let focus = members.binary_search(&quest).ok()? as u32;
        let mut scene = Self {
            pack: Pack::default(),
            table: OnceCell::new(),
            members,
            focus,
            stand_ins: Vec::new(),
            disturbances: Vec::new(),
            restless: false,
            leaky: false,
        };
        for member in 0..scene.members.len() as u32 {
            let mut copy = world.quest(scene.members[member as usize]).clone();
            if without_vars && member == focus {
                copy.steps
                    .iter_mut()
                    .flat_map(|step| step.conditions_mut())
                    .flatten()
                    .for_each(read_vars_as_null);
            }
            let given = if extent == Extent::Body {
                keep_only_body(world, quest, &mut copy)
            } else {
                None
            };
            let given: Vec<_> = given
                .iter()
                .flat_map(Formula::conjuncts)
                .filter(|it| world.formula_is_stable(it, None))
                .collect();
            if let Some(unlock) = &mut copy.unlock {
                scene.localise(world, member, unlock, &[])?;
            }
            for condition in copy
                .steps
                .iter_mut()
                .flat_map(|step| step.conditions_mut())
                .flatten()
            {
                scene.localise(world, member, condition, &given)?;
            }
            scene.pack.quests.push(copy);
        }
        Some(scene)
    }

    pub fn without_bystanders(mut self) -> Self {
        if self.members.len() > 1 {
            silence_bystanders(&mut self.pack, self.focus);
        }
        self
    }

    pub fn world<'s>(&'s self, whole: &World<'s>) -> World<'s> {
        let mut world = World::new(
            &self.pack,
            self.table.get_or_init(|| table::write_bare(&self.pack)),
            whole.rules,
        );
        world.disturbed = self.disturbances.iter().map(|(flag, _)| *flag).collect();
        world
    }

    /// Whether it is all there is to its quests.
    pub fn is_closed(&self) -> bool {
        self.stand_ins.is_empty() && self.disturbances.is_empty()
    }

    fn is_outside(&self, world: &World<'w>, variable: Variable<'w>) -> bool {
        let is_member = |quest: u32| self.members.binary_search(&quest).is_ok();
        match variable {
            // Between the visits of several members, one shared flag cannot stand for the changes.
            Variable::Flag(flag) => {
                self.members.len() > 1
                    && world.writers(flag).iter().any(|it| !is_member(it.quest()))
            }
            _ => variable.quest().is_some_and(|quest| !is_member(quest)),
        }
    }

    /// Rewrites a formula in the scene's terms. `given` hold for as long as it can be read.
    fn localise(
        &mut self,
        world: &World<'w>,
        member: u32,
        formula: &mut Formula<'w>,
        given: &[&Formula<'w>],
    ) -> Option<()> {
        let outside = |scene: &Self, formula: &Formula<'w>| {
            formula.literals().iter().all(|it| {
                it.atom
                    .variables()
                    .iter()
                    .any(|&it| scene.is_outside(world, it))
            })
        };
        if let Some(truth) = given
            .iter()
            .find_map(|fact| sense(fact, formula))
            .filter(|_| outside(self, formula))
        {
            *formula = Formula::fixed(truth);
            return Some(());
        }
        if outside(self, formula) {
            *formula = self.stand_in(world, member, formula)?;
            return Some(());
        }
        match formula {
            Formula::Literal(literal) => {
                for variable in literal.atom.variables_mut() {
                    if let Variable::Flag(flag) = *variable {
                        self.note_disturbances(world, flag);
                    }
                    if let Some(quest) = variable.quest_mut() {
                        *quest = self.members.binary_search(quest).ok()? as u32;
                    }
                }
            }
            Formula::All(parts) | Formula::Any(parts) | Formula::AtLeast(_, parts) => {
                let (far, near): (Vec<_>, Vec<_>) = std::mem::take(parts)
                    .into_iter()
                    .partition(|it| outside(self, it));
                let mut parts = near;
                let join = if matches!(formula, Formula::All(_)) {
                    Formula::All
                } else {
                    Formula::Any
                };
                match <[_; 1]>::try_from(far) {
                    Ok([only]) => parts.push(only),
                    Err(far) => parts.extend((!far.is_empty()).then(|| join(far))),
                }
                parts
                    .iter_mut()
                    .try_for_each(|part| self.localise(world, member, part, given))?;
                *formula = join(parts);
            }
        }
        Some(())
    }

    fn stand_in(
        &mut self,
        world: &World<'w>,
        member: u32,
        formula: &Formula<'w>,
    ) -> Option<Formula<'w>> {
        let mut own = self.stand_ins.iter().filter(|it| it.member == member);
        let (name, truth) = match own.find_map(|it| Some((it.name, sense(&it.formula, formula)?))) {
            Some(known) => known,
            None => {
                for literal in formula.literals() {
                    let variables = literal.atom.variables();
                    self.leaky |= !variables.iter().all(|&it| self.is_outside(world, it));
                    self.restless |= variables
                        .iter()
                        .any(|&it| is_restless(world, it, &literal.atom));
                }
                let name = BLANKS.get(..=self.stand_ins.len())?;
                let rises = !world.formula_is_stable(&formula.negation(), None);
                let falls = !world.formula_is_stable(formula, None);
                self.stand_ins.push(StandIn {
                    name,
                    formula: formula.clone(),
                    member,
                    rises,
                    falls,
                });
                (name, true)
            }
        };
        let atom = Atom::OneOf(Variable::Var(name), vec![true.into()]);
        Some(Formula::Literal(Literal::new(atom, !truth, formula.span())))
    }

    fn note_disturbances(&mut self, world: &World<'w>, flag: &'w str) {
        if self.disturbances.iter().any(|(known, _)| *known == flag) {
            return;
        }
        let outside = world
            .writers(flag)
            .iter()
            .filter(|it| self.members.binary_search(&it.quest()).is_err());
        for writer in outside {
            self.restless |= world.rules.is_rewritten(flag);
            if !self.disturbances.contains(&(flag, writer.value.clone())) {
                self.disturbances.push((flag, writer.value.clone()));
            }
            if !world.writers_differ(flag) {
                break;
            }
        }
    }

    /// Keeps the stand-ins from doing what the outlook rules out.
    pub fn restrict(&mut self, outlook: &Outlook<'_, '_>, whole: &World<'w>) {
        for stand_in in &mut self.stand_ins {
            stand_in.rises &= outlook.may_hold(&stand_in.formula, None);
            stand_in.falls &= outlook.may_hold(&stand_in.formula.negation(), None);
        }
        let may_write = |flag, value: &Value<'_>| {
            whole
                .writers(flag)
                .iter()
                .any(|it| it.value == *value && outlook.may_write(it))
        };
        self.disturbances
            .retain(|(flag, value)| may_write(flag, value));
    }
}

/// Whether `formula` is `known`, or its opposite.
fn sense(known: &Formula<'_>, formula: &Formula<'_>) -> Option<bool> {
    if known.is_like(formula) {
        Some(true)
    } else {
        known.negation().is_like(formula).then_some(false)
    }
}

/// Whether a variable can change without end although no quest is accepted.
fn is_restless(world: &World<'_>, variable: Variable<'_>, atom: &Atom<'_>) -> bool {
    match (variable, atom) {
        (Variable::Step(quest, step), _) => world.step(quest, step).repeat,
        (Variable::Status(quest), Atom::Mark(_, mask)) => {
            world.quest(quest).withdraw && mask & 1 != mask >> 1 & 1
        }
        (Variable::Status(quest), _) => world.quest(quest).withdraw,
        (Variable::Flag(flag), _) => world.rules.game_sets(flag) || world.rules.is_rewritten(flag),
        _ => false,
    }
}

/// The quests that can affect one, in pack order, unless they are more than `most`.
pub fn members(world: &World<'_>, quest: u32, extent: Extent, most: usize) -> Option<Vec<u32>> {
    let (mut members, mut seen, mut next) = (vec![quest], FxHashSet::from_iter([quest]), 0);
    while next < members.len() && members.len() <= most {
        let reader = world.quest(members[next]);
        let mut visit = |literal: &Literal<'_>| {
            world.each_source(literal, true, &mut |source| {
                members.extend(seen.insert(source).then_some(source))
            });
        };
        if extent == Extent::Cone {
            reader.each_literal(&mut visit)
        } else {
            reader.each_step_literal(&mut visit)
        }
        next += 1;
    }
    members.sort_unstable();
    (members.len() <= most).then_some(members)
}

//! What each quest's steps can do on their own, and how that carries over to the whole pack.

use std::rc::Rc;

use oqf::playthrough::Line;

use super::local::Local;
use super::player::{Act, Cue};
use super::scene::Scene;
use super::world::World;
use crate::ir::{Atom, Formula, Literal, Quest, Variable};

/// The findings of a scene, in the terms of the quests that it stands for.
#[derive(Clone)]
pub struct Body<'w> {
    pub local: Rc<Local>,
    pub members: Vec<u32>,
    pub stand_ins: Vec<Formula<'w>>,
    /// The flags and game variables that it reads.
    pub names: Vec<Variable<'w>>,
    /// Their names in the routes, if those were found for another quest of the same shape.
    pub aliases: Option<Rc<[Variable<'w>]>>,
    /// Whatever the routes show is true of the real quest as soon as that can be accepted.
    pub portable: bool,
}

impl<'w> Body<'w> {
    pub fn of_scene(scene: &Scene<'w>, local: Local) -> Self {
        Self {
            local: Rc::new(local),
            members: scene.members.clone(),
            stand_ins: scene
                .stand_ins
                .iter()
                .map(|it| it.formula.clone())
                .collect(),
            names: names_read(&scene.pack.quests[scene.focus as usize]),
            aliases: None,
            portable: false,
        }
    }

    /// Whether it is of a scene in which quests are offered as they really are.
    pub fn is_whole_story(&self) -> bool {
        self.aliases.is_none()
    }

    fn rename(&self, variable: Variable<'_>) -> Option<&'w str> {
        let names = self.aliases.as_deref().unwrap_or(&self.names);
        match self.names[names.iter().position(|name| *name == variable)?] {
            Variable::Flag(name) | Variable::Var(name) => Some(name),
            _ => None,
        }
    }

    pub fn acts(&self, route: u32) -> Option<Vec<Act>> {
        self.local.routes.acts(route).map(|acts| self.renamed(acts))
    }

    fn renamed(&self, mut acts: Vec<Act>) -> Vec<Act> {
        if self
            .aliases
            .as_ref()
            .is_none_or(|aliases| aliases.is_empty())
        {
            return acts;
        }
        let rename = |name: &mut String, kind: fn(&str) -> Variable<'_>| {
            if let Some(own) = self.rename(kind(name)) {
                *name = own.to_owned();
            }
        };
        for act in &mut acts {
            let Act::Line(line) = act else { continue };
            match &mut **line {
                Line::Flag(flag, _) => rename(flag, |it| Variable::Flag(it)),
                Line::Vars(vars) => vars
                    .iter_mut()
                    .for_each(|(var, _)| rename(var, |it| Variable::Var(it))),
                _ => {}
            }
        }
        acts
    }

    /// What holds in the whole pack once the outside has done this.
    pub fn awaited(&self, world: &World<'w>, cue: &Cue) -> Formula<'w> {
        match cue {
            Cue::StandIn(nth, true) => self.stand_ins[*nth].clone(),
            Cue::StandIn(nth, false) => self.stand_ins[*nth].negation(),
            Cue::Flag(flag, value) => {
                let t = &world.t;
                let listed = || {
                    t.find_symbol(oqf::table::SymbolKind::Flag, flag)
                        .map(|row| t.word(t.symbols.name.at(row)))
                };
                let flag = self
                    .rename(Variable::Flag(flag))
                    .or_else(listed)
                    .unwrap_or_default();
                Formula::Literal(Literal::new(
                    Atom::OneOf(Variable::Flag(flag), vec![value.clone()]),
                    false,
                    Default::default(),
                ))
            }
        }
    }

    /// What a doubt takes to be true of the outside.
    pub fn assumed(&self, stand_ins: &[Option<bool>]) -> Vec<Formula<'w>> {
        let known = self.stand_ins.iter().zip(stand_ins);
        known
            .filter_map(|(formula, truth)| {
                Some(if (*truth)? {
                    formula.clone()
                } else {
                    formula.negation()
                })
            })
            .collect()
    }
}

/// The flags and game variables that a quest's steps read.
pub fn names_read<'w>(quest: &Quest<'w>) -> Vec<Variable<'w>> {
    let mut names = Vec::new();
    quest.each_step_literal(&mut |literal| {
        names.extend(
            literal
                .atom
                .variables()
                .iter()
                .filter(|it| matches!(it, Variable::Flag(_) | Variable::Var(_))),
        )
    });
    crate::sort::by(&mut names, Ord::cmp);
    names.dedup();
    names
}

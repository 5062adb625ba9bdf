//! What each quest's steps can do on their own, and how that carries over to the whole pack.

use std::rc::Rc;

use oqf::playthrough::Line;
use rustc_hash::FxHashMap;

use super::claim::{Aim, Claim};
use super::local::{Local, analyse};
use super::player::{Act, Cue};
use super::scene::{Extent, Scene, is_stand_in};
use super::search::Origin;
use super::shape::Shape;
use super::work::Work;
use super::world::{World, holds_at_first};
use crate::ir::{Atom, Formula, Literal, Quest, Variable};

type Aliases<'w> = Rc<[Variable<'w>]>;

/// The findings of a scene, in the terms of the quests that it stands for.
pub struct Body<'w> {
    pub local: Rc<Local>,
    pub members: Vec<u32>,
    stand_ins: Vec<Formula<'w>>,
    /// The flags and game variables that it reads.
    pub names: Vec<Variable<'w>>,
    /// Their names in the routes, if those were found for another quest of the same shape.
    aliases: Option<Aliases<'w>>,
    /// Whatever the routes show is true of the real quest as soon as that can be accepted.
    pub portable: bool,
}

impl<'w> Body<'w> {
    pub fn of_scene(scene: &Scene<'w>, local: Local) -> Self {
        let mut names = Vec::new();
        scene.pack.quests[scene.focus as usize].each_step_literal(&mut |literal| {
            names.extend(
                literal
                    .atom
                    .variables()
                    .iter()
                    .filter(|it| matches!(it, Variable::Flag(_) | Variable::Var(_))),
            );
        });
        names.sort_unstable();
        names.dedup();
        Self::new(
            Rc::new(local),
            scene.members.clone(),
            Some(scene),
            names,
            None,
        )
    }

    fn new(
        local: Rc<Local>,
        members: Vec<u32>,
        scene: Option<&Scene<'w>>,
        names: Vec<Variable<'w>>,
        aliases: Option<Aliases<'w>>,
    ) -> Self {
        let stand_ins = scene.map_or(Vec::new(), |it| {
            it.stand_ins.iter().map(|it| it.formula.clone()).collect()
        });
        Self {
            local,
            members,
            stand_ins,
            names,
            aliases,
            portable: false,
        }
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
            match act {
                Act::Line(Line::Flag(flag, _)) => rename(flag, |it| Variable::Flag(it)),
                Act::Line(Line::Vars(vars)) => vars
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

/// The searches done so far, by shape.
#[derive(Default)]
pub struct Bodies<'w> {
    by_shape: FxHashMap<Vec<u8>, (Rc<Local>, Aliases<'w>)>,
}

/// What is asked of a body.
#[derive(Clone, Copy)]
pub struct Request<'r> {
    pub quest: u32,
    pub watched: &'r [u32],
    pub may_loop: bool,
    pub without_vars: bool,
}

impl<'w> Bodies<'w> {
    /// There is none if a comparison ties the quest's own state to another's.
    pub fn analyse(
        &mut self,
        world: &World<'w>,
        request: Request<'_>,
        work: &mut Work,
    ) -> Option<Body<'w>> {
        let Request {
            quest: index,
            watched,
            may_loop,
            without_vars,
        } = request;
        let new_scene = || Scene::new(world, index, Extent::Body, without_vars);
        // Most quests are their own scene, and need not be copied to tell their shape.
        let mut scene = if stands_alone(world, index) && !without_vars {
            None
        } else {
            Some(new_scene()?)
        };
        let quest = scene
            .as_ref()
            .map_or(world.quest(index), |scene| &scene.pack.quests[0]);
        let repeats = scene.is_some() && quest.repeat;
        let limited = is_limited(world, quest);
        let is_closed = scene.as_ref().is_none_or(Scene::is_closed)
            && !repeats
            && !limited
            && quest.params.is_empty();
        let shape = Shape::of(quest)
            .filter(|_| !repeats && !limited)
            .map(|shape| with_surroundings(shape, world, scene.as_ref(), request));
        let known = shape
            .as_ref()
            .and_then(|shape| self.by_shape.get(&shape.key));
        let mut body = match (known, shape) {
            (Some((local, aliases)), Some(shape)) => Body::new(
                local.clone(),
                vec![index],
                scene.as_ref(),
                shape.names,
                Some(aliases.clone()),
            ),
            (_, shape) => {
                let scene = scene.take().or_else(new_scene)?;
                let wanted = |claim| match claim {
                    Claim::Reaches(_) => true,
                    Claim::Loses(Aim::Success) | Claim::ReachesWithoutVars(_) => false,
                    Claim::Loops => may_loop && !without_vars,
                    _ => !without_vars,
                };
                let body = Body::of_scene(&scene, analyse(world, &scene, watched, &wanted, work));
                if let Some(shape) = shape {
                    self.by_shape
                        .insert(shape.key, (body.local.clone(), shape.names.into()));
                }
                body
            }
        };
        // Getting ready for a route takes inputs, and any input may cost a quest an offer that it can lose.
        let needs_preparing = body.local.reads_calendar || !body.names.is_empty();
        body.portable = is_closed
            && matches!(body.local.origin, Origin::Every(_))
            && !(world.quest(index).withdraw && needs_preparing);
        Some(body)
    }
}

/// Whether the quest's steps read nothing that another quest, or an earlier run, can change.
fn stands_alone(world: &World<'_>, index: u32) -> bool {
    let (quest, mut alone) = (world.quest(index), true);
    quest.each_step_literal(&mut |literal| {
        for variable in literal.atom.variables() {
            alone &= match *variable {
                Variable::Step(of, _)
                | Variable::Count(of, _)
                | Variable::Param(of, _)
                | Variable::Status(of) => of == index,
                Variable::Var(_) | Variable::Time(_) => true,
                Variable::Flag(flag) => {
                    world.rules.game_sets(flag)
                        && !world.rules.once.limits_flag(flag)
                        && world.writers(flag).iter().all(|it| it.quest() == index)
                }
                _ => false,
            };
        }
    });
    alone
}

fn is_limited(world: &World<'_>, quest: &Quest<'_>) -> bool {
    if world.rules.once.is_empty() {
        return false;
    }
    let mut limited = quest.steps.iter().any(|step| {
        step.objectives()
            .into_iter()
            .flatten()
            .any(|it| world.rules.once.may_limit(quest, step, it))
    });
    quest.each_step_literal(&mut |literal| {
        limited |= literal
            .atom
            .variables()
            .iter()
            .any(|it| matches!(it, Variable::Flag(flag) if world.rules.once.limits_flag(flag)));
    });
    limited
}

/// Adds to a shape what a scene takes from outside its quest.
fn with_surroundings<'w>(
    mut shape: Shape<'w>,
    world: &World<'w>,
    scene: Option<&Scene<'w>>,
    request: Request<'_>,
) -> Shape<'w> {
    shape
        .key
        .push(u8::from(request.may_loop) | u8::from(request.without_vars) << 1);
    shape.number(request.watched.len() as u64);
    request
        .watched
        .iter()
        .for_each(|&step| shape.number(step.into()));
    for name in &shape.names {
        shape.key.push(match *name {
            Variable::Flag(flag) => {
                u8::from(world.rules.game_sets(flag))
                    | u8::from(world.rules.is_rewritten(flag)) << 1
            }
            Variable::Var(var) => u8::from(is_stand_in(var)),
            _ => 0,
        });
    }
    if let Some(scene) = scene.filter(|scene| !scene.is_closed()) {
        shape
            .key
            .push(u8::from(scene.restless) | u8::from(scene.leaky) << 1);
        for stand_in in &scene.stand_ins {
            shape.variable(Variable::Var(stand_in.name));
            let at_first = stand_in
                .formula
                .holds(&mut |literal| holds_at_first(literal));
            shape.key.push(
                u8::from(stand_in.rises) | u8::from(stand_in.falls) << 1 | u8::from(at_first) << 2,
            );
        }
        for (flag, value) in &scene.disturbances {
            shape.variable(Variable::Flag(flag));
            shape.value(value);
        }
    }
    shape
}

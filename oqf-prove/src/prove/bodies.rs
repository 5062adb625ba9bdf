//! Searching each quest's steps on their own, once for all the quests of one shape.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::body::{Body, names_read};
use super::claim::{Aim, Claim};
use super::local::{Local, analyse};
use super::scene::{Extent, Scene, is_stand_in};
use super::search::Origin;
use super::shape::Shape;
use super::work::Work;
use super::world::{World, holds_at_first};
use crate::ir::{Formula, Quest, Variable};
use crate::parallel;

/// What is asked of a body.
#[derive(Clone, Copy)]
pub struct Request<'r> {
    pub quest: u32,
    pub watched: &'r [u32],
    pub may_loop: bool,
    pub without_vars: bool,
    /// See [`Local::is_unweighed`].
    pub may_defer: bool,
    pub budget: u64,
}

/// A body, but for what its search finds.
struct Draft<'w> {
    search: usize,
    stand_ins: Vec<Formula<'w>>,
    names: Vec<Variable<'w>>,
    is_closed: bool,
}

/// The searches that are needed, each as the first request for it.
#[derive(Default)]
struct Searches<'r, 'w> {
    requests: Vec<Request<'r>>,
    names: Vec<Rc<[Variable<'w>]>>,
    by_shape: FxHashMap<Vec<u8>, usize>,
}

/// Gives each request its body, and the work that its search took. There is none if a comparison
/// ties the quest's own state to another's. `progress` is told the number of the quest at hand.
pub fn search<'w>(
    world: &World<'w>,
    requests: &[Request<'_>],
    progress: &mut dyn FnMut(usize),
) -> Vec<Option<(Rc<Body<'w>>, u64)>> {
    let mut searches = Searches::default();
    let drafts: Vec<_> = requests
        .iter()
        .map(|&request| searches.draft(world, request))
        .collect();
    let needed = &searches.requests;
    let found = parallel::map(needed, |&request| run(world, request), &mut |at| {
        progress(needed[at].quest as usize)
    });
    let found: Vec<_> = found
        .into_iter()
        .map(|(local, cost)| (Rc::new(local), cost))
        .collect();
    let finish = |(request, draft): (&Request<'_>, Option<Draft<'w>>)| {
        let Draft {
            search,
            stand_ins,
            names,
            is_closed,
        } = draft?;
        let (local, cost) = found[search].clone();
        // Getting ready for a route takes inputs, and any input may cost a quest an offer that it can lose.
        let needs_preparing = local.reads_calendar || !names.is_empty();
        let portable = is_closed
            && matches!(local.origin, Origin::Every(_))
            && !(world.quest(request.quest).withdraw && needs_preparing);
        let (members, aliases) = (vec![request.quest], Some(searches.names[search].clone()));
        Some((
            Rc::new(Body {
                local,
                members,
                stand_ins,
                names,
                aliases,
                portable,
            }),
            cost,
        ))
    };
    requests.iter().zip(drafts).map(finish).collect()
}

fn scene_for<'w>(world: &World<'w>, request: Request<'_>) -> Option<Scene<'w>> {
    Scene::new(world, request.quest, Extent::Body, request.without_vars)
}

fn run(world: &World<'_>, request: Request<'_>) -> (Local, u64) {
    let scene = scene_for(world, request).expect("its draft had a scene, or needed none");
    let wanted = |claim| match claim {
        Claim::Reaches(_) => true,
        _ if request.without_vars => false,
        Claim::Loses(Aim::Success) | Claim::ReachesWithoutVars(_) => false,
        Claim::Loses(Aim::End) => world.quest(request.quest).expire.is_none(),
        Claim::Loops => request.may_loop,
        _ => true,
    };
    let mut work = Work::new(request.budget);
    let mut local = analyse(
        world,
        &scene,
        request.watched,
        &wanted,
        request.may_defer,
        &mut work,
    );
    local.routes.fit();
    local.stops.shrink_to_fit();
    (local, request.budget - work.left())
}

impl<'r, 'w> Searches<'r, 'w> {
    fn draft(&mut self, world: &World<'w>, request: Request<'r>) -> Option<Draft<'w>> {
        // Most quests are their own scene, and need not be copied to tell their shape.
        let scene = match stands_alone(world, request.quest) && !request.without_vars {
            true => None,
            false => Some(scene_for(world, request)?),
        };
        let quest = scene
            .as_ref()
            .map_or(world.quest(request.quest), |scene| &scene.pack.quests[0]);
        let carries_over = (scene.is_some() && quest.repeat) || is_limited(world, quest);
        let is_closed =
            scene.as_ref().is_none_or(Scene::is_closed) && !carries_over && quest.params.is_empty();
        let next = self.requests.len();
        let (search, names) = match Shape::of(quest).filter(|_| !carries_over) {
            Some(shape) => {
                let shape = with_surroundings(shape, world, scene.as_ref(), request);
                (*self.by_shape.entry(shape.key).or_insert(next), shape.names)
            }
            None => (next, names_read(quest)),
        };
        if search == next {
            self.requests.push(request);
            self.names.push(names.as_slice().into());
        }
        let stand_ins = scene.into_iter().flat_map(|scene| scene.stand_ins);
        Some(Draft {
            search,
            stand_ins: stand_ins.map(|it| it.formula).collect(),
            names,
            is_closed,
        })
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

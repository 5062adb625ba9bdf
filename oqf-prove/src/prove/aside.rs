//! Trying a route in a pack of its quest alone, taken from a game of the whole pack.
//!
//! A copy of the whole game costs as much as the pack is large. This does as well for as long as
//! nothing that the quest reads or hears can change without it.

use std::rc::Rc;

use oqf::{ObjectiveKind, QuestStatus};

use super::body::Body;
use super::campaign::{Campaign, Observer, Run, Sweep, Task};
use super::claim::Claim;
use super::player::{Act, Player};
use super::scene::{Extent, Scene};
use super::world::World;
use crate::ir::Variable;

/// The quest's scene, if its next run in this game is the same there as in the whole pack.
pub fn scene<'w>(world: &World<'w>, game: &Player, quest: u32) -> Option<Scene<'w>> {
    let (source, state) = (world.quest(quest), &game.engine.state);
    let status = |quest| state.status(&world.t, quest);
    let is_at_hand = match source.unlock {
        Some(_) => status(quest) == QuestStatus::Offered && !source.withdraw,
        None => matches!(status(quest), QuestStatus::Unseen | QuestStatus::Offered),
    };
    let mut is_still = is_at_hand && state.records[quest as usize].runs == 0;
    let any_is_open = game.engine.open.next(0, world.t.quests.len()).is_some();
    for step in &source.steps {
        // An open quest may send an event as a reward.
        for objective in step.objectives().into_iter().flatten() {
            is_still &= !(any_is_open && objective.kind == ObjectiveKind::Event);
        }
        step.each_literal(&mut |literal| {
            let variables = literal.atom.variables();
            is_still &= !variables.iter().any(|it| matches!(it, Variable::Streak(_)));
            let reads_status = variables.iter().any(|it| matches!(it, Variable::Status(_)));
            world.each_source(literal, any_is_open, &mut |other| {
                is_still &= other == quest
                    || match status(other) {
                        _ if world.quest(other).repeat => false,
                        QuestStatus::Open => false,
                        QuestStatus::Closed => true,
                        _ => !reads_status,
                    };
            });
        });
    }
    is_still
        .then(|| Scene::new(world, quest, Extent::Body, false))?
        .filter(|scene| !scene.leaky)
}

struct Sightings(Vec<Claim>);

impl Observer<'_> for Sightings {
    fn saw(&mut self, _: u32, claim: Claim) {
        // The scene's quest can always be offered.
        if !matches!(claim, Claim::Offered | Claim::Opens) {
            self.0.push(claim);
        }
    }
}

/// What one run of the route shows of its quest, and whether it did without game variables.
pub fn play<'w>(
    world: &World<'w>,
    scene: &Scene<'w>,
    game: &Player,
    run: &Run<'w>,
) -> Option<(Vec<Claim>, bool)> {
    let acts = run.body.acts(run.route)?;
    if acts
        .iter()
        .filter(|it| matches!(it, Act::Accept(_)))
        .count()
        != 1
    {
        return None;
    }
    let own = scene.world(world);
    let (campaign, mut seen) = (Campaign::bare(&own), Sightings(Vec::new()));
    let body = Rc::new(Body {
        members: vec![0],
        ..Body::clone(&run.body)
    });
    let mut sweep = Sweep::new(&campaign, scene.resume(&own, world, game), &mut seen);
    sweep.play_alone(&Task::new(0), Run::once(&body, run.route));
    let (is_broken, without_vars) = (sweep.is_broken(), sweep.without_vars);
    (!is_broken).then_some((seen.0, without_vars))
}

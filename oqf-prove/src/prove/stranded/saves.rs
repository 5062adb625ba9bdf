//! The states that a few quests of the old pack can be saved in, and the plays that lead there.

use std::rc::Rc;

use oqf::playthrough::Line;
use rustc_hash::FxHashMap;

use crate::ir::Variable;
use crate::prove::body::Body;
use crate::prove::campaign::{Goal, Planner, Run};

use crate::prove::Proofs;
use crate::prove::local::Local;
use crate::prove::player::Player;
use crate::prove::scene::Scene;
use crate::prove::search::{Search, Stage};
use crate::prove::wider::play_scripted;
use crate::prove::work::Work;
use crate::prove::world::World;

pub struct Saves<'w> {
    /// Those that need the fewest inputs first.
    pub runs: Vec<Run<'w>>,
    /// Whether the search covered every state.
    pub complete: bool,
}

/// Finds the states of a scene that are `suspect`, telling apart even those that play alike.
pub fn search<'w>(
    whole: &World<'w>,
    scene: &Scene<'w>,
    pinned: Vec<Variable<'w>>,
    work: &mut Work,
    mut suspect: impl FnMut(&World<'_>, &Player) -> bool,
) -> Saves<'w> {
    let own = scene.world(whole);
    let stage = Stage::new(scene, &own, pinned, true);
    let mut local = Local::blank(own.quest(scene.focus));
    local.note_calendar(&stage);
    let (mut search, mut nodes) = (
        Search::new(stage, scene.start(&own), Vec::new()),
        Vec::new(),
    );
    search.run(work, &mut |position, node, _| {
        nodes.extend(suspect(&own, &position.player).then_some(node));
    });
    let mut copied = FxHashMap::default();
    let entries = nodes
        .iter()
        .filter_map(|&node| search.graph.nodes[node as usize].trail);
    let mut entries: Vec<u32> = entries.collect();
    entries.sort_by_cached_key(|&entry| search.trail.length(entry));
    let routes: Vec<u32> = entries
        .into_iter()
        .map(|entry| {
            local
                .routes
                .keep(&search.stage, &search.trail, entry, &mut copied)
        })
        .collect();

    let body = Rc::new(Body::of_scene(scene, local));
    Saves {
        runs: routes
            .into_iter()
            .map(|route| Run::once(&body, route))
            .collect(),
        complete: search.is_complete(),
    }
}

/// A route as a play of the whole pack, after all that it waits for.
pub fn spell<'w>(old: &Proofs<'_, '_, 'w>, run: &Run<'w>) -> Option<Vec<Line>> {
    let cx = old.prover.cx;
    let mut planner = Planner::new(&cx.campaign, &old.prover.outlook, &[]);
    let mut awaits = run.body.local.routes.awaits(run.route);
    if !awaits.all(|cue| planner.add(Goal::Holds(run.body.awaited(cx.world, cue)))) {
        return None;
    }
    let plan = Some(planner.plan).filter(|plan| !plan.loose.is_empty());
    Some(old.speller.record(true, |sweep| {
        play_scripted(sweep, plan.as_ref(), run);
        Some(())
    }))
}

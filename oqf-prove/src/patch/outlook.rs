//! Whether one real game can still get something.

use super::goals::Want;
use crate::decide::{Facts, planner};
use crate::find::{Aim, Stage};
use crate::refute::relaxation::Relaxation;
use crate::refute::search::{self, Moment, Wanted};
use crate::semantics::*;
use crate::slice::{self, Origin, Surroundings};
use crate::work::Work;

/// It knows only what the game's own state shows, since a loaded game may be where no new game can get.
struct Position<'o, 'p>(&'o Stage<'p>);

impl Surroundings for Position<'_, '_> {
    fn constant(&self, test: Test) -> Option<bool> {
        let (system, value) = (&self.0.model.system, self.0.value(test.var));
        [false, true]
            .into_iter()
            .find(|&it| system.is_dead(if it { test.negated() } else { test }, value))
    }

    fn value(&self, var: Var) -> Option<i64> {
        Some(self.0.value(var))
    }
}

/// Whether to let the planner try before anything is ruled out, which is quicker where it succeeds.
#[derive(Clone, Copy, PartialEq)]
pub enum First {
    Play,
    Refute,
}

/// Says yes once the engine has played it, and no if a slice rules it out. The stage must have seen none
/// of the events, and is left where it was. The first slice is of `quest`.
pub fn can_get<'p>(
    facts: &Facts<'p>,
    stage: &mut Stage<'p>,
    want: &Want,
    quest: u32,
    first: First,
    work: &mut Work,
) -> Option<bool> {
    let (model, depth, guard) = (stage.model, stage.depth(), want.guard());
    let plays = |stage: &mut Stage<'p>, script: Option<Script>| {
        let mut planner = planner(stage, facts);
        let has = |stage: &Stage<'p>| {
            !stage.circles && stage.holds(&guard)
                || want.events.iter().any(|&it| stage.seen(it).is_some())
        };
        let mut aims = [Aim::Holds(&guard)]
            .into_iter()
            .chain(want.events.iter().map(|&it| Aim::Event(it)));
        let is_met = has(planner.stage)
            || match script {
                Some(script) => script.acts.iter().any(|act| {
                    planner.act(act, usize::MAX);
                    has(planner.stage)
                }),
                None => aims.any(|aim| planner.pursue(aim, usize::MAX)),
            };
        stage.back_to(depth);
        is_met
    };
    if first == First::Play && plays(stage, None) {
        return Some(true);
    }
    let quests = &mut vec![quest];
    for round in 0.. {
        let mut slice = slice::cut(model, quests, &want.query(model), &Position(stage));
        let system = Indexed::new(std::mem::take(&mut slice.system));
        if !work.spend(1 + system.transitions.len() / 8) {
            break;
        }
        let (relaxation, query) = (Relaxation::of(&system, &[], true), &slice.query);
        if !query
            .holds
            .as_ref()
            .is_some_and(|it| relaxation.may_hold(&system, it))
            && !query.fires.iter().any(|&id| relaxation.can_fire(id))
        {
            return Some(false);
        }
        let left = |(var, origin): (Var, &Origin)| match *origin {
            Origin::Var { var: timer, .. }
                if matches!(system.variable(var).kind, Kind::Timer(_)) =>
            {
                Some((var, stage.time_left(timer)?))
            }
            _ => None,
        };
        let moment = Moment {
            now: stage.engine().state.now.at,
            left: (0..).zip(&slice.origins).filter_map(left).collect(),
        };
        let (whole, mut share) = (work.left(), work.share(work.left() / 4));
        let reached = search::reach(
            &facts.search(&system, &slice, Some(&moment)),
            Wanted::Any,
            &mut share,
        );
        work.spend((whole / 4 - share.left()) as usize);
        if reached.found.is_empty() && reached.stop.is_none() && slice.gap.is_none() {
            return Some(false);
        }
        if reached
            .found
            .iter()
            .any(|it| plays(stage, Some(slice.lift(&it.1))))
        {
            return Some(true);
        }
        if !facts.widen(quests, slice.outside(), round) {
            break;
        }
    }
    None
}

/// What a whole pack may still do, from the game that the stage is at.
pub fn relaxation(stage: &Stage<'_>) -> (Indexed, Relaxation) {
    let mut system = System::clone(&stage.model.system);
    (0..)
        .zip(&mut system.variables)
        .for_each(|(var, it)| it.initial = stage.value(var));
    let system = Indexed::new(system);
    let relaxation = Relaxation::of(&system, &[], true);
    (system, relaxation)
}

//! Whether a changed quest that reads no other can still do, from every save, all that it could.

use rustc_hash::FxHashSet;

use super::changes::Changes;
use super::counts::{Overtaken, privacy};
use super::sameness::Versions;
use super::{onward, trial};
use crate::ir::{Atom, Quest, Step, Variable};
use crate::prove::body::names_read;
use crate::prove::claim::Claim;
use crate::prove::player::Player;
use crate::prove::readers::Readers;
use crate::prove::scene::{Extent, Scene};
use crate::prove::search::{Search, Stage};
use crate::prove::stride::Strider;
use crate::prove::stuck::{Judge, blank_sheets};
use crate::prove::work::Work;
use crate::prove::world::*;

/// What a quest is shown to keep, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kept {
    Unknown,
    /// Its endings and its changed steps, in the saves in which it is not open.
    UnlessOpen,
    /// Its endings in every save, which is all that other quests need.
    Endings,
    Always,
}

/// All that the conditions of the old pack read.
pub type Awaited<'w> = FxHashSet<Variable<'w>>;

/// The quest must be orderly.
pub fn of(changes: &Changes<'_, '_>, quest: u32, awaited: &Awaited<'_>, budget: u64) -> Kept {
    // The search of one quest has no save in which another has set its flags.
    let is_own = |flag: &str| {
        let mut writers = changes.old.writers(flag).iter();
        writers.all(|it| Some(it.quest()) == changes.former[quest as usize])
    };
    let mut flags = names_read(changes.new.quest(quest))
        .into_iter()
        .filter_map(|it| match it {
            Variable::Flag(flag) if !changes.new.rules.game_sets(flag) => Some(flag),
            _ => None,
        });
    match changes
        .versions(quest)
        .filter(Versions::differ_only_in_steps)
    {
        Some(versions) if asks_no_less(&versions) => Kept::Always,
        Some(_) if flags.all(is_own) => {
            try_saves(changes, quest, awaited, budget).unwrap_or(Kept::Unknown)
        }
        _ => Kept::Unknown,
    }
}

/// Whether it has one ending, and no step that is done is ever in the way of another.
pub fn goes_straight(quest: &Quest<'_>) -> bool {
    let mut only_waits = true;
    quest.each_step_literal(&mut |literal| {
        only_waits &= match &literal.atom {
            Atom::Mark(_, mask) => *mask == DONE,
            atom => atom
                .variables()
                .iter()
                .all(|it| matches!(it, Variable::Var(_))),
        }
    });
    only_waits
        && quest.outcomes.len() == 1
        && quest.steps.iter().all(|it| !it.can_fail() && !it.repeat)
}

/// The old and the new step that end a quest which goes straight in both versions. Unless loading
/// finishes that step, a save has only got further than a new game, and can do all that one can.
fn straight_ending(changes: &Changes<'_, '_>, index: u32) -> Option<(u32, u32)> {
    let ending = |quest: &Quest<'_>| {
        let step = quest.outcomes.first()?.step?;
        let only_counts = target(&quest.steps[step as usize]).is_some();
        (only_counts && goes_straight(quest)).then_some(step)
    };
    let quest = changes.versions(index)?;
    let (was, step) = ending(quest.old).zip(ending(quest.new))?;
    (changes.former_step(index, step) == Some(was)).then_some((was, step))
}

/// The count at which a step finishes, if it waits for nothing else.
fn target(step: &Step<'_>) -> Option<u32> {
    step.objective
        .filter(|_| step.complete.is_none())?
        .target
        .given()
}

/// Whether a save that is waiting for the old step's objective is short of the new one's too.
fn is_no_sooner(old: &Step<'_>, new: &Step<'_>) -> bool {
    target(old)
        .zip(target(new))
        .is_some_and(|(old, new)| old <= new)
}

/// Whether the only change is to objectives that count for one step alone, and that no save meets
/// any sooner. Such a step finishes when the game likes, as it did.
fn asks_no_less(quest: &Versions<'_, '_>) -> bool {
    let (was_private, is_private) = (privacy(quest.old), privacy(quest.new));
    quest.differ_only_in_objectives()
        && quest.steps().all(|(was, step)| {
            was.fail_objective == step.fail_objective
                && match (&was.objective, &step.objective) {
                    (Some(old), Some(new)) if old != new => {
                        is_no_sooner(was, step) && was_private(old) && is_private(new)
                    }
                    (old, new) => old == new,
                }
        })
}

/// Searches the old steps on their own, and loads each of their states into the new ones.
fn try_saves(
    changes: &Changes<'_, '_>,
    quest: u32,
    awaited: &Awaited<'_>,
    budget: u64,
) -> Option<Kept> {
    let body =
        |world, quest| Scene::new(world, quest, Extent::Body, false).filter(Scene::is_closed);
    let former = changes.former[quest as usize]?;
    let (before, after) = (body(changes.old, former)?, body(changes.new, quest)?);
    let (old, new) = (&before.world(changes.old), &after.world(changes.new));
    let mut endings = Vec::new();
    for was in &old.quest(0).outcomes {
        let mut outcomes = new.quest(0).outcomes.iter();
        endings
            .push(outcomes.position(|it| (it.name, it.failed) == (was.name, was.failed))? as u32);
    }
    let (readers, sheets) = ([old, new].map(Readers::of), [old, new].map(blank_sheets));
    let old_judge = Judge::new(old, &readers[0], &sheets[0], 0);
    let new_judge = Judge::new(new, &readers[1], &sheets[1], 0);
    // Where there is another way to end, a failure that nothing waits for is no loss.
    let is_wanted = |&was: &u32| {
        let mut rewards = old.quest(0).rewards.iter();
        !old.quest(0).outcomes[was as usize].failed
            || awaited.contains(&Variable::Reached(former, was))
            || rewards.any(|it| it.outcome == Some(was) && it.sets().is_some())
    };
    let trials = &mut Work::new(budget);
    let mut keeps = |save: &Player| {
        let game = trial::load(old, new, save, &[])?;
        // The old outlook may allow too much, and only what is played counts for the new.
        let (had, has) = (old_judge.outlook(save), new_judge.outlook(&game));
        let skips = |&(step, was): &(u32, Option<u32>)| {
            was.is_some_and(|was| had.allows(0, Claim::Completes(was)))
                && game.mark(new, Variable::Step(0, step)) != DONE
                && !has.allows(0, Claim::Completes(step))
        };
        let mut owed: Vec<u32> = (0..endings.len() as u32)
            .filter(|&was| had.allows(0, Claim::Reaches(was)))
            .collect();
        if owed.iter().any(is_wanted) {
            owed.retain(is_wanted);
        }
        let owed = owed.iter().map(|&was| endings[was as usize]).collect();
        let skips = changes.steps(quest).iter().any(skips);
        let ends = trials.spend(Search::cost_of_move(new))
            && reaches_each(&after, new, game, owed, trials);
        ends.then_some(if skips { Kept::Endings } else { Kept::Always })
    };
    keeps(&before.start(old)).filter(|&it| it == Kept::Always)?;
    let ending = straight_ending(changes, quest);
    if ending.is_some_and(|(was, step)| is_no_sooner(old.step(0, was), new.step(0, step))) {
        return Some(Kept::Always);
    }
    let Some(overtaken) = Overtaken::of(changes, quest) else {
        return Some(Kept::UnlessOpen);
    };
    let stage = Stage::new(&before, old, pinned(changes, quest), true);
    let mut search = Search::new(stage, before.start(old), Vec::new());
    let mut saves = Vec::new();
    search.run(&mut Work::new(budget / 4), &mut |position, _, _| {
        let mark = |variable| position.player.mark(old, variable);
        let is_at_risk = mark(Variable::Status(0)) == OPEN
            && ending.is_none_or(|(was, _)| mark(Variable::Step(0, was)) == ACTIVE);
        saves.extend(is_at_risk.then(|| position.player.clone()));
    });
    let mut kept = Kept::Always;
    let mut passes = |save: &Player| keeps(save).map(|it| kept = kept.min(it)).is_some();
    let all_pass = search.is_complete()
        && saves
            .iter()
            .all(|it| overtaken.all_pass(old, it, &mut passes));
    Some(if all_pass { kept } else { Kept::UnlessOpen })
}

/// The old steps that the change has to do with.
fn pinned<'w>(changes: &Changes<'_, '_>, quest: u32) -> Vec<Variable<'w>> {
    let mut steps = Vec::new();
    for &(step, _) in changes.steps(quest) {
        steps.push(step);
        changes.new.step(quest, step).each_literal(&mut |literal| {
            for variable in literal.atom.variables() {
                if let Variable::Step(_, read) = *variable {
                    steps.push(read);
                }
            }
        });
    }
    let formers = steps
        .into_iter()
        .filter_map(|it| changes.former_step(quest, it));
    formers.map(|it| Variable::Step(0, it)).collect()
}

/// Whether each of the endings is reached by some play from this game.
fn reaches_each(
    scene: &Scene<'_>,
    world: &World<'_>,
    mut game: Player,
    mut endings: Vec<u32>,
    work: &mut Work,
) -> bool {
    let has_reached = |game: &Player, it| game.mark(world, Variable::Reached(0, it)) == REACHED;
    if onward::take_up(world, 0, &mut game).is_none() {
        return false;
    }
    // Playing the steps as they come mostly does it, for far less than a search.
    let (mut strider, mut ahead) = (Strider::new(world, 0, &[]), game.clone());
    let look = &mut |_: &mut Player, _, result: Result<(), _>| result.is_ok();
    if strider.stride(&mut ahead, work, look).is_some() {
        endings.retain(|&ending| {
            let (mut end, step) = (ahead.clone(), world.quest(0).outcomes[ending as usize].step);
            let played = step.and_then(|step| strider.push(step, false, &mut end, work, look));
            !(work.spend(Search::cost_of_move(world))
                && played.is_some()
                && has_reached(&end, ending))
        });
    }
    if endings.is_empty() {
        return true;
    }
    game.engine.notices.clear();
    let mut search = Search::new(
        Stage::new(scene, world, Vec::new(), false),
        game,
        Vec::new(),
    );
    while !endings.is_empty() && search.step(work, &mut |_, _, _| {}) {
        endings.retain(|&it| !matches!(search.found.get(&Claim::Reaches(it)), Some(Some(_))));
    }
    endings.is_empty()
}

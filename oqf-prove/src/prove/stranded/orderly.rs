//! Campaigns in which quests only wait for each other's endings.
//!
//! There an offer never goes away for good, so the quests can be played one at a time, and all that
//! one of them can do to another is to end, or not. A save then loses nothing as long as each
//! changed quest keeps the endings that it had, which that quest's steps alone can show.

use rustc_hash::FxHashMap;

use super::changes::Changes;
use super::counts::objectives;
use super::keeps::{self, Awaited, Kept, goes_straight};
use crate::ir::{Atom, Formula, Literal, Variable};
use crate::parallel;
use crate::prove::triggers::{is_loose, may_overlap};
use crate::prove::world::*;

/// By the id of a quest: the ids of those around it whose own states need not be searched.
pub type Bystanders = FxHashMap<String, Vec<String>>;

/// Leaves out the quests that only such changes can affect.
pub fn clear(changes: &Changes<'_, '_>, quests: &mut Vec<u32>, budget: u64) -> Bystanders {
    let mut bystanders = Bystanders::default();
    if quests.is_empty() {
        return bystanders;
    }
    let (old, new) = (changes.old, changes.new);
    let former = |quest: u32| changes.former[quest as usize];
    let is_orderly =
        |quest| is_orderly(new, quest) && former(quest).is_some_and(|it| is_orderly(old, it));
    // The cheap test comes first, so that no quest is searched in vain.
    let are_orderly = changes.pass_with_sources(quests, is_orderly);
    let hopeful = quests.iter().filter(|&&it| are_orderly[it as usize]);
    let hopeful: Vec<u32> = hopeful.copied().collect();
    let matters = changes.pass_with_sources(&hopeful, |_| true);
    let mut awaited = Awaited::default();
    for quest in &old.pack.quests {
        quest.each_literal(&mut |it| awaited.extend(it.atom.variables()));
    }
    let every: Vec<u32> = new.quests().collect();
    let kept_of = |&quest: &u32| match matters[quest as usize] && changes.changed[quest as usize] {
        true => keeps::of(changes, quest, &awaited, budget),
        false => Kept::Always,
    };
    let kept = parallel::map(&every, kept_of, &mut |_| {});
    let may_be_clear = changes.pass_with_sources(&hopeful, |it| kept[it as usize] != Kept::Unknown);
    // The saves that are tried for a quest leave open only the quests around it. What a save loses
    // in one further back is told of that one.
    quests.retain(|&quest| {
        if !may_be_clear[quest as usize] {
            return true;
        }
        let members = changes.around(quest, &[]).0;
        let keeps = |&member: &u32| {
            changes
                .heir(member)
                .is_some_and(|it| kept[it as usize] >= Kept::Endings)
        };
        if !members.iter().all(keeps) {
            return true;
        }
        let is_safe = |&member: &u32| {
            !members
                .iter()
                .any(|&other| may_clash(changes, [member, other], &members))
        };
        let safe: Vec<u32> = members.iter().copied().filter(is_safe).collect();
        let remains = safe.len() < members.len() || kept[quest as usize] != Kept::Always;
        if remains {
            let ids = safe.iter().map(|&it| old.quest(it).id().to_owned());
            bystanders.insert(new.quest(quest).id().to_owned(), ids.collect());
        }
        remains
    });
    bystanders
}

fn is_orderly(world: &World<'_>, index: u32) -> bool {
    let quest = world.quest(index);
    let is_free = |variable: &Variable<'_>| match *variable {
        Variable::Flag(flag) => world.rules.game_rules(flag),
        variable => matches!(variable, Variable::Var(_)),
    };
    let waits_for_ending = |literal: &Literal<'_>| match literal.atom {
        Atom::Mark(Variable::Reached(..), mask) => mask == REACHED,
        Atom::Mark(Variable::Status(_), mask) => mask == CLOSED,
        _ => world.pack_flag(literal).is_some_and(|flag| {
            let mut writers = world.writers(flag).iter();
            writers.all(|it| matches!(it.by, Variable::Reached(..)))
                && world.is_stable(literal, None)
        }),
    };
    let mut fits = !quest.repeat && quest.expire.is_none() && quest.params.is_empty();
    if let Some(unlock) = &quest.unlock {
        unlock.each_literal(&mut |it| {
            fits &= waits_for_ending(it) || it.atom.variables().iter().all(is_free)
        });
    }
    for (row, step) in world.t.quests.steps.range(index).zip(&quest.steps) {
        // All quests share the game's variables, so no ending may depend on them.
        let sets_flag = |&it: &u32| quest.rewards[it as usize].sets().is_some();
        let is_aside = step.outcome.is_none()
            && !step.grants.iter().any(sets_flag)
            && world.t.steps.dependents.range(row).is_empty();
        step.each_literal(&mut |literal| {
            fits &= literal.atom.variables().iter().all(|it| match *it {
                Variable::Step(of, _) => of == index,
                Variable::Flag(flag) if !world.rules.game_sets(flag) => {
                    world.writers(flag).iter().all(|it| it.quest() == index)
                }
                _ => is_aside && is_free(it),
            })
        });
        let is_unlimited = |it| !is_loose(it) && !world.rules.once.may_limit(quest, step, it);
        fits &=
            step.deadline.is_none() && step.objectives().into_iter().flatten().all(is_unlimited);
    }
    fits
}

/// Whether a save may have both old quests open, such that playing one may send the other the
/// wrong way. One that goes straight has no wrong way, and can wait until last.
fn may_clash(changes: &Changes<'_, '_>, [left, right]: [u32; 2], members: &[u32]) -> bool {
    let follows = |quest, first| follows(changes.old, quest, first, members);
    if left == right || follows(left, right) || follows(right, left) {
        return false;
    }
    let heirs = changes.heir(left).zip(changes.heir(right));
    heirs.is_none_or(|(left, right)| {
        let (left, right) = (changes.new.quest(left), changes.new.quest(right));
        let is_shared = |own| objectives(right).any(|it| may_overlap(own, it, false));
        !goes_straight(left) && !goes_straight(right) && objectives(left).any(is_shared)
    })
}

/// Whether a quest is offered only after another has ended, going by way of `members`.
fn follows(world: &World<'_>, quest: u32, first: u32, members: &[u32]) -> bool {
    let rest: Vec<u32> = members.iter().copied().filter(|&it| it != quest).collect();
    let mut needs = world
        .quest(quest)
        .unlock
        .iter()
        .flat_map(Formula::conjuncts);
    needs.any(|need| match need {
        Formula::Literal(Literal {
            atom: Atom::Mark(variable, _),
            ..
        }) => variable.quest().is_some_and(|it| {
            it == first || (rest.contains(&it) && follows(world, it, first, &rest))
        }),
        _ => false,
    })
}

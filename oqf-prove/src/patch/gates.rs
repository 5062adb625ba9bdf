//! Taking a chain of quests one at a time.
//!
//! Suppose that a quest is offered once one of some stable tests passes, its *gate*, and that the quest
//! cannot affect its own gate. Then no save loses a goal of that quest if:
//!
//! 1. none loses it that has had the offer already;
//! 2. a game that has just had the offer can force the goal, whatever else is so by then;
//! 3. and no save loses the gate.
//!
//! For a save with no offer yet, the old version must get through the gate to reach the goal. By 3 the
//! new version can too, and can leave this quest alone meanwhile, so 2 applies. The first two need only a
//! slice of the one quest, and the third is a goal of the same kind, one quest earlier.

use rustc_hash::FxHashSet;

use super::goals::{Goal, Want};
use super::link::Link;
use crate::semantics::*;
use crate::slice;

/// The goal of getting through the gate of another goal's quest, if the argument above applies to it.
pub fn gate(link: &Link<'_>, goal: &Goal) -> Option<Goal> {
    let (former, before) = link
        .names
        .quests
        .before(goal.quest)
        .zip(goal.before.as_ref())?;
    (!goal.is_added && !goal.is_gain() && link.origin(link.new.status(goal.quest)).is_some())
        .then_some(())?;
    let (before, after) = (
        gate_of(link.old, former, before)?,
        gate_of(link.new, goal.quest, &goal.after)?,
    );
    let owners = |tests: &[Test]| {
        Vec::from_iter(
            tests
                .iter()
                .flat_map(|it| slice::owners(&link.new.system, it.var)),
        )
    };
    let (mut pending, mut seen) = (owners(&after.tests), FxHashSet::default());
    let quest = *pending.first()?;
    while let Some(source) = pending.pop() {
        for id in link
            .new
            .transitions_of(source)
            .filter(|_| source != goal.quest)
        {
            guard::each_var(link.new.system.guard(id), |var| {
                pending.extend(slice::owners(&link.new.system, var).filter(|&it| seen.insert(it)))
            });
        }
        seen.insert(source);
    }
    // A promise of the game's can make any input depend on any quest.
    let mut is_promised = false;
    for record in link.new.pack.game.iter().filter_map(|it| it.when.as_ref()) {
        guard::each_var(&link.new.guard_of(record), |var| {
            is_promised |= slice::owners(&link.new.system, var).next().is_some()
        });
    }
    (!is_promised && !seen.contains(&goal.quest)).then(|| Goal {
        quest,
        before: Some(before),
        after,
        ..goal.clone()
    })
}

/// `None` unless the offer is the only way to what is wanted.
fn gate_of(model: &Model<'_>, quest: u32, want: &Want) -> Option<Want> {
    let (system, source) = (&model.system, model.quest(quest));
    let is_own = |test: &Test| matches!(system.variable(test.var), it if it.owner == quest && !test.passes(it.initial));
    let is_plain =
        !source.repeat && !source.withdraw && source.params.is_empty() && source.cooldown.is_none();
    (is_plain && want.events.is_empty() && want.tests.iter().all(is_own)).then_some(())?;
    let unlock = model.guard_of(source.unlock.as_ref()?);
    let options = match unlock[..] {
        [Node::Test(_)] => &unlock[..],
        [Node::AtLeast { need: 1, parts, .. }, ref options @ ..]
            if options.len() == parts as usize =>
        {
            options
        }
        _ => return None,
    };
    let tests = Vec::from_iter(guard::tests(options));
    (tests.len() == options.len() && tests.iter().all(|&it| system.is_stable(it))).then_some(Want {
        tests,
        events: Vec::new(),
    })
}

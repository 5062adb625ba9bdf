//! Playing on from a loaded game in the plainest way, which mostly spares a search.
//!
//! It is a guess at a good play. Only what the engine does with it counts.

use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::each_source;
use crate::ir::{Atom, Variable};
use crate::prove::player::{Act, Player};
use crate::prove::stride::Strider;
use crate::prove::work::Work;
use crate::prove::world::*;

pub struct Onward {
    goal: u32,
    /// The goal and all that it reads, each after those that it reads.
    quests: Vec<u32>,
    /// By quest: an ending that one of those waits for.
    awaited: FxHashMap<u32, u32>,
}

impl Onward {
    pub fn to(world: &World<'_>, goal: u32) -> Self {
        let (mut quests, mut awaited) = (Vec::new(), FxHashMap::default());
        let (mut pending, mut seen) = (vec![(goal, false)], FxHashSet::default());
        while let Some((quest, is_due)) = pending.pop() {
            if is_due {
                quests.push(quest);
            } else if seen.insert(quest) {
                pending.push((quest, true));
                each_source(world, quest, |it| pending.push((it, false)));
                world.quest(quest).each_literal(&mut |literal| {
                    if let Atom::Mark(Variable::Reached(of, ending), REACHED) = literal.atom {
                        awaited.entry(of).or_insert(ending);
                    }
                });
            }
        }
        Self {
            goal,
            quests,
            awaited,
        }
    }

    /// True only if it played the goal to an ending that is no failure.
    pub fn succeeds(&self, world: &World<'_>, game: &Player, work: &mut Work) -> bool {
        let mut game = game.clone();
        let played = self
            .quests
            .iter()
            .try_for_each(|&it| self.play(world, it, &mut game, work));
        let mut endings = (0..).zip(&world.quest(self.goal).outcomes);
        played.is_some()
            && endings.any(|(at, it)| {
                !it.failed && game.mark(world, Variable::Reached(self.goal, at)) == REACHED
            })
    }

    fn play(
        &self,
        world: &World<'_>,
        quest: u32,
        game: &mut Player,
        work: &mut Work,
    ) -> Option<()> {
        take_up(world, quest, game)?;
        if game.mark(world, Variable::Status(quest)) != OPEN {
            return Some(());
        }
        let mut strider = Strider::new(world, quest, &[]);
        let look = &mut |_: &mut Player, _, result: Result<(), _>| result.is_ok();
        strider.stride(game, work, look)?;
        let endings = &world.quest(quest).outcomes;
        let awaited = self.awaited.get(&quest).map(|&it| &endings[it as usize]);
        let endings = awaited
            .into_iter()
            .chain(endings.iter().filter(|it| !it.failed));
        for step in endings.filter_map(|it| it.step) {
            strider.push(step, false, game, work, look)?;
        }
        Some(())
    }
}

/// Has the game offer and accept a quest, as far as it is to be had. Gives nothing if that is refused.
pub fn take_up(world: &World<'_>, quest: u32, game: &mut Player) -> Option<()> {
    let status = |game: &Player| game.mark(world, Variable::Status(quest));
    if status(game) == UNSEEN && world.quest(quest).unlock.is_none() {
        game.act(world, &[quest], 0, &Act::Offer(0)).ok()?;
    }
    if status(game) == OFFERED {
        game.act(world, &[quest], 0, &Act::Accept(0)).ok()?;
    }
    Some(())
}

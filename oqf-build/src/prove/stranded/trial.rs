//! Loading one save of the old pack into the new, and telling what it has lost.

use oqf::playthrough::Line;

use crate::ir::Variable;
use crate::prove::claim::{Aim, Claim};
use crate::prove::player::{NUDGE, Player};
use crate::prove::stuck::Judge;
use crate::prove::work::Work;
use crate::prove::world::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Harm {
    Loses(Aim),
    /// The new step, and the old one that it was, can no longer be finished.
    Skips(u32, u32),
}

/// One quest, in both versions.
pub struct Trial<'t, 'w> {
    pub new: Judge<'t, 'w>,
    /// What is asked of each save, the gravest first.
    pub harms: &'t [Harm],
    pub budget: u64,
}

impl Trial<'_, '_> {
    /// The game that the new pack loads from a save. `lines` are the play that led to it.
    pub fn load(&self, old: &World<'_>, save: &Player, lines: &[Line]) -> Option<Player> {
        let new = self.new.world;
        let mut game = Player::new(new);
        game.engine = oqf::save::carry(&old.t, &save.engine, &new.t).0;
        game.engine.missing_clocks = 0;
        lines
            .iter()
            .for_each(|line| _ = new.rules.once.spend(&mut game.spent, line));
        game.line(new, &NUDGE).ok().map(|()| game)
    }

    /// What is proved to be beyond a loaded game, the gravest first.
    pub fn suffered<'s>(&'s self, game: &'s Player) -> impl Iterator<Item = Harm> + 's {
        let (world, quest) = (self.new.world, self.new.quest);
        let mark = move |variable| game.engine.state.marks[world.mark(variable)];
        let mut outlook = None;
        self.harms.iter().copied().filter(move |harm| match *harm {
            Harm::Loses(aim) => self.new.is_lost(game, aim, &mut Work::new(self.budget)),
            Harm::Skips(step, _) => {
                mark(Variable::Step(quest, step)) != DONE
                    && !outlook
                        .get_or_insert_with(|| self.new.outlook(game))
                        .allows(quest, Claim::Completes(step))
            }
        })
    }

    /// Whether the old pack had kept from that harm the save that it made.
    pub fn was_spared(&self, old: &Judge<'_, '_>, save: &Player, harm: Harm) -> bool {
        let work = &mut Work::new(self.budget);
        match harm {
            Harm::Loses(aim) => !old.is_lost(save, aim, work),
            Harm::Skips(_, step) => old.can_show(save, Claim::Completes(step), work),
        }
    }
}

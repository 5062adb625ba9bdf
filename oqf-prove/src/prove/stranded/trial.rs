//! Loading one save of the old pack into the new, and telling what it has lost.

use std::cell::{Cell, OnceCell};

use oqf::playthrough::Line;

use super::onward::Onward;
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

/// The game that the new pack loads from a save. `lines` are the play that led to it.
pub fn load(old: &World<'_>, new: &World<'_>, save: &Player, lines: &[Line]) -> Option<Player> {
    let mut game = Player::new(new);
    game.engine = oqf::save::carry(&old.t, &save.engine, &new.t).0;
    game.engine.missing_clocks = 0;
    lines
        .iter()
        .for_each(|line| _ = new.rules.once.spend(&mut game.spent, line));
    game.line(new, &NUDGE).ok().map(|()| game)
}

/// One quest, in both versions.
pub struct Trial<'t, 'w> {
    pub new: Judge<'t, 'w>,
    /// What is asked of each save, the gravest first.
    pub harms: &'t [Harm],
    /// For each question.
    budget: u64,
    /// On all of them so far.
    spent: Cell<u64>,
    gave_up: Cell<bool>,
    onward: OnceCell<Onward>,
}

impl<'t, 'w> Trial<'t, 'w> {
    pub fn new(new: Judge<'t, 'w>, harms: &'t [Harm], budget: u64) -> Self {
        Self {
            new,
            harms,
            budget: budget / 16,
            spent: Cell::new(0),
            gave_up: Cell::new(false),
            onward: OnceCell::new(),
        }
    }

    /// Whether its questions have taken all the work that one quest may have.
    pub fn is_spent(&self) -> bool {
        self.spent.get() / 64 > self.budget
    }

    /// Whether some question was left open for want of work.
    pub fn gave_up(&self) -> bool {
        self.gave_up.get()
    }

    fn ask(&self, question: impl FnOnce(&mut Work) -> bool) -> bool {
        let mut work = Work::new(self.budget);
        let answer = question(&mut work);
        self.spent
            .set(self.spent.get().saturating_add(self.budget - work.left()));
        self.gave_up.set(self.gave_up.get() || work.is_spent());
        answer
    }

    pub fn load(&self, old: &World<'_>, save: &Player, lines: &[Line]) -> Option<Player> {
        load(old, self.new.world, save, lines)
    }

    /// It costs about as much as loading the game did, and so is not charged for again.
    fn succeeds_at_once(&self, game: &Player) -> bool {
        let (world, quest) = (self.new.world, self.new.quest);
        let onward = self.onward.get_or_init(|| Onward::to(world, quest));
        onward.succeeds(world, game, &mut Work::new(self.budget))
    }

    /// What is proved to be beyond a loaded game, the gravest first.
    pub fn suffered<'s>(&'s self, game: &'s Player) -> impl Iterator<Item = Harm> + 's {
        let (world, quest) = (self.new.world, self.new.quest);
        let mark = move |variable| game.mark(world, variable);
        let mut outlook = None;
        self.harms.iter().copied().filter(move |harm| match *harm {
            Harm::Loses(Aim::Success) if self.succeeds_at_once(game) => false,
            Harm::Loses(aim) => self.ask(|work| self.new.is_lost(game, aim, work)),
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
        self.ask(|work| match harm {
            Harm::Loses(aim) => !old.is_lost(save, aim, work),
            Harm::Skips(_, step) => {
                // The search alone takes any `unlock` that reads other quests to be within reach.
                let claim = Claim::Completes(step);
                old.outlook(save).allows(old.quest, claim) && old.can_show(save, claim, work)
            }
        })
    }
}

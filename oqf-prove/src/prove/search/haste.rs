//! A hasty search of a long quest.
//!
//! Each position costs as much as the quest is long, so this takes many steps in one move, and gives
//! up soon after such strides have run out.

use oqf::StepState;
use oqf::engine::Notice;

use super::moves::Move;
use crate::ir::Variable;
use crate::prove::player::{Halt, Player};
use crate::prove::stride::Strider;
use crate::prove::work::Work;
use crate::prove::world::World;

/// How many moves it makes besides, and how many more for each stride.
const MOVES: usize = 64;
const MOVES_A_STRIDE: usize = 24;
/// How many events its strides may cause in all, for each step. One play takes three.
const EVENTS_A_STEP: usize = 48;

pub struct Haste<'s> {
    striders: Vec<Strider<'s, 's>>,
    /// By step: other quests read it.
    is_watched: Vec<bool>,
    events_left: usize,
    pub moves_left: usize,
}

impl<'s> Haste<'s> {
    pub fn new(
        world: &'s World<'s>,
        watched: &[Variable<'_>],
        course: &[(Variable<'_>, u8)],
    ) -> Self {
        let (mut striders, mut is_watched) =
            (Vec::new(), vec![false; world.t.steps.len() as usize]);
        for quest in world.quests() {
            striders.push(Strider::new(world, quest, course));
        }
        watched
            .iter()
            .for_each(|&it| is_watched[world.mark(it)] = true);
        Self {
            striders,
            events_left: EVENTS_A_STEP * is_watched.len(),
            is_watched,
            moves_left: MOVES,
        }
    }

    /// Adds a stride of each quest, and more for as long as they see more.
    pub fn add_strides(
        &mut self,
        world: &World<'_>,
        from: &Player,
        work: &mut Work,
        moves: &mut Vec<Move<'s>>,
    ) {
        // A stride stops wherever the search may have to branch off.
        let is_landmark = |notice: &Notice| match *notice {
            Notice::Step { step: row, to, .. } => {
                let (quest, step) = world.step_at(row);
                self.is_watched[row as usize]
                    || (to == StepState::Available && world.step(quest, step).outcome.is_some())
            }
            _ => false,
        };
        for strider in &mut self.striders {
            let mut is_first = true;
            while self.events_left > 0 {
                let (mut player, mut acts) = (from.clone(), Vec::new());
                player.settles = true;
                let before = self.events_left;
                strider.stride(&mut player, work, &mut |player, act, result| {
                    self.events_left = self
                        .events_left
                        .saturating_sub(player.notices().len().max(1));
                    if result == Err(Halt::Refused) {
                        return true;
                    }
                    acts.push(act);
                    result.is_ok()
                        && self.events_left > 0
                        && !player.notices().iter().any(is_landmark)
                });
                work.spend((before - self.events_left) / 8);
                if !acts.is_empty() && (std::mem::take(&mut is_first) || strider.saw_more) {
                    self.moves_left += MOVES_A_STRIDE;
                    moves.push(Move::Stride(acts.into()));
                } else {
                    break;
                }
            }
        }
    }
}

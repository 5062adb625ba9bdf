//! Replaying lines to see whether they show a claim, and which of them are needed.

use oqf::playthrough::Line;

use crate::ir::Variable;
use crate::prove::claim::Claim;
use crate::prove::player::{Halt, Player, moves_for_ever};
use crate::prove::stuck::Judge;
use crate::prove::trim::trim;
use crate::prove::work::budget_of;
use crate::prove::world::*;

/// Whether a game shows a claim about a quest of `world`.
pub struct Replay<'t, 'w> {
    pub world: &'t World<'w>,
    pub quest: u32,
    pub claim: Claim,
    pub judge: Option<Judge<'t, 'w>>,
    pub budget: u64,
}

impl Replay<'_, '_> {
    fn play(&self, player: &mut Player, line: &Line) -> Result<(), Halt> {
        player.engine.notices.clear();
        player.line(self.world, line)
    }

    fn is_shown(&self, player: &Player, result: Result<(), Halt>) -> bool {
        let mark = |variable| player.mark(self.world, variable);
        match (self.claim, result, &self.judge) {
            (Claim::Loops, Err(Halt::Loops), _) => {
                moves_for_ever(self.world, player).contains(&self.quest)
            }
            (_, Err(_), _) => false,
            (Claim::Reaches(outcome), ..) => {
                mark(Variable::Reached(self.quest, outcome)) == REACHED
            }
            (Claim::Opens, ..) => mark(Variable::Status(self.quest)) == OFFERED,
            (Claim::Loses(aim), _, Some(judge)) => judge.is_lost(
                player,
                aim,
                &mut budget_of(self.world.quest(self.quest), self.budget / 8),
            ),
            _ => false,
        }
    }

    /// The lines up to the first after which the claim is shown, if it ever is.
    pub fn cut(&self, mut lines: Vec<Line>) -> Option<Vec<Line>> {
        let (mut player, mut length) = (Player::new(self.world), 0);
        // Telling whether a quest is stuck is dear, and a stuck quest stays stuck.
        let only_at_end = matches!(self.claim, Claim::Loses(_));
        let mut result = Ok(());
        while (only_at_end && length < lines.len()) || !self.is_shown(&player, result) {
            if length == lines.len() {
                return None;
            }
            result = self.play(&mut player, &lines[length]);
            if result == Err(Halt::Refused) {
                lines.remove(length);
                result = Ok(());
            } else {
                length += 1;
            }
        }
        lines.truncate(length);
        Some(lines)
    }

    pub fn trim_from(&self, mut lines: Vec<Line>, first: usize) -> Vec<Line> {
        let (tail, mut start) = (lines.split_off(first), Player::new(self.world));
        lines
            .iter()
            .for_each(|line| _ = self.play(&mut start, line));
        lines.extend(trim(
            tail,
            start,
            |player, line| self.play(player, line),
            |player, result| self.is_shown(player, result),
        ));
        lines
    }
}

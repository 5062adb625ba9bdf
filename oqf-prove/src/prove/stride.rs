//! Playing one quest's steps as they come, at a cost that does not depend on how many it has.
//!
//! A stride is a guess at a good play. Only what the engine does with it counts.

use std::collections::VecDeque;

use oqf::engine::Notice;

use super::player::{Act, Halt, Player};
use super::search::aims;
use super::work::Work;
use super::world::*;
use crate::ir::Variable;

/// Is told of each act and what came of it, and says whether to go on.
pub type Onlooker<'o> = &'o mut dyn FnMut(&mut Player, Act, Result<(), Halt>) -> bool;

// Beside the states that a step was seen in, and only for the stride under way.
const QUEUED: u8 = 1 << 6;
const COUNTED: u8 = 1 << 7;

/// Each of its strides favours what the earlier ones left out.
pub struct Strider<'a, 'w> {
    world: &'a World<'w>,
    quest: u32,
    /// By step: the states that strides have seen it in.
    seen: Vec<u8>,
    /// By step: the state to leave it in, or 0. Those that have one are played first.
    goals: Vec<u8>,
    /// The steps to look at: with a goal and without, and of each first those never yet done.
    queues: [VecDeque<u32>; 4],
    /// Whether the latest stride saw a step in a new state.
    pub saw_more: bool,
}

impl<'a, 'w> Strider<'a, 'w> {
    pub fn new(world: &'a World<'w>, quest: u32, course: &[(Variable<'_>, u8)]) -> Self {
        let steps = world.quest(quest).steps.len();
        let mut goals = vec![0; steps];
        for &(variable, goal) in course {
            match variable {
                Variable::Step(of, step) if of == quest => goals[step as usize] = goal,
                _ => {}
            }
        }
        Self {
            world,
            quest,
            seen: vec![0; steps],
            goals,
            queues: Default::default(),
            saw_more: false,
        }
    }

    /// Plays on until only endings are left, or steps that wait for time or for other quests.
    /// Gives nothing if it was told to stop.
    pub fn stride(
        &mut self,
        player: &mut Player,
        work: &mut Work,
        look: Onlooker<'_>,
    ) -> Option<()> {
        self.queues.iter_mut().for_each(VecDeque::clear);
        for step in 0..self.seen.len() {
            self.seen[step] &= !(QUEUED | COUNTED);
            self.queue(step as u32);
        }
        self.saw_more = false;
        let mut queues = self.queues.len();
        while let Some(step) = self.queues[..queues]
            .iter_mut()
            .find_map(VecDeque::pop_front)
        {
            let (goal, seen) = (self.goals[step as usize], self.seen[step as usize]);
            self.seen[step as usize] &= !QUEUED;
            let fails = match goal {
                0 => seen & (DONE | FAILED) == DONE && self.failure_may_unlock(step),
                DONE | FAILED => goal == FAILED,
                _ => continue,
            };
            self.push(step, fails, player, work, look)?;
            // Where a course ends is worth a closer look.
            if goal != 0 && !player.notices().is_empty() {
                queues = 2;
            }
        }
        Some(())
    }

    /// Does what the game can to finish a step, or to fail it.
    pub fn push(
        &mut self,
        step: u32,
        fails: bool,
        player: &mut Player,
        work: &mut Work,
        look: Onlooker<'_>,
    ) -> Option<()> {
        let (world, quest) = (self.world, self.quest);
        let (source, row) = (
            world.step(quest, step),
            world.step_row(quest, step) as usize,
        );
        player.engine.notices.clear();
        for cell in [0, 1, 2 + usize::from(fails)] {
            if player.engine.state.marks[row] & aims::WAITING[cell] != 0
                && let Some(mut aim) = aims::of_cell(world, quest, step, cell)
                && aim.is_ripe(world, &player.engine)
            {
                for line in aim.lines(world, work).iter() {
                    player.engine.notices.clear();
                    let result = player.line(world, line);
                    self.note(player, Act::line(line.clone()), result, look)?;
                }
            }
        }
        let counts = if fails { AVAILABLE | ACTIVE } else { ACTIVE };
        if player.engine.state.marks[row] & counts == 0
            || source.objectives()[usize::from(fails)].is_none()
            || self.seen[step as usize] & COUNTED != 0
        {
            return Some(());
        }
        self.seen[step as usize] |= COUNTED;
        player.engine.notices.clear();
        let result = player.count(world, quest, step, fails, None);
        let act = Act::Count {
            quest,
            step,
            fails,
            amount: None,
        };
        self.note(player, act, result, look)
    }

    fn note(
        &mut self,
        player: &mut Player,
        act: Act,
        result: Result<(), Halt>,
        look: Onlooker<'_>,
    ) -> Option<()> {
        let t = &self.world.t;
        let rows = t.quests.steps.range(self.quest);
        for notice in player.notices() {
            if let Notice::Step { step: row, to, .. } = *notice
                && rows.contains(&row)
            {
                let seen = &mut self.seen[(row - rows.start) as usize];
                self.saw_more |= *seen & 1 << to as u8 == 0;
                *seen |= 1 << to as u8;
                self.queue(row - rows.start);
                for dependent in t.steps.dependents.range(row) {
                    self.queue(t.dependents.step.at(dependent));
                }
            }
        }
        look(player, act, result).then_some(())
    }

    fn queue(&mut self, step: u32) {
        let seen = &mut self.seen[step as usize];
        // A step that has had its count may repeat for ever.
        if *seen & (QUEUED | COUNTED) == 0 && self.world.step(self.quest, step).outcome.is_none() {
            *seen |= QUEUED;
            let is_aimless = self.goals[step as usize] == 0;
            self.queues[2 * usize::from(is_aimless) + usize::from(*seen & DONE != 0)]
                .push_back(step);
        }
    }

    /// Whether a step that no stride has unlocked may be waiting for this one to fail.
    fn failure_may_unlock(&self, step: u32) -> bool {
        let (t, row) = (&self.world.t, self.world.step_row(self.quest, step));
        let is_unseen = |it| self.seen[t.dependents.step.at(it) as usize] & AVAILABLE == 0;
        t.steps.wakes_on.has(row, FAILED.into()) && t.steps.dependents.range(row).any(is_unseen)
    }
}

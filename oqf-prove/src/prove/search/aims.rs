//! The conditions that the game could meet right now, so that the search can go straight for them.
//!
//! These only change the order of a search. All other settings and waits are still tried later.

use std::rc::Rc;

use oqf::engine::Engine;
use oqf::playthrough::Line;

use super::holds_at;
use crate::ir::{Formula, Literal, Variable};
use crate::prove::logic::{Satisfied, satisfy};
use crate::prove::player::setting_lines;
use crate::prove::work::Work;
use crate::prove::world::*;

/// A condition that reads flags, variables or the time.
pub struct Aim<'s> {
    condition: &'s Formula<'s>,
    /// It is waited for while each of these marks is one of its values.
    when: [(usize, u8); 2],
    /// The inputs that set its flags and variables, once those have been worked out.
    lines: Option<Rc<[Line]>>,
}

impl<'s> Aim<'s> {
    fn new(world: &World<'s>, condition: &'s Formula<'s>, when: [(usize, u8); 2]) -> Option<Self> {
        let mut is_aim = false;
        condition.each_literal(&mut |literal| is_aim |= world.is_up_to_game(literal));
        is_aim.then_some(Self {
            condition,
            when,
            lines: None,
        })
    }
}

pub fn of_world<'s>(world: &World<'s>) -> Vec<Aim<'s>> {
    let mut aims = Vec::new();
    for index in world.quests() {
        let (quest, status) = (world.quest(index), world.mark(Variable::Status(index)));
        if let Some(unlock) = &quest.unlock {
            aims.extend(Aim::new(world, unlock, [(status, UNSEEN); 2]));
        }
        for step in 0..quest.steps.len() as u32 {
            for cell in 0..WAITING.len() {
                aims.extend(of_cell(world, index, step, cell));
            }
        }
    }
    aims
}

/// By a step's condition: the states in which it waits for that.
pub const WAITING: [u8; 4] = [LOCKED, AVAILABLE, ACTIVE, AVAILABLE | ACTIVE];

/// The nth of a step's conditions, if that is an aim.
pub fn of_cell<'s>(world: &World<'s>, quest: u32, step: u32, nth: usize) -> Option<Aim<'s>> {
    let condition = world.step(quest, step).conditions()[nth]?;
    let own = (world.step_row(quest, step) as usize, WAITING[nth]);
    Aim::new(
        world,
        condition,
        [own, (world.mark(Variable::Status(quest)), OPEN)],
    )
}

fn reads_only_time(literal: &Literal<'_>) -> bool {
    matches!(literal.atom.variables(), [Variable::Time(_)])
}

impl Aim<'_> {
    /// Whether it is waited for, and only the game's part of it is missing.
    pub fn is_ripe(&self, world: &World<'_>, engine: &Engine) -> bool {
        let ([own, status], marks) = (self.when, engine.state.marks.as_slice());
        marks[own.0] & own.1 != 0
            && marks[status.0] & status.1 != 0
            && self
                .condition
                .holds(&mut |it| world.is_up_to_game(it) || world.holds(engine, it))
            && !self.condition.holds(&mut |it| world.holds(engine, it))
    }

    pub fn lines(&mut self, world: &World<'_>, work: &mut Work) -> Rc<[Line]> {
        let lines = self.lines.get_or_insert_with(|| {
            let is_setting = |it: &Literal<'_>| world.is_up_to_game(it) && !reads_only_time(it);
            let settings = self
                .condition
                .with_fixed(&mut |it| (!is_setting(it)).then_some(true));
            match work.within(work.left() / 4, |work| satisfy(world.pack, &settings, work)) {
                Satisfied::By(valuation) => setting_lines(&valuation).into(),
                _ => Rc::default(),
            }
        });
        lines.clone()
    }

    /// Whether the time is right for it at this instant.
    pub fn suits(&self, world: &World<'_>, engine: &Engine, instant: i64) -> bool {
        self.condition.holds(&mut |it| match reads_only_time(it) {
            true => holds_at(it, instant),
            false => world.is_up_to_game(it) || world.holds(engine, it),
        })
    }
}

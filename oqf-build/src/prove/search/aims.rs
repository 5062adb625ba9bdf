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

pub fn of_world<'s>(world: &World<'s>) -> Vec<Aim<'s>> {
    let mut aims = Vec::new();
    let mut add = |condition: Option<&'s Formula<'s>>, when| {
        let mut is_aim = false;
        condition
            .inspect(|it| it.each_literal(&mut |literal| is_aim |= world.is_up_to_game(literal)));
        aims.extend(condition.filter(|_| is_aim).map(|condition| Aim {
            condition,
            when,
            lines: None,
        }));
    };
    for index in world.quests() {
        let (quest, status) = (world.quest(index), world.mark(Variable::Status(index)));
        add(quest.unlock.as_ref(), [(status, UNSEEN); 2]);
        for (row, step) in world.t.quests.steps.range(index).zip(&quest.steps) {
            let waiting = [LOCKED, AVAILABLE, ACTIVE, AVAILABLE | ACTIVE];
            for (condition, states) in step.conditions().into_iter().zip(waiting) {
                add(condition, [(row as usize, states), (status, OPEN)]);
            }
        }
    }
    aims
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

//! Which quests to play, by which routes, and what each must wait for.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::ir::{Formula, Literal};
use crate::prove::body::Body;
use crate::prove::logic::Valuation;

/// A quest to hold back until a condition is met, since it may spoil one of its literals.
#[derive(Clone)]
pub struct Hold<'w> {
    pub quest: u32,
    pub literal: Literal<'w>,
    pub even_accepting: bool,
}

/// One way to meet a condition.
#[derive(Clone, Default)]
pub struct Way<'w> {
    /// The quests to play first.
    pub after: Vec<u32>,
    pub before: Vec<Hold<'w>>,
    pub values: Valuation<'w>,
    pub times: Vec<Literal<'w>>,
}

#[derive(Clone)]
pub struct Run<'w> {
    pub body: Rc<Body<'w>>,
    pub route: u32,
    /// For a repeat quest: play the route until this holds.
    pub until: Option<Literal<'w>>,
}

impl<'w> Run<'w> {
    pub fn once(body: &Rc<Body<'w>>, route: u32) -> Self {
        Self {
            body: body.clone(),
            route,
            until: None,
        }
    }
}

#[derive(Clone)]
pub struct Task<'w> {
    pub quest: u32,
    pub offer: Way<'w>,
    pub runs: Vec<Run<'w>>,
    pub awaits: Vec<(Formula<'w>, Way<'w>)>,
    /// Its route is the point of the plan, and is not changed to suit another task.
    pub is_fixed: bool,
    /// What a route awaits is not played until the route gets there.
    pub awaits_in_turn: bool,
    pub(super) demands: Vec<Literal<'w>>,
}

impl Task<'_> {
    pub fn new(quest: u32) -> Self {
        let (offer, runs, awaits, demands) = Default::default();
        Self {
            quest,
            offer,
            runs,
            awaits,
            is_fixed: false,
            awaits_in_turn: false,
            demands,
        }
    }
}

#[derive(Clone, Default)]
pub struct Plan<'w> {
    pub tasks: Vec<Task<'w>>,
    /// The ways to what is wanted for its own sake.
    pub loose: Vec<(Formula<'w>, Way<'w>)>,
    pub(super) index: FxHashMap<u32, usize>,
}

impl<'w> Plan<'w> {
    pub fn task(&self, quest: u32) -> Option<usize> {
        self.index.get(&quest).copied()
    }

    /// Only the tasks that one task needs. That one takes `run` in place of its own routes, if given.
    pub fn leading_to(&self, quest: u32, run: Option<Run<'w>>) -> Option<Self> {
        let mut plan = Self::default();
        let mut pending = vec![self.tasks[self.task(quest)?].clone()];
        if let Some(run) = run {
            pending[0].runs = vec![run];
        }
        plan.index.insert(quest, 0);
        while plan.tasks.len() < pending.len() {
            let task = pending[plan.tasks.len()].clone();
            for &source in task
                .offer
                .after
                .iter()
                .chain(task.awaits.iter().flat_map(|(_, way)| &way.after))
            {
                plan.index.entry(source).or_insert_with(|| {
                    pending.push(self.tasks[self.index[&source]].clone());
                    pending.len() - 1
                });
            }
            plan.tasks.push(task);
        }
        Some(plan)
    }
}

//! A pack with its names looked up and its conditions in one normal form.
//!
//! The table is written from this, and the prover reasons about it. Quests are numbered in pack
//! order; steps, outcomes, rewards and parameters within their quest.

mod counts;
mod formula;
mod reasoning;
mod world;

use oqf::{ObjectiveKind, ParamType, Period, RewardKind, Value};

pub use counts::{count_milestones, count_ranges};
pub use formula::{Atom, Formula, Literal, Variable, mirrored, opposite_least};
pub use world::*;

use crate::model::{self, Spanned};

#[derive(Clone, Debug, Default)]
pub struct Pack<'a> {
    pub quests: Vec<Quest<'a>>,
    pub conversations: Vec<Conversation<'a>>,
    /// Each former id of a flag, with its present one.
    pub former_flags: Vec<(&'a str, &'a str)>,
    /// Sorted by name.
    pub counters: Vec<Counter<'a>>,
    /// The kinds of which a step takes what a parameter names. Each `KIND.REF` of these that is
    /// not in `counters` is a counter all the same: it starts at 0, and the game adds and takes.
    pub open_kinds: Vec<RewardKind>,
    /// The written records, then those of mortal actors, then the `once` lines.
    pub game: Vec<GameRecord<'a>>,
    pub game_flags: GameFlags<'a>,
    /// Sorted by `of`, then by name.
    pub kinds: Vec<Kind<'a>>,
    pub claims: Vec<Claim<'a>>,
    /// The player may abandon any open quest.
    pub abandon: bool,
}

#[derive(Clone, Debug)]
pub struct Conversation<'a> {
    pub source: &'a model::Conversation,
    /// No condition of its has a structural error.
    pub sound: bool,
    /// The quest that binds or talks to it, if there is just one.
    pub quest: Option<u32>,
    /// For each node, the condition of each choice.
    pub guards: Vec<Vec<Option<Formula<'a>>>>,
}

#[derive(Clone, Debug)]
pub struct Quest<'a> {
    pub source: &'a model::Quest,
    /// No structural error, of its own or in the world: it means what its author wrote.
    pub sound: bool,
    pub repeat: bool,
    pub withdraw: bool,
    pub giver: Option<Spanned<&'a str>>,
    pub unlock: Option<Formula<'a>>,
    pub cooldown: Option<Timer>,
    pub expire: Option<Timer>,
    pub params: Vec<&'a model::Param>,
    pub steps: Vec<Step<'a>>,
    /// Those declared, then `expired` if the quest can expire.
    pub outcomes: Vec<Outcome<'a>>,
    /// The catalogue, then each step's `gives` and `takes`.
    pub rewards: Vec<Reward<'a>>,
}

#[derive(Clone, Debug)]
pub struct Step<'a> {
    pub source: &'a model::Step,
    pub start: bool,
    pub repeat: bool,
    pub unlock: Option<Formula<'a>>,
    pub activate: Option<Box<Formula<'a>>>,
    pub complete: Option<Box<Formula<'a>>>,
    pub fail: Option<Box<Formula<'a>>>,
    /// `objective` counts an input only if this held before it.
    pub counts_while: Option<Box<Formula<'a>>>,
    pub objective: Option<Objective<'a>>,
    pub fail_objective: Option<Box<Objective<'a>>>,
    pub deadline: Option<Timer>,
    pub outcome: Option<u32>,
    /// Rewards whose effects subtract. Until they are granted, `objective` counts and the step
    /// finishes only while each counter holds the sum of them.
    pub takes: Vec<u32>,
    /// Its `rewards`, then its `gives`.
    pub grants: Vec<u32>,
    /// Done after the grants, also by a failed ending: once a run, and again after re-arming.
    pub sets: Vec<Effect<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Timer {
    pub period: Period,
    pub on_play_clock: bool,
}

/// A part of an objective, written out or left to a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot<T> {
    Given(T),
    Param(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Objective<'a> {
    pub kind: ObjectiveKind,
    pub subject: Slot<&'a str>,
    pub topic: Option<Slot<&'a str>>,
    pub target: Slot<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Outcome<'a> {
    pub name: &'a str,
    pub failed: bool,
    /// The step that reaches it. `expired` has none.
    pub step: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Reward<'a> {
    pub source: &'a model::Reward,
    pub outcome: Option<u32>,
    pub kind: RewardKind,
    pub reference: Slot<&'a str>,
    /// As written. If the reward `is_taken`, the game sees the negative.
    pub amount: Slot<f64>,
    pub is_taken: bool,
    /// The flag that it sets, or the counter that it moves.
    pub effect: Option<Effect<'a>>,
}

impl<T: Copy> Slot<T> {
    pub fn given(self) -> Option<T> {
        if let Slot::Given(value) = self {
            Some(value)
        } else {
            None
        }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Slot<U> {
        match self {
            Slot::Given(value) => Slot::Given(change(value)),
            Slot::Param(param) => Slot::Param(param),
        }
    }

    pub fn param(self) -> Option<u32> {
        if let Slot::Param(param) = self {
            Some(param)
        } else {
            None
        }
    }
}

impl<'a> Reward<'a> {
    /// For a flag reward, the flag and what it becomes.
    pub fn sets(&self) -> Option<(&'a str, &Value<'a>)> {
        match &self.effect {
            Some(Effect::SetFlag { flag, value, .. }) => Some((flag, value)),
            _ => None,
        }
    }
}

impl<'a> Pack<'a> {
    /// The position of the counter that conditions read as `var.NAME`.
    pub fn counter(&self, name: &str) -> Option<u32> {
        let found = self
            .counters
            .binary_search_by_key(&name, |counter| counter.name);
        found.ok().map(|at| at as u32)
    }

    pub fn kind(&self, of: ParamType, name: &str) -> Option<&Kind<'a>> {
        let found = self
            .kinds
            .binary_search_by_key(&(of, name), |kind| (kind.of, kind.name));
        Some(&self.kinds[found.ok()?])
    }

    /// The kind whose members are all that the parameter takes.
    pub fn kind_of_param(&self, param: &model::Param) -> Option<&Kind<'a>> {
        self.kind(param.kind, param.constraint.as_ref()?)
    }

    /// The conditions of the `game` records and of the claims.
    pub fn world_conditions(&self) -> impl Iterator<Item = &Formula<'a>> {
        let promises = self.game.iter().filter_map(|record| record.when.as_ref());
        promises.chain(self.claims.iter().map(|claim| &claim.when))
    }

    /// The condition of every choice that has one.
    pub fn guards(&self) -> impl Iterator<Item = &Formula<'a>> {
        let nodes = self.conversations.iter().flat_map(|it| &it.guards);
        nodes.flatten().flatten()
    }
}

impl<'a> Quest<'a> {
    pub fn id(&self) -> &'a str {
        &self.source.id.value
    }

    /// Calls `visit` on every literal of the quest's steps.
    pub fn each_step_literal<'s>(&'s self, visit: &mut impl FnMut(&'s Literal<'a>)) {
        for step in &self.steps {
            step.each_literal(visit);
        }
    }

    /// Calls `visit` on every literal of the quest's `unlock` and of its steps.
    pub fn each_literal<'s>(&'s self, visit: &mut impl FnMut(&'s Literal<'a>)) {
        if let Some(unlock) = &self.unlock {
            unlock.each_literal(visit);
        }
        self.each_step_literal(visit);
    }
}

impl<'a> Step<'a> {
    pub fn id(&self) -> &'a str {
        &self.source.id.value
    }

    /// `unlock`, `activate`, `complete`, `fail` and `while`.
    pub fn conditions(&self) -> [Option<&Formula<'a>>; 5] {
        [
            self.unlock.as_ref(),
            self.activate.as_deref(),
            self.complete.as_deref(),
            self.fail.as_deref(),
            self.counts_while.as_deref(),
        ]
    }

    pub fn conditions_mut(&mut self) -> [Option<&mut Formula<'a>>; 5] {
        [
            self.unlock.as_mut(),
            self.activate.as_deref_mut(),
            self.complete.as_deref_mut(),
            self.fail.as_deref_mut(),
            self.counts_while.as_deref_mut(),
        ]
    }

    /// Makes it a step that never unlocks and reads nothing.
    pub fn silence(&mut self) {
        (self.start, self.repeat, self.deadline) = (false, false, None);
        (self.activate, self.complete, self.fail) = (None, None, None);
        (self.objective, self.fail_objective, self.counts_while) = (None, None, None);
        self.unlock = Some(Formula::fixed(false));
    }

    pub fn can_fail(&self) -> bool {
        self.fail.is_some() || self.fail_objective.is_some() || self.deadline.is_some()
    }

    /// The objective and the fail objective.
    pub fn objectives(&self) -> [Option<&Objective<'a>>; 2] {
        [self.objective.as_ref(), self.fail_objective.as_deref()]
    }

    pub fn each_literal<'s>(&'s self, visit: &mut impl FnMut(&'s Literal<'a>)) {
        for condition in self.conditions().into_iter().flatten() {
            condition.each_literal(visit);
        }
    }
}

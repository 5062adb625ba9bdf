//! A pack with its names looked up and its conditions in one normal form.
//!
//! The table is written from this, and the prover reasons about it. Quests are numbered in pack
//! order; steps, outcomes, rewards and parameters within their quest.

mod counts;
mod formula;
mod reasoning;

use oqf::{ObjectiveKind, Period, Value};

pub use counts::{count_milestones, count_ranges};
pub use formula::{Atom, Formula, Literal, Variable, mirrored};

use crate::model;

#[derive(Clone, Debug, Default)]
pub struct Pack<'a> {
    pub quests: Vec<Quest<'a>>,
    pub conversations: Vec<Conversation<'a>>,
    /// Each former id of a flag, with its present one.
    pub former_flags: Vec<(&'a str, &'a str)>,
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
    /// No structural error: it means what its author wrote.
    pub sound: bool,
    pub repeat: bool,
    pub withdraw: bool,
    pub unlock: Option<Formula<'a>>,
    pub cooldown: Option<Timer>,
    pub expire: Option<Timer>,
    pub params: Vec<&'a model::Param>,
    pub steps: Vec<Step<'a>>,
    /// Those declared, then `expired` if the quest can expire.
    pub outcomes: Vec<Outcome<'a>>,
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
    pub objective: Option<Objective<'a>>,
    pub fail_objective: Option<Box<Objective<'a>>>,
    pub deadline: Option<Timer>,
    pub outcome: Option<u32>,
    pub grants: Vec<u32>,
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
    /// For a flag reward, the flag and what it becomes.
    pub sets: Option<(&'a str, Value<'a>)>,
}

impl<T: Copy> Slot<T> {
    pub fn given(self) -> Option<T> {
        if let Slot::Given(value) = self {
            Some(value)
        } else {
            None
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

impl<'a> Pack<'a> {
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

    /// `unlock`, `activate`, `complete` and `fail`.
    pub fn conditions(&self) -> [Option<&Formula<'a>>; 4] {
        [
            self.unlock.as_ref(),
            self.activate.as_deref(),
            self.complete.as_deref(),
            self.fail.as_deref(),
        ]
    }

    pub fn conditions_mut(&mut self) -> [Option<&mut Formula<'a>>; 4] {
        [
            self.unlock.as_mut(),
            self.activate.as_deref_mut(),
            self.complete.as_deref_mut(),
            self.fail.as_deref_mut(),
        ]
    }

    /// Makes it a step that never unlocks and reads nothing.
    pub fn silence(&mut self) {
        (self.start, self.repeat, self.deadline) = (false, false, None);
        (self.activate, self.complete, self.fail) = (None, None, None);
        (self.objective, self.fail_objective) = (None, None);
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
        if let Some(unlock) = &self.unlock {
            unlock.each_literal(visit);
        }
        if let Some(activate) = &self.activate {
            activate.each_literal(visit);
        }
        if let Some(complete) = &self.complete {
            complete.each_literal(visit);
        }
        if let Some(fail) = &self.fail {
            fail.each_literal(visit);
        }
    }
}

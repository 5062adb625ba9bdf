//! What a step or a `game` record changes.

use super::{Reward, Scalar, Step, Text};

/// One item of a `sets:` cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    /// Without `flag.` or `var.`.
    pub target: Text,
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// `None` acts as `true`, but is written differently.
    Flag(Option<Scalar>),
    Counter(Operator, Amount),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Set,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Amount {
    Given(i64),
    /// `$name`, with its `$`.
    Param(Text),
}

/// One item of a `takes:` cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Take {
    /// With the amount as written. The game sees its negative.
    pub reward: Reward,
    /// `KIND.REF`, unless a parameter gives the ref.
    pub counter: Option<Text>,
}

impl Operator {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Add => "+=",
            Self::Subtract => "-=",
            Self::Set => "=",
        }
    }
}

impl Effect {
    pub fn flag(&self) -> Option<&Text> {
        matches!(self.change, Change::Flag(_)).then_some(&self.target)
    }
}

impl Take {
    pub fn new(reward: Reward) -> Self {
        let name = reward.counter_name();
        Self {
            counter: name.map(|name| Text::new(name, reward.reference.span)),
            reward,
        }
    }
}

impl Step {
    /// The rewards that its `takes` and `gives` stand for.
    pub fn own_rewards(&self) -> impl Iterator<Item = &Reward> + Clone {
        self.gives
            .iter()
            .chain(self.takes.iter().map(|take| &take.reward))
    }
}

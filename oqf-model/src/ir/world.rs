//! The world around the quests: counters, what the game can do, kinds and claims.

use oqf::{ObjectiveKind, ParamType, RewardKind, Value};

use super::{Formula, Slot};
use crate::model::{self, ClaimKind, Span};

/// Conditions read it as [`Variable::Var`](super::Variable::Var).
#[derive(Clone, Copy, Debug)]
pub struct Counter<'a> {
    pub name: &'a str,
    /// `None` if a `takes` implies it.
    pub source: Option<&'a model::Counter>,
    /// Its name in its record, or else its first use.
    pub span: Span,
    pub start: i64,
    pub min: i64,
    /// The author wrote `min`, so stopping there is meant.
    pub has_min: bool,
    /// Without one it stops at [`oqf::engine::MOST`].
    pub max: Option<i64>,
    pub game_adds: bool,
    pub game_takes: bool,
    /// The most that the game ever adds, in all.
    pub supply: Option<i64>,
}

/// One change to a flag or a counter. A parameter's value is rounded down after its sign is applied.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect<'a> {
    SetFlag {
        flag: &'a str,
        value: Value<'a>,
        span: Span,
    },
    /// Moves a counter by `amount`, or if it `subtracts`, by its negative.
    Add {
        counter: CounterRef<'a>,
        amount: Slot<i64>,
        subtracts: bool,
        span: Span,
    },
    Set {
        counter: u32,
        amount: Slot<i64>,
        span: Span,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CounterRef<'a> {
    /// A position in [`Pack::counters`](super::Pack::counters).
    Listed(u32),
    /// The counter `KIND.REF`, looked up at the grant. If the pack lists none, nothing moves,
    /// unless the kind is among [`Pack::open_kinds`](super::Pack::open_kinds).
    Named(RewardKind, Slot<&'a str>),
}

/// Facts about one kind of input. All the records of one input hold, and their `sets` run in order.
#[derive(Clone, Debug)]
pub struct GameRecord<'a> {
    pub input: GameInput<'a>,
    /// The game sends it only while this holds.
    pub when: Option<Formula<'a>>,
    /// At most this many inputs in a game; for `collect`, items. A flag that is limited to one is
    /// set to `true`.
    pub times: Option<u32>,
    /// For a variable, only when its value changes.
    pub sets: Vec<Effect<'a>>,
    pub origin: Origin,
    /// Its subject, the mark `mortal`, or the line in `oqf.toml`. A build script's line has none.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameInput<'a> {
    /// Any kind but `custom`, and its subject. A `talk` covers every topic.
    Happen(ObjectiveKind, &'a str),
    Flag(&'a str),
    Var(&'a str),
    /// Only a `once` line says this: an actor, and `conversation` or `conversation#exit`.
    TalkAbout(&'a str, &'a str),
    /// Only a `once` line says this: a quest and its step.
    Custom(u32, u32),
}

/// How a [`GameRecord`] was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Record,
    Mortal,
    OnceList,
}

/// An input for a member also counts for the objectives that name the kind.
#[derive(Clone, Debug)]
pub struct Kind<'a> {
    /// `Actor`, `Item` or `Location`.
    pub of: ParamType,
    pub name: &'a str,
    /// Sorted.
    pub members: Vec<&'a str>,
    /// Its first mention.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Claim<'a> {
    pub source: &'a model::Claim,
    /// Its condition has no structural error.
    pub sound: bool,
    pub kind: ClaimKind,
    pub when: Formula<'a>,
}

/// Who may set flags, besides the pack.
#[derive(Clone, Debug)]
pub enum GameFlags<'a> {
    /// The game sets these, which are sorted.
    Only(Vec<&'a str>),
    /// The game sets any but these, which are sorted.
    AllBut(Vec<&'a str>),
}

impl Default for GameFlags<'_> {
    fn default() -> Self {
        Self::AllBut(Vec::new())
    }
}

impl GameFlags<'_> {
    pub fn contains(&self, flag: &str) -> bool {
        match self {
            Self::Only(flags) => flags.binary_search(&flag).is_ok(),
            Self::AllBut(flags) => flags.binary_search(&flag).is_err(),
        }
    }
}

impl Counter<'_> {
    pub fn is_supplied(&self) -> bool {
        self.game_adds || self.game_takes
    }
}

impl Effect<'_> {
    pub fn span(&self) -> Span {
        match *self {
            Self::SetFlag { span, .. } | Self::Add { span, .. } | Self::Set { span, .. } => span,
        }
    }
}

impl<'a> Claim<'a> {
    pub fn id(&self) -> &'a str {
        &self.source.id
    }
}

//! Records that speak of the whole pack, whichever file they stand in.

use oqf::ObjectiveKind;

use super::{Condition, Effect, Ext, Spanned, Text};

#[derive(Clone, Debug, PartialEq)]
pub enum WorldRecord {
    Flag(Flag),
    Counter(Counter),
    Game(GameRecord),
    Claim(Claim),
}

/// A flag needs a record only to have former ids.
#[derive(Clone, Debug, PartialEq)]
pub struct Flag {
    pub name: Text,
    pub ext: Ext,
}

/// A whole number that the runtime holds, and that conditions read as `var.NAME`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Counter {
    pub name: Text,
    pub start: Option<Spanned<i64>>,
    pub min: Option<Spanned<i64>>,
    pub max: Option<Spanned<i64>>,
    pub game_adds: bool,
    pub game_takes: bool,
    pub supply: Option<Spanned<i64>>,
    pub ext: Ext,
}

/// Facts about one kind of input.
#[derive(Clone, Debug, PartialEq)]
pub struct GameRecord {
    pub input: InputKind,
    pub subject: Text,
    pub when: Option<Condition>,
    pub once: bool,
    pub times: Option<u32>,
    pub sets: Vec<Effect>,
}

/// The first word of a playthrough line that a `game` record can speak of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum InputKind {
    /// Any but `custom`.
    Happen(ObjectiveKind),
    Flag,
    Var,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub kind: ClaimKind,
    pub id: Text,
    pub when: Condition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClaimKind {
    Never,
    Possible,
}

impl WorldRecord {
    /// The word that findings point at.
    pub fn name(&self) -> &Text {
        match self {
            Self::Flag(Flag { name, .. }) | Self::Counter(Counter { name, .. }) => name,
            Self::Game(record) => &record.subject,
            Self::Claim(claim) => &claim.id,
        }
    }

    pub fn condition(&self) -> Option<&Condition> {
        match self {
            Self::Flag(_) | Self::Counter(_) => None,
            Self::Game(record) => record.when.as_ref(),
            Self::Claim(claim) => Some(&claim.when),
        }
    }

    pub fn condition_mut(&mut self) -> Option<&mut Condition> {
        match self {
            Self::Flag(_) | Self::Counter(_) => None,
            Self::Game(record) => record.when.as_mut(),
            Self::Claim(claim) => Some(&mut claim.when),
        }
    }
}

impl Flag {
    pub fn former_ids(&self) -> impl Iterator<Item = &str> {
        self.ext.words(Ext::WAS)
    }
}

impl Counter {
    pub fn former_ids(&self) -> impl Iterator<Item = &str> {
        self.ext.words(Ext::WAS)
    }
}

impl InputKind {
    pub fn all() -> impl Iterator<Item = Self> {
        let kinds = ObjectiveKind::ALL
            .iter()
            .filter(|&&kind| kind != ObjectiveKind::Custom);
        kinds
            .copied()
            .map(Self::Happen)
            .chain([Self::Flag, Self::Var])
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Happen(kind) => kind.as_str(),
            Self::Flag => "flag",
            Self::Var => "var",
        }
    }
}

impl ClaimKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Never => "never",
            Self::Possible => "possible",
        }
    }
}

//! What is known of a question, and why.

use crate::find::Play;
use crate::refute::search::Stop;
use crate::settings::Method;
use crate::slice::{Gap, Slice};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    /// Not yet asked.
    Open,
    Shown(Play),
    Never(Method),
    Unknown(Obstacle),
}

/// What stands in the way of an answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    Stopped(Stop),
    Gap(Gap),
    /// It takes more quests at once than a slice may hold.
    TooWide,
    /// It hangs on a question about this quest, which is unknown itself.
    Awaits(u32),
    /// The sure gains of this counter fall short, and no play was found that ends short.
    Sum(crate::semantics::Var),
    /// The search sees a way that the engine would not follow, or cannot be sure of one. Timing does that.
    Unconfirmed,
    /// The method that could tell is switched off.
    Off(Method),
}

impl Obstacle {
    /// More budget is no help to a search that could not have covered all play, or may never end.
    pub fn of_stop(stop: Stop, slice: &Slice<'_>) -> Self {
        slice
            .gap
            .or(slice.unbounded.map(Gap::Unbounded))
            .map_or(Obstacle::Stopped(stop), Obstacle::Gap)
    }
}

impl Answer {
    pub fn verdict(&self) -> Option<bool> {
        match self {
            Answer::Shown(_) => Some(true),
            Answer::Never(_) => Some(false),
            Answer::Open | Answer::Unknown(_) => None,
        }
    }

    pub fn is_shown(&self) -> bool {
        self.verdict() == Some(true)
    }

    pub fn is_never(&self) -> bool {
        self.verdict() == Some(false)
    }
}

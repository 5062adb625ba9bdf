//! Events that findings look out for. Each is a transition that changes nothing.

use super::Var;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Watch {
    /// The condition of the pack's nth claim holds.
    Claim(u32),
    /// An effect would take this counter below 0.
    Overdraw(Site, Var),
    /// A quest's step finishes on a later input than the one that its objective counted.
    Remembered(u32, u32),
    /// In a quest, one ending finishes while another is met too. Both are steps.
    Tie(u32, [u32; 2]),
}

/// Where an effect is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Site {
    /// A quest, and its reward.
    Reward(u32, u32),
    /// A quest, and its step whose `sets` it is.
    Step(u32, u32),
    /// The `game` records.
    Game,
}

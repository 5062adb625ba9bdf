//! A proposal for a play. Nothing trusts one until the engine has played it.

use super::interpret::Choices;
use super::{Id, Node, Test};

#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    /// Brings this about in any way.
    Pursue(Vec<Node>),
    /// Sends an input: once, or as much of it as it takes to pass a test of a count.
    Send {
        input: Id,
        choices: Choices,
        until: Option<Test>,
    },
    /// Lets so many milliseconds pass on the calendar, and so many on the play clock.
    Wait { at: i64, played: i64 },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    pub acts: Vec<Act>,
    /// It counts on being the very first input, before which nothing has settled.
    pub is_opening: bool,
}

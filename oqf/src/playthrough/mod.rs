//! Playthroughs: inputs by name, one a line, as `oqf play` runs them and `oqf prove` shows them.

#[cfg(feature = "dialogue")]
mod dialogue;
mod ending;
mod parse;
mod run;
mod timestamp;
mod write;

use alloc::string::String;
use alloc::vec::Vec;

#[cfg(feature = "dialogue")]
pub use dialogue::DialogueMove;
pub use ending::Ending;
pub use parse::SyntaxError;

use crate::{ObjectiveKind, StepState, Value};

/// One line of a playthrough. It prints as it is written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants explain their fields")]
pub enum Line {
    /// `offer QUEST`
    Offer(String),
    /// `accept QUEST`
    Accept(String),
    /// `decline QUEST`
    Decline(String),
    /// `abandon QUEST`
    Abandon(String),
    /// `force QUEST#STEP STATE`
    Force {
        quest: String,
        step: String,
        state: StepState,
    },
    /// `kill ACTOR [n]`, `collect ITEM [n]`, `reach LOCATION`, `talk ACTOR [conversation[#exit]]`,
    /// `interact OBJECT` or `event NAME [n]`. `collect` is one input of `count` items; the others
    /// are `count` inputs.
    Happen {
        kind: ObjectiveKind,
        subject: String,
        topic: Option<String>,
        count: u32,
    },
    /// `custom QUEST#STEP`
    Custom { quest: String, step: String },
    /// `flag NAME [VALUE]`
    Flag(String, Value<'static>),
    /// `var NAME VALUE [NAME VALUE…]`
    Vars(Vec<(String, Value<'static>)>),
    /// `bind QUEST NAME VALUE…`
    Bind(String, Vec<(String, Value<'static>)>),
    /// `clock 2027-01-28T09:00:00Z`: sets the calendar's clock, while play time stands still.
    Clock(i64),
    /// `wait PT10M`: this many milliseconds of play pass on both clocks.
    Wait(i64),
    /// `converse CONVERSATION`, `advance`, `choose INDEX` or `leave`
    #[cfg(feature = "dialogue")]
    Dialogue(DialogueMove),
    /// `reload`: saving and loading change nothing, so a runtime passes over this line.
    Reload,
}

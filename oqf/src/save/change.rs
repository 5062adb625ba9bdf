//! What loading has to tell the game.

use alloc::string::String;
use core::fmt;

use crate::Error;

/// A difference between a save and the pack that loaded it, and what was done about it.
///
/// Ids are those of the pack, unless the pack no longer has them. Nothing that was removed is
/// lost: later saves keep it, and it comes back if the content does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants explain their fields")]
pub enum Change {
    /// The quest was found through a former id.
    QuestRenamed { from: String, to: String },
    /// The pack no longer has the quest.
    QuestRemoved { quest: String },
    /// The quest's author gave it another version number.
    QuestUpdated { quest: String, from: i64, to: i64 },
    /// The quest was closed and now repeats, so it can be offered again.
    QuestReopened { quest: String },
    /// The step is new, and starts locked.
    StepAdded { quest: String, step: String },
    /// The step was found through a former id.
    StepRenamed {
        quest: String,
        from: String,
        to: String,
    },
    /// The quest no longer has the step.
    StepRemoved { quest: String, step: String },
    /// A step that was removed is back, as it stood.
    StepRestored { quest: String, step: String },
    /// A granted reward was found through a former id.
    RewardRenamed {
        quest: String,
        from: String,
        to: String,
    },
    /// The quest no longer has a reward that it granted.
    RewardRemoved { quest: String, reward: String },
    /// An outcome that the quest reached was found through a former id.
    OutcomeRenamed {
        quest: String,
        from: String,
        to: String,
    },
    /// A flag was found through a former id.
    FlagRenamed { from: String, to: String },
    /// The counter is new. It has its start, and what the save's recorded grants add up to.
    CounterAdded { counter: String, value: i64 },
    /// The counter was found through a former id.
    CounterRenamed { from: String, to: String },
    /// The counter's saved value lay outside its present bounds.
    CounterClamped { counter: String, value: i64 },
    /// The quest no longer has an outcome that it reached.
    OutcomeRemoved { quest: String, outcome: String },
    /// The quest has a parameter that is new, or of another type. An offer is taken back; an open
    /// quest gets the value from the next `bind`.
    ParamMissing { quest: String, param: String },
    /// The values bound for the quest's next offer no longer fit. It waits for the next `bind`.
    Unbound { quest: String },
    /// The pack no longer has the line that a conversation stood at, so the player has left it.
    ConversationLeft { conversation: String, node: String },
    /// The save was loaded, and then did not settle.
    Unsettled(Error),
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Change::*;
        match self {
            QuestRenamed { from, to } => write!(f, "quest {from} is now {to}"),
            QuestRemoved { quest } => write!(f, "quest {quest} was removed; its progress is kept"),
            QuestUpdated { quest, from, to } => {
                write!(f, "quest {quest} went from version {from} to {to}")
            }
            QuestReopened { quest } => write!(f, "quest {quest} now repeats"),
            StepAdded { quest, step } => write!(f, "step {quest}#{step} is new"),
            StepRenamed { quest, from, to } => write!(f, "step {quest}#{from} is now {to}"),
            StepRemoved { quest, step } => {
                write!(f, "step {quest}#{step} was removed; its progress is kept")
            }
            StepRestored { quest, step } => write!(f, "step {quest}#{step} is back"),
            RewardRenamed { quest, from, to } => write!(f, "reward {from} of {quest} is now {to}"),
            RewardRemoved { quest, reward } => write!(f, "reward {reward} of {quest} was removed"),
            OutcomeRenamed { quest, from, to } => {
                write!(f, "outcome {from} of {quest} is now {to}")
            }
            FlagRenamed { from, to } => write!(f, "flag {from} is now {to}"),
            CounterAdded { counter, value } => {
                write!(f, "counter {counter} is new, and holds {value}")
            }
            CounterRenamed { from, to } => write!(f, "counter {from} is now {to}"),
            CounterClamped { counter, value } => {
                write!(f, "counter {counter} has new bounds, and holds {value}")
            }
            OutcomeRemoved { quest, outcome } => {
                write!(f, "outcome {outcome} of {quest} was removed")
            }
            ParamMissing { quest, param } => write!(f, "quest {quest} needs a value for ${param}"),
            Unbound { quest } => write!(f, "quest {quest} needs its parameters bound again"),
            ConversationLeft { conversation, node } => write!(
                f,
                "conversation {conversation} was left, since its line {node} is gone"
            ),
            Unsettled(error) => error.fmt(f),
        }
    }
}

//! The lines that play a conversation.

use alloc::string::String;

use crate::{Error, Runtime};

/// A move in a conversation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DialogueMove {
    /// `converse CONVERSATION`
    Converse(String),
    /// `advance`
    Advance,
    /// `choose INDEX`
    Choose(usize),
    /// `leave`
    Leave,
}

impl DialogueMove {
    /// False if there is no such conversation, or nothing to leave or to advance to.
    pub(super) fn play(&self, game: &mut Runtime) -> Result<bool, Error> {
        match self {
            Self::Converse(name) => match game.pack.find(name) {
                Some(conversation) => game.start_conversation(conversation)?,
                None => return Ok(false),
            },
            Self::Advance if game.speech().is_some_and(|it| it.awaits_choice()) => {
                return Ok(false);
            }
            Self::Advance => game.advance()?,
            Self::Choose(index) => game.choose(*index)?,
            Self::Leave => return Ok(game.leave_conversation()),
        }
        Ok(true)
    }
}

//! What can go wrong.

use core::fmt;

/// Why an input was refused, or did not finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The id belongs to another pack. Nothing changed.
    ForeignId,
    /// The number is NaN or infinite. Nothing changed.
    NotFinite,
    /// The `amount` of an `item.collected` is not a whole number from 0. Nothing changed.
    BadAmount,
    /// The variable is a counter that only the pack moves. Nothing changed.
    PackCounter,
    /// The variable is a counter, and the value is not a whole number. Nothing changed.
    NotWhole,
    /// The pack uses time, and the game has not supplied it. Nothing changed.
    ClockNotSet,
    /// The pack uses the play clock, and the game has never advanced it. Nothing changed.
    PlayClockNotSet,
    /// The input was applied, and some steps re-arm each other without end. A build reports such
    /// a pack as `never-settles`.
    NeverSettles,
    /// The input was applied, and steps were still re-arming each other after 65,536 rounds.
    SettlesTooSlowly,
    /// The quests had reacted to 250,000 inputs of one playthrough line. The rest were not taken.
    TooManyInputs,
    /// No conversation is under way. Nothing changed.
    NoConversation,
    /// The choice is hidden, disabled, spent or not there. Nothing changed.
    ChoiceClosed,
    /// The conversation has gone 10,000 lines with no choice and no end. Nothing changed.
    EndlessConversation,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Error::ForeignId => "the id belongs to another pack",
            Error::NotFinite => "a flag or variable cannot be NaN or infinite",
            Error::BadAmount => "a collected `amount` must be a whole number from 0",
Error::PackCounter => "only the pack moves this counter; `game: adds, takes` in its record lets the game set it",
Error::NotWhole => "a counter holds only whole numbers",
            Error::ClockNotSet => "the pack uses time: call `set_time` before any other input",
            Error::PlayClockNotSet => {
                "the pack uses the play clock: call `tick` before any other input, and as play \
                 goes on"
            }
            Error::TooManyInputs => {
                "the quests react to more than 250,000 of this line's inputs; lower its count"
            }
            Error::NoConversation => "no conversation is under way",
            Error::ChoiceClosed => "that choice cannot be taken now",
            Error::EndlessConversation => {
                "the conversation has gone 10,000 lines without a choice or an end"
            }
            Error::NeverSettles => "some steps re-arm each other without end",
            Error::SettlesTooSlowly => {
                "some steps were still re-arming each other after 65,536 rounds"
            }
        })
    }
}

impl core::error::Error for Error {}

/// Why some bytes are not a pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PackError {
    /// They are some other kind of file.
    NotATable,
    /// Another release of the compiler wrote them, in this table format.
    OtherVersion(u32),
    /// They are cut short or altered, in the part named.
    Damaged(&'static str),
}

impl fmt::Display for PackError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PackError::NotATable => f.write_str("not a quest table; `oqf build` writes one"),
            PackError::OtherVersion(version) => write!(
                f,
                "the quest table has format {version}; build it with the release of oqf that the \
                 game uses"
            ),
            PackError::Damaged(part) => write!(f, "the quest table is damaged ({part})"),
        }
    }
}

impl core::error::Error for PackError {}

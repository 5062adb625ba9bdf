//! Lines as text.

use alloc::string::String;
use core::fmt::{self, Display, Formatter};

#[cfg(feature = "dialogue")]
use super::DialogueMove;
use super::{Line, timestamp};
use crate::Value;

/// A name, in quotes if it would not read back as one word.
struct Word<'a>(&'a str);

impl Display for Word<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let awkward = |letter: char| letter.is_whitespace() || letter.is_control();
        if self.0.is_empty() || self.0.starts_with(['"', '#']) || self.0.contains(awkward) {
            Value::from(self.0).fmt(f)
        } else {
            f.write_str(self.0)
        }
    }
}

fn write_step(f: &mut Formatter<'_>, verb: &str, quest: &str, step: &str) -> fmt::Result {
    if quest.contains('#') {
        return write!(f, "{verb} {} {}", Value::from(quest), Word(step));
    }
    write!(f, "{verb} {}", Word(&alloc::format!("{quest}#{step}")))
}

fn write_pairs(f: &mut Formatter<'_>, pairs: &[(String, Value<'_>)]) -> fmt::Result {
    pairs
        .iter()
        .try_for_each(|(name, value)| write!(f, " {} {value}", Word(name)))
}

impl Display for Line {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Line::Offer(quest) => write!(f, "offer {}", Word(quest)),
            Line::Accept(quest) => write!(f, "accept {}", Word(quest)),
            Line::Decline(quest) => write!(f, "decline {}", Word(quest)),
            Line::Abandon(quest) => write!(f, "abandon {}", Word(quest)),
            Line::Force { quest, step, state } => {
                write_step(f, "force", quest, step)?;
                write!(f, " {state}")
            }
            Line::Happen {
                kind,
                subject,
                topic,
                count,
            } => {
                write!(f, "{kind} {}", Word(subject))?;
                if let Some(topic) = topic {
                    write!(f, " {}", Word(topic))?;
                }
                if *count == 1 {
                    Ok(())
                } else {
                    write!(f, " {count}")
                }
            }
            Line::Custom { quest, step } => write_step(f, "custom", quest, step),
            Line::Flag(name, Value::Bool(true)) => write!(f, "flag {}", Word(name)),
            Line::Flag(name, value) => write!(f, "flag {} {value}", Word(name)),
            Line::Vars(values) => {
                f.write_str("var")?;
                write_pairs(f, values)
            }
            Line::Bind(quest, values) => {
                write!(f, "bind {}", Word(quest))?;
                write_pairs(f, values)
            }
            Line::Clock(at) => {
                f.write_str("clock ")?;
                timestamp::write_instant(f, *at)
            }
            Line::Wait(span) => {
                f.write_str("wait ")?;
                timestamp::write_span(f, *span)
            }
            #[cfg(feature = "dialogue")]
            Line::Dialogue(turn) => match turn {
                DialogueMove::Converse(name) => write!(f, "converse {}", Word(name)),
                DialogueMove::Advance => f.write_str("advance"),
                DialogueMove::Choose(index) => write!(f, "choose {index}"),
                DialogueMove::Leave => f.write_str("leave"),
            },
            Line::Reload => f.write_str("reload"),
        }
    }
}

//! Text as lines.

use alloc::borrow::ToOwned;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

#[cfg(feature = "dialogue")]
use super::DialogueMove;
use super::{Line, timestamp};
use crate::{ObjectiveKind, StepState, Value};

/// Why some text is not a playthrough line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// The bytes of the line at fault.
    pub at: Range<usize>,
    /// What belongs there.
    pub expected: &'static str,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "expected {}", self.expected)
    }
}

impl core::error::Error for SyntaxError {}

#[cfg(feature = "dialogue")]
const INPUT: &str = "an input: offer, accept, decline, abandon, force, kill, collect, reach, \
                     talk, interact, event, custom, flag, var, bind, clock, wait, converse, \
                     advance, choose, leave or reload";
#[cfg(not(feature = "dialogue"))]
const INPUT: &str = "an input: offer, accept, decline, abandon, force, kill, collect, reach, \
                     talk, interact, event, custom, flag, var, bind, clock, wait or reload";
const VALUE: &str = "a value: true, false, null, a number or a \"string\" in straight quotes";

impl Line {
    /// Reads one line of a playthrough. A blank line or a comment gives `None`.
    pub fn parse(text: &str) -> Result<Option<Line>, SyntaxError> {
        let mut words = Words { text, last: 0..0 };
        if words.at_end() {
            return Ok(None);
        }
        let line = words.line()?;
        if !words.at_end() {
            words.read("the end of the line", |_| None::<()>)?;
        }
        Ok(Some(line))
    }
}

struct Words<'a> {
    text: &'a str,
    last: Range<usize>,
}

impl<'a> Words<'a> {
    fn rest(&self) -> &'a str {
        self.text[self.last.end..].trim_start()
    }

    fn at_end(&self) -> bool {
        self.rest().is_empty() || self.rest().starts_with('#')
    }

    /// Reads the next word, which runs to a space, or to its closing quote.
    fn read<T>(
        &mut self,
        expected: &'static str,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T, SyntaxError> {
        let rest = if self.at_end() { "" } else { self.rest() };
        let (mut quoted, mut escaped) = (rest.starts_with('"'), false);
        let end = rest.char_indices().skip(1).find(|&(_, letter)| {
            quoted &= letter != '"' || escaped;
            escaped = letter == '\\' && !escaped;
            !quoted && letter.is_whitespace()
        });
        let word = &rest[..end.map_or(rest.len(), |(at, _)| at)];
        let start = self.text.len() - self.rest().len();
        self.last = start..start + word.len();
        Some(word)
            .filter(|word| !word.is_empty())
            .and_then(read)
            .ok_or(SyntaxError {
                at: self.last.clone(),
                expected,
            })
    }

    fn name(&mut self, expected: &'static str) -> Result<String, SyntaxError> {
        self.read(expected, name)
    }

    fn step(&mut self) -> Result<(String, String), SyntaxError> {
        const STEP: &str = "a step, as QUEST#STEP";
        let quoted = self.rest().starts_with('"');
        let first = self.name(STEP)?;
        // A quest whose own id holds a `#` stands in quotes, with its step as the next word.
        let more = self
            .rest()
            .split_whitespace()
            .next()
            .filter(|_| quoted && !self.at_end());
        if more.is_some_and(|word| StepState::from_word(word).is_none()) {
            return Ok((first, self.name(STEP)?));
        }
        let (quest, step) = first.split_once('#').ok_or(SyntaxError {
            at: self.last.clone(),
            expected: STEP,
        })?;
        Ok((quest.to_owned(), step.to_owned()))
    }

    fn pairs(&mut self) -> Result<Vec<(String, Value<'static>)>, SyntaxError> {
        let mut pairs = Vec::new();
        while !self.at_end() {
            pairs.push((self.name("a name")?, self.read(VALUE, value)?));
        }
        Ok(pairs)
    }

    #[cfg(feature = "dialogue")]
    fn dialogue_move(&mut self, verb: &str) -> Result<Option<DialogueMove>, SyntaxError> {
        const INDEX: &str = "a choice's index, a whole number from 0";
        Ok(Some(match verb {
            "converse" => DialogueMove::Converse(self.name("a conversation's id")?),
            "advance" => DialogueMove::Advance,
            "choose" => DialogueMove::Choose(self.read(INDEX, |word| word.parse().ok())?),
            "leave" => DialogueMove::Leave,
            _ => return Ok(None),
        }))
    }

    fn line(&mut self) -> Result<Line, SyntaxError> {
        const QUEST: &str = "a quest's id";
        let verb = self.read(INPUT, |word| Some(word.to_ascii_lowercase()))?;
        #[cfg(feature = "dialogue")]
        if let Some(turn) = self.dialogue_move(&verb)? {
            return Ok(Line::Dialogue(turn));
        }
        Ok(match verb.as_str() {
            "offer" => Line::Offer(self.name(QUEST)?),
            "accept" => Line::Accept(self.name(QUEST)?),
            "decline" => Line::Decline(self.name(QUEST)?),
            "abandon" => Line::Abandon(self.name(QUEST)?),
            "force" => {
                let (quest, step) = self.step()?;
                let states = "locked, available, active, done, failed or skipped";
                Line::Force {
                    quest,
                    step,
                    state: self.read(states, StepState::from_word)?,
                }
            }
            "custom" => self
                .step()
                .map(|(quest, step)| Line::Custom { quest, step })?,
            "flag" => {
                let name = self.name("a flag's name")?;
                Line::Flag(
                    name,
                    if self.at_end() {
                        true.into()
                    } else {
                        self.read(VALUE, value)?
                    },
                )
            }
            "var" => {
                let mut values =
                    Vec::from([(self.name("a variable's name")?, self.read(VALUE, value)?)]);
                values.extend(self.pairs()?);
                Line::Vars(values)
            }
            "bind" => Line::Bind(self.name(QUEST)?, self.pairs()?),
            "clock" => {
                Line::Clock(self.read("a time such as 2027-01-28T09:00:00Z", timestamp::instant)?)
            }
            "wait" => Line::Wait(self.read("a duration such as PT10M or P1D", timestamp::span)?),
            "reload" => Line::Reload,
            verb => match ObjectiveKind::from_word(verb) {
                Some(kind) => self.happening(kind)?,
                None => {
                    return Err(SyntaxError {
                        at: self.last.clone(),
                        expected: INPUT,
                    });
                }
            },
        })
    }

    fn happening(&mut self, kind: ObjectiveKind) -> Result<Line, SyntaxError> {
        let (subject, mut topic, mut count) = (self.name("an id")?, None, 1);
        match kind {
            _ if self.at_end() => {}
            ObjectiveKind::Talk => topic = Some(self.name("a conversation")?),
            ObjectiveKind::Kill | ObjectiveKind::Collect | ObjectiveKind::Event => {
                count = self.read("a whole number from 0", |word| {
                    // Counters saturate, so all larger numbers mean the same.
                    word.bytes()
                        .all(|byte| byte.is_ascii_digit())
                        .then(|| word.parse().unwrap_or(u32::MAX))
                })?;
            }
            _ => {}
        }
        Ok(Line::Happen {
            kind,
            subject,
            topic,
            count,
        })
    }
}

fn name(word: &str) -> Option<String> {
    if word.starts_with('"') {
        string(word)
    } else {
        Some(word.to_owned())
    }
}

fn value(word: &str) -> Option<Value<'static>> {
    match word {
        "null" => Some(Value::Null),
        "true" | "false" => Some(Value::Bool(word == "true")),
        _ if word.starts_with('"') => string(word).map(Value::from),
        _ => word
            .parse()
            .ok()
            .map(Value::Number)
            .filter(Value::is_finite),
    }
}

/// Reads a JSON string.
fn string(word: &str) -> Option<String> {
    let mut letters = word.strip_prefix('"')?.strip_suffix('"')?.chars();
    let mut units = Vec::new();
    while let Some(letter) = letters.next() {
        let letter = match letter {
            '"' => return None,
            '\\' => match letters.next()? {
                'u' => {
                    let unit = (0..4)
                        .try_fold(0, |unit, _| Some(unit * 16 + letters.next()?.to_digit(16)?));
                    units.push(unit? as u16);
                    continue;
                }
                'b' => '\u{8}',
                'f' => '\u{c}',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                plain @ ('"' | '\\' | '/') => plain,
                _ => return None,
            },
            plain => plain,
        };
        units.extend_from_slice(letter.encode_utf16(&mut [0; 2]));
    }
    String::from_utf16(&units).ok()
}

//! Lines as inputs.

use alloc::format;
use alloc::vec::Vec;

use super::Line;
use crate::engine::{Engine, Happening, Holding, Input, Name, whole};
use crate::table::{SymbolKind, Table};
use crate::{Error, ObjectiveKind, Pack, Runtime};

/// `kill rat 4000000000` is cheap, unless a step reacts to every rat.
const MOST_NOTICED: u32 = 250_000;

impl Line {
    /// Finds the line's names in a table, and hands `take` the input and how often it comes.
    #[doc(hidden)]
    pub fn resolve<R>(&self, t: &Table<'_>, now: i64, take: impl FnOnce(Input<'_>, u32) -> R) -> R {
        let quest = |name, input: fn(u32) -> Input<'static>| {
            t.find_quest(name).map_or(Input::Nothing, input)
        };
        let step = |quest, step| t.find_step(t.find_quest(quest)?, step);
        let (vars, params, event);
        let input = match self {
            Line::Offer(name) => quest(name, Input::Offer),
            Line::Accept(name) => quest(name, Input::Accept),
            Line::Decline(name) => quest(name, Input::Decline),
            Line::Abandon(name) => quest(name, Input::Abandon),
            Line::Force {
                quest,
                step: name,
                state,
            } => step(quest, name).map_or(Input::Nothing, |step| Input::Force(step, *state)),
            Line::Happen {
                kind,
                subject,
                topic,
                count,
            } => {
                let (amount, times) = if *kind == ObjectiveKind::Collect {
                    (*count, 1)
                } else {
                    (1, *count)
                };
                let happening = Happening::named(t, *kind, subject, topic.as_deref(), amount);
                return take(Input::Happen(happening), times);
            }
            Line::Custom { quest, step: name } => Input::Happen(match step(quest, name) {
                Some(step) => Happening::custom(step),
                None => {
                    event = format!("quest.{quest}.step.{name}.custom");
                    Happening::new(
                        ObjectiveKind::Event,
                        Name::find(t, SymbolKind::Event, &event),
                    )
                }
            }),
            Line::Flag(name, value) => Input::Flag(t.find_symbol(SymbolKind::Flag, name), value),
            Line::Vars(values) => {
                let rows = values.iter().filter_map(|(name, value)| {
                    Some((t.find_symbol(SymbolKind::Var, name)?, value.borrowed()))
                });
                vars = rows.collect::<Vec<_>>();
                Input::Vars(&vars)
            }
            Line::Bind(name, values) => {
                params = Vec::from_iter(
                    values
                        .iter()
                        .map(|(name, value)| (&**name, value.borrowed())),
                );
                t.find_quest(name)
                    .map_or(Input::Nothing, |quest| Input::Bind(quest, &params))
            }
            Line::Clock(at) => Input::Time {
                at: Some(*at),
                played: Some(0),
            },
            Line::Wait(span) => Input::Time {
                at: Some(now.saturating_add(*span)),
                played: Some(*span),
            },
            #[cfg(feature = "dialogue")]
            Line::Dialogue(_) => Input::Nothing,
            Line::Reload => return take(Input::Nothing, 0),
        };
        take(input, 1)
    }

    /// What a `var` line supplies for counters that only a parameter names.
    fn unlisted_counters(&self, t: &Table<'_>) -> Result<Vec<(Holding, i64)>, Error> {
        let Line::Vars(values) = self else {
            return Ok(Vec::new());
        };
        let unlisted = values
            .iter()
            .filter(|(name, _)| t.is_open_counter(name) && t.find_counter(name).is_none());
        unlisted
            .map(|(name, value)| Ok((Holding::Unlisted(name.clone()), whole(value)?)))
            .collect()
    }
}

impl Engine {
    /// Takes a line's inputs, and says whether they had their effect.
    pub fn play(&mut self, t: &Table<'_>, line: &Line) -> Result<bool, Error> {
        line.resolve(t, self.state.now.at, |input, times| match input {
            Input::Happen(happening) => {
                let mut left = times;
                for _ in 0..MOST_NOTICED {
                    if left == 0 {
                        break;
                    }
                    left -= self.repeat_until_noticed(t, &happening, left)?;
                }
                if left == 0 {
                    Ok(true)
                } else {
                    Err(Error::TooManyInputs)
                }
            }
            Input::Vars(_) if t.meta.open_kinds.at(0) != 0 => {
                let unlisted = line.unlisted_counters(t)?;
                self.apply(t, input)?;
                for (holding, held) in unlisted {
                    self.hold(t, &holding, held);
                }
                self.settle(t).map(|()| true)
            }
            _ if times == 0 => Ok(true),
            input => self.input(t, input),
        })
    }
}

impl Runtime {
    /// A new game whose clocks stand at zero, which is where playthroughs start.
    pub fn at_epoch(pack: &'static Pack) -> Self {
        let mut runtime = Self::new(pack);
        runtime.engine.missing_clocks = 0;
        runtime.engine.unset_clocks = 0;
        runtime
    }

    /// Takes the inputs of a playthrough line. Names that the pack does not have are harmless.
    /// Returns false if it asked something of a quest that could not do it.
    pub fn play(&mut self, line: &Line) -> Result<bool, Error> {
        match line {
            Line::Flag(name, value) => self.by_name().set_flag(name, value.borrowed())?,
            Line::Vars(values) => {
                let t = &self.pack.table;
                let values = values.iter().map(|(name, value)| {
                    Ok((
                        t.find_symbol(SymbolKind::Var, name),
                        &**name,
                        value.borrowed(),
                    ))
                });
                // In a playthrough, events count as read after each line.
                self.supply(values, true)?;
            }
            Line::Abandon(name) => {
                return match self.pack.find(name) {
                    Some(quest) => self.abandon(quest),
                    None => self.input(Input::Nothing),
                };
            }
            #[cfg(feature = "dialogue")]
            Line::Dialogue(turn) => return turn.play(self),
            _ => return self.engine.play(&self.pack.table, line),
        }
        Ok(true)
    }
}

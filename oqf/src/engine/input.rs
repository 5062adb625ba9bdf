//! The one way in: apply time, apply the input, settle.

use super::counter::check_supply;
use super::{Engine, FARTHEST, FLAG_SET, Happening, Name, Stamp};
use crate::table::{Table, uses, verb};
use crate::{Error, ObjectiveKind, StepState, Value};

/// An input, with its names resolved to rows.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// Names nothing that the pack knows.
    Nothing,
    Offer(u32),
    Accept(u32),
    Decline(u32),
    Abandon(u32),
    Force(u32, StepState),
    Happen(Happening<'a>),
    Flag(Option<u32>, &'a Value<'a>),
    Vars(&'a [(u32, Value<'a>)]),
    Bind(u32, &'a [(&'a str, Value<'a>)]),
    /// Sets the calendar's clock, advances the play clock, or both.
    Time {
        at: Option<i64>,
        played: Option<i64>,
    },
}

impl Engine {
    /// Takes an input, and says whether it had its effect.
    pub fn input(&mut self, t: &Table<'_>, input: Input<'_>) -> Result<bool, Error> {
        let took_effect = self.apply(t, input)?;
        self.settle(t)?;
        Ok(took_effect)
    }

    /// [`Input::Happen`], by the shortest path.
    #[inline]
    pub fn happen(&mut self, t: &Table<'_>, happening: &Happening<'_>) -> Result<(), Error> {
        self.begin(t)?;
        self.count(t, happening, 1);
        self.settle(t)
    }

    /// [`Input::Time`], by the shortest path.
    pub fn pass_time(&mut self, t: &Table<'_>, at: i64, played: Option<i64>) -> Result<(), Error> {
        self.move_clocks(t, Some(at), played)?;
        self.contenders.clear();
        self.begin(t)?;
        self.apply_time(t);
        self.settle(t)
    }

    /// The same as `times` inputs, at the cost of those that something can notice.
    pub fn repeat(
        &mut self,
        t: &Table<'_>,
        happening: &Happening<'_>,
        mut times: u32,
    ) -> Result<(), Error> {
        while times > 0 {
            times -= self.repeat_until_noticed(t, happening, times)?;
        }
        Ok(())
    }

    /// Takes from one to `times` such inputs at the cost of one, and says how many.
    pub(crate) fn repeat_until_noticed(
        &mut self,
        t: &Table<'_>,
        happening: &Happening<'_>,
        times: u32,
    ) -> Result<u32, Error> {
        self.begin(t)?;
        let batch = if self.is_unsettled() || times == 1 {
            1
        } else {
            self.times_until_noticed(t, happening).min(times)
        };
        self.count(t, happening, batch);
        self.settle(t).map(|()| batch)
    }

    /// An input without its settling.
    pub fn apply(&mut self, t: &Table<'_>, input: Input<'_>) -> Result<bool, Error> {
        let finite = match input {
            Input::Flag(_, value) => value.is_finite(),
            Input::Vars(values) => values.iter().all(|(_, value)| value.is_finite()),
            _ => true,
        };
        if !finite {
            return Err(Error::NotFinite);
        }
        if let Input::Vars(values) = input
            && t.counters.len() > 0
        {
            values
                .iter()
                .try_for_each(|(var, value)| check_supply(t, *var, value))?;
        }
        if let Input::Time { at, played } = input {
            self.move_clocks(t, at, played)?;
        }
        self.begin(t)?;
        self.contenders.clear();
        match input {
            Input::Offer(quest) => return Ok(self.offer(t, quest)),
            Input::Accept(quest) => return Ok(self.accept(t, quest)),
            Input::Decline(quest) => return Ok(self.decline(t, quest)),
            Input::Abandon(quest) => return Ok(self.abandon(t, quest)),
            Input::Force(step, state) => return Ok(self.force(t, step, state)),
            Input::Bind(quest, values) => return Ok(self.bind(t, quest, values)),
            Input::Nothing => return Ok(false),
            Input::Happen(happening) => self.count(t, &happening, 1),
            Input::Flag(flag, value) => self.set_flag(t, flag, value),
            Input::Vars(values) if t.counters.len() | t.reactions.len() != 0 => {
                self.supply(t, values)
            }
            Input::Vars(values) => values
                .iter()
                .for_each(|(var, value)| self.set_value(t, *var, value)),
            Input::Time { .. } => self.apply_time(t),
        }
        Ok(true)
    }

    fn set_flag(&mut self, t: &Table<'_>, flag: Option<u32>, value: &Value<'_>) {
        let set = |engine: &mut Self| {
            if let Some(flag) = flag {
                let unset = matches!(value, Value::Null);
                engine.set_value(t, flag, if unset { &Value::Bool(false) } else { value });
            }
        };
        let event = Name {
            row: t.meta.flag_echo.link(0),
            bytes: FLAG_SET.as_bytes(),
        };
        let echo = Happening::new(ObjectiveKind::Event, event);
        if !t.meta.hears_world.has(0, 1) {
            set(self);
            return self.count(t, &echo, 1);
        }
        self.hear_world(t, &echo, 1, set);
        if let Some(flag) = flag {
            self.react(t, verb::FLAG, flag);
        }
    }

    #[inline]
    fn move_clocks(
        &mut self,
        t: &Table<'_>,
        at: Option<i64>,
        played: Option<i64>,
    ) -> Result<(), Error> {
        let supplied = at.map_or(0, |_| uses::CALENDAR) | played.map_or(0, |_| uses::PLAY_CLOCK);
        missing_clock(self.missing_clocks & !supplied)?;
        self.missing_clocks = 0;
        let now = self.state.now;
        let at = at.unwrap_or(now.at).clamp(-FARTHEST, FARTHEST);
        let played = now
            .played
            .saturating_add(played.unwrap_or(0).max(0))
            .min(FARTHEST);
        if self.unset_clocks & supplied & uses::CALENDAR != 0 {
            self.date_earlier_play(at);
        }
        if supplied & uses::CALENDAR != 0 && !self.undated.is_empty() {
            self.date_new_deadlines(t, at - (played - now.played));
        }
        self.unset_clocks &= !supplied;
        self.set_clocks(t, Stamp { at, played });
        Ok(())
    }

    #[inline(always)]
    fn begin(&mut self, t: &Table<'_>) -> Result<(), Error> {
        if self.indexed {
            Ok(())
        } else {
            self.begin_unindexed(t)
        }
    }

    #[cold]
    fn begin_unindexed(&mut self, t: &Table<'_>) -> Result<(), Error> {
        missing_clock(self.missing_clocks)?;
        self.index(t);
        self.apply_time(t);
        Ok(())
    }
}

fn missing_clock(missing: u32) -> Result<(), Error> {
    if missing & uses::PLAY_CLOCK != 0 {
        Err(Error::PlayClockNotSet)
    } else if missing & uses::CALENDAR != 0 {
        Err(Error::ClockNotSet)
    } else {
        Ok(())
    }
}

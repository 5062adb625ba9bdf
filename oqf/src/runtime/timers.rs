//! The clocks, and what is due on them.

use core::time::Duration;

use super::Runtime;
use crate::table::Column;
use crate::{Id, QuestId, StepId};

/// When time alone can next change something. Until then a game need not set the clock, except
/// just before another input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Due {
    /// On the calendar's clock, in milliseconds since the Unix epoch.
    pub at: Option<i64>,
    /// After this much more play.
    pub after_playing: Option<Duration>,
}

fn span(from: i64, to: i64) -> Duration {
    Duration::from_millis((to - from).max(0).unsigned_abs())
}

impl Runtime {
    /// The calendar's clock as last set, in milliseconds since the Unix epoch.
    pub fn now(&self) -> i64 {
        self.engine.state.now.at
    }

    /// The play clock.
    pub fn played(&self) -> Duration {
        span(0, self.engine.state.now.played)
    }

    /// How long until an available or active step misses its deadline.
    #[track_caller]
    pub fn deadline_in(&self, step: StepId) -> Option<Duration> {
        self.time_left(&self.pack.table.steps.deadline, step)
    }

    /// How long until an open quest expires.
    #[track_caller]
    pub fn expires_in(&self, quest: QuestId) -> Option<Duration> {
        self.time_left(&self.pack.table.quests.expire, quest)
    }

    /// How long until a repeat quest can be offered again, if it is cooling down.
    #[track_caller]
    pub fn cooldown_left(&self, quest: QuestId) -> Option<Duration> {
        let end = self
            .engine
            .cooldown_left(&self.pack.table, self.pack.known_row(quest)?);
        end.map(|left| span(0, left))
    }

    /// When a deadline, an expiry, a cooldown, a streak or a condition on `time.*` is next due.
    pub fn next_due(&self) -> Due {
        let [at, played] = self.engine.next_due(&self.pack.table);
        Due {
            at,
            after_playing: played.map(|due| span(self.engine.state.now.played, due)),
        }
    }

    #[track_caller]
    fn time_left(&self, timers: &Column<'_>, owner: impl Id) -> Option<Duration> {
        let (t, timer) = (&self.pack.table, timers.link(self.pack.known_row(owner)?)?);
        Some(span(
            self.engine.state.now.on(t, timer),
            self.engine.due(t, timer)?,
        ))
    }
}

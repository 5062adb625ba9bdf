//! Deadlines, expiry, cooldowns, streaks and `time.*`.

use super::agenda::NEVER;
use super::{Cell, Engine, Stamp, wake};
use crate::table::{Table, TimerRole, uses};
use crate::vocabulary::TimeField;
use crate::{Period, QuestStatus, StepState};

/// Clocks stop this many milliseconds from the epoch, about 270,000 years, where every time is
/// still an exact number in a condition and no sum of times overflows.
pub const FARTHEST: i64 = 8_640_000_000_000_000;

impl Stamp {
    /// The reading of the clock that a timer runs on.
    pub fn on(self, t: &Table<'_>, timer: u32) -> i64 {
        if t.timers.on_play_clock.has(timer, 1) {
            self.played
        } else {
            self.at
        }
    }
}

impl Engine {
    #[inline]
    pub(super) fn set_clocks(&mut self, t: &Table<'_>, now: Stamp) {
        let went_back = now.at < self.state.now.at;
        self.state.now = now;
        self.publish_time(t);
        if went_back {
            self.go_back(t);
        }
    }

    /// No timer fires, but cooldowns and streaks read differently in the past.
    #[cold]
    fn go_back(&mut self, t: &Table<'_>) {
        for timer in 0..t.timers.len() {
            let quest = t.timers.quest.at(timer);
            match t.timer_role(timer) {
                TimerRole::Cooldown => self.wake_offer(t, quest),
                TimerRole::Lapse => self.publish_streak(t, quest),
                TimerRole::Expire | TimerRole::Deadline => {}
            }
        }
    }

    /// What began before the game first set the clock began now, not in 1970. Otherwise a patch that
    /// brings the first deadline or expiry would end it at once.
    #[cold]
    pub(super) fn date_earlier_play(&mut self, now: i64) {
        let records = self.state.records.written().iter_mut();
        let stamps = records.flat_map(|record| [&mut record.started, &mut record.ended]);
        for stamp in stamps
            .chain(self.state.entered.written())
            .filter(|stamp| stamp.at == 0)
        {
            stamp.at = now;
        }
    }

    /// `resumed` is when play went on after loading.
    #[cold]
    pub(super) fn date_new_deadlines(&mut self, t: &Table<'_>, resumed: i64) {
        while let Some(timer) = self.undated.pop() {
            let mut anchor = self.state.entered[timer as usize];
            anchor.at = resumed;
            self.set_anchor(t, timer, anchor);
        }
    }

    pub(super) fn publish_time(&mut self, t: &Table<'_>) {
        if t.meta.uses.has(0, uses::TIME_FIELDS) {
            let fields = self.calendar.fields(self.state.now.at);
            for (cell, value) in (t.meta.time_cells.at(0)..).zip(fields) {
                self.set_cell(t, cell, Cell::of_number(value as f64));
            }
        }
    }

    #[inline]
    pub(super) fn apply_time(&mut self, t: &Table<'_>) {
        if self.agenda.has_due(self.state.now) {
            self.fire_timers(t);
        }
    }

    #[inline(never)]
    fn fire_timers(&mut self, t: &Table<'_>) {
        while let Some(timer) = self.agenda.take_due(self.state.now) {
            let quest = t.timers.quest.at(timer);
            match (t.timer_role(timer), t.timers.step.link(timer)) {
                (_, Some(step)) => self.fail(t, step),
                // `expired` is the last outcome of a quest that can expire.
                (TimerRole::Expire, _) => {
                    self.end_quest(t, quest, t.quests.outcomes.at(quest) - 1, None)
                }
                (TimerRole::Lapse, _) => self.publish_streak(t, quest),
                _ => self.wake_offer(t, quest),
            }
        }
    }

    /// What a timer counts from, if it is running.
    #[inline]
    pub fn anchor(&self, t: &Table<'_>, timer: u32) -> Option<Stamp> {
        let row = t.timers.row(timer);
        if let Some(step) = row.link(&t.timers.step) {
            let is_live = matches!(
                self.state.step(step),
                StepState::Available | StepState::Active
            );
            return is_live.then(|| self.state.entered[timer as usize]);
        }
        let quest = row.at(&t.timers.quest);
        let record = &self.state.records[quest as usize];
        match t.timer_role(timer) {
            TimerRole::Expire => {
                (self.state.status(t, quest) == QuestStatus::Open).then_some(record.started)
            }
            _ => (record.runs > 0).then_some(record.ended),
        }
    }

    /// Moves what a timer counts from.
    pub fn set_anchor(&mut self, t: &Table<'_>, timer: u32, anchor: Stamp) {
        let record = &mut self.state.records[t.timers.quest.at(timer) as usize];
        match t.timer_role(timer) {
            TimerRole::Deadline => self.state.entered[timer as usize] = anchor,
            TimerRole::Expire => record.started = anchor,
            TimerRole::Cooldown | TimerRole::Lapse => record.ended = anchor,
        }
        self.schedule(t, timer);
    }

    /// When a running timer has passed, on its own clock.
    pub fn due(&self, t: &Table<'_>, timer: u32) -> Option<i64> {
        let (anchor, period) = (self.anchor(t, timer)?.on(t, timer), t.period(timer));
        let end = self.calendar.end(period, anchor);
        // A streak lasts through the period after that of its last outcome.
        Some(if t.timer_role(timer) == TimerRole::Lapse {
            self.calendar.end(period, end)
        } else {
            end
        })
    }

    pub(super) fn schedule(&mut self, t: &Table<'_>, timer: u32) {
        self.set_due(t, timer, self.due(t, timer).unwrap_or(NEVER));
    }

    fn set_due(&mut self, t: &Table<'_>, timer: u32, due: i64) {
        let on_play_clock = t.timers.on_play_clock.has(timer, 1);
        self.agenda.set(timer, on_play_clock, due);
    }

    /// If not, the quest is woken once it has.
    pub(super) fn has_cooled_down(&mut self, t: &Table<'_>, quest: u32, timer: u32) -> bool {
        let Some(mut ended) = self.anchor(t, timer) else {
            return true;
        };
        let (period, now, last) = (
            t.period(timer),
            self.state.now.on(t, timer),
            ended.on(t, timer),
        );
        if last > now {
            // The clock was turned back. A little restarts the cooldown; a lot was a wrong clock.
            if self.is_far_ahead(period, last, now) {
                let enters_range = match period {
                    Period::Fixed(span) => last - span,
                    _ => self.calendar.end(period, now),
                };
                self.set_due(t, timer, enters_range);
                return true;
            }
            ended = self.state.now;
        } else if now >= self.calendar.end(period, last) {
            return true;
        }
        self.set_anchor(t, timer, ended);
        self.publish_streak(t, quest);
        false
    }

    fn is_far_ahead(&self, period: Period, last: i64, now: i64) -> bool {
        match period {
            Period::Fixed(span) => last - now > span,
            _ => last >= self.calendar.end(period, self.calendar.end(period, now)),
        }
    }

    /// The milliseconds until an unseen quest's cooldown has passed, if it has not.
    pub fn cooldown_left(&self, t: &Table<'_>, quest: u32) -> Option<i64> {
        let unseen = self.state.status(t, quest) == QuestStatus::Unseen;
        let timer = t.quests.cooldown.link(quest).filter(|_| unseen)?;
        let (period, now) = (t.period(timer), self.state.now.on(t, timer));
        let last = self.anchor(t, timer)?.on(t, timer);
        let left = self.calendar.end(period, last.min(now)) - now;
        (left > 0 && !self.is_far_ahead(period, last, now)).then_some(left)
    }

    /// What `streak.Q` reads.
    pub fn streak(&self, t: &Table<'_>, quest: u32) -> u32 {
        let Some(timer) = t.quests.cooldown.link(quest) else {
            return 0;
        };
        let (unit, record) = (t.period(timer), &self.state.records[quest as usize]);
        let index = |instant| self.calendar.index(unit, instant);
        if index(self.state.now.at) - index(record.ended.at) > 1 {
            0
        } else {
            record.streak
        }
    }

    pub(super) fn publish_streak(&mut self, t: &Table<'_>, quest: u32) {
        let Some(cell) = t.quests.streak_cell.link(quest) else {
            return;
        };
        let streak = self.streak(t, quest);
        self.set_cell(t, cell, Cell::of_number(streak.into()));
        if let Some(timer) = t.quests.lapse.link(quest) {
            let due = self
                .due(t, timer)
                .filter(|&due| streak > 0 && due > self.state.now.at);
            self.set_due(t, timer, due.unwrap_or(NEVER));
        }
    }

    /// The earliest readings of the calendar and of the play clock at which something may change.
    pub fn next_due(&self, t: &Table<'_>) -> [Option<i64>; 2] {
        let fields = TimeField::ALL
            .iter()
            .filter_map(|&field| self.next_watched_change(t, field));
        let calendar = fields.fold(self.agenda.earliest(false), i64::min);
        [calendar, self.agenda.earliest(true)].map(|due| (due != NEVER).then_some(due))
    }

    fn next_watched_change(&self, t: &Table<'_>, field: TimeField) -> Option<i64> {
        let now = self.state.now.at;
        let (unbounded, bounded) = wake::cell_watchers(t, t.meta.time_cells.at(0) + field as u32);
        let first = self.watching.next(unbounded.start, bounded.end)?;
        if field != TimeField::Now || first < unbounded.end {
            return Some(self.calendar.next_change(field, now));
        }
        let ahead = wake::first_bound(
            t,
            bounded.clone(),
            super::Cell::of_number(now as f64).rank(),
        );
        let bound = wake::bound(t, self.watching.next(ahead, bounded.end)?);
        Some((bound.number() as i64).max(now + 1))
    }
}

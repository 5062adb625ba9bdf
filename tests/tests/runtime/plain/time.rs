//! Time, with jiff's dates in place of the runtime's arithmetic.

use jiff::civil::{DateTime, date};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use oqf_build::model::{Ext, Text};

use super::Plain;

#[derive(Clone, Copy, Default)]
pub struct Clocks {
    pub calendar: i64,
    pub play: i64,
}

pub struct Days {
    pub zone: TimeZone,
    pub first_weekday: i64,
    pub rollover_hour: i64,
}

fn span(duration: &str) -> Option<i64> {
    match duration {
        "day" | "week" | "month" => None,
        "P1D" => Some(86_400_000),
        _ => Some(duration.parse::<SignedDuration>().unwrap().as_millis() as i64),
    }
}

impl Days {
    fn wall(&self, at: i64) -> DateTime {
        self.zone
            .to_datetime(Timestamp::from_millisecond(at).unwrap())
    }

    pub fn field(&self, name: &str, at: i64) -> i64 {
        let today = (self.wall(at) - SignedDuration::from_hours(self.rollover_hour)).date();
        let day = i64::from((today - date(1970, 1, 1)).get_days());
        match name {
            "now" => at,
            "day" => day,
            "week" => (day + 4 - self.first_weekday).div_euclid(7),
            "weekday" => (day + 4 - self.first_weekday).rem_euclid(7),
            "month" => i64::from(today.year()) * 12 + i64::from(today.month()),
            "hour" => self.wall(at).hour().into(),
            _ => self.wall(at).minute().into(),
        }
    }
}

impl Plain<'_> {
    /// How far the clock has come since `anchor`, and how far the duration needs it to come.
    /// `owners` has the step's extension data, if any, before its quest's.
    fn elapsed(&self, duration: &str, anchor: Clocks, owners: &[&Ext]) -> (i64, i64) {
        let clock = owners.iter().find_map(|ext| ext.words(Ext::CLOCK).next());
        let period = |at| self.days.field(duration, at);
        match span(duration) {
            Some(span) if clock == Some("play") => (self.now.play - anchor.play, span),
            Some(span) => (self.now.calendar - anchor.calendar, span),
            None => (period(self.now.calendar) - period(anchor.calendar), 1),
        }
    }

    fn has_passed(&self, duration: Option<&Text>, anchor: Clocks, owners: &[&Ext]) -> bool {
        let elapsed = duration.map(|duration| self.elapsed(duration, anchor, owners));
        elapsed.is_some_and(|(elapsed, needed)| elapsed >= needed)
    }

    pub(super) fn apply_time(&mut self) {
        for (q, quest) in self.quests.clone().into_iter().enumerate() {
            if self.runs[q].status != "open" {
                continue;
            }
            if self.has_passed(quest.expire.as_ref(), self.runs[q].opened, &[&quest.ext]) {
                self.end(q, "expired", true, "");
                continue;
            }
            for (s, step) in quest.steps.iter().enumerate() {
                let run = &self.runs[q].steps[s];
                if matches!(run.state, "available" | "active")
                    && self.has_passed(
                        step.deadline.as_deref(),
                        run.moved,
                        &[&step.ext, &quest.ext],
                    )
                {
                    self.move_step(q, s, "failed");
                }
            }
        }
    }

    pub(super) fn has_cooled_down(&mut self, q: usize) -> bool {
        let (quest, run) = (self.quests[q], &self.runs[q]);
        let Some(cooldown) = quest.cooldown.as_ref().filter(|_| run.runs > 0) else {
            return true;
        };
        let (elapsed, needed) = self.elapsed(cooldown, run.ended, &[&quest.ext]);
        let on_calendar =
            span(cooldown).is_none() || quest.ext.words(Ext::CLOCK).next() != Some("play");
        let passed = elapsed >= needed || elapsed < -needed;
        if !passed && on_calendar && run.ended.calendar > self.now.calendar {
            self.runs[q].ended = self.now;
        }
        passed
    }

    /// How many of the cooldown's days, weeks or months ago the last outcome was.
    pub(super) fn periods_since_outcome(&self, q: usize) -> Option<i64> {
        let unit = self.quests[q]
            .cooldown
            .as_ref()
            .filter(|it| span(it).is_none())?;
        Some(self.elapsed(unit, self.runs[q].ended, &[]).0)
    }

    pub fn streak(&self, q: usize) -> u32 {
        match self.periods_since_outcome(q) {
            Some(..=1) => self.runs[q].streak,
            _ => 0,
        }
    }
}

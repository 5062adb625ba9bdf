//! Where days, weeks and months begin.

use crate::period::{DAY, HOUR, MINUTE, Period, SECOND};
use crate::vocabulary::TimeField;
use crate::zone::Zone;

/// A day of the week.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Weekday {
    Sunday,
    Monday,
    Tuesday,
    Wednesday,
    Thursday,
    Friday,
    Saturday,
}

/// A time zone, the first day of the week, and the hour at which a day rolls over.
///
/// The default is UTC, Monday and midnight.
#[derive(Clone, Debug, PartialEq)]
pub struct Calendar {
    zone: Zone,
    first_weekday: Weekday,
    rollover: i64,
}

impl Default for Calendar {
    fn default() -> Self {
        Self::fixed_offset(0)
    }
}

impl Calendar {
    /// A zone that is always this many seconds ahead of UTC.
    pub fn fixed_offset(seconds: i32) -> Self {
        let zone = Zone::Fixed(i64::from(seconds) * SECOND);
        Self {
            zone,
            first_weekday: Weekday::Monday,
            rollover: 0,
        }
    }

    /// A zone with rules, such as daylight saving.
    #[cfg(feature = "jiff")]
    pub fn zoned(zone: jiff::tz::TimeZone) -> Self {
        Self {
            zone: Zone::Ruled(zone),
            ..Self::default()
        }
    }

    /// Begins weeks on this day.
    #[must_use]
    pub fn first_weekday(self, first_weekday: Weekday) -> Self {
        Self {
            first_weekday,
            ..self
        }
    }

    /// Begins days at this local hour, taken modulo 24.
    #[must_use]
    pub fn rollover_hour(self, hour: u8) -> Self {
        Self {
            rollover: i64::from(hour % 24) * HOUR,
            ..self
        }
    }

    /// 1970-01-01 was a Thursday.
    fn week_shift(&self) -> i64 {
        Weekday::Thursday as i64 - self.first_weekday as i64
    }

    fn day(&self, instant: i64) -> i64 {
        (self.zone.wall(instant) - self.rollover).div_euclid(DAY)
    }

    /// The value of each [`TimeField`], in order.
    #[doc(hidden)]
    pub fn fields(&self, now: i64) -> [i64; 6] {
        let wall = self.zone.wall(now);
        let day = (wall - self.rollover).div_euclid(DAY);
        let (shifted, time) = (day + self.week_shift(), wall.rem_euclid(DAY));
        [
            now,
            day,
            shifted.div_euclid(7),
            shifted.rem_euclid(7),
            time / HOUR,
            time % HOUR / MINUTE,
        ]
    }

    /// The first instant after `now` at which a field may have another value.
    #[doc(hidden)]
    pub fn next_change(&self, field: TimeField, now: i64) -> i64 {
        let next = |unit: i64| now + unit - self.zone.wall(now).rem_euclid(unit);
        let change = match field {
            TimeField::Now => now + 1,
            TimeField::Day | TimeField::Weekday => self.end(Period::Day, now),
            TimeField::Week => self.end(Period::Week, now),
            TimeField::Hour => next(HOUR),
            TimeField::Minute => next(MINUTE),
        };
        self.zone
            .next_shift(now)
            .map_or(change, |shift| shift.min(change))
    }

    /// Which day, week or month holds the instant. Fixed spans count in days.
    #[doc(hidden)]
    pub fn index(&self, unit: Period, instant: i64) -> i64 {
        let day = self.day(instant);
        match unit {
            Period::Fixed(_) | Period::Day => day,
            Period::Week => (day + self.week_shift()).div_euclid(7),
            Period::Month => month_of_day(day),
        }
    }

    /// When a period that began at `anchor` has passed.
    #[doc(hidden)]
    pub fn end(&self, period: Period, anchor: i64) -> i64 {
        let next = self.index(period, anchor) + 1;
        let day = match period {
            Period::Fixed(span) => return anchor + span,
            Period::Day => next,
            Period::Week => next * 7 - self.week_shift(),
            Period::Month => first_day_of_month(next),
        };
        self.zone.reaches(day * DAY + self.rollover, anchor)
    }
}

const DAYS_IN_400_YEARS: i64 = 146_097;
const MONTHS_IN_400_YEARS: i64 = 4800;

/// Days from the epoch to the start of a month, with January 1970 as month 0.
pub(crate) fn first_day_of_month(month: i64) -> i64 {
    // Years are counted from March of year 0, so that a leap day ends its year.
    let since_march = month + 1970 * 12 - 2;
    let (year, month) = (since_march.div_euclid(12), since_march.rem_euclid(12));
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 - 719_468
}

pub(crate) fn month_of_day(day: i64) -> i64 {
    let estimate = (day * MONTHS_IN_400_YEARS).div_euclid(DAYS_IN_400_YEARS);
    if day < first_day_of_month(estimate) {
        estimate - 1
    } else {
        estimate + i64::from(day >= first_day_of_month(estimate + 1))
    }
}

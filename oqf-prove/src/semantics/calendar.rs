//! When tests of the calendar change their answer. Proofs run on the default calendar, in UTC.

use oqf::{Calendar, Period, TimeField};

use super::Test;

pub const DAY: i64 = 24 * 60 * 60 * 1000;

pub fn field_at(field: TimeField, instant: i64) -> i64 {
    Calendar::default().fields(instant)[field as usize]
}

/// The first instant after `now` at which a period of the calendar ends.
pub fn period_end(period: Period, now: i64) -> i64 {
    Calendar::default().end(period, now)
}

/// How long it takes a field to repeat itself, if it does.
pub fn cycle(field: TimeField) -> Option<i64> {
    match field {
        TimeField::Hour | TimeField::Minute => Some(DAY),
        TimeField::Weekday => Some(7 * DAY),
        TimeField::Now | TimeField::Day | TimeField::Week => None,
    }
}

/// The first instant after `now` at which the test gives another answer, if there is one.
pub fn next_turn(test: Test, field: TimeField, now: i64) -> Option<i64> {
    let (calendar, value) = (Calendar::default(), field_at(field, now));
    let next = |at: &i64| Some(calendar.next_change(field, *at));
    if let Some(cycle) = cycle(field) {
        let mut changes = std::iter::successors(next(&now), next)
            .take(60)
            .take_while(|&at| at <= now + cycle);
        return changes.find(|&at| test.passes(field_at(field, at)) != test.passes(value));
    }
    let edge = test.edges().find(|&edge| edge > value)?;
    let unit = match field {
        TimeField::Day => DAY,
        TimeField::Week => 7 * DAY,
        _ => 1,
    };
    let turn = (edge - value - 1)
        .checked_mul(unit)?
        .checked_add(next(&now)?)?;
    (turn <= oqf::engine::FARTHEST).then_some(turn)
}

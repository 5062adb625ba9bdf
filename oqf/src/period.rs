//! Durations, as cooldowns, expiries and deadlines give them.

/// A length of time in a quest file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Period {
    /// This many milliseconds.
    Fixed(i64),
    /// Until the calendar's next day begins.
    Day,
    /// Until the calendar's next week begins.
    Week,
    /// Until the calendar's next month begins.
    Month,
}

pub(crate) const SECOND: i64 = 1000;
pub(crate) const MINUTE: i64 = 60 * SECOND;
pub(crate) const HOUR: i64 = 60 * MINUTE;
pub(crate) const DAY: i64 = 24 * HOUR;

impl Period {
    /// The longest fixed span: a thousand years.
    pub const LONGEST: i64 = 365_250 * DAY;

    /// Reads `day`, `week`, `month` or `P[nW][nD][T[nH][nM][nS]]`, with a total above zero and
    /// at most [`Period::LONGEST`].
    pub fn parse(text: &str) -> Option<Self> {
        match text {
            "day" => Some(Self::Day),
            "week" => Some(Self::Week),
            "month" => Some(Self::Month),
            _ => milliseconds(text).filter(|&ms| ms > 0).map(Self::Fixed),
        }
    }
}

pub(crate) fn milliseconds(text: &str) -> Option<i64> {
    let parts = text.strip_prefix('P')?;
    let (date, time) = parts.split_once('T').unwrap_or((parts, ""));
    if parts.is_empty() || parts.ends_with('T') {
        return None;
    }
    let date = sum(date, &[('W', 7 * DAY), ('D', DAY)])?;
    let time = sum(time, &[('H', HOUR), ('M', MINUTE), ('S', SECOND)])?;
    date.checked_add(time).filter(|&ms| ms <= Period::LONGEST)
}

fn sum(mut text: &str, units: &[(char, i64)]) -> Option<i64> {
    let mut total = 0_i64;
    for &(letter, size) in units {
        if let Some((digits, rest)) = text.split_once(letter) {
            if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
                return None;
            }
            total = total.checked_add(digits.parse::<i64>().ok()?.checked_mul(size)?)?;
            text = rest;
        }
    }
    text.is_empty().then_some(total)
}

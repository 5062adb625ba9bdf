//! Instants and spans as text.

use core::fmt;

use crate::calendar::{first_day_of_month, month_of_day};
use crate::engine::FARTHEST;
use crate::period::{self, DAY, HOUR, MINUTE, SECOND};

fn digits(text: &str) -> Option<i64> {
    let plain = text.len() <= 6 && text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| plain)
}

/// Splits `12.345` into `12` and 345 milliseconds.
fn split_fraction(text: &str) -> Option<(&str, i64)> {
    let Some((whole, fraction)) = text.split_once('.') else {
        return Some((text, 0));
    };
    let scale = [100, 10, 1].get(fraction.len().checked_sub(1)?)?;
    Some((whole, digits(fraction)? * scale))
}

/// Reads `HH:MM[:SS[.mmm]]`.
fn time_of_day(text: &str) -> Option<i64> {
    let (text, mut total) = split_fraction(text)?;
    let mut parts = text.split(':');
    for (unit, limit, default) in [
        (HOUR, 24, None),
        (MINUTE, 60, None),
        (SECOND, 60, Some("0")),
    ] {
        total += unit * digits(parts.next().or(default)?).filter(|&part| part < limit)?;
    }
    parts.next().is_none().then_some(total)
}

/// Reads `YYYY-MM-DDTHH:MM[:SS[.mmm]]`, then `Z` or an offset such as `+02:00`.
pub(super) fn instant(text: &str) -> Option<i64> {
    let (date, rest) = text.split_once('T')?;
    let (time, zone) = rest.split_at(rest.find(['Z', '+', '-'])?);
    let offset = match zone.split_at(1) {
        ("Z", "") => 0,
        ("+", offset) => time_of_day(offset)?,
        ("-", offset) => -time_of_day(offset)?,
        _ => return None,
    };
    let mut parts = date.splitn(3, '-').map(digits);
    let (year, month, day) = (parts.next()??, parts.next()??, parts.next()??);
    let index = (year - 1970) * 12 + month - 1;
    let day = first_day_of_month(index) + day - 1;
    let exists = (1..=12).contains(&month) && month_of_day(day) == index;
    Some(day * DAY + time_of_day(time)? - offset).filter(|at| exists && at.abs() <= FARTHEST)
}

/// Reads a fixed duration, whose seconds may have a fraction.
pub(super) fn span(text: &str) -> Option<i64> {
    match text.strip_suffix('S').and_then(split_fraction) {
        Some((whole, fraction)) => {
            Some(period::milliseconds(&alloc::format!("{whole}S"))? + fraction)
        }
        None => period::milliseconds(text),
    }
}

pub(super) fn write_instant(f: &mut fmt::Formatter<'_>, at: i64) -> fmt::Result {
    let (day, time) = (at.div_euclid(DAY), at.rem_euclid(DAY));
    let index = month_of_day(day);
    let (year, month) = (1970 + index.div_euclid(12), index.rem_euclid(12) + 1);
    write!(
        f,
        "{year:04}-{month:02}-{:02}",
        day - first_day_of_month(index) + 1
    )?;
    write!(
        f,
        "T{:02}:{:02}:{:02}",
        time / HOUR,
        time % HOUR / MINUTE,
        time % MINUTE / SECOND
    )?;
    write_fraction(f, time)?;
    f.write_str("Z")
}

pub(super) fn write_span(f: &mut fmt::Formatter<'_>, span: i64) -> fmt::Result {
    f.write_str("P")?;
    if span >= DAY {
        write!(f, "{}D", span / DAY)?;
        if span % DAY == 0 {
            return Ok(());
        }
    }
    f.write_str("T")?;
    for (amount, letter) in [(span % DAY / HOUR, 'H'), (span % HOUR / MINUTE, 'M')] {
        if amount > 0 {
            write!(f, "{amount}{letter}")?;
        }
    }
    if span % MINUTE != 0 || span == 0 {
        write!(f, "{}", span % MINUTE / SECOND)?;
        write_fraction(f, span)?;
        f.write_str("S")?;
    }
    Ok(())
}

fn write_fraction(f: &mut fmt::Formatter<'_>, time: i64) -> fmt::Result {
    if time % SECOND == 0 {
        Ok(())
    } else {
        write!(f, ".{:03}", time % SECOND)
    }
}

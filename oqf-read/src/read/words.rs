//! The small values that every spelling writes alike.

use oqf::{ParamType, RewardKind};

use crate::model::Span;
use crate::nearest::one_of;
use crate::parse_error::{Parsed, error};
use crate::wording::quote;

/// The largest whole number that JSON tools keep exactly.
pub const LARGEST_INTEGER: f64 = 9_007_199_254_740_991.0;

pub fn reward_kind(word: &str, span: Span) -> Parsed<RewardKind> {
    let all = RewardKind::ALL.iter().map(|kind| kind.as_str());
    RewardKind::from_word(word).ok_or_else(|| {
        let message = format!("{} is not a reward kind", quote(word));
        error(span, message, one_of(word, all))
    })
}

pub fn param_type(word: &str, span: Span) -> Parsed<ParamType> {
    let all = ParamType::ALL.iter().map(|kind| kind.as_str());
    ParamType::from_word(word).ok_or_else(|| {
        let message = format!("{} is not a parameter type", quote(word));
        error(span, message, one_of(word, all))
    })
}

/// A finite number, such as a reward's amount.
pub fn number(text: &str, span: Span) -> Parsed<f64> {
    match text.trim().parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err(error(
            span,
            format!("{} is not a number", quote(text)),
            "write it like `12` or `-0.5`: a dot for decimals, and no thousands separator",
        )),
    }
}

/// A quest's version.
pub fn version(text: &str, span: Span) -> Parsed<i64> {
    match text.trim().parse::<f64>() {
        Ok(number) if number.fract() == 0.0 && number.abs() <= LARGEST_INTEGER => Ok(number as i64),
        _ => Err(error(
            span,
            format!("the version {} is not a whole number", quote(text)),
            "start at 1, and raise it when the quest changes",
        )),
    }
}

/// An objective's literal count.
pub fn count(number: f64, span: Span) -> Parsed<u32> {
    if number >= 1.0 && number <= f64::from(u32::MAX) && number.fract() == 0.0 {
        return Ok(number as u32);
    }
    let message = format!("a count is a whole number from 1 to {}", u32::MAX);
    Err(error(span, message, "leave the count out to ask for one"))
}

/// Checks a whole extension key, such as `x-editor.pos`.
pub fn ext_key(key: &str, span: Span) -> Parsed<()> {
    let in_namespace = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    let in_name = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-');
    let parts = key.strip_prefix("x-").and_then(|rest| rest.split_once('.'));
    let (namespace, name) = parts.unwrap_or_default();
    let filled = !namespace.is_empty() && !name.is_empty();
    if filled && namespace.bytes().all(in_namespace) && name.bytes().all(in_name) {
        return Ok(());
    }
    Err(error(
        span,
        format!("{} is not an extension key", quote(key)),
        "a key is `x-NAMESPACE.NAME`: the namespace takes `a-z`, `0-9` and `-`, \
         and the name also takes capitals, `_` and `.`",
    ))
}

/// The duration that words such as `10 minutes` or `2h` stand for.
pub fn spoken_duration(text: &str) -> Option<String> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let number = number.parse::<u32>().ok().filter(|&number| number > 0)?;
    Some(match unit.trim().to_lowercase().as_str() {
        "s" | "sec" | "secs" | "second" | "seconds" => format!("PT{number}S"),
        "m" | "min" | "mins" | "minute" | "minutes" => format!("PT{number}M"),
        "h" | "hr" | "hrs" | "hour" | "hours" => format!("PT{number}H"),
        "d" | "day" | "days" => format!("P{number}D"),
        "w" | "week" | "weeks" => format!("P{number}W"),
        _ => return None,
    })
}

//! Comparisons of a counter, as ranges of whole numbers.

use std::ops::Range;

use oqf::{Comparison, Value};

use super::Atom;

const PAST_THE_LAST: u64 = u32::MAX as u64 + 1;

/// The counts for which a comparison with constants holds.
pub fn count_ranges(atom: &Atom<'_>) -> Vec<Range<u64>> {
    // Casts saturate, which clamps these to what a counter can hold.
    let from = |number: f64| (number.ceil() as u64).min(PAST_THE_LAST);
    let above = |number: f64| from(number.floor() + 1.0);
    let mut ranges = match atom {
        Atom::OneOf(_, values) => values
            .iter()
            .filter_map(Value::as_number)
            .map(|number| from(number)..above(number))
            .collect(),
        Atom::Order(_, op, Value::Number(number)) => vec![match op {
            Comparison::Less => 0..from(*number),
            Comparison::AtMost => 0..above(*number),
            Comparison::Greater => above(*number)..PAST_THE_LAST,
            _ => from(*number)..PAST_THE_LAST,
        }],
        _ => Vec::new(),
    };
    ranges.retain(|range| !range.is_empty());
    ranges
}

/// The counts at which a comparison with constants changes its value.
pub fn count_milestones(atom: &Atom<'_>) -> impl Iterator<Item = u32> {
    let edges = count_ranges(atom)
        .into_iter()
        .flat_map(|range| [range.start, range.end]);
    edges
        .filter_map(|edge| u32::try_from(edge).ok())
        .filter(|&edge| edge > 0)
}

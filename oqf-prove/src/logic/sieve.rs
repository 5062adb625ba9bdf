//! Which values the literals of one variable treat alike, without trying each literal on each value.

use oqf::{Comparison, Value};
use rustc_hash::FxHashMap;

use crate::ir::{Atom, Literal};

type Key<'v> = (Option<bool>, Option<u64>, Option<&'v str>);

fn key<'v>(value: &'v Value<'_>) -> Key<'v> {
    let number = value.as_number().map(|it| (it + 0.0).to_bits());
    (value.as_bool(), number, value.as_str())
}

#[derive(Default)]
pub struct Sieve<'l> {
    /// The lower bounds and the upper ones, each with the loosest first.
    bounds: [Vec<(Comparison, f64)>; 2],
    /// By value: the lists that it is in.
    lists: FxHashMap<Key<'l>, Vec<u32>>,
    others: Vec<&'l Literal<'l>>,
}

impl<'l> Sieve<'l> {
    /// Each of `distinct` differs from every other value, whatever the literals say.
    pub fn new(literals: &[&'l Literal<'l>], distinct: &'l [Value<'l>]) -> Self {
        use Comparison::*;
        let (mut sieve, mut lists) = (Self::default(), Vec::new());
        for &literal in literals {
            match literal.atom {
                Atom::Order(_, op, Value::Number(bound)) => {
                    sieve.bounds[usize::from(matches!(op, Less | AtMost))].push((op, bound + 0.0))
                }
                Atom::OneOf(_, ref values) => lists.push(&values[..]),
                _ => sieve.others.push(literal),
            }
        }
        lists.extend(distinct.chunks(1));
        for (nth, list) in (0..).zip(lists) {
            for value in list {
                let lists = sieve.lists.entry(key(value)).or_default();
                if lists.last() != Some(&nth) {
                    lists.push(nth);
                }
            }
        }
        for (bounds, sign) in sieve.bounds.iter_mut().zip([1.0, -1.0]) {
            let is_strict = |op| matches!(op, Less | Greater);
            bounds.sort_by(|left, right| {
                let order = (sign * left.1).total_cmp(&(sign * right.1));
                order.then(is_strict(left.0).cmp(&is_strict(right.0)))
            });
        }
        sieve
    }

    /// The same for two values just when every literal is.
    pub fn class(&self, value: &Value<'_>) -> Vec<u32> {
        let mut class = Vec::new();
        for bounds in &self.bounds {
            class
                .push(bounds.partition_point(|&(op, bound)| op.holds(value, &bound.into())) as u32);
        }
        for literal in &self.others {
            class.push(literal.holds_for(value).into());
        }
        if let Some(lists) = self.lists.get(&key(value)) {
            class.extend_from_slice(lists);
        }
        class
    }
}

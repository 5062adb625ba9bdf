//! Conditions as guards.

use std::cmp::Ordering;

use oqf::{Comparison, Value};

use crate::ir::{self, Atom, Formula, Literal, Variable as Path, mirrored};
use crate::logic::{Satisfied, repeats_a_variable, satisfy};
use crate::semantics::guard::Writer;
use crate::semantics::*;
use crate::work::Work;

/// The work that may go into finding that a condition contradicts itself.
const CONTRADICTION_WORK: u64 = 50_000;

pub struct Conditions<'c, 'a> {
    pub(in crate::semantics) pack: &'c ir::Pack<'a>,
    pub(in crate::semantics) layout: &'c Layout<'a>,
    pub(in crate::semantics) scalars: &'c Scalars<'a>,
}

/// Null, then truths, numbers and strings, so that each comparison with a constant is a range.
pub fn value_order(left: &Value<'_>, right: &Value<'_>) -> Ordering {
    let rank = |value: &Value<'_>| match value {
        Value::Null => 0,
        Value::Bool(truth) => 1 + u8::from(*truth),
        Value::Number(_) => 3,
        Value::Text(_) => 4,
    };
    rank(left).cmp(&rank(right)).then_with(|| {
        let is_less = |left, right| Comparison::Less.holds(left, right);
        is_less(right, left).cmp(&is_less(left, right))
    })
}

pub fn place_of(values: &[Value<'_>], value: &Value<'_>) -> Option<i64> {
    let place = values.binary_search_by(|it| value_order(it, value));
    place.ok().map(|place| place as i64)
}

impl<'a> Conditions<'_, 'a> {
    /// Adds the formula to the guard at the end of `nodes`.
    pub fn write(&self, nodes: &mut Vec<Node>, formula: &Formula<'a>) {
        Writer(nodes).conjunct(|out| match formula {
            Formula::Literal(literal) => self.literal(out, literal),
            _ if self.is_contradiction(formula) => Some(false),
            _ => self.formula(out, formula),
        });
    }

    /// The analyses take most tests one at a time, and would miss this.
    fn is_contradiction(&self, formula: &Formula<'a>) -> bool {
        let literals = formula.literals();
        // A parameter is null outside a run, which its type does not allow for.
        let is_param = |it: &Path<'_>| matches!(it, Path::Param(..));
        repeats_a_variable(&literals)
            && !literals
                .iter()
                .any(|it| it.atom.variables().iter().any(is_param))
            && matches!(
                satisfy(self.pack, formula, &mut Work::new(CONTRADICTION_WORK)),
                Satisfied::Never
            )
    }

    fn formula(&self, out: &mut Writer<'_>, formula: &Formula<'a>) -> Option<bool> {
        let (need, parts) = match formula {
            Formula::Literal(literal) => return self.literal(out, literal),
            Formula::All(parts) => (parts.len(), parts),
            Formula::Any(parts) => (1, parts),
            Formula::AtLeast(need, parts) => (*need as usize, parts),
        };
        let start = out.0.len();
        let truth = out.at_least(need, parts, &mut |out, part| self.formula(out, part));
        if let Some(test) = as_one_range(&out.0[start..]) {
            out.0.truncate(start);
            out.node(Node::Test(test));
        }
        truth
    }

    fn literal(&self, out: &mut Writer<'_>, literal: &Literal<'a>) -> Option<bool> {
        let Literal {
            atom,
            negated,
            span: _,
        } = literal;
        let path = match atom {
            Atom::Fixed(truth) => return Some(*truth),
            Atom::Pair(op, sides) => return self.pair(out, *op, **sides, *negated),
            Atom::Mark(Path::Step(quest, step), mask) if mask.is_power_of_two() => {
                let state = mask.trailing_zeros().into();
                return out.node(Node::Test(Test::is(self.layout.step(*quest, *step), state)));
            }
            Atom::Mark(path, _) | Atom::OneOf(path, _) | Atom::Order(path, ..) => *path,
        };
        if let Some(cases) = self.cases(path) {
            let (passing, failing): (Vec<_>, Vec<_>) = cases
                .into_iter()
                .partition(|(value, _)| literal.holds_for(value));
            // Name the side that a new game is not on, so that a test and its opposite share a range.
            let negated = passing.iter().any(|(_, test)| test.passes(0));
            let named = if negated { failing } else { passing };
            let var = named.first().map_or(0, |(_, test)| test.var);
            return ranges(
                out,
                var,
                named.iter().map(|it| it.1.range).collect(),
                negated,
            );
        }
        let var = self.var(path);
        let found = match self.scalars.0.get(&var) {
            Some(values) => scalar_ranges(values, atom),
            None => whole_ranges(atom),
        };
        ranges(out, var, found, *negated)
    }

    /// For a path with a few fixed values: each, and the test that it has that value.
    fn cases(&self, path: Path<'a>) -> Option<Vec<(Value<'static>, Test)>> {
        let either = |test: Test, no: Value<'static>, yes| vec![(no, test.negated()), (yes, test)];
        let states = |var: Var, last: Range| {
            let range = |bit| {
                if bit == last.lo {
                    last
                } else {
                    Range::only(bit)
                }
            };
            let case = |bit| (path.mark_value(bit as usize), Test::within(var, range(bit)));
            (0..=last.lo).map(case).collect()
        };
        let once = |quest: u32| !self.pack.quests[quest as usize].repeat;
        Some(match path {
            Path::Step(quest, step) => states(self.layout.step(quest, step), Range::only(SKIPPED)),
            Path::Status(quest) => states(self.layout.status(quest), self.closed(quest)),
            Path::Reached(quest, outcome) => {
                either(self.reached(quest, outcome), false.into(), true.into())
            }
            Path::OutcomeRuns(quest, outcome) if once(quest) => {
                either(self.reached(quest, outcome), 0.into(), 1.into())
            }
            Path::Runs(quest) if once(quest) => {
                let closed = Test::within(self.layout.status(quest), self.closed(quest));
                either(closed, 0.into(), 1.into())
            }
            _ => return None,
        })
    }

    fn closed(&self, quest: u32) -> Range {
        let outcomes = self.pack.quests[quest as usize].outcomes.len();
        Range::new(CLOSED, CLOSED + outcomes.max(1) as i64 - 1)
    }

    pub fn reached(&self, quest: u32, outcome: u32) -> Test {
        match self.pack.quests[quest as usize].repeat {
            true => Test::within(self.var(Path::OutcomeRuns(quest, outcome)), Range::from(1)),
            false => Test::is(self.layout.status(quest), CLOSED + i64::from(outcome)),
        }
    }

    fn var(&self, path: Path<'a>) -> Var {
        match path {
            Path::Count(quest, step) => self.layout.count(quest, step),
            _ => self.layout.others[&Meaning::Path(path)],
        }
    }

    /// A side with a few fixed values is split into those, which leaves plain tests of the other.
    fn pair(
        &self,
        out: &mut Writer<'_>,
        op: Comparison,
        [left, right]: [Path<'a>; 2],
        negated: bool,
    ) -> Option<bool> {
        let (cases, op, other) = match (self.cases(left), self.cases(right)) {
            (_, Some(cases)) => (cases, op, left),
            (Some(cases), _) => (cases, mirrored(op), right),
            (None, None) => {
                let sides = [self.var(left), self.var(right)];
                return out.node(Node::Pair(Pair { op, sides, negated }));
            }
        };
        out.at_least(1, cases, &mut |out, (value, test)| {
            let literal =
                Literal::new(Atom::compare(other, op, value), negated, Default::default());
            out.at_least(2, [None, Some(&literal)], &mut |out, part| match part {
                None => out.node(Node::Test(test)),
                Some(literal) => self.literal(out, literal),
            })
        })
    }
}

/// The variable is in one of the ranges or, if `negated`, in none.
fn ranges(out: &mut Writer<'_>, var: Var, ranges: Vec<Range>, negated: bool) -> Option<bool> {
    let ranges = merged(ranges);
    let need = if negated { ranges.len() } else { 1 };
    out.at_least(need, ranges, &mut |out, range| {
        let inside = !negated;
        out.node(Node::Test(Test { var, range, inside }))
    })
}

fn merged(mut ranges: Vec<Range>) -> Vec<Range> {
    ranges.retain(|range| range.lo <= range.hi);
    ranges.sort_unstable();
    ranges.dedup_by(|next, last| {
        let joins = next.lo <= last.hi.saturating_add(1);
        if joins {
            *last = last.hull(*next);
        }
        joins
    });
    ranges
}

/// An `or` of neighbouring values of one variable, such as all a quest's endings, or its opposite.
fn as_one_range(part: &Guard) -> Option<Test> {
    let [Node::AtLeast { need, parts, .. }, Node::Test(first), ..] = *part else {
        return None;
    };
    let is_alike = |node: &Node| matches!(node, Node::Test(test) if test.var == first.var && test.inside == first.inside);
    if need != if first.inside { 1 } else { parts } || !part[1..].iter().all(is_alike) {
        return None;
    }
    match merged(guard::tests(part).map(|test| test.range).collect())[..] {
        [range] => Some(Test { range, ..first }),
        _ => None,
    }
}

fn scalar_ranges(values: &[Value<'_>], atom: &Atom<'_>) -> Vec<Range> {
    match atom {
        Atom::OneOf(_, members) => {
            let places = members.iter().filter_map(|member| place_of(values, member));
            places.map(Range::only).collect()
        }
        Atom::Order(_, op, bound) => {
            let is_upper = matches!(op, Comparison::Less | Comparison::AtMost);
            let passes = |value: &Value<'_>| op.holds(value, bound);
            let is_below = |value: &Value<'_>| value_order(value, bound).is_lt();
            let is_above = |value: &Value<'_>| value_order(value, bound).is_gt();
            let start = values.partition_point(|it| {
                !passes(it)
                    && if is_upper {
                        is_below(it)
                    } else {
                        !is_above(it)
                    }
            });
            let length = values[start..].partition_point(passes);
            vec![Range::new(start as i64, (start + length) as i64 - 1)]
        }
        Atom::Fixed(_) | Atom::Mark(..) | Atom::Pair(..) => Vec::new(),
    }
}

fn whole_ranges(atom: &Atom<'_>) -> Vec<Range> {
    // Casts saturate, and the range of a variable never comes near the ends.
    let (floor, ceil) = (|it: f64| it.floor() as i64, |it: f64| it.ceil() as i64);
    match *atom {
        Atom::OneOf(_, ref members) => {
            let numbers = members.iter().filter_map(Value::as_number);
            numbers.map(|it| Range::new(ceil(it), floor(it))).collect()
        }
        Atom::Order(_, op, Value::Number(bound)) => vec![match op {
            Comparison::Less => Range::new(i64::MIN, ceil(bound).saturating_sub(1)),
            Comparison::AtMost => Range::new(i64::MIN, floor(bound)),
            Comparison::Greater => Range::from(floor(bound).saturating_add(1)),
            _ => Range::from(ceil(bound)),
        }],
        _ => Vec::new(),
    }
}

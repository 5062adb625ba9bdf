//! A few values that stand for all the values of a variable.
//!
//! Comparisons only tell where a value lies among the constants, and among the variables that it is
//! compared with. So each constant, and as many points between two constants as there are such
//! variables, are enough.

use oqf::{Comparison, ParamType, TimeField, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::sieve::Sieve;
use crate::ir::{Atom, Literal, Pack, Variable};

/// Values are made for up to this many variables compared with each other.
const LARGEST_GROUP: usize = 48;

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Mark,
    Scalar { nullable: bool },
    Whole(f64, f64),
    Real(f64, f64),
    Text,
}

fn type_of(pack: &Pack<'_>, variable: Variable<'_>) -> Type {
    match variable {
        Variable::Step(..) | Variable::Status(_) | Variable::Reached(..) => Type::Mark,
        Variable::Flag(_) => Type::Scalar { nullable: false },
        Variable::Var(name) => match pack.counter(name).map(|it| &pack.counters[it as usize]) {
            Some(counter) => Type::Whole(
                counter.min as f64,
                counter.max.map_or(f64::INFINITY, |it| it as f64),
            ),
            None => Type::Scalar { nullable: true },
        },
        Variable::Time(TimeField::Hour) => Type::Whole(0.0, 23.0),
        Variable::Time(TimeField::Minute) => Type::Whole(0.0, 59.0),
        Variable::Time(TimeField::Weekday) => Type::Whole(0.0, 6.0),
        Variable::Time(_) => Type::Whole(f64::NEG_INFINITY, f64::INFINITY),
        Variable::Param(quest, param) => match pack.quests[quest as usize].params[param as usize] {
            param if param.kind == ParamType::Number => {
                Type::Real(param.bounds().0, param.bounds().1)
            }
            _ => Type::Text,
        },
        _ => Type::Whole(0.0, f64::INFINITY),
    }
}

#[derive(Default)]
pub struct Domains<'a> {
    /// In the order of the variables, and the plainest values first.
    pub values: Vec<(Variable<'a>, Vec<Value<'a>>)>,
    /// Too many variables are compared with each other for these to stand for all their orders.
    pub is_partial: bool,
}

#[derive(Default)]
struct Group<'l, 'a> {
    members: Vec<Variable<'a>>,
    literals: Vec<&'l Literal<'a>>,
    constants: Vec<Value<'a>>,
}

impl<'a> Domains<'a> {
    /// `telling` are further values that each differ from all others in their effect.
    pub fn of(
        pack: &Pack<'_>,
        literals: &[&Literal<'a>],
        telling: &[(Variable<'a>, Value<'a>)],
    ) -> Self {
        let (mut values, mut is_partial) = (Vec::new(), false);
        for mut group in groups(literals, telling) {
            is_partial |= group.members.len() > LARGEST_GROUP;
            let distinct = std::mem::take(&mut group.constants);
            let points = Points::of(pack, &group, &distinct);
            for &member in &group.members {
                let mut candidates = points.candidates(member, type_of(pack, member));
                if group.members.len() == 1 {
                    // Values that every literal treats alike are one value.
                    let (sieve, mut seen) =
                        (Sieve::new(&group.literals, &distinct), FxHashSet::default());
                    candidates.retain(|value| seen.insert(sieve.class(value)));
                }
                values.push((member, candidates));
            }
        }
        values.sort_by_key(|it| it.0);
        Self { values, is_partial }
    }

    /// Where a variable is among `values`.
    pub fn place(&self, variable: &Variable<'a>) -> Option<usize> {
        self.values.binary_search_by(|it| it.0.cmp(variable)).ok()
    }
}

fn groups<'l, 'a>(
    literals: &[&'l Literal<'a>],
    telling: &[(Variable<'a>, Value<'a>)],
) -> Vec<Group<'l, 'a>> {
    let mut index = FxHashMap::default();
    let mut groups: Vec<Group<'l, 'a>> = Vec::new();
    let variables = literals.iter().flat_map(|literal| literal.atom.variables());
    for &variable in variables.chain(telling.iter().map(|(variable, _)| variable)) {
        index.entry(variable).or_insert_with(|| {
            groups.push(Group {
                members: vec![variable],
                ..Default::default()
            });
            groups.len() - 1
        });
    }
    for literal in literals {
        if let [left, right] = literal.atom.variables() {
            let (mut kept, mut merged) = (index[left], index[right]);
            if groups[kept].members.len() < groups[merged].members.len() {
                (kept, merged) = (merged, kept);
            }
            if kept != merged {
                let members = std::mem::take(&mut groups[merged].members);
                members
                    .iter()
                    .for_each(|&member| _ = index.insert(member, kept));
                groups[kept].members.extend(members);
            }
        }
    }
    for &literal in literals {
        if let Some(variable) = literal.atom.variables().first() {
            groups[index[variable]].literals.push(literal);
        }
    }
    for (variable, value) in telling {
        groups[index[variable]].constants.push(value.clone());
    }
    groups.retain(|group| !group.members.is_empty());
    groups
}

/// The values that stand for all, for a group of variables compared with each other.
struct Points<'a> {
    numbers: Vec<f64>,
    /// Parameters stay fixed while other variables move around them, so those need more points.
    finer: Vec<f64>,
    texts: Vec<Value<'a>>,
}

impl<'a> Points<'a> {
    fn of(pack: &Pack<'_>, group: &Group<'_, 'a>, telling: &[Value<'a>]) -> Self {
        let size = group.members.len().min(LARGEST_GROUP);
        let mut constants = telling.to_vec();
        let mut orders_text = false;
        for literal in &group.literals {
            match &literal.atom {
                Atom::OneOf(_, values) => constants.extend(values.iter().cloned()),
                Atom::Order(_, _, value) => {
                    orders_text |= value.as_str().is_some();
                    constants.push(value.clone());
                }
                Atom::Pair(op, _) => orders_text |= *op != Comparison::Equal,
                Atom::Fixed(_) | Atom::Mark(..) => {}
            }
        }
        for &member in &group.members {
            match type_of(pack, member) {
                Type::Whole(min, max) | Type::Real(min, max) => {
                    constants.extend([min.into(), max.into()])
                }
                Type::Mark if size > 1 => {
                    constants
                        .extend((0..member.marks().unwrap_or(0)).map(|bit| member.mark_value(bit)));
                }
                _ => {}
            }
        }
        let mut numbers: Vec<f64> = constants
            .iter()
            .filter_map(Value::as_number)
            .filter(|it| it.is_finite())
            .collect();
        if numbers.is_empty() && size > 1 {
            numbers.push(1.0);
        }
        let reach = size as i32;
        for at in 0..numbers.len() {
            let floor = numbers[at].floor();
            numbers.extend(
                (1..=reach)
                    .chain(-reach..=0)
                    .map(|offset| floor + f64::from(offset)),
            );
        }
        if numbers.is_empty() {
            numbers.push(1.0);
        }
        let numbers = with_points_between(numbers, size);
        let has_param = group
            .members
            .iter()
            .any(|member| matches!(member, Variable::Param(..)));
        let finer = if has_param && size > 1 {
            with_points_between(numbers.clone(), size)
        } else {
            numbers.clone()
        };
        Self {
            numbers,
            finer,
            texts: texts(constants, size, orders_text),
        }
    }

    fn candidates(&self, variable: Variable<'_>, kind: Type) -> Vec<Value<'a>> {
        let within = |min: f64, max: f64| {
            self.numbers
                .iter()
                .copied()
                .filter(move |it| (min..=max).contains(it))
        };
        match kind {
            Type::Mark => (0..variable.marks().unwrap_or(0))
                .map(|bit| variable.mark_value(bit))
                .collect(),
            Type::Whole(min, max) => within(min, max)
                .filter(|it| it.fract() == 0.0)
                .map(Value::from)
                .collect(),
            Type::Real(min, max) => within(min, max).map(Value::from).collect(),
            Type::Text => self
                .texts
                .iter()
                .filter(|text| text.as_str() != Some(""))
                .cloned()
                .collect(),
            Type::Scalar { nullable } => {
                let null = nullable.then_some(Value::Null);
                let truths = null.into_iter().chain([false.into(), true.into()]);
                truths
                    .chain(self.finer.iter().map(|&it| it.into()))
                    .chain(self.texts.iter().cloned())
                    .collect()
            }
        }
    }
}

/// The numbers in their order, without repeats, then `count` more in each gap and past each end.
fn with_points_between(mut numbers: Vec<f64>, count: usize) -> Vec<f64> {
    let mut sorted = numbers.clone();
    sorted.sort_by(f64::total_cmp);
    sorted.dedup();
    let (mut low, mut high) = (sorted[0], sorted[sorted.len() - 1]);
    for _ in 0..count {
        (low, high) = (
            (low - 1.0).min(low.next_down()),
            (high + 1.0).max(high.next_up()),
        );
        numbers.extend([high, low].into_iter().filter(|it| it.is_finite()));
    }
    for gap in sorted.windows(2) {
        let mut last = gap[0];
        for nth in 1..=count {
            let share = nth as f64 / (count + 1) as f64;
            last = (gap[0] * (1.0 - share) + gap[1] * share).max(last.next_up());
            numbers.extend((last < gap[1]).then_some(last));
        }
    }
    let mut seen = FxHashSet::default();
    numbers.retain(|number| seen.insert((number + 0.0).to_bits()));
    numbers
}

fn texts(mut constants: Vec<Value<'_>>, count: usize, ordered: bool) -> Vec<Value<'_>> {
    let mut seen = FxHashSet::default();
    constants.retain(|value| {
        value
            .as_str()
            .is_some_and(|text| seen.insert(text.to_owned()))
    });
    let others = (1..).map(|nth| {
        if nth == 1 {
            "other".to_owned()
        } else {
            format!("other_{nth}")
        }
    });
    let mut made: Vec<String> = others
        .filter(|text| !seen.contains(text))
        .take(count + 1)
        .collect();
    if ordered {
        // Nothing lies between a string and itself with a NUL added, and nothing below "".
        let stems = constants.iter().filter_map(Value::as_str).chain([""]);
        made.extend(
            stems
                .flat_map(|stem| (0..=count).map(move |nuls| stem.to_owned() + &"\0".repeat(nuls))),
        );
    }
    constants.extend(
        made.into_iter()
            .filter(|text| seen.insert(text.clone()))
            .map(Value::from),
    );
    constants
}

//! Conditions with every `not` pushed down to a comparison.

use oqf::{Comparison, QuestStatus, StepState, TimeField, Value};

use crate::model::Span;

#[derive(Clone, Debug, PartialEq)]
pub enum Formula<'a> {
    Literal(Literal<'a>),
    All(Vec<Formula<'a>>),
    Any(Vec<Formula<'a>>),
    /// At least this many of the parts hold. It may be 0, or more than there are.
    AtLeast(u32, Vec<Formula<'a>>),
}

/// One comparison as written, or its opposite.
#[derive(Clone, Debug, PartialEq)]
pub struct Literal<'a> {
    pub atom: Atom<'a>,
    /// Never set on [`Atom::Fixed`] or [`Atom::Mark`], which hold their own negation.
    pub negated: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Atom<'a> {
    Fixed(bool),
    /// A step's state, a quest's status or an outcome is one of those whose bits are set.
    Mark(Variable<'a>, u8),
    OneOf(Variable<'a>, Vec<Value<'a>>),
    /// The variable is less than, at most, greater than or at least a constant.
    Order(Variable<'a>, Comparison, Value<'a>),
    Pair(Comparison, Box<[Variable<'a>; 2]>),
}

/// The first number is always a quest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variable<'a> {
    Step(u32, u32),
    Status(u32),
    Reached(u32, u32),
    Count(u32, u32),
    Param(u32, u32),
    Runs(u32),
    OutcomeRuns(u32, u32),
    Streak(u32),
    Flag(&'a str),
    Var(&'a str),
    Time(TimeField),
}

impl Variable<'_> {
    /// The quest whose state this is.
    pub fn quest(mut self) -> Option<u32> {
        self.quest_mut().copied()
    }

    pub fn quest_mut(&mut self) -> Option<&mut u32> {
        use Variable::*;
        match self {
            Step(quest, _) | Reached(quest, _) | Count(quest, _) | Param(quest, _) => Some(quest),
            Status(quest) | Runs(quest) | OutcomeRuns(quest, _) | Streak(quest) => Some(quest),
            Flag(_) | Var(_) | Time(_) => None,
        }
    }

    /// How many values it has, if it is a mark.
    pub fn marks(self) -> Option<usize> {
        match self {
            Variable::Step(..) => Some(StepState::ALL.len()),
            Variable::Status(_) => Some(QuestStatus::ALL.len()),
            Variable::Reached(..) => Some(2),
            _ => None,
        }
    }

    /// The mask of all its values, if it is a mark.
    pub fn every_mark(self) -> u8 {
        (1 << self.marks().unwrap_or(0)) - 1
    }

    /// What conditions read when a mark has this bit set.
    pub fn mark_value(self, bit: usize) -> Value<'static> {
        match self {
            Variable::Step(..) => StepState::ALL[bit].as_str().into(),
            Variable::Status(_) => QuestStatus::ALL[bit].as_str().into(),
            _ => Value::Bool(bit == 1),
        }
    }
}

impl<'a> Atom<'a> {
    pub fn variables(&self) -> &[Variable<'a>] {
        match self {
            Atom::Fixed(_) => &[],
            Atom::Mark(variable, _) | Atom::OneOf(variable, _) | Atom::Order(variable, ..) => {
                std::slice::from_ref(variable)
            }
            Atom::Pair(_, sides) => &sides[..],
        }
    }

    pub fn variables_mut(&mut self) -> &mut [Variable<'a>] {
        match self {
            Atom::Fixed(_) => &mut [],
            Atom::Mark(variable, _) | Atom::OneOf(variable, _) | Atom::Order(variable, ..) => {
                std::slice::from_mut(variable)
            }
            Atom::Pair(_, sides) => &mut sides[..],
        }
    }

    /// `variable op constant`, for any operator but `!=` and `in`.
    pub fn compare(variable: Variable<'a>, op: Comparison, constant: Value<'a>) -> Self {
        match (variable.marks(), op) {
            (Some(_), _) => Self::mark(variable, |value| op.holds(value, &constant)),
            (None, Comparison::Equal) => Atom::OneOf(variable, vec![constant]),
            (None, _) => Atom::Order(variable, op, constant),
        }
    }

    pub fn one_of(variable: Variable<'a>, values: Vec<Value<'a>>) -> Self {
        match variable.marks() {
            Some(_) => Self::mark(variable, |value| values.contains(value)),
            None => Atom::OneOf(variable, values),
        }
    }

    fn mark(variable: Variable<'a>, holds: impl Fn(&Value<'_>) -> bool) -> Self {
        let bits =
            (0..variable.marks().unwrap_or(0)).filter(|&bit| holds(&variable.mark_value(bit)));
        Atom::Mark(variable, bits.fold(0, |mask, bit| mask | 1 << bit))
    }
}

impl<'a> Literal<'a> {
    pub fn new(atom: Atom<'a>, negated: bool, span: Span) -> Self {
        let (atom, negated) = match atom {
            Atom::Fixed(value) => (Atom::Fixed(value != negated), false),
            Atom::Mark(variable, mask) if negated => {
                (Atom::Mark(variable, !mask & variable.every_mark()), false)
            }
            atom => (atom, negated),
        };
        Self {
            atom,
            negated,
            span,
        }
    }
}

impl<'a> Formula<'a> {
    pub fn fixed(value: bool) -> Self {
        Formula::Literal(Literal::new(Atom::Fixed(value), false, Span::default()))
    }

    pub fn negation(&self) -> Self {
        let negate = |parts: &[Self]| parts.iter().map(Self::negation).collect();
        match self {
            Formula::Literal(literal) => Formula::Literal(literal.negation()),
            Formula::All(parts) => Formula::Any(negate(parts)),
            Formula::Any(parts) => Formula::All(negate(parts)),
            Formula::AtLeast(least, parts) => {
                Formula::AtLeast(opposite_least(*least, parts.len()), negate(parts))
            }
        }
    }

    pub fn each_literal<'s>(&'s self, visit: &mut impl FnMut(&'s Literal<'a>)) {
        match self {
            Formula::Literal(literal) => visit(literal),
            Formula::All(parts) | Formula::Any(parts) | Formula::AtLeast(_, parts) => {
                for part in parts {
                    part.each_literal(visit);
                }
            }
        }
    }

    pub fn each_literal_mut(&mut self, visit: &mut impl FnMut(&mut Literal<'a>)) {
        match self {
            Formula::Literal(literal) => visit(literal),
            Formula::All(parts) | Formula::Any(parts) | Formula::AtLeast(_, parts) => {
                for part in parts {
                    part.each_literal_mut(visit);
                }
            }
        }
    }
}

/// Fewer than `least` of the parts hold exactly when at least this many do not.
pub fn opposite_least(least: u32, parts: usize) -> u32 {
    (parts as u32 + 1).saturating_sub(least)
}

/// The operator that says the same with its sides swapped.
pub fn mirrored(op: Comparison) -> Comparison {
    match op {
        Comparison::Less => Comparison::Greater,
        Comparison::AtMost => Comparison::AtLeast,
        Comparison::Greater => Comparison::Less,
        Comparison::AtLeast => Comparison::AtMost,
        symmetric => symmetric,
    }
}

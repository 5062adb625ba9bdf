//! From a condition's tree to a [`Formula`].

use std::cell::Cell;

use oqf::{Comparison, StepState, Value};

use super::Names;
use crate::code::Code;
use crate::finding::Finding;
use crate::ir::{Atom, Formula, Literal, Variable, mirrored, opposite_least};
use crate::limits::COMPARISONS;
use crate::model::{Condition, Expr, Path, Scalar, Span};

/// Lowers the conditions of one quest, or of one conversation.
pub struct Conditions<'n, 'a> {
    pub names: &'n Names<'a>,
    /// The quest that a path with no quest in it refers to.
    pub own: &'n dyn Fn(Path<'a>) -> Option<u32>,
    /// Set once a path names something that the pack lacks.
    pub unresolved: Cell<bool>,
}

enum Operand<'a> {
    Constant(Value<'a>),
    List(&'a [Scalar]),
    Read(Variable<'a>),
    Truth(&'a Condition),
}

struct TooLarge;

struct Lowering<'c, 'n, 'a> {
    of: &'c Conditions<'n, 'a>,
    comparisons: usize,
}

impl<'a> Conditions<'_, 'a> {
    pub fn lower(&self, condition: &'a Condition) -> Result<Formula<'a>, Box<Finding>> {
        Lowering {
            of: self,
            comparisons: 0,
        }
        .formula(condition, false)
        .map_err(|TooLarge| {
            let message = format!("a condition may make at most {COMPARISONS} comparisons");
            let finding = Finding::new(Code::ConditionInvalid, message)
                .label(condition.span, "this one makes more")
                .note(
                    "each member of a list counts, comparing two conditions counts both twice, and \
                     `N of` counts its parts up to N times",
                )
                .help("move parts of it into steps of their own");
            Box::new(finding)
        })
    }
}

impl<'a> Lowering<'_, '_, 'a> {
    fn formula(
        &mut self,
        condition: &'a Condition,
        negated: bool,
    ) -> Result<Formula<'a>, TooLarge> {
        let span = condition.span;
        match &condition.value {
            Expr::Not(inner) => self.formula(inner, !negated),
            Expr::And(operands) | Expr::Or(operands) => {
                let mut parts = Vec::with_capacity(operands.len());
                for operand in operands {
                    parts.push(self.formula(operand, negated)?);
                }
                let all = matches!(condition.value, Expr::And(_)) != negated;
                Ok(if all {
                    Formula::All(parts)
                } else {
                    Formula::Any(parts)
                })
            }
            Expr::AtLeast(least, operands) => {
                let before = self.comparisons;
                let parts = operands
                    .iter()
                    .map(|operand| self.formula(operand, negated));
                let parts = parts.collect::<Result<Vec<_>, _>>()?;
                // The table has each part once for each count that can stand before it.
                let opposite = opposite_least(*least, parts.len());
                let copies = (*least).min(opposite).max(1) as usize;
                self.spend((self.comparisons - before).saturating_mul(copies - 1))?;
                Ok(Formula::AtLeast(
                    if negated { opposite } else { *least },
                    parts,
                ))
            }
            Expr::Compare(op, sides) => {
                let (left, right) = (self.operand(&sides[0]), self.operand(&sides[1]));
                match op {
                    Comparison::NotEqual => {
                        self.compare(Comparison::Equal, &left, &right, !negated, span)
                    }
                    _ => self.compare(*op, &left, &right, negated, span),
                }
            }
            Expr::List(members) => self.literal(Atom::Fixed(!members.is_empty()), negated, span),
            Expr::Literal(_) | Expr::Var(_) => {
                let falsy = vec![Value::Null, false.into(), 0.into(), "".into()];
                let atom = match self.operand(condition) {
                    Operand::Read(variable) => Atom::one_of(variable, falsy),
                    Operand::Constant(value) => Atom::Fixed(falsy.contains(&value)),
                    _ => Atom::Fixed(true),
                };
                self.literal(atom, !negated, span)
            }
        }
    }

    fn operand(&self, condition: &'a Condition) -> Operand<'a> {
        match &condition.value {
            Expr::Literal(value) => Operand::Constant(value.to_value()),
            Expr::List(members) => Operand::List(members),
            Expr::Var(text) => {
                let path = Path::parse(text).ok();
                match (
                    path.and_then(|path| self.of.names.resolve(path, (self.of.own)(path))),
                    path,
                ) {
                    (Some(variable), _) => Operand::Read(variable),
                    // `runs.Q.expired`, of a quest that cannot expire.
                    (None, Some(Path::Runs { quest, .. }))
                        if self.of.names.quest(quest).is_some() =>
                    {
                        Operand::Constant(0.into())
                    }
                    (None, _) => {
                        self.of.unresolved.set(true);
                        Operand::Constant(Value::Null)
                    }
                }
            }
            _ => Operand::Truth(condition),
        }
    }

    fn compare(
        &mut self,
        op: Comparison,
        left: &Operand<'a>,
        right: &Operand<'a>,
        negated: bool,
        span: Span,
    ) -> Result<Formula<'a>, TooLarge> {
        use Operand::*;
        let members = |list: &'a [Scalar]| list.iter().map(Scalar::to_value).collect::<Vec<_>>();
        let atom = match (left, op, right) {
            (Read(step @ Variable::Step(..)), Comparison::Equal, Constant(Value::Text(word))) => {
                Atom::Mark(
                    *step,
                    StepState::from_word(word).map_or(0, |state| 1 << state as u8),
                )
            }
            (Truth(inner), ..) => return self.split(inner, op, right, negated, span),
            (Read(variable), Comparison::In, List(list)) => Atom::one_of(*variable, members(list)),
            (Constant(value), Comparison::In, List(list)) => {
                Atom::Fixed(members(list).contains(value))
            }
            (List(left), Comparison::Equal, List(right)) => Atom::Fixed(left == right),
            (_, Comparison::In, _) | (List(_), ..) | (.., List(_)) => Atom::Fixed(false),
            (.., Truth(_)) | (Constant(_), _, Read(_)) => {
                return self.compare(mirrored(op), right, left, negated, span);
            }
            (Constant(left), _, Constant(right)) => Atom::Fixed(op.holds(left, right)),
            (Read(variable), _, Constant(value)) => Atom::compare(*variable, op, value.clone()),
            (Read(left), _, Read(right)) => Atom::Pair(op, Box::new([*left, *right])),
        };
        self.literal(atom, negated, span)
    }

    /// Compares the truth of `inner` with `other`, by cases.
    fn split(
        &mut self,
        inner: &'a Condition,
        op: Comparison,
        other: &Operand<'a>,
        negated: bool,
        span: Span,
    ) -> Result<Formula<'a>, TooLarge> {
        let mut case =
            |truth: bool| self.compare(op, &Operand::Constant(truth.into()), other, negated, span);
        let (if_true, if_false) = (case(true)?, case(false)?);
        let fixed = |formula: &Formula<'_>| match formula {
            Formula::Literal(Literal {
                atom: Atom::Fixed(value),
                ..
            }) => Some(*value),
            _ => None,
        };
        match (fixed(&if_true), fixed(&if_false)) {
            (Some(when_true), Some(when_false)) if when_true == when_false => Ok(if_true),
            (Some(when_true), Some(_)) => self.formula(inner, !when_true),
            _ => Ok(Formula::Any(vec![
                Formula::All(vec![self.formula(inner, false)?, if_true]),
                Formula::All(vec![self.formula(inner, true)?, if_false]),
            ])),
        }
    }

    fn literal(
        &mut self,
        atom: Atom<'a>,
        negated: bool,
        span: Span,
    ) -> Result<Formula<'a>, TooLarge> {
        self.spend(match &atom {
            Atom::OneOf(_, values) => values.len().max(1),
            _ => 1,
        })?;
        Ok(Formula::Literal(Literal::new(atom, negated, span)))
    }

    fn spend(&mut self, comparisons: usize) -> Result<(), TooLarge> {
        self.comparisons = self.comparisons.saturating_add(comparisons);
        if self.comparisons > COMPARISONS {
            Err(TooLarge)
        } else {
            Ok(())
        }
    }
}

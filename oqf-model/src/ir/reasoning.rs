//! What the prover asks of formulas. Play never comes here: it runs the table's records.

use oqf::{Comparison, Value};

use super::{Atom, Formula, Literal, Variable};
use crate::model::Span;

impl<'a> Literal<'a> {
    /// Its truth when each variable has the value given.
    pub fn holds<'v>(&self, value: impl Fn(Variable<'a>) -> Value<'v>) -> bool {
        match &self.atom {
            Atom::Fixed(truth) => *truth,
            Atom::Pair(op, sides) => op.holds(&value(sides[0]), &value(sides[1])) != self.negated,
            atom => self.holds_for(&value(atom.variables()[0])),
        }
    }

    /// Its truth when its one variable has this value.
    pub fn holds_for(&self, value: &Value<'_>) -> bool {
        self.negated
            != match &self.atom {
                Atom::Fixed(truth) => *truth,
                Atom::Mark(variable, mask) => {
                    (0..6).any(|bit| mask >> bit & 1 == 1 && variable.mark_value(bit) == *value)
                }
                Atom::OneOf(_, values) => values
                    .iter()
                    .any(|member| Comparison::Equal.holds(member, value)),
                Atom::Order(_, op, constant) => op.holds(value, constant),
                Atom::Pair(op, _) => op.holds(value, value),
            }
    }

    /// Whether it is one of the common comparisons, which need no solver to be seen to go both ways.
    #[inline]
    pub fn plainly_varies(&self) -> bool {
        match &self.atom {
            Atom::Mark(variable, mask) => *mask != 0 && *mask != variable.every_mark(),
            Atom::OneOf(Variable::Flag(_) | Variable::Var(_), values) => !values.is_empty(),
            Atom::Order(Variable::Flag(_) | Variable::Var(_), _, Value::Number(_)) => true,
            _ => false,
        }
    }

    pub fn reads_time(&self) -> bool {
        self.atom
            .variables()
            .iter()
            .any(|it| matches!(it, Variable::Time(_)))
    }

    pub fn negation(&self) -> Self {
        Self::new(self.atom.clone(), !self.negated, self.span)
    }
}

impl<'a> Formula<'a> {
    /// Its truth when each literal has the truth given.
    pub fn holds<'s>(&'s self, truth: &mut impl FnMut(&'s Literal<'a>) -> bool) -> bool {
        let (parts, decisive) = match self {
            Formula::Literal(literal) => return truth(literal),
            Formula::All(parts) => (parts, false),
            Formula::Any(parts) => (parts, true),
            Formula::AtLeast(least, parts) => {
                return parts.iter().filter(|part| part.holds(truth)).count() >= *least as usize;
            }
        };
        for part in parts {
            if part.holds(truth) == decisive {
                return decisive;
            }
        }
        !decisive
    }

    pub fn literals(&self) -> Vec<&Literal<'a>> {
        let mut literals = Vec::new();
        self.each_literal(&mut |literal| literals.push(literal));
        literals
    }

    /// The parts that must all hold.
    pub fn conjuncts(&self) -> Vec<&Formula<'a>> {
        match self {
            Formula::All(parts) => parts.iter().flat_map(Formula::conjuncts).collect(),
            part => vec![part],
        }
    }

    /// The literals that must all hold.
    pub fn required(&self) -> impl Iterator<Item = &Literal<'a>> {
        self.conjuncts().into_iter().filter_map(|part| match part {
            Formula::Literal(literal) => Some(literal),
            _ => None,
        })
    }

    /// A copy in which each literal that `decide` gives a truth for is fixed at it.
    pub fn with_fixed(&self, decide: &mut impl FnMut(&Literal<'a>) -> Option<bool>) -> Self {
        let mut copy = self.clone();
        copy.each_literal_mut(&mut |literal| {
            if let Some(truth) = decide(literal) {
                *literal = Literal::new(Atom::Fixed(truth), false, literal.span);
            }
        });
        copy
    }

    /// Whether the two are written alike, wherever they stand.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Formula::Literal(own), Formula::Literal(other)) => {
                own.negated == other.negated && own.atom == other.atom
            }
            (Formula::All(own), Formula::All(other)) | (Formula::Any(own), Formula::Any(other)) => {
                own.len() == other.len()
                    && own.iter().zip(other).all(|(own, other)| own.is_like(other))
            }
            (Formula::AtLeast(least, own), Formula::AtLeast(same, other)) => {
                least == same
                    && own.len() == other.len()
                    && own.iter().zip(other).all(|(own, other)| own.is_like(other))
            }
            _ => false,
        }
    }

    /// From its first literal's words to its last's.
    pub fn span(&self) -> Span {
        let literals = self.literals();
        literals
            .first()
            .zip(literals.last())
            .map_or_else(Span::default, |(first, last)| first.span.to(last.span))
    }
}

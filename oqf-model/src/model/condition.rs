//! Conditions, as the JSON Logic tree that the format stores.

use oqf::Comparison;

use super::{Scalar, Spanned};

pub type Condition = Spanned<Expr>;

/// A bare infix path in boolean position is already a comparison here; that comparison, its path
/// and its literal all have the path's span.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Literal(Scalar),
    List(Vec<Scalar>),
    /// As written, with `$name` as `param.name`. [`super::Path`] takes it apart.
    Var(String),
    Not(Box<Condition>),
    And(Vec<Condition>),
    Or(Vec<Condition>),
    /// `N of (…)`, which only infix text can spell.
    AtLeast(u32, Vec<Condition>),
    Compare(Comparison, Box<[Condition; 2]>),
}

impl Condition {
    /// Calls `visit` on this node and all below it, in reading order.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Condition)) {
        visit(self);
        for child in self.children() {
            child.walk(visit);
        }
    }

    /// The number of levels in the tree.
    pub fn depth(&self) -> usize {
        1 + self.children().iter().map(Self::depth).max().unwrap_or(0)
    }

    pub fn children_mut(&mut self) -> &mut [Condition] {
        match &mut self.value {
            Expr::Literal(_) | Expr::List(_) | Expr::Var(_) => &mut [],
            Expr::Not(inner) => std::slice::from_mut(inner),
            Expr::And(operands) | Expr::Or(operands) | Expr::AtLeast(_, operands) => operands,
            Expr::Compare(_, sides) => &mut sides[..],
        }
    }

    pub fn children(&self) -> &[Condition] {
        match &self.value {
            Expr::Literal(_) | Expr::List(_) | Expr::Var(_) => &[],
            Expr::Not(inner) => std::slice::from_ref(inner),
            Expr::And(operands) | Expr::Or(operands) | Expr::AtLeast(_, operands) => operands,
            Expr::Compare(_, sides) => &sides[..],
        }
    }
}

//! Finding values that make a formula hold.

use oqf::Value;

use super::{Cnf, Domains, Lit};
use crate::ir::{Atom, Formula, Literal, Pack, Variable};
use crate::prove::work::Work;
use crate::sort;

pub type Valuation<'a> = Vec<(Variable<'a>, Value<'a>)>;

pub enum Satisfied<'a> {
    /// With these values, whatever the other variables hold.
    By(Valuation<'a>),
    Never,
    Unknown,
}

pub fn satisfy<'a>(pack: &Pack<'_>, formula: &Formula<'a>, work: &mut Work) -> Satisfied<'a> {
    let literals = formula.literals();
    if literals
        .iter()
        .any(|literal| matches!(literal.atom, Atom::Pair(..)))
        || repeats_a_variable(&literals)
    {
        return solve(pack, formula, &literals, work).unwrap_or(Satisfied::Unknown);
    }
    let mut valuation = Vec::new();
    if pick(pack, formula, &mut valuation) {
        Satisfied::By(valuation)
    } else {
        Satisfied::Never
    }
}

pub fn repeats_a_variable(literals: &[&Literal<'_>]) -> bool {
    let mut variables: Vec<_> = literals
        .iter()
        .flat_map(|literal| literal.atom.variables())
        .collect();
    sort::by(&mut variables, Ord::cmp);
    variables.windows(2).any(|pair| pair[0] == pair[1])
}

/// With each variable read once, every literal can be met on its own.
fn pick<'a>(pack: &Pack<'_>, formula: &Formula<'a>, valuation: &mut Valuation<'a>) -> bool {
    let before = valuation.len();
    let holds = match formula {
        Formula::All(parts) => parts.iter().all(|part| pick(pack, part, valuation)),
        Formula::Any(parts) | Formula::AtLeast(_, parts) => {
            parts.iter().any(|part| pick(pack, part, valuation))
        }
        Formula::Literal(literal) => {
            let found = match &literal.atom {
                Atom::Fixed(truth) => return *truth,
                Atom::Mark(variable, mask) => {
                    (*mask != 0).then(|| variable.mark_value(mask.trailing_zeros() as usize))
                }
                Atom::OneOf(Variable::Flag(_) | Variable::Var(_), values) if !literal.negated => {
                    values.iter().find(|value| **value != Value::Null).cloned()
                }
                Atom::OneOf(Variable::Flag(_), _) if literal.holds_for(&false.into()) => {
                    Some(false.into())
                }
                Atom::Order(Variable::Flag(_) | Variable::Var(_), _, bound @ Value::Number(_))
                    if literal.holds_for(bound) =>
                {
                    Some(bound.clone())
                }
                _ => Domains::of(pack, &[literal], &[]).and_then(|domains| {
                    let (_, values) = domains.values.first()?;
                    values
                        .iter()
                        .find(|value| literal.holds_for(value))
                        .cloned()
                }),
            };
            found
                .map(|value| valuation.push((literal.atom.variables()[0], value)))
                .is_some()
        }
    };
    if !holds {
        valuation.truncate(before);
    }
    holds
}

fn solve<'a>(
    pack: &Pack<'_>,
    formula: &Formula<'a>,
    literals: &[&Literal<'a>],
    work: &mut Work,
) -> Option<Satisfied<'a>> {
    let mut cnf = Cnf::new();
    let (domains, mut lits) = (Domains::of(pack, literals, &[])?, Vec::new());
    for (_, values) in &domains.values {
        let own: Vec<Lit> = values.iter().map(|_| cnf.fresh()).collect();
        cnf.exactly_one(&own);
        lits.push(own);
    }
    let choices = |variable: &Variable<'a>| {
        let at = domains.place(variable).expect("each variable has a domain");
        lits[at].iter().zip(&domains.values[at].1)
    };
    let size = |literal: &&Literal<'a>| {
        literal
            .atom
            .variables()
            .iter()
            .map(|it| choices(it).len())
            .product::<usize>()
    };
    if !work.spend(literals.iter().map(size).sum::<usize>() / 4) {
        return None;
    }
    let matching = |variable: &Variable<'a>, fits: &dyn Fn(&Value<'a>) -> bool| -> Vec<Lit> {
        choices(variable)
            .filter(|(_, value)| fits(value))
            .map(|(lit, _)| *lit)
            .collect()
    };
    let goal = Cnf::formula(&mut cnf, formula, &mut |cnf, literal| match &literal.atom {
        Atom::Fixed(truth) => cnf.fixed(*truth),
        Atom::Pair(op, sides) => {
            let holds = cnf.fresh();
            for (chosen, left) in choices(&sides[0]) {
                let mut clause =
                    matching(&sides[1], &|right| op.holds(left, right) != literal.negated);
                clause.extend([!holds, !*chosen]);
                cnf.clause(&clause);
            }
            holds
        }
        atom => cnf.any(matching(&atom.variables()[0], &|value| {
            literal.holds_for(value)
        })),
    });
    if !cnf.solve(&[goal], work)? {
        return Some(Satisfied::Never);
    }
    let chosen = domains.values.iter().filter_map(|(variable, _)| {
        let (_, value) = choices(variable).find(|(lit, _)| cnf.value(**lit))?;
        Some((*variable, value.clone()))
    });
    Some(Satisfied::By(chosen.collect()))
}

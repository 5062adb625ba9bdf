//! Whether any values make a formula hold.

use oqf::Value;

use super::{Cnf, Domains, Lit};
use crate::ir::{Atom, Formula, Literal, Pack, Variable};
use crate::work::Work;

#[derive(Clone, Copy, PartialEq)]
pub enum Satisfied {
    Sometimes,
    Never,
    Unknown,
}

pub fn satisfy(pack: &Pack<'_>, formula: &Formula<'_>, work: &mut Work) -> Satisfied {
    let literals = formula.literals();
    let has_pair = literals.iter().any(|it| matches!(it.atom, Atom::Pair(..)));
    let holds = if has_pair || repeats_a_variable(&literals) {
        solve(pack, formula, &literals, work)
    } else {
        // With each variable read once, every literal can be met on its own.
        Some(formula.holds(&mut |literal| can_hold(pack, literal)))
    };
    match holds {
        Some(true) => Satisfied::Sometimes,
        Some(false) => Satisfied::Never,
        None => Satisfied::Unknown,
    }
}

pub fn repeats_a_variable(literals: &[&Literal<'_>]) -> bool {
    let mut variables: Vec<_> = literals.iter().flat_map(|it| it.atom.variables()).collect();
    variables.sort_unstable();
    variables.windows(2).any(|pair| pair[0] == pair[1])
}

fn can_hold(pack: &Pack<'_>, literal: &Literal<'_>) -> bool {
    match literal.atom {
        Atom::Fixed(truth) => truth,
        Atom::Mark(_, mask) => mask != 0,
        _ if literal.plainly_varies() => true,
        _ => {
            let domains = Domains::of(pack, &[literal], &[]).values;
            domains
                .iter()
                .flat_map(|it| &it.1)
                .any(|value| literal.holds_for(value))
        }
    }
}

fn solve<'a>(
    pack: &Pack<'_>,
    formula: &Formula<'a>,
    literals: &[&Literal<'a>],
    work: &mut Work,
) -> Option<bool> {
    let domains = Some(Domains::of(pack, literals, &[])).filter(|it| !it.is_partial)?;
    let (mut cnf, mut lits) = (Cnf::new(), Vec::new());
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
        let sides = literal.atom.variables().iter();
        sides.map(|it| choices(it).len()).product::<usize>()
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
    let goal = encode(&mut cnf, formula, &mut |cnf, literal| match &literal.atom {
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
        atom => {
            let passing = matching(&atom.variables()[0], &|value| literal.holds_for(value));
            cnf.at_least(1, passing)
        }
    });
    cnf.solve(&[goal], work)
}

/// A literal that implies the formula, given such a literal for each of its own.
fn encode<'a>(
    cnf: &mut Cnf,
    formula: &Formula<'a>,
    leaf: &mut impl FnMut(&mut Cnf, &Literal<'a>) -> Lit,
) -> Lit {
    let (need, parts) = match formula {
        Formula::Literal(literal) => return leaf(cnf, literal),
        Formula::All(parts) => (parts.len(), parts),
        Formula::Any(parts) => (1, parts),
        Formula::AtLeast(need, parts) => (*need as usize, parts),
    };
    let lits = parts.iter().map(|part| encode(cnf, part, leaf)).collect();
    cnf.at_least(need, lits)
}

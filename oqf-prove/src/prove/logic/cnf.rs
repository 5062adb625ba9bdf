//! Clauses, and a solver for them that stops when its budget does.

use std::cell::Cell;

pub use batsat::Lit;
use batsat::{Callbacks, ClauseKind, Solver, SolverInterface, SolverOpts, lbool};

use crate::ir::{Formula, Literal};
use crate::prove::work::Work;

/// What a learnt clause costs, besides its length.
const CONFLICT: u64 = 32;

#[derive(Default)]
struct Meter {
    spent: u64,
    limit: u64,
    /// How many more choices the solver may make.
    choices: Cell<u64>,
}

impl Callbacks for Meter {
    fn on_new_clause(&mut self, clause: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.spent += CONFLICT + clause.len() as u64;
        }
    }

    fn stop(&self) -> bool {
        self.choices.replace(self.choices.get().saturating_sub(1)) == 0 || self.spent >= self.limit
    }
}

pub struct Cnf {
    solver: Solver<Meter>,
    truth: Lit,
    scratch: Vec<Lit>,
}

impl Cnf {
    pub fn new() -> Self {
        let mut solver = Solver::new(SolverOpts::default(), Meter::default());
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        Self {
            solver,
            truth,
            scratch: Vec::new(),
        }
    }

    pub fn fixed(&self, truth: bool) -> Lit {
        if truth { self.truth } else { !self.truth }
    }

    pub fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    pub fn clause(&mut self, lits: &[Lit]) {
        self.scratch.clear();
        self.scratch.extend_from_slice(lits);
        self.solver.add_clause_reuse(&mut self.scratch);
    }

    pub fn implies(&mut self, premise: Lit, conclusion: Lit) {
        self.clause(&[!premise, conclusion]);
    }

    pub fn at_most_one(&mut self, lits: &[Lit]) {
        if lits.len() <= 4 {
            for (at, &first) in lits.iter().enumerate() {
                lits[at + 1..]
                    .iter()
                    .for_each(|&second| self.clause(&[!first, !second]));
            }
            return;
        }
        let mut earlier = self.fixed(false);
        for &lit in lits {
            let through = self.fresh();
            self.clause(&[!earlier, !lit]);
            self.implies(earlier, through);
            self.implies(lit, through);
            earlier = through;
        }
    }

    pub fn exactly_one(&mut self, lits: &[Lit]) {
        self.clause(lits);
        self.at_most_one(lits);
    }

    /// A literal that implies all of `lits`, and can be true whenever they all are.
    pub fn all(&mut self, mut lits: Vec<Lit>) -> Lit {
        lits.retain(|&lit| lit != self.truth);
        if lits.len() <= 1 {
            return lits.first().copied().unwrap_or(self.truth);
        }
        let all = self.fresh();
        lits.into_iter().for_each(|lit| self.implies(all, lit));
        all
    }

    /// A literal that implies one of `lits`, and can be true whenever one is.
    pub fn any(&mut self, mut lits: Vec<Lit>) -> Lit {
        lits.retain(|&lit| lit != !self.truth);
        if lits.len() <= 1 {
            return lits.first().copied().unwrap_or(!self.truth);
        }
        let any = self.fresh();
        lits.push(!any);
        self.clause(&lits);
        any
    }

    /// A literal that implies the formula, given such a literal for each of its own.
    pub fn formula<'a, C: AsMut<Cnf>>(
        context: &mut C,
        formula: &Formula<'a>,
        leaf: &mut impl FnMut(&mut C, &Literal<'a>) -> Lit,
    ) -> Lit {
        match formula {
            Formula::Literal(literal) => leaf(context, literal),
            Formula::All(parts) | Formula::Any(parts) | Formula::AtLeast(_, parts) => {
                let lits = parts
                    .iter()
                    .map(|part| Self::formula(context, part, leaf))
                    .collect();
                let cnf = context.as_mut();
                if matches!(formula, Formula::All(_)) {
                    cnf.all(lits)
                } else {
                    cnf.any(lits)
                }
            }
        }
    }

    /// Whether the clauses can hold with the assumptions, if the budget is enough to tell.
    pub fn solve(&mut self, assumptions: &[Lit], work: &mut Work) -> Option<bool> {
        self.solve_within(u64::MAX, assumptions, work)
    }

    /// Has the solver learn that a literal is false, if that is nearly plain.
    pub fn probe(&mut self, lit: Lit, work: &mut Work) {
        if self.solver.value_lvl_0(lit) == lbool::UNDEF {
            self.solve_within(4, &[lit], work);
        }
    }

    fn solve_within(&mut self, choices: u64, assumptions: &[Lit], work: &mut Work) -> Option<bool> {
        if work.is_spent() {
            return None;
        }
        let before = self.solver.num_propagations();
        *self.solver.cb_mut() = Meter {
            spent: 0,
            limit: work.left(),
            choices: Cell::new(choices),
        };
        let result = self.solver.solve_limited(assumptions);
        work.spend(
            (self.solver.cb().spent + (self.solver.num_propagations() - before) / 8 + 1) as usize,
        );
        (result != lbool::UNDEF).then_some(result == lbool::TRUE)
    }

    /// A literal's truth in the latest solution.
    pub fn value(&self, lit: Lit) -> bool {
        self.solver.value_lit(lit) == lbool::TRUE
    }
}

impl AsMut<Cnf> for Cnf {
    fn as_mut(&mut self) -> &mut Cnf {
        self
    }
}

//! Clauses, and a solver for them that stops when its budget does.

pub use batsat::Lit;
use batsat::{Callbacks, ClauseKind, Solver, SolverInterface, SolverOpts, lbool};

use crate::work::Work;

/// What a learnt clause costs, besides its length.
const CONFLICT: u64 = 32;

#[derive(Default)]
struct Meter {
    spent: u64,
    work: Work,
}

impl Callbacks for Meter {
    fn on_new_clause(&mut self, clause: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.spent += CONFLICT + clause.len() as u64;
        }
    }

    fn stop(&self) -> bool {
        self.spent >= self.work.left() || self.work.is_spent()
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

    /// The solver tries false first.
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

    /// A literal that implies at least `need` of `lits`, and can be true whenever that many are.
    pub fn at_least(&mut self, need: usize, mut lits: Vec<Lit>) -> Lit {
        let need = need.saturating_sub(lits.iter().filter(|&&lit| lit == self.truth).count());
        lits.retain(|&lit| lit.var() != self.truth.var());
        if need == 0 || need > lits.len() {
            return self.fixed(need == 0);
        }
        if let [only] = lits[..] {
            return only;
        }
        if need > 1 && need < lits.len() {
            return self.count_to(need, &lits);
        }
        let enough = self.fresh();
        if need == 1 {
            lits.push(!enough);
            self.clause(&lits);
        } else {
            lits.into_iter().for_each(|lit| self.implies(enough, lit));
        }
        enough
    }

    /// A sequential counter: after each literal, `counts[n]` implies that n of those so far hold.
    fn count_to(&mut self, need: usize, lits: &[Lit]) -> Lit {
        let mut counts = vec![!self.truth; need + 1];
        counts[0] = self.truth;
        for (seen, &lit) in lits.iter().enumerate() {
            let useful = need.saturating_sub(lits.len() - seen - 1).max(1);
            for count in (useful..=need.min(seen + 1)).rev() {
                let now = self.fresh();
                self.clause(&[!now, counts[count], lit]);
                self.clause(&[!now, counts[count], counts[count - 1]]);
                counts[count] = now;
            }
        }
        counts[need]
    }

    /// Whether the clauses can hold with the assumptions, if the budget is enough to tell.
    pub fn solve(&mut self, assumptions: &[Lit], work: &mut Work) -> Option<bool> {
        if work.is_spent() {
            return None;
        }
        let before = self.solver.num_propagations();
        *self.solver.cb_mut() = Meter {
            spent: 0,
            work: work.clone(),
        };
        let result = self.solver.solve_limited(assumptions);
        let propagations = self.solver.num_propagations() - before;
        work.spend((self.solver.cb().spent + propagations / 8 + 1) as usize);
        (result != lbool::UNDEF).then_some(result == lbool::TRUE)
    }

    /// A literal's truth in the latest solution.
    pub fn value(&self, lit: Lit) -> bool {
        self.solver.value_lit(lit) == lbool::TRUE
    }

    /// Whether an assumption played a part in showing that there is no solution.
    pub fn relied_on(&self, assumption: Lit) -> bool {
        self.solver.unsat_core_contains_var(assumption.var())
    }
}

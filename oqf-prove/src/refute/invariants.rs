//! Clauses that describe a state, for a SAT solver: what its history implies, and that it is at rest.
//!
//! **History.** There is a literal for each variable's value now, and one for "has fired" for each
//! transition. A test that passes now, and did not at the start, has had an achiever fire. A
//! transition that has fired had its guard hold: so each test there once passed, and its variable is
//! still within the future of that test. Every reachable state satisfies these clauses. So a
//! transition that cannot have fired in any solution never fires.
//!
//! **Rest.** Suppose that play is stuck in some state: nothing leads from it to the goal. Play on from
//! there for as long as any play can fire a transition that only fires finitely often (see
//! [`termination`]), raise a number that stops at a ceiling, or make a stable test outside pass. That
//! comes to an end, in a state that is *at rest* and still stuck. Wait there until every date that a test
//! names has passed. Now no finite transition and no goal can be *sure* to fire, which it is if the game
//! can make its guard hold whatever else happens:
//!
//! - by tests that pass, and that no endless transition can make fail;
//! - by giving values of its choice to flags, variables and bindings that only it still changes;
//! - by raising a counter higher than one input's hand-ins can bring it down;
//! - by waiting for a time of the week;
//! - or by one test outside that a lemma says play can always make pass, and nothing else that changes.
//!
//! If no solution is at rest, no state is stuck. That takes no order of inputs into account, so forty
//! parallel steps cost no more than forty in a row. A solution is only a hint at how to get stuck.

use rustc_hash::FxHashMap;

use super::relaxation::start;
use super::termination::{self, Fate};
use crate::logic::{Cnf, Lit};
use crate::semantics::*;
use crate::slice::Query;
use crate::work::Work;

/// A guard is only sure through this many of a reaction's parents.
const MOST_PARENTS: usize = 8;

pub enum Rest {
    /// No state is stuck, given that these variables outside are ensured.
    Never {
        assumed: Vec<Var>,
    },
    /// Play may be stuck once these tests pass, each of which rules out something that a guard waits for.
    /// A quest's parameters are among them, since they decide what it waits for.
    Maybe {
        harms: Vec<Test>,
    },
    OutOfBudget,
}

struct Clauses<'c> {
    system: &'c Indexed,
    cnf: Cnf,
    fired: Vec<Lit>,
    /// By variable, in order: each edge, and the literal for being at it or above.
    edges: Vec<Vec<(i64, Lit)>>,
    passed: FxHashMap<Test, Lit>,
}

/// Those of the transitions that cannot have fired, as far as the budget is enough to tell.
pub fn never_fire(system: &Indexed, ids: &[Id], work: &mut Work) -> Vec<Id> {
    let mut clauses = Clauses::history(system);
    clauses.tie_values_to_history();
    ids.iter()
        .copied()
        .filter(|&id| clauses.cnf.solve(&[clauses.fired[id as usize]], work) == Some(false))
        .collect()
}

/// Whether play can be within the query's scope, with its goal out of reach.
pub fn can_rest(system: &Indexed, query: &Query, work: &mut Work) -> Rest {
    let fates = termination::fates(
        system,
        |id| !query.fires.contains(&id) && system.transition(id).role != Role::Retreat,
        false,
    );
    let mut rest = Resting {
        clauses: Clauses::history(system),
        fates,
        lemmas: Vec::new(),
    };
    for id in system.ids() {
        let is_progress = match rest.fates[id as usize] {
            Fate::Finite => rest.clauses.cnf.fixed(true),
            Fate::Saturates => {
                let Effect { var, .. } = system.effects(id)[system.effects(id).len() - 1];
                !rest.clauses.at_least(var, system.variable(var).values.hi)
            }
            Fate::Idle if query.fires.contains(&id) => rest.clauses.cnf.fixed(true),
            Fate::Idle | Fate::Endless => continue,
        };
        rest.forbid(id, &[], is_progress);
    }
    if let Some(holds) = &query.holds {
        rest.forbid_guard(holds, None, rest.clauses.cnf.fixed(true));
    }
    for test in guard::required(&query.scope) {
        let lit = match rest.is_steady(test) {
            true => rest.clauses.passes(test),
            false => rest.clauses.has_passed(test),
        };
        rest.clauses.cnf.clause(&[lit]);
    }
    for var in system.vars() {
        if let Kind::Outside {
            stable: true,
            ensured: true,
        } = system.variable(var).kind
        {
            let (lemma, passes) = (rest.lemma(var), rest.clauses.at_least(var, 1));
            rest.clauses.cnf.implies(lemma, passes);
        }
    }
    let Resting {
        mut clauses,
        lemmas,
        fates,
    } = rest;
    clauses.tie_values_to_history();
    match clauses
        .cnf
        .solve(&Vec::from_iter(lemmas.iter().map(|it| it.1)), work)
    {
        None => Rest::OutOfBudget,
        Some(true) => Rest::Maybe {
            harms: clauses.harms(query, &fates),
        },
        Some(false) => {
            let used = lemmas.iter().filter(|it| clauses.cnf.relied_on(it.1));
            Rest::Never {
                assumed: used.map(|it| it.0).collect(),
            }
        }
    }
}

impl<'c> Clauses<'c> {
    fn history(system: &'c Indexed) -> Self {
        let mut cnf = Cnf::new();
        let fired = system.ids().map(|_| cnf.fresh()).collect();
        let edges = vec![Vec::new(); system.variables.len()];
        let mut this = Self {
            system,
            cnf,
            fired,
            edges,
            passed: FxHashMap::default(),
        };
        for id in system.ids() {
            let (fired, guard) = (this.fired[id as usize], system.guard(id));
            for part in guard::parts(guard) {
                let held = this.encode(part, &mut |this, node| match node {
                    Node::Test(test) => this.has_passed(*test),
                    _ => this.cnf.fixed(true),
                });
                this.cnf.implies(fired, held);
            }
            if system.transition(id).trigger == Trigger::Reaction {
                let parents = system
                    .parents
                    .of(id)
                    .iter()
                    .map(|&it| this.fired[it as usize]);
                let parents = Vec::from_iter(parents);
                this.cnf.clause(&[&parents[..], &[!fired]].concat());
                parents
                    .iter()
                    .filter(|_| guard.is_empty())
                    .for_each(|&it| this.cnf.implies(it, fired));
            }
            for &Effect { var, op } in system.effects(id) {
                let is_required =
                    |from| guard::required(guard).any(|it| it == Test::within(var, from));
                let written = match op {
                    Op::Move(from, to) if from == Range::ALL || is_required(from) => {
                        Range::only(to)
                    }
                    Op::Add(1..) if system.variable(var).kind != Kind::Counter => Range::from(
                        system
                            .variable(var)
                            .values
                            .hi
                            .min(system.variable(var).values.lo + 1),
                    ),
                    _ => continue,
                };
                let stays = this.passes(Test::within(var, system.future(var, written)));
                this.cnf.implies(fired, stays);
            }
        }
        this
    }

    /// Comes last, when every edge is known: a variable is where it started, or where a writer put it.
    fn tie_values_to_history(&mut self) {
        let system = self.system;
        for var in system.vars() {
            let (edges, values) = (&self.edges[var as usize], system.variable(var).values);
            for at in 0..=edges.len() {
                let (below, above) = (
                    at.checked_sub(1).map(|it| edges[it]),
                    edges.get(at).copied(),
                );
                if let (Some(below), Some(above)) = (below, above) {
                    self.cnf.implies(above.1, below.1);
                }
                let range = Range::new(
                    below.map_or(values.lo, |it| it.0),
                    above.map_or(values.hi, |it| it.0 - 1),
                );
                if !range.overlaps(start(system, var)) {
                    let achievers = system
                        .achievers(Test::within(var, range))
                        .map(|id| self.fired[id as usize]);
                    let elsewhere = below
                        .map(|it| !it.1)
                        .into_iter()
                        .chain(above.map(|it| it.1));
                    self.cnf.clause(&Vec::from_iter(achievers.chain(elsewhere)));
                }
            }
        }
    }

    /// The literal for a variable being at least `edge` now.
    fn at_least(&mut self, var: Var, edge: i64) -> Lit {
        let (variable, edges) = (self.system.variable(var), &mut self.edges[var as usize]);
        if edge <= variable.values.lo || edge > variable.values.hi {
            return self.cnf.fixed(edge <= variable.values.lo);
        }
        let at = edges
            .binary_search_by_key(&edge, |it| it.0)
            .unwrap_or_else(|at| {
                // A hint blames as little of the rest of the pack as it can, if tests outside pass at first try.
                let lit = self.cnf.fresh();
                edges.insert(
                    at,
                    (
                        edge,
                        if matches!(variable.kind, Kind::Outside { .. }) {
                            !lit
                        } else {
                            lit
                        },
                    ),
                );
                at
            });
        edges[at].1
    }

    fn bounds(&mut self, test: Test) -> [Lit; 2] {
        let above = test
            .range
            .hi
            .checked_add(1)
            .map_or(self.cnf.fixed(false), |it| self.at_least(test.var, it));
        [self.at_least(test.var, test.range.lo), !above]
    }

    /// A literal that implies that a test passes now.
    fn passes(&mut self, test: Test) -> Lit {
        let bounds = self.bounds(test);
        match test.inside {
            true => self.cnf.at_least(2, bounds.to_vec()),
            false => self.cnf.at_least(1, bounds.map(|it| !it).to_vec()),
        }
    }

    /// A literal that implies that a test has passed at some time.
    fn has_passed(&mut self, test: Test) -> Lit {
        if let Some(&known) = self.passed.get(&test) {
            return known;
        }
        let system = self.system;
        let Some(passing) = test.narrow(system.variable(test.var).values) else {
            return self.cnf.fixed(false);
        };
        let mut lits = vec![self.passes(Test::within(test.var, system.future(test.var, passing)))];
        if !test.meets(start(system, test.var)) {
            let achievers = system
                .achievers(test)
                .map(|id| self.fired[id as usize])
                .collect();
            lits.push(self.cnf.at_least(1, achievers));
        }
        let passed = self.cnf.at_least(lits.len(), lits);
        self.passed.insert(test, passed);
        passed
    }

    /// A literal that implies a part of a guard, given such a literal for each test and pair.
    fn encode(&mut self, part: &Guard, leaf: &mut impl FnMut(&mut Self, &Node) -> Lit) -> Lit {
        let Node::AtLeast { need, .. } = part[0] else {
            return leaf(self, &part[0]);
        };
        let lits = guard::parts(&part[1..])
            .map(|part| self.encode(part, leaf))
            .collect();
        self.cnf.at_least(need as usize, lits)
    }

    /// What has become of the variables, in the solution, on which something still waits in vain.
    fn harms(&self, query: &Query, fates: &[Fate]) -> Vec<Test> {
        let (system, mut harms) = (self.system, Vec::new());
        let now = |var: Var| {
            let (edges, values) = (&self.edges[var as usize], system.variable(var).values);
            let at = edges.partition_point(|it| self.cnf.value(it.1));
            let lo = at.checked_sub(1).map_or(values.lo, |it| edges[it].0);
            Range::new(lo, edges.get(at).map_or(values.hi, |it| it.0 - 1))
        };
        let mut consider = |guard: &Guard, is_own: &dyn Fn(Var) -> bool| {
            for test in guard::tests(guard).filter(|it| !is_own(it.var)) {
                let now = now(test.var);
                let is_harm =
                    match system.variable(test.var).kind {
                        Kind::Outside { stable, .. } => stable && !test.meets(now),
                        _ => {
                            now.lo != system.variable(test.var).initial
                                && !test.meets(system.future_under(test.var, now, |id| {
                                    fates[id as usize] != Fate::Idle
                                }))
                        }
                    };
                harms.extend(is_harm.then_some(Test::within(test.var, now)));
            }
        };
        for id in system.ids() {
            let transition = system.transition(id);
            let is_limited = system
                .effects(id)
                .iter()
                .any(|it| system.variable(it.var).kind == Kind::Allowance);
            // With its parameters as they are, a quest hears only some inputs.
            let is_bound = |id: Id| {
                guard::required(system.guard(id)).all(|it| {
                    system.variable(it.var).owner == WORLD
                        || system.variable(it.var).kind != Kind::Scalar
                        || it.meets(now(it.var))
                })
            };
            let listeners = system
                .children
                .of(id)
                .iter()
                .filter(|&&it| system.transition(it).owner != WORLD);
            let is_heard = listeners.clone().next().is_none() || listeners.copied().any(is_bound);
            match transition.trigger {
                Trigger::Input if !is_heard => {}
                Trigger::Rule { unit } if !self.cnf.value(self.fired[id as usize]) => {
                    let is_waiting = guard::required(system.guard(id))
                        .next()
                        .is_some_and(|it| it.meets(now(unit)));
                    let has_failed = query.fires.contains(&id) && now(unit).lo == FAILED;
                    consider(system.guard(id), &|var| {
                        (var == unit) != has_failed || !is_waiting && !has_failed
                    });
                }
                Trigger::Input
                    if is_limited
                        || transition.owner == WORLD
                        || !self.cnf.value(self.fired[id as usize])
                            && transition.role == Role::Plain =>
                {
                    consider(system.guard(id), &|var| system.variable(var).owner != WORLD)
                }
                Trigger::Reaction if !self.cnf.value(self.fired[id as usize]) => {
                    consider(system.guard(id), &|var| system.variable(var).owner != WORLD)
                }
                _ => {}
            }
        }
        let params = system
            .effects
            .iter()
            .filter(|it| matches!(it.op, Op::Copy(_)));
        let params = Vec::from_iter(params.map(|it| Test::within(it.var, now(it.var))));
        consider(query.holds.as_deref().unwrap_or_default(), &|_| false);
        harms.extend(params.into_iter().filter(|it| !it.passes(0)));
        harms.sort_unstable();
        harms.dedup();
        harms
    }
}

/// The clauses for a state at rest.
struct Resting<'c> {
    clauses: Clauses<'c>,
    fates: Vec<Fate>,
    /// The variables outside that are taken to be ensured, each with the assumption that says so.
    lemmas: Vec<(Var, Lit)>,
}

impl Resting<'_> {
    fn lemma(&mut self, var: Var) -> Lit {
        let known = self.lemmas.iter().find(|it| it.0 == var).map(|it| it.1);
        known.unwrap_or_else(|| {
            self.lemmas.push((var, self.clauses.cnf.fresh()));
            self.lemmas[self.lemmas.len() - 1].1
        })
    }

    fn is_endless(&self, id: Id) -> bool {
        self.fates[id as usize] == Fate::Endless
    }

    fn is_steady(&self, test: Test) -> bool {
        match self.clauses.system.variable(test.var).kind {
            Kind::Outside { stable, .. } => stable,
            Kind::Clock(_) | Kind::Transient | Kind::Plenty => false,
            _ => self
                .clauses
                .system
                .is_stable_under(test, |id| self.is_endless(id)),
        }
    }

    /// The values that the game can give a variable at any time, and have it keep.
    fn choices(&self, var: Var) -> Option<Range> {
        let system = self.clauses.system;
        if let Kind::Clock(field) = system.variable(var).kind {
            let far = Range::only(oqf::engine::FARTHEST);
            return Some(calendar::cycle(field).map_or(far, |_| system.variable(var).values));
        }
        if system.variable(var).kind == Kind::Plenty {
            return Some(Range::only(1));
        }
        let mut choices = None;
        for &write in system
            .writers
            .of(var)
            .iter()
            .filter(|it| self.is_endless(it.by))
        {
            let is_free = |&id: &Id| {
                system.transition(id).trigger == Trigger::Input && system.guard(id).is_empty()
            };
            match system.op(write) {
                Op::Choose(values)
                    if system.guard(write.by).is_empty()
                        && system
                            .children
                            .of(write.by)
                            .iter()
                            .all(|&it| !self.is_endless(it))
                        && system.parents.of(write.by).iter().all(is_free) =>
                {
                    choices = Some(values);
                }
                // A counter that the game raises at will can be held at its ceiling, whatever else the game does to it.
                Op::AddAmount if is_free(&write.by) && system.children.of(write.by).is_empty() => {
                    choices = Some(Range::only(system.variable(var).values.hi))
                }
                Op::AddAmount | Op::TakeAmount
                    if system.transition(write.by).role == Role::Supplies => {}
                _ => return None,
            }
        }
        choices
    }

    /// Says that a transition is not sure to fire while `condition` holds. `below` is its reactions' guards.
    fn forbid(&mut self, id: Id, below: &Guard, condition: Lit) {
        let system = self.clauses.system;
        let joined;
        let guard = match (system.guard(id), below) {
            (only, []) | ([], only) => only,
            (own, below) => {
                joined = [own, below].concat();
                &joined
            }
        };
        match system.transition(id).trigger {
            Trigger::Reaction => system
                .parents
                .of(id)
                .iter()
                .take(MOST_PARENTS)
                .for_each(|&it| self.forbid(it, guard, condition)),
            Trigger::Rule { unit } => self.forbid_guard(guard, Some(unit), condition),
            _ => self.forbid_guard(guard, None, condition),
        }
    }

    fn forbid_guard(&mut self, guard: &Guard, unit: Option<Var>, condition: Lit) {
        let mut clause = vec![!condition];
        for part in guard::parts(guard) {
            match *part {
                [Node::Test(test)] if test.inside && self.is_steady(test) => {
                    clause.extend(self.clauses.bounds(test).map(|it| !it))
                }
                _ => clause.push(self.is_unsure(part, guard, unit)),
            }
        }
        self.clauses.cnf.clause(&clause);
    }

    /// A literal that implies that a part of a guard is not sure to hold.
    fn is_unsure(&mut self, part: &Guard, guard: &Guard, unit: Option<Var>) -> Lit {
        let system = self.clauses.system;
        let is_sure = match part[0] {
            Node::AtLeast { need, parts, .. } => {
                let lits = guard::parts(&part[1..])
                    .map(|it| self.is_unsure(it, guard, unit))
                    .collect();
                return self.clauses.cnf.at_least((parts + 1 - need) as usize, lits);
            }
            Node::Test(test) if self.is_steady(test) => return self.clauses.passes(test.negated()),
            Node::Test(test) => {
                let is_alone = guard::tests(guard).all(|it| it == test || self.is_steady(it))
                    && !guard.iter().any(|it| matches!(it, Node::Pair(_)));
                if is_alone
                    && test.inside
                    && matches!(
                        system.variable(test.var).kind,
                        Kind::Outside { ensured: true, .. }
                    )
                {
                    return !self.lemma(test.var);
                }
                self.choices(test.var)
                    .is_some_and(|values| test.passes(guard::best_value(guard, test.var, values)))
            }
            Node::Pair(pair) => self.can_choose(pair, guard, unit),
        };
        self.clauses.cnf.fixed(!is_sure)
    }

    /// Whether the game can meet a comparison by picking one side, which the guard reads nowhere else.
    fn can_choose(&self, pair: Pair, guard: &Guard, unit: Option<Var>) -> bool {
        let system = self.clauses.system;
        let in_a_run =
            unit.is_some_and(|unit| matches!(system.variable(unit).kind, Kind::Step { .. }));
        [[0, 1], [1, 0]].into_iter().any(|order| {
            let ([chosen, other], mut reads) = (order.map(|side| pair.sides[side]), 0);
            guard::each_var(guard, |var| reads += usize::from(var == chosen));
            let is_number = match system.variable(other).kind {
                Kind::Whole | Kind::Counter => true,
                Kind::NumberParam => in_a_run,
                _ => false,
            };
            reads == 1
                && is_number
                && system.variable(chosen).kind == Kind::Scalar
                && system.variable(chosen).owner == WORLD
                && self.choices(chosen) == Some(system.variable(chosen).values)
                && !system
                    .writers
                    .of(other)
                    .iter()
                    .any(|write| self.is_endless(write.by))
        })
    }
}

//! Who reads and who writes each variable, and what follows from that alone.

use super::guard::{self, Range, Test};
use super::system::{Id, Kind, Op, Role, System, Var, WORLD};

/// A list for each number from 0, stored end to end.
#[derive(Clone, Debug, Default)]
pub struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// `each` is called twice, and must give the same keys and items both times. They keep their order.
    pub fn new(keys: usize, each: impl Fn(&mut dyn FnMut(u32, T))) -> Self {
        let mut starts = vec![0_u32; keys + 2];
        let counts = starts.as_mut_slice();
        each(&mut |key, _| counts[key as usize + 2] += 1);
        let mut total = 0;
        for start in counts.iter_mut() {
            total += *start;
            *start = total;
        }
        let mut items = vec![T::default(); total as usize];
        let slots = items.as_mut_slice();
        each(&mut |key, item| {
            let next = &mut counts[key as usize + 1];
            slots[*next as usize] = item;
            *next += 1;
        });
        Self { starts, items }
    }

    #[inline(always)]
    pub fn of(&self, key: u32) -> &[T] {
        let (starts, key) = (self.starts.as_slice(), key as usize);
        &self.items.as_slice()[starts[key] as usize..starts[key + 1] as usize]
    }
}

/// A transition, and the row of one of its effects.
#[derive(Clone, Copy, Debug, Default)]
pub struct Write {
    pub by: Id,
    row: u32,
}

/// A system, with its cross-references.
#[derive(Clone, Debug, Default)]
pub struct Indexed {
    system: System,
    pub readers: Lists<Id>,
    pub writers: Lists<Write>,
    pub parents: Lists<Id>,
    pub children: Lists<Id>,
}

impl std::ops::Deref for Indexed {
    type Target = System;

    #[inline(always)]
    fn deref(&self) -> &System {
        &self.system
    }
}

impl Indexed {
    pub fn new(system: System) -> Self {
        let (vars, ids) = (system.variables.len(), system.transitions.len());
        let links = || system.links.iter();
        Self {
            readers: Lists::new(vars, |add| {
                for id in system.ids() {
                    guard::each_var(system.guard(id), |var| add(var, id));
                }
            }),
            writers: Lists::new(vars, |add| {
                for by in system.ids() {
                    for row in system.effect_rows(by) {
                        add(
                            system.effects[row].var,
                            Write {
                                by,
                                row: row as u32,
                            },
                        );
                    }
                }
            }),
            parents: Lists::new(ids, |add| links().for_each(|it| add(it.1, it.0))),
            children: Lists::new(ids, |add| links().for_each(|it| add(it.0, it.1))),
            system,
        }
    }

    #[inline(always)]
    pub fn op(&self, write: Write) -> Op {
        self.system.effects.as_slice()[write.row as usize].op
    }

    /// The transitions that can make a test pass that did not.
    pub fn achievers(&self, test: Test) -> impl Iterator<Item = Id> {
        let (writers, values) = (self.writers.of(test.var), self.variable(test.var).values);
        let enters = move |write: &&Write| self.op(**write).can_enter(test, values);
        writers.iter().filter(enters).map(|write| write.by)
    }

    /// The values that a variable can take when nothing of the system writes it.
    #[inline]
    pub fn drift(&self, var: Var, now: Range) -> Range {
        let variable = self.variable(var);
        match variable.kind {
            Kind::Clock(_) if variable.values.hi == i64::MAX => Range::from(now.lo),
            Kind::Outside { stable: true, .. } => Range::new(now.lo, 1),
            Kind::Clock(_) | Kind::Outside { .. } | Kind::Plenty => variable.values,
            Kind::Transient => Range::new(0, now.hi),
            _ => now,
        }
    }

    /// A range that a variable never leaves, once it has one of these values.
    pub fn future(&self, var: Var, now: Range) -> Range {
        self.future_under(var, now, |_| true)
    }

    /// Likewise, as long as only those that `can_fire` do.
    pub fn future_under(&self, var: Var, now: Range, can_fire: impl Fn(Id) -> bool) -> Range {
        let (mut future, values) = (self.drift(var, now), self.variable(var).values);
        loop {
            let before = future;
            for &write in self.writers.of(var) {
                if let Some(image) = self.op(write).image(future).filter(|_| can_fire(write.by)) {
                    future = future.hull(image);
                }
                if future.lo <= values.lo && values.hi <= future.hi {
                    return values;
                }
            }
            if future == before {
                return Range::new(future.lo.max(values.lo), future.hi.min(values.hi));
            }
        }
    }

    /// The most times that a transition fires in a play, if that is plain to see.
    pub fn most_firings(&self, id: Id) -> Option<i64> {
        let own = guard::required(self.guard(id)).filter_map(|test| {
            let (variable, effect) = (
                self.variable(test.var),
                self.effects(id).iter().find(|it| it.var == test.var)?,
            );
            match effect.op {
                Op::Add(1) if variable.kind == Kind::Allowance => {
                    Some(variable.values.hi - variable.initial)
                }
                Op::Move(from, to)
                    if !test.passes(to) && (from == test.range || from == Range::ALL) =>
                {
                    let stays_out = !test.meets(self.future(test.var, Range::only(to)));
                    stays_out.then_some(1)
                }
                _ => None,
            }
        });
        let parents = self.parents.of(id);
        own.min().or_else(|| {
            parents
                .iter()
                .map(|&it| self.most_firings(it))
                .sum::<Option<i64>>()
                .filter(|_| !parents.is_empty())
        })
    }

    /// Whether the game can raise a counter at any time, by any amount, with no other effect.
    pub fn is_plentiful(&self, counter: Var) -> bool {
        let is_free = |id| {
            self.transition(id).role == Role::Supplies
                && self.guard(id).is_empty()
                && self.children.of(id).is_empty()
        };
        // The game's inputs come last.
        self.writers
            .of(counter)
            .iter()
            .rev()
            .take_while(|it| self.transition(it.by).owner == WORLD)
            .any(|&it| self.op(it) == Op::AddAmount && is_free(it.by))
    }

    /// The test that a transition's own step or quest has not gone past it.
    pub fn waiting(&self, id: Id) -> Option<Test> {
        let first = guard::required(self.guard(id))
            .next()
            .filter(|it| it.inside)?;
        let is_own = self.variable(first.var).owner != WORLD
            && matches!(
                self.variable(first.var).kind,
                Kind::State | Kind::Step { .. }
            );
        is_own.then_some(Test::within(first.var, Range::new(0, first.range.hi)))
    }

    /// Whether a test can never pass again, once its variable has this value.
    #[inline]
    pub fn is_dead(&self, test: Test, value: i64) -> bool {
        !test.passes(value) && !test.meets(self.future(test.var, Range::only(value)))
    }

    /// Whether a test that passes goes on passing, as long as only those that `can_fire` do.
    pub fn is_stable_under(&self, test: Test, mut can_fire: impl FnMut(Id) -> bool) -> bool {
        let Some(passing) = test.narrow(self.variable(test.var).values) else {
            return true;
        };
        let drift = self.drift(test.var, passing);
        let drifts = matches!(
            self.variable(test.var).kind,
            Kind::Clock(_) | Kind::Outside { .. } | Kind::Plenty | Kind::Transient
        );
        let drifts_out = drifts && test.negated().meets(drift);
        !drifts_out && !self.achievers(test.negated()).any(&mut can_fire)
    }

    /// Whether a test that passes does so for good.
    pub fn is_stable(&self, test: Test) -> bool {
        self.is_stable_under(test, |_| true)
    }
}

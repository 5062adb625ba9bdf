//! Which transitions can fire at all, if nothing were ever undone.
//!
//! A test is *possible* if it passes at the start, or some transition that can fire writes a value
//! that passes it. A transition can fire if its guard holds when every possible test is taken to pass,
//! and, for a reaction, if a parent can fire. Whatever fires in a real play is found so, by induction
//! on the play. So what is not found never fires. Planners call this the delete relaxation.
//!
//! A counter gets a ceiling too: its start, and all that the transitions found so far can add, each as
//! often as it can fire. Of a quest's endings only the richest counts, since only one is reached.
//!
//! The order in which transitions are found is also a good order to play them in, and the planner
//! follows it. Nothing trusted depends on that order.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::exclusions::{Excluded, Exclusions, Set};
use crate::semantics::*;

/// The rank of a transition that never fires.
pub const NEVER: u32 = u32::MAX;

pub struct Relaxation {
    /// By transition, from 1: when it was found.
    pub ranks: Vec<u32>,
    /// By transition: transitions of one quest that were found in a row share a visit.
    pub visits: Vec<u32>,
    /// Those that are possible test by test, each with a test that it needs and that is ruled out on the way to it.
    pub excluded: Vec<(Id, Test)>,
    dead: Excluded,
    /// By counter: each rise of its ceiling, with the transition that brought it.
    ceilings: FxHashMap<Var, Vec<(i64, Id)>>,
}

struct Fixpoint<'f> {
    system: &'f Indexed,
    found: Relaxation,
    exclusions: Exclusions<'f>,
    is_queued: Vec<bool>,
    /// By transition: how many nodes at the start of its guard are known to be possible.
    cleared: Vec<u32>,
    /// To be looked at: those of the quest being visited, those of others, and last of all those that
    /// take away what another quest needs.
    near: Vec<Id>,
    far: Vec<Id>,
    postponed: VecDeque<Id>,
    threats: Vec<bool>,
    /// By counter and quest's status: what each of its endings adds.
    purses: FxHashMap<(Var, Var), Vec<(Id, i64)>>,
    /// The latest rank and visit, and whose visit that is.
    latest: (u32, u32, u32),
}

impl Relaxation {
    /// `banned` transitions are known not to fire.
    pub fn of(system: &Indexed, banned: &[Id], with_exclusions: bool) -> Self {
        let count = system.transitions.len();
        let exclusions = Exclusions::new(system, with_exclusions);
        let mut fixpoint = Fixpoint {
            system,
            found: Relaxation {
                ranks: vec![NEVER; count],
                visits: vec![0; count],
                excluded: Vec::new(),
                dead: Excluded::default(),
                ceilings: FxHashMap::default(),
            },
            purses: FxHashMap::default(),
            threats: exclusions.threats(),
            exclusions,
            is_queued: vec![false; count],
            cleared: vec![0; count],
            near: Vec::new(),
            far: Vec::new(),
            postponed: VecDeque::new(),
            latest: (0, 0, WORLD),
        };
        // A transition that is taken to be queued is never looked at.
        banned
            .iter()
            .for_each(|&id| fixpoint.is_queued[id as usize] = true);
        for id in system.ids().rev() {
            let first = guard::required(system.guard(id)).take(2);
            let mut first = first.map(|test| test.meets(start(system, test.var)));
            if system.transition(id).trigger != Trigger::Reaction && first.all(|passes| passes) {
                fixpoint.wake(id);
            }
        }
        fixpoint.run();
        let mut found = Relaxation {
            dead: fixpoint.exclusions.finish(),
            ..fixpoint.found
        };
        found
            .excluded
            .retain(|it| found.ranks[it.0 as usize] == NEVER);
        found
    }

    #[inline(always)]
    pub fn rank(&self, id: Id) -> u32 {
        self.ranks.as_slice()[id as usize]
    }

    pub fn can_fire(&self, id: Id) -> bool {
        self.rank(id) != NEVER
    }

    /// Of these, the one that was found first, if any was.
    pub fn first(&self, ids: impl IntoIterator<Item = Id>) -> Option<Id> {
        ids.into_iter()
            .filter(|&id| self.can_fire(id))
            .min_by_key(|&id| self.rank(id))
    }

    /// The most that a counter can hold.
    pub fn ceiling(&self, system: &Indexed, counter: Var) -> i64 {
        let (variable, last) = (
            system.variable(counter),
            self.ceilings.get(&counter).and_then(|it| it.last()),
        );
        last.map_or(variable.initial, |it| it.0)
            .min(variable.values.hi)
    }

    /// The transition that first made a test possible, if it is not so from the start.
    pub fn support(&self, system: &Indexed, test: Test) -> Option<Id> {
        let variable = system.variable(test.var);
        if variable.kind != Kind::Counter {
            return self.first(system.achievers(test));
        }
        let is_lower = test.meets(Range::new(variable.values.lo, variable.initial));
        let lowers = self.first(system.achievers(test).filter(|_| is_lower));
        let rises = self.ceilings.get(&test.var).map_or(&[][..], Vec::as_slice);
        let reaches =
            |it: &(i64, Id)| test.meets(Range::new(variable.initial, it.0.min(variable.values.hi)));
        lowers.or(rises
            .get(rises.partition_point(|it| !reaches(it)))
            .map(|it| it.1))
    }

    /// When a test became possible: 0 if it is so from the start.
    pub fn test_rank(&self, system: &Indexed, test: Test) -> u32 {
        if test.meets(start(system, test.var)) {
            return 0;
        }
        self.support(system, test).map_or(NEVER, |id| self.rank(id))
    }

    #[inline]
    pub fn is_possible(&self, system: &Indexed, test: Test) -> bool {
        let variable = system.variable(test.var);
        let enters = |write: &Write| {
            self.can_fire(write.by) && system.op(*write).can_enter(test, variable.values)
        };
        test.meets(start(system, test.var))
            || if variable.kind == Kind::Counter {
                self.support(system, test).is_some()
            } else {
                system.writers.of(test.var).iter().any(enters)
            }
    }

    /// Whether a test is dead after a transition, in every play.
    pub fn is_dead_after(&self, id: Id, test: Test) -> bool {
        self.dead.is_dead_after(id, test)
    }

    /// Whether one test is dead whenever another passes.
    pub fn excludes(&self, system: &Indexed, test: Test, dead: Test) -> bool {
        let mut achievers = system.achievers(test).filter(|&id| self.can_fire(id));
        !test.meets(start(system, test.var))
            && achievers.all(|id| self.dead.is_dead_after(id, dead))
    }

    pub fn may_hold(&self, system: &Indexed, guard: &Guard) -> bool {
        guard::holds(guard, &mut |node| match node {
            Node::Test(test) => self.is_possible(system, *test),
            _ => true,
        })
    }
}

/// The values that a variable can have before anything has fired.
#[inline]
pub(super) fn start(system: &Indexed, var: Var) -> Range {
    system.drift(var, Range::only(system.variable(var).initial))
}

impl Fixpoint<'_> {
    fn wake(&mut self, id: Id) {
        let is_done = self.found.can_fire(id) && self.exclusions.after(id) == Set::EMPTY;
        if !is_done && !std::mem::replace(&mut self.is_queued[id as usize], true) {
            let owner = self.system.transition(id).owner;
            let is_near = owner == self.latest.2 || owner == WORLD;
            if is_near {
                &mut self.near
            } else {
                &mut self.far
            }
            .push(id);
        }
    }

    fn run(&mut self) {
        loop {
            while let Some(id) = self.near.pop().or_else(|| self.far.pop()) {
                self.look_at(id);
            }
            let Some(first) = self.postponed.pop_front() else {
                return;
            };
            // A quest's endings stay together, so that a choice between them is made in one place.
            let mut released = vec![first];
            let owner = |id: Id| self.system.transition(id).owner;
            while let Some(next) = self
                .postponed
                .front()
                .copied()
                .filter(|&it| owner(it) == owner(first))
            {
                released.push(next);
                self.postponed.pop_front();
            }
            for id in released.into_iter().rev() {
                self.threats[id as usize] = false;
                self.near.push(id);
            }
        }
    }

    fn look_at(&mut self, id: Id) {
        let system = self.system;
        self.is_queued[id as usize] = false;
        let is_new = !self.found.can_fire(id);
        if is_new && !self.is_enabled(id) {
            return;
        }
        let excluded = match self.exclusions.on_firing(id, &self.found) {
            Ok(excluded) => excluded,
            Err(dead) => return self.found.excluded.extend(dead.map(|test| (id, test))),
        };
        if is_new && self.threats[id as usize] {
            self.is_queued[id as usize] = true;
            return self.postponed.push_back(id);
        }
        if !self.exclusions.record(id, excluded, is_new) {
            return;
        }
        if is_new {
            let ((rank, visit, visited), owner) = (self.latest, system.transition(id).owner);
            let is_same = owner == visited || owner == WORLD;
            self.latest = if is_same {
                (rank + 1, visit, visited)
            } else {
                (rank + 1, visit + 1, owner)
            };
            (
                self.found.ranks[id as usize],
                self.found.visits[id as usize],
            ) = (self.latest.0, self.latest.1);
        }
        for effect in system.effects(id) {
            if is_new && system.variable(effect.var).kind == Kind::Counter {
                self.raise_ceiling(id, *effect);
            }
            system
                .readers
                .of(effect.var)
                .iter()
                .rev()
                .for_each(|&reader| self.wake(reader));
        }
        system
            .children
            .of(id)
            .iter()
            .rev()
            .for_each(|&child| self.wake(child));
    }

    fn raise_ceiling(&mut self, id: Id, Effect { var, op }: Effect) {
        let (system, before) = (self.system, self.found.ceiling(self.system, var));
        let allowance = system
            .effects(id)
            .iter()
            .find(|it| it.op == Op::AddAmount && it.var != var)
            .map(|it| system.variable(it.var));
        let mut gain = match op {
            Op::Add(amount @ 1..) => system
                .most_firings(id)
                .map_or(i64::MAX, |times| times.saturating_mul(amount)),
            Op::AddAmount => allowance.map_or(i64::MAX, |it| it.values.hi - it.initial),
            // What it is set to may come before all that is added.
            Op::Move(_, to) => (to - system.variable(var).initial).max(0),
            _ => 0,
        };
        if let (Op::Add(_), Some((ending, status))) = (op, ending_of(system, id)) {
            let purse = self.purses.entry((var, status)).or_default();
            let richest = purse.iter().map(|it| it.1).max().unwrap_or(0);
            let own = purse
                .iter()
                .filter(|it| it.0 == ending)
                .map(|it| it.1)
                .max()
                .unwrap_or(0)
                .saturating_add(gain);
            purse.push((ending, own));
            gain = own.saturating_sub(richest);
        }
        if gain > 0 {
            self.found
                .ceilings
                .entry(var)
                .or_default()
                .push((before.saturating_add(gain), id));
        }
    }

    fn is_enabled(&mut self, id: Id) -> bool {
        let (system, cleared) = (self.system, &mut self.cleared[id as usize]);
        for part in guard::parts(&system.guard(id)[*cleared as usize..]) {
            if !self.found.may_hold(system, part) {
                return false;
            }
            *cleared += part.len() as u32;
        }
        system.transition(id).trigger != Trigger::Reaction
            || system
                .parents
                .of(id)
                .iter()
                .any(|&parent| self.found.can_fire(parent))
    }
}

/// The ending that a transition is a part of, and nothing else is, with the status that it closes for good.
pub fn ending_of(system: &Indexed, mut id: Id) -> Option<(Id, Var)> {
    while let &[parent] = system.parents.of(id) {
        id = parent;
    }
    let closes = |it: &&Effect| {
        matches!(it.op, Op::Move(from, CLOSED..) if from == Range::only(OPEN))
            && system.variable(it.var).kind == Kind::State
    };
    system
        .effects(id)
        .iter()
        .find(closes)
        .map(|effect| (id, effect.var))
}

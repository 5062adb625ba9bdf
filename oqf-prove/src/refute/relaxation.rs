//! Which transitions can fire at all, if nothing were ever undone.
//!
//! A test is *possible* if it passes at the start, or some transition that can fire writes a value
//! that passes it. A transition can fire if its guard holds when every possible test is taken to pass,
//! and, for a reaction, if a parent can fire. Whatever fires in a real play is found so, by induction
//! on the play. So what is not found never fires. Planners call this the delete relaxation.
//!
//! The order in which transitions are found is also a good order to play them in, and the planner
//! follows it. Nothing trusted depends on that order.

use std::collections::VecDeque;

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
            found: Relaxation { ranks: vec![NEVER; count], visits: vec![0; count], excluded: Vec::new(), dead: Excluded::default() },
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
        banned.iter().for_each(|&id| fixpoint.is_queued[id as usize] = true);
        for id in system.ids().rev() {
            let first = guard::required(system.guard(id)).take(2);
            let mut first = first.map(|test| test.meets(start(system, test.var)));
            if system.transition(id).trigger != Trigger::Reaction && first.all(|passes| passes) {
                fixpoint.wake(id);
            }
        }
        fixpoint.run();
        let mut found = Relaxation { dead: fixpoint.exclusions.finish(), ..fixpoint.found };
        found.excluded.retain(|it| found.ranks[it.0 as usize] == NEVER);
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
        ids.into_iter().filter(|&id| self.can_fire(id)).min_by_key(|&id| self.rank(id))
    }

    /// When a test became possible: 0 if it is so from the start.
    pub fn test_rank(&self, system: &Indexed, test: Test) -> u32 {
        if test.meets(start(system, test.var)) {
            return 0;
        }
        self.first(system.achievers(test)).map_or(NEVER, |id| self.rank(id))
    }

    pub fn is_possible(&self, system: &Indexed, test: Test) -> bool {
        test.meets(start(system, test.var)) || system.achievers(test).any(|id| self.can_fire(id))
    }

    /// Whether one test is dead whenever another passes.
    pub fn excludes(&self, system: &Indexed, test: Test, dead: Test) -> bool {
        let mut achievers = system.achievers(test).filter(|&id| self.can_fire(id));
        !test.meets(start(system, test.var)) && achievers.all(|id| self.dead.is_dead_after(id, dead))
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
            if is_near { &mut self.near } else { &mut self.far }.push(id);
        }
    }

    fn run(&mut self) {
        loop {
            while let Some(id) = self.near.pop().or_else(|| self.far.pop()) {
                self.look_at(id);
            }
            let Some(first) = self.postponed.pop_front() else { return };
            // A quest's endings stay together, so that a choice between them is made in one place.
            let mut released = vec![first];
            let owner = |id: Id| self.system.transition(id).owner;
            while let Some(next) = self.postponed.front().copied().filter(|&it| owner(it) == owner(first)) {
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
            self.latest = if is_same { (rank + 1, visit, visited) } else { (rank + 1, visit + 1, owner) };
            (self.found.ranks[id as usize], self.found.visits[id as usize]) = (self.latest.0, self.latest.1);
        }
        for effect in system.effects(id) {
            system.readers.of(effect.var).iter().rev().for_each(|&reader| self.wake(reader));
        }
        system.children.of(id).iter().rev().for_each(|&child| self.wake(child));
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
            || system.parents.of(id).iter().any(|&parent| self.found.can_fire(parent))
    }
}

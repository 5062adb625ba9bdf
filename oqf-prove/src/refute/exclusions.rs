//! What is ruled out for good by the time that each transition fires.
//!
//! A transition *kills* a test if it writes a value from which the test can never pass again. For each
//! transition that the relaxation finds, this keeps a set of tests that are dead after it in every
//! play: those that it kills, and those that were dead when its guard held. A test that does not pass
//! at the start was made to pass by one of its achievers, so what is dead after all of them is dead
//! whenever it passes. A guard that needs a test from its own set cannot hold. Nor can one whose set
//! has both a test and its opposite, as when it needs both sides of an earlier choice.
//!
//! When another achiever is found, the sets only shrink, so the fixpoint ends. At its end each set is
//! right by induction on a play, as the relaxation is. This is the landmark analysis of planners, and
//! it sees that chapter 80 cannot begin before chapter 60 has ended, however many lie between.
//!
//! Only tests that cross from one quest to another are followed, and that the reader is open. A search
//! deals with the rest.

use rustc_hash::{FxHashMap, FxHashSet};

use super::relaxation::{Relaxation, start};
use crate::semantics::*;

/// A set of tests, by its place in a pool. Most transitions share theirs with the one before.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Set(u32);

impl Set {
    pub const EMPTY: Set = Set(0);
}

/// The words of a bit set that are not zero, each after its index.
type Words = Vec<(u32, u64)>;

/// The sets, once the fixpoint has ended.
#[derive(Default)]
pub struct Excluded {
    bits: FxHashMap<Test, u32>,
    after: Vec<Set>,
    pool: Vec<Words>,
}

impl Excluded {
    /// Whether a test is dead after a transition, in every play.
    pub fn is_dead_after(&self, id: Id, test: Test) -> bool {
        self.bits
            .get(&test)
            .is_some_and(|&bit| has(&self.pool[self.after[id as usize].0 as usize], bit))
    }
}

pub struct Exclusions<'e> {
    system: &'e Indexed,
    /// The tests that are followed, each with its bit.
    bits: FxHashMap<Test, u32>,
    /// Those of them that another quest reads.
    crossing: FxHashSet<Test>,
    /// The tests that each transition kills, itself or by a reaction that always follows.
    kills: FxHashMap<Id, Vec<Test>>,
    is_on: bool,
    after: Vec<Set>,
    pool: Vec<Words>,
    unions: FxHashMap<(Set, Set), Set>,
}

impl<'e> Exclusions<'e> {
    pub fn new(system: &'e Indexed, is_on: bool) -> Self {
        let (mut bits, mut kills) = (FxHashMap::default(), FxHashMap::<Id, Vec<Test>>::default());
        let mut crossing = FxHashSet::default();
        // Says whether the test is new, and something kills it. A test and its opposite have neighbouring bits.
        let mut follow = |test: Test| {
            if bits.contains_key(&test) {
                return false;
            }
            let fresh = 2 * bits.len() as u32;
            bits.insert(
                test,
                bits.get(&test.negated()).map_or(fresh, |bit: &u32| bit + 1),
            );
            let mut killers = Vec::from_iter(killers(system, test));
            let is_killed = !killers.is_empty();
            while let Some(killer) = killers.pop() {
                kills.entry(killer).or_default().push(test);
                if system.guard(killer).is_empty() {
                    killers.extend(system.parents.of(killer));
                }
            }
            is_killed
        };
        for id in system.ids() {
            let (owner, guard) = (system.transition(id).owner, system.guard(id));
            let is_foreign =
                |test: &Test| system.variable(test.var).owner != owner || owner == WORLD;
            // What the game can always change is never dead.
            let is_chosen = |test: &Test| {
                system.writers.of(test.var).last().is_some_and(|&it| {
                    matches!(system.op(it), Op::Choose(_)) && system.guard(it.by).is_empty()
                })
            };
            if !guard::tests(guard).any(|test| is_foreign(&test) && !is_chosen(&test)) {
                continue;
            }
            let waiting = system.waiting(id).filter(|_| reads_counter(system, id));
            for test in guard::tests(guard).chain(waiting) {
                let is_status = test == Test::is(test.var, OPEN)
                    && system.variable(test.var).kind == Kind::State;
                if is_foreign(&test) {
                    crossing.insert(test);
                }
                let is_followed = is_foreign(&test) || is_status || Some(test) == waiting;
                // The opposite of a test that stays true is worth following only if the test can be missed.
                let is_choice = is_followed && follow(test) && system.is_stable(test);
                if is_choice {
                    follow(test.negated());
                }
            }
        }
        let (after, pool) = (vec![Set::EMPTY; system.transitions.len()], vec![Vec::new()]);
        Self {
            system,
            bits,
            crossing,
            kills,
            is_on,
            after,
            pool,
            unions: FxHashMap::default(),
        }
    }

    /// By transition: whether it sets off the killing of a test that passes only for a while.
    pub fn threats(&self) -> Vec<bool> {
        let system = self.system;
        let mut threats = vec![false; system.transitions.len()];
        let killing = self.kills.iter().filter(|(_, tests)| {
            tests
                .iter()
                .any(|it| self.crossing.contains(it) && !system.is_stable(*it))
        });
        let mut pending: Vec<Id> = killing.map(|(&id, _)| id).collect();
        let mut seen = threats.clone();
        // Whatever may add to a counter comes before what waits for it.
        if system.variables.iter().any(|it| it.kind == Kind::Counter) {
            let is_own = |test: &Test| {
                system.variable(test.var).kind == Kind::Counter
                    && !system
                        .writers
                        .of(test.var)
                        .iter()
                        .any(|&it| system.op(it) == Op::AddAmount)
            };
            system.ids().for_each(|id| {
                threats[id as usize] = guard::tests(system.guard(id))
                    .any(|it| is_own(&it) && !it.passes(system.variable(it.var).initial))
            });
        }
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut seen[id as usize], true) {
                continue;
            }
            // A rule fires as soon as it can, so the threat is whatever lets it: its count, if it has one.
            let transition = system.transition(id);
            let Trigger::Rule { unit } = transition.trigger else {
                threats[id as usize] |=
                    !system.guard(id).is_empty() || transition.trigger == Trigger::Input;
                continue;
            };
            let is_own = |test: &Test| system.variable(test.var).owner == transition.owner;
            let own = || guard::tests(system.guard(id)).filter(is_own);
            let is_count = |test: &Test| system.variable(test.var).kind == Kind::Whole;
            let is_step = |test: &Test| matches!(system.variable(test.var).kind, Kind::Step { .. });
            let first = own()
                .find(|it| is_count(it) && it.inside)
                .or(own().find(|it| is_step(it) && it.var != unit));
            let before = pending.len();
            pending.extend(
                first
                    .or(own().find(|it| !it.passes(0)))
                    .into_iter()
                    .flat_map(|it| system.achievers(it)),
            );
            threats[id as usize] |= pending.len() == before;
        }
        threats
    }

    #[inline(always)]
    pub fn after(&self, id: Id) -> Set {
        self.after.as_slice()[id as usize]
    }

    /// What is dead after a transition, as far as is known. The error is a test that keeps it from firing.
    pub fn on_firing(&mut self, id: Id, found: &Relaxation) -> Result<Set, Option<Test>> {
        if !self.is_on || self.kills.is_empty() {
            return Ok(Set::EMPTY);
        }
        let (system, mut dead) = (self.system, Set::EMPTY);
        let guard = system.guard(id);
        for part in guard::parts(guard) {
            let own = self.of_part(part, found).ok_or(None)?;
            let before = dead;
            dead = self.union(before, own);
            let has_both = |it: &(u32, u64)| it.1 & it.1 >> 1 & 0x5555_5555_5555_5555 != 0;
            if dead != before && dead != own && self.pool[dead.0 as usize].iter().any(has_both) {
                return Err(guard::tests(part).next());
            }
        }
        let is_alive = |node: &Node| match node {
            Node::Test(test)
                if matches!(system.variable(test.var).kind, Kind::Step { .. })
                    && system.variable(test.var).owner == system.transition(id).owner =>
            {
                true
            }
            Node::Test(test) => !self.contains(dead, test),
            _ => true,
        };
        if dead != Set::EMPTY && !guard::holds(guard, &mut { is_alive }) {
            return Err(guard::tests(guard).find(|test| self.contains(dead, test)));
        }
        // A parent's set includes what its later reactions kill, so this one's guard is not held to it.
        let inherited = self.common(system.parents.of(id).iter().copied(), found);
        dead = self.union(dead, inherited.unwrap_or(Set::EMPTY));
        let killed = self
            .kills
            .get(&id)
            .into_iter()
            .flatten()
            .map(|test| self.bits[test]);
        let mut words: Words = killed.map(|bit| (bit / 64, 1 << (bit % 64))).collect();
        if !words.is_empty() {
            words.extend(&self.pool[dead.0 as usize]);
            dead = self.intern(merged(words), [dead, self.after(id)]);
        }
        Ok(dead)
    }

    /// Keeps a transition's set, and says whether those that depend on it need another look.
    pub fn record(&mut self, id: Id, dead: Set, is_new: bool) -> bool {
        let before = self.after(id);
        self.after[id as usize] = if is_new {
            dead
        } else {
            self.intersection(before, dead)
        };
        is_new || self.after(id) != before
    }

    /// What is dead whenever a part of a guard holds. `None` if it cannot hold.
    fn of_part(&mut self, part: &Guard, found: &Relaxation) -> Option<Set> {
        let system = self.system;
        match part[0] {
            Node::Test(test) if !test.meets(start(system, test.var)) => {
                self.common(system.achievers(test), found)
            }
            Node::Test(_) | Node::Pair(_) => Some(Set::EMPTY),
            Node::AtLeast { need, .. } => {
                let sets = Vec::from_iter(
                    guard::parts(&part[1..]).filter_map(|it| self.of_part(it, found)),
                );
                let (needs_all, is_enough) =
                    (sets.len() == need as usize, sets.len() >= need as usize);
                let join = |left, right| match needs_all {
                    true => self.union(left, right),
                    false => self.intersection(left, right),
                };
                sets.into_iter().reduce(join).filter(|_| is_enough)
            }
        }
    }

    /// What is dead after each of those that can fire.
    fn common(&mut self, ids: impl Iterator<Item = Id>, found: &Relaxation) -> Option<Set> {
        let mut common = None;
        for id in ids.filter(|&id| found.can_fire(id)) {
            common =
                Some(common.map_or(self.after(id), |it| self.intersection(it, self.after(id))));
            if common == Some(Set::EMPTY) {
                break;
            }
        }
        common
    }

    fn contains(&self, set: Set, test: &Test) -> bool {
        self.bits
            .get(test)
            .is_some_and(|&bit| has(&self.pool[set.0 as usize], bit))
    }

    pub fn finish(self) -> Excluded {
        Excluded {
            bits: self.bits,
            after: self.after,
            pool: self.pool,
        }
    }

    fn union(&mut self, left: Set, right: Set) -> Set {
        if left == right || left == Set::EMPTY || right == Set::EMPTY {
            return Set(left.0.max(right.0));
        }
        self.unions.get(&(left, right)).copied().unwrap_or_else(|| {
            let words = [left, right]
                .map(|set| &self.pool[set.0 as usize][..])
                .concat();
            let union = self.intern(merged(words), [left, right]);
            self.unions.insert((left, right), union);
            union
        })
    }

    /// Gives `left` itself if that loses nothing.
    fn intersection(&mut self, left: Set, right: Set) -> Set {
        if left == right || left == Set::EMPTY {
            return left;
        }
        let other = &self.pool[right.0 as usize];
        let words = self.pool[left.0 as usize]
            .iter()
            .map(|&(at, bits)| (at, bits & word(other, at)));
        self.intern(words.filter(|it| it.1 != 0).collect(), [left, right])
    }

    fn intern(&mut self, words: Words, likely: [Set; 2]) -> Set {
        let known = likely
            .into_iter()
            .chain([Set::EMPTY])
            .find(|set| self.pool[set.0 as usize] == words);
        known.unwrap_or_else(|| {
            self.pool.push(words);
            Set(self.pool.len() as u32 - 1)
        })
    }
}

/// The transitions after which a test can never pass.
pub fn killers(system: &Indexed, test: Test) -> impl Iterator<Item = Id> {
    let variable = system.variable(test.var);
    let kills = move |write: &&Write| match system.op(**write) {
        // A move that depends on the value kills nothing for sure, unless the guard sees to that value.
        Op::Move(from, to) => {
            let is_sure = |it: Test| it.var == test.var && it.inside && it.range == from;
            system.is_dead(test, to)
                && (from == Range::ALL || guard::required(system.guard(write.by)).any(is_sure))
        }
        Op::Add(1) if variable.kind != Kind::Counter => {
            system.is_dead(test, variable.values.lo + 1)
        }
        _ => false,
    };
    system
        .writers
        .of(test.var)
        .iter()
        .filter(kills)
        .map(|write| write.by)
}

fn reads_counter(system: &Indexed, id: Id) -> bool {
    guard::tests(system.guard(id)).any(|test| system.variable(test.var).kind == Kind::Counter)
}

fn has(words: &Words, bit: u32) -> bool {
    word(words, bit / 64) >> (bit % 64) & 1 == 1
}

fn word(words: &Words, at: u32) -> u64 {
    words
        .binary_search_by_key(&at, |it| it.0)
        .map_or(0, |found| words[found].1)
}

fn merged(mut words: Words) -> Words {
    words.sort_by_key(|it| it.0);
    words.dedup_by(|next, last| {
        let is_same = next.0 == last.0;
        if is_same {
            last.1 |= next.1;
        }
        is_same
    });
    words
}

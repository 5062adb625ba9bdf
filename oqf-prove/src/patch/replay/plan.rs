//! What a replay fires within one quest, and why each guard then holds.

use rustc_hash::{FxHashMap, FxHashSet};

use super::leaves;
use crate::patch::link::{Link, Source};
use crate::semantics::*;

/// A step that the old version lacks may wait for another such step, so many deep.
const MOST_NESTED: usize = 200;

/// A test of the new model that must still pass when `user` is to fire.
pub struct Need {
    pub test: Test,
    pub user: Id,
    /// The old test, if it is carried.
    pub old: Option<Test>,
    /// The old transition that is being replayed. `user` is its counterpart, or comes before that.
    pub replayed: Id,
}

/// How to make one of some tests pass, given that the old play fires `last`.
#[derive(Default)]
pub struct Plan {
    pub last: Id,
    /// In the old model, and in the new.
    pub targets: [Vec<Test>; 2],
    pub needs: Vec<Need>,
    /// Each input that is sent, with the new transition that it is sent for.
    pub sends: Vec<(Id, Id)>,
    /// The inputs that the game limits, which must be sent for one transition only.
    pub limited: Vec<Id>,
    /// The plans of other quests that it counts on.
    pub uses: Vec<u32>,
    /// Whether every guard follows.
    pub is_sound: bool,
}

pub struct Plans<'p> {
    pub link: &'p Link<'p>,
    pub all: Vec<Plan>,
    places: FxHashMap<(Id, Vec<Test>), u32>,
    /// By old variable: the new one that is loaded from it alone.
    successors: Vec<Option<Var>>,
    planned: usize,
}

/// The plan that is being made.
struct Planner<'a, 'p> {
    plans: &'a mut Plans<'p>,
    plan: Plan,
    old: &'p Indexed,
    new: &'p Indexed,
    members: FxHashSet<Id>,
    pending: Vec<Id>,
    /// The old transition in hand, and its guard.
    replayed: (Id, &'p Guard),
    /// The new transitions that are known to be possible on the spot, for the one in hand.
    fired: Vec<Id>,
}

impl<'p> Plans<'p> {
    pub fn new(link: &'p Link<'p>) -> Self {
        let mut successors = vec![None; link.old.system.variables.len()];
        for var in link.new.system.vars() {
            if let Some(origin) = link
                .origin(var)
                .filter(|&it| link.counterpart(var) == Some(it))
            {
                successors[origin as usize] = Some(var);
            }
        }
        Self {
            link,
            all: Vec::new(),
            places: FxHashMap::default(),
            successors,
            planned: 0,
        }
    }

    /// The plans for each way in which the old version can meet a goal.
    pub fn for_goal(&mut self, before: &[Test], after: &[Test]) -> Option<Vec<u32>> {
        let mut roots = Vec::new();
        for &test in before {
            let same = after.iter().find(|&&it| self.link.implies(test, it))?;
            for last in self.achievers(test, *same)? {
                roots.push(self.ask(last, before, after));
            }
        }
        while self.planned < self.all.len() {
            let (&Link { old, new, .. }, at) = (self.link, self.planned);
            let plan = std::mem::take(&mut self.all[at]);
            let (members, pending) = (FxHashSet::from_iter([plan.last]), vec![plan.last]);
            let mut planner = Planner {
                plans: self,
                plan,
                old: &old.system,
                new: &new.system,
                members,
                pending,
                replayed: (0, &[]),
                fired: Vec::new(),
            };
            let is_sound = planner.run().is_some();
            self.all[at] = Plan {
                is_sound,
                ..planner.plan
            };
            self.planned += 1;
        }
        Some(roots)
    }

    fn ask(&mut self, last: Id, before: &[Test], after: &[Test]) -> u32 {
        *self
            .places
            .entry((last, [before, after].concat()))
            .or_insert_with(|| {
                self.all.push(Plan {
                    last,
                    targets: [before.to_vec(), after.to_vec()],
                    ..Plan::default()
                });
                self.all.len() as u32 - 1
            })
    }

    /// The old rules and inputs that can make a test pass, if each has a counterpart that makes `same` pass.
    fn achievers(&self, test: Test, same: Test) -> Option<Vec<Id>> {
        let (old, new) = (&self.link.old.system, &self.link.new.system);
        if matches!(
            old.variable(test.var).kind,
            Kind::Clock(_) | Kind::Timer(_) | Kind::Transient
        ) {
            return None;
        }
        let (mut pending, mut found) = (Vec::from_iter(old.achievers(test)), Vec::new());
        while let Some(id) = pending.pop() {
            match old.transition(id).trigger {
                Trigger::Reaction => pending.extend(old.parents.of(id)),
                _ if leaves(new, self.counterpart(id)?, same.var, |it| same.passes(it)) => {
                    found.push(id)
                }
                _ => return None,
            }
        }
        Some(found)
    }

    /// The new rule that moves the same thing to the same state, or the input for the same line.
    pub fn counterpart(&self, id: Id) -> Option<Id> {
        let (old, new) = (&self.link.old.system, &self.link.new.system);
        let unit = match old.transition(id).trigger {
            Trigger::Rule { unit } => unit,
            Trigger::Input if old.transition(id).owner != WORLD => {
                return self.link.input_after(id);
            }
            _ => return None,
        };
        let own = self.successors[unit as usize]?;
        let moved = old.effects(id).iter().find(|it| it.var == unit)?.op;
        let is_same = |it: &&Write| {
            new.op(**it) == moved && new.transition(it.by).trigger == Trigger::Rule { unit: own }
        };
        new.writers.of(own).iter().find(is_same).map(|it| it.by)
    }
}

/// Whether a transition uses up a test of its guard for good.
pub fn fires_once(system: &Indexed, id: Id) -> bool {
    guard::required(system.guard(id)).any(|test| {
        let ends = |it: &Effect| it.var == test.var && matches!(it.op, Op::Move(from, to) if test.inside && from.hull(test.range) == from && system.is_dead(test, to));
        system.effects(id).iter().any(ends)
    })
}

/// An input that the game can send at any time, and that does nothing but what its reactions do.
fn is_free(system: &Indexed, id: Id) -> bool {
    system.transition(id).trigger == Trigger::Input
        && system.guard(id).is_empty()
        && system.effects(id).is_empty()
}

/// The input by which the game gives a variable any value, if nothing else writes it.
pub fn setter(system: &Indexed, var: Var) -> Option<Id> {
    let (&[write], variable) = (system.writers.of(var), system.variable(var)) else {
        return None;
    };
    let is_plain = variable.owner == WORLD
        && system.op(write) == Op::Choose(variable.values)
        && system.guard(write.by).is_empty()
        && system.effects(write.by).len() == 1;
    match *system.parents.of(write.by) {
        [] => {
            Some(write.by).filter(|&it| is_plain && system.transition(it).trigger == Trigger::Input)
        }
        [input] => Some(input).filter(|&it| is_plain && is_free(system, it)),
        _ => None,
    }
}

/// An input comes when the rules are at rest. So where it needs "offered, or else unlocked", and a rule
/// withdraws the offer when it is not unlocked, it needs "unlocked". Gives what the `or` comes to.
fn at_rest<'g>(system: &Indexed, part: &'g Guard) -> Option<&'g Guard> {
    let [
        Node::AtLeast {
            need: 1, parts: 2, ..
        },
        first @ Node::Test(test),
        other @ ..,
    ] = part
    else {
        return None;
    };
    let (mut opposite, mut flat) = (vec![*first], Vec::new());
    conjuncts(other, &mut |it| flat.extend_from_slice(it));
    guard::Writer(&mut opposite).negation(&flat);
    let undoes = |&id: &Id| {
        matches!(system.transition(id).trigger, Trigger::Rule { .. })
            && *system.guard(id) == opposite[..]
    };
    system
        .readers
        .of(test.var)
        .iter()
        .any(undoes)
        .then_some(other)
}

/// The parts of a guard, each `and` opened up.
fn conjuncts<'g>(guard: &'g Guard, add: &mut impl FnMut(&'g Guard)) {
    for part in guard::parts(guard) {
        match part[0] {
            Node::AtLeast { need, parts, .. } if need == parts => conjuncts(&part[1..], add),
            _ => add(part),
        }
    }
}

impl<'p> Planner<'_, 'p> {
    fn run(&mut self) -> Option<()> {
        while let Some(id) = self.pending.pop() {
            let user = self
                .plans
                .counterpart(id)
                .filter(|_| fires_once(self.old, id))?;
            (self.replayed, self.fired) = ((id, self.old.guard(id)), Vec::new());
            if self.new.transition(user).trigger == Trigger::Input {
                self.plan.sends.push((user, user));
            }
            self.enable(user, 0)?;
        }
        Some(())
    }

    /// What is known to hold when the old transition in hand fires.
    fn given(&self) -> Vec<&'p Guard> {
        let ((id, guard), mut given) = (self.replayed, Vec::new());
        let is_input = self.old.transition(id).trigger == Trigger::Input;
        for part in guard::parts(guard) {
            conjuncts(
                at_rest(self.old, part).filter(|_| is_input).unwrap_or(part),
                &mut |it| given.push(it),
            );
        }
        given
    }

    fn enable(&mut self, user: Id, depth: usize) -> Option<()> {
        let given = self.given();
        guard::parts(self.new.guard(user)).try_for_each(|part| self.meet(part, &given, user, depth))
    }

    /// Tries something, and forgets what it noted if it fails.
    fn attempt(&mut self, try_it: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let plan = &self.plan;
        let (needs, sends, limited, uses) = (
            plan.needs.len(),
            plan.sends.len(),
            plan.limited.len(),
            plan.uses.len(),
        );
        let (pending, fired) = (self.pending.len(), self.fired.len());
        try_it(self).or_else(|| {
            self.plan.needs.truncate(needs);
            self.plan.sends.truncate(sends);
            self.plan.limited.truncate(limited);
            self.plan.uses.truncate(uses);
            self.fired.truncate(fired);
            self.pending
                .drain(pending..)
                .for_each(|it| _ = self.members.remove(&it));
            None
        })
    }

    /// Makes one part of the user's guard hold, given that these parts of the old guard do.
    fn meet(&mut self, part: &Guard, given: &[&'p Guard], user: Id, depth: usize) -> Option<()> {
        let own = match part[0] {
            Node::Test(test) => self.attempt(|this| this.pass(test, given, user, depth)),
            Node::Pair(_) => return None,
            Node::AtLeast { need, .. } => self.attempt(|this| {
                let mut options = guard::parts(&part[1..]);
                (0..need).try_for_each(|_| options.find_map(|it| this.meet(it, given, user, depth)))
            }),
        };
        // Otherwise it must follow from an old `or`, whichever of its options held.
        own.or_else(|| {
            let shares_a_var = |old: &Guard| {
                guard::tests(part).any(|it| {
                    guard::tests(old).any(|old| self.plans.link.origin(it.var) == Some(old.var))
                })
            };
            let splits = Vec::from_iter(
                (0..given.len()).filter(|&at| given[at].len() > 1 && shares_a_var(given[at])),
            );
            splits
                .into_iter()
                .find_map(|at| self.attempt(|this| this.by_cases(part, given, at, user, depth)))
        })
    }

    fn by_cases(
        &mut self,
        part: &Guard,
        given: &[&'p Guard],
        at: usize,
        user: Id,
        depth: usize,
    ) -> Option<()> {
        let (
            Node::AtLeast {
                need: had,
                parts: cases,
                ..
            },
            options,
        ) = (given[at][0], guard::parts(&given[at][1..]))
        else {
            return None;
        };
        let mut with = |option: &'p Guard, part: &Guard| {
            let mut known = Vec::from_iter(given.iter().copied().filter(|it| it.len() == 1));
            conjuncts(option, &mut |it| known.push(it));
            self.meet(part, &known, user, depth)
        };
        match part[0] {
            // As many as held of the old parts hold of the new, one for one.
            Node::AtLeast { need, parts, .. } if 1 < need && need <= had && parts == cases => {
                options
                    .zip(guard::parts(&part[1..]))
                    .try_for_each(|(option, part)| with(option, part))
            }
            _ => options
                .into_iter()
                .try_for_each(|option| with(option, part)),
        }
    }

    fn pass(&mut self, test: Test, given: &[&'p Guard], user: Id, depth: usize) -> Option<()> {
        let (link, new) = (self.plans.link, self.new);
        let same = given.iter().find_map(|part| match **part {
            [Node::Test(old)] if link.implies(old, test) => Some(old),
            _ => None,
        });
        if let Some(input) = setter(new, test.var) {
            // A variable that a guard reads in several ways gets the old play's value, which suits them all.
            let is_alone = guard::tests(new.guard(user)).all(|it| it.var != test.var || it == test);
            let can_set = same.is_some() || is_alone && test.meets(new.variable(test.var).values);
            return can_set.then(|| self.plan.sends.push((input, user)));
        }
        if new.variable(test.var).kind == Kind::Whole && test.inside && test.range.hi == i64::MAX {
            return self.count_up(test, same, user);
        }
        self.plan.needs.push(Need {
            test,
            user,
            old: same,
            replayed: self.replayed.0,
        });
        match same {
            Some(old) => self.carry(old, test),
            None => self.bring_about(test, depth),
        }
    }

    fn carry(&mut self, old: Test, test: Test) -> Option<()> {
        let quest = self.old.transition(self.plan.last).owner;
        for id in self.plans.achievers(old, test)? {
            if self.old.transition(id).owner != quest {
                let other = self.plans.ask(id, &[old], &[test]);
                self.plan.uses.push(other);
            } else if self.members.insert(id) {
                self.pending.push(id);
            }
        }
        Some(())
    }

    /// Of a step that the old version lacks, and that so starts as in a new game.
    fn bring_about(&mut self, test: Test, depth: usize) -> Option<()> {
        let (link, new) = (self.plans.link, self.new);
        if depth > MOST_NESTED
            || *link.source(test.var) != Source::Fresh
            || matches!(new.variable(test.var).kind, Kind::Clock(_))
        {
            return None;
        }
        if test.passes(new.variable(test.var).initial) {
            return Some(());
        }
        let is_rule = |&id: &Id| matches!(new.transition(id).trigger, Trigger::Rule { .. });
        let rule = new
            .achievers(test)
            .filter(is_rule)
            .find(|&id| leaves(new, id, test.var, |it| test.passes(it)))?;
        if !self.fired.contains(&rule) {
            self.enable(rule, depth + 1)?;
            self.fired.push(rule);
        }
        Some(())
    }

    /// Sends an input until a count is high enough. It is heard, since the rest of the user's guard holds.
    fn count_up(&mut self, test: Test, same: Option<Test>, user: Id) -> Option<()> {
        let (old, new, guard) = (self.old, self.new, self.new.guard(user));
        let is_alone = guard::tests(guard).filter(|it| it.var == test.var).count() == 1
            && test.meets(new.variable(test.var).values);
        let &[listener] = new.writers.of(test.var) else {
            return None;
        };
        let is_heard = guard::parts(new.guard(listener.by))
            .all(|part| guard::parts(guard).any(|it| it == part) && *part != [Node::Test(test)]);
        let input = *new.parents.of(listener.by).first()?;
        let is_plain = matches!(new.op(listener), Op::Add(1) | Op::AddAmount)
            && new
                .effects(listener.by)
                .iter()
                .all(|it| it.var == test.var || new.variable(it.var).kind == Kind::Transient);
        (is_alone && is_heard && is_plain && new.transition(input).trigger == Trigger::Input)
            .then_some(())?;
        if !is_free(new, input) {
            // The old play got as far on the same allowance, with the same input and no other.
            let (&[former], &[spends]) = (old.writers.of(same?.var), new.effects(input)) else {
                return None;
            };
            let (&[was_sent], allowance) = (
                old.parents.of(former.by),
                self.plans.link.origin(spends.var)?,
            ) else {
                return None;
            };
            let is_limit = |system: &Indexed, input: Id, var: Var| {
                let left = Test::within(var, Range::from(system.variable(var).values.hi)).negated();
                system.variable(var).kind == Kind::Allowance
                    && *system.guard(input) == [Node::Test(left)]
                    && system.writers.of(var).len() == 1
            };
            let is_same = self.plans.link.input_after(was_sent) == Some(input)
                && old.op(former) == new.op(listener)
                && is_limit(old, was_sent, allowance)
                && is_limit(new, input, spends.var)
                && old.variable(allowance).values.hi <= new.variable(spends.var).values.hi;
            is_same.then(|| self.plan.limited.push(input))?;
        }
        self.plan.sends.push((input, user));
        Some(())
    }
}

//! Whether anything that a replay sets off can take away a test that a plan still needs.
//!
//! A transition that can make a needed test fail is a *threat*. It is harmless if:
//!
//! - it is the one that needs the test, or it meets the plan's target, so nothing is needed any more;
//! - it fires only as the replay of its old self, after which the old play could not use that test either;
//! - or it cannot fire while the plan is under way.
//!
//! The last may take it that no needed test has been lost so far, since it is enough to rule out the
//! first such loss.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::leaves;
use super::plan::{Need, Plan, Plans, fires_once};
use crate::patch::link::{Link, Source, overlap};
use crate::semantics::*;

/// What sets a rule off is followed back through this many rules.
const MOST_CAUSES: usize = 12;

/// When a rule or an input of the new model fires in a replay.
#[derive(Clone, Copy, PartialEq)]
enum Control {
    Never,
    /// Only when the old play fires this one.
    Replayed(Id),
    Loose,
}

pub struct Threats<'t> {
    plans: &'t Plans<'t>,
    link: &'t Link<'t>,
    old: &'t Indexed,
    new: &'t Indexed,
    /// By input that is sent: the one transition that it is sent for, or `None` if there are several.
    sent: FxHashMap<Id, Option<Id>>,
    controls: RefCell<FxHashMap<Id, Control>>,
}

/// What can be so while one plan is under way.
struct UnderWay<'u> {
    threats: &'u Threats<'u>,
    plan: &'u Plan,
    /// The plan's quest in the old model and in the new.
    quests: [u32; 2],
    /// By stable old test: whether the old play must make it pass before it fires the plan's last.
    landmarks: RefCell<FxHashMap<Test, bool>>,
    /// By transition of the old quest: whether it can have fired in a save that has not met the target.
    before: OnceCell<Vec<bool>>,
    /// By transition of the new quest: whether it can fire.
    after: OnceCell<Vec<bool>>,
    set_off: RefCell<FxHashMap<Id, bool>>,
}

/// Which of a quest's transitions can fire if nothing is ever undone. `decide` may settle a test outright.
fn relax(
    model: &Model<'_>,
    quest: u32,
    is_allowed: impl Fn(Id) -> bool,
    decide: impl Fn(Test) -> Option<bool>,
) -> Vec<bool> {
    let (system, ids) = (&model.system, model.transitions_of(quest));
    let (mut fired, mut pending) = (vec![false; ids.len()], Vec::from_iter(ids.clone().rev()));
    while let Some(id) = pending.pop() {
        let has_fired = |id: Id| {
            if ids.contains(&id) {
                fired[(id - ids.start) as usize]
            } else {
                is_allowed(id)
            }
        };
        let follows = || {
            system.transition(id).trigger != Trigger::Reaction
                || system.parents.of(id).iter().any(|&it| has_fired(it))
        };
        let passes = &mut |node: &Node| !matches!(*node, Node::Test(it) if !decide(it).unwrap_or_else(|| system.achievers(it).any(has_fired)));
        if !has_fired(id) && is_allowed(id) && follows() && guard::holds(system.guard(id), passes) {
            fired[(id - ids.start) as usize] = true;
            let own = system
                .effects(id)
                .iter()
                .filter(|it| system.variable(it.var).owner == quest);
            let readers = own
                .flat_map(|it| system.readers.of(it.var))
                .chain(system.children.of(id));
            pending.extend(
                readers
                    .rev()
                    .filter(|it| ids.contains(it) && !fired[(**it - ids.start) as usize]),
            );
        }
    }
    fired
}

/// Which of a quest's transitions can have fired since a new game, if none of these tests has ever passed.
fn without(model: &Model<'_>, quest: u32, banned: &[Test]) -> Vec<bool> {
    relax(
        model,
        quest,
        |_| true,
        |test| at_first(&model.system, quest, banned, test),
    )
}

fn at_first(system: &Indexed, quest: u32, banned: &[Test], test: Test) -> Option<bool> {
    let variable = system.variable(test.var);
    if banned
        .iter()
        .any(|ban| ban.var == test.var && !overlap(test, ban.negated(), variable.values))
    {
        return Some(false);
    }
    (variable.owner != quest || test.passes(variable.initial)).then_some(true)
}

impl<'t> Threats<'t> {
    /// `active` are all the plans that a replay may follow.
    pub fn new(plans: &'t Plans<'t>, active: &[u32]) -> Self {
        let (link, mut sent) = (plans.link, FxHashMap::<Id, Option<Id>>::default());
        for &(input, user) in active.iter().flat_map(|&it| &plans.all[it as usize].sends) {
            sent.entry(input)
                .and_modify(|it| *it = it.filter(|&it| it == user))
                .or_insert(Some(user));
        }
        Self {
            plans,
            link,
            old: &link.old.system,
            new: &link.new.system,
            sent,
            controls: RefCell::default(),
        }
    }

    /// Whether every threat to a plan is harmless.
    pub fn spare(&self, plan: u32) -> bool {
        let plan = &self.plans.all[plan as usize];
        let quest = self.old.transition(plan.last).owner;
        let Some(own) = self.link.names.quests.after(quest) else {
            return false;
        };
        let under_way = UnderWay {
            threats: self,
            plan,
            quests: [quest, own],
            landmarks: RefCell::default(),
            before: OnceCell::new(),
            after: OnceCell::new(),
            set_off: RefCell::default(),
        };
        // An allowance is counted from the save, so the old play must be the only thing that it goes on.
        plan.limited.iter().all(|it| self.sent[it].is_some())
            && plan.needs.iter().all(|need| {
                self.new
                    .achievers(need.test.negated())
                    .all(|id| under_way.is_harmless(id, need))
            })
    }

    fn control(&self, id: Id) -> Control {
        let known = self.controls.borrow().get(&id).copied();
        known.unwrap_or_else(|| {
            let control = self.find_control(id);
            self.controls.borrow_mut().insert(id, control);
            control
        })
    }

    /// The old rule or input that this one is the counterpart of.
    fn former(&self, id: Id) -> Option<Id> {
        let (old, new) = (self.old, self.new);
        let owner = self.link.names.quests.before(new.transition(id).owner)?;
        let own = self.link.old.transitions_of(owner);
        let moved = new
            .effects(id)
            .iter()
            .filter_map(|it| self.link.origin(it.var))
            .flat_map(|it| old.writers.of(it));
        moved
            .map(|it| it.by)
            .find(|&it| own.contains(&it) && self.plans.counterpart(it) == Some(id))
    }

    fn find_control(&self, id: Id) -> Control {
        let (new, former) = (self.new, || self.former(id));
        match new.transition(id).trigger {
            Trigger::Tick => Control::Never,
            Trigger::Input => match self.sent.get(&id) {
                None => Control::Never,
                Some(&user) => former()
                    .filter(|_| user == Some(id))
                    .map_or(Control::Loose, Control::Replayed),
            },
            Trigger::Rule { .. } => {
                let counts = guard::required(new.guard(id)).filter(|it| {
                    new.variable(it.var).kind == Kind::Whole && it.inside && it.range.hi == i64::MAX
                });
                counts
                    .map(|it| self.by_count(id, it, former()))
                    .find(|&it| it != Control::Loose)
                    .unwrap_or(Control::Loose)
            }
            Trigger::Time | Trigger::Reaction => Control::Loose,
        }
    }

    /// A rule that waits for a count is held back by it, unless a save has the count already or something
    /// else that is sent raises it.
    fn by_count(&self, id: Id, count: Test, former: Option<Id>) -> Control {
        let new = self.new;
        let mut inputs = Vec::new();
        for writer in new.achievers(count) {
            match new.transition(writer).trigger {
                Trigger::Reaction => inputs.extend(new.parents.of(writer)),
                _ => return Control::Loose,
            }
        }
        let is_for_it = |input: &Id| {
            new.transition(*input).trigger == Trigger::Input
                && self.sent.get(input).is_none_or(|&it| it == Some(id))
        };
        let is_unmet = match *self.link.source(count.var) {
            Source::Fresh => !count.passes(new.variable(count.var).initial),
            _ => former.is_some_and(|former| self.is_spent_once_met(former, id, count)),
        };
        match former {
            _ if !is_unmet || !inputs.iter().all(is_for_it) => Control::Loose,
            _ if !inputs.iter().any(|it| self.sent.contains_key(it)) => Control::Never,
            Some(former) => Control::Replayed(former),
            None => Control::Loose,
        }
    }

    /// Whether a rule can never fire in a save that has met its count. In the old version it fired as the
    /// count was met, or else one of its other tests had failed for good.
    fn is_spent_once_met(&self, former: Id, id: Id, count: Test) -> bool {
        let (link, old, new) = (self.link, self.old, self.new);
        let Some(var) = link.origin(count.var) else {
            return false;
        };
        let listener = match *old.writers.of(var) {
            [] => return !count.passes(old.variable(var).initial),
            [listener] => listener.by,
            _ => return false,
        };
        let quest = old.transition(former).owner;
        let is_spent = |part: &Guard| {
            let [Node::Test(test)] = *part else {
                return false;
            };
            if test.var == var {
                return !overlap(
                    Test { var, ..count },
                    test.negated(),
                    old.variable(var).values,
                );
            }
            let (variable, ids) = (old.variable(test.var), link.old.transitions_of(quest));
            let has_passed = test.passes(variable.initial)
                || guard::required(old.guard(listener)).any(|it| it == test)
                || ids.contains(&listener)
                    && !without(link.old, quest, &[test])[(listener - ids.start) as usize];
            let later = test
                .narrow(variable.values)
                .and_then(|it| test.negated().narrow(old.future(test.var, it)));
            let stays_failed = |same: Test| {
                link.origin(same.var) == Some(test.var)
                    && later.is_none_or(|it| {
                        !test.meets(old.future(test.var, it))
                            && !same.meets(new.future(same.var, link.image(same.var, it)))
                    })
            };
            has_passed && guard::required(new.guard(id)).any(stays_failed)
        };
        fires_once(old, former) && guard::parts(old.guard(former)).all(is_spent)
    }
}

impl UnderWay<'_> {
    fn is_harmless(&self, id: Id, need: &Need) -> bool {
        let Threats { old, new, .. } = *self.threats;
        if id == need.user {
            return true;
        }
        if new.transition(id).trigger == Trigger::Reaction {
            return new
                .parents
                .of(id)
                .iter()
                .all(|&it| self.is_harmless(it, need))
                || !self.may_hold(id, need);
        }
        let ends =
            |former: Id, test: Test| leaves(old, former, test.var, |it| old.is_dead(test, it));
        let is_idle = match self.threats.control(id) {
            Control::Never => true,
            Control::Replayed(former) => need
                .old
                .into_iter()
                .chain(guard::required(old.guard(need.replayed)))
                .any(|it| ends(former, it)),
            Control::Loose => false,
        };
        is_idle
            || self.plan.targets[1]
                .iter()
                .any(|&it| leaves(new, id, it.var, |value| it.passes(value)))
            || !self.may_hold(id, need)
            || !self.is_set_off(id, 0)
    }

    /// Whether a guard of the new model can hold while something is needed.
    fn may_hold(&self, id: Id, need: &Need) -> bool {
        let Threats { link, old, new, .. } = *self.threats;
        // A required test that nothing makes pass in the old version has passed ever since the save.
        let is_kept = |test: Test| {
            let is_required = |it: &Need| {
                it.old.is_some_and(|was| {
                    guard::required(old.guard(it.replayed)).any(|it| it == was)
                        && old.achievers(was).next().is_none()
                })
            };
            let mut needs = self.plan.needs.iter().filter(|it| {
                it.replayed == need.replayed && it.user == need.user && it.test.var == test.var
            });
            needs
                .any(|it| !overlap(it.test, test, new.variable(test.var).values) && is_required(it))
        };
        let holds = |may_pass: &dyn Fn(Test) -> bool| {
            guard::holds(
                new.guard(id),
                &mut |node| !matches!(*node, Node::Test(it) if !may_pass(it) || is_kept(it)),
            )
        };
        let first = link.new.transitions_of(self.quests[1]);
        let can_fire = |id: Id| !first.contains(&id) || self.after()[(id - first.start) as usize];
        holds(&|test| self.is_excluded(test) != Some(true))
            && holds(&|test| {
                self.decide(test)
                    .unwrap_or_else(|| new.achievers(test).any(can_fire))
            })
    }

    fn after(&self) -> &[bool] {
        let is_allowed = |id| self.threats.control(id) != Control::Never;
        self.after.get_or_init(|| {
            relax(self.threats.link.new, self.quests[1], is_allowed, |it| {
                self.decide(it)
            })
        })
    }

    /// Whether a test cannot pass, for a reason that does not depend on what fires.
    fn is_excluded(&self, test: Test) -> Option<bool> {
        let Threats { link, old, new, .. } = *self.threats;
        let variable = new.variable(test.var);
        if self.plan.targets[1]
            .iter()
            .any(|it| it.var == test.var && !overlap(test, it.negated(), variable.values))
        {
            return Some(true);
        }
        // A save is at rest, so a deadline in it is not due, and none falls due in a replay.
        if let (Meaning::Deadline(..) | Meaning::Expiry(_), true) =
            (link.new.meaning(test.var), test == Test::is(test.var, DUE))
        {
            return Some(matches!(
                link.source(test.var),
                Source::Same(_)
                    | Source::Fresh
                    | Source::Timer {
                        may_be_due: false,
                        ..
                    }
            ));
        }
        if !matches!(variable.kind, Kind::Step { .. }) || variable.owner != self.quests[1] {
            return None;
        }
        // A step that the old play must finish is on its way there, or else a needed test has been lost.
        let rules_out = |(was, is): (Test, Test)| {
            let mut passing =
                (variable.values.lo..=variable.values.hi).filter(|&it| test.passes(it));
            passing.all(|it| new.is_dead(is, it) && old.is_dead(was, it))
                && new.is_stable(is)
                && old.is_stable(was)
                && self.is_landmark(was)
        };
        self.milestones()
            .filter(|it| it.1.var == test.var)
            .any(rules_out)
            .then_some(true)
    }

    /// The tests that the plan makes pass whenever the old play does, each as it is in both models.
    fn milestones(&self) -> impl Iterator<Item = (Test, Test)> {
        let target = match self.plan.targets.each_ref().map(|it| &it[..]) {
            [&[was], &[is]] => Some((was, is)),
            _ => None,
        };
        self.plan
            .needs
            .iter()
            .filter_map(|it| Some((it.old?, it.test)))
            .chain(target)
    }

    /// A save is at rest. So a rule whose guard is as it was fires only once something has made one of
    /// its tests pass, and that cannot be something which the save's other tests show to be over.
    fn is_set_off(&self, id: Id, depth: usize) -> bool {
        let Threats { link, old, new, .. } = *self.threats;
        let ids = link.new.transitions_of(self.quests[1]);
        if self.threats.control(id) == Control::Never
            || ids.contains(&id) && !self.after()[(id - ids.start) as usize]
        {
            return false;
        }
        let is_same = |pair: (&Node, &Node)| match pair {
            (&Node::Test(was), &Node::Test(is)) => {
                link.origin(is.var).is_some()
                    && *link.source(is.var) == Source::Same(was.var)
                    && Test { var: is.var, ..was } == is
            }
            (was, is) => was == is && matches!(is, Node::AtLeast { .. }),
        };
        let guard = new.guard(id);
        let is_as_it_was = |was: Id| {
            old.guard(was).len() == guard.len() && old.guard(was).iter().zip(guard).all(is_same)
        };
        let is_rule = matches!(new.transition(id).trigger, Trigger::Rule { .. });
        if depth > MOST_CAUSES
            || !is_rule
            || !ids.contains(&id)
            || !self.threats.former(id).is_some_and(is_as_it_was)
        {
            return true;
        }
        if let Some(&known) = self.set_off.borrow().get(&id) {
            return known;
        }
        self.set_off.borrow_mut().insert(id, true);
        let causes = |test: Test| {
            new.achievers(test)
                .filter(|&it| self.is_set_off(it, depth + 1))
        };
        let holds_after = |cause: Id| {
            let spent = self
                .threats
                .former(cause)
                .filter(|&it| fires_once(old, it) && fires_once(new, cause));
            let (quest, saved) = (self.quests[0], OnceCell::new());
            let may_be_saved = |test: Test| {
                let (Some(spent), Some(var)) = (spent, link.origin(test.var)) else {
                    return true;
                };
                let (test, ids) = (Test { var, ..test }, link.old.transitions_of(quest));
                let fired = saved.get_or_init(|| {
                    relax(
                        link.old,
                        quest,
                        |it| it != spent,
                        |it| at_first(old, quest, &[], it),
                    )
                });
                at_first(old, quest, &[], test).unwrap_or_else(|| {
                    old.achievers(test)
                        .any(|it| !ids.contains(&it) || fired[(it - ids.start) as usize])
                })
            };
            guard::holds(
                guard,
                &mut |node| !matches!(*node, Node::Test(it) if causes(it).next().is_none() && !may_be_saved(it)),
            )
        };
        let is_set_off = guard::tests(guard).flat_map(causes).any(holds_after);
        self.set_off.borrow_mut().insert(id, is_set_off);
        is_set_off
    }

    /// Whether an old test never passes in the old play, since a step that it must finish then could not be.
    fn is_off_course(&self, test: Test) -> bool {
        let (old, Variable { kind, values, .. }) =
            (self.threats.old, *self.threats.old.variable(test.var));
        let rules_out = |done: Test| {
            let mut passing = (values.lo..=values.hi).filter(|&it| test.passes(it));
            passing.all(|it| old.is_dead(done, it)) && old.is_stable(done) && self.is_landmark(done)
        };
        let carried = self.milestones().map(|it| it.0);
        // Nothing rules out a step's being under way, and most tests ask just that.
        matches!(kind, Kind::Step { .. })
            && !test.meets(Range::new(LOCKED, DONE))
            && carried.filter(|it| it.var == test.var).any(rules_out)
    }

    fn is_landmark(&self, test: Test) -> bool {
        let model = self.threats.link.old;
        let last = (self.plan.last - model.transitions_of(self.quests[0]).start) as usize;
        *self.landmarks.borrow_mut().entry(test).or_insert_with(|| {
            leaves(&model.system, self.plan.last, test.var, |it| {
                test.passes(it)
            }) || !without(model, self.quests[0], &[test])[last]
        })
    }

    /// Whether a test may pass, unless that depends on whether one of its achievers can fire.
    fn decide(&self, test: Test) -> Option<bool> {
        let Threats { link, old, new, .. } = *self.threats;
        if let Some(is_excluded) = self.is_excluded(test) {
            return Some(!is_excluded);
        }
        let variable = new.variable(test.var);
        let may_be_loaded = match *link.source(test.var) {
            _ if variable.owner != self.quests[1] => true,
            Source::Fresh => test.passes(variable.initial),
            Source::Same(var) if link.origin(test.var).is_some() => {
                // A save that has not met a stable target never has.
                let banned = Vec::from_iter(
                    self.plan.targets[0]
                        .iter()
                        .copied()
                        .filter(|&it| old.is_stable(it)),
                );
                let (quest, was) = (self.quests[0], Test { var, ..test });
                let decide = |test| {
                    if self.is_off_course(test) {
                        Some(false)
                    } else {
                        at_first(old, quest, &banned, test)
                    }
                };
                let (fired, ids) = (
                    self.before
                        .get_or_init(|| relax(link.old, quest, |_| true, decide)),
                    link.old.transitions_of(quest),
                );
                decide(was).unwrap_or_else(|| {
                    old.achievers(was)
                        .any(|it| !ids.contains(&it) || fired[(it - ids.start) as usize])
                })
            }
            _ => true,
        };
        may_be_loaded.then_some(true)
    }
}

//! The life of a step.

use oqf::ObjectiveKind;

use super::Lowering;
use super::quests::Scope;
use crate::ir::{self, Slot, Variable as Path};
use crate::semantics::guard::Writer;
use crate::semantics::*;

const LIVE: Range = Range::new(AVAILABLE, ACTIVE);

impl<'a> Lowering<'a> {
    pub(super) fn deadline(&self, quest: u32, at: u32, step: &ir::Step<'a>) -> Option<Var> {
        step.deadline
            .and_then(|_| self.find(Meaning::Deadline(quest, at)))
    }

    fn fail_count(&self, quest: u32, at: u32, step: &ir::Step<'a>) -> Option<Var> {
        step.fail_objective
            .as_ref()
            .and_then(|_| self.find(Meaning::FailCount(quest, at)))
    }

    pub(super) fn clear_counts(&mut self, quest: u32, at: u32, step: &ir::Step<'a>) {
        self.set(step.objective.map(|_| self.layout.count(quest, at)), 0);
        self.set(self.fail_count(quest, at, step), 0);
    }

    /// Gives the rule that finishes it, whose reactions [`Self::finish_steps`] adds.
    pub(super) fn step(&mut self, scope: &Scope<'a>, at: u32, step: &'a ir::Step<'a>) -> Id {
        let ir::Step {
            source: _,
            start,
            repeat,
            unlock,
            activate,
            complete,
            fail,
            objective,
            fail_objective,
            deadline: _,
            outcome,
            grants,
            counts_while,
            takes,
            sets: _,
        } = step;
        let &Scope {
            index,
            quest,
            status,
            ..
        } = scope;
        let (state, count) = (self.layout.step(index, at), self.layout.count(index, at));
        let (deadline, fail_count) = (
            self.deadline(index, at, step),
            self.fail_count(index, at, step),
        );
        let failing = fail_objective.as_deref().zip(fail_count);
        let fails = (fail.is_some() || failing.is_some()).then(|| {
            self.aside(|this| {
                failing.inspect(|(objective, count)| this.require_target(index, objective, *count));
                this.require_formula(fail.as_deref());
            })
        });
        let only_waits = fails.is_none()
            && deadline.is_none()
            && activate.is_none()
            && complete.is_none()
            && takes.is_empty();
        let affords = if takes.is_empty() {
            Vec::new()
        } else {
            self.affords(index, takes)
        };
        let is_patient = only_waits
            && !repeat
            && counts_while.is_none()
            && objective.is_some_and(|it| it.target.given().is_some())
            && unlock
                .as_ref()
                .is_none_or(|unlock| follows_own_steps(scope, unlock));
        self.system.variables[state as usize].kind = Kind::Step { is_patient };
        let rule = |this: &mut Self, from: Range, to: i64| {
            this.effect(Effect::moves(state, from, to));
            this.set(deadline, if LIVE.contains(to) { RUNNING } else { IDLE });
            this.system.add(Trigger::Rule { unit: state }, index)
        };

        self.require(Test::is(state, LOCKED));
        self.require(Test::is(status, OPEN));
        self.require_formula(unlock.as_ref().filter(|_| !start));
        let unlocks = rule(self, Range::only(LOCKED), AVAILABLE);
        self.brings(unlocks, Event::Unlocks(index, at));

        // A live step's quest is open. Saying so lets an analysis set that against the step's conditions.
        let is_open = Vec::from_iter((!only_waits).then_some(Node::Test(Test::is(status, OPEN))));
        self.require(Test::is(state, AVAILABLE));
        self.require_guard(&is_open);
        fails.as_deref().inspect(|fails| self.forbid(fails));
        self.require_formula(activate.as_deref());
        rule(self, Range::only(AVAILABLE), ACTIVE);

        let met = self.system.nodes.len();
        self.require(Test::is(state, ACTIVE));
        self.require_guard(if outcome.is_none() { &is_open } else { &[] });
        fails.as_deref().inspect(|fails| self.forbid(fails));
        self.require_formula(complete.as_deref());
        objective
            .as_ref()
            .inspect(|objective| self.require_target(index, objective, count));
        let met = met..self.system.nodes.len();
        self.require_guard(&affords);
        let is_failure = outcome.is_some_and(|it| quest.outcomes[it as usize].failed);
        let finished = match (outcome, is_failure) {
            // Nothing sees the state between an ending and the next run.
            (Some(_), _) if quest.repeat => LOCKED,
            (_, true) => FAILED,
            (_, false) => DONE,
        };
        outcome.inspect(|&outcome| self.end(scope, outcome));
        let finishes = rule(self, Range::only(ACTIVE), finished);
        self.brings(finishes, Event::Finishes(index, at));

        // A hand-in that has counted an input, and then cannot pay, loses that input's count.
        let (is_racing, is_remembered) =
            (objective.is_some() && !affords.is_empty(), remembers(step));
        let has_many = objective.is_some_and(|it| {
            it.kind == ObjectiveKind::Collect && it.target != Slot::Given(1)
                || it.target.param().is_some()
        });
        let transient = |this: &mut Self, meaning, hi| {
            this.declare(meaning, Kind::Transient, index, Range::new(0, hi))
        };
        let heard = (is_remembered || is_racing && (complete.is_some() || has_many))
            .then(|| transient(self, Meaning::Heard(index, at), 1));
        let before = (is_racing && heard.is_some())
            .then(|| transient(self, Meaning::CountBefore(index, at), u32::MAX.into()));
        if let Some(objective) = objective.filter(|_| is_racing) {
            self.system.nodes.extend_from_within(met);
            self.forbid(&affords);
            heard.inspect(|&heard| self.require(Test::is(heard, 1)));
            self.effect(match before {
                Some(before) => Effect {
                    var: count,
                    op: Op::Copy(before),
                },
                None => Effect::set(count, i64::from(objective.target.given().unwrap_or(1)) - 1),
            });
            self.set(heard, 0);
            self.system
                .add_as(Trigger::Rule { unit: state }, index, Role::LosesRace);
        }
        if let Some(fails) = &fails {
            self.require(Test::within(state, LIVE));
            self.require_guard(&is_open);
            self.require_guard(fails);
            rule(self, LIVE, FAILED);
        }
        if let (true, Some(unlock)) = (repeat, unlock) {
            let (ended, unlocked) = (
                Range::new(DONE, FAILED),
                self.aside(|it| it.require_formula(Some(unlock))),
            );
            self.require(Test::within(state, ended));
            self.require(Test::is(status, OPEN));
            self.forbid(&unlocked);
            self.clear_counts(index, at, step);
            let renewed = takes
                .iter()
                .chain(grants)
                .map(|&it| Meaning::Granted(index, it))
                .chain([Meaning::SetsDone(index, at)]);
            renewed.for_each(|it| self.set(self.find(it), 0));
            let rearms = rule(self, ended, LOCKED);
            self.system.transitions[rearms as usize].role =
                if *start { Role::Plain } else { Role::Undoes };
        }

        if let Some(deadline) = deadline {
            self.require(Test::is(deadline, DUE));
            self.require(Test::within(state, LIVE));
            self.effect(Effect::moves(state, LIVE, FAILED));
            self.effect(Effect::set(deadline, IDLE));
            self.reaction(index, self.time);
        }
        if let Some(objective) = objective {
            let counts = self.aside(|this| {
                this.require(Test::is(state, ACTIVE));
                this.require_formula(counts_while.as_deref());
                this.require_guard(&affords);
            });
            let notes = before
                .map(|var| Effect {
                    var,
                    op: Op::Copy(count),
                })
                .into_iter()
                .chain(heard.map(|it| Effect::set(it, 1)));
            self.listen(
                (index, at),
                objective,
                &counts,
                count,
                &Vec::from_iter(notes),
            );
        }
        if let Some((objective, count)) = failing {
            self.listen(
                (index, at),
                objective,
                &[Node::Test(Test::within(state, LIVE))],
                count,
                &[],
            );
        }
        finishes
    }

    /// What follows from each step's finishing: first what findings watch for, and then its effects in order.
    pub(super) fn finish_steps(&mut self, scope: &Scope<'a>, finishes: &[Id]) {
        let &Scope { index, quest, .. } = scope;
        for ((at, step), &finish) in (0..).zip(&quest.steps).zip(finishes) {
            if let Some(heard) = remembers(step)
                .then(|| self.find(Meaning::Heard(index, at)))
                .flatten()
            {
                self.require(Test::is(heard, 0));
                let late = self.reaction(index, finish);
                self.watch(late, Watch::Remembered(index, at));
            }
            let is_failure = step
                .outcome
                .is_some_and(|it| quest.outcomes[it as usize].failed);
            let rivals = quest
                .outcomes
                .iter()
                .filter(|_| step.outcome.is_some())
                .filter_map(|it| it.step);
            for rival in rivals.filter(|&it| it != at && !(is_failure && at < it)) {
                if self.may_tie(step, &quest.steps[rival as usize]) {
                    let met = self.system.guard(finishes[rival as usize]);
                    let met = Vec::from_iter(
                        guard::parts(met)
                            .filter(|it| *it != [Node::Test(Test::is(scope.status, OPEN))])
                            .flatten()
                            .copied(),
                    );
                    self.require_guard(&met);
                    let ties = self.reaction(index, finish);
                    self.watch(ties, Watch::Tie(index, [at, rival]));
                }
            }
            let granted = step
                .takes
                .iter()
                .chain(&step.grants)
                .filter(|_| !is_failure)
                .map(|&it| scope.grants[it as usize]);
            let children = granted.chain([scope.sets[at as usize]]).flatten();
            self.system
                .links
                .extend(children.map(|child| (finish, child)));
            step.outcome
                .inspect(|&outcome| self.link_ending(scope, outcome, finish));
        }
    }

    /// An ending that waits only for its objective finishes, or loses its count, in the first pass after the input that meets it.
    /// So it is not met along with one that hears other inputs, or with one that waits for nothing.
    fn may_tie(&self, left: &ir::Step<'a>, right: &ir::Step<'a>) -> bool {
        let is_prompt = |step: &ir::Step<'_>| {
            step.complete.is_none()
                && step
                    .objective
                    .map_or(step.takes.is_empty(), |it| it.target.given().is_some())
        };
        match (left.objective, right.objective) {
            _ if !is_prompt(left) || !is_prompt(right) => true,
            (Some(left), Some(right)) => self.may_share_input(&left, &right),
            (None, None) => true,
            (None, _) => left.activate.is_some(),
            (_, None) => right.activate.is_some(),
        }
    }

    /// Requires that a count has reached its objective's target.
    fn require_target(&mut self, quest: u32, objective: &ir::Objective<'a>, count: Var) {
        let reaches = |target: i64| Test::within(count, Range::from(target));
        match objective.target {
            Slot::Given(target) => self.require(reaches(target.into())),
            Slot::Param(param) => {
                let param = self.param(quest, param);
                let values = (0..).zip(&self.scalars.0[&param]);
                let targets =
                    values.filter_map(|(at, it)| Some((at, it.as_number()?.ceil() as u32)));
                Writer(&mut self.system.nodes).conjunct(|out| {
                    out.at_least(1, targets, &mut |out, (at, target)| {
                        let tests = [Test::is(param, at), reaches(target.into())];
                        out.at_least(2, tests, &mut |out, test| out.node(Node::Test(test)))
                    })
                });
            }
        }
    }
}

/// Whether a condition waits only for steps of its own quest to be done, which they then stay.
fn follows_own_steps(scope: &Scope<'_>, condition: &ir::Formula<'_>) -> bool {
    let mut follows = true;
    condition.each_literal(&mut |literal| {
        follows &= matches!(literal.atom, ir::Atom::Mark(Path::Step(quest, step), mask)
            if quest == scope.index && mask == 1 << DONE && !scope.quest.steps[step as usize].repeat);
    });
    follows
}

/// Whether a step can count a visit, and then wait for its condition.
fn remembers(step: &ir::Step<'_>) -> bool {
    use ObjectiveKind::*;
    step.complete.is_some()
        && step
            .objective
            .is_some_and(|it| matches!(it.kind, Talk | Reach | Interact))
}

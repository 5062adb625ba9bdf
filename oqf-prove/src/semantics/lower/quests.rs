//! The life of a quest and of its steps.

use oqf::Period;

use super::Lowering;
use crate::ir::{self, Slot, Variable as Path};
use crate::semantics::guard::Writer;
use crate::semantics::*;

const LIVE: Range = Range::new(AVAILABLE, ACTIVE);
/// Parameters and their bindings are null at 0.
const UNBOUND: i64 = 0;

/// What the transitions of one quest share.
struct Scope<'a> {
    index: u32,
    quest: &'a ir::Quest<'a>,
    status: Var,
    expiry: Option<Var>,
    cooldown: Option<Var>,
    lapse: Option<Var>,
    /// By reward: the reaction that grants it, if play can tell.
    grants: Vec<Option<Id>>,
    /// The reaction that follows every ending.
    closing: Id,
}

impl<'a> Lowering<'a> {
    pub(super) fn quest(&mut self, index: u32, quest: &'a ir::Quest<'a>) {
        let ir::Quest {
            source: _,
            sound: _,
            repeat: _,
            withdraw,
            unlock,
            cooldown,
            expire,
            params: _,
            steps,
            outcomes,
            rewards,
        } = quest;
        let mut scope = Scope {
            index,
            quest,
            status: self.layout.status(index),
            expiry: self.timer(index, Meaning::Expiry(index), *expire),
            cooldown: None,
            lapse: None,
            grants: Vec::new(),
            closing: 0,
        };
        self.cooldown(&mut scope, *cooldown);
        for (at, step) in (0..).zip(steps) {
            self.timer(index, Meaning::Deadline(index, at), step.deadline);
            if step.fail_objective.is_some() {
                self.declare_count(Meaning::FailCount(index, at), index);
            }
        }
        scope.grants = (0..).zip(rewards).map(|(at, it)| self.grant(&scope, at, it)).collect();
        scope.closing = self.closing(&scope);
        self.offer(&scope, unlock.as_ref(), *withdraw);
        if let Some(expiry) = scope.expiry {
            let expired = outcomes.len() as u32 - 1;
            self.require(Test::is(expiry, DUE));
            self.end(&scope, expired);
            let expires = self.reaction(index, self.time);
            self.link_ending(&scope, expired, expires);
            self.brings(expires, Event::Expires(index));
        }
        (0..).zip(steps).for_each(|(at, step)| self.step(&scope, at, step));
    }

    fn timer(&mut self, owner: u32, meaning: Meaning<'a>, timer: Option<ir::Timer>) -> Option<Var> {
        self.timer_then(owner, meaning, timer, None)
    }

    /// A timer, and its tick with one more effect.
    fn timer_then(&mut self, owner: u32, meaning: Meaning<'a>, timer: Option<ir::Timer>, then: Option<Effect>) -> Option<Var> {
        let var = self.declare(meaning, Kind::Timer(timer?), owner, Range::new(IDLE, DUE));
        self.require(Test::is(var, RUNNING));
        self.effect(Effect::moves(var, Range::only(RUNNING), DUE));
        self.system.effects.extend(then);
        self.system.add(Trigger::Tick, owner);
        Some(var)
    }

    /// A quest cannot end twice within its cooldown. So a streak goes up at each ending, and is lost
    /// when one more period goes by after the cooldown.
    fn cooldown(&mut self, scope: &mut Scope<'a>, cooldown: Option<ir::Timer>) {
        let index = scope.index;
        let by_calendar = cooldown.filter(|it| !matches!(it.period, Period::Fixed(_)));
        if let Some(streak) = self.find(Meaning::Path(Path::Streak(index))) {
            scope.lapse = self.timer_then(index, Meaning::Lapse(index), by_calendar, Some(Effect::set(streak, 0)));
        }
        let starts_lapse = scope.lapse.map(|lapse| Effect::set(lapse, RUNNING));
        scope.cooldown = self.timer_then(index, Meaning::Cooldown(index), cooldown, starts_lapse);
    }

    fn grant(&mut self, scope: &Scope<'a>, at: u32, reward: &ir::Reward<'a>) -> Option<Id> {
        let ir::Reward { source: _, outcome, sets } = reward;
        let (flag, value) = sets.as_ref()?;
        let flag = self.find(Meaning::Path(Path::Flag(flag)))?;
        let by_steps = scope.quest.steps.iter().flat_map(|step| &step.grants);
        if by_steps.filter(|&&it| it == at).count() + usize::from(outcome.is_some()) > 1 {
            let meaning = Meaning::Granted(scope.index, at);
            let granted = self.declare(meaning, Kind::State, scope.index, Range::new(0, 1));
            self.require(Test::is(granted, 0));
            self.effect(Effect::set(granted, 1));
        }
        let value = self.number_of(flag, value).expect("a written value has a number");
        self.effect(Effect::set(flag, value));
        Some(self.system.add(Trigger::Reaction, scope.index))
    }

    /// What any ending does to the steps: it skips them or, for the next run, resets them.
    fn closing(&mut self, scope: &Scope<'a>) -> Id {
        let &Scope { index, quest, .. } = scope;
        for (at, step) in (0..).zip(&quest.steps) {
            let state = self.layout.step(index, at);
            if quest.repeat {
                self.effect(Effect::set(state, LOCKED));
                self.clear_counts(index, at, step);
            } else {
                self.effect(Effect::moves(state, Range::new(LOCKED, ACTIVE), SKIPPED));
            }
            self.set(self.deadline(index, at, step), IDLE);
        }
        if quest.repeat {
            for reward in 0..quest.rewards.len() as u32 {
                self.set(self.find(Meaning::Granted(index, reward)), 0);
            }
            self.clear_params(scope);
        }
        self.set(scope.expiry, IDLE);
        self.set(scope.lapse, IDLE);
        self.set(scope.cooldown, RUNNING);
        self.system.add(Trigger::Reaction, index)
    }

    /// Writes what reaching an outcome needs and does. [`Self::link_ending`] adds the rest.
    fn end(&mut self, scope: &Scope<'a>, at: u32) {
        let &Scope { index, quest, .. } = scope;
        let ir::Outcome { name: _, failed: _, step } = quest.outcomes[at as usize];
        let status = if quest.repeat { UNSEEN } else { CLOSED + i64::from(at) };
        self.require(Test::is(scope.status, OPEN));
        self.effect(Effect::moves(scope.status, Range::only(OPEN), status));
        for path in [Path::Runs(index), Path::OutcomeRuns(index, at)] {
            let runs = quest.repeat.then(|| self.find(Meaning::Path(path))).flatten();
            self.system.effects.extend(runs.map(|runs| Effect::add(runs, 1)));
        }
        if let Some(streak) = scope.lapse.and_then(|_| self.find(Meaning::Path(Path::Streak(index)))) {
            self.effect(step.map_or(Effect::set(streak, 0), |_| Effect::add(streak, 1)));
        }
    }

    fn link_ending(&mut self, scope: &Scope<'a>, at: u32, ending: Id) {
        let rewards = scope.quest.rewards.iter().zip(&scope.grants);
        let keyed = rewards.filter(|it| it.0.outcome == Some(at)).filter_map(|it| *it.1);
        self.system.links.extend(keyed.chain([scope.closing]).map(|child| (ending, child)));
    }

    fn bindings(&self, scope: &Scope<'a>) -> Vec<(Var, Var)> {
        let binding = |at| self.layout.others[&Meaning::Binding(scope.index, at)];
        let params = 0..scope.quest.params.len() as u32;
        params.map(|at| (self.param(scope.index, at), binding(at))).collect()
    }

    fn clear_params(&mut self, scope: &Scope<'a>) {
        for (param, _) in self.bindings(scope) {
            self.effect(Effect::set(param, UNBOUND));
        }
    }

    fn copy_bindings(&mut self, scope: &Scope<'a>) {
        for (var, binding) in self.bindings(scope) {
            self.effect(Effect { var, op: Op::Copy(binding) });
        }
    }

    /// Binding, offering, withdrawing and accepting.
    fn offer(&mut self, scope: &Scope<'a>, unlock: Option<&ir::Formula<'a>>, withdraw: bool) {
        let (&Scope { index, status, .. }, bindings) = (scope, self.bindings(scope));
        let bound = |this: &Self, var| Range::new(UNBOUND + 1, this.system.variable(var).values.hi);
        if !bindings.is_empty() && bindings.iter().all(|it| bound(self, it.1).hi > UNBOUND) {
            for &(_, var) in &bindings {
                self.effect(Effect { var, op: Op::Choose(bound(self, var)) });
            }
            self.input(index, Sending::Bind(index));
            bindings.iter().for_each(|it| self.effect(Effect::set(it.1, UNBOUND)));
            self.input(index, Sending::Unbind(index));
        }
        let unlocked = self.aside(|this| this.require_formula(unlock));
        let can_offer = self.aside(|this| {
            this.require_guard(&unlocked);
            let cooling = scope.cooldown.map(|it| Test::is(it, RUNNING));
            let unbound = bindings.iter().map(|it| Test::is(it.1, UNBOUND));
            cooling.into_iter().chain(unbound).for_each(|it| this.require(it.negated()));
        });

        self.require(Test::is(status, UNSEEN));
        self.require_guard(&can_offer);
        self.effect(Effect::moves(status, Range::only(UNSEEN), OFFERED));
        self.copy_bindings(scope);
        let offer = match unlock {
            Some(_) => self.system.add(Trigger::Rule { unit: status }, index),
            None => self.input(index, Sending::Offer(index)),
        };
        self.brings(offer, Event::Offered(index));

        if withdraw && unlock.is_some() {
            self.require(Test::is(status, OFFERED));
            self.forbid(&unlocked);
            self.effect(Effect::moves(status, Range::only(OFFERED), UNSEEN));
            self.clear_params(scope);
            let withdraws = self.system.add(Trigger::Rule { unit: status }, index);
            self.system.transitions[withdraws as usize].undoes = true;
        }

        // Accepting an unseen quest offers it first.
        let (waiting, offered) = (Range::new(UNSEEN, OFFERED), [Node::Test(Test::is(status, OFFERED))]);
        self.require(Test::within(status, waiting));
        Writer(&mut self.system.nodes).conjunct(|out| {
            out.at_least(1, [&offered[..], &can_offer], &mut |out, guard| {
                let count = guard::parts(guard).count();
                out.at_least(count, guard::parts(guard), &mut |out, part| {
                    out.part(part, &mut |out, node| out.node(*node))
                })
            })
        });
        self.effect(Effect::moves(status, waiting, OPEN));
        self.set(scope.expiry, RUNNING);
        let accept = self.input(index, Sending::Accept(index));
        self.brings(accept, Event::Offered(index));
        for (var, binding) in bindings {
            self.require(Test::is(var, UNBOUND));
            self.effect(Effect { var, op: Op::Copy(binding) });
            self.reaction(index, accept);
        }
    }

    fn deadline(&self, quest: u32, at: u32, step: &ir::Step<'a>) -> Option<Var> {
        step.deadline.and_then(|_| self.find(Meaning::Deadline(quest, at)))
    }

    fn fail_count(&self, quest: u32, at: u32, step: &ir::Step<'a>) -> Option<Var> {
        step.fail_objective.as_ref().and_then(|_| self.find(Meaning::FailCount(quest, at)))
    }

    fn clear_counts(&mut self, quest: u32, at: u32, step: &ir::Step<'a>) {
        self.set(step.objective.map(|_| self.layout.count(quest, at)), 0);
        self.set(self.fail_count(quest, at, step), 0);
    }

    fn step(&mut self, scope: &Scope<'a>, at: u32, step: &'a ir::Step<'a>) {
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
        } = step;
        let &Scope { index, quest, status, .. } = scope;
        let (state, count) = (self.layout.step(index, at), self.layout.count(index, at));
        let (deadline, fail_count) = (self.deadline(index, at, step), self.fail_count(index, at, step));
        let failing = fail_objective.as_deref().zip(fail_count);
        let fails = (fail.is_some() || failing.is_some()).then(|| {
            self.aside(|this| {
                failing.inspect(|(objective, count)| this.require_target(index, objective, *count));
                this.require_formula(fail.as_deref());
            })
        });
        let only_waits = fails.is_none() && deadline.is_none() && activate.is_none() && complete.is_none();
        let is_patient = only_waits
            && !repeat
            && objective.is_some_and(|it| it.target.given().is_some())
            && unlock.as_ref().is_none_or(|unlock| follows_own_steps(scope, unlock));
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

        self.require(Test::is(state, ACTIVE));
        self.require_guard(if outcome.is_none() { &is_open } else { &[] });
        fails.as_deref().inspect(|fails| self.forbid(fails));
        self.require_formula(complete.as_deref());
        objective.as_ref().inspect(|objective| self.require_target(index, objective, count));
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
        let granted = grants.iter().filter(|_| !is_failure).filter_map(|&it| scope.grants[it as usize]);
        self.system.links.extend(granted.map(|child| (finishes, child)));
        outcome.inspect(|&outcome| self.link_ending(scope, outcome, finishes));

        if let Some(fails) = &fails {
            self.require(Test::within(state, LIVE));
            self.require_guard(&is_open);
            self.require_guard(fails);
            rule(self, LIVE, FAILED);
        }
        if let (true, Some(unlock)) = (repeat, unlock) {
            let (ended, unlocked) = (Range::new(DONE, FAILED), self.aside(|it| it.require_formula(Some(unlock))));
            self.require(Test::within(state, ended));
            self.require(Test::is(status, OPEN));
            self.forbid(&unlocked);
            self.clear_counts(index, at, step);
            grants.iter().for_each(|&it| self.set(self.find(Meaning::Granted(index, it)), 0));
            let rearms = rule(self, ended, LOCKED);
            self.system.transitions[rearms as usize].undoes = !start;
        }

        if let Some(deadline) = deadline {
            self.require(Test::is(deadline, DUE));
            self.require(Test::within(state, LIVE));
            self.effect(Effect::moves(state, LIVE, FAILED));
            self.effect(Effect::set(deadline, IDLE));
            self.reaction(index, self.time);
        }
        if let Some(objective) = objective {
            self.listen((index, at), objective, Test::is(state, ACTIVE), count);
        }
        if let Some((objective, count)) = failing {
            self.listen((index, at), objective, Test::within(state, LIVE), count);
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
                let targets = values.filter_map(|(at, it)| Some((at, it.as_number()?.ceil() as u32)));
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

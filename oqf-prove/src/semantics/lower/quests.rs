//! The life of a quest.

use oqf::Period;

use super::Lowering;
use crate::ir::{self, Variable as Path};
use crate::semantics::guard::Writer;
use crate::semantics::*;

/// Parameters and their bindings are null at 0.
const UNBOUND: i64 = 0;

/// What the transitions of one quest share.
pub(super) struct Scope<'a> {
    pub index: u32,
    pub quest: &'a ir::Quest<'a>,
    pub status: Var,
    expiry: Option<Var>,
    cooldown: Option<Var>,
    lapse: Option<Var>,
    /// By reward: the reaction that grants it, if play can tell.
    pub grants: Vec<Option<Id>>,
    /// By step: likewise for its `sets`.
    pub sets: Vec<Option<Id>>,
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
            giver,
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
            expiry: self.timer_while(
                index,
                Meaning::Expiry(index),
                *expire,
                Test::is(self.layout.status(index), OPEN),
            ),
            cooldown: None,
            lapse: None,
            grants: Vec::new(),
            sets: Vec::new(),
            closing: 0,
        };
        self.cooldown(&mut scope, *cooldown);
        for (at, step) in (0..).zip(steps) {
            let is_live = Test::within(self.layout.step(index, at), Range::new(AVAILABLE, ACTIVE));
            self.timer_while(index, Meaning::Deadline(index, at), step.deadline, is_live);
            if step.fail_objective.is_some() {
                self.declare_count(Meaning::FailCount(index, at), index);
            }
        }
        scope.grants = (0..)
            .zip(rewards)
            .map(|(at, it)| self.grant(&scope, at, it))
            .collect();
        scope.sets = (0..)
            .zip(steps)
            .map(|(at, it)| self.sets(index, at, it))
            .collect();
        scope.closing = self.closing(&scope);
        self.offer(
            &scope,
            unlock.as_ref(),
            *withdraw,
            giver.as_ref().map(|it| it.value),
        );
        if self.pack.abandon {
            self.abandon(&scope);
        }
        if let Some(expiry) = scope.expiry {
            let expired = outcomes.len() as u32 - 1;
            self.require(Test::is(expiry, DUE));
            self.end(&scope, expired);
            let expires = self.reaction(index, self.time);
            self.link_ending(&scope, expired, expires);
            self.brings(expires, Event::Expires(index));
        }
        let finishes = Vec::from_iter(
            (0..)
                .zip(steps)
                .map(|(at, step)| self.step(&scope, at, step)),
        );
        self.finish_steps(&scope, &finishes);
    }

    /// A timer that runs whenever a test passes, until it is due. Saying so in its tick's guard tells an
    /// analysis that it cannot be idle then.
    fn timer_while(
        &mut self,
        owner: u32,
        meaning: Meaning<'a>,
        timer: Option<ir::Timer>,
        runs: Test,
    ) -> Option<Var> {
        let var = self.declare(meaning, Kind::Timer(timer?), owner, Range::new(IDLE, DUE));
        self.require(Test::within(var, Range::new(IDLE, RUNNING)));
        self.require(runs);
        self.effect(Effect::moves(var, Range::new(IDLE, RUNNING), DUE));
        self.system.add(Trigger::Tick, owner);
        Some(var)
    }

    /// A timer, and its tick with one more effect.
    fn timer_then(
        &mut self,
        owner: u32,
        meaning: Meaning<'a>,
        timer: Option<ir::Timer>,
        then: Option<Effect>,
    ) -> Option<Var> {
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
            scope.lapse = self.timer_then(
                index,
                Meaning::Lapse(index),
                by_calendar,
                Some(Effect::set(streak, 0)),
            );
        }
        let starts_lapse = scope.lapse.map(|lapse| Effect::set(lapse, RUNNING));
        scope.cooldown = self.timer_then(index, Meaning::Cooldown(index), cooldown, starts_lapse);
    }

    fn grant(&mut self, scope: &Scope<'a>, at: u32, reward: &ir::Reward<'a>) -> Option<Id> {
        let ir::Reward {
            source: _,
            outcome,
            kind: _,
            reference: _,
            amount: _,
            is_taken,
            effect,
        } = reward;
        let cases = self.cases(scope.index, effect.as_ref()?);
        let by_steps = scope.quest.steps.iter().flat_map(|step| &step.grants);
        let may_recur = self.pack.abandon
            || by_steps.filter(|&&it| it == at).count() + usize::from(outcome.is_some()) > 1;
        let site = (!is_taken).then_some(Site::Reward(scope.index, at));
        self.effects(
            scope.index,
            cases,
            may_recur.then_some(Meaning::Granted(scope.index, at)),
            site,
        )
    }

    fn sets(&mut self, quest: u32, at: u32, step: &ir::Step<'a>) -> Option<Id> {
        let cases = step
            .sets
            .iter()
            .flat_map(|effect| self.cases(quest, effect))
            .collect();
        self.effects(
            quest,
            cases,
            self.pack.abandon.then_some(Meaning::SetsDone(quest, at)),
            Some(Site::Step(quest, at)),
        )
    }

    /// The quest is on offer again, with its steps as new. What it has granted stays granted.
    fn abandon(&mut self, scope: &Scope<'a>) {
        let &Scope {
            index,
            quest,
            status,
            ..
        } = scope;
        self.require(Test::is(status, OPEN));
        self.effect(Effect::moves(status, Range::only(OPEN), OFFERED));
        for (at, step) in (0..).zip(&quest.steps) {
            self.effect(Effect::set(self.layout.step(index, at), LOCKED));
            self.clear_counts(index, at, step);
            self.set(self.deadline(index, at, step), IDLE);
        }
        self.set(scope.expiry, IDLE);
        self.input(index, Sending::Abandon(index));
    }

    /// What any ending does to the steps: it skips them or, for the next run, resets them.
    fn closing(&mut self, scope: &Scope<'a>) -> Id {
        let &Scope { index, quest, .. } = scope;
        for (at, step) in (0..).zip(&quest.steps) {
            let state = self.layout.step(index, at);
            if quest.repeat {
                self.effect(Effect::set(state, LOCKED));
                self.clear_counts(index, at, step);
                self.set(
                    scope.sets[at as usize].and_then(|_| self.find(Meaning::SetsDone(index, at))),
                    0,
                );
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
    pub(super) fn end(&mut self, scope: &Scope<'a>, at: u32) {
        let &Scope { index, quest, .. } = scope;
        let ir::Outcome {
            name: _,
            failed: _,
            step,
        } = quest.outcomes[at as usize];
        let status = if quest.repeat {
            UNSEEN
        } else {
            CLOSED + i64::from(at)
        };
        self.require(Test::is(scope.status, OPEN));
        self.effect(Effect::moves(scope.status, Range::only(OPEN), status));
        for path in [Path::Runs(index), Path::OutcomeRuns(index, at)] {
            let runs = quest
                .repeat
                .then(|| self.find(Meaning::Path(path)))
                .flatten();
            self.system
                .effects
                .extend(runs.map(|runs| Effect::add(runs, 1)));
        }
        if let Some(streak) = scope
            .lapse
            .and_then(|_| self.find(Meaning::Path(Path::Streak(index))))
        {
            self.effect(step.map_or(Effect::set(streak, 0), |_| Effect::add(streak, 1)));
        }
    }

    pub(super) fn link_ending(&mut self, scope: &Scope<'a>, at: u32, ending: Id) {
        let rewards = scope.quest.rewards.iter().zip(&scope.grants);
        let keyed = rewards
            .filter(|it| it.0.outcome == Some(at))
            .filter_map(|it| *it.1);
        self.system
            .links
            .extend(keyed.chain([scope.closing]).map(|child| (ending, child)));
    }

    fn bindings(&self, scope: &Scope<'a>) -> Vec<(Var, Var)> {
        let binding = |at| self.layout.others[&Meaning::Binding(scope.index, at)];
        let params = 0..scope.quest.params.len() as u32;
        params
            .map(|at| (self.param(scope.index, at), binding(at)))
            .collect()
    }

    fn clear_params(&mut self, scope: &Scope<'a>) {
        for (param, _) in self.bindings(scope) {
            self.effect(Effect::set(param, UNBOUND));
        }
    }

    fn copy_bindings(&mut self, scope: &Scope<'a>) {
        for (var, binding) in self.bindings(scope) {
            self.effect(Effect {
                var,
                op: Op::Copy(binding),
            });
        }
    }

    /// Binding, offering, withdrawing and accepting.
    fn offer(
        &mut self,
        scope: &Scope<'a>,
        unlock: Option<&ir::Formula<'a>>,
        withdraw: bool,
        giver: Option<&'a str>,
    ) {
        let (&Scope { index, status, .. }, bindings) = (scope, self.bindings(scope));
        let bound = |this: &Self, var| Range::new(UNBOUND + 1, this.system.variable(var).values.hi);
        if !bindings.is_empty() && bindings.iter().all(|it| bound(self, it.1).hi > UNBOUND) {
            for &(_, var) in &bindings {
                self.effect(Effect {
                    var,
                    op: Op::Choose(bound(self, var)),
                });
            }
            self.input(index, Sending::Bind(index));
            bindings
                .iter()
                .for_each(|it| self.effect(Effect::set(it.1, UNBOUND)));
            self.input(index, Sending::Unbind(index));
        }
        let unlocked = self.aside(|this| this.require_formula(unlock));
        let can_offer = self.aside(|this| {
            this.require_guard(&unlocked);
            let cooling = scope.cooldown.map(|it| Test::is(it, RUNNING));
            let unbound = bindings.iter().map(|it| Test::is(it.1, UNBOUND));
            cooling
                .into_iter()
                .chain(unbound)
                .for_each(|it| this.require(it.negated()));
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
            self.system
                .add_as(Trigger::Rule { unit: status }, index, Role::Undoes);
        }

        // Accepting an unseen quest offers it first.
        let (waiting, offered) = (
            Range::new(UNSEEN, OFFERED),
            [Node::Test(Test::is(status, OFFERED))],
        );
        self.require(Test::within(status, waiting));
        Writer(&mut self.system.nodes).conjunct(|out| {
            out.at_least(1, [&offered[..], &can_offer], &mut |out, guard| {
                let count = guard::parts(guard).count();
                out.at_least(count, guard::parts(guard), &mut |out, part| {
                    out.part(part, &mut |out, node| out.node(*node))
                })
            })
        });
        giver.inspect(|&giver| {
            self.require_promises(ir::GameInput::Happen(oqf::ObjectiveKind::Talk, giver))
        });
        self.effect(Effect::moves(status, waiting, OPEN));
        self.set(scope.expiry, RUNNING);
        let accept = self.input(index, Sending::Accept(index));
        self.brings(accept, Event::Offered(index));
        for (var, binding) in bindings {
            self.require(Test::is(var, UNBOUND));
            self.effect(Effect {
                var,
                op: Op::Copy(binding),
            });
            self.reaction(index, accept);
        }
    }
}

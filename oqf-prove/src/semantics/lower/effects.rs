//! Rewards, `takes` and `sets`: what the pack does to flags and counters.

use oqf::RewardKind;
use oqf::engine::{MOST, floor};

use super::Lowering;
use crate::ir::{self, CounterRef, Slot, Variable as Path};
use crate::semantics::guard::Writer;
use crate::semantics::*;

/// One way in which an effect can go, with the tests of parameters that make it go so.
#[derive(Clone)]
pub struct Case {
    pub given: Vec<Test>,
    pub effect: Effect,
}

impl<'a> Lowering<'a> {
    pub(super) fn counter(&self, counter: u32) -> Var {
        self.layout.others[&Meaning::Path(Path::Var(self.pack.counters[counter as usize].name))]
    }

    /// The counter `KIND.NAME`, if there is one.
    fn counter_named(&mut self, kind: RewardKind, name: &'a str) -> Option<Var> {
        let listed = self
            .pack
            .counter(&format!("{kind}.{name}"))
            .map(|it| self.counter(it));
        let is_open = self.pack.open_kinds.contains(&kind);
        listed.or_else(|| {
            is_open.then(|| {
                self.declare(
                    Meaning::Holding(kind, name),
                    Kind::Counter,
                    WORLD,
                    Range::new(0, MOST),
                )
            })
        })
    }

    /// Each whole number that a slot can hold, with the test that it does. `sign` is applied first.
    fn amounts(
        &mut self,
        quest: u32,
        slot: Slot<i64>,
        sign: i64,
        counters: &[Var],
    ) -> Vec<(Option<Test>, i64)> {
        let param = match slot {
            Slot::Given(amount) => return vec![(None, amount.saturating_mul(sign))],
            Slot::Param(param) => param,
        };
        if !self.has_every_whole_value(quest, param) {
            self.coarse_counts.extend(counters);
        }
        let bounds = self.pack.quests[quest as usize].params[param as usize].bounds();
        let param = self.param(quest, param);
        let amount = |(at, value): (i64, &oqf::Value<'_>)| {
            Some((
                Some(Test::is(param, at)),
                floor(value.as_number()? * sign as f64),
            ))
        };
        let mut amounts = Vec::from_iter((0..).zip(&self.scalars.0[&param]).filter_map(amount));
        // No few values reach as far as an unbounded parameter can. The outermost stand for any amount.
        if let (true, Some(last)) = (bounds.1.is_infinite(), amounts.last_mut()) {
            last.1 = MOST * sign;
        }
        if let (true, Some(first)) = (bounds.0.is_infinite(), amounts.first_mut()) {
            first.1 = -MOST * sign;
        }
        amounts
    }

    /// An effect that nothing can see has no case.
    pub(super) fn cases(&mut self, quest: u32, effect: &ir::Effect<'a>) -> Vec<Case> {
        let (counters, amount, sign) = match *effect {
            ir::Effect::SetFlag {
                flag,
                ref value,
                span: _,
            } => {
                let set = |flag| {
                    Effect::set(
                        flag,
                        self.number_of(flag, value)
                            .expect("a written value has a number"),
                    )
                };
                let effect = self.find(Meaning::Path(Path::Flag(flag))).map(set);
                return Vec::from_iter(effect.map(|effect| Case {
                    given: Vec::new(),
                    effect,
                }));
            }
            ir::Effect::Set {
                counter,
                amount,
                span: _,
            } => (vec![(None, self.counter(counter))], amount, 1),
            ir::Effect::Add {
                counter,
                amount,
                subtracts,
                span: _,
            } => {
                let counters = match counter {
                    CounterRef::Listed(counter) => vec![(None, self.counter(counter))],
                    CounterRef::Named(kind, name) => {
                        let names = self.names_of(quest, name).into_iter();
                        names
                            .filter_map(|(given, name)| {
                                Some((given, self.counter_named(kind, name)?))
                            })
                            .collect()
                    }
                };
                (counters, amount, if subtracts { -1 } else { 1 })
            }
        };
        let amounts = self.amounts(
            quest,
            amount,
            sign,
            &Vec::from_iter(counters.iter().map(|it| it.1)),
        );
        let case = |&(is_named, var): &(Option<Test>, Var),
                    &(is_worth, amount): &(Option<Test>, i64)| {
            let values = self.system.variable(var).values;
            let effect = match effect {
                ir::Effect::Set { .. } => Effect::set(var, amount.clamp(values.lo, values.hi)),
                _ => Effect::add(var, amount),
            };
            Case {
                given: is_named.into_iter().chain(is_worth).collect(),
                effect,
            }
        };
        counters
            .iter()
            .flat_map(|counter| amounts.iter().map(move |amount| case(counter, amount)))
            .collect()
    }

    /// A reaction that has these effects. With `once`, it does nothing if that is set, and sets it.
    /// An effect that can pass a counter's floor is watched, as one of `site`.
    pub(super) fn effects(
        &mut self,
        owner: u32,
        cases: Vec<Case>,
        once: Option<Meaning<'a>>,
        site: Option<Site>,
    ) -> Option<Id> {
        let may_overdraw =
            |this: &Self, effect: Effect| match (effect.op, this.meanings[effect.var as usize]) {
                (Op::Add(..0), Meaning::Path(Path::Var(name))) => site.filter(|_| {
                    this.pack
                        .counter(name)
                        .is_some_and(|it| !this.pack.counters[it as usize].has_min)
                }),
                _ => None,
            };
        if cases.is_empty() {
            return None;
        }
        if let Some(once) = once {
            let done = self.declare(once, Kind::State, owner, Range::new(0, 1));
            self.require(Test::is(done, 0));
            self.effect(Effect::set(done, 1));
        }
        let is_plain = cases
            .iter()
            .all(|it| it.given.is_empty() && may_overdraw(self, it.effect).is_none());
        cases
            .iter()
            .filter(|_| is_plain)
            .for_each(|it| self.effect(it.effect));
        let all = self.system.add(Trigger::Reaction, owner);
        for Case { given, effect } in cases.into_iter().filter(|_| !is_plain) {
            if let (Some(site), Op::Add(amount)) = (may_overdraw(self, effect), effect.op) {
                given.iter().for_each(|&test| self.require(test));
                self.require(
                    Test::within(effect.var, Range::from(amount.saturating_neg())).negated(),
                );
                let overdraws = self.reaction(owner, all);
                self.watch(overdraws, Watch::Overdraw(site, effect.var));
            }
            given.iter().for_each(|&test| self.require(test));
            self.effect(effect);
            self.reaction(owner, all);
        }
        Some(all)
    }

    /// The guard that each counter holds what a step has still to hand in.
    pub(super) fn affords(&mut self, quest: u32, takes: &[u32]) -> Vec<Node> {
        let rewards = &self.pack.quests[quest as usize].rewards;
        let mut debts: Vec<(Vec<Test>, Var, i64)> = Vec::new();
        for effect in takes
            .iter()
            .filter_map(|&it| rewards[it as usize].effect.as_ref())
        {
            let earlier = debts.len();
            for Case { given, effect } in self.cases(quest, effect) {
                let Op::Add(amount @ ..0) = effect.op else {
                    continue;
                };
                // One list can name a counter twice, and then needs the sum.
                let same = debts[..earlier].iter().filter(|it| it.1 == effect.var);
                let sums = Vec::from_iter(same.map(|it| {
                    (
                        [&it.0[..], &given].concat(),
                        it.1,
                        it.2.saturating_sub(amount),
                    )
                }));
                debts.extend(sums.into_iter().chain([(
                    given,
                    effect.var,
                    amount.saturating_neg(),
                )]));
            }
        }
        let paid = takes
            .iter()
            .find_map(|&it| self.find(Meaning::Granted(quest, it)));
        let mut guard = Vec::new();
        for (given, counter, amount) in debts {
            let ways = given
                .into_iter()
                .map(Test::negated)
                .chain(paid.map(|it| Test::is(it, 1)));
            let ways = ways.chain([Test::within(counter, Range::from(amount))]);
            Writer(&mut guard)
                .conjunct(|out| out.at_least(1, ways, &mut |out, test| out.node(Node::Test(test))));
        }
        guard
    }
}

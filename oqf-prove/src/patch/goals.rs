//! The definition of harm, as one question for each thing that a save could lose.

use oqf::RewardKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::link::{Link, granted, granters};
use crate::ir::{self, Atom, Formula, Variable as Path};
use crate::semantics::*;
use crate::slice::Query;

/// Something that play can bring about: one of the tests passes, or one of the events happens.
#[derive(Clone, Debug, Default)]
pub struct Want {
    pub tests: Vec<Test>,
    pub events: Vec<Event>,
}

/// The numbers are of the new pack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prize {
    /// An ending that is no failure. For a quest that repeats, one more of those.
    Success,
    Ending(u32),
    Step(u32),
    /// A reward that has taken the place of one which the save was granted.
    Pay(u32),
    /// No harm: an offer that no new game gets.
    Offer,
}

/// A save is harmed if all that the other fields ask of it is so, and once loaded it cannot get
/// `after`. For [`Prize::Pay`] the harm is that it can.
#[derive(Clone, Debug)]
pub struct Goal {
    pub quest: u32,
    pub prize: Prize,
    pub after: Want,
    /// The save has this, or could get it in the old version. For [`Prize::Pay`], it has it.
    pub before: Option<Want>,
    /// The same play in the new version has `after`, or could get it.
    pub is_added: bool,
    /// The quest is open in the save, and after the same play in the new version.
    pub while_open: bool,
    /// For an ending: the quests that wait for it.
    pub waiters: Vec<u32>,
}

impl Goal {
    pub fn rescue(quest: u32) -> Self {
        let after = Want {
            tests: Vec::new(),
            events: vec![Event::Offered(quest)],
        };
        Self {
            quest,
            prize: Prize::Offer,
            after,
            before: None,
            is_added: false,
            while_open: false,
            waiters: Vec::new(),
        }
    }

    /// Whether the question is if some save can get it, not if some save cannot.
    pub fn is_gain(&self) -> bool {
        matches!(self.prize, Prize::Pay(_) | Prize::Offer)
    }
}

impl Want {
    pub fn guard(&self) -> Vec<Node> {
        let mut nodes = Vec::new();
        guard::Writer(&mut nodes).conjunct(|out| {
            out.at_least(1, &self.tests, &mut |out, &test| out.node(Node::Test(test)))
        });
        nodes
    }

    pub fn query(&self, model: &Model<'_>) -> Query {
        let fires = self
            .events
            .iter()
            .flat_map(|&it| model.causes(it))
            .copied()
            .collect();
        Query {
            scope: Vec::new(),
            fires,
            holds: (!self.tests.is_empty()).then(|| self.guard()),
        }
    }

    /// To end a quest in one of these outcomes, or unless `again` to have done so.
    pub fn ending(
        model: &Model<'_>,
        quest: u32,
        outcomes: impl Iterator<Item = u32>,
        again: bool,
    ) -> Self {
        let mut want = Self::default();
        for at in outcomes {
            match again {
                true => want.events.extend(ending(model, quest, at)),
                false => want.tests.push(model.reached(quest, at)),
            }
        }
        want
    }

    fn success(model: &Model<'_>, quest: u32, again: bool) -> Self {
        let wins = (0..)
            .zip(&model.quest(quest).outcomes)
            .filter(|it| !it.1.failed);
        Self::ending(model, quest, wins.map(|it| it.0), again)
    }

    fn step(model: &Model<'_>, quest: u32, step: u32) -> Self {
        let is_reset = model.quest(quest).repeat || model.step(quest, step).repeat;
        let events = Vec::from_iter(is_reset.then_some(Event::Finishes(quest, step)));
        Self {
            tests: vec![Test::is(model.step_state(quest, step), DONE)],
            events,
        }
    }
}

/// `None` for an outcome that only old saves have.
fn ending(model: &Model<'_>, quest: u32, at: u32) -> Option<Event> {
    let is_played = model.quest(quest).outcomes[at as usize].step.is_some()
        || model.quest(quest).expire.is_some();
    is_played.then(|| model.ending(quest, at))
}

/// Every goal, by quest, and for each quest the gravest first.
pub fn goals(link: &Link<'_>) -> Vec<Goal> {
    let Link {
        old, new, names, ..
    } = *link;
    let (mut goals, mut waiters, gone) = (Vec::new(), waiters(new.pack), gone_rewards(link));
    for (quest, source) in (0..)
        .zip(&new.pack.quests)
        .filter(|it| !it.1.id().is_empty())
    {
        let (former, parts) = (names.quests.before(quest), names.parts(quest));
        let goal = |prize, after, before| Goal {
            quest,
            prize,
            after,
            before,
            is_added: false,
            while_open: false,
            waiters: Vec::new(),
        };
        let content = |prize, after, before| Goal {
            is_added: true,
            while_open: true,
            ..goal(prize, after, before)
        };
        let again = source.repeat && former.is_some_and(|it| old.quest(it).repeat);
        let before = former.map(|it| Want::success(old, it, again));
        goals.push(Goal {
            is_added: former.is_none(),
            ..goal(Prize::Success, Want::success(new, quest, again), before)
        });
        for (at, outcome) in (0..).zip(&source.outcomes) {
            let after = Want::ending(new, quest, [at].into_iter(), false);
            match (
                former,
                parts.outcomes.before(at),
                waiters.remove(&(quest, at)),
            ) {
                (Some(former), Some(was), Some(waiters)) => {
                    let before = Want::ending(old, former, [was].into_iter(), false);
                    goals.push(Goal {
                        waiters,
                        ..goal(Prize::Ending(at), after, Some(before))
                    });
                }
                (Some(_), None, _) if !outcome.failed => {
                    goals.push(content(Prize::Ending(at), after, None))
                }
                _ => {}
            }
        }
        let side_steps = (0..)
            .zip(&source.steps)
            .filter(|it| it.1.source.optional && it.1.outcome.is_none());
        for (former, (at, step)) in side_steps.filter_map(|it| Some((former?, it))) {
            let was = parts.steps.before(at);
            if was.is_none_or(|was| is_gated_anew(link, old.step(former, was), step)) {
                goals.push(content(
                    Prize::Step(at),
                    Want::step(new, quest, at),
                    was.map(|it| Want::step(old, former, it)),
                ));
            }
        }
        for (at, reward) in (0..)
            .zip(&source.rewards)
            .filter(|it| parts.rewards.before(it.0).is_none() && is_pay(it.1))
        {
            let replaced = gone.get(&payment(reward)).into_iter().flatten();
            let is_replaced = |&&(of, was): &&(u32, u32)| {
                Some(of) == former
                    || old.quest(of).rewards[was as usize].source.amount == reward.source.amount
            };
            let tests = Vec::from_iter(
                replaced
                    .filter(is_replaced)
                    .flat_map(|&(of, was)| granted(old, of, was)),
            );
            let is_once =
                !source.repeat && !granters(source, at).any(|it| source.steps[it as usize].repeat);
            if is_once && !tests.is_empty() {
                let by_steps = granters(source, at).map(|it| Event::Finishes(quest, it));
                let events = by_steps
                    .chain(reward.outcome.map(|it| new.ending(quest, it)))
                    .collect();
                goals.push(goal(
                    Prize::Pay(at),
                    Want {
                        tests: Vec::new(),
                        events,
                    },
                    Some(Want {
                        tests,
                        events: Vec::new(),
                    }),
                ));
            }
        }
    }
    goals
}

/// By quest and outcome: the other quests with a condition that its being reached helps to meet.
fn waiters(pack: &ir::Pack<'_>) -> FxHashMap<(u32, u32), Vec<u32>> {
    let mut waiters = FxHashMap::<_, Vec<u32>>::default();
    let mut note = |formula: &Formula<'_>, reader: Option<u32>| {
        formula.each_literal(&mut |literal| {
            let (awaited, unreached) = match *literal.atom.variables() {
                [Path::Reached(quest, at)] => ((quest, at), false.into()),
                [Path::OutcomeRuns(quest, at)] => ((quest, at), 0.into()),
                _ => return,
            };
            if !literal.holds_for(&unreached) && reader != Some(awaited.0) {
                waiters.entry(awaited).or_default().extend(reader);
            }
        });
    };
    for (reader, quest) in (0..).zip(&pack.quests) {
        let steps = quest.steps.iter().flat_map(|it| {
            [
                it.unlock.as_ref(),
                it.activate.as_deref(),
                it.complete.as_deref(),
                it.counts_while.as_deref(),
            ]
        });
        steps
            .chain([quest.unlock.as_ref()])
            .flatten()
            .for_each(|it| note(it, Some(reader)));
    }
    pack.guards()
        .chain(pack.game.iter().filter_map(|it| it.when.as_ref()))
        .for_each(|it| note(it, None));
    waiters
}

/// Whether a step has a condition that it did not have.
fn is_gated_anew<'l>(link: &Link<'l>, old: &ir::Step<'l>, new: &ir::Step<'l>) -> bool {
    let plain = |formula: &Formula<'l>, rename: &dyn Fn(Path<'l>) -> Option<Path<'l>>| {
        let mut formula = formula.clone();
        formula.each_literal_mut(&mut |literal| {
            literal.span = Default::default();
            if !literal
                .atom
                .variables_mut()
                .iter_mut()
                .all(|path| rename(*path).map(|it| *path = it).is_some())
            {
                literal.atom = Atom::Fixed(false);
            }
        });
        formula
    };
    let differs = |(was, is): (Option<_>, Option<_>)| {
        is.is_some_and(|is| {
            was.is_none_or(|was| plain(was, &|it| link.names.after(it)) != plain(is, &Some))
        })
    };
    old.conditions()
        .into_iter()
        .zip(new.conditions())
        .any(differs)
}

fn is_pay(reward: &ir::Reward<'_>) -> bool {
    reward.sets().is_none() && !reward.is_taken && reward.amount.given().is_none_or(|it| it > 0.0)
}

fn payment<'a>(reward: &ir::Reward<'a>) -> (RewardKind, &'a str) {
    (reward.source.kind, &reward.source.reference)
}

/// By what they pay: the rewards of the old pack that the new one has no id for.
fn gone_rewards<'l>(link: &Link<'l>) -> FxHashMap<(RewardKind, &'l str), Vec<(u32, u32)>> {
    let mut gone = FxHashMap::<_, Vec<_>>::default();
    for (quest, source) in (0..).zip(&link.old.pack.quests) {
        let parts = link
            .names
            .quests
            .after(quest)
            .map(|it| link.names.parts(it));
        let kept = FxHashSet::from_iter(
            (0..source.rewards.len() as u32)
                .filter(|&it| parts.is_some_and(|parts| parts.rewards.after(it).is_some())),
        );
        for (at, reward) in (0..).zip(&source.rewards) {
            if !kept.contains(&at) && is_pay(reward) {
                gone.entry(payment(reward)).or_default().push((quest, at));
            }
        }
    }
    gone
}

//! The least that play can always bring a counter to, by adding up what each quest is sure to give.
//!
//! The question is asked for a *gate*: a transition that waits for the counter to reach some amount.
//! Take any state in which the gate still waits, and play on until each quest that a lemma says can
//! always be ended has ended. Suppose that the gate waits all the while. Then:
//!
//! - nothing has fired that is known to come only after the gate;
//! - each of those quests has paid what its ending pays, and what the steps pay that the ending cannot do
//!   without. Count its poorest ending;
//! - everything else that lowers the counter has done so at most as often as it can fire.
//!
//! If a lemma says that a repeat quest can always be won once more, and each win pays, there is no limit
//! to the sum.
//!
//! The counter's floor only helps. So if that sum reaches the amount, the gate's test passes there. A
//! ceiling could swallow a gain, so a counter that has one, and is also lowered, is left to the search.

use rustc_hash::{FxHashMap, FxHashSet};

use super::relaxation::{Relaxation, ending_of};
use crate::semantics::*;

/// What one quest does to the counter.
#[derive(Default)]
struct Ledger {
    /// By the rule that sets them off: what its reactions are sure to add, and may take.
    sure: FxHashMap<Id, i64>,
    losses: FxHashMap<Id, i64>,
}

pub struct Sum {
    /// `None` if the counter can be lowered without end.
    pub least: Option<i64>,
    /// The lemmas that it rests on: that these quests can always be ended, or won again.
    pub assumed: Vec<Test>,
    /// For each quest that moves the counter.
    pub poorest: Vec<Way>,
}

/// The tests that a quest has ended and that it has in its poorest way, and what that way is worth.
pub struct Way {
    pub ended: Test,
    pub poorest: Option<Test>,
    pub worth: i64,
}

/// `is_ensured` says whether a quest's being ended may be assumed.
pub fn least(
    model: &Model<'_>,
    relaxation: &Relaxation,
    counter: Var,
    gate: Id,
    is_ensured: impl Fn(Test) -> bool,
) -> Sum {
    let system = &model.system;
    let (variable, waiting) = (system.variable(counter), system.waiting(gate));
    let comes_before = |id: Id| {
        relaxation.can_fire(id) && !waiting.is_some_and(|it| relaxation.is_dead_after(id, it))
    };
    let mut sum = Sum {
        least: Some(variable.initial),
        assumed: Vec::new(),
        poorest: Vec::new(),
    };
    let mut ledgers: Vec<(u32, Ledger)> = Vec::new();
    for &write in system
        .writers
        .of(counter)
        .iter()
        .filter(|it| comes_before(it.by))
    {
        let (owner, (rule, is_sure)) = (system.transition(write.by).owner, root(system, write.by));
        if ledgers.last().is_none_or(|it| it.0 != owner) {
            ledgers.push((owner, Ledger::default()));
        }
        let last = ledgers.len() - 1;
        let ledger = &mut ledgers[last].1;
        match (system.op(write), system.most_firings(write.by)) {
            (Op::Add(amount @ 0..), _) => {
                *ledger.sure.entry(rule).or_default() += if is_sure { amount } else { 0 }
            }
            (Op::AddAmount, _) => {}
            (Op::Add(amount), Some(times)) if variable.values.hi == oqf::engine::MOST => {
                *ledger.losses.entry(rule).or_default() += amount.saturating_mul(times);
            }
            _ => sum.least = None,
        }
    }
    if model.coarse_counts.binary_search(&counter).is_ok() {
        sum.least = None;
    }
    let tally = |rule: Id| {
        system.effects(rule).iter().rfind(|it| {
            matches!(
                model.meaning(it.var),
                Meaning::Path(crate::ir::Variable::OutcomeRuns(..))
            )
        })
    };
    let paying = system
        .writers
        .of(counter)
        .iter()
        .filter(|it| comes_before(it.by) && matches!(system.op(**it), Op::Add(1..)));
    let wins = paying
        .map(|it| root(system, it.by))
        .filter(|it| it.1)
        .filter_map(|it| Some(Test::within(tally(it.0)?.var, Range::from(1))));
    let endless = wins
        .filter(|&it| is_ensured(it))
        .min_by_key(|&it| relaxation.test_rank(system, it));
    if let (Some(_), Some(endless)) = (sum.least, endless) {
        return Sum {
            least: Some(variable.values.hi),
            assumed: vec![endless],
            poorest: Vec::new(),
        };
    }
    for (owner, ledger) in ledgers {
        let is_ending = |&rule: &Id| ending_of(system, rule).is_some();
        let any_way: i64 = ledger
            .losses
            .iter()
            .filter(|it| !is_ending(it.0))
            .map(|it| it.1)
            .sum();
        let status = (owner != WORLD).then(|| model.status(owner));
        let ended = status
            .map(|it| Test::within(it, Range::new(CLOSED, system.variable(it).values.hi)))
            .filter(|it| it.range.lo <= it.range.hi);
        let worth = |ending: Id| {
            let gains: i64 = landmarks(system, ending)
                .iter()
                .filter_map(|it| ledger.sure.get(it))
                .sum();
            (gains + ledger.losses.get(&ending).unwrap_or(&0), ending)
        };
        let endings = ended
            .into_iter()
            .flat_map(|it| system.achievers(it))
            .filter(|&it| relaxation.can_fire(it));
        let poorest = endings.map(worth).min();
        let if_open = ledger
            .losses
            .iter()
            .filter(|it| is_ending(it.0))
            .map(|it| *it.1)
            .min()
            .unwrap_or(0);
        let counted = poorest
            .zip(ended)
            .filter(|&((worth, _), ended)| worth > if_open && is_ensured(ended));
        sum.assumed.extend(counted.map(|it| it.1));
        sum.least = sum
            .least
            .map(|least| least.saturating_add(any_way + counted.map_or(if_open, |it| it.0.0)));
        let outcome = |ended: Test, ending| {
            system
                .effects(ending)
                .iter()
                .find(|it| it.var == ended.var)
                .map(|it| Test::within(it.var, it.op.results()))
        };
        sum.poorest.extend(ended.map(|ended| Way {
            ended,
            poorest: poorest.and_then(|it| outcome(ended, it.1)),
            worth: poorest.map_or(0, |it| it.0),
        }));
    }
    sum.least = sum.least.map(|least| least.min(variable.values.hi));
    sum
}

/// The transition that sets a reaction off, and whether it has always done so once it has fired.
fn root(system: &Indexed, mut id: Id) -> (Id, bool) {
    let mut is_sure = true;
    while let &[parent] = system.parents.of(id) {
        // A guard that only says "not yet granted" has let it through once.
        let is_once = matches!(system.guard(id), [Node::Test(it)] if system.effects(id).iter().any(|effect| effect.var == it.var) && system.variable(it.var).kind == Kind::State);
        is_sure &= system.guard(id).is_empty() || is_once;
        id = parent;
    }
    (id, is_sure)
}

/// The transitions of its own quest that have always fired by the time that this one has.
fn landmarks(system: &Indexed, last: Id) -> FxHashSet<Id> {
    let (mut found, mut pending) = (FxHashSet::default(), vec![last]);
    while let Some(id) = pending.pop() {
        if !found.insert(id) {
            continue;
        }
        let is_step = |test: &Test| {
            let variable = system.variable(test.var);
            variable.owner == system.transition(last).owner
                && matches!(variable.kind, Kind::Step { .. })
                && !test.passes(variable.initial)
        };
        for test in guard::required(system.guard(id)).filter(is_step) {
            let mut achievers = system.achievers(test);
            if let (Some(only), None) = (achievers.next(), achievers.next()) {
                pending.push(only);
            }
        }
    }
    found
}

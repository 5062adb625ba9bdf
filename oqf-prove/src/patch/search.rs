//! Searching wider and wider slices for a save that loses a goal, and trying each suspect on the engine.

use std::cell::OnceCell;

use oqf::table::Table;
use rustc_hash::FxHashMap;

use super::gates;
use super::goals::{Goal, Prize};
use super::joint::Joint;
use super::link::Link;
use super::product::Product;
use super::witness::Court;
use super::{Rescue, Stranding, words};
use crate::decide::Facts;
use crate::find::Stage;
use crate::semantics::{Test, guard};
use crate::settings::Tuning;
use crate::work::{Cancel, Work};

/// All searches together may take this many budgets. After that, each gets a share of one.
const BUDGETS: u64 = 8;
const SHARE: u64 = 256;
/// So many quests that a save loses after the first get an entry of their own.
const MOST_FOLLOWING: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Open,
    Cleared,
    Harmed,
    Unsearched,
}

/// Gives the harms, the rescues, and the quests with a goal that is neither cleared nor lost.
pub fn search<'l>(
    link: &'l Link<'l>,
    with_itself: &dyn Fn() -> &'l Link<'l>,
    affected: &[bool],
    goals: &[Goal],
    budget: u64,
) -> (Vec<Stranding>, Vec<Rescue>, Vec<u32>) {
    let (tuning, cancel) = (Tuning::default(), Cancel::default());
    let (joint, bytes, facts) = (OnceCell::new(), OnceCell::new(), OnceCell::new());
    let mut bench = None;
    let (mut fates, mut found) = (
        vec![Fate::Open; goals.len()],
        Vec::<(usize, Stranding)>::new(),
    );
    let mut pool = budget.saturating_mul(BUDGETS);
    let mut rescues = Vec::new();
    let mut chain = Chain {
        link,
        affected,
        tuning: &tuning,
        known: FxHashMap::default(),
    };
    for (at, goal) in goals.iter().enumerate() {
        // One harm says enough of a quest.
        let own = goals[..at]
            .iter()
            .zip(&fates)
            .rev()
            .take_while(|it| it.0.quest == goal.quest);
        if fates[at] != Fate::Open
            || own.clone().any(|it| {
                *it.1 == Fate::Harmed
                    && it.0.is_gain() == goal.is_gain()
                    && goal.prize != Prize::Offer
            })
        {
            continue;
        }
        let allowance = pool.min(budget.saturating_mul(2)).max(budget / SHARE);
        let (work, mut quests) = (&mut Work::new(allowance), vec![goal.quest]);
        let same_play = goal
            .is_added
            .then(|| (joint.get_or_init(|| Joint::of(link)), with_itself()));
        if chain.clears(goal, work) {
            fates[at] = Fate::Cleared;
            pool = pool.saturating_sub(allowance - work.left());
            continue;
        }
        let product = Product {
            link,
            same_play,
            is_gated: false,
            tuning: &tuning,
        };
        for round in 0.. {
            // Some work is kept for trying the suspects.
            let (most, mut share) = (work.left() / 2, work.share(work.left() / 2));
            let searched = product.search(goal, &quests, &mut share);
            work.spend((most - share.left()) as usize);
            if !searched.suspects.is_empty() {
                let (court, stage) = bench.get_or_insert_with(|| {
                    let models = [link.old, link.new];
                    let bytes =
                        bytes.get_or_init(|| models.map(|it| oqf_table::write_bare(it.pack)));
                    let facts = facts
                        .get_or_init(|| models.map(|it| Facts::new(it, budget, &tuning, &cancel)));
                    let tables = bytes
                        .each_ref()
                        .map(|it| Table::read(it).expect("a table that was just written"));
                    let stage = Stage::new(link.old, tables[0].clone());
                    (
                        Court {
                            link,
                            facts: facts.each_ref(),
                            tables,
                        },
                        stage,
                    )
                });
                if court.find(stage, goal, searched.suspects, work) {
                    if goal.prize == Prize::Offer {
                        let source = link.new.quest(goal.quest).source;
                        rescues.push(Rescue {
                            quest: source.id.to_string(),
                            span: source.id.span,
                            playthrough: stage.lines_since(0),
                        });
                    } else {
                        report(court, stage, goals, at, &mut fates, &mut found);
                    }
                    break;
                }
            } else if searched.is_complete {
                fates[at] = Fate::Cleared;
                break;
            }
            if searched.was_stopped
                || work.is_spent()
                || !widen(link, affected, &mut quests, searched.wider, round, &tuning)
            {
                fates[at] = Fate::Unsearched;
                break;
            }
        }
        pool = pool.saturating_sub(allowance - work.left());
    }
    let is_harmed = |quest: u32| {
        goals
            .iter()
            .zip(&fates)
            .any(|it| it.0.quest == quest && *it.1 == Fate::Harmed)
    };
    let unsearched = goals.iter().zip(&fates).filter(|it| {
        *it.1 == Fate::Unsearched && it.0.prize != Prize::Offer && !is_harmed(it.0.quest)
    });
    (
        merged(link, goals, found),
        rescues,
        unsearched.map(|it| it.0.quest).collect(),
    )
}

/// Clears goals by way of their [gates](super::gates).
struct Chain<'c> {
    link: &'c Link<'c>,
    affected: &'c [bool],
    tuning: &'c Tuning,
    /// By gate, as its old tests and its new ones: whether it is known that no save loses it.
    known: FxHashMap<[Vec<Test>; 2], bool>,
}

impl Chain<'_> {
    fn clears(&mut self, goal: &Goal, whole: &mut Work) -> bool {
        let (most, work) = (whole.left() / 2, &mut whole.share(whole.left() / 2));
        let (mut goal, mut passed) = (goal.clone(), Vec::new());
        let is_clear = loop {
            let Some(gate) =
                gates::gate(self.link, &goal).filter(|_| self.searches_clear(&goal, true, work))
            else {
                break !passed.is_empty() && self.searches_clear(&goal, false, work);
            };
            let key = [
                gate.before
                    .as_ref()
                    .map(|it| it.tests.clone())
                    .unwrap_or_default(),
                gate.after.tests.clone(),
            ];
            match self.known.get(&key) {
                Some(&is_clear) => break is_clear,
                None if super::unchanged::is_unaffected(self.link, self.affected, &gate) => {
                    break true;
                }
                None => passed.push(key),
            }
            goal = gate;
        };
        self.known
            .extend(passed.into_iter().map(|key| (key, is_clear)));
        whole.spend((most - work.left()) as usize);
        is_clear
    }

    /// Whether some slice has no suspect. With `is_gated`, only that of the goal's own quest is tried.
    fn searches_clear(&self, goal: &Goal, is_gated: bool, work: &mut Work) -> bool {
        let Self {
            link,
            affected,
            tuning,
            ..
        } = *self;
        let (product, mut quests) = (
            Product {
                link,
                same_play: None,
                tuning,
                is_gated,
            },
            vec![goal.quest],
        );
        for round in 0.. {
            let searched = product.search(goal, &quests, work);
            if searched.is_complete && searched.suspects.is_empty() {
                return true;
            }
            if is_gated
                || searched.was_stopped
                || !widen(link, affected, &mut quests, searched.wider, round, tuning)
            {
                break;
            }
        }
        false
    }
}

/// Adds these quests or, if the patch can affect some of them, those first. After the first rounds it adds
/// the quests that they read too, twice as far back each time.
fn widen(
    link: &Link<'_>,
    affected: &[bool],
    quests: &mut Vec<u32>,
    mut layer: Vec<u32>,
    round: u32,
    tuning: &Tuning,
) -> bool {
    let is_affected = |&quest: &u32| {
        let mut effects = link
            .new
            .transitions_of(quest)
            .flat_map(|id| link.new.system.effects(id));
        effects.any(|it| affected[it.var as usize])
    };
    if layer.iter().any(is_affected) {
        layer.retain(is_affected);
    }
    let (system, before) = (&link.new.system, quests.len());
    for _ in 0..1 << round.saturating_sub(1).min(10) {
        layer.sort_unstable();
        layer.dedup();
        layer.retain(|it| !quests.contains(it));
        layer.truncate(tuning.widest_slice.saturating_sub(quests.len()));
        quests.extend(&layer);
        for id in std::mem::take(&mut layer)
            .into_iter()
            .flat_map(|it| link.new.transitions_of(it))
        {
            guard::each_var(system.guard(id), |var| {
                layer.extend(crate::slice::owners(system, var))
            });
        }
    }
    quests.sort_unstable();
    quests.len() > before
}

/// Records the harm that the stage's play shows, and all that follows from it in the same save.
fn report<'c>(
    court: &Court<'c>,
    stage: &Stage<'c>,
    goals: &[Goal],
    first: usize,
    fates: &mut [Fate],
    found: &mut Vec<(usize, Stranding)>,
) {
    let mut loaded = court.load(stage).expect("it was loaded before");
    let others = Vec::from_iter(
        (0..goals.len())
            .filter(|&at| at != first && matches!(fates[at], Fate::Open | Fate::Unsearched)),
    );
    let is_harmed = court.also_harmed(
        stage,
        &loaded,
        &Vec::from_iter(others.iter().map(|&it| &goals[it])),
    );
    let harmed = [first].into_iter().chain(
        others
            .into_iter()
            .zip(is_harmed)
            .filter(|it| it.1)
            .map(|it| it.0),
    );
    let (start, mut listed, mut also) = (found.len(), Vec::new(), Vec::new());
    for at in harmed {
        let goal = &goals[at];
        fates[at] = Fate::Harmed;
        if listed.contains(&goal.quest)
            || also.contains(&goal.quest)
            || found[..start]
                .iter()
                .any(|it| goals[it.0].quest == goal.quest && at != first)
        {
            continue;
        }
        if listed.len() > MOST_FOLLOWING {
            also.push(goal.quest);
            continue;
        }
        listed.push(goal.quest);
        found.push((
            at,
            words::describe(court, goal, &mut loaded, stage.lines_since(0)),
        ));
    }
    found[start].1.also = also
        .into_iter()
        .map(|it| court.link.new.quest(it).id().to_owned())
        .collect();
}

/// A lost ending is told with a quest that waits for it, if the same save loses that too.
fn merged(link: &Link<'_>, goals: &[Goal], mut found: Vec<(usize, Stranding)>) -> Vec<Stranding> {
    found.sort_by_key(|it| it.0);
    let mut at = 0;
    while at < found.len() {
        let (goal, play) = (&goals[found[at].0], &found[at].1.playthrough);
        let is_waiter = |it: &(usize, Stranding)| {
            goal.waiters.contains(&goals[it.0].quest)
                && goals[it.0].prize == Prize::Success
                && it.1.playthrough == *play
        };
        match found.iter().position(is_waiter) {
            Some(waiter) => {
                let also = std::mem::take(&mut found[at].1.also);
                found[waiter].1.also.extend(also);
                found[waiter].1.message +=
                    &format!("; they lose {}", words::awaited(link.new, goal, "it"));
                found.remove(at);
            }
            None => at += 1,
        }
    }
    found.into_iter().map(|it| it.1).collect()
}

//! Reward farms, as cycles of free inputs among the states of a survey.
//!
//! A counter with a `max` is back where it was after a cycle. One without is not followed past its
//! ceiling, so only a cycle in which no such counter ever falls is certain to cost nothing.

use oqf::ObjectiveKind::{Interact, Reach, Talk};
use oqf::RewardKind;
use oqf::engine::Notice;
use oqf::playthrough::Line;
use oqf::table::SymbolKind;

use super::defects::Turn;
use crate::arbitrary::Sample;

/// An input that costs the player nothing, from one state to another.
pub struct FreeMove {
    from: usize,
    to: usize,
    may_gain: bool,
    surely_gains: bool,
    may_cost: bool,
}

impl Turn<'_> {
    fn is_free(&self) -> bool {
        let (t, before) = (self.t, &self.before.state);
        match self.line {
            Line::Accept(_) | Line::Abandon(_) | Line::Happen { kind: Talk | Reach | Interact, .. } => true,
            Line::Vars(values) => values.iter().all(|(name, value)| match t.find_counter(name) {
                Some(counter) => value.as_number() <= Some(before.counter(t, counter) as f64),
                None => t.find_symbol(SymbolKind::Var, name).is_none_or(|var| before.value(t, var) == *value),
            }),
            _ => false,
        }
    }

    pub fn free_move(&self, sample: &Sample, from: usize, to: usize) -> Option<FreeMove> {
        let t = self.t;
        let pays = self.after.notices.iter().any(|notice| {
            use RewardKind::{Currency, Item, Reputation, Xp};
            matches!(*notice, Notice::Granted { reward, amount, .. } if amount > 0.0
                && matches!(t.reward_kind(reward), Item | Currency | Xp | Reputation)
                && t.rewards.reference_param.link(reward).is_none()
                && self.after.state.movement(t, reward).is_none())
        });
        let mut free = FreeMove { from, to, may_gain: pays, surely_gains: pays, may_cost: false };
        for counter in sample.counters.iter().filter(|it| it.max.is_none()) {
            let row = t.find_counter(counter.name)?;
            let rise = self.after.state.counter(t, row) - self.before.state.counter(t, row);
            let gains = rise > 0 && counter.name.contains('.');
            free.may_gain |= gains;
            free.surely_gains |= gains && !counter.is_reset;
            free.may_cost |= rise < 0;
        }
        (self.is_free() && (from != to || free.may_gain)).then_some(free)
    }
}

/// Whether some cycle is a farm. `None` if there is one whose gains and costs would have to be summed.
pub fn has_farm(states: usize, moves: &[FreeMove]) -> Option<bool> {
    let cycles = |is_taken: fn(&FreeMove) -> bool, is_wanted: fn(&FreeMove) -> bool| {
        let taken = Vec::from_iter(moves.iter().filter(|it| is_taken(it)));
        let component = components(states, &taken);
        taken.iter().any(|it| is_wanted(it) && component[it.from] == component[it.to])
    };
    if cycles(|it| !it.may_cost, |it| it.surely_gains) {
        return Some(true);
    }
    (!cycles(|_| true, |it| it.may_gain)).then_some(false)
}

/// A name for each state's strongly connected component, by Kosaraju's two passes.
fn components(states: usize, moves: &[&FreeMove]) -> Vec<Option<usize>> {
    let (mut forward, mut backward) = (vec![Vec::new(); states], vec![Vec::new(); states]);
    for free in moves {
        forward[free.from].push(free.to);
        backward[free.to].push(free.from);
    }
    let (mut is_seen, mut finished) = (vec![false; states], Vec::new());
    for root in 0..states {
        let mut path = Vec::from_iter((!std::mem::replace(&mut is_seen[root], true)).then_some(root));
        while let Some(&state) = path.last() {
            match forward[state].pop() {
                Some(next) => path.extend((!std::mem::replace(&mut is_seen[next], true)).then_some(next)),
                None => finished.extend(path.pop()),
            }
        }
    }
    let mut component = vec![None; states];
    for root in finished.into_iter().rev() {
        let mut pending = vec![root];
        while let Some(state) = pending.pop() {
            if component[state].is_none() {
                component[state] = Some(root);
                pending.append(&mut backward[state]);
            }
        }
    }
    component
}

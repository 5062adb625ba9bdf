//! The shape of a step graph: its cycles and its ends.

use super::Checker;
use super::index::Declared;
use super::reads::{Dependents, Edge, Reads};
use crate::code::Code;
use crate::cycles;
use crate::finding::Finding;
use crate::model::{OwnName, Step};
use crate::wording::named;

/// A message lists at most this many of a cycle's steps, since each of them gets one.
const LISTED: usize = 20;

impl<'a> Checker<'a, '_> {
    pub(super) fn cycles(&mut self, own: &Declared<'a>, edges: &[Edge]) {
        let steps = &own.quest.steps;
        let cycles = cycles::find(steps.len(), edges.iter().map(|edge| (edge.from, edge.to)));
        if cycles.is_empty() {
            return;
        }
        let mut cycle_of = vec![None; steps.len()];
        for (cycle, members) in cycles.iter().enumerate() {
            for &member in members {
                cycle_of[member as usize] = Some(cycle);
            }
        }
        let mut way_in = vec![None; steps.len()];
        for edge in edges {
            if cycle_of[edge.from as usize] == cycle_of[edge.to as usize] {
                way_in[edge.to as usize].get_or_insert(edge.span);
            }
        }
        for members in &cycles {
            let ids = members
                .iter()
                .take(LISTED)
                .map(|&member| named(&steps[member as usize].id));
            let mut through = ids.collect::<Vec<_>>().join(", ");
            if members.len() > LISTED {
                through += &format!(" and {} more", members.len() - LISTED);
            }
            for &member in members {
                let step = &steps[member as usize];
                if let (false, Some(read)) = (step.repeat, way_in[member as usize]) {
                    let id = named(&step.id);
                    let message = format!(
                        "step {id} can reach itself through {through} and is not marked repeat"
                    );
                    let finding = Finding::new(Code::CycleWithoutRepeat, message)
                        .label(step.id.span, "not marked `repeat`")
                        .label(read, "this leads back to it")
                        .help(
                            "mark every step of the loop `repeat` (flag `r` in compact), or break \
                             the loop",
                        );
                    self.report((own.quest, step), finding);
                }
            }
        }
    }

    /// `readers` gives, for each step id, where a step of its own quest depends on it.
    pub(super) fn ends(&mut self, own: &Declared<'a>, readers: &[Dependents], reads: &Reads) {
        let quest = own.quest;
        for (position, step) in quest.steps.iter().enumerate() {
            if step.outcome.is_none() && (readers[position].any || has_effects(step)) {
                continue;
            }
            let key = (quest.id.as_str(), step.id.as_str());
            let first = own
                .steps
                .find(key.1)
                .map_or(position, |first| first as usize);
            let (near, far) = (
                readers[first],
                reads.by_steps.get(&key).copied().unwrap_or_default(),
            );
            let finding = match (&step.outcome, near.demanding.or(far.demanding)) {
                (Some(outcome), Some(reader)) => {
                    let message = format!(
                        "step {} ends its quest, yet a step depends on it",
                        named(&step.id)
                    );
                    let help = format!(
                        "move the outcome to the last step; another quest can read `outcome.{}.{}`",
                        *quest.id, *outcome.name
                    );
                    Finding::new(Code::OutcomeWithDependents, message)
                        .label(outcome.name.span, "the quest closes here")
                        .label(reader, "but this waits for the step")
                        .help(help)
                }
                (None, _)
                    if !(near.any
                        || far.any
                        || reads.by_others.contains(&key)
                        || self.index.homes.is_read(key.0, OwnName::Step(key.1))) =>
                {
                    let id = named(&step.id);
                    let message =
                        format!("step {id} has no outcome, no rewards and nothing depends on it");
                    Finding::new(Code::DeadEnd, message)
                        .label(step.id.span, "finishing this changes nothing")
                        .help("give it an outcome or a reward, or let another step unlock on it")
                }
                _ => continue,
            };
            self.report((quest, step), finding);
        }
    }
}

fn has_effects(step: &Step) -> bool {
    !(step.rewards.is_empty()
        && step.gives.is_empty()
        && step.takes.is_empty()
        && step.sets.is_empty())
}

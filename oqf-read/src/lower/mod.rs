//! From the model to the [`ir`].
//!
//! Lowering never fails, so that a broken pack still has ids. A repeated id is left out, and a name
//! that does not resolve reads as false; the checks have reported both.

mod condition;
mod dialogue;
mod effect;
mod names;
mod quest;
mod world;

use std::cell::Cell;

use rustc_hash::FxHashSet;

use condition::Conditions;
use names::{Names, distinct};

use crate::config::Config;
use crate::finding::Finding;
use crate::{ir, model};

/// `findings` tells which quests are broken, and gains the conditions that are too large.
pub fn pack<'a>(
    source: &'a model::Pack,
    config: &'a Config,
    findings: &mut Vec<Finding>,
) -> ir::Pack<'a> {
    let broken: FxHashSet<String> = findings
        .iter()
        .filter(|finding| finding.stops_proofs())
        .filter_map(|finding| Some(finding.quest.as_ref()?.value.clone()))
        .collect();
    let sources = distinct(source.quests().collect(), |quest| &quest.id);
    let mut pack = world::declarations(source, &config.game);
    pack.quests = sources
        .into_iter()
        .map(|quest| quest::without_conditions(quest, &pack))
        .collect();
    let names = Names::of(&pack);
    let world_is_sound = world::records(&mut pack, source, &config.game, &names, findings);
    for (index, quest) in pack.quests.iter_mut().enumerate() {
        let (source, before) = (quest.source, findings.len());
        let conditions = Conditions {
            names: &names,
            own: &|_| Some(index as u32),
            unresolved: Cell::new(false),
        };
        let mut lower = |condition: Option<&'a model::Condition>| {
            Some(conditions.lower(condition?).unwrap_or_else(|finding| {
                findings.push((*finding).quest(source));
                ir::Formula::fixed(false)
            }))
        };
        quest.unlock = lower(source.unlock.as_ref());
        for step in &mut quest.steps {
            step.unlock = lower(step.source.unlock.as_ref());
            step.activate = lower(step.source.activate.as_deref()).map(Box::new);
            step.complete = lower(step.source.complete.as_deref()).map(Box::new);
            step.fail = lower(step.source.fail.as_deref()).map(Box::new);
            step.counts_while = lower(step.source.counts_while.as_deref()).map(Box::new);
        }
        quest.sound = world_is_sound
            && !source.damaged
            && !conditions.unresolved.get()
            && findings.len() == before
            && !broken.contains(quest.id());
    }
    pack.conversations = dialogue::conversations(source, &names, findings);
    pack
}

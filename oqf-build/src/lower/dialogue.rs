//! Conversations, with their choices' conditions lowered.

use super::names::distinct;
use super::{Conditions, Names};
use crate::finding::Finding;
use crate::ir;
use crate::model::{self, Choice, Homes, OwnName};

pub(super) fn conversations<'a>(
    source: &'a model::Pack,
    names: &Names<'a>,
    findings: &mut Vec<Finding>,
) -> Vec<ir::Conversation<'a>> {
    let homes = Homes::of(source);
    let mut all = Vec::new();
    for source in distinct(source.conversations().collect(), |it| &it.id) {
        let conditions = Conditions {
            unresolved: Default::default(),
            names,
            own: &|path| only(homes.meant(&source.id, OwnName::of(path)?)),
        };
        let mut guard = |choice: &'a Choice| {
            let lowered = conditions.lower(choice.condition.as_ref()?);
            Some(lowered.unwrap_or_else(|finding| {
                findings.push(*finding);
                ir::Formula::fixed(false)
            }))
        };
        let mut guards = Vec::with_capacity(source.nodes.len());
        for node in &source.nodes {
            guards.push(node.choices.iter().map(&mut guard).collect());
        }
        all.push(ir::Conversation {
            source,
            quest: only(homes.users(&source.id)),
            guards,
        });
    }
    all
}

fn only(quests: &[u32]) -> Option<u32> {
    match quests {
        [quest] => Some(*quest),
        _ => None,
    }
}

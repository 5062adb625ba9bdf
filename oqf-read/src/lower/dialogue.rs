//! Conversations, with their choices' conditions lowered.

use super::names::distinct;
use super::{Conditions, Names};
use crate::finding::Finding;
use crate::ir;
use crate::model::{self, Choice, Condition, Homes, OwnName};

pub(super) fn conversations<'a>(
    source: &'a model::Pack,
    names: &Names<'a>,
    findings: &mut Vec<Finding>,
) -> Vec<ir::Conversation<'a>> {
    let homes = Homes::of(source);
    let fatal = findings.iter().filter(|finding| finding.code.is_fatal());
    let mut faults = Vec::from_iter(
        fatal
            .filter_map(Finding::place)
            .map(|it| (it.file, it.start)),
    );
    faults.sort_unstable();
    let is_faulty = |&Condition { span, .. }: &Condition| {
        let before = |offset| faults.partition_point(|&fault| fault < (span.file, offset));
        before(span.start) < before(span.end)
    };
    let mut all = Vec::new();
    for source in distinct(source.conversations().collect(), |it| &it.id) {
        let conditions = Conditions {
            unresolved: Default::default(),
            names,
            own: &|path| only(homes.meant(&source.id, OwnName::of(path)?)),
        };
        let before = findings.len();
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
            sound: !source.damaged
                && !conditions.unresolved.get()
                && findings.len() == before
                && !source.conditions().any(is_faulty),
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

//! What a save held and the pack has no place for. It is written back, in case the content returns.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::document::{ExtDoc, MoveDoc, QuestDoc, RecordDoc, StepDoc, Values};

#[derive(Clone, Debug, Default)]
pub(crate) struct Parked {
    pub quests: Vec<QuestDoc>,
    pub records: Vec<RecordDoc>,
    /// By the row of a quest that is still in the pack.
    pub parts: BTreeMap<u32, ParkedParts>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ParkedParts {
    pub run: Option<ParkedRun>,
    /// With only the removed outcomes in it.
    pub record: RecordDoc,
    pub ext: BTreeMap<String, ExtDoc>,
}

/// The removed parts of one run of a quest, which go when the next run starts.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ParkedRun {
    pub instance: u32,
    pub steps: BTreeMap<String, StepDoc>,
    pub rewards: Vec<String>,
    pub sets_done: Vec<String>,
    pub params: Values,
    /// Each with its place in the log.
    pub log: Vec<(usize, MoveDoc)>,
}

impl Parked {
    pub fn parts_mut(&mut self, quest: u32) -> &mut ParkedParts {
        self.parts.entry(quest).or_default()
    }

    /// Abandoning a quest resets its removed steps too.
    pub fn reset_steps(&mut self, quest: u32) {
        if let Some(run) = self.parts.get_mut(&quest).and_then(|it| it.run.as_mut()) {
            run.steps.clear();
        }
    }
}

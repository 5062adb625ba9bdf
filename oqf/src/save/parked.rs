//! What a save held and the pack has no place for. It is written back, in case the content returns.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::document::{ExtDoc, MoveDoc, QuestDoc, RecordDoc, StepDoc, Values};

#[derive(Clone, Debug, Default)]
pub(crate) struct Parked {
    pub quests: Vec<QuestDoc>,
    pub records: Vec<RecordDoc>,
    /// By quest row, as are the next two.
    pub runs: BTreeMap<u32, ParkedRun>,
    /// A record with only the removed outcomes in it.
    pub outcomes: BTreeMap<u32, RecordDoc>,
    pub ext: BTreeMap<u32, BTreeMap<String, ExtDoc>>,
}

/// The removed parts of one run of a quest, which go when the next run starts.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ParkedRun {
    pub instance: u32,
    pub steps: BTreeMap<String, StepDoc>,
    pub rewards: Vec<String>,
    pub params: Values,
    /// Each with its place in the log.
    pub log: Vec<(usize, MoveDoc)>,
}

impl Parked {
    /// Abandoning a quest resets its removed steps too.
    pub fn reset_steps(&mut self, quest: u32) {
        if let Some(run) = self.runs.get_mut(&quest) {
            run.steps.clear();
        }
    }
}

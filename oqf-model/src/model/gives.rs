//! The ids of the rewards in `gives` and `takes`, which have no records to name them.
//!
//! Saves hold these ids, so they depend on nothing that a patch is free to change: only on the
//! step's id, the kind and the ref. The step's former ids give the reward its own.

use rustc_hash::FxHashMap;

use super::{Ext, ExtValue, Reward, Scalar, Step, Text};

impl Step {
    /// To be called once the step's id and `was` are known.
    pub fn name_own_rewards(&mut self) {
        if self.gives.is_empty() && self.takes.is_empty() {
            return;
        }
        let formers = Vec::from_iter(self.ext.words(Ext::WAS));
        name(self.gives.iter_mut(), &self.id, &formers, "");
        let takes = self.takes.iter_mut().map(|take| &mut take.reward);
        name(takes, &self.id, &formers, ".takes");
    }
}

pub(super) fn name<'r>(
    rewards: impl Iterator<Item = &'r mut Reward>,
    step: &str,
    formers: &[&str],
    cell: &str,
) {
    let mut seen: FxHashMap<String, u32> = FxHashMap::default();
    for reward in rewards {
        // Lists of former ids are cut at these.
        let reference = reward.reference.replace([' ', ','], "_");
        let mut tail = format!("{cell}.{}.{reference}", reward.kind);
        let nth = seen
            .entry(tail.clone())
            .and_modify(|nth| *nth += 1)
            .or_insert(1);
        if *nth > 1 {
            tail = format!("{tail}.{nth}");
        }
        let span = reward.reference.span;
        reward.id = Text::new(format!("{step}{tail}"), span);
        reward.ext = Ext::default();
        if !formers.is_empty() {
            let ids = Vec::from_iter(formers.iter().map(|former| format!("{former}{tail}")));
            let ids = ExtValue::Scalar(Scalar::Text(ids.join(" ")));
            reward.ext.0.push((Text::new(Ext::WAS, span), ids));
        }
    }
}

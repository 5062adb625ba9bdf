//! What holds in every play, and the limits that proofs work within.

use rustc_hash::FxHashSet;

use super::examine::Examined;
use super::inquiry::Searched;
use super::shared::Shared;
use crate::refute::relaxation::Relaxation;
use crate::refute::search::{Moment, Search, Wanted};
use crate::semantics::*;
use crate::settings::{Method, Tuning};
use crate::slice::{self, Slice, Surroundings};
use crate::work::{Cancel, Work};

pub struct Facts<'p> {
    pub model: &'p Model<'p>,
    pub relaxation: Relaxation,
    pub budget: u64,
    pub tuning: &'p Tuning,
    pub cancel: &'p Cancel,
    /// The transitions that other methods have shown never to fire.
    banned: Vec<Id>,
    /// By how much work a search was allowed.
    pub(super) examined: Shared<u64, Examined>,
    pub(super) searched: Shared<Wanted, Searched>,
}

impl<'p> Facts<'p> {
    pub fn new(model: &'p Model<'p>, budget: u64, tuning: &'p Tuning, cancel: &'p Cancel) -> Self {
        let relaxation = Relaxation::of(&model.system, &[], Self::uses_exclusions(tuning));
        Self {
            model,
            relaxation,
            budget,
            tuning,
            cancel,
            banned: Vec::new(),
            examined: Shared::default(),
            searched: Shared::default(),
        }
    }

    fn uses_exclusions(tuning: &Tuning) -> bool {
        tuning.uses(Method::Exclusions) && tuning.uses(Method::Relaxation)
    }

    /// Takes up that these never fire, and whatever follows from that.
    pub fn ban(&mut self, ids: impl IntoIterator<Item = Id>) {
        let before = self.banned.len();
        self.banned
            .extend(ids.into_iter().filter(|&id| self.relaxation.can_fire(id)));
        if self.banned.len() > before {
            self.relaxation = Relaxation::of(
                &self.model.system,
                &self.banned,
                Self::uses_exclusions(self.tuning),
            );
        }
    }

    /// The work that one method may spend on a slice. A long quest takes more just to be played once.
    pub fn work(&self, system: &System) -> Work {
        let first_quest = system.transitions.iter().filter(|it| it.owner == 0).count();
        let size = 1 + first_quest as u64 / 4000;
        Work::until(self.budget.saturating_mul(size * size), self.cancel)
    }

    pub fn search<'s>(
        &self,
        system: &'s Indexed,
        slice: &'s Slice<'s>,
        moment: Option<&'s Moment>,
    ) -> Search<'s> {
        let (reduces, memory) = (self.tuning.uses(Method::Reductions), self.tuning.memory);
        Search {
            system,
            scalars: &slice.scalars,
            query: &slice.query,
            moment,
            reduces,
            memory,
        }
    }

    /// Adds the quests that write what these tests read. After the first rounds, it also adds what those
    /// read in turn, twice as far back each time. Says whether it added any.
    pub fn widen(
        &self,
        quests: &mut Vec<u32>,
        tests: impl IntoIterator<Item = Test>,
        round: u32,
    ) -> bool {
        let (model, before) = (self.model, quests.len());
        let mut known = FxHashSet::from_iter(quests.iter().copied());
        let mut layer = Vec::from_iter(
            tests
                .into_iter()
                .flat_map(|test| slice::owners(&model.system, test.var)),
        );
        for _ in 0..1 << round.saturating_sub(2).min(10) {
            layer.retain(|&quest| known.len() < self.tuning.widest_slice && known.insert(quest));
            quests.extend(&layer);
            layer = layer
                .iter()
                .flat_map(|&quest| self.sources(quest))
                .collect();
        }
        quests.sort_unstable();
        quests.len() > before
    }

    /// The other quests that write what a quest reads.
    pub fn sources(&self, quest: u32) -> Vec<u32> {
        let (system, mut sources) = (&self.model.system, Vec::new());
        for id in self.model.transitions_of(quest) {
            guard::each_var(system.guard(id), |var| {
                sources.extend(slice::owners(system, var).filter(|&it| it != quest))
            });
        }
        sources.sort_unstable();
        sources.dedup();
        sources
    }
}

impl Surroundings for Facts<'_> {
    fn constant(&self, test: Test) -> Option<bool> {
        let is_impossible = |test| !self.relaxation.is_possible(&self.model.system, test);
        let truth = [false, true]
            .into_iter()
            .find(|&it| is_impossible(if it { test.negated() } else { test }));
        truth.filter(|_| self.tuning.uses(Method::Relaxation))
    }

    fn excludes(&self, test: Test, dead: Test) -> bool {
        self.relaxation.excludes(&self.model.system, test, dead)
    }

    fn can_fire(&self, id: Id) -> bool {
        self.relaxation.can_fire(id) || !self.tuning.uses(Method::Relaxation)
    }
}

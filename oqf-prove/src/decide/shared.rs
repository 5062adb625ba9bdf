//! Answers that slices of the same shape share. Most of a large pack's quests have one of a few shapes.

use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::semantics::{Indexed, System};
use crate::settings::{Method, Tuning};
use crate::slice::{Query, Slice};

/// So many answers are kept, for slices of at most so many transitions.
const MOST_KEPT: usize = 4096;
const LARGEST: usize = 400;

/// Answers of type `A`, in the slice's own terms. `K` is all else that they depend on.
pub struct Shared<K, A>(Mutex<FxHashMap<(System, Query, K), A>>);

impl<K, A> Default for Shared<K, A> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, A: Clone> Shared<K, A> {
    /// Takes the slice's system, and gives what `work_out` does for one like it.
    pub fn get(
        &self,
        tuning: &Tuning,
        slice: &mut Slice<'_>,
        key: K,
        work_out: impl FnOnce(&Indexed, &Slice<'_>) -> A,
    ) -> A {
        let system = std::mem::take(&mut slice.system);
        // These name variables of the model, or depend on their values.
        let is_particular =
            slice.gap.is_some() || slice.unbounded.is_some() || !slice.scalars.0.is_empty();
        if is_particular || system.transitions.len() > LARGEST || !tuning.uses(Method::Sharing) {
            return work_out(&Indexed::new(system), slice);
        }
        let (key, kept) = ((system, slice.query.clone(), key), || {
            self.0.lock().unwrap_or_else(PoisonError::into_inner)
        });
        if let Some(known) = kept().get(&key) {
            return known.clone();
        }
        let answer = work_out(&Indexed::new(key.0.clone()), slice);
        if kept().len() < MOST_KEPT {
            kept().insert(key, answer.clone());
        }
        answer
    }
}

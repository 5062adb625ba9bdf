//! The budget, which counts work so that every machine gives the same verdicts, and cancelling.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Stops a proof from another thread. Its clones all stop the same one.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Work {
    left: u64,
    cancel: Option<Cancel>,
}

impl Work {
    pub fn new(budget: u64) -> Self {
        Self {
            left: budget,
            cancel: None,
        }
    }

    pub fn until(budget: u64, cancel: &Cancel) -> Self {
        Self {
            left: budget,
            cancel: Some(cancel.clone()),
        }
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    pub fn is_spent(&self) -> bool {
        self.left == 0 || self.cancel.as_ref().is_some_and(Cancel::is_cancelled)
    }

    /// Charges for work, and says whether any budget remains.
    pub fn spend(&mut self, amount: usize) -> bool {
        self.left = self.left.saturating_sub(amount as u64);
        !self.is_spent()
    }
}

impl Work {
    /// At most so much of what is left, to be charged afterwards.
    pub fn share(&self, most: u64) -> Work {
        Work {
            left: self.left.min(most),
            cancel: self.cancel.clone(),
        }
    }
}

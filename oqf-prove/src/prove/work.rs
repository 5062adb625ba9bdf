//! The budget, which counts work so that every machine gives the same verdicts.

use crate::ir::Quest;

/// With more than these, a scene is *long*, and whatever goes over all its steps is dear.
pub const MANY_STEPS: u32 = 64;

#[derive(Debug)]
pub struct Work {
    left: u64,
}

impl Work {
    pub fn new(budget: u64) -> Self {
        Self { left: budget }
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    pub fn is_spent(&self) -> bool {
        self.left == 0
    }

    /// Charges for work, and says whether any budget remains.
    pub fn spend(&mut self, amount: usize) -> bool {
        self.left = self.left.saturating_sub(amount as u64);
        self.left > 0
    }

    /// Lets a job use at most `allowance`, so that later jobs get their turn.
    pub fn within<T>(&mut self, allowance: u64, job: impl FnOnce(&mut Work) -> T) -> T {
        let granted = allowance.min(self.left);
        let mut share = Work::new(granted);
        let result = job(&mut share);
        self.left -= granted - share.left;
        result
    }
}

/// A long quest takes more and dearer moves just to be played once.
pub fn budget_of(quest: &Quest<'_>, budget: u64) -> Work {
    Work::new(budget.saturating_mul((1 + quest.steps.len() as u64 / 1000).pow(2)))
}

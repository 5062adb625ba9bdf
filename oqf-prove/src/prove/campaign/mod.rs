//! Playing the whole pack: which quests to finish in which way, and in what order.
//!
//! Nothing here has to be right for a proof to be. A plan is a guess, and only what the real engine
//! does when it is played counts.

mod deadlock;
mod plan;
mod planner;
mod runs;
mod schedule;
mod sweep;

use std::cell::RefCell;
use std::rc::Rc;

pub use plan::{Plan, Run, Task};
pub use planner::{Advice, Goal, Planner};
pub use sweep::{Observer, Sweep};

use super::body::Body;
use super::world::World;

/// What planning and playing need to know of a pack.
pub struct Campaign<'c, 'w> {
    pub world: &'c World<'w>,
    pub bodies: Vec<Option<Rc<Body<'w>>>>,
    /// By quest: the steps that other quests read, or wait for the rewards of.
    pub watched: Vec<Vec<u32>>,
    /// By quest: an order in which each can come after what it needs.
    pub ranks: Vec<u32>,
    /// By quest: the circle of quests that wait for each other, if it is in one.
    pub circles: Vec<Option<u32>>,
    /// What the theory has found to work, where the first choice did not.
    pub advice: RefCell<Advice>,
}

impl<'c, 'w> Campaign<'c, 'w> {
    /// One that knows nothing of its quests yet.
    pub fn bare(world: &'c World<'w>) -> Self {
        Self {
            world,
            bodies: Vec::new(),
            watched: Vec::new(),
            ranks: Vec::new(),
            circles: Vec::new(),
            advice: Default::default(),
        }
    }
}

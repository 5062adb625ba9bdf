//! Finding plays. The planner and the sweeps only propose inputs. The [`Stage`] plays each on the
//! engine that games run, and only what the engine then does counts as shown.

mod planner;
mod stage;
mod sweep;
mod trim;
mod watched;

pub use planner::{Aim, Planner};
pub use stage::{Move, Play, Stage};
pub use sweep::{Task, Trial, sweep};
pub use trim::trim;

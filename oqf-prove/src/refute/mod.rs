//! The methods that say "never". Each covers every play, and its module gives the argument.

pub mod exclusions;
pub mod invariants;
pub mod relaxation;
pub mod search;
pub mod sums;
pub mod termination;

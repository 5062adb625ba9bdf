//! Proofs about play. `docs/prover.md` has the map, and why each trusted part is sound.
//!
//! | Part | Does | Trusted |
//! |---|---|---|
//! | `semantics` | States the rules of play once, as a transition system | yes |
//! | `slice` | Cuts that down to what can affect a question | yes |
//! | `refute` | Says "never", by methods that cover every play | yes |
//! | `find` | Proposes plays, and replays them on the engine | only the replay |
//! | `decide` | Puts each question to those in turn | yes |
//! | `explain` | Puts the answers into words | no |
//!
//! Each part uses only those above it, and `logic`, which is about conditions by their types alone.
//!
//! This is an internal part of `oqf-build`, with no stable API.

mod decide;
mod explain;
mod find;
mod logic;
mod pack;
#[cfg(feature = "diff")]
mod patch;
mod refute;
pub mod semantics;
mod settings;
mod slice;
mod unproved;
mod work;

pub use explain::{ClaimProof, Loss, OutcomeProof, QuestProof, StepProof, Verdict};
pub use pack::{Cancelled, Proofs, Request, Subject, prove};
#[cfg(feature = "diff")]
pub use patch::{Effort, Harm, Rescue, Stranding, Strandings, stranded_saves};
pub use settings::{Method, Tuning, Wanted};
pub use work::Cancel;

use oqf_model::*;

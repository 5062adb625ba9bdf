//! Answers in a designer's words: findings, their causes, and plays that are short enough to read.
//! Nothing here decides a verdict.

mod blame;
mod causes;
mod constant;
mod findings;
mod loss;
mod plays;
mod reasons;
mod unknown;
mod verdicts;
mod watches;

pub use findings::findings;
pub use loss::never_settles;
pub use unknown::contradiction;
pub use verdicts::{Loss, OutcomeProof, QuestProof, StepProof, Verdict, quest_proof, unproved};
pub use watches::{ClaimProof, claims};

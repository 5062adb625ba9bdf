//! Whether a condition can hold, by the types of its variables alone.

mod cnf;
mod domain;
mod satisfy;
mod sieve;

pub use cnf::{Cnf, Lit};
pub use domain::Domains;
pub use satisfy::{Satisfied, repeats_a_variable, satisfy};

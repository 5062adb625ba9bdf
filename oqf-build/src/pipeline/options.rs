//! What a route asks of the compiler.

use std::path::PathBuf;

use crate::code::Code;
use crate::config::{Config, Game, Setting};
use crate::finding::Finding;
pub use crate::prove::Wanted as Keep;

/// How to compile, beyond what the pack's `oqf.toml` says.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The folder that the paths are relative to. Reports show them as given.
    pub base: PathBuf,
    /// Turns strict mode on, whatever the file says.
    pub strict: bool,
    /// Replaces the file's proof budget.
    pub budget: Option<u64>,
    /// Replace the file's levels, code by code.
    pub levels: Vec<(Code, Setting)>,
    /// Names that are added to the file's lists.
    pub game: Game,
    /// Stops after reading: only parse errors are found.
    pub skip_checks: bool,
    pub skip_proofs: bool,
    pub skip_table: bool,
    /// How much of the proofs the [`Compilation`](super::Compilation) holds.
    pub keep: Keep,
}

impl Options {
    /// Lays these over the settings that the pack's own file gave.
    pub(super) fn apply_to(&self, config: &mut Config, findings: &mut Vec<Finding>) {
        config.strict |= self.strict;
        config.budget = self.budget.unwrap_or(config.budget);
        for &(code, setting) in &self.levels {
            if let Err(message) = config.set_level(code, setting) {
                let finding = Finding::new(Code::ParseError, message);
                findings.push(finding.note("the build script asks for it"));
            }
        }
        config.game.extend(&self.game, findings);
    }
}

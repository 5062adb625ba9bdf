//! The one compiler behind the build script, the macro and the command.

mod load;

use std::path::{Path, PathBuf};

use crate::code::{Code, Level};
use crate::config::{Config, Game, Setting};
use crate::files::{self, PackError, Sources};
use crate::finding::Finding;
use crate::model::Pack;
use crate::prove::{self, Proofs, QuestProof, Subject};
use crate::vars::{self, Var};
use crate::{check, ir, lower, report, strings, table};
use load::Loader;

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
    pub keep: Keep,
}

/// How much of the proofs a [`Compilation`] holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keep {
    #[default]
    Findings,
    Verdicts,
    /// In a long campaign these cost far more than the proofs do.
    Playthroughs,
}

/// A pack, and all that is known of it.
#[derive(Debug, Default)]
pub struct Compilation {
    pub sources: Sources,
    pub pack: Pack,
    pub config: Config,
    pub string_tables: strings::Tables,
    /// In report order, at their final levels.
    pub findings: Vec<Finding>,
    /// Some file has a parse error, so ids may be missing from the pack.
    pub incomplete: bool,
    /// The game's variables that the pack reads.
    pub vars: Vec<Var>,
    /// Empty if skipped. With errors, it is good only for its ids.
    pub table: Vec<u8>,
    /// One for each quest id, in pack order, if [`Options::keep`] asks for them.
    pub proofs: Option<Vec<QuestProof>>,
}

impl Compilation {
    pub fn count(&self, level: Level) -> usize {
        let at_level = |finding: &&Finding| finding.level == level;
        self.findings.iter().filter(at_level).count()
    }

    /// Proves the pack, for those who want more than its findings. `progress` is told how many
    /// quests have been searched.
    pub fn prove<R>(
        &self,
        progress: &mut dyn FnMut(usize),
        read: impl FnOnce(&Proofs<'_, '_, '_>) -> R,
    ) -> R {
        prove::pack(self.subject(&self.lowered()), progress, read)
    }

    /// The saves of an older version that this one would strand.
    #[cfg(feature = "diff")]
    pub fn stranded_saves(&self, old: &Compilation) -> prove::Strandings {
        prove::stranded_saves(old.subject(&old.lowered()), self.subject(&self.lowered()))
    }

    fn lowered(&self) -> ir::Pack<'_> {
        lower::pack(&self.pack, &mut self.findings.clone())
    }

    fn subject<'a>(&'a self, pack: &'a ir::Pack<'a>) -> Subject<'a> {
        Subject {
            pack,
            source: &self.pack,
            config: &self.config,
            table: Some(&self.table[..]).filter(|table| !table.is_empty()),
        }
    }

    pub fn has_errors(&self) -> bool {
        self.count(Level::Error) > 0
    }
}

/// Compiles the pack under `paths`.
pub fn compile(paths: &[impl AsRef<Path>], options: &Options) -> Result<Compilation, PackError> {
    let listing = files::list(&options.base, paths)?;
    let Some(compilation) = Loader::from_disk(listing) else {
        let names = paths.iter().map(|path| path.as_ref().to_string_lossy());
        return Err(PackError::Empty(names.collect::<Vec<_>>().join(", ")));
    };
    Ok(run(compilation, options))
}

/// Compiles files that are held in memory, each a name and its bytes, in the order given.
/// One named `oqf.toml` gives the settings.
pub fn compile_files(files: &[(&str, impl AsRef<[u8]>)], options: &Options) -> Compilation {
    run(Loader::from_memory(files), options)
}

fn run(mut compilation: Compilation, options: &Options) -> Compilation {
    let (pack, config) = (&mut compilation.pack, &mut compilation.config);
    let findings = &mut compilation.findings;
    let unread = unread(&compilation.sources, findings);
    config.strict |= options.strict;
    config.budget = options.budget.unwrap_or(config.budget);
    for &(code, setting) in &options.levels {
        if let Err(message) = config.set_level(code, setting) {
            findings
                .push(Finding::new(Code::ParseError, message).note("the build script asks for it"));
        }
    }
    config.game.extend(&options.game, findings);
    if !options.skip_checks {
        check::pack(pack, config, &unread, findings);
        compilation.vars = vars::infer(pack, findings);
        let (tables, sources) = (&compilation.string_tables, &compilation.sources);
        strings::report_misnamed(tables, pack, findings);
        pack.locales = strings::compile(tables, sources, pack, &config.locale, findings);
        if !(options.skip_proofs && options.skip_table && pack.dialogues.is_empty()) {
            let ir = lower::pack(pack, findings);
            check::missable_exits(&ir, findings);
            if !options.skip_table {
                compilation.table = table::write(&ir, pack);
            }
            if !options.skip_proofs {
                let table = Some(&compilation.table[..]).filter(|table| !table.is_empty());
                let subject = Subject {
                    pack: &ir,
                    source: pack,
                    config,
                    table,
                };
                findings.extend(prove::pack(subject, &mut |_| {}, |proofs| {
                    let kept = |index| proofs.quest(index, options.keep == Keep::Playthroughs);
                    compilation.proofs = (options.keep != Keep::Findings)
                        .then(|| (0..ir.quests.len()).map(kept).collect());
                    proofs.findings()
                }));
            }
        }
    }
    config.apply_levels(pack, findings);
    report::sort(findings);
    compilation
}

/// The text of each file that has one of these parse errors.
fn unread<'a>(sources: &'a Sources, errors: &[Finding]) -> Vec<&'a str> {
    let mut files: Vec<_> = errors
        .iter()
        .filter_map(|error| Some(error.place()?.file))
        .collect();
    files.dedup();
    files.iter().map(|&file| &*sources[file].text).collect()
}

//! The one compiler behind the build script, the macro and the command.

mod load;
mod options;

use std::path::Path;

use crate::code::Level;
use crate::config::Config;
use crate::files::{self, PackError, Sources};
use crate::finding::Finding;
use crate::model::Pack;
use crate::prove::{self, Proofs, QuestProof, Subject};
use crate::vars::{self, Var};
use crate::{check, exits, ir, lower, report, strings, table};
use load::Loader;
pub use options::{Keep, Options};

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
        lower::pack(&self.pack, &self.config, &mut self.findings.clone())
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
    options.apply_to(&mut compilation.config, &mut compilation.findings);
    if !options.skip_checks {
        check_model(&mut compilation);
        let has_dialogue = !compilation.pack.dialogues.is_empty();
        if has_dialogue || !options.skip_proofs || !options.skip_table {
            lower_and_prove(&mut compilation, options);
        }
    }
    let findings = &mut compilation.findings;
    compilation.config.apply_levels(&compilation.pack, findings);
    report::sort(findings);
    compilation
}

/// The stages that read the model.
fn check_model(compilation: &mut Compilation) {
    let Compilation {
        sources,
        pack,
        config,
        string_tables,
        findings,
        vars,
        ..
    } = compilation;
    // The checks read texts in the source locale's words, but are reported first.
    let mut of_tables = Vec::new();
    strings::report_misnamed(string_tables, pack, &mut of_tables);
    pack.locales = strings::compile(string_tables, sources, pack, &config.locale, &mut of_tables);
    check::pack(pack, config, &unread(sources, findings), findings);
    *vars = vars::infer(pack, findings);
    findings.append(&mut of_tables);
}

/// The stages that read the [`ir`].
fn lower_and_prove(compilation: &mut Compilation, options: &Options) {
    let ir = lower::pack(
        &compilation.pack,
        &compilation.config,
        &mut compilation.findings,
    );
    exits::check(&ir, &mut compilation.findings);
    if !options.skip_table {
        compilation.table = table::write(&ir, &compilation.pack);
    }
    if options.skip_proofs {
        return;
    }
    let (kept, findings) = prove::pack(compilation.subject(&ir), &mut |_| {}, |proofs| {
        let proof = |index| proofs.quest(index, options.keep == Keep::Playthroughs);
        let kept =
            (options.keep != Keep::Findings).then(|| (0..ir.quests.len()).map(proof).collect());
        (kept, proofs.findings())
    });
    compilation.proofs = kept;
    compilation.findings.extend(findings);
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

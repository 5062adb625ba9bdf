//! The one compiler behind the build script, the macro and the command.

mod load;
mod options;

use std::path::Path;

use crate::code::Level;
use crate::config::Config;
use crate::files::{self, PackError, Sources};
use crate::finding::Finding;
use crate::model::Pack;
use crate::prove::{self, Cancelled, Proofs, QuestProof, Request, Subject};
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
    /// How many quests were not proved, since they or quests that they read have errors.
    pub unproved: usize,
}

impl Compilation {
    pub fn count(&self, level: Level) -> usize {
        let at_level = |finding: &&Finding| finding.level == level;
        self.findings.iter().filter(at_level).count()
    }

    /// Proves a pack that was compiled without proofs. `each` is given the quests' proofs one at a
    /// time, as far as the request wants them. The findings are at their final levels, in report order.
    pub fn prove(
        &self,
        request: &Request,
        each: &mut dyn FnMut(QuestProof),
    ) -> Result<Proofs, Cancelled> {
        let mut proofs = prove::prove(self.subject(&self.lowered()), request, each)?;
        self.config.apply_levels(&self.pack, &mut proofs.findings);
        report::sort(&mut proofs.findings);
        Ok(proofs)
    }

    /// The saves of an older version that this pack would harm.
    #[cfg(feature = "diff")]
    pub fn stranded_saves(&self, old: &Compilation) -> prove::Strandings {
        self.stranded_saves_by(old, prove::Effort::Least)
    }

    #[cfg(feature = "diff")]
    #[doc(hidden)]
    pub fn stranded_saves_by(&self, old: &Compilation, effort: prove::Effort) -> prove::Strandings {
        let unoffered = |pack: &'_ Compilation| {
            let findings = pack
                .findings
                .iter()
                .filter(|it| it.code == crate::Code::QuestNeverOffered);
            std::collections::BTreeSet::from_iter(
                findings.filter_map(|it| Some(it.quest.as_ref()?.to_string())),
            )
        };
        let (before, after) = (unoffered(old), unoffered(self));
        let unoffered = Vec::from_iter(after.difference(&before).map(String::as_str));
        prove::stranded_saves(
            old.subject(&old.lowered()),
            self.subject(&self.lowered()),
            &unoffered,
            effort,
        )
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
    let (mut kept, request) = (
        Vec::new(),
        Request {
            wanted: options.keep,
            ..Request::default()
        },
    );
    let proofs = prove::prove(compilation.subject(&ir), &request, &mut |proof| {
        kept.push(proof)
    });
    let Proofs {
        findings, unproved, ..
    } = proofs.expect("nothing else holds the request");
    compilation.proofs = (options.keep != Keep::Findings).then_some(kept);
    compilation.unproved = unproved;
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

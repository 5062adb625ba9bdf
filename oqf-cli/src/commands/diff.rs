//! `oqf diff`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use oqf_build::files::PackError;
use oqf_build::parallel;
use oqf_build::pipeline::{self, Compilation, Keep, Options};

use crate::diff::{self, Diff, Version};
use crate::failure::{Exit, Failure};
use crate::output;
use crate::report::{Format, FormatArgs};

const EXAMPLES: &str = "\
Examples:
  oqf diff released/quests quests
  oqf diff old.oqf new.json --json
  git worktree add ../base origin/main && oqf diff ../base/quests quests --format github";

/// Compare two versions of a pack by meaning, and exit with 1 if the new one is worse
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The version that players have: a file or a folder
    old: PathBuf,
    /// The version to judge
    new: PathBuf,
    /// Check both versions in strict mode, and fail if any saves were not searched
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: Args) -> Exit {
    let options = Options {
        strict: args.strict,
        keep: Keep::Verdicts,
        ..Options::default()
    };
    let compile = |path: &Path| pipeline::compile(&[path], &options);
    let (new, old) = parallel::join(true, || compile(&args.new), || compile(&args.old));
    let new = new?;
    let old = old_version(&args.old, old, &new, &options)?;
    let (old, new) = (Version::from(old), Version::from(new));
    let diff = Diff::between(&old, &new, args.strict);
    output::print(&match args.format.chosen() {
        Format::Json => output::defused(&diff::json::render(&diff)),
        format => diff::text::render(&diff, format, output::wants_color()),
    })?;
    Ok(ExitCode::from(u8::from(!diff.harms().is_empty())))
}

fn old_version(
    path: &Path,
    compiled: Result<Compilation, PackError>,
    new: &Compilation,
    options: &Options,
) -> Result<Compilation, Failure> {
    let old = match compiled {
        // The pull request that adds a game's first quest.
        Err(PackError::Empty(_)) => return Ok(Compilation::default()),
        old => old?,
    };
    // Two outlines with no `quest` line are one quest, whatever the copies are called.
    match (sole_unnamed_quest(&old), sole_unnamed_quest(new)) {
        (Some(before), Some(after)) if before != after && path.is_file() => {
            output::note(&format!(
                "neither file has a `quest` line, so both are read as {after:?}"
            ));
            let source = &old.sources[0];
            let mut old =
                pipeline::compile_files(&[(&format!("{after}.oqf"), &source.text)], options);
            old.sources.files[0] = source.clone();
            Ok(old)
        }
        _ => Ok(old),
    }
}

/// The id of a pack's only quest, if its file's name gave it that id.
fn sole_unnamed_quest(compilation: &Compilation) -> Option<&str> {
    let id = &compilation.pack.quests().next()?.id;
    (compilation.sources.files.len() == 1 && id.span.start == id.span.end).then_some(id)
}

//! `oqf build`

use std::path::PathBuf;
use std::process::ExitCode;

use oqf_build::pipeline::{self, Options};

use crate::failure::{Exit, Failure};
use crate::report::{self, FormatArgs};
use crate::watch::Watcher;
use crate::{output, replace};

const EXAMPLES: &str = "\
Examples:
  oqf build quests --out quests.table
  oqf build quests --out quests.table --watch";

/// Check a pack, and write its table for a running game to load
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files and folders, which form one pack
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The table to write. A pack with an error leaves it as it was
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Build again after every change, until stopped
    #[arg(long)]
    watch: bool,
    /// Add the advisory checks, and make errors of the gravest warnings
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: Args) -> Exit {
    if !args.watch {
        return build(&args);
    }
    // Looks first, so that an edit made during a build starts another.
    let mut watcher = Watcher::new(&args.paths);
    let mut result = match build(&args) {
        Err(misuse @ Failure::Usage(_)) => return Err(misuse),
        result => result,
    };
    loop {
        if let Err(Failure::Failed(message) | Failure::Usage(message)) = result {
            output::warn(&format!("oqf: {message}"));
        }
        output::warn("oqf: watching for changes");
        watcher.wait_for_change();
        result = build(&args);
    }
}

fn build(args: &Args) -> Exit {
    let options = Options {
        strict: args.strict,
        ..Options::default()
    };
    let compilation = pipeline::compile(&args.paths, &options)?;
    let sources = compilation.sources.files.iter();
    replace::spare_inputs(&args.out, sources.map(|file| &file.path))?;
    report::print(&compilation, args.format.chosen())?;
    let out = args.out.display();
    if compilation.has_errors() {
        output::warn(&format!("oqf: {out} was not written"));
        return Ok(ExitCode::FAILURE);
    }
    replace::replace_all(&[(args.out.clone(), compilation.table)])?;
    output::warn(&format!("oqf: wrote {out}"));
    Ok(ExitCode::SUCCESS)
}

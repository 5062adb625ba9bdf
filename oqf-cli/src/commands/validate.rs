//! `oqf validate`

use std::path::PathBuf;
use std::process::ExitCode;

use oqf_build::pipeline::{self, Options};

use crate::failure::Exit;
use crate::report::{self, FormatArgs};

const EXAMPLES: &str = "\
Examples:
  oqf validate quests
  oqf validate quests dlc/quests --strict
  oqf validate quests --format github";

/// Check a pack, and report every finding
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files and folders, which form one pack
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Add the advisory checks, and make errors of the gravest warnings
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: Args) -> Exit {
    let options = Options {
        strict: args.strict,
        skip_table: true,
        ..Options::default()
    };
    let compilation = pipeline::compile(&args.paths, &options)?;
    report::print(&compilation, args.format.chosen())?;
    let code = ExitCode::from(u8::from(compilation.has_errors()));
    // The process is about to end, and freeing a large pack piece by piece takes time.
    std::mem::forget(compilation);
    Ok(code)
}

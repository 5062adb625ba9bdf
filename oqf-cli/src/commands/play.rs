//! `oqf play`

use std::path::PathBuf;
use std::process::ExitCode;

use oqf::Pack;
use oqf_build::pipeline::{self, Options};

use crate::failure::{Exit, Failure};
use crate::play::{Session, Style, prompt, script};
use crate::{replace, source};

const EXAMPLES: &str = "\
Examples:
  oqf play quests                               Type inputs, and watch the journal
  oqf play quests --script happy.play --json    Print the events of a playthrough
  oqf play quests --load old.save --save new.save";

/// Play a pack, from a playthrough or at a prompt
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files and folders, which form one pack
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run the lines of this playthrough, in place of standard input
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Print only the events, one JSON object a line
    #[arg(long)]
    json: bool,
    /// Start from this JSON save
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Write a JSON save of where play ends
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

pub fn run(args: Args) -> Exit {
    let options = Options {
        skip_proofs: true,
        ..Options::default()
    };
    let mut compilation = pipeline::compile(&args.paths, &options)?;
    // What the proofs or a pack's own levels object to is just what one plays it to see.
    let findings = &mut compilation.findings;
    findings.retain(|finding| finding.code.is_fatal());
    if !findings.is_empty() {
        let errors = source::parse_errors(&compilation.sources, findings);
        return Err(Failure::Failed(errors));
    }
    if let Some(save) = &args.save {
        let sources = compilation.sources.files.iter().map(|file| &file.path);
        replace::spare_inputs(save, sources.chain(&args.script))?;
    }
    let pack = Pack::load(compilation.table).map_err(|error| Failure::Failed(error.to_string()))?;
    let style = if args.json { Style::Json } else { Style::Prose };
    let mut session = Session::new(pack, style, args.save);
    if let Some(path) = &args.load {
        session.load(path)?;
    }
    match &args.script {
        Some(path) => script::run(session, path).map(|()| ExitCode::SUCCESS),
        None => prompt::run(session),
    }
}

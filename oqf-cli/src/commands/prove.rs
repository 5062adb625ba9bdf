//! `oqf prove`

use std::path::PathBuf;
use std::process::ExitCode;

use oqf_build::code::Level;
use oqf_build::pipeline::{self, Options};
use oqf_build::report::Reporter;

use crate::failure::{Exit, Failure};
use crate::output;
use crate::proofs::{Progress, json, text};

const EXAMPLES: &str = "\
Examples:
  oqf prove quests
  oqf prove quests --quest night_eel
  oqf prove quests --json --budget 20000000";

/// Show how each ending is reached, and each way to get stuck
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files and folders, which form one pack
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Show only this quest
    #[arg(long, value_name = "ID")]
    quest: Option<String>,
    /// Print every verdict as JSON
    #[arg(long)]
    json: bool,
    /// The work that one quest's proofs may take, in place of that in oqf.toml
    #[arg(long, value_name = "WORK")]
    budget: Option<u64>,
}

pub fn run(args: Args) -> Exit {
    let options = Options {
        budget: args.budget,
        skip_proofs: true,
        skip_table: true,
        ..Options::default()
    };
    let compilation = pipeline::compile(&args.paths, &options)?;
    let reporter = Reporter::new(&compilation.sources);
    for error in compilation
        .findings
        .iter()
        .filter(|finding| finding.level == Level::Error)
    {
        output::warn(&reporter.one_line(error));
    }
    let ids = || compilation.pack.quests().map(|quest| quest.id.as_str());
    if let Some(id) = args
        .quest
        .as_deref()
        .filter(|id| !ids().any(|known| known == *id))
    {
        return Err(Failure::no_quest(id, ids()));
    }
    let progress = Progress::new(ids().count());
    compilation.prove(&mut |done| progress.show("searching", done), |proofs| {
        let chosen = proofs
            .ids()
            .enumerate()
            .filter(|(_, id)| args.quest.as_deref().is_none_or(|only| only == *id));
        let quests = chosen.map(|(index, _)| {
            progress.show("replaying", index);
            let proof = proofs.quest(index, true);
            progress.make_way();
            proof
        });
        output::stream(|out| {
            if args.json {
                json::write(out, quests)
            } else {
                text::write(out, quests)
            }
        })
    })?;
    Ok(ExitCode::from(u8::from(compilation.has_errors())))
}

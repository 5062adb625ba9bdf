//! `oqf prove`

use std::path::PathBuf;
use std::process::ExitCode;

use oqf_build::code::Level;
use oqf_build::pipeline::{self, Options};
use oqf_build::prove::{Request, Wanted};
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
    let ids = || compilation.pack.quests().map(|quest| quest.id.as_str());
    if let Some(id) = args
        .quest
        .as_deref()
        .filter(|id| !ids().any(|known| known == *id))
    {
        return Err(Failure::no_quest(id, ids()));
    }
    let request = Request {
        wanted: Wanted::Playthroughs,
        only: args.quest.clone(),
        ..Request::default()
    };
    let (progress, mut proved) = (Progress::new(ids().count()), Vec::new());
    output::stream(|out| {
        let (mut written, mut count) = (if args.json { json::open(out) } else { Ok(()) }, 0);
        let proofs = compilation.prove(&request, &mut |proof| {
            progress.make_way();
            if written.is_ok() {
                let write = if args.json { json::write } else { text::write };
                written = write(out, &proof, count == 0);
            }
            count += 1;
            progress.show(count);
            // Nobody is reading any more.
            if written.is_err() {
                request.cancel.cancel();
            }
        });
        proved = proofs.unwrap_or_default().findings;
        written.and_then(|()| if args.json { json::close(out) } else { Ok(()) })
    })?;
    drop(progress);
    let reporter = Reporter::new(&compilation.sources);
    let errors = compilation
        .findings
        .iter()
        .chain(&proved)
        .filter(|it| it.level == Level::Error);
    let shown = errors.inspect(|error| output::warn(&reporter.one_line(error)));
    Ok(ExitCode::from(u8::from(shown.count() > 0)))
}

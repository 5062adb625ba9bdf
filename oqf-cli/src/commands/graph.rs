//! `oqf graph`

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;

use oqf_build::code::Code;
use oqf_build::files::Extension;
use oqf_build::model::{Counters, Quest};
use oqf_build::pipeline::{self, Compilation, Keep, Options};

use crate::failure::{Exit, Failure};
use crate::graph::{campaign, mermaid::Chart, quest};
use crate::{output, source};

const EXAMPLES: &str = "\
Examples:
  oqf graph lamp.oqf
  oqf graph quests --quest lamp_duty
  oqf graph quests --campaign
  oqf graph quests --campaign --quest lamp_duty";

/// Draw quests as Mermaid flowcharts, with what no play reaches in red
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A quest file, or a pack's folder
    path: PathBuf,
    /// Only this quest; with `--campaign`, what leads to it and what it leads to next
    #[arg(long, value_name = "ID")]
    quest: Option<String>,
    /// One chart of which quest leads to which
    #[arg(long)]
    campaign: bool,
}

pub fn run(args: Args) -> Exit {
    let compilation = compile(&args)?;
    let quests: Vec<&Quest> = compilation.pack.quests().collect();
    let wanted = args.quest.as_deref();
    let chosen = quests
        .iter()
        .filter(|q| wanted.is_none_or(|id| id == q.id.value));
    if let (Some(id), None) = (wanted, chosen.clone().next()) {
        let ids = quests.iter().map(|quest| quest.id.as_str());
        return Err(Failure::no_quest(id, ids));
    }

    let proofs = compilation.proofs.iter().flatten();
    let proofs: HashMap<_, _> = proofs.map(|proof| (proof.id.as_str(), proof)).collect();
    let pack = &compilation.pack;
    let counters = Counters::of(pack);
    let charts: Vec<Chart> = match args.campaign {
        true => vec![campaign::chart(pack, wanted, |quest| {
            proofs[quest.id.as_str()].offered == Some(false)
        })],
        false => chosen
            .map(|q| quest::chart(pack, &counters, q, proofs[q.id.as_str()]))
            .collect(),
    };
    if charts.iter().any(Chart::is_too_large) {
        output::note(
            "a chart is past Mermaid's default limits; raise its `maxEdges` and `maxTextSize`, \
             or narrow a campaign with `--quest`",
        );
    }
    let texts: Vec<_> = charts.iter().map(Chart::text).collect();
    output::print_file(&texts.join("\n"))?;
    Ok(ExitCode::SUCCESS)
}

fn compile(args: &Args) -> Result<Compilation, Failure> {
    let on_dialogue = || Failure::Usage("`graph` draws quests, not dialogue".to_owned());
    if Extension::of(&args.path) == Some(Extension::Oqd) {
        return Err(on_dialogue());
    }
    let options = Options {
        skip_table: true,
        keep: Keep::Verdicts,
        ..Options::default()
    };
    let compilation = pipeline::compile(&[&args.path], &options).map_err(|error| match error {
        oqf_build::files::PackError::Missing(_) => Failure::Failed(error.to_string()),
        _ => error.into(),
    })?;
    let unread: Vec<_> = (compilation.findings.iter())
        .filter(|finding| finding.code == Code::ParseError)
        .cloned()
        .collect();
    if !unread.is_empty() {
        return Err(Failure::Failed(source::parse_errors(
            &compilation.sources,
            &unread,
        )));
    }
    match compilation.pack.documents.is_empty() {
        true => Err(on_dialogue()),
        false => Ok(compilation),
    }
}

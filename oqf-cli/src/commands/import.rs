//! `oqf import`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueEnum;
use oqf_build::read::Spelling;

use crate::failure::{Exit, Failure};
use crate::story::{Fatal, Warning, ink, yarn};
use crate::{output, replace, source, write};

const EXAMPLES: &str = "\
Examples:
  oqf import ferry.ink --to oqd --out quests/ferry.oqd
  oqf import story.ink --to oqd --join
  oqf import gate.yarn --to json --lossy";

/// Read dialogue from Ink or Yarn Spinner, and report what it cannot hold
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A .ink or .yarn file
    file: PathBuf,
    /// What to write
    #[arg(long, value_name = "TARGET")]
    to: Target,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Make one conversation of a whole Ink story, instead of one of each knot
    #[arg(long)]
    join: bool,
    /// Write the dialogue even if it plays differently from the script
    #[arg(long)]
    lossy: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    /// Compact dialogue
    Oqd,
    /// Dialogue as JSON
    Json,
}

pub fn run(args: Args) -> Exit {
    let name = args.file.display();
    let extension = args
        .file
        .extension()
        .unwrap_or_default()
        .to_ascii_lowercase();
    if extension != "ink" && extension != "yarn" {
        return Err(Failure::Usage(format!(
            "{:?} is not a .ink or .yarn file",
            args.file
        )));
    }
    if args
        .out
        .as_ref()
        .is_some_and(|out| replace::is_same_file(out, &args.file))
    {
        return Err(Failure::Usage(
            "`--out` names the script; choose another file".to_owned(),
        ));
    }
    let script = source::read_text(&args.file)?
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let imported = if extension == "ink" {
        let stem = args.file.file_stem().unwrap_or_default().to_string_lossy();
        ink::read(&script, &stem.replace(['-', ' '], "_"), args.join)
    } else {
        yarn::read(&script)
    };
    let imported = imported
        .map_err(|Fatal { line, message }| Failure::Failed(format!("{name}:{line}: {message}")))?;
    for Warning {
        line,
        construct,
        message,
        ..
    } in &imported.warnings
    {
        output::warn(&format!("{name}:{line}: {construct}: {message}"));
    }
    if imported.document.conversations.is_empty() {
        return Err(Failure::Failed(format!("{name} has no line of dialogue")));
    }
    if let Some(lines) = lines_with_losses(&imported.warnings).filter(|_| !args.lossy) {
        return Err(Failure::Failed(format!(
            "{name} would play differently, because of {lines}; nothing was written\n  \
             help: change the script, or pass `--lossy` to import it all the same"
        )));
    }
    let spelling = match args.to {
        Target::Oqd => Spelling::Compact,
        Target::Json => Spelling::Json,
    };
    let text = write::dialogue(&imported.document, spelling, "", Spelling::Json).map_err(
        |unspellable| {
            let what = unspellable.what;
            Failure::Failed(format!(
                "{name}: {what} has no compact spelling; use `--to json`"
            ))
        },
    )?;
    match args.out {
        Some(out) => replace::replace_all(&[(out, text)])?,
        None => output::print_file(&text)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Such as `lines 2, 5`.
fn lines_with_losses(warnings: &[Warning]) -> Option<String> {
    const MAX_LISTED: usize = 20;
    let losses = warnings.iter().filter(|warning| warning.changes_play);
    let mut lines = Vec::from_iter(losses.map(|loss| loss.line.to_string()));
    lines.dedup();
    match lines.len() {
        0 => None,
        1 => Some(format!("line {}", lines[0])),
        2..=MAX_LISTED => Some(format!("lines {}", lines.join(", "))),
        count => Some(format!(
            "lines {} and {} more",
            lines[..MAX_LISTED].join(", "),
            count - MAX_LISTED
        )),
    }
}

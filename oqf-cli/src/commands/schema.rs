//! `oqf schema`

use std::process::ExitCode;

use crate::failure::Exit;
use crate::{output, schema};

const EXAMPLES: &str = "\
Examples:
  oqf schema > quests.schema.json
  oqf schema --dialogue > dialogue.schema.json";

/// Print the JSON Schema of the JSON form
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The schema of dialogue files instead of quest files
    #[arg(long)]
    dialogue: bool,
}

pub fn run(args: Args) -> Exit {
    output::print(&match args.dialogue {
        true => schema::dialogue(),
        false => schema::quests(),
    })?;
    Ok(ExitCode::SUCCESS)
}

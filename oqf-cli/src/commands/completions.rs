//! `oqf completions`

use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::args::Cli;
use crate::failure::Exit;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  oqf completions bash > ~/.local/share/bash-completion/completions/oqf
  oqf completions fish > ~/.config/fish/completions/oqf.fish";

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "oqf", &mut script);
    output::stream(|out| out.write_all(&script))?;
    Ok(ExitCode::SUCCESS)
}

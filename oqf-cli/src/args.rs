//! The command line.

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::commands::Command;
use crate::failure::Failure;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  oqf validate quests              Check every file in a folder
  oqf explain dead-end             Read what a finding means
  oqf help validate                See one command's options";

/// Checks, proves, converts and plays Open Quest Format quests.
#[derive(Parser)]
#[command(name = "oqf", bin_name = "oqf", after_help = EXAMPLES, args_override_self = true)]
pub struct Cli {
    /// Print the version
    #[arg(short = 'v', long, short_alias = 'V')]
    version: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

/// The command to run, or `None` once help or the version has been printed.
pub fn parse() -> Result<Option<Command>, Failure> {
    match Cli::try_parse() {
        Ok(Cli { version: true, .. }) => {
            output::print(concat!(env!("CARGO_PKG_VERSION"), "\n")).map(|()| None)
        }
        Ok(Cli { command: None, .. }) => Err(Failure::Usage("no command given".to_owned())),
        Ok(cli) => Ok(cli.command),
        Err(error) if error.kind() == ErrorKind::DisplayHelp => {
            output::print_styled(&error.render().ansi().to_string()).map(|()| None)
        }
        Err(error) => {
            let text = error.render().to_string();
            let paragraphs = text.trim_start_matches("error: ").split("\n\n");
            let is_message =
                |text: &&str| !text.starts_with("Usage:") && !text.starts_with("For more");
            let words = paragraphs
                .filter(is_message)
                .map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
            Err(Failure::Usage(words.collect::<Vec<_>>().join("; ")))
        }
    }
}

/// The usage of the command that was asked for, or else of `oqf` with its list of commands.
pub fn usage() -> String {
    let mut cli = Cli::command();
    cli.build();
    let name = std::env::args_os().nth(1).unwrap_or_default();
    match cli.find_subcommand_mut(name) {
        Some(command) => format!("{}\n\nFor more, add `--help`.\n", command.render_usage()),
        None => cli
            .help_template("{usage-heading} {usage}\n\n{all-args}\n")
            .render_help()
            .to_string(),
    }
}

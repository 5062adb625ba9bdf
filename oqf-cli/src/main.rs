//! The `oqf` command.

mod args;
mod commands;
mod diff;
mod facts;
mod failure;
mod graph;
mod output;
mod play;
mod proofs;
mod replace;
mod report;
mod schema;
mod source;
mod story;
mod strings;
mod watch;
mod write;

use std::process::ExitCode;

fn main() -> ExitCode {
    let result = args::parse().and_then(|command| match command {
        Some(command) => command.run(),
        None => Ok(ExitCode::SUCCESS),
    });
    result.unwrap_or_else(failure::Failure::exit)
}

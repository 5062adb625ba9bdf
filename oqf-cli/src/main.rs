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

/// A pack is millions of small pieces, and this takes a third off the time of every command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // By default it holds on to freed memory for a second, which outlasts most runs.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 5);
    let result = args::parse().and_then(|command| match command {
        Some(command) => command.run(),
        None => Ok(ExitCode::SUCCESS),
    });
    result.unwrap_or_else(failure::Failure::exit)
}

//! The subcommands, one a file.

mod completions;
mod validate;

use clap::Subcommand;

use crate::failure::Exit;

#[derive(Subcommand)]
pub enum Command {
    Validate(validate::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Exit {
        match self {
            Self::Validate(args) => validate::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}

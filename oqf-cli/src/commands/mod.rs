//! The subcommands, one a file.

mod completions;
mod convert;
mod diff;
mod fmt;
mod graph;
mod schema;
mod validate;

use clap::Subcommand;

use crate::failure::Exit;

#[derive(Subcommand)]
pub enum Command {
    Validate(validate::Args),
    Convert(convert::Args),
    Fmt(fmt::Args),
    Diff(diff::Args),
    Graph(graph::Args),
    Schema(schema::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Exit {
        match self {
            Self::Validate(args) => validate::run(args),
            Self::Convert(args) => convert::run(args),
            Self::Fmt(args) => fmt::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Graph(args) => graph::run(args),
            Self::Schema(args) => schema::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}

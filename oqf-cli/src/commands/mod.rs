//! The subcommands, one a file.

mod build;
mod completions;
mod convert;
mod diff;
mod explain;
mod extract;
mod fmt;
mod graph;
mod import;
mod inject;
mod play;
mod prove;
mod schema;
mod validate;

use clap::Subcommand;

use crate::failure::Exit;

#[derive(Subcommand)]
pub enum Command {
    Validate(validate::Args),
    Prove(prove::Args),
    Play(play::Args),
    Build(build::Args),
    Convert(convert::Args),
    Fmt(fmt::Args),
    Diff(diff::Args),
    Graph(graph::Args),
    Import(import::Args),
    Extract(extract::Args),
    Inject(inject::Args),
    Schema(schema::Args),
    Explain(explain::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Exit {
        match self {
            Self::Validate(args) => validate::run(args),
            Self::Prove(args) => prove::run(args),
            Self::Play(args) => play::run(args),
            Self::Build(args) => build::run(args),
            Self::Convert(args) => convert::run(args),
            Self::Fmt(args) => fmt::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Graph(args) => graph::run(args),
            Self::Import(args) => import::run(args),
            Self::Extract(args) => extract::run(args),
            Self::Inject(args) => inject::run(args),
            Self::Schema(args) => schema::run(args),
            Self::Explain(args) => explain::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}

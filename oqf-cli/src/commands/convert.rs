//! `oqf convert`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueEnum;
use oqf_build::files::Extension;
use oqf_build::read::{Content, Spelling};

use crate::failure::{Exit, Failure};
use crate::source::SourceFile;
use crate::story::{ink, yarn};
use crate::{output, replace, write};

const EXAMPLES: &str = "\
Examples:
  oqf convert lamp.oqf --to outline
  oqf convert lamp.oqf --to json --out export/lamp.json
  oqf convert lamp.json --to md > lamp.md";

/// Write a file in another spelling
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A .oqf, .oqd or .json file
    file: PathBuf,
    /// What to write
    #[arg(long, value_name = "TARGET")]
    to: Target,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Target {
    /// Compact quests
    Oqf,
    /// Quests, for writing by hand
    Outline,
    /// Compact dialogue
    Oqd,
    /// Quests or dialogue as JSON
    Json,
    /// Quests as Markdown, for reading only
    Md,
    /// Dialogue as Ink
    Ink,
    /// Dialogue as Yarn Spinner
    Yarn,
}

impl Target {
    /// The extension under which it reads back.
    fn extension(self) -> Option<Extension> {
        match self {
            Self::Oqf | Self::Outline => Some(Extension::Oqf),
            Self::Oqd => Some(Extension::Oqd),
            Self::Json => Some(Extension::Json),
            Self::Md | Self::Ink | Self::Yarn => None,
        }
    }
}

pub fn run(args: Args) -> Exit {
    let file = SourceFile::read(&args.file)?;
    let text = match (&file.content, args.to) {
        (Content::Quests(..), Target::Oqf) | (Content::Dialogue(..), Target::Oqd) => {
            file.spell(Spelling::Compact)?
        }
        (Content::Quests(..), Target::Outline) => file.spell(Spelling::Outline)?,
        (Content::Quests(document, _), Target::Md) => write::markdown::document(document),
        (Content::Dialogue(dialogue, _), Target::Ink) => {
            ink::write(dialogue).map_err(|unspellable| file.refusal(unspellable, "Ink"))?
        }
        (Content::Dialogue(dialogue, _), Target::Yarn) => {
            yarn::write(dialogue).map_err(|unspellable| file.refusal(unspellable, "Yarn"))?
        }
        (_, Target::Json) => file.spell(Spelling::Json)?,
        (content, _) => {
            let message = match content {
                Content::Dialogue(..) => "dialogue converts to oqd, json, ink or yarn",
                _ => "quests convert to oqf, json, outline or md",
            };
            return Err(Failure::Usage(message.to_owned()));
        }
    };
    match args.out {
        None => output::print_file(&text)?,
        Some(out)
            if replace::is_same_file(&out, &args.file)
                && args.to.extension() != Extension::of(&out) =>
        {
            let message =
                "`--out` names the source, which would no longer read; choose another file";
            return Err(Failure::Usage(message.to_owned()));
        }
        Some(out) => replace::replace_all(&[(out, text)])?,
    }
    let has_comments = || !write::comments_of(&file.source().text, file.spelling()).is_empty();
    if args.to == Target::Json && has_comments() {
        output::note("JSON has no comments, so this file's are left out");
    }
    Ok(ExitCode::SUCCESS)
}

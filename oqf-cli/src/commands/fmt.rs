//! `oqf fmt`

use std::path::PathBuf;
use std::process::ExitCode;

use oqf_build::files;
use oqf_build::report::printable;

use crate::failure::Exit;
use crate::source::SourceFile;
use crate::{output, replace};

const EXAMPLES: &str = "\
Examples:
  oqf fmt quests
  oqf fmt quests --check";

/// Give files their canonical layout, each in its own spelling and with its comments
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files and folders
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing: list the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
}

pub fn run(args: Args) -> Exit {
    let (mut rewritten, mut report) = (Vec::new(), String::new());
    for file in SourceFile::read_all(&args.paths)? {
        let (source, tidy) = (file.source(), file.respell()?);
        // The bytes, since a byte-order mark or UTF-16 does not show in the text.
        if files::load(&source.path).is_ok_and(|bytes| bytes == tidy.as_bytes()) {
            continue;
        }
        let (name, difference) = (printable(&source.name), difference(&source.text, &tidy));
        report.push_str(&format!("{name}{difference}\n"));
        rewritten.push((source.path.clone(), tidy));
    }
    if args.check {
        output::print(&report)?;
        return Ok(ExitCode::from(u8::from(!rewritten.is_empty())));
    }
    replace::replace_all(&rewritten)?;
    Ok(ExitCode::SUCCESS)
}

fn difference(text: &str, tidy: &str) -> String {
    if text.lines().eq(tidy.lines()) {
        return ": not plain UTF-8 with an LF at the end of each line".to_owned();
    }
    let same = text.lines().zip(tidy.lines()).take_while(|(a, b)| a == b);
    format!(":{}: not in canonical layout", same.count() + 1)
}

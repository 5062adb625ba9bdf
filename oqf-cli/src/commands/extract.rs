//! `oqf extract`

use std::path::PathBuf;
use std::process::ExitCode;

use oqf_build::files::locale_of;
use oqf_build::read::Content;

use crate::failure::{Exit, Failure};
use crate::source::SourceFile;
use crate::strings::pack::{source_locale, tables_of};
use crate::strings::table::{Clash, Languages, TableFile, format_of};
use crate::strings::{keys, rewrite::rewrite};
use crate::{output, replace};

const EXAMPLES: &str = "\
Examples:
  oqf extract quests --out quests/strings.en.json --write
  oqf extract quests --out quests/strings.fr.po";

/// Add a pack's texts to a string table
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files and folders
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A .json, .csv, .po or .xliff file. What it holds already is kept
    #[arg(long, value_name = "TABLE")]
    out: PathBuf,
    /// Also put each text's key in its place in the sources
    #[arg(long)]
    write: bool,
    /// Where a JSON or CSV table has another text for a key, replace it with the pack's
    #[arg(long)]
    replace: bool,
}

pub fn run(args: Args) -> Exit {
    format_of(&args.out)?;
    let mut files = SourceFile::read_all(&args.paths)?;
    files.sort_by_key(|file| matches!(file.content, Content::Dialogue(..)));
    let source = source_locale(&args.paths)?;
    let locale = locale_of(&args.out);
    let target = locale.filter(|locale| *locale != source);
    let languages = Languages {
        source: &source,
        target,
    };
    let table = TableFile::read_or_new(&args.out, languages)?;

    // A translator's table also gets the keys that the pack uses already.
    let source_tables = match target {
        Some(_) => tables_of(&args.paths, &source)?,
        None => Vec::new(),
    };
    let entries = source_tables.iter().flat_map(|file| &file.table.entries);
    let sources: Vec<_> = entries
        .map(|entry| (entry.key.as_str(), entry.value().as_str()))
        .collect();
    let mut known = table.originals();
    known.extend(sources.iter().copied());

    let mut notes = Vec::new();
    let keyed = keys::assign(&files, &known, &mut notes)?;
    let literals = keyed
        .iter()
        .flatten()
        .filter_map(|one| Some((one.key.as_str(), one.literal?)));
    let mut texts: Vec<_> = literals.collect();
    if args.write && target.is_some() && !texts.is_empty() {
        return Err(Failure::Usage(format!(
            "`--write` moves the texts out of the pack, so it needs a table of the source locale, \
             such as strings.{source}.json; `locale` in oqf.toml names that locale"
        )));
    }
    texts.extend(sources.iter().map(|(key, _)| (*key, known[key])));
    let clash = match (locale, target) {
        _ if args.replace => Clash::Replace,
        (_, Some(_)) => Clash::Keep,
        (Some(_), None) => Clash::Replace,
        (None, None) => Clash::Refuse,
    };

    // The table goes first: if the process stops halfway, every text is still somewhere.
    let mut outputs = vec![table.merge(&texts, clash, languages)?];
    for (file, keyed) in files.iter().zip(&keyed).filter(|_| args.write) {
        let key = |one: &keys::Keyed| one.literal.map(|_| format!("@{}", one.key));
        outputs.push(rewrite(file, &keyed.iter().map(key).collect::<Vec<_>>())?);
    }
    replace::replace_all(&outputs)?;
    notes.iter().for_each(|note| output::note(note));
    Ok(ExitCode::SUCCESS)
}

//! `oqf inject`

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueEnum;
use oqf_build::files::locale_of;

use crate::failure::{Exit, Failure};
use crate::source::SourceFile;
use crate::strings::keys::fields_of;
use crate::strings::pack::{source_locale, tables_of};
use crate::strings::rewrite::rewrite;
use crate::strings::table::{TableFile, format_of};
use crate::{output, replace};

const EXAMPLES: &str = "\
Examples:
  oqf inject quests --table quests/strings.en.json
  oqf inject export/fr --table fr.po --missing throw";

/// Put a string table's texts in the place of a pack's keys
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files and folders, which are changed in place
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A .json, .csv, .po or .xliff file
    #[arg(long, value_name = "TABLE")]
    table: PathBuf,
    /// What to do with a key that the table lacks
    #[arg(long, value_name = "POLICY", default_value = "keep")]
    missing: Missing,
}

#[derive(Clone, Copy, ValueEnum)]
enum Missing {
    /// Leave the key
    Keep,
    /// Fail, and change no file
    Throw,
    /// Write an empty text
    Empty,
}

pub fn run(args: Args) -> Exit {
    format_of(&args.table)?;
    let files = SourceFile::read_all(&args.paths)?;
    let table = TableFile::read(&args.table)?;
    let words = words_of(&table, &args)?;
    let (mut outputs, mut notes) = (Vec::new(), Vec::new());
    for file in &files {
        let mut texts = Vec::new();
        for field in fields_of(&file.content) {
            let Some(key) = field.used_key() else {
                texts.push(None);
                continue;
            };
            let text = match (words.get(key), args.missing) {
                (Some(text), _) => Some(text.clone()),
                (None, Missing::Keep) => None,
                (None, Missing::Empty) => Some(String::new()),
                (None, Missing::Throw) => {
                    let (place, table) = (file.place(field.text.span), args.table.display());
                    let message =
                        format!("{place}: {table} has no text for `{key}`\nno file was changed");
                    return Err(Failure::Failed(message));
                }
            };
            if text.as_ref().is_some_and(|text| text.starts_with('@')) {
                notes.push(format!(
                    "the text of `{key}` starts with `@`, so it reads as a key"
                ));
            }
            texts.push(text);
        }
        outputs.push(rewrite(file, &texts)?);
    }
    replace::replace_all(&outputs)?;
    notes.iter().for_each(|note| output::note(note));
    Ok(ExitCode::SUCCESS)
}

/// An empty translation is none: the source locale's words stand in, if the pack has them.
fn words_of(table: &TableFile, args: &Args) -> Result<HashMap<String, String>, Failure> {
    let texts = |file: &TableFile| -> HashMap<_, _> {
        let entries = file.table.entries.iter();
        entries
            .map(|entry| (entry.key.value.clone(), entry.value().value.clone()))
            .collect()
    };
    let mut words = texts(table);
    let has_gaps = words.values().any(String::is_empty);
    let Some(locale) = locale_of(&args.table).filter(|_| has_gaps) else {
        return Ok(words);
    };
    let source = source_locale(&args.paths)?;
    if locale != source {
        let tables = tables_of(&args.paths, &source)?;
        let mut originals: HashMap<_, _> = tables.iter().flat_map(texts).collect();
        // PO and XLIFF have fallen back already, on a source that is empty too.
        let entries = table.table.by_key().into_iter();
        for (key, _) in entries.filter(|(_, it)| it.source.is_none() && it.value().is_empty()) {
            words.remove(key);
            words.extend(originals.remove_entry(key));
        }
    }
    Ok(words)
}

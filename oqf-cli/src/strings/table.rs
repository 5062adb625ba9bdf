//! A string table on disk, and merging into it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use oqf_build::files::{Source, Sources, TableFormat, locale_of};
use oqf_build::report::Reporter;
use oqf_build::strings::read::{Entry, Table};

pub use super::spell::Languages;
use super::spell::{self, Speller};
use super::splice;
use crate::failure::Failure;
use crate::source::{parse_errors, place};

pub struct TableFile {
    format: TableFormat,
    sources: Sources,
    pub table: Table,
    is_new: bool,
}

/// What to do with an entry that has one text only, when the pack's is another.
#[derive(Clone, Copy, PartialEq)]
pub enum Clash {
    /// The table is in the pack's language, so its text is the older.
    Replace,
    /// The table's text is a translation.
    Keep,
    /// It may be either.
    Refuse,
}

pub fn format_of(path: &Path) -> Result<TableFormat, Failure> {
    let message = || format!("{path:?} is not a .json, .csv, .po or .xliff file");
    TableFormat::of(path).ok_or_else(|| Failure::Usage(message()))
}

/// The text that an entry was extracted as.
pub fn original(entry: &Entry) -> &str {
    entry.source.as_ref().unwrap_or(entry.value())
}

impl TableFile {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let format = format_of(path)?;
        Self::parse(path, format, crate::source::read_text(path)?)
    }

    /// A file that is missing or empty is a table with no entries.
    pub fn read_or_new(path: &Path, languages: Languages) -> Result<Self, Failure> {
        let format = format_of(path)?;
        let mut text = match path.exists() {
            true => crate::source::read_text(path)?,
            false => String::new(),
        };
        let is_new = text.trim().is_empty();
        if is_new {
            text = spell::blank(format, languages);
        }
        Self::parse(path, format, text).map(|file| Self { is_new, ..file })
    }

    fn parse(path: &Path, format: TableFormat, text: String) -> Result<Self, Failure> {
        let read = Table::read(format, locale_of(path), 0, &text);
        let sources = crate::source::alone(path, text);
        match read {
            Ok(table) => Ok(Self {
                format,
                sources,
                table,
                is_new: false,
            }),
            Err(finding) => Err(Failure::Failed(parse_errors(&sources, &[*finding]))),
        }
    }

    /// The text of each key in the pack's language, as far as this table shows it.
    pub fn originals(&self) -> HashMap<&str, &str> {
        let entries = self.table.entries.iter();
        entries
            .map(|entry| (entry.key.as_str(), original(entry)))
            .collect()
    }

    /// The file's path and bytes with `texts` in it. No entry, translation or comment is removed.
    pub fn merge(
        &self,
        texts: &[(&str, &str)],
        clash: Clash,
        languages: Languages,
    ) -> Result<(PathBuf, Vec<u8>), Failure> {
        let Source { path, name, text } = &self.sources[0];
        let speller = Speller::new(self.format, text, &self.table, languages);
        let existing = self.table.by_key();
        let (mut edits, mut added, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for &(key, new) in texts.iter().filter(|(key, _)| seen.insert(*key)) {
            if let Some(char) = [key, new]
                .iter()
                .find_map(|text| spell::forbidden(self.format, text))
            {
                let message =
                    format!("{name} cannot hold the character {char:?}, which `{key}` has");
                return Err(Failure::Failed(message));
            }
            let Some(entry) = existing.get(key) else {
                added.push((key, new));
                continue;
            };
            let Some(old) = entry.source.as_ref().or(entry.target.as_ref()) else {
                continue;
            };
            if old.value == new || entry.source.is_none() && clash == Clash::Keep {
                continue;
            }
            if entry.source.is_none() && clash == Clash::Refuse {
                let place = place(&Reporter::new(&self.sources), &self.sources, old.span);
                return Err(Failure::Failed(format!(
                    "{place}: the table has {:?} for `{key}`, but the pack has {new:?}\n  \
                     help: pass `--replace` if the pack's texts are the newer; \
                     a table named as in `strings.fr.csv` keeps its translations\nno file was changed",
                    old.value,
                )));
            }
            edits.push((splice::range(old.span), speller.value(new)));
            if entry.source.is_some() && !entry.untranslated {
                edits.push(speller.review_mark(entry));
            }
        }
        if !added.is_empty() {
            edits.push(speller.append(&added));
        }
        let merged = Self::parse(path, self.format, splice::apply(text, edits))?;
        if merged.table.entries.len() != self.table.entries.len() + added.len() {
            return Err(Failure::Failed(format!(
                "{name} has no place for new entries"
            )));
        }
        // Excel needs the mark to read UTF-8 at all.
        let wants_mark = self.is_new && self.format == TableFormat::Csv;
        let bytes = splice::encode_like(path, &merged.sources[0].text, wants_mark);
        Ok((path.clone(), bytes))
    }
}

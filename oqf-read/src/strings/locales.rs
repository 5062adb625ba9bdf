//! Gathers a pack's string tables by locale.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry as Slot;

use super::read::{Entry, Table};
use super::{Tables, check};
use crate::code::Code;
use crate::files::{Sources, TableFormat, locale_of};
use crate::finding::Finding;
use crate::model::{Locale, Pack};

/// All the tables of one locale, by key.
pub type Catalogue<'a> = BTreeMap<&'a str, &'a Entry>;
pub type Catalogues<'a> = BTreeMap<&'a str, Catalogue<'a>>;

/// Reads and checks the pack's tables.
pub fn compile(
    tables: &Tables,
    sources: &Sources,
    pack: &Pack,
    source_locale: &str,
    findings: &mut Vec<Finding>,
) -> Vec<Locale> {
    let mut read = Vec::new();
    for &file in &tables.files {
        let source = &sources[file];
        if let Some((format, locale)) = TableFormat::of(&source.path).zip(locale_of(&source.path)) {
            match Table::read(format, Some(locale), file, &source.text) {
                Ok(table) => read.push((locale, table)),
                Err(finding) => findings.push(*finding),
            }
        }
    }
    let mut catalogues = Catalogues::new();
    for (locale, table) in &read {
        add(catalogues.entry(locale).or_default(), table, findings);
    }
    // A table that could not be read would seem to lack every key.
    if !read.is_empty() && read.len() == tables.files.len() && !tables.is_damaged {
        check::tables(&catalogues, source_locale, pack, findings);
    }
    compiled(&catalogues, source_locale)
}

/// Adds a table. Within it the last of a repeated key wins, but two tables may not disagree.
fn add<'a>(catalogue: &mut Catalogue<'a>, table: &'a Table, findings: &mut Vec<Finding>) {
    for entry in table.entries.iter().rev() {
        match catalogue.entry(&entry.key) {
            Slot::Vacant(slot) => drop(slot.insert(entry)),
            Slot::Occupied(slot) => {
                let (key, other) = (&entry.key, slot.get());
                if other.key.span.file != key.span.file && other.value() != entry.value() {
                    let message =
                        format!("two tables of one locale disagree about `{}`", key.value);
                    let finding = Finding::new(Code::ConflictingText, message);
                    let finding = finding.label(entry.value().span, "one text");
                    findings.push(
                        finding
                            .label(other.value().span, "the other")
                            .help("keep the key in one table, or make the texts equal"),
                    );
                }
            }
        }
    }
}

/// What is compiled in, the source locale first. What is not translated yet is left to the fallback.
fn compiled(catalogues: &Catalogues, source: &str) -> Vec<Locale> {
    let mut locales = Vec::new();
    for (&name, catalogue) in catalogues {
        let ready = catalogue.values();
        let is_translated = |entry: &Entry| entry.translation().is_some_and(|it| !it.is_empty());
        let ready = ready.filter(|entry| name == source || is_translated(entry));
        let phrase = |entry: &&Entry| (entry.key.clone(), entry.value().value.clone());
        locales.push(Locale {
            name: name.to_owned(),
            phrases: ready.map(phrase).collect(),
        });
    }
    locales.sort_by_key(|locale| locale.name != source);
    locales
}

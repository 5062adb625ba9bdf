//! Holds the string tables against the pack's texts, and each translation against its source.

use std::collections::{BTreeSet, HashSet};

use super::fields::{self, Field};
use super::locales::{Catalogue, Catalogues};
use super::read::{Entry, foreign_code};
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{Pack, Span, Text};

/// How many findings of one kind a locale gets before the rest are counted. A translation that has
/// just begun lacks thousands of keys.
const MAX_LISTED: usize = 20;

pub fn tables(
    catalogues: &Catalogues,
    source_locale: &str,
    pack: &Pack,
    findings: &mut Vec<Finding>,
) {
    let mut seen = HashSet::new();
    let mut first_uses = fields::keyed(pack);
    first_uses.retain(|(key, _)| seen.insert(*key));
    let fields = &fields::of_pack(pack);
    let source = catalogues.get(source_locale);
    if let (None, Some(&(key, span))) = (source, first_uses.first()) {
        let message = format!("there is no table for the source locale, `{source_locale}`");
        let finding = Finding::new(Code::MissingText, message)
            .label(span, format!("nothing says what `{key}` stands for"))
            .help(format!(
                "add `strings.{source_locale}.json`, or name the language that the pack is \
                 written in with `locale` in oqf.toml"
            ));
        findings.push(finding);
    }
    for (&locale, catalogue) in catalogues {
        let is_source = locale == source_locale;
        let missing = first_uses.iter().filter_map(|&(key, span)| {
            let entry = catalogue.get(key).copied();
            if !is_source {
                let is_needed = !source?.get(key)?.value().is_empty();
                return untranslated(locale, key, span, entry).filter(|_| is_needed);
            }
            entry.is_none().then(|| {
                let message = format!("the source locale, `{locale}`, has no text for `{key}`");
                Finding::new(Code::MissingText, message)
                    .label(span, "players would see this key")
                    .help(format!(
                        "add that key to the `{locale}` table, or correct it here"
                    ))
            })
        });
        list(missing, locale, findings);
        if !is_source {
            list(
                still_literal(locale, catalogue, fields, &seen),
                locale,
                findings,
            );
            translations(locale, catalogue, source, findings);
        }
    }
}

fn untranslated(locale: &str, key: &str, used: Span, entry: Option<&Entry>) -> Option<Finding> {
    let state = match entry.map(|entry| (entry.translation(), entry.needs_review)) {
        Some((Some(text), _)) if !text.is_empty() => return None,
        Some((Some(_), _)) => "an empty translation",
        Some((None, true)) => "only a fuzzy translation",
        Some((None, false)) | None => "no translation",
    };
    let message = format!("`{locale}` has {state} for `{key}`");
    let place = entry.map_or(used, |entry| entry.key.span);
    Some(
        Finding::new(Code::MissingTranslation, message)
            .label(place, "players see the fallback locale here")
            .help(format!(
                "give the key a finished translation in the `{locale}` table"
            )),
    )
}

fn list(mut all: impl Iterator<Item = Finding>, locale: &str, findings: &mut Vec<Finding>) {
    findings.extend(all.by_ref().take(MAX_LISTED));
    if let (more @ 1.., Some(last)) = (all.count(), findings.last_mut()) {
        last.message += &format!(", and `{locale}` has {more} more like it");
    }
}

/// Texts that were extracted and translated, but never replaced by their keys.
fn still_literal(
    locale: &str,
    catalogue: &Catalogue,
    fields: &[Field],
    used: &HashSet<&str>,
) -> impl Iterator<Item = Finding> {
    let literals = fields.iter().filter(|field| field.used_key().is_none());
    literals.filter_map(move |field| {
        let key = field.own_key();
        let translation = catalogue.get(key.as_str())?.translation();
        let translation = translation.filter(|text| !text.is_empty())?;
        let is_shadowed = !used.contains(key.as_str()) && translation != field.text;
        let message = format!("`{locale}` translates `{key}`, but the pack does not use that key");
        let finding = Finding::new(Code::UntranslatableLiteral, message)
            .label(field.text.span, "a literal is the same in every locale")
            .help("`oqf extract --write` puts keys in the place of literals");
        is_shadowed.then_some(finding)
    })
}

fn translations(
    locale: &str,
    catalogue: &Catalogue,
    source: Option<&Catalogue>,
    findings: &mut Vec<Finding>,
) {
    let mut stale = Vec::new();
    for (key, entry) in catalogue {
        let current = source.and_then(|source| source.get(key));
        let original = current.map(|entry| entry.value()).or(entry.source.as_ref());
        let translation = entry.translation().filter(|text| !text.is_empty());
        let (Some(original), Some(translation)) = (original, translation) else {
            continue;
        };
        // A text that has changed since may have lost the code, and is reported as stale.
        let is_foreign = |code: &&Text| {
            !original.contains(code.as_str()) && is_same_but_for_codes(entry, original)
        };
        if let Some(code) = entry.codes.iter().find(is_foreign) {
            findings.push(*foreign_code(code));
            continue;
        }
        if is_stale(entry, original) {
            let message = format!("the `{locale}` translation of `{key}` may be out of date");
            let finding = Finding::new(Code::StaleTranslation, message);
            let finding = finding.label(
                translation.span,
                "made from an older text, or marked for review",
            );
            let help = "translate the text as it is now, and clear any mark for review";
            stale.push(finding.label(original.span, "the text now").help(help));
        }
        let (wanted, given) = (placeholders(original), placeholders(translation));
        for (code, verb, names) in [
            (Code::PlaceholderDropped, "drops", wanted.difference(&given)),
            (
                Code::PlaceholderInvented,
                "invents",
                given.difference(&wanted),
            ),
        ] {
            findings.extend(names.map(|name| {
                let message = format!("the `{locale}` translation of `{key}` {verb} `{{{name}}}`");
                let finding = Finding::new(code, message).label(translation.span, "");
                let help = "keep each `{name}` just as the source has it, untranslated";
                finding
                    .label(original.span, "translated from this")
                    .help(help)
            }));
        }
    }
    list(stale.into_iter(), locale, findings);
}

fn is_same_but_for_codes(entry: &Entry, original: &str) -> bool {
    let bare = |text: &str| {
        let without = |text: String, code: &Text| text.replace(code.as_str(), "");
        entry.codes.iter().fold(text.to_owned(), without)
    };
    entry
        .source
        .as_ref()
        .is_some_and(|source| bare(source) == bare(original))
}

fn is_stale(entry: &Entry, original: &Text) -> bool {
    entry.needs_review
        || entry
            .source
            .as_ref()
            .is_some_and(|source| source != original)
}

/// The names in `{name}` and `{var.NAME}`. Letters of any script count, to catch a name that was translated.
fn placeholders(text: &str) -> BTreeSet<&str> {
    let inside = text
        .split('{')
        .skip(1)
        .filter_map(|rest| rest.split_once('}'));
    let is_name = |name: &&str| {
        let is_part = |char: char| char.is_alphanumeric() || char == '_';
        match name.strip_prefix("var.") {
            Some(var) => {
                !var.is_empty() && var.chars().all(|char| is_part(char) || ".-".contains(char))
            }
            None => {
                name.starts_with(|first: char| first.is_alphabetic() || first == '_')
                    && name.chars().all(is_part)
            }
        }
    };
    inside.map(|(name, _)| name).filter(is_name).collect()
}

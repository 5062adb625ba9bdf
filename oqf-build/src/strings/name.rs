//! What a table's file name says about it.

use std::path::Path;

const PREFIX: &str = "strings";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    Csv,
    Po,
    Xliff,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "json" => Some(Self::Json),
            "csv" => Some(Self::Csv),
            "po" => Some(Self::Po),
            "xliff" | "xlf" => Some(Self::Xliff),
            _ => None,
        }
    }
}

/// The locale of a table that is named to be compiled in: `strings.LOCALE.EXTENSION`.
pub fn locale_of(path: &Path) -> Option<&str> {
    Format::of(path)?;
    let (prefix, locale) = path.file_stem()?.to_str()?.split_once('.')?;
    (prefix.eq_ignore_ascii_case(PREFIX) && is_locale(locale)).then_some(locale)
}

/// Whether a file was probably meant as a table, though [`locale_of`] gives it no locale.
pub fn is_misnamed(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_meant = match Format::of(path) {
        Some(Format::Po | Format::Xliff) => true,
        Some(Format::Json | Format::Csv) => stem == PREFIX || stem.len() == 2,
        None => false,
    };
    is_meant && locale_of(path).is_none()
}

/// A language of two or three letters, and then any subtags: `fr`, `pt-BR`, `zh_Hant`.
fn is_locale(name: &str) -> bool {
    let mut parts = name.split(['-', '_']);
    let language = parts.next().unwrap_or("");
    matches!(language.len(), 2 | 3)
        && language.bytes().all(|byte| byte.is_ascii_alphabetic())
        && parts
            .all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

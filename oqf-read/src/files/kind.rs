//! What a file's name says about it.

use std::path::Path;

const TABLE_PREFIX: &str = "strings";

/// The extensions of quest and dialogue files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    Oqf,
    Oqd,
    Json,
}

impl Extension {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "oqf" => Some(Self::Oqf),
            "oqd" => Some(Self::Oqd),
            "json" => Some(Self::Json),
            _ => None,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Oqf => "oqf",
            Self::Oqd => "oqd",
            Self::Json => "json",
        }
    }
}

/// The formats of string tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableFormat {
    Json,
    Csv,
    Po,
    Xliff,
}

impl TableFormat {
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
    TableFormat::of(path)?;
    let (prefix, locale) = path.file_stem()?.to_str()?.split_once('.')?;
    (prefix.eq_ignore_ascii_case(TABLE_PREFIX) && is_locale(locale)).then_some(locale)
}

/// Whether a file was probably meant as a table, though [`locale_of`] gives it no locale.
pub fn is_misnamed_table(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_meant = match TableFormat::of(path) {
        Some(TableFormat::Po | TableFormat::Xliff) => true,
        Some(TableFormat::Json | TableFormat::Csv) => stem == TABLE_PREFIX || stem.len() == 2,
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

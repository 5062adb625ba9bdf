//! Which columns of a sheet hold the keys and the texts.

use super::fault;
use crate::finding::Finding;
use crate::model::Text;
use crate::parse_error::{Parsed, error};
use crate::wording::quote;

// In each list, an earlier heading wins. They are compared as `plain` leaves them.
const KEYS: &[&str] = &["key", "keys", "identifier", "stringid", "id"];
const TRANSLATIONS: &[&str] = &["translation", "target", "translatedtext", "targettext"];
const TEXTS: &[&str] = &["text", "value"];
const SOURCES: &[&str] = &["source", "sourcetext", "original", "text"];
const NOTES: &[&str] = &[
    "",
    "comment",
    "comments",
    "context",
    "description",
    "id",
    "maxlength",
    "note",
    "notes",
    "status",
];

/// The languages that games are most often translated into, in English and in their own words.
const LANGUAGES: &[[&str; 3]] = &[
    ["ar", "arabic", "العربية"],
    ["cs", "czech", "čeština"],
    ["da", "danish", "dansk"],
    ["de", "german", "deutsch"],
    ["el", "greek", "ελληνικά"],
    ["en", "english", "english"],
    ["es", "spanish", "español"],
    ["fi", "finnish", "suomi"],
    ["fr", "french", "français"],
    ["hu", "hungarian", "magyar"],
    ["it", "italian", "italiano"],
    ["ja", "japanese", "日本語"],
    ["ko", "korean", "한국어"],
    ["nl", "dutch", "nederlands"],
    ["no", "norwegian", "norsk"],
    ["pl", "polish", "polski"],
    ["pt", "portuguese", "português"],
    ["ro", "romanian", "română"],
    ["ru", "russian", "русский"],
    ["sv", "swedish", "svenska"],
    ["th", "thai", "ไทย"],
    ["tr", "turkish", "türkçe"],
    ["uk", "ukrainian", "українська"],
    ["vi", "vietnamese", "tiếng việt"],
    ["zh", "chinese", "中文"],
];

#[derive(Clone, Copy, Debug, Default)]
pub struct Separator {
    pub delimiter: u8,
    /// One space follows it, as the header `key, text` shows.
    pub has_space: bool,
}

impl Separator {
    pub(super) fn bare(delimiter: u8) -> Self {
        let has_space = false;
        Self {
            delimiter,
            has_space,
        }
    }

    pub fn join(self, cells: &[&str]) -> String {
        let space = if self.has_space { " " } else { "" };
        cells.join(&format!("{}{space}", char::from(self.delimiter)))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Columns {
    pub separator: Separator,
    pub key: usize,
    pub text: usize,
    /// One with a heading such as `source`.
    pub source: Option<usize>,
    headings: Vec<Text>,
}

impl Columns {
    pub(super) fn unnamed(separator: Separator) -> Self {
        Self {
            separator,
            text: 1,
            ..Self::default()
        }
    }

    pub(super) fn under(
        header: &[Text],
        separator: Separator,
        locale: Option<&str>,
    ) -> Parsed<Self> {
        let key = find(header, KEYS).unwrap_or(0);
        let text = match named_texts(header, key, locale) {
            named if named.is_empty() => possible_texts(header, key),
            named => named,
        };
        let [text] = text[..] else {
            return Err(no_single_column(header, &text, locale));
        };
        if header[text].starts_with(' ') {
            let message = "a space follows the delimiter, and would become part of every text";
            return Err(fault(header[text].span, message));
        }
        Ok(Self {
            separator,
            key,
            text,
            source: find(header, SOURCES).filter(|source| *source != text),
            headings: header.to_vec(),
        })
    }

    pub fn width(&self) -> usize {
        self.headings.len().max(2)
    }

    pub fn named_for(&self, locale: &str) -> Option<usize> {
        of_locale(&self.headings, self.key, locale).first().copied()
    }
}

/// Whether a first row names the columns. `menu.key,Key` does not.
pub(super) fn is_header(row: &[Text], locale: Option<&str>) -> bool {
    let is_wide = row.iter().filter(|cell| !cell.trim().is_empty()).count() > 2;
    row.len() > 1 && matches!(plain(&row[0]).as_str(), "key" | "id")
        || is_wide && find(row, KEYS).is_some()
        || is_plain_header(row, locale)
}

/// Whether a row names both the column of keys and that of texts.
pub(super) fn is_plain_header(row: &[Text], locale: Option<&str>) -> bool {
    find(row, KEYS).is_some_and(|key| !named_texts(row, key, locale).is_empty())
}

/// The columns whose headings have the best claim to be the texts.
fn named_texts(header: &[Text], key: usize, locale: Option<&str>) -> Vec<usize> {
    let own = locale.map(|locale| of_locale(header, key, locale));
    let others = TRANSLATIONS.iter().chain(TEXTS);
    let mut claims = own.into_iter().chain(others.map(|name| all(header, name)));
    claims.find(|claim| !claim.is_empty()).unwrap_or_default()
}

/// With no such heading, the columns that are not known to be something else.
fn possible_texts(header: &[Text], key: usize) -> Vec<usize> {
    let but = |known: &[&str]| {
        let is_left = |at: &usize| *at != key && !known.contains(&plain(&header[*at]).as_str());
        Vec::from_iter((0..header.len()).filter(is_left))
    };
    let choices = [but(&[NOTES, SOURCES].concat()), but(NOTES), but(&[""])];
    let first = choices.into_iter().find(|choice| !choice.is_empty());
    first.unwrap_or(vec![usize::from(key == 0)])
}

/// For `fr`: `fr` or `French (fr)`; failing that, `fr-FR` or `French`.
fn of_locale(header: &[Text], key: usize, locale: &str) -> Vec<usize> {
    let tag = |text: &str| text.trim().to_lowercase().replace('_', "-");
    let locale = tag(locale);
    let language = locale.split('-').next().unwrap_or("");
    let names = LANGUAGES.iter().find(|names| names[0] == language);
    let is_near = |part: &str| {
        // Another region's column is not this one's.
        let is_regional = locale == language && part.split('-').next() == Some(language);
        part == language || is_regional || names.is_some_and(|names| names.contains(&part))
    };
    let with = |fits: &dyn Fn(&str) -> bool| {
        let parts = |at: usize| header[at].split(['(', ')', '[', ']']).map(tag);
        let columns = (0..header.len()).filter(|at| *at != key);
        Vec::from_iter(columns.filter(|at| parts(*at).any(|part| fits(&part))))
    };
    let exact = with(&|part| part == locale);
    if exact.is_empty() {
        with(&is_near)
    } else {
        exact
    }
}

fn find(header: &[Text], names: &[&str]) -> Option<usize> {
    names
        .iter()
        .find_map(|name| all(header, name).first().copied())
}

fn all(header: &[Text], name: &str) -> Vec<usize> {
    Vec::from_iter((0..header.len()).filter(|at| plain(&header[*at]) == name))
}

fn plain(heading: &str) -> String {
    heading.to_lowercase().replace([' ', '_'], "")
}

fn no_single_column(header: &[Text], rivals: &[usize], locale: Option<&str>) -> Box<Finding> {
    let names = Vec::from_iter(rivals.iter().map(|at| quote(header[*at].trim())));
    let message = format!("the texts could be in the column {}", names.join(" or "));
    let help = match locale {
        Some(locale) => format!("head the right one `{locale}`, and no other"),
        None => {
            "head the right one `text`, or name the file for its locale, as in `strings.fr.csv`"
                .to_owned()
        }
    };
    error(
        header[0].span.to(header[header.len() - 1].span),
        message,
        help,
    )
}

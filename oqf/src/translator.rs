//! Looks up text keys in the string tables that were compiled into a pack.

use crate::{Error, LocaleId, Pack, Text};

/// Turns a pack's `@keys` into the words of one locale.
///
/// It is a setting, not progress: saves hold no locale, and the player can switch at any time.
#[derive(Clone, Copy, Debug)]
pub struct Translator {
    pack: &'static Pack,
    locale: Option<LocaleId>,
    fallback: Option<LocaleId>,
}

impl Translator {
    /// Starts with the pack's source locale, both as the locale and as the fallback.
    pub fn new(pack: &'static Pack) -> Self {
        let source = pack.all().next();
        Self {
            pack,
            locale: source,
            fallback: source,
        }
    }

    /// Picks the locale. [`Pack::find`] gives one by name, and [`Pack::all`] lists them.
    pub fn set_locale(&mut self, locale: LocaleId) -> Result<(), Error> {
        self.pack.row(locale)?;
        self.locale = Some(locale);
        Ok(())
    }

    /// Picks the locale for keys that the first one lacks. With `None` they stay `@keys`.
    pub fn set_fallback(&mut self, fallback: Option<LocaleId>) -> Result<(), Error> {
        fallback.map(|locale| self.pack.row(locale)).transpose()?;
        self.fallback = fallback;
        Ok(())
    }

    /// The current locale, or `None` if the pack has no string tables.
    pub fn locale(&self) -> Option<LocaleId> {
        self.locale
    }

    /// The same text, printing in the current locale with its placeholders filled. The words
    /// are those of the pack that the text came from, so they follow a hot swap.
    pub fn translate(&self, text: Text) -> Text {
        let words = self.words_in(text.pack, text.stored());
        text.with_template(words)
    }

    /// The words for a stored text. A literal, or a key that neither locale has, stays as it is.
    pub fn lookup<'a>(&self, stored: &'a str) -> &'a str {
        self.words_in(self.pack, stored)
    }

    fn words_in<'a>(&self, pack: &'static Pack, stored: &'a str) -> &'a str {
        let Some(key) = stored.strip_prefix('@') else {
            return stored;
        };
        let table = pack.table();
        let mut locales = self.locale.into_iter().chain(self.fallback);
        let row = |locale: LocaleId| {
            pack.row(locale)
                .ok()
                .or_else(|| table.find_locale(locale.as_str()))
        };
        let found = locales.find_map(|locale| table.find_phrase(row(locale)?, key));
        found.unwrap_or(stored)
    }
}

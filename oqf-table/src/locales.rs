//! String tables.

use oqf::table::{LocaleRow, PhraseRow};
use oqf_model::model::Locale;

use crate::Writer;

impl<'a> Writer<'_, 'a> {
    pub(crate) fn write_locales(&mut self, locales: &'a [Locale]) {
        for locale in locales {
            for (key, text) in &locale.phrases {
                let (key, text) = (self.word(key), self.text(text));
                self.rows.phrases.push(PhraseRow { key, text });
            }
            let name = self.word(&locale.name);
            let phrases = self.rows.phrases.len() as u32;
            self.rows.locales.push(LocaleRow { name, phrases });
        }
    }
}

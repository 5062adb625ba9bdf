//! String tables: the files `strings.LOCALE.*` in a pack, checked and compiled into its table.

#[cfg(feature = "translations")]
mod check;
pub mod fields;
#[cfg(feature = "translations")]
mod locales;

#[cfg(feature = "translations")]
pub mod read;

#[cfg(feature = "translations")]
pub use locales::compile;

use crate::code::Code;
use crate::finding::Finding;
use crate::model::{FileId, Pack};

/// What a pack's folders hold.
#[derive(Debug, Default)]
pub struct Tables {
    pub files: Vec<FileId>,
    /// The names of files that look like tables, but are not named to be compiled in.
    pub misnamed: Vec<String>,
    /// One could not be decoded, and has been reported.
    pub is_damaged: bool,
}

/// Without the readers, a game would build and then show keys.
#[cfg(not(feature = "translations"))]
pub fn compile(
    tables: &Tables,
    _: &crate::files::Sources,
    _: &Pack,
    _: &str,
    findings: &mut Vec<Finding>,
) -> Vec<crate::model::Locale> {
    findings.extend(tables.files.first().map(|&file| {
        let message = "the pack has string tables, but the `translations` feature is off";
        Finding::new(Code::TranslationsOff, message)
            .label(crate::model::Span::new(file, 0, 0), "")
            .help(
                "add `features = [\"translations\"]` to `oqf`, and to `oqf-build` or `oqf-macros`",
            )
    }));
    Vec::new()
}

pub fn report_misnamed(tables: &Tables, pack: &Pack, findings: &mut Vec<Finding>) {
    if tables.misnamed.is_empty() {
        return;
    }
    let Some(&(_, key)) = fields::keyed(pack).first() else {
        return;
    };
    for name in &tables.misnamed {
        let message = format!("{name:?} looks like a string table, but is not compiled in");
        let help = "a table's name gives its locale, as in `strings.fr.po`";
        let finding = Finding::new(Code::TableNotCompiled, message);
        let finding = finding.label(key, "keys such as this one get no text from that file");
        findings.push(finding.help(help));
    }
}

//! A pack's own language, and its tables.

use std::path::{Path, PathBuf};

use oqf_build::files::{self, locale_of};
use oqf_build::pipeline::{self, Options};

use super::table::TableFile;
use crate::failure::Failure;

pub fn source_locale(paths: &[PathBuf]) -> Result<String, Failure> {
    let options = Options {
        skip_checks: true,
        ..Options::default()
    };
    Ok(pipeline::compile(paths, &options)?.config.locale)
}

pub fn tables_of(paths: &[PathBuf], locale: &str) -> Result<Vec<TableFile>, Failure> {
    let tables = files::list(Path::new(""), paths)?.tables.into_iter();
    let tables = tables.filter(|found| locale_of(&found.path) == Some(locale));
    tables.map(|found| TableFile::read(&found.path)).collect()
}

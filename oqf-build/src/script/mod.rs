//! The build script's route.

mod builder;
mod error;
mod output;

use std::path::Path;

pub use builder::Builder;
pub use error::{Diagnostic, Error};

/// Compiles the quests under `path`, for `oqf::include_compiled!()` to include.
///
/// `path` is a folder or a file, relative to the crate's manifest. Warnings become build warnings,
/// errors end the build script, and it runs again only when something under `path` changes.
/// [`Builder`] has the options.
///
/// ```no_run
/// // In the `main` of build.rs:
/// oqf_build::compile("quests");
/// ```
pub fn compile(path: impl AsRef<Path>) {
    Builder::new().path(path).compile();
}

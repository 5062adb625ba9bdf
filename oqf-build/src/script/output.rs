//! What a build script leaves in `OUT_DIR`, and what it tells cargo.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

use super::Error;
use crate::emit::{self, names};
use crate::pipeline::Compilation;

/// The paths of each pack that this build script has compiled, by name.
static PACKS: Mutex<BTreeMap<String, Vec<PathBuf>>> = Mutex::new(BTreeMap::new());

/// The place of one pack.
pub struct Output<'a> {
    name: &'a str,
    paths: &'a [PathBuf],
    folder: PathBuf,
}

impl<'a> Output<'a> {
    pub fn claim(name: &'a str, paths: &'a [PathBuf]) -> Result<Self, Error> {
        if !name
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter))
        {
            let message =
                format!("the pack name {name:?} is not made of letters, digits, `_` and `-`");
            return Err(Error::plain(message));
        }
        let packs = PACKS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(earlier) = packs.get(name).filter(|earlier| *earlier != paths) {
            return Err(Error::plain(format!(
                "the pack of {paths:?} would replace that of {earlier:?}\n  = help: for one pack, \
                 give one `Builder` every path; for two, give each a `Builder::name`"
            )));
        }
        let folder = cargo_path("OUT_DIR")?;
        Ok(Self {
            name,
            paths,
            folder,
        })
    }

    pub fn write(
        &self,
        compilation: Option<&Compilation>,
        error: Option<&Error>,
    ) -> Result<(), Error> {
        let stem = format!("oqf_{}", names::exact(self.name, names::Style::Snake));
        let table = compilation.map_or(&[][..], |compilation| &compilation.table);
        let mut code =
            format!("const __OQF_TABLE: &[u8] = ::core::include_bytes!(\"{stem}.bin\");\n");
        if let Some(error) = error {
            code += &format!("::core::compile_error!({:?});\n", error.to_string());
        } else {
            let mut packs = PACKS.lock().unwrap_or_else(PoisonError::into_inner);
            packs.insert(self.name.to_owned(), self.paths.to_vec());
        }
        code += &compilation.map_or_else(emit::unknown_items, emit::items);
        let code_file = self.folder.join(format!("{stem}.rs"));
        write_if_changed(&self.folder.join(format!("{stem}.bin")), table)?;
        write_if_changed(&code_file, code.as_bytes())?;
        // Found through a variable, not by its name: a file that an earlier version of the build
        // script left behind is then never included.
        println!(
            "cargo::rustc-env=OQF_PACK_{}={}",
            self.name,
            code_file.display()
        );
        Ok(())
    }
}

fn write_if_changed(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let failed = |cause| Error::plain(format!("cannot write {}: {cause}", path.display()));
    fs::write(path, bytes).map_err(failed)
}

pub fn cargo_path(variable: &str) -> Result<PathBuf, Error> {
    let unset = || {
        Error::plain(format!(
            "{variable} is not set: cargo did not start this program as a build script"
        ))
    };
    env::var_os(variable).map(PathBuf::from).ok_or_else(unset)
}

/// Cargo looks through a whole folder, so it notices added files and a new `oqf.toml` too.
pub fn watch(paths: &[PathBuf]) {
    for path in paths {
        println!("cargo::rerun-if-changed={}", path.display());
    }
}

/// Each line is a directive of its own, so that no text of an author's can start one.
pub fn warn(compilation: &Compilation) {
    let mut directives = String::new();
    for message in emit::messages(compilation) {
        for line in message.text.lines() {
            directives.extend(["cargo::warning=", line, "\n"]);
        }
    }
    print!("{directives}");
}

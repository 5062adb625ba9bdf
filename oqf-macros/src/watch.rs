//! Makes cargo expand the macro again whenever its result could differ.

use std::env;
use std::path::Path;

use oqf_build::emit::names::{self, Style};
use proc_macro::{Literal, Span, TokenStream};

use crate::tokens;

/// Cargo follows included files, so it notices when one is edited or deleted.
pub fn files<'a>(paths: impl Iterator<Item = &'a Path>) -> TokenStream {
    let paths = paths.map(|path| Literal::string(&path.to_string_lossy()));
    let includes = paths.map(|path| format!("const _: &[u8] = ::core::include_bytes!({path});"));
    tokens::code(&includes.collect::<String>())
}

/// Only a build script can make cargo notice an added file. For folders that none vouches for, the
/// crate is kept from ever being fresh.
pub fn folders<'a>(folders: impl Iterator<Item = &'a str>, span: Span) -> TokenStream {
    let variable = |folder| {
        format!(
            "OQF_WATCHES_{}",
            names::exact(folder, Style::Constant).trim_end_matches('_')
        )
    };
    let unwatched = folders.filter(|&folder| env::var(variable(folder)).as_deref() != Ok(folder));
    let directives = Vec::from_iter(unwatched.map(|folder| {
        let variable = variable(folder);
        format!("cargo::rerun-if-changed={folder}\ncargo::rustc-env={variable}={folder}")
    }));
    if directives.is_empty() {
        return TokenStream::new();
    }
    let directives = directives.join("\n").replace('{', "{{").replace('}', "}}");
    let message = format!(
        "a macro cannot tell when a quest file is added to a folder, so this crate is compiled \
         again on every build\nhelp: to end that, put this line in build.rs:\n    \
         fn main() {{ println!({directives:?}); }}"
    );
    // rustc records that the variable `OQF_FOLDER=unwatched` was read, which cargo takes to mean
    // that `OQF_FOLDER` held `unwatched`. It never does. Unlike a stamp file, this needs no place
    // to write and no clock.
    let mut stream = tokens::code(
        "const _: ::core::option::Option<&str> = ::core::option_env!(\"OQF_FOLDER=unwatched\");",
    );
    stream.extend(tokens::warning("unwatched-folder", &message, span));
    stream
}

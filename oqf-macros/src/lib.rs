//! Compiles a game's quests from a macro, with no build script. See [`include_quests!`].

#![warn(missing_docs)]

mod arguments;
mod tokens;
mod watch;

use std::env;
use std::path::PathBuf;

use arguments::Arguments;
use oqf_build::pipeline::{self, Options};
use oqf_build::{Level, emit};
use proc_macro::{Literal, TokenStream};

/// Compiles the quests under some folders or files, which are relative to the crate's manifest.
///
/// It defines `PACK`, `Vars`, and a module of constants for each kind of id, so it belongs in a
/// module of its own. The pack's errors are compile errors, and its warnings are warnings.
///
/// ```text
/// mod quests {
///     oqf_macros::include_quests!("quests", "events/harvest.oqf", strict);
/// }
/// ```
///
/// | After the paths | Meaning |
/// |---|---|
/// | `strict` | Strict mode, whatever `oqf.toml` says |
/// | `playthroughs` | Also define `endings()`: each proved ending's playthrough, for tests |
/// | `crate = engine::oqf` | Where the runtime crate is, if it is renamed or re-exported |
///
/// A macro cannot ask cargo to watch a folder. So that a new file is never missed, a crate that
/// includes a folder is compiled again on every build, and a warning gives the one-line build
/// script that ends this. Naming files has no such cost.
#[proc_macro]
pub fn include_quests(input: TokenStream) -> TokenStream {
    match Arguments::parse(input) {
        Ok(arguments) => expand(arguments),
        Err((span, message)) => failure(message, span),
    }
}

fn failure(message: &str, span: proc_macro::Span) -> TokenStream {
    let unknown = tokens::code(&emit::unknown_items());
    TokenStream::from_iter([tokens::error(message, span), unknown])
}

fn expand(arguments: Arguments) -> TokenStream {
    let Arguments { paths, span, .. } = &arguments;
    let options = Options {
        base: PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()),
        strict: arguments.strict,
        keep: arguments.keep,
        ..Options::default()
    };
    let compilation = match pipeline::compile(paths, &options) {
        Ok(compilation) => compilation,
        Err(error) => return failure(&emit::no_pack(&error), *span),
    };

    let mut stream = TokenStream::new();
    for message in emit::messages(&compilation) {
        // rustc puts the level in front itself.
        let text = message.text.trim_start_matches(message.level.as_str());
        stream.extend(match message.level {
            Level::Error => tokens::error(text, *span),
            Level::Warning => tokens::warning(message.name, &message.text, *span),
        });
    }
    if !compilation.has_errors() {
        let folders = paths.iter().filter(|path| options.base.join(path).is_dir());
        let files = compilation.sources.watched.iter();
        stream.extend([
            watch::folders(folders.map(String::as_str), *span),
            watch::files(files.filter(|path| path.is_file()).map(PathBuf::as_path)),
        ]);
    }
    let table = Literal::byte_string(&compilation.table);
    let mut source = format!("as __oqf; const __OQF_TABLE: &[u8] = {table};\n");
    source += &emit::items(&compilation);
    stream.extend([
        tokens::code("#[allow(unused_imports)] use"),
        arguments.runtime.unwrap_or_else(|| tokens::code("::oqf")),
        tokens::code(&source),
    ]);
    stream
}

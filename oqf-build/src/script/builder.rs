//! The options of a build script.

use std::path::{Path, PathBuf};
use std::process;

use super::Error;
use super::output::{self, Output};
use crate::code::Code;
use crate::config::Setting;
use crate::emit;
use crate::model::{Span, Text};
use crate::pipeline::{self, Compilation, Keep, Options};

/// Compiles a pack from a build script, with options.
///
/// The pack's `oqf.toml` still applies: a setting here wins over the file's, and a list of names
/// adds to the file's. Once either gives a list, it is complete, and a quest that waits for a name
/// outside it fails the build.
///
/// ```no_run
/// # use oqf_build::{Builder, Code};
/// Builder::new()
///     .path("quests")
///     .path("events/harvest.oqf")
///     .strict(true)
///     .allow(Code::DeadEnd)
///     .items(["oil", "rope"])
///     .once(["kill dragon"])
///     .compile();
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "nothing happens until `compile` or `try_compile`"]
pub struct Builder {
    paths: Vec<PathBuf>,
    name: String,
    options: Options,
}

macro_rules! lists {
    ($($(#[$doc:meta])* $list:ident;)*) => {$(
        $(#[$doc])*
        pub fn $list(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
            self.options.game.$list.get_or_insert_default().extend(owned(names));
            self
        }
    )*};
}

fn owned(names: impl IntoIterator<Item = impl AsRef<str>>) -> impl Iterator<Item = String> {
    names.into_iter().map(|name| name.as_ref().to_owned())
}

impl Builder {
    /// A builder with no path yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a folder or a file to the pack. It is relative to the crate's manifest.
    pub fn path(mut self, path: impl AsRef<Path>) -> Self {
        self.paths.push(path.as_ref().to_owned());
        self
    }

    /// Names the pack, for a crate with several: `oqf::include_compiled!("NAME")` includes it.
    /// A name is made of letters, digits, `_` and `-`.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// Turns on the advisory checks, and makes errors of the gravest proof findings. With `false`,
    /// `oqf.toml` decides.
    pub fn strict(mut self, strict: bool) -> Self {
        self.options.strict = strict;
        self
    }

    /// Silences a code. Errors of structure cannot be silenced.
    pub fn allow(self, code: Code) -> Self {
        self.level(code, Setting::Allow)
    }

    /// Makes a code a warning. Errors of structure cannot be lowered.
    pub fn warn(self, code: Code) -> Self {
        self.level(code, Setting::Warn)
    }

    /// Makes a code an error.
    pub fn deny(self, code: Code) -> Self {
        self.level(code, Setting::Deny)
    }

    fn level(mut self, code: Code, level: Setting) -> Self {
        self.options.levels.push((code, level));
        self
    }

    /// Sets the work that one quest's proofs may take before they give `proof-incomplete`.
    pub fn budget(mut self, budget: u64) -> Self {
        self.options.budget = Some(budget);
        self
    }

    /// Also generates `endings()`, which gives a game's tests the playthrough of every proved ending.
    ///
    /// Each starts from a new game, so in a long campaign they take much longer than the proofs.
    pub fn playthroughs(mut self, wanted: bool) -> Self {
        self.options.keep = if wanted {
            Keep::Playthroughs
        } else {
            Keep::Findings
        };
        self
    }

    lists! {
            /// Declares actors that the game has.
            actors;
            /// Declares items that the game has.
            items;
            /// Declares locations that the game has.
            locations;
            /// Declares objects that the game has.
            objects;
            /// Declares events that the game sends.
            events;
    /// Declares currencies that rewards and counters may name.
            currencies;
            /// Declares factions that `reputation` rewards and counters may name.
            factions;
            /// Declares flags that the game itself sets. Every other flag changes only through the pack.
            flags;
            /// Declares variables that the game supplies, without their `var.`.
            vars;
        }

    /// Declares playthrough lines, such as `kill dragon`, that can happen at most once in a game.
    pub fn once(mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let lines = lines
            .into_iter()
            .map(|line| Text::new(line.as_ref(), Span::default()));
        self.options.game.once.extend(lines);
        self
    }

    /// Has the proofs let the player abandon any open quest. With `false`, `oqf.toml` decides.
    pub fn abandon(mut self, possible: bool) -> Self {
        self.options.game.abandon = possible;
        self
    }

    /// Compiles the pack. If it has errors, prints them and ends the build script.
    pub fn compile(self) {
        if let Err(error) = self.try_compile() {
            eprintln!("{error}");
            process::exit(1);
        }
    }

    /// Compiles the pack, and prints its warnings as build warnings.
    ///
    /// # Errors
    ///
    /// If the pack has errors, or its files cannot be found. A crate that includes the pack
    /// regardless fails to compile, with the same errors.
    pub fn try_compile(self) -> Result<(), Error> {
        let output = Output::claim(&self.name, &self.paths)?;
        output::watch(&self.paths);
        let compilation = self.run();
        let checked = compilation.as_ref().map_err(Error::clone);
        let checked = checked.and_then(Error::check);
        output.write(compilation.as_ref().ok(), checked.as_ref().err())?;
        checked?;
        output::warn(&compilation?);
        Ok(())
    }

    fn run(&self) -> Result<Compilation, Error> {
        if self.paths.is_empty() {
            return Err(Error::plain("the pack has no path: call `Builder::path`"));
        }
        let mut options = self.options.clone();
        options.base = output::cargo_path("CARGO_MANIFEST_DIR")?;
        let compilation = pipeline::compile(&self.paths, &options);
        compilation.map_err(|error| Error::plain(emit::no_pack(&error)))
    }
}

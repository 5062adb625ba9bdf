//! Real crates that depend on ours, built by a real cargo.
//!
//! They share one target folder, so the compiler is built once for all of them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// How a crate compiles its quests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    /// `oqf_build::compile` in build.rs.
    Script,
    /// `include_quests!`, with no build script.
    Macro,
}

pub const ROUTES: [Route; 2] = [Route::Script, Route::Macro];

/// The top of the checkout.
pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Where consumer crates are made and built: beside the test binary's profile folder.
pub fn scratch() -> PathBuf {
    let binary = std::env::current_exe().unwrap();
    binary.ancestors().nth(3).unwrap().join("consumers")
}

/// A line for a manifest's dependencies, on one of our crates.
pub fn dependency(name: &str, more: &str) -> String {
    format!("{name} = {{ path = {:?}{more} }}\n", checkout().join(name))
}

pub struct Consumer {
    pub root: PathBuf,
    pub name: String,
}

impl Consumer {
    /// An empty folder, with the versions that the workspace has locked.
    pub fn empty(name: &str) -> Self {
        let root = scratch().join(name);
        if root.exists() {
            fs::remove_dir_all(&root).unwrap();
        }
        let name = name.to_owned();
        let consumer = Self { root, name };
        consumer.write(
            "Cargo.lock",
            fs::read(checkout().join("Cargo.lock")).unwrap(),
        );
        consumer
    }

    /// A game whose module `quests` holds the pack of its folder `quests`.
    pub fn new(name: &str, route: Route) -> Self {
        let consumer = Self::empty(&format!("{name}-{route:?}").to_lowercase());
        let runtime = dependency("oqf", "");
        if route == Route::Script {
            let compiler = dependency("oqf-build", "");
            consumer.manifest(&format!("{runtime}[build-dependencies]\n{compiler}"));
            consumer.script("oqf_build::compile(\"quests\");");
            consumer.write("src/quests.rs", "oqf::include_compiled!();\n");
        } else {
            consumer.manifest(&(runtime + &dependency("oqf-macros", "")));
            consumer.write(
                "src/quests.rs",
                "oqf_macros::include_quests!(\"quests\");\n",
            );
        }
        consumer.main("");
        consumer
    }

    /// Has the pack's module define `endings()` too.
    pub fn with_playthroughs(&self, route: Route) -> &Self {
        match route {
            Route::Script => self
                .script("oqf_build::Builder::new().path(\"quests\").playthroughs(true).compile();"),
            Route::Macro => self.write(
                "src/quests.rs",
                "oqf_macros::include_quests!(\"quests\", playthroughs);\n",
            ),
        }
    }

    /// Writes Cargo.toml, of which `dependencies` is the end.
    pub fn manifest(&self, dependencies: &str) -> &Self {
        let package = format!(
            "name = {:?}\nversion = \"0.1.0\"\nedition = \"2024\"",
            self.name
        );
        let text = format!("[package]\n{package}\n[workspace]\n[dependencies]\n{dependencies}");
        self.write("Cargo.toml", text)
    }

    /// Writes the body of the build script's `main`.
    pub fn script(&self, body: &str) -> &Self {
        self.write(
            "build.rs",
            format!("//! Build.\nfn main() {{\n{body}\n}}\n"),
        )
    }

    /// Writes the body of the game's `main`, which has all of `quests` in scope.
    pub fn main(&self, body: &str) -> &Self {
        let head = "mod quests;\n#[allow(unused_imports)]\nuse quests::*;";
        self.write("src/main.rs", format!("{head}\nfn main() {{\n{body}\n}}\n"))
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn rename(&self, from: &str, to: &str) -> &Self {
        fs::rename(self.root.join(from), self.root.join(to)).unwrap();
        self
    }

    pub fn remove(&self, path: &str) -> &Self {
        fs::remove_file(self.root.join(path)).unwrap();
        self
    }

    /// The game's debug binary.
    pub fn binary(&self) -> PathBuf {
        let file = format!("{}{}", self.name, std::env::consts::EXE_SUFFIX);
        scratch().join("target/debug").join(file)
    }

    pub fn cargo(&self, arguments: &str) -> Run {
        let mut command = Command::new(env!("CARGO"));
        command
            .args(arguments.split(' '))
            .current_dir(&self.root)
            .env("CARGO_TARGET_DIR", scratch().join("target"))
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env("CARGO_TERM_COLOR", "never")
            .env("CARGO_TERM_QUIET", "false")
            .env("CARGO_NET_OFFLINE", "true");
        Run::of(&mut command)
    }

    /// Builds and runs the game, and gives what it printed.
    #[track_caller]
    pub fn run(&self) -> String {
        self.cargo("run").passed().stdout
    }

    /// Builds the game, and gives the report of its failure.
    #[track_caller]
    pub fn refusal(&self) -> String {
        self.cargo("build").failed().stderr
    }

    /// Whether a build now has nothing to do.
    #[track_caller]
    pub fn is_fresh(&self) -> bool {
        let log = self.cargo("build --verbose").passed().stderr;
        log.contains(&format!("Fresh {} ", self.name)) && !log.contains("Running")
    }
}

/// A finished command.
#[derive(Debug)]
pub struct Run {
    pub success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            success: output.status.success(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }

    #[track_caller]
    pub fn passed(self) -> Self {
        assert!(self.success, "it failed:\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn failed(self) -> Self {
        assert!(!self.success, "it passed:\n{}{}", self.stdout, self.stderr);
        self
    }
}

/// Checks that the text holds every piece.
#[track_caller]
pub fn assert_shows(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.contains(piece), "no {piece:?} in:\n{text}");
    }
}

/// Checks that the text holds none of the pieces.
#[track_caller]
pub fn assert_lacks(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(!text.contains(piece), "{piece:?} in:\n{text}");
    }
}

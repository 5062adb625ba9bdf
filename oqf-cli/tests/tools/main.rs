//! The authors' tools, run as authors run them.

mod build;
mod convert;
mod dialogue;
mod diff;
mod fmt;
mod graph;
mod harms;
mod manual;
mod play;
mod promises;
mod spec;
mod validate;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

const LAMP: &str = include_str!("../../../fixtures/tools/lamp-duty.oqf");

const WORLD: &str = include_str!("../../../fixtures/tools/world.oqf");

struct Folder(TempDir);

#[derive(Debug)]
struct Run {
    code: i32,
    out: String,
    err: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_oqf"));
        command.args(words.split(' ')).current_dir(&self.0);
        command.env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs `oqf`, which must exit with `code`.
    #[track_caller]
    fn oqf(&self, words: &str, code: i32) -> Run {
        let output = self.command(words).output().unwrap();
        let run = Run {
            code: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        };
        assert_eq!(run.code, code, "{run:#?}");
        run
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

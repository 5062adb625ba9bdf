//! String tables, translations, and Ink and Yarn, through the command.

mod losses;
mod merging;
mod paths;
mod playing;
mod reading;
#[cfg(unix)]
mod replacing;
mod round_trip;
mod sheets;
mod stories;
mod translations;
mod xliff;

use std::fs;
use std::process::Command;

/// A scratch folder in which the command runs.
struct Folder(tempfile::TempDir);

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files
            .iter()
            .for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{old:?} is not in {text}");
        self.write(name, text.replacen(old, new, 1));
    }

    fn run(&self, arguments: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_oqf"));
        let output = command
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .output()
            .unwrap();
        Run {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    fn ok(&self, arguments: &str) -> Run {
        let run = self.run(arguments);
        assert_eq!(run.code, 0, "oqf {arguments}: {}", run.stderr);
        run
    }

    #[track_caller]
    fn fails(&self, arguments: &str, message: &str) {
        let Run { code, stderr, .. } = self.run(arguments);
        assert!(
            code == 1 && stderr.contains(message),
            "oqf {arguments}: {code}, {stderr}"
        );
    }
}

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use oqf::{Pack, QuestId};

use crate::{Folder, assert_has};

const ERRAND: &str = "go  start step  complete: reach quay  outcome: there\n";

fn quests_in_table(folder: &Folder) -> Vec<&'static str> {
    let pack = Pack::load(fs::read(folder.path("q.table")).unwrap()).unwrap();
    pack.all().map(QuestId::as_str).collect()
}

#[test]
fn only_a_sound_pack_replaces_the_table() {
    let folder = Folder::with(&[("quests/a.oqf", ERRAND)]);
    folder.oqf("build quests --out q.table", 0);
    fs::write(folder.path("quests/b.oqf"), "go  unlock: step.nowhere").unwrap();
    assert_has(
        &folder.oqf("build quests --out q.table", 1).out,
        "unknown-step-ref",
    );
    assert_eq!(quests_in_table(&folder), ["a"]);
}

#[test]
fn misuse_ends_the_command_even_when_it_would_watch() {
    let folder = Folder::with(&[("quests/a.oqf", ERRAND)]);
    folder.oqf("build qests --out q.table --watch", 2);
    folder.oqf("build quests --out quests/a.oqf --watch", 2);
    assert_eq!(folder.read("quests/a.oqf"), ERRAND);
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn watching_follows_every_kind_of_change() {
    let folder = Folder::with(&[("quests/a.oqf", ERRAND)]);
    let mut command = folder.command("build quests --out q.table --watch");
    let command = command.stdout(Stdio::null()).stderr(Stdio::piped());
    let mut watch = Running(command.spawn().unwrap());
    let mut said = BufReader::new(watch.0.stderr.take().unwrap()).lines();
    let mut expect = |words: &str, quests: &[&str]| {
        assert!(said.any(|line| line.unwrap().contains(words)));
        assert_eq!(quests_in_table(&folder), quests);
    };
    // In one move, so that each change is one build.
    let write = |name, text: &str| {
        fs::write(folder.path("draft"), text).unwrap();
        fs::rename(folder.path("draft"), folder.path(name)).unwrap();
    };
    expect("wrote", &["a"]);
    write("quests/b.oqf", ERRAND);
    expect("wrote", &["a", "b"]);
    write("quests/b.oqf", "go  unlock:");
    expect("not written", &["a", "b"]);
    fs::remove_file(folder.path("quests/b.oqf")).unwrap();
    expect("wrote", &["a"]);
    fs::rename(folder.path("quests"), folder.path("away")).unwrap();
    expect("no such file or folder", &["a"]);
    fs::rename(folder.path("away"), folder.path("quests")).unwrap();
    expect("wrote", &["a"]);
    write("quests/oqf.toml", "[game]\nlocations = []");
    expect("not written", &["a"]);
}

//! What a rewritten file keeps, and which files are refused.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::Folder;

const KEYED: &str = "a  start step  title: \"@t\"\n";
const INJECT: &str = "inject a.oqf b.oqf --table t.json";
const NOBODY: u32 = 65534;
const STRANGERS: u32 = 4321;

fn pack() -> (Folder, PathBuf) {
    let table = r#"{"t": "Title"}"#;
    let folder = Folder::with(&[("a.oqf", KEYED), ("b.oqf", KEYED), ("t.json", table)]);
    let last = folder.0.path().join("b.oqf");
    (folder, last)
}

fn is_root(folder: &Folder) -> bool {
    folder.0.path().metadata().unwrap().uid() == 0
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

/// Root may write anything, so it hands the folder to a plain user.
fn inject_as_plain_user(folder: &Folder) -> Output {
    let built = Path::new(env!("CARGO_BIN_EXE_oqf"));
    let mut command = Command::new(built);
    if is_root(folder) {
        for name in ["", "a.oqf", "b.oqf", "t.json"] {
            chown(folder.0.path().join(name), Some(NOBODY), None).unwrap();
        }
        // That user may not reach the build folder. Another process copies, since a file that
        // this one had open for writing could still be busy.
        let copied = Command::new("cp").arg(built).arg(folder.0.path()).status();
        assert!(copied.unwrap().success());
        command = Command::new(folder.0.path().join("oqf"));
        command.uid(NOBODY).gid(NOBODY);
    }
    let command = command.args(INJECT.split(' ')).current_dir(&folder.0);
    command.output().unwrap()
}

/// A group that new files do not get, and that the user may give.
fn second_group(folder: &Folder) -> Option<u32> {
    let usual = folder.0.path().metadata().unwrap().gid();
    let listed = Command::new("id").arg("-G").output().unwrap().stdout;
    let listed = String::from_utf8(listed).unwrap();
    let groups = listed.split_whitespace().map(|id| id.parse().unwrap());
    let mut groups = groups.chain(is_root(folder).then_some(STRANGERS));
    groups.find(|group| *group != usual)
}

fn access(path: &Path) -> (u32, u32, u32) {
    let file = path.metadata().unwrap();
    (file.uid(), file.gid(), file.mode())
}

#[test]
fn a_file_keeps_its_owner_group_and_permissions() {
    let (folder, file) = pack();
    let owner = is_root(&folder).then_some(NOBODY);
    chown(&file, owner, second_group(&folder)).unwrap();
    set_mode(&file, 0o660);
    let before = access(&file);
    folder.ok(INJECT);
    assert!(folder.read("b.oqf").contains("Title"));
    assert_eq!(access(&file), before);
}

#[test]
fn a_file_keeps_a_group_that_the_user_is_not_in() {
    let (folder, file) = pack();
    // Only root can make such a file.
    chown(&file, None, is_root(&folder).then_some(STRANGERS)).unwrap();
    let group = access(&file).1;
    let output = inject_as_plain_user(&folder);
    assert!(output.status.success(), "{output:?}");
    assert!(folder.read("b.oqf").contains("Title"));
    assert_eq!(access(&file).1, group);
}

#[test]
fn a_file_that_only_others_may_write_stops_the_command() {
    let (folder, file) = pack();
    set_mode(&file, 0o464);
    let output = inject_as_plain_user(&folder);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(stderr.contains("cannot write b.oqf"), "{stderr}");
    assert_eq!(output.status.code(), Some(1));
    assert_eq!([folder.read("a.oqf"), folder.read("b.oqf")], [KEYED; 2]);
}

#[test]
fn a_link_is_followed_to_a_file_that_does_not_exist_yet() {
    let folder = Folder::with(&[("q.oqf", "a  title: \"A\"\n"), ("far/keep", "")]);
    let link = |target, name| symlink(target, folder.0.path().join(name)).unwrap();
    link("far/next.json", "out.json");
    link("table.json", "far/next.json");
    folder.ok("extract q.oqf --out out.json");
    assert!(folder.read("far/table.json").contains("q.a.title"));
    assert!(folder.0.path().join("out.json").is_symlink());

    link("loop.json", "loop.json");
    folder.fails("extract q.oqf --out loop.json", "in a circle");
}

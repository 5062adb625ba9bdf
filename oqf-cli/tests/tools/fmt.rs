use std::fs;

use crate::{Folder, LAMP, assert_has};

const UNTIDY: &str = "a start step complete: KILL rat AND(flag.x==true) outcome: won\n";
const TIDY: &str = "quest my_errand\n    version: 1\n\na  start step\n    complete: kill rat and flag.x\n    outcome: won\n";

#[test]
fn check_lists_what_fmt_would_change() {
    let folder = Folder::with(&[("lamp.oqf", LAMP), ("sub/my-errand.oqf", UNTIDY)]);
    let run = folder.oqf("fmt . --check", 1);
    assert_eq!(run.out, "./sub/my-errand.oqf:1: not in canonical layout\n");
    assert_eq!(folder.read("sub/my-errand.oqf"), UNTIDY);
    folder.oqf("fmt .", 0);
    assert_eq!(folder.read("sub/my-errand.oqf"), TIDY);
    assert_eq!(folder.oqf("fmt . --check", 0).out, "");
}

#[test]
fn the_examples_are_in_canonical_layout() {
    for example in fs::read_dir(oqf_tests::consumer::checkout().join("examples")).unwrap() {
        let mut command = Folder::with(&[]).command("fmt quests --check");
        let run = command.current_dir(example.unwrap().path()).output();
        assert!(run.as_ref().unwrap().status.success(), "{run:?}");
    }
}

#[test]
fn each_file_keeps_its_spelling_and_strangers_are_left_alone() {
    let folder = Folder::with(&[
        ("a.oqf", "OQF1\n\n# why\nQ\tq\t1\t\t\tflag.a==true\tQ\t\t\n"),
        ("b.json", r#"{"quests": [], "oqf": 1}"#),
        ("c.oqd", "OQD1\n# why\nC\tc\t\tn\t\t\n"),
        ("package.json", "{ }"),
    ]);
    folder.oqf("fmt .", 0);
    assert_eq!(
        folder.read("a.oqf"),
        "OQF1\n# why\nQ\tq\t1\t\t\tflag.a\tQ\n"
    );
    assert!(folder.read("b.json").starts_with("{\n  \"oqf\": 1,\n"));
    assert_eq!(folder.read("c.oqd"), "OQD1\n# why\nC\tc\t\tn\n");
    assert_eq!(folder.read("package.json"), "{ }");
}

#[test]
fn a_longer_condition_changes_one_line() {
    let edited = LAMP.replacen("step.light_lamp", &["step.light_lamp"; 12].join("  OR "), 1);
    let folder = Folder::with(&[("lamp.oqf", &edited)]);
    folder.oqf("fmt lamp.oqf", 0);
    let tidy = folder.read("lamp.oqf");
    assert_eq!(tidy.lines().count(), LAMP.lines().count());
    assert_eq!(
        tidy.lines()
            .zip(LAMP.lines())
            .filter(|(a, b)| a != b)
            .count(),
        1
    );
}

#[test]
fn files_as_windows_saves_them_come_out_clean() {
    let crlf = format!("\u{feff}{}", LAMP.replace('\n', "\r\n"));
    let folder = Folder::with(&[("crlf.oqf", &crlf)]);
    let utf16: Vec<u8> = crlf.encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(folder.path("utf16.oqf"), utf16).unwrap();
    assert_eq!(
        folder.oqf("fmt . --check", 1).out.matches("UTF-8").count(),
        2
    );
    folder.oqf("fmt .", 0);
    assert_eq!(
        [folder.read("crlf.oqf"), folder.read("utf16.oqf")],
        [LAMP; 2]
    );
}

#[test]
fn one_unreadable_file_stops_every_rewrite() {
    for broken in [&b"s  titel: \"A\""[..], b"s  title: \"caf\xe9\""] {
        let folder = Folder::with(&[("a.oqf", UNTIDY)]);
        fs::write(folder.path("z.oqf"), broken).unwrap();
        assert_has(&folder.oqf("fmt .", 1).err, "z.oqf:1:");
        assert_eq!(folder.read("a.oqf"), UNTIDY);
        assert_eq!(fs::read(folder.path("z.oqf")).unwrap(), broken);
    }
}

#[test]
fn one_read_only_file_stops_every_rewrite() {
    let folder = Folder::with(&[("a.oqf", UNTIDY), ("z.oqf", UNTIDY)]);
    let mut permissions = fs::metadata(folder.path("z.oqf")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("z.oqf"), permissions).unwrap();
    assert_has(&folder.oqf("fmt .", 1).err, "read-only");
    assert_eq!(folder.read("a.oqf"), UNTIDY);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

/// The old bytes are never written over, which is why a killed process cannot lose them.
#[cfg(unix)]
#[test]
fn a_file_is_replaced_whole_through_its_link_and_keeps_its_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with(&[("real.txt", UNTIDY)]);
    fs::set_permissions(folder.path("real.txt"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.txt", folder.path("my-errand.oqf")).unwrap();
    let before = fs::File::open(folder.path("real.txt")).unwrap();
    folder.oqf("fmt my-errand.oqf", 0);
    assert_eq!(std::io::read_to_string(before).unwrap(), UNTIDY);
    assert_eq!(folder.read("real.txt"), TIDY);
    assert!(folder.path("my-errand.oqf").is_symlink());
    let mode = fs::metadata(folder.path("real.txt"))
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o777, 0o640);
}

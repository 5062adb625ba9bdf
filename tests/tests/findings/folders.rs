use std::fs;
use std::path::Path;

use oqf_build::Code;
use oqf_build::files::PackError;
use oqf_build::pipeline::{self, Compilation, Options};
use tempfile::TempDir;

use crate::{assert_says, unproved};

const QUEST: &str = "end  outcome: won\n";

fn folder(files: &[(&str, &str)]) -> TempDir {
    let root = TempDir::new().unwrap();
    for (name, text) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

fn compile(root: &Path, paths: &[&str]) -> Result<Compilation, PackError> {
    let base = root.to_owned();
    pipeline::compile(paths, &Options { base, ..unproved() })
}

fn names(compilation: &Compilation) -> Vec<&str> {
    compilation
        .sources
        .files
        .iter()
        .map(|file| &*file.name)
        .collect()
}

#[test]
fn folders_are_walked_in_path_order() {
    let root = folder(&[
        ("q/z.oqf", QUEST),
        ("q/B.OQF", QUEST),
        ("q/x.oqf/inner.oqf", QUEST),
        ("q/a/deep/c.oqf", QUEST),
        ("q/.draft.oqf", "?"),
        ("q/.git/d.oqf", "?"),
        ("q/notes.txt", "?"),
        ("q/package.json", "{\"name\": [1]}"),
    ]);
    let compilation = compile(root.path(), &["q"]).unwrap();
    assert_eq!(
        names(&compilation),
        ["q/B.OQF", "q/a/deep/c.oqf", "q/x.oqf/inner.oqf", "q/z.oqf"]
    );
    assert_eq!(compilation.findings, []);
    for watched in ["q", "q/a/deep", "q/z.oqf", "q/package.json"] {
        assert!(
            compilation
                .sources
                .watched
                .contains(&root.path().join(watched))
        );
    }
}

#[test]
fn paths_that_make_no_pack_are_refused() {
    let root = folder(&[
        ("q/notes.txt", ""),
        ("q/package.json", "{}"),
        ("a/oqf.toml", ""),
        ("b/oqf.toml", ""),
    ]);
    let error = |paths| compile(root.path(), paths).unwrap_err();
    assert_eq!(error(&["gone"]), PackError::Missing("gone".into()));
    assert_eq!(error(&["q"]), PackError::Empty("q".into()));
    assert_eq!(
        error(&["q/notes.txt"]),
        PackError::Unsupported("q/notes.txt".into())
    );
    assert!(matches!(error(&["a", "b"]), PackError::TwoSettings(..)));
    assert_says(
        &compile(root.path(), &["q/package.json"]).unwrap(),
        "no top-level `oqf`",
    );
}

#[test]
fn settings_come_from_a_given_folder_or_file() {
    let root = folder(&[("q/a.oqf", QUEST), ("q/oqf.toml", "strict = true")]);
    let is_strict = |paths| compile(root.path(), paths).unwrap().config.strict;
    assert!(is_strict(&["q"]) && is_strict(&["q", "q/"]) && is_strict(&["q/a.oqf", "q/oqf.toml"]));
    assert!(!is_strict(&["q/a.oqf"]));
}

#[test]
#[cfg(unix)]
fn links_are_followed_and_loops_end() {
    use std::os::unix::fs::symlink;
    let root = folder(&[("q/a.oqf", QUEST), ("shared/b.oqf", QUEST)]);
    symlink(".", root.path().join("q/again")).unwrap();
    symlink("../shared", root.path().join("q/more")).unwrap();
    symlink("gone", root.path().join("q/.#a.oqf")).unwrap();
    let compilation = compile(root.path(), &["q"]).unwrap();
    assert_eq!(names(&compilation), ["q/a.oqf", "q/more/b.oqf"]);
    assert_eq!(compilation.findings, []);

    symlink("self.oqf", root.path().join("q/self.oqf")).unwrap();
    assert_says(&compile(root.path(), &["q"]).unwrap(), "cannot be read");
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let root = folder(&[]);
    let file = fs::File::create(root.path().join("huge.oqf")).unwrap();
    file.set_len(oqf_build::limits::FILE_BYTES as u64 + 1)
        .unwrap();
    assert_says(
        &compile(root.path(), &["."]).unwrap(),
        "larger than the limit",
    );
}

#[test]
fn files_that_are_read_side_by_side_keep_their_order_and_their_places() {
    let files = Vec::from_iter((0..600).map(|number| match number % 290 {
        70 => (format!("q/{number:03}.json"), "{}".to_owned()),
        _ => (
            format!("q/{number:03}.oqf"),
            format!("quest q{number}\n{QUEST}"),
        ),
    }));
    let files = Vec::from_iter(files.iter().map(|(name, text)| (&**name, &**text)));
    let compilation = compile(folder(&files).path(), &["q"]).unwrap();
    let placed = compilation.pack.quests().map(|quest| {
        let source = &compilation.sources[quest.id.span.file];
        assert!(source.text.starts_with(&format!("quest {}\n", *quest.id)));
        &*source.name
    });
    let expected = files
        .iter()
        .map(|file| file.0)
        .filter(|name| name.ends_with(".oqf"));
    assert_eq!(Vec::from_iter(placed), Vec::from_iter(expected));
}

#[test]
fn settings_that_are_not_read_are_pointed_out() {
    let root = folder(&[("q/a.oqf", QUEST), ("q/oqf.toml", "strict = true")]);
    let warnings = |paths: &[&str]| {
        let compilation = compile(root.path(), paths).unwrap();
        let codes = compilation.findings.iter().map(|finding| finding.code);
        codes.filter(|&code| code == Code::SettingsNotRead).count()
    };
    assert_eq!(warnings(&["."]), 1);
    assert_eq!(warnings(&["q"]) + warnings(&[".", "q/oqf.toml"]), 0);
}

#[test]
fn a_constant_is_documented_in_the_source_locales_words() {
    let compilation = crate::check(&[
        ("q.oqf", "quest q  title: \"@title\"\ngo  outcome: done"),
        ("strings.de.json", r#"{"title": "Botengang"}"#),
        ("strings.en.json", r#"{"title": "Errand"}"#),
    ]);
    let code = oqf_build::emit::items(&compilation);
    assert!(
        code.contains("/// `q`: Errand\n") && !code.contains("@title"),
        "{code}"
    );
}

//! What rustc shows, word for word. `TRYBUILD=overwrite` records it again.

use std::fs;
use std::path::Path;

use oqf_build::Code;
use oqf_tests::consumer::checkout;

/// No file causes the first, which the readers report as `parse-error`. The second needs a feature
/// to be off, so a crate of its own shows it. Only a bug in the prover causes the third.
const WITHOUT_SNAPSHOT: [Code; 3] = [
    Code::ExtKeyInvalid,
    Code::TranslationsOff,
    Code::ProverFault,
];

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let to = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &to);
        } else {
            fs::copy(entry.path(), to).unwrap();
        }
    }
}

#[test]
fn snapshots() {
    // The macro's paths are relative to the crate that trybuild makes.
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let fixtures = target.join("tests/trybuild/oqf-tests/fixtures");
    if fixtures.exists() {
        fs::remove_dir_all(&fixtures).unwrap();
    }
    copy(&checkout().join("fixtures"), &fixtures);
    trybuild::TestCases::new().compile_fail("ui/*/*.rs");
}

#[test]
fn every_code_has_a_snapshot_that_shows_it() {
    let is_shown = |code: &str| {
        let snapshot = checkout().join(format!("tests/ui/findings/{code}.stderr"));
        fs::read_to_string(snapshot).is_ok_and(|text| text.contains(&format!("[{code}]: ")))
    };
    let codes = Code::ALL
        .iter()
        .filter(|code| !WITHOUT_SNAPSHOT.contains(code));
    let missing = codes
        .map(|code| code.as_str())
        .filter(|code| !is_shown(code));
    assert_eq!(Vec::from_iter(missing), [""; 0]);
}

//! Access to the conformance data, which is kept outside the project.
//!
//! Tests that use it are `#[ignore]`d, and run with `--ignored` once `OQF_SHARED` is set.

use std::path::PathBuf;

/// A path inside the folder that `OQF_SHARED` names.
pub fn path(relative: &str) -> PathBuf {
    let root = std::env::var_os("OQF_SHARED").expect("OQF_SHARED names the conformance folder");
    PathBuf::from(root).join(relative)
}

/// The cases of one `.jsonl` file.
pub fn cases(file: &str) -> Vec<serde_json::Value> {
    let text = std::fs::read_to_string(path("conformance").join(file)).expect("a readable file");
    let cases: Vec<_> = text
        .lines()
        .map(|line| serde_json::from_str(line).expect("one JSON case a line"))
        .collect();
    assert!(!cases.is_empty(), "{file} holds no case");
    cases
}

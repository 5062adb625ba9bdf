//! Packs that use the world's records, with answers from a separate implementation.

use std::fs;

use oqf_build::code::{Code, Level};
use oqf_build::pipeline;
use oqf_tests::conformance;

use crate::{found, unproved};

#[test]
#[ignore = "needs OQF_SHARED"]
fn the_outlines_of_the_stories_read() {
    for story in fs::read_dir(conformance::path("conformance/stories")).unwrap() {
        let files = fs::read_dir(story.unwrap().path().join("fixed")).unwrap();
        let mut paths = Vec::from_iter(files.map(|file| file.unwrap().path()));
        paths.retain(|path| path.extension() == Some("oqf".as_ref()));
        let compilation = pipeline::compile(&paths, &unproved()).unwrap();
        assert!(!compilation.has_errors(), "{:?}", found(&compilation));
    }
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn searched_packs_have_no_error_of_structure() {
    let mut wrong = Vec::new();
    for case in conformance::cases("world.jsonl") {
        let files = case["files"].as_object().unwrap().iter();
        let files = Vec::from_iter(files.map(|(name, text)| (&**name, text.as_str().unwrap())));
        let compilation = pipeline::compile_files(&files, &unproved());
        if compilation.count(Level::Error) > 0 && !files.iter().any(|it| it.0.ends_with(".yarn")) {
            wrong.push(format!("{}: {:?}", case["name"], found(&compilation)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn bugs_that_need_no_play_are_found_and_fixes_are_clean() {
    let (mut wrong, mut checked) = (Vec::new(), 0);
    for entry in fs::read_dir(conformance::path("conformance/bugs")).unwrap() {
        let folder = entry.unwrap().path();
        let mut files = fs::read_dir(folder.join("fixed")).unwrap();
        if files.any(|file| {
            file.unwrap()
                .path()
                .extension()
                .is_some_and(|it| it == "yarn" || it == "oqd")
        }) {
            continue;
        }
        checked += 1;
        let case = fs::read_to_string(folder.join("case.json")).unwrap();
        let case: serde_json::Value = serde_json::from_str(&case).unwrap();
        let codes = case["any_of"].as_array().unwrap().iter();
        let codes =
            Vec::from_iter(codes.map(|code| Code::from_name(code.as_str().unwrap()).unwrap()));
        let compile = |side| pipeline::compile(&[folder.join(side)], &unproved()).unwrap();
        let fixed = compile("fixed");
        if !fixed.findings.is_empty() {
            wrong.push(format!("{}/fixed: {:?}", folder.display(), found(&fixed)));
        }
        if folder.join("broken").exists() {
            let broken = compile("broken");
            let is_right = match codes.iter().all(|code| !code.is_proof()) && !codes.is_empty() {
                true => broken.findings.iter().any(|it| codes.contains(&it.code)),
                false => !broken.has_errors(),
            };
            if !is_right {
                wrong.push(format!("{}/broken: {:?}", folder.display(), found(&broken)));
            }
        }
    }
    assert!(wrong.is_empty() && checked > 30, "{}", wrong.join("\n"));
}

//! The outputs that the format's specification gives word for word.

use oqf_tests::{conformance, manual};

use crate::Folder;

/// The first code block after `marker`.
fn block(page: &str, marker: &str) -> String {
    let text = manual::read(&conformance::path(page));
    let (_, rest) = text.split_once(marker).unwrap();
    rest.split("```\n").nth(1).unwrap().to_owned()
}

fn outline(name: &str) -> String {
    block("spec/format.md", &format!("`{name}`\n"))
}

fn validate(name: &str, text: &str, code: i32) -> String {
    let folder = Folder::with(&[(name, text)]);
    folder.oqf(&format!("validate {name}"), code).out
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn validate_prints_the_three_outputs() {
    let cycle = "cycle-without-repeat.oqf";
    let cycle_text = manual::read(&conformance::path("examples/broken").join(cycle));
    let [first, second] =
        ["unreachable-step.oqf", "night-eel.oqf"].map(|name| validate(name, &outline(name), 0));
    assert_eq!(
        [first, second, validate(cycle, &cycle_text, 1)].join("\n"),
        block("spec/validation.md", "## Output")
    );
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn mending_the_cause_clears_the_finding() {
    let eel = outline("night-eel.oqf").replace("step.wait_dark", "step.wait_dark or step.lantern");
    let eel = eel + "lantern  unlock: step.dig_bait\n";
    assert_eq!(validate("eel.oqf", &eel, 0), "0 errors, 0 warnings\n");

    let errand = outline("unreachable-step.oqf");
    let errand = errand.replace("step.greet == \"failed\"", "flag.errand_posted");
    let report = validate("errand.oqf", &errand, 0);
    assert!(report.starts_with("errand.oqf: warning dead-end: "));
    assert!(report.ends_with("\n0 errors, 1 warnings\n"), "{report}");
}

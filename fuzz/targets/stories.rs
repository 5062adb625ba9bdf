//! Ink and Yarn scripts. What they import must be a dialogue that our own reader accepts.
#![no_main]

use std::path::Path;

use oqf_build::read::{self, Spelling};
use oqf_fuzz::story::{ink, yarn};
use oqf_fuzz::{corpus, write};

const NAMES: [&str; 3] = ["knots.ink", "joined.ink", "story.yarn"];

fn seed() {
    corpus::add_by_name("stories", &NAMES, corpus::files());
}

libfuzzer_sys::fuzz_target!(init: seed(), |input: &[u8]| {
    let Some((name, bytes)) = corpus::pick(&NAMES, input) else { return };
    // As `oqf import` hands it over.
    let script = String::from_utf8_lossy(bytes).replace('\r', "\n").replace('\0', "");
    let imported = match name {
        "story.yarn" => yarn::read(&script),
        _ => ink::read(&script, "story", name == "joined.ink"),
    };
    let Ok(imported) = imported else { return };
    let json = write::dialogue(&imported.document, Spelling::Json, "", Spelling::Json).unwrap();
    let (_, findings) = read::file(Path::new("story.json"), &json, 0);
    assert!(findings.is_empty(), "{findings:?} in {json}");
    if let Ok(script) = ink::write(&imported.document) {
        assert!(ink::read(&script, "story", false).is_ok(), "{script}");
    }
    if let Ok(script) = yarn::write(&imported.document) {
        assert!(yarn::read(&script).is_ok(), "{script}");
    }
});

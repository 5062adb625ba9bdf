//! Compact, outline and JSON quests with their infix conditions, and both forms of dialogue.
//! Whatever reads without an error is written in each spelling, and must read back the same.
#![no_main]

use std::path::Path;

use oqf_build::pipeline::{self, Options};
use oqf_build::read::{self, Content, Spelling};
use oqf_fuzz::corpus::{self, File};
use oqf_fuzz::{report, write};

const NAMES: [&str; 3] = ["q.oqf", "q.json", "q.oqd"];
const SPELLINGS: [Spelling; 3] = [Spelling::Compact, Spelling::Outline, Spelling::Json];

/// The file in every spelling that can hold it.
fn respelt(name: &str, text: &str) -> Vec<File> {
    let (content, findings) = read::file(Path::new(name), text, 0);
    let spell = |target| {
        let (name, written) = match &content {
            Content::Quests(it, from) => ("q.oqf", write::quests(it, target, text, *from)),
            Content::Dialogue(it, from) => ("q.oqd", write::dialogue(it, target, text, *from)),
            _ => return None,
        };
        if let Err(refusal) = &written {
            // A writer may refuse a value, but its proofreader should catch only text that
            // looks as if a spreadsheet had quoted it.
            assert!(
                !refusal.what.contains("would not read back")
                    || refusal.what.contains("spreadsheet"),
                "{target:?}: {refusal:?}"
            );
        }
        let name = if target == Spelling::Json {
            "q.json"
        } else {
            name
        };
        Some((name.to_owned(), written.ok()?))
    };
    let targets = SPELLINGS.into_iter().filter(|_| findings.is_empty());
    targets.filter_map(spell).collect()
}

fn seed() {
    for (name, text) in corpus::files() {
        corpus::add_by_name("readers", &NAMES, respelt(&name, &text));
        corpus::add_by_name("readers", &NAMES, [(name, text)]);
    }
}

libfuzzer_sys::fuzz_target!(init: seed(), |input: &[u8]| {
    let Some((name, bytes)) = corpus::pick(&NAMES, input) else { return };
    let options = Options { skip_checks: true, ..Options::default() };
    let compilation = pipeline::compile_files(&[(name, bytes)], &options);
    report::render(&compilation);
    if let ([source], []) = (&compilation.sources.files[..], &compilation.findings[..]) {
        respelt(name, &source.text);
    }
});

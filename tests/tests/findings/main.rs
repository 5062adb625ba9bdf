//! From files to findings: reading, the structural checks, settings, limits and reports.

mod conformance;
mod dialogue;
mod folders;
mod infix;
mod limits;
mod reading;
mod reports;
mod settings;
mod slips;
mod structure;
mod world;
mod world_conformance;

use oqf_build::pipeline::{self, Compilation, Options};

fn unproved() -> Options {
    Options {
        skip_proofs: true,
        ..Options::default()
    }
}

/// Compiles without proofs. In these texts, `¦` stands for a TAB.
fn check(files: &[(&str, &str)]) -> Compilation {
    let files: Vec<_> = files
        .iter()
        .map(|(name, text)| (*name, text.replace('¦', "\t")))
        .collect();
    pipeline::compile_files(&files, &unproved())
}

/// Each finding as its level, its code and the words that it underlines.
fn found(compilation: &Compilation) -> Vec<String> {
    let line = |finding: &oqf_build::finding::Finding| {
        let span = finding.place().expect("a place");
        let words = &compilation.sources[span.file].text[span.start as usize..span.end as usize];
        format!(
            "{} {} {words}",
            finding.level.as_str(),
            finding.code.as_str()
        )
    };
    compilation.findings.iter().map(line).collect()
}

/// The message and the help of the only finding.
#[track_caller]
fn advice(compilation: &Compilation) -> String {
    let [finding] = &compilation.findings[..] else {
        panic!("expected one finding: {:?}", found(compilation));
    };
    format!(
        "{}; {}",
        finding.message,
        finding.help.as_ref().expect("help")
    )
}

#[track_caller]
fn assert_says(compilation: &Compilation, words: &str) {
    let advice = advice(compilation);
    assert!(advice.contains(words), "{advice:?} lacks {words:?}");
}

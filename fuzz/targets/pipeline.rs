//! Whole packs, from their files through checks and proofs to generated code and play.
//!
//! In an input, a line `@@ NAME` starts each file.
#![no_main]

use oqf::table::Table;
use oqf_build::pipeline::{self, Options};
use oqf_build::{Code, emit};
use oqf_fuzz::{corpus, game, report};

fn seed() {
    for pack in corpus::packs() {
        let files = pack
            .iter()
            .map(|(name, text)| format!("\n@@ {name}\n{text}"));
        corpus::add("pipeline", String::from_iter(files).as_bytes());
    }
}

libfuzzer_sys::fuzz_target!(init: seed(), |input: &str| {
    let files = Vec::from_iter(input.split("\n@@ ").filter_map(|file| file.split_once('\n')));
    let strict = input.len().is_multiple_of(2);
    let options = Options { budget: Some(2000), strict, ..Options::default() };
    let compilation = pipeline::compile_files(&files, &options);
    let fault = compilation.findings.iter().find(|it| it.code == Code::ProverFault);
    assert_eq!(fault, None);
    report::render(&compilation);
    emit::items(&compilation);
    if !compilation.has_errors() {
        Table::checked(&compilation.table).expect("the compiler writes whole tables");
        game::play_table(&compilation.table);
    }
});

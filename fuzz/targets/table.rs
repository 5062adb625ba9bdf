//! Tables from outside the build. One that passes the checks must play without a panic or a hang.
#![no_main]

use oqf::table::Table;
use oqf_build::pipeline::{self, Options};
use oqf_fuzz::{corpus, game};

fn seed() {
    let options = Options {
        skip_proofs: true,
        ..Options::default()
    };
    for pack in corpus::packs() {
        let compilation = pipeline::compile_files(&corpus::borrowed(&pack), &options);
        corpus::add("table", &compilation.table);
    }
}

libfuzzer_sys::fuzz_target!(init: seed(), |bytes: &[u8]| {
    // Anyone can put a checksum right, so play does not wait for the fuzzer to.
    if Table::read(bytes).is_some_and(|table| table.broken_part().is_none()) {
        game::play_table(bytes);
    } else {
        assert!(Table::checked(bytes).is_err());
    }
});

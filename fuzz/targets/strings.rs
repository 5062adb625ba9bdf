//! String tables in PO, CSV, XLIFF and JSON, and `oqf.toml`, each beside a quest that uses it.
#![no_main]

use oqf_build::pipeline::{self, Options};
use oqf_fuzz::{corpus, report};

const NAMES: [&str; 5] = [
    "strings.fr.po",
    "strings.fr.csv",
    "strings.fr.xliff",
    "strings.fr.json",
    "oqf.toml",
];
const QUEST: &[u8] = br#"quest fair  title: "@fair.title"
sell  title: "@fair.sell.title"  complete: collect pear 2 and flag.dry  outcome: sold"#;
const ENGLISH: &[u8] = br#"{"fair.title": "Fair", "fair.sell.title": "Sell {target}"}"#;

fn seed() {
    let is_ours = |file: &corpus::File| file.0.starts_with("strings.") || file.0 == "oqf.toml";
    corpus::add_by_name(
        "strings",
        &NAMES,
        corpus::files().into_iter().filter(is_ours),
    );
}

libfuzzer_sys::fuzz_target!(init: seed(), |input: &[u8]| {
    let Some(file) = corpus::pick(&NAMES, input) else { return };
    let files = [("fair.oqf", QUEST), ("strings.en.json", ENGLISH), file];
    let options = Options { skip_proofs: true, skip_table: true, ..Options::default() };
    report::render(&pipeline::compile_files(&files, &options));
});

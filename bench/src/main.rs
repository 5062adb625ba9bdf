//! oqf beside its peers, both measured in one run. `docs/speed.md` gives the method.
//!
//! ```sh
//! cargo run --release --manifest-path bench/Cargo.toml [-- SECTION… CAMPAIGN…]
//! ```
//!
//! The names of campaigns narrow `campaigns`, `tenfold` and `methods`. `OQF_SEED` varies them.

mod autoplay;
#[path = "../../tests/src/campaigns/mod.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod campaigns;
mod packs;
mod report;
mod rows;
mod timing;
mod workshop;

use std::process::ExitCode;

use workshop::Workshop;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Section = fn(&Workshop) -> Result;

const SECTIONS: [(&str, Section); 13] = [
    ("conditions", rows::conditions::run),
    ("inputs", rows::inputs::run),
    ("start", rows::start::run),
    ("size", rows::size::run),
    ("validate", rows::validate::run),
    ("campaigns", rows::proofs::campaigns),
    ("tenfold", rows::proofs::tenfold),
    ("methods", rows::proofs::methods),
    ("calls", rows::calls::run),
    ("commands", rows::commands::run),
    ("edits", rows::builds::edits),
    ("cold", rows::builds::cold),
    ("first-build", rows::builds::first),
];

fn main() -> ExitCode {
    match run(&Vec::from_iter(std::env::args().skip(1))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("oqf-bench: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(words: &[String]) -> Result {
    if cfg!(debug_assertions) {
        return Err("run it with `--release`".into());
    }
    let (names, games) = (SECTIONS.map(|(name, _)| name), packs::GAMES.map(|it| it.name));
    let (picked, wanted): (Vec<_>, Vec<_>) = words.iter().cloned().partition(|it| games.contains(&&**it));
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        let (names, games) = (names.join(", "), games.join(", "));
        return Err(format!("`{unknown}` is neither a section ({names}) nor a campaign ({games})").into());
    }
    let workshop = Workshop::new(picked)?;
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            println!("\n## {name}");
            section(&workshop)?;
        }
    }
    Ok(())
}

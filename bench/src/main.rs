//! oqf beside its peers, both measured in one run. `docs/speed.md` gives the method.
//!
//! ```sh
//! cargo run --release --manifest-path bench/Cargo.toml [-- SECTION…]
//! ```

mod autoplay;
mod packs;
mod report;
mod rows;
mod timing;
mod workshop;

use std::process::ExitCode;

use workshop::Workshop;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Section = fn(&Workshop) -> Result;

const SECTIONS: [(&str, Section); 9] = [
    ("conditions", rows::conditions::run),
    ("inputs", rows::inputs::run),
    ("start", rows::start::run),
    ("size", rows::size::run),
    ("validate", rows::validate::run),
    ("calls", rows::calls::run),
    ("commands", rows::commands::run),
    ("edits", rows::builds::edits),
    ("cold", rows::builds::cold),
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

fn run(wanted: &[String]) -> Result {
    if cfg!(debug_assertions) {
        return Err("run it with `--release`".into());
    }
    let names = SECTIONS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("`{unknown}` is not one of {}", names.join(", ")).into());
    }
    let workshop = Workshop::new()?;
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            println!("\n## {name}");
            section(&workshop)?;
        }
    }
    Ok(())
}

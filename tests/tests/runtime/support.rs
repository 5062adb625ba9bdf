//! Compiling a pack, and playing lines on it.

use oqf::playthrough::Line;
use oqf::{Pack, Runtime, Save};
use oqf_build::pipeline::{Compilation, Options, compile_files};

pub fn compile(files: &[(&str, &str)]) -> Compilation {
    let options = Options {
        skip_proofs: true,
        ..Options::default()
    };
    compile_files(files, &options)
}

pub fn table_of(files: &[(&str, &str)]) -> Vec<u8> {
    let compilation = compile(files);
    assert!(!compilation.has_errors(), "{:#?}", compilation.findings);
    compilation.table
}

pub fn table(source: &str) -> Vec<u8> {
    table_of(&[("quests.oqf", source)])
}

pub fn pack(source: &str) -> &'static Pack {
    Pack::load(table(source)).unwrap()
}

/// Plays lines that are separated by `;`.
pub fn play(game: &mut Runtime, lines: &str) {
    for line in lines.split(';') {
        game.play(&Line::parse(line).unwrap().unwrap()).unwrap();
    }
}

/// Takes the unread events, in their wire form.
pub fn drain(game: &mut Runtime) -> Vec<serde_json::Value> {
    game.events()
        .map(|event| serde_json::from_str(&event.wire().to_string()).unwrap())
        .collect()
}

pub fn through_json(save: &Save) -> Save {
    serde_json::from_str(&serde_json::to_string(save).unwrap()).unwrap()
}

pub fn through_postcard(save: &Save) -> Save {
    postcard::from_bytes(&postcard::to_allocvec(save).unwrap()).unwrap()
}

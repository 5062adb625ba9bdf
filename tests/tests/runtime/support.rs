//! Compiling a pack, and playing lines on it.

use oqf::playthrough::Line;
use oqf::{Event, Pack, QuestId, Runtime, Save, StepId};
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

/// A game at the epoch, after these lines.
pub fn started(source: &str, lines: &str) -> Runtime {
    let mut game = Runtime::at_epoch(pack(source));
    play(&mut game, lines);
    game
}

pub fn quest(game: &Runtime, name: &str) -> QuestId {
    game.pack().find(name).unwrap()
}

/// Finds `quest#step`.
pub fn step(game: &Runtime, name: &str) -> StepId {
    let (owner, name) = name.split_once('#').unwrap();
    game.pack().find_step(quest(game, owner), name).unwrap()
}

/// What the event pays, such as `30 coins`.
pub fn grant(event: Event) -> Option<String> {
    match event {
        Event::Reward {
            reference, amount, ..
        } => Some(format!("{amount} {reference}")),
        _ => None,
    }
}

/// Takes the unread events, and keeps what they pay.
pub fn grants(game: &mut Runtime) -> Vec<String> {
    game.events().filter_map(grant).collect()
}

/// Takes the unread events, in their wire form.
pub fn drain(game: &mut Runtime) -> Vec<serde_json::Value> {
    game.events()
        .map(|event| serde_json::from_str(&event.wire().to_string()).unwrap())
        .collect()
}

pub const FORMATS: [fn(&Save) -> Save; 2] = [through_json, through_postcard];

pub fn through_json(save: &Save) -> Save {
    serde_json::from_str(&serde_json::to_string(save).unwrap()).unwrap()
}

pub fn through_postcard(save: &Save) -> Save {
    postcard::from_bytes(&postcard::to_allocvec(save).unwrap()).unwrap()
}

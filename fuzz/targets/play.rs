//! Playthrough lines, and saves as JSON and in a binary format, on the pack in `pack/`.
#![no_main]

use std::sync::LazyLock;

use oqf::playthrough::Line;
use oqf::{Pack, Runtime, Save};
use oqf_build::pipeline::{self, Options};
use oqf_fuzz::{corpus, game};

const SCRIPT: &str = include_str!("../pack/play.txt");

static PACK: LazyLock<&Pack> = LazyLock::new(|| {
    let options = Options {
        skip_proofs: true,
        ..Options::default()
    };
    let files = corpus::files_in("pack");
    let mut files = corpus::borrowed(&files);
    files.retain(|file| file.0 != "play.txt");
    let compilation = pipeline::compile_files(&files, &options);
    assert!(!compilation.has_errors(), "{:#?}", compilation.findings);
    Pack::load(compilation.table).unwrap()
});

fn seed() {
    corpus::add("play", &[&[0], SCRIPT.as_bytes()].concat());
    let mut game = Runtime::at_epoch(*PACK);
    for line in SCRIPT.lines().filter_map(|line| Line::parse(line).unwrap()) {
        game.play(&line).unwrap();
        let save = game.save();
        corpus::add(
            "play",
            &[vec![1], serde_json::to_vec(&save).unwrap()].concat(),
        );
        corpus::add(
            "play",
            &[vec![2], postcard::to_allocvec(&save).unwrap()].concat(),
        );
        game.events().for_each(drop);
    }
}

fn script(bytes: &[u8]) {
    let mut game = Runtime::at_epoch(*PACK);
    for text in String::from_utf8_lossy(bytes).lines() {
        match Line::parse(text) {
            Ok(Some(line)) => {
                assert_eq!(Line::parse(&line.to_string()), Ok(Some(line.clone())));
                let _ = game.play(&line);
            }
            Ok(None) => {}
            Err(error) => assert!(text.get(error.at).is_some()),
        }
    }
    reload(&game);
    game::look(&mut game);
}

/// A game's own save loads, whatever the game has been through.
fn reload(game: &Runtime) {
    let json = serde_json::to_string(&game.save()).unwrap();
    let save = serde_json::from_str(&json).expect(&json);
    Runtime::at_epoch(*PACK).load(&save).expect(&json);
}

fn load(save: Option<Save>) {
    let (Some(save), mut game) = (save, Runtime::at_epoch(*PACK)) else {
        return;
    };
    let before = game.save();
    if game.load(&save).is_ok() {
        reload(&game);
        game::play(&mut game);
        reload(&game);
    } else {
        assert!(game.save() == before, "a refused save changed the game");
    }
}

libfuzzer_sys::fuzz_target!(init: seed(), |input: &[u8]| {
    match corpus::pick(&[0, 1, 2], input) {
        Some((0, bytes)) => script(bytes),
        Some((1, bytes)) => load(serde_json::from_slice(bytes).ok()),
        Some((_, bytes)) => load(postcard::from_bytes(bytes).ok()),
        None => {}
    }
});

//! The files of save format 1: whole, damaged, and from the future.

use std::time::Duration;

use oqf::{LoadError, Pack, Runtime, Save, StepState};
use serde_json::{Value, json};

use crate::support::{grants, play, quest, step, table_of};

const QUESTS: &str = include_str!("../../../fixtures/saves/quests.oqf");
const DIALOGUE: &str = include_str!("../../../fixtures/saves/keeper.oqd");
const JSON: &str = include_str!("../../../fixtures/saves/format-1.json");
const POSTCARD: &[u8] = include_bytes!("../../../fixtures/saves/format-1.postcard");

fn new_game() -> Runtime {
    let table = table_of(&[("quests.oqf", QUESTS), ("keeper.oqd", DIALOGUE)]);
    Runtime::at_epoch(Pack::load(table).unwrap())
}

#[test]
fn format_1_loads_and_plays_on() {
    let saves: [Save; 2] = [
        serde_json::from_str(JSON).unwrap(),
        postcard::from_bytes(POSTCARD).unwrap(),
    ];
    assert_eq!(saves[0], saves[1]);
    let mut game = new_game();
    assert_eq!(
        game.load(&saves[0]).unwrap().len(),
        2,
        "a step and a quest are gone"
    );
    assert_eq!(game.save(), saves[0]);

    assert_eq!(grants(&mut game), ["1 lamp_lit", "1 bell.rung", "5 coins"]);
    let (lamp, nets) = (quest(&game, "lamp"), quest(&game, "nets"));
    assert_eq!((game.runs(nets), game.streak(nets)), (2, 2));
    assert_eq!(game.param(lamp, "fuel"), "oil".into());
    assert_eq!(
        (game.var_named("tide"), game.flag_named("mood")),
        (0.25.into(), "grim".into())
    );
    let watch = step(&game, "lamp#watch");
    assert_eq!((game.count(watch), game.fail_count(watch)), (1, 1));
    assert_eq!(game.deadline_in(watch), Some(Duration::from_secs(6 * 60)));
    assert_eq!(game.speech().unwrap().choices.len(), 1, "one is spent");

    play(&mut game, "event ship.passed");
    assert_eq!(game.state(watch), StepState::Done);
    assert_eq!(grants(&mut game), ["30 coins"]);
}

#[test]
fn whole_numbers_may_be_written_as_floats() {
    let mut save = serde_json::from_str::<Value>(JSON).unwrap();
    let whole: Save = serde_json::from_value(save.clone()).unwrap();
    for pointer in leaves(&save, String::new()) {
        let leaf = save.pointer_mut(&pointer).unwrap();
        if let Some(number) = leaf.as_f64() {
            *leaf = json!(number);
        }
    }
    assert!(save.to_string().contains("\"version\":1.0"));
    assert_eq!(serde_json::from_value::<Save>(save.clone()).unwrap(), whole);
    for wrong in [1.5, -1.0, 1e10] {
        save["records"][0]["runs"] = json!(wrong);
        assert!(
            serde_json::from_value::<Save>(save.clone()).is_err(),
            "{wrong}"
        );
    }
}

#[test]
fn a_save_that_is_cut_short_is_an_error() {
    for end in 0..POSTCARD.len() {
        assert!(
            postcard::from_bytes::<Save>(&POSTCARD[..end]).is_err(),
            "{end}"
        );
    }
    for end in (0..JSON.trim_end().len()).step_by(97) {
        assert!(serde_json::from_str::<Save>(&JSON[..end]).is_err(), "{end}");
    }
}

#[test]
fn a_newer_save_says_so_in_any_format() {
    let newer = JSON.replacen("\"version\": 1,", "\"version\": 2, \"weather\": [],", 1);
    let error = serde_json::from_str::<Save>(&newer)
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("has format 2") && error.contains("update the game"),
        "{error}"
    );
    assert!(postcard::from_bytes::<Save>(&[&[2], &POSTCARD[1..]].concat()).is_err());
}

/// Loads the save over a game in play. A refusal must leave that game as it was, and what is
/// taken must be playable.
fn load_over(game: &Runtime, save: &Save) -> Result<(), LoadError> {
    let mut loaded = game.clone();
    if let Err(error) = loaded.load(save) {
        assert_eq!(loaded.save(), game.save());
        return Err(error);
    }
    play(
        &mut loaded,
        "wait P1D; accept nets; collect net 2; event ship.passed; wait P9D",
    );
    loaded.next_due();
    loaded.events().for_each(|event| drop(event.wire()));
    loaded.clone().load(&loaded.save()).expect("its own save");
    Ok(())
}

fn game_in_play() -> Runtime {
    let mut game = new_game();
    play(&mut game, "accept nets; collect net");
    game
}

#[test]
fn what_no_play_could_write_is_refused() {
    let (game, whole) = (game_in_play(), serde_json::from_str::<Value>(JSON).unwrap());
    for (pointer, value, complaint) in [
        ("/quests/0/stateVersion", json!(3), "newer state format 3"),
        ("/quests/1/quest", json!("lamp"), "quest lamp appears twice"),
        ("/quests/0/status", json!("offered"), "its status rules out"),
        ("/quests/0/status", json!("closed"), "has no outcome"),
        ("/quests/0/outcome", json!("safe"), "is not closed"),
        ("/quests/0/startedAt", json!(i64::MAX), "out of range"),
        ("/records/0/runs", json!(0), "more outcomes than runs"),
        ("/clock/played", json!(-1), "out of range"),
    ] {
        let mut save = whole.clone();
        *save.pointer_mut(pointer).unwrap() = value;
        let error = load_over(&game, &serde_json::from_value(save).unwrap()).unwrap_err();
        assert!(error.to_string().contains(complaint), "{pointer}: {error}");
    }
}

fn leaves(value: &Value, pointer: String) -> Vec<String> {
    match value {
        Value::Object(map) => map
            .iter()
            .flat_map(|(key, it)| leaves(it, format!("{pointer}/{key}")))
            .collect(),
        // Moves and events are many and alike.
        Value::Array(list) => (0..4)
            .zip(list)
            .flat_map(|(nth, it)| leaves(it, format!("{pointer}/{nth}")))
            .collect(),
        _ => vec![pointer],
    }
}

#[test]
fn no_altered_value_panics() {
    let (game, whole) = (game_in_play(), serde_json::from_str::<Value>(JSON).unwrap());
    let values = json!([
        null,
        0,
        u32::MAX,
        i64::MIN,
        8_640_000_000_000_000_i64,
        "",
        "done",
        true
    ]);
    let mut outcomes = [0, 0];
    for pointer in leaves(&whole, String::new()) {
        for value in values.as_array().unwrap() {
            let mut save = whole.clone();
            *save.pointer_mut(&pointer).unwrap() = value.clone();
            if let Ok(save) = serde_json::from_value(save) {
                outcomes[usize::from(load_over(&game, &save).is_ok())] += 1;
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 10), "{outcomes:?}");
}

#[test]
fn no_altered_byte_panics() {
    let (game, mut rng, mut read) = (game_in_play(), fastrand::Rng::with_seed(1), 0);
    for at in 0..POSTCARD.len() {
        let mut bytes = POSTCARD.to_vec();
        bytes[at] ^= 1 << rng.u8(..8);
        if let Ok(save) = postcard::from_bytes(&bytes) {
            read += 1;
            let _ = load_over(&game, &save);
        }
    }
    assert!(read > 100, "{read}");
}

//! The reference runtime's traces and save.

use oqf::{QuestId, QuestStatus, Runtime};
use oqf_tests::conformance;
use serde_json::{Map, Value, json};

use crate::support::{FORMATS, drain, pack, play};

fn summary(game: &Runtime) -> Value {
    let quests = game.pack().all::<QuestId>().map(|quest| {
        let steps = game.pack().quest(quest).steps.map(|step| {
            let counters = json!([
                game.state(step).as_str(),
                game.count(step),
                game.fail_count(step)
            ]);
            (step.to_string(), counters)
        });
        let closed = game.status(quest) == QuestStatus::Closed;
        let state = json!({
            "status": game.status(quest),
            "outcome": game.last_outcome(quest).filter(|_| closed).map(|it| it.as_str()),
            "instance": game.runs(quest) + u32::from(!closed),
            "steps": Map::from_iter(steps),
        });
        (quest.to_string(), state)
    });
    Map::from_iter(quests).into()
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn traces() {
    for case in conformance::cases("traces.jsonl") {
        let pack = pack(case["source"].as_str().unwrap());
        for through in FORMATS {
            let mut game = Runtime::at_epoch(pack);
            for (nth, entry) in case["play"].as_array().unwrap().iter().enumerate() {
                match entry["line"].as_str().unwrap() {
                    "reload" => {
                        let save = through(&game.save());
                        game = Runtime::new(pack);
                        assert_eq!(game.load(&save), Ok(Vec::new()));
                    }
                    line => play(&mut game, line),
                }
                let events = Value::from(drain(&mut game));
                assert_eq!(
                    events, entry["events"],
                    "{}, line {nth}: {}",
                    case["name"], entry["line"]
                );
            }
            assert_eq!(summary(&game), case["final"], "{}", case["name"]);
        }
    }
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn the_reference_save_plays_on() {
    let read = |path| std::fs::read_to_string(conformance::path(path)).unwrap();
    let mut game = Runtime::new(pack(&read("examples/harbormasters-ledger.oqf")));
    let save = serde_json::from_str(&read("conformance/reference-save.json")).unwrap();
    assert_eq!(game.load(&save), Ok(Vec::new()));
    assert_eq!(game.next_event(), None);
    play(
        &mut game,
        "flag otter_agreed; collect fish.rare 2; talk harbormaster ines_return",
    );
    assert_eq!(
        summary(&game)["harbormasters_ledger"]["outcome"],
        "returned"
    );
}

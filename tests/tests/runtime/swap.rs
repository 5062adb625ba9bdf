//! Another table under a running game.

use oqf::{Event, Pack, PackError, Runtime, StepState, SwapError, Translator};

use crate::support::{grants, play, quest, step, table, table_of};

const ROUND: &str = r#"quest round
reward tip  gives: currency coins 8
load  start step  title: "Load"  complete: collect parcel 3  rewards: tip
ride  unlock: step.load  complete: reach quay  outcome: there
"#;

/// A game whose ids are taken for constants, as those of generated code are.
fn compiled_in(table: Vec<u8>, lines: &str) -> Runtime {
    let mut game = Runtime::new(Box::leak(Box::new(Pack::compiled(table.leak()))));
    play(&mut game, lines);
    game
}

#[test]
fn constants_keep_their_meaning_through_several_swaps() {
    let mut game = compiled_in(table(ROUND), "accept round; collect parcel 2");
    let (round, load) = (quest(&game, "round"), step(&game, "round#load"));
    let parcel = game.pack().find("parcel").unwrap();
    let moved = format!("quest first\na  complete: collect apple 1  outcome: o\n{ROUND}");
    let renamed = moved
        .replace("load  start", "fill  was: load  start")
        .replace("step.load", "step.fill")
        .replace("parcel 3", "parcel 4")
        .replace("Load", "Fill");
    for source in [&moved, ROUND, &renamed] {
        game.swap(table(source)).unwrap();
    }
    game.collect(parcel, 1).unwrap();
    assert_eq!(game.title(load).to_string(), "Fill");
    assert_eq!(
        game.progress(load).map(|it| (it.count, it.target)),
        Some((3, 4))
    );
    game.events().for_each(drop);
    game.collect(parcel, 1).unwrap();
    let (from, to) = (StepState::Active, StepState::Done);
    assert_eq!(
        game.next_event(),
        Some(Event::Step {
            quest: round,
            step: load,
            from,
            to
        })
    );

    game.swap(table(&renamed.replace("coins 8", "coins 9")))
        .unwrap();
    assert_eq!(grants(&mut game), ["8 coins"]);
}

#[test]
fn a_refused_table_leaves_the_old_one_playing() {
    let mut game = compiled_in(table(ROUND), "accept round; collect parcel 2");
    let before = game.save();
    let mut flipped = table(ROUND);
    *flipped.last_mut().unwrap() ^= 1;
    assert!(matches!(
        game.swap(flipped),
        Err(SwapError::Table(PackError::Damaged(_)))
    ));
    for (old, new, reason) in [
        (
            "ride  unlock",
            "walk  unlock",
            "step `ride` of `round` is compiled into the game",
        ),
        (
            "there",
            "arrived",
            "outcome `there` of `round` is compiled into the game",
        ),
        ("reach quay", "var.at_quay", "the variable `at_quay` is new"),
        (
            "currency coins 8",
            "custom hat",
            "the custom reward `hat` is new",
        ),
        (
            "start step",
            "start step  deadline: PT1M",
            "a clock that the game does not supply",
        ),
    ] {
        let refusal = game.swap(table(&ROUND.replace(old, new))).unwrap_err();
        assert!(refusal.to_string().contains(reason), "{refusal}");
    }
    assert_eq!(game.save(), before);
}

#[test]
fn a_translator_follows_a_swap() {
    let source = ROUND.replace("\"Load\"", "\"@load\"");
    let with_words = |french: &str| {
        let french = format!(r#"{{"load": "{french}"}}"#);
        table_of(&[
            ("round.oqf", &source),
            ("strings.en.json", r#"{"load": "Load"}"#),
            ("strings.fr.json", &french),
        ])
    };
    let mut game = compiled_in(with_words("Charger"), "accept round");
    let (load, mut translator) = (step(&game, "round#load"), Translator::new(game.pack()));
    translator
        .set_locale(game.pack().find("fr").unwrap())
        .unwrap();
    game.swap(with_words("Remplir")).unwrap();
    assert_eq!(
        translator.translate(game.title(load)).to_string(),
        "Remplir"
    );
}

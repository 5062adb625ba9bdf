//! Saves with counters and hand-ins, also after a patch.

use oqf::{Change, CounterId, Runtime, Save, StepState, SwapError};

use crate::support::{FORMATS, grants, pack, play, started, step, table};

fn load(source: &str, save: &Save) -> (Runtime, Vec<String>) {
    let mut game = Runtime::at_epoch(pack(source));
    let changes = game.load(save).unwrap();
    (game, changes.iter().map(Change::to_string).collect())
}

const FAVOURS: &str = "quest a\ngo  gives: reputation veil 10  outcome: done
quest b\nreward pay  gives: reputation veil 5  outcome: done\ngo  outcome: done
quest c\ngo  gives: reputation veil 100  outcome: done\n";

#[test]
fn a_new_counter_starts_from_the_recorded_grants_at_their_new_amounts() {
    let save = started(FAVOURS, "accept a; accept b; var reputation.veil 77").save();
    let patched = |record: &str| {
        load(
            &format!("{record}\n{}", FAVOURS.replace("veil 10 ", "veil 20 ")),
            &save,
        )
    };
    for (record, value) in [
        ("counter reputation.veil  start: 1", 26),
        ("counter reputation.veil  max: 22", 22),
    ] {
        let (game, changes) = patched(record);
        assert_eq!(
            changes,
            [format!("counter reputation.veil is new, and holds {value}")]
        );
        assert_eq!(
            load(&format!("{record}\n{FAVOURS}"), &game.save()).1,
            [""; 0]
        );
    }
    let (game, changes) = patched("counter reputation.veil  game: adds");
    assert_eq!(
        (game.var_named("reputation.veil"), changes),
        (77.into(), vec![])
    );
}

#[test]
fn a_counter_survives_renaming_removal_and_new_bounds() {
    let with = |record: &str| format!("{record}\nquest q\ngo  outcome: done");
    let save = started(
        &with("counter trust\ngame event bow  sets: var.trust += 4"),
        "event bow 2",
    )
    .save();
    let (game, changes) = load(&with("counter faith  was: trust  max: 5"), &save);
    assert_eq!(
        changes,
        [
            "counter trust is now faith",
            "counter faith has new bounds, and holds 5"
        ]
    );
    assert!(
        game.unread_events()
            .all(|event| event.wire().to_string().contains("faith"))
    );

    let without = load(&with(""), &save).0.save();
    assert_eq!(
        load(&with("counter trust"), &without).0.var_named("trust"),
        8.into()
    );
}

#[test]
fn gives_takes_and_sets_keep_their_identity_through_a_reorder_and_a_rename() {
    let old = "counter n\nquest q
pay  takes: item a, item b  gives: item c, xp main 5  sets: var.n += 1
end  unlock: step.pay  complete: reach inn  outcome: done";
    let new = "counter n\nquest q
fee  was: pay  takes: item b, item a  gives: xp main 9, item d, item c  sets: var.n += 1
end  unlock: step.fee  complete: reach inn  outcome: done";
    let mut game = started(old, "var item.a 1 item.b 1; accept q; abandon q");
    game.events().for_each(drop);
    for through in FORMATS {
        let (mut game, _) = load(new, &through(&game.save()));
        play(&mut game, "accept q");
        assert_eq!(game.state(step(&game, "q#fee")), StepState::Done);
        assert_eq!(
            (grants(&mut game), game.var_named("n")),
            (vec!["1 d".into()], 1.into())
        );
    }
}

#[test]
fn a_step_waits_for_a_parameter_that_a_patch_makes_it_pay_by() {
    let save = started(
        "quest q\ngo  complete: reach inn  outcome: done",
        "accept q",
    )
    .save();
    let new =
        "quest q\nparam n  type: number\ngo  complete: reach inn  gives: xp main $n  outcome: done";
    let (mut game, _) = load(new, &save);
    play(&mut game, "reach inn");
    assert_eq!(grants(&mut game), [""; 0]);
    play(&mut game, "bind q n 7");
    assert_eq!(grants(&mut game), ["7 main"]);
}

#[test]
fn a_counters_id_survives_a_swap() {
    let mut game = started(&format!("counter reputation.veil\n{FAVOURS}"), "accept a");
    let veil = game.pack().find::<CounterId>("reputation.veil").unwrap();
    let patch = format!(
        "counter aaa\ncounter reputation.mask  was: reputation.veil\n{}",
        FAVOURS.replace("veil", "mask")
    );
    let swapped: Result<_, SwapError> = game.swap(table(&patch));
    assert!(swapped.unwrap().contains(&Change::CounterAdded {
        counter: "aaa".into(),
        value: 0
    }));
    play(&mut game, "accept b");
    assert_eq!(game.counter(veil), 15);
}

#[test]
fn a_counter_that_is_no_whole_number_is_damage() {
    let mut game = started("counter n  start: 3\nquest q\ngo  outcome: done", "flag f");
    let json = serde_json::to_string(&game.save())
        .unwrap()
        .replace("n\":3", "n\":\"three\"");
    let error = game
        .load(&serde_json::from_str(&json).unwrap())
        .unwrap_err();
    assert!(error.to_string().contains("not a whole number"), "{error}");
}

#[test]
fn a_frozen_save_with_counters_loads_and_plays_on() {
    let save: Save =
        serde_json::from_str(include_str!("../../../fixtures/saves/counters.json")).unwrap();
    let bytes = include_bytes!("../../../fixtures/saves/counters.postcard");
    assert_eq!(postcard::from_bytes(bytes), Ok(save.clone()));
    let (mut game, changes) = load(include_str!("../../../fixtures/saves/counters.oqf"), &save);
    assert_eq!((game.save(), changes), (save, vec![]));
    assert_eq!(
        grants(&mut game),
        ["-2 ore", "10 coins", "5 guild", "-1 gem"]
    );

    // The second attempt neither takes, gives nor sets again.
    play(&mut game, "accept ore; talk smith; talk smith; reach hall");
    assert_eq!(game.state(step(&game, "ore#sign")), StepState::Done);
    let names = [
        "item.ore",
        "item.gem",
        "currency.coins",
        "reputation.guild",
        "visits",
    ];
    assert_eq!(
        names.map(|name| game.var_named(name)),
        [3, 1, 13, 5, 1].map(Into::into)
    );
}

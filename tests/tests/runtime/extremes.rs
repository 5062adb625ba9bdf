//! No input panics or hangs.

use std::time::Duration;

use jiff::tz::TimeZone;
use oqf::playthrough::Line;
use oqf::table::Table;
use oqf::{ActorId, Calendar, Error, FlagId, ItemId, Pack, QuestId, Runtime, StepState, VarId};

use crate::arbitrary::Dice;
use crate::support::{compile, pack, play, quest, started, step, table, through_postcard};

const HOARD: &str = "\
quest hoard
gather  start step  complete: collect coin 5 and flag.done and var.mood > 0  outcome: rich
";

fn try_line(game: &mut Runtime, line: &str) -> Result<bool, Error> {
    game.play(&Line::parse(line).unwrap().unwrap())
}

#[test]
fn counters_saturate() {
    let mut game = started(HOARD, "accept hoard; collect coin 99999999999999999999");
    game.collect(game.pack().find("coin").unwrap(), u32::MAX)
        .unwrap();
    let payload = [("item", "coin".into()), ("amount", 1e300.into())];
    game.by_name().send("item.collected", &payload).unwrap();
    assert_eq!(game.count(step(&game, "hoard#gather")), u32::MAX);
}

#[test]
fn a_huge_count_of_inputs_is_quick_or_refused() {
    let source = "quest rats\na  complete: kill rat 4000000000\nb  unlock: step.a  outcome: done";
    let game = started(source, "accept rats; kill rat 4294967295");
    assert_eq!(game.count(step(&game, "rats#a")), 4_000_000_000);

    let source = "quest rats\na  complete: kill rat and flag.x\n\
        b  complete: count.a < var.limit  outcome: done";
    let mut game = started(source, "accept rats");
    assert_eq!(
        try_line(&mut game, "kill rat 4294967295"),
        Err(Error::TooManyInputs)
    );
}

#[test]
fn numbers_that_are_none_change_nothing() {
    let mut game = started(HOARD, "accept hoard");
    let before = game.save();
    let (flag, var): (FlagId, VarId) = (
        game.pack().find("done").unwrap(),
        game.pack().find("mood").unwrap(),
    );
    for number in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let results = [
            game.set_flag(flag, number),
            game.set_vars([(var, 1.into()), (var, number.into())]),
            game.by_name().set_flag("unheard_of", number),
            game.by_name()
                .set_vars([("mood", 1.into()), ("unheard_of", number.into())]),
        ];
        assert_eq!(results, [Err(Error::NotFinite); 4]);
    }
    for amount in [
        f64::NAN.into(),
        f64::INFINITY.into(),
        (-1).into(),
        0.5.into(),
        "2".into(),
    ] {
        let payload = [("item", "coin".into()), ("amount", amount)];
        assert_eq!(
            game.by_name().send("item.collected", &payload),
            Err(Error::BadAmount)
        );
    }
    assert_eq!(game.save(), before);
}

#[test]
fn a_parameter_takes_any_finite_number() {
    let source = "quest cull\nparam n  type: number\na  complete: kill rat $n  outcome: done";
    for (number, target) in [
        (f64::NAN, None),
        (-5.0, Some(0)),
        (2.5, Some(3)),
        (1e300, Some(u32::MAX)),
    ] {
        let mut game = Runtime::new(pack(source));
        let cull = quest(&game, "cull");
        assert_eq!(
            game.bind(cull, &[("n", number.into())]),
            Ok(target.is_some())
        );
        let progress = game
            .accept(cull)
            .unwrap()
            .then(|| game.progress(step(&game, "cull#a")));
        assert_eq!(progress.flatten().map(|it| it.target), target);
    }
}

#[test]
fn unknown_names_are_harmless() {
    let mut game = started(HOARD, "accept hoard");
    let before = game.save();
    play(
        &mut game,
        r#"accept x; abandon x; bind x n 1; force hoard#x done; custom x#y; kill ""; talk é "a#b#c""#,
    );
    for name in [
        "",
        "quest..step..custom",
        "quest.custom",
        "actor.killed",
        "flag.set",
    ] {
        game.by_name().send(name, &[("done", true.into())]).unwrap();
    }
    assert_eq!(game.save(), before);
}

#[test]
fn an_id_of_another_pack_is_refused() {
    let other = Runtime::new(pack(&format!(
        "quest x\na  complete: kill rat  outcome: o\n{HOARD}"
    )));
    let mut game = started(HOARD, "accept hoard");
    let (before, theirs) = (game.save(), other.pack());
    let results = [
        game.abandon(quest(&other, "x")).map(drop),
        game.accept(quest(&other, "hoard")).map(drop),
        game.force(step(&other, "x#a"), StepState::Done).map(drop),
        game.custom(step(&other, "hoard#gather")),
        game.kill(theirs.find::<ActorId>("rat").unwrap()),
        game.collect(theirs.find::<ItemId>("coin").unwrap(), 5),
        game.set_flag(theirs.find("done").unwrap(), true),
        game.set_var(theirs.find("mood").unwrap(), 1),
    ];
    assert_eq!(results, [Err(Error::ForeignId); 8]);
    assert_eq!(game.save(), before);
    assert!(!game.pack().owns(quest(&other, "hoard")));
}

#[test]
#[should_panic = "`x` is an id of another pack"]
fn a_query_never_answers_for_another_pack() {
    let other = Runtime::new(pack("quest x\na  outcome: o"));
    started(HOARD, "accept hoard").status(quest(&other, "x"));
}

#[test]
fn a_loop_is_an_error_each_time() {
    let mut game = Runtime::new(pack(include_str!(
        "../../../fixtures/broken/never-settles.oqf"
    )));
    play(&mut game, "accept quests");
    assert_eq!(
        try_line(&mut game, "interact clock"),
        Err(Error::NeverSettles)
    );
    assert_eq!(
        try_line(&mut game, "kill rat 4000000000"),
        Err(Error::NeverSettles)
    );
}

#[test]
fn a_cascade_of_more_than_a_thousand_passes_finishes() {
    // Each step unlocks the one before it, so a pass moves only one along.
    let steps = (0..1500).map(|nth| format!("s{nth}  unlock: step.s{}\n", nth + 1));
    let source = format!(
        "quest long\nend  unlock: step.s0  outcome: done\n{}s1500  start step",
        String::from_iter(steps)
    );
    let game = started(&source, "accept long");
    assert_eq!(game.runs(quest(&game, "long")), 1);
}

#[test]
fn a_pack_that_uses_time_needs_its_clocks() {
    for cell in [
        "expire: day",
        "repeat  cooldown: PT1H",
        "unlock: time.hour > 5",
    ] {
        let mut game = Runtime::new(pack(&HOARD.replacen('\n', &format!("  {cell}\n"), 1)));
        for line in ["offer hoard", "kill rat", "flag x", "var y 1"] {
            assert_eq!(
                try_line(&mut game, line),
                Err(Error::ClockNotSet),
                "{cell}: {line}"
            );
        }
        // Nor does a save stand in for the clock that it never had.
        game.load(&game.save()).unwrap();
        assert_eq!(try_line(&mut game, "offer hoard"), Err(Error::ClockNotSet));
        game.set_time(0).unwrap();
        assert_eq!(try_line(&mut game, "offer hoard"), Ok(true));
    }
    let mut game = Runtime::new(pack(
        &HOARD.replace("start step", "deadline: PT1M  clock: play"),
    ));
    assert_eq!(game.set_time(0), Err(Error::PlayClockNotSet));
    assert_eq!(game.tick(0, Duration::ZERO), Ok(()));
}

#[test]
fn the_clock_may_jump_anywhere() {
    let times = [
        i64::MIN,
        i64::MAX,
        -1,
        0,
        1 << 48,
        -(1 << 48),
        1_804_975_200_000,
    ];
    let calendars = [
        Calendar::fixed_offset(i32::MAX).rollover_hour(u8::MAX),
        Calendar::fixed_offset(i32::MIN),
        Calendar::zoned(TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").unwrap()),
    ];
    for seed in 0..60 {
        let mut dice = Dice::new(seed);
        let table = compile(&[("random.json", &dice.document().to_string())]).table;
        let mut game = Runtime::with_calendar(Pack::load(table).unwrap(), dice.pick(&calendars));
        for _ in 0..60 {
            let played = dice.pick(&[Duration::ZERO, Duration::ZERO, Duration::MAX]);
            let ticked = game.tick(dice.pick(&times), played);
            if let Err(error) = ticked.and(try_line(&mut game, &dice.line())) {
                assert_eq!(error, Error::NeverSettles, "seed {seed}");
                break;
            }
            assert!(
                game.next_due().at.is_none_or(|due| due > game.now()),
                "seed {seed}"
            );
            for quest in game.pack().all::<QuestId>() {
                let _ = (
                    game.cooldown_left(quest),
                    game.expires_in(quest),
                    game.streak(quest),
                );
                game.live_steps(quest)
                    .for_each(|step| _ = game.deadline_in(step));
            }
        }
        game.load(&through_postcard(&game.save())).unwrap();
    }
}

#[test]
fn a_damaged_table_with_a_world_is_refused_or_plays() {
    let whole = table(include_str!("../../../fixtures/tools/world.oqf"));
    let lines = "var weather \"fog\" item.skull 4; accept crypt; kill ghoul 10; kill lich; talk oren; kill oren; \
        flag curfew; bind tithe goods \"skull\" due 2; accept tithe; reach shrine; reload";
    let (mut rng, mut loaded) = (fastrand::Rng::with_seed(1), 0);
    for at in 0..whole.len() {
        let mut bytes = whole.clone();
        bytes[at] ^= 1 << rng.u8(..3);
        // As though whoever damaged it had put the checksum right.
        if Table::read(&bytes).is_none_or(|table| table.broken_part().is_some()) {
            continue;
        }
        let pack = Box::leak(Box::new(Pack::compiled(bytes.leak())));
        loaded += 1;
        let mut game = Runtime::at_epoch(pack);
        for line in lines.split(';') {
            let _ = try_line(&mut game, line);
            game.events().for_each(|event| drop(event.wire()));
            for step in pack
                .all::<QuestId>()
                .flat_map(|quest| pack.quest(quest).steps)
            {
                let _ = (
                    game.progress(step),
                    game.hand_ins(step).count(),
                    game.var_progress(step).count(),
                );
            }
        }
        pack.awaited();
    }
    assert!(loaded > 100 && loaded < whole.len(), "{loaded}");
}

#[test]
fn quests_without_steps_are_offered_in_pack_order() {
    let quests = ["a", "b", "c", "d", "e"].map(|id| match id {
        "c" => {
            "quest c  unlock: flag.go\nend  start step  complete: kill rat  outcome: won\n".into()
        }
        _ => format!("quest {id}  unlock: flag.go\n"),
    });
    let mut game = started(&quests.concat(), "flag go");
    let offers = game.events().map(|event| event.wire().name);
    let expected = ["a", "b", "c", "d", "e"].map(|id| format!("quest.{id}.offered"));
    assert_eq!(Vec::from_iter(offers), expected);
}

#[test]
fn names_of_any_length_come_back_whole() {
    for length in [1, 254, 255, 256, 70_000] {
        let name = "x".repeat(length);
        let source = format!("quest q\n{name}  start step  complete: kill {name}  outcome: won\n");
        let game = started(&source, &format!("accept q; kill {name}"));
        let end = step(&game, &format!("q#{name}"));
        assert_eq!((end.as_str(), game.state(end)), (&*name, StepState::Done));
    }
}

#[test]
fn a_game_that_lags_behind_its_events_misses_none() {
    let source = "quest q  repeat\nend  start step  complete: kill rat  outcome: won\n";
    let (mut prompt, mut lagging) = (started(source, "wait PT1S"), started(source, "wait PT1S"));
    let (mut all, mut read) = (Vec::new(), Vec::new());
    for _ in 0..200 {
        play(&mut prompt, "accept q; kill rat");
        all.extend(prompt.events());
        play(&mut lagging, "accept q; kill rat");
        read.extend(lagging.events().take(4));
        assert!(
            lagging
                .unread_events()
                .eq(all[read.len()..].iter().cloned())
        );
    }
    read.extend(lagging.events());
    assert_eq!((read.len(), read), (1000, all));
}

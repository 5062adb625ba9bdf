//! The pack is checked against the game that it ships in.

use oqf_tests::consumer::{Consumer, ROUTES, Route, assert_lacks, assert_shows};

fn game(name: &str, quests: &str) -> Consumer {
    let game = Consumer::new(name, Route::Script);
    game.write("quests/a.oqf", quests);
    game
}

fn declare<'a>(game: &'a Consumer, lists: &str) -> &'a Consumer {
    game.script(&format!(
        "oqf_build::Builder::new().path(\"quests\").{lists}.compile();"
    ))
}

#[test]
fn a_misspelt_event_is_offered_the_right_one() {
    let game = game(
        "misspelt",
        "a  start step  complete: event storm.eel_lnaded  outcome: done",
    );
    let report = declare(&game, "events([\"dawn\", \"storm.eel_landed\"])").refusal();
    assert_shows(&report, &["error[unknown-game-name]", "storm.eel_landed"]);
}

#[test]
fn quests_that_wait_for_each_others_flags_are_found_unless_the_game_sets_one() {
    let quest = |own, other| {
        format!(
            "quest {own}\nreward mark  gives: flag {own}_done  outcome: done\n\
             wait  start step  complete: flag.{other}_done  outcome: done\n"
        )
    };
    let game = game("deadlock", &(quest("hen", "egg") + &quest("egg", "hen")));
    assert_eq!(
        game.refusal().matches("error[no-ending-reachable]").count(),
        2
    );
    game.write("quests/oqf.toml", "[game]\nflags = [\"hen_done\"]");
    assert_lacks(&game.cargo("build").passed().stderr, &["warning"]);
}

#[test]
fn a_boss_who_can_die_early_is_a_softlock() {
    let game = game(
        "once",
        "ask  start step  complete: talk king\n\
         slay  unlock: step.ask  complete: kill dragon  outcome: done",
    );
    assert_lacks(&game.cargo("build").passed().stderr, &["softlock"]);
    let log = declare(&game, "once([\"kill dragon\"])")
        .cargo("build")
        .passed()
        .stderr;
    let (_, finding) = log.split_once("warning[softlock]").expect(&log);
    assert_shows(finding, &["kill dragon", "accept a"]);
}

#[test]
fn an_essential_quest_that_a_choice_locks_out_fails_the_build() {
    let game = game(
        "essential",
        "quest envoy\n\
         spare  start step  complete: talk envoy  outcome: spared\n\
         slay  start step  complete: kill envoy  outcome: slain\n\
         quest peace  essential  unlock: outcome.envoy.spared\n\
         sign  start step  complete: interact treaty  outcome: signed",
    );
    assert_shows(&game.refusal(), &["error[missable-quest]", "kill envoy"]);
}

#[test]
fn a_new_variable_stops_the_game_compiling_until_it_is_supplied() {
    let quest = "wait  start step  complete: var.bag.pelt >= 5 and var.time.isNight";
    let game = game("vars", &format!("{quest}  outcome: done"));
    let main = |more| {
        game.main(&format!(
            "let mut game = oqf::Runtime::new(&PACK);
            game.accept(quest::A).unwrap();
            game.set_vars(Vars {{ bag_pelt: 5.0, time_is_night: true, {more} }}).unwrap();
            print!(\"{{}}\", game.state(step::a::WAIT));"
        ))
    };
    assert_eq!(main("").run(), "done");
    game.write(
        "quests/a.oqf",
        format!("{quest} and var.weather == \"rain\"  outcome: done"),
    );
    assert_shows(&game.refusal(), &["missing field `weather`"]);
    assert_eq!(main("weather: \"rain\"").run(), "done");
}

#[test]
fn only_a_ref_that_needs_code_breaks_a_match() {
    let quest = "reward a  gives: custom fireworks  outcome: done\n\
        reward b  gives: event gate.opened  outcome: done\n\
        pick  start step  complete: custom lockpick 3  outcome: done\n";
    let game = game(
        "refs",
        &format!("{quest}reward c  gives: currency coins 5  outcome: done"),
    );
    game.main(
        "let mut game = oqf::Runtime::new(&PACK);
        game.accept(quest::A).unwrap();
        match CustomObjective::of(&PACK.step(step::a::PICK).objective.unwrap()).unwrap() {
            CustomObjective::Lockpick => game.custom(step::a::PICK).unwrap(),
        }
        for event in game.events() {
            match (CustomReward::of(&event), EventReward::of(&event)) {
                (Some(CustomReward::Fireworks), _) => print!(\"bang;\"),
                (None, Some(EventReward::GateOpened)) => print!(\"creak;\"),
                (None, None) => {}
            }
        }",
    );
    assert_eq!(game.run(), "bang;creak;");
    let more = "reward c  gives: custom parade  outcome: done\n\
        duel  start step  complete: custom fencing  outcome: won";
    let report = game
        .write("quests/a.oqf", format!("{quest}{more}"))
        .refusal();
    assert_shows(
        &report,
        &[
            "CustomReward::Parade",
            "CustomObjective::Fencing",
            "not covered",
        ],
    );
}

const CAMPAIGN: &str = "quest oath
reward pay  gives: currency coins 5  outcome: sworn
swear  complete: talk king  outcome: sworn
flee  complete: reach road  outcome: fled failed
never  unlock: time.hour > 23  allow: unreachable-step  outcome: forsworn
quest hunt  unlock: outcome.oath.sworn  expire: P1D
slay  complete: kill wolf 3 and var.moon == \"full \\\"blood\\\"\"  outcome: slain
";

#[test]
fn a_game_can_play_every_proved_ending_if_it_asks() {
    for route in ROUTES {
        let game = Consumer::new("endings", route);
        game.write("quests/a.oqf", CAMPAIGN).main(
            "for ending in endings() {
                let mut game = ending.play();
                let pay = game.events().filter(|e| matches!(e, oqf::Event::Reward { .. }));
                print!(\"{} {} {};\", ending.quest, ending.outcome, pay.count());
            }",
        );
        assert_shows(&game.refusal(), &["cannot find function `endings`"]);
        assert_eq!(
            game.with_playthroughs(route).run(),
            "oath sworn 1;oath fled 0;hunt slain 1;hunt expired 1;"
        );
    }
}

#[test]
fn a_game_that_cannot_do_what_the_pack_needs_is_told_what() {
    let game = game("unable", CAMPAIGN);
    game.with_playthroughs(Route::Script).main(
        "let _ = std::panic::catch_unwind(|| {
            PACK.assert_can_send(|input| !matches!(input, oqf::Awaited::Kill(_)))
        });
        for ending in endings() {
            let mut game = oqf::Runtime::at_epoch(&PACK);
            for line in ending.lines().filter(|line| !line.to_string().starts_with(\"kill\")) {
                game.play(&line).unwrap();
            }
            ending.assert_reached(&game);
        }",
    );
    assert_shows(
        &game.cargo("run").failed().stderr,
        &[
            "the game cannot send:\n    kill wolf\n",
            "ending \"slain\"\naccept oath\n",
            "still waiting: hunt#slay",
        ],
    );
}

//! Hand-ins, counters, kinds and the journal, as a game meets them. `properties` has the rules at large.

use oqf::{
    ActorId, Awaited, CounterId, Error, Event, Progress, QuestStatus, Runtime, StepState, VarId,
};

use crate::support::{grants, pack, play, quest, started, step};

fn held(game: &Runtime, name: &str) -> i64 {
    game.counter(game.pack().find::<CounterId>(name).unwrap())
}

fn progress(count: u32, target: u32) -> Option<Progress> {
    Some(Progress { count, target })
}

const PELTS: &str = "quest coat
give  complete: talk bram  takes: item pelt 5  gives: item coat  outcome: done
quest boots
give  complete: talk bram  takes: item pelt 5  gives: item boots  outcome: done
";

#[test]
fn the_same_goods_are_not_handed_in_twice() {
    let mut game = started(
        PELTS,
        "accept coat; accept boots; talk bram; var item.pelt 7",
    );
    assert_eq!(
        grants(&mut game),
        [""; 0],
        "a talk without the goods is not remembered"
    );
    play(&mut game, "talk bram");
    assert_eq!(grants(&mut game), ["-5 pelt", "1 coat"]);
    let boots = step(&game, "boots#give");
    let wanted = Vec::from_iter(game.hand_ins(boots).map(|it| Some(it.progress)));
    assert_eq!((game.count(boots), wanted), (0, vec![progress(2, 5)]));
    play(&mut game, "var item.pelt 5");
    assert_eq!(game.state(boots), StepState::Active);
    play(&mut game, "talk bram");
    assert_eq!(grants(&mut game), ["-5 pelt", "1 boots"]);
}

#[test]
fn finishing_takes_then_grants_then_gives_then_sets() {
    let source = "quest q
reward last  gives: xp main 4  outcome: done
reward first  gives: item first
go  sets: flag.f  gives: item second  rewards: first  takes: currency gold  outcome: done";
    let mut game = started(source, "var currency.gold 1; accept q");
    let told = game.events().filter_map(|event| match event {
        Event::Reward { reference, .. } => Some(reference),
        Event::FlagChanged { flag, .. } => Some(flag.as_str()),
        _ => None,
    });
    assert_eq!(
        Vec::from_iter(told),
        ["gold", "first", "second", "f", "main"]
    );
}

#[test]
fn a_failed_ending_waits_for_its_takes_and_only_sets() {
    let source =
        "quest q\nlose  takes: item key  gives: item prize  sets: flag.lost  outcome: lost failed";
    let mut game = started(source, "accept q");
    assert_eq!(game.status(quest(&game, "q")), QuestStatus::Open);
    play(&mut game, "var item.key 1");
    assert_eq!(grants(&mut game), [""; 0]);
    assert_eq!(
        (held(&game, "item.key"), game.flag_named("lost")),
        (1, true.into())
    );
}

#[test]
fn abandoning_neither_takes_nor_sets_again() {
    let source = "counter tolls\nquest q
pay  complete: talk troll  takes: currency gold 5  sets: var.tolls += 1
cross  unlock: step.pay  complete: reach bank  outcome: over";
    let mut game = started(
        source,
        "var currency.gold 5; accept q; talk troll; abandon q; accept q; talk troll",
    );
    assert_eq!(game.state(step(&game, "q#pay")), StepState::Done);
    assert_eq!(
        (grants(&mut game), held(&game, "tolls")),
        (vec!["-5 gold".into()], 1)
    );
}

#[test]
fn a_stale_value_cannot_undo_an_unread_reward() {
    let source =
        "counter currency.gold  game: adds, takes\ngame event tax  sets: var.currency.gold -= 3
quest q\ngo  gives: currency gold 30  outcome: done";
    let mut game = started(source, "var currency.gold 10; accept q; event tax");
    let gold = game.pack().find::<VarId>("currency.gold").unwrap();
    game.set_var(gold, 10).unwrap();
    assert_eq!(held(&game, "currency.gold"), 37);

    let mut loaded = Runtime::new(game.pack());
    loaded.load(&game.save()).unwrap();
    loaded.by_name().set_var("currency.gold", 11).unwrap();
    assert_eq!(held(&loaded, "currency.gold"), 38);

    game.events().for_each(drop);
    game.set_vars([(gold, 2.into())]).unwrap();
    assert_eq!(held(&game, "currency.gold"), 2);
}

#[test]
fn the_game_sets_only_its_own_counters_and_only_to_whole_numbers() {
    let mut game = started(
        "counter trust  start: 2\ncounter gold  max: 9  game: adds\nquest q\ngo  outcome: done",
        "var gold 1",
    );
    let both = [("gold", 5.into()), ("trust", 9.into())];
    assert_eq!(game.by_name().set_vars(both), Err(Error::PackCounter));
    for value in [oqf::Value::from(1.5), "many".into(), oqf::Value::Null] {
        assert_eq!(game.by_name().set_var("gold", value), Err(Error::NotWhole));
    }
    assert_eq!((held(&game, "gold"), held(&game, "trust")), (1, 2));
    game.by_name().set_var("gold", 1e300).unwrap();
    assert_eq!(held(&game, "gold"), 9);
}

#[test]
fn a_reward_keeps_its_parameters_after_the_run_is_over() {
    let source =
        "quest job  repeat\nparam n  type: number\nparam what  type: item\nparam cry  type: string
go  complete: talk boss  takes: item $what $n  gives: currency gold $n, event $cry  outcome: done";
    let bind = "bind job n 2 what \"horn\" cry \"hurrah\"; accept job";
    let mut game = started(
        source,
        &format!(
            "{bind}; talk boss; var item.horn 3; talk boss; bind job n 9 what \"x\" cry \"y\""
        ),
    );
    assert!(
        game.unread_events()
            .any(|event| event.wire().name == "hurrah")
    );
    assert_eq!(grants(&mut game), ["-2 horn", "2 gold", "1 hurrah"]);
    assert_eq!(game.var_named("item.horn"), 1.into());
}

#[test]
fn many_inputs_cost_little_once_they_set_nothing_new() {
    let source = "actor rat  is: vermin\ngame kill rat  sets: flag.blooded
quest q\ncull  complete: kill vermin 3000000000  while: flag.blooded  outcome: done";
    let game = started(source, "accept q; kill rat 3000000000");
    assert_eq!(game.count(step(&game, "q#cull")), 2_999_999_999);
}

#[test]
fn the_journal_shows_shares_and_variables() {
    let source = "counter trust  start: 4\nquest q  title: \"Trust {var.trust}, {var.mood}\"
solve  title: \"{count}/{target} clues\"  complete: 2 of (flag.a, flag.b, flag.c)  outcome: done";
    let mut game = started(source, "accept q; flag c");
    let solve = step(&game, "q#solve");
    assert_eq!(game.title(solve).to_string(), "1/2 clues");
    assert_eq!(
        game.title(quest(&game, "q")).to_string(),
        "Trust 4, {var.mood}"
    );
    play(&mut game, "var mood \"grim\"; flag a; flag a false");
    assert_eq!(game.title(quest(&game, "q")).to_string(), "Trust 4, grim");
    assert_eq!(game.progress(solve), progress(2, 2));
}

#[test]
fn what_is_hidden_stays_out_of_the_lists_until_it_is_done() {
    let source = "quest plain  giver: ann\nsecret  hidden  complete: reach cellar  gives: xp main\ngo  complete: reach inn  outcome: done
quest covert  hidden  giver: ann  unlock: true\ngo  complete: reach inn  outcome: done";
    let mut game = started(source, "flag x");
    let (plain, covert, secret) = (
        quest(&game, "plain"),
        quest(&game, "covert"),
        step(&game, "plain#secret"),
    );
    let ann = game.pack().find::<ActorId>("ann").unwrap();
    assert_eq!(Vec::from_iter(game.offers_from(ann)), [plain, covert]);
    assert_eq!(game.offered_quests().count(), 0);
    play(&mut game, "accept plain; accept covert");
    assert_eq!(
        (
            Vec::from_iter(game.open_quests()),
            game.offers_from(ann).count()
        ),
        (vec![plain], 0)
    );
    assert_eq!(
        Vec::from_iter(game.live_steps(plain)),
        [step(&game, "plain#go")]
    );
    assert!(game.is_hidden(secret) && game.route(plain).all(|it| it.step != secret));
    play(&mut game, "reach cellar");
    assert!(!game.is_hidden(secret) && game.route(plain).any(|it| it.step == secret));
}

#[test]
fn a_pack_awaits_members_and_deaths_but_not_its_own_numbers() {
    let source = "counter trust\nactor ghoul  is: undead\nactor oren  mortal
quest q\ngo  complete: kill undead  fail: flag.oren.dead  takes: item skull  sets: var.trust += 1  outcome: done";
    let awaited = Vec::from_iter(pack(source).awaited().iter().map(Awaited::to_string));
    assert_eq!(awaited, ["kill ghoul", "kill oren", "var item.skull"]);
}

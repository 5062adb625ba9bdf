//! What a game's screens read, and the inputs that go beyond the format.

use std::time::Duration;

use oqf::{Event, Progress, QuestStatus, Runtime, StepState};

use crate::support::{drain, grants, pack, play, quest, started, step};

const BOUNTY: &str = r#"
quest bounty  repeat  title: "Wanted: {beast}"  cooldown: day  expire: PT2H
param beast  type: actor
param n  type: number  constraint: 1..9
reward bait  gives: item bait
track  start step  complete: reach lair  location: lair  actors: guide  rewards: bait
slay  unlock: step.track  title: "{count} of {target}"  complete: kill $beast $n
    deadline: PT10M  clock: play  outcome: paid
"#;
const HUNTING: &str = r#"bind bounty beast "wolf" n 3; accept bounty; reach lair; kill wolf"#;

fn minutes(count: u64) -> Option<Duration> {
    Some(Duration::from_secs(60 * count))
}

#[test]
fn a_journal_has_texts_counts_time_markers_and_route() {
    let game = started(BOUNTY, &format!("{HUNTING}; wait PT4M"));
    let (bounty, slay) = (quest(&game, "bounty"), step(&game, "bounty#slay"));
    assert_eq!(Vec::from_iter(game.open_quests()), [bounty]);
    assert_eq!(Vec::from_iter(game.live_steps(bounty)), [slay]);
    assert_eq!(
        format!("{}, {}", game.title(bounty), game.title(slay)),
        "Wanted: wolf, 1 of 3"
    );
    assert_eq!(
        game.progress(slay),
        Some(Progress {
            count: 1,
            target: 3
        })
    );
    assert_eq!(
        (game.deadline_in(slay), game.expires_in(bounty)),
        (minutes(6), minutes(116))
    );
    let track = game.pack().step(step(&game, "bounty#track"));
    assert_eq!(track.location, game.pack().find("lair"));
    assert_eq!(
        Vec::from_iter(track.actors.map(|it| it.as_str())),
        ["guide"]
    );
    let done = game.route(bounty).filter(|it| it.to == StepState::Done);
    assert_eq!(Vec::from_iter(done.map(|it| it.step.as_str())), ["track"]);
}

#[test]
fn the_play_clock_stands_still_while_the_calendar_runs() {
    let mut game = started(BOUNTY, HUNTING);
    let slay = step(&game, "bounty#slay");
    game.set_time(3_600_000).unwrap();
    let due = game.next_due();
    assert_eq!((due.at, due.after_playing), (Some(7_200_000), minutes(10)));
    // Frames of less than a millisecond add up.
    for _ in 0..4 {
        game.tick(3_600_000, Duration::from_micros(250)).unwrap();
    }
    play(&mut game, "wait PT9M59.998S");
    assert_eq!(game.state(slay), StepState::Active);
    play(&mut game, "wait PT0.001S");
    assert_eq!(game.state(slay), StepState::Failed);
}

#[test]
fn an_abandoned_quest_starts_over_and_pays_nothing_twice() {
    let mut game = started(BOUNTY, &format!("{HUNTING}; abandon bounty"));
    assert_eq!(
        Vec::from_iter(game.offered_quests()),
        [quest(&game, "bounty")]
    );
    play(&mut game, "accept bounty; reach lair");
    assert_eq!(game.count(step(&game, "bounty#slay")), 0);
    assert_eq!(grants(&mut game), ["1 bait"]);
}

#[test]
fn a_forced_step_pays_and_shows_in_the_route() {
    let mut game = started(
        BOUNTY,
        r#"bind bounty beast "wolf" n 3; accept bounty; force bounty#track done"#,
    );
    let forced = game.route(quest(&game, "bounty")).filter(|it| it.forced);
    assert_eq!(Vec::from_iter(forced.map(|it| it.to)), [StepState::Done]);
    assert_eq!(grants(&mut game), ["1 bait"]);
}

#[test]
fn an_offer_can_be_declined_or_withdrawn() {
    let source = "quest job  unlock: flag.open  withdraw\ngo  complete: reach inn  outcome: done";
    let mut game = started(source, "flag open; decline job; flag open false; flag open");
    let quest = quest(&game, "job");
    assert_eq!(game.status(quest), QuestStatus::Unseen);
    play(&mut game, "offer job; flag open false");
    let offered = Event::Offered { quest };
    let expected = [offered.clone(), offered, Event::Withdrawn { quest }];
    assert!(game.has_events());
    assert_eq!(Vec::from_iter(game.events()), expected);
    assert!(!game.has_events());
}

#[test]
fn events_by_name_act_as_their_inputs() {
    let pack = pack(
        "quest all\n\
         a  complete: kill rat\nb  complete: collect ore 3\nc  complete: reach inn\n\
         d  complete: talk smith deal#yes\ne  complete: interact door\nf  complete: custom rite\n\
         g  complete: flag.lit\nh  complete: event storm  outcome: done",
    );
    let (mut typed, mut named) = (Runtime::new(pack), Runtime::new(pack));
    play(&mut typed, "accept all");
    play(&mut named, "accept all");
    let deal = [
        ("actor", "smith".into()),
        ("node", "deal".into()),
        ("at", "yes".into()),
    ];
    for (line, name, payload) in [
        ("kill rat", "actor.killed", &[("actor", "rat".into())][..]),
        (
            "collect ore 3",
            "item.collected",
            &[("item", "ore".into()), ("amount", 3.into())],
        ),
        (
            "reach inn",
            "location.entered",
            &[("location", "inn".into())],
        ),
        ("talk smith deal#yes", "dialogue.ended", &deal),
        (
            "interact door",
            "object.interacted",
            &[("object", "door".into())],
        ),
        (
            "custom all#f",
            "quest.all.step.f.custom",
            &[("done", true.into())],
        ),
        (
            "flag lit",
            "flag.set",
            &[("flag", "lit".into()), ("value", true.into())],
        ),
        ("event storm", "storm", &[]),
    ] {
        play(&mut typed, line);
        named.by_name().send(name, payload).unwrap();
        assert!(named.has_events(), "{line}");
        assert_eq!(drain(&mut named), drain(&mut typed), "{line}");
    }
}

#[test]
fn the_route_of_a_quest_that_is_unseen_again_is_saved() {
    let source = "quest job  unlock: flag.open  withdraw\ngo  complete: reach inn  outcome: done";
    let mut game = started(
        source,
        "flag open; accept job; abandon job; flag open false",
    );
    game.load(&game.save()).unwrap();
    assert_eq!(game.route(quest(&game, "job")).count(), 3);
}

#[test]
fn a_copy_plays_on_another_thread_and_leaves_the_game_alone() {
    let game = started(BOUNTY, HUNTING);
    let try_out = || {
        let mut copy = game.clone();
        play(&mut copy, "kill wolf 2");
        copy
    };
    let copy = std::thread::scope(|scope| scope.spawn(try_out).join().unwrap());
    let bounty = quest(&game, "bounty");
    assert_eq!((game.runs(bounty), copy.runs(bounty)), (0, 1));
}

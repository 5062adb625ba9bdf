//! Saves, loaded by a pack that has changed since.

use std::time::Duration;

use oqf::{Change, Event, Pack, QuestStatus, Runtime, Save, StepState};

use crate::support::{FORMATS, grant, grants, pack, play, quest, started, step, table_of};

const HUNT: &str = "\
quest hunt
reward knife  gives: item knife
reward bounty  gives: currency coins 30  outcome: paid
track  start step  complete: reach den  rewards: knife
cull  unlock: step.track  complete: kill wolf 3
report  unlock: step.cull  complete: talk warden  outcome: paid
";
const FEAST: &str = "\
quest feast  unlock: outcome.hunt.paid
cook  start step  complete: collect meat 2  outcome: fed
";
const MIDWAY: &str = "accept hunt; reach den; kill wolf 2";
const REST: &str = "reach den; kill wolf; talk warden";

/// A save of `lines` played on the first release, with its events read.
fn saved_after(lines: &str) -> Save {
    let mut game = started(&format!("{HUNT}{FEAST}"), lines);
    game.events().for_each(drop);
    game.save()
}

/// Loads the save by way of each format, which must all agree.
fn load(pack: &'static Pack, save: &Save) -> (Runtime, Vec<String>) {
    let [(game, changes), (other, other_changes)] = FORMATS.map(|through| {
        let mut game = Runtime::new(pack);
        let changes = game.load(&through(save)).unwrap();
        (game, changes)
    });
    assert_eq!((game.save(), &changes), (other.save(), &other_changes));
    (game, changes.iter().map(Change::to_string).collect())
}

/// The hunt is where `MIDWAY` left it, and its rest pays the bounty and no second knife.
#[track_caller]
fn assert_plays_on(mut game: Runtime, cull: &str) {
    let cull = step(&game, cull);
    assert_eq!((game.state(cull), game.count(cull)), (StepState::Active, 2));
    play(&mut game, REST);
    assert_eq!(grants(&mut game), ["30 coins"]);
    assert_eq!(game.status(quest(&game, "feast")), QuestStatus::Offered);
}

#[test]
fn added_quests_and_steps_join_in() {
    let new_quest =
        "quest aid  unlock: step.hunt#track\nhelp  complete: reach inn  outcome: done\n";
    let hunt = HUNT.replace(
        "cull  unlock",
        "skin  optional  unlock: step.track  complete: collect pelt 1\ncull  unlock",
    );
    let (game, changes) = load(
        pack(&format!("{new_quest}{hunt}{FEAST}")),
        &saved_after(MIDWAY),
    );
    assert_eq!(changes, ["step hunt#skin is new"]);
    assert_eq!(game.state(step(&game, "hunt#skin")), StepState::Active);
    assert_eq!(game.status(quest(&game, "aid")), QuestStatus::Offered);
    assert_plays_on(game, "hunt#cull");
}

#[test]
fn order_and_files_mean_nothing() {
    let mut lines = Vec::from_iter(HUNT.lines());
    lines[1..].reverse();
    let files = [("a/feast.oqf", FEAST), ("z.oqf", &lines.join("\n"))];
    let (game, changes) = load(Pack::load(table_of(&files)).unwrap(), &saved_after(MIDWAY));
    assert!(changes.is_empty(), "{changes:?}");
    assert_plays_on(game, "hunt#cull");
}

fn renamed() -> &'static Pack {
    pack(
        &format!("{HUNT}{FEAST}")
            .replace("hunt", "wolves")
            .replace("cull", "thin")
            .replace("rewards: knife", "rewards: blade")
            .replace("quest wolves", "quest wolves  was: chase, hunt")
            .replace("thin  unlock", "thin  was: cull  unlock")
            .replace("reward knife", "reward blade  was: knife")
            .replace("kill wolf 3", "kill wolf 3  rewards: blade"),
    )
}

#[test]
fn former_ids_carry_progress_route_and_grants() {
    let (game, changes) = load(renamed(), &saved_after(MIDWAY));
    let expected = [
        "quest hunt is now wolves",
        "step wolves#cull is now thin",
        "reward knife of wolves is now blade",
    ];
    assert_eq!(changes, expected);
    let last = game.route(quest(&game, "wolves")).next_back().unwrap();
    assert_eq!(last.step.as_str(), "thin");
    assert_plays_on(game, "wolves#thin");
}

#[test]
fn a_renamed_quest_stays_finished() {
    let (mut game, _) = load(renamed(), &saved_after(&format!("{MIDWAY}; {REST}")));
    let wolves = quest(&game, "wolves");
    assert_eq!(game.last_outcome(wolves).unwrap().as_str(), "paid");
    assert_eq!((game.accept(wolves), game.runs(wolves)), (Ok(false), 1));
}

#[test]
fn what_was_removed_comes_back_as_it_stood() {
    let whole = pack(&format!("{HUNT}{FEAST}"));
    let without_steps = "quest hunt\nreport  complete: talk warden  outcome: paid";
    let without_quest = "quest other\ngo  complete: reach inn  outcome: done";
    for (source, told) in [
        (
            without_steps,
            "step hunt#cull was removed; its progress is kept",
        ),
        (
            without_quest,
            "quest hunt was removed; its progress is kept",
        ),
    ] {
        let (game, changes) = load(pack(source), &saved_after(MIDWAY));
        assert!(changes.iter().any(|it| it == told), "{changes:?}");
        // Twice, since it must outlast any number of saves.
        let (game, _) = load(game.pack(), &game.save());
        assert_plays_on(load(whole, &game.save()).0, "hunt#cull");
    }
}

#[test]
fn removed_steps_are_listed_where_the_format_says() {
    let source = "quest hunt\nreport  complete: talk warden  outcome: paid";
    let (game, _) = load(pack(source), &saved_after(MIDWAY));
    let save = serde_json::to_value(game.save()).unwrap();
    assert_eq!(
        save["quests"][0]["ext"]["x-oqf.orphaned"],
        serde_json::json!({"cull": "active", "track": "done"})
    );
}

#[test]
fn an_autosave_between_a_grant_and_its_reading_pays_once() {
    let source = format!("{HUNT}{FEAST}");
    let later_packs = [
        pack(&source),
        renamed(),
        pack(&source.replace("coins 30", "gems 1")),
        pack("quest other\ngo  complete: reach inn  outcome: done"),
    ];
    let played = started(&source, &format!("{MIDWAY}; {REST}"));
    for read in 0..=played.unread_events().count() {
        for later in later_packs {
            let mut before = played.clone();
            let mut paid = Vec::from_iter(before.events().take(read).filter_map(grant));
            let (mut after, _) = load(later, &load(later, &before.save()).0.save());
            paid.extend(grants(&mut after));
            assert_eq!(paid, ["1 knife", "30 coins"], "after {read} events");
            assert!(grants(&mut load(later, &after.save()).0).is_empty());
        }
    }
}

#[test]
fn an_unread_event_comes_back_under_its_new_id() {
    let save = started(HUNT, MIDWAY).save();
    let (mut game, _) = load(renamed(), &save);
    let quest = quest(&game, "wolves");
    assert_eq!(game.next_event(), Some(Event::Offered { quest }));
}

#[test]
fn a_lower_target_is_met_on_loading() {
    let source = format!("{HUNT}{FEAST}").replace("wolf 3", "wolf 2");
    let (game, _) = load(pack(&source), &saved_after(MIDWAY));
    assert_eq!(game.state(step(&game, "hunt#report")), StepState::Active);
}

#[test]
fn flags_and_variables_wait_for_the_patch_that_reads_them() {
    let save = saved_after("flag met_warden; var rank 3");
    let source = "quest next  unlock: flag.met_warden and var.rank >= 3\ngo  outcome: done";
    let (game, _) = load(pack(source), &save);
    assert_eq!(game.status(quest(&game, "next")), QuestStatus::Offered);
}

#[test]
fn the_first_timer_of_a_game_starts_when_it_first_has_a_clock() {
    let mut old = Runtime::new(pack(HUNT));
    play(&mut old, MIDWAY);
    let timed = HUNT.replace("quest hunt", "quest hunt  expire: PT1H");
    let (mut game, _) = load(pack(&timed), &old.save());
    let hunt = quest(&game, "hunt");
    assert_eq!(game.abandon(hunt), Err(oqf::Error::ClockNotSet));
    game.set_time(1_800_000_000_000).unwrap();
    assert_eq!(game.expires_in(hunt), Some(Duration::from_secs(3600)));
}

#[test]
fn time_away_counts_only_against_a_deadline_that_the_player_knew_of() {
    const WEEK: i64 = 7 * 86_400_000;
    let timed = HUNT.replace("cull  unlock", "cull  deadline: PT10M  unlock");
    let added = format!("{HUNT}flee  unlock: step.track  deadline: PT10M  complete: reach inn");
    for (old, new, name, state) in [
        (HUNT, &timed, "hunt#cull", StepState::Active),
        (HUNT, &added, "hunt#flee", StepState::Active),
        (&timed, &timed, "hunt#cull", StepState::Failed),
    ] {
        let (game, _) = load(pack(new), &started(old, MIDWAY).save());
        // An autosave before the clock is set must not start it either.
        let (mut game, _) = load(game.pack(), &game.save());
        let step = step(&game, name);
        game.set_time(WEEK).unwrap();
        game.set_time(WEEK + 599_999).unwrap();
        assert_eq!(game.state(step), state, "{new}");
        game.set_time(WEEK + 600_000).unwrap();
        assert_eq!(game.state(step), StepState::Failed);
    }
}

#[test]
fn a_new_parameter_is_asked_for() {
    let source = HUNT.replace("wolf 3", "wolf $n") + "param n  type: number";
    let (mut game, changes) = load(pack(&source), &saved_after(MIDWAY));
    assert_eq!(changes, ["quest hunt needs a value for $n"]);
    let cull = step(&game, "hunt#cull");
    assert_eq!(game.state(cull), StepState::Active);
    play(&mut game, "bind hunt n 2");
    assert_eq!(game.state(cull), StepState::Done);
}

#[test]
fn a_state_of_version_1_is_filled_in() {
    let mut save = serde_json::to_value(saved_after(MIDWAY)).unwrap();
    let state = save["quests"][0].as_object_mut().unwrap();
    let kept = [
        "quest",
        "questVersion",
        "status",
        "steps",
        "flags",
        "outcome",
        "rewards",
        "log",
        "ext",
    ];
    state.retain(|key, _| kept.contains(&key.as_str()));
    state.insert("stateVersion".into(), 1.into());
    let bare = serde_json::json!({"quests": [state], "records": []});
    let (game, changes) = load(
        pack(&format!("{HUNT}{FEAST}")),
        &serde_json::from_value(bare).unwrap(),
    );
    assert!(changes.is_empty(), "{changes:?}");
    assert_plays_on(game, "hunt#cull");
}

#[test]
fn an_objective_that_gained_a_parameter_counts_once_that_is_bound() {
    let patched = HUNT.replace("kill wolf 3", "kill $prey 3") + "param prey  type: actor\n" + FEAST;
    let (mut game, changes) = load(pack(&patched), &saved_after(MIDWAY));
    assert_eq!(changes, ["quest hunt needs a value for $prey"]);
    play(&mut game, "kill wolf; bind hunt prey \"wolf\"");
    assert_plays_on(game, "hunt#cull");
}

const OATH: &str = "quest oath
reward mark  gives: flag sworn
swear  complete: talk lord  rewards: mark  outcome: taken
quest war  unlock: outcome.oath.taken and flag.sworn and flag.horn
march  complete: reach field  outcome: won
";

fn renamed_oath() -> String {
    let source = OATH.replace("sworn", "vassal").replace("taken", "given");
    let source = source.replace("outcome: given", "outcome: given  outcome-was: taken");
    format!("flag vassal  was: sworn\n{source}")
}

#[test]
fn outcomes_and_flags_load_through_their_former_ids() {
    let save = started(OATH, "accept oath; talk lord").save();
    let (mut game, changes) = load(pack(&renamed_oath()), &save);
    assert_eq!(
        changes,
        [
            "flag sworn is now vassal",
            "outcome taken of oath is now given"
        ]
    );
    let unread = Vec::from_iter(game.events().map(|event| event.wire().to_string())).concat();
    assert!(unread.contains(r#""flag":"vassal""#) && unread.contains(r#""name":"given""#));
    play(&mut game, "flag horn");
    assert_eq!(game.status(quest(&game, "war")), QuestStatus::Offered);

    play(&mut game, "flag vassal false");
    let (game, changes) = load(game.pack(), &game.save());
    assert_eq!((game.flag_named("vassal"), changes), (false.into(), vec![]));
}

#[test]
fn ids_of_renamed_outcomes_and_flags_survive_a_swap() {
    let mut game = started(OATH, "accept oath; talk lord");
    let flag = game.pack().find::<oqf::FlagId>("sworn").unwrap();
    let outcome = game
        .pack()
        .find_outcome(quest(&game, "oath"), "taken")
        .unwrap();
    game.swap(crate::support::table(&renamed_oath())).unwrap();
    assert_eq!(
        (game.flag(flag), game.reached(outcome)),
        (true.into(), true)
    );
    game.set_flag(flag, "twice").unwrap();
    assert_eq!(game.flag_named("vassal"), "twice".into());
}

//! Each kind of harm that `oqf diff` knows, and the patch beside it that does none.

use oqf_tests::conformance;
use serde_json::{Value, json};

use crate::{Folder, assert_has};

#[track_caller]
fn report(files: &[(&str, &str)], code: i32) -> Value {
    let out = Folder::with(files).oqf("diff old new --json", code).out;
    let report: Value = serde_json::from_str(&out).unwrap();
    assert_eq!(report["unsearched"], json!([]), "{report:#}");
    report
}

/// Each effect on saves that is worse, as its message and then its play.
fn stories(report: &Value) -> Vec<String> {
    let story = |effect: &Value| {
        let lines = effect["playthrough"].as_array().unwrap().iter();
        let parts = [&effect["message"]].into_iter().chain(lines);
        Vec::from_iter(parts.map(|it| it.as_str().unwrap())).join("; ")
    };
    let effects = report["saves"].as_array().unwrap().iter();
    effects
        .filter(|it| it["worse"] == true)
        .map(story)
        .collect()
}

#[track_caller]
fn harms(old: &str, new: &str) -> String {
    let stories = stories(&report(&[("old/q.oqf", old), ("new/q.oqf", new)], 1));
    assert!(!stories.is_empty());
    stories.join("\n")
}

#[track_caller]
fn harmless(old: &str, new: &str) -> Value {
    report(&[("old/q.oqf", old), ("new/q.oqf", new)], 0)
}

const MINE: &str = "quest mine
reward lamp  gives: flag lamp
sign  complete: talk foreman
dig   unlock: step.sign  complete: collect ore 4  rewards: lamp  outcome: paid
";

fn with_an_earlier_lamp(pack: &str) -> String {
    pack.replace("  rewards: lamp", "")
        .replace("talk foreman", "talk foreman  rewards: lamp")
}

#[test]
fn the_cause_may_be_the_last_of_many_quests_that_one_reads() {
    let errands =
        (0..9).map(|at| format!("quest e{at}\ngo  complete: reach inn{at}  outcome: done\n"));
    let gate = String::from_iter((0..9).map(|at| format!("outcome.e{at}.done and ")));
    let old = format!(
        "{}{MINE}quest deep  unlock: {gate}flag.lamp\ngo  complete: reach shaft  outcome: down\n",
        String::from_iter(errands)
    );
    let story = harms(&old, &with_an_earlier_lamp(&old));
    assert_has(&story, "can no longer succeed in quest \"deep\"");
    assert!(story.ends_with("; accept mine; talk foreman"), "{story}");
}

#[test]
fn an_ending_that_something_waits_for_must_stay_in_reach() {
    let cave = "quest cave  unlock: outcome.mine.paid
lit   unlock: flag.lamp  complete: reach lake  outcome: seen
dark  complete: reach mouth  outcome: left
";
    let old = format!("{MINE}{cave}");
    harmless(&old, &with_an_earlier_lamp(&old));
    let old = old
        + "quest tale\ntell  unlock: outcome.cave.seen  complete: talk bard  outcome: true_tale
lie  complete: talk fool  outcome: tall_tale\n";
    let story = harms(&old, &with_an_earlier_lamp(&old));
    assert_has(
        &story,
        "ending `seen` of quest \"cave\", which \"tale\" waits for",
    );
}

#[test]
fn a_timer_is_part_of_a_save() {
    let race = |cell: &str| {
        format!(
            "run  complete: reach gate  {cell}  outcome: won\nlate  unlock: step.run == \"failed\"  outcome: lost failed"
        )
    };
    let story = harms(&race("deadline: PT8M"), &race("deadline: PT3M"));
    assert!(
        story.ends_with("which is a failure; accept q; wait PT3M"),
        "{story}"
    );
    harmless(&race("deadline: PT3M"), &race("deadline: PT8M"));

    let job = |cell: &str| format!("quest job  {cell}\ngo  complete: reach gate  outcome: won");
    assert_has(&harms(&job(""), &job("expire: P2D")), "`expired`");
}

#[test]
fn a_variable_is_part_of_a_save() {
    let heist = |limit: u32| {
        format!(
            "grab  complete: interact safe  fail: var.noise > {limit}  outcome: rich\nflee  unlock: step.grab == \"failed\"  outcome: seen failed"
        )
    };
    assert_has(&harms(&heist(8), &heist(3)), "var noise ");
    harmless(&heist(3), &heist(8));
}

#[test]
fn what_happens_once_may_have_happened_before_a_step_asked_for_it() {
    let old = "game kill wyrm  once\nquest q\nask  complete: talk mage\nend  unlock: step.ask  complete: reach tower  outcome: won\n";
    let new = old.replace("reach tower", "kill wyrm");
    let story = harms(old, &new);
    assert_has(&story, "has happened already");
    assert_has(&story, "; kill wyrm");
}

#[test]
fn a_sequel_must_reach_the_saves_that_have_earned_it() {
    let old = "quest mill\ngrind  complete: interact wheel  outcome: ground\nburn  complete: interact torch  outcome: burnt\n";
    let sequel = |gate: &str| {
        let mill = old.replace("wheel", "wheel  sets: flag.flour");
        format!("{mill}quest bake  unlock: {gate}\nknead  complete: talk baker  outcome: baked\n")
    };
    let story = harms(old, &sequel("flag.flour"));
    assert_has(&story, "can never succeed in the new quest \"bake\"");
    assert!(story.ends_with("; accept mill; interact wheel"), "{story}");
    harmless(old, &sequel("flag.flour or outcome.mill.ground"));
}

#[test]
fn a_quest_that_only_old_saves_are_offered_is_no_fault() {
    let old = "quest mill\ngrind  complete: interact wheel  outcome: ground
quest bake  unlock: outcome.mill.ground and flag.dawn\nknead  complete: talk baker  outcome: baked\n";
    let gated = old
        .replace("wheel", "wheel  sets: flag.flour")
        .replace("unlock: outcome.mill.ground", "unlock: flag.flour");
    harms(old, &gated);
    let rescue = |gate: &str| {
        format!(
            "{gated}quest sack  unlock: {gate}\nget  complete: talk miller  sets: flag.flour  outcome: got\n"
        )
    };
    let report = harmless(old, &rescue("outcome.mill.ground and not flag.flour"));
    assert_eq!(report["saves"][0]["effect"], "offered");

    let useless = rescue("flag.flour and quest.mill == \"unseen\"");
    let report = self::report(&[("old/q.oqf", &gated), ("new/q.oqf", &useless)], 1);
    assert_eq!(
        report["findings"]["gained"][0]["code"],
        "quest-never-offered"
    );
}

#[test]
fn a_reward_that_moves_on_is_paid_twice() {
    let pack = |first: &str, second: &str| {
        format!(
            "meet  complete: talk clerk  {first}\nwork  unlock: step.meet  complete: reach dock  {second}  outcome: done"
        )
    };
    let (early, late) = (
        pack("gives: currency gold 50", ""),
        pack("", "gives: currency gold 50"),
    );
    let story = harms(&early, &late);
    assert_has(&story, "can be paid again");
    assert!(story.ends_with("; accept q; talk clerk"), "{story}");
    harmless(&late, &early);
}

#[test]
fn a_once_choice_that_moves_is_paid_twice() {
    let talk = |lines: &str, mark: &str| {
        format!(
            "OQD1\nC\tbank\t\tfirst\n{lines}O\t\t\t{mark}\t\tpay.loan\tA loan?\nO\t\t\t\t\t\tBye\n"
        )
    };
    let old = talk("N\tfirst\t\t\t\t\t\tYes?\n", "o");
    let moved = talk(
        "N\tfirst\t\t\tsecond\t\t\tWait.\nN\tsecond\t\t\t\t\t\tYes?\n",
        "o",
    );
    for new in [moved, talk("N\tfirst\t\t\t\t\t\tYes?\n", "")] {
        let stories = stories(&report(&[("old/t.oqd", &old), ("new/t.oqd", &new)], 1));
        assert!(
            stories[0].ends_with("`pay.loan` again; converse bank; choose 0"),
            "{stories:?}"
        );
    }
    report(
        &[
            ("old/t.oqd", &old),
            ("new/t.oqd", &old.replace("A loan?", "Money?")),
        ],
        0,
    );
}

#[test]
fn endings_and_flags_are_renamed_through_their_former_ids() {
    let old = format!(
        "{MINE}quest deep  unlock: outcome.mine.paid and flag.lamp and flag.dusk\ngo  complete: reach shaft  outcome: down\n"
    );
    let ending = old.replace("paid", "hired");
    assert_has(&harms(&old, &ending), "since `mine` has ended in `paid`");
    let report = harmless(
        &old,
        &ending.replace("outcome: hired", "outcome: hired  outcome-was: paid"),
    );
    assert_eq!(report["saves"][0]["effect"], "renamed");

    let flag = old
        .replace("flag lamp", "flag light")
        .replace("flag.lamp", "flag.light");
    assert_has(&harms(&old, &flag), "quest \"deep\"");
    let declared = format!("{flag}flag light  was: lamp\n");
    assert_eq!(harmless(&old, &declared)["saves"][0]["effect"], "renamed");
    assert_has(&harms(&declared, &flag), "no longer lists lamp");
}

#[test]
fn ids_cannot_be_swapped() {
    let old = "left  complete: kill rat 3\nright  complete: kill bat 3\nend  unlock: step.left and step.right  outcome: done";
    let new = "right  was: left  complete: kill rat 3\nleft  was: right  complete: kill bat 3\nend  unlock: step.left and step.right  outcome: done";
    let out = Folder::with(&[("old/q.oqf", old), ("new/q.oqf", new)])
        .oqf("diff old new", 1)
        .out;
    assert_has(&out, "+ new/q.oqf: error ");
}

#[test]
fn a_new_counter_starts_from_the_grants_that_a_save_records() {
    let old = "help  complete: talk elder  gives: reputation town 5\nwalk  complete: reach town\nask  unlock: step.help and step.walk  complete: reach hall  outcome: heard\n";
    let gated = |pack: &str| {
        format!(
            "counter reputation.town\n{}",
            pack.replace("step.help", "step.help and var.reputation.town >= 5")
        )
    };
    let report = harmless(old, &gated(old));
    assert_eq!(
        report["changes"].as_array().unwrap().last().unwrap()["counter"],
        "reputation.town"
    );
    let unrecorded = old.replace("gives: reputation town 5", "sets: var.reputation.town += 5");
    assert_has(&harms(old, &gated(&unrecorded)), "`reputation.town` is 0");
}

#[test]
fn a_hand_in_may_ask_for_more_than_a_save_was_given() {
    let pack = |pelts: u32| {
        format!(
            "counter item.pelt\nhunt  complete: kill fox  gives: item pelt {pelts}\nsell  unlock: step.hunt  complete: talk trader  takes: item pelt {pelts}  outcome: sold\n"
        )
    };
    assert!(harms(&pack(2), &pack(3)).ends_with("; accept q; kill fox"));
    harmless(&pack(3), &pack(2));
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn the_patches_that_hurt_players_of_real_games_fail_and_their_fixes_pass() {
    let cases = std::fs::read_dir(conformance::path("conformance/bugs")).unwrap();
    let cases = Vec::from_iter(
        cases
            .map(|it| it.unwrap().path())
            .filter(|it| it.join("old").is_dir()),
    );
    assert!(!cases.is_empty());
    for (case, (version, code)) in cases
        .iter()
        .flat_map(|it| [("broken", 1), ("fixed", 0)].map(|version| (it, version)))
    {
        let run = Folder::with(&[])
            .command(&format!("diff old {version}"))
            .current_dir(case)
            .output()
            .unwrap();
        let out = String::from_utf8(run.stdout).unwrap();
        assert!(
            run.status.code() == Some(code) && !out.contains("unsearched"),
            "{case:?}, {version}:\n{out}"
        );
    }
}

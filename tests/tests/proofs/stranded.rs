//! Saves that a new version of a pack would strand.

use oqf_build::prove::Stranding;

use crate::compile;

fn stranded(old: &str, new: &str, settings: &str) -> Vec<Stranding> {
    let (old, new) = (compile(old, settings), compile(new, settings));
    assert!(
        !old.has_errors() && !new.has_errors(),
        "{:#?}",
        (old.findings, new.findings)
    );
    let strandings = new.stranded_saves(&old);
    assert_eq!(strandings.unsearched, [""; 0]);
    strandings.found
}

/// Each as its message, then its playthrough.
fn stories(old: &str, new: &str) -> Vec<String> {
    let story = |it: Stranding| {
        it.playthrough
            .iter()
            .fold(it.message, |story, line| format!("{story}; {line}"))
    };
    stranded(old, new, "").into_iter().map(story).collect()
}

const VAULT: &str = "quest vault
reward key  gives: flag has_key
meet  complete: talk warden
walk  unlock: step.meet  complete: reach cellar
open  unlock: step.walk  complete: interact door  outcome: opened
";

#[test]
fn a_step_gated_on_a_reward_that_is_already_behind_the_player() {
    let new = VAULT
        .replace("talk warden", "talk warden  rewards: key")
        .replace("unlock: step.walk", "unlock: step.walk and flag.has_key");
    let [story] = &stories(VAULT, &new)[..] else {
        panic!("one quest is stranded")
    };
    assert!(
        story.starts_with("some saves can no longer end quest \"vault\": `open` is left waiting"),
        "{story}"
    );
    assert!(story.ends_with("; accept vault; talk warden"), "{story}");
    assert_eq!(stranded(VAULT, &new, "")[0].unless_game_sets, ["has_key"]);
    assert_eq!(
        stranded(VAULT, &new, "[game]\nflags = []")[0].unless_game_sets,
        [""; 0]
    );
    assert!(stranded(VAULT, &new, "[game]\nflags = [\"has_key\"]").is_empty());
}

#[test]
fn a_step_gated_on_an_errand_that_has_lapsed() {
    let old = "quest q
errand  optional  complete: collect herb  fail: event dusk
main  complete: reach camp  outcome: done
";
    let new = old
        .replace("reach camp", "reach camp and step.errand")
        .replace("  fail: event dusk", "");
    let [story] = &stories(old, &new)[..] else {
        panic!("one quest is stranded")
    };
    assert!(story.ends_with("; accept q; event dusk"), "{story}");
}

#[test]
fn a_quest_gated_on_a_step_that_a_finished_quest_skipped() {
    let old = "quest first
map  optional  complete: collect map
leave  complete: reach gate  outcome: left
quest second  unlock: outcome.first.left
go  complete: reach isle  outcome: there
";
    let new = old
        .replace("leave ", "leave  unlock: step.map")
        .replace("go ", "go  unlock: step.first#map");
    let stories = stories(old, &new);
    assert_eq!(stories.len(), 1, "{stories:#?}");
    assert!(
        stories[0].contains("quest \"second\"")
            && stories[0].ends_with("; accept first; reach gate"),
        "{stories:#?}"
    );
}

#[test]
fn a_sequel_gated_on_a_new_reward_of_a_finished_quest() {
    let old = "quest first\nwin  complete: kill wolf  outcome: won
quest second  unlock: outcome.first.won\nrest  complete: reach inn  outcome: rested
quest third  unlock: outcome.second.rested\ngo  complete: reach isle  outcome: there
";
    let new = old
        .replace("win ", "reward pass  gives: flag pass  outcome: won\nwin ")
        .replace("second.rested", "second.rested and flag.pass");
    let stories = stories(old, &new);
    assert_eq!(stories.len(), 1, "{stories:#?}");
    assert!(
        stories[0].contains("succeed in quest \"third\"")
            && stories[0].ends_with("; accept first; kill wolf"),
        "{stories:#?}"
    );
}

#[test]
fn an_optional_step_that_is_lost_is_named() {
    let old = format!("{VAULT}chest  optional  unlock: step.walk  complete: interact chest\n");
    let new = old
        .replace("talk warden", "talk warden  rewards: key")
        .replace(
            "optional  unlock: step.walk",
            "optional  unlock: step.walk and flag.has_key",
        );
    assert_eq!(stranded(&old, &new, "")[0].step.as_deref(), Some("chest"));
}

#[test]
fn changes_that_every_save_can_live_with_strand_none() {
    for new in [
        VAULT.to_owned(),
        VAULT.replace("reach cellar", "collect torch 3"),
        VAULT.replace("open  unlock: step.walk", "knock  unlock: step.meet  complete: interact bell\nopen  unlock: step.walk and step.knock"),
        VAULT.replace("walk", "descend").replace("reach cellar", "reach cellar  was: walk"),
        VAULT.replace("unlock: step.walk", "unlock: step.walk and flag.night"),
    ] {
        assert_eq!(stories(VAULT, &new), [""; 0], "{new}");
    }
}

#[test]
fn a_save_that_was_already_stuck_is_not_the_fault_of_the_change() {
    let old = VAULT.replace("reach cellar", "reach cellar  fail: event flood");
    assert_eq!(
        stories(&old, &old.replace("interact door", "interact hatch")),
        [""; 0]
    );
}

#[test]
fn a_renamed_flag_strands_the_saves_that_had_earned_it() {
    let old = "quest mill\nreward pass  gives: flag has_pass  outcome: helped
help  complete: talk miller  outcome: helped\nrob  complete: interact till  outcome: robbed failed
quest ferry\ncross  unlock: flag.has_pass  complete: reach isle  outcome: crossed
";
    let stories = stories(old, &old.replace("has_pass", "ferry_pass"));
    assert_eq!(stories.len(), 1, "{stories:#?}");
    assert!(stories[0].contains("talk miller"), "{stories:#?}");
}

#[test]
fn a_new_parameter_is_named_as_the_cause() {
    let new = VAULT.replace("interact door", "interact $door") + "param door  type: item";
    let stories = stories(VAULT, &new);
    assert!(stories[0].contains("the game calls `bind`"), "{stories:#?}");
}

/// Enough for a few steps on their own, and not for the saves of several quests together.
const SMALL_BUDGET: &str = "budget = 4000\n[levels]\nproof-incomplete = \"allow\"";

/// Quests that each follow the winning of the one before.
fn campaign(quests: usize) -> String {
    let quest = |at: usize| {
        let unlock = at
            .checked_sub(1)
            .map(|it| format!("unlock: outcome.q{it}.won"));
        format!(
            "quest q{at}  {}
meet  complete: talk host{at}
hunt  unlock: step.meet  complete: kill wolf{at} 3
win  unlock: step.hunt  complete: reach camp{at}  outcome: won
lose  complete: event flood{at}  outcome: lost failed
",
            unlock.unwrap_or_default()
        )
    };
    (0..quests).map(quest).collect()
}

/// The campaign, with the saves that are past one quest's first step stuck there.
fn with_a_gate(campaign: &str, at: usize) -> String {
    let grant = format!("talk host{at}  rewards: key\nreward key  gives: flag key\n");
    campaign
        .replace(&format!("talk host{at}\n"), &grant)
        .replace(&format!("camp{at} "), &format!("camp{at} and flag.key "))
}

#[test]
fn a_step_of_a_quest_that_was_already_out_of_reach_is_not_lost() {
    // The deadline keeps this from being settled without trying the saves.
    let old = campaign(2).replace("wolf1 3", "wolf1 3  deadline: PT1H");
    assert_eq!(stories(&old, &old.replace("wolf1 3", "wolf1 4")), [""; 0]);
}

#[test]
fn names_swapped_one_for_one_need_no_search() {
    let old = campaign(20).replace(" 3\n", " 3  deadline: PT1H\n");
    let new = old
        .replace("reach camp", "reach fort")
        .replace("wolf", "bear");
    assert!(stranded(&old, &new, SMALL_BUDGET).is_empty());
}

#[test]
fn quests_that_keep_their_endings_are_not_searched_together() {
    let old = campaign(20);
    for new in [
        old.replace(" 3\n", " 5\n"),
        old.replace(" 3\n", " 2\n"),
        old.replace(
            "win  unlock: step.hunt",
            "skin  unlock: step.hunt  complete: collect pelt\nwin  unlock: step.skin",
        ),
    ] {
        assert!(stranded(&old, &new, SMALL_BUDGET).is_empty(), "{new}");
    }
}

#[test]
fn a_long_quest_that_goes_straight_needs_no_search() {
    let step = |at| format!("s{at}  unlock: step.s{}  complete: reach p{at}\n", at - 1);
    let steps: String = (1..200).map(step).collect();
    let old = format!(
        "quest q\ns0  complete: talk a\n{steps}last  unlock: step.s199  complete: talk z  outcome: won\n"
    );
    let new = old.replace(
        "s9  unlock: step.s8",
        "more  unlock: step.s8  complete: talk b\ns9  unlock: step.more",
    );
    assert!(stranded(&old, &new, SMALL_BUDGET).is_empty());
}

#[test]
fn quests_that_come_to_spoil_each_other_strand_the_saves_with_both_open() {
    let old =
        "quest a\nwin  complete: reach east  outcome: won\nlose  complete: reach pit  outcome: lost
quest b\nwin  complete: reach west  outcome: won\nlose  complete: reach bog  outcome: lost
quest c  unlock: outcome.a.won and outcome.b.won\nwin  complete: talk king  outcome: won
";
    let stories = stories(old, &old.replace("pit", "west").replace("bog", "east"));
    let [story] = &stories[..] else {
        panic!("{stories:#?}")
    };
    assert!(story.contains("succeed in quest \"c\""), "{story}");
    assert!(
        story.contains("accept a") && story.contains("accept b"),
        "{story}"
    );
}

#[test]
fn a_count_that_is_under_way_may_meet_a_lower_target() {
    let old = "quest a\nwin  complete: reach camp  outcome: won\nlose  complete: kill deer 3  outcome: lost
quest b  unlock: outcome.a.won\nwin  complete: kill deer  outcome: won
";
    let stories = stories(old, &old.replace("deer 3", "deer"));
    let [story] = &stories[..] else {
        panic!("{stories:#?}")
    };
    assert!(
        story.contains("succeed in quest \"b\"") && story.ends_with("; accept a; kill deer"),
        "{story}"
    );
}

#[test]
fn a_stranding_deep_in_a_large_pack_is_played_from_a_new_game() {
    let other = |at| format!("quest other{at}\ngo  complete: reach inn{at}  outcome: done\n");
    let old = (0..40).map(other).collect::<String>() + &campaign(30);
    let found = stranded(&old, &with_a_gate(&old, 28), "");
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| &*it.quest)),
        ["q28", "q29"]
    );
    let lines = Vec::from_iter(found[0].playthrough.iter().map(ToString::to_string));
    let accepted = lines.iter().filter(|it| it.starts_with("accept")).cloned();
    assert!(
        accepted.eq((0..=28).map(|at| format!("accept q{at}"))),
        "{lines:#?}"
    );
    assert_eq!(lines.last().unwrap(), "talk host28");
}

#[test]
fn a_stranding_among_many_harmless_changes_is_found() {
    let old = campaign(40);
    let new = with_a_gate(&old, 2).replace("wolf", "bear");
    let found = stranded(&old, &new, "");
    let quests = Vec::from_iter(found.iter().map(|it| &*it.quest));
    assert_eq!(quests, ["q2", "q3", "q4", "q5", "q6", "q7"]);
}

#[test]
fn a_failure_that_nothing_waits_for_need_not_stay_in_reach() {
    let old = campaign(20)
        .replace("reach camp", "collect rope")
        .replace("  outcome: won", " 3  outcome: won");
    let new = old.replace(" 3  outcome: won", " 2  outcome: won");
    assert!(stranded(&old, &new, SMALL_BUDGET).is_empty());
}

#[test]
fn a_lowered_count_that_a_save_has_already_met() {
    let poached = "quest hunt
report  complete: talk warden  outcome: paid
poach  complete: kill deer 5  outcome: banned failed";
    let spotted = "quest hunt\nreport  complete: talk warden  fail: kill deer 5  outcome: paid";
    for old in [poached, spotted] {
        let [story] = &stories(old, &old.replace("deer 5", "deer 2"))[..] else {
            panic!("one quest is stranded")
        };
        assert!(story.ends_with("; accept hunt; kill deer 2"), "{story}");
    }
}

#[test]
fn a_new_ending_of_a_quest_that_repeats_was_not_reached_by_earlier_runs() {
    let old = "quest q  repeat\ngo  complete: kill rat  fail: reach pit  outcome: one\n";
    let [story] = &stories(old, &old.replace("one", "two"))[..] else {
        panic!("one ending is missed")
    };
    assert!(
        story.contains("never reach the new ending `two`"),
        "{story}"
    );
}

#[test]
fn a_new_side_step_may_wait_for_what_a_save_has_used_up() {
    let old = "quest q\nask  complete: talk mage\nend  unlock: step.ask  complete: reach tower  outcome: won\n";
    let new = format!("{old}trophy  optional  unlock: step.ask  complete: kill wyrm\n");
    let found = stranded(old, &new, "[game]\nonce = [\"kill wyrm\"]");
    assert_eq!(found[0].step.as_deref(), Some("trophy"));
}

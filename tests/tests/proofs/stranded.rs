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

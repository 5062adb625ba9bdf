use serde_json::{Value, json};

use crate::{Folder, LAMP, assert_has};

#[track_caller]
fn diff(old: &str, new: &str, flags: &str, code: i32) -> String {
    let folder = Folder::with(&[("old/q.oqf", old), ("new/q.oqf", new)]);
    folder.oqf(&format!("diff old new{flags}"), code).out
}

#[test]
fn spelling_and_file_layout_are_no_change() {
    let (first, second) = (
        "quest a\ns  complete: kill rat 1  actors: bob  outcome: x\n",
        "quest b\nt  outcome: y\n",
    );
    let folder = Folder::with(&[
        ("old/all.oqf", &format!("{first}{second}")),
        (
            "new/z.oqf",
            &first.replace("kill rat 1", "KILL rat # one\n"),
        ),
        ("b.oqf", second),
    ]);
    folder.oqf("convert b.oqf --to json --out new/b.json", 0);
    assert_eq!(
        folder.oqf("diff old new", 0).out,
        "0 changes; nothing got worse\n"
    );
}

#[test]
fn harmless_changes_are_listed_and_pass() {
    let new = (LAMP
        .replace("coins 30", "coins 40")
        .replace("Maren\"", "Mara\""))
    .replace("collect oil 2", "collect oil 3")
        + "flee  unlock: step.light_lamp  complete: reach road  outcome: fled\n";
    let expected = "\
Changes
  ~ quest lamp_duty, reward wages: gives
      - currency coins 30
      + currency coins 40
  ~ quest lamp_duty, step light_lamp: complete
      - collect oil 2
      + collect oil 3
  + quest lamp_duty, step flee
      title: flee
      unlock: step.light_lamp
      complete: reach road
      outcome: fled
  ~ actor keeper: name
      - Keeper Maren
      + Keeper Mara

Endings
  + quest lamp_duty, ending fled is new

4 changes; nothing got worse
";
    assert_eq!(diff(LAMP, &new, "", 0), expected);
}

#[test]
fn a_rename_needs_its_was() {
    let renamed = LAMP.replace("keep_watch", "stand_watch");
    let out = diff(LAMP, &renamed, "", 1);
    assert_has(&out, "! quest lamp_duty, step keep_watch is gone");
    assert_has(
        &out,
        "if it is now stand_watch, give that `was: keep_watch`",
    );

    let declared = renamed.replace("stand_watch", "stand_watch  was: keep_watch");
    assert_has(
        &diff(LAMP, &declared, "", 0),
        "step stand_watch: renamed from keep_watch",
    );
    assert_has(
        &diff(&declared, &renamed, "", 1),
        "no longer lists keep_watch",
    );
}

#[test]
fn findings_and_endings_follow_a_rename() {
    let old = "quest p\nidle\nlast  complete: kill rat  outcome: won";
    let new = "quest q  was: p\nwait  was: idle\nlast  complete: kill rat  outcome: won";
    let out = diff(old, new, "", 0);
    assert!(
        !out.contains("Findings") && !out.contains("Endings"),
        "{out}"
    );
}

#[test]
fn a_gained_finding_fails_and_a_lost_one_passes() {
    let new = LAMP.replace("    allow: dead-end\n", "");
    assert_has(&diff(LAMP, &new, "", 1), "+ new/q.oqf: warning dead-end");
    assert_has(&diff(&new, LAMP, "", 0), "- old/q.oqf: warning dead-end");
    let out = diff(LAMP, &new, " --format github", 1);
    assert_has(
        &out,
        "\n::warning file=new/q.oqf,line=16,col=1,endColumn=10,title=dead-end::",
    );
}

#[test]
fn json_names_each_change_and_its_place() {
    let new = LAMP.replace("outcome: wrecked", "outcome: sunk");
    let report: Value = serde_json::from_str(&diff(LAMP, &new, " --json", 1)).unwrap();
    let change = json!({
        "change": "changed", "of": "step", "quest": "lamp_duty", "step": "doze_off",
        "field": "outcome", "old": "wrecked failed", "new": "sunk failed",
        "file": "new/q.oqf", "line": 29,
    });
    assert_eq!(report["changes"], json!([change]));
    assert_eq!(report["endings"]["lost"][0]["outcome"], "wrecked");
    assert_eq!(report["endings"]["gained"][0]["outcome"], "sunk");
    assert_eq!(report["worse"], true);
}

#[test]
fn the_order_of_steps_is_a_change() {
    let [a, b] = [
        "a  complete: kill x  outcome: a\n",
        "b  complete: kill y  outcome: b\n",
    ];
    let out = diff(&format!("{a}{b}"), &format!("{b}{a}"), "", 0);
    assert_has(
        &out,
        "~ quest q: order of steps\n      - a, b\n      + b, a\n",
    );
}

#[test]
fn what_could_not_be_read_is_not_called_removed() {
    let broken = LAMP.replace("keep_watch", "keep:watch");
    let out = diff(LAMP, &broken, "", 1);
    assert_has(&out, "parse-error");
    assert!(
        !out.contains("Changes") && !out.contains("Endings"),
        "{out}"
    );
    diff(&broken, LAMP, "", 0);
    diff(&broken, &broken, "", 1);
}

#[test]
fn two_headless_outlines_are_one_quest() {
    let folder = Folder::with(&[
        ("old.oqf", "a  outcome: x"),
        ("new.oqf", "a  title: \"A\"  outcome: x"),
    ]);
    assert_has(
        &folder.oqf("diff old.oqf new.oqf", 0).out,
        "~ quest new, step a: title",
    );
}

#[test]
fn a_once_choice_can_be_moved_or_reworded_but_its_node_keeps_its_id() {
    let old = "OQD1\nC\thi\t\tn\nN\tn\t\t\t\t\t\tHello\nO\t\t\to\t\t\tA gift?\nO\t\t\t\t\t\tBye\n";
    let new = old.replace("Hello\n", "Hello\nO\t\t\t\t\t\tNews?\n");
    let reworded = old.replace("A gift?", "A present?");
    let folder = Folder::with(&[
        ("old.oqd", old),
        ("new.oqd", &new),
        ("reworded.oqd", &reworded),
        ("renamed.oqd", &old.replace("\tn", "\tm")),
    ]);
    let out = folder.oqf("diff old.oqd new.oqd", 0).out;
    assert_has(
        &out,
        "+ conversation hi, node n, choice 0\n      text: News?",
    );
    let out = folder.oqf("diff old.oqd renamed.oqd", 1).out;
    assert_has(&out, "! conversation hi, node n seems to be m now");
    assert_has(
        &folder.oqf("diff old.oqd reworded.oqd", 0).out,
        "choice 0: text\n      - A gift?",
    );
}

#[test]
fn colour_obeys_the_environment_and_text_cannot_add_any() {
    let folder = Folder::with(&[
        ("a/q.oqf", "a  outcome: x"),
        ("b/q.oqf", "a  title: \"\\u{1b}[2J\"  outcome: x"),
    ]);
    let has_escape = |variables: &[(&str, &str)]| {
        let mut command = folder.command("diff a b");
        let output = command
            .env_remove("NO_COLOR")
            .envs(variables.iter().copied())
            .output();
        output.unwrap().stdout.contains(&0x1b)
    };
    assert!(has_escape(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_escape(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
    assert!(!has_escape(&[]));
}

#[test]
fn a_text_in_a_string_table_is_compared_whatever_its_format() {
    let quest = "a  title: \"@go\"  journal: \"@why\"  outcome: x";
    let folder = Folder::with(&[
        ("old/q.oqf", quest),
        ("old/strings.en.json", r#"{"go": "Go", "why": "Because"}"#),
        ("new/q.oqf", quest),
        ("new/strings.en.csv", "key,text\ngo,Run\nwhy,Because\n"),
    ]);
    assert_eq!(
        folder.oqf("diff old new", 0).out,
        "Changes\n  ~ key go: en\n      - Go\n      + Run\n\n1 change; nothing got worse\n"
    );
}

const ERRAND: &str = "ask  complete: talk smith
fetch  unlock: step.ask  complete: collect ore  outcome: fetched
leave  unlock: step.ask  complete: reach road  outcome: left
";

fn with_fetch_unreachable() -> String {
    ERRAND.replacen("step.ask", "step.ask == \"failed\"", 1)
}

#[test]
fn a_condition_can_cost_an_ending_and_give_it_back() {
    let broken = with_fetch_unreachable();
    let out = diff(ERRAND, &broken, "", 1);
    assert_has(&out, "+ new/q.oqf: warning unreachable-step");
    assert_has(&out, "- quest q, ending fetched can no longer be reached");
    let out = diff(&broken, ERRAND, "", 0);
    assert_has(&out, "- old/q.oqf: warning unreachable-step");
    assert_has(&out, "+ quest q, ending fetched can now be reached");
}

#[test]
fn a_quest_that_cannot_be_proved_is_not_called_mended() {
    let old = with_fetch_unreachable();
    let out = diff(&old, &format!("{old}idle  unlock: step.nope"), "", 1);
    assert_has(&out, "unknown-step-ref");
    assert!(
        !out.contains("unreachable-step") && !out.contains("Endings"),
        "{out}"
    );
}

const VAULT: &str = "quest vault
reward pass  gives: flag has_pass
ask   complete: talk warden  fail: step.jump  rewards: pass
jump  complete: reach cellar
open  unlock: step.jump  complete: interact chest  outcome: looted  allow: remembered-objective
";

/// New games are safe, since asking can no longer fail.
fn vault_gated_on(gate: &str) -> String {
    let safe = VAULT.replace("  fail: step.jump", "");
    safe.replace("chest", &format!("chest and {gate}"))
}

#[test]
fn a_gate_that_players_have_passed_by_strands_their_saves() {
    let new = vault_gated_on("step.ask");
    let report: Value = serde_json::from_str(&diff(VAULT, &new, " --json", 1)).unwrap();
    assert_eq!(report["findings"]["gained"], json!([]));
    assert_eq!(report["endings"]["lost"], json!([]));
    assert_eq!(report["unsearched"], json!([]));
    let [save] = &report["saves"].as_array().unwrap()[..] else {
        panic!("{report:#}");
    };
    assert_eq!(save["effect"], "stranded");
    assert_eq!(save["quest"], "vault");
    assert_eq!(save["file"], "new/q.oqf");
    assert_eq!(save["playthrough"], json!(["accept vault", "reach cellar"]));

    let out = diff(VAULT, &new, " --format github", 1);
    assert_has(&out, "\n::error file=new/q.oqf,line=5,");
    assert_has(&out, "%0Aaccept vault%0Areach cellar%0A");
    assert_has(&out, "worse: 1 risk to saves");
}

#[test]
fn a_gate_that_players_can_still_open_strands_nobody() {
    let new = vault_gated_on("(step.ask or step.bribe)") + "bribe  complete: collect coin";
    diff(VAULT, &new, "", 0);
}

#[test]
fn a_flag_strands_saves_unless_the_game_sets_it() {
    let new = vault_gated_on("flag.has_pass");
    assert_has(
        &diff(VAULT, &new, "", 1),
        "if the game itself sets has_pass",
    );
    let folder = Folder::with(&[
        ("old/q.oqf", VAULT),
        ("new/q.oqf", &new),
        ("new/oqf.toml", "[game]\nflags = [\"has_pass\"]"),
    ]);
    folder.oqf("diff old new", 0);
}

#[test]
fn saves_that_were_not_searched_are_not_called_safe() {
    let settings = "budget = 1\n[levels]\nproof-incomplete = \"allow\"";
    let folder = Folder::with(&[
        ("old/q.oqf", VAULT),
        ("old/oqf.toml", settings),
        ("new/q.oqf", &vault_gated_on("step.ask")),
        ("new/oqf.toml", settings),
    ]);
    let out = folder.oqf("diff old new", 0).out;
    assert_has(&out, "note: some saves of vault were not searched");
    assert!(
        out.ends_with("; no harm found, but 1 unsearched\n"),
        "{out}"
    );
    let out = folder.oqf("diff old new --strict --json", 1).out;
    let report: Value = serde_json::from_str(&out).unwrap();
    assert_eq!(report["unsearched"], json!(["vault"]));
    assert_eq!(report["findings"]["gained"], json!([]));
}

#[test]
fn a_games_first_quest_is_compared_with_nothing() {
    let folder = Folder::with(&[("old/README.md", ""), ("new/q.oqf", VAULT)]);
    assert_has(&folder.oqf("diff old new", 0).out, "+ quest vault");
}

#[test]
fn a_renamed_ending_is_a_risk_to_saves() {
    let old = "go  complete: reach inn  outcome: safe\n";
    let new = old.replace("safe", "home");
    let folder = Folder::with(&[("old/q.oqf", old), ("new/q.oqf", &new)]);
    let run = folder.oqf("diff old new", 1);
    assert_has(&run.out, "! quest q, ending safe is gone; saves that");
}

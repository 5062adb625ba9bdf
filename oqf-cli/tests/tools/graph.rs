use crate::{Folder, LAMP, assert_has};

fn graph(outline: &str, flags: &str) -> String {
    Folder::with(&[("q.oqf", outline)])
        .oqf(&format!("graph q.oqf{flags}"), 0)
        .out
}

#[test]
fn the_manual_shows_what_the_command_prints() {
    let manual = include_str!("../../../docs/graph.md");
    assert_has(manual, &format!("```mermaid\n{}```", graph(LAMP, "")));
}

#[test]
fn edges_follow_first_mention_without_repeats() {
    let outline =
        "quest p\na\nb\nc  optional  outcome: x  unlock: step.b and step.q#z and step.gone
        complete: kill rat 2 and count.c > 0 and count.a > 0 and step.b\nquest q\nz";
    let expected = "flowchart TD\n  a[\"a\"]\n  b[\"b\"]\n  c[[\"c\"]]\n  b --> c\n  a --> c\n  \
                    style c stroke-dasharray: 5 5\n\nflowchart TD\n  z[\"z\"]\n";
    assert_eq!(graph(outline, ""), expected);
}

#[test]
fn no_id_or_title_is_syntax() {
    let outline = r#"end  title: "Say \"hi\" [now]\n<b>#35;"
n0_end_  unlock: step.end  title: "Part 2: a & b > c""#;
    let expected = r#"flowchart TD
  n0_end__["Say #quot;hi#quot; [now]<br>#60;b>#35;35;"]
  n0_end_["Part 2: a & b > c"]
  n0_end__ --> n0_end_
"#;
    assert_eq!(graph(outline, ""), expected);
}

const CAMPAIGN: &str = "
quest oath
reward mark  gives: flag sworn  outcome: sun
a  complete: reach east  outcome: sun
b  complete: reach west  outcome: moon
quest dawn  unlock: outcome.oath.sun or flag.sworn
a  outcome: done
quest dusk  unlock: quest.oath == \"closed\" and not outcome.dawn.done
a  complete: quest.dlc == \"closed\"  outcome: done
quest apart
a  outcome: done";

#[test]
fn a_campaign_shows_what_opens_rules_out_and_affects() {
    let expected = r#"flowchart TD
  oath["oath"]
  dawn["dawn"]
  dusk["dusk"]
  apart["apart"]
  dlc(["dlc"])
  oath -->|"sun, flag.sworn"| dawn
  oath --> dusk
  dawn --x|"done"| dusk
  dlc -.-> dusk
"#;
    assert_eq!(graph(CAMPAIGN, " --campaign"), expected);
    let narrowed = graph(CAMPAIGN, " --campaign --quest dawn");
    assert_has(&narrowed, "dawn --x");
    assert!(
        !narrowed.contains("apart") && !narrowed.contains("dlc"),
        "{narrowed}"
    );
}

#[test]
fn failures_have_the_exit_codes_that_scripts_expect() {
    let dialogue = r#"{"oqd": 1, "conversations": []}"#;
    let folder = Folder::with(&[("q.oqf", LAMP), ("bad.oqf", "s  x"), ("d.json", dialogue)]);
    assert_has(
        &folder.oqf("graph q.oqf --quest lamp_dty", 1).err,
        "lamp_duty",
    );
    assert_has(&folder.oqf("graph bad.oqf", 1).err, "bad.oqf:1:4");
    folder.oqf("graph gone.oqf", 1);
    folder.oqf("graph d.json", 2);
}

#[test]
fn a_folders_string_table_gives_the_titles() {
    let folder = Folder::with(&[
        ("p/q.oqf", "a  title: \"@go\"  outcome: x"),
        ("p/strings.de.json", r#"{"go": "Geh"}"#),
        ("p/strings.en.json", r#"{"go": "Go"}"#),
    ]);
    assert_has(&folder.oqf("graph p", 0).out, "a[[\"Go\"]]");
    assert_has(&folder.oqf("graph p/q.oqf", 0).out, "a[[\"@go\"]]");
}

#[test]
fn what_no_play_reaches_is_marked_even_where_its_warning_is_allowed() {
    let outline = "quest q
a  complete: kill rat
b  unlock: step.a == \"failed\"  allow: unreachable-step  outcome: never
c  unlock: step.a  outcome: won
quest sequel  unlock: outcome.q.never
d  outcome: won";
    assert_has(&graph(outline, " --quest q"), "  class b unreachable\n");
    assert_has(
        &graph(outline, " --quest sequel"),
        "  class d unreachable\n",
    );
    assert_has(
        &graph(outline, " --campaign"),
        "  class sequel unreachable\n",
    );
}

#[test]
fn counters_and_flags_join_those_who_move_them_to_those_who_wait() {
    let outline =
        "counter reputation.guild\nquest errand\nfetch  complete: reach mill  sets: flag.fetched
pay  complete: talk clerk  while: flag.fetched  gives: reputation guild 5  outcome: done
quest vault  unlock: var.reputation.guild >= 5\nopen  complete: reach vault  outcome: done";
    assert_has(&graph(outline, ""), "  fetch -.->|\"flag.fetched\"| pay\n");
    assert_has(
        &graph(outline, " --campaign"),
        "  errand -->|\"var.reputation.guild\"| vault\n",
    );
}

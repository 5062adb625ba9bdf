//! The findings of conversations, and of the steps that wait for them.

use oqf_build::pipeline::{Compilation, Options, compile_files};

use crate::{assert_says, check, found};

const NONE: [&str; 0] = [];
const HEAD: &str = "OQD1\nA¦smith\nC¦chat¦0¦hi\n";
const ERRAND: &str = "quest errand
param n  type: number
fetch  start step  complete: collect ore $n
ask  unlock: step.fetch  complete: talk smith chat#yes  outcome: agreed
";

fn alone(nodes: &str) -> Vec<String> {
    found(&check(&[("d.oqd", &format!("{HEAD}{nodes}"))]))
}

fn with(quest: &str, nodes: &str) -> Compilation {
    check(&[("q.oqf", quest), ("d.oqd", &format!("{HEAD}{nodes}"))])
}

/// Nodes whose way to `yes` is one choice with this condition and these flags.
fn behind(condition: &str, flags: &str) -> String {
    format!("N¦hi\nO¦yes¦{condition}¦{flags}¦¦¦Yes\nO¦¦¦¦¦¦No\nN¦yes\n")
}

#[test]
fn faults_of_the_graph_point_at_their_words() {
    for (nodes, expected) in [
        ("N¦hi\nN¦hi\n", "error duplicate-node-id hi"),
        (
            "N¦hi\nC¦chat¦0¦n\nN¦n\n",
            "error duplicate-conversation-id chat",
        ),
        ("N¦hi\nO¦lost\nO\n", "error unknown-next lost"),
        ("N¦hi¦¦¦hi\nO\n", "warning next-ignored hi"),
        ("N¦hi\nN¦far\n", "warning unreachable-node far"),
        ("N¦hi¦¦¦hi\n", "warning no-exit hi"),
        // An unknown start hides what would follow from it.
        ("N¦ho¦¦l¦ho¦f\n", "error unknown-start hi"),
    ] {
        assert_eq!(alone(nodes), [expected]);
    }
    // With choices, `next` is no edge.
    assert_eq!(alone("N¦hi¦¦¦far\nO\nN¦far\n").len(), 2);
}

#[test]
fn nothing_that_lore_leads_to_may_change_the_game() {
    for nodes in [
        "N¦hi¦¦¦tale\nN¦tale¦¦l¦¦f\n",
        "N¦hi¦¦¦tale\nN¦tale¦¦l\nO¦¦¦¦¦ev\n",
        "N¦hi\nO¦tale\nO¦gift\nN¦tale¦¦l¦hi\nN¦gift¦¦¦¦¦ev\n",
    ] {
        assert_eq!(alone(nodes), ["error lore-node-effect tale"]);
    }
    assert_eq!(alone("N¦hi¦¦¦¦f\nO¦tale¦¦¦g\nN¦tale¦¦l\n"), NONE);
}

#[test]
fn paths_name_the_document_when_there_are_several() {
    let faulty = "OQD1\nC¦b¦¦n\nN¦n\nO\nO¦lost\n";
    let path = |files| check(files).findings[0].path.clone().unwrap();
    let part = "conversations[0].nodes[0].choices[1].next";
    let files = [("a.oqd", "OQD1\nC¦a¦¦n\nN¦n\n"), ("b.oqd", faulty)];
    assert_eq!(path(&files[1..]), part);
    assert_eq!(path(&files), format!("documents[1].{part}"));
}

#[test]
fn a_choices_condition_is_checked_like_a_quests() {
    let codes = |condition| {
        let findings = with(ERRAND, &behind(condition, "")).findings;
        Vec::from_iter(findings.iter().map(|finding| finding.code.as_str()))
    };
    for (condition, code) in [
        ("step.fech", "unknown-step-ref"),
        ("count.fetch > param.m", "unknown-param-ref"),
        ("quest.erand == \"open\"", "unknown-quest-ref"),
        ("outcome.errand.lost", "unknown-outcome-ref"),
        ("time.hours > 1", "unknown-time-variable"),
        ("time.hour == \"noon\"", "time-not-number"),
        ("var.a > 1 or var.a == \"x\"", "var-type-conflict"),
    ] {
        assert_eq!(codes(condition), [code], "{condition}");
    }
    assert_eq!(codes("count.fetch >= param.n and step.errand#fetch"), NONE);
    assert_says(&with(ERRAND, &behind("step.fech", "")), "`fetch`");
}

#[test]
fn a_choices_condition_that_cannot_change_is_found_unless_it_has_an_error() {
    let proved = |condition| {
        let dialogue = format!("{HEAD}{}", behind(condition, "")).replace('¦', "\t");
        let files = [("q.oqf", ERRAND), ("d.oqd", &dialogue)];
        found(&compile_files(&files, &Options::default()))
    };
    for constant in [
        "step.ask == \"Active\"",
        "flag.a and not flag.a",
        "count.fetch >= 0",
    ] {
        assert_eq!(
            proved(constant),
            [format!("warning condition-constant {constant}")]
        );
    }
    assert_eq!(proved("step.ask == \"active\" or flag.a"), NONE);
    assert_eq!(proved("step.asc"), ["error unknown-step-ref asc"]);
    assert_eq!(proved("time.hour == \"noon\"").len(), 1);
}

#[test]
fn a_bare_step_is_of_the_one_quest_that_names_the_conversation() {
    let other = "quest other\nfetch  start step  complete: reach mine  outcome: o";
    let nodes = behind("step.fetch", "");
    assert_eq!(found(&with(&format!("{ERRAND}{other}"), &nodes)), NONE);
    let both = with(&format!("{ERRAND}{other}  dialogue: chat"), &nodes);
    assert_eq!(found(&both), ["error ambiguous-dialogue-ref step.fetch"]);
}

#[test]
fn steps_must_name_conversations_that_can_meet_them() {
    let nodes = "N¦hi¦¦¦yes\nN¦yes\n";
    for (goal, expected) in [
        ("talk smith chit", "warning unknown-dialogue-ref chit"),
        ("talk smith chat#no", "warning unknown-dialogue-ref no"),
        ("talk smith chat#hi", "warning unreachable-exit chat#hi"),
        ("talk baker chat", "warning talk-actor-mismatch baker"),
        (
            "talk smith chit  dialogue: chit",
            "warning unknown-dialogue-ref chit",
        ),
    ] {
        let quest = ERRAND.replace("talk smith chat#yes", goal);
        assert_eq!(found(&with(&quest, nodes)), [expected]);
    }
    for goal in ["talk smith $n", "talk smith chit  dialogue: ink:chit"] {
        let quest = ERRAND.replace("talk smith chat#yes", goal);
        let quest = quest.replace("ore $n", "ore").replace("number", "string");
        let is_of_dialogue = |it: &String| it.contains("dialogue-ref");
        assert!(!found(&with(&quest, nodes)).iter().any(is_of_dialogue));
    }
    let cut_off = found(&with(ERRAND, "N¦hi\nN¦yes\n"));
    assert!(cut_off.contains(&"warning unreachable-exit chat#yes".to_owned()));
}

#[test]
fn an_exit_behind_a_once_choice_needs_a_guard_that_waits_for_the_step() {
    let missable = ["warning missable-exit chat#yes"];
    for early in [
        "",
        "flag.met",
        "quest.errand == \"open\"",
        "step.fetch or flag.met",
    ] {
        assert_eq!(
            found(&with(ERRAND, &behind(early, "o"))),
            missable,
            "{early}"
        );
    }
    for waits in [
        "step.ask == \"active\"",
        "step.fetch",
        "step.fetch and flag.met",
    ] {
        assert_eq!(found(&with(ERRAND, &behind(waits, "o"))), NONE, "{waits}");
    }
    let second_way = behind("", "o").replace("O¦¦", "O¦yes¦");
    assert_eq!(found(&with(ERRAND, &second_way)), NONE);
    let upstream = "N¦hi\nO¦mid¦¦o\nO\nN¦mid\nO¦yes¦step.fetch\nO\nN¦yes\n";
    assert_eq!(found(&with(ERRAND, upstream)), missable);
    let daily = ERRAND.replace("quest errand", "quest errand  repeat");
    assert_says(&with(&daily, &behind("step.fetch", "o")), "repeats");
}

#[test]
fn only_strict_mode_wants_each_conversation_bound() {
    let dialogue = format!("{HEAD}{}", behind("", "")).replace('¦', "\t");
    let strictly = |quest: &str| {
        let options = Options {
            strict: true,
            ..crate::unproved()
        };
        found(&compile_files(
            &[("q.oqf", quest), ("d.oqd", &dialogue)],
            &options,
        ))
    };
    assert_eq!(found(&with(ERRAND, &behind("", ""))), NONE);
    assert_eq!(strictly(ERRAND), ["warning unbound-conversation chat"]);
    assert_eq!(strictly(&format!("{ERRAND}    dialogue: chat\n")), NONE);
}

#[test]
fn speech_in_the_wrong_cell_names_the_tab() {
    for (nodes, cause) in [
        ("N¦hi¦¦¦¦¦Who goes there?", "a TAB is missing"),
        ("N¦hi¦¦¦¦¦Halt.", "a TAB is missing"),
        ("N¦hi¦¦¦¦¦Go away", "a TAB is missing"),
        ("N¦hi¦¦¦¦¦and so it goes", "a TAB is missing"),
        ("N¦hi¦¦¦¦¦@chat.hi.text", "a TAB is missing"),
        ("N¦hi¦¦¦¦¦止まれ。", "a TAB is missing"),
        ("N¦hi¦¦¦¦¦Listen: run, now!", "a TAB is missing"),
        ("N¦hi¦¦¦¦bell¦Who goes there?¦¦", "a TAB is missing"),
        ("N¦hi¦¦¦¦Who goes there?", "2 TABs are missing"),
        ("N¦hi\nO¦¦¦¦¦Yes", "a TAB is missing"),
        ("N¦hi¦¦¦¦¦¦¦Hello", "a TAB too many"),
        ("N¦hi¦¦¦¦¦¦¦¦Who goes there?", "2 TABs too many"),
        ("N¦hi¦¦¦¦¦met¦bell.rung¦Who goes there?", "a TAB too many"),
        ("N¦hi\nO¦¦¦¦¦¦¦Yes", "a TAB too many"),
        ("N¦hi\nC¦more¦0¦n¦¦A chat\nN¦n", "a TAB too many"),
    ] {
        assert_says(&check(&[("d.oqd", &format!("{HEAD}{nodes}"))]), cause);
    }
}

#[test]
fn silent_nodes_and_surplus_cells_still_open() {
    for nodes in [
        "N¦hi¦¦¦¦met¦bell.rung",
        "N¦hi¦¦¦¦¦Alarm",
        "N¦hi¦¦¦¦¦DoorOpened;door opened;Door Shut",
        "N¦hi¦¦¦¦mood=Very well, thanks!¦toast:text=Who goes there?",
        "N¦hi¦¦¦¦¦Who goes there?¦Hello",
        "N¦hi¦¦¦¦¦¦Hello¦Read this slowly.",
        "N¦hi¦¦¦¦¦¦hello¦Read this slowly.",
        "N¦hi¦¦¦¦¦¦@chat.hi¦Read this slowly.",
        "N¦hi¦¦¦¦¦bell¦¦take_2.ogg",
        "N¦hi\nO¦¦¦¦¦DoorOpened",
    ] {
        assert_eq!(alone(nodes), NONE, "{nodes}");
    }
}

#[test]
fn a_set_cell_holds_no_code() {
    let set = |cell: &str| check(&[("d.oqd", &format!("{HEAD}N¦hi¦¦¦¦met;{cell}¦¦Hello"))]);
    for sum in [
        "n+=1",
        "n -= 2",
        "n*=2",
        "n++",
        "--n",
        "n+1",
        "n=+1",
        "n=n+1",
        "n=n-1",
        "n=flag.n + m",
        "n=2*n",
    ] {
        assert_eq!(found(&set(sum)), [format!("error parse-error {sum}")]);
        assert_says(&set(sum), "is arithmetic");
    }
    assert_says(&set("!seen"), "`flag=false`");
    for value in [
        "n=-1",
        "n=1e+3",
        "act-1",
        "blade=sword+1",
        "n=n-dark",
        "n=n",
    ] {
        assert_eq!(found(&set(value)), NONE, "{value}");
    }
}

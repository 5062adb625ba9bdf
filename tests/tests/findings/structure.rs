//! The edges of the structural checks. `oqf explain` tests each code's plain case.

use crate::{check, found};

#[track_caller]
fn assert_finds(outline: &str, expected: &[&str]) {
    assert_eq!(found(&check(&[("q.oqf", outline)])), expected);
}

#[test]
fn a_path_is_reported_once_a_cell() {
    let fault = "error unknown-step-ref x";
    assert_finds(
        "a  unlock: step.x or step.x == \"failed\"  fail: step.x  outcome: won",
        &[fault, fault],
    );
}

#[test]
fn a_steps_own_counter_is_an_edge_only_in_its_unlock() {
    assert_finds("a  complete: kill rat and count.a > 2  outcome: won", &[]);
    assert_finds("a  unlock: count.a > 2", &["error cycle-without-repeat a"]);
}

#[test]
fn only_the_steps_on_a_cycle_are_named() {
    let outline = "a\nb  unlock: step.a or step.d\nc  unlock: step.b  repeat\nd  unlock: step.c\n\
        e  unlock: step.d\nf  unlock: step.e and step.g\ng  unlock: step.f";
    let expected = ["b", "d", "f", "g"].map(|id| format!("error cycle-without-repeat {id}"));
    assert_eq!(found(&check(&[("q.oqf", outline)])), expected);
}

#[test]
fn reads_from_other_quests_count() {
    let first = "quest a\nside\nend  outcome: won\n";
    assert_finds(
        &format!("{first}quest b  unlock: step.a#side and step.a#end\nx  outcome: won"),
        &[],
    );
    assert_finds(
        &format!("{first}quest b\nx  unlock: step.a#side and step.a#end  outcome: lost"),
        &["error outcome-with-dependents won"],
    );
}

#[test]
fn expired_is_an_outcome_of_a_quest_that_expires() {
    let reader = "x  outcome: won\nquest b  unlock: runs.a.expired > 0 or outcome.a.expired\nx  outcome: won";
    assert_finds(&format!("quest a  expire: P1D\n{reader}"), &[]);
    assert_finds(
        &format!("quest a\n{reader}"),
        &["error unknown-outcome-ref expired"],
    );
}

#[test]
fn a_placeholder_uses_a_parameter() {
    assert_finds(
        "param n  type: number\na  title: \"{{n}} of them\"  outcome: won",
        &[],
    );
}

#[test]
fn errors_come_first_then_pack_and_step_order() {
    assert_finds(
        "quest a\nidle\nlate  deadline: soon  unlock: step.x  outcome: won\nquest b  cooldown: day\nlazy",
        &[
            "error unknown-step-ref x",
            "error duration-invalid soon",
            "error cooldown-without-repeat day",
            "warning dead-end idle",
            "warning dead-end lazy",
        ],
    );
}

#[test]
fn a_step_may_wait_for_an_ending_to_fail() {
    let escort = "quest a\nescort  complete: reach keep  fail: kill oren  outcome: saved\n";
    for (unlock, is_valid) in [
        ("STEP == \"failed\"", true),
        ("\"failed\" == STEP", true),
        ("STEP in [\"failed\"]", true),
        ("not STEP != \"failed\"", true),
        ("not STEP == \"failed\"", false),
        ("STEP == \"failed\" or STEP", false),
        ("STEP in [\"failed\", \"done\"]", false),
    ] {
        let expected = ["error outcome-with-dependents saved"];
        for (head, step) in [("", "step.escort"), ("quest b\n", "step.a#escort")] {
            let unlock = unlock.replace("STEP", step);
            assert_finds(
                &format!("{escort}{head}mourn  unlock: {unlock}  outcome: mourned"),
                if is_valid { &[] } else { &expected },
            );
        }
    }
}

#[test]
fn steps_may_fail_each_other() {
    let gifts = "a  complete: interact a  fail: step.b\nb  complete: interact b  fail: step.a\n";
    assert_finds(gifts, &[]);
    assert_finds("a  fail: step.b\nb  unlock: step.a", &[]);
    assert_finds(
        "a  unlock: step.b  fail: step.b\nb  complete: step.a  repeat",
        &["error cycle-without-repeat a"],
    );
}

#[test]
fn a_former_id_has_one_meaning() {
    for (outline, culprits) in [
        ("b  was: a  outcome: x\na  was: b  outcome: y", "b a"),
        ("a  was: c  outcome: x\nb  was: c  outcome: y", "b"),
        (
            "quest p  was: q\na  outcome: x\nquest q\na  outcome: x",
            "p",
        ),
        ("a  outcome: x  outcome-was: y\nb  outcome: y", "x"),
        (
            "a  outcome: x  outcome-was: z\nb  outcome: y  outcome-was: z",
            "y",
        ),
        (
            "reward r  gives: item i  was: s\nreward s  gives: item j\na  rewards: r, s",
            "r",
        ),
        (
            "flag met  was: seen\na  complete: flag.seen  outcome: x",
            "met",
        ),
        ("flag met  was: seen\nflag known  was: seen", "known"),
        (
            "flag met  was: seen\na  was: x  complete: flag.met  outcome: x  outcome-was: a",
            "",
        ),
    ] {
        let expected = culprits
            .split_whitespace()
            .map(|id| format!("error duplicate-former-id {id}"));
        assert_eq!(
            found(&check(&[("q.oqf", outline)])),
            Vec::from_iter(expected),
            "{outline}"
        );
    }
}

//! Quests far too large for exhaustive search, whose verdicts are known by construction.

use crate::{compile, proof_findings, proofs};

fn each(count: usize, joint: &str, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect::<Vec<_>>().join(joint)
}

fn findings(steps: &str) -> Vec<String> {
    proof_findings(&compile(&format!("quest q\n{steps}"), ""))
}

fn side_by_side(count: usize, cells: impl Fn(usize) -> String) -> String {
    let (parts, all) = (
        each(count, "\n", |nth| format!("p{nth}  {}", cells(nth))),
        each(count, " and ", |nth| format!("step.p{nth}")),
    );
    format!("{parts}\nend  unlock: {all}  complete: reach home  outcome: done\n")
}

fn in_a_row(count: usize, cells: impl Fn(usize) -> String) -> String {
    let steps = each(count, "\n", |nth| {
        format!("s{}  unlock: step.s{nth}  {}", nth + 1, cells(nth))
    });
    format!("s0  complete: talk guide\n{steps}\nend  unlock: step.s{count}  outcome: done\n")
}

#[test]
fn forty_steps_that_can_fail_stick_unless_an_ending_catches_them() {
    for trap in ["fail: event trap", "deadline: PT5M"] {
        let steps = side_by_side(40, |nth| format!("complete: collect part{nth} 3  {trap}"));
        assert_eq!(findings(&steps), ["softlock q"]);
        let any_failed = each(40, " or ", |nth| format!("step.p{nth} == \"failed\""));
        assert_eq!(
            findings(&format!(
                "{steps}lose  unlock: {any_failed}  outcome: lost failed"
            )),
            [""; 0]
        );
    }
}

#[test]
fn shared_objectives_and_many_flags_are_not_tried_in_every_order() {
    assert_eq!(
        findings(&side_by_side(40, |nth| format!(
            "complete: kill rat{} {}",
            nth % 4,
            100 * nth + 1
        ))),
        [""; 0]
    );
    assert_eq!(
        findings(&side_by_side(40, |nth| format!("complete: flag.f{nth}"))),
        [""; 0]
    );
    assert_eq!(
        findings(&in_a_row(300, |nth| format!("complete: flag.f{nth}"))),
        [""; 0]
    );
    assert_eq!(
        findings(&in_a_row(300, |nth| format!(
            "complete: var.level >= {nth}"
        ))),
        ["ending-needs-var q"]
    );
}

#[test]
fn the_nearest_softlock_of_a_long_quest_is_the_one_shown() {
    let steps = in_a_row(400, |nth| {
        format!("complete: reach stop{nth}  fail: event died")
    });
    let proof = proofs(&compile(&format!("quest q\n{steps}"), ""), true).remove(0);
    let lines: Vec<_> = proof
        .softlock
        .playthrough
        .unwrap()
        .iter()
        .map(ToString::to_string)
        .collect();
    assert_eq!(lines, ["accept q", "talk guide", "event died"]);
}

#[test]
fn a_seasonal_quest_and_a_templated_fetch_are_proved() {
    let season = "quest q  repeat  cooldown: week
    unlock: time.now >= 1800000000000 and time.now < 1802000000000 and time.weekday >= 5
hunt  activate: time.hour >= 20 and time.minute >= 30  complete: kill ghost 5
rest  unlock: step.hunt  complete: reach inn and time.hour < 6  deadline: PT12H  outcome: done
late  unlock: step.hunt and time.day > 20900  outcome: late failed";
    assert_eq!(proof_findings(&compile(season, "")), [""; 0]);
    let fetch = "param n  type: number  constraint: 1..100
fill  complete: var.bag.pelt >= param.n
sell  unlock: step.fill  complete: talk furrier  outcome: sold";
    assert_eq!(findings(fetch), ["ending-needs-var q"]);
}

#[test]
fn a_quest_that_is_too_hard_is_unknown_and_costs_the_others_nothing() {
    const HOLES: usize = 12;
    let placed = each(HOLES + 1, " and ", |it| {
        format!(
            "({})",
            each(HOLES, " or ", |hole| format!("flag.p{it}_{hole}"))
        )
    });
    let apart = each(HOLES, " and ", |hole| {
        each(HOLES, " and ", |last| {
            each(last + 1, " and ", |it| {
                format!("not (flag.p{it}_{hole} and flag.p{}_{hole})", last + 1)
            })
        })
    });
    let source = format!(
        "quest before\nwalk  complete: reach gate  fail: event rain  outcome: there
quest hard\ngate  unlock: {placed} and {apart}  outcome: solved\nleave  complete: reach exit  outcome: left
quest after  unlock: outcome.hard.left\nrest  complete: reach inn  outcome: rested"
    );
    let compilation = compile(&source, "budget = 200000");
    assert_eq!(
        proof_findings(&compilation),
        ["proof-incomplete hard", "softlock before"]
    );
    let proofs = proofs(&compilation, false);
    assert_eq!(
        [0, 1].map(|it| proofs[1].outcomes[it].reachable),
        [None, Some(true)]
    );
    assert_eq!(proofs[2].outcomes[0].reachable, Some(true));
}

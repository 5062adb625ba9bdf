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
    // The inn is remembered until midnight, when the endings can tie. The search does not get that far
    // through the calendar, and says so for each order.
    assert_eq!(
        proof_findings(&compile(season, "")),
        [
            "proof-incomplete q",
            "proof-incomplete q",
            "remembered-objective q#rest"
        ]
    );
    let season = season.replace("inn and time", "inn  while: time");
    assert_eq!(proof_findings(&compile(&season, "")), [""; 0]);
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

/// Playing 900 steps one position at a time would take several times this.
const SCANT: &str = "budget = 150000";

/// 900 steps in a row, of which the middle one has more to it.
fn long_quest(head: &str, middle: &str) -> String {
    let steps = in_a_row(900, |nth| {
        let more = if nth == 450 { middle } else { "" };
        format!("complete: reach stop{nth} {more}")
    });
    format!("quest q\n{head}\n{steps}")
}

#[test]
fn a_softlock_deep_in_a_long_quest_takes_little_work() {
    for trap in ["fail: event died", "fail: flag.alarm", "deadline: PT5M"] {
        let compilation = compile(&long_quest("", &format!(" {trap}")), SCANT);
        assert_eq!(proof_findings(&compilation), ["softlock q"], "{trap}");
        let reason = proofs(&compilation, true).remove(0).softlock.reason;
        assert_eq!(
            reason.unwrap(),
            "`s452` is left waiting, since `s451` has failed"
        );
    }
}

#[test]
fn a_long_quest_that_cannot_just_be_walked_takes_little_work() {
    let other = "quest other\nfetch  complete: reach well  outcome: done";
    let reader = "quest reader  unlock: step.q#s300\nfetch  complete: reach well  outcome: done";
    let remembered = &["remembered-objective q#s451"][..];
    for (source, expected) in [
        (long_quest("param who  type: actor", ""), &[][..]),
        (long_quest("", "and time.hour >= 20"), remembered),
        (long_quest("", "and outcome.other.done") + other, remembered),
        (long_quest("", "") + reader, &[]),
    ] {
        assert_eq!(proof_findings(&compile(&source, SCANT)), expected);
    }
}

#[test]
fn a_long_quest_sticks_where_another_can_end_the_wrong_way() {
    let other = "quest other
help  complete: reach well  outcome: done
quit  complete: reach road  outcome: left";
    let source = long_quest("", "and outcome.other.done") + other;
    assert_eq!(
        proof_findings(&compile(&source, SCANT)),
        ["remembered-objective q#s451", "softlock q"]
    );
}

#[test]
fn a_long_row_of_choices_sticks_only_if_one_side_leads_nowhere() {
    let choices = each(450, "\n", |nth| {
        let side = |own, rival| {
            format!(
                "{own}{}  unlock: step.l{nth} or step.r{nth}  \
                 complete: talk guide fork{nth}#{own}  fail: talk guide fork{nth}#{rival}",
                nth + 1
            )
        };
        format!("{}\n{}", side('l', 'r'), side('r', 'l'))
    });
    let quest = |last: &str| {
        format!(
            "l0  complete: reach left\nr0  complete: reach right\n{choices}\n\
             end  unlock: {last}  outcome: done"
        )
    };
    assert_eq!(findings(&quest("step.l450 or step.r450")), [""; 0]);
    let one_sided = "(step.l450 or step.r450) and step.l200";
    assert_eq!(findings(&quest(one_sided)), ["softlock q"]);
}

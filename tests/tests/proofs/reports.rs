//! What proof findings tell a designer.

use oqf_build::Code;
use oqf_build::finding::Finding;

use crate::compile;

/// The first finding of a code: each label as the words that it underlines and its text, then its notes and help.
fn told(source: &str, settings: &str, code: Code) -> String {
    let compilation = compile(source, settings);
    let finding = compilation.findings.iter().find(|it| it.code == code);
    tell(
        source,
        finding.unwrap_or_else(|| panic!("{:#?}", compilation.findings)),
    )
}

fn tell(source: &str, finding: &Finding) -> String {
    let labels = finding.labels.iter().map(|it| {
        format!(
            "[{}] {}",
            &source[it.span.start as usize..it.span.end as usize],
            it.text
        )
    });
    labels
        .chain(finding.notes.iter().chain(&finding.help).cloned())
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn an_unreachable_step_points_at_the_words_that_cannot_hold() {
    let source = "quest q
escort  complete: reach camp
mourn  unlock: flag.dusk and step.escort == \"failed\"  outcome: lost failed
cheer  unlock: step.escort  outcome: safe";
    let told = told(source, "", Code::UnreachableStep);
    assert!(
        told.starts_with("[step.escort == \"failed\"] `escort` has no fail rule\n"),
        "{told}"
    );
}

#[test]
fn steps_that_fail_each_other_are_named() {
    let source = "quest q
spare  complete: talk troll  fail: kill troll
slay  complete: kill troll  fail: talk troll
both  unlock: step.spare and step.slay  outcome: odd
either  unlock: step.spare or step.slay  complete: reach home  outcome: done";
    let told = told(source, "", Code::UnreachableStep);
    assert!(
        told.starts_with("[step.slay] `spare` and `slay` fail each other\n"),
        "{told}"
    );
}

#[test]
fn a_softlock_shows_its_few_inputs_and_the_step_left_waiting() {
    let source = "quest q
pack  complete: collect rope
escort  complete: reach camp  fail: event ward.died
report  unlock: step.pack and step.escort  complete: talk captain  outcome: safe";
    let told = told(source, "", Code::Softlock);
    assert!(
        told.contains("[step.escort] `escort` has failed\n[report] left waiting\n"),
        "{told}"
    );
    assert!(
        told.contains(":\n    accept q\n    event ward.died\ngive"),
        "{told}"
    );
}

#[test]
fn a_loss_deep_in_a_campaign_leaves_out_the_quests_before_it() {
    let quest = |nth: usize| {
        format!(
            "quest q{}  unlock: outcome.q{nth}.done\ngo  complete: reach p{nth}  outcome: done\n",
            nth + 1
        )
    };
    let source = "quest q0\ngo  complete: talk king  outcome: done\n".to_owned()
        + &(0..9).map(quest).collect::<String>();
    let stuck = source.replace("reach p8", "reach p8  fail: event flood");
    let failed = source.replace("quest q9", "quest q9  essential")
        + "drown  complete: event flood  outcome: lost failed\n";
    for (source, code) in [(stuck, Code::Softlock), (failed, Code::MissableQuest)] {
        let told = told(&source, "", code);
        let play = "once it is on offer, this play gets there:\n    accept q9\n    event flood\n";
        assert!(told.contains(play), "{told}");
    }
}

#[test]
fn the_cause_of_fifty_blocked_quests_comes_first_and_the_others_point_to_it() {
    let blocked = |nth: usize| {
        format!(
            "quest q{nth}  unlock: outcome.q{}.done\ngo  complete: reach gate  outcome: done\n",
            nth + 1
        )
    };
    let source = (0..50).map(blocked).collect::<String>()
        + "quest q50  unlock: outcome.start.left and outcome.start.right\ngo  complete: reach gate  outcome: done
quest start\nleft  complete: reach left  outcome: left\nright  complete: reach right  outcome: right";
    let findings = compile(&source, "").findings;
    let told: Vec<_> = findings.iter().map(|it| tell(&source, it)).collect();
    assert_eq!(told.len(), 51);
    assert!(
        told[0].contains("`start` ends only once") && told[0].contains("keeps 50 other quests"),
        "{}",
        told[0]
    );
    assert!(
        told[1..]
            .iter()
            .all(|it| it.ends_with("`quest-never-offered` of `q50`; mend that first")),
        "{told:#?}"
    );
}

#[test]
fn an_input_that_happens_once_can_be_spent_too_early() {
    let source = "quest q\nask  complete: talk smith\nslay  unlock: step.ask  complete: kill dragon  outcome: slain";
    assert_eq!(compile(source, "").findings, []);
    let told = told(source, "[game]\nonce = [\"kill dragon\"]", Code::Softlock);
    assert!(
        told.starts_with("[kill dragon] this happens only once"),
        "{told}"
    );
}

#[test]
fn a_condition_at_odds_with_its_own_objective_is_blamed() {
    let source = "quest q\ncull  complete: kill rat 3 and count.cull < 2  outcome: done";
    let told = told(source, "", Code::StepNeverCompletes);
    assert!(told.starts_with("[count.cull < 2] in no play"), "{told}");
}

#[test]
fn a_finding_about_a_whole_quest_says_that_a_step_cannot_allow_it() {
    let step = "run  complete: reach inn  deadline: PT1M  outcome: safe";
    let told = told(
        &format!("quest q\n{step}  allow: softlock"),
        "",
        Code::Softlock,
    );
    assert!(told.contains("`allow` on the step `run`"), "{told}");
    let allowed = compile(&format!("quest q  allow: softlock\n{step}"), "");
    assert_eq!(allowed.findings, []);
}

#[test]
fn the_nearest_cause_is_named() {
    for (source, settings, code, cause) in [
        (
            "quest q\nslay  complete: kill dragon 2  outcome: won",
            "game.once = ['kill dragon']",
            Code::StepNeverCompletes,
            "[kill dragon] this needs 2, and the game's `once` lines allow 1",
        ),
        (
            "quest q\nwin  complete: kill rat  outcome: won\nlose  complete: kill rat  outcome: lost",
            "",
            Code::StepNeverCompletes,
            "[win] this ending waits for the same input",
        ),
        (
            "quest q  unlock: $n > 3\nparam n  type: number\ngo  outcome: won",
            "",
            Code::QuestNeverOffered,
            "[$n > 3] a parameter has no value until",
        ),
        (
            "quest q  unlock: true\ngo  outcome: won",
            "",
            Code::ConditionConstant,
            "without an `unlock` the game must offer",
        ),
    ] {
        let told = told(source, settings, code);
        assert!(told.contains(cause), "{told}");
    }
}

#[test]
fn an_essential_quest_that_is_never_offered_is_an_error() {
    let source = "quest q  essential  unlock: time.hour > 30\ngo  outcome: won";
    assert!(compile(source, "").has_errors());
    let told = told(source, "", Code::MissableQuest);
    assert!(
        told.contains("follows from the `quest-never-offered`"),
        "{told}"
    );
}

#[test]
fn an_offer_outlives_every_way_of_ruling_out_a_rival() {
    let rival =
        "quest r\nreward f  gives: flag sworn  outcome: won\nwin  complete: kill rat  outcome: won";
    for (unlock, warns) in [
        ("not outcome.r.won", true),
        ("runs.r == 0", true),
        ("runs.r.won < 1", true),
        ("not flag.sworn", true),
        ("runs.r >= 1", false),
        ("flag.sworn", false),
        ("not flag.night", false),
        ("runs.q == 0", false),
    ] {
        let source = format!("{rival}\nquest q  unlock: {unlock}\ngo  outcome: won");
        let findings = compile(&source, "strict = true").findings;
        let is_warned = findings
            .iter()
            .any(|it| it.code == Code::OfferOutlivesUnlock);
        assert_eq!(is_warned, warns, "{unlock}");
    }
}

#[test]
fn a_quest_that_only_follows_a_loop_is_not_blamed_for_it() {
    let flicker = "quest cause  withdraw  unlock: quest.cause == \"unseen\"\ngo  complete: reach a  outcome: done
quest follower  withdraw  unlock: quest.cause != \"unseen\"\ngo  complete: reach b  outcome: done";
    let toggle = "quest cause\ntick  repeat  unlock: not step.tock\ntock  repeat  unlock: step.tick
go  complete: reach a  outcome: done
quest follower\necho  repeat  unlock: step.cause#tick\ngo  complete: reach b  outcome: done";
    for source in [flicker, toggle] {
        assert_eq!(
            crate::proof_findings(&compile(source, "")),
            ["never-settles cause"]
        );
    }
}

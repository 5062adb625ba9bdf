//! Small campaigns shaped like shipped games, as they are and with a fault planted.

use oqf_build::Code;
use oqf_build::pipeline::{Compilation, Options, compile_files};
use oqf_tests::campaigns::{Campaign, Genre, Slip, slipped_gate};

use crate::{proof_findings, proofs, replay};

const SIZE: usize = 60;

fn compile(campaign: &Campaign) -> Compilation {
    let files = campaign.files();
    let files = Vec::from_iter(files.iter().map(|(name, text)| (&**name, text)));
    compile_files(&files, &Options::default())
}

/// The findings of a campaign in which one piece of text is replaced.
fn with_edit(genre: Genre, old: &str, new: &str) -> Vec<String> {
    let mut campaign = genre.campaign(SIZE, 1);

    let text = campaign.quests.iter_mut().find(|it| it.contains(old)).expect("the campaign has that text");
    *text = text.replacen(old, new, 1);
    proof_findings(&compile(&campaign))
}

#[track_caller]
fn assert_has(findings: &[String], wanted: &str) {
    assert!(findings.iter().any(|it| it.starts_with(wanted)), "no {wanted} in {findings:?}");
}

#[test]
fn a_seed_names_one_campaign() {
    for genre in Genre::ALL {
        let files = |seed| genre.campaign(SIZE, seed).files();
        assert!(files(1) == files(1) && files(1) != files(2), "{genre:?}");
    }
}

#[test]
fn campaigns_with_faults_of_their_own_leave_nothing_unknown() {
    for genre in [Genre::Rpg, Genre::Live, Genre::Achievements] {
        let compilation = compile(&genre.campaign(SIZE, 1));
        let is_unexpected = |code: Code| !code.is_proof() || matches!(code, Code::ProofIncomplete | Code::ProverFault);
        assert_eq!(compilation.findings.iter().find(|it| is_unexpected(it.code)), None, "{genre:?}");
    }
}

#[test]
fn sound_campaigns_are_clean_and_their_endings_are_played_within_the_promises() {
    for genre in [Genre::Mmo, Genre::Trader, Genre::Standing(None)] {
        let compilation = compile(&genre.campaign(40, 1));
        assert_eq!(proof_findings(&compilation), [""; 0], "{genre:?}");
        assert_eq!(compilation.findings, [], "{genre:?}");
        for proof in proofs(&compilation, true) {
            assert!(proof.outcomes.iter().all(|it| it.reachable == Some(true)), "{proof:?}");
            assert_eq!(replay::check(&compilation, &proof), Ok(()), "{genre:?}");
        }
    }
}

#[test]
fn a_gate_that_asks_one_point_too_many_is_found() {
    for (slip, code) in [
        (Slip::AboveEveryRoute, "quest-never-offered"),
        (Slip::AbovePoorestRoute, "missable-quest"),
        (Slip::TollTooDear, "softlock"),
    ] {
        let findings = proof_findings(&compile(&Genre::Standing(Some(slip)).campaign(SIZE, 1)));
        assert_has(&findings, &format!("{code} {}", slipped_gate(SIZE)));
        assert!(!findings.iter().any(|it| it.contains(" act0_")), "an earlier act is blamed: {findings:?}");
    }
}

#[test]
fn branches_that_rejoin_only_if_both_were_played_are_found() {
    let findings = with_edit(Genre::Mmo, "z1_rebels2.done or outcome", "z1_rebels2.done and outcome");
    assert_has(&findings, "quest-never-offered z1_siege");
}

#[test]
fn a_chat_that_pays_each_time_at_the_end_of_a_zone_is_a_farm() {
    let talk = "quest z0_tip  repeat  unlock: outcome.z0_finale.done\n\
                ask  complete: talk z0_steward  gives: currency silver 1  outcome: done\nquest z0_daily0";
    assert_has(&with_edit(Genre::Mmo, "quest z0_daily0", talk), "reward-farm");
}

#[test]
fn a_rival_that_does_not_fail_the_other_breaks_the_claim() {
    let beaten = "beaten  complete: outcome.s1_cartel.delivered  outcome: beaten failed\n";
    assert_has(&with_edit(Genre::Trader, beaten, ""), "claim-broken");
}

#[test]
fn a_mission_that_forgets_that_its_giver_can_die_sticks() {
    assert_has(&with_edit(Genre::Trader, " or flag.s1_fixer.dead", ""), "softlock s1_favour0");
}

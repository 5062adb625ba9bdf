use oqf_build::config::Game;
use oqf_build::pipeline::{self, Compilation, Options};
use oqf_build::vars::VarType;

use crate::{assert_says, check, found, unproved};

const QUEST: &str = "idle  unlock: flag.met\nend  complete: event storm.eel_lnaded  outcome: won";

fn with(settings: &str, quest: &str) -> Compilation {
    check(&[("oqf.toml", settings), ("q.oqf", quest)])
}

#[test]
fn strict_and_levels_change_what_is_reported() {
    for (settings, expected) in [
        ("", &["warning dead-end idle"][..]),
        (
            "strict = true",
            &["warning dead-end idle", "warning unknown-flag met"],
        ),
        ("levels.dead-end = 'deny'", &["error dead-end idle"]),
        (
            "[levels]\ndead-end = 'allow'\nunknown-flag = 'warn'",
            &["warning unknown-flag met"],
        ),
        (
            "strict = true\ngame.flags = ['met']",
            &["warning dead-end idle"],
        ),
    ] {
        assert_eq!(found(&with(settings, QUEST)), expected, "{settings}");
    }
}

#[test]
fn allow_silences_its_own_quest_or_step() {
    let quests = "quest a  allow: dead-end\nx\nquest b\nx  allow: dead-end\ny";
    assert_eq!(
        found(&with("levels.dead-end = 'deny'", quests)),
        ["error dead-end y"]
    );
}

#[test]
fn mistakes_in_the_file_are_explained() {
    for (settings, says) in [
        ("strcit = true", "did you mean `strict`?"),
        ("strict = 'yes'", "`true` or `false`"),
        ("budget = 0", "from 1"),
        ("[game]\nstrict = true", "top of the file"),
        ("items = []", "under `[game]`"),
        ("game.item = []", "did you mean `items`?"),
        ("game.items = [1]", "a string"),
        ("game.once = ['slay dragon']", "expected an input"),
        ("game.once = ['wait PT1H']", "limited to once"),
        (
            "game.actors = ['dragon']\ngame.once = ['kill dragn']",
            "did you mean `dragon`?",
        ),
        (
            "game.flags = ['met']\ngame.once = ['flag mett']",
            "did you mean `met`?",
        ),
        ("levels.deadend = 'allow'", "did you mean `dead-end`?"),
        ("levels.dead-end = 'off'", "did you mean `allow`"),
        ("levels.unknown-step-ref = 'warn'", "cannot be lowered"),
        ("strict = true\nstrict = false", "invalid TOML"),
    ] {
        assert_says(&with(settings, "end  outcome: won"), says);
    }
}

#[test]
fn a_list_that_is_present_is_complete() {
    let quest = "reward r  gives: flag paid\n\
        a  complete: kill rat and flag.paid and flag.met and var.night  fail: reach pit  rewards: r\n\
        b  complete: event actor.killed  fail: interact lever  outcome: won";
    let settings = "[game]\nactors = []\nflags = []\nvars = []\nevents = []\nobjects = ['lever']";
    let expected = ["rat", "met", "night"].map(|name| format!("error unknown-game-name {name}"));
    assert_eq!(found(&with(settings, quest)), expected);
    let settings = "levels.dead-end = 'allow'\ngame.events = ['storm.eel_landed']";
    assert_says(&with(settings, QUEST), "did you mean `storm.eel_landed`?");
}

#[test]
fn an_event_that_only_a_reward_sends_is_not_the_games() {
    let quest = "reward r  gives: event bell\na  rewards: r\nb  complete: event bell  outcome: won";
    let findings = with("game.events = []", quest).findings;
    assert!(
        findings[0].notes[0].contains("sends it back"),
        "{findings:#?}"
    );
}

#[test]
fn an_unknown_game_name_stops_proofs_only_while_it_is_an_error() {
    let quest = "a  complete: collect rue  fail: event rain\nb  unlock: step.a  outcome: won";
    for (level, expected) in [
        ("deny", &["unknown-game-name"][..]),
        ("warn", &["unknown-game-name", "softlock"]),
        ("allow", &["softlock"]),
    ] {
        let settings = format!("game.items = []\nlevels.unknown-game-name = '{level}'");
        let files = [("oqf.toml", &*settings), ("q.oqf", quest)];
        let findings = pipeline::compile_files(&files, &Options::default()).findings;
        let mut codes = Vec::from_iter(findings.iter().map(|finding| finding.code));
        codes.sort();
        assert_eq!(
            Vec::from_iter(codes.iter().map(|code| code.as_str())),
            expected,
            "{level}"
        );
    }
}

#[test]
fn a_build_script_adds_to_the_lists() {
    let game = Game {
        items: Some(vec!["mint".into()]),
        ..Game::default()
    };
    let quest = "a  complete: collect mint  fail: collect sage  outcome: x\nb  complete: collect rue  outcome: y";
    let files = [("oqf.toml", "game.items = ['sage']"), ("q.oqf", quest)];
    let compilation = pipeline::compile_files(&files, &Options { game, ..unproved() });
    assert_eq!(found(&compilation), ["error unknown-game-name rue"]);
}

#[test]
fn our_own_extension_keys_are_checked() {
    for (line, says) in [
        ("essential¦yes", "boolean"),
        ("esential¦true", "did you mean `essential`?"),
        ("shared¦true", "means nothing on a quest"),
        ("clock¦wall", "`play` or `calendar`"),
        ("was¦7", "as text"),
        ("was¦other", "still in use"),
        ("allow¦softlok", "did you mean `softlock`?"),
        ("allow¦unknown-step-ref", "only warnings"),
    ] {
        assert_says(
            &with("", &format!("OQF1\nQ¦other¦1\nQ¦q¦1\nX¦oqf¦{line}")),
            says,
        );
    }
}

#[test]
fn variables_take_their_types_from_use() {
    let quest = "a  outcome: won  complete: var.night and 3 < var.gold and var.price == var.gold \
        and var.sky in [\"rain\"] and var.x > var.y and var.any == flag.f and var.odd and var.odd > 1";
    let compilation = with("", quest);
    let vars: Vec<_> = compilation
        .vars
        .iter()
        .map(|var| (&*var.name, var.kind))
        .collect();
    use VarType::{Any, Bool, Number, Text};
    #[rustfmt::skip]
    assert_eq!(vars, [
        ("any", Any), ("gold", Number), ("night", Bool), ("odd", Any), ("price", Number),
        ("sky", Text), ("x", Number), ("y", Number),
    ]);
    assert_eq!(
        found(&compilation),
        ["warning var-type-conflict var.odd > 1"]
    );
}

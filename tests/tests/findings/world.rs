//! Reading and checking what a pack says of its world.

use crate::{advice, assert_says, check, found};

/// The outline, with an ending after it.
fn with_ending(outline: &str) -> oqf_build::pipeline::Compilation {
    check(&[("q.oqf", &format!("{outline}\nend  outcome: done"))])
}

#[test]
fn each_fault_is_one_finding_at_its_place() {
    let cases = [
        ("counter a\ncounter a", "error duplicate-record a"),
        (
            "never a  when: flag.x\npossible a  when: flag.y",
            "error duplicate-record a",
        ),
        ("s  sets: var.mood += 1", "error unknown-counter var.mood"),
        (
            "game kill rat  sets: var.mood += 1",
            "error unknown-counter var.mood",
        ),
        ("counter a  min: 3  max: 2", "error counter-invalid 2"),
        ("counter a  start: 9  max: 2", "error counter-invalid 9"),
        (
            "counter a  supply: 5  game: takes",
            "error counter-invalid 5",
        ),
        (
            "counter a\ngame var a  when: flag.x",
            "error counter-invalid a",
        ),
        (
            "counter xp.main\ns  gives: xp main 0.5",
            "error counter-invalid main",
        ),
        (
            "actor rat  is: pest\ngame kill pest  once",
            "error kind-invalid pest",
        ),
        (
            "actor rat  is: pest\nactor pest  is: foe",
            "error kind-invalid foe",
        ),
        (
            "actor rat  is: pest\nquest q  giver: pest",
            "error kind-invalid pest",
        ),
        (
            "s  complete: flag.a  while: flag.b  gives: item key",
            "error while-without-objective flag.b",
        ),
        ("never a  when: step.end", "error unknown-step-ref step.end"),
        ("game kill rat  when: $n > 1", "error unknown-param-ref $n"),
        ("s  gives: item $what", "error unknown-param-ref $what"),
        (
            "param n  type: actor\ns  takes: item key $n",
            "error param-type-mismatch $n",
        ),
        (
            "reward pay  gives: item key",
            "warning reward-never-granted pay",
        ),
        (
            "s  gives: item key  outcome: lost failed",
            "warning reward-never-granted key",
        ),
        ("s  gives: currency gold -5", "warning overdraw gold"),
        (
            "s  unlock: flag.gate_opne  sets: flag.gate_open",
            "warning similar-flag flag.gate_opne",
        ),
        (
            "s  title: \"{count} of {target}\"  gives: item key",
            "warning unknown-placeholder \"{count} of {target}\"",
        ),
    ];
    let wrong = cases.map(|(outline, wanted)| (wanted, found(&with_ending(outline))));
    let wrong = Vec::from_iter(wrong.iter().filter(|(wanted, found)| *found != [*wanted]));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn what_is_meant_has_no_finding() {
    for outline in [
        "s  unlock: flag.seal_2  sets: flag.seal_1",
        "game flag gate_opened\ns  unlock: flag.gate_opened  sets: flag.gate_opener",
        "s  gives: reputation guild -5",
        "counter currency.gold  min: 0\ns  gives: currency gold -5",
        "counter n\ns  title: \"{var.n}: {count}/{target}\"  complete: 1 of (flag.a, flag.b)  sets: var.n = 1",
        // These are no dead ends.
        "s  takes: item key",
        "game kill rat  when: step.q#s\nquest q\ns",
        "possible seen  when: step.q#s\nquest q\ns",
        "s\nt  complete: kill rat  while: step.s  gives: item tail",
        // `allow`, wherever the finding is about.
        "reward pay  gives: item key  allow: reward-never-granted",
        "reward fee  gives: currency gold -5  outcome: done  allow: overdraw",
        "s  gives: currency gold -5  allow: overdraw",
        "quest q  allow: overdraw\ns  gives: currency gold -5",
        "counter n  allow: overdraw, reward-farm",
    ] {
        assert_eq!(found(&with_ending(outline)), [""; 0], "{outline}");
    }
}

#[test]
fn the_lists_cover_the_world_but_not_its_kinds() {
    let lists = "[game]\nactors = [\"rat\"]\nitems = []\nlocations = []\ncurrencies = []\nfactions = []\nvars = []";
    let check = |outline: &str| {
        found(&check(&[
            ("oqf.toml", lists),
            ("q.oqf", &format!("{outline}\nend  outcome: done")),
        ]))
    };
    for outline in [
        "s  gives: item x",
        "s  gives: reputation x",
        "s  takes: currency x",
        "s  location: x  sets: flag.a",
        "quest q  giver: x",
        "game kill x  once",
        "actor x  mortal",
    ] {
        assert_eq!(check(outline), ["error unknown-game-name x"], "{outline}");
    }
    assert_eq!(check("counter item.x"), ["error unknown-game-name x"]);
    let fine =
        "actor rat  is: pest\ncounter n\ns  complete: kill pest and var.n == 0  sets: var.n = 1";
    assert_eq!(check(fine), [""; 0]);
}

#[test]
fn habits_from_elsewhere_are_told_the_spelling_here() {
    for (outline, words) in [
        ("// the first step", "#"),
        ("s  gives: 20 crowns", "currency crowns 20"),
        ("s  gives: xp 50", "xp main 50"),
        ("s  deadline: 10 minutes  sets: flag.a", "PT10M"),
        ("s  unlock: greta is dead  sets: flag.a", "flag.greta.dead"),
        (
            "quest widow\ns  outcome: won\nquest q  unlock: quest.widow",
            "outcome.widow.won",
        ),
    ] {
        assert_says(&with_ending(outline), words);
    }
    assert!(advice(&with_ending("s  gives: currency gold -5")).contains("takes: currency gold 5"));
}

#[test]
fn the_new_words_are_still_ids_where_they_were() {
    let outline = "counter  complete: talk keeper hidden\ngame  unlock: step.counter  dialogue: game:intro
never  optional  unlock: step.game\npossible  unlock: step.never\nhidden  unlock: step.possible  outcome: done";
    let compilation = check(&[("q.oqf", outline)]);
    assert!(!compilation.has_errors(), "{:?}", found(&compilation));
    let steps = compilation
        .pack
        .steps()
        .map(|step| (step.id.as_str(), step.hidden));
    let ids = ["counter", "game", "never", "possible", "hidden"];
    assert_eq!(Vec::from_iter(steps), ids.map(|id| (id, false)));
}

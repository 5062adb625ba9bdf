//! Many quests or steps that wait for the same thing, where the engine looks at only some of them.

use oqf::{QuestId, QuestStatus, StepState};

use crate::support::{play, started, step};

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn a_variable_finds_its_readers_as_it_goes_between_strings_and_numbers() {
    let quest = |id: &str, unlock: &str| {
        format!(
            "quest {id}  withdraw  unlock: var.zone {unlock}\ngo  complete: reach x  outcome: o\n"
        )
    };
    let source = each(20, |nth| {
        quest(&format!("z{nth}"), &format!("== \"z{nth}\""))
    }) + &quest("deep", "< -2")
        + &quest("zero", "== 0")
        + &quest("high", ">= 5")
        + &quest("listed", "in [\"z3\", 7, true]")
        + &quest("away", "!= \"z3\"");
    let mut game = started(&source, "wait PT1S");
    for (value, offered) in [
        ("\"z3\"", "z3 listed"),
        ("\"z19\"", "z19 away"),
        ("7", "high listed away"),
        ("-3", "deep away"),
        ("-1", "away"),
        ("0", "zero away"),
        ("\"z3\"", "z3 listed"),
        ("\"nowhere\"", "away"),
        ("\"z0\"", "z0 away"),
        ("true", "listed away"),
        ("-9", "deep away"),
        ("null", "away"),
    ] {
        play(&mut game, &format!("var zone {value}"));
        let quests = game.pack().all::<QuestId>();
        let found = quests.filter(|&it| game.status(it) == QuestStatus::Offered);
        let found = Vec::from_iter(found.map(|it| it.as_str()));
        assert_eq!(found.join(" "), offered, "at {value}");
    }
}

#[test]
fn every_part_of_a_long_condition_counts() {
    for parts in [16, 17, 32, 45] {
        let joined = |word| Vec::from_iter((0..parts).map(|it| format!("flag.f{it}"))).join(word);
        let (all, any) = (joined(" and "), joined(" or "));
        let source = format!(
            "quest q\nall  complete: {all}\nany  complete: {any}\nend  complete: reach x  outcome: o"
        );
        for odd in 0..parts {
            let mut game = started(&source, "accept q");
            let (all, any) = (step(&game, "q#all"), step(&game, "q#any"));
            let mut alone = game.clone();
            play(&mut alone, &format!("flag f{odd}"));
            assert_eq!(alone.state(any), StepState::Done);
            for other in (0..parts).filter(|&it| it != odd) {
                play(&mut game, &format!("flag f{other}"));
            }
            assert_eq!(game.state(all), StepState::Active);
            play(&mut game, &format!("flag f{odd}"));
            assert_eq!(game.state(all), StepState::Done);
        }
    }
}

#[test]
fn open_templates_each_count_only_what_they_were_bound_to() {
    let source = each(60, |nth| {
        format!(
            "quest t{nth}\nparam what  type: item\nget  complete: collect $what 9  outcome: o\n"
        )
    });
    let mut game = started(&source, "wait PT1S");
    for nth in 0..60 {
        let item = nth % 25;
        play(
            &mut game,
            &format!("bind t{nth} what \"i{item}\"; accept t{nth}"),
        );
    }
    play(
        &mut game,
        "abandon t28; collect i3 2; collect i24; collect i99",
    );
    for nth in 0..60 {
        let expected = match nth {
            3 | 53 => 2,
            24 | 49 => 1,
            _ => 0,
        };
        assert_eq!(game.count(step(&game, &format!("t{nth}#get"))), expected);
    }
}

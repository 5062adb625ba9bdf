//! A game for completionists: wide conditions over a great many small quests.

use std::collections::BTreeSet;

use super::author::{Author, closed};

pub fn write(author: &mut Author) {
    let size = author.size;
    for number in 0..size {
        let mut unlock = String::new();
        if number > 0 && author.chance(70) {
            let recent = author.between(number.saturating_sub(20), number - 1);
            unlock = format!("unlock: {}", closed(&format!("case{recent}")));
        }
        author.quest(format!("case{number}  {unlock}"));
        let after = author.tasks(5, 5);
        author.line(format!(
            "free  {after}  complete: talk suspect{number}  outcome: freed"
        ));
        author.line(format!(
            "hang  {after}  complete: kill suspect{number}  outcome: hanged"
        ));
    }
    let feats = size / 15;
    (0..feats).for_each(|number| feat(author, number));
    // Only the feats that take either ending can all be won in one game.
    let compatible = (1..feats)
        .step_by(2)
        .map(|number| format!("outcome.feat{number}.earned"));
    let all = Vec::from_iter(compatible).join(" and ");
    author.quest("grand_slam");
    author.line(format!("earn  complete: {all}  outcome: earned"));
}

fn feat(author: &mut Author, number: usize) {
    let wanted = author.one_of(&[10, 30, 100, 200]).min(author.size);
    let mut cases = BTreeSet::new();
    while cases.len() < wanted {
        cases.insert(author.below(author.size));
    }
    author.quest(format!("feat{number}"));
    let needs = cases.into_iter().map(|case| match number % 4 {
        0 => format!("outcome.case{case}.freed"),
        1 => format!("(outcome.case{case}.freed or outcome.case{case}.hanged)"),
        2 => format!("outcome.case{case}.{}", author.one_of(&["freed", "hanged"])),
        _ => {
            author.line(format!(
                "tick{case}  complete: {}",
                closed(&format!("case{case}"))
            ));
            format!("step.tick{case}")
        }
    });
    let all = Vec::from_iter(needs).join(" and ");
    let cell = if number % 4 == 3 {
        "unlock"
    } else {
        "complete"
    };
    author.line(format!("earn  {cell}: {all}  outcome: earned"));
}

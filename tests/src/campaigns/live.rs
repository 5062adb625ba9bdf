//! A live service, where nearly everything repeats and expires by the calendar.

use super::author::Author;

const TRAINED: &str = "outcome.induction.won";

pub fn write(author: &mut Author) {
    let (dailies, weeklies) = (author.size * 7 / 10, author.size / 5);
    author.list("vars", &["level"]);
    author.quest("induction  essential");
    author.line("greet  complete: talk sergeant");
    author.line("drill  unlock: step.greet  complete: kill target 3  outcome: won");
    for number in 0..dailies {
        let also = match author.below(5) {
            0 => format!(" and time.weekday == {}", author.between(1, 6)),
            1 => format!(" and var.level >= {}", author.between(1, 50)),
            2 if number > 0 => {
                let runs = author.one_of(&[1, 3, 10]);
                format!(" and runs.daily{} >= {runs}", author.below(number))
            }
            _ => String::new(),
        };
        chore(
            author,
            &format!("daily{number}"),
            "day",
            &format!("{TRAINED}{also}"),
        );
    }
    for number in 0..weeklies {
        let daily = author.below(dailies);
        let unlock = match author.below(3) {
            0 => format!("streak.daily{daily} >= {}", author.one_of(&[3, 5, 7])),
            1 => format!("runs.daily{daily}.won >= 5"),
            _ => TRAINED.to_owned(),
        };
        chore(author, &format!("weekly{number}"), "week", &unlock);
    }
    for number in 0..author.size - dailies - weeklies {
        author.quest(format!("badge{number}  unlock: {TRAINED}"));
        let (daily, days) = (author.below(dailies), author.one_of(&[7, 14, 30]));
        author.line(format!("loyal  complete: streak.daily{daily} >= {days}"));
        let (weekly, weeks) = (author.below(weeklies), author.one_of(&[4, 12]));
        let (daily, days) = (author.below(dailies), author.one_of(&[20, 50, 100]));
        author.line(format!(
            "veteran  complete: runs.weekly{weekly}.won >= {weeks} and runs.daily{daily}.won >= {days}"
        ));
        author.line(
            "wear  unlock: step.loyal and step.veteran  complete: interact locker  outcome: won",
        );
    }
}

fn chore(author: &mut Author, id: &str, period: &str, unlock: &str) {
    author.quest(format!(
        "{id}  repeat  cooldown: {period}  expire: {period}  unlock: {unlock}"
    ));
    author.line("reward wage  gives: currency gems 5  outcome: won");
    let mut goals = Vec::new();
    for number in 0..author.between(1, 3) {
        let verb = author.one_of(&["kill foe", "collect loot", "event round"]);
        let (name, count) = (author.below(25), author.one_of(&[3, 5, 10, 25]));
        author.line(format!("goal{number}  complete: {verb}{name} {count}"));
        goals.push(format!("step.goal{number}"));
    }
    let met = goals.join(" and ");
    author.line(format!(
        "cash_in  unlock: {met}  complete: interact kiosk  outcome: won"
    ));
}

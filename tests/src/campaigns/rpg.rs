//! A single-player RPG. Like work in progress, it holds a few real faults: a boss can die too early.

use super::author::{Author, closed, failed};

const WORLD_FLAGS: usize = 20;

struct Saga<'a> {
    author: &'a mut Author,
    chapters: usize,
    /// Each quest so far, with the number of its steps.
    written: Vec<(String, usize)>,
    unique_kills: Vec<String>,
}

pub fn write(author: &mut Author) {
    let size = author.size;
    let mut saga = Saga {
        chapters: size / 10,
        author,
        written: Vec::new(),
        unique_kills: Vec::new(),
    };
    (0..size).for_each(|number| saga.quest(number));
    let flags = Vec::from_iter((0..WORLD_FLAGS).map(|number| format!("omen{number}")));
    saga.author.list("vars", &["level"]);
    saga.author.list("flags", &flags);
    saga.author.list("once", &saga.unique_kills);
}

impl Saga<'_> {
    fn quest(&mut self, number: usize) {
        let is_side = number >= self.chapters;
        let id = format!("{}{number}", if is_side { "tale" } else { "chapter" });
        let cells = match number.checked_sub(1) {
            _ if is_side => self.side_cells(),
            Some(last) => format!(
                "essential  unlock: outcome.chapter{last}.mercy or outcome.chapter{last}.wrath"
            ),
            None => "essential".to_owned(),
        };
        self.author.quest(format!("{id}  {cells}"));
        self.author
            .line("reward purse  gives: currency gold 100  outcome: mercy");
        self.author.line(format!(
            "reward fame  gives: flag {id}_told  outcome: mercy"
        ));
        let steps = self.steps(&id, is_side);
        self.written.push((id, steps));
    }

    fn side_cells(&mut self) -> String {
        let chapter = self.author.below(self.chapters - 1);
        let begun = closed(&format!("chapter{chapter}"));
        let (other, steps) = self.author.one_of(&self.written);
        match self.author.below(100) {
            0..30 => format!("unlock: {begun}"),
            30..50 => format!("unlock: outcome.{other}.mercy"),
            50..62 => format!("unlock: flag.{other}_told"),
            62..70 => format!("unlock: step.{other}#beat{}", self.author.below(steps)),
            70..82 => format!("unlock: var.level >= {}", self.author.between(1, 40)),
            82..87 => {
                let last = (chapter + 3).min(self.chapters - 1);
                format!("withdraw  unlock: {begun} and quest.chapter{last} != \"closed\"")
            }
            _ => String::new(),
        }
    }

    /// Returns how many steps come before the endings.
    fn steps(&mut self, id: &str, is_side: bool) -> usize {
        let length = self.author.between(10, 40);
        let opening = self.author.objective();
        self.author
            .line(format!("beat0  start step  complete: {opening}"));
        let (mut after, mut losses, mut next) = ("step.beat0".to_owned(), Vec::new(), 1);
        while next < length {
            let step = format!("beat{next}");
            let mut goal = self.author.objective();
            next += 1;
            match self.author.below(100) {
                0..12 => {
                    let (twin, other_goal) = (format!("beat{next}"), self.author.objective());
                    self.author
                        .line(format!("{step}  unlock: {after}  complete: {goal}"));
                    self.author
                        .line(format!("{twin}  unlock: {after}  complete: {other_goal}"));
                    let joint = self.author.one_of(&["and", "or"]);
                    after = format!("step.{step} {joint} step.{twin}");
                    next += 1;
                    continue;
                }
                12..20 if !self.written.is_empty() => {
                    let (other, _) = self.author.one_of(&self.written);
                    self.author.line(format!(
                        "{step}  optional  unlock: ({after}) and flag.{other}_told  \
                         complete: {goal}  gives: xp bonus 10"
                    ));
                    continue;
                }
                20..23 => {
                    let omen = self.author.below(WORLD_FLAGS);
                    let loot = self.author.below(self.author.size / 3);
                    goal = format!("collect loot{loot} and flag.omen{omen}");
                }
                23 if is_side => {
                    goal = format!("kill {id}_{step}_boss");
                    self.unique_kills.push(goal.clone());
                }
                24..28 if is_side => {
                    goal = format!("{goal}  {}", self.risk());
                    losses.push(failed(&step));
                }
                _ => {}
            }
            self.author
                .line(format!("{step}  unlock: {after}  complete: {goal}"));
            after = format!("step.{step}");
        }
        for (ending, goal) in [("mercy", "talk villain"), ("wrath", "interact pyre")] {
            self.author.line(format!(
                "{ending}  unlock: {after}  complete: {goal}_{id}  outcome: {ending}"
            ));
        }
        if !losses.is_empty() {
            let lost = losses.join(" or ");
            self.author
                .line(format!("ruin  unlock: {lost}  outcome: ruin failed"));
        }
        length
    }

    fn risk(&mut self) -> String {
        match self.author.below(3) {
            0 => format!(
                "fail: event escort{}.fell",
                self.author.below(self.author.size / 5)
            ),
            1 => "deadline: PT10M  clock: play".to_owned(),
            _ => {
                let late = self.author.between(self.chapters / 2, self.chapters - 1);
                format!("fail: {}", closed(&format!("chapter{late}")))
            }
        }
    }
}

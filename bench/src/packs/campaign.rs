//! A campaign of any size in the compact spelling: story lines of quests, each a run of scenes.

use fastrand::Rng;

const STORY_LINES: usize = 40;
const VERBS: [&str; 6] = ["find", "mend", "guard", "follow", "question", "clear"];
const NOUNS: [&str; 7] = [
    "mill", "ford", "smuggler", "orchard", "bell", "caravan", "shrine",
];

/// What every quest of the campaign has in common.
#[derive(Clone, Copy, PartialEq)]
pub enum Twist {
    None,
    /// It expires, and every other step has a deadline.
    Timers,
    /// It waits for no other quest.
    Independent,
    /// Its offer and its ending read one flag.
    SharedFlag,
    /// It has a second ending, for those who won an earlier quest.
    Entwined,
    /// Its first step has a conversation.
    Spoken,
    Misspelt,
    Unparsable,
    Unwinnable,
}

#[derive(Default)]
struct Step<'a> {
    flags: &'a str,
    unlock: &'a str,
    complete: &'a str,
    fail: &'a str,
    outcome: &'a str,
    dialogue: &'a str,
}

struct Author {
    random: Rng,
    /// How many names of each kind the game has.
    names: usize,
    twist: Twist,
    text: String,
    steps: usize,
}

/// The lines of each quest.
pub fn quests(count: usize, twist: Twist) -> Vec<String> {
    let mut author = Author::new(count, twist);
    (0..count).map(|number| author.quest(number, 3)).collect()
}

/// A file with one quest of about this many steps.
pub fn long_quest(steps: usize, twist: Twist) -> String {
    format!("OQF1\n{}", Author::new(steps, twist).quest(0, steps / 2))
}

impl Author {
    fn new(size: usize, twist: Twist) -> Self {
        Self {
            random: Rng::with_seed(7),
            names: 30 + size / 3,
            twist,
            text: String::new(),
            steps: 0,
        }
    }

    fn quest(&mut self, number: usize, scenes: usize) -> String {
        self.head(number);
        let giver = format!("talk npc_{number}");
        let conversation = format!("oqf:chat_{number}");
        let mut last = self.step(Step {
            flags: "s",
            complete: &giver,
            dialogue: if self.twist == Twist::Spoken {
                &conversation
            } else {
                ""
            },
            ..Step::default()
        });
        for _ in 0..scenes + self.random.usize(..2) {
            last = self.scene(&last);
        }
        self.ending(&last, &giver);
        if self.twist == Twist::Entwined && number > 0 {
            let earlier = self.random.usize(..number);
            self.step(Step {
                unlock: &format!("{last} and outcome.tale_{earlier}.won"),
                complete: &format!("talk npc_{earlier}"),
                outcome: "helped",
                ..Step::default()
            });
        }
        std::mem::take(&mut self.text)
    }

    fn head(&mut self, number: usize) {
        let mut needs = Vec::new();
        if number >= STORY_LINES && self.twist != Twist::Independent {
            needs.push(format!("quest.tale_{} == \"closed\"", number - STORY_LINES));
            if self.random.u8(..4) == 0 {
                needs.push(format!("outcome.tale_{}.won", self.random.usize(..number)));
            }
        }
        needs.extend((self.twist == Twist::SharedFlag).then(|| "flag.at_peace".to_owned()));
        let expire = if self.twist == Twist::Timers {
            "P2D"
        } else {
            ""
        };
        self.steps = 0;
        self.text = format!(
            "Q\ttale_{number}\t1\t\t\t{}\tTale {number}\tWord of trouble has reached the inn.\t\t{expire}\n\
             R\tpurse\tcurrency\tgold\t{}\twon\n",
            needs.join(" and "),
            self.random.u32(10..500),
        );
    }

    /// Adds some steps that follow `after`, and returns the condition that they are over.
    fn scene(&mut self, after: &str) -> String {
        match self.random.u8(..6) {
            0 => format!("{} and {}", self.task(after), self.task(after)),
            1 => format!("({} or {})", self.task(after), self.task(after)),
            2 => {
                let level = self.random.u8(2..40);
                let shortcut = self.task(&format!("{after} and var.level >= {level}"));
                format!("({} or {shortcut})", self.task(after))
            }
            3 => {
                let (goal, alarm) = (self.objective(), self.random.usize(..self.names));
                let sneak = self.step(Step {
                    unlock: after,
                    complete: &goal,
                    fail: &format!("event alarm_{alarm}"),
                    ..Step::default()
                });
                format!(
                    "({sneak} or {})",
                    self.task(&format!("{sneak} == \"failed\""))
                )
            }
            _ => {
                let first = self.task(after);
                self.task(&first)
            }
        }
    }

    fn ending(&mut self, after: &str, giver: &str) {
        let (unlock, fail) = match self.twist {
            Twist::SharedFlag => (format!("{after} and flag.at_peace"), ""),
            Twist::Misspelt => (
                format!("{after} and outcome.tael_{}.won", self.random.u16(..)),
                "",
            ),
            Twist::Unparsable => (format!("{after} && step.last"), ""),
            Twist::Unwinnable => (after.to_owned(), "event giver.died"),
            _ => (after.to_owned(), ""),
        };
        self.step(Step {
            unlock: &unlock,
            complete: giver,
            fail,
            outcome: "won",
            ..Step::default()
        });
    }

    fn task(&mut self, unlock: &str) -> String {
        let complete = &self.objective();
        self.step(Step {
            unlock,
            complete,
            ..Step::default()
        })
    }

    fn objective(&mut self) -> String {
        let (name, count) = (self.random.usize(..self.names), self.random.u8(1..6));
        match self.random.u8(..4) {
            0 => format!("kill foe_{name} {count}"),
            1 => format!("collect loot_{name} {count}"),
            2 => format!("reach site_{name}"),
            _ => format!("interact lever_{name}"),
        }
    }

    /// Writes the step's line, and returns its path.
    fn step(&mut self, step: Step) -> String {
        let Step {
            flags,
            unlock,
            complete,
            fail,
            outcome,
            dialogue,
        } = step;
        let verb = VERBS[self.random.usize(..VERBS.len())];
        let noun = NOUNS[self.random.usize(..NOUNS.len())];
        let (id, league) = (format!("{verb}_{noun}_{}", self.steps), self.random.u32(..));
        let timed = self.twist == Twist::Timers && self.steps % 2 == 1;
        let deadline = if timed {
            format!("PT{}M", self.random.u8(20..90))
        } else {
            String::new()
        };
        self.steps += 1;
        self.text += &format!(
            "S\t{id}\t{flags}\t{unlock}\t\t{complete}\t{fail}\t{outcome}\t\t{dialogue}\t\t\t\
             Go and {verb} the {noun}\tThe {noun} is by milestone {league}.\t{deadline}\n"
        );
        format!("step.{id}")
    }
}

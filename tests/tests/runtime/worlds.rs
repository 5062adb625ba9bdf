//! Random outlines that use the world's records and cells, and random play of them.

use fastrand::Rng;

const COUNTERS: &[&str] = &["currency.gold", "item.gem", "reputation.guild", "marks"];
const GOODS: &[&str] = &[
    "currency gold",
    "currency gold",
    "item gem",
    "reputation guild",
];
const FLAGS: &[&str] = &["a", "b", "ann.dead"];
const INPUTS: &[&str] = &[
    "talk ann",
    "talk ann",
    "talk ann",
    "kill ghoul",
    "kill ann",
    "collect gem",
    "reach crypt",
    "event bell",
];
const KINDS: &[&str] = &[
    "kill undead",
    "collect loot",
    "reach ruin",
    "event flag.set",
];

pub struct World {
    rng: Rng,
    /// How many steps each quest has. The last is its ending.
    steps: Vec<usize>,
    /// The counters that the game may set.
    supplied: Vec<&'static str>,
    /// Whether the quest being made has parameters.
    has_params: bool,
}

impl World {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let steps = (0..rng.usize(2..=4)).map(|_| rng.usize(1..=4)).collect();
        Self {
            rng,
            steps,
            supplied: vec!["item.bone"],
            has_params: false,
        }
    }

    fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.rng.usize(..from.len())]
    }

    /// Some words, one time in `n`.
    fn maybe(&mut self, n: u8, make: impl FnOnce(&mut Self) -> String) -> String {
        if self.rng.u8(..n) == 0 {
            format!("  {}", make(self))
        } else {
            String::new()
        }
    }

    fn mark(&mut self, n: u8, mark: &str) -> String {
        self.maybe(n, |_| mark.into())
    }

    fn list(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> String) -> String {
        Vec::from_iter((0..self.rng.usize(1..=most)).map(|_| make(self))).join(", ")
    }

    fn amount(&mut self, least: i32) -> String {
        match self.has_params && self.rng.u8(..3) == 0 {
            true => "$n".into(),
            false => self.rng.i32(least..=3).to_string(),
        }
    }

    fn goods(&mut self, least: i32) -> String {
        let goods = if self.has_params && self.rng.u8(..3) == 0 {
            "item $what"
        } else {
            self.pick(GOODS)
        };
        format!("{goods} {}", self.amount(least))
    }

    fn effect(&mut self) -> String {
        match self.rng.u8(..3) {
            0 => format!(
                "flag.{}{}",
                self.pick(FLAGS),
                self.pick(&["", "", " = false", " = \"x\""])
            ),
            _ => format!(
                "var.{} {} {}",
                self.pick(&["marks", "marks", "reputation.guild"]),
                self.pick(&["+=", "+=", "-=", "="]),
                self.amount(0)
            ),
        }
    }

    /// It may read the first `readable` steps of its own quest.
    fn condition(&mut self, readable: usize, depth: u8) -> String {
        let quest = self.rng.usize(..self.steps.len());
        let part = |world: &mut Self| world.condition(readable, depth - 1);
        match self.rng.u8(..if depth == 0 { 8 } else { 13 }) {
            0 if readable > 0 => format!("step.s{}", self.rng.usize(..readable)),
            1 if readable > 0 => format!(
                "count.s{} < {}",
                self.rng.usize(..readable),
                self.rng.u8(1..4)
            ),
            0..=2 => format!("{}flag.{}", self.pick(&["", "not "]), self.pick(FLAGS)),
            3 => format!("quest.q{quest} {} \"open\"", self.pick(&["==", "!="])),
            4..=7 => format!(
                "var.{} {} {}",
                self.pick(COUNTERS),
                self.pick(&[">=", ">=", "<", "!="]),
                self.rng.u8(..5)
            ),
            8 => format!(
                "({} {} {})",
                part(self),
                self.pick(&["and", "or"]),
                part(self)
            ),
            _ => format!(
                "{}{} of ({})",
                self.pick(&["", "", "not "]),
                self.pick(&[0, 1, 1, 2, 2, 3]),
                self.list(4, part)
            ),
        }
    }

    fn objective(&mut self) -> String {
        let inputs = if self.has_params {
            &["kill $foe", "collect $what"]
        } else {
            KINDS
        };
        let input = if self.rng.u8(..3) == 0 {
            self.pick(inputs)
        } else {
            self.pick(INPUTS)
        };
        let is_counted = !input.starts_with("talk") && !input.starts_with("reach");
        format!(
            "{input}{}",
            if is_counted {
                self.pick(&["", " 2", " 3"])
            } else {
                ""
            }
        )
    }

    fn step(&mut self, index: usize, is_ending: bool) -> String {
        let mut line = format!(
            "s{index}{}{}",
            self.mark(4, "repeat"),
            self.mark(6, "hidden")
        );
        line += &self.maybe(2, |world| format!("unlock: {}", world.condition(index, 1)));
        if self.rng.u8(..5) == 0 {
            line += &self.maybe(2, |world| {
                format!("complete: {}", world.condition(index, 2))
            });
        } else {
            line += &format!("  complete: {}", self.objective());
            line += &self.maybe(6, |world| format!("and {}", world.condition(index, 1)));
            line += &self.maybe(3, |world| format!("while: {}", world.condition(index, 1)));
        }
        line += &self.maybe(10, |world| format!("fail: {}", world.objective()));
        line += &self.maybe(2, |world| {
            format!("takes: {}", world.list(2, |world| world.goods(1)))
        });
        line += &self.mark(4, "rewards: pay");
        line += &self.maybe(2, |world| {
            format!("gives: {}", world.list(2, |world| world.goods(-2)))
        });
        line += &self.maybe(2, |world| format!("sets: {}", world.list(2, Self::effect)));
        if is_ending {
            line += self.pick(&["  outcome: end", "  outcome: end", "  outcome: end failed"]);
        }
        line + "\n"
    }

    fn quest(&mut self, index: usize) -> String {
        self.has_params = self.rng.u8(..4) == 0;
        let mut text = format!(
            "quest q{index}{}{}{}",
            self.mark(2, "repeat"),
            self.mark(6, "hidden"),
            self.mark(3, "giver: ann")
        );
        text += &self.maybe(4, |world| format!("unlock: {}", world.condition(0, 1)));
        if self.has_params {
            text += "\nparam n  type: number\nparam foe  type: actor";
            text += &format!(
                "{}\nparam what  type: item{}",
                self.mark(2, "constraint: undead"),
                self.mark(3, "constraint: loot")
            );
        }
        text += &format!(
            "\nreward pay  gives: {}{}\n",
            self.goods(0),
            self.mark(2, "outcome: end")
        );
        let steps = self.steps[index];
        text + &String::from_iter((0..steps).map(|step| self.step(step, step + 1 == steps)))
    }

    fn counter(&mut self, name: &'static str) -> String {
        let mut line = format!(
            "counter {name}{}{}",
            self.mark(3, "min: -2"),
            self.mark(2, "max: 5")
        );
        line += &self.maybe(1, |world| format!("start: {}", world.rng.u8(..5)));
        if self.rng.bool() {
            line += "  game: adds, takes";
            self.supplied.push(name);
        }
        line + "\n"
    }

    pub fn outline(&mut self) -> String {
        let mut text = format!("actor ann{}\n", self.mark(2, "mortal"));
        text += "actor ghoul  is: undead, foe\nactor lich  is: undead\nitem gem  is: loot\nlocation crypt  is: ruin\n";
        for &name in COUNTERS {
            // Without a record, it is a counter only if some step takes it.
            match name == "item.gem" && self.rng.bool() {
                true => self.supplied.push(name),
                false => text += &self.counter(name),
            }
        }
        for _ in 0..self.rng.u8(..4) {
            let input = if self.rng.u8(..3) == 0 {
                self.pick(&["flag a", "var item.bone"])
            } else {
                self.pick(INPUTS)
            };
            let when = self.maybe(2, |world| format!("when: {}", world.condition(0, 1)));
            text += &format!(
                "game {input}{}{when}  sets: {}\n",
                self.mark(3, "once"),
                self.list(2, Self::effect)
            );
        }
        text + &String::from_iter((0..self.steps.len()).map(|index| self.quest(index)))
    }

    pub fn line(&mut self) -> String {
        let quest = self.rng.usize(..self.steps.len());
        match self.rng.u8(..24) {
            0..=6 => format!("accept q{quest}"),
            7 => format!("abandon q{quest}"),
            8 => format!(
                "force q{quest}#s{} {}",
                self.rng.usize(..self.steps[quest]),
                self.pick(&["done", "locked", "failed"])
            ),
            9 | 10 => {
                let (n, foe) = (
                    self.pick(&["1", "2", "1.5"]),
                    self.pick(&["ghoul", "lich", "ann", "undead"]),
                );
                format!(
                    "bind q{quest} n {n} foe \"{foe}\" what \"{}\"",
                    self.pick(&["gem", "gem", "bone"])
                )
            }
            11..=13 => {
                let name = self.supplied[self.rng.usize(..self.supplied.len())];
                format!("var {name} {}", self.rng.i8(-1..8))
            }
            14 => format!("flag {} {}", self.pick(FLAGS), self.rng.bool()),
            15 | 16 => format!(
                "{} {}",
                self.pick(&[
                    "kill lich",
                    "kill ghoul",
                    "collect gem",
                    "collect bone",
                    "event bell"
                ]),
                self.rng.u8(..5)
            ),
            _ => self.pick(INPUTS).into(),
        }
    }
}

//! Random conditions, over what a sample's quests have.

use super::Dice;

impl Dice {
    pub(super) fn scalar_test(&mut self, is_flag: bool) -> String {
        let name = self.pick(if is_flag {
            &["f", "f", "g"]
        } else {
            &["v", "v", "w"]
        });
        let (test, values): (_, &[_]) = match self.rng.u8(..10) {
            0 => (" == 2", &["2"]),
            1 => (" > 1", &["2", "3"]),
            2 => (" != true", &["true"]),
            _ => ("", &["true"]),
        };
        let known = if is_flag {
            &mut self.flags
        } else {
            &mut self.vars
        };
        let unset = if is_flag { "false" } else { "null" };
        known
            .entry(name)
            .or_default()
            .extend(values.iter().chain([&unset]));
        format!("{}.{name}{test}", if is_flag { "flag" } else { "var" })
    }

    pub(super) fn time_test(&mut self) -> String {
        self.sample.weekly |= self.one_in(12);
        let test = match self.sample.weekly && self.rng.bool() {
            true => self.pick(&["time.weekday == 5", "time.weekday < 3"]),
            false => self.pick(&[
                "time.hour >= 12",
                "time.hour < 6",
                "time.hour >= 18",
                "time.day >= 2",
                "time.day < 1",
            ]),
        };
        test.to_owned()
    }

    fn pair_test(&mut self, readable: usize) -> String {
        self.sample.partial = true;
        self.vars
            .entry("v")
            .or_default()
            .extend(["null", "0", "1", "2"]);
        let op = self.pick(&["==", "<", ">=", "!="]);
        if readable > 1 && self.rng.bool() {
            let [left, right] = [(); 2].map(|()| self.rng.usize(..readable));
            return format!("count.s{left} {op} count.s{right}");
        }
        let other = match self.rng.u8(..3) {
            0 if readable > 0 => format!("count.s{}", self.rng.usize(..readable)),
            1 => format!("runs.q{}", self.rng.usize(..self.outlines.len())),
            _ => {
                self.flags
                    .entry("f")
                    .or_default()
                    .extend(["false", "1", "2"]);
                "flag.f".to_owned()
            }
        };
        format!("var.v {op} {other}")
    }

    pub(super) fn test_of_quest(&mut self, quest: usize) -> String {
        let outline = self.outlines[quest];
        let ending = self.rng.usize(..outline.endings);
        match self.rng.u8(..12) {
            0..=2 if outline.steps > outline.endings => {
                let step = self.rng.usize(..outline.steps - outline.endings);
                format!("step.q{quest}#s{step}{}", self.state_test())
            }
            3 | 4 => {
                let op = self.pick(&["==", "==", "!="]);
                let status = self.pick(&["closed", "closed", "open", "offered", "unseen"]);
                format!("quest.q{quest} {op} \"{status}\"")
            }
            5 | 6 if outline.daily => format!("streak.q{quest} >= {}", self.rng.u8(1..=3)),
            5..=7 if outline.repeats => {
                let (part, op) = (
                    self.pick(&["", ".end0"]),
                    self.pick(&[">=", ">=", "==", "<"]),
                );
                format!("runs.q{quest}{part} {op} {}", self.rng.u8(1..=3))
            }
            8 if outline.expires => format!("outcome.q{quest}.expired"),
            _ => format!("outcome.q{quest}.end{ending}"),
        }
    }

    fn state_test(&mut self) -> &'static str {
        let others = [
            " == \"failed\"",
            " == \"failed\"",
            " == \"active\"",
            " != \"active\"",
            " == \"locked\"",
            " == \"available\"",
            " in [\"done\", \"failed\"]",
            " == \"skipped\"",
        ];
        if self.one_in(3) {
            self.pick(&others)
        } else {
            ""
        }
    }

    /// `readable` is how many of the quest's first steps it may read.
    fn test(&mut self, own: usize, readable: usize) -> String {
        if let Some(world) = self.world
            && self.one_in(3)
            && let Some(test) = self.world_test(world)
        {
            return test;
        }
        loop {
            return match self.rng.u8(..24) {
                0..=7 if readable > 0 => {
                    format!("step.s{}{}", self.rng.usize(..readable), self.state_test())
                }
                8 | 9 if readable > 0 && self.has.counts => {
                    let op = self.pick(&[">=", ">=", "==", "<"]);
                    format!(
                        "count.s{} {op} {}",
                        self.rng.usize(..readable),
                        self.rng.u8(1..=3)
                    )
                }
                10..=13 if self.has.flags => self.scalar_test(true),
                14 | 15 if self.has.vars => self.scalar_test(false),
                16 | 17 if self.sample.timed => self.time_test(),
                18 if self.has.pairs => self.pair_test(readable),
                19 if self.outlines[own].params && readable > 0 => self
                    .pick(&["param.n > 1", "param.what == \"i0\""])
                    .to_owned(),
                20..=23 => {
                    let quest = self.rng.usize(..self.outlines.len());
                    if quest == own
                        && !(self.outlines[own].repeats && self.one_in(2))
                        && !self.one_in(20)
                    {
                        continue;
                    }
                    let test = self.test_of_quest(quest);
                    if quest == own && test.starts_with("step.") {
                        continue;
                    }
                    test
                }
                _ => continue,
            };
        }
    }

    pub(super) fn condition(&mut self, own: usize, readable: usize, depth: u8) -> String {
        if self.world.is_some() && depth > 0 && self.one_in(8) {
            let parts = [(); 3].map(|()| self.condition(own, readable, 0));
            return format!("{} of ({})", self.pick(&[1, 2, 2, 2, 3]), parts.join(", "));
        }
        match self.rng.u8(..if depth == 0 { 6 } else { 11 }) {
            0..=4 => self.test(own, readable),
            5 => format!("not ({})", self.test(own, readable)),
            joint => {
                let [left, right] = [(); 2].map(|()| self.condition(own, readable, depth - 1));
                format!("({left} {} {right})", if joint < 9 { "and" } else { "or" })
            }
        }
    }
}

//! Random packs and random play, from few names so that they meet often.

use fastrand::Rng;
use serde_json::{Value, json};

const STATES: &[&str] = &["locked", "available", "active", "done", "failed", "skipped"];
const STATUSES: &[&str] = &["unseen", "offered", "open", "closed"];
const ORDERS: &[&str] = &["==", "!=", "<", "<=", ">", ">="];
const NAMES: &[&str] = &["a", "b"];
const TOPICS: &[&str] = &["c", "c#x", "c#y", "d#x"];
const EVENTS: &[&str] = &[
    "a",
    "b",
    "a",
    "actor.killed",
    "item.collected",
    "dialogue.ended",
    "flag.set",
    "quest.q0.step.s0.custom",
];
const PERIODS: &[&str] = &["PT10M", "PT1H", "P1D", "day", "day", "week", "month"];
/// 2027-03-13T22:00:00Z: the evening before the clocks change in New York.
const START: i64 = 1_804_975_200_000;

/// What a quest has, so that others can refer to it.
#[derive(Clone)]
struct Shape {
    steps: usize,
    /// The last steps are the endings.
    endings: usize,
    expires: bool,
    params: bool,
    cooldown: Option<&'static str>,
    /// Its steps all repeat, so they may depend on each other in a circle.
    circular: bool,
}

pub struct Dice {
    rng: Rng,
    shapes: Vec<Shape>,
    timed: bool,
    /// How many of its own quest's first steps the condition being made may read.
    readable: usize,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let timed = rng.bool();
        // The engine keeps the state of more than 64 quests, timers or objectives in pages.
        let quests = if seed % 16 == 15 { 65..=80 } else { 1..=4 };
        let shapes = (0..rng.usize(quests)).map(|_| {
            let steps = rng.usize(2..=6);
            Shape {
                steps,
                endings: rng.usize(1..=(steps - 1).min(2)),
                expires: timed && rng.u8(..4) == 0,
                params: rng.u8(..4) == 0,
                cooldown: rng.choice(PERIODS).copied().filter(|_| timed && rng.bool()),
                circular: rng.u8(..4) == 0,
            }
        });
        let shapes = shapes.collect();
        Self {
            rng,
            shapes,
            timed,
            readable: 0,
        }
    }

    pub fn one_in(&mut self, n: u32) -> bool {
        self.rng.u32(..n) == 0
    }

    pub fn pick<T: Clone>(&mut self, from: &[T]) -> T {
        from[self.rng.usize(..from.len())].clone()
    }

    fn any_step(&mut self) -> (usize, usize) {
        let quest = self.rng.usize(..self.shapes.len());
        (quest, self.rng.usize(..self.shapes[quest].steps))
    }

    fn scalar(&mut self) -> Value {
        let numbers = [
            json!(0),
            json!(1),
            json!(2),
            json!(3),
            json!(1.5),
            json!(-1),
        ];
        let others = [
            json!(true),
            json!(true),
            json!(false),
            json!("a"),
            json!("done"),
            json!(""),
        ];
        let numeric = self.rng.bool();
        self.pick(if numeric { &numbers } else { &others })
    }

    /// A path that holds a number, and a number that it is likely to pass.
    fn numeric(&mut self, own: usize) -> (String, Value) {
        let (quest, small) = (self.any_step().0, json!(self.rng.u8(..4)));
        match self.rng.u8(..if self.timed { 9 } else { 5 }) {
            0 if self.shapes[own].params => ("param.n".into(), small),
            0..=2 if self.readable > 0 => {
                (format!("count.s{}", self.rng.usize(..self.readable)), small)
            }
            0..=3 => (format!("runs.q{quest}"), small),
            4 => (format!("runs.q{quest}.end0"), small),
            5 if self.shapes[quest]
                .cooldown
                .is_some_and(|it| !it.starts_with('P')) =>
            {
                (format!("streak.q{quest}"), small)
            }
            6 => (
                "time.now".into(),
                json!(START + self.rng.i64(0..200) * 600_000),
            ),
            _ => {
                let fields = [
                    ("hour", 12),
                    ("hour", 3),
                    ("minute", 30),
                    ("weekday", 5),
                    ("day", 20_892),
                    ("week", 2985),
                ];
                let (field, value) = self.pick(&fields);
                (format!("time.{field}"), json!(value))
            }
        }
    }

    /// A path, and a value that it may hold.
    fn variable(&mut self, own: usize) -> (String, Value) {
        let (quest, step) = self.any_step();
        let state = json!(if self.rng.bool() {
            "done"
        } else {
            self.pick(STATES)
        });
        match self.rng.u8(..12) {
            0..=3 if self.readable > 0 => {
                (format!("step.s{}", self.rng.usize(..self.readable)), state)
            }
            4 if step < self.shapes[quest].steps - self.shapes[quest].endings && quest != own => {
                (format!("step.q{quest}#s{step}"), state)
            }
            4 | 5 => (format!("quest.q{quest}"), json!(self.pick(STATUSES))),
            6 if self.shapes[quest].expires => (format!("outcome.q{quest}.expired"), json!(true)),
            6 => (format!("outcome.q{quest}.end0"), json!(self.rng.bool())),
            7 if self.shapes[own].params => ("param.what".into(), json!(self.pick(NAMES))),
            7..=9 => (format!("flag.{}", self.pick(NAMES)), self.scalar()),
            _ => (format!("var.{}", self.pick(NAMES)), self.scalar()),
        }
    }

    fn condition(&mut self, own: usize, depth: u8) -> Value {
        let read = |(path, _): (String, Value)| json!({ "var": path });
        let order = self.pick(ORDERS);
        let (path, value) = self.variable(own);
        let var = json!({ "var": path });
        match self.rng.u8(..if depth == 0 { 14 } else { 22 }) {
            0..=4 => json!({ "==": [var, value] }),
            5 => json!({ "!=": [var, value] }),
            6 => json!({ order: [var, value] }),
            7 => json!({ order: [value, var] }),
            8 => json!({ "in": [var, [value, self.scalar()]] }),
            9 => json!({ order: [var, read(self.variable(own))] }),
            10 => var,
            11 => json!({ order: [read(self.numeric(own)), read(self.numeric(own))] }),
            12 | 13 => {
                let (path, number) = self.numeric(own);
                json!({ order: [{ "var": path }, number] })
            }
            14 | 15 => json!({ "!": [self.condition(own, depth - 1)] }),
            16 => {
                json!({ order: [self.condition(own, depth - 1), self.condition(own, depth - 1)] })
            }
            joint => {
                let parts: Vec<_> = (0..self.rng.u8(2..=3))
                    .map(|_| self.condition(own, depth - 1))
                    .collect();
                json!({ if joint < 19 { "and" } else { "or" }: parts })
            }
        }
    }

    fn objective(&mut self, own: usize) -> Value {
        let params = self.shapes[own].params;
        let name = self.pick(NAMES);
        let count = if params && self.rng.bool() {
            json!("$n")
        } else {
            json!(self.rng.u8(1..=3))
        };
        let (bound, or) = (
            params && self.rng.bool(),
            |bound, param, given| if bound { param } else { given },
        );
        match self.rng.u8(..8) {
            0 => json!({ "kind": "kill", "actor": name, "count": count }),
            1 | 2 => json!({ "kind": "collect", "item": or(bound, "$what", name), "count": count }),
            3 => json!({ "kind": "reach", "location": name }),
            4 if self.one_in(3) => json!({ "kind": "talk", "actor": "a" }),
            4 => {
                json!({ "kind": "talk", "actor": "a", "dialogue": or(bound, "$word", self.pick(TOPICS)) })
            }
            5 => json!({ "kind": "interact", "object": or(bound, "$what", name) }),
            6 => {
                json!({ "kind": "event", "event": or(bound, "$word", self.pick(EVENTS)), "count": count })
            }
            _ => json!({ "kind": "custom", "custom": "rite", "args": [] }),
        }
    }

    /// Sets a key, one time in `n`.
    fn maybe(
        &mut self,
        n: u32,
        object: &mut Value,
        key: &str,
        make: impl FnOnce(&mut Self) -> Value,
    ) {
        if self.one_in(n) {
            object[key] = make(self);
        }
    }

    fn step(&mut self, own: usize, index: usize) -> Value {
        let shape = self.shapes[own].clone();
        let mut step = json!({ "id": format!("s{index}"), "title": "" });
        let before_endings = shape.steps - shape.endings;
        self.readable = if shape.circular {
            before_endings
        } else {
            index.min(before_endings)
        };
        if index == 0 || self.one_in(6) {
            step["start"] = json!(true);
        } else {
            step["unlock"] = json!({ "==": [{ "var": format!("step.s{}", self.rng.usize(..index.min(before_endings))) }, "done"] });
        }
        for (n, key) in [(2, "unlock"), (5, "activate"), (4, "complete"), (7, "fail")] {
            self.maybe(n, &mut step, key, |dice| dice.condition(own, 2));
        }
        if !self.one_in(4) {
            step["objective"] = self.objective(own);
        }
        self.maybe(6, &mut step, "failObjective", |dice| dice.objective(own));
        step["repeat"] = json!(shape.circular || self.one_in(4));
        self.maybe(2, &mut step, "rewards", |dice| {
            dice.pick(&[json!(["r0"]), json!(["r1"]), json!(["r2", "r0"])])
        });
        if self.timed {
            self.maybe(4, &mut step, "deadline", |dice| json!(dice.pick(PERIODS)));
            self.maybe(
                3,
                &mut step,
                "ext",
                |dice| json!({ "x-oqf.clock": dice.pick(&["play", "calendar"]) }),
            );
        }
        let ending = shape.steps - 1 - index;
        if ending < shape.endings {
            step["outcome"] = json!({ "name": format!("end{ending}"), "failed": self.one_in(4) });
        }
        step
    }

    fn reward(&mut self, own: usize, index: usize) -> Value {
        let kind = self.pick(&["flag", "flag", "event", "currency"]);
        let mut reward =
            json!({ "id": format!("r{index}"), "kind": kind, "ref": self.pick(NAMES) });
        self.maybe(3, &mut reward, "amount", |dice| json!(dice.rng.u8(..3)));
        self.maybe(
            3,
            &mut reward,
            "payload",
            |dice| json!({ dice.pick(&["value", "amount"]): dice.scalar() }),
        );
        let outcome = if self.shapes[own].expires && self.rng.bool() {
            "expired"
        } else {
            "end0"
        };
        self.maybe(3, &mut reward, "outcome", |_| json!(outcome));
        reward
    }

    fn quest(&mut self, own: usize) -> Value {
        let shape = self.shapes[own].clone();
        let steps: Vec<_> = (0..shape.steps)
            .map(|index| self.step(own, index))
            .collect();
        let rewards: Vec<_> = (0..3).map(|index| self.reward(own, index)).collect();
        let mut quest = json!({
            "id": format!("q{own}"), "version": 1, "title": "", "steps": steps, "rewards": rewards,
            "ext": { "x-oqf.withdraw": self.one_in(4) },
        });
        self.maybe(2, &mut quest, "unlock", |dice| dice.condition(own, 1));
        quest["repeat"] = json!(shape.cooldown.is_some() || self.one_in(3));
        self.maybe(3, &mut quest["ext"], "x-oqf.clock", |_| json!("play"));
        if let Some(cooldown) = shape.cooldown {
            quest["cooldown"] = json!(cooldown);
        }
        if shape.expires {
            quest["expire"] = json!(self.pick(PERIODS));
        }
        if shape.params {
            quest["params"] = json!([
                { "name": "n", "type": "number", "constraint": "1..3" },
                { "name": "what", "type": "item" },
                { "name": "word", "type": "string" },
            ]);
        }
        quest
    }

    pub fn document(&mut self) -> Value {
        let quests: Vec<_> = (0..self.shapes.len()).map(|own| self.quest(own)).collect();
        json!({ "oqf": 1, "quests": quests })
    }

    pub fn line(&mut self) -> String {
        let (quest, step) = self.any_step();
        let (name, count) = (
            self.pick(&["a", "a", "b", "b", "z"]),
            self.pick(&[1, 1, 1, 2, 5, 0]),
        );
        let value = if self.one_in(6) {
            self.pick(&[Value::Null, json!("y"), json!("z")])
        } else {
            self.scalar()
        };
        match self.rng.u8(..if self.timed { 36 } else { 29 }) {
            0..=4 => format!("accept q{quest}"),
            5 | 6 => format!("offer q{quest}"),
            7 => format!("{} q{quest}", self.pick(&["decline", "abandon"])),
            8 => format!("force q{quest}#s{step} {}", self.pick(STATES)),
            9 => format!("force q{quest}#s{} done", self.shapes[quest].steps - 1),
            10 | 11 => {
                let (n, words) = (
                    self.pick(&["1", "2", "3", "1.5", "4", "\"2\""]),
                    self.pick(&[TOPICS, EVENTS]),
                );
                format!(
                    "bind q{quest} n {n} what \"{name}\" word \"{}\"",
                    self.pick(words)
                )
            }
            12 | 13 => format!("kill {name} {count}"),
            14..=16 => format!("collect {name} {count}"),
            17 => format!("reach {name}"),
            18 => format!(
                "talk a {}",
                self.pick(&["", "c", "c#x", "c#y", "c#z", "d#x", "d"])
            ),
            19 => format!("interact {name}"),
            20 | 21 => format!("event {} {count}", self.pick(EVENTS)),
            22 => format!("custom q{quest}#s{step}"),
            23..=25 => format!("flag {name} {value}"),
            26 | 27 => format!("var {name} {value}"),
            28 => format!("var a {value} b {}", self.scalar()),
            29..=33 => format!(
                "wait {}",
                self.pick(&[
                    "PT5M", "PT10M", "PT1H", "PT11H", "P1D", "P1D", "P1W", "P20D"
                ])
            ),
            _ => {
                let unit = self.pick(&[600_000, 3_600_000, 86_400_000]);
                oqf::playthrough::Line::Clock(START + self.rng.i64(0..40) * unit).to_string()
            }
        }
    }

    pub fn first_line() -> String {
        oqf::playthrough::Line::Clock(START).to_string()
    }
}

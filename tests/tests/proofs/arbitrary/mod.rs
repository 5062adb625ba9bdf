//! Small random packs, each with the inputs that stand for all that its game can do.

mod conditions;
mod counters;
mod economy;
mod rivals;
mod world;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use fastrand::Rng;

use counters::Counter;
use world::World;

/// A pack, and the world that it is played in.
#[derive(Clone, Default)]
pub struct Sample {
    /// The outline of each quest.
    pub quests: Vec<String>,
    /// The records that belong to the whole pack.
    pub world: String,
    pub counters: Vec<Counter>,
    pub settings: String,
    /// The `flags` list of the settings.
    pub listed_flags: Option<Vec<String>>,
    pub abandons: bool,
    /// The game may send those that its promises allow at the time.
    pub inputs: BTreeSet<String>,
    pub once: Vec<String>,
    pub timed: bool,
    pub weekly: bool,
    pub on_play_clock: bool,
    /// Its inputs leave some play out, so what they cannot do may yet be possible.
    pub partial: bool,
}

impl Sample {
    pub fn source(&self) -> String {
        self.quests.concat() + &self.world
    }

    /// The pack in which one quest's steps read only variables that nothing sets, and counters.
    pub fn source_without_vars(&self, quest: usize) -> String {
        let mut quests = self.quests.clone();
        let (head, steps) = self.quests[quest].split_once('\n').unwrap();
        let steps = steps.replace("var.v", "var.unset_v").replace("var.w", "var.unset_w");
        quests[quest] = format!("{head}\n{steps}");
        quests.concat() + &self.world
    }
}

/// What a quest has, so that others can refer to it.
#[derive(Clone, Copy)]
struct Outline {
    steps: usize,
    endings: usize,
    repeats: bool,
    daily: bool,
    expires: bool,
    params: bool,
    /// Its steps all repeat, so they may read each other in a circle.
    circular: bool,
}

/// Each pack draws on a few features only, which keeps its states few and makes those features meet.
struct Features {
    flags: bool,
    closed_flags: bool,
    vars: bool,
    counts: bool,
    shared: bool,
    repeats: bool,
    withdraw: bool,
    once: bool,
    pairs: bool,
    play_clock: bool,
}

pub struct Dice {
    rng: Rng,
    outlines: Vec<Outline>,
    has: Features,
    world: Option<World>,
    sample: Sample,
    flags: BTreeMap<&'static str, BTreeSet<&'static str>>,
    vars: BTreeMap<&'static str, BTreeSet<&'static str>>,
    names: usize,
}

impl Dice {
    /// A pack of quests alone.
    pub fn roll(seed: u64) -> Sample {
        Self::pack(seed, false)
    }

    /// A pack with counters, people, promises and claims.
    pub fn roll_world(seed: u64) -> Sample {
        Self::pack(!seed, true)
    }

    fn pack(seed: u64, has_world: bool) -> Sample {
        let mut rng = Rng::with_seed(seed);
        let mut one_in = |n| rng.u32(..n) == 0;
        let has = Features {
            flags: one_in(2),
            closed_flags: one_in(2),
            vars: one_in(4),
            counts: one_in(3),
            shared: one_in(2),
            repeats: one_in(3),
            withdraw: one_in(3),
            once: one_in(5),
            pairs: one_in(12),
            play_clock: one_in(3),
        };
        // A world has states enough of its own, so it has less of the rest.
        let (timed, params) = (one_in(if has_world { 8 } else { 4 }), one_in(8));
        if one_in(if has_world { 3 } else { 6 }) {
            let family = if has_world { economy::roll } else { rivals::roll };
            return family(&mut rng);
        }
        let counts = [1, 1, 2, 2, 2, 3, 3, 4, 5];
        let count = *rng.choice(&counts[..if has_world { 8 } else { 9 }]).unwrap();
        let outlines = (0..count).map(|quest| {
            let steps = rng.usize(1..=[8, 5, 4, 3, 2][count - usize::from(!has_world)]);
            let repeats = has.repeats && rng.bool();
            Outline {
                steps,
                endings: rng.usize(1..=steps.min(2)),
                repeats,
                daily: repeats && timed && rng.bool(),
                expires: timed && rng.u8(..5) == 0,
                params: params && quest == 0,
                circular: rng.u8(..8) == 0,
            }
        });
        let mut dice = Self {
            outlines: outlines.collect(),
            rng,
            has,
            world: None,
            sample: Sample {
                timed,
                ..Sample::default()
            },
            flags: BTreeMap::new(),
            vars: BTreeMap::new(),
            names: 0,
        };
        if has_world {
            dice.choose_world();
        }
        (0..count).for_each(|quest| dice.quest(quest));
        if let Some(world) = dice.world {
            dice.finish_world(world);
        }
        dice.finish()
    }

    fn one_in(&mut self, n: u32) -> bool {
        self.rng.u32(..n) == 0
    }

    fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.rng.usize(..from.len())]
    }

    fn allow(&mut self, input: impl Into<String>) {
        self.sample.inputs.insert(input.into());
    }

    fn finish(mut self) -> Sample {
        let mut game = String::new();
        if self.has.closed_flags {
            let declared = self.pick(&[&[][..], &["g"], &["f", "g"], &["f", "g"]]);
            self.sample.listed_flags = Some(declared.iter().map(|&it| it.to_owned()).collect());
            writeln!(game, "flags = {declared:?}").unwrap();
        }
        if self.sample.abandons {
            game += "abandon = true\n";
        }
        for (flag, values) in std::mem::take(&mut self.flags) {
            values
                .iter()
                .for_each(|value| self.allow(format!("flag {flag} {value}")));
        }
        let mut settings = vec![String::new()];
        let vars = self.vars.iter().map(|(var, values)| {
            Vec::from_iter(values.iter().map(|value| format!(" {var} {value}")))
        });
        for parts in vars.chain(self.supplies()) {
            let with = |rest: &String| Vec::from_iter(parts.iter().map(|it| format!("{rest}{it}")));
            settings = settings.iter().flat_map(with).collect();
        }
        settings
            .iter()
            .filter(|it| !it.is_empty())
            .for_each(|it| self.allow(format!("var{it}")));
        if self.has.once {
            let happens = |input: &&String| {
                ["kill", "reach", "event e"]
                    .iter()
                    .any(|it| input.starts_with(it))
            };
            let inputs = self.sample.inputs.iter().filter(happens).cloned().collect();
            self.sample.once = self.rng.choose_multiple(Vec::into_iter(inputs), 2);
            writeln!(game, "once = {:?}", self.sample.once).unwrap();
        }
        if !game.is_empty() {
            self.sample.settings = format!("[game]\n{game}");
        }
        self.sample
    }

    fn objective(&mut self, quest: usize, step: usize) -> String {
        self.names += 1;
        let count = if self.has.counts {
            self.rng.u32(1..=3)
        } else {
            1
        };
        let mut count = count.to_string();
        if self.outlines[quest].params && self.one_in(2) {
            count = "$n".to_owned();
        }
        if let Some(world) = self.world {
            return self.world_objective(world, &count);
        }
        let name = match self.has.shared && !self.one_in(3) {
            true => self.rng.usize(..2),
            false => self.names + 1,
        };
        let (objective, inputs) = match self.rng.u8(..if self.has.shared { 20 } else { 16 }) {
            0..=4 => (
                format!("kill k{name} {count}"),
                vec![format!("kill k{name}")],
            ),
            5..=8 => {
                let item = if count == "$n" {
                    "$what".to_owned()
                } else {
                    format!("i{name}")
                };
                let items = if count == "$n" {
                    vec!["i0".to_owned(), "other".to_owned()]
                } else {
                    vec![item.clone()]
                };
                let most = if self.has.counts || self.outlines[0].params {
                    4
                } else {
                    1
                };
                let amounts =
                    |item| (1..=most).map(move |amount| format!("collect {item} {amount}"));
                (
                    format!("collect {item} {count}"),
                    items.iter().flat_map(amounts).collect(),
                )
            }
            9..=12 => (format!("reach p{name}"), vec![format!("reach p{name}")]),
            13 | 14 => (
                format!("event e{name} {count}"),
                vec![format!("event e{name}")],
            ),
            15 => (
                "custom rite".to_owned(),
                vec![format!("custom q{quest}#s{step}")],
            ),
            16..=18 => {
                let talk = self.pick(&["talk n", "talk n c", "talk n c#x", "talk n c#y"]);
                (talk.to_owned(), vec![talk.to_owned()])
            }
            _ => {
                let event = self.pick(&["actor.killed", "item.collected", "flag.set"]);
                (
                    format!("event {event} {count}"),
                    vec![format!("event {event}")],
                )
            }
        };
        inputs.into_iter().for_each(|input| self.allow(input));
        objective
    }

    fn calendar_unit(&mut self) -> &'static str {
        if self.one_in(5) {
            self.sample.weekly = true;
            return "week";
        }
        "day"
    }

    fn step(&mut self, own: usize, index: usize) -> String {
        let outline = self.outlines[own];
        let ordinary = outline.steps - outline.endings;
        let readable = if outline.circular {
            ordinary
        } else {
            index.min(ordinary)
        };
        let mut cells = vec![format!("s{index}")];
        if (outline.circular && index < ordinary) || self.one_in(10) {
            cells.push("repeat".to_owned());
        }
        match self.rng.u8(..8) {
            _ if index == 0 && !self.one_in(6) => {}
            0 => {}
            6 if readable > 1 => {
                let [left, right] = [(); 2].map(|()| self.rng.usize(..readable));
                cells.push(format!("unlock: step.s{left} or step.s{right}"))
            }
            5 if readable > 0 => cells.push(format!(
                "unlock: step.s{} == \"failed\"",
                self.rng.usize(..readable)
            )),
            1..=4 if readable > 0 => {
                let negation = if outline.circular && self.rng.bool() {
                    "not "
                } else {
                    ""
                };
                cells.push(format!(
                    "unlock: {negation}step.s{}",
                    self.rng.usize(..readable)
                ))
            }
            _ => cells.push(format!("unlock: {}", self.condition(own, readable, 2))),
        }
        if self.one_in(16) {
            cells.push("start step".to_owned());
        }
        if self.one_in(12) {
            cells.push(format!("activate: {}", self.condition(own, readable, 1)));
        }
        for (cell, counts, tests) in [
            (
                "complete",
                !self.one_in(if outline.circular { 2 } else { 6 }),
                self.one_in(6),
            ),
            ("fail", self.one_in(5), self.one_in(8)),
        ] {
            let objective = counts.then(|| self.objective(own, index));
            if let (Some(world), "complete") = (self.world, cell) {
                cells.extend(self.terms(world, own, readable, counts));
            }
            let condition = tests.then(|| match self.has.counts && counts && self.one_in(3) {
                true => format!(
                    "count.s{index} {} {}",
                    self.pick(&[">=", "==", "<"]),
                    self.rng.u8(1..=3)
                ),
                false => self.condition(own, readable, 1),
            });
            let goal: Vec<_> = objective.into_iter().chain(condition).collect();
            cells.extend((!goal.is_empty()).then(|| format!("{cell}: {}", goal.join(" and "))));
        }
        if self.sample.timed && self.one_in(5) {
            cells.push(format!(
                "deadline: {}",
                self.pick(&["PT12H", "PT12H", "P1D", "day"])
            ));
            if self.has.play_clock && self.rng.bool() {
                self.sample.on_play_clock = true;
                cells.push("clock: play".to_owned());
            }
        }
        if self.has.flags && self.one_in(3) {
            cells.push(format!("rewards: r{}", self.rng.u8(..2)));
        }
        if index >= ordinary {
            let failed = if self.one_in(5) { " failed" } else { "" };
            cells.push(format!("outcome: end{}{failed}", index - ordinary));
        }
        cells.join("\n    ") + "\n"
    }

    fn quest(&mut self, own: usize) {
        let outline = self.outlines[own];
        let mut text = format!("quest q{own}");
        for (mark, is_set) in [
            ("repeat", outline.repeats),
            ("withdraw", self.has.withdraw && self.rng.bool()),
            ("essential", self.one_in(4)),
        ] {
            text += &if is_set {
                format!("  {mark}")
            } else {
                String::new()
            };
        }
        if outline.daily || (outline.repeats && self.sample.timed && self.rng.bool()) {
            let cooldown = if outline.daily {
                self.calendar_unit()
            } else {
                "PT12H"
            };
            text += &format!("  cooldown: {cooldown}");
        }
        if outline.expires {
            let expiry = if self.rng.bool() {
                "P1D"
            } else {
                self.calendar_unit()
            };
            text += &format!("  expire: {expiry}");
        }
        if self.sample.timed && self.has.play_clock && self.one_in(3) {
            self.sample.on_play_clock = true;
            text += "  clock: play";
        }
        if let Some(world) = self.world {
            text += &self.giver(world);
        }
        if (own > 0 && !self.one_in(3)) || (self.outlines.len() > 1 && self.one_in(6)) {
            text += &format!("  unlock: {}", self.condition(own, 0, 1));
        } else {
            self.allow(format!("offer q{own}"));
        }
        self.allow(format!("accept q{own}"));
        text += "\n";
        if self.world.is_some() {
            text += &self.world_records(own);
        } else if outline.params {
            text += "param n  type: number  constraint: 1..2\nparam what  type: item\n";
            for (n, what) in [(1, "i0"), (2, "i0"), (1, "other"), (2, "other")] {
                self.allow(format!("bind q{own} n {n} what \"{what}\""));
            }
            // A parameter may name any item that another step waits for.
            self.sample.partial |= self.outlines.len() > 1 || outline.steps > 2;
        }
        for reward in 0..if self.has.flags { 2 } else { 0 } {
            let (flag, value) = (
                self.pick(&["f", "f", "g"]),
                self.pick(&["", "", "", " 0", "  payload: {value = 2}"]),
            );
            let outcome = if self.one_in(3) {
                "  outcome: end0"
            } else {
                ""
            };
            text += &format!("reward r{reward}  gives: flag {flag}{value}{outcome}\n");
        }
        let mut steps: Vec<_> = (0..outline.steps)
            .map(|step| self.step(own, step))
            .collect();
        if self.one_in(3) {
            self.rng.shuffle(&mut steps);
        }
        self.sample.quests.push(text + &steps.concat());
    }
}

//! The world around a random pack: its people and kinds, its promises and claims, and steps' terms.

use super::Dice;

/// Few names, so that steps and records meet on them. The last of each row is a kind of the others.
const BEASTS: [&str; 3] = ["k0", "n", "beast"];
const ORES: [&str; 3] = ["i0", "i1", "ore"];
const PLACES: [&str; 3] = ["p0", "p1", "zone"];
const PEOPLE: [&str; 2] = ["n", "m"];

#[derive(Clone, Copy)]
pub(super) struct World {
    kinds: bool,
    mortals: bool,
    givers: bool,
    whiles: bool,
    /// Most objectives need only walking and talking, as a reward farm does.
    strolls: bool,
    abandons: bool,
}

impl Dice {
    pub(super) fn choose_world(&mut self) {
        self.world = Some(World {
            kinds: self.one_in(3) || self.outlines[0].params,
            mortals: self.one_in(3),
            givers: self.one_in(3),
            whiles: self.one_in(2),
            strolls: self.one_in(3),
            abandons: self.one_in(5),
        });
        self.choose_counters();
    }

    /// A name, and those that the game sends for it.
    fn subject(&mut self, world: World, names: [&'static str; 3]) -> (&'static str, Vec<&'static str>) {
        match self.pick(&names[..if world.kinds { 3 } else { 2 }]) {
            kind if kind == names[2] => (kind, names[..2].to_vec()),
            name => (name, vec![name]),
        }
    }

    fn allow_pickups(&mut self, item: &str) {
        let most = if self.has.counts || self.outlines[0].params { 4 } else { 1 };
        (1..=most).for_each(|amount| self.allow(format!("collect {item} {amount}")));
    }

    pub(super) fn world_objective(&mut self, world: World, count: &str) -> String {
        match self.rng.u8(if world.strolls { 5..20 } else { 0..13 }) {
            0..=2 | 5 => {
                let (name, members) = self.subject(world, BEASTS);
                members.iter().for_each(|it| self.allow(format!("kill {it}")));
                format!("kill {name} {count}")
            }
            3 | 4 => {
                let (name, members) = match count {
                    "$n" => ("$what", ORES[..2].to_vec()),
                    _ => self.subject(world, ORES),
                };
                members.iter().for_each(|it| self.allow_pickups(it));
                format!("collect {name} {count}")
            }
            6 => {
                self.allow("event e0");
                format!("event e0 {count}")
            }
            7 | 8 | 13 | 14 => {
                let (name, members) = self.subject(world, PLACES);
                members.iter().for_each(|it| self.allow(format!("reach {it}")));
                format!("reach {name}")
            }
            _ => {
                let line = self.pick(&["talk n", "talk n", "talk m", "talk n c", "interact o0", "interact o1"]);
                self.allow(line);
                line.to_owned()
            }
        }
    }

    /// A test that only a pack with a world can make.
    pub(super) fn world_test(&mut self, world: World) -> Option<String> {
        match world.mortals && self.one_in(3) {
            true => Some(format!("{}flag.n.dead", self.pick(&["", "not "]))),
            false => self.counter_test(),
        }
    }

    /// A condition for a record of the whole pack.
    fn record_condition(&mut self, world: World, depth: u8) -> String {
        if depth > 0 && self.one_in(3) {
            let [left, right] = [(); 2].map(|()| self.record_condition(world, depth - 1));
            return format!("({left} {} {right})", self.pick(&["and", "and", "or"]));
        }
        let test = match self.rng.u8(..10) {
            0..=2 => self.world_test(world),
            3 | 4 if self.has.flags => Some(self.scalar_test(true)),
            5 if self.has.vars => Some(self.scalar_test(false)),
            6 if self.sample.timed => Some(self.time_test()),
            _ => None,
        };
        let quest = self.rng.usize(..self.outlines.len());
        let test = test.unwrap_or_else(|| self.test_of_quest(quest));
        if self.one_in(4) { format!("not ({test})") } else { test }
    }

    fn effect(&mut self, has_params: bool) -> Option<String> {
        if self.has.flags && self.rng.bool() {
            let (flag, value) = (self.pick(&["f", "f", "g"]), self.pick(&["", "", " = false", " = 2"]));
            return Some(format!("flag.{flag}{value}"));
        }
        self.counter_effect(has_params)
    }

    /// One time in `odds`, a cell of one entry or two.
    fn list_cell(&mut self, name: &str, odds: u32, entry: impl Fn(&mut Self) -> Option<String>) -> Option<String> {
        let count = if self.one_in(odds) { self.pick(&[1, 1, 1, 2]) } else { 0 };
        let entries = Vec::from_iter((0..count).filter_map(|_| entry(self)));
        (!entries.is_empty()).then(|| format!("{name}: {}", entries.join(", ")))
    }

    pub(super) fn terms(&mut self, world: World, own: usize, readable: usize, counts: bool) -> Vec<String> {
        let has_params = self.outlines[own].params;
        let gift = |dice: &mut Self| match dice.one_in(6) {
            true => Some("xp main 5".to_owned()),
            false => dice.goods(has_params, false),
        };
        let cells = [
            (counts && world.whiles && self.one_in(3)).then(|| format!("while: {}", self.condition(own, readable, 1))),
            self.list_cell("takes", 4, |dice| dice.goods(has_params, true)),
            self.list_cell("gives", 2, gift),
            self.list_cell("sets", 4, |dice| dice.effect(has_params)),
            self.one_in(30).then(|| "hidden".to_owned()),
        ];
        cells.into_iter().flatten().collect()
    }

    pub(super) fn giver(&mut self, world: World) -> String {
        match world.givers && !self.one_in(3) {
            true => format!("  giver: {}", self.pick(&PEOPLE)),
            false => String::new(),
        }
    }

    /// The rest of a quest's head: its parameters, and a reward for an outcome.
    pub(super) fn world_records(&mut self, own: usize) -> String {
        let (mut text, has_params) = (String::new(), self.outlines[own].params);
        if has_params {
            text += "param n  type: number  constraint: 1..2\nparam what  type: item  constraint: ore\n";
            // As a gift a fraction is 1, and as a price it is 2.
            for n in ["1", "1.5", "2"] {
                ORES[..2].iter().for_each(|what| self.allow(format!("bind q{own} n {n} what \"{what}\"")));
            }
        }
        if self.one_in(5) && let Some(goods) = self.goods(has_params, false) {
            text += &format!("reward prize  gives: {goods}  outcome: end0\n");
        }
        text
    }

    /// A line that a `game` record can be about, which the game then has cause to send.
    fn promised_line(&mut self) -> Option<String> {
        let bounded = self.sample.counters.iter().find(|it| it.is_supplied() && it.max.is_some());
        let line = match (bounded.map(|it| it.name), self.rng.u8(..10)) {
            (Some(counter), 0..=2) => return Some(format!("var {counter}")),
            (_, 3 | 4) if self.has.flags => return Some(format!("flag {}", self.rng.choice(self.flags.keys())?)),
            (_, 5 | 6) if self.has.vars => return Some(format!("var {}", self.rng.choice(self.vars.keys())?)),
            (_, 7) => self.pick(&["talk n", "talk m", "event e0", "interact o0", "kill k0"]).to_owned(),
            _ => {
                let verbs = ["kill", "collect", "reach", "interact", "talk", "event e"];
                let sent = self.sample.inputs.iter().filter(|it| verbs.iter().any(|verb| it.starts_with(verb)));
                let words = self.rng.choice(Vec::from_iter(sent))?.split(' ');
                Vec::from_iter(words.take(2)).join(" ")
            }
        };
        match line.strip_prefix("collect ") {
            Some(item) => (1..=3).for_each(|amount| self.allow(format!("collect {item} {amount}"))),
            None => self.allow(&line),
        }
        Some(line)
    }

    fn promise(&mut self, world: World) -> Option<String> {
        let line = self.promised_line()?;
        let cells = [
            self.rng.bool().then(|| format!("when: {}", self.record_condition(world, 1))),
            self.pick(&[None, None, Some("once"), Some("times: 2"), Some("times: 3")]).map(str::to_owned),
            self.list_cell("sets", 3, |dice| dice.effect(false)),
        ];
        if let Some(values) = line.strip_prefix("flag ").and_then(|flag| self.flags.get_mut(flag)) {
            values.insert("true");
        }
        let cells = String::from_iter(cells.into_iter().flatten().map(|cell| format!("\n    {cell}")));
        Some(format!("game {line}{cells}\n"))
    }

    /// Writes the records of the whole pack, once its quests are written.
    pub(super) fn finish_world(&mut self, world: World) {
        let mut text = String::new();
        if world.mortals || world.kinds {
            let (mortal, kind) = (["", "  mortal"], ["", "  is: beast"]);
            text += &format!("actor n{}{}\n", mortal[usize::from(world.mortals)], kind[usize::from(world.kinds)]);
        }
        if world.mortals {
            self.allow("kill n");
        }
        if world.kinds {
            text += "actor k0  is: beast\nitem i0  is: ore\nitem i1  is: ore\n";
            text += "location p0  is: zone\nlocation p1  is: zone\n";
        }
        for _ in 0..self.pick(&[0, 1, 1, 2, 3]) {
            text.extend(self.promise(world));
        }
        for claim in 0..self.pick(&[0, 1, 2]) {
            let kind = self.pick(&["never", "possible"]);
            let [left, right] = [(); 2].map(|()| self.record_condition(world, 1));
            text += &format!("{kind} c{claim}  when: {left} and {right}\n");
        }
        self.sample.abandons = world.abandons;
        for quest in (0..self.outlines.len()).filter(|_| world.abandons) {
            self.allow(format!("abandon q{quest}"));
        }
        self.sample.world = text;
        self.declare_counters();
    }
}

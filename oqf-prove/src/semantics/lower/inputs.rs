//! What the game can send, and which objectives hear it.

use oqf::engine::{FLAG_SET, wire_name};
use oqf::playthrough::Line;
use oqf::{ObjectiveKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowering;
use crate::ir::{self, Slot, Variable as Path};
use crate::semantics::*;

/// A reaction that counts a line, and whatever else that line covers.
pub struct Listener<'a> {
    id: Id,
    hears: Sending<'a>,
}

/// How often the game may send all that a line covers.
struct Promise {
    line: Line,
    times: i64,
}

/// The lines that cover this one, itself first: `talk A C#N`, then `talk A C`, then `talk A`.
fn covering(sending: Sending<'_>) -> impl Iterator<Item = Sending<'_>> {
    std::iter::successors(Some(sending), |sending| match *sending {
        Sending::Happen(kind, subject, Some(topic)) => {
            Some(Sending::Happen(kind, subject, topic.split_once('#').map(|it| it.0)))
        }
        _ => None,
    })
}

impl<'a> Lowering<'a> {
    /// Adds to `count` for each input that the objective names, while `live` passes.
    pub(super) fn listen(&mut self, (quest, step): (u32, u32), objective: &ir::Objective<'a>, live: Test, count: Var) {
        let &ir::Objective { kind, subject, topic, target: _ } = objective;
        let add = |this: &mut Self, bound: [Option<Test>; 2], hears| {
            this.require(live);
            bound.into_iter().flatten().for_each(|test| this.require(test));
            let op = if kind == ObjectiveKind::Collect { Op::AddAmount } else { Op::Add(1) };
            this.effect(Effect { var: count, op });
            let id = this.system.add(Trigger::Reaction, quest);
            this.listeners.push(Listener { id, hears });
        };
        match (subject, topic) {
            _ if kind == ObjectiveKind::Custom => add(self, [None; 2], Sending::Custom(quest, step)),
            (Slot::Given(subject), None) => add(self, [None; 2], Sending::Happen(kind, subject, None)),
            _ => {
                let topics = topic.map(|topic| self.names_of(quest, topic));
                let topics = topics.map_or(vec![(None, None)], |all| all.into_iter().map(|it| (it.0, Some(it.1))).collect());
                for (is_subject, subject) in self.names_of(quest, subject) {
                    for &(is_topic, topic) in &topics {
                        add(self, [is_subject, is_topic], Sending::Happen(kind, subject, topic));
                    }
                }
            }
        }
        self.note_missing_values(quest, objective, count);
    }

    /// The names that a slot can hold, each with the test that it does.
    fn names_of(&self, quest: u32, slot: Slot<&'a str>) -> Vec<(Option<Test>, &'a str)> {
        let param = match slot {
            Slot::Given(name) => return vec![(None, name)],
            Slot::Param(param) => self.param(quest, param),
        };
        let name = |(at, value): (i64, &Value<'a>)| match value {
            Value::Text(std::borrow::Cow::Borrowed(name)) => Some((Some(Test::is(param, at)), *name)),
            Value::Text(_) => Some((Some(Test::is(param, at)), super::params::STRANGERS[3])),
            _ => None,
        };
        (0..).zip(&self.scalars.0[&param]).filter_map(name).collect()
    }

    fn promises(&self) -> Vec<Promise> {
        let lines = self.game.once.iter().filter_map(|it| Line::parse(it).ok().flatten());
        let promise = |mut line: Line| {
            let times = match &mut line {
                Line::Happen { count, .. } => std::mem::replace(count, 1).into(),
                _ => 1,
            };
            Promise { line, times }
        };
        lines.map(promise).collect()
    }

    pub(super) fn promised_flags(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let words = self.game.once.iter().map(|line| line.split_whitespace());
        words.filter_map(|mut words| (words.next() == Some("flag")).then(|| words.next())?)
    }

    /// The subjects of the inputs that the game limits.
    pub(super) fn limited_names(&self) -> FxHashMap<ObjectiveKind, Vec<&'a str>> {
        let mut names: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for text in &self.game.once {
            if let Ok(Some(Line::Happen { kind, .. })) = Line::parse(text) {
                names.entry(kind).or_default().extend(text.split_whitespace().nth(1));
            }
        }
        names
    }

    /// A variable for each limit, by the line that it covers.
    fn allowances<'p>(&mut self, promises: &'p [Promise]) -> FxHashMap<Sending<'p>, Var>
    where
        'a: 'p,
    {
        let mut allowances = FxHashMap::default();
        for Promise { line, times } in promises {
            let sending = match line {
                Line::Happen { kind, subject, topic, .. } => Some(Sending::Happen(*kind, subject, topic.as_deref())),
                Line::Flag(flag, _) => self.layout.others.iter().find(|it| *it.0 == Meaning::Path(Path::Flag(flag))).map(|it| Sending::Flag(*it.1)),
                Line::Custom { quest, step } => (0..).zip(&self.pack.quests).find(|it| it.1.id() == quest).and_then(|(index, quest)| {
                    Some(Sending::Custom(index, quest.steps.iter().position(|it| it.id() == step)? as u32))
                }),
                _ => None,
            };
            if let Some(sending) = sending {
                let add = || self.add_unnamed(Meaning::Spent, Kind::Allowance, WORLD, Range::only(0));
                let var = *allowances.entry(sending).or_insert_with(add);
                self.system.variables[var as usize].values.hi += times;
            }
        }
        allowances
    }

    fn spend(&mut self, var: Var, op: Op) {
        let all = self.system.variable(var).values.hi;
        self.require(Test::within(var, Range::from(all)).negated());
        self.effect(Effect { var, op });
    }

    pub(super) fn game_inputs(&mut self, spoken: &[&'a str]) {
        let promises = self.promises();
        let allowances = self.allowances(&promises);
        let listeners = std::mem::take(&mut self.listeners);
        // For each line: its own input, and then the others that it covers.
        let mut inputs: FxHashMap<Sending<'a>, (Id, Vec<Id>)> = FxHashMap::default();
        let mut sent = Vec::new();
        for &Listener { hears, .. } in &listeners {
            inputs.entry(hears).or_insert_with(|| {
                for limit in covering(hears).filter_map(|it| allowances.get(&it)) {
                    let is_pick_up = matches!(hears, Sending::Happen(ObjectiveKind::Collect, ..));
                    self.spend(*limit, if is_pick_up { Op::AddAmount } else { Op::Add(1) });
                }
                let id = self.input(WORLD, hears);
                sent.push((id, hears));
                (id, Vec::new())
            });
        }
        sent.extend(self.flag_inputs(spoken, &allowances));
        let has_echoes = inputs.keys().any(|it| matches!(it, Sending::Happen(ObjectiveKind::Event, name, _) if name.contains(".step.")));
        for (id, sending) in sent {
            // An objective can also count an input under its name on the wire.
            let echo = match sending {
                Sending::Happen(kind, ..) => wire_name(kind),
                Sending::Flag(_) => Some(FLAG_SET),
                Sending::Custom(quest, step) if has_echoes => {
                    let quest = &self.pack.quests[quest as usize];
                    let name = format!("quest.{}.step.{}.custom", quest.id(), quest.steps[step as usize].id());
                    inputs.keys().find_map(|it| match *it {
                        Sending::Happen(ObjectiveKind::Event, known, _) if known == name => Some(known),
                        _ => None,
                    })
                }
                _ => None,
            };
            let echo = echo.map(|name| Sending::Happen(ObjectiveKind::Event, name, None));
            for wider in covering(sending).skip(1).chain(echo) {
                if let Some((_, covered)) = inputs.get_mut(&wider) {
                    covered.push(id);
                }
            }
        }
        for Listener { id, hears } in listeners {
            let (own, covered) = &inputs[&hears];
            self.system.links.extend([own].into_iter().chain(covered).map(|&input| (input, id)));
        }
        self.var_inputs();
    }

    fn flag_inputs(&mut self, spoken: &[&'a str], allowances: &FxHashMap<Sending<'_>, Var>) -> Vec<(Id, Sending<'a>)> {
        // A damaged quest may have lost the very reward that sets a flag.
        let is_whole = !self.pack.quests.iter().any(|quest| quest.source.damaged);
        let listed = self.game.flags.as_ref().filter(|_| is_whole).map(|flags| {
            let flags = flags.iter().map(String::as_str).chain(spoken.iter().copied());
            flags.collect::<FxHashSet<_>>()
        });
        let mut sent = Vec::new();
        for var in self.system.vars() {
            if let Meaning::Path(Path::Flag(flag)) = self.meanings[var as usize]
                && listed.as_ref().is_none_or(|listed| listed.contains(flag))
            {
                let limit = allowances.get(&Sending::Flag(var));
                let values = match limit.zip(self.number_of(var, &true.into())) {
                    Some((&limit, set)) => {
                        self.spend(limit, Op::Add(1));
                        Range::only(set)
                    }
                    None => self.system.variable(var).values,
                };
                self.effect(Effect { var, op: Op::Choose(values) });
                sent.push((self.input(WORLD, Sending::Flag(var)), Sending::Flag(var)));
            }
        }
        sent
    }

    /// One input sets any number of the game's variables.
    fn var_inputs(&mut self) {
        let input = self.input(WORLD, Sending::Vars);
        for var in self.system.vars() {
            if let Meaning::Path(Path::Var(_)) = self.meanings[var as usize] {
                let op = Op::Choose(self.system.variable(var).values);
                self.effect(Effect { var, op });
                self.reaction(WORLD, input);
            }
        }
    }
}

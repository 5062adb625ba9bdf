//! What the game can send, and which objectives hear it.

use oqf::engine::{FLAG_SET, wire_name};
use oqf::{ObjectiveKind, ParamType, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowering;
use crate::ir::{self, GameInput, Slot, Variable as Path};
use crate::semantics::*;

/// A reaction that counts a line, and whatever else that line covers.
pub struct Listener<'a> {
    id: Id,
    hears: Sending<'a>,
}

/// The lines that cover this one, itself first: `talk A C#N`, then `talk A C`, then `talk A`.
fn covering(sending: Sending<'_>) -> impl Iterator<Item = Sending<'_>> {
    std::iter::successors(Some(sending), |sending| match *sending {
        Sending::Happen(kind, subject, Some(topic)) => Some(Sending::Happen(
            kind,
            subject,
            topic.split_once('#').map(|it| it.0),
        )),
        _ => None,
    })
}

impl<'a> Lowering<'a> {
    /// Adds to `count` for each input that the objective names, while `live` holds. The `notes` come first.
    pub(super) fn listen(
        &mut self,
        (quest, step): (u32, u32),
        objective: &ir::Objective<'a>,
        live: &Guard,
        count: Var,
        notes: &[Effect],
    ) {
        let &ir::Objective {
            kind,
            subject,
            topic,
            target,
        } = objective;
        let add = |this: &mut Self, bound: [Option<Test>; 2], hears| {
            this.require_guard(live);
            this.system.effects.extend(notes);
            bound
                .into_iter()
                .flatten()
                .for_each(|test| this.require(test));
            let op = if kind == ObjectiveKind::Collect {
                Op::AddAmount
            } else {
                Op::Add(1)
            };
            this.effect(Effect { var: count, op });
            let id = this.system.add(Trigger::Reaction, quest);
            this.listeners.push(Listener { id, hears });
        };
        match (subject, topic) {
            _ if kind == ObjectiveKind::Custom => {
                add(self, [None; 2], Sending::Custom(quest, step))
            }
            (Slot::Given(subject), None) => {
                add(self, [None; 2], Sending::Happen(kind, subject, None))
            }
            _ => {
                let topics = topic.map(|topic| self.names_of(quest, topic));
                let topics = topics.map_or(vec![(None, None)], |all| {
                    all.into_iter().map(|it| (it.0, Some(it.1))).collect()
                });
                for (is_subject, subject) in self.names_of(quest, subject) {
                    for &(is_topic, topic) in &topics {
                        add(
                            self,
                            [is_subject, is_topic],
                            Sending::Happen(kind, subject, topic),
                        );
                    }
                }
            }
        }
        if target
            .param()
            .is_some_and(|param| !self.has_every_whole_value(quest, param))
        {
            self.coarse_counts.push(count);
        }
    }

    /// The members of the kind that a line names, if it names one.
    fn members_of(&self, kind: ObjectiveKind, subject: &str) -> Option<&'a [&'a str]> {
        let of = match kind {
            ObjectiveKind::Kill | ObjectiveKind::Talk => ParamType::Actor,
            ObjectiveKind::Collect => ParamType::Item,
            ObjectiveKind::Reach => ParamType::Location,
            _ => return None,
        };
        let pack: &'a ir::Pack<'a> = self.pack;
        pack.kind(of, subject).map(|kind| &kind.members[..])
    }

    /// The lines that the game can send to mean this one.
    fn meaning(&self, sending: Sending<'a>) -> impl Iterator<Item = Sending<'a>> + use<'a> {
        let (members, line) = match sending {
            Sending::Happen(kind, subject, topic) => {
                (self.members_of(kind, subject), Some((kind, topic)))
            }
            _ => (None, None),
        };
        let of_member =
            move |&member| line.map(|(kind, topic)| Sending::Happen(kind, member, topic));
        members
            .into_iter()
            .flatten()
            .filter_map(of_member)
            .chain(members.is_none().then_some(sending))
    }

    /// Whether one input may count for both objectives.
    pub(super) fn may_share_input(
        &self,
        left: &ir::Objective<'a>,
        right: &ir::Objective<'a>,
    ) -> bool {
        let is_echo = |it: &ir::Objective<'_>| {
            it.kind == ObjectiveKind::Event
                && it.subject.given().is_none_or(|name| name.contains('.'))
        };
        let line = |it: &ir::Objective<'a>| {
            Some(Sending::Happen(
                it.kind,
                it.subject.given()?,
                it.topic.map_or(Some(None), |it| it.given().map(Some))?,
            ))
        };
        if left.kind != right.kind || left.kind == ObjectiveKind::Custom {
            return is_echo(left) || is_echo(right);
        }
        let (Some(left), Some(right)) = (line(left), line(right)) else {
            return true;
        };
        let covers = |wide, narrow| covering(narrow).any(|it| it == wide);
        self.meaning(left).any(|left| {
            self.meaning(right)
                .any(|right| covers(left, right) || covers(right, left))
        })
    }

    /// The names that a slot can hold, each with the test that it does.
    pub(super) fn names_of(&self, quest: u32, slot: Slot<&'a str>) -> Vec<(Option<Test>, &'a str)> {
        let param = match slot {
            Slot::Given(name) => return vec![(None, name)],
            Slot::Param(param) => self.param(quest, param),
        };
        let name = |(at, value): (i64, &Value<'a>)| match value {
            Value::Text(std::borrow::Cow::Borrowed(name)) => {
                Some((Some(Test::is(param, at)), *name))
            }
            Value::Text(_) => Some((Some(Test::is(param, at)), super::params::STRANGERS[3])),
            _ => None,
        };
        (0..)
            .zip(&self.scalars.0[&param])
            .filter_map(name)
            .collect()
    }

    pub(super) fn declare_promises(&mut self) {
        for record in &self.pack.game {
            let ir::GameRecord {
                input,
                when: _,
                times,
                sets: _,
                origin: _,
                span: _,
            } = record;
            let spent = times.map(|times| {
                self.add_unnamed(
                    Meaning::Spent,
                    Kind::Allowance,
                    WORLD,
                    Range::new(0, times.into()),
                )
            });
            self.promises
                .entry(*input)
                .or_default()
                .push((record, spent));
        }
    }

    fn require_left(&mut self, spent: Var) {
        self.require(
            Test::within(spent, Range::from(self.system.variable(spent).values.hi)).negated(),
        );
    }

    /// Requires that the game can send an input now.
    pub(super) fn require_promises(&mut self, input: GameInput<'a>) {
        for (record, spent) in self.promises.get(&input).cloned().unwrap_or_default() {
            self.require_formula(record.when.as_ref());
            spent.inspect(|&spent| self.require_left(spent));
        }
    }

    /// Adds an input that the game's records `govern`, with the effects that have been written.
    /// Its `sets` are left in `later`, since objectives judge an input by the state before it.
    fn promised_input(
        &mut self,
        sending: Sending<'a>,
        govern: &[GameInput<'a>],
        later: &mut Vec<(Id, &'a ir::GameRecord<'a>)>,
    ) -> Id {
        let op = if matches!(sending, Sending::Happen(ObjectiveKind::Collect, ..)) {
            Op::AddAmount
        } else {
            Op::Add(1)
        };
        for input in govern {
            self.require_promises(*input);
            for &(record, spent) in self.promises.get(input).into_iter().flatten() {
                self.system
                    .effects
                    .extend(spent.map(|var| Effect { var, op }));
                later.push((self.system.ids().end, record));
            }
        }
        self.input(WORLD, sending)
    }

    pub(super) fn game_inputs(&mut self, spoken: &[&'a str]) {
        let (listeners, mut later) = (std::mem::take(&mut self.listeners), Vec::new());
        let promised = self
            .pack
            .game
            .iter()
            .filter_map(|record| match record.input {
                GameInput::Happen(kind, subject) => Some(Sending::Happen(kind, subject, None)),
                GameInput::TalkAbout(actor, topic) => {
                    Some(Sending::Happen(ObjectiveKind::Talk, actor, Some(topic)))
                }
                GameInput::Custom(..) | GameInput::Flag(_) | GameInput::Var(_) => None,
            });
        // For each line: its own input, and then the others that it covers.
        let mut inputs: FxHashMap<Sending<'a>, (Id, Vec<Id>)> = FxHashMap::default();
        let mut sent = Vec::new();
        for heard in listeners.iter().map(|it| it.hears).chain(promised) {
            for line in self.meaning(heard) {
                inputs.entry(line).or_insert_with(|| {
                    let govern = Vec::from_iter(
                        covering(line)
                            .filter(|_| !self.promises.is_empty())
                            .filter_map(as_record),
                    );
                    let id = self.promised_input(line, &govern, &mut later);
                    sent.push((id, line));
                    (id, Vec::new())
                });
            }
        }
        sent.extend(self.flag_inputs(spoken, &mut later));
        let event = |line: &Sending<'a>| match *line {
            Sending::Happen(ObjectiveKind::Event, name, _) => Some(name),
            _ => None,
        };
        let events: FxHashSet<&'a str> = inputs.keys().filter_map(event).collect();
        for (id, sending) in sent {
            // An objective can also count an input under its name on the wire.
            let echo = match sending {
                Sending::Happen(kind, ..) => wire_name(kind).and_then(|it| events.get(it)),
                Sending::Flag(_) => events.get(FLAG_SET),
                Sending::Custom(quest, step) => {
                    let quest = &self.pack.quests[quest as usize];
                    events.get(&*format!(
                        "quest.{}.step.{}.custom",
                        quest.id(),
                        quest.steps[step as usize].id()
                    ))
                }
                _ => None,
            };
            let echo = echo.map(|name| Sending::Happen(ObjectiveKind::Event, name, None));
            for wider in covering(sending).skip(1).chain(echo) {
                inputs
                    .get_mut(&wider)
                    .into_iter()
                    .for_each(|it| it.1.push(id));
            }
        }
        for Listener { id, hears } in listeners {
            for (own, covered) in self.meaning(hears).map(|line| &inputs[&line]) {
                self.system
                    .links
                    .extend([own].into_iter().chain(covered).map(|&input| (input, id)));
            }
        }
        // These may name more counters.
        self.pack
            .game
            .iter()
            .flat_map(|it| &it.sets)
            .for_each(|effect| _ = self.cases(WORLD, effect));
        self.var_inputs(&mut later);
        for (input, record) in later {
            let cases = record
                .sets
                .iter()
                .flat_map(|effect| self.cases(WORLD, effect))
                .collect();
            let sets = self.effects(WORLD, cases, None, Some(Site::Game));
            self.system.links.extend(sets.map(|sets| (input, sets)));
        }
    }

    fn flag_inputs(
        &mut self,
        spoken: &[&'a str],
        later: &mut Vec<(Id, &'a ir::GameRecord<'a>)>,
    ) -> Vec<(Id, Sending<'a>)> {
        // A damaged quest may have lost the very reward that sets a flag.
        let is_damaged = self.pack.quests.iter().any(|quest| quest.source.damaged);
        let (spoken, mut sent) = (FxHashSet::from_iter(spoken), Vec::new());
        for var in self.system.vars() {
            if let Meaning::Path(Path::Flag(flag)) = self.meanings[var as usize]
                && (is_damaged || spoken.contains(&flag) || self.pack.game_flags.contains(flag))
            {
                let records = self
                    .promises
                    .get(&GameInput::Flag(flag))
                    .into_iter()
                    .flatten();
                let set = records
                    .filter(|it| it.0.times == Some(1))
                    .find_map(|_| self.number_of(var, &true.into()));
                self.effect(Effect {
                    var,
                    op: Op::Choose(set.map_or(self.system.variable(var).values, Range::only)),
                });
                sent.push((
                    self.promised_input(Sending::Flag(var), &[GameInput::Flag(flag)], later),
                    Sending::Flag(var),
                ));
            }
        }
        sent
    }

    /// One input sets any number of plain variables. A counter, or a variable that the game makes
    /// promises of, has inputs of its own, which one line can join to that.
    fn var_inputs(&mut self, later: &mut Vec<(Id, &'a ir::GameRecord<'a>)>) {
        let plain = self.input(WORLD, Sending::Vars);
        for var in self.system.vars() {
            let (govern, counter) = match self.meanings[var as usize] {
                Meaning::Path(Path::Var(name)) => {
                    (Some(GameInput::Var(name)), self.pack.counter(name))
                }
                Meaning::Holding(..) => (None, None),
                _ => continue,
            };
            if self.system.variable(var).kind == Kind::Scalar {
                self.effect(Effect {
                    var,
                    op: Op::Choose(self.system.variable(var).values),
                });
                match govern.filter(|it| self.promises.contains_key(it)) {
                    Some(govern) => self.promised_input(Sending::Vars, &[govern], later),
                    None => self.reaction(WORLD, plain),
                };
                continue;
            }
            let (adds, takes, supply) = counter.map_or((true, true, None), |it| {
                let ir::Counter {
                    name: _,
                    source: _,
                    span: _,
                    start: _,
                    min: _,
                    has_min: _,
                    max: _,
                    game_adds,
                    game_takes,
                    supply,
                } = self.pack.counters[it as usize];
                (game_adds, game_takes, supply)
            });
            for op in [
                adds.then_some(Op::AddAmount),
                takes.then_some(Op::TakeAmount),
            ]
            .into_iter()
            .flatten()
            {
                // At its bound a counter does not change, so its records have nothing to act on.
                let (Range { lo, hi }, records) = (
                    self.system.variable(var).values,
                    govern.and_then(|it| self.promises.get(&it)),
                );
                if records
                    .into_iter()
                    .flatten()
                    .any(|it| !it.0.sets.is_empty() || it.1.is_some())
                    && (op == Op::TakeAmount || hi < oqf::engine::MOST)
                {
                    self.require(Test {
                        inside: op == Op::TakeAmount,
                        ..Test::within(
                            var,
                            Range::from(if op == Op::TakeAmount { lo + 1 } else { hi }),
                        )
                    });
                }
                self.effect(Effect { var, op });
                if let Some(supply) = supply.filter(|_| op == Op::AddAmount) {
                    let spent = self.add_unnamed(
                        Meaning::Spent,
                        Kind::Allowance,
                        WORLD,
                        Range::new(0, supply),
                    );
                    self.require_left(spent);
                    self.effect(Effect { var: spent, op });
                }
                self.promised_input(Sending::Supply(var), govern.as_slice(), later);
            }
        }
    }
}

fn as_record(line: Sending<'_>) -> Option<GameInput<'_>> {
    match line {
        Sending::Happen(_, actor, Some(topic)) => Some(GameInput::TalkAbout(actor, topic)),
        Sending::Happen(kind, subject, None) => Some(GameInput::Happen(kind, subject)),
        Sending::Custom(quest, step) => Some(GameInput::Custom(quest, step)),
        _ => None,
    }
}

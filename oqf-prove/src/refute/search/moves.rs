//! The moves that lead on from a state of the search.

use rustc_hash::FxHashMap;

use super::reduce::Reductions;
use super::time::{Clocks, Moment, PHASE, Timeline};
use crate::semantics::interpret::{Choices, Interpreter, Run};
use crate::semantics::*;
use crate::slice::Query;
use crate::work::Work;

/// This many rules, or variables of a state, are one unit of work.
const GRAIN: usize = 24;
/// A count that is compared with another has no highest amount that matters. A few are tried.
const FEW_AMOUNTS: i64 = 6;

#[derive(Clone, Debug)]
pub struct State {
    pub values: Vec<i64>,
    pub clocks: Option<Box<Clocks>>,
    pub stage: Stage,
    /// While supplying: the latest input of the line.
    pub supplied: Id,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// A new game, in which nothing has been evaluated.
    Opening,
    Settled,
    /// Time has passed, and the game has not yet said so.
    Waiting,
    /// Part of a line that supplies several variables has been taken.
    Supplying,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Label {
    Send(Id, Choices),
    /// Time passes until something falls due.
    Wait,
    /// Everything outside that is ensured comes about.
    Ensure,
}

/// One way in which a move can go. The run's values have moved to the state.
pub struct Landing {
    pub state: State,
    pub run: Run,
    pub due: Vec<Var>,
}

pub struct Move {
    pub label: Label,
    /// The game can always make it, and one of the landings follows.
    pub is_sure: bool,
    pub landings: Vec<Landing>,
}

pub struct Mover<'m> {
    pub system: &'m Indexed,
    pub interpreter: Interpreter<'m>,
    reductions: Reductions,
    timeline: Option<Timeline<'m>>,
    inputs: Vec<Id>,
    pub time: Id,
    pub ensured: Vec<Var>,
    /// By counter: the unit that all its amounts and edges are multiples of. No other amount tells more.
    units: FxHashMap<Var, i64>,
}

impl<'m> Mover<'m> {
    pub fn new(
        system: &'m Indexed,
        scalars: &'m Scalars<'m>,
        query: &Query,
        reduces: bool,
    ) -> Self {
        let with = |trigger| {
            system
                .ids()
                .filter(move |&id| system.transition(id).trigger == trigger)
        };
        let is_ensured = |&var: &Var| {
            system.variable(var).kind
                == Kind::Outside {
                    stable: true,
                    ensured: true,
                }
        };
        Self {
            system,
            interpreter: Interpreter::new(system, scalars),
            reductions: Reductions::of(system, query, reduces),
            timeline: Timeline::of(system, query),
            inputs: with(Trigger::Input).collect(),
            time: with(Trigger::Time)
                .next()
                .expect("every system has the input of time"),
            units: system
                .vars()
                .filter(|&var| system.variable(var).kind == Kind::Counter)
                .map(|var| (var, unit(system, query, var)))
                .collect(),
            ensured: system.vars().filter(is_ensured).collect(),
        }
    }

    pub fn start(&self, moment: Option<&Moment>) -> State {
        let mut values = Vec::from_iter(self.system.variables.iter().map(|it| it.initial));
        let start = |it: &Timeline<'_>| {
            Box::new(it.start(moment.unwrap_or(&Moment::default()), &mut values))
        };
        let clocks = self.timeline.as_ref().map(start);
        State {
            values,
            clocks,
            stage: Stage::Opening,
            supplied: 0,
        }
    }

    pub fn live(&self, state: &State) -> Vec<bool> {
        self.reductions.live(self.system, &state.values)
    }

    /// Whether all that is ensured has come about, or no longer matters.
    pub fn is_ensured(&self, state: &State, live: &[bool]) -> bool {
        self.ensured
            .iter()
            .all(|&var| state.values[var as usize] == 1 || !live[var as usize])
    }

    /// `None` if the budget runs out.
    pub fn moves(&self, state: &State, live: &[bool], work: &mut Work) -> Option<Vec<Move>> {
        let mut moves = Vec::new();
        if let Some(input) = self
            .reductions
            .eager(&state.values)
            .filter(|_| state.stage == Stage::Settled)
        {
            return Some(vec![self.send(
                state,
                input,
                Choices {
                    amount: 1,
                    values: Vec::new(),
                },
                work,
            )?]);
        }
        let supplies = |&input: &Id| self.system.transition(input).role == Role::Supplies;
        if state.stage == Stage::Supplying {
            // Each variable is supplied once, so the inputs come in order.
            for &input in self
                .inputs
                .iter()
                .filter(|it| supplies(it) && **it > state.supplied)
            {
                self.supply(state, live, input, &mut moves, work)?;
            }
            return Some(moves);
        }
        moves.push(self.send(state, self.time, Choices::default(), work)?);
        if state.stage != Stage::Waiting {
            for &input in self.inputs.iter().filter(|it| supplies(it)) {
                self.supply(state, live, input, &mut moves, work)?;
            }
            for &input in self.inputs.iter().filter(|it| !supplies(it)) {
                for choices in self.choices(state, live, input, work)? {
                    moves.push(self.send(state, input, choices, work)?);
                }
            }
            if !self.is_ensured(state, live) {
                let mut run = Run::from(state.values.clone());
                let missing = self
                    .ensured
                    .iter()
                    .filter(|&&var| live[var as usize] && state.values[var as usize] == 0);
                run.assumed
                    .extend(missing.map(|&var| Node::Test(Test::is(var, 1))));
                self.ensured
                    .iter()
                    .for_each(|&var| run.values[var as usize] = 1);
                moves.push(Move {
                    label: Label::Ensure,
                    is_sure: false,
                    landings: self.settle(state, vec![run], work)?,
                });
            }
        }
        if let (Some(timeline), Some(clocks)) = (&self.timeline, &state.clocks) {
            for while_playing in [false, true]
                .into_iter()
                .take(1 + usize::from(!clocks.zones[1].clocks.is_empty()))
            {
                let cases = timeline.next_due(clocks, while_playing)?;
                work.spend(
                    cases.len()
                        * (2 + clocks.zones.iter().map(|it| it.bounds.len()).sum::<usize>() / 8),
                )
                .then_some(())?;
                let landings = Vec::from_iter(
                    cases
                        .into_iter()
                        .map(|case| self.tick(timeline, state, case)),
                );
                moves.extend((!landings.is_empty()).then_some(Move {
                    label: Label::Wait,
                    is_sure: true,
                    landings,
                }));
            }
        }
        Some(moves)
    }

    /// The moves of an input that supplies variables: by itself, and as the first part of a longer line.
    fn supply(
        &self,
        state: &State,
        live: &[bool],
        input: Id,
        moves: &mut Vec<Move>,
        work: &mut Work,
    ) -> Option<()> {
        let (system, written) = (self.system, |id| {
            self.system.effects(id).first().map(|it| it.var)
        });
        let can_follow = |&next: &Id| {
            next > input
                && system.transition(next).role == Role::Supplies
                && written(next) != written(input)
        };
        let goes_on = self.inputs.iter().any(can_follow);
        for choices in self.choices(state, live, input, work)? {
            let is_change = written(input).is_none_or(|var| {
                choices
                    .values
                    .iter()
                    .all(|it| it.0 != var || it.1 != state.values[var as usize])
            });
            if is_change && goes_on {
                let mut runs = Vec::new();
                self.interpreter
                    .fire(Run::from(state.values.clone()), input, &choices, &mut runs);
                work.spend(runs.len() * (2 + system.transitions.len() / GRAIN))
                    .then_some(())?;
                let land = |mut run: Run| {
                    let state = State {
                        values: std::mem::take(&mut run.values),
                        clocks: state.clocks.clone(),
                        stage: Stage::Supplying,
                        supplied: input,
                    };
                    Landing {
                        state,
                        run,
                        due: Vec::new(),
                    }
                };
                moves.push(Move {
                    label: Label::Send(input, choices.clone()),
                    is_sure: false,
                    landings: runs.into_iter().map(land).collect(),
                });
            }
            if is_change {
                moves.push(self.send(state, input, choices, work)?);
            }
        }
        Some(())
    }

    /// Each choice with which an input can be sent, and may change something.
    fn choices(
        &self,
        state: &State,
        live: &[bool],
        input: Id,
        work: &mut Work,
    ) -> Option<Vec<Choices>> {
        let (system, values) = (self.system, &state.values);
        let may_fire = |&id: &Id| self.interpreter.truth(values, system.guard(id)) != Some(false);
        if !may_fire(&input) {
            return Some(Vec::new());
        }
        let children = system.children.of(input).iter().copied().filter(may_fire);
        let (mut all, mut amounts, mut allowed) = (
            vec![Choices {
                amount: 1,
                values: Vec::new(),
            }],
            1,
            i64::MAX,
        );
        let (mut acts, mut unit) = (
            system.effects(input).is_empty() && system.children.of(input).is_empty(),
            1,
        );
        for id in [input].into_iter().chain(children) {
            acts |= id != input
                && (system.effects(id).is_empty() || !system.children.of(id).is_empty());
            for &Effect { var, op } in system.effects(id) {
                let (variable, value) = (system.variable(var), values[var as usize]);
                match op {
                    Op::Choose(range) if live[var as usize] => {
                        work.spend(
                            all.len()
                                .saturating_mul(range.hi.abs_diff(range.lo) as usize),
                        )
                        .then_some(())?;
                        let with = |it: &Choices, value| Choices {
                            values: [&it.values[..], &[(var, value)]].concat(),
                            ..*it
                        };
                        all = all
                            .iter()
                            .flat_map(|it| (range.lo..=range.hi).map(move |value| with(it, value)))
                            .collect();
                    }
                    Op::Choose(range) => all
                        .iter_mut()
                        .filter(|_| !range.contains(value))
                        .for_each(|it| it.values.push((var, range.lo))),
                    Op::AddAmount | Op::TakeAmount if variable.kind == Kind::Counter => {
                        let room = if op == Op::AddAmount {
                            variable.values.hi - value
                        } else {
                            value - variable.values.lo
                        };
                        unit = self.units[&var];
                        // At the ceiling of a slice, the real counter can still rise, and set off what reacts to that.
                        let least = if op == Op::AddAmount
                            && system.effects(input).len() + system.children.of(input).len() > 1
                        {
                            unit
                        } else {
                            0
                        };
                        allowed = allowed.min(
                            if variable.values.hi >= oqf::engine::MOST {
                                room.min(FEW_AMOUNTS * unit)
                            } else {
                                room
                            }
                            .max(least),
                        );
                        amounts = allowed;
                    }
                    Op::AddAmount => {
                        let room = variable.values.hi - value;
                        amounts = amounts.max(if variable.values.hi >= u32::MAX.into() {
                            FEW_AMOUNTS
                        } else {
                            room
                        });
                        allowed = allowed.min(if variable.kind == Kind::Allowance {
                            room
                        } else {
                            allowed
                        });
                    }
                    _ => {}
                }
                acts |= live[var as usize];
            }
        }
        let is_idle = |it: &Effect| {
            matches!(it.op, Op::AddAmount | Op::TakeAmount)
                || it.op == Op::Choose(system.variable(it.var).values)
        };
        if !acts && system.effects(input).iter().all(is_idle) {
            return Some(Vec::new());
        }
        work.spend((amounts.min(allowed) / unit - 1).max(0) as usize)
            .then_some(())?;
        let with_amounts = |it: Choices| {
            (1..=amounts.min(allowed) / unit).map(move |units| Choices {
                amount: units * unit,
                ..it.clone()
            })
        };
        Some(all.into_iter().flat_map(with_amounts).collect())
    }

    fn send(&self, state: &State, input: Id, choices: Choices, work: &mut Work) -> Option<Move> {
        let (mut run, guard, mut runs) = (
            Run::from(state.values.clone()),
            self.system.guard(input),
            Vec::new(),
        );
        let is_sure = self.interpreter.truth(&state.values, guard) == Some(true);
        if !is_sure {
            self.interpreter.assume(&mut run, guard);
        }
        self.interpreter.fire(run, input, &choices, &mut runs);
        let landings = self.settle(state, runs, work)?;
        Some(Move {
            label: Label::Send(input, choices),
            is_sure,
            landings,
        })
    }

    fn settle(&self, from: &State, runs: Vec<Run>, work: &mut Work) -> Option<Vec<Landing>> {
        let runs = self
            .interpreter
            .settle(runs, &mut |rules| work.spend(1 + rules / (2 * GRAIN)))?;
        work.spend(runs.len() * (2 + self.system.transitions.len() / GRAIN))
            .then_some(())?;
        let land = |mut run: Run| {
            let values = std::mem::take(&mut run.values);
            let timed = self.timeline.as_ref().zip(from.clocks.as_ref());
            let clocks = timed.map(|(timeline, clocks)| {
                Box::new(timeline.after(clocks, &values, &run.started, None))
            });
            Landing {
                state: State {
                    values,
                    clocks,
                    stage: Stage::Settled,
                    supplied: 0,
                },
                run,
                due: Vec::new(),
            }
        };
        Some(runs.into_iter().map(land).collect())
    }

    fn tick(
        &self,
        timeline: &Timeline<'_>,
        from: &State,
        (due, mut clocks): (Vec<Var>, Clocks),
    ) -> Landing {
        let (mut run, mut timers, mut phase) = (Run::from(from.values.clone()), due.clone(), None);
        if let Some(at) = due.iter().position(|&var| var == PHASE) {
            let ended;
            (phase, ended) = timeline.turn(&mut clocks, &mut run.values);
            timers.splice(at..=at, ended);
        }
        for timer in timers {
            let is_tick = |&id: &Id| self.system.transition(id).trigger == Trigger::Tick;
            if let Some(tick) = self.system.achievers(Test::is(timer, DUE)).find(is_tick) {
                self.interpreter.apply(&mut run, tick, &Choices::default());
            }
        }
        let values = std::mem::take(&mut run.values);
        let clocks = Some(Box::new(timeline.after(
            &clocks,
            &values,
            &run.started,
            phase,
        )));
        Landing {
            state: State {
                values,
                clocks,
                stage: Stage::Waiting,
                supplied: 0,
            },
            run,
            due,
        }
    }
}

fn unit(system: &Indexed, query: &Query, counter: Var) -> i64 {
    let guards = [
        &system.nodes[..],
        &query.scope,
        query.holds.as_deref().unwrap_or_default(),
    ];
    let Variable {
        initial, values, ..
    } = *system.variable(counter);
    let mut numbers = vec![
        initial,
        values.lo,
        if values.hi < oqf::engine::MOST {
            values.hi
        } else {
            0
        },
    ];
    for node in guards.into_iter().flatten() {
        match node {
            Node::Test(test) if test.var == counter => numbers.extend(test.edges()),
            Node::Pair(pair) if pair.sides.contains(&counter) => return 1,
            _ => {}
        }
    }
    for &write in system.writers.of(counter) {
        match system.op(write) {
            Op::Add(number) | Op::Move(_, number) => numbers.push(number),
            _ => {
                let supplies = system
                    .effects(write.by)
                    .iter()
                    .filter(|it| it.var != counter)
                    .map(|it| system.variable(it.var));
                numbers.extend(supplies.map(|it| it.values.hi - it.initial));
                // Where each change sets something off, the smallest matters.
                numbers.extend(system.children.of(write.by).first().map(|_| 1));
            }
        }
    }
    let divisor = |mut left: i64, mut right: i64| {
        while right != 0 {
            (left, right) = (right, left % right);
        }
        left.abs()
    };
    numbers.into_iter().fold(0, divisor).max(1)
}

//! Every state of a slice, breadth first.
//!
//! A slice has all the behaviour of the pack and perhaps more. So if the search runs to its end
//! without meeting a goal, no play meets it. [`losses`] asks more of the same graph.

mod losses;
mod moves;
mod reduce;
#[cfg(feature = "diff")]
mod survey;
mod time;
mod zone;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

pub use losses::{Losses, losses};
use moves::{Label, Landing, Move, Mover, Stage, State};
#[cfg(feature = "diff")]
pub use survey::Survey;
pub use time::Moment;

use crate::semantics::*;
use crate::slice::Query;
use crate::work::Work;

/// What a search is given.
pub struct Search<'s> {
    pub system: &'s Indexed,
    pub scalars: &'s Scalars<'s>,
    pub query: &'s Query,
    /// Where the clocks stand, if it does not start from a new game.
    pub moment: Option<&'s Moment>,
    pub reduces: bool,
    pub memory: usize,
}

/// Why a search stopped short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Budget,
    Memory,
}

/// A landing: the state that it leads from, and which it is of which move.
#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    choice: u32,
    landing: u32,
}

/// The states met so far, each with the edge that first led to it.
struct Tree<'t> {
    search: &'t Search<'t>,
    mover: Mover<'t>,
    known: FxHashMap<Box<[u8]>, u32>,
    edges: Vec<Edge>,
    frontier: VecDeque<(u32, State)>,
    bytes: usize,
}

/// What to look for, among a query's goals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wanted {
    Each,
    Any,
    /// An input after which one of the query's rules fires for ever.
    Circle,
}

#[derive(Clone, Debug)]
pub struct Reached {
    /// A script for each goal that was met: a transition or, for `None`, the query's condition.
    pub found: Vec<(Option<Id>, Script)>,
    /// Unless it stopped, the other goals cannot be met.
    pub stop: Option<Stop>,
}

pub fn reach(search: &Search<'_>, wanted: Wanted, work: &mut Work) -> Reached {
    let (mut tree, query) = (Tree::new(search), search.query);
    let mut pending: Vec<Option<Id>> = query.fires.iter().copied().map(Some).collect();
    pending.extend(query.holds.as_ref().map(|_| None));
    let mut found = Vec::new();
    let stop = loop {
        if pending.is_empty() || wanted != Wanted::Each && !found.is_empty() {
            break None;
        }
        let (from, _, moves) = match tree.expand(work) {
            Ok(Some(expanded)) => expanded,
            Ok(None) => break None,
            Err(stop) => break Some(stop),
        };
        for (choice, Move { landings, .. }) in (0..).zip(moves) {
            for (landing, Landing { state, run, .. }) in (0..).zip(landings) {
                let edge = Edge {
                    from,
                    choice,
                    landing,
                };
                pending.retain(|&goal| {
                    let is_met = match goal {
                        Some(id) => {
                            run.circles == (wanted == Wanted::Circle) && run.fired.contains(&id)
                        }
                        None => {
                            !run.circles
                                && tree.holds(&state, query.holds.as_deref()) != Some(false)
                        }
                    };
                    found.extend(is_met.then_some((goal, edge)));
                    !is_met
                });
                // A run that comes round again is covered by the one that it meets, or never settles.
                if !run.circles {
                    tree.add(state, edge);
                }
            }
        }
    };
    let found = found.into_iter().map(|(goal, edge)| {
        let mut script = tree.script(edge.from, Some(edge));
        script.acts.extend(
            query
                .holds
                .clone()
                .filter(|_| goal.is_none())
                .map(Act::Pursue),
        );
        (goal, script)
    });
    Reached {
        found: found.collect(),
        stop,
    }
}

impl<'t> Tree<'t> {
    fn new(search: &'t Search<'t>) -> Self {
        let mover = Mover::new(search.system, search.scalars, search.query, search.reduces);
        let start = mover.start(search.moment);
        let mut tree = Self {
            search,
            mover,
            known: FxHashMap::default(),
            edges: Vec::new(),
            frontier: VecDeque::new(),
            bytes: 0,
        };
        tree.add(
            start,
            Edge {
                from: 0,
                choice: 0,
                landing: 0,
            },
        );
        tree
    }

    /// The truth of a guard in a settled state. `None` if that depends on what is outside.
    fn holds(&self, state: &State, guard: Option<&Guard>) -> Option<bool> {
        match guard {
            Some(guard) if state.stage == Stage::Settled => {
                self.mover.interpreter.truth(&state.values, guard)
            }
            _ => Some(false),
        }
    }

    /// A state's number.
    fn add(&mut self, state: State, edge: Edge) -> u32 {
        let (live, mut key) = (self.mover.live(&state), vec![state.stage as u8]);
        let mut push = |number: i64| match u8::try_from(number) {
            Ok(byte @ ..254) => key.push(byte),
            _ if number == i64::MIN => key.push(254),
            _ => key.extend([255].into_iter().chain(number.to_le_bytes())),
        };
        push(state.supplied.into());
        state
            .values
            .iter()
            .zip(live)
            .for_each(|(&value, is_live)| push(if is_live { value } else { i64::MIN }));
        if let Some(clocks) = &state.clocks {
            push(clocks.phase);
            for zone in &clocks.zones {
                push(zone.clocks.len() as i64);
                zone.clocks
                    .iter()
                    .flat_map(|it| [it.var.into(), it.span])
                    .chain(zone.bounds.iter().copied())
                    .for_each(&mut push);
            }
        }
        self.known.get(&key[..]).copied().unwrap_or_else(|| {
            let number = self.edges.len() as u32;
            self.bytes += key.len() + 64 + size_of_state(&state);
            self.known.insert(key.into(), number);
            self.edges.push(edge);
            self.frontier.push_back((number, state));
            number
        })
    }

    /// The next state, in the order of their numbers, with its moves.
    fn expand(&mut self, work: &mut Work) -> Result<Option<(u32, State, Vec<Move>)>, Stop> {
        if self.bytes > self.search.memory {
            return Err(Stop::Memory);
        }
        let Some((number, state)) = self.frontier.pop_front() else {
            return Ok(None);
        };
        self.bytes -= size_of_state(&state);
        // The landings of one state are all held at once, and each costs at least a unit of work.
        let (before, most) = (work.left(), (self.search.memory / 128) as u64);
        let mut share = work.share(most);
        let moves = self
            .mover
            .moves(&state, &self.mover.live(&state), &mut share);
        work.spend((before.min(most) - share.left()) as usize);
        let stop = if work.is_spent() {
            Stop::Budget
        } else {
            Stop::Memory
        };
        Ok(Some((number, state, moves.ok_or(stop)?)))
    }

    /// The play that leads to a state, and then along one more edge.
    fn script(&self, mut number: u32, last: Option<Edge>) -> Script {
        let mut edges = Vec::from_iter(last);
        while number != 0 {
            edges.push(self.edges[number as usize]);
            number = self.edges[number as usize].from;
        }
        let (mut state, mut path) = (self.mover.start(self.search.moment), Vec::new());
        let unlimited = &mut Work::new(u64::MAX);
        let idle = self
            .mover
            .moves(&state, &self.mover.live(&state), unlimited)
            .unwrap_or_default();
        let settles_by_itself = idle.first().is_some_and(|it| {
            it.landings
                .iter()
                .any(|it| it.run.fired.len() > 1 && it.run.assumed.is_empty())
        });
        for edge in edges.iter().rev() {
            let mut moves = self
                .mover
                .moves(&state, &self.mover.live(&state), unlimited)
                .expect("it was expanded before");
            let Move {
                label,
                mut landings,
                ..
            } = moves.swap_remove(edge.choice as usize);
            let landing = landings.swap_remove(edge.landing as usize);
            path.push((
                std::mem::replace(&mut state, landing.state.clone()),
                label,
                landing,
            ));
        }
        let is_opening = settles_by_itself && edges.last().is_some_and(|first| first.choice != 0);
        Script {
            acts: self.acts(&path),
            is_opening,
        }
    }

    fn acts(&self, path: &[(State, Label, Landing)]) -> Vec<Act> {
        let [at, played] = [0, 1].map(|zone| {
            let beats = path.iter().map(|(before, _, landing)| time::Beat {
                running: before
                    .clocks
                    .as_ref()
                    .map_or(&[], |it| &it.zones[zone].clocks),
                due: &landing.due,
                started: &landing.run.started,
            });
            time::schedule(&Vec::from_iter(beats))
        });
        let (system, mut acts, mut now) = (self.search.system, Vec::new(), (0, 0));
        for (nth, (_, label, landing)) in path.iter().enumerate().filter(|it| it.1.1 != Label::Wait)
        {
            let wait = Act::Wait {
                at: at[nth] - now.0,
                played: played[nth] - now.1,
            };
            let has_waited = std::mem::replace(&mut now, (at[nth], played[nth])) != now;
            let pursuit =
                (!landing.run.assumed.is_empty()).then(|| Act::Pursue(landing.run.assumed.clone()));
            match label {
                Label::Send(input, choices) if *input != self.mover.time => {
                    // The slice may have shortened a count that nothing else hears.
                    let heard = match system.children.of(*input) {
                        &[only]
                            if system.guard(*input).is_empty()
                                && landing.run.fired.contains(&only) =>
                        {
                            system.effects(only).last()
                        }
                        _ => None,
                    };
                    let until = heard
                        .filter(|it| it.op.raises() && system.variable(it.var).kind == Kind::Whole)
                        .map(|&Effect { var, op }| {
                            let amount = if op == Op::AddAmount {
                                choices.amount
                            } else {
                                1
                            };
                            Test::within(
                                var,
                                Range::from(path[nth].0.values[var as usize] + amount),
                            )
                        });
                    // A counter is supplied as its new total, since the slice may hold less of it than the game.
                    let mut choices = choices.clone();
                    if let Some(&Effect { var, op }) = system
                        .effects(*input)
                        .first()
                        .filter(|it| system.variable(it.var).kind == Kind::Counter)
                    {
                        let total = path[nth].0.values[var as usize]
                            + if op.raises() {
                                choices.amount
                            } else {
                                -choices.amount
                            };
                        choices.values.push((var, total));
                    }
                    let send = Act::Send {
                        input: *input,
                        choices,
                        until,
                    };
                    acts.extend(
                        has_waited
                            .then_some(wait)
                            .into_iter()
                            .chain(pursuit)
                            .chain([send]),
                    );
                }
                _ => acts.extend(pursuit.into_iter().chain(has_waited.then_some(wait))),
            }
        }
        acts
    }
}

fn size_of_state(state: &State) -> usize {
    let zones = state.clocks.iter().flat_map(|it| &it.zones);
    64 + 8 * (state.values.len() + zones.map(|it| it.bounds.len() + 16).sum::<usize>())
}

//! For each state of a slice, whether the goal may be within reach and whether it surely is.
//!
//! "Surely" is the game of [`losses`](super::losses): the player picks a move that is sure to be
//! possible, and the opponent picks how it lands.

use super::moves::{Landing, Move, Stage, State};
use super::time::{Moment, PHASE};
use super::{Edge, Search, Stop, Tree};
use crate::semantics::*;
use crate::work::Work;

const NO_EDGE: Edge = Edge {
    from: 0,
    choice: 0,
    landing: 0,
};

pub struct Survey<'s> {
    tree: Tree<'s>,
    /// How many states are games that were just loaded. With none, it starts from a new game.
    loaded: usize,
    expanded: usize,
    /// Each move that is sure: its state, and how many of its landings are short of the goal.
    moves: Vec<(u32, u32)>,
    /// Each landing short of the goal: where from, where to, and its sure move if it has one.
    landings: Vec<(u32, u32, Option<u32>)>,
    won: Vec<u32>,
    hopeful: Vec<u32>,
}

/// By state. Of one that the survey did not get to, it only says that it may.
pub struct Prospects {
    pub may: Vec<bool>,
    pub must: Vec<bool>,
}

impl<'s> Survey<'s> {
    pub fn of_a_new_game(search: &'s Search<'s>) -> Self {
        Self {
            tree: Tree::new(search),
            loaded: 0,
            expanded: 0,
            moves: Vec::new(),
            landings: Vec::new(),
            won: Vec::new(),
            hopeful: Vec::new(),
        }
    }

    /// It starts from the games that are then [loaded](Self::load).
    pub fn of_saves(search: &'s Search<'s>) -> Self {
        let mut survey = Self::of_a_new_game(search);
        survey.tree.known.clear();
        survey.tree.edges.clear();
        survey.tree.frontier.clear();
        survey
    }

    /// When each phase of the calendar begins, with the variables as it sets them. `None` if they never repeat.
    pub fn phases(&self, work: &mut Work) -> Option<Vec<(i64, Vec<i64>)>> {
        let (mut phases, mut now) = (Vec::<(i64, Vec<i64>)>::new(), 0);
        while work.spend(1 + phases.len()) {
            let State { values, clocks, .. } = self.tree.mover.start(Some(&Moment {
                now,
                left: Vec::new(),
            }));
            let start = clocks.as_ref().map_or(0, |it| it.phase);
            if phases.iter().any(|it| it.0 == start) {
                return Some(phases);
            }
            phases.push((start, values));
            now = start
                + clocks
                    .and_then(|it| {
                        it.zones[0]
                            .clocks
                            .iter()
                            .find(|it| it.var == PHASE)
                            .map(|it| it.span)
                    })
                    .unwrap_or(0);
        }
        None
    }

    /// Adds a game that has yet to settle, anywhere in a phase, with its running timers at any age.
    pub fn load(&mut self, values: Vec<i64>, phase: i64) -> u32 {
        let system = self.tree.search.system;
        let running = system
            .vars()
            .filter_map(|var| match system.variable(var).kind {
                Kind::Timer(crate::ir::Timer {
                    period: oqf::Period::Fixed(span),
                    ..
                }) if values[var as usize] == RUNNING => Some((var, span)),
                _ => None,
            });
        let mut clocks = self
            .tree
            .mover
            .start(Some(&Moment {
                now: phase,
                left: running.collect(),
            }))
            .clocks;
        for zone in clocks.iter_mut().flat_map(|it| &mut it.zones) {
            let size = zone.clocks.len() + 1;
            for (at, bound) in zone
                .bounds
                .iter_mut()
                .enumerate()
                .skip(size)
                .filter(|it| it.0 / size != it.0 % size)
            {
                *bound = (zone.clocks[at / size - 1].span - 1).max(0);
            }
        }
        let number = self.tree.add(
            State {
                values,
                clocks,
                stage: Stage::Waiting,
                supplied: 0,
            },
            NO_EDGE,
        );
        self.loaded = self.tree.edges.len();
        number
    }

    /// Visits the states in the order of their numbers, and hands `visit` those that have settled.
    pub fn run(
        &mut self,
        work: &mut Work,
        mut visit: impl FnMut(u32, &[i64], &mut Work),
    ) -> Option<Stop> {
        let query = self.tree.search.query;
        if self.loaded > 0 {
            // A loaded game has one move only, so no later state may be taken for one.
            self.tree.known.clear();
        }
        loop {
            let (from, state, mut moves) = match self.tree.expand(work) {
                Ok(Some(expanded)) => expanded,
                Ok(None) => return None,
                Err(stop) => return Some(stop),
            };
            self.expanded += 1;
            if state.stage == Stage::Settled {
                visit(from, &state.values, work);
            }
            let holds = self.tree.holds(&state, query.holds.as_deref());
            self.won.extend((holds == Some(true)).then_some(from));
            self.hopeful.extend((holds != Some(false)).then_some(from));
            // Saves are made past the goal too, but a loaded game need go no further.
            if self.loaded > 0 && holds == Some(true) {
                continue;
            }
            moves.truncate(if (from as usize) < self.loaded {
                1
            } else {
                usize::MAX
            });
            for (
                choice,
                Move {
                    is_sure, landings, ..
                },
            ) in (0..).zip(moves)
            {
                let (sure, mut open, mut lands) =
                    (is_sure.then_some(self.moves.len() as u32), 0, false);
                for (landing, Landing { state, run, .. }) in
                    (0..).zip(landings).filter(|it| !it.1.run.circles)
                {
                    let (edge, is_met) = (
                        Edge {
                            from,
                            choice,
                            landing,
                        },
                        run.fired.iter().any(|id| query.fires.contains(id)),
                    );
                    lands = true;
                    if is_met {
                        self.hopeful.push(from);
                        (self.loaded == 0).then(|| self.tree.add(state, edge));
                    } else {
                        open += 1;
                        self.landings.push((from, self.tree.add(state, edge), sure));
                        self.tree.bytes += 32;
                    }
                }
                self.moves.extend(is_sure.then_some((from, open)));
                self.won
                    .extend((is_sure && lands && open == 0).then_some(from));
            }
        }
    }

    pub fn prospects(&self) -> Prospects {
        let states = self.tree.edges.len();
        let sources = Lists::new(states, |add| {
            (0..).zip(&self.landings).for_each(|(at, it)| add(it.1, at))
        });
        let spread = |mut pending: Vec<u32>, leads_back: &mut dyn FnMut(Option<u32>) -> bool| {
            let mut marked = vec![false; states];
            while let Some(to) = pending.pop() {
                if !std::mem::replace(&mut marked[to as usize], true) {
                    let landings = sources
                        .of(to)
                        .iter()
                        .map(|&at: &u32| self.landings[at as usize]);
                    pending.extend(landings.filter(|it| leads_back(it.2)).map(|it| it.0));
                }
            }
            marked
        };
        let mut open = Vec::from_iter(self.moves.iter().map(|it| it.1));
        let mut is_last = |sure: u32| {
            open[sure as usize] -= 1;
            open[sure as usize] == 0
        };
        let hopeful = self
            .hopeful
            .iter()
            .copied()
            .chain(self.expanded as u32..states as u32);
        Prospects {
            may: spread(hopeful.collect(), &mut |_| true),
            must: spread(self.won.clone(), &mut |sure| sure.is_some_and(&mut is_last)),
        }
    }

    /// The play from a new game to a state.
    pub fn script(&self, state: u32) -> Script {
        self.tree.script(state, None)
    }
}

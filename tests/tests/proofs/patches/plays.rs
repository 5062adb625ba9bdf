//! All play from many games at once, as one graph.

use std::collections::HashMap;

use oqf::engine::{Engine, Notice};
use oqf::playthrough::Line;
use oqf::{Error, StepState};

use crate::exhaustive::{Game, Oracle, Sight};

pub struct Plays<'p> {
    pub oracle: &'p Oracle<'p>,
    known: HashMap<Vec<u8>, usize>,
    games: Vec<Game>,
    /// By state: those that lead to it, and what one input from it can bring about.
    sources: Vec<Vec<usize>>,
    sights: Vec<Vec<Sight>>,
    explored: usize,
}

pub fn sights(engine: &Engine) -> impl Iterator<Item = Sight> {
    engine.notices.iter().filter_map(|notice| match *notice {
        Notice::Step {
            step,
            to: StepState::Done,
            ..
        } => Some(Sight::Done(step)),
        Notice::Outcome { outcome } => Some(Sight::Reached(outcome)),
        _ => None,
    })
}

/// The game after a line, unless it breaks a promise, and whether the line had its effect.
pub fn after(oracle: &Oracle<'_>, game: &Game, line: &Line) -> Option<Result<(Game, bool), Error>> {
    let mut next = game.clone();
    next.engine.notices.clear();
    Some(
        oracle
            .play(&mut next, line)?
            .map(|had_effect| (next, had_effect)),
    )
}

impl<'p> Plays<'p> {
    pub fn new(oracle: &'p Oracle<'p>) -> Self {
        Self {
            oracle,
            known: HashMap::new(),
            games: Vec::new(),
            sources: Vec::new(),
            sights: Vec::new(),
            explored: 0,
        }
    }

    pub fn add(&mut self, game: &Game) -> usize {
        *self.known.entry(self.oracle.key(game)).or_insert_with(|| {
            self.games.push(game.clone());
            self.sources.push(Vec::new());
            self.sights.push(Vec::new());
            self.games.len() - 1
        })
    }

    /// `None` if there are more states than this, or one that never settles.
    pub fn explore(&mut self, most_states: usize) -> Option<()> {
        while let Some(game) = self.games.get(self.explored).cloned() {
            (self.games.len() <= most_states).then_some(())?;
            for next in self
                .oracle
                .lines(&game)
                .iter()
                .filter_map(|line| after(self.oracle, &game, line))
            {
                let (next, _) = next.ok()?;
                let to = self.add(&next);
                self.sources[to].extend((to != self.explored).then_some(self.explored));
                self.sights[self.explored].extend(sights(&next.engine));
            }
            self.explored += 1;
        }
        Some(())
    }

    pub fn has(&self, state: usize, wanted: &[Sight]) -> bool {
        let state = &self.games[state].engine.state;
        wanted.iter().any(|sight| match *sight {
            Sight::Reached(outcome) => state.reached(&self.oracle.t, outcome),
            Sight::Done(step) => state.step(step) == StepState::Done,
            _ => false,
        })
    }

    /// By state: whether some play from it brings one of these about or, unless `again`, it has one.
    pub fn can_get(&self, wanted: &[Sight], again: bool) -> Vec<bool> {
        let is_goal = |state: usize| {
            wanted.iter().any(|it| self.sights[state].contains(it))
                || !again && self.has(state, wanted)
        };
        let mut leads = Vec::from_iter((0..self.games.len()).map(is_goal));
        let mut pending = Vec::from_iter((0..leads.len()).filter(|&it| leads[it]));
        while let Some(state) = pending.pop() {
            pending.extend(
                self.sources[state]
                    .iter()
                    .filter(|&&it| !std::mem::replace(&mut leads[it], true)),
            );
        }
        leads
    }
}

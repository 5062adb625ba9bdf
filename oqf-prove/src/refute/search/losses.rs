//! Whether the goal stays within reach, as a game between the player and the rest of the pack.
//!
//! The player picks a move that is sure to be possible, and the opponent picks how it lands: what the
//! quests outside do, and which timer is the next to fall due. A state is *won* if the player can force
//! the goal from it. Then every real state that it stands for has a real play to the goal.
//!
//! From any real state, play can first bring about all that is ensured outside, and be in some state of
//! the graph that has it all. So no play is stuck if every such state that follows the scope is won.
//!
//! A state from which no path at all leads to the goal is stuck for sure, if play can get there.

use super::moves::{Landing, Move, Stage};
use super::{Edge, Search, Stop, Tree};
use crate::semantics::{Lists, Script, Var};
use crate::work::Work;

#[derive(Clone, Debug)]
pub enum Losses {
    /// Given that these variables outside are ensured.
    Never(Vec<Var>),
    /// The nearest state that has no path to the goal, or else the nearest that is not won.
    Suspected {
        script: Script,
        is_sure: bool,
    },
    Stopped(Stop),
}

#[derive(Default)]
struct Graph {
    /// By expanded state.
    in_scope: Vec<bool>,
    is_judged: Vec<bool>,
    /// Each move that is sure: its state, and how many of its landings are not yet known to be won.
    moves: Vec<(u32, u32)>,
    /// Each landing short of the goal: where from, where to, and its sure move if it has one.
    landings: Vec<(u32, u32, Option<u32>)>,
    /// Each state, with each ensured variable that is live there.
    lemmas: Vec<(u32, Var)>,
    won: Vec<u32>,
    /// The states that may meet the goal with their next move.
    hopeful: Vec<u32>,
}

pub fn losses(search: &Search<'_>, work: &mut Work) -> Losses {
    let (mut tree, mut graph, query) = (Tree::new(search), Graph::default(), search.query);
    let stop = loop {
        let (from, state, moves) = match tree.expand(work) {
            Ok(Some(expanded)) => expanded,
            Ok(None) => break None,
            Err(stop) => break Some(stop),
        };
        let is_settled = state.stage == Stage::Settled;
        graph
            .in_scope
            .push(tree.holds(&state, Some(&query.scope)) != Some(false));
        let live = tree.mover.live(&state);
        graph
            .is_judged
            .push(is_settled && tree.mover.is_ensured(&state, &live));
        graph.lemmas.extend(
            tree.mover
                .ensured
                .iter()
                .filter(|&&var| live[var as usize])
                .map(|&var| (from, var)),
        );
        let holds = tree.holds(&state, query.holds.as_deref());
        graph.won.extend((holds == Some(true)).then_some(from));
        graph.hopeful.extend((holds != Some(false)).then_some(from));
        for (
            choice,
            Move {
                is_sure, landings, ..
            },
        ) in (0..).zip(moves)
        {
            let (sure, mut open) = (is_sure.then_some(graph.moves.len() as u32), 0);
            let mut lands = false;
            for (landing, Landing { state, run, .. }) in (0..).zip(landings) {
                if run.circles {
                    continue;
                }
                let to = tree.add(
                    state,
                    Edge {
                        from,
                        choice,
                        landing,
                    },
                );
                lands = true;
                if run.fired.iter().any(|id| query.fires.contains(id)) {
                    graph.hopeful.push(from);
                } else {
                    open += 1;
                    graph.landings.push((from, to, sure));
                    tree.bytes += 32;
                }
            }
            graph.moves.extend(is_sure.then_some((from, open)));
            graph
                .won
                .extend((is_sure && lands && open == 0).then_some(from));
        }
    };
    let (states, expanded) = (tree.edges.len(), graph.in_scope.len());
    let sources = Lists::new(states, |add| {
        (0..)
            .zip(&graph.landings)
            .for_each(|(at, it)| add(it.1, at))
    });
    let sources = |to| {
        sources
            .of(to)
            .iter()
            .map(|&at: &u32| graph.landings[at as usize])
    };
    let unexpanded = expanded as u32..states as u32;
    let has_path = closure(
        states,
        graph.hopeful.iter().copied().chain(unexpanded),
        |to, pending| {
            pending.extend(sources(to).map(|it| it.0));
        },
    );
    if let Some(stuck) = (0..expanded).find(|&it| graph.in_scope[it] && !has_path[it]) {
        return Losses::Suspected {
            script: tree.script(stuck as u32, None),
            is_sure: true,
        };
    }
    if let Some(stop) = stop {
        return Losses::Stopped(stop);
    }
    let is_won = closure(states, graph.won.iter().copied(), |to, pending| {
        for (from, _, sure) in sources(to) {
            if let Some(sure) = sure {
                let open = &mut graph.moves[sure as usize].1;
                *open -= 1;
                pending.extend((*open == 0).then_some(from));
            }
        }
    });
    let targets = Lists::new(states, |add| {
        graph.landings.iter().for_each(|it| add(it.0, it.1))
    });
    let scope = (0..states as u32).filter(|&it| graph.in_scope[it as usize]);
    let follows = closure(states, scope, |from, pending| {
        pending.extend(targets.of(from))
    });
    match (0..states).find(|&it| follows[it] && graph.is_judged[it] && !is_won[it]) {
        Some(doubtful) => Losses::Suspected {
            script: tree.script(doubtful as u32, None),
            is_sure: false,
        },
        None => {
            let mut used = Vec::from_iter(
                graph
                    .lemmas
                    .iter()
                    .filter(|it| follows[it.0 as usize])
                    .map(|it| it.1),
            );
            used.sort_unstable();
            used.dedup();
            Losses::Never(used)
        }
    }
}

/// Marks the seeds, and all that `next` adds for each state that is marked.
fn closure(
    states: usize,
    seeds: impl Iterator<Item = u32>,
    mut next: impl FnMut(u32, &mut Vec<u32>),
) -> Vec<bool> {
    let (mut marked, mut pending) = (vec![false; states], Vec::from_iter(seeds));
    while let Some(state) = pending.pop() {
        if !std::mem::replace(&mut marked[state as usize], true) {
            next(state, &mut pending);
        }
    }
    marked
}

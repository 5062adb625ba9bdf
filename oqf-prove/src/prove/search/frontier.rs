//! The positions that a search has yet to try moves from, and the order that it takes them in.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Position;
use super::moves::{Move, Round, Stage};
use crate::prove::work::Work;

/// Past this many bytes of positions, the less promising half is given up.
const MOST_HELD: usize = 64 << 20;

/// The greatest is searched first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Priority {
    /// A game can be asked to play this far.
    pub playable: bool,
    pub on_course: bool,
    pub novel: bool,
    /// How often its route needs the outside, or uses up something that happens once.
    pub favours: Reverse<u32>,
    pub progress: u32,
    pub order: i64,
}

struct Entry<'s> {
    position: Position,
    /// Those not yet tried, last first, each with whether to stop after the input itself.
    moves: Vec<(Move<'s>, bool)>,
    /// What is yet to be listed.
    round: Option<Round>,
}

/// One move to try.
pub struct Turn<'s> {
    pub node: u32,
    pub priority: Priority,
    pub position: Position,
    /// And whether to stop after the input itself. There is none in a dead end.
    pub next: Option<(Move<'s>, bool)>,
    /// No other move is left from its node.
    pub is_last: bool,
}

pub struct Frontier<'s> {
    /// By node.
    entries: Vec<Option<Box<Entry<'s>>>>,
    queue: BinaryHeap<(Priority, u32)>,
    /// Roughly how many bytes a position takes, and all the entries.
    position_size: usize,
    held: usize,
}

impl<'s> Entry<'s> {
    fn list_moves(
        &mut self,
        round: Round,
        is_novel: bool,
        stage: &mut Stage<'s, '_>,
        work: &mut Work,
    ) {
        let moves;
        (moves, self.round) = stage.moves(&mut self.position, round, is_novel, work);
        work.spend(moves.len());
        let outside_may_cut_in = !stage.scene.is_closed() && !self.position.midway;
        let cut = moves.iter().filter(|it| {
            outside_may_cut_in && matches!(it, Move::Act(_) | Move::Wait(_) | Move::Outside(..))
        });
        let cut: Vec<_> = cut.map(|it| (it.clone(), true)).collect();
        let whole = moves.into_iter().rev().map(|it| (it, false));
        self.moves = cut.into_iter().chain(whole).collect();
    }

    fn size(&self, position_size: usize) -> usize {
        let zones = self
            .position
            .zones
            .as_ref()
            .map_or(0, |zones| 8 * zones.weight());
        let move_size = size_of::<(Move<'_>, bool)>() + zones / 2;
        position_size + zones + self.moves.capacity() * move_size
    }
}

impl<'s> Frontier<'s> {
    pub fn new(stage: &Stage<'_, '_>) -> Self {
        let t = &stage.world.t;
        let rows = 6 * t.marks.len() + 8 * t.cells.len() + 48 * (t.quests.len() + t.timers.len());
        Self {
            entries: Vec::new(),
            queue: BinaryHeap::new(),
            position_size: 1200 + rows as usize,
            held: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// Whether the node is waiting, and nothing has been tried from it.
    pub fn is_untried(&self, node: u32) -> bool {
        let entry = self.entries.get(node as usize).and_then(Option::as_ref);
        entry.is_some_and(|entry| entry.round == Some(Round::Objectives))
    }

    pub fn push(&mut self, node: u32, position: Position, priority: Priority) {
        let entry = Box::new(Entry {
            position,
            moves: Vec::new(),
            round: Some(Round::Objectives),
        });
        self.entries
            .resize_with(self.entries.len().max(node as usize + 1), || None);
        self.take(node);
        self.put(node, entry);
        self.queue.push((priority, node));
    }

    fn take(&mut self, node: u32) -> Option<Box<Entry<'s>>> {
        let entry = self.entries[node as usize].take()?;
        self.held -= entry.size(self.position_size);
        Some(entry)
    }

    fn put(&mut self, node: u32, entry: Box<Entry<'s>>) {
        self.held += entry.size(self.position_size);
        self.entries[node as usize] = Some(entry);
    }

    pub fn next(&mut self, stage: &mut Stage<'s, '_>, work: &mut Work) -> Option<Turn<'s>> {
        if self.held > MOST_HELD {
            self.keep_best(self.queue.len().div_ceil(2));
            stage.exact = false;
        }
        let &(priority, node) = self.queue.peek()?;
        // A node that got a route late is queued twice.
        let Some(mut entry) = self.take(node) else {
            self.queue.pop();
            return None;
        };
        if let (Some(round), true) = (entry.round, entry.moves.is_empty()) {
            entry.list_moves(round, priority.novel, stage, work);
        }
        if let (Some(round @ Round::Surroundings { .. }), true) =
            (entry.round, entry.moves.is_empty())
        {
            entry.list_moves(round, priority.novel, stage, work);
        }
        let next = entry.moves.pop();
        if entry.moves.is_empty() && matches!(entry.round, None | Some(Round::Rest)) {
            self.queue.pop();
            if entry.round.is_none() {
                return Some(Turn {
                    node,
                    priority,
                    position: entry.position,
                    next,
                    is_last: true,
                });
            }

            let later = Priority {
                novel: false,
                order: -i64::from(node),
                ..priority
            };
            self.queue.push((later, node));
        }
        let position = entry.position.clone();
        self.put(node, entry);
        Some(Turn {
            node,
            priority,
            position,
            next,
            is_last: false,
        })
    }

    pub fn keep_best(&mut self, count: usize) {
        let mut queue = std::mem::take(&mut self.queue).into_sorted_vec();
        self.queue = queue.split_off(queue.len().saturating_sub(count)).into();
        queue.into_iter().for_each(|(_, node)| _ = self.take(node));
    }
}

//! The positions that a search has met, and which of them lead to an aim.

use crate::prove::claim::Aim;
use crate::sort;

pub struct Node {
    /// How it was first reached, if a game can play that.
    pub trail: Option<u32>,
    pub open: bool,
    pub succeeded: bool,
    pub midway: bool,
    /// All its moves have been tried.
    pub expanded: bool,
    pub leads_to_error: bool,
    /// The truth of each stand-in that can still be read.
    pub stand_ins: Box<[Option<bool>]>,
}

#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    to: u32,
    /// The game can make this move, with no help from outside the scene.
    certain: bool,
    ends: bool,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    edges: Vec<Edge>,
}

impl Graph {
    pub fn connect(&mut self, from: u32, to: u32, certain: bool, ends: bool) {
        if from != to || ends {
            self.edges.push(Edge {
                from,
                to,
                certain,
                ends,
            });
        }
    }

    /// The nodes from which no play attains the aim, whatever the outside does.
    pub fn lost(&self, aim: Aim) -> impl Iterator<Item = (u32, &Node)> {
        self.short_of(aim, false)
    }

    /// The nodes from which the game alone is not known to attain the aim.
    pub fn in_doubt(&self, aim: Aim) -> impl Iterator<Item = (u32, &Node)> {
        self.short_of(aim, true)
    }

    fn short_of(&self, aim: Aim, only_certain: bool) -> impl Iterator<Item = (u32, &Node)> {
        let mut edges: Vec<Edge> = self
            .edges
            .iter()
            .copied()
            .filter(|edge| edge.certain || !only_certain)
            .collect();
        sort::by_key(&mut edges, |edge| edge.to);
        let unexplored = |node: &Node| !only_certain && (!node.expanded || node.leads_to_error);
        let attains = |node: &Node| unexplored(node) || (aim == Aim::Success && node.succeeded);
        let mut leads: Vec<bool> = self.nodes.iter().map(attains).collect();
        edges
            .iter()
            .filter(|edge| edge.ends && aim == Aim::End)
            .for_each(|edge| leads[edge.from as usize] = true);
        let mut pending: Vec<u32> = (0..leads.len() as u32)
            .filter(|&node| leads[node as usize])
            .collect();
        while let Some(node) = pending.pop() {
            let first = edges.partition_point(|edge| edge.to < node);
            for edge in edges[first..].iter().take_while(|edge| edge.to == node) {
                if !std::mem::replace(&mut leads[edge.from as usize], true) {
                    pending.push(edge.from);
                }
            }
        }
        let matters = move |node: &Node| !node.midway && (node.open || aim == Aim::Success);
        (0..)
            .zip(&self.nodes)
            .filter(move |(at, node)| !leads[*at as usize] && matters(node))
    }

    /// Whether any of its positions attains the aim.
    pub fn attains(&self, aim: Aim) -> bool {
        match aim {
            Aim::End => self.edges.iter().any(|edge| edge.ends),
            Aim::Success => self.nodes.iter().any(|node| node.succeeded),
        }
    }
}

//! One conversation as a graph. Conditions play no part, and of repeated ids the first counts.

use super::{Conversation, List, Text};

pub struct Graph<'a> {
    pub source: &'a Conversation,
    pub ids: List<'a>,
    pub start: Option<usize>,
    /// For each node, its choices in order, or else its `next`.
    pub edges: Vec<Vec<Target>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Node(usize),
    End,
    Unknown,
}

impl<'a> Graph<'a> {
    pub fn new(source: &'a Conversation) -> Self {
        let ids = List::new(source.nodes.iter().map(|node| node.id.as_str()).collect());
        let target = |next: &Option<Text>| match next {
            None => Target::End,
            Some(id) => (ids.find(id)).map_or(Target::Unknown, |node| Target::Node(node as usize)),
        };
        let mut edges = Vec::with_capacity(source.nodes.len());
        for node in &source.nodes {
            edges.push(match &node.choices[..] {
                [] => vec![target(&node.next)],
                choices => choices.iter().map(|choice| target(&choice.next)).collect(),
            });
        }
        Self {
            source,
            start: ids.find(&source.start).map(|node| node as usize),
            ids,
            edges,
        }
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        Some(self.ids.find(id)? as usize)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.source.nodes.iter().map(|node| node.id.as_str())
    }

    /// Which nodes can be reached from the start. `may_take` is given a node and an edge's index.
    pub fn reach(&self, mut may_take: impl FnMut(usize, usize) -> bool) -> Vec<bool> {
        let mut reached = vec![false; self.edges.len()];
        let mut pending = Vec::from_iter(self.start);
        while let Some(node) = pending.pop() {
            if std::mem::replace(&mut reached[node], true) {
                continue;
            }
            for (edge, &target) in self.edges[node].iter().enumerate() {
                if let Target::Node(next) = target
                    && may_take(node, edge)
                {
                    pending.push(next);
                }
            }
        }
        reached
    }

    /// Whether play can end at the node. It does where every choice can be closed at once.
    pub fn can_end_at(&self, node: usize) -> bool {
        self.edges[node].contains(&Target::End) || self.can_run_dry(node)
    }

    pub fn can_run_dry(&self, node: usize) -> bool {
        let choices = &self.source.nodes[node].choices;
        !choices.is_empty() && choices.iter().all(|it| it.once || it.condition.is_some())
    }
}

//! Where a conversation's nodes lead.

use std::collections::VecDeque;

use super::Located;
use crate::check::Checker;
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{Graph, Node, Span, Target, Text};
use crate::wording::named;

impl<'a> Checker<'a, '_> {
    /// Each node's targets and conditions.
    pub(super) fn links(&mut self, own: &Located<'a>) {
        for (position, node) in own.graph.source.nodes.iter().enumerate() {
            let part = || format!(".nodes[{position}]");
            if let Some(finding) = self.unknown_node(own, node.next.as_ref(), Code::UnknownNext) {
                self.report_in(own, &(part() + ".next"), finding);
            }
            if let (Some(next), Some(choice)) = (&node.next, node.choices.first()) {
                let message = format!("node {} has both `next` and choices", named(&node.id));
                let finding = Finding::new(Code::NextIgnored, message)
                    .label(next.span, "this is never followed")
                    .label(choice.text.span, "since the choices decide")
                    .help("remove `next`, or add a choice that leads there");
                self.report_in(own, &(part() + ".next"), finding);
            }
            for (index, choice) in node.choices.iter().enumerate() {
                let part = |key: &str| format!("{}.choices[{index}].{key}", part());
                let next = choice.next.as_ref();
                if let Some(finding) = self.unknown_node(own, next, Code::UnknownNext) {
                    self.report_in(own, &part("next"), finding);
                }
                if let Some(condition) = &choice.condition {
                    for finding in self.choice_condition(own.graph.source, condition) {
                        self.report_in(own, &part("condition"), finding);
                    }
                }
            }
        }
    }

    fn unknown_node(&mut self, own: &Located, id: Option<&Text>, code: Code) -> Option<Finding> {
        let id = id.filter(|id| own.graph.find(id).is_none())?;
        let holder = (&*own.name(), "node");
        Some(self.unknown(code, (id, id.span), holder, own.graph.names()))
    }

    /// What follows from the start.
    pub(super) fn flow(&mut self, own: &Located) {
        let (graph, start) = (&own.graph, &own.graph.source.start);
        if let Some(finding) = self.unknown_node(own, Some(start), Code::UnknownStart) {
            return self.report_in(own, ".start", finding);
        }
        self.lore(own);
        for (position, node) in graph.source.nodes.iter().enumerate() {
            if graph.find(&node.id).is_some_and(|node| !own.reached[node]) {
                let (conversation, id) = (own.name(), named(&node.id));
                let message = format!("no path from the start of {conversation} reaches {id}");
                let finding = Finding::new(Code::UnreachableNode, message)
                    .label(node.id.span, "the player never sees this")
                    .help("lead a `next` or a choice here, or remove the node");
                self.report_in(own, &format!(".nodes[{position}]"), finding);
            }
        }
        let mut nodes = graph.edges.iter().zip(&own.reached);
        if !nodes.any(|(edges, &reached)| reached && edges.contains(&Target::End)) {
            let finding = Finding::new(Code::NoExit, format!("{} has no way out", own.name()))
                .label(start.span, "no path from here ends")
                .help("give it a node or a choice with no `next`");
            self.report_in(own, ".start", finding);
        }
    }

    fn lore(&mut self, own: &Located) {
        let nodes = &own.graph.source.nodes;
        if !nodes.iter().any(|node| node.lore) {
            return;
        }
        let nearest = nearest_effects(&own.graph);
        for (position, node) in nodes.iter().enumerate() {
            let Some((holder, effect)) = nearest[position].filter(|_| node.lore) else {
                continue;
            };
            let id = named(&node.id);
            let (message, help) = if holder == position {
                let help = "remove the `set` or `emit`, or stop marking the node as lore";
                (format!("lore node {id} changes the game"), help)
            } else {
                let holder = named(&nodes[holder].id);
                let help = "end the conversation after the lore, or stop marking the node as lore";
                let message = format!("lore node {id} leads to {holder}, which changes the game");
                (message, help)
            };
            let finding = Finding::new(Code::LoreNodeEffect, message)
                .label(node.id.span, "marked as lore")
                .label(effect, "the change")
                .note("nothing that a lore node leads to may `set` or `emit`, even through a hub")
                .help(help);
            self.report_in(own, &format!(".nodes[{position}]"), finding);
        }
    }
}

/// For each node, the closest one that it leads to which has an effect, and that effect.
fn nearest_effects(graph: &Graph) -> Vec<Option<(usize, Span)>> {
    let mut sources = vec![Vec::new(); graph.edges.len()];
    let mut nearest = vec![None; graph.edges.len()];
    let mut pending = VecDeque::new();
    for (position, node) in graph.source.nodes.iter().enumerate() {
        for &target in &graph.edges[position] {
            if let Target::Node(next) = target {
                sources[next].push(position);
            }
        }
        if let Some(effect) = first_effect(node) {
            nearest[position] = Some((position, effect));
            pending.push_back(position);
        }
    }
    while let Some(node) = pending.pop_front() {
        for &source in &sources[node] {
            if nearest[source].is_none() {
                nearest[source] = nearest[node];
                pending.push_back(source);
            }
        }
    }
    nearest
}

fn first_effect(node: &Node) -> Option<Span> {
    node.all_effects().find_map(|effects| {
        let set = effects.set.first().map(|set| set.flag.span);
        set.or(effects.emit.first().map(|emit| emit.event.span))
    })
}

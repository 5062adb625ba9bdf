//! Exits that a step waits for, behind a `once` choice that can be spent before the step counts.

mod guards;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use self::guards::Waiter;
use crate::code::Code;
use crate::finding::Finding;
use crate::ir;
use crate::model::{Choice, Graph, Target, Text, split_topic};
use crate::wording::{named, quote};

/// Searching a conversation anew for each step could be quadratic. Once this much work is spent,
/// a step is judged by the last `once` choice on its exit's best route alone.
const SEARCH_WORK: usize = 5_000_000;

/// A node, and the index of one of its choices.
type Edge = (usize, usize);

/// Reports `missable-exit`, which needs the pack's conditions lowered.
pub fn check(pack: &ir::Pack, findings: &mut Vec<Finding>) {
    let whole = pack.conversations.iter().filter(|it| !it.source.damaged);
    let mut all: FxHashMap<_, _> = whole
        .map(|it| (it.source.id.as_str(), (it, None)))
        .collect();
    if all.is_empty() {
        return;
    }
    let mut work = 0;
    for (number, quest) in pack.quests.iter().enumerate().filter(|(_, it)| it.sound) {
        for (position, step) in quest.steps.iter().enumerate() {
            let [Some(topic), _] = step.source.topics() else {
                continue;
            };
            let (id, exit) = split_topic(topic);
            let Some((conversation, routes)) = all.get_mut(id) else {
                continue;
            };
            let routes = routes.get_or_insert_with(|| Routes::new(conversation));
            let repeats = quest.repeat || step.repeat;
            let at = (number as u32, position as u32);
            let waiter = (!repeats).then_some(Waiter { step, at });
            let exit = exit.and_then(|exit| routes.graph.find(exit));
            if let Some(choice) = exit.and_then(|exit| routes.spoiler(exit, waiter, &mut work)) {
                let finding = missable(quest, step, topic, choice);
                findings.push(finding.step(quest.source, step.source));
            }
        }
    }
}

fn missable(quest: &ir::Quest, step: &ir::Step, topic: &Text, choice: &Choice) -> Finding {
    let message = format!(
        "step {} waits for {}, behind a `once` choice that can be spent too early",
        named(step.id()),
        named(topic)
    );
    let (when, help) = if quest.repeat || step.repeat {
        let help = "remove `once`, since the step repeats".to_owned();
        ("after one run, this is gone for good", help)
    } else {
        let guard = quote(&format!("step.{}#{} == \"active\"", quest.id(), step.id()));
        let help = format!("give the choice the condition {guard}, or remove `once`");
        ("this can be taken before the step is active", help)
    };
    Finding::new(Code::MissableExit, message)
        .label(topic.span, "counts only while the step is active")
        .label(choice.text.span, when)
        .help(help)
}

/// The `once` choices on a route that takes as few of them as it can.
#[derive(Clone, Copy, Default)]
struct Route {
    count: u32,
    last: Option<Edge>,
}

struct Routes<'p, 'a> {
    conversation: &'p ir::Conversation<'a>,
    graph: Graph<'a>,
    /// For each node, the best route that ends the conversation there.
    endings: Vec<Option<Route>>,
    /// For each node, the last `once` choice on the best route to it.
    earlier: Vec<Option<Edge>>,
    size: usize,
}

impl<'p, 'a> Routes<'p, 'a> {
    fn new(conversation: &'p ir::Conversation<'a>) -> Self {
        let graph = Graph::new(conversation.source);
        let nodes = graph.edges.len();
        let (mut seen, mut endings) = (vec![false; nodes], vec![None::<Route>; nodes]);
        let mut earlier = vec![None; nodes];
        let mut pending = VecDeque::from_iter(graph.start.map(|node| (node, Route::default())));
        while let Some((node, route)) = pending.pop_front() {
            if std::mem::replace(&mut seen[node], true) {
                continue;
            }
            earlier[node] = route.last;
            endings[node] = graph.can_run_dry(node).then_some(route);
            for (index, &target) in graph.edges[node].iter().enumerate() {
                let onward = match is_once(&graph, (node, index)) {
                    false => route,
                    true => Route {
                        count: route.count + 1,
                        last: Some((node, index)),
                    },
                };
                match target {
                    Target::Node(next) if onward.count == route.count => {
                        pending.push_front((next, onward));
                    }
                    Target::Node(next) => pending.push_back((next, onward)),
                    Target::End if endings[node].is_none_or(|it| it.count > onward.count) => {
                        endings[node] = Some(onward);
                    }
                    Target::End | Target::Unknown => {}
                }
            }
        }
        Self {
            conversation,
            size: graph.edges.iter().map(Vec::len).sum(),
            graph,
            endings,
            earlier,
        }
    }

    /// A choice whose early use shuts `exit`. A step that repeats has no `waiter`: nothing can
    /// keep a choice for its second run.
    fn spoiler(&self, exit: usize, waiter: Option<Waiter>, work: &mut usize) -> Option<&'a Choice> {
        let route = self.endings[exit]?;
        let mut spoiler = route.last?;
        if let Some(waiter) = waiter {
            let may_search = *work < SEARCH_WORK;
            if (route.count == 1 || !may_search) && self.protects(spoiler, waiter, work) {
                return None;
            }
            if may_search {
                spoiler = self.search(exit, waiter, work)?;
            }
        }
        Some(&self.graph.source.nodes[spoiler.0].choices[spoiler.1])
    }

    fn protects(&self, (node, index): Edge, waiter: Waiter, work: &mut usize) -> bool {
        let guard = self.conversation.guards[node].get(index);
        matches!(guard, Some(Some(guard)) if waiter.is_protected_by(guard, work))
    }

    /// Spends every `once` choice that is open early, and sees whether the exit is left.
    fn search(&self, exit: usize, waiter: Waiter, work: &mut usize) -> Option<Edge> {
        let graph = &self.graph;
        *work += self.size;
        let early = graph.reach(|node, index| !self.protects((node, index), waiter, work));
        let mut is_spent = |edge: Edge| {
            early[edge.0] && is_once(graph, edge) && !self.protects(edge, waiter, work)
        };
        let reached = graph.reach(|node, index| !is_spent((node, index)));
        let mut ways_out = graph.edges[exit].iter().enumerate();
        let ends = graph.can_run_dry(exit)
            || ways_out.any(|(index, &target)| target == Target::End && !is_spent((exit, index)));
        if reached[exit] && ends {
            return None;
        }
        // Some choice on the best route is spent, or that route would be left.
        let mut edge = self.endings[exit]?.last?;
        while !is_spent(edge) {
            edge = self.earlier[edge.0]?;
        }
        Some(edge)
    }
}

fn is_once(graph: &Graph, (node, index): Edge) -> bool {
    let choice = graph.source.nodes[node].choices.get(index);
    choice.is_some_and(|choice| choice.once)
}

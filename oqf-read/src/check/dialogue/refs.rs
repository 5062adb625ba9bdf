//! Steps that name conversations, and conversations that no step names.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Located;
use crate::check::Checker;
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{Pack, Step, Text, split_topic};
use crate::wording::{named, quote};

type ById<'l, 'a> = FxHashMap<&'l str, &'l Located<'a>>;

/// How many of a conversation's exits a help line lists.
const EXITS_SHOWN: usize = 5;

impl<'a> Checker<'a, '_> {
    pub(super) fn dialogue_refs(&mut self, all: &ById<'_, 'a>) {
        let mut exits = FxHashMap::default();
        for (number, own) in self.index.quests.iter().enumerate() {
            for (position, step) in own.quest.steps.iter().enumerate() {
                let (binding, mut faults) = (step.binding(), Vec::new());
                let unknown = binding.and_then(|topic| self.unknown_topic(all, topic));
                faults.extend(unknown.map(|finding| ("dialogue.ref", finding)));
                let objectives = [step.objective.as_ref(), step.fail_objective.as_deref()];
                let parts = ["objective.dialogue", "failObjective.dialogue"];
                for (at, topic) in step.topics().into_iter().enumerate() {
                    let (Some(topic), Some(objective)) = (topic, objectives[at]) else {
                        continue;
                    };
                    let mut add = |fault: Option<_>| faults.extend(fault.map(|it| (parts[at], it)));
                    if binding != Some(topic) {
                        add(self.unknown_topic(all, topic));
                    }
                    let (id, exit) = split_topic(topic);
                    if let Some(target) = all.get(id).filter(|it| !it.graph.source.damaged) {
                        let ends = exits.entry(id).or_insert_with(|| Exits::of(target));
                        add(exit.and_then(|exit| ends.never(target, exit, topic)));
                        add(other_actor(target, &objective.subject));
                    }
                }
                for (part, mut finding) in faults {
                    finding.path = Some(format!("quests[{number}].steps[{position}].{part}"));
                    self.report((own.quest, step), finding);
                }
            }
        }
    }

    fn unknown_topic(&mut self, all: &ById, topic: &Text) -> Option<Finding> {
        let code = Code::UnknownDialogueRef;
        let (id, node) = split_topic(topic);
        let Some(target) = all.get(id) else {
            let name = (id, topic.span.part(topic, 0, id.len()));
            let (holder, known) = (("the pack", "conversation"), all.keys().copied());
            let is_unknown = !id.starts_with('$') && !self.index.may_be_lost(id);
            return is_unknown.then(|| self.unknown(code, name, holder, known));
        };
        let graph = &target.graph;
        let node = node.filter(|node| !graph.source.damaged && graph.find(node).is_none())?;
        let name = (node, topic.span.part(topic, id.len() + 1, topic.len()));
        Some(self.unknown(code, name, (&target.name(), "node"), graph.names()))
    }

    pub(super) fn unbound(&mut self, pack: &Pack, all: &[Located]) {
        if !self.config.reports(Code::UnboundConversation) || pack.documents.is_empty() {
            return;
        }
        let steps = pack.quests().flat_map(|quest| &quest.steps);
        let bindings = steps.filter_map(Step::binding);
        let bound: FxHashSet<&str> = bindings.map(|topic| split_topic(topic).0).collect();
        for own in all {
            let id = &own.graph.source.id;
            if !bound.contains(id.as_str()) {
                let message = format!("no step binds {}", own.name());
                let binding = quote(&format!("oqf:{}", **id));
                let finding = Finding::new(Code::UnboundConversation, message)
                    .label(id.span, "")
                    .note("a `talk` objective is no binding")
                    .help(format!("give a step the dialogue {binding}"));
                self.report_in(own, "", finding);
            }
        }
    }
}

/// The nodes that a conversation can end at, in order.
struct Exits(Vec<usize>);

impl Exits {
    fn of(own: &Located) -> Self {
        let is_exit = |&node: &usize| own.reached[node] && own.graph.can_end_at(node);
        Self((0..own.reached.len()).filter(is_exit).collect())
    }

    fn never(&self, own: &Located, exit: &str, topic: &Text) -> Option<Finding> {
        let nodes = &own.graph.source.nodes;
        let node = own.graph.start.and(own.graph.find(exit))?;
        self.0.binary_search(&node).err()?;
        let why = match own.reached[node] {
            true => "the conversation always goes on from here",
            false => "nothing leads here from the start",
        };
        let shown = self.0.iter().take(EXITS_SHOWN);
        let shown: Vec<_> = shown.map(|&exit| quote(&nodes[exit].id)).collect();
        let help = match shown[..] {
            [] => "give the conversation a way to end at that node".to_owned(),
            _ => format!("name a node that it ends at: {}", shown.join(", ")),
        };
        let message = format!("{} never ends at {}", own.name(), named(exit));
        let finding = Finding::new(Code::UnreachableExit, message)
            .label(topic.span, "this waits for ever")
            .label(nodes[node].id.span, why)
            .note("`conversation#node` counts when that node is the last, not when it is passed");
        Some(finding.help(help))
    }
}

fn other_actor(own: &Located, wanted: &Text) -> Option<Finding> {
    let source = own.graph.source;
    if wanted.starts_with('$') || source.actor.as_ref() == Some(wanted) {
        return None;
    }
    let has = match &source.actor {
        Some(actor) => format!("its actor is {}", named(actor)),
        None => "it has no actor".to_owned(),
    };
    let message = format!("{} is not with {}", own.name(), named(wanted));
    let finding = Finding::new(Code::TalkActorMismatch, message)
        .label(wanted.span, "the conversation's end never counts for this")
        .label(source.id.span, has)
        .help("give the objective and the conversation the same actor");
    Some(finding)
}

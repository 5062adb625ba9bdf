//! The findings of conversations, and of the steps that name them.

mod conditions;
mod flow;

mod refs;

use rustc_hash::FxHashMap;

use super::Checker;
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{Conversation, Graph, Pack, Text};
use crate::wording::named;

/// A conversation, and its place in the pack.
struct Located<'a> {
    graph: Graph<'a>,
    path: String,
    reached: Vec<bool>,
}

impl<'a> Located<'a> {
    fn new(source: &'a Conversation, path: String) -> Self {
        let graph = Graph::new(source);
        Self {
            reached: graph.reach(|_, _| true),
            graph,
            path,
        }
    }

    fn name(&self) -> String {
        format!("conversation {}", named(&self.graph.source.id))
    }
}

impl<'a> Checker<'a, '_> {
    /// Quests that are checked without any dialogue may have theirs elsewhere, so they get nothing.
    pub(super) fn dialogue(&mut self, pack: &'a Pack) {
        let mut all = Vec::new();
        for (file, dialogue) in pack.dialogues.iter().enumerate() {
            let prefix = match pack.dialogues.len() {
                1 => String::new(),
                _ => format!("documents[{file}]."),
            };
            for (position, source) in dialogue.conversations.iter().enumerate() {
                let path = format!("{prefix}conversations[{position}]");
                all.push(Located::new(source, path));
            }
        }
        let mut first: FxHashMap<&str, &Located> = FxHashMap::default();
        for own in &all {
            let id = &own.graph.source.id;
            let earlier = &first.entry(id).or_insert(own).graph.source.id;
            if !std::ptr::eq(earlier, id) {
                let code = Code::DuplicateConversationId;
                self.report_in(
                    own,
                    "",
                    repeated(code, "the pack", "conversation", [id, earlier]),
                );
            }
            self.repeated_nodes(own);
        }
        for own in &all {
            self.links(own);
            self.flow(own);
        }
        if !pack.dialogues.is_empty() {
            self.dialogue_refs(&first);
            self.unbound(pack, &all);
        }
    }

    fn repeated_nodes(&mut self, own: &Located) {
        let nodes = &own.graph.source.nodes;
        for (position, node) in nodes.iter().enumerate() {
            if let Some(first) = own.graph.find(&node.id).filter(|&first| first != position) {
                let ids = [&node.id, &nodes[first].id];
                let finding = repeated(Code::DuplicateNodeId, &own.name(), "node", ids);
                self.report_in(own, &format!(".nodes[{position}]"), finding);
            }
        }
    }

    /// `part` leads from the conversation to the fault. One that lost a line gets only its parse
    /// errors.
    fn report_in(&mut self, own: &Located, part: &str, mut finding: Finding) {
        if !own.graph.source.damaged {
            finding.path = Some(format!("{}{part}", own.path));
            self.findings.push(finding);
        }
    }
}

fn repeated(code: Code, holder: &str, what: &str, [again, first]: [&Text; 2]) -> Finding {
    Finding::new(
        code,
        format!("{holder} has a second {what} {}", named(again)),
    )
    .label(again.span, "declared again here")
    .label(first.span, "the first, which is the one used")
    .help("rename or remove one of them")
}

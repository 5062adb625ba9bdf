//! JSON syntax, with the place of every key and value.
//!
//! The tree is one flat list of spans in reading order, so neither building it nor dropping it
//! recurses, and a value is only decoded when a reader asks for it.

use std::fmt::Write;

use super::Node;
use crate::finding::Finding;
use crate::model::FileId;

/// A key or a value. Its first byte says which kind.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub start: u32,
    pub end: u32,
    /// The first token that is not inside this one.
    pub after: u32,
}

pub struct Tree<'a> {
    pub(super) text: &'a str,
    pub(super) file: FileId,
    pub(super) tokens: Vec<Token>,
}

impl Tree<'_> {
    pub fn root(&self) -> Option<Node<'_>> {
        (!self.tokens.is_empty()).then_some(Node {
            tree: self,
            index: 0,
        })
    }

    /// Gives each finding the path of its place, such as `quests[0].id`, in one pass.
    pub fn locate(&self, findings: &mut [Finding]) {
        let place = |finding: &Finding| finding.labels.first().map_or(0, |label| label.span.start);
        findings.sort_by_key(place);
        // For each enclosing container: its token, its current child, and that child's number.
        let mut trail = vec![(0, 1, 0)];
        for finding in findings {
            let at = place(finding);
            let mut path = String::new();
            let mut level = 0;
            while let Some(&(parent, mut child, mut number)) = trail.get(level) {
                let Token { start, after, .. } = self.tokens[parent];
                let keyed = usize::from(self.text.as_bytes()[start as usize] == b'{');
                while child + keyed < after as usize && self.tokens[child + keyed].end <= at {
                    (child, number) = (self.tokens[child + keyed].after as usize, number + 1);
                    trail.truncate(level + 1);
                }
                trail[level] = (parent, child, number);
                if child + keyed >= after as usize || self.tokens[child].start > at {
                    break;
                }
                let key = Node {
                    tree: self,
                    index: child,
                };
                let _ = match keyed {
                    0 => write!(path, "[{number}]"),
                    _ if path.is_empty() => write!(path, "{}", key.raw().trim_matches('"')),
                    _ => write!(path, ".{}", key.raw().trim_matches('"')),
                };
                level += 1;
                if trail.len() == level {
                    trail.push((child + keyed, child + keyed + 1, 0));
                }
            }
            finding.path = (!path.is_empty()).then_some(path);
        }
    }
}

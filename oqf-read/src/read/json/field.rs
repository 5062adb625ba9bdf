//! The keys of a JSON object, each of which may be absent.

use super::Node;
use crate::finding::Finding;
use crate::parse_error::{OrReport, Parsed, error, is_flooded};

/// One known key of an object, which may be absent.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub node: Option<Node<'a>>,
    pub(super) key: &'static str,
    pub(super) object: Node<'a>,
}

impl<'a> Field<'a> {
    pub fn optional<T>(
        self,
        findings: &mut Vec<Finding>,
        read: impl FnOnce(Node<'a>) -> Parsed<T>,
    ) -> Option<T> {
        read(self.node?).or_report(findings)
    }

    /// The value, with an error if it is absent.
    pub fn present(self, findings: &mut Vec<Finding>) -> Self {
        if self.node.is_none() {
            let mut brace = self.object.span();
            brace.end = brace.start + 1;
            let message = format!("the key `{}` is missing", self.key);
            let help = format!("add `\"{}\": …` to this object", self.key);
            Parsed::<()>::Err(error(brace, message, help)).or_report(findings);
        }
        self
    }

    pub fn required<T>(
        self,
        findings: &mut Vec<Finding>,
        read: impl FnOnce(Node<'a>) -> Parsed<T>,
    ) -> Option<T> {
        self.present(findings).optional(findings, read)
    }

    /// A boolean that is false when absent.
    pub fn mark(self, findings: &mut Vec<Finding>) -> bool {
        self.optional(findings, Node::boolean) == Some(true)
    }

    /// The members of a list that `read` accepts. An absent list is empty.
    pub fn list<T>(
        self,
        findings: &mut Vec<Finding>,
        mut read: impl FnMut(Node<'a>, &mut Vec<Finding>) -> Option<T>,
    ) -> Vec<T> {
        let mut list = Vec::new();
        let Some(items) = self.optional(findings, Node::items) else {
            return list;
        };
        for item in items {
            if is_flooded(findings) {
                break;
            }
            if let Some(member) = read(item, findings) {
                list.push(member);
            }
        }
        list.shrink_to_fit();
        list
    }
}

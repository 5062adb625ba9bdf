//! What a name can mean where it stands, and which labels a story makes use of.

use std::collections::HashSet;

use super::head::Head;
use super::lines::Statement;
use crate::story::notation::{dotted, is_word};

/// Gathered before the story is read, since a label may be used far below. Labels of one name are
/// not told apart: at worst a flag is set that nothing reads.
#[derive(Default)]
pub struct Uses {
    entered: HashSet<String>,
    tested: HashSet<String>,
}

impl Uses {
    pub fn of(statements: &[Statement]) -> Self {
        let mut uses = Self::default();
        for Statement { text, .. } in statements {
            let targets = text.split("->").skip(1);
            let targets = targets.map(|rest| last_part(dotted(rest.trim_start()).0));
            uses.entered.extend(targets.map(String::from));
            for guard in Head::of(text).iter().flat_map(|head| &head.guards) {
                names(guard).for_each(|name| uses.test(last_part(name)));
            }
        }
        uses
    }

    pub fn test(&mut self, label: &str) {
        self.tested.insert(label.to_owned());
    }

    /// Whether a divert leads to it.
    pub fn is_entered(&self, label: &str) -> bool {
        self.entered.contains(label)
    }

    /// Whether a choice's guard reads it.
    pub fn is_tested(&self, label: &str) -> bool {
        self.tested.contains(label)
    }
}

fn last_part(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// Every word of a guard, with its dots.
pub fn names(guard: &str) -> impl Iterator<Item = &str> {
    let words = guard.split(|char| !is_word(char) && char != '.');
    words.filter(|word| !word.is_empty())
}

/// The labels that a name may mean, nearest first. `*` stands for any stitch.
pub fn meanings(knot: &str, stitch: &str, name: &str) -> Vec<String> {
    vec![
        scoped(&[knot, stitch, name]),
        scoped(&[knot, name]),
        scoped(&[knot, "*", name]),
        name.replacen('.', ".*.", 1),
        name.to_owned(),
    ]
}

pub fn scoped(names: &[&str]) -> String {
    let present = names.iter().copied().filter(|name| !name.is_empty());
    Vec::from_iter(present).join(".")
}

//! What writing Ink and writing Yarn share.

use std::collections::{HashMap, HashSet};

use oqf::Comparison;
use oqf_build::model::{Condition, Conversation, Dialogue, Expr, Scalar, SetFlag};

use super::expression::{compare, node};
use super::notation::write_identifier;
use super::{Fatal, Imported};
use crate::write::cell::protect;
use crate::write::{Spelt, Unspellable};

/// Writes a document, and refuses the script unless it imports as the same conversations.
pub fn verified(
    document: &Dialogue,
    write: fn(&Dialogue) -> String,
    read: fn(&str) -> Result<Imported, Fatal>,
) -> Spelt<String> {
    let mut document = document.clone();
    document.conversations.iter_mut().for_each(simplify);
    let script = write(&document);
    let imported = read(&script).map(|imported| imported.document);
    let mut copies = imported.unwrap_or_default().conversations.into_iter();
    for conversation in &document.conversations {
        let copy = copies.next().unwrap_or_default();
        if copy == *conversation {
            continue;
        }
        let mut pairs = conversation.nodes.iter().zip(&copy.nodes);
        let id = &conversation.id;
        return Err(match pairs.find(|(node, copy)| node != copy) {
            Some((node, _)) => {
                let what = format!(
                    "node `{}#{}` (look for a line break, extra spaces or a `next` that leads \
                     nowhere)",
                    id.value, node.id.value
                );
                Unspellable::new(node.id.span, what)
            }
            None => Unspellable::new(id.span, format!("conversation `{}`", id.value)),
        });
    }
    Ok(script)
}

/// Leaves only what both languages can say, with the same meaning.
fn simplify(conversation: &mut Conversation) {
    let bare = |set: &mut SetFlag| drop(set.value.take_if(|value| *value == Scalar::Bool(true)));
    for node in &mut conversation.nodes {
        node.effects.set.iter_mut().for_each(bare);
        for choice in &mut node.choices {
            choice.effects.set.iter_mut().for_each(bare);
            choice
                .condition
                .iter_mut()
                .for_each(|condition| _ = condition.spell_out());
            choice.condition.iter_mut().for_each(spell_out_lists);
        }
    }
}

fn spell_out_lists(condition: &mut Condition) {
    match &mut condition.value {
        Expr::And(operands) | Expr::Or(operands) => operands.iter_mut().for_each(spell_out_lists),
        Expr::Not(inner) => spell_out_lists(inner),
        Expr::Compare(Comparison::In, sides) => {
            let Expr::List(members) = &sides[1].value else {
                return;
            };
            let equals = |member: &Scalar| {
                let member = node(Expr::Literal(member.clone()));
                compare(sides[0].clone(), Comparison::Equal, member)
            };
            let mut tests: Vec<_> = members.iter().map(equals).collect();
            *condition = match tests.len() {
                0 => node(Expr::Literal(Scalar::Bool(false))),
                1 => tests.remove(0),
                _ => node(Expr::Or(tests)),
            };
        }
        _ => {}
    }
}

/// How one language writes expressions.
pub struct Syntax {
    /// What stands before a variable's name.
    pub sigil: &'static str,
    pub string: fn(&str) -> String,
}

impl Syntax {
    pub fn scalar(&self, scalar: &Scalar) -> String {
        match scalar {
            Scalar::Bool(value) => value.to_string(),
            Scalar::Number(value) => value.to_string(),
            Scalar::Text(text) => (self.string)(text),
        }
    }

    /// The variable and the value of an assignment.
    pub fn set(&self, set: &SetFlag) -> (String, String) {
        let name = write_identifier(&format!("flag.{}", set.flag.value));
        let value = self.scalar(set.value.as_ref().unwrap_or(&Scalar::Bool(true)));
        (format!("{}{name}", self.sigil), value)
    }

    pub fn condition(&self, condition: &Condition) -> String {
        let operand = |operand: &Condition| match operand.value {
            Expr::Literal(_) | Expr::List(_) | Expr::Var(_) => self.condition(operand),
            _ => format!("({})", self.condition(operand)),
        };
        let all = |operands: &[Condition], operator: &str| {
            operands
                .iter()
                .map(operand)
                .collect::<Vec<_>>()
                .join(operator)
        };
        match &condition.value {
            Expr::Literal(scalar) => self.scalar(scalar),
            Expr::List(members) => {
                let members: Vec<_> = members.iter().map(|member| self.scalar(member)).collect();
                format!("[{}]", members.join(", "))
            }
            Expr::Var(path) => format!("{}{}", self.sigil, write_identifier(path)),
            Expr::Not(inner) => format!("not {}", operand(inner)),
            Expr::And(operands) => all(operands, " and "),
            Expr::Or(operands) => all(operands, " or "),
            // `simplify` leaves only those too long to spell out, which then do not read back.
            Expr::AtLeast(least, operands) => format!("{least} of ({})", all(operands, ", ")),
            Expr::Compare(comparison, sides) => {
                all(&**sides, &format!(" {} ", comparison.as_str()))
            }
        }
    }
}

/// Puts a backslash before each of `specials`, and into each of the two-character `marks`.
pub fn escape_marks(text: &str, specials: &str, marks: &[&str]) -> String {
    let mut escaped = protect(text, specials);
    for mark in marks {
        let broken = format!("{}\\{}", &mark[..1], &mark[1..]);
        // Twice, since one pass leaves every other pair of `///`.
        escaped = escaped.replace(mark, &broken).replace(mark, &broken);
    }
    escaped
}

/// Hands out identifiers that both languages accept, none of them twice.
#[derive(Default)]
pub struct Identifiers {
    pub taken: HashSet<String>,
    counts: HashMap<String, usize>,
}

impl Identifiers {
    pub fn fresh(&mut self, id: &str, reserved: &HashSet<String>) -> String {
        let mut stem = write_identifier(id).replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if !stem.starts_with(|first: char| first.is_ascii_alphabetic()) {
            stem.insert(0, 'n');
        }
        let count = self.counts.entry(stem.clone()).or_insert(1);
        let mut name = stem.clone();
        while reserved.contains(&name) || !self.taken.insert(name.clone()) {
            *count += 1;
            name = format!("{stem}_{count}");
        }
        name
    }
}

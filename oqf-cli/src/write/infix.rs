//! Conditions and objectives in their canonical infix spelling.

use oqf::Comparison;
use oqf_build::model::{Condition, Detail, Expr, Objective, Scalar, Span};
use oqf_build::read::infix;

use super::{Spelt, Unspellable};

pub fn condition(condition: &Condition) -> Spelt<String> {
    let text = show(condition);
    match infix::condition(&text, Span::default()) {
        Ok(read) if read == *condition => Ok(text),
        _ => Err(unspellable(condition, &text)),
    }
}

/// A `complete` or `fail` cell, if it has either part.
pub fn goal(objective: Option<&Objective>, rest: Option<&Condition>) -> Spelt<Option<String>> {
    let rest = rest.map(condition).transpose()?;
    let Some(objective) = objective else {
        return Ok(rest);
    };
    let text = show_objective(objective);
    match infix::rule(&text, Span::default()) {
        Ok((Some(read), None)) if read == *objective => Ok(joined(Some(text), rest)),
        _ => Err(Unspellable::new(
            objective.subject.span,
            format!("the objective `{text}`, whose words would read back as something else,"),
        )),
    }
}

fn unspellable(condition: &Condition, text: &str) -> Unspellable {
    let what = match bare_variable(condition) {
        Some(path) => format!("a bare `var` used as true or false (compare {path} with a value)"),
        None => format!("the condition `{text}`, which would read back as something else,"),
    };
    Unspellable::new(condition.span, what)
}

fn bare_variable(condition: &Condition) -> Option<&str> {
    match &condition.value {
        Expr::Var(path) => Some(path),
        Expr::Not(inner) => bare_variable(inner),
        Expr::And(operands) | Expr::Or(operands) | Expr::AtLeast(_, operands) => {
            operands.iter().find_map(bare_variable)
        }
        _ => None,
    }
}

/// A goal for people to read. Unlike [`goal`], it need not read back.
pub fn show_goal(objective: Option<&Objective>, rest: Option<&Condition>) -> Option<String> {
    joined(objective.map(show_objective), rest.map(show))
}

fn joined(objective: Option<String>, rest: Option<String>) -> Option<String> {
    match (objective, rest) {
        (Some(objective), Some(rest)) => Some(format!("{objective} and {rest}")),
        (objective, rest) => objective.or(rest),
    }
}

fn show_objective(objective: &Objective) -> String {
    let mut words = vec![objective.kind.to_string(), objective.subject.to_string()];
    match &objective.detail {
        Detail::None => {}
        Detail::Count(count) => words.push(count.to_string()),
        Detail::CountParam(word) | Detail::Dialogue(word) => words.push(word.to_string()),
        Detail::Args(args) => words.extend(args.iter().map(|word| word.to_string())),
    }
    words.join(" ")
}

/// A condition for people to read. Unlike [`condition`], it need not read back.
pub fn show(condition: &Condition) -> String {
    let mut out = String::new();
    boolean(&mut out, condition, Binding::Or);
    out
}

/// Loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Or,
    And,
    Not,
}

/// Writes a node where true or false is due, in parentheses if it binds looser than `least`.
fn boolean(out: &mut String, node: &Condition, least: Binding) {
    let (operands, word, own, tighter) = match &node.value {
        Expr::Or(operands) => (operands, " or ", Binding::Or, Binding::And),
        Expr::And(operands) => (operands, " and ", Binding::And, Binding::Not),
        Expr::Not(inner) => {
            out.push_str("not ");
            return boolean(out, inner, Binding::Not);
        }
        Expr::AtLeast(least, operands) => {
            return out.extend([
                &least.to_string(),
                " of (",
                &Vec::from_iter(operands.iter().map(show)).join(", "),
                ")",
            ]);
        }
        Expr::Compare(operator, sides) => return comparison(out, *operator, sides),
        // Reads back as a comparison, so it is shown as something that does not read at all.
        Expr::Var(path) => return out.extend(["truthy(", path, ")"]),
        Expr::Literal(_) | Expr::List(_) => return value(out, node),
    };
    out.extend((own < least).then_some('('));
    for (index, operand) in operands.iter().enumerate() {
        out.extend((index > 0).then_some(word));
        boolean(out, operand, tighter);
    }
    out.extend((own < least).then_some(')'));
}

fn comparison(out: &mut String, operator: Comparison, [left, right]: &[Condition; 2]) {
    value(out, left);
    let is_implied = match (&left.value, &right.value) {
        (Expr::Var(path), Expr::Literal(literal)) if path.starts_with("step.") => {
            matches!(literal, Scalar::Text(state) if state == "done")
        }
        (Expr::Var(_), Expr::Literal(literal)) => *literal == Scalar::Bool(true),
        _ => false,
    };
    if !(is_implied && operator == Comparison::Equal) {
        out.extend([" ", operator.as_str(), " "]);
        value(out, right);
    }
}

fn value(out: &mut String, node: &Condition) {
    match &node.value {
        Expr::Literal(literal) => scalar(out, literal),
        Expr::List(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.extend((index > 0).then_some(", "));
                scalar(out, item);
            }
            out.push(']');
        }
        Expr::Var(path) => match path.strip_prefix("param.").filter(|name| is_name(name)) {
            Some(name) => out.extend(["$", name]),
            None => out.push_str(path),
        },
        _ => {
            out.push('(');
            boolean(out, node, Binding::Or);
            out.push(')');
        }
    }
}

fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn scalar(out: &mut String, scalar: &Scalar) {
    match scalar {
        Scalar::Bool(value) => out.push_str(&value.to_string()),
        // Rust prints plain decimals, and adding zero turns -0 into 0.
        Scalar::Number(number) => out.push_str(&(number + 0.0).to_string()),
        Scalar::Text(text) => {
            let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
            out.extend(["\"", &escaped, "\""]);
        }
    }
}

//! Ink's declarations and `~` lines.

use crate::story::flow::{Effect, Flow};
use crate::story::notation::{emit, quoted, word};

/// Reads the line if it is one of these.
pub fn statement(flow: &mut Flow, line: &str) -> bool {
    if let Some(code) = line.strip_prefix('~') {
        logic(flow, code.trim_start());
        return true;
    }
    let (keyword, rest) = word(line);
    let (name, after_name) = word(rest);
    let assigned = after_name.strip_prefix('=');
    let value = assigned.and_then(|value| flow.variables.literal(value));
    let construct = match (keyword, value) {
        ("VAR", Some(value)) => {
            flow.variables.declare(name, value, flow.warnings.line);
            return true;
        }
        ("CONST", Some(value)) => {
            flow.variables.define(name, value);
            return true;
        }
        ("EXTERNAL", _) if name == "oqf_emit" => return true,
        ("EXTERNAL", _) if after_name.starts_with('(') => "external",
        ("INCLUDE", _) => "include",
        ("TODO", _) => "todo",
        ("VAR" | "CONST" | "LIST", _) if assigned.is_some() => {
            let names = rest.split(|char: char| "=,() ".contains(char));
            let is_list = keyword == "LIST";
            for name in names.take(if is_list { usize::MAX } else { 1 }) {
                flow.variables.hide(name);
            }
            match keyword {
                "VAR" => "variable",
                "CONST" => "const",
                _ => "list",
            }
        }
        _ => return false,
    };
    flow.warnings.dropped(construct, line);
    true
}

fn logic(flow: &mut Flow, code: &str) {
    let (name, rest) = word(code);
    let assigned = rest
        .strip_prefix('=')
        .filter(|_| !name.is_empty() && !flow.variables.is_hidden(name));
    if let Some(value) = assigned.and_then(|value| flow.variables.literal(value)) {
        let set = flow.variables.assign(name, value, &mut flow.warnings);
        return flow.effect(Effect::Set(set));
    }
    if let Some(effect) = emit_call(rest).filter(|_| name == "oqf_emit") {
        return flow.effect(effect);
    }
    let construct = match name {
        "temp" => {
            flow.variables.hide(word(rest).0);
            "temp"
        }
        "return" => "return",
        _ if rest.starts_with('(') => "function",
        _ => "logic",
    };
    flow.warnings.dropped(construct, code);
}

fn emit_call(arguments: &str) -> Option<Effect> {
    let (event, rest) = quoted(arguments.strip_prefix('(')?)?;
    let (payload, rest) = match rest.strip_prefix(',') {
        Some(second) => quoted(second)?,
        None => (String::new(), rest),
    };
    emit(event, &payload)
        .filter(|_| rest == ")")
        .map(Effect::Emit)
}

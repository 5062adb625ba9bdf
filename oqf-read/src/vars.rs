//! The type of each `var.*`, from how the pack uses it.

use std::collections::BTreeMap;

use oqf::{Comparison, ParamType};

use crate::code::Code;
use crate::finding::Finding;
use crate::model::{
    Condition, Conversation, Counters, Expr, Pack, Path, Quest, Scalar, Span, Step, WorldRecord,
};
use crate::wording::quote;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VarType {
    Bool,
    Number,
    Text,
    /// Its uses contradict each other, or say nothing.
    Any,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Var {
    /// Without `var.`.
    pub name: String,
    pub kind: VarType,
}

/// The quest and step that hold a condition. Dialogue has neither.
type Owner<'a> = (Option<&'a Quest>, Option<&'a Step>);

#[derive(Default)]
struct Uses<'a> {
    /// The first use that gives it a type.
    first: Option<(VarType, Span)>,
    /// The first use that gives it another.
    conflict: Option<(VarType, Span, Owner<'a>)>,
    /// The type to take if no use gives one.
    hint: Option<VarType>,
    /// The variables that it is compared with.
    peers: Vec<(&'a str, Span, Owner<'a>)>,
}

#[derive(Default)]
struct Inference<'a> {
    vars: BTreeMap<&'a str, Uses<'a>>,
    owner: Owner<'a>,
}

/// Every variable that the pack reads, in order of name. Contradictions go into `findings`.
pub fn infer(pack: &Pack, findings: &mut Vec<Finding>) -> Vec<Var> {
    let mut inference = Inference::default();
    for (name, declaration) in Counters::of(pack).by_name {
        inference.vars.entry(name).or_default().first = Some((VarType::Number, declaration.span()));
    }
    for quest in pack.quests() {
        inference.owner = (Some(quest), None);
        inference.cell(quest.unlock.as_ref());
        for step in &quest.steps {
            inference.owner.1 = Some(step);
            for (_, condition) in step.conditions() {
                inference.cell(condition);
            }
        }
    }
    inference.owner = (None, None);
    let spoken = pack.conversations().flat_map(Conversation::conditions);
    for condition in spoken.chain(pack.world().filter_map(WorldRecord::condition)) {
        inference.node(condition);
    }
    inference.spread();
    let var = |(name, uses): (&str, Uses)| {
        findings.extend(conflict(name, &uses));
        let kind = uses.first.map(|(kind, _)| kind).or(uses.hint);
        Var {
            name: name.to_owned(),
            kind: kind
                .filter(|_| uses.conflict.is_none())
                .unwrap_or(VarType::Any),
        }
    };
    inference.vars.into_iter().map(var).collect()
}

impl<'a> Inference<'a> {
    fn cell(&mut self, condition: Option<&'a Condition>) {
        if let Some(condition) = condition {
            self.node(condition);
        }
    }

    fn node(&mut self, node: &'a Condition) {
        if let Expr::Compare(comparison, sides) = &node.value {
            let [left, right] = &**sides;
            self.side(left, right, *comparison, node.span);
            self.side(right, left, *comparison, node.span);
        } else if let Some(name) = var_name(node) {
            self.vars
                .entry(name)
                .or_default()
                .hint
                .get_or_insert(VarType::Bool);
        } else {
            for child in node.children() {
                self.node(child);
            }
        }
    }

    fn side(
        &mut self,
        side: &'a Condition,
        other: &'a Condition,
        comparison: Comparison,
        span: Span,
    ) {
        let Some(name) = var_name(side) else {
            if !matches!(side.value, Expr::Var(_) | Expr::Literal(_)) {
                self.node(side);
            }
            return;
        };
        let (uses, owner) = (self.vars.entry(name).or_default(), self.owner);
        if !matches!(
            comparison,
            Comparison::Equal | Comparison::NotEqual | Comparison::In
        ) {
            uses.hint = Some(VarType::Number);
        }
        let kind = match &other.value {
            Expr::Literal(scalar) => scalar_type(scalar),
            Expr::List(members) => {
                return members
                    .iter()
                    .for_each(|member| uses.add(scalar_type(member), span, owner));
            }
            Expr::Var(path) => match Path::parse(path) {
                Ok(Path::Var(peer)) => return uses.peers.push((peer, span, owner)),
                Ok(path) => path_type(path, owner.0),
                Err(_) => VarType::Any,
            },
            _ => VarType::Bool,
        };
        uses.add(kind, span, owner);
    }

    /// Variables that are compared with each other share a type.
    fn spread(&mut self) {
        let typed = self.vars.iter().filter(|(_, uses)| uses.first.is_some());
        let mut pending: Vec<&str> = typed.map(|(&name, _)| name).collect();
        while let Some(name) = pending.pop() {
            let uses = self.vars.entry(name).or_default();
            let (Some((kind, _)), None) = (uses.first, uses.conflict) else {
                continue;
            };
            for (peer, span, owner) in std::mem::take(&mut uses.peers) {
                let uses = self.vars.entry(peer).or_default();
                pending.extend(uses.first.is_none().then_some(peer));
                uses.add(kind, span, owner);
            }
        }
    }
}

impl<'a> Uses<'a> {
    fn add(&mut self, kind: VarType, span: Span, owner: Owner<'a>) {
        if kind != VarType::Any && self.first.get_or_insert((kind, span)).0 != kind {
            self.conflict.get_or_insert((kind, span, owner));
        }
    }
}

fn var_name(node: &Condition) -> Option<&str> {
    match &node.value {
        Expr::Var(path) => path
            .strip_prefix("var.")
            .filter(|_| Path::parse(path).is_ok()),
        _ => None,
    }
}

fn scalar_type(scalar: &Scalar) -> VarType {
    match scalar {
        Scalar::Bool(_) => VarType::Bool,
        Scalar::Number(_) => VarType::Number,
        Scalar::Text(_) => VarType::Text,
    }
}

fn path_type(path: Path, quest: Option<&Quest>) -> VarType {
    match path {
        Path::Step { .. } | Path::Quest(_) => VarType::Text,
        Path::Outcome { .. } => VarType::Bool,
        Path::Count(_) | Path::Time(_) | Path::Runs { .. } | Path::Streak(_) => VarType::Number,
        Path::Flag(_) | Path::Var(_) => VarType::Any,
        Path::Param(name) => {
            let mut params = quest.into_iter().flat_map(|quest| &quest.params);
            match params.find(|param| *param.name == name) {
                Some(param) if param.kind == ParamType::Number => VarType::Number,
                Some(_) => VarType::Text,
                None => VarType::Any,
            }
        }
    }
}

fn conflict(name: &str, uses: &Uses) -> Option<Finding> {
    let ((first, first_span), (second, span, owner)) = (uses.first?, uses.conflict?);
    let [first, second] = [first, second].map(|kind| match kind {
        VarType::Bool => "a boolean",
        VarType::Number => "a number",
        VarType::Text | VarType::Any => "a string",
    });
    let path = quote(&format!("var.{name}"));
    let finding = Finding::new(
        Code::VarTypeConflict,
        format!("{path} is used as {first} and as {second}"),
    )
    .label(span, format!("{second} here"))
    .label(first_span, format!("{first} here"))
    .note("values of different types are never equal, and never in order")
    .help("use it as one type throughout, or read two variables");
    match owner {
        (Some(quest), _) if quest.damaged => None,
        (Some(quest), Some(step)) => Some(finding.step(quest, step)),
        (Some(quest), None) => Some(finding.quest(quest)),
        (None, _) => Some(finding),
    }
}

//! What conditions read: every path is resolved, and the step graph is drawn on the way.

use oqf::Comparison;
use rustc_hash::{FxHashMap, FxHashSet};

use super::index::Declared;
use super::paths::{bad_path, name_in};
use super::{Checker, Owner};
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{Condition, Conversation, Expr, Pack, Path, Scalar, Span};
use crate::wording::quote;

/// Step `to` reads step `from`. Both are the positions of the first steps with their ids.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub span: Span,
}

/// Where some step depends on a step.
#[derive(Clone, Copy, Default)]
pub struct Dependents {
    pub any: bool,
    /// The first that needs more of it than its failure, which an ending cannot give.
    pub demanding: Option<Span>,
}

impl Dependents {
    fn add(&mut self, span: Span, awaits_failure: bool) {
        self.any = true;
        if !awaits_failure {
            self.demanding.get_or_insert(span);
        }
    }
}

/// What one quest's own cells read.
pub struct Local {
    /// Without those of `fail` cells, which cannot keep a step waiting.
    pub edges: Vec<Edge>,
    /// For each step id.
    pub readers: Vec<Dependents>,
    pub used_params: Vec<bool>,
}

/// Reads that are no edge of a step graph, by quest id and step id.
#[derive(Default)]
pub struct Reads<'a> {
    /// A step reads `step.Q#S`.
    pub by_steps: FxHashMap<(&'a str, &'a str), Dependents>,
    /// A quest's `unlock`, a conversation or a record of the world reads it.
    pub by_others: FxHashSet<(&'a str, &'a str)>,
}

impl<'a> Reads<'a> {
    pub fn outside_steps(&mut self, path: Path<'a>) {
        if let Path::Step {
            quest: Some(quest),
            step,
        } = path
        {
            self.by_others.insert((quest, step));
        }
    }

    /// Adds what choices read as `step.Q#S`. `Homes` knows what they read by a step's id alone.
    pub fn add_spoken(&mut self, pack: &'a Pack) {
        for condition in pack.conversations().flat_map(Conversation::conditions) {
            condition.walk(&mut |node| {
                if let Expr::Var(text) = &node.value
                    && let Ok(path) = Path::parse(text)
                {
                    self.outside_steps(path);
                }
            });
        }
    }
}

impl Local {
    pub fn new(own: &Declared) -> Self {
        Self {
            edges: Vec::with_capacity(own.quest.steps.len()),
            readers: vec![Dependents::default(); own.quest.steps.len()],
            used_params: vec![false; own.quest.params.len()],
        }
    }
}

/// One condition, as it is being read.
struct Cell<'a, 'r> {
    own: &'r Declared<'a>,
    owner: Owner<'a>,
    /// The step's node in the graph.
    node: Option<u32>,
    name: &'static str,
    /// The node being read stands under an odd number of `not`s.
    negated: bool,
    /// The comparison being read holds only for a step that has failed.
    awaits_failure: bool,
    local: &'r mut Local,
    reads: &'r mut Reads<'a>,
    /// A fault is reported once for each distinct path in a cell.
    reported: FxHashSet<(Code, &'a str)>,
}

impl<'a> Checker<'a, '_> {
    pub(super) fn conditions(
        &mut self,
        own: &Declared<'a>,
        local: &mut Local,
        reads: &mut Reads<'a>,
    ) {
        let quest = own.quest;
        let mut cell = Cell {
            own,
            owner: quest.into(),
            node: None,
            name: "unlock",
            negated: false,
            awaits_failure: false,
            local,
            reads,
            reported: FxHashSet::default(),
        };
        self.cell(quest.unlock.as_ref(), "unlock", &mut cell);
        for step in &quest.steps {
            cell.owner.step = Some(step);
            cell.node = own.steps.find(&step.id.value);
            for (name, condition) in step.conditions() {
                self.cell(condition, name, &mut cell);
            }
        }
    }

    fn cell(
        &mut self,
        condition: Option<&'a Condition>,
        name: &'static str,
        cell: &mut Cell<'a, '_>,
    ) {
        if let Some(condition) = condition {
            cell.name = name;
            self.node(condition, cell);
            if !cell.reported.is_empty() {
                cell.reported = FxHashSet::default();
            }
        }
    }

    fn node(&mut self, node: &'a Condition, cell: &mut Cell<'a, '_>) {
        match &node.value {
            Expr::Literal(_) | Expr::List(_) => {}
            Expr::Var(path) => {
                if let Some(finding) = self.read(path, node.span, cell) {
                    self.report_once(path, *finding, cell);
                }
            }
            Expr::Not(inner) => {
                cell.negated = !cell.negated;
                self.node(inner, cell);
                cell.negated = !cell.negated;
            }
            Expr::And(operands) | Expr::Or(operands) => {
                if let Some(finding) = too_few_operands(node, operands) {
                    self.report(cell.owner, finding);
                }
                for operand in operands {
                    self.node(operand, cell);
                }
            }
            Expr::AtLeast(_, operands) => {
                operands.iter().for_each(|operand| self.node(operand, cell))
            }
            Expr::Compare(comparison, sides) => {
                let [left, right] = &**sides;
                for (side, other) in [(left, right), (right, left)] {
                    cell.awaits_failure = matches!(side.value, Expr::Var(_))
                        && is_failure(*comparison, other, cell.negated);
                    self.compared(side, other, cell);
                }
                cell.awaits_failure = false;
            }
        }
    }

    fn compared(&mut self, side: &'a Condition, other: &'a Condition, cell: &mut Cell<'a, '_>) {
        self.node(side, cell);
        if let Expr::Var(path) = &side.value
            && path.starts_with("time.")
            && let Some(finding) = super::time::not_number(path, side.span, other, |name| {
                cell.own.has_number_param(name)
            })
        {
            self.report_once(path, finding, cell);
        }
    }

    fn report_once(&mut self, path: &'a str, finding: Finding, cell: &mut Cell<'a, '_>) {
        if cell.reported.insert((finding.code, path)) {
            self.report(cell.owner, finding);
        }
    }

    /// Records the read of `text`, and returns its fault if it has one.
    fn read(&mut self, text: &'a str, span: Span, cell: &mut Cell<'a, '_>) -> Option<Box<Finding>> {
        let path = match Path::parse(text) {
            Ok(path) => path,
            Err(fault) => return Some(Box::new(bad_path(text, span, fault))),
        };
        let finding = match path {
            Path::Step { quest: None, step } | Path::Count(step) => {
                if cell.depend_on(step, matches!(path, Path::Count(_)), span) {
                    return None;
                }
                let finding = self.unknown_step(cell.own, name_in(text, span, step));
                match self.index.step_elsewhere(step) {
                    Some(_) if matches!(path, Path::Count(_)) => {
                        finding.note("`count` reads only the steps of its own quest")
                    }
                    Some((quest, step)) => finding.note(format!(
                        "a step of another quest is read as {}",
                        quote(&format!("step.{quest}#{step}"))
                    )),
                    None => finding,
                }
            }
            Path::Param(name) => return self.use_param(cell.own, cell.local, (name, span)).err(),
            Path::Step {
                quest: Some(quest),
                step,
            } => {
                cell.read_across(quest, step, span);
                self.shared_path(path, text, span)?
            }
            _ => self.shared_path(path, text, span)?,
        };
        Some(Box::new(finding))
    }
}

impl<'a> Cell<'a, '_> {
    /// False if the quest has no step `id`.
    fn depend_on(&mut self, id: &'a str, is_count: bool, span: Span) -> bool {
        let Some(from) = self.own.steps.find(id) else {
            return false;
        };
        match self.node {
            Some(to) if to == from && is_count && self.name != "unlock" => {}
            Some(to) => {
                if self.name != "fail" {
                    self.local.edges.push(Edge { from, to, span });
                }
                self.local.readers[from as usize].add(span, self.awaits_failure && !is_count);
            }
            None => self.read_across(&self.own.quest.id, id, span),
        }
        true
    }

    fn read_across(&mut self, quest: &'a str, step: &'a str, span: Span) {
        if self.node.is_some() {
            let dependents = self.reads.by_steps.entry((quest, step)).or_default();
            dependents.add(span, self.awaits_failure);
        } else {
            self.reads.by_others.insert((quest, step));
        }
    }
}

/// Whether comparing a step's state with `other` asks for it to be `failed`.
fn is_failure(comparison: Comparison, other: &Condition, negated: bool) -> bool {
    let is_failed = |value: &Scalar| matches!(value, Scalar::Text(state) if state == "failed");
    match (comparison, &other.value, negated) {
        (Comparison::Equal, Expr::Literal(value), false)
        | (Comparison::NotEqual, Expr::Literal(value), true) => is_failed(value),
        (Comparison::In, Expr::List(values), false) => values.iter().all(is_failed),
        _ => false,
    }
}

pub(super) fn too_few_operands(node: &Condition, operands: &[Condition]) -> Option<Finding> {
    (operands.len() < 2).then(|| {
        Finding::new(
            Code::ConditionInvalid,
            "`and` and `or` take two or more operands",
        )
        .label(node.span, format!("this has {}", operands.len()))
        .help("add an operand, or write the condition without the operator")
    })
}

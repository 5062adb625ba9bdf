//! What conditions read: every path is resolved, and the step graph is drawn on the way.

use rustc_hash::{FxHashMap, FxHashSet};

use super::index::Declared;
use super::paths::{bad_path, name_in};
use super::{Checker, Owner};
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{Condition, Expr, Path, Span};
use crate::wording::quote;

/// Step `to` reads step `from`. Both are the positions of the first steps with their ids.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub span: Span,
}

/// What one quest's own cells read.
pub struct Local {
    pub edges: Vec<Edge>,
    /// For each step id, the first place where a step depends on it.
    pub readers: Vec<Option<Span>>,
    pub used_params: Vec<bool>,
}

/// Reads that are no edge of a step graph, by quest id and step id.
#[derive(Default)]
pub struct Reads<'a> {
    /// A step reads `step.Q#S`.
    pub by_steps: FxHashMap<(&'a str, &'a str), Span>,
    pub by_quests: FxHashSet<(&'a str, &'a str)>,
}

impl Local {
    pub fn new(own: &Declared) -> Self {
        Self {
            edges: Vec::with_capacity(own.quest.steps.len()),
            readers: vec![None; own.quest.steps.len()],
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
    is_unlock: bool,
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
            is_unlock: true,
            local,
            reads,
            reported: FxHashSet::default(),
        };
        self.cell(quest.unlock.as_ref(), true, &mut cell);
        for step in &quest.steps {
            cell.owner.step = Some(step);
            cell.node = own.steps.find(&step.id.value);
            self.cell(step.unlock.as_ref(), true, &mut cell);
            self.cell(step.activate.as_deref(), false, &mut cell);
            self.cell(step.complete.as_deref(), false, &mut cell);
            self.cell(step.fail.as_deref(), false, &mut cell);
        }
    }

    fn cell(&mut self, condition: Option<&'a Condition>, is_unlock: bool, cell: &mut Cell<'a, '_>) {
        if let Some(condition) = condition {
            cell.is_unlock = is_unlock;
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
            Expr::Not(inner) => self.node(inner, cell),
            Expr::And(operands) | Expr::Or(operands) => {
                if let Some(finding) = too_few_operands(node, operands) {
                    self.report(cell.owner, finding);
                }
                for operand in operands {
                    self.node(operand, cell);
                }
            }
            Expr::Compare(_, sides) => {
                let [left, right] = &**sides;
                self.compared(left, right, cell);
                self.compared(right, left, cell);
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
            Some(to) if to == from && is_count && !self.is_unlock => {}
            Some(to) => {
                self.local.edges.push(Edge { from, to, span });
                self.local.readers[from as usize].get_or_insert(span);
            }
            None => self.read_across(&self.own.quest.id, id, span),
        }
        true
    }

    fn read_across(&mut self, quest: &'a str, step: &'a str, span: Span) {
        if self.node.is_some() {
            self.reads.by_steps.entry((quest, step)).or_insert(span);
        } else {
            self.reads.by_quests.insert((quest, step));
        }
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

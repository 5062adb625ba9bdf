//! What conditions read: every path is resolved, and the step graph is drawn on the way.

use oqf::TimeField;
use oqf::table::EXPIRED;
use rustc_hash::{FxHashMap, FxHashSet};

use super::index::Declared;
use super::{Checker, Owner, named, the_quest};
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{Condition, Expr, Path, PathError, Span};
use crate::nearest::one_of;
use crate::read::{infix, quote};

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
            && let [b't', b'i', b'm', b'e', b'.', ..] = path.as_bytes()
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

    /// The fault of a path that means the same wherever it is read.
    pub(super) fn shared_path(
        &mut self,
        path: Path<'a>,
        text: &'a str,
        span: Span,
    ) -> Option<Finding> {
        let at = |name| name_in(text, span, name);
        Some(match path {
            Path::Step { quest: None, .. } | Path::Count(_) | Path::Param(_) => return None,
            Path::Step {
                quest: Some(quest),
                step,
            } => self.within(at(quest), |checker, target| match target.steps.find(step) {
                Some(_) => None,
                None => Some(checker.unknown_step(target, at(step))),
            })?,
            Path::Outcome {
                quest: name,
                name: None,
            } if self.index.quest(name).is_none() => {
                let finding = self.within(at(name), |_, _| None)?;
                finding.note("an outcome is read as `outcome.QUEST.NAME`")
            }
            Path::Outcome { quest, name: None } => self.within(at(quest), |_, target| {
                let example = target.outcome_names().next().unwrap_or("NAME");
                let finding = Finding::new(
                    Code::UnknownOutcomeRef,
                    format!("{} names no outcome", quote(text)),
                )
                .label(span, "the outcome's name is missing")
                .help(format!("write {}", quote(&format!("{text}.{example}"))));
                Some(finding)
            })?,
            Path::Quest(quest)
            | Path::Runs {
                quest,
                outcome: None | Some(EXPIRED),
            } => self.within(at(quest), |_, _| None)?,
            Path::Outcome {
                quest,
                name: Some(name),
            }
            | Path::Runs {
                quest,
                outcome: Some(name),
            } => self.within(at(quest), |checker, target| {
                (!target.has_outcome(name)).then(|| checker.unknown_outcome(target, at(name)))
            })?,
            Path::Streak(quest) => self.within(at(quest), |_, target| {
                super::time::no_streak(target.quest, span)
            })?,
            Path::Time(name) if TimeField::from_word(name).is_none() => {
                let all = TimeField::ALL.iter().map(|field| field.as_str());
                Finding::new(
                    Code::UnknownTimeVariable,
                    format!("{} is not a time variable", quote(text)),
                )
                .label(at(name).1, "")
                .note("the game's own variables are read as `var.NAME`")
                .help(one_of(name, all))
            }
            Path::Time(_) => return None,
            Path::Flag(name) => self.unknown_flag(at(name))?,
            Path::Var(name) => self.unknown_var(at(name))?,
        })
    }

    /// Looks a quest up and runs `check` on it. A damaged quest is given the benefit of the doubt.
    fn within(
        &mut self,
        (id, span): (&str, Span),
        check: impl FnOnce(&mut Self, &Declared<'a>) -> Option<Finding>,
    ) -> Option<Finding> {
        let index = self.index;
        match index.quest(id) {
            Some(target) if target.quest.damaged => None,
            Some(target) => check(self, target),
            None if index.may_be_lost(id) => None,
            None => {
                let ids = index.quests.iter().map(|other| other.quest.id.as_str());
                Some(self.unknown(
                    Code::UnknownQuestRef,
                    (id, span),
                    ("the pack", "quest"),
                    ids,
                ))
            }
        }
    }

    fn unknown_step(&mut self, target: &Declared, name: (&str, Span)) -> Finding {
        let ids = target.quest.steps.iter().map(|step| step.id.as_str());
        self.unknown(
            Code::UnknownStepRef,
            name,
            (&the_quest(target), "step"),
            ids,
        )
    }

    pub(super) fn unknown_outcome(&mut self, target: &Declared, name: (&str, Span)) -> Finding {
        let holder = (&*the_quest(target), "outcome");
        let finding = self.unknown(
            Code::UnknownOutcomeRef,
            name,
            holder,
            target.outcome_names(),
        );
        if name.0 == EXPIRED {
            return finding.help("only a quest with `expire` has the outcome `expired`");
        }
        finding
    }

    fn unknown_flag(&mut self, (name, span): (&str, Span)) -> Option<Finding> {
        let index = self.index;
        if self.config.game.flags.is_some() {
            return self.unlisted_flag((name, span));
        }
        if !self.config.reports(Code::UnknownFlag) || index.flags.has(name) {
            return None;
        }
        let otherwise = "if the game sets it, list it under `flags` in `oqf.toml`";
        let message = format!("nothing in the pack sets the flag {}", named(name));
        let help = self.speller.help(name, index.flags.names(), otherwise);
        Some(
            Finding::new(Code::UnknownFlag, message)
                .label(span, "")
                .help(help),
        )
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

/// A name and its place. It is a slice of the path `text`, so that follows from its address.
pub(super) fn name_in<'n>(text: &str, span: Span, name: &'n str) -> (&'n str, Span) {
    let start = name.as_ptr() as usize - text.as_ptr() as usize;
    (name, span.part(text, start, start + name.len()))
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

pub(super) fn bad_path(text: &str, span: Span, fault: PathError) -> Finding {
    let namespace = text.split('.').next().unwrap_or(text);
    let (code, message, help) = match fault {
        PathError::UnknownNamespace => (
            Code::UnknownVariableNamespace,
            format!("{} is not a namespace", quote(namespace)),
            infix::namespace_help(text),
        ),
        PathError::NoName => (
            Code::ConditionInvalid,
            format!("{} is a namespace with no name after it", quote(text)),
            format!("write `{namespace}.NAME`"),
        ),
        PathError::Malformed => (
            Code::ConditionInvalid,
            format!("{} is not a path", quote(text)),
            "a path takes ASCII letters, digits, `_`, `.`, `#` and `-`, as in `flag.met`"
                .to_owned(),
        ),
    };
    Finding::new(code, message).label(span, "").help(help)
}

//! Conditions that have one value, whatever their variables hold.

use super::reasons::range_of;
use crate::code::Code;
use crate::finding::Finding;
use crate::ir::{Formula, Pack, Step};
use crate::logic::{Satisfied, repeats_a_variable, satisfy};
use crate::model::Condition;
use crate::work::Work;

pub const UNLOCK: usize = 0;
const ACTIVATE: usize = 1;
const COMPLETE: usize = 2;
const FAIL: usize = 3;
const CHOICE: usize = 5;
const CELLS: [&str; 6] = ["unlock", "activate", "complete", "fail", "while", "choice"];

pub struct Constant {
    step: Option<u32>,
    pub cell: usize,
    /// The value of the whole condition, if that is constant and not just one comparison in it.
    whole: Option<bool>,
    pub finding: Finding,
}

impl Constant {
    /// Whether it alone keeps the step from ever finishing.
    pub fn stops(&self, step: &Step<'_>) -> bool {
        match (self.cell, self.whole) {
            (ACTIVATE | COMPLETE, Some(false)) => true,
            (FAIL, Some(true)) => step.fail_objective.is_none(),
            _ => false,
        }
    }
}

/// Those of one quest, in step order.
#[derive(Default)]
pub struct Constants {
    found: Vec<Constant>,
    /// The budget ran out on some condition.
    pub unknown: bool,
}

impl Constants {
    pub fn of(pack: &Pack<'_>, index: u32, budget: u64) -> Self {
        let (quest, mut constants, work) = (
            &pack.quests[index as usize],
            Self::default(),
            &mut Work::new(budget),
        );
        if let (Some(unlock), Some(source)) = (&quest.unlock, &quest.source.unlock) {
            constants.check(pack, unlock, source, (None, UNLOCK), work);
        }
        for (at, step) in quest.steps.iter().enumerate() {
            for (cell, formula) in step.conditions().into_iter().enumerate() {
                if let Some(formula) = formula.filter(|formula| !is_plainly_variable(formula))
                    && let Some(source) = step.source.conditions()[cell].1
                    && !(cell == COMPLETE && is_timer(step))
                {
                    constants.check(pack, formula, source, (Some(at as u32), cell), work);
                }
            }
        }
        constants
    }

    pub fn of_step(&self, step: Option<u32>) -> &[Constant] {
        if self.found.is_empty() {
            return &[];
        }
        &self.found[self.found.partition_point(|it| it.step < step)
            ..self.found.partition_point(|it| it.step <= step)]
    }

    fn value(&mut self, pack: &Pack<'_>, formula: &Formula<'_>, work: &mut Work) -> Option<bool> {
        if is_plainly_variable(formula) {
            return None;
        }
        [false, true].into_iter().find(|&value| {
            let opposite = if value {
                satisfy(pack, &formula.negation(), work)
            } else {
                satisfy(pack, formula, work)
            };
            self.unknown |= matches!(opposite, Satisfied::Unknown);
            matches!(opposite, Satisfied::Never)
        })
    }

    fn check(
        &mut self,
        pack: &Pack<'_>,
        formula: &Formula<'_>,
        source: &Condition,
        (step, cell): (Option<u32>, usize),
        work: &mut Work,
    ) {
        let literals = formula.literals();
        let fixed = literals
            .iter()
            .filter(|it| !it.plainly_varies())
            .find_map(|&it| Some((it, self.value(pack, &Formula::Literal(it.clone()), work)?)));
        // Comparisons that each vary, and share no variable, can be met and missed together.
        let whole = if fixed.is_some()
            || repeats_a_variable(&literals)
            || !formula.holds(&mut |_| true)
            || formula.holds(&mut |_| false)
        {
            self.value(pack, formula, work)
        } else {
            None
        };
        let name = CELLS[cell];
        let finding = match (whole, fixed) {
            (Some(value), _) => Finding::new(
                Code::ConditionConstant,
                format!("this `{name}` condition is always {value}"),
            )
            .label(
                source.span,
                if value {
                    "nothing can make this false"
                } else {
                    "nothing can make this true"
                },
            ),
            (None, Some((literal, value))) => Finding::new(
                Code::ConditionConstant,
                format!("part of this `{name}` condition is always {value}"),
            )
            .label(literal.span, "no value changes this"),
            (None, None) => return,
        };
        let help = match fixed
            .and_then(|(literal, _)| range_of(pack, *literal.atom.variables().first()?))
        {
            Some(range) => format!("{range}; compare it with one of those"),
            None if whole == Some(true) && (step, cell) == (None, UNLOCK) => {
                "without an `unlock` the game must offer the quest; to have it on offer from the \
                 start, keep this and add `allow: condition-constant`"
                    .to_owned()
            }
            None if whole == Some(true) => {
                "remove the condition, or check its `or`s and `not`s".to_owned()
            }
            None => "check for two parts that contradict each other, or a value of the wrong type"
                .to_owned(),
        };
        self.found.push(Constant {
            step,
            cell,
            whole,
            finding: finding.help(help),
        });
    }
}

/// Those of every conversation's choices.
pub fn of_choices(pack: &Pack<'_>, budget: u64) -> Vec<Finding> {
    let mut constants = Constants::default();
    for conversation in pack.conversations.iter().filter(|it| it.sound) {
        let work = &mut Work::new(budget);
        let guards = conversation.guards.iter().flatten().flatten();
        for (formula, source) in guards.zip(conversation.source.conditions()) {
            constants.check(pack, formula, source, (None, CHOICE), work);
        }
    }
    constants.found.into_iter().map(|it| it.finding).collect()
}

#[inline]
fn is_plainly_variable(formula: &Formula<'_>) -> bool {
    matches!(formula, Formula::Literal(literal) if literal.plainly_varies())
}

/// `complete: false` with a deadline is the way to write a timer.
pub fn is_timer(step: &Step<'_>) -> bool {
    let is_false = |it: &Formula<'_>| matches!(it, Formula::Literal(it) if it.atom == crate::ir::Atom::Fixed(false));
    step.deadline.is_some() && step.complete.as_deref().is_some_and(is_false)
}

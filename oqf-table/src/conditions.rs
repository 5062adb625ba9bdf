//! Formulas as test-and-branch records.

use oqf::table::{CellRow, ComparisonRow, SymbolKind, Test, op, side, traits, uses};
use oqf::{Comparison, Value};
use oqf_model::ir::{Atom, Formula, Literal, Variable, count_ranges};
use rustc_hash::FxHashMap;

use crate::Writer;
use crate::watchers::{Source, Watcher};

/// The quest that a condition belongs to, and the row of its step. With none, nothing is woken and
/// steps are counted from the first in the pack.
pub(crate) type Owner = Option<(u32, Option<u32>)>;

#[derive(Default)]
pub(crate) struct Tests<'a> {
    pub records: Vec<Test>,
    /// Conditions that read only their own quest's steps, by their records.
    shared: FxHashMap<Vec<Test>, u32>,
    /// The cells of the `runs` and `streak` values that are read.
    tallies: Vec<Variable<'a>>,
    tally_cells: FxHashMap<Variable<'a>, u32>,
    /// The condition being written. Its last record comes first, so that jumps know their targets.
    reversed: Vec<Test>,
}

#[derive(Clone, Copy)]
enum Target {
    Verdict(bool),
    Record(usize),
}

/// Where to go when something holds, and when it does not.
#[derive(Clone, Copy)]
struct Exits {
    yes: Target,
    no: Target,
    /// Whether the condition wants it not to hold.
    negated: bool,
}

/// The order in which to test that many parts.
///
/// Play tends to meet a long list's parts in their written order, and each time the list is read as
/// far as the first that is unmet. Scattered, that one is soon found.
fn scattered(parts: usize) -> impl DoubleEndedIterator<Item = usize> {
    const FEW: usize = 16;
    let slots = if parts > FEW {
        parts.next_power_of_two()
    } else {
        parts
    };
    let place = move |slot: usize| {
        if parts > FEW {
            slot.reverse_bits() >> (usize::BITS - slots.ilog2())
        } else {
            slot
        }
    };
    (0..slots).map(place).filter(move |&at| at < parts)
}

impl Exits {
    fn flipped(self) -> Self {
        Self {
            yes: self.no,
            no: self.yes,
            negated: !self.negated,
        }
    }
}

impl<'a> Writer<'_, 'a> {
    /// Links the first record of a condition.
    pub(crate) fn condition(&mut self, formula: Option<&Formula<'a>>, owner: Owner) -> u32 {
        let Some(formula) = formula else { return 0 };
        let first_watcher = self.watchers.len();
        let exits = Exits {
            yes: Target::Verdict(true),
            no: Target::Verdict(false),
            negated: false,
        };
        match self.formula(formula, exits, owner) {
            Target::Record(entry) => self.tests.reversed.truncate(entry + 1),
            verdict => {
                self.tests.reversed.clear();
                self.watchers.truncate(first_watcher);
                self.record(
                    op::OWN_STEP,
                    0,
                    0,
                    Exits {
                        yes: verdict,
                        no: verdict,
                        negated: false,
                    },
                );
            }
        }
        let tests = &mut self.tests;
        let (entry, length) = (tests.records.len(), tests.reversed.len());
        while self.watchers[first_watcher..]
            .last()
            .is_some_and(|watcher| watcher.test >= length)
        {
            self.watchers.pop();
        }
        if self.watchers.len() == first_watcher {
            if let Some(&shared) = tests.shared.get(tests.reversed.as_slice()) {
                tests.reversed.clear();
                return shared + 1;
            }
            tests.shared.insert(tests.reversed.clone(), entry as u32);
        }
        for watcher in &mut self.watchers[first_watcher..] {
            watcher.test = entry + length - 1 - watcher.test;
        }
        tests.records.extend(tests.reversed.drain(..).rev());
        entry as u32 + 1
    }

    fn formula(&mut self, formula: &Formula<'a>, mut exits: Exits, owner: Owner) -> Target {
        match formula {
            Formula::Literal(literal) => self.literal(literal, exits, owner),
            Formula::All(parts) => {
                for at in scattered(parts.len()).rev() {
                    exits.yes = self.formula(&parts[at], exits, owner);
                }
                exits.yes
            }
            Formula::Any(parts) => {
                for at in scattered(parts.len()).rev() {
                    exits.no = self.formula(&parts[at], exits, owner);
                }
                exits.no
            }
            Formula::AtLeast(least, parts) => self.at_least(*least as usize, parts, exits, owner),
        }
    }

    /// Records have no memory, so each part is written once for each count that can stand before it.
    fn at_least(
        &mut self,
        least: usize,
        parts: &[Formula<'a>],
        exits: Exits,
        owner: Owner,
    ) -> Target {
        if least > parts.len() {
            return exits.no;
        }
        // Where to go after the part in hand, by how many more must hold.
        let mut onward = vec![exits.no; least + 1];
        onward[0] = exits.yes;
        for (at, part) in parts.iter().enumerate().rev() {
            for needed in (least.saturating_sub(at).max(1)..=least.min(parts.len() - at)).rev() {
                let (yes, no) = (onward[needed - 1], onward[needed]);
                onward[needed] = self.formula(part, Exits { yes, no, ..exits }, owner);
            }
        }
        onward[least]
    }

    fn literal(&mut self, literal: &Literal<'a>, exits: Exits, owner: Owner) -> Target {
        let mut exits = if literal.negated {
            exits.flipped()
        } else {
            exits
        };
        let own_step = |writer: &Self, quest: u32, step: u32| match owner {
            Some(_) => step,
            None => writer.bases[quest as usize].step + step,
        };
        match &literal.atom {
            Atom::Fixed(true) => exits.yes,
            Atom::Fixed(false) | Atom::Order(_, _, Value::Null | Value::Bool(_)) => exits.no,
            &Atom::Mark(Variable::Step(quest, step), mask)
                if owner.is_none_or(|(own, _)| own == quest) =>
            {
                self.record(
                    op::OWN_STEP,
                    own_step(self, quest, step),
                    mask.into(),
                    exits,
                )
            }
            &Atom::Mark(variable, mask) => {
                self.watch(variable, None, false, owner);
                self.record(op::MARK, self.mark(variable), mask.into(), exits)
            }
            atom @ (Atom::OneOf(Variable::Count(quest, step), _)
            | Atom::Order(Variable::Count(quest, step), ..)) => {
                let step = own_step(self, *quest, *step);
                for range in count_ranges(atom).into_iter().rev() {
                    let mut within = exits;
                    if let Ok(end) = u32::try_from(range.end) {
                        within.yes = self.record(op::COUNTED, step, end, exits.flipped());
                    }
                    exits.no = match range.start {
                        0 => within.yes,
                        start => self.record(op::COUNTED, step, start as u32, within),
                    };
                }
                exits.no
            }
            Atom::OneOf(variable, values) => {
                let cell = self.cell(*variable);
                for value in values.iter().rev() {
                    // A time is never a string, and a flag has few other values to tell from a boolean.
                    let is_bound = match value {
                        Value::Text(_) => !matches!(variable, Variable::Time(_)),
                        _ => value.as_number().is_some(),
                    };
                    self.watch(*variable, is_bound.then_some(value), false, owner);
                    let (op, operand) = match self.cell_of(value).tag() {
                        Some(tag) => (op::IS, tag),
                        None => (op::EQUALS, self.constant(value)),
                    };
                    exits.no = self.record(op, cell, operand, exits);
                }
                exits.no
            }
            &Atom::Order(variable, order, Value::Number(number)) => {
                let (op, bound) = match order {
                    Comparison::Less => (op::AT_MOST, number.next_down()),
                    Comparison::AtMost => (op::AT_MOST, number),
                    Comparison::Greater => (op::AT_LEAST, number.next_up()),
                    _ => (op::AT_LEAST, number),
                };
                let (cell, constant) = (self.cell(variable), self.constant(&bound.into()));
                self.watch(variable, Some(&bound.into()), false, owner);
                self.record(op, cell, constant, exits)
            }
            Atom::Order(variable, order, text) => {
                let sides = [self.side(*variable), (side::CONSTANT, self.constant(text))];
                self.watch(*variable, None, false, owner);
                self.comparison(*order, sides, exits)
            }
            Atom::Pair(order, pair) => {
                let sides = pair.map(|variable| self.side(variable));
                self.watch(pair[0], None, false, owner);
                self.watch(pair[1], None, true, owner);
                self.comparison(*order, sides, exits)
            }
        }
    }

    fn comparison(&mut self, order: Comparison, sides: [(u32, u32); 2], exits: Exits) -> Target {
        let [(left_side, left), (right_side, right)] = sides;
        self.rows.comparisons.push(ComparisonRow {
            op: order as u32,
            left_side,
            left,
            right_side,
            right,
        });
        self.record(
            op::COMPARE,
            self.rows.comparisons.len() as u32 - 1,
            0,
            exits,
        )
    }

    fn record(&mut self, op: u8, slot: u32, operand: u32, exits: Exits) -> Target {
        let at = self.tests.reversed.len();
        let jump = |target| match target {
            Target::Verdict(true) => Test::TRUE,
            Target::Verdict(false) => Test::FALSE,
            Target::Record(later) => (at - later) as u16,
        };
        let (yes, no) = (jump(exits.yes), jump(exits.no));
        self.tests.reversed.push(Test {
            op,
            negated: exits.negated,
            slot,
            operand,
            yes,
            no,
            watcher: 0,
        });
        Target::Record(at)
    }

    /// Has the next record watch a variable, unless its owner hears of changes in another way.
    fn watch(
        &mut self,
        variable: Variable<'a>,
        bound: Option<&Value<'_>>,
        second: bool,
        owner: Owner,
    ) {
        let Some((quest, step)) = owner else { return };
        let source = match variable {
            Variable::Step(of, _) if of == quest => return,
            Variable::Count(..) | Variable::Param(..) => return,
            Variable::Step(..) | Variable::Status(_) | Variable::Reached(..) => {
                Source::Mark(self.mark(variable))
            }
            _ => Source::Cell(self.cell(variable)),
        };
        let owner = step.unwrap_or(self.totals().step + quest);
        let bound = bound.map(|value| self.constant(value));
        self.watchers.push(Watcher {
            source,
            bound,
            owner,
            test: self.tests.reversed.len(),
            second,
        });
    }

    fn side(&mut self, variable: Variable<'a>) -> (u32, u32) {
        let bases = |quest: u32| self.bases[quest as usize];
        match variable {
            Variable::Step(quest, step) => (side::STEP, bases(quest).step + step),
            Variable::Count(quest, step) => (side::COUNT, bases(quest).step + step),
            Variable::Status(quest) => (side::STATUS, quest),
            Variable::Reached(quest, outcome) => (side::REACHED, bases(quest).outcome + outcome),
            _ => (side::CELL, self.cell(variable)),
        }
    }

    fn mark(&self, variable: Variable<'a>) -> u32 {
        let (steps, quests) = (self.totals().step, self.pack.quests.len() as u32);
        match variable {
            Variable::Step(quest, step) => self.bases[quest as usize].step + step,
            Variable::Status(quest) => steps + quest,
            Variable::Reached(quest, outcome) => {
                steps + quests + self.bases[quest as usize].outcome + outcome
            }
            _ => unreachable!("only marks are compared by mask"),
        }
    }

    fn cell(&mut self, variable: Variable<'a>) -> u32 {
        match variable {
            Variable::Flag(name) => self.symbols.row(SymbolKind::Flag, name),
            Variable::Var(name) => self.symbols.row(SymbolKind::Var, name),
            Variable::Param(quest, param) => {
                self.meta.param_cells + self.bases[quest as usize].param + param
            }
            Variable::Time(field) => {
                self.meta.uses |= uses::CALENDAR | uses::TIME_FIELDS;
                self.meta.time_cells + field as u32
            }
            tally => *self.tests.tally_cells.entry(tally).or_insert_with(|| {
                self.tests.tallies.push(tally);
                self.rows.cells.push(CellRow::default());
                self.rows.cells.len() as u32 - 1
            }),
        }
    }

    /// Tells each quest and outcome which cell, if any, shows its record to conditions.
    pub(crate) fn write_tallies(&mut self) {
        for tally in &self.tests.tallies {
            let cell = self.tests.tally_cells[tally] + 1;
            if let Some(quest) = tally.quest() {
                self.rows.quests[quest as usize].traits |= traits::TALLIED;
            }
            match *tally {
                Variable::Runs(quest) => self.rows.quests[quest as usize].runs_cell = cell,
                Variable::Streak(quest) => self.rows.quests[quest as usize].streak_cell = cell,
                Variable::OutcomeRuns(quest, outcome) => {
                    self.rows.outcomes[(self.bases[quest as usize].outcome + outcome) as usize]
                        .runs_cell = cell;
                }
                _ => unreachable!("only records are tallied"),
            }
        }
    }
}

//! A pack, its table, and the game around it.

use oqf::engine::State;
use oqf::table::{SymbolKind, Table};
use oqf::{QuestStatus, StepState, TimeField, Value};
use rustc_hash::FxHashMap;

use super::rules::Rules;
use crate::ir::{Atom, Formula, Literal, Pack, Quest, Step, Variable, count_ranges};
use crate::model::Ext;

// A *mark* is a step's state, a quest's status, or whether an outcome is reached. It is held as
// one of these bits, so that a set of its values is a mask.
pub const LOCKED: u8 = 1 << StepState::Locked as u8;
pub const AVAILABLE: u8 = 1 << StepState::Available as u8;
pub const ACTIVE: u8 = 1 << StepState::Active as u8;
pub const DONE: u8 = 1 << StepState::Done as u8;
pub const FAILED: u8 = 1 << StepState::Failed as u8;
pub const SKIPPED: u8 = 1 << StepState::Skipped as u8;
pub const UNSEEN: u8 = 1 << QuestStatus::Unseen as u8;
pub const OFFERED: u8 = 1 << QuestStatus::Offered as u8;
pub const OPEN: u8 = 1 << QuestStatus::Open as u8;
pub const CLOSED: u8 = 1 << QuestStatus::Closed as u8;
pub use oqf::engine::REACHED;
/// What every mark is in a new game.
pub const AT_FIRST: u8 = 1;

/// A reward that sets a flag.
#[derive(Clone, Debug)]
pub struct Writer<'w> {
    /// The step that grants it when done, or the outcome that does when reached.
    pub by: Variable<'w>,
    pub value: Value<'w>,
}

impl<'w> Writer<'w> {
    pub fn quest(&self) -> u32 {
        self.by.quest().expect("rewards belong to quests")
    }

    /// Holds once it has written.
    pub fn has_written(&self) -> Literal<'w> {
        let mask = if matches!(self.by, Variable::Step(..)) {
            DONE
        } else {
            REACHED
        };
        mark_literal(self.by, mask)
    }
}

pub fn mark_literal(variable: Variable<'_>, mask: u8) -> Literal<'_> {
    Literal::new(Atom::Mark(variable, mask), false, Default::default())
}

pub struct World<'w> {
    pub pack: &'w Pack<'w>,
    pub t: Table<'w>,
    pub rules: &'w Rules<'w>,
    /// By flag: its writers, and whether their values differ.
    writers: FxHashMap<&'w str, (Vec<Writer<'w>>, bool)>,
    /// In a scene: the flags that quests outside it write.
    pub disturbed: Vec<&'w str>,
}

/// Who decides a variable's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Control {
    Game,
    Pack,
    /// Quests outside a scene.
    Outside,
}

impl<'w> World<'w> {
    pub fn new(pack: &'w Pack<'w>, table: &'w [u8], rules: &'w Rules<'w>) -> Self {
        let mut writers = FxHashMap::<_, (Vec<Writer<'_>>, bool)>::default();
        for (index, quest) in (0..).zip(&pack.quests) {
            if quest.rewards.iter().all(|reward| reward.sets().is_none()) {
                continue;
            }
            let steps = (0..)
                .zip(&quest.steps)
                .filter(|(_, step)| !ends_in_failure(quest, step));
            let by_step = steps.flat_map(|(at, step)| {
                step.grants.iter().map(move |&reward| {
                    (&quest.rewards[reward as usize], Variable::Step(index, at))
                })
            });
            let by_outcome = quest
                .rewards
                .iter()
                .filter_map(|it| Some((it, Variable::Reached(index, it.outcome?))));
            for (reward, by) in by_step.chain(by_outcome) {
                if let Some((flag, value)) = reward.sets() {
                    let (list, differ) = writers.entry(flag).or_default();
                    *differ |= list.last().is_some_and(|it| it.value != *value);
                    list.push(Writer {
                        by,
                        value: value.clone(),
                    });
                }
            }
        }
        let t = Table::read(table).expect("the compiler reads its own tables");
        Self {
            pack,
            t,
            rules,
            writers,
            disturbed: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn quest(&self, quest: u32) -> &'w Quest<'w> {
        &self.pack.quests.as_slice()[quest as usize]
    }

    #[inline(always)]
    pub fn step(&self, quest: u32, step: u32) -> &'w Step<'w> {
        &self.quest(quest).steps.as_slice()[step as usize]
    }

    pub fn quests(&self) -> std::ops::Range<u32> {
        0..self.pack.quests.len() as u32
    }

    #[inline(always)]
    pub fn step_row(&self, quest: u32, step: u32) -> u32 {
        self.t.quests.steps.start(quest) + step
    }

    /// The quest of a step's row, and the step's place in it.
    #[inline(always)]
    pub fn step_at(&self, row: u32) -> (u32, u32) {
        let quest = self.t.steps.quest.at(row);
        (quest, row - self.t.quests.steps.start(quest))
    }

    /// The row of a step's objective or fail objective.
    pub fn objective_row(&self, step_row: u32, fails: bool) -> Option<u32> {
        match fails {
            true => self
                .t
                .steps
                .fail_counter
                .link(step_row)
                .map(|row| self.t.fail_counters.objective.at(row)),
            false => self.t.steps.objective.link(step_row),
        }
    }

    /// Where a mark lies in the state.
    #[inline(always)]
    pub fn mark(&self, variable: Variable<'_>) -> usize {
        (match variable {
            Variable::Step(quest, step) => self.step_row(quest, step),
            Variable::Status(quest) => self.t.status_mark(quest),
            Variable::Reached(quest, outcome) => self
                .t
                .outcome_mark(self.t.quests.outcomes.start(quest) + outcome),
            _ => unreachable!("only states, statuses and outcomes are marks"),
        }) as usize
    }

    /// The cell of a flag, game variable or parameter, if the table has one.
    pub fn cell(&self, variable: Variable<'_>) -> Option<u32> {
        match variable {
            Variable::Flag(name) => self.t.find_symbol(SymbolKind::Flag, name),
            Variable::Var(name) => self.t.find_symbol(SymbolKind::Var, name),
            Variable::Param(quest, param) => {
                Some(self.t.param_cell(self.t.quests.params.start(quest) + param))
            }
            _ => None,
        }
    }

    pub fn writers(&self, flag: &str) -> &[Writer<'w>] {
        self.writers.get(flag).map_or(&[], |it| &it.0)
    }

    pub fn writers_differ(&self, flag: &str) -> bool {
        self.writers.get(flag).is_some_and(|it| it.1)
    }

    pub fn control(&self, variable: Variable<'_>) -> Control {
        match variable {
            Variable::Flag(flag) if self.rules.game_sets(flag) => Control::Game,
            Variable::Flag(flag) if self.disturbed.contains(&flag) => Control::Outside,
            Variable::Var(name) if super::scene::is_stand_in(name) => Control::Outside,
            Variable::Var(_) | Variable::Time(_) => Control::Game,
            _ => Control::Pack,
        }
    }

    /// Whether the game decides a literal, with nothing of the pack in it.
    pub fn is_up_to_game(&self, literal: &Literal<'_>) -> bool {
        match &literal.atom {
            Atom::Fixed(_) | Atom::Mark(..) => false,
            atom => atom
                .variables()
                .iter()
                .all(|&variable| self.control(variable) == Control::Game),
        }
    }

    /// The flag that a literal compares with constants, if only the pack sets it.
    pub fn pack_flag<'l>(&self, literal: &Literal<'l>) -> Option<&'l str> {
        match literal.atom {
            Atom::OneOf(variable @ Variable::Flag(flag), _)
            | Atom::Order(variable @ Variable::Flag(flag), ..) => {
                (self.control(variable) == Control::Pack).then_some(flag)
            }
            _ => None,
        }
    }

    pub fn value<'s>(
        &'s self,
        engine: &'s oqf::engine::Engine,
        variable: Variable<'_>,
    ) -> Value<'s> {
        let (t, state): (_, &State) = (&self.t, &engine.state);
        match variable {
            Variable::Step(..) | Variable::Status(_) | Variable::Reached(..) => {
                variable.mark_value(state.marks[self.mark(variable)].trailing_zeros() as usize)
            }
            Variable::Count(quest, step) => {
                state.counts[self.step_row(quest, step) as usize].into()
            }
            Variable::Runs(quest) => state.records[quest as usize].runs.into(),
            Variable::OutcomeRuns(quest, outcome) => {
                state.outcome_runs[(t.quests.outcomes.start(quest) + outcome) as usize].into()
            }
            Variable::Streak(quest) => engine.streak(t, quest).into(),
            Variable::Time(field) => engine.calendar.fields(state.now.at)[field as usize].into(),
            _ => self
                .cell(variable)
                .map_or_else(|| at_first(variable), |cell| state.value(t, cell)),
        }
    }

    #[inline]
    pub fn holds(&self, engine: &oqf::engine::Engine, literal: &Literal<'_>) -> bool {
        match literal.atom {
            Atom::Mark(variable, mask) => {
                engine.state.marks.as_slice()[self.mark(variable)] & mask != 0
            }
            _ => literal.holds(|variable| self.value(engine, variable)),
        }
    }

    /// The values that a mark can have at or after a time when it was in `mask`. A quest's own
    /// steps, as `reader`, only see one instance of it.
    pub fn later(&self, variable: Variable<'_>, mask: u8, reader: Option<u32>) -> u8 {
        let every = variable.every_mark();
        let from_lowest = every & !(mask & mask.wrapping_neg()).wrapping_sub(1);
        match variable {
            _ if mask == 0 => 0,
            Variable::Step(quest, step) => {
                if self.step(quest, step).repeat
                    || (self.quest(quest).repeat && reader != Some(quest))
                {
                    every
                } else if mask & (LOCKED | AVAILABLE | ACTIVE) != 0 {
                    from_lowest
                } else {
                    mask
                }
            }
            Variable::Status(quest) => {
                let quest = self.quest(quest);
                if quest.repeat || (quest.withdraw && mask & OFFERED != 0) {
                    every
                } else {
                    from_lowest
                }
            }
            _ => from_lowest,
        }
    }

    /// Whether a literal, once true, stays true.
    pub fn is_stable(&self, literal: &Literal<'_>, reader: Option<u32>) -> bool {
        match literal.atom {
            Atom::Fixed(_) => true,
            Atom::Mark(variable, mask) => self.later(variable, mask, reader) == mask,
            Atom::Order(Variable::Runs(_) | Variable::OutcomeRuns(..), ..) => {
                holds_from(literal).is_some()
            }
            _ => self.pack_flag(literal).is_some_and(|flag| {
                let mut written = self
                    .writers(flag)
                    .iter()
                    .map(|writer| literal.holds_for(&writer.value));
                written.clone().all(|holds| holds)
                    || !(literal.holds_for(&false.into()) || written.any(|holds| holds))
            }),
        }
    }

    pub fn formula_is_stable(&self, formula: &Formula<'_>, reader: Option<u32>) -> bool {
        let mut stable = true;
        formula.each_literal(&mut |literal| stable &= self.is_stable(literal, reader));
        stable
    }

    /// Calls `visit` with each quest that can decide a literal. The game's flags count only if
    /// `all_writers` is set.
    pub fn each_source(
        &self,
        literal: &Literal<'_>,
        all_writers: bool,
        visit: &mut impl FnMut(u32),
    ) {
        for &variable in literal.atom.variables() {
            match variable {
                Variable::Flag(flag) if all_writers || !self.rules.game_sets(flag) => {
                    self.writers(flag)
                        .iter()
                        .for_each(|writer| visit(writer.quest()));
                }
                _ => {
                    if let Some(quest) = variable.quest() {
                        visit(quest);
                    }
                }
            }
        }
    }
}

/// A variable's value in a new game, at the epoch.
pub fn at_first(variable: Variable<'_>) -> Value<'static> {
    match variable {
        Variable::Step(..) | Variable::Status(_) | Variable::Reached(..) => variable.mark_value(0),
        Variable::Flag(_) => false.into(),
        Variable::Var(_) | Variable::Param(..) => Value::Null,
        Variable::Time(field) => oqf::Calendar::default().fields(0)[field as usize].into(),
        _ => 0.into(),
    }
}

pub fn holds_at_first(literal: &Literal<'_>) -> bool {
    match literal.atom {
        Atom::Mark(_, mask) => mask & AT_FIRST != 0,
        _ => literal.holds(at_first),
    }
}

pub fn is_absolute(variable: Variable<'_>) -> bool {
    matches!(
        variable,
        Variable::Time(TimeField::Now | TimeField::Day | TimeField::Week)
    )
}

pub fn ends_in_failure(quest: &Quest<'_>, step: &Step<'_>) -> bool {
    step.outcome
        .is_some_and(|outcome| quest.outcomes[outcome as usize].failed)
}

/// Whether a comparison of a whole number with constants holds for some number from `least` to `most`.
pub fn holds_within(literal: &Literal<'_>, least: u64, most: u64) -> bool {
    let most = most.min(u32::MAX.into());
    let edges = count_ranges(&literal.atom)
        .into_iter()
        .flat_map(|range| [range.start, range.end]);
    let mut candidates = edges
        .chain([least])
        .filter(|count| (least..=most).contains(count));
    candidates.any(|count| literal.holds_for(&count.into()))
}

/// The count from which a comparison holds, if it holds for no lower count and every higher one.
pub fn holds_from(literal: &Literal<'_>) -> Option<u64> {
    let Atom::Order(..) = literal.atom else {
        return None;
    };
    let range = count_ranges(&literal.atom).pop()?;
    let least = if literal.negated {
        range.end
    } else {
        range.start
    };
    (literal.holds_for(&u32::MAX.into()) && (!literal.negated || range.start == 0)).then_some(least)
}

pub fn is_essential(quest: &Quest<'_>) -> bool {
    quest.source.ext.is_true(Ext::ESSENTIAL)
}

//! The model's variables and inputs, as the engine and playthroughs know them.

use oqf::engine::Engine;
use oqf::playthrough::Line;
use oqf::table::{SymbolKind, Table};

use super::lower::place_of;
use super::*;
use crate::ir::Variable as Path;

impl<'a> Model<'a> {
    /// The name of a flag, a game variable or a parameter.
    pub fn name(&self, var: Var) -> &'a str {
        match self.meaning(var) {
            Meaning::Path(Path::Flag(name) | Path::Var(name)) => name,
            Meaning::Path(Path::Param(quest, at)) | Meaning::Binding(quest, at) => {
                &self.quest(quest).params[at as usize].name
            }
            _ => "",
        }
    }

    /// Likewise, and for a counter that only a parameter names.
    pub fn full_name(&self, var: Var) -> String {
        match self.meaning(var) {
            Meaning::Holding(kind, name) => format!("{kind}.{name}"),
            _ => self.name(var).to_owned(),
        }
    }

    /// Whether a line's count is the amount of one input, and not a number of inputs.
    pub fn is_one_input(&self, input: Id) -> bool {
        matches!(
            self.sendings[&input],
            Sending::Happen(oqf::ObjectiveKind::Collect, ..)
        )
    }

    /// Whether an input that the game can send once it can send again at once, as far as its allowance goes.
    pub fn can_repeat(&self, input: Id) -> bool {
        guard::tests(self.system.guard(input))
            .all(|test| self.system.variable(test.var).kind == Kind::Allowance)
            && !self
                .system
                .guard(input)
                .iter()
                .any(|node| matches!(node, Node::Pair(_)))
    }

    /// Whether an input's line can say how many.
    pub fn has_count(&self, input: Id) -> bool {
        use oqf::ObjectiveKind::*;
        self.is_one_input(input)
            || matches!(self.sendings[&input], Sending::Happen(Kill | Event, ..))
                && self.can_repeat(input)
    }

    pub fn line(&self, input: Id, count: u32, values: &[(Var, i64)]) -> Line {
        let id = |quest| self.quest(quest).id().to_owned();
        let named = |&(var, number): &(Var, i64)| {
            (
                self.full_name(var),
                self.scalars.value(var, number).into_owned(),
            )
        };
        let mut values = values.iter().map(named);
        match self.sendings[&input] {
            Sending::Offer(quest) => Line::Offer(id(quest)),
            Sending::Accept(quest) => Line::Accept(id(quest)),
            Sending::Bind(quest) | Sending::Unbind(quest) => {
                Line::Bind(id(quest), values.collect())
            }
            Sending::Happen(kind, subject, topic) => Line::Happen {
                kind,
                subject: subject.to_owned(),
                topic: topic.map(str::to_owned),
                count,
            },
            Sending::Custom(quest, step) => Line::Custom {
                quest: id(quest),
                step: self.step(quest, step).id().to_owned(),
            },
            Sending::Flag(flag) => Line::Flag(
                self.name(flag).to_owned(),
                values.next().map_or(false.into(), |it| it.1),
            ),
            Sending::Abandon(quest) => Line::Abandon(id(quest)),
            Sending::Vars | Sending::Supply(_) => Line::Vars(values.collect()),
            Sending::Time | Sending::Look => Line::Wait(0),
        }
    }

    /// The engine's cell for a scalar or a field of the calendar.
    pub fn cell(&self, t: &Table<'_>, var: Var) -> Option<u32> {
        match self.meaning(var) {
            Meaning::Path(Path::Flag(name)) => t.find_symbol(SymbolKind::Flag, name),
            Meaning::Path(Path::Var(name)) => t.find_symbol(SymbolKind::Var, name),
            Meaning::Path(Path::Param(quest, at)) => {
                Some(t.param_cell(t.quests.params.start(quest) + at))
            }
            Meaning::Binding(quest, at) => Some(t.binding_cell(t.quests.params.start(quest) + at)),
            _ => None,
        }
    }

    /// The engine's row for a timer.
    pub fn timer_row(&self, t: &Table<'_>, var: Var) -> Option<u32> {
        match self.meaning(var) {
            Meaning::Deadline(quest, step) => t.steps.deadline.link(self.step_row(quest, step)),
            Meaning::Expiry(quest) => t.quests.expire.link(quest),
            Meaning::Cooldown(quest) => t.quests.cooldown.link(quest),
            Meaning::Lapse(quest) => t.quests.lapse.link(quest),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn step_row(&self, quest: u32, step: u32) -> u32 {
        self.layout.steps.as_slice()[quest as usize] + step
    }

    /// `None` for an allowance, of which the engine knows nothing, and for a scalar whose value is
    /// not one of the model's.
    pub fn read(&self, t: &Table<'_>, engine: &Engine, var: Var) -> Option<i64> {
        let state = &engine.state;
        let timer = |var| {
            let row = self.timer_row(t, var)?;
            let is_due = |due| {
                if due <= state.now.on(t, row) {
                    DUE
                } else {
                    RUNNING
                }
            };
            Some(engine.due(t, row).map_or(IDLE, is_due))
        };
        Some(match self.meanings.as_slice()[var as usize] {
            Meaning::Path(Path::Step(quest, step)) => state.step(self.step_row(quest, step)) as i64,
            Meaning::Path(Path::Count(quest, step)) => {
                state.counts.as_slice()[self.step_row(quest, step) as usize].into()
            }
            Meaning::Path(Path::Status(quest)) => match state.status(t, quest) as i64 {
                CLOSED => {
                    // A patch may have removed the outcome that a save ended in.
                    let mut outcomes = t.quests.outcomes.range(quest);
                    CLOSED + outcomes.position(|row| state.reached(t, row))? as i64
                }
                status => status,
            },
            Meaning::Path(Path::Runs(quest)) => state.records[quest as usize].runs.into(),
            Meaning::Path(Path::OutcomeRuns(quest, at) | Path::Reached(quest, at)) => {
                state.outcome_runs[(t.quests.outcomes.start(quest) + at) as usize].into()
            }
            Meaning::Path(Path::Streak(quest)) => engine.streak(t, quest).into(),
            Meaning::Path(Path::Time(field)) => {
                engine.calendar.fields(state.now.at)[field as usize]
            }
            Meaning::Path(Path::Flag(_) | Path::Var(_) | Path::Param(..))
            | Meaning::Binding(..) => {
                let value = state.value(t, self.cell(t, var)?);
                match self.scalars.0.get(&var) {
                    Some(values) => place_of(values, &value)?,
                    None => value.as_number()? as i64,
                }
            }
            Meaning::Holding(..) => state
                .unlisted_counters
                .get(&self.full_name(var))
                .copied()
                .unwrap_or(0),
            Meaning::SetsDone(quest, step) => state
                .granted
                .contains(t.sets_grant(t.steps.terms.link(self.step_row(quest, step))?))
                .into(),
            Meaning::Heard(..) | Meaning::CountBefore(..) => 0,
            Meaning::FailCount(quest, step) => {
                state.fail_count(t, self.step_row(quest, step)).into()
            }
            Meaning::Granted(quest, at) => state
                .granted
                .contains(t.quests.rewards.start(quest) + at)
                .into(),
            Meaning::Deadline(..) | Meaning::Expiry(_) | Meaning::Cooldown(_) => timer(var)?,
            Meaning::Lapse(quest) => match timer(self.find(Meaning::Cooldown(quest))?)? {
                DUE => timer(var)?,
                _ => IDLE,
            },
            Meaning::Spent => return None,
        })
    }
}

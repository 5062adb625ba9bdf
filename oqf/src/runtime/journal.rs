//! What a journal screen shows.

use alloc::vec::Vec;

use super::Runtime;
use crate::engine::Bits;
use crate::{Id, OutcomeId, QuestId, StepId, StepState, Text, Value, VarId};

/// How far along an objective is. The count may pass the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// How many the player has.
    pub count: u32,
    /// How many the step needs.
    pub target: u32,
}

/// One move of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The step.
    pub step: StepId,
    /// Where it stood.
    pub from: StepState,
    /// Where it went.
    pub to: StepState,
    /// Whether the game forced it.
    pub forced: bool,
    /// The calendar's clock at the time.
    pub at: i64,
}

/// A quest, a step, an outcome or a conversation.
pub trait Titled: Id {
    #[doc(hidden)]
    fn title(self, runtime: &Runtime) -> Text;
}

impl Titled for QuestId {
    fn title(self, runtime: &Runtime) -> Text {
        runtime.quest_text(runtime.pack.quest(self).title, Some(self))
    }
}

impl Titled for StepId {
    fn title(self, runtime: &Runtime) -> Text {
        runtime.step_text(runtime.pack.step(self).title, self)
    }
}

impl Titled for OutcomeId {
    fn title(self, runtime: &Runtime) -> Text {
        let info = runtime.pack.outcome(self);
        let title = info.as_ref().and_then(|info| info.title);
        runtime.quest_text(title.unwrap_or(self.as_str()), info.map(|info| info.quest))
    }
}

impl Runtime {
    /// The quests on offer, in pack order.
    pub fn offered_quests(&self) -> impl Iterator<Item = QuestId> {
        self.quests_in(&self.engine.offered)
    }

    /// The quests in play, in pack order.
    pub fn open_quests(&self) -> impl Iterator<Item = QuestId> {
        self.quests_in(&self.engine.open)
    }

    /// Whether [`Runtime::accept`] would open the quest: it is on offer, or it is unseen and waits
    /// for nothing. That is when its giver has something to say.
    #[track_caller]
    pub fn can_accept(&self, quest: QuestId) -> bool {
        let row = self.pack.known_row(quest);
        row.is_some_and(|row| self.engine.can_accept(&self.pack.table, row))
    }

    fn quests_in(&self, set: &Bits) -> impl Iterator<Item = QuestId> {
        let end = self.pack.table.quests.len();
        core::iter::successors(set.next(0, end), move |row| set.next(row + 1, end))
            .map(|row| self.pack.id(row))
    }

    /// The quest's available and active steps, in order.
    #[track_caller]
    pub fn live_steps(&self, quest: QuestId) -> impl Iterator<Item = StepId> {
        let steps = self.pack.quest(quest).steps;
        steps.filter(|&step| matches!(self.state(step), StepState::Available | StepState::Active))
    }

    /// The moves of the quest's current run, oldest first. Where steps repeat at length, it keeps
    /// the first move and the latest ones.
    #[track_caller]
    pub fn route(&self, quest: QuestId) -> impl DoubleEndedIterator<Item = Move> {
        let log = self.engine.log.as_ref().zip(self.pack.known_row(quest));
        let entries = log.into_iter().flat_map(|(log, row)| log.moves(row));
        entries.map(|entry| Move {
            step: self.pack.id(entry.step),
            from: entry.from,
            to: entry.to,
            forced: entry.forced,
            at: entry.at,
        })
    }

    /// The title of a quest, a step or an outcome. An outcome without one gives its name.
    pub fn title(&self, id: impl Titled) -> Text {
        id.title(self)
    }

    /// A quest's summary.
    #[track_caller]
    pub fn summary(&self, quest: QuestId) -> Option<Text> {
        Some(self.quest_text(self.pack.quest(quest).summary?, Some(quest)))
    }

    /// A step's journal entry.
    #[track_caller]
    pub fn journal(&self, step: StepId) -> Option<Text> {
        Some(self.step_text(self.pack.step(step).journal?, step))
    }

    /// The count and target of a step's objective or, if it has none, of the first of
    /// [`Runtime::var_progress`].
    #[track_caller]
    pub fn progress(&self, step: StepId) -> Option<Progress> {
        let (t, state) = (&self.pack.table, &self.engine.state);
        match t.steps.objective.link(self.pack.known_row(step)?) {
            Some(row) => Some(Progress {
                count: self.count(step),
                target: state.target(t, row),
            }),
            None => self.var_progress(step).next().map(|(_, progress)| progress),
        }
    }

    /// Each game variable that must reach a whole number for the step to complete, as in
    /// `var.bag.pelt >= 5`. The count follows the variable up and down; once the step is done, it
    /// stays at the target.
    #[track_caller]
    pub fn var_progress(&self, step: StepId) -> impl Iterator<Item = (VarId, Progress)> {
        let (t, state) = (&self.pack.table, &self.engine.state);
        let done = self.state(step) == StepState::Done;
        let gauges = self
            .pack
            .known_row(step)
            .map_or(0..0, |row| t.steps.gauges.range(row));
        gauges.filter_map(move |row| {
            let number = |cell: u32| state.value(t, cell).as_number();
            let given = t
                .gauges
                .param
                .link(row)
                .map_or(Some(0.0), |param| number(t.param_cell(param)))?;
            let target = (given as u32).saturating_add(t.gauges.target.at(row));
            let var = t.gauges.var.at(row);
            let count = if done {
                target
            } else {
                number(var).unwrap_or(0.0) as u32
            };
            Some((self.pack.id(var), Progress { count, target }))
        })
    }

    /// What a parameter holds in the quest's current run. It is null before the offer.
    #[track_caller]
    pub fn param(&self, quest: QuestId, name: &str) -> Value<'_> {
        let t = &self.pack.table;
        let param = self
            .pack
            .known_row(quest)
            .and_then(|row| t.find_param(row, name));
        param.map_or(Value::Null, |param| {
            self.engine.state.value(t, t.param_cell(param))
        })
    }

    fn quest_text(&self, stored: &'static str, quest: Option<QuestId>) -> Text {
        let quest = quest.and_then(|quest| self.pack.known_row(quest));
        Text::new(self.pack, stored, self.arguments(quest))
    }

    fn step_text(&self, stored: &'static str, step: StepId) -> Text {
        let quest = self
            .pack
            .known_row(step)
            .map(|row| self.pack.table.steps.quest.at(row));
        let mut arguments = self.arguments(quest);
        let progress = self.progress(step);
        arguments.retain(|&(name, _)| name != "count" && (name != "target" || progress.is_none()));
        arguments.push(("count", progress.map_or(0, |it| it.count).into()));
        arguments.extend(progress.map(|it| ("target", it.target.into())));
        Text::new(self.pack, stored, arguments)
    }

    /// Between runs, such as just after a repeat quest's outcome, these are the bound values.
    pub(crate) fn arguments(&self, quest: Option<u32>) -> Vec<(&'static str, Value<'static>)> {
        let (t, state) = (&self.pack.table, &self.engine.state);
        let params = quest.map_or(0..0, |quest| t.quests.params.range(quest));
        let argument = |param| {
            let cells = [t.param_cell(param), t.binding_cell(param)];
            let value = cells
                .map(|cell| state.value(t, cell))
                .into_iter()
                .find(|it| *it != Value::Null)?;
            Some((t.word(t.params.name.at(param)), value.into_owned()))
        };
        params.filter_map(argument).collect()
    }
}

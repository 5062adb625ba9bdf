//! What a journal screen shows.

use alloc::vec::Vec;

use super::Runtime;
use crate::engine::Bits;
use crate::table::{SymbolKind, traits};
use crate::{ActorId, Id, OutcomeId, QuestId, StepId, StepState, Text, Value, VarId, placeholders};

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
    /// The quests on offer, in pack order, but for those that are `hidden`.
    pub fn offered_quests(&self) -> impl Iterator<Item = QuestId> {
        self.listed_in(&self.engine.offered)
    }

    /// The quests in play, in pack order, but for those that are `hidden`.
    pub fn open_quests(&self) -> impl Iterator<Item = QuestId> {
        self.listed_in(&self.engine.open)
    }

    /// The quests of this `giver` that [`Runtime::can_accept`], in pack order, hidden ones too.
    #[track_caller]
    pub fn offers_from(&self, giver: ActorId) -> impl Iterator<Item = QuestId> {
        let t = &self.pack.table;
        let offers = self
            .pack
            .known_row(giver)
            .map_or(0..0, |row| t.symbols.offers.range(row));
        let quests = offers.map(|row| t.offers.quest.at(row));
        quests
            .filter(|&row| self.engine.can_accept(t, row))
            .map(|row| self.pack.id(row))
    }

    /// Whether [`Runtime::accept`] would open the quest: it is on offer, or it is unseen and waits
    /// for nothing. That is when its giver has something to say.
    #[track_caller]
    pub fn can_accept(&self, quest: QuestId) -> bool {
        let row = self.pack.known_row(quest);
        row.is_some_and(|row| self.engine.can_accept(&self.pack.table, row))
    }

    fn listed_in(&self, set: &Bits) -> impl Iterator<Item = QuestId> {
        let rows = self.rows_in(set);
        rows.filter(|&row| !self.pack.table.quests.traits.has(row, traits::HIDDEN))
            .map(|row| self.pack.id(row))
    }

    pub(crate) fn rows_in(&self, set: &Bits) -> impl Iterator<Item = u32> {
        let end = self.pack.table.quests.len();
        core::iter::successors(set.next(0, end), move |row| set.next(row + 1, end))
    }

    /// The quest's available and active steps, in order, but for those that are `hidden`.
    #[track_caller]
    pub fn live_steps(&self, quest: QuestId) -> impl Iterator<Item = StepId> {
        let rows = self
            .pack
            .known_row(quest)
            .into_iter()
            .flat_map(|row| self.live_rows(row));
        rows.filter(|&row| !self.is_concealed(row))
            .map(|row| self.pack.id(row))
    }

    pub(crate) fn live_rows(&self, quest: u32) -> impl Iterator<Item = u32> {
        let steps = self.pack.table.quests.steps.range(quest);
        steps.filter(|&row| {
            matches!(
                self.engine.state.step(row),
                StepState::Available | StepState::Active
            )
        })
    }

    /// Whether the journal leaves the step out: it is `hidden`, and has not finished.
    #[track_caller]
    pub fn is_hidden(&self, step: StepId) -> bool {
        self.pack
            .known_row(step)
            .is_some_and(|row| self.is_concealed(row))
    }

    fn is_concealed(&self, step: u32) -> bool {
        let (t, state) = (&self.pack.table, &self.engine.state);
        let has_ended_it =
            |outcome| state.step(step) == StepState::Failed && state.reached(t, outcome);
        t.steps.traits.has(step, traits::HIDDEN)
            && state.step(step) != StepState::Done
            && !t.steps.outcome.link(step).is_some_and(has_ended_it)
    }

    /// The moves of the quest's current run, oldest first. Where steps repeat at length, it keeps
    /// the first move and the latest ones. Those of a step that [`Runtime::is_hidden`] are left out.
    #[track_caller]
    pub fn route(&self, quest: QuestId) -> impl DoubleEndedIterator<Item = Move> {
        let log = self.engine.log.as_ref().zip(self.pack.known_row(quest));
        let entries = log.into_iter().flat_map(|(log, row)| log.moves(row));
        entries
            .filter(|entry| !self.is_concealed(entry.step))
            .map(|entry| Move {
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

    /// The count and target of a step's objective. If it has none, those of the `N of` that it
    /// completes on, or else of the first of [`Runtime::var_progress`].
    #[track_caller]
    pub fn progress(&self, step: StepId) -> Option<Progress> {
        let (t, state) = (&self.pack.table, &self.engine.state);
        match t.steps.objective.link(self.pack.known_row(step)?) {
            Some(row) => Some(Progress {
                count: self.count(step),
                target: state.target(t, row),
            }),
            None => self
                .share(step)
                .or_else(|| Some(self.var_progress(step).next()?.1)),
        }
    }

    /// How many parts of the step's `N of` hold. Once it is done, that stays at N.
    fn share(&self, step: StepId) -> Option<Progress> {
        let (t, state) = (&self.pack.table, &self.engine.state);
        let terms = t.steps.terms.link(self.pack.known_row(step)?)?;
        let parts = Some(t.terms.parts.range(terms)).filter(|parts| !parts.is_empty())?;
        let target = t.terms.needed.at(terms);
        let count = match self.state(step) {
            StepState::Done => target,
            _ => parts
                .filter(|&row| state.holds(t, t.parts.condition.at(row), 0))
                .count() as u32,
        };
        Some(Progress { count, target })
    }

    /// Each game variable that must reach a whole number for the step to complete, as in
    /// `var.bag.pelt >= 5` or `takes: item pelt 5`. The count follows the variable up and down; once the step is done, it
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
        self.text(stored, self.arguments(quest))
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
        self.text(stored, arguments)
    }

    /// Adds the variables that the text shows. One that the game has not supplied stays unfilled.
    pub(crate) fn text(
        &self,
        stored: &'static str,
        mut arguments: Vec<(&'static str, Value<'static>)>,
    ) -> Text {
        let t = &self.pack.table;
        // A translation has the placeholders of its source, which is the first locale.
        let key = stored.strip_prefix('@').filter(|_| t.locales.len() > 0);
        for name in placeholders(key.and_then(|key| t.find_phrase(0, key)).unwrap_or(stored)) {
            let var = name
                .strip_prefix("var.")
                .and_then(|var| t.find_symbol(SymbolKind::Var, var));
            let value = var.map_or(Value::Null, |var| self.engine.state.value(t, var));
            if value != Value::Null && arguments.iter().all(|(known, _)| *known != name) {
                arguments.push((name, value.into_owned()));
            }
        }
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

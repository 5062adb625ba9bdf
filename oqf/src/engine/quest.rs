//! A quest's life: offered, accepted, ended.

use super::{Cell, Engine, Notice, REACHED, Step};
use crate::table::{SymbolKind, Table, link, traits};
use crate::{ParamType, Period, QuestStatus, StepState, Value};

impl Engine {
    pub(crate) fn set_status(&mut self, t: &Table<'_>, quest: u32, status: QuestStatus) {
        match self.state.status(t, quest) {
            QuestStatus::Offered => self.offered.remove(quest),
            QuestStatus::Open => self.open.remove(quest),
            _ => {}
        }
        match status {
            QuestStatus::Offered => self.offered.insert(quest),
            QuestStatus::Open => self.open.insert(quest),
            _ => {}
        }
        self.set_mark(t, t.status_mark(quest), 1 << status as u8);
        let row = t.quests.row(quest);
        if let Some(timer) = row.link(&t.quests.expire) {
            self.schedule(t, timer);
        }
        let may_withdraw =
            status == QuestStatus::Offered && row.has(&t.quests.traits, traits::WITHDRAW);
        if may_withdraw || status == QuestStatus::Unseen {
            self.wake_offer(t, quest);
        }
    }

    /// Offers an unseen quest, if its cooldown has passed and its parameters are bound.
    pub(super) fn offer(&mut self, t: &Table<'_>, quest: u32) -> bool {
        let row = t.quests.row(quest);
        if self.state.status(t, quest) != QuestStatus::Unseen
            || row
                .link(&t.quests.cooldown)
                .is_some_and(|timer| !self.has_cooled_down(t, quest, timer))
            || !(row.range(&t.quests.params).is_empty() || self.copy_bindings(t, quest))
        {
            return false;
        }
        if self.state.records[quest as usize].declined {
            self.state.records[quest as usize].declined = false;
        }
        self.set_status(t, quest, QuestStatus::Offered);
        self.notices.push(Notice::Offered { quest });
        true
    }

    /// Gives the parameters their values, if all are bound.
    #[cold]
    fn copy_bindings(&mut self, t: &Table<'_>, quest: u32) -> bool {
        if !self.is_bound(t, quest) {
            return false;
        }
        for param in t.quests.params.range(quest) {
            let value = self.state.value(t, t.binding_cell(param)).into_owned();
            self.set_value(t, t.param_cell(param), &value);
        }
        true
    }

    fn is_bound(&self, t: &Table<'_>, quest: u32) -> bool {
        let mut params = t.quests.params.range(quest);
        params.all(|param| self.state.cells[t.binding_cell(param) as usize] != Cell::NULL)
    }

    fn is_unlocked(&self, t: &Table<'_>, quest: u32) -> bool {
        let unlock = t.quests.unlock.link(quest);
        unlock.is_none_or(|unlock| self.state.holds(t, unlock, t.quests.steps.start(quest)))
    }

    pub(crate) fn can_accept(&self, t: &Table<'_>, quest: u32) -> bool {
        match self.state.status(t, quest) {
            QuestStatus::Unseen => {
                self.is_unlocked(t, quest)
                    && self.is_bound(t, quest)
                    && self.cooldown_left(t, quest).is_none()
            }
            status => status == QuestStatus::Offered,
        }
    }

    pub(super) fn accept(&mut self, t: &Table<'_>, quest: u32) -> bool {
        let steps = t.quests.steps.range(quest);
        if self.state.status(t, quest) == QuestStatus::Unseen && self.is_unlocked(t, quest) {
            self.offer(t, quest);
        }
        if self.state.status(t, quest) != QuestStatus::Offered {
            return false;
        }
        self.state.records[quest as usize].started = self.state.now;
        self.set_status(t, quest, QuestStatus::Open);
        for step in steps {
            if !t.steps.traits.has(step, traits::FOLLOWS) {
                self.wake_step(step);
            }
        }
        true
    }

    pub(super) fn decline(&mut self, t: &Table<'_>, quest: u32) -> bool {
        let offered = self.state.status(t, quest) == QuestStatus::Offered;
        if offered {
            self.state.records[quest as usize].declined = true;
            self.take_back(t, quest);
        }
        offered
    }

    /// Makes the quest unseen, with no parameters.
    pub(crate) fn take_back(&mut self, t: &Table<'_>, quest: u32) {
        for param in t.quests.params.range(quest) {
            self.set_cell(t, t.param_cell(param), Cell::NULL);
        }
        self.set_status(t, quest, QuestStatus::Unseen);
    }

    /// Binds all the quest's parameters or, if one is missing or does not fit, none.
    pub(crate) fn bind(&mut self, t: &Table<'_>, quest: u32, values: &[(&str, Value<'_>)]) -> bool {
        let value_of = |param| {
            let name = t.word(t.params.name.at(param));
            let given = values.iter().rfind(|(given, _)| *given == name);
            given
                .map(|(_, value)| value)
                .filter(|value| param_accepts(t, param, value))
        };
        let bound = t
            .quests
            .params
            .range(quest)
            .all(|param| value_of(param).is_some());
        let mut completed = false;
        for param in t.quests.params.range(quest) {
            let value = value_of(param).filter(|_| bound).unwrap_or(&Value::Null);
            self.set_value(t, t.binding_cell(param), value);
            // Only a patch leaves an open quest without one of its parameters.
            if self.open.contains(quest)
                && self.state.cells[t.param_cell(param) as usize] == Cell::NULL
            {
                self.set_value(t, t.param_cell(param), value);
                completed = true;
            }
        }
        if completed {
            for index in t.quests.steps.range(quest) {
                // Its objectives now listen for another subject.
                let (step, state) = (Step::at(t, index), self.state.step(index));
                self.listen(t, &step, state, StepState::Locked);
                self.listen(t, &step, StepState::Locked, state);
                self.wake_step(index);
            }
        }
        self.wake_offer(t, quest);
        bound
    }

    /// `by` is the step that finished; an expiry has none.
    pub(super) fn end_quest(&mut self, t: &Table<'_>, quest: u32, outcome: u32, by: Option<u32>) {
        for step in t.quests.steps.range(quest) {
            if (self.state.step(step) as u8) < StepState::Done as u8 {
                self.move_rarely(t, step, StepState::Skipped, false);
            }
        }
        self.set_mark(t, t.outcome_mark(outcome), REACHED);
        for reward in t.quests.rewards.range(quest) {
            if t.rewards.outcome.link(reward) == Some(outcome) {
                self.grant(t, reward, by);
            }
        }
        self.record(t, quest, outcome, by.is_none());
        self.notices.push(Notice::Outcome { outcome });
        if t.quests.traits.has(quest, traits::REPEAT) {
            self.start_afresh(t, quest);
        } else {
            self.set_status(t, quest, QuestStatus::Closed);
        }
    }

    fn record(&mut self, t: &Table<'_>, quest: u32, outcome: u32, expired: bool) {
        let now = self.state.now;
        let record = &mut self.state.records[quest as usize];
        let cooldown = t.quests.cooldown.link(quest).map(|timer| t.period(timer));
        if let Some(unit @ (Period::Day | Period::Week | Period::Month)) = cooldown {
            let gap =
                self.calendar.index(unit, now.at) - self.calendar.index(unit, record.ended.at);
            record.streak = match gap {
                _ if expired => 0,
                _ if record.runs == 0 => 1,
                0 => record.streak,
                1 => record.streak.saturating_add(1),
                _ => 1,
            };
        }
        record.runs = record.runs.saturating_add(1);
        record.last_outcome = link(Some(outcome));
        record.ended = now;
        let runs = &mut self.state.outcome_runs[outcome as usize];
        *runs = runs.saturating_add(1);
        self.publish_record(t, quest);
    }

    /// Copies a quest's record to the cells that conditions read.
    #[inline]
    pub(super) fn publish_record(&mut self, t: &Table<'_>, quest: u32) {
        if t.quests.traits.has(quest, traits::TALLIED) {
            self.publish_tallies(t, quest);
        }
    }

    #[cold]
    fn publish_tallies(&mut self, t: &Table<'_>, quest: u32) {
        if let Some(cell) = t.quests.runs_cell.link(quest) {
            self.set_cell(
                t,
                cell,
                Cell::of_number(self.state.records[quest as usize].runs.into()),
            );
        }
        for outcome in t.quests.outcomes.range(quest) {
            if let Some(cell) = t.outcomes.runs_cell.link(outcome) {
                let runs = self.state.outcome_runs[outcome as usize];
                self.set_cell(t, cell, Cell::of_number(runs.into()));
            }
        }
        self.publish_streak(t, quest);
    }

    pub fn start_afresh(&mut self, t: &Table<'_>, quest: u32) {
        for step in t.quests.steps.range(quest) {
            self.place_step(
                t,
                &Step::at(t, step),
                self.state.step(step),
                StepState::Locked,
            );
            self.clear_counters(t, step);
            self.renew_terms(t, step);
        }
        for reward in t.quests.rewards.range(quest) {
            self.state.granted.remove(reward);
        }
        if let Some(log) = &mut self.log {
            log.clear(quest);
        }
        self.take_back(t, quest);
    }
}

/// Whether a value has the parameter's type, and lies within its bounds.
pub fn param_accepts(t: &Table<'_>, param: u32, value: &Value<'_>) -> bool {
    let bound = |row: Option<u32>| row.map(|row| t.constant(row).number());
    match (ParamType::ALL[t.params.kind.at(param) as usize], value) {
        (ParamType::Number, &Value::Number(number)) => {
            number.is_finite()
                && bound(t.params.min.link(param)).is_none_or(|min| number >= min)
                && bound(t.params.max.link(param)).is_none_or(|max| number <= max)
        }
        (ParamType::Number, _) => false,
        (sort, value) => value.as_str().is_some_and(|text| {
            let kind = t.params.kind_of.link(param);
            !text.is_empty() && kind.is_none_or(|kind| is_member(t, sort, text, kind))
        }),
    }
}

fn is_member(t: &Table<'_>, sort: ParamType, name: &str, kind: u32) -> bool {
    let among = match sort {
        ParamType::Item => SymbolKind::Item,
        ParamType::Location => SymbolKind::Location,
        _ => SymbolKind::Actor,
    };
    t.find_symbol(among, name)
        .is_some_and(|symbol| t.kinds_of(symbol).any(|own| own == kind))
}

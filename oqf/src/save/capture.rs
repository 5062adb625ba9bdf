//! From rows to string ids.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::Parked;
use super::document::*;
use super::parked::ParkedRun;
use crate::engine::{Cell, Engine, Stamp};
use crate::runtime::Unmentioned;
use crate::table::{Column, SymbolKind, Table, uses};
use crate::{QuestStatus, Value};

struct Capture<'a> {
    t: &'a Table<'a>,
    engine: &'a Engine,
    parked: &'a Parked,
}

impl Save {
    /// All but the unread events and the conversations.
    pub(super) fn capture(
        t: &Table<'_>,
        engine: &Engine,
        parked: &Parked,
        unmentioned: &Unmentioned,
    ) -> Self {
        let capture = Capture { t, engine, parked };
        let (now, played) = capture.times(Some(engine.state.now));
        let quests = (0..t.quests.len()).filter(|&quest| capture.is_touched(quest));
        let records = quests.clone().filter_map(|quest| capture.record(quest));
        let quests = quests.map(|quest| capture.quest(quest));
        Save {
            version: VERSION,
            quests: quests.chain(parked.quests.iter().cloned()).collect(),
            records: records.chain(parked.records.iter().cloned()).collect(),
            flags: capture.cells(SymbolKind::Flag, Cell::FALSE, &unmentioned.flags),
            vars: capture.vars(&unmentioned.vars),
            clock: ClockDoc {
                now,
                played,
                spare_nanos: 0,
            },
            before_first_input: !engine.indexed,
            events: Vec::new(),
            dialogue: Default::default(),
        }
    }
}

impl Capture<'_> {
    fn name(&self, names: &Column<'_>, row: u32) -> String {
        self.t.word(names.at(row)).into()
    }

    fn value(&self, cell: u32) -> Value<'static> {
        self.engine.state.value(self.t, cell).into_owned()
    }

    /// A time that was taken before the game supplied its clock is no time.
    fn times(&self, stamp: Option<Stamp>) -> (Option<i64>, Option<i64>) {
        let known = |clock: u32, time: i64| {
            (time != 0 || self.engine.unset_clocks & clock == 0).then_some(time)
        };
        (
            stamp.and_then(|stamp| known(uses::CALENDAR, stamp.at)),
            stamp.and_then(|stamp| known(uses::PLAY_CLOCK, stamp.played)),
        )
    }

    fn cells(&self, kind: SymbolKind, unset: Cell, unmentioned: &Values) -> Values {
        let set = self
            .t
            .symbols_of(kind)
            .filter(|&row| self.engine.state.cells[row as usize] != unset);
        let read = set.map(|row| (self.name(&self.t.symbols.name, row), self.value(row)));
        read.chain(unmentioned.clone()).collect()
    }

    fn vars(&self, unmentioned: &Values) -> Values {
        let mut vars = self.cells(SymbolKind::Var, Cell::NULL, unmentioned);
        for counter in 0..self.t.counters.len() {
            let name = self.t.word(self.t.counters.name.at(counter));
            let value = vars.remove(name).unwrap_or_default();
            vars.insert([COUNTER, name].concat(), value);
        }
        let unlisted = self.engine.state.unlisted_counters.iter();
        vars.extend(unlisted.map(|(name, &held)| ([COUNTER, name].concat(), held.into())));
        vars
    }

    /// The steps whose `sets` the run has done, even if it has been abandoned since.
    fn sets_done(&self, quest: u32) -> impl Iterator<Item = u32> {
        let (t, granted) = (self.t, &self.engine.state.granted);
        let steps = if t.terms.len() > 0 {
            t.quests.steps.range(quest)
        } else {
            0..0
        };
        steps.filter(|&step| {
            t.steps
                .terms
                .link(step)
                .is_some_and(|terms| granted.contains(t.sets_grant(terms)))
        })
    }

    fn params(&self, quest: u32, cell: impl Fn(u32) -> u32) -> Values {
        let params = self.t.quests.params.range(quest);
        let values = params.map(|param| {
            (
                self.name(&self.t.params.name, param),
                self.value(cell(param)),
            )
        });
        values.filter(|(_, value)| *value != Value::Null).collect()
    }

    fn is_touched(&self, quest: u32) -> bool {
        let (t, state) = (self.t, &self.engine.state);
        let record = &state.records[quest as usize];
        state.status(t, quest) != QuestStatus::Unseen
            || record.runs > 0
            || record.declined
            || self
                .engine
                .log
                .iter()
                .any(|log| log.moves(quest).next().is_some())
            || t.quests
                .rewards
                .range(quest)
                .any(|reward| state.granted.contains(reward))
            || self.sets_done(quest).next().is_some()
            || !self.params(quest, |param| t.binding_cell(param)).is_empty()
            || self
                .parked
                .parts
                .get(&quest)
                .is_some_and(|it| it.run.is_some() || !it.ext.is_empty())
    }

    fn quest(&self, quest: u32) -> QuestDoc {
        let (t, state) = (self.t, &self.engine.state);
        let (status, record) = (state.status(t, quest), &state.records[quest as usize]);
        let closed = status == QuestStatus::Closed;
        let begun = closed || status == QuestStatus::Open;
        let (started_at, started_played) = self.times(begun.then_some(record.started));
        let rewards = t
            .quests
            .rewards
            .range(quest)
            .filter(|&reward| state.granted.contains(reward));
        let steps = t.quests.steps.range(quest);
        let log = self.engine.log.iter().flat_map(|log| log.moves(quest));
        let log = log.map(|entry| MoveDoc {
            step: self.name(&t.steps.name, entry.step),
            from: entry.from,
            to: entry.to,
            at: entry.at,
            forced: entry.forced,
        });
        let parked = self.parked.parts.get(&quest);
        let mut doc = QuestDoc {
            quest: self.name(&t.quests.name, quest),
            quest_version: t.quest_version(quest),
            state_version: STATE_VERSION,
            status,
            instance: Some(state.instance(t, quest)),
            started_at,
            outcome_at: self.times(closed.then_some(record.ended)).0,
            params: self.params(quest, |param| t.param_cell(param)),
            steps: steps
                .map(|step| (self.name(&t.steps.name, step), self.step(step)))
                .collect(),
            flags: Values::new(),
            outcome: self.last_outcome(quest).filter(|_| closed),
            rewards: rewards
                .map(|reward| self.name(&t.rewards.name, reward))
                .collect(),
            log: log.collect(),
            ext: parked.map(|it| it.ext.clone()).unwrap_or_default(),
            started_played,
            declined: record.declined,
            bound: self.params(quest, |param| t.binding_cell(param)),
            orphans: BTreeMap::new(),
        };
        let run = parked.and_then(|it| it.run.as_ref());
        let mut sets_done = Vec::from_iter(
            self.sets_done(quest)
                .map(|step| self.name(&t.steps.name, step)),
        );
        if let Some(run) = run.filter(|run| Some(run.instance) == doc.instance) {
            doc.unpark(run);
            sets_done.extend(run.sets_done.iter().cloned());
        }
        if !sets_done.is_empty() {
            let steps = sets_done.into_iter().map(|step| (step, true.into()));
            doc.ext
                .insert(SETS_DONE.into(), ExtDoc::Map(steps.collect()));
        }
        doc
    }

    fn step(&self, step: u32) -> StepDoc {
        let (t, state) = (self.t, &self.engine.state);
        let is_dated = |timer: &u32| self.engine.undated.binary_search(timer).is_err();
        let timer = t.steps.deadline.link(step).filter(is_dated);
        let entered = timer.and_then(|timer| self.engine.anchor(t, timer));
        let (entered_at, entered_played) = self.times(entered);
        StepDoc {
            state: state.step(step),
            count: state.counts[step as usize],
            fail_count: state.fail_count(t, step),
            entered_at,
            entered_played,
        }
    }

    fn last_outcome(&self, quest: u32) -> Option<String> {
        let record = &self.engine.state.records[quest as usize];
        match record.last_outcome.checked_sub(1) {
            Some(outcome) => Some(self.name(&self.t.outcomes.name, outcome)),
            None => self.parked.parts.get(&quest)?.record.last_outcome.clone(),
        }
    }

    fn record(&self, quest: u32) -> Option<RecordDoc> {
        let (t, state) = (self.t, &self.engine.state);
        let record = Some(&state.records[quest as usize]).filter(|record| record.runs > 0)?;
        let counts = t
            .quests
            .outcomes
            .range(quest)
            .map(|row| (row, state.outcome_runs[row as usize]));
        let reached = counts
            .filter(|&(_, runs)| runs > 0)
            .map(|(row, runs)| (self.name(&t.outcomes.name, row), runs));
        let removed = self
            .parked
            .parts
            .get(&quest)
            .map(|it| it.record.outcomes.clone())
            .unwrap_or_default();
        let (last_outcome_at, last_outcome_played) = self.times(Some(record.ended));
        Some(RecordDoc {
            quest: self.name(&t.quests.name, quest),
            runs: record.runs,
            outcomes: reached.chain(removed).collect(),
            last_outcome: self.last_outcome(quest),
            last_outcome_at,
            streak: record.streak,
            last_outcome_played,
        })
    }
}

impl QuestDoc {
    fn unpark(&mut self, run: &ParkedRun) {
        if !run.steps.is_empty() {
            let states = run
                .steps
                .iter()
                .map(|(id, step)| (id.clone(), step.state.as_str().into()));
            self.ext
                .insert(ORPHANED.into(), ExtDoc::Map(states.collect()));
        }
        self.orphans = run.steps.clone();
        self.rewards.extend(run.rewards.iter().cloned());
        if self.status != QuestStatus::Unseen {
            for (name, value) in &run.params {
                self.params
                    .entry(name.clone())
                    .or_insert_with(|| value.clone());
            }
        }
        let mut kept = core::mem::take(&mut self.log).into_iter();
        for (place, entry) in &run.log {
            self.log
                .extend(kept.by_ref().take(place.saturating_sub(self.log.len())));
            self.log.push(entry.clone());
        }
        self.log.extend(kept);
    }
}

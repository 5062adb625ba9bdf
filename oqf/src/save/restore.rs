//! From string ids to the rows of a table that may have changed.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::document::{QuestDoc, RecordDoc};
use super::names::Among;
use super::{Change, Names, Parked, Save};
use crate::engine::{Engine, REACHED, Stamp};
use crate::runtime::Unmentioned;
use crate::table::{SymbolKind, link, uses};
use crate::{StepState, Value};

pub(super) struct Restored<'n> {
    pub names: &'n Names<'n>,
    pub engine: Engine,
    pub parked: Parked,
    pub unmentioned: Unmentioned,
    pub changes: Vec<Change>,
    /// By timer: the state of its step, if the save says since when.
    pub dated: Vec<Option<StepState>>,
}

impl Save {
    /// Fills a new game. Its clocks stand in for those that the save lacks.
    pub(super) fn restore<'n>(&self, names: &'n Names<'n>, engine: Engine) -> Restored<'n> {
        let mut restored = Restored {
            names,
            engine,
            parked: Parked::default(),
            unmentioned: Unmentioned::default(),
            changes: Vec::new(),
            dated: alloc::vec![None; names.table.timers.len() as usize],
        };
        restored.clocks(self);
        restored.flags(self);
        restored.quests(self);
        restored.vars(self);
        let (t, engine) = (names.table, &mut restored.engine);
        // Without a clock that the pack needs, settling waits for the input that supplies it.
        if !self.before_first_input && engine.missing_clocks == 0 {
            let settled = engine.input(t, crate::engine::Input::Nothing);
            restored
                .changes
                .extend(settled.err().map(Change::Unsettled));
        }
        if self.clock.now.is_some() {
            restored.note_new_deadlines();
        }
        restored
    }
}

impl Restored<'_> {
    /// A time that the save lacks is now.
    pub(super) fn stamp(&self, at: Option<i64>, played: Option<i64>) -> Stamp {
        let now = self.engine.state.now;
        Stamp {
            at: at.unwrap_or(now.at),
            played: played.unwrap_or(now.played),
        }
    }

    pub(super) fn quest_id(&self, quest: u32) -> String {
        let t = self.names.table;
        t.word(t.quests.name.at(quest)).into()
    }

    fn clocks(&mut self, save: &Save) {
        let (at, played) = (save.clock.now, save.clock.played);
        self.engine.state.now = self.stamp(at, played);
        self.engine.unset_clocks &=
            !(at.map_or(0, |_| uses::CALENDAR) | played.map_or(0, |_| uses::PLAY_CLOCK));
        self.engine.missing_clocks &= self.engine.unset_clocks;
    }

    fn note_new_deadlines(&mut self) {
        let (t, engine) = (self.names.table, &mut self.engine);
        for (timer, &dated) in (0..).zip(&self.dated) {
            if let Some(step) = t.timers.step.link(timer)
                && !t.timers.on_play_clock.has(timer, 1)
                && engine.anchor(t, timer).is_some()
                && dated != Some(engine.state.step(step))
            {
                engine.undated.push(timer);
            }
        }
    }

    fn flags(&mut self, save: &Save) {
        let t = self.names.table;
        let flags = || {
            save.quests
                .iter()
                .flat_map(|doc| &doc.flags)
                .chain(&save.flags)
        };
        // Former ids first, so that a value under the present one wins.
        for (name, value) in
            flags().filter(|(name, _)| t.find_symbol(SymbolKind::Flag, name).is_none())
        {
            let Some(flag) = self.names.find(Among::Flags, name) else {
                self.unmentioned.set_flag(name, value.borrowed());
                continue;
            };
            self.set_flag(flag, value);
            self.changes.push(Change::FlagRenamed {
                from: name.clone(),
                to: t.word(t.symbols.name.at(flag)).into(),
            });
        }
        for (name, value) in flags() {
            if let Some(flag) = t.find_symbol(SymbolKind::Flag, name) {
                self.set_flag(flag, value);
            }
        }
    }

    fn set_flag(&mut self, flag: u32, value: &Value<'_>) {
        let value = if *value == Value::Null {
            &Value::Bool(false)
        } else {
            value
        };
        self.engine.set_value(self.names.table, flag, value);
    }

    fn quests(&mut self, save: &Save) {
        let ids = save.records.iter().map(|record| &*record.quest);
        let places: BTreeMap<&str, u32> = ids.zip(0..).collect();
        let mut records = Vec::from_iter(save.records.iter().map(Some));
        let mut take = |id: &str| records[*places.get(id)? as usize].take();
        let mut saved = Vec::new();
        for doc in &save.quests {
            saved.push((&*doc.quest, Some(doc), take(&doc.quest)));
        }
        for &id in places.keys() {
            saved.extend(take(id).map(|record| (id, None, Some(record))));
        }
        let rows = self
            .names
            .claim(Among::Quests, saved.iter().map(|&(id, ..)| id));
        for (id, doc, record) in saved {
            let Some(&quest) = rows.get(id) else {
                self.changes.push(Change::QuestRemoved { quest: id.into() });
                // Its flags are in the one store now, where a later write must win.
                let doc = doc.map(|doc| QuestDoc {
                    flags: BTreeMap::new(),
                    ..doc.clone()
                });
                self.parked.quests.extend(doc);
                self.parked.records.extend(record.cloned());
                continue;
            };
            if self.quest_id(quest) != id {
                self.changes.push(Change::QuestRenamed {
                    from: id.into(),
                    to: self.quest_id(quest),
                });
            }
            self.record(quest, record.cloned().unwrap_or_default(), doc);
            if let Some(doc) = doc {
                self.run(quest, doc);
            }
        }
    }

    fn record(&mut self, quest: u32, mut saved: RecordDoc, doc: Option<&QuestDoc>) {
        // A closed quest has had its outcome, even if its record was not saved with it.
        if let Some((doc, outcome)) = doc.and_then(|doc| Some((doc, doc.outcome.as_ref()?))) {
            let count = saved.outcomes.entry(outcome.clone()).or_default();
            (*count, saved.runs) = ((*count).max(1), saved.runs.max(1));
            saved.last_outcome = Some(outcome.clone());
            saved.last_outcome_at = saved.last_outcome_at.or(doc.outcome_at);
        }
        let (t, names) = (self.names.table, self.names);
        let find = |name: &str| names.find(Among::Outcomes(quest), name);
        let ended = self.stamp(saved.last_outcome_at, saved.last_outcome_played);
        let state = &mut self.engine.state;
        let record = &mut state.records[quest as usize];
        (record.runs, record.streak, record.ended) = (saved.runs, saved.streak, ended);
        record.last_outcome = link(saved.last_outcome.as_deref().and_then(find));
        for (name, runs) in core::mem::take(&mut saved.outcomes) {
            match find(&name) {
                _ if runs == 0 => {}
                Some(row) => {
                    let total = &mut state.outcome_runs[row as usize];
                    *total = total.saturating_add(runs);
                    state.marks[t.outcome_mark(row) as usize] = REACHED;
                    let present = t.word(t.outcomes.name.at(row));
                    if present != name {
                        self.changes.push(Change::OutcomeRenamed {
                            quest: t.word(t.quests.name.at(quest)).into(),
                            from: name,
                            to: present.into(),
                        });
                    }
                }
                None => _ = saved.outcomes.insert(name, runs),
            }
        }
        for outcome in saved.outcomes.keys().cloned() {
            self.changes.push(Change::OutcomeRemoved {
                quest: self.quest_id(quest),
                outcome,
            });
        }
        if !saved.outcomes.is_empty() {
            self.parked.parts_mut(quest).record = saved;
        }
    }
}

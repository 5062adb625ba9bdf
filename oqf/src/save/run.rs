//! Restores the current run of one quest.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::Change;
use super::document::{ExtDoc, ORPHANED, QuestDoc, SETS_DONE, StepDoc};
use super::names::Among;
use super::parked::ParkedRun;
use super::restore::Restored;
use crate::engine::LogEntry;
use crate::table::traits;
use crate::{ParamType, QuestStatus, StepState, Value};

impl Restored<'_> {
    pub(super) fn run(&mut self, quest: u32, doc: &QuestDoc) {
        let t = self.names.table;
        let (from, to) = (doc.quest_version, t.quest_version(quest));
        if from != to {
            self.changes.push(Change::QuestUpdated {
                quest: self.quest_id(quest),
                from,
                to,
            });
        }
        let started = self.stamp(doc.started_at, doc.started_played);
        let record = &mut self.engine.state.records[quest as usize];
        (record.started, record.declined) = (started, doc.declined);
        self.engine.set_status(t, quest, doc.status);

        let mut parked = ParkedRun::default();
        self.steps(quest, doc, &mut parked);
        self.rewards(quest, doc, &mut parked);
        self.sets_done(quest, doc, &mut parked);
        self.params(quest, doc, &mut parked);
        if parked != ParkedRun::default() {
            parked.instance = self.engine.state.instance(t, quest);
            self.parked.parts_mut(quest).run = Some(parked);
        }
        let ext: BTreeMap<_, _> = doc
            .ext
            .clone()
            .into_iter()
            .filter(|(key, _)| key != ORPHANED && key != SETS_DONE)
            .collect();
        if !ext.is_empty() {
            self.parked.parts_mut(quest).ext = ext;
        }
        if doc.status == QuestStatus::Closed && t.quests.traits.has(quest, traits::REPEAT) {
            self.changes.push(Change::QuestReopened {
                quest: self.quest_id(quest),
            });
            self.engine.start_afresh(t, quest);
        }
    }

    fn steps(&mut self, quest: u32, doc: &QuestDoc, parked: &mut ParkedRun) {
        let t = self.names.table;
        let listed = doc
            .orphaned()
            .filter_map(|(id, state)| Some((id, StepDoc::of(state?))));
        let whole = doc
            .orphans
            .iter()
            .chain(&doc.steps)
            .map(|(id, step)| (id, *step));
        let saved: BTreeMap<&String, StepDoc> = listed.chain(whole).collect();
        // Steps in play come first: where two former ids lead to one step, theirs is the later.
        let ids = doc
            .steps
            .keys()
            .chain(saved.keys().copied())
            .map(String::as_str);
        let rows = self.names.claim(Among::Steps(quest), ids);
        let steps = t.quests.steps.range(quest);
        let mut unsaved = alloc::vec![true; steps.len()];
        for (&id, &step) in &saved {
            let Some(&row) = rows.get(id.as_str()) else {
                self.changes.push(Change::StepRemoved {
                    quest: self.quest_id(quest),
                    step: id.clone(),
                });
                parked.steps.insert(id.clone(), step);
                continue;
            };
            let name = t.word(t.steps.name.at(row));
            if name != id {
                self.changes.push(Change::StepRenamed {
                    quest: self.quest_id(quest),
                    from: id.clone(),
                    to: name.into(),
                });
            }
            if !doc.steps.contains_key(id) {
                self.changes.push(Change::StepRestored {
                    quest: self.quest_id(quest),
                    step: name.into(),
                });
            }
            unsaved[(row - steps.start) as usize] = false;
            self.step(row, step, doc.status);
        }
        for (row, _) in steps.zip(unsaved).filter(|&(_, unsaved)| unsaved) {
            let step = t.word(t.steps.name.at(row)).into();
            self.changes.push(Change::StepAdded {
                quest: self.quest_id(quest),
                step,
            });
        }
        for (place, entry) in doc.log.iter().enumerate() {
            match (rows.get(entry.step.as_str()), &mut self.engine.log) {
                (Some(&step), Some(log)) => {
                    let (from, to, forced, at) = (entry.from, entry.to, entry.forced, entry.at);
                    log.push(
                        t,
                        quest,
                        LogEntry {
                            step,
                            from,
                            to,
                            forced,
                            at,
                        },
                    );
                }
                _ => parked.log.push((place, entry.clone())),
            }
        }
    }

    fn step(&mut self, row: u32, step: StepDoc, status: QuestStatus) {
        // Only a step that was parked while its quest moved on can be at odds with the status.
        let stands = match (status, step.state) {
            (QuestStatus::Unseen | QuestStatus::Offered, _) => return,
            (QuestStatus::Closed, StepState::Available | StepState::Active) => StepState::Skipped,
            (_, state) => state,
        };
        let (t, entered) = (
            self.names.table,
            self.stamp(step.entered_at, step.entered_played),
        );
        let state = &mut self.engine.state;
        state.marks[row as usize] = 1 << stands as u8;
        state.counts[row as usize] = step.count;
        if let Some(counter) = t.steps.fail_counter.link(row) {
            state.fail_counts[counter as usize] = step.fail_count;
        }
        if let Some(timer) = t.steps.deadline.link(row) {
            state.entered[timer as usize] = entered;
            self.dated[timer as usize] = step.entered_at.map(|_| stands);
        }
    }

    fn rewards(&mut self, quest: u32, doc: &QuestDoc, parked: &mut ParkedRun) {
        let t = self.names.table;
        for id in &doc.rewards {
            let Some(row) = self.names.find(Among::Rewards(quest), id) else {
                self.changes.push(Change::RewardRemoved {
                    quest: self.quest_id(quest),
                    reward: id.clone(),
                });
                parked.rewards.push(id.clone());
                continue;
            };
            self.engine.state.granted.insert(row);
            let name = t.word(t.rewards.name.at(row));
            if name != id {
                self.changes.push(Change::RewardRenamed {
                    quest: self.quest_id(quest),
                    from: id.clone(),
                    to: name.into(),
                });
            }
        }
    }

    fn sets_done(&mut self, quest: u32, doc: &QuestDoc, parked: &mut ParkedRun) {
        let Some(ExtDoc::Map(steps)) = doc.ext.get(SETS_DONE) else {
            return;
        };
        let t = self.names.table;
        for id in steps.keys() {
            let step = self.names.find(Among::Steps(quest), id);
            match step.and_then(|step| t.steps.terms.link(step)) {
                Some(terms) => self.engine.state.granted.insert(t.sets_grant(terms)),
                None => parked.sets_done.push(id.clone()),
            }
        }
    }

    fn params(&mut self, quest: u32, doc: &QuestDoc, parked: &mut ParkedRun) {
        let t = self.names.table;
        parked.params = doc.params.clone();
        let mut missing = false;
        for param in t
            .quests
            .params
            .range(quest)
            .filter(|_| doc.status != QuestStatus::Unseen)
        {
            let name = t.word(t.params.name.at(param));
            let is_number = t.params.kind.at(param) == ParamType::Number as u32;
            // A run keeps the number that it was offered with, even if the range has moved since.
            match (doc.params.get(name), is_number) {
                (Some(value @ Value::Number(_)), true) | (Some(value @ Value::Text(_)), false) => {
                    self.engine.set_value(t, t.param_cell(param), value);
                    parked.params.remove(name);
                }
                _ if doc.status == QuestStatus::Closed => {}
                _ => {
                    missing = true;
                    self.changes.push(Change::ParamMissing {
                        quest: self.quest_id(quest),
                        param: name.into(),
                    });
                }
            }
        }
        if missing && doc.status == QuestStatus::Offered {
            self.engine.take_back(t, quest);
        }
        let bound: Vec<_> = doc
            .bound
            .iter()
            .map(|(name, value)| (&**name, value.borrowed()))
            .collect();
        if !bound.is_empty() && !self.engine.bind(t, quest, &bound) {
            self.changes.push(Change::Unbound {
                quest: self.quest_id(quest),
            });
        }
    }
}

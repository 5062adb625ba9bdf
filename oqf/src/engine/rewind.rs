//! Taking inputs back, for tools that try many plays of one large pack.
//!
//! A copy of an engine costs as much as its pack is large. This costs as much as the inputs changed.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Bits, Engine, Input, Notice, Record, Stamp, State, Step};
use crate::table::{Table, traits};
use crate::{Error, QuestStatus, StepState, Value};

/// A part of a [`State`], by its row.
#[derive(Clone, Copy)]
enum Part {
    Step(u32),
    Entered(u32),
    Quest(u32),
    Record(u32),
    Outcome(u32),
    Grant(u32),
    Cell(u32),
    Unlisted,
    Now,
}

/// A part, with what it held.
#[derive(Clone, PartialEq)]
enum Held {
    Step {
        step: u32,
        mark: u8,
        counts: [u32; 2],
    },
    Entered(u32, Stamp),
    Quest(u32, QuestStatus),
    Record(u32, Box<Record>),
    Outcome(u32, u8, u32),
    Grant(u32, bool),
    Cell(u32, Box<Value<'static>>),
    Unlisted(BTreeMap<String, i64>),
    Now(Stamp),
}

/// An engine whose inputs can be taken back.
#[derive(Clone)]
pub struct Rewind {
    engine: Engine,
    /// The state before the input under way.
    shadow: State,
    log: Vec<Held>,
    touched: Vec<Part>,
    /// Room to note the steps that are being put back.
    is_undone: Bits,
}

impl Held {
    fn of(t: &Table<'_>, state: &State, part: Part) -> Self {
        // Each field is in some part.
        let State {
            marks,
            counts,
            fail_counts: _,
            cells: _,
            unlisted: _,
            unlisted_counters,
            records,
            outcome_runs,
            granted,
            entered,
            now,
        } = state;
        match part {
            Part::Step(step) => Held::Step {
                step,
                mark: marks[step as usize],
                counts: [counts[step as usize], state.fail_count(t, step)],
            },
            Part::Entered(timer) => Held::Entered(timer, entered[timer as usize]),
            Part::Quest(quest) => Held::Quest(quest, state.status(t, quest)),
            Part::Record(quest) => Held::Record(quest, Box::new(records[quest as usize])),
            Part::Outcome(row) => Held::Outcome(
                row,
                marks[t.outcome_mark(row) as usize],
                outcome_runs[row as usize],
            ),
            Part::Grant(row) => Held::Grant(row, granted.contains(row)),
            Part::Cell(cell) => Held::Cell(cell, Box::new(state.value(t, cell).into_owned())),
            Part::Unlisted => Held::Unlisted(unlisted_counters.clone()),
            Part::Now => Held::Now(*now),
        }
    }

    fn put(&self, t: &Table<'_>, state: &mut State) {
        match *self {
            Held::Step { step, mark, counts } => {
                (state.marks[step as usize], state.counts[step as usize]) = (mark, counts[0]);
                if let Some(counter) = t.steps.fail_counter.link(step) {
                    state.fail_counts[counter as usize] = counts[1];
                }
            }
            Held::Entered(timer, entered) => state.entered[timer as usize] = entered,
            Held::Quest(quest, status) => {
                state.marks[t.status_mark(quest) as usize] = 1 << status as u8
            }
            Held::Record(quest, ref record) => state.records[quest as usize] = **record,
            Held::Outcome(row, mark, runs) => {
                (
                    state.marks[t.outcome_mark(row) as usize],
                    state.outcome_runs[row as usize],
                ) = (mark, runs);
            }
            Held::Grant(row, is_granted) => state.granted.set(row, is_granted),
            Held::Cell(cell, ref value) => {
                state.cells[cell as usize] = super::Cell::of(value, |text| t.find_literal(text));
                if let (super::Cell::UNLISTED, Some(text)) =
                    (state.cells[cell as usize], value.as_str())
                {
                    state.unlisted.insert(cell, text.into());
                }
            }
            Held::Unlisted(ref counters) => state.unlisted_counters.clone_from(counters),
            Held::Now(now) => state.now = now,
        }
    }
}

impl Rewind {
    pub fn new(engine: Engine) -> Self {
        let is_undone = Bits::new(engine.state.counts.len() as u32);
        Self {
            is_undone,
            shadow: engine.state.clone(),
            engine,
            log: Vec::new(),
            touched: Vec::new(),
        }
    }

    /// Its notices are those of the latest input.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// A place to come back to. It must be after the first input, before which nothing has settled.
    pub fn place(&self) -> usize {
        self.log.len()
    }

    /// Takes an input, or a happening `times` over.
    pub fn input(&mut self, t: &Table<'_>, input: Input<'_>, times: u32) -> Result<(), Error> {
        self.engine.notices.clear();
        let result = match input {
            Input::Happen(happening) => {
                let mut left = times;
                loop {
                    self.touch_listeners(t, &happening);
                    match self.engine.repeat_until_noticed(t, &happening, left) {
                        Ok(taken) if taken < left => left -= taken,
                        result => break result.map(drop),
                    }
                }
            }
            _ => {
                self.touch_targets(t, input);
                self.engine.input(t, input).map(drop)
            }
        };
        self.record(t);
        result
    }

    /// Supplies a counter that only a parameter names.
    pub fn supply_unlisted(
        &mut self,
        t: &Table<'_>,
        name: String,
        total: i64,
    ) -> Result<(), Error> {
        self.engine.notices.clear();
        let applied = self.engine.apply(t, Input::Vars(&[]));
        self.engine.hold(t, &super::Holding::Unlisted(name), total);
        let result = applied.and_then(|_| self.engine.settle(t));
        self.record(t);
        result
    }

    pub fn clear_notices(&mut self) {
        self.engine.notices.clear();
    }

    /// Logs what the input under way has changed.
    fn record(&mut self, t: &Table<'_>) {
        if self.engine.state.unlisted_counters != self.shadow.unlisted_counters {
            self.touched.push(Part::Unlisted);
        }
        for at in 0..self.engine.notices.len() {
            self.touch_subject(t, self.engine.notices[at]);
        }
        for part in self.touched.drain(..) {
            let (before, after) = (
                Held::of(t, &self.shadow, part),
                Held::of(t, &self.engine.state, part),
            );
            if before != after {
                after.put(t, &mut self.shadow);
                self.log.push(before);
            }
        }
    }

    fn touch_listeners(&mut self, t: &Table<'_>, happening: &super::Happening<'_>) {
        let touched = &mut self.touched;
        self.engine.each_counting(t, happening, |_, objective, _| {
            touched.push(Part::Step(t.objectives.step.at(objective)))
        });
    }

    /// What an input can change without a notice.
    fn touch_targets(&mut self, t: &Table<'_>, input: Input<'_>) {
        match input {
            Input::Offer(quest)
            | Input::Accept(quest)
            | Input::Decline(quest)
            | Input::Abandon(quest)
            | Input::Bind(quest, _) => self.touch_quest(t, quest),
            Input::Flag(flag, _) => {
                self.touched.extend(flag.map(Part::Cell));
                let echo = super::Name {
                    row: t.meta.flag_echo.link(0),
                    bytes: super::FLAG_SET.as_bytes(),
                };
                self.touch_listeners(t, &super::Happening::new(crate::ObjectiveKind::Event, echo));
            }
            Input::Vars(values) => self
                .touched
                .extend(values.iter().map(|it| Part::Cell(it.0))),
            Input::Time { at, played } => {
                let now = self.engine.state.now;
                let then = Stamp {
                    at: at.unwrap_or(now.at),
                    played: now.played.saturating_add(played.unwrap_or(0)),
                };
                self.touched.push(Part::Now);
                for timer in self.engine.agenda.due_by(then) {
                    // A cooldown or a streak runs out with no change to the state, but the indexes change.
                    let quest = t.timers.quest.at(timer);
                    self.log
                        .push(Held::Quest(quest, self.shadow.status(t, quest)));
                }
            }
            Input::Nothing | Input::Force(..) | Input::Happen(_) => {}
        }
    }

    fn touch_quest(&mut self, t: &Table<'_>, quest: u32) {
        self.touched
            .extend([Part::Quest(quest), Part::Record(quest)]);
        for param in t.quests.params.range(quest) {
            self.touched
                .extend([t.param_cell(param), t.binding_cell(param)].map(Part::Cell));
        }
    }

    fn touch_terms(&mut self, t: &Table<'_>, step: u32) {
        if let Some(terms) = t.steps.terms.link(step) {
            let takes = t.terms.takes.range(terms).map(|row| t.takes.reward.at(row));
            self.touched
                .extend(takes.chain([t.sets_grant(terms)]).map(Part::Grant));
        }
    }

    fn touch_subject(&mut self, t: &Table<'_>, notice: Notice) {
        match notice {
            Notice::Offered { quest } | Notice::Withdrawn { quest } => self.touch_quest(t, quest),
            Notice::Step { step, to, .. } => {
                self.touched.push(Part::Step(step));
                self.touched
                    .extend(t.steps.deadline.link(step).map(Part::Entered));
                let rearmed = t
                    .steps
                    .grants
                    .range(step)
                    .filter(|_| to == StepState::Locked);
                self.touched
                    .extend(rearmed.map(|grant| Part::Grant(t.grants.reward.at(grant))));
                self.touch_terms(t, step);
            }
            Notice::Granted { reward, .. } => {
                self.touched.push(Part::Grant(reward));
                // A parameter may have named the counter, and be gone with its run.
                let any = 0..if t.rewards.finds_counter.has(reward, 1) {
                    t.counters.len()
                } else {
                    0
                };
                self.touched.extend(
                    any.chain(t.rewards.counter.link(reward))
                        .map(|it| Part::Cell(t.counters.var.at(it))),
                );
            }
            Notice::FlagChanged { change, .. } => {
                self.touched.push(Part::Cell(t.changes.target.at(change)))
            }
            Notice::CounterChanged { counter, .. } => {
                self.touched.push(Part::Cell(t.counters.var.at(counter)))
            }
            Notice::FlagSet { reward } => self
                .touched
                .extend(t.rewards.symbol.link(reward).map(Part::Cell)),
            Notice::Emitted { .. } | Notice::Stopped { .. } => {}
            Notice::Outcome { outcome } => {
                let quest = t.outcomes.quest.at(outcome);
                self.touched.push(Part::Outcome(outcome));
                self.touch_quest(t, quest);
                if t.quests.traits.has(quest, traits::REPEAT) {
                    self.touched
                        .extend(t.quests.steps.range(quest).map(Part::Step));
                    self.touched.extend(
                        t.quests
                            .steps
                            .range(quest)
                            .filter_map(|it| t.steps.deadline.link(it))
                            .map(Part::Entered),
                    );
                    self.touched
                        .extend(t.quests.rewards.range(quest).map(Part::Grant));
                    t.quests
                        .steps
                        .range(quest)
                        .for_each(|step| self.touch_terms(t, step));
                }
            }
        }
    }

    /// Takes back every input since [`Rewind::place`] gave `place`.
    pub fn back_to(&mut self, t: &Table<'_>, place: usize) {
        let (engine, undone) = (&mut self.engine, &self.log[place..]);
        let mut steps = Vec::new();
        for held in undone.iter().rev() {
            match *held {
                Held::Step { step, .. } if !self.is_undone.contains(step) => {
                    self.is_undone.insert(step);
                    steps.push(step);
                    engine.listen(
                        t,
                        &Step::at(t, step),
                        engine.state.step(step),
                        StepState::Locked,
                    );
                }
                Held::Quest(quest, status) => engine.set_status(t, quest, status),
                Held::Cell(cell, ref value) => engine.set_value(t, cell, value),
                _ => {}
            }
            held.put(t, &mut engine.state);
            held.put(t, &mut self.shadow);
        }
        engine.publish_time(t);
        engine.contenders.clear();
        // Whoever waited to afford a hand-in says so again.
        core::mem::take(&mut engine.debts)
            .into_iter()
            .for_each(|debt| engine.wake_step(debt.2));
        // The indexes are mended once the whole state is as it was.
        for step in steps {
            let row = &Step::at(t, step);
            self.is_undone.remove(step);
            engine.wake_mark_watchers(t, step);
            t.steps
                .deadline
                .link(step)
                .inspect(|&timer| engine.schedule(t, timer));
            if engine.open.contains(row.quest(t)) {
                engine.listen(t, row, StepState::Locked, engine.state.step(step));
                engine.wake_step(step);
                engine.wake_dependents(t, row);
            }
        }
        for held in undone {
            match *held {
                Held::Quest(quest, _) | Held::Record(quest, _) => {
                    // Its locked steps may be as they were, but stopped waiting while it was not open.
                    if engine.open.contains(quest) && matches!(held, Held::Quest(..)) {
                        t.quests
                            .steps
                            .range(quest)
                            .filter(|&it| !t.steps.traits.has(it, traits::FOLLOWS))
                            .for_each(|it| engine.wake_step(it));
                    }
                    engine.set_status(t, quest, engine.state.status(t, quest));
                    engine.publish_record(t, quest);
                }
                Held::Entered(timer, _) => engine.schedule(t, timer),
                Held::Outcome(row, ..) => {
                    engine.wake_mark_watchers(t, t.outcome_mark(row));
                }
                Held::Step { .. }
                | Held::Grant(..)
                | Held::Cell(..)
                | Held::Unlisted(_)
                | Held::Now(_) => {}
            }
        }
        self.log.truncate(place);
        // That state had settled, so this moves nothing. It has each waiting condition watch its tests again.
        let _ = engine.settle(t);
        engine.notices.clear();
    }
}

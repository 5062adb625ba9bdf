//! What one input shows of the findings that need no declaration.

use oqf::engine::{Engine, Holding, Notice, REACHED, State};
use oqf::playthrough::Line;
use oqf::table::{SymbolKind, Table, traits};
use oqf::{ObjectiveKind, QuestStatus, StepState};

use crate::arbitrary::Sample;

/// The numbers are table rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Defect {
    /// Of a counter.
    Overdraw(u32),
    /// Of a step.
    Remembered(u32),
    /// Of a quest.
    Tie(u32),
    /// Two endings were met, but one was about to fail, or was a failure that was written first and lost.
    ArguableTie(u32),
}

/// One input, with the game on both sides of it. `after` has the notices of this input alone.
pub struct Turn<'t> {
    pub t: &'t Table<'t>,
    pub before: &'t Engine,
    pub line: &'t Line,
    pub after: &'t Engine,
}

impl Turn<'_> {
    pub fn defects(&self, sample: &Sample) -> Vec<Defect> {
        let (t, mut defects) = (self.t, Vec::new());
        for (at, &notice) in self.after.notices.iter().enumerate() {
            match notice {
                Notice::Stopped { counter, lost: ..0 } => {
                    let name = t.word(t.counters.name.at(counter));
                    let is_meant = sample.counters.iter().any(|it| it.name == name && it.min.is_some());
                    defects.extend((!is_meant).then_some(Defect::Overdraw(counter)));
                }
                Notice::Step { step, from: StepState::Active, to } if self.finishes(step, to, at) => {
                    defects.extend(self.remembers(step).then_some(Defect::Remembered(step)));
                    defects.extend(self.ties(step, at));
                }
                _ => {}
            }
        }
        defects
    }

    /// A failed ending that finishes also becomes `failed`, but its outcome follows.
    fn finishes(&self, step: u32, to: StepState, at: usize) -> bool {
        let follows = |outcome| self.after.notices[at..].contains(&Notice::Outcome { outcome });
        let relocks = |it: &Notice| matches!(*it, Notice::Step { step: moved, .. } if moved == step);
        to == StepState::Done
            || (to == StepState::Failed
                && self.t.steps.outcome.link(step).is_some_and(follows)
                && !self.after.notices[at + 1..].iter().any(relocks))
    }

    fn remembers(&self, step: u32) -> bool {
        use ObjectiveKind::{Interact, Reach, Talk};
        let (t, rows) = (self.t, &self.t.objectives);
        let Some((objective, _)) = t.steps.objective.link(step).zip(t.steps.complete.link(step)) else {
            return false;
        };
        let kind = ObjectiveKind::ALL[rows.kind.at(objective) as usize];
        let is_related = matches!(self.line, Line::Happen { kind: sent, subject, topic, .. } if *sent == kind && {
            let named = rows.subject.link(objective);
            let sent = t.find_symbol(SymbolKind::subject_of(kind), subject);
            let wanted = rows.topic.link(objective).map(|it| t.word(t.symbols.name.at(it)));
            sent.is_some_and(|sent| Some(sent) == named || t.kinds_of(sent).any(|it| Some(it) == named))
                && wanted.is_none_or(|wanted| topic.as_ref().is_some_and(|it| it.starts_with(wanted)))
        });
        matches!(kind, Talk | Reach | Interact) && !is_related && self.before.state.counts[step as usize] > 0
    }

    /// `winner` finishes with the notice `at`.
    fn ties(&self, winner: u32, at: usize) -> Vec<Defect> {
        let (t, quest) = (self.t, self.t.steps.quest.at(winner));
        let is_failure = |step| t.steps.outcome.link(step).map(|it| t.outcomes.failed.has(it, 1));
        let rivals = t.quests.steps.range(quest).filter(|&rival| {
            let is_meant = is_failure(winner) == Some(true) && winner < rival;
            rival != winner && is_failure(winner).and(is_failure(rival)).is_some() && !is_meant
        });
        let mut then = None;
        let tie = |rival| {
            let state: &State = then.get_or_insert_with(|| self.state_before(at));
            let is_arguable = fails(t, state, rival) || (rival < winner && is_failure(rival) == Some(true));
            is_met(t, state, rival).then_some(if is_arguable { Defect::ArguableTie(quest) } else { Defect::Tie(quest) })
        };
        rivals.filter_map(tie).collect()
    }

    /// The state in the middle of settling, rebuilt from the notices before this one.
    fn state_before(&self, at: usize) -> State {
        let (t, mut engine) = (self.t, self.before.clone());
        engine.notices.clear();
        self.line.resolve(t, engine.state.now.at, |input, _| engine.apply(t, input)).unwrap();
        for &notice in self.after.notices.get(engine.notices.len()..at).unwrap_or_default() {
            let state = &mut engine.state;
            let mut set_status = |quest, status| state.marks[t.status_mark(quest) as usize] = 1 << status as u8;
            match notice {
                Notice::Offered { quest } => set_status(quest, QuestStatus::Offered),
                Notice::Withdrawn { quest } => set_status(quest, QuestStatus::Unseen),
                Notice::Step { step, to, .. } => move_step(t, state, step, to),
                Notice::Outcome { outcome } => self.end_quest(state, outcome),
                Notice::FlagSet { reward } => {
                    let (flag, value) = t.rewards.symbol.link(reward).zip(t.rewards.value.link(reward)).unwrap();
                    state.cells[flag as usize] = t.constant(value);
                }
                Notice::FlagChanged { change, .. } => {
                    state.cells[t.changes.target.at(change) as usize] = t.constant(t.changes.value.at(change));
                }
                Notice::CounterChanged { counter, value, .. } => _ = engine.hold(t, &Holding::Listed(counter), value),
                Notice::Granted { reward, .. } => {
                    if let Some((Holding::Listed(counter), amount)) = state.movement(t, reward) {
                        let wanted = state.counter(t, counter) + amount;
                        engine.hold(t, &Holding::Listed(counter), wanted);
                    }
                }
                Notice::Emitted { .. } | Notice::Stopped { .. } => {}
            }
        }
        engine.state
    }

    fn end_quest(&self, state: &mut State, outcome: u32) {
        let (t, quest) = (self.t, self.t.outcomes.quest.at(outcome));
        let repeats = t.quests.traits.has(quest, traits::REPEAT);
        let status = if repeats { QuestStatus::Unseen } else { QuestStatus::Closed };
        state.marks[t.outcome_mark(outcome) as usize] = REACHED;
        state.marks[t.status_mark(quest) as usize] = 1 << status as u8;
        for step in t.quests.steps.range(quest).filter(|_| repeats) {
            move_step(t, state, step, StepState::Locked);
        }
        // A quest ends at most once in an input, so its tallies are already the final ones.
        let tallies = [t.quests.runs_cell.link(quest), t.quests.streak_cell.link(quest), t.outcomes.runs_cell.link(outcome)];
        for cell in tallies.into_iter().flatten() {
            state.cells[cell as usize] = self.after.state.cells[cell as usize];
        }
    }
}

fn move_step(t: &Table<'_>, state: &mut State, step: u32, to: StepState) {
    state.marks[step as usize] = 1 << to as u8;
    if to == StepState::Locked {
        state.counts[step as usize] = 0;
        t.steps.fail_counter.link(step).inspect(|&it| state.fail_counts[it as usize] = 0);
    }
}

fn meets(t: &Table<'_>, state: &State, step: u32, condition: Option<u32>) -> bool {
    condition.is_none_or(|it| state.holds(t, it, step - t.steps.place.at(step)))
}

fn is_met(t: &Table<'_>, state: &State, step: u32) -> bool {
    let debts = Vec::from_iter(state.unpaid(t, step).into_iter().map(|(reward, held)| (state.movement(t, reward).unwrap(), held)));
    let can_pay = debts.iter().all(|((holding, _), held)| {
        let same = debts.iter().filter(|it| it.0.0 == *holding);
        held + same.map(|it| it.0.1).sum::<i64>() >= 0
    });
    state.step(step) == StepState::Active
        && t.steps.objective.link(step).is_none_or(|it| state.counts[step as usize] >= state.target(t, it))
        && meets(t, state, step, t.steps.complete.link(step))
        && can_pay
}

fn fails(t: &Table<'_>, state: &State, step: u32) -> bool {
    let condition = t.steps.fail.link(step);
    let has_counted = t.steps.fail_counter.link(step).map_or(condition.is_some(), |counter| {
        state.fail_counts[counter as usize] >= state.target(t, t.fail_counters.objective.at(counter))
    });
    has_counted && meets(t, state, step, condition)
}

//! Quests that differ only in their names play alike, so one search serves them all.

use oqf::{ObjectiveKind, Period, Value};

use super::triggers::is_loose;
use crate::ir::{Atom, Formula, Objective, Quest, Slot, Timer, Variable};

/// Comparing objectives pairwise is quadratic, and larger quests are rarely alike.
const MOST_STEPS: usize = 64;

/// Everything about a quest's steps that play depends on.
#[derive(Default)]
pub struct Shape<'w> {
    pub key: Vec<u8>,
    /// Its flags and game variables, in the order that the key numbers them.
    pub names: Vec<Variable<'w>>,
    counted: Vec<u32>,
}

impl<'w> Shape<'w> {
    /// The quest may read no other, and is taken not to repeat.
    pub fn of(quest: &Quest<'w>) -> Option<Self> {
        if quest.steps.len() > MOST_STEPS || !quest.params.is_empty() {
            return None;
        }
        let mut shape = Self {
            key: Vec::with_capacity(24 * quest.steps.len()),
            ..Self::default()
        };
        let mut objectives = Vec::with_capacity(quest.steps.len() + 2);
        shape.timer(quest.expire);
        for (index, step) in quest.steps.iter().enumerate() {
            let ending = step
                .outcome
                .map_or(0, |it| 1 + u8::from(quest.outcomes[it as usize].failed));
            shape
                .key
                .push(step.start as u8 | (step.repeat as u8) << 1 | ending << 2);
            shape.timer(step.deadline);
            let [unlock, activate, complete, fail, _] = step.conditions();
            shape.condition(unlock);
            shape.condition(activate);
            shape.condition(complete);
            shape.condition(fail);
            let [objective, fail] = step.objectives();
            shape
                .key
                .push(objective.is_some() as u8 | (fail.is_some() as u8) << 1);
            objectives.extend(objective.map(|it| (index as u32, it)));
            objectives.extend(fail.map(|it| (index as u32, it)));
        }
        shape.objectives(&objectives)?;
        shape.rewards(quest);
        Some(shape)
    }

    #[inline(always)]
    pub fn number(&mut self, number: u64) {
        if number < 255 {
            self.key.push(number as u8);
        } else {
            self.key.push(255);
            self.key.extend_from_slice(&number.to_le_bytes());
        }
    }

    pub fn value(&mut self, value: &Value<'_>) {
        match value {
            Value::Null => self.key.push(0),
            Value::Bool(truth) => self.key.push(1 + u8::from(*truth)),
            Value::Number(number) => {
                self.key.push(3);
                self.number(number.to_bits());
            }
            Value::Text(text) => {
                self.number(4 + text.len() as u64);
                self.key.extend_from_slice(text.as_bytes());
            }
        }
    }

    #[inline(always)]
    fn timer(&mut self, timer: Option<Timer>) {
        self.number(match timer {
            None => 0,
            Some(Timer {
                period: Period::Day,
                ..
            }) => 1,
            Some(Timer {
                period: Period::Week,
                ..
            }) => 2,
            Some(Timer {
                period: Period::Month,
                ..
            }) => 3,
            Some(Timer {
                period: Period::Fixed(span),
                on_play_clock,
            }) => 2 * span as u64 + u64::from(on_play_clock),
        });
    }

    pub fn variable(&mut self, variable: Variable<'w>) {
        let (kind, index) = match variable {
            Variable::Step(_, step) => (0, step),
            Variable::Status(_) => (1, 0),
            Variable::Reached(_, outcome) => (2, outcome),
            Variable::Count(_, step) => {
                self.counted.push(step);
                (3, step)
            }
            Variable::Param(_, param) => (4, param),
            Variable::Runs(_) => (5, 0),
            Variable::OutcomeRuns(_, outcome) => (6, outcome),
            Variable::Streak(_) => (7, 0),
            Variable::Time(field) => (8, field as u32),
            Variable::Flag(_) | Variable::Var(_) => {
                let known = self
                    .names
                    .iter()
                    .position(|name| *name == variable)
                    .unwrap_or(self.names.len());
                self.names
                    .extend((known == self.names.len()).then_some(variable));
                (
                    if matches!(variable, Variable::Flag(_)) {
                        9
                    } else {
                        10
                    },
                    known as u32,
                )
            }
        };
        self.key.push(kind);
        self.number(index.into());
    }

    #[inline(always)]
    fn condition(&mut self, condition: Option<&Formula<'w>>) {
        match condition {
            Some(formula) => self.formula(formula),
            None => self.key.push(0),
        }
    }

    fn formula(&mut self, formula: &Formula<'w>) {
        let literal = match formula {
            Formula::Literal(literal) => literal,
            Formula::All(parts) | Formula::Any(parts) | Formula::AtLeast(_, parts) => {
                self.key.push(if matches!(formula, Formula::All(_)) {
                    1
                } else {
                    2
                });
                self.number(parts.len() as u64);
                return parts.iter().for_each(|part| self.formula(part));
            }
        };
        let mut head = |kind: u8, detail: u64| {
            self.key.push(2 * kind + u8::from(literal.negated));
            self.number(detail);
        };
        match &literal.atom {
            Atom::Fixed(truth) => head(2, u64::from(*truth)),
            Atom::Mark(_, mask) => head(3, u64::from(*mask)),
            Atom::Pair(op, _) => head(4, *op as u64),
            Atom::Order(_, op, value) => {
                head(5, *op as u64);
                self.value(value);
            }
            Atom::OneOf(_, values) => {
                head(6, values.len() as u64);
                values.iter().for_each(|value| self.value(value));
            }
        }
        for &variable in literal.atom.variables() {
            self.variable(variable);
        }
    }

    /// An objective that shares its input with no other, and whose counter is not read, is like
    /// every other such.
    fn objectives(&mut self, objectives: &[(u32, &Objective<'w>)]) -> Option<()> {
        let conversation =
            |it: &Objective<'w>| it.topic.and_then(|topic| topic.given()?.split('#').next());
        for (at, &(step, own)) in objectives.iter().enumerate() {
            let (Slot::Given(subject), Slot::Given(target), false) =
                (own.subject, own.target, is_loose(own))
            else {
                return None;
            };
            let (mut alike, mut other) = (Vec::new(), 0);
            while other < objectives.len() {
                let (its_step, it) = objectives[other];
                if other != at
                    && it.kind as u8 == own.kind as u8
                    && if own.kind == ObjectiveKind::Custom {
                        its_step == step
                    } else {
                        it.subject == Slot::Given(subject)
                    }
                {
                    alike.push(other);
                }
                other += 1;
            }
            if alike.is_empty() && !self.counted.contains(&step) {
                self.key.push(0);
                continue;
            }
            let first = |same: &dyn Fn(&Objective<'w>) -> bool| {
                alike
                    .iter()
                    .copied()
                    .find(|&it| same(objectives[it].1))
                    .unwrap_or(at)
                    .min(at)
            };
            let depth = own
                .topic
                .and_then(Slot::given)
                .map_or(0, |topic| 1 + usize::from(topic.contains('#')));
            let firsts = [
                first(&|_| true),
                first(&|it| conversation(it) == conversation(own)),
                first(&|it| it.topic == own.topic),
            ];
            for number in [1 + own.kind as usize, target as usize, depth]
                .into_iter()
                .chain(firsts)
            {
                self.number(number as u64);
            }
        }
        Some(())
    }

    fn rewards(&mut self, quest: &Quest<'w>) {
        for (index, reward) in (0..).zip(&quest.rewards) {
            let Some((flag, value)) = reward
                .sets()
                .filter(|(flag, _)| self.names.contains(&Variable::Flag(flag)))
            else {
                continue;
            };
            self.variable(Variable::Flag(flag));
            self.value(value);
            self.number(reward.outcome.map_or(0, |outcome| 1 + u64::from(outcome)));
            for step in &quest.steps {
                self.number(
                    step.grants
                        .iter()
                        .position(|&it| it == index)
                        .map_or(0, |at| 1 + at as u64),
                );
            }
        }
        self.key.push(u8::MAX);
    }
}

//! The variables of a pack.

use oqf::{TimeField, Value};

use super::Lowering;
use super::conditions::{place_of, value_order};
use crate::ir::{self, Atom, Literal, Variable as Path};
use crate::logic::Domains;
use crate::semantics::*;

/// What the engine's counts stop at.
const WHOLE: Range = Range::new(0, u32::MAX as i64);

impl<'a> Lowering<'a> {
    pub(super) fn declare_variables(&mut self) {
        let (mut literals, mut written) = (Vec::new(), Vec::new());
        self.layout.steps.push(0);
        for (index, quest) in (0..).zip(&self.pack.quests) {
            self.declare_quest(index, quest);
            quest.each_literal(&mut |literal| {
                if !matches!(literal.atom, Atom::Mark(..)) {
                    literals.push(literal);
                }
            });
            let effects = quest.rewards.iter().filter_map(|it| it.effect.as_ref());
            written.extend(
                effects
                    .chain(quest.steps.iter().flat_map(|it| &it.sets))
                    .filter_map(flag_value),
            );
        }
        self.pack
            .world_conditions()
            .for_each(|it| it.each_literal(&mut |literal| literals.push(literal)));
        written.extend(
            self.pack
                .game
                .iter()
                .flat_map(|it| &it.sets)
                .filter_map(flag_value),
        );
        for &ir::Counter {
            name,
            start,
            min,
            max,
            ..
        } in &self.pack.counters
        {
            let var = self.declare(
                Meaning::Path(Path::Var(name)),
                Kind::Counter,
                WORLD,
                Range::new(min, max.unwrap_or(oqf::engine::MOST)),
            );
            self.system.variables[var as usize].initial = start;
        }
        for &path in literals.iter().flat_map(|it| it.atom.variables()) {
            if let Path::Time(field) = path {
                self.declare_clock(field);
            } else if let Path::Streak(quest) = path {
                self.declare(Meaning::Path(path), Kind::Whole, quest, WHOLE);
            }
        }
        self.declare_scalars(literals, written);
    }

    fn declare_quest(&mut self, index: u32, quest: &ir::Quest<'a>) {
        let (steps, outcomes) = (0..quest.steps.len() as u32, quest.outcomes.len() as u32);
        let last = if quest.repeat {
            OPEN
        } else {
            OPEN + i64::from(outcomes)
        };
        let status = self.add(
            Path::Status(index),
            Kind::State,
            index,
            Range::new(UNSEEN, last),
        );
        self.layout.statuses.push(status);
        self.layout
            .steps
            .push(self.layout.steps[index as usize] + steps.end);
        for step in steps.clone() {
            self.add(
                Path::Step(index, step),
                Kind::State,
                index,
                Range::new(LOCKED, SKIPPED),
            );
        }
        for step in steps {
            self.add(Path::Count(index, step), Kind::Whole, index, WHOLE);
        }
        if quest.repeat {
            let each = (0..outcomes).map(|outcome| Path::OutcomeRuns(index, outcome));
            for path in each.chain([Path::Runs(index)]) {
                self.declare(Meaning::Path(path), Kind::Whole, index, WHOLE);
            }
        }
    }

    fn add(&mut self, path: Path<'a>, kind: Kind, owner: u32, values: Range) -> Var {
        self.add_unnamed(Meaning::Path(path), kind, owner, values)
    }

    pub(super) fn add_unnamed(
        &mut self,
        meaning: Meaning<'a>,
        kind: Kind,
        owner: u32,
        values: Range,
    ) -> Var {
        self.meanings.push(meaning);
        self.system.add_variable(kind, owner, 0, values)
    }

    /// Adds a variable that starts at 0, unless the model has it.
    pub(super) fn declare(
        &mut self,
        meaning: Meaning<'a>,
        kind: Kind,
        owner: u32,
        values: Range,
    ) -> Var {
        self.find(meaning).unwrap_or_else(|| {
            let var = self.add_unnamed(meaning, kind, owner, values);
            self.layout.others.insert(meaning, var);
            var
        })
    }

    pub(super) fn declare_count(&mut self, meaning: Meaning<'a>, owner: u32) -> Var {
        self.declare(meaning, Kind::Whole, owner, WHOLE)
    }

    fn declare_clock(&mut self, field: TimeField) {
        let values = match field {
            TimeField::Hour => Range::new(0, 23),
            TimeField::Minute => Range::new(0, 59),
            TimeField::Weekday => Range::new(0, 6),
            TimeField::Now | TimeField::Day | TimeField::Week => Range::from(0),
        };
        let var = self.declare(
            Meaning::Path(Path::Time(field)),
            Kind::Clock(field),
            WORLD,
            values,
        );
        self.system.variables[var as usize].initial =
            oqf::Calendar::default().fields(0)[field as usize];
    }

    fn declare_scalars(
        &mut self,
        mut literals: Vec<&'a Literal<'a>>,
        mut telling: Vec<(Path<'a>, Value<'a>)>,
    ) {
        let pack = self.pack;
        let is_scalar = |path: &Path<'_>| match path {
            Path::Var(name) => pack.counter(name).is_none(),
            _ => matches!(path, Path::Flag(_) | Path::Param(..)),
        };
        literals.retain(|it| it.atom.variables().iter().any(is_scalar));
        let paths = literals.iter().flat_map(|it| it.atom.variables());
        let unset = |path| {
            if matches!(path, Path::Flag(_)) {
                false.into()
            } else {
                Value::Null
            }
        };
        let game_flags = pack.game.iter().filter_map(|it| {
            if let ir::GameInput::Flag(flag) = it.input {
                Some(Path::Flag(flag))
            } else {
                None
            }
        });
        let read: rustc_hash::FxHashSet<Path<'a>> = paths.copied().chain(game_flags).collect();
        // A flag that nothing reads makes no difference.
        telling.retain(|(path, _)| read.contains(path));
        for record in &pack.game {
            let path = match record.input {
                ir::GameInput::Flag(flag) => Path::Flag(flag),
                ir::GameInput::Var(var) => Path::Var(var),
                _ => continue,
            };
            telling.extend(is_scalar(&path).then_some((path, true.into())));
        }
        let mut narrow = Vec::new();
        telling.extend(self.telling_params(&mut narrow));
        for (path, mut values) in Domains::of(self.pack, &literals, &telling).values {
            if !is_scalar(&path) {
                continue;
            }
            if let Path::Param(quest, param) = path {
                self.restrict_param(quest, param, &mut values);
            }
            values.push(unset(path));
            values.sort_by(value_order);
            values.dedup();
            let (all, owner) = (
                Range::new(0, values.len() as i64 - 1),
                path.quest().unwrap_or(WORLD),
            );
            let binding = match path {
                Path::Param(quest, param) => Some(Meaning::Binding(quest, param)),
                _ => None,
            };
            for meaning in [Meaning::Path(path)].into_iter().chain(binding) {
                let is_number = matches!(meaning, Meaning::Path(Path::Param(..)))
                    && values.last().is_some_and(|it| it.as_number().is_some());
                let var = self.declare(
                    meaning,
                    if is_number {
                        Kind::NumberParam
                    } else {
                        Kind::Scalar
                    },
                    owner,
                    all,
                );
                self.scalars.0.insert(var, values.clone());
            }
        }
        self.narrow_params = narrow
            .into_iter()
            .filter_map(|it| self.find(Meaning::Path(it)))
            .collect();
    }

    /// The number that stands for a value which the pack itself names.
    pub(super) fn number_of(&self, var: Var, value: &Value<'_>) -> Option<i64> {
        place_of(&self.scalars.0[&var], value)
    }
}

fn flag_value<'a>(effect: &ir::Effect<'a>) -> Option<(Path<'a>, Value<'a>)> {
    match effect {
        ir::Effect::SetFlag { flag, value, .. } => Some((Path::Flag(flag), value.clone())),
        _ => None,
    }
}

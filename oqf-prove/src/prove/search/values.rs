//! The values that the search gives flags, game variables and parameters.

use oqf::playthrough::Line;
use oqf::{Comparison, ObjectiveKind, ParamType, Value, engine};

use super::counters::Counters;
use super::key::MOST_FOLLOWED;
use crate::ir::{Atom, Literal, Objective, Slot, Variable};
use crate::prove::logic::Domains;
use crate::prove::outlook::stops_at;
use crate::prove::world::{Control, World};
use crate::sort;

/// How many ways to set several variables, or to bind several parameters, the search tries.
const MOST_COMBINATIONS: usize = 2048;

pub struct Setting<'w> {
    pub name: &'w str,
    pub cell: u32,
    pub values: Vec<Value<'w>>,
}

pub type Binding = Vec<(String, Value<'static>)>;

pub struct Values<'w> {
    pub flags: Vec<Setting<'w>>,
    pub vars: Vec<Setting<'w>>,
    /// How many values those have in all.
    pub choices: usize,
    /// By quest.
    pub bindings: Vec<Vec<Binding>>,
    /// Whether these stand for all values, through any sequence of inputs.
    pub exact: bool,
}

impl<'w> Values<'w> {
    pub fn new(world: &World<'w>, counters: &Counters) -> Self {
        let mut literals = Vec::new();
        world
            .pack
            .quests
            .iter()
            .for_each(|quest| quest.each_literal(&mut |literal| literals.push(literal)));
        literals.retain(|literal| !matches!(literal.atom, Atom::Mark(..) | Atom::Fixed(_)));
        let mut telling = Telling {
            world,
            values: Vec::new(),
            exact: true,
        };
        literals
            .iter()
            .for_each(|literal| telling.add_pair(literal));
        telling.add_params(counters);
        telling.add_flags();
        let domains = Domains::of(world.pack, &literals, &telling.values);
        let mut values = Self {
            flags: Vec::new(),
            vars: Vec::new(),
            choices: 0,
            bindings: Vec::new(),
            exact: telling.exact && domains.is_some(),
        };
        let mut domains = domains.unwrap_or_default();
        for index in world.quests() {
            let params = (0..).zip(&world.quest(index).params).map(|(at, param)| {
                let place = domains.place(&Variable::Param(index, at));
                let domain = place.map(|it| std::mem::take(&mut domains.values[it].1));
                param_choices(world, param, domain)
                    .into_iter()
                    .map(|value| (param.name.value.clone(), value.into_owned()))
                    .collect()
            });
            let (bindings, all) = combinations(&params.collect::<Vec<_>>());
            values.exact &= all;
            values.bindings.push(bindings);
        }
        for (variable, choices) in domains
            .values
            .into_iter()
            .filter(|(variable, _)| world.control(*variable) == Control::Game)
        {
            values.choices += choices.len();
            match (variable, world.cell(variable)) {
                (Variable::Flag(name), Some(cell)) => values.flags.push(Setting {
                    name,
                    cell,
                    values: choices,
                }),
                (Variable::Var(name), Some(cell)) => values.vars.push(Setting {
                    name,
                    cell,
                    values: choices,
                }),
                _ => {}
            }
        }
        values
    }
}

/// Each way to take one from every list, and whether those are all.
pub fn combinations<T: Clone>(lists: &[Vec<T>]) -> (Vec<Vec<T>>, bool) {
    let total = lists
        .iter()
        .fold(1_usize, |total, list| total.saturating_mul(list.len()));
    let nth = |mut nth: usize| {
        let pick = |list: &Vec<T>| {
            let picked = list[nth % list.len()].clone();
            nth /= list.len();
            picked
        };
        lists.iter().map(pick).collect()
    };
    (
        (0..total.min(MOST_COMBINATIONS)).map(nth).collect(),
        total <= MOST_COMBINATIONS,
    )
}

fn param_choices<'w>(
    world: &World<'w>,
    param: &crate::model::Param,
    domain: Option<Vec<Value<'w>>>,
) -> Vec<Value<'w>> {
    let (min, max) = param.bounds();
    let mut choices = domain.unwrap_or_else(|| match param.kind {
        ParamType::Number => Vec::from_iter((min <= max).then(|| 1_f64.clamp(min, max).into())),
        _ => vec!["other".into()],
    });
    if let Some(stock) = world.rules.stock(param.kind) {
        // What the game has and the pack does not name takes the place of the made-up names.
        let in_stock = |value: &Value<'_>| stock.iter().any(|it| value.as_str() == Some(it));
        let before = choices.len();
        choices.retain(in_stock);
        let spare: Vec<_> = stock
            .iter()
            .map(Value::from)
            .filter(|it| !choices.contains(it))
            .take(before)
            .collect();
        choices.extend(spare);
    }
    // A route that binds a count of 0 is true, and of no use to a reader.
    sort::by_key(&mut choices, |value| {
        value
            .as_number()
            .is_some_and(|number| number < 1.0 || number.fract() != 0.0)
    });
    choices
}

/// The values that matter although no literal names them.
struct Telling<'t, 'w> {
    world: &'t World<'w>,
    values: Vec<(Variable<'w>, Value<'w>)>,
    exact: bool,
}

impl<'w> Telling<'_, 'w> {
    fn add_pair(&mut self, literal: &Literal<'w>) {
        let Atom::Pair(op, sides) = &literal.atom else {
            return;
        };
        for (side, other) in [(sides[0], sides[1]), (sides[1], sides[0])] {
            let other_is_free = matches!(
                other,
                Variable::Flag(_) | Variable::Var(_) | Variable::Param(..)
            );
            let most = match side {
                Variable::Count(quest, step) => {
                    let step = self.world.step(quest, step);
                    step.objective
                        .map_or(Some(0), |objective| stops_at(step, &objective))
                }
                Variable::Time(_)
                | Variable::Runs(_)
                | Variable::OutcomeRuns(..)
                | Variable::Streak(_) => None,
                // Flags change one at a time, so two can leapfrog past any finite set of values.
                Variable::Flag(_) => {
                    self.exact &= *op == Comparison::Equal;
                    continue;
                }
                Variable::Param(quest, param) => {
                    let is_number =
                        self.world.quest(quest).params[param as usize].kind == ParamType::Number;
                    self.exact &=
                        *op == Comparison::Equal || (is_number && !self.world.quest(quest).repeat);
                    continue;
                }
                _ => continue,
            };
            self.exact &= most.is_some_and(|most| most <= MOST_FOLLOWED || !other_is_free);
            if other_is_free {
                self.values.extend(
                    (0..=most.unwrap_or(3).min(MOST_FOLLOWED)).map(|count| (other, count.into())),
                );
            }
        }
    }

    fn add_flags(&mut self) {
        for line in self.world.rules.once.heard_in(self.world) {
            if let Line::Flag(flag, value) = line {
                // Another value that reads the same is not limited, and the game has no end of those.
                self.values.push((Variable::Flag(flag), value.clone()));
            }
        }
        let mut written = Vec::new();
        for quest in &self.world.pack.quests {
            quest.each_literal(&mut |literal| {
                if let Atom::Pair(_, sides) = &literal.atom {
                    for side in **sides {
                        if let Variable::Flag(flag) = side {
                            written.extend(
                                self.world
                                    .writers(flag)
                                    .iter()
                                    .map(|it| (side, it.value.clone())),
                            );
                            self.exact &= !self.world.disturbed.contains(&flag);
                        }
                    }
                }
            });
        }
        self.values.extend(written);
    }

    fn add_params(&mut self, counters: &Counters) {
        let world = self.world;
        let objectives: Vec<(u32, u32, bool, &'w Objective<'w>)> = world
            .quests()
            .flat_map(|quest| {
                (0..world.quest(quest).steps.len() as u32).map(move |step| (quest, step))
            })
            .flat_map(|(quest, step)| {
                let both = world
                    .step(quest, step)
                    .objectives()
                    .into_iter()
                    .zip([false, true]);
                both.filter_map(move |(objective, fails)| Some((quest, step, fails, objective?)))
            })
            .collect();
        let loose = objectives
            .iter()
            .filter(|(.., it)| it.subject.param().is_some())
            .count();
        self.exact &= objectives
            .iter()
            .filter(|(.., it)| it.topic.and_then(Slot::param).is_some())
            .count()
            <= 1;
        for &(quest, step, fails, objective) in &objectives {
            let row = world.step_row(quest, step);
            let same_kind = objectives
                .iter()
                .map(|(.., it)| *it)
                .filter(|it| it.kind == objective.kind);
            if let Slot::Param(param) = objective.subject {
                let mut names: Vec<Value<'w>> = (1..=loose)
                    .map(|nth| {
                        format!("{}_{nth}", world.quest(quest).params[param as usize].kind).into()
                    })
                    .collect();
                names.extend(
                    same_kind
                        .clone()
                        .filter_map(|it| it.subject.given())
                        .map(Value::from),
                );
                names.extend(world.rules.once.lines.iter().filter_map(|line| match line {
                    Line::Happen { kind, subject, .. } if *kind == objective.kind => {
                        Some(Value::from(subject))
                    }
                    _ => None,
                }));
                if objective.kind == ObjectiveKind::Event {
                    names.extend(
                        objectives
                            .iter()
                            .filter_map(|(.., it)| engine::wire_name(it.kind))
                            .map(Value::from),
                    );
                    names.push(engine::FLAG_SET.into());
                    let custom = objectives
                        .iter()
                        .filter(|(.., it)| it.kind == ObjectiveKind::Custom);
                    names.extend(custom.map(|&(quest, step, ..)| {
                        format!(
                            "quest.{}.step.{}.custom",
                            world.quest(quest).id(),
                            world.step(quest, step).id()
                        )
                        .into()
                    }));
                }
                self.values.extend(
                    names
                        .into_iter()
                        .map(|name| (Variable::Param(quest, param), name)),
                );
            }
            if let Some(Slot::Param(param)) = objective.topic {
                for topic in same_kind.filter_map(|it| it.topic?.given()) {
                    let whole = topic.split('#').next().unwrap_or(topic);
                    let topics = [topic.into(), whole.into(), format!("{whole}#other").into()];
                    self.values.extend(
                        topics.map(|topic: Value<'w>| (Variable::Param(quest, param), topic)),
                    );
                }
            }
            if let Slot::Param(param) = objective.target {
                let unread = fails || !world.t.steps.wakes_on.has(row, oqf::table::COUNT_READ);
                let private = world
                    .objective_row(row, fails)
                    .is_some_and(|row| counters.is_private(row));
                // Where nothing can see a counter on its way, all targets from 1 on play alike.
                let most = if private && unread {
                    1
                } else {
                    MOST_FOLLOWED / 2
                };
                self.exact &= most == 1
                    || world.quest(quest).params[param as usize].bounds().1 <= most.into();
                self.values
                    .extend((0..=most).map(|count| (Variable::Param(quest, param), count.into())));
            }
        }
    }
}

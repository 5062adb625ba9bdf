//! Loading a save, in terms of the two models: where each new variable gets its value.
//!
//! This is the one place that mirrors `oqf::save`. It may allow more values than loading can give, never
//! fewer. A harm is only claimed after the real loader has run.

use oqf::Period;
use rustc_hash::FxHashMap;

use super::align::Comparisons;
use super::names::Names;
use crate::ir::{self, Literal, Variable as Path};
use crate::semantics::*;

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// The old variable's value.
    Same(Var),
    /// By the old variable's value. `None` is a value that the new model lacks.
    Mapped(Var, Vec<Option<i64>>),
    /// The old variable's value, within new bounds.
    Clamped(Var),
    /// A new counter: its start, and each amount for which one of the old tests passes.
    Sum(Vec<(Vec<Test>, i64)>),
    /// As in a new game.
    Fresh,
    /// Any value that it can have.
    Any,
    /// A timer that runs if the old variable is in the range, and may be due already or not.
    Timer {
        follows: Var,
        runs_in: Range,
        may_be_due: bool,
    },
    /// The model cannot say. The old variable, if there is one, is only a guess.
    Unknown(Option<Var>),
}

pub struct Link<'l> {
    pub old: &'l Model<'l>,
    pub new: &'l Model<'l>,
    pub names: &'l Names<'l>,
    /// By new variable.
    sources: Vec<Source>,
    /// By old input: the new one that stands for the same line.
    inputs: FxHashMap<Id, Id>,
    /// The same, by new input.
    formers: FxHashMap<Id, Id>,
    /// By new quest: the old statuses from which loading starts it afresh.
    restarts: FxHashMap<u32, Range>,
}

/// Two models that make the same comparisons may still have picked different values to stand for the
/// rest. Where each pick compares as the other does, the new model is given the old one's.
pub fn share_values<'a>(
    old: &Model<'a>,
    new: &mut Model<'a>,
    names: &Names<'a>,
    comparisons: &Comparisons<'a>,
) {
    for (&path, atoms) in comparisons.iter().filter(|it| it.0.quest().is_none()) {
        let former = names
            .before(path)
            .and_then(|it| old.scalars.0.get(&old.find(Meaning::Path(it))?));
        let own = new
            .find(Meaning::Path(path))
            .and_then(|var| new.scalars.0.get_mut(&var));
        let (Some(former), Some(own)) = (former, own) else {
            continue;
        };
        let compares_alike = |(left, right): (_, _)| {
            let mut literals = atoms
                .iter()
                .map(|it| Literal::new(it.clone(), false, Default::default()));
            left == right || literals.all(|it| it.holds_for(left) == it.holds_for(right))
        };
        if former.len() == own.len() && former.iter().zip(own.iter()).all(compares_alike) {
            own.clone_from(former);
        }
    }
}

impl<'l> Link<'l> {
    pub fn between(old: &'l Model<'l>, new: &'l Model<'l>, names: &'l Names<'l>) -> Self {
        let mut link = Self {
            old,
            new,
            names,
            sources: Vec::new(),
            inputs: FxHashMap::default(),
            formers: FxHashMap::default(),
            restarts: FxHashMap::default(),
        };
        // A counter has an input for each way, and a variable that the game makes promises of has its own.
        let supplied = |model: &Model<'_>, id| {
            let first = model
                .system
                .effects(id)
                .first()
                .filter(|_| model.system.transition(id).role == Role::Supplies);
            first.map(|it| (it.var, it.op == Op::TakeAmount))
        };
        let by_line = FxHashMap::from_iter(
            old.sendings
                .iter()
                .map(|(&id, &sending)| ((sending, supplied(old, id)), id)),
        );
        for (&id, &sending) in &new.sendings {
            let supplied = supplied(new, id).map_or(Some(None), |(var, takes)| {
                Some(Some((link.counterpart(var)?, takes)))
            });
            let former = link
                .sending_before(sending)
                .zip(supplied)
                .and_then(|it| by_line.get(&it));
            link.inputs.extend(former.map(|&former| (former, id)));
        }
        link.formers = link.inputs.iter().map(|(&old, &new)| (new, old)).collect();
        for quest in new.quests() {
            link.restarts
                .extend(link.restart(quest).map(|statuses| (quest, statuses)));
        }
        link.sources = new.system.vars().map(|var| link.find_source(var)).collect();
        link
    }

    fn sending_before(&self, sending: Sending<'l>) -> Option<Sending<'l>> {
        let quest = |new| self.names.quests.before(new);
        Some(match sending {
            Sending::Offer(new) => Sending::Offer(quest(new)?),
            Sending::Accept(new) => Sending::Accept(quest(new)?),
            Sending::Bind(new) => Sending::Bind(quest(new)?),
            Sending::Unbind(new) => Sending::Unbind(quest(new)?),
            Sending::Custom(new, step) => {
                Sending::Custom(quest(new)?, self.names.parts(new).steps.before(step)?)
            }
            Sending::Flag(var) => Sending::Flag(self.counterpart(var)?),
            Sending::Abandon(new) => Sending::Abandon(quest(new)?),
            Sending::Supply(var) => Sending::Supply(self.counterpart(var)?),
            Sending::Look => return None,
            Sending::Happen(..) | Sending::Vars | Sending::Time => sending,
        })
    }

    /// A closed quest that now repeats can be played again, and an offer that lacks a parameter is lost.
    fn restart(&self, quest: u32) -> Option<Range> {
        let (old, new) = (
            self.old.quest(self.names.quests.before(quest)?),
            self.new.quest(quest),
        );
        let lacks_one = (0..new.params.len() as u32)
            .any(|at| self.names.parts(quest).params.before(at).is_none());
        match (new.repeat && !old.repeat, lacks_one) {
            (true, _) => Some(Range::from(CLOSED)),
            (false, true) => Some(Range::new(UNSEEN, OFFERED)),
            (false, false) => None,
        }
    }

    /// The old variable with the same meaning.
    pub fn counterpart(&self, var: Var) -> Option<Var> {
        let (old, names) = (self.old, self.names);
        let quest = |new| names.quests.before(new);
        let step = |new, at| Some((quest(new)?, names.parts(new).steps.before(at)?));
        let meaning = match self.new.meaning(var) {
            Meaning::Path(path) => match names.before(path)? {
                Path::Status(quest) => return Some(old.status(quest)),
                Path::Step(quest, step) => return Some(old.step_state(quest, step)),
                Path::Count(quest, step) => return Some(old.count(quest, step)),
                path => Meaning::Path(path),
            },
            Meaning::FailCount(new, at) => {
                step(new, at).map(|it| Meaning::FailCount(it.0, it.1))?
            }
            Meaning::Deadline(new, at) => step(new, at).map(|it| Meaning::Deadline(it.0, it.1))?,
            Meaning::SetsDone(new, at) => step(new, at).map(|it| Meaning::SetsDone(it.0, it.1))?,
            Meaning::Heard(new, at) => step(new, at).map(|it| Meaning::Heard(it.0, it.1))?,
            Meaning::CountBefore(new, at) => {
                step(new, at).map(|it| Meaning::CountBefore(it.0, it.1))?
            }
            holding @ Meaning::Holding(..) => holding,
            Meaning::Binding(new, at) => {
                Meaning::Binding(quest(new)?, names.parts(new).params.before(at)?)
            }
            Meaning::Granted(new, at) => {
                Meaning::Granted(quest(new)?, names.parts(new).rewards.before(at)?)
            }
            Meaning::Expiry(new) => Meaning::Expiry(quest(new)?),
            Meaning::Cooldown(new) => Meaning::Cooldown(quest(new)?),
            Meaning::Lapse(new) => Meaning::Lapse(quest(new)?),
            Meaning::Spent => return self.same_allowance(var),
        };
        old.find(meaning)
    }

    /// The old allowance that the same lines use up.
    fn same_allowance(&self, var: Var) -> Option<Var> {
        let spenders = |model: &Model<'_>, var| {
            Vec::from_iter(model.system.writers.of(var).iter().map(|it| it.by))
        };
        let own = spenders(self.new, var);
        let is_same = |&former: &Var| {
            let others = spenders(self.old, former);
            others.len() == own.len()
                && others
                    .iter()
                    .all(|&it| self.input_after(it).is_some_and(|it| own.contains(&it)))
        };
        let spent = self
            .old
            .system
            .effects(self.input_before(*own.first()?)?)
            .iter()
            .map(|it| it.var);
        let spent = spent
            .filter(|&it| self.old.meaning(it) == Meaning::Spent)
            .filter(is_same);
        spent.min_by_key(|&it| {
            self.old.system.variable(it).values != self.new.system.variable(var).values
        })
    }

    /// A counter that is new starts from the grants that the save records, unless the game has supplied it.
    fn counter(&self, var: Var) -> Source {
        let (old, new) = (&self.old.system, &self.new.system);
        if let Some(former) = self
            .counterpart(var)
            .filter(|&it| old.variable(it).kind == Kind::Counter)
        {
            let (was, is) = (old.variable(former).values, new.variable(var).values);
            return if is.hull(was) == is {
                Source::Same(former)
            } else {
                Source::Clamped(former)
            };
        }
        let own = self.new.pack.counter(self.new.name(var));
        let Some(own) = own.filter(|&it| !self.new.pack.counters[it as usize].is_supplied()) else {
            return Source::Any;
        };
        let mut terms = Vec::new();
        for (quest, former) in self
            .new
            .quests()
            .filter_map(|it| Some((it, self.names.quests.before(it)?)))
        {
            for (at, reward) in (0..).zip(&self.new.quest(quest).rewards) {
                let (
                    Some(ir::Effect::Add {
                        counter,
                        amount,
                        subtracts,
                        ..
                    }),
                    Some(was),
                ) = (&reward.effect, self.names.parts(quest).rewards.before(at))
                else {
                    continue;
                };
                let source = self.old.quest(former);
                // Where steps can go back, their states do not say what was granted.
                let can_go_back = self.old.pack.abandon
                    || granters(source, was).any(|it| source.steps[it as usize].repeat)
                        && granters(source, was).count() > 1;
                match (*counter, amount.given()) {
                    (ir::CounterRef::Listed(other), _) if other != own => {}
                    (ir::CounterRef::Listed(_), Some(amount))
                        if !can_go_back && source.repeat == self.new.quest(quest).repeat =>
                    {
                        // A run that has ended leaves no record of its grants, if another follows.
                        let mut tests = granted(self.old, former, was);
                        tests.retain(|it| old.variable(it.var).kind != Kind::Whole);
                        terms.push((
                            tests,
                            if *subtracts {
                                amount.saturating_neg()
                            } else {
                                amount
                            },
                        ));
                    }
                    _ => return Source::Any,
                }
            }
        }
        Source::Sum(terms)
    }

    fn find_source(&self, var: Var) -> Source {
        let (variable, former) = (self.new.system.variable(var), self.counterpart(var));
        let same = former.map_or(Source::Fresh, Source::Same);
        let has_same_values =
            former.is_none_or(|it| self.old.scalars.0.get(&it) == self.new.scalars.0.get(&var));
        let Some(old_quest) = self.names.quests.before(variable.owner) else {
            return match self.new.meaning(var) {
                Meaning::Spent
                    if former.is_none() && !self.new.system.writers.of(var).is_empty() =>
                {
                    Source::Any
                }
                Meaning::Spent
                    if former.is_some_and(|it| {
                        self.old.system.variable(it).values.hi > variable.values.hi
                    }) =>
                {
                    former.map_or(same, Source::Clamped)
                }
                Meaning::Path(path) if self.names.merged.contains(&path) => Source::Any,
                _ if variable.kind == Kind::Counter => self.counter(var),
                _ if has_same_values => same,
                _ => Source::Any,
            };
        };
        let (quest, parts) = (variable.owner, self.names.parts(variable.owner));
        let (old, new) = (self.old.quest(old_quest), self.new.quest(quest));
        let has_merged = [&parts.steps, &parts.outcomes, &parts.rewards]
            .iter()
            .any(|it| !it.merged.is_empty());
        // Runs that are behind a save have no place in the model of a quest that does not repeat.
        let stops_repeating = old.repeat && !new.repeat;
        let lacks_a_param = self.restarts.contains_key(&quest)
            && new.params.len()
                > (0..old.params.len() as u32)
                    .filter_map(|it| parts.params.after(it))
                    .count();
        let old_status = self.old.status(old_quest);
        let by_status = |value: &dyn Fn(u32) -> Option<i64>, otherwise: &dyn Fn(i64) -> i64| {
            let of =
                |status: i64| u32::try_from(status - CLOSED).map_or(Some(otherwise(status)), value);
            Source::Mapped(
                old_status,
                (0..=self.old.system.variable(old_status).values.hi)
                    .map(of)
                    .collect(),
            )
        };
        match self.new.meaning(var) {
            Meaning::Path(Path::Status(_))
                if has_merged
                    || stops_repeating
                    || self.names.quests.merged.contains(&quest)
                    || lacks_a_param && new.repeat && !old.repeat =>
            {
                Source::Unknown(former)
            }
            Meaning::Path(Path::Status(_)) => {
                let closed = |at| {
                    if new.repeat {
                        Some(UNSEEN)
                    } else {
                        Some(CLOSED + i64::from(parts.outcomes.after(at)?))
                    }
                };
                match by_status(&closed, &|status| status) {
                    Source::Mapped(_, values)
                        if (0..).zip(&values).all(|(at, &it)| it == Some(at)) =>
                    {
                        same
                    }
                    mapped => mapped,
                }
            }
            Meaning::Path(Path::Runs(_)) if !old.repeat => by_status(&|_| Some(1), &|_| 0),
            Meaning::Path(Path::OutcomeRuns(_, at)) if !old.repeat => by_status(
                &|it| Some((parts.outcomes.after(it) == Some(at)).into()),
                &|_| 0,
            ),
            Meaning::Path(Path::Streak(_))
                if old.cooldown != new.cooldown || old.repeat != new.repeat =>
            {
                Source::Unknown(former)
            }
            Meaning::Granted(_, at) if former.is_none() && parts.rewards.before(at).is_some() => {
                Source::Any
            }
            Meaning::SetsDone(_, at) if former.is_none() && parts.steps.before(at).is_some() => {
                Source::Any
            }
            Meaning::Binding(..) if lacks_a_param && former.is_some() => Source::Any,
            _ if !has_same_values => Source::Unknown(former),
            meaning if matches!(variable.kind, Kind::Timer(_)) => {
                self.timer(var, meaning, old_status)
            }
            _ => same,
        }
    }

    /// A deadline that is new gets its whole time. Any other timer counts from when it would have begun.
    fn timer(&self, var: Var, meaning: Meaning<'l>, old_status: Var) -> Source {
        let (kind, former) = (self.new.system.variable(var).kind, self.counterpart(var));
        let former_kind = former.map(|it| self.old.system.variable(it).kind);
        let is_longer = match (former_kind, kind) {
            (Some(Kind::Timer(old)), Kind::Timer(new)) => {
                old.on_play_clock == new.on_play_clock
                    && matches!((old.period, new.period), (Period::Fixed(was), Period::Fixed(is)) if was <= is)
            }
            _ => false,
        };
        let timer = |follows, runs_in, may_be_due| Source::Timer {
            follows,
            runs_in,
            may_be_due,
        };
        match (meaning, former) {
            (_, Some(former)) if former_kind == Some(kind) => Source::Same(former),
            (Meaning::Deadline(quest, step), _) => {
                let state = self.counterpart(self.new.step_state(quest, step));
                state.map_or(Source::Fresh, |it| {
                    timer(
                        it,
                        Range::new(AVAILABLE, ACTIVE),
                        former.is_some() && !is_longer,
                    )
                })
            }
            (Meaning::Expiry(_), _) => timer(old_status, Range::only(OPEN), !is_longer),
            _ => Source::Any,
        }
    }

    pub fn source(&self, var: Var) -> &Source {
        &self.sources[var as usize]
    }

    pub fn input_after(&self, old: Id) -> Option<Id> {
        self.inputs.get(&old).copied()
    }

    pub fn input_before(&self, new: Id) -> Option<Id> {
        self.formers.get(&new).copied()
    }

    /// The old quest's status, and those of its values at which this variable is reset instead of loaded.
    fn reset(&self, var: Var) -> Option<(Var, Range)> {
        let quest = self.new.system.variable(var).owner;
        let statuses = *self.restarts.get(&quest)?;
        let outlives_a_run = matches!(
            self.new.meaning(var),
            Meaning::Path(Path::Runs(_) | Path::OutcomeRuns(..) | Path::Streak(_))
                | Meaning::Cooldown(_)
                | Meaning::Lapse(_)
                | Meaning::Binding(..)
        );
        let status = self.old.status(self.names.quests.before(quest)?);
        (!outlives_a_run).then_some((status, statuses))
    }

    /// The old variables that decide this one's value.
    pub fn reads(&self, var: Var) -> impl Iterator<Item = Var> {
        let own = match *self.source(var) {
            Source::Same(old)
            | Source::Clamped(old)
            | Source::Mapped(old, _)
            | Source::Timer { follows: old, .. } => Some(old),
            Source::Unknown(old) => old,
            Source::Fresh | Source::Any | Source::Sum(_) => None,
        };
        let terms = if let Source::Sum(terms) = self.source(var) {
            &terms[..]
        } else {
            &[]
        };
        own.into_iter()
            .chain(terms.iter().flat_map(|it| &it.0).map(|it| it.var))
            .chain(self.reset(var).map(|it| it.0))
    }

    /// The values that a variable can be loaded with, and whether those are surely all.
    pub fn load(&self, var: Var, old: impl Fn(Var) -> i64) -> (Range, bool) {
        let Variable {
            initial, values, ..
        } = *self.new.system.variable(var);
        let only = |value: i64| Range::only(value.clamp(values.lo, values.hi));
        match *self.source(var) {
            Source::Unknown(former) => (only(former.map_or(initial, old)), false),
            _ if self
                .reset(var)
                .is_some_and(|(status, at)| at.contains(old(status))) =>
            {
                (only(initial), true)
            }
            Source::Same(former) | Source::Clamped(former) => (only(old(former)), true),
            Source::Sum(ref terms) => {
                let granted = terms
                    .iter()
                    .filter(|it| it.0.iter().any(|test| test.passes(old(test.var))));
                (
                    only(granted.fold(initial, |sum, it| sum.saturating_add(it.1))),
                    true,
                )
            }
            Source::Mapped(former, ref table) => {
                table[old(former) as usize].map_or((only(initial), false), |it| (only(it), true))
            }
            Source::Fresh => (only(initial), true),
            Source::Any => (values, true),
            Source::Timer {
                follows,
                runs_in,
                may_be_due,
            } if runs_in.contains(old(follows)) => (
                Range::new(RUNNING, if may_be_due { DUE } else { RUNNING }),
                true,
            ),
            Source::Timer { .. } => (only(IDLE), true),
        }
    }

    /// The one old variable that this one is a function of, if it is.
    pub fn origin(&self, var: Var) -> Option<Var> {
        match *self.source(var) {
            _ if self.reset(var).is_some() => None,
            Source::Same(old) => Some(old),
            Source::Mapped(old, ref table) if !table.contains(&None) => Some(old),
            _ => None,
        }
    }

    /// For a variable with an [origin](Self::origin): a range that holds what these old values load as.
    pub fn image(&self, var: Var, old: Range) -> Range {
        match self.source(var) {
            Source::Mapped(_, table) => {
                let images = (0..)
                    .zip(table)
                    .filter(|it| old.contains(it.0))
                    .filter_map(|it| it.1.map(Range::only));
                images.reduce(Range::hull).unwrap_or(old)
            }
            _ => old,
        }
    }

    /// Whether a save that passes the old test is sure to pass the new one as it loads.
    pub fn implies(&self, old: Test, new: Test) -> bool {
        if self.origin(new.var) != Some(old.var) {
            return false;
        }
        let values = self.old.system.variable(old.var).values;
        match self.source(new.var) {
            Source::Mapped(_, table) => (0..)
                .zip(table)
                .all(|(at, it)| !old.passes(at) || it.is_some_and(|it| new.passes(it))),
            _ => !overlap(old, new.negated(), values),
        }
    }
}

/// Whether one of the values passes both tests.
pub fn overlap(left: Test, right: Test, values: Range) -> bool {
    let edges = left
        .edges()
        .chain(right.edges())
        .filter(|&it| values.contains(it));
    edges
        .chain([values.lo])
        .any(|it| left.passes(it) && right.passes(it))
}

/// The steps that grant a reward, or take it. A failed ending does neither.
pub fn granters(quest: &ir::Quest<'_>, reward: u32) -> impl Iterator<Item = u32> + use<> {
    let is_failure = |step: &ir::Step<'_>| {
        step.outcome
            .is_some_and(|it| quest.outcomes[it as usize].failed)
    };
    let grants = |step: &ir::Step<'_>| {
        (step.grants.contains(&reward) || step.takes.contains(&reward)) && !is_failure(step)
    };
    Vec::from_iter(
        (0..)
            .zip(&quest.steps)
            .filter(|it| grants(it.1))
            .map(|it| it.0),
    )
    .into_iter()
}

/// Tests, any of which shows that a reward was granted in some run.
pub fn granted(model: &Model<'_>, quest: u32, reward: u32) -> Vec<Test> {
    let source = model.quest(quest);
    let by_step = |at: u32| {
        source.steps[at as usize]
            .outcome
            .map_or(Test::is(model.step_state(quest, at), DONE), |it| {
                model.reached(quest, it)
            })
    };
    let by_outcome = source.rewards[reward as usize]
        .outcome
        .map(|it| model.reached(quest, it));
    granters(source, reward)
        .map(by_step)
        .chain(by_outcome)
        .collect()
}

//! Showing a harm: the engine plays the old pack, and the real loader takes that game into the new one.

use std::cell::OnceCell;

use oqf::StepState;
use oqf::engine::{Engine, Notice};
use oqf::playthrough::Line;
use oqf::save::Change;
use oqf::table::Table;
use rustc_hash::FxHashMap;

use super::goals::{Goal, Want};
use super::link::{Link, Source};
use super::outlook::{self, First, can_get};
use crate::decide::{Facts, planner};
use crate::find::{self, Move, Stage, Task, Trial};
use crate::ir::Variable as Path;
use crate::refute::relaxation::Relaxation;
use crate::semantics::*;
use crate::work::Work;

/// A play of a large pack is trimmed as a whole if it has at most this many lines.
const SHORT_PLAY: usize = 60;

pub struct Court<'c> {
    pub link: &'c Link<'c>,
    /// The old pack's and the new one's. Those of the new pack only guide its planner.
    pub facts: [&'c Facts<'c>; 2],
    pub tables: [Table<'c>; 2],
}

/// A game that the new pack has loaded.
pub struct Loaded<'c> {
    pub stage: Stage<'c>,
    pub changes: Vec<Change>,
    /// What came about as it settled.
    events: Vec<Event>,
    outlook: OnceCell<(Indexed, Relaxation)>,
}

impl Loaded<'_> {
    /// What the whole pack may still do.
    pub fn outlook(&self) -> &(Indexed, Relaxation) {
        self.outlook
            .get_or_init(|| outlook::relaxation(&self.stage))
    }
}

impl<'c> Court<'c> {
    /// Leaves the stage at a short play whose save is harmed, if one of the scripts leads near one.
    pub fn find(
        &self,
        stage: &mut Stage<'c>,
        goal: &Goal,
        scripts: Vec<Script>,
        work: &mut Work,
    ) -> bool {
        let mut found = None;
        for script in scripts {
            stage.reset();
            find::sweep(
                &mut planner(stage, self.facts[0]),
                &mut [Trial::from(Task::Script(script))],
                &mut |planner, _, start| {
                    let depth = planner.stage.depth();
                    if planner.stage.circles {
                        return false;
                    }
                    for last in [None]
                        .into_iter()
                        .chain(self.last_moves(planner.stage).into_iter().map(Some))
                    {
                        if last.is_none_or(|it| planner.stage.play(&it))
                            && self.is_harmed(planner.stage, goal, work)
                        {
                            found = Some((planner.stage.keep(), start));
                            return true;
                        }
                        planner.stage.back_to(depth);
                    }
                    false
                },
            );
            if found.is_some() || work.is_spent() {
                break;
            }
        }
        let Some((play, start)) = found else {
            return false;
        };
        stage.go_to(play);
        let facts = self.facts[0];
        let lead_in = if stage.depth() <= SHORT_PLAY {
            0
        } else {
            start
        };
        if stage.depth() - lead_in <= SHORT_PLAY {
            let work = &mut Work::new(facts.budget);
            find::trim(stage, lead_in, &mut |stage| {
                self.is_harmed(stage, goal, work)
            });
        }
        true
    }

    /// What a slice of the old pack cannot see the point of: waiting short of a deadline, or using up
    /// what only the new version limits.
    fn last_moves(&self, stage: &Stage<'c>) -> Vec<Move> {
        let Link { old, new, .. } = *self.link;
        let is_timer =
            |model: &Model<'_>, var| matches!(model.system.variable(var).kind, Kind::Timer(_));
        let mut spans = Vec::new();
        let changed =
            Vec::from_iter(new.system.vars().filter(|&it| {
                is_timer(new, it) && !matches!(self.link.source(it), Source::Same(_))
            }));
        if let Some(loaded) = (!changed.is_empty()).then(|| self.load(stage)).flatten() {
            spans.extend(changed.iter().filter_map(|&it| loaded.stage.time_left(it)));
            let formers = changed.iter().filter_map(|&it| self.link.counterpart(it));
            spans.extend(formers.filter_map(|it| Some(stage.time_left(it)? - 1)));
        }
        let waits = spans
            .into_iter()
            .filter(|&it| it > 0)
            .take(MOST_LAST_MOVES)
            .map(|span| Move::Wait {
                span,
                is_played: true,
            });
        let limits = new.system.vars().filter(|&it| {
            new.meaning(it) == Meaning::Spent && *self.link.source(it) == Source::Any
        });
        let uses_up = |var: Var| {
            let input = new
                .system
                .writers
                .of(var)
                .iter()
                .find_map(|it| self.link.input_before(it.by))?;
            matches!(
                old.sendings[&input],
                Sending::Happen(..) | Sending::Custom(..)
            )
            .then_some(())?;
            let count = if old.has_count(input) {
                u32::try_from(new.system.variable(var).values.hi).ok()?
            } else {
                1
            };
            Some(Move::Send {
                input,
                count,
                values: Vec::new(),
            })
        };
        waits
            .chain(limits.filter_map(uses_up).take(MOST_LAST_MOVES))
            .collect()
    }

    /// Whether the save of the stage's play is shown to be harmed.
    pub fn is_harmed(&self, stage: &Stage<'c>, goal: &Goal, work: &mut Work) -> bool {
        let Link {
            old, new, names, ..
        } = *self.link;
        let former = names.quests.before(goal.quest);
        let is_in_question = stage.depth() > 0
            && !stage.circles
            && (!goal.while_open || former.is_some_and(|it| stage.value(old.status(it)) == OPEN));
        let is_gain = goal.is_gain();
        if !is_in_question
            || is_gain
                && !goal
                    .before
                    .as_ref()
                    .is_none_or(|it| stage.holds(&it.guard()))
        {
            return false;
        }
        work.spend(stage.depth() + new.system.variables.len() / 16);
        let Some(mut loaded) = self.load(stage) else {
            return false;
        };
        if self.can_get(&mut loaded, &goal.after, goal.quest, work) != Some(is_gain) {
            return false;
        }
        let could = |(want, quest): (&Want, u32)| {
            can_get(
                self.facts[0],
                &mut self.copy(stage),
                want,
                quest,
                First::Play,
                work,
            ) == Some(true)
        };
        if !is_gain && !goal.before.as_ref().zip(former).is_none_or(could) {
            return false;
        }
        !goal.is_added
            || self.same_play(stage).is_some_and(|mut fresh| {
                (!goal.while_open || fresh.value(new.status(goal.quest)) == OPEN)
                    && can_get(
                        self.facts[1],
                        &mut fresh,
                        &goal.after,
                        goal.quest,
                        First::Play,
                        work,
                    ) == Some(true)
            })
    }

    pub fn can_get(
        &self,
        loaded: &mut Loaded<'c>,
        want: &Want,
        quest: u32,
        work: &mut Work,
    ) -> Option<bool> {
        // No game has a reason to bind a quest that is open already, so that is no way out.
        let lacks_a_param = loaded
            .changes
            .iter()
            .any(|it| matches!(it, Change::ParamMissing { .. }));
        let first = if lacks_a_param {
            First::Refute
        } else {
            First::Play
        };
        match want.events.iter().any(|it| loaded.events.contains(it)) {
            true => Some(true),
            false => can_get(self.facts[1], &mut loaded.stage, want, quest, first, work),
        }
    }

    /// Those of the goals that the stage's save plainly loses too. One sweep shows what it could get before.
    pub fn also_harmed(
        &self,
        stage: &Stage<'c>,
        loaded: &Loaded<'c>,
        goals: &[&Goal],
    ) -> Vec<bool> {
        let Link { old, new, .. } = *self.link;
        let (system, relaxation) = loaded.outlook();
        let is_lost = |goal: &Goal| {
            let may_happen = |event: &Event| {
                loaded.events.contains(event)
                    || new.causes(*event).iter().any(|&id| relaxation.can_fire(id))
            };
            !goal.is_added
                && !goal.is_gain()
                && !relaxation.may_hold(system, &goal.after.guard())
                && !goal.after.events.iter().any(may_happen)
        };
        let events = |goal: &Goal| {
            let (quest, before) = self
                .link
                .names
                .quests
                .before(goal.quest)
                .zip(goal.before.as_ref())
                .filter(|_| is_lost(goal))?;
            let outcomes = (0..old.quest(quest).outcomes.len() as u32)
                .filter(|&it| before.tests.contains(&old.reached(quest, it)));
            Some((
                stage.holds(&before.guard()),
                Vec::from_iter(
                    outcomes
                        .map(|it| old.ending(quest, it))
                        .chain(before.events.iter().copied()),
                ),
            ))
        };
        let (events, mut onward) = (
            Vec::from_iter(goals.iter().map(|it| events(it))),
            self.copy(stage),
        );
        let firsts = events
            .iter()
            .flatten()
            .filter(|it| !it.0)
            .filter_map(|it| it.1.first());
        let mut trials = Vec::from_iter(firsts.map(|&it| Trial::from(Task::Event(it))));
        find::sweep(
            &mut planner(&mut onward, self.facts[0]),
            &mut trials,
            &mut |_, _, _| false,
        );
        let could = |(has, events): (bool, Vec<Event>)| {
            has || events.iter().any(|&it| onward.seen(it).is_some())
        };
        events.into_iter().map(|it| it.is_some_and(could)).collect()
    }

    /// The same game, on a stage that has seen nothing yet.
    fn copy(&self, stage: &Stage<'c>) -> Stage<'c> {
        let old = self.link.old;
        let spent = old
            .system
            .vars()
            .filter(|&it| old.meaning(it) == Meaning::Spent)
            .map(|it| (it, stage.value(it)));
        Stage::at(
            old,
            self.tables[0].clone(),
            stage.engine().clone(),
            spent.collect(),
        )
    }

    /// `None` if the new model cannot stand for the game that comes of it.
    pub fn load(&self, stage: &Stage<'c>) -> Option<Loaded<'c>> {
        let (new, t) = (self.link.new, &self.tables[1]);
        let (engine, changes) = oqf::save::carry(&self.tables[0], stage.engine(), t);
        let event = |notice: &Notice| match *notice {
            Notice::Step {
                step,
                to: StepState::Done,
                ..
            } => Some(Event::Finishes(
                t.steps.quest.at(step),
                t.steps.place.at(step),
            )),
            Notice::Offered { quest } => Some(Event::Offered(quest)),
            Notice::Outcome { outcome } => {
                let quest = t.outcomes.quest.at(outcome);
                Some(new.ending(quest, outcome - t.quests.outcomes.start(quest)))
            }
            _ => None,
        };
        let events = engine.notices.iter().filter_map(event).collect();
        let is_settled = !changes.iter().any(|it| matches!(it, Change::Unsettled(_)));
        Some(Loaded {
            stage: self.take_up(stage, engine).filter(|_| is_settled)?,
            changes,
            events,
            outlook: OnceCell::new(),
        })
    }

    /// A new game of the new pack that has had the lines of the stage's play.
    fn same_play(&self, stage: &Stage<'c>) -> Option<Stage<'c>> {
        let (t, mut engine) = (&self.tables[1], Engine::at_epoch(&self.tables[1]));
        for mut line in stage.lines_since(0) {
            self.rename(&mut line);
            engine.play(t, &line).ok()?;
        }
        self.take_up(stage, engine)
    }

    fn rename(&self, line: &mut Line) {
        let (&Link { new, names, .. }, t) = (self.link, &self.tables[0]);
        let after = |id: &str| names.quests.after(t.find_quest(id)?);
        let rename = |id: &mut String, is_flag: bool| {
            let renamed = self.link.old.meanings.iter().find_map(|it| match *it {
                Meaning::Path(path @ (Path::Flag(name) | Path::Var(name)))
                    if name == id && matches!(path, Path::Flag(_)) == is_flag =>
                {
                    names.after(path)
                }
                _ => None,
            });
            if let Some(Path::Flag(name) | Path::Var(name)) = renamed {
                *id = name.to_owned();
            }
        };
        match line {
            Line::Flag(flag, _) => rename(flag, true),
            Line::Vars(values) => values.iter_mut().for_each(|it| rename(&mut it.0, false)),
            Line::Offer(id) | Line::Accept(id) | Line::Abandon(id) | Line::Bind(id, _) => {
                if let Some(quest) = after(id) {
                    *id = new.quest(quest).id().to_owned();
                }
            }
            Line::Custom { quest: id, step } => {
                let row = t.find_quest(id).and_then(|it| t.find_step(it, step));
                let at = |quest: u32| {
                    Some((
                        quest,
                        names.parts(quest).steps.after(t.steps.place.at(row?))?,
                    ))
                };
                if let Some((quest, at)) = after(id).and_then(at) {
                    (*id, *step) = (
                        new.quest(quest).id().to_owned(),
                        new.step(quest, at).id().to_owned(),
                    );
                }
            }
            _ => {}
        }
    }

    /// A stage for a game of the new pack, in which the stage's play has used up what it sent.
    fn take_up(&self, stage: &Stage<'c>, engine: Engine) -> Option<Stage<'c>> {
        let (new, t) = (self.link.new, &self.tables[1]);
        let mut spent = FxHashMap::default();
        for next in stage.moves_since(0) {
            let Move::Send { input, count, .. } = next else {
                continue;
            };
            let effects = self
                .link
                .input_after(input)
                .map_or(&[][..], |it| new.system.effects(it));
            for var in effects
                .iter()
                .map(|it| it.var)
                .filter(|&it| new.meaning(it) == Meaning::Spent)
            {
                let total: &mut i64 = spent.entry(var).or_default();
                *total = (*total + i64::from(count)).min(new.system.variable(var).values.hi);
            }
        }
        for var in new
            .system
            .vars()
            .filter(|&it| new.meaning(it) == Meaning::Spent && *self.link.source(it) != Source::Any)
        {
            spent.insert(var, self.link.load(var, |it| stage.value(it)).0.lo);
        }
        let is_read =
            |var: Var| new.meaning(var) == Meaning::Spent || new.read(t, &engine, var).is_some();
        let has_run_once = |quest: u32| {
            let is_closed = engine.state.status(t, quest) == oqf::QuestStatus::Closed;
            new.quest(quest).repeat
                || engine.state.records[quest as usize].runs == u32::from(is_closed)
        };
        let is_faithful = new.system.vars().all(is_read) && new.quests().all(has_run_once);
        is_faithful.then(|| Stage::at(new, t.clone(), engine, spent))
    }
}

/// Of each kind, so many last moves are tried after a script.
const MOST_LAST_MOVES: usize = 6;

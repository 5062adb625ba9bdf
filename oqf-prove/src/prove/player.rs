//! Playing the real engine, within the rules of the game.

use oqf::engine::{Engine, Happening, Input, Name, Notice};
use oqf::playthrough::Line;
use oqf::{Error, ObjectiveKind, Value};

use super::rules::{Spent, line_of};
use super::world::World;
use crate::ir::{Slot, Variable};

/// A move in a route. Quests are numbered as in the scene that the route was found in, and
/// objectives go by their place, so that one route serves every quest of the same shape.
/// A large pack keeps many, so the rare ones are boxed.
#[derive(Clone, Debug)]
pub enum Act {
    Offer(u32),
    Accept(u32),
    Bind(u32, Vec<(String, Value<'static>)>),
    /// Sends what an objective waits for; with no amount, as much as it still needs.
    Count {
        quest: u32,
        step: u32,
        fails: bool,
        amount: Option<u32>,
    },
    Line(Box<Line>),
    /// Moves the calendar to this long after the route's start. Unless told, play time keeps up.
    Time {
        at: i64,
        played: Option<i64>,
    },
    Await(Box<Cue>),
}

impl Act {
    pub fn line(line: Line) -> Self {
        Act::Line(Box::new(line))
    }
}

/// Something that quests outside a scene do.
#[derive(Clone, Debug, PartialEq)]
pub enum Cue {
    /// They give the scene's nth stand-in this truth.
    StandIn(usize, bool),
    Flag(String, Value<'static>),
}

/// An input that does nothing, for when the pack must be evaluated first.
pub const NUDGE: Line = Line::Wait(0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The game cannot do that, or it had no effect.
    Refused,
    Loops,
    TooSlow,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        match error {
            Error::NeverSettles => Halt::Loops,
            Error::SettlesTooSlowly => Halt::TooSlow,
            _ => Halt::Refused,
        }
    }
}

#[derive(Clone)]
pub struct Player {
    pub engine: Engine,
    pub spent: Spent,
    /// What was played, if that is being written down.
    pub lines: Option<Vec<Line>>,
    /// Unset, an input is applied and left unsettled.
    pub settles: bool,
}

impl Player {
    pub fn new(world: &World<'_>) -> Self {
        Self {
            engine: Engine::at_epoch(&world.t),
            spent: Spent::new(),
            lines: None,
            settles: true,
        }
    }

    /// A new game whose lines are written down.
    pub fn recording(world: &World<'_>) -> Self {
        Self {
            lines: Some(Vec::new()),
            ..Self::new(world)
        }
    }

    /// The bit of a step's state, a quest's status or an outcome.
    pub fn mark(&self, world: &World<'_>, variable: Variable<'_>) -> u8 {
        self.engine.state.marks[world.mark(variable)]
    }

    /// The events since they were last cleared.
    pub fn notices(&self) -> &[Notice] {
        &self.engine.notices
    }

    pub fn line(&mut self, world: &World<'_>, line: &Line) -> Result<(), Halt> {
        let t = &world.t;
        let allowed = match line {
            Line::Flag(flag, _) => world.rules.game_sets(flag),
            Line::Offer(quest) => t
                .find_quest(quest)
                .is_some_and(|quest| world.quest(quest).unlock.is_none()),
            Line::Clock(at) => *at >= self.engine.state.now.at,
            _ => true,
        };
        if !allowed || !world.rules.once.spend(&mut self.spent, line) {
            return Err(Halt::Refused);
        }
        if let Some(lines) = &mut self.lines {
            lines.push(line.clone());
        }
        line.resolve(t, self.engine.state.now.at, |input, times| {
            self.input(world, input, times)
        })
    }

    fn input(&mut self, world: &World<'_>, input: Input<'_>, times: u32) -> Result<(), Halt> {
        let t = &world.t;
        if let Input::Happen(happening) = &input {
            self.engine.repeat(t, happening, times.saturating_sub(1))?;
        }
        let took_effect = self.engine.apply(t, input)?;
        if self.settles {
            self.engine.settle(t)?;
        }
        if took_effect {
            Ok(())
        } else {
            Err(Halt::Refused)
        }
    }

    /// `members` are the scene's quests in this world, and `origin` is when the route started.
    pub fn act(
        &mut self,
        world: &World<'_>,
        members: &[u32],
        origin: i64,
        act: &Act,
    ) -> Result<(), Halt> {
        let id = |quest: u32| world.quest(members[quest as usize]).id().to_owned();
        match act {
            Act::Accept(quest) if self.lines.is_none() => {
                self.input(world, Input::Accept(members[*quest as usize]), 1)
            }
            Act::Accept(quest) => self.line(world, &Line::Accept(id(*quest))),
            Act::Offer(quest) => self.line(world, &Line::Offer(id(*quest))),
            Act::Bind(quest, values) => self.line(world, &Line::Bind(id(*quest), values.clone())),
            &Act::Count {
                quest,
                step,
                fails,
                amount,
            } => self.count(world, members[quest as usize], step, fails, amount),
            Act::Line(line) => self.line(world, line),
            Act::Time { at, played } => self.pass_time(world, origin + at, *played),
            Act::Await(_) => Ok(()),
        }
    }

    pub fn pass_time(
        &mut self,
        world: &World<'_>,
        until: i64,
        played: Option<i64>,
    ) -> Result<(), Halt> {
        /// A longer wait reads better as a date.
        const LONG_WAIT: i64 = 400 * 24 * 3_600_000;
        let span = (until - self.engine.state.now.at).max(0);
        let played = played.unwrap_or(if span > LONG_WAIT { 0 } else { span });
        if span > played {
            self.line(world, &Line::Clock(until - played))?;
        }
        if played > 0 {
            self.line(world, &Line::Wait(played))
        } else {
            Ok(())
        }
    }

    pub fn count(
        &mut self,
        world: &World<'_>,
        quest: u32,
        step: u32,
        fails: bool,
        amount: Option<u32>,
    ) -> Result<(), Halt> {
        let (t, source) = (&world.t, world.step(quest, step));
        let step_row = world.step_row(quest, step);
        let (Some(row), Some(objective)) = (
            world.objective_row(step_row, fails),
            source.objectives()[usize::from(fails)],
        ) else {
            return Err(Halt::Refused);
        };
        let amount = amount.unwrap_or_else(|| {
            self.engine
                .state
                .target(t, row)
                .saturating_sub(self.engine.counted(t, row))
                .max(1)
        });
        if let (Slot::Given(subject), None | Some(Slot::Given(_)), None, true) = (
            objective.subject,
            objective.topic,
            &self.lines,
            world.rules.once.is_empty(),
        ) {
            let topic = objective.topic.and_then(Slot::given).unwrap_or("");
            let mut happening = Happening {
                topic: Name {
                    row: t.objectives.topic.link(row),
                    bytes: topic.as_bytes(),
                },
                ..Happening::new(
                    objective.kind,
                    Name {
                        row: t.objectives.subject.link(row),
                        bytes: subject.as_bytes(),
                    },
                )
            };
            match objective.kind {
                ObjectiveKind::Custom => happening = Happening::custom(step_row),
                ObjectiveKind::Collect => happening.amount = amount,
                _ => {}
            }
            return self.input(world, Input::Happen(happening), amount / happening.amount);
        }
        let line = self.line_for(world, row, amount).ok_or(Halt::Refused)?;
        // Only these three have a count in a playthrough.
        let counted = takes_amount(objective.kind);
        (0..if counted { 1 } else { amount }).try_for_each(|_| self.line(world, &line))
    }

    /// The line that sends exactly what an objective waits for, with its parameters applied.
    pub fn line_for(&self, world: &World<'_>, row: u32, amount: u32) -> Option<Line> {
        let t = &world.t;
        let (quest, step) = world.step_at(t.objectives.step.at(row));
        let source = world.step(quest, step);
        let objective = source.objectives()[t.objectives.fails.at(row) as usize]?;
        let name = |slot: Slot<&str>| match slot {
            Slot::Given(name) => Some(name.to_owned()),
            Slot::Param(param) => {
                let value = world.value(&self.engine, Variable::Param(quest, param));
                value.as_str().map(str::to_owned)
            }
        };
        let topic = match objective.topic {
            Some(topic) => Some(name(topic)?),
            None => None,
        };
        let counted = takes_amount(objective.kind);
        let ids = [world.quest(quest).id(), source.id()];
        Some(line_of(
            objective.kind,
            ids,
            &name(objective.subject)?,
            topic.as_deref(),
            if counted { amount } else { 1 },
        ))
    }
}

/// Whether a line of this kind can say how many.
fn takes_amount(kind: ObjectiveKind) -> bool {
    matches!(
        kind,
        ObjectiveKind::Kill | ObjectiveKind::Collect | ObjectiveKind::Event
    )
}

/// The lines that give flags and game variables these values: a line a flag, and one for the rest.
pub fn setting_lines<'v>(
    values: impl IntoIterator<Item = &'v (Variable<'v>, Value<'v>)>,
) -> Vec<Line> {
    let (mut lines, mut vars) = (Vec::new(), Vec::new());
    for (variable, value) in values {
        match variable {
            Variable::Flag(flag) => {
                lines.push(Line::Flag((*flag).to_owned(), value.clone().into_owned()))
            }
            Variable::Var(var) => vars.push(((*var).to_owned(), value.clone().into_owned())),
            _ => {}
        }
    }
    lines.extend((!vars.is_empty()).then_some(Line::Vars(vars)));
    lines
}

/// The game that a playthrough leads to.
pub fn replay(world: &World<'_>, lines: &[Line]) -> Player {
    let mut player = Player::new(world);
    for line in lines {
        player.engine.notices.clear();
        let _ = player.line(world, line);
    }
    player
}

/// The events that come again and again in a game that did not settle.
pub fn loop_notices(world: &World<'_>, player: &Player) -> impl Iterator<Item = Notice> + use<> {
    let mut engine = player.engine.clone();
    engine.notices.clear();
    // It stopped in a state that it had been in before, so all that follows is the loop.
    let _ = engine.settle(&world.t);
    engine.notices.into_iter()
}

/// The quests that keep moving in a game that did not settle.
pub fn moves_for_ever(world: &World<'_>, player: &Player) -> Vec<u32> {
    let moving = loop_notices(world, player).filter_map(|notice| match notice {
        Notice::Step { step, .. } => Some(world.t.steps.quest.at(step)),
        Notice::Withdrawn { quest } => Some(quest),
        _ => None,
    });
    let mut quests: Vec<u32> = moving.collect();
    quests.sort_unstable();
    quests.dedup();
    quests
}

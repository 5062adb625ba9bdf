//! One game on the real engine, which can be taken back and played on in another way.
//!
//! Every play that it has been told to keep is a path in one tree, so plays share their beginnings.

use oqf::engine::{Engine, Happening, Input, Notice, Rewind};
use oqf::playthrough::Line;
use oqf::table::Table;
use oqf::{ObjectiveKind, StepState, Value};
use rustc_hash::FxHashMap;

use crate::ir::Variable as Path;
use crate::semantics::*;

/// One line of a play.
#[derive(Clone, Debug, PartialEq)]
pub enum Move {
    /// `count` inputs or, of a pick-up, one with that many items.
    Send {
        input: Id,
        count: u32,
        values: Vec<(Var, i64)>,
    },
    /// So many milliseconds pass, with the play clock running or not.
    Wait { span: i64, is_played: bool },
}

/// A play from a new game, by its last node in the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Play(u32);

/// What is needed to take a move back.
struct Frame {
    play: Play,
    place: usize,
    marks: usize,
    is_opening: bool,
}

pub struct Stage<'s> {
    pub model: &'s Model<'s>,
    pub t: Table<'s>,
    game: Rewind,
    opening: Engine,
    /// Each node's parent and move. Node 0 is a new game.
    tree: Vec<(Play, Move)>,
    kept: usize,
    /// The moves that led here.
    trunk: Vec<Frame>,
    /// By variable: how many moves had been made when it last changed. Then by quest: when it was first accepted.
    changed: Vec<u32>,
    spent: FxHashMap<Var, i64>,
    /// The former values of `changed` and `spent`.
    marks: Vec<(usize, u32, Option<i64>)>,
    /// By event: the first play that brought it about.
    seen: Vec<Option<Play>>,
    pub(super) watches: FxHashMap<Watch, Event>,
    /// The events of the latest move.
    pub events: Vec<Event>,
    /// The least depth since this was last set.
    pub lowest: usize,
    /// The latest move left the quests moving for ever.
    pub circles: bool,
}

impl Move {
    /// Lets the quests settle, and does nothing else.
    pub const IDLE: Move = Move::Wait {
        span: 0,
        is_played: true,
    };
}

impl Move {
    /// The act that makes this move.
    pub fn act(&self) -> Act {
        match *self {
            Move::Send {
                input,
                count,
                ref values,
            } => Act::Send {
                input,
                choices: interpret::Choices {
                    amount: count.into(),
                    values: values.clone(),
                },
                until: None,
            },
            Move::Wait { span, is_played } => Act::Wait {
                at: span,
                played: if is_played { span } else { 0 },
            },
        }
    }
}

impl Play {
    pub const NEW_GAME: Play = Play(0);
}

impl<'s> Stage<'s> {
    /// A stage on which the quests have settled once, with no input that does anything.
    pub fn new(model: &'s Model<'s>, t: Table<'s>) -> Self {
        let opening = Engine::at_epoch(&t);
        Self::at(model, t, opening, FxHashMap::default())
    }

    /// Likewise for a game that is under way, and has `spent` so much of each allowance.
    pub fn at(
        model: &'s Model<'s>,
        t: Table<'s>,
        opening: Engine,
        spent: FxHashMap<Var, i64>,
    ) -> Self {
        let mut stage = Self {
            game: Rewind::new(opening.clone()),
            opening,
            tree: vec![(Play::NEW_GAME, Move::IDLE)],
            kept: 1,
            trunk: Vec::new(),
            changed: vec![0; model.system.variables.len() + model.pack.quests.len()],
            spent,
            marks: Vec::new(),
            seen: vec![None; model.event_count()],
            watches: model
                .watches
                .iter()
                .copied()
                .zip((0..).map(Event::Watched))
                .collect(),
            events: Vec::new(),
            lowest: 0,
            circles: false,
            model,
            t,
        };
        stage.play(&Move::IDLE);
        stage
    }

    pub fn engine(&self) -> &Engine {
        self.game.engine()
    }

    /// How many moves have been made.
    pub fn depth(&self) -> usize {
        self.trunk.len()
    }

    fn latest(&self) -> Play {
        self.trunk.last().map_or(Play::NEW_GAME, |frame| frame.play)
    }

    /// The play so far, which stays valid from now on.
    pub fn keep(&mut self) -> Play {
        self.kept = self.kept.max(self.latest().0 as usize + 1);
        self.latest()
    }

    pub fn seen(&self, event: Event) -> Option<Play> {
        self.seen[self.model.number(event)]
    }

    /// Has the stage look out for an event again, and gives what it had seen.
    pub fn forget(&mut self, event: Event) -> Option<Play> {
        self.seen[self.model.number(event)].take()
    }

    pub fn remember(&mut self, event: Event, play: Option<Play>) {
        self.seen[self.model.number(event)] = play;
    }

    /// Whether any limited input was sent before this depth.
    pub fn has_spent_before(&self, depth: usize) -> bool {
        self.spent
            .iter()
            .any(|(&var, &spent)| spent > 0 && self.changed(var) < depth)
    }

    #[inline]
    pub fn value(&self, var: Var) -> i64 {
        let read = self.model.read(&self.t, self.game.engine(), var);
        read.unwrap_or_else(|| self.spent.get(&var).copied().unwrap_or(0))
    }

    #[inline]
    pub fn passes(&self, test: Test) -> bool {
        test.passes(self.value(test.var))
    }

    pub fn holds(&self, guard: &Guard) -> bool {
        guard::holds(guard, &mut |node| match node {
            Node::Test(test) => self.passes(*test),
            Node::Pair(pair) => self.model.scalars.compare(pair, |var| self.value(var)),
            Node::AtLeast { .. } => unreachable!("not a leaf"),
        })
    }

    /// The depth that the latest change of a state, a flag or an allowance led to. It is 0 if there was none.
    pub fn changed(&self, var: Var) -> usize {
        self.changed[var as usize] as usize
    }

    /// The states, flags and allowances that the moves after the first `depth` have written.
    pub fn changed_since(&self, depth: usize) -> impl Iterator<Item = Var> {
        let marks = &self.marks[self
            .trunk
            .get(depth)
            .map_or(self.marks.len(), |frame| frame.marks)..];
        marks
            .iter()
            .filter(|it| it.0 < self.model.system.variables.len())
            .map(|it| it.0 as Var)
    }

    pub fn watched(&self, watch: Watch) -> Option<Event> {
        self.watches.get(&watch).copied()
    }

    /// The depth that a quest's first acceptance led to, or 0.
    pub fn first_accepted(&self, quest: u32) -> usize {
        self.changed[self.model.system.variables.len() + quest as usize] as usize
    }

    /// Whether the latest move left the game as it was.
    pub fn did_nothing(&self) -> bool {
        self.trunk.last().is_some_and(|frame| {
            frame.place == self.game.place()
                && self.marks[frame.marks..].iter().all(|it| it.2.is_none())
        })
    }

    /// How long a running timer has left.
    pub fn time_left(&self, timer: Var) -> Option<i64> {
        let (row, engine) = (self.model.timer_row(&self.t, timer)?, self.engine());
        Some(engine.due(&self.t, row)? - engine.state.now.on(&self.t, row)).filter(|&left| left > 0)
    }

    /// Makes a move, unless it would break a promise of the game's. Says whether it was made and the quests settled.
    pub fn play(&mut self, next: &Move) -> bool {
        let (system, frame) = (
            &self.model.system,
            (self.game.place(), self.marks.len(), !self.engine().indexed),
        );
        if let Move::Send {
            input,
            count,
            ref values,
        } = *next
        {
            let effects = system.effects(input);
            // A counter is supplied as its new total.
            let amount = match (effects.first(), &values[..]) {
                (
                    Some(Effect {
                        var,
                        op: Op::AddAmount,
                    }),
                    [(_, total)],
                ) => total - self.value(*var),
                (
                    Some(Effect {
                        var,
                        op: Op::TakeAmount,
                    }),
                    [(_, total)],
                ) => self.value(*var) - total,
                (
                    Some(Effect {
                        var,
                        op: Op::Choose(_),
                    }),
                    [(_, value)],
                ) if system.transition(input).role == Role::Supplies => {
                    (self.value(*var) != *value).into()
                }
                _ => count.into(),
            };
            let spent = |it: &Effect| {
                (
                    it.var,
                    self.value(it.var)
                        + if it.op == Op::AddAmount {
                            amount
                        } else {
                            count.into()
                        },
                )
            };
            let spent = Vec::from_iter(
                effects
                    .iter()
                    .filter(|it| system.variable(it.var).kind == Kind::Allowance)
                    .map(spent),
            );
            let is_repeated = count > 1 && !self.model.is_one_input(input);
            if amount <= 0
                || is_repeated && !self.model.can_repeat(input)
                || spent
                    .iter()
                    .any(|it| it.1 > system.variable(it.0).values.hi)
                || !self.holds(system.guard(input))
            {
                return false;
            }
            spent
                .into_iter()
                .for_each(|(var, spent)| self.mark(var as usize, Some(spent)));
        }
        self.circles = self.send(next).is_err();
        self.tree.push((self.latest(), next.clone()));
        self.trunk.push(Frame {
            play: Play(self.tree.len() as u32 - 1),
            place: frame.0,
            marks: frame.1,
            is_opening: frame.2,
        });
        self.watch(next);
        !self.circles
    }

    fn mark(&mut self, slot: usize, spent: Option<i64>) {
        let former = spent.map(|now| self.spent.insert(slot as Var, now).unwrap_or(0));
        self.marks.push((slot, self.changed[slot], former));
        self.changed[slot] = self.trunk.len() as u32 + 1;
    }

    fn send(&mut self, next: &Move) -> Result<(), oqf::Error> {
        let (model, t) = (self.model, &self.t.clone());
        let (id, count, values) = match *next {
            Move::Send {
                input,
                count,
                ref values,
            } => (input, count, values),
            Move::Wait { span, is_played } => {
                let at = Some(self.engine().state.now.at.saturating_add(span));
                return self.game.input(
                    t,
                    Input::Time {
                        at,
                        played: Some(if is_played { span } else { 0 }),
                    },
                    1,
                );
            }
        };
        values.iter().for_each(|it| self.mark(it.0 as usize, None));
        let value = |&(var, number): &(Var, i64)| model.scalars.value(var, number);
        let (vars, params, flag, mut times): (Vec<_>, Vec<_>, Value<'_>, u32);
        times = 1;
        let input = match model.sendings[&id] {
            Sending::Offer(quest) => Input::Offer(quest),
            Sending::Accept(quest) => {
                self.mark(model.status(quest) as usize, None);
                if self.first_accepted(quest) == 0 {
                    self.mark(model.system.variables.len() + quest as usize, None);
                }
                Input::Accept(quest)
            }
            Sending::Bind(quest) | Sending::Unbind(quest) => {
                params = values
                    .iter()
                    .map(|it| (model.name(it.0), value(it)))
                    .collect();
                Input::Bind(quest, &params)
            }
            Sending::Happen(kind, subject, topic) => {
                let amount = if kind == ObjectiveKind::Collect {
                    count
                } else {
                    1
                };
                times = count / amount;
                Input::Happen(Happening::named(t, kind, subject, topic, amount))
            }
            Sending::Custom(quest, step) => {
                Input::Happen(Happening::custom(model.step_row(quest, step)))
            }
            Sending::Flag(var) => {
                flag = value(&(
                    var,
                    values.first().map_or_else(|| self.value(var), |it| it.1),
                ));
                Input::Flag(model.cell(t, var), &flag)
            }
            Sending::Abandon(quest) => {
                self.mark(model.status(quest) as usize, None);
                Input::Abandon(quest)
            }
            Sending::Supply(var) if matches!(model.meaning(var), Meaning::Holding(..)) => {
                return self
                    .game
                    .supply_unlisted(t, model.full_name(var), values[0].1);
            }
            Sending::Look => {
                self.game.clear_notices();
                return Ok(());
            }
            Sending::Vars | Sending::Supply(_) => {
                vars = values
                    .iter()
                    .filter_map(|it| Some((model.cell(t, it.0)?, value(it))))
                    .collect();
                Input::Vars(&vars)
            }
            Sending::Time => Input::Nothing,
        };
        self.game.input(t, input, times)
    }

    /// Takes note of what the latest move brought about.
    fn watch(&mut self, made: &Move) {
        let (model, frame) = (self.model, self.trunk.pop().expect("a move was made"));
        self.events.clear();
        for at in 0..self.engine().notices.len() {
            let t = &self.t;
            let (var, event) = match self.game.engine().notices[at] {
                Notice::Offered { quest } => (model.status(quest), Some(Event::Offered(quest))),
                Notice::Withdrawn { quest } => (model.status(quest), None),
                Notice::Step { step, to, .. } => {
                    let (quest, place) = (t.steps.quest.at(step), t.steps.place.at(step));
                    let event = match to {
                        StepState::Available => Some(Event::Unlocks(quest, place)),
                        StepState::Done if t.steps.outcome.link(step).is_none() => {
                            Some(Event::Finishes(quest, place))
                        }
                        _ => None,
                    };
                    (model.step_state(quest, place), event)
                }
                Notice::Outcome { outcome } => {
                    let quest = t.outcomes.quest.at(outcome);
                    (
                        model.status(quest),
                        Some(model.ending(quest, outcome - t.quests.outcomes.start(quest))),
                    )
                }
                notice @ (Notice::FlagSet { .. } | Notice::FlagChanged { .. }) => {
                    let symbol = match notice {
                        Notice::FlagChanged { change, .. } => Some(t.changes.target.at(change)),
                        Notice::FlagSet { reward } => t.rewards.symbol.link(reward),
                        _ => None,
                    };
                    let name = symbol.map_or("", |flag| t.word(t.symbols.name.at(flag)));
                    let Some(flag) = model.find(Meaning::Path(Path::Flag(name))) else {
                        continue;
                    };
                    (flag, None)
                }
                Notice::Granted { .. }
                | Notice::Emitted { .. }
                | Notice::CounterChanged { .. }
                | Notice::Stopped { .. } => continue,
            };
            self.mark(var as usize, None);
            self.events.extend(event);
        }
        if !self.watches.is_empty() {
            let watched = super::watched::in_move(self, made);
            self.events
                .extend(watched.iter().filter_map(|it| self.watches.get(it)));
        }
        for &event in self.events.iter().filter(|_| !self.circles) {
            if self.seen[model.number(event)].is_none() {
                self.seen[model.number(event)] = Some(frame.play);
                self.kept = self.tree.len();
            }
        }
        self.trunk.push(frame);
    }

    /// Takes moves back until so many are left.
    pub fn back_to(&mut self, depth: usize) {
        let Some(&Frame { place, marks, .. }) = self.trunk.get(depth) else {
            return;
        };
        match depth {
            // Until something is sent, nothing has settled.
            _ if self.trunk[depth].is_opening => self.game = Rewind::new(self.opening.clone()),
            // Copying a new game is quicker than taking back a long one.
            1 if self.trunk[0].play == Play(1)
                && self.game.place() > self.changed.len() / 8 + 1000 =>
            {
                self.game = Rewind::new(self.opening.clone());
                let _ = self.send(&Move::IDLE);
            }
            _ => self.game.back_to(&self.t, place),
        }
        for (slot, changed, spent) in self.marks.drain(marks..).rev() {
            self.changed[slot] = changed;
            self.spent.extend(spent.map(|spent| (slot as Var, spent)));
        }
        self.trunk.truncate(depth);
        self.tree
            .truncate(self.kept.max(self.latest().0 as usize + 1));
        (self.lowest, self.circles) = (self.lowest.min(depth), false);
        self.events.clear();
    }

    /// Goes back to where [`Stage::new`] left it.
    pub fn reset(&mut self) {
        self.go_to(Play(1));
    }

    /// Makes a kept play the present one.
    pub fn go_to(&mut self, mut play: Play) {
        let mut ahead = Vec::new();
        let depth = loop {
            match self.trunk.binary_search_by_key(&play, |frame| frame.play) {
                Ok(at) => break at + 1,
                Err(_) if play == Play::NEW_GAME => break 0,
                Err(_) => ahead.push(play),
            }
            play = self.tree[play.0 as usize].0;
        };
        self.back_to(depth);
        for play in ahead.into_iter().rev() {
            let (size, next) = (self.tree.len(), self.tree[play.0 as usize].1.clone());
            self.play(&next);
            // It is the same play, so it needs no node of its own.
            if let Some(frame) = self.trunk.last_mut().filter(|_| self.kept <= size) {
                frame.play = play;
                self.tree.truncate(size);
            }
        }
    }

    /// The present play's moves, less the first `depth`.
    pub fn moves_since(&self, depth: usize) -> Vec<Move> {
        self.trunk[depth..]
            .iter()
            .map(|frame| self.tree[frame.play.0 as usize].1.clone())
            .collect()
    }

    /// The present play as `oqf play` reads it, less its first `depth` lines.
    pub fn lines_since(&self, depth: usize) -> Vec<Line> {
        let (mut now, mut lines) = (self.engine().state.now.at, Vec::new());
        for next in self.moves_since(depth).into_iter().rev() {
            lines.push(match next {
                Move::Send { input, .. } if self.model.sendings[&input] == Sending::Look => {
                    continue;
                }
                Move::Send {
                    input,
                    count,
                    ref values,
                } => self.model.line(input, count, values),
                Move::Wait { span, is_played } => {
                    now -= span;
                    if is_played {
                        Line::Wait(span)
                    } else {
                        Line::Clock(now + span)
                    }
                }
            });
        }
        lines.reverse();
        lines
    }
}

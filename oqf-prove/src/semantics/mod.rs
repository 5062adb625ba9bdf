//! The rules of play, stated once for every analysis.
//!
//! [`lower`] turns a pack into a [`System`]: whole-number variables, and guarded transitions over
//! them. Nothing else in the prover knows what a step or a reward does. This part is trusted, and a
//! test plays it side by side with the engine.

pub mod calendar;
pub mod guard;
mod index;
pub mod interpret;
mod lower;
mod reading;
mod script;
mod system;
mod watch;

use oqf::ObjectiveKind;
use rustc_hash::FxHashMap;

pub use guard::{Guard, Node, Pair, Range, Test};
pub use index::{Indexed, Lists, Write};
pub use lower::lower;
pub use script::{Act, Script};
pub use system::*;
pub use watch::{Site, Watch};

use crate::ir;

/// A step's states, and a quest's. `CLOSED` plus n is the status of a quest that ended in its nth outcome.
pub const LOCKED: i64 = 0;
pub const AVAILABLE: i64 = 1;
pub const ACTIVE: i64 = 2;
pub const DONE: i64 = 3;
pub const FAILED: i64 = 4;
pub const SKIPPED: i64 = 5;
pub const UNSEEN: i64 = 0;
pub const OFFERED: i64 = 1;
pub const OPEN: i64 = 2;
pub const CLOSED: i64 = 3;

/// Something that play can bring about. The first number is a quest, and the second a step of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    Offered(u32),
    Unlocks(u32, u32),
    /// For an ending, that is to reach its outcome.
    Finishes(u32, u32),
    Expires(u32),
    /// The nth of [`Model::watches`].
    Watched(u32),
}

/// What a variable stands for in a game. The first number is a quest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning<'a> {
    /// What a condition reads under this path.
    Path(ir::Variable<'a>),
    FailCount(u32, u32),
    Binding(u32, u32),
    Granted(u32, u32),
    /// A step's `sets` have been done in this run.
    SetsDone(u32, u32),
    /// A step's objective has counted the input under way, and its count before that.
    Heard(u32, u32),
    CountBefore(u32, u32),
    /// A counter that only a parameter names.
    Holding(oqf::RewardKind, &'a str),
    Deadline(u32, u32),
    Expiry(u32),
    Cooldown(u32),
    /// The period after a cooldown, at whose end a streak is lost.
    Lapse(u32),
    /// How often the game has sent an input that it limits.
    Spent,
}

/// The playthrough line that an input stands for, less the values that the game chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sending<'a> {
    Offer(u32),
    Accept(u32),
    Bind(u32),
    Unbind(u32),
    Happen(ObjectiveKind, &'a str, Option<&'a str>),
    Custom(u32, u32),
    Abandon(u32),
    Flag(Var),
    Vars,
    /// The game raises or lowers a counter.
    Supply(Var),
    /// Nothing is sent: this only looks at whether its guard holds.
    Look,
    Time,
}

/// A pack as a transition system, with what ties that to the pack.
pub struct Model<'a> {
    pub pack: &'a ir::Pack<'a>,
    pub system: Indexed,
    pub scalars: Scalars<'a>,
    pub meanings: Vec<Meaning<'a>>,
    pub sendings: FxHashMap<Id, Sending<'a>>,
    /// The input that moves the clocks. With no time passed, it only lets the quests settle.
    pub time: Id,
    /// The parameters whose values stand for all only within their own quest.
    pub narrow_params: Vec<Var>,
    /// The counts whose targets, and the counters whose amounts, are parameters with more values than the model has.
    pub coarse_counts: Vec<Var>,
    pub watches: Vec<Watch>,
    game: &'a crate::config::Game,
    spoken: Vec<&'a str>,
    layout: Layout<'a>,
    /// By [`Model::number`]: the transitions that bring an event about.
    causes: Lists<Id>,
}

/// Where each quest's variables and events are.
#[derive(Default)]
struct Layout<'a> {
    /// By quest: its status, after which come its steps' states, and then their counts.
    statuses: Vec<Var>,
    /// By quest, and then the total: how many steps come before it.
    steps: Vec<u32>,
    /// By quest, and then the end: its first transition.
    transitions: Vec<Id>,
    others: FxHashMap<Meaning<'a>, Var>,
}

impl Layout<'_> {
    fn status(&self, quest: u32) -> Var {
        self.statuses[quest as usize]
    }

    fn step(&self, quest: u32, step: u32) -> Var {
        self.status(quest) + 1 + step
    }

    fn count(&self, quest: u32, step: u32) -> Var {
        self.step(quest, step) + self.steps[quest as usize + 1] - self.steps[quest as usize]
    }

    fn number(&self, event: Event) -> u32 {
        let first = |quest: u32| 2 * (quest + self.steps[quest as usize]);
        match event {
            Event::Offered(quest) => first(quest),
            Event::Expires(quest) => first(quest) + 1,
            Event::Unlocks(quest, step) => first(quest) + 2 + 2 * step,
            Event::Finishes(quest, step) => first(quest) + 3 + 2 * step,
            Event::Watched(nth) => first(self.statuses.len() as u32) + nth,
        }
    }
}

impl Event {
    /// [`WORLD`] for a watch.
    pub fn quest(self) -> u32 {
        match self {
            Event::Offered(quest)
            | Event::Expires(quest)
            | Event::Unlocks(quest, _)
            | Event::Finishes(quest, _) => quest,
            Event::Watched(_) => WORLD,
        }
    }
}

impl<'a> Model<'a> {
    pub fn quests(&self) -> std::ops::Range<u32> {
        0..self.pack.quests.len() as u32
    }

    pub fn quest(&self, quest: u32) -> &'a ir::Quest<'a> {
        &self.pack.quests[quest as usize]
    }

    pub fn step(&self, quest: u32, step: u32) -> &'a ir::Step<'a> {
        &self.quest(quest).steps[step as usize]
    }

    pub fn transitions_of(&self, quest: u32) -> std::ops::Range<Id> {
        self.layout.transitions[quest as usize]..self.layout.transitions[quest as usize + 1]
    }

    /// The step that a transition moves or counts for.
    pub fn step_of(&self, id: Id) -> Option<u32> {
        match self.meaning(guard::required(self.system.guard(id)).next()?.var) {
            Meaning::Path(ir::Variable::Step(_, step)) => Some(step),
            _ => None,
        }
    }

    /// Whether the game promises to supply a variable.
    pub fn declares_var(&self, name: &str) -> bool {
        self.pack.counter(name).is_some()
            || self
                .game
                .vars
                .iter()
                .flatten()
                .any(|declared| declared == name)
    }

    /// Whether a variable is one that the game supplies, and no counter.
    pub fn is_game_var(&self, var: Var) -> bool {
        matches!(self.meaning(var), Meaning::Path(ir::Variable::Var(_)))
            && self.system.variable(var).kind == Kind::Scalar
    }

    /// The model of another pack in the same game.
    pub fn with_pack(&self, pack: &'a ir::Pack<'a>) -> Model<'a> {
        lower(pack, self.game, &self.spoken)
    }

    pub fn count(&self, quest: u32, step: u32) -> Var {
        self.layout.count(quest, step)
    }

    pub fn status(&self, quest: u32) -> Var {
        self.layout.status(quest)
    }

    pub fn step_state(&self, quest: u32, step: u32) -> Var {
        self.layout.step(quest, step)
    }

    /// A variable other than a quest's status or a step's state or count, if the model has it.
    pub fn find(&self, meaning: Meaning<'a>) -> Option<Var> {
        self.layout.others.get(&meaning).copied()
    }

    pub fn meaning(&self, var: Var) -> Meaning<'a> {
        self.meanings[var as usize]
    }

    /// Events are numbered from 0 to [`Model::event_count`].
    pub fn number(&self, event: Event) -> usize {
        self.layout.number(event) as usize
    }

    pub fn event_count(&self) -> usize {
        self.number(Event::Watched(self.watches.len() as u32))
    }

    pub fn events(&self, quest: u32) -> impl Iterator<Item = Event> + use<> {
        let steps = 0..self.quest(quest).steps.len() as u32;
        let steps =
            steps.flat_map(move |at| [Event::Unlocks(quest, at), Event::Finishes(quest, at)]);
        let expiry = self.quest(quest).expire.map(|_| Event::Expires(quest));
        [Event::Offered(quest)]
            .into_iter()
            .chain(steps)
            .chain(expiry)
    }

    /// The transitions that bring an event about.
    pub fn causes(&self, event: Event) -> &[Id] {
        self.causes.of(self.layout.number(event))
    }

    pub fn ending(&self, quest: u32, outcome: u32) -> Event {
        let step = self.quest(quest).outcomes[outcome as usize].step;
        step.map_or(Event::Expires(quest), |step| Event::Finishes(quest, step))
    }

    /// A condition of the pack as a guard.
    pub fn guard_of(&self, formula: &ir::Formula<'a>) -> Vec<Node> {
        let mut nodes = Vec::new();
        self.conditions().write(&mut nodes, formula);
        nodes
    }

    /// The test that a quest has reached an outcome in some run.
    pub fn reached(&self, quest: u32, outcome: u32) -> Test {
        self.conditions().reached(quest, outcome)
    }

    fn conditions(&self) -> lower::Conditions<'_, 'a> {
        lower::Conditions {
            pack: self.pack,
            layout: &self.layout,
            scalars: &self.scalars,
        }
    }
}

//! The rules of play, over row numbers. Games, `oqf play` and the prover all run this code.
//!
//! [`State`] is the truth. Everything else in an [`Engine`] is an index that [`Engine::index`] can
//! rebuild from it, or output.

mod agenda;
mod bits;
mod cell;
mod clock;
mod count;
mod counter;
mod eval;
mod happening;
mod input;
mod listeners;
mod log;
mod paged;
mod pending;
mod quest;
mod reward;
mod rewind;
mod settle;
mod state;
mod step;
mod terms;
mod visit;
mod wake;
mod world;

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use agenda::Agenda;
pub use bits::Bits;
pub use cell::Cell;
pub use clock::FARTHEST;
pub use counter::{Holding, MOST, floor, whole};
pub use happening::{
    DIALOGUE_CHOICE, DIALOGUE_ENDED, DIALOGUE_EVENTS, DIALOGUE_STARTED, FLAG_SET, Happening, Name,
    wire_name,
};
pub use input::Input;
use listeners::Listeners;
pub use log::{Log, LogEntry};
pub use paged::Paged;
use pending::{Pending, Turn};
pub use quest::param_accepts;
pub use rewind::Rewind;
pub use state::{REACHED, Record, Stamp, State};
use step::Step;

use crate::table::{Table, uses};
use crate::{Calendar, QuestStatus, StepState};

/// An event out, in rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notice {
    Offered {
        quest: u32,
    },
    Withdrawn {
        quest: u32,
    },
    Step {
        step: u32,
        from: StepState,
        to: StepState,
    },
    Granted {
        reward: u32,
        step: Option<u32>,
        /// With its parameter applied, and negative for what is handed in.
        amount: f64,
        /// Links [`Engine::references`], if a parameter gave the ref and a game is served.
        reference: u32,
    },
    FlagSet {
        reward: u32,
    },
    Emitted {
        reward: u32,
        reference: u32,
    },
    Outcome {
        outcome: u32,
    },
    /// A row of `changes` has set its flag, for a step or else for a `game` record.
    FlagChanged {
        change: u32,
        step: Option<u32>,
    },
    /// A `sets` has moved a counter `by` this much, to `value`.
    CounterChanged {
        counter: u32,
        by: i64,
        value: i64,
    },
    /// The grant or change before this met a bound. `lost` is negative at the floor.
    Stopped {
        counter: u32,
        lost: i64,
    },
}

#[derive(Clone, Debug)]
pub struct Engine {
    pub state: State,
    pub notices: Vec<Notice>,
    /// Each ref that a parameter has given a reward.
    pub references: Vec<&'static str>,
    /// The prover keeps none.
    pub log: Option<Log>,
    pub calendar: Calendar,
    /// The clocks, as bits of [`uses`], that the pack needs and the game has not supplied.
    pub missing_clocks: u32,
    /// The clocks that the game has never supplied, whether or not the pack needs them.
    pub unset_clocks: u32,
    /// The sorted deadlines that a patch brought to a save. They start over when the game next
    /// says what time it is, since the save's time may be long past.
    pub undated: Vec<u32>,
    /// False until the first input, before which nothing is evaluated.
    pub indexed: bool,
    pub offered: Bits,
    pub open: Bits,
    listeners: Listeners,
    watching: Bits,
    pending: Pending,
    agenda: Agenda,
    /// The steps that wait to afford their `takes`: a counter's key, the amount, and the step.
    debts: BTreeSet<(u32, i64, u32)>,
    /// The steps with `takes` that counted the latest input, in order, with their counts before it.
    contenders: Vec<(u32, u32)>,
    /// Room for the objectives that hear one input.
    heard: Vec<(u32, u32)>,
    /// An input can matter to more than the objectives that name its subject.
    listens_indirectly: bool,
    /// Room for the wire name of a custom input.
    spelling: String,
}

impl Engine {
    pub fn new(t: &Table<'_>) -> Self {
        Self::with_state(t, State::new(t))
    }

    /// An engine that takes up `state` at its first input.
    pub fn with_state(t: &Table<'_>, state: State) -> Self {
        let clocks = t.meta.uses.at(0) & (uses::CALENDAR | uses::PLAY_CLOCK);
        Self {
            state,
            notices: Vec::new(),
            references: Vec::new(),
            log: None,
            calendar: Calendar::default(),
            missing_clocks: clocks,
            unset_clocks: 0,
            undated: Vec::new(),
            indexed: false,
            offered: Bits::new(t.quests.len()),
            open: Bits::new(t.quests.len()),
            listeners: Listeners::new(t),
            watching: Bits::new(t.watchers.len() + t.cell_watchers.len()),
            pending: Pending::new(),
            agenda: Agenda::new(t.timers.len()),
            debts: BTreeSet::new(),
            contenders: Vec::new(),
            heard: Vec::new(),
            listens_indirectly: t.meta.hears_world.has(0, 1)
                || t.meta.loose_objectives.at(0) > 0
                || (0..t.echoes.len()).any(|kind| t.echoes.event.link(kind).is_some()),
            spelling: String::new(),
        }
    }

    /// Adds what a game needs and the prover does not: a log, and room for a busy input.
    pub(crate) fn serve_a_game(&mut self, t: &Table<'_>) {
        self.log = Some(Log::new(t.quests.len()));
        self.notices.reserve(128 + t.quests.len() as usize / 8);
        self.pending.reserve(64 + t.quests.len() as usize / 8);
    }

    /// A new game whose clocks stand at zero, as in playthroughs and proofs.
    pub fn at_epoch(t: &Table<'_>) -> Self {
        Self {
            missing_clocks: 0,
            ..Self::new(t)
        }
    }

    /// Builds the indexes from the state, and has the next pass look at all that may move.
    pub fn index(&mut self, t: &Table<'_>) {
        self.indexed = true;
        self.publish_time(t);
        for quest in 0..t.quests.len() {
            self.publish_record(t, quest);
            match self.state.status(t, quest) {
                QuestStatus::Closed => {}
                QuestStatus::Unseen => {
                    if let Some(unlock) = t.quests.unlock.link(quest)
                        && self.awaits(t, unlock, t.quests.steps.start(quest), true)
                    {
                        self.wake_offer(t, quest);
                    }
                }
                QuestStatus::Offered => self.set_status(t, quest, QuestStatus::Offered),
                QuestStatus::Open => {
                    self.set_status(t, quest, QuestStatus::Open);
                    for step in t.quests.steps.range(quest) {
                        self.listen(
                            t,
                            &Step::at(t, step),
                            StepState::Locked,
                            self.state.step(step),
                        );
                        self.wake_step(step);
                        if let Some(timer) = t.steps.deadline.link(step) {
                            self.schedule(t, timer);
                        }
                    }
                }
            }
        }
    }
}

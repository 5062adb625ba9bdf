//! The shape of a save.
//!
//! Formats such as postcard write fields by position, so these are fixed for format version 1: no
//! field may move, go, or depend on a feature. Defaults are for the reference runtime's documents.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

#[cfg(feature = "serde")]
use super::whole::whole;
use crate::{QuestStatus, RewardKind, StepState, Value};

pub(super) const VERSION: u32 = 1;
pub(super) const STATE_VERSION: u32 = 2;
/// The key in a state document's `ext` that lists the steps which a patch removed.
pub(super) const ORPHANED: &str = "x-oqf.orphaned";
/// The key in a state document's `ext` that lists the steps whose `sets` this run has done.
pub(super) const SETS_DONE: &str = "x-oqf.sets";
/// Opens the keys of counters among `vars`. No variable that a condition can read has a colon.
pub(super) const COUNTER: &str = "counter:";

pub(super) type Values = BTreeMap<String, Value<'static>>;
pub(super) type Payload = Vec<(String, Value<'static>)>;

macro_rules! documents {
    ($($(#[$attribute:meta])* $visibility:vis struct $name:ident {
        $($(#[doc = $doc:literal])* $(#[serde $how:tt])? $field:ident: $type:ty,)*
    })*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(rename_all = "camelCase", deny_unknown_fields))]
        $(#[$attribute])*
        $visibility struct $name {$(
            $(#[doc = $doc])*
            $(#[cfg_attr(feature = "serde", serde $how)])?
            pub(crate) $field: $type,
        )*}
    )*};
}

documents! {
    /// A game's quests at one moment, which later versions of its pack can load.
    ///
    /// With the `serde` feature it is `Serialize` and `Deserialize`, for any format, alone or as a
    /// field of the game's own save.
    pub struct Save {
        /// Comes first, so that a newer save is refused before its other fields are met. The
        /// reference runtime's saves have none, which reads as 0.
        #[serde(default, deserialize_with = "super::encoding::version")]
        version: u32,
        quests: Vec<QuestDoc>,
        records: Vec<RecordDoc>,
        #[serde(default)]
        flags: Values,
        #[serde(default)]
        vars: Values,
        #[serde(default)]
        clock: ClockDoc,
        /// No input has come yet, so nothing may be evaluated.
        #[serde(default)]
        before_first_input: bool,
        #[serde(default)]
        events: Vec<EventDoc>,
        #[serde(default)]
        dialogue: DialogueDoc,
    }

    #[derive(Default)]
    pub(crate) struct DialogueDoc {
        at: Option<PlaceDoc>,
        /// By conversation and node, for the nodes that have a spent choice.
        once: BTreeMap<String, BTreeMap<String, Vec<OnceDoc>>>,
    }

    /// Where the conversation that is under way stands.
    pub(crate) struct PlaceDoc {
        conversation: String,
        node: String,
        /// Since its start or its last choice.
        #[serde(deserialize_with = "whole")]
        advances: u32,
    }

    pub(crate) struct OnceDoc {
        text: String,
        next: Option<String>,
        spent: bool,
    }

    /// A clock that the game never supplied is `None`, and so are the times taken from it.
    #[derive(Default)]
    pub(crate) struct ClockDoc {
        #[serde(default, deserialize_with = "whole")]
        now: Option<i64>,
        #[serde(default, deserialize_with = "whole")]
        played: Option<i64>,
        #[serde(deserialize_with = "whole")]
        spare_nanos: u32,
    }

    pub(crate) struct QuestDoc {
        quest: String,
        #[serde(deserialize_with = "whole")]
        quest_version: i64,
        #[serde(deserialize_with = "whole")]
        state_version: u32,
        status: QuestStatus,
        #[serde(default, deserialize_with = "whole")]
        instance: Option<u32>,
        #[serde(default, deserialize_with = "whole")]
        started_at: Option<i64>,
        #[serde(default, deserialize_with = "whole")]
        outcome_at: Option<i64>,
        #[serde(default)]
        params: Values,
        steps: BTreeMap<String, StepDoc>,
        /// Where the reference runtime keeps the flags that this quest's rewards set.
        #[serde(default)]
        flags: Values,
        outcome: Option<String>,
        rewards: Vec<String>,
        #[serde(default)]
        log: Vec<MoveDoc>,
        #[serde(default)]
        ext: BTreeMap<String, ExtDoc>,
        #[serde(default, deserialize_with = "whole")]
        started_played: Option<i64>,
        #[serde(default)]
        declined: bool,
        /// The parameters of the next offer.
        #[serde(default)]
        bound: Values,
        /// The steps of [`ORPHANED`], with their counters.
        #[serde(default)]
        orphans: BTreeMap<String, StepDoc>,
    }

    pub(crate) struct MoveDoc {
        step: String,
        from: StepState,
        to: StepState,
        #[serde(deserialize_with = "whole")]
        at: i64,
        #[serde(default)]
        forced: bool,
    }

    #[derive(Default)]
    pub(crate) struct RecordDoc {
        quest: String,
        #[serde(deserialize_with = "whole")]
        runs: u32,
        #[serde(deserialize_with = "whole")]
        outcomes: BTreeMap<String, u32>,
        last_outcome: Option<String>,
        #[serde(default, deserialize_with = "whole")]
        last_outcome_at: Option<i64>,
        #[serde(deserialize_with = "whole")]
        streak: u32,
        #[serde(default, deserialize_with = "whole")]
        last_outcome_played: Option<i64>,
    }
}

/// Only a live step with a deadline has its times.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(rename_all = "camelCase", deny_unknown_fields)
)]
pub(crate) struct StepDoc {
    pub state: StepState,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "whole"))]
    pub count: u32,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "whole"))]
    pub fail_count: u32,
    #[cfg_attr(feature = "serde", serde(default, deserialize_with = "whole"))]
    pub entered_at: Option<i64>,
    #[cfg_attr(feature = "serde", serde(default, deserialize_with = "whole"))]
    pub entered_played: Option<i64>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ExtDoc {
    #[cfg_attr(
        not(feature = "serde"),
        expect(dead_code, reason = "only a file holds one")
    )]
    Scalar(Value<'static>),
    Map(Values),
}

/// An unread event, whole, so that it needs nothing from the pack. New kinds go at the end.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(rename_all = "camelCase", deny_unknown_fields)
)]
pub(crate) enum EventDoc {
    Offered {
        quest: String,
    },
    Withdrawn {
        quest: String,
    },
    Step {
        quest: String,
        step: String,
        from: StepState,
        to: StepState,
    },
    Reward {
        quest: String,
        step: Option<String>,
        reward: String,
        kind: RewardKind,
        reference: String,
        amount: f64,
        payload: Payload,
    },
    FlagSet {
        quest: String,
        reward: String,
        flag: String,
        value: Value<'static>,
    },
    Emitted {
        quest: String,
        reward: String,
        event: String,
        payload: Payload,
    },
    Outcome {
        quest: String,
        outcome: String,
        failed: bool,
    },
    Dialogue {
        conversation: String,
        what: SpokenDoc,
    },
    FlagChanged {
        quest: Option<String>,
        flag: String,
        value: Value<'static>,
    },
    CounterChanged {
        counter: String,
        #[cfg_attr(feature = "serde", serde(deserialize_with = "whole"))]
        by: i64,
        #[cfg_attr(feature = "serde", serde(deserialize_with = "whole"))]
        value: i64,
    },
    CounterStopped {
        counter: String,
        #[cfg_attr(feature = "serde", serde(deserialize_with = "whole"))]
        lost: i64,
    },
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(rename_all = "camelCase", deny_unknown_fields)
)]
pub(crate) enum SpokenDoc {
    Started {
        actor: Option<String>,
    },
    FlagSet {
        flag: String,
        value: Value<'static>,
    },
    Emitted {
        event: String,
        payload: Payload,
    },
    Chose {
        node: String,
        #[cfg_attr(feature = "serde", serde(deserialize_with = "whole"))]
        choice: u32,
    },
    Ended {
        actor: Option<String>,
        at: String,
    },
}

impl StepDoc {
    pub fn of(state: StepState) -> Self {
        Self {
            state,
            count: 0,
            fail_count: 0,
            entered_at: None,
            entered_played: None,
        }
    }
}

impl QuestDoc {
    /// The entries of [`ORPHANED`], each with its state if that is one.
    pub fn orphaned(&self) -> impl Iterator<Item = (&String, Option<StepState>)> {
        let listed = match self.ext.get(ORPHANED) {
            Some(ExtDoc::Map(listed)) => Some(listed),
            _ => None,
        };
        let entries = listed.into_iter().flatten();
        entries.map(|(id, state)| (id, state.as_str().and_then(StepState::from_word)))
    }
}

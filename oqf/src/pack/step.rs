//! What the pack says of a step, and of the names in its dictionaries.

use alloc::vec::Vec;

use super::Ids;
use super::quest::owned;
use crate::table::{Column, traits};
use crate::{
    ActorId, Data, Id, ItemId, LocationId, ObjectiveKind, OutcomeId, Pack, Period, QuestId,
    RewardId, StepId, TagId,
};

/// A step as it was written. [`Runtime::title`](crate::Runtime::title) fills in its texts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StepInfo {
    /// Its quest, unless a patch removed the step.
    pub quest: Option<QuestId>,
    /// Its stored title.
    pub title: &'static str,
    /// Its stored journal entry.
    pub journal: Option<&'static str>,
    /// Whether the journal should show it as optional.
    pub optional: bool,
    /// Whether it can be done again within one run.
    pub repeats: bool,
    /// Whether the journal leaves it out until it is done.
    pub hidden: bool,
    /// What it asks of the player.
    pub objective: Option<Objective>,
    /// What makes it fail.
    pub fail_objective: Option<Objective>,
    /// How long it may stay available or active.
    pub deadline: Option<Period>,
    /// The ending that it reaches.
    pub outcome: Option<OutcomeId>,
    /// What the player hands in.
    pub takes: Ids<RewardId>,
    /// What finishing it grants.
    pub rewards: Ids<RewardId>,
    /// Where the map marks it.
    pub location: Option<LocationId>,
    /// Whom the map marks for it.
    pub actors: Ids<ActorId>,
    /// The conversation that belongs to it.
    pub dialogue: Option<DialogueBinding>,
    /// Its extension data.
    pub ext: Data,
}

/// A step's conversation, in some dialogue system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DialogueBinding {
    /// The system, such as `oqf` or `ink`.
    pub provider: &'static str,
    /// The conversation's name there.
    pub reference: &'static str,
}

/// Something for the player to do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Objective {
    /// The verb.
    pub kind: ObjectiveKind,
    /// The actor, item, location, object, event or custom kind.
    pub subject: Slot<&'static str>,
    /// For `talk`, the `conversation` or `conversation#exit`.
    pub topic: Option<Slot<&'static str>>,
    /// The count that meets it.
    pub target: Slot<u32>,
    /// For `custom`, the words after its kind.
    pub args: Vec<&'static str>,
}

/// A part of an objective.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot<T> {
    /// Written out.
    Given(T),
    /// Left to the parameter of this name, which [`Runtime::param`](crate::Runtime::param) reads.
    Param(&'static str),
}

/// An id that a dictionary can give a display name.
pub trait Labelled: Id {}

impl Labelled for ActorId {}
impl Labelled for ItemId {}
impl Labelled for LocationId {}
impl Labelled for TagId {}

impl Pack {
    /// Describes a step. One that a patch removed has its id for a title, and nothing else.
    #[track_caller]
    pub fn step(&'static self, step: StepId) -> StepInfo {
        let (t, row) = (&self.table, self.known_row(step));
        let steps = &t.steps;
        let link = |column: &Column<'_>| column.link(row?);
        let has = |bit| row.is_some_and(|row| steps.traits.has(row, bit));
        let fail = link(&steps.fail_counter).map(|counter| t.fail_counters.objective.at(counter));
        let dialogue = link(&steps.provider).zip(link(&steps.dialogue));
        StepInfo {
            quest: row.map(|row| self.id(steps.quest.at(row))),
            title: row.map_or(step.as_str(), |row| t.text(steps.title.at(row))),
            journal: link(&steps.journal).map(|text| t.text(text)),
            optional: has(traits::OPTIONAL),
            repeats: has(traits::REPEAT),
            hidden: has(traits::HIDDEN),
            objective: link(&steps.objective).map(|row| self.objective(row)),
            fail_objective: fail.map(|row| self.objective(row)),
            deadline: link(&steps.deadline).map(|timer| t.period(timer)),
            outcome: link(&steps.outcome).map(|outcome| self.id(outcome)),
            takes: Ids::new(self, owned(&t.terms.takes, link(&steps.terms)))
                .through(&t.takes.reward),
            rewards: Ids::new(self, owned(&steps.grants, row)).through(&t.grants.reward),
            location: link(&steps.location).map(|symbol| self.id(symbol)),
            actors: Ids::new(self, owned(&steps.actors, row)).through(&t.actors.symbol),
            dialogue: dialogue.map(|(provider, reference)| DialogueBinding {
                provider: t.word(provider),
                reference: t.word(reference),
            }),
            ext: Data::stored(self, link(&steps.ext)),
        }
    }

    fn objective(&self, row: u32) -> Objective {
        let (t, rows) = (&self.table, &self.table.objectives);
        let kind = t.objective_kind(row);
        let symbol = |column: &Column<'_>| Some(t.word(t.symbols.name.at(column.link(row)?)));
        let param = |column: &Column<'_>| Some(t.word(t.params.name.at(column.link(row)?)));
        let (topic_param, target_param) = match kind {
            ObjectiveKind::Talk => (param(&rows.detail_param), None),
            _ => (None, param(&rows.detail_param)),
        };
        let subject = Slot::Given(symbol(&rows.subject).unwrap_or_default());
        Objective {
            kind,
            subject: param(&rows.subject_param).map_or(subject, Slot::Param),
            topic: topic_param
                .map(Slot::Param)
                .or(symbol(&rows.topic).map(Slot::Given)),
            target: target_param.map_or(Slot::Given(rows.target.at(row)), Slot::Param),
            args: rows
                .args
                .range(row)
                .map(|arg| t.word(t.args.word.at(arg)))
                .collect(),
        }
    }

    /// The display name that a dictionary gives an actor, item, location or tag.
    #[track_caller]
    pub fn label(&self, id: impl Labelled) -> Option<&'static str> {
        let label = self.table.symbols.label.link(self.known_row(id)?)?;
        Some(self.table.text(label))
    }
}

//! What the pack says of a quest, its parameters, its endings and its rewards.

use core::ops::Range;

use super::Ids;
use crate::table::{Column, traits};
use crate::{
    ActorId, Data, ItemId, OutcomeId, Pack, ParamType, Period, QuestId, RewardId, RewardKind,
    StepId, TagId,
};

/// A quest as it was written. [`Runtime::title`](crate::Runtime::title) fills in its texts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct QuestInfo {
    /// The author's version number.
    pub version: i64,
    /// Its stored title.
    pub title: &'static str,
    /// Its stored summary.
    pub summary: Option<&'static str>,
    /// Whether it can be played again.
    pub repeats: bool,
    /// Whether the journal leaves it out until it has ended.
    pub hidden: bool,
    /// Who gives it.
    pub giver: Option<ActorId>,
    /// How long after an outcome it stays off offer.
    pub cooldown: Option<Period>,
    /// How long it may stay open.
    pub expire: Option<Period>,
    /// Its tags.
    pub tags: Ids<TagId>,
    /// Its steps, in order.
    pub steps: Ids<StepId>,
    /// Its endings, with `expired` last if it can expire.
    pub outcomes: Ids<OutcomeId>,
    /// Its catalogue of rewards, and then what its steps give and take.
    pub rewards: Ids<RewardId>,
    /// Its extension data.
    pub ext: Data,
}

/// A parameter of a quest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ParamInfo {
    /// Its name, without the `$`.
    pub name: &'static str,
    /// What it holds.
    pub kind: ParamType,
    /// A range as written, a kind, or a tag, which is the game's to check.
    pub constraint: Option<&'static str>,
    /// The least number that it takes.
    pub min: Option<f64>,
    /// The greatest number that it takes.
    pub max: Option<f64>,
    /// Its extension data.
    pub ext: Data,
}

/// An ending of a quest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OutcomeInfo {
    /// Its quest.
    pub quest: QuestId,
    /// Whether it is a failure.
    pub failed: bool,
    /// Its stored title.
    pub title: Option<&'static str>,
}

/// A reward in a quest's catalogue.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RewardInfo {
    /// Its quest.
    pub quest: QuestId,
    /// What it gives.
    pub kind: RewardKind,
    /// Which item, currency, faction, flag or event it gives, or `$name` for a parameter.
    pub reference: &'static str,
    /// For an `item` reward, `reference` as an id.
    pub item: Option<ItemId>,
    /// How much it gives: negative if a step takes it, and 0 if a parameter says.
    pub amount: f64,
    /// The parameter that says how much.
    pub amount_param: Option<&'static str>,
    /// The ending that grants it.
    pub outcome: Option<OutcomeId>,
    /// What else the author attached for the game.
    pub payload: Data,
    /// Its extension data.
    pub ext: Data,
}

/// The rows that belong to `row`. What a patch removed has none.
pub(super) fn owned(column: &Column<'_>, row: Option<u32>) -> Range<u32> {
    row.map_or(0..0, |row| column.range(row))
}

impl Pack {
    /// Describes a quest. One that a patch removed has its id for a title, and nothing else.
    #[track_caller]
    pub fn quest(&'static self, quest: QuestId) -> QuestInfo {
        let (t, row) = (&self.table, self.known_row(quest));
        let quests = &t.quests;
        let link = |column: &Column<'_>| column.link(row?);
        QuestInfo {
            version: row.map_or(0, |row| t.quest_version(row)),
            title: row.map_or(quest.as_str(), |row| t.text(quests.title.at(row))),
            summary: link(&quests.summary).map(|text| t.text(text)),
            repeats: row.is_some_and(|row| quests.traits.has(row, traits::REPEAT)),
            hidden: row.is_some_and(|row| quests.traits.has(row, traits::HIDDEN)),
            giver: link(&quests.giver).map(|symbol| self.id(symbol)),
            cooldown: link(&quests.cooldown).map(|timer| t.period(timer)),
            expire: link(&quests.expire).map(|timer| t.period(timer)),
            tags: Ids::new(self, owned(&quests.tags, row)).through(&t.tags.symbol),
            steps: Ids::new(self, owned(&quests.steps, row)),
            outcomes: Ids::new(self, owned(&quests.outcomes, row)),
            rewards: Ids::new(self, owned(&quests.rewards, row)),
            ext: Data::stored(self, link(&quests.ext)),
        }
    }

    /// The parameters that a quest needs bound before it can be offered.
    #[track_caller]
    pub fn params(&'static self, quest: QuestId) -> impl ExactSizeIterator<Item = ParamInfo> {
        let (t, params) = (&self.table, &self.table.params);
        let number = |constant| t.constant(constant).number();
        owned(&t.quests.params, self.known_row(quest)).map(move |row| ParamInfo {
            name: t.word(params.name.at(row)),
            kind: ParamType::ALL[params.kind.at(row) as usize],
            constraint: params.constraint.link(row).map(|word| t.word(word)),
            min: params.min.link(row).map(number),
            max: params.max.link(row).map(number),
            ext: Data::stored(self, params.ext.link(row)),
        })
    }

    /// Describes an ending, unless a patch removed it.
    #[track_caller]
    pub fn outcome(&self, outcome: OutcomeId) -> Option<OutcomeInfo> {
        let (t, row) = (&self.table, self.known_row(outcome)?);
        Some(OutcomeInfo {
            quest: self.id(t.outcomes.quest.at(row)),
            failed: t.outcomes.failed.has(row, 1),
            title: t.outcomes.title.link(row).map(|text| t.text(text)),
        })
    }

    /// Describes a reward, unless a patch removed it. To pay one, read its event, which keeps
    /// what was granted.
    #[track_caller]
    pub fn reward(&'static self, reward: RewardId) -> Option<RewardInfo> {
        let (t, row) = (&self.table, self.known_row(reward)?);
        let rewards = &t.rewards;
        let (kind, amount) = (
            t.reward_kind(row),
            t.constant(rewards.amount.at(row)).number(),
        );
        let item = rewards
            .symbol
            .link(row)
            .filter(|_| kind == RewardKind::Item);
        Some(RewardInfo {
            quest: self.id(rewards.quest.at(row)),
            kind,
            reference: t.word(rewards.reference.at(row)),
            item: item.map(|symbol| self.id(symbol)),
            amount: if rewards.is_taken.has(row, 1) {
                0.0 - amount
            } else {
                amount
            },
            amount_param: rewards
                .amount_param
                .link(row)
                .map(|param| t.word(t.params.name.at(param))),
            outcome: rewards.outcome.link(row).map(|outcome| self.id(outcome)),
            payload: Data::stored(self, rewards.payload.link(row)),
            ext: Data::stored(self, rewards.ext.link(row)),
        })
    }
}

//! Events out.

use crate::engine::Notice;
use crate::{
    ConversationId, Data, DialogueEvent, EventId, FlagId, OutcomeId, Pack, QuestId, RewardId,
    RewardKind, StepId, StepState, Value,
};

/// Something that happened to the quests, for the game to act on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants explain their fields")]
pub enum Event {
    /// The quest can be accepted.
    Offered { quest: QuestId },
    /// The quest's offer was taken back, since its `unlock` stopped holding.
    Withdrawn { quest: QuestId },
    /// A step moved.
    Step {
        quest: QuestId,
        step: StepId,
        from: StepState,
        to: StepState,
    },
    /// The game owes the player `amount` of `reference`. An expiry's rewards come from no step.
    Reward {
        quest: QuestId,
        step: Option<StepId>,
        reward: RewardId,
        kind: RewardKind,
        reference: &'static str,
        amount: f64,
        payload: Data,
    },
    /// The `flag` reward just granted has set its flag.
    FlagSet {
        quest: QuestId,
        reward: RewardId,
        flag: FlagId,
        value: Value<'static>,
    },
    /// The `event` reward just granted sends its event. The payload is the reward's.
    Emitted {
        quest: QuestId,
        reward: RewardId,
        event: EventId,
        payload: Data,
    },
    /// The quest ended.
    Outcome {
        quest: QuestId,
        outcome: OutcomeId,
        failed: bool,
    },
    /// Something happened in a conversation.
    Dialogue {
        conversation: ConversationId,
        what: DialogueEvent,
    },
}

impl Event {
    /// The quest that it is about. A conversation's events have none.
    pub fn quest(&self) -> Option<QuestId> {
        match self {
            Event::Dialogue { .. } => None,
            Event::Offered { quest }
            | Event::Withdrawn { quest }
            | Event::Step { quest, .. }
            | Event::Reward { quest, .. }
            | Event::FlagSet { quest, .. }
            | Event::Emitted { quest, .. }
            | Event::Outcome { quest, .. } => Some(*quest),
        }
    }

    pub(crate) fn of(pack: &'static Pack, notice: Notice) -> Self {
        let t = &pack.table;
        let rewards = &t.rewards;
        let symbol = |reward| rewards.symbol.at(reward) - 1;
        match notice {
            Notice::Offered { quest } => Event::Offered {
                quest: pack.id(quest),
            },
            Notice::Withdrawn { quest } => Event::Withdrawn {
                quest: pack.id(quest),
            },
            Notice::Step { step, from, to } => Event::Step {
                quest: pack.id(t.steps.quest.at(step)),
                step: pack.id(step),
                from,
                to,
            },
            Notice::Granted { reward, step } => Event::Reward {
                quest: pack.id(rewards.quest.at(reward)),
                step: step.map(|step| pack.id(step)),
                reward: pack.id(reward),
                kind: RewardKind::ALL[rewards.kind.at(reward) as usize],
                reference: t.word(rewards.reference.at(reward)),
                amount: t.constant(rewards.amount.at(reward)).number(),
                payload: Data::stored(pack, rewards.payload.link(reward)),
            },
            Notice::FlagSet { reward } => Event::FlagSet {
                quest: pack.id(rewards.quest.at(reward)),
                reward: pack.id(reward),
                flag: pack.id(symbol(reward)),
                value: t.constant_value(rewards.value.at(reward) - 1),
            },
            Notice::Emitted { reward } => Event::Emitted {
                quest: pack.id(rewards.quest.at(reward)),
                reward: pack.id(reward),
                event: pack.id(symbol(reward)),
                payload: Data::stored(pack, rewards.payload.link(reward)),
            },
            Notice::Outcome { outcome } => Event::Outcome {
                quest: pack.id(t.outcomes.quest.at(outcome)),
                outcome: pack.id(outcome),
                failed: t.outcomes.failed.has(outcome, 1),
            },
        }
    }
}

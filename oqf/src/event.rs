//! Events out.

use crate::engine::Notice;
use crate::table::SymbolKind;
use crate::{
    ConversationId, CounterId, Data, DialogueEvent, EventId, FlagId, OutcomeId, Pack, QuestId,
    RewardId, RewardKind, StepId, StepState, Value,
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
    /// What a step `takes` has a negative amount.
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
    /// A `sets` has set a flag. That of a `game` record has no quest.
    FlagChanged {
        quest: Option<QuestId>,
        flag: FlagId,
        value: Value<'static>,
    },
    /// A `sets` has moved a counter `by` this much, to `value`. A game that keeps the number too
    /// does the same. Rewards move counters with no event but their own.
    CounterChanged {
        counter: CounterId,
        by: i64,
        value: i64,
    },
    /// The reward or change before this met the counter's bound. `lost` is negative at its floor.
    CounterStopped { counter: CounterId, lost: i64 },
    /// Something happened in a conversation.
    Dialogue {
        conversation: ConversationId,
        what: DialogueEvent,
    },
}

impl Event {
    /// The quest that it is about. Those of conversations and counters have none.
    pub fn quest(&self) -> Option<QuestId> {
        match self {
            Event::Dialogue { .. }
            | Event::CounterChanged { .. }
            | Event::CounterStopped { .. } => None,
            Event::FlagChanged { quest, .. } => *quest,
            Event::Offered { quest }
            | Event::Withdrawn { quest }
            | Event::Step { quest, .. }
            | Event::Reward { quest, .. }
            | Event::FlagSet { quest, .. }
            | Event::Emitted { quest, .. }
            | Event::Outcome { quest, .. } => Some(*quest),
        }
    }

    pub(crate) fn of(pack: &'static Pack, references: &[&'static str], notice: Notice) -> Self {
        let t = &pack.table;
        let rewards = &t.rewards;
        let symbol = |reward| rewards.symbol.at(reward) - 1;
        let reference_of = |reward, link: u32| match link.checked_sub(1) {
            Some(at) => references[at as usize],
            None => t.word(rewards.reference.at(reward)),
        };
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
            Notice::Granted {
                reward,
                step,
                amount,
                reference,
            } => Event::Reward {
                quest: pack.id(rewards.quest.at(reward)),
                step: step.map(|step| pack.id(step)),
                reward: pack.id(reward),
                kind: t.reward_kind(reward),
                reference: reference_of(reward, reference),
                amount,
                payload: Data::stored(pack, rewards.payload.link(reward)),
            },
            Notice::FlagSet { reward } => Event::FlagSet {
                quest: pack.id(rewards.quest.at(reward)),
                reward: pack.id(reward),
                flag: pack.id(symbol(reward)),
                value: t.constant_value(rewards.value.at(reward) - 1),
            },
            Notice::Emitted { reward, reference } => Event::Emitted {
                quest: pack.id(rewards.quest.at(reward)),
                reward: pack.id(reward),
                event: match rewards.symbol.link(reward) {
                    Some(event) => pack.id(event),
                    None => {
                        let name = reference_of(reward, reference);
                        t.find_symbol(SymbolKind::Event, name)
                            .map_or_else(|| pack.unlisted_id(name), |row| pack.id(row))
                    }
                },
                payload: Data::stored(pack, rewards.payload.link(reward)),
            },
            Notice::FlagChanged { change, step } => Event::FlagChanged {
                quest: step.map(|step| pack.id(t.steps.quest.at(step))),
                flag: pack.id(t.changes.target.at(change)),
                value: t.constant_value(t.changes.value.at(change)),
            },
            Notice::CounterChanged { counter, by, value } => Event::CounterChanged {
                counter: pack.id(counter),
                by,
                value,
            },
            Notice::Stopped { counter, lost } => Event::CounterStopped {
                counter: pack.id(counter),
                lost,
            },
            Notice::Outcome { outcome } => Event::Outcome {
                quest: pack.id(t.outcomes.quest.at(outcome)),
                outcome: pack.id(outcome),
                failed: t.outcomes.failed.has(outcome, 1),
            },
        }
    }
}

//! Unread events, into a save and out of it.
//!
//! They come back as they were sent. One about something that a patch removed has an id that knows
//! only its name, so the game's usual handler still pays the reward.

use alloc::string::String;

use super::document::{EventDoc, Payload};
use super::names::Among;
use super::{Names, dialogue};
use crate::table::SymbolKind;
use crate::{Data, Event, Id, Pack};

pub(super) fn pairs(payload: &Data) -> Payload {
    payload
        .iter()
        .map(|(key, value)| (key.into(), value.into_owned()))
        .collect()
}

/// After a swap, an id may still print as its former name.
fn name<I: Id>(pack: &Pack, id: I) -> String {
    let present = pack
        .known_row(id)
        .map(|row| pack.table.word_as_bytes(I::names(&pack.table).at(row)));
    String::from_utf8_lossy(present.unwrap_or(id.raw().2)).into()
}

pub(super) fn capture(pack: &Pack, event: &Event) -> EventDoc {
    let quest = event.quest().map(|id| name(pack, id)).unwrap_or_default();
    match *event {
        Event::Dialogue {
            conversation,
            ref what,
        } => EventDoc::Dialogue {
            conversation: name(pack, conversation),
            what: dialogue::capture(what),
        },
        Event::FlagChanged {
            quest,
            flag,
            ref value,
        } => EventDoc::FlagChanged {
            quest: quest.map(|id| name(pack, id)),
            flag: name(pack, flag),
            value: value.clone(),
        },
        Event::CounterChanged { counter, by, value } => EventDoc::CounterChanged {
            counter: name(pack, counter),
            by,
            value,
        },
        Event::CounterStopped { counter, lost } => EventDoc::CounterStopped {
            counter: name(pack, counter),
            lost,
        },
        Event::Offered { .. } => EventDoc::Offered { quest },
        Event::Withdrawn { .. } => EventDoc::Withdrawn { quest },
        Event::Step { step, from, to, .. } => EventDoc::Step {
            quest,
            step: name(pack, step),
            from,
            to,
        },
        Event::Reward {
            step,
            reward,
            kind,
            reference,
            amount,
            ref payload,
            ..
        } => EventDoc::Reward {
            quest,
            step: step.map(|step| name(pack, step)),
            reward: name(pack, reward),
            kind,
            reference: reference.into(),
            amount,
            payload: pairs(payload),
        },
        Event::FlagSet {
            reward,
            flag,
            ref value,
            ..
        } => EventDoc::FlagSet {
            quest,
            reward: name(pack, reward),
            flag: name(pack, flag),
            value: value.clone(),
        },
        Event::Emitted {
            reward,
            event,
            ref payload,
            ..
        } => EventDoc::Emitted {
            quest,
            reward: name(pack, reward),
            event: name(pack, event),
            payload: pairs(payload),
        },
        Event::Outcome {
            outcome, failed, ..
        } => EventDoc::Outcome {
            quest,
            outcome: name(pack, outcome),
            failed,
        },
    }
}

pub(super) fn restore(pack: &'static Pack, names: &Names<'_>, doc: &EventDoc) -> Event {
    let quest = match doc {
        EventDoc::Dialogue { .. }
        | EventDoc::CounterChanged { .. }
        | EventDoc::CounterStopped { .. } => "",
        EventDoc::FlagChanged { quest, .. } => quest.as_deref().unwrap_or_default(),
        EventDoc::Offered { quest }
        | EventDoc::Withdrawn { quest }
        | EventDoc::Step { quest, .. }
        | EventDoc::Reward { quest, .. }
        | EventDoc::FlagSet { quest, .. }
        | EventDoc::Emitted { quest, .. }
        | EventDoc::Outcome { quest, .. } => quest,
    };
    let (t, row) = (&pack.table, names.find(Among::Quests, quest));
    let quest = pack.id_or_removed(row, quest);
    let find = |among: fn(u32) -> Among, name: &str| names.find(among(row?), name);
    let step_id = |name: &String| pack.id_or_removed(find(Among::Steps, name), name);
    let reward_id = |name: &String| pack.id_or_removed(find(Among::Rewards, name), name);
    let counter_id = |name: &String| {
        let var = names.find(Among::Counters, name);
        pack.id_or_removed(var.and_then(|var| t.symbols.counter.link(var)), name)
    };
    match doc {
        EventDoc::FlagChanged {
            quest: named,
            flag,
            value,
        } => Event::FlagChanged {
            quest: named.as_ref().map(|_| quest),
            flag: pack.id_or_removed(names.find(Among::Flags, flag), flag),
            value: value.clone(),
        },
        &EventDoc::CounterChanged {
            ref counter,
            by,
            value,
        } => Event::CounterChanged {
            counter: counter_id(counter),
            by,
            value,
        },
        &EventDoc::CounterStopped { ref counter, lost } => Event::CounterStopped {
            counter: counter_id(counter),
            lost,
        },
        EventDoc::Dialogue { conversation, what } => {
            dialogue::restore(pack, names, conversation, what)
        }
        EventDoc::Offered { .. } => Event::Offered { quest },
        EventDoc::Withdrawn { .. } => Event::Withdrawn { quest },
        &EventDoc::Step {
            ref step, from, to, ..
        } => Event::Step {
            quest,
            step: step_id(step),
            from,
            to,
        },
        EventDoc::Reward {
            step,
            reward,
            kind,
            reference,
            amount,
            payload,
            ..
        } => {
            let present =
                find(Among::Rewards, reward).map(|row| t.word(t.rewards.reference.at(row)));
            Event::Reward {
                quest,
                step: step.as_ref().map(step_id),
                reward: reward_id(reward),
                kind: *kind,
                reference: present
                    .filter(|it| it == reference)
                    .unwrap_or_else(|| reference.clone().leak()),
                amount: *amount,
                payload: Data::carried(payload.clone()),
            }
        }
        EventDoc::FlagSet {
            reward,
            flag,
            value,
            ..
        } => Event::FlagSet {
            quest,
            reward: reward_id(reward),
            flag: pack.id_or_removed(names.find(Among::Flags, flag), flag),
            value: value.clone(),
        },
        EventDoc::Emitted {
            reward,
            event,
            payload,
            ..
        } => Event::Emitted {
            quest,
            reward: reward_id(reward),
            event: pack.id_or_removed(t.find_symbol(SymbolKind::Event, event), event),
            payload: Data::carried(payload.clone()),
        },
        EventDoc::Outcome {
            outcome, failed, ..
        } => Event::Outcome {
            quest,
            outcome: pack.id_or_removed(find(Among::Outcomes, outcome), outcome),
            failed: *failed,
        },
    }
}

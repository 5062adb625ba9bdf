//! Events, for a person to read.

use oqf::{DialogueEvent, Event, Runtime};

use super::words;

pub fn event(game: &Runtime, event: &Event) -> String {
    match event {
        Event::Offered { quest } => format!("{quest} is offered"),
        Event::Withdrawn { quest } => format!("{quest} is no longer offered"),
        Event::Step {
            quest, step, to, ..
        } => format!("{quest}#{step} is {to}"),
        Event::Reward {
            reward,
            kind,
            reference,
            amount,
            ..
        } => {
            format!("reward {reward}: {kind} {reference} {amount}")
        }
        Event::FlagSet { flag, value, .. }
        | Event::Dialogue {
            what: DialogueEvent::FlagSet { flag, value },
            ..
        } => format!("flag {flag} is {value}"),
        Event::Emitted { event, .. }
        | Event::Dialogue {
            what: DialogueEvent::Emitted { event, .. },
            ..
        } => format!("event {event} is sent"),
        Event::Dialogue { conversation, what } => match what {
            DialogueEvent::Started { .. } => format!("{conversation} begins"),
            DialogueEvent::Chose { node, choice } => {
                format!("{conversation}#{node}: choice {choice} is taken")
            }
            DialogueEvent::Ended { at, .. } => format!("{conversation} ends at {at}"),
            _ => event.wire().to_string(),
        },
        Event::Outcome {
            quest,
            outcome,
            failed,
        } => {
            let verb = if *failed { "fails" } else { "ends" };
            match words(game, game.title(*outcome)).to_string() {
                title if title == outcome.as_str() => format!("{quest} {verb}: {outcome}"),
                title => format!("{quest} {verb}: {outcome} ({title})"),
            }
        }
        _ => event.wire().to_string(),
    }
}

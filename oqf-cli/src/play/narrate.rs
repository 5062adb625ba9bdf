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
            let line = format!("reward {reward}: {kind} {reference} {amount}");
            // Events are told once the line has settled, so this is what the line leaves.
            match game.pack().find(&format!("{kind}.{reference}")) {
                Some(counter) => format!("{line} (now {})", game.counter(counter)),
                None => line,
            }
        }
        Event::CounterChanged { counter, value, .. } => format!("counter {counter} is {value}"),
        Event::CounterStopped {
            counter,
            lost: lost @ ..0,
        } => format!(
            "counter {counter} stops at its floor, {} short",
            lost.unsigned_abs()
        ),
        Event::CounterStopped { counter, lost } => {
            format!("counter {counter} stops at its ceiling, with {lost} lost")
        }
        Event::FlagSet { flag, value, .. }
        | Event::FlagChanged { flag, value, .. }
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

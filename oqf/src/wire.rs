//! Events as names and payloads, for bridges to other engines.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use crate::engine::FLAG_SET;
use crate::{Event, StepId, Value};

/// An event as the Open Quest Format names it. It prints as one line of JSON.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wire<'a> {
    /// Such as `quest.night_eel.offered`.
    pub name: String,
    /// Its values, in order, under distinct keys.
    pub payload: Vec<(&'a str, Value<'a>)>,
}

impl Event {
    /// The event's wire form.
    pub fn wire(&self) -> Wire<'_> {
        let (name, payload) = match self {
            Event::Offered { quest } => (format!("quest.{quest}.offered"), Vec::new()),
            Event::Withdrawn { quest } => (format!("quest.{quest}.withdrawn"), Vec::new()),
            Event::Step {
                quest,
                step,
                from,
                to,
            } => (
                format!("quest.{quest}.step.{step}.{to}"),
                [("from", from.as_str().into())].into(),
            ),
            Event::Reward {
                quest,
                step,
                reward,
                kind,
                reference,
                amount,
                payload,
            } => {
                let mut fields = Vec::from([
                    ("quest", quest.as_str().into()),
                    ("step", step.map_or("", StepId::as_str).into()),
                    ("reward", reward.as_str().into()),
                    ("kind", kind.as_str().into()),
                    ("ref", Value::from(*reference)),
                    ("amount", Value::from(*amount)),
                ]);
                let own = fields.len();
                for (key, value) in payload.iter() {
                    match fields[..own].iter_mut().find(|(name, _)| *name == key) {
                        Some(clash) => clash.1 = value,
                        None => fields.push((key, value)),
                    }
                }
                ("reward.granted".to_string(), fields)
            }
            Event::FlagSet {
                quest, flag, value, ..
            } => {
                let fields = [
                    ("flag", flag.as_str().into()),
                    ("value", value.borrowed()),
                    ("quest", quest.as_str().into()),
                ];
                (FLAG_SET.to_string(), fields.into())
            }
            Event::FlagChanged { quest, flag, value } => {
                let mut fields =
                    Vec::from([("flag", flag.as_str().into()), ("value", value.borrowed())]);
                fields.extend(quest.map(|quest| ("quest", quest.as_str().into())));
                (FLAG_SET.to_string(), fields)
            }
            &Event::CounterChanged { counter, by, value } => {
                let fields = [
                    ("counter", counter.as_str().into()),
                    ("by", by.into()),
                    ("value", value.into()),
                ];
                ("counter.changed".to_string(), fields.into())
            }
            &Event::CounterStopped { counter, lost } => {
                let fields = [("counter", counter.as_str().into()), ("lost", lost.into())];
                ("counter.stopped".to_string(), fields.into())
            }
            Event::Dialogue { conversation, what } => what.wire(*conversation),
            Event::Emitted { event, payload, .. } => (event.to_string(), payload.iter().collect()),
            Event::Outcome {
                quest,
                outcome,
                failed,
            } => (
                format!("quest.{quest}.outcome"),
                [
                    ("name", outcome.as_str().into()),
                    ("failed", Value::from(*failed)),
                ]
                .into(),
            ),
        };
        Wire { name, payload }
    }
}

impl fmt::Display for Wire<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{\"name\":{},\"payload\":{{", Value::from(&self.name))?;
        for (nth, (key, value)) in self.payload.iter().enumerate() {
            let comma = if nth == 0 { "" } else { "," };
            write!(f, "{comma}{}:{value}", Value::from(*key))?;
        }
        f.write_str("}}")
    }
}

//! Which objectives one input can advance together.

use oqf::{ObjectiveKind, engine};

use crate::ir::{Objective, Slot};

/// Whether a `talk` objective on `topic` counts a conversation that ended as `sent`.
pub fn hears(topic: Option<&str>, sent: Option<&str>) -> bool {
    match (topic, sent) {
        (None, _) => true,
        (Some(_), None) => false,
        (Some(topic), Some(sent)) => {
            topic == sent
                || sent
                    .split_once('#')
                    .is_some_and(|(whole, _)| whole == topic)
        }
    }
}

/// Whether an `event` objective may count inputs of other kinds, by their wire names.
pub fn is_echo(objective: &Objective<'_>) -> bool {
    matches!(objective.kind, ObjectiveKind::Event)
        && objective.subject.given().is_none_or(|name| {
            name == engine::FLAG_SET
                || name.ends_with(".custom")
                || ObjectiveKind::ALL
                    .iter()
                    .any(|&kind| engine::wire_name(kind) == Some(name))
        })
}

/// Whether the objective's subject or topic is only known in play, or it hears other kinds.
pub fn is_loose(objective: &Objective<'_>) -> bool {
    matches!(objective.subject, Slot::Param(_))
        || matches!(objective.topic, Some(Slot::Param(_)))
        || is_echo(objective)
}

/// Whether some input may count for both. `same_step` matters to `custom` alone.
pub fn may_overlap(left: &Objective<'_>, right: &Objective<'_>, same_step: bool) -> bool {
    if is_echo(left) || is_echo(right) {
        return true;
    }
    let topics_meet = match (left.topic, right.topic) {
        (Some(Slot::Given(left)), Some(Slot::Given(right))) => {
            hears(Some(left), Some(right)) || hears(Some(right), Some(left))
        }
        _ => true,
    };
    left.kind == right.kind
        && match (left.kind, left.subject, right.subject) {
            (ObjectiveKind::Custom, ..) => same_step,
            (_, Slot::Given(left), Slot::Given(right)) => left == right && topics_meet,
            _ => topics_meet,
        }
}

/// Whether every input that counts for `narrow` surely counts as much for `wide`, in the same step.
pub fn includes(wide: &Objective<'_>, narrow: &Objective<'_>) -> bool {
    let topic_fits = match (wide.topic, narrow.topic) {
        (Some(Slot::Given(wide)), Some(Slot::Given(narrow))) => hears(Some(wide), Some(narrow)),
        (wide, narrow) => wide.is_none() || wide == narrow,
    };
    wide.kind == narrow.kind
        && (wide.kind == ObjectiveKind::Custom || wide.subject == narrow.subject)
        && topic_fits
}

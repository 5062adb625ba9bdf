//! What changed ids do to saves, which are keyed by them.

use oqf_build::model::Ext;

use super::changes::{Action, Change};
use super::parts::{Kind, Part};
use super::{SaveEffect, Side};

pub fn effect(change: &Change) -> Option<SaveEffect> {
    let (part, subject) = (change.part, change.subject());
    let effect = |kind, is_worse, message: String| SaveEffect {
        kind,
        is_worse,
        message,
        help: None,
        ids: change.ids(),
        place: (Side::New, part.id.span),
        playthrough: Vec::new(),
    };
    match (&change.action, part.kind) {
        (
            Action::Renamed { from },
            Kind::Quest | Kind::Step | Kind::Reward | Kind::Flag | Kind::Counter,
        ) => {
            let message = format!("{subject} was {from}; old saves load through its `was`");
            Some(effect("renamed", false, message))
        }
        // A flag has a record only from when it is renamed.
        (Action::Added, Kind::Flag) if !part.was.is_empty() => {
            let message = format!(
                "{subject} was {}; old saves load through its `was`",
                part.was.join(", ")
            );
            Some(effect("renamed", false, message))
        }
        (Action::Removed { .. }, Kind::Flag) if !part.was.is_empty() => {
            let message = format!(
                "{subject} no longer lists {} in `was`; saves from before that rename lose it",
                part.was.join(", ")
            );
            let place = (Side::Old, part.id.span);
            Some(SaveEffect {
                place,
                ..effect("forgotten", true, message)
            })
        }
        (Action::Removed { twin: Some(twin) }, Kind::Conversation | Kind::Node)
            if has_once_choice(part) =>
        {
            let message = format!(
                "{subject} seems to be {} now; saves remember its `once` choices under the old \
                 id, so players can take them again",
                *twin.id
            );
            Some(SaveEffect {
                help: Some("keep the old id".to_owned()),
                place: (Side::New, twin.id.span),
                ..effect("removed", true, message)
            })
        }
        (Action::Removed { twin }, Kind::Quest | Kind::Step | Kind::Reward | Kind::Param) => {
            let (is_worse, result) = match part.kind {
                Kind::Reward if twin.is_some() => (
                    true,
                    "saves that were granted it can be granted its replacement too",
                ),
                Kind::Reward => (false, "players keep what it gave"),
                Kind::Param => (false, "its saved value is no longer read"),
                _ => (true, "saves lose their progress in it"),
            };
            let mut effect = effect("removed", is_worse, format!("{subject} is gone; {result}"));
            effect.place.0 = Side::Old;
            if let Some(twin) = twin.filter(|_| part.kind != Kind::Param) {
                effect.place = (Side::New, twin.id.span);
                effect.help = Some(format!(
                    "if it is now {}, give that `was: {}`",
                    *twin.id, *part.id
                ));
            }
            Some(effect)
        }
        (
            &Action::Changed {
                field: field @ (Ext::WAS | Ext::OUTCOME_WAS),
                old: Some(old),
                new,
            },
            _,
        ) => {
            let ids = |cell: &'_ str| {
                Vec::from_iter(
                    cell.split([' ', ',', '"'])
                        .filter(|id| !id.is_empty())
                        .map(str::to_owned),
                )
            };
            let (kept, cell) = (ids(new.unwrap_or("")), field.trim_start_matches("x-oqf."));
            let dropped =
                Vec::from_iter(ids(old).into_iter().filter(|id| !kept.contains(id))).join(", ");
            let message = format!(
                "{subject} no longer lists {dropped} in `{cell}`; saves from before that rename lose it"
            );
            (!dropped.is_empty()).then(|| effect("forgotten", true, message))
        }
        _ => None,
    }
}

fn has_once_choice(part: &Part) -> bool {
    part.facts.get("once").is_some() || part.children.iter().any(has_once_choice)
}

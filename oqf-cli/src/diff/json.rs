//! A diff for scripts.

use oqf_build::finding::Finding;
use oqf_build::model::Span;
use oqf_build::report::Reporter;
use serde_json::{Map, Value, json};

use super::changes::{Action, Change};
use super::endings::Ending;
use super::parts::Kind;
use super::{Diff, SaveEffect, Side};
use crate::report;

struct Writer<'a> {
    diff: &'a Diff<'a>,
    /// The old pack's and the new one's.
    reporters: [Reporter<'a>; 2],
}

pub fn render(diff: &Diff) -> String {
    let writer = Writer {
        diff,
        reporters: [diff.old, diff.new].map(|pack| Reporter::new(&pack.sources)),
    };
    let findings = |all: &[&Finding], side: Side| -> Value {
        let reporter = &writer.reporters[side as usize];
        all.iter()
            .map(|finding| report::object(finding, reporter))
            .collect()
    };
    let endings = |all: &[Ending]| -> Value { all.iter().map(ending).collect() };
    let document = json!({
        "changes": diff.changes.iter().map(|each| writer.change(each)).collect::<Value>(),
        "findings": {
            "gained": findings(&diff.findings.gained, Side::New),
            "lost": findings(&diff.findings.lost, Side::Old),
        },
        "endings": {"gained": endings(&diff.endings.gained), "lost": endings(&diff.endings.lost)},
        "saves": diff.saves.iter().map(|each| writer.save_effect(each)).collect::<Value>(),
        "unsearched": diff.unsearched,
        "worse": !diff.harms().is_empty(),
    });
    format!("{document:#}\n")
}

fn ending(ending: &Ending) -> Value {
    json!({
        "quest": ending.quest.id.value,
        "outcome": ending.name.value,
        "declared_in_both": ending.unreachable_at.is_some(),
    })
}

impl Writer<'_> {
    fn change(&self, change: &Change) -> Value {
        let cells = || {
            Map::from_iter(
                change
                    .part
                    .facts
                    .0
                    .iter()
                    .map(|(k, v)| (k.clone(), json!(v))),
            )
        };
        let (action, details) = match &change.action {
            Action::Added => ("added", json!({"new": cells()})),
            Action::Removed { .. } => ("removed", json!({"old": cells()})),
            Action::Renamed { from } => {
                ("renamed", json!({"old": from, "new": change.part.id.value}))
            }
            Action::Changed { field, old, new } => {
                ("changed", json!({"field": field, "old": old, "new": new}))
            }
            Action::Reordered { kind, old, new } => {
                let field = format!("{}s", kind.as_str());
                ("reordered", json!({"field": field, "old": old, "new": new}))
            }
        };
        let side = match change.action {
            Action::Removed { .. } => Side::Old,
            _ => Side::New,
        };
        let head = json!({"change": action, "of": change.part.kind.as_str()});
        self.object(head, &change.ids(), details, (side, change.part.id.span))
    }

    fn save_effect(&self, effect: &SaveEffect) -> Value {
        let head = json!({"effect": effect.kind, "worse": effect.is_worse});
        let details = json!({
            "message": effect.message,
            "help": effect.help,
            "playthrough": effect.playthrough,
        });
        self.object(head, &effect.ids, details, effect.place)
    }

    /// `head`'s keys, then one for each id, then those of `details`, then the place.
    fn object(
        &self,
        mut head: Value,
        ids: &[(Kind, String)],
        details: Value,
        (side, span): (Side, Span),
    ) -> Value {
        for (kind, id) in ids {
            head[kind.as_str()] = json!(id);
        }
        for (key, value) in details.as_object().into_iter().flatten() {
            head[key] = value.clone();
        }
        head["file"] = json!(self.diff.side(side).sources[span.file].name);
        head["line"] = json!(self.reporters[side as usize].position(span).line);
        head
    }
}

//! Verdicts as JSON, written a quest at a time since playthroughs can be very long.

use std::io::{self, Write};

use oqf::playthrough::Line;
use oqf_build::prove::{Loss, OutcomeProof, QuestProof};
use serde_json::{Map, Value, json};

use super::Reliance;
use crate::output;

pub fn open(out: &mut dyn Write) -> io::Result<()> {
    out.write_all(b"{\"quests\": {")
}

pub fn write(out: &mut dyn Write, proof: &QuestProof, is_first: bool) -> io::Result<()> {
    let separator = if is_first { "" } else { "," };
    let entry = format!("{}: {}", Value::from(proof.id.as_str()), quest(proof));
    write!(out, "{separator}\n  {}", output::defused(&entry))
}

pub fn close(out: &mut dyn Write) -> io::Result<()> {
    out.write_all(b"\n}}\n")
}

fn quest(proof: &QuestProof) -> Value {
    let steps = proof.steps.iter().map(|it| {
        (
            it.id.clone(),
            json!({"unlocks": it.unlocks, "completes": it.completes}),
        )
    });
    let outcomes = proof
        .outcomes
        .iter()
        .map(|it| (it.name.clone(), outcome(it)));
    let mut quest = Map::new();
    quest.insert("offered".into(), proof.offered.into());
    quest.insert("steps".into(), steps.collect());
    quest.insert("outcomes".into(), outcomes.collect());
    add_loss(&mut quest, "softlock", &proof.softlock);
    if let Some(missable) = &proof.missable {
        add_loss(&mut quest, "missable", missable);
    }
    quest.insert("never_settles".into(), proof.never_settles.into());
    quest.insert("reasons".into(), proof.reasons.iter().cloned().collect());
    quest.into()
}

fn outcome(outcome: &OutcomeProof) -> Value {
    let counts_on = outcome
        .playthrough
        .as_deref()
        .map(Reliance::of)
        .map(|it| json!({"events": it.events, "flags": it.flags, "vars": it.vars}));
    json!({
        "reachable": outcome.reachable,
        "needs_var": outcome.needs_var,
        "failed": outcome.failed,
        "playthrough": playthrough(&outcome.playthrough),
        "counts_on": counts_on,
    })
}

fn add_loss(quest: &mut Map<String, Value>, name: &str, loss: &Loss) {
    quest.insert(name.into(), loss.verdict.into());
    quest.insert(
        format!("{name}_playthrough"),
        playthrough(&loss.playthrough),
    );
    quest.insert(format!("{name}_reason"), loss.reason.clone().into());
}

fn playthrough(lines: &Option<Vec<Line>>) -> Value {
    lines
        .as_ref()
        .map(|lines| lines.iter().map(Line::to_string).collect::<Value>())
        .into()
}

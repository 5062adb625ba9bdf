//! What compact and JSON files have no place for, which they carry as `x-oqf` data.
//!
//! Each value is text in the outline's grammar, so that one reader serves all three spellings.

use rustc_hash::FxHashMap;

use super::{infix, outline};
use crate::finding::Finding;
use crate::model::{
    Condition, Dictionaries, Document, Entry, Ext, ExtValue, Quest, Scalar, Step, Text,
};
use crate::parse_error::{OrReport, Parsed, error};
use crate::wording::quote;

/// Moves the carried data to its place in the model.
pub fn unpack(document: &mut Document, findings: &mut Vec<Finding>) {
    let mut lines = Vec::new();
    for quest in &mut document.quests {
        lines.extend(
            quest
                .ext
                .0
                .extract_if(.., |(key, _)| world_number(key).is_some()),
        );
        let before = findings.len();
        unpack_quest(quest, findings);
        quest.damaged |= findings.len() > before;
    }
    lines.sort_by_key(|(key, _)| world_number(key));
    let (before, mut world) = (findings.len(), Document::default());
    for entry in lines {
        if let Some(line) = text(entry).or_report(findings) {
            world_line(&line, &mut world, findings);
        }
    }
    document.lost_world |= findings.len() > before;
    document.world = world.world;
    let Dictionaries {
        actors,
        locations,
        items,
        tags: _,
    } = world.dictionaries;
    merge(&mut document.dictionaries.actors, actors);
    merge(&mut document.dictionaries.locations, locations);
    merge(&mut document.dictionaries.items, items);
}

fn unpack_quest(quest: &mut Quest, findings: &mut Vec<Finding>) {
    quest.hidden = mark(&mut quest.ext, Ext::HIDDEN, findings);
    quest.giver = cell(&mut quest.ext, Ext::GIVER, findings, |giver| {
        match giver.as_str() {
            "" => Err(error(giver.span, "this name is empty", "fill it in")),
            _ => Ok(giver),
        }
    });
    for reward in &mut quest.rewards {
        reward.amount_param = cell(&mut reward.ext, Ext::AMOUNT, findings, |name| {
            if name.starts_with('$') && reward.amount.is_none() {
                return Ok(Box::new(name));
            }
            let help = "write `$name`, and leave the reward's own amount out";
            Err(error(
                name.span,
                "this must name the parameter that gives the amount",
                help,
            ))
        });
    }
    quest.shorten();
    for step in quest.steps.iter_mut().filter(|step| !step.ext.0.is_empty()) {
        unpack_step(step, findings);
    }
}

fn unpack_step(step: &mut Step, findings: &mut Vec<Finding>) {
    let ext = &mut step.ext;
    step.hidden = mark(ext, Ext::HIDDEN, findings);
    step.counts_while = cell(ext, Ext::WHILE, findings, |text| {
        infix::condition(&text, text.span).map(Box::new)
    });
    step.takes = cell(ext, Ext::TAKES, findings, |text| {
        outline::carried_takes(&text)
    })
    .unwrap_or_default();
    step.sets = cell(ext, Ext::SETS, findings, |text| {
        outline::carried_sets(&text)
    })
    .unwrap_or_default();
    step.name_own_rewards();

    // Another tool may have changed the condition since. Then the checks report what is left.
    if let (Some(ExtValue::Scalar(Scalar::Text(text))), Some(complete)) =
        (step.ext.get(Ext::PROGRESS), &mut step.complete)
        && let Ok(short) = infix::condition(text, complete.span)
        && longhand(&short) == longhand(complete)
    {
        **complete = short;
        step.ext.remove(Ext::PROGRESS);
    }
}

fn longhand(condition: &Condition) -> Option<Condition> {
    let mut long = condition.clone();
    long.spell_out().ok().map(|()| long)
}

fn mark(ext: &mut Ext, key: &str, findings: &mut Vec<Finding>) -> bool {
    match ext.remove(key) {
        None => false,
        Some((_, ExtValue::Scalar(Scalar::Bool(is_set)))) => is_set,
        Some((key, _)) => {
            let message = format!("{} takes a boolean", quote(&key));
            findings.push(*error(key.span, message, "write `true`, with no quotes"));
            false
        }
    }
}

fn cell<T>(
    ext: &mut Ext,
    key: &str,
    findings: &mut Vec<Finding>,
    read: impl FnOnce(Text) -> Parsed<T>,
) -> Option<T> {
    text(ext.remove(key)?).and_then(read).or_report(findings)
}

fn text((key, value): (Text, ExtValue)) -> Parsed<Text> {
    match value {
        ExtValue::Scalar(Scalar::Text(text)) => Ok(Text::new(text, key.span)),
        // A compact file has no quotes to tell `true` or `7` from an id or a condition.
        ExtValue::Scalar(scalar) => Ok(Text::new(scalar.to_value().to_string(), key.span)),
        ExtValue::Map(_) => Err(error(
            key.span,
            format!("{} takes a text", quote(&key)),
            "write the value as an outline spells it; in a compact file, put `\\\\` before each `=`",
        )),
    }
}

fn world_number(key: &str) -> Option<u32> {
    key.strip_prefix(Ext::WORLD)?.parse().ok()
}

fn world_line(line: &Text, world: &mut Document, findings: &mut Vec<Finding>) {
    let before = findings.len();
    let read = outline::read_carried(line, line.span, findings);
    let Dictionaries {
        actors,
        locations,
        items,
        tags,
    } = read.dictionaries;
    if findings.len() == before && !(read.quests.is_empty() && tags.is_empty()) {
        let help = "give a record as an outline spells it, such as `counter trust  max: 3`";
        findings.push(*error(line.span, "this is not a record of the world", help));
    }
    world.world.extend(read.world);
    world.dictionaries.actors.extend(actors);
    world.dictionaries.locations.extend(locations);
    world.dictionaries.items.extend(items);
}

/// Gives each carried entry's facts to the first entry with its id.
fn merge(entries: &mut Vec<Entry>, carried: Vec<Entry>) {
    if carried.is_empty() {
        return;
    }
    let positions = entries
        .iter()
        .enumerate()
        .rev()
        .map(|(at, entry)| (entry.id.value.clone(), at));
    let mut positions: FxHashMap<_, _> = positions.collect();
    for more in carried {
        let at = *positions
            .entry(more.id.value.clone())
            .or_insert(entries.len());
        match entries.get_mut(at) {
            Some(entry) => entry.absorb(more),
            None => entries.push(more),
        }
    }
}

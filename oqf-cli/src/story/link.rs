//! Turns a finished flow into a dialogue document: follows jumps, names nodes, reads guards.

use std::collections::{HashMap, HashSet};

use oqf_build::model::{Choice, Dialogue, Entry, Expr, Text};

use super::expression::node;
use super::flow::{Beat, Branch, Flow, Place, Target};
use super::notation::text;
use super::{Imported, glue};

/// What differs between the languages once they are read: chiefly, the names of warnings.
pub struct Dialect {
    pub jump: &'static str,
    pub crossing: &'static str,
    /// What the author can do about a jump between conversations.
    pub crossing_help: &'static str,
    pub declaration: &'static str,
    /// Treats the spaces in a finished line as the language's runtime does.
    pub tidy: fn(&str) -> String,
}

pub fn link(mut flow: Flow, dialect: &Dialect) -> Imported {
    flow.end_block();
    let mut leads_to = resolve(&mut flow, dialect);
    glue::join_lines(&mut flow, &mut leads_to);
    let mut beats = std::mem::take(&mut flow.beats);
    let ids = name_nodes(&mut flow, &mut beats);
    let id_at = |place: Place| leads_to[place].map(|beat| ids[beat].clone());

    let mut speakers = Speakers::default();
    flow.speakers
        .drain(..)
        .filter(|entry| !entry.id.is_empty())
        .for_each(|entry| speakers.add(entry));
    for (mut beat, id) in beats.into_iter().zip(&ids) {
        if beat.is_absorbed {
            continue;
        }
        beat.node.id = id.clone();
        beat.node.text.value = (dialect.tidy)(&beat.node.text);
        beat.node.next = id_at(beat.next);
        for branch in beat
            .branches
            .into_iter()
            .filter(|branch| !branch.is_dropped)
        {
            let next = id_at(branch.body);
            let choice = guarded(&mut flow, branch);
            beat.node.choices.push(Choice { next, ..choice });
        }
        let conversation = &mut flow.conversations[beat.conversation].0;
        for id in conversation.actor.iter().chain(&beat.node.speaker) {
            let id = id.clone();
            speakers.add(Entry::new(id, None));
        }
        conversation.nodes.push(beat.node);
    }

    let mut conversations = Vec::new();
    for (mut conversation, start, line) in flow.conversations {
        if let Some(first) = conversation.nodes.first() {
            conversation.start = id_at(start).unwrap_or_else(|| {
                flow.warnings.line = line;
                let message = format!(
                    "this ends before any line, so it starts at `{}` instead",
                    first.id.value
                );
                flow.warnings.add(dialect.jump, message);
                first.id.clone()
            });
            conversations.push(conversation);
        }
    }
    (flow.variables).report_first_values(dialect.declaration, &mut flow.warnings);
    flow.variables.report_changes_of_type(&mut flow.warnings);
    Imported {
        document: Dialogue {
            speakers: speakers.entries,
            conversations,
        },
        warnings: flow.warnings.sorted(),
    }
}

#[derive(Default)]
struct Speakers {
    entries: Vec<Entry>,
    ids: HashSet<String>,
}

impl Speakers {
    fn add(&mut self, entry: Entry) {
        if self.ids.insert(entry.id.value.clone()) {
            self.entries.push(entry);
        }
    }
}

/// The beat that each place leads to.
fn resolve(flow: &mut Flow, dialect: &Dialect) -> Vec<Option<usize>> {
    let mut leads_to = vec![None; flow.targets.len()];
    let opens_with_lines = flow.beats.iter().any(|beat| beat.conversation == 0);
    let mut first_met_from = vec![None; flow.targets.len()];
    for start in 0..flow.targets.len() {
        let (mut at, mut trail) = (start, Vec::new());
        let beat = loop {
            match first_met_from[at] {
                Some(from) if from == start => {
                    let message =
                        "this goes round for ever without a line; it ends the conversation";
                    flow.warnings.add(dialect.jump, message);
                    break None;
                }
                Some(_) => break leads_to[at],
                None => first_met_from[at] = Some(start),
            }
            trail.push(at);
            at = match &flow.targets[at] {
                Target::End => break None,
                Target::Beat(beat) => break Some(*beat),
                Target::Same(place) => *place,
                Target::Jump {
                    labels,
                    conversation,
                    line,
                } => {
                    flow.warnings.line = *line;
                    let name = labels.last().map_or("", String::as_str);
                    match labels.iter().find_map(|label| flow.labels.get(label)) {
                        Some((place, within)) if within == conversation => *place,
                        Some(_) => {
                            let help = dialect.crossing_help;
                            let message = format!(
                                "`{name}` is in another conversation, so this one ends here; {help}"
                            );
                            // A story that only opens by going to a knot is whole in that knot.
                            let is_opening = *conversation == 0 && !opens_with_lines;
                            flow.warnings.push(dialect.crossing, message, !is_opening);
                            break None;
                        }
                        None => {
                            let message =
                                format!("there is no `{name}`; the conversation ends here");
                            flow.warnings.add(dialect.jump, message);
                            break None;
                        }
                    }
                }
            };
        };
        // A place that leads through a line break is one too.
        let mut breaks = flow.line_breaks.contains(&at);
        for place in trail.into_iter().rev() {
            leads_to[place] = beat;
            breaks |= flow.line_breaks.contains(&place);
            flow.line_breaks.extend(breaks.then_some(place));
        }
    }
    leads_to
}

/// Each beat's id: its own, else its block's, else that with the next free `__N`.
fn name_nodes(flow: &mut Flow, beats: &mut [Beat]) -> Vec<Text> {
    let mut taken = HashSet::new();
    for beat in beats.iter_mut().filter(|beat| !beat.node.id.is_empty()) {
        if !taken.insert((beat.conversation, beat.node.id.value.clone())) {
            beat.block = std::mem::take(&mut beat.node.id.value);
            flow.warnings.line = beat.line;
            let message = format!(
                "the node id `{}` is taken; this one is numbered",
                beat.block
            );
            flow.warnings.add("tag", message);
        }
    }
    let mut chains: HashMap<(usize, &str), (&str, usize)> = HashMap::new();
    let mut ids = Vec::new();
    for beat in &*beats {
        let mut id = beat.node.id.value.clone();
        let first = if id.is_empty() {
            &beat.block
        } else {
            &beat.node.id.value
        };
        let chain = chains.entry((beat.conversation, &beat.block));
        let (stem, count) = chain.or_insert((first, 0));
        while !beat.is_absorbed && id.is_empty() {
            let next = match *count {
                0 => (*stem).to_owned(),
                count => format!("{stem}__{count}"),
            };
            *count += 1;
            if taken.insert((beat.conversation, next.clone())) {
                id = next;
            }
        }
        ids.push(text(id));
    }
    ids
}

fn guarded(flow: &mut Flow, branch: Branch) -> Choice {
    flow.warnings.line = branch.line;
    let mut tests = Vec::new();
    let visited = |name: &str| {
        let mut meanings = branch.labels.get(name)?.iter();
        let label = meanings.find(|label| flow.labels.contains_key(*label))?;
        flow.visited.get(label).cloned()
    };
    for guard in &branch.guards {
        match flow.variables.guard(guard, &visited, &mut flow.warnings) {
            Ok(test) => tests.push(test),
            Err((construct, reason)) => {
                let guard = guard.trim();
                let message = format!(
                    "the guard `{guard}` is dropped, which leaves the choice open: {reason}"
                );
                flow.warnings.add(construct, message);
            }
        }
    }
    Choice {
        condition: match tests.len() {
            0 | 1 => tests.pop(),
            _ => Some(node(Expr::And(tests))),
        },
        ..branch.choice
    }
}

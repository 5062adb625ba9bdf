//! The limits that apply to one file.

use super::Content;
use crate::finding::Finding;
use crate::limits;
use crate::model::{FileId, Quest, Span};
use crate::parse_error::{Parsed, error, is_flooded};

/// Whether a reader, which has kept `quests` and is in the `current` one, can stop.
pub fn is_past_limits(quests: &[Quest], current: Option<&Quest>) -> bool {
    quests.len() > limits::QUESTS || current.is_some_and(too_many_steps)
}

fn too_many_steps(quest: &Quest) -> bool {
    quest.steps.len() > limits::STEPS
}

/// `surplus` is the first quest past the limit.
pub fn too_many_quests(surplus: Span) -> Finding {
    let limit = limits::QUESTS;
    let message = format!("the pack has more than the limit of {limit} quests");
    *error(surplus, message, "split it into several packs")
}

pub(super) fn check_lines(text: &str, file: FileId) -> Parsed<()> {
    if text.len() <= limits::LINE_BYTES.min(limits::LINES) {
        return Ok(());
    }
    let mut start = 0;
    for (number, line) in text.split_inclusive('\n').enumerate() {
        let span = Span::new(file, start, start);
        if line.len() > limits::LINE_BYTES {
            let limit = limits::LINE_BYTES >> 20;
            let message = format!("this line is longer than the limit of {limit} MiB");
            return Err(error(span, message, "is this a quest file?"));
        }
        if number == limits::LINES {
            let message = format!("the file is longer than the limit of {number} lines");
            return Err(error(span, message, "split it into several files"));
        }
        start += line.len();
    }
    Ok(())
}

pub(super) fn check_content(content: &mut Content, findings: &mut Vec<Finding>) {
    if is_flooded(findings) {
        let span = findings[findings.len() - 1].labels[0].span;
        let message = format!("stopped reading after {} errors", limits::PARSE_ERRORS);
        findings.push(*error(span, message, "fix the errors above first"));
        content.mark_damaged();
    }
    let Content::Quests(document, _) = content else {
        return;
    };
    if let Some(surplus) = document.quests.get(limits::QUESTS) {
        findings.push(too_many_quests(surplus.id.span));
        document.quests.truncate(limits::QUESTS);
    }
    for quest in &mut document.quests {
        if too_many_steps(quest) {
            let span = quest.steps[limits::STEPS].id.span;
            let message = format!(
                "the quest has more than the limit of {} steps",
                limits::STEPS
            );
            findings.push(*error(span, message, "split it into several quests"));
            quest.steps.truncate(limits::STEPS);
            quest.damaged = true;
        }
        if let Some(surplus) = quest.params.get(limits::PARAMS) {
            let limit = limits::PARAMS;
            let message = format!("the quest has more than the limit of {limit} parameters");
            let help = "split it into several quests";
            findings.push(*error(surplus.name.span, message, help));
            quest.params.truncate(limit);
            quest.damaged = true;
        }
    }
}

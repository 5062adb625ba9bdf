//! What compact and JSON files have no place for, which they carry as `x-oqf` data.
//!
//! Each value is text in the outline's grammar, so that one reader serves all three spellings.

use super::outline;
use crate::finding::Finding;
use crate::model::{Document, Ext, ExtValue, Scalar, Text};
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
    }
    lines.sort_by_key(|(key, _)| world_number(key));
    for (key, value) in lines {
        if let Some(line) = text(&key, value).or_report(findings) {
            world_line(&line, document, findings);
        }
    }
}

fn world_number(key: &str) -> Option<u32> {
    key.strip_prefix(Ext::WORLD)?.parse().ok()
}

fn text(key: &Text, value: ExtValue) -> Parsed<Text> {
    match value {
        ExtValue::Scalar(Scalar::Text(text)) => Ok(Text::new(text, key.span)),
        _ => Err(error(
            key.span,
            format!("{} takes a text", quote(key)),
            "write the value as an outline spells it; in a compact file, put `\\\\` before each `=`",
        )),
    }
}

fn world_line(line: &Text, document: &mut Document, findings: &mut Vec<Finding>) {
    let before = findings.len();
    let read = outline::read_carried(line, line.span, findings);
    if findings.len() == before && !(read.quests.is_empty() && read.world.len() == 1) {
        let help = "give one record as an outline spells it, such as `flag met  was: greeted`";
        findings.push(*error(
            line.span,
            "this is not one record of the world",
            help,
        ));
    }
    document.world.extend(read.world);
}
